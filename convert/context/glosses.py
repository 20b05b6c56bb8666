"""Says which operation or sample a fact means, or that a weight is a birth weight."""

import re
from collections.abc import Iterator

from convert.case import Span
from convert.context.memory import Memory
from convert.context.moments import ANY_UNIT, has_own_date
from convert.context.named_tests import named_test
from convert.context.reading import Quote, Reading, mid_sentence
from convert.context.things import PROCEDURE_ENDINGS, is_a, is_operation, things_in
from convert.grammar.noun_phrases import may_name_place
from convert.grammar.tagging import tagged
from convert.grammar.tokens import Token, Tokens, has, says
from convert.labelling.words import key_words
from convert.text.lexicon import any_of, cue_pattern, cues
from convert.text.words import lower_case

_CUES = "context/tests"
# A tissue's report may come long after the biopsy. A culture may be of anything, so its sample must be near.
_FURTHEST_TISSUE, _FURTHEST_SAMPLE = 5, 2
_LONGEST_NAME = 4
_ANY_OPERATION = cues("context/references", "any operation")
_THE_OPERATION = re.compile(rf"\b[Tt]he {any_of(_ANY_OPERATION)}\b(?! ?\(| of\b| that\b| which\b|-)")
_IN_CULTURE = re.compile(r" (?:in|on) (?:the )?((?:\w+ )?cultures?)\.")
_SAMPLE_TEST_WORDS = key_words(cues(_CUES, "of tissue", "of any sample"))


def with_operation(memory: Memory, reading: Reading) -> Reading:
    """ "After the procedure (hemicolectomy), she vomits"."""
    if not memory.names_care or reading.words.isdisjoint(_ANY_OPERATION):
        return reading
    vague = _THE_OPERATION.search(reading.fact.text)
    # "The surgery resident" is no operation.
    if vague is None or has([token for token in reading.tokens if token.start >= vague.end()][:1], "noun"):
        return reading
    names = [name for name in _operations(memory.sentences[:-1]) if _says_which(name.text)]
    if len({name.text.lower() for name in names}) != 1:
        return reading
    named = _with_gloss(reading, vague.end(), names[0])
    keeps_time = (reading.fact.time or "").lower() in named.fact.text.lower()
    return named if keeps_time else reading


def is_birth_weight(before: Reading, after: Reading) -> bool:
    """ "She was born at term and weighed 3 kg"."""
    if after.words.isdisjoint(("weighed", "weight")) or "birth" in after.words or not after.is_past:
        return False
    return before.clause is not None and says(before.clause.verb, "born", "delivered")


def at_birth(memory: Memory, reading: Reading) -> Reading:
    """Only within one sentence: the next may give the weight at the visit."""
    last = memory.last_fact
    if last is None or last.sentence != reading.sentence or not is_birth_weight(last, reading) or not last.clause:
        return reading
    birth = last.quote([last.clause.main_verb])
    return reading.led_by("at birth", birth) if birth and not has_own_date(reading) else reading


def _with_gloss(reading: Reading, at: int, name: Quote) -> Reading:
    if name.text.lower() in reading.fact.text.lower():
        return reading
    return reading.reworded(at, at, f" ({mid_sentence(name.text, reading.vignette)})", name)


def _operations(earlier: list[list[Reading]]) -> Iterator[Quote]:
    """The first that each fact names, of the last sentence to name any: "laparoscopy" of "laparoscopy with biopsy"."""
    for readings in reversed(earlier):
        present = (one for one in readings if not one.is_background)
        named = [[thing for thing in things_in(one) if is_operation(thing.noun)] for one in present]
        if any(named):
            yield from (things[0].name for things in named if things)
            return


def _says_which(name: str) -> bool:
    """A bare "repair" doesn't, and "two weeks status-post thyroidectomy" says more than which."""
    return name not in PROCEDURE_ENDINGS and not ANY_UNIT.search(name)


