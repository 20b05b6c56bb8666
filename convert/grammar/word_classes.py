"""What a word can be, out of context: from our cue lists, LemmInflect's lexicon, and failing those its ending."""

from dataclasses import dataclass
from functools import cache

from convert.text.lexicon import cue_groups, cues
from convert.text.word_cache import word_cache

_ADJECTIVE_ENDINGS = (
    *("al", "ic", "ous", "ive", "ary", "ar", "ile", "able", "ible", "less", "ful", "oid", "ish", "like"),
    *("ant", "ent", "ory", "form", "aque", "dense", "intense"),
)
# The files whose groups mark a word. No two of them have a group of the same name.
WORD_CUE_FILES = ("text/words", "grammar/splitting", "text/people", "text/visits", "text/measurements")
NOUN_CUE_FILES = ("text/findings", "text/body")
VERB_CUE_FILES = ("text/verbs",)
_NEGATION_GROUPS = ("lists", "nouns", "verbs", "inability")


@dataclass(frozen=True, slots=True)
class WordClasses:
    singular: str
    noun: bool = False
    adjective: bool = False
    adverb: bool = False
    # The base form, where the word can be a verb, and which of "base", "s", "past", "participle", "ing" it is.
    verb: str = ""
    forms: frozenset[str] = frozenset()
    # The cue groups that list the word, its singular or its verb.
    groups: frozenset[str] = frozenset()


@cache
def _groups_by_cue(files: tuple[str, ...]) -> dict[str, frozenset[str]]:
    index: dict[str, frozenset[str]] = {}
    for file in files:
        for group, phrases in cue_groups(file).items():
            index.update({phrase: index.get(phrase, frozenset()) | {group} for phrase in phrases})
    return index


@cache
def _negators() -> frozenset[str]:
    negating = cues("text/negation", *_NEGATION_GROUPS) | cues("grammar/splitting", "other negators")
    return negating - cues("grammar/splitting", "stated absences")


@word_cache
def word_classes(word: str) -> WordClasses:
    nouns = _groups_by_cue(NOUN_CUE_FILES)
    first, _, last = word.rpartition("/")
    if first.isalpha() and last in nouns and len(last) > 3:
        # "Nausea/vomiting" is what either of its halves is.
        return WordClasses(word, noun=True, groups=nouns[last])
    classes = _looked_up(word) or _guessed(word)
    singular = next((form for form in (word, classes.singular, word.removesuffix("s")) if form in nouns), None)
    groups = _groups_by_cue(WORD_CUE_FILES).get(word, frozenset()) | _groups_by_cue(VERB_CUE_FILES).get(
        classes.verb, frozenset()
    )
    groups |= {"negators"} if word in _negators() else set()
    if singular is None or nouns[singular] <= {"positions", "identifying", "sizes", "endings"}:
        groups |= nouns.get(word, frozenset())
        is_modifier = not groups.isdisjoint({"narrowing", "spreading", "essential", "positions"}) and not classes.adverb
        singular, noun = classes.singular, classes.noun
        adjective = classes.adjective or (is_modifier and word not in ("family", "lack"))
    else:
        groups |= nouns[singular]
        noun, adjective = True, "positions" in groups
    return WordClasses(singular, noun, adjective, classes.adverb, classes.verb, classes.forms, groups)


def is_known_word(word: str) -> bool:
    """Whether the lexicon or one of our lists has this lower-case word."""
    return _looked_up(word) is not None or word in _groups_by_cue(WORD_CUE_FILES + NOUN_CUE_FILES)


def _looked_up(word: str) -> WordClasses | None:
    if not word.isalpha():
        return None
    # It loads spaCy if that is installed, which commands that only read a converted folder have no use for.
    from lemminflect import getAllLemmas

    lemmas = getAllLemmas(word)
    if not lemmas:
        return None
    verb = lemmas.get("VERB", ("",))[0]
    singular = lemmas.get("NOUN", (word,))[0]
    return WordClasses(singular, "NOUN" in lemmas, "ADJ" in lemmas, "ADV" in lemmas, verb, _forms(word, verb))


@cache
def inflections_of(verb: str) -> dict[str, tuple[str, ...]]:
    """The forms of a lower-case verb, by Penn tag: "VBD", "VBZ" and so on."""
    from lemminflect import getAllInflections

    return dict(getAllInflections(verb, upos="VERB"))


def _forms(word: str, verb: str) -> frozenset[str]:
    if not verb:
        return frozenset()
    if word != verb and word.endswith(("s", "ing", "ed")) and word != "was":
        return frozenset({"s"} if word[-1] == "s" else {"ing"} if word[-1] == "g" else {"past", "participle"})
    past = inflections_of(verb).get("VBD", ())
    forms = {"base": (verb,), "past": past, "participle": inflections_of(verb).get("VBN", past)}
    return frozenset(form for form, spellings in forms.items() if word in spellings)


def _guessed(word: str) -> WordClasses:
    """A compound is what its last part is; an unknown word is a noun unless its ending says otherwise."""
    last = word.rpartition("-")[2]
    if last != word and last.isalpha() and len(last) > 2:
        part = word_classes(last)
        if word == f"re-{last}" and part.verb:
            return part
        describes = part.adjective or last == "grade" or not part.forms.isdisjoint({"participle", "ing"})
        return WordClasses(word[: -len(last)] + part.singular, noun=not describes, adjective=describes)
    if word.startswith("non") and (stem := _looked_up(word[3:])) and (stem.adjective or "base" not in stem.forms):
        return WordClasses(word, adjective=True)
    if len(word) > 5 and word.endswith("ly") and not word.endswith(("megaly", "dactyly", "cephaly")):
        return WordClasses(word, adverb=True)
    if len(word) > 5 and word.endswith("ed"):
        return WordClasses(word, adjective=True, verb=word[:-1], forms=frozenset({"past", "participle"}))
    if len(word) > 5 and word.endswith(_ADJECTIVE_ENDINGS):
        return WordClasses(word, adjective=True)
    is_plural = (
        len(word) > 3
        and " of " not in word
        and word.endswith(("s", "ae", "mata"))
        and not word.endswith(("ss", "is", "us"))
    )
    return WordClasses(word[:-1] if is_plural else word, noun=True)


@cache
def verb_forms(*groups: str) -> frozenset[str]:
    """Every form of the verbs in these groups of cues/verbs.txt."""
    verbs = cues("text/verbs", *groups)
    return verbs | {form for verb in verbs for forms in inflections_of(verb).values() for form in forms}


def finite_form(verb: str, *, past: bool) -> str:
    """The form that follows "she": "complains" or "complained"."""
    return inflections_of(verb)["VBD" if past else "VBZ"][0]
