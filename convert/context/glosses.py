"""Says in brackets what "the procedure" or "since then" means, and so leaves a fact's time in the source's words."""

import re
from collections.abc import Iterator

from convert.context.memory import Memory
from convert.context.moments import ANY_UNIT
from convert.context.reading import Quote, Reading, mid_sentence
from convert.context.things import PROCEDURE_ENDINGS, Thing, is_operation, things_in
from convert.grammar.tokens import has
from convert.text.durations import AMOUNT, TIME_UNIT
from convert.text.lexicon import any_of, cues

_CUES = "context/references"
_VAGUE = re.compile(
    rf"\b(?:[Tt]he (?:(?P<operation>{any_of(cues(_CUES, 'any operation'))})|"
    r"(?:first |last )?(?P<care>regimen|dose|medication|drug|antibiotic))"
    r"|(?P<then>[Ss]ince (?:then|that time)))\b(?! ?\(| of\b| that\b| which\b|-)"
)
_AGO = re.compile(rf"(?i)\b(?:about |approximately )?{AMOUNT} {TIME_UNIT} (?:ago|earlier)\b")
_LONGEST_CARE = 6


def glossed(memory: Memory, reading: Reading) -> Reading:
    vague, earlier = _VAGUE.search(reading.fact.text), memory.sentences[:-1]
    if vague is None or not earlier or not (vague["then"] or memory.names_care):
        return reading
    if vague["operation"]:
        # "The surgery resident" is no operation.
        is_modifier = has([token for token in reading.tokens if token.start >= vague.end()][:1], "noun")
        names = [] if is_modifier else [name for name in _operations(earlier) if _says_which(name.text)]
    else:
        names = list(_regimens(earlier) if vague["care"] else _dates(earlier[-1]))
    if len({name.text.lower() for name in names}) != 1 or names[0].text.lower() in reading.fact.text.lower():
        return reading
    gloss = f" ({mid_sentence(names[0].text, reading.vignette)})"
    named = reading.reworded(vague.end(), vague.end(), gloss, names[0])
    keeps_time = (reading.fact.time or "").lower() in named.fact.text.lower()
    return named if keeps_time else reading


def _things(earlier: list[list[Reading]]) -> Iterator[Thing]:
    return (thing for readings in earlier for one in readings for thing in things_in(one) if not thing.is_background)


def _operations(earlier: list[list[Reading]]) -> Iterator[Quote]:
    """The first that each fact names, of the last sentence to name any: "laparoscopy" of "laparoscopy with biopsy"."""
    for readings in reversed(earlier):
        named = [[one for one in _things([[reading]]) if is_operation(one.noun)] for reading in readings]
        if any(named):
            yield from (things[0].name for things in named if things)
            return


def _says_which(name: str) -> bool:
    """A bare "repair" doesn't, and "two weeks status-post thyroidectomy" says more than which."""
    return name not in PROCEDURE_ENDINGS and not ANY_UNIT.search(name)


def _regimens(earlier: list[list[Reading]]) -> Iterator[Quote]:
    """What the last sentence started the patient on, or else the last regimen that has a name."""
    for one in earlier[-1]:
        rest = one.clause.rest if one.clause and one.clause.main_verb.classes.verb in ("start", "prescribe") else []
        given = rest[next((at + 1 for at, token in enumerate(rest) if token.word == "on"), 0) :]
        if len(given) <= _LONGEST_CARE and not has(given, "preposition", "relative") and (quote := one.quote(given)):
            yield quote
            return
    yield from [one.name for one in _things(earlier) if one.noun.word == "regimen" and one.modifiers][-1:]


def _dates(readings: list[Reading]) -> Iterator[Quote]:
    found = (one.quote_text(words) for one in readings for words in _AGO.findall(one.fact.text))
    return filter(None, found)