def with_specimen(memory: Memory, reading: Reading) -> Reading:
    """ "Cytology (thoracentesis) was negative"."""
    if reading.words.isdisjoint(_SAMPLE_TEST_WORDS):
        return reading
    text = reading.fact.text
    name = reading.fact.test or _test_of_sample(reading)
    # "Smear-negative disease" is no smear.
    is_of_tissue = cue_pattern(_CUES, "of tissue").search(name.lower().replace("-", "_"))
    if not (is_of_tissue or cue_pattern(_CUES, "of any sample").search(name.lower())):
        return reading
    start = lower_case(text).find(lower_case(name))
    if start < 0 or ":" in text or says_where(reading.tokens):
        return reading
    if not any(map(_is_sample, reading.tokens)):
        sample = _last_sample(memory, reading, is_tissue=bool(is_of_tissue))
    else:
        is_bare = name.lower() in ("biopsy", "a biopsy", "the biopsy") and not says(reading.tokens[:6], "of", "from")
        sample = _last_lesion(memory) if is_bare else None
    return _with_gloss(reading, start + len(name), sample) if sample else reading


def _test_of_sample(reading: Reading) -> str:
    """The subject, or else the "fungal culture" of "Nothing grew in the fungal culture"."""
    subject = reading.clause.subject if reading.clause else []
    name = reading.fact.text[subject[0].start : subject[-1].end] if 0 < len(subject) <= _LONGEST_NAME else ""
    culture = _IN_CULTURE.search(reading.fact.text)
    return culture[1] if culture else name


def _last_lesion(memory: Memory) -> Quote | None:
    """What a bare "biopsy" was of, if the sentence before tells of one lesion and says where it is."""
    lesions = [thing for thing in memory.things(last=2)[0] if is_a(thing.noun, "lesions")]
    if len(lesions) != 1 or lesions[0].is_background:
        return None
    lesion = lesions[0]
    if lesion.site is None or lesion.site.span.start != lesion.name.span.end + 1:
        return None
    return Quote(f"{lesion.name.text} {lesion.site.text}", Span(lesion.name.span.start, lesion.site.span.end))


def names_sample(words: Tokens) -> bool:
    return any(_is_sample(word) or word.classes.singular in ("sample", "specimen") for word in words)


def says_where(words: Tokens) -> bool:
    return any(word.cued("sites", "fluids") or word.word in ("fluid", "csf", "urinalysis", "serum") for word in words)


def _is_sample(word: Token) -> bool:
    return word.classes.singular in cues(_CUES, "sampling") or word.word.endswith("centesis")


def _is_removal(word: Token) -> bool:
    return not cues(_CUES, "removing").isdisjoint((word.word, word.classes.verb))


def _last_sample(memory: Memory, reading: Reading, *, is_tissue: bool) -> Quote | None:
    """Of the last sentence to tell of taking one, if it tells of only one and says where from."""
    furthest = _FURTHEST_TISSUE if is_tissue else _FURTHEST_SAMPLE
    for readings in reversed(memory.sentences[-furthest - 1 :]):
        present = [one for one in readings if one.end < reading.end and not one.is_background]
        words = [token for one in present for token in one.tokens]
        # The pathologist then has the whole organ. In a case report, its name might give the diagnosis away.
        removals = [one.quote([word]) for one in present for word in one.tokens if word.word.endswith("ectomy")]
        if removals:
            is_only = len(removals) == 1 and not any(map(_is_sample, words))
            return removals[0] if memory.names_care and is_only and is_tissue else None
        taking = [at for at, word in enumerate(words) if _is_sample(word) or _is_removal(word)]
        samples = {sample for one in present for sample in _samples(one)} if taking else set()
        # "The lavage" is one that an earlier sentence told of.
        if samples or any(not says(words[at - 1 : at], "the") for at in taking):
            return samples.pop() if len(samples) == 1 else None
    return None


def _samples(reading: Reading) -> Iterator[Quote]:
    """ "Skin biopsy" of "A skin biopsy was done", and "mass in the neck" of "The mass in the neck was excised"."""
    test = named_test(reading)
    if test and "biopsy of" in test.name.text.lower() and _is_placed(test.name):
        yield test.name
        return
    is_removal = any(map(_is_removal, reading.tokens))
    for thing in things_in(reading):
        is_removed = is_removal and is_a(thing.noun, "lesions") and not says(reading.tokens, "residual")
        if _is_sample(thing.noun) or is_removed:
            name = (thing.site and reading.quote_text(f"{thing.name.text} {thing.site.text}")) or thing.name
            if _is_placed(name):
                yield name


def _is_placed(name: Quote) -> bool:
    return any(may_name_place(word) or word.word.endswith(("centesis", "lavage")) for word in tagged(name.text))
