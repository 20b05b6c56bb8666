"""Tells the words that name something wrong with a patient."""

from convert.grammar.word_classes import word_classes
from convert.text.lexicon import cues
from convert.text.operations import names_operation
from convert.text.word_cache import word_cache
from convert.text.words import DISEASE_ENDINGS

_ENDINGS = (*cues("text/findings", "endings"), *DISEASE_ENDINGS)


@word_cache
def names_trouble(word: str) -> bool:
    """True of a symptom, a sign, a disease or an injury: "cough", "dizzy", "gout", "stabbed"."""
    classes = word_classes(word)
    if word in cues("labelling/trouble", "no trouble") or names_operation(word):
        return False
    if not word_classes(classes.singular).groups.isdisjoint(("vague", "occasions")):
        return False
    is_listed = not classes.groups.isdisjoint(("whole", "local", "troubles", "diseases"))
    has_ending = len(word) > 6 and classes.singular.endswith(_ENDINGS)
    return is_listed or has_ending or word in cues("labelling/trouble", "trouble")


@word_cache
def names_disease(word: str) -> bool:
    return names_trouble(word) and ("diseases" in word_classes(word).groups or word.endswith(DISEASE_ENDINGS))
