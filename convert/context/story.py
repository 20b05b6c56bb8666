"""The one pass over a case that gives each fact its context."""

import re
from dataclasses import dataclass

from convert.case import Case, Fact
from convert.context.birth import at_birth
from convert.context.glosses import glossed
from convert.context.joining import keep_together, leans_on, rejoined
from convert.context.memory import Memory
from convert.context.naming import only_announces_test
from convert.context.places import Places
from convert.context.reading import Quote, Reading
from convert.context.references import Backdrop, Unsure, resolved
from convert.context.results import Reports
from convert.context.specimens import with_specimen
from convert.context.times import Clock
from convert.text.lexicon import any_of, cues

_OPENING_TIE = re.compile(rf"^{any_of(cues('context/references', 'ties'))}\b,? (?!(?:to|of|far)\b)", re.IGNORECASE)
# Far quicker to look for than the ties themselves.
_INNER_TIE_SIGN = re.compile(" (?:however|also|additionally|as well)")
_TIES = re.compile(
    rf"{_OPENING_TIE.pattern}|, however,|(?<!but) (?:also|additionally)\b(?! known| called)|,? as well(?=\.$)",
    re.IGNORECASE,
)
_ONLY_DONE = re.compile(r"(?:An? |The )?([^,]+) (?:was|were) (?:performed|done|obtained|conducted)\.")


@dataclass(frozen=True)
class _Setting:
    clock: Clock
    reports: Reports
    places: Places

    def put(self, reading: Reading, *, is_introduction: bool) -> Reading:
        """Each tracker reads the fact as it stands, and the time goes before the test or the site."""
        placed = reading if is_introduction else self.places.place(reading, self.reports.attribute(reading))
        placed = at_birth(placed)
        return self.clock.date(reading, placed, is_introduction=is_introduction)


def facts_in_context(case: Case) -> list[list[Fact]]:
    """The facts of each sentence. A sentence has none left if a later fact has taken all of it in."""
    names_care = case.report is None
    memory, setting = Memory(names_care=names_care), _Setting(Clock(names_steps=names_care), Reports(), Places())
    told: list[list[Reading]] = []
    for number, (sentence, facts) in enumerate(zip(case.sentences, case.facts_by_sentence(), strict=True)):
        memory.start_sentence()
        pieces = [_untied(Reading(fact, sentence, case.vignette)) for fact in facts]
        unsure = _remember(memory, pieces, Backdrop(setting.clock.latest, setting.reports.current))
        placed = [setting.put(one, is_introduction=number == 0) for one in memory.sentences[-1]]
        told.append([with_specimen(memory, glossed(memory, one)) for one in placed])
        if unsure:
            keep_together(told, memory.sentences[-1][0], unsure.sentence, case.sentences[unsure.sentence])
    return [[one.fact for one in readings] for readings in _without_announcements(told)]


def _remember(memory: Memory, pieces: list[Reading], backdrop: Backdrop) -> Unsure | None:
    """Remembers a sentence's pieces with their pointers named, or all of it as one if a later piece can't stand alone.

    Returns what the first piece still points at.
    """
    unsure, is_introduction = None, len(memory.sentences) == 1
    for at, piece in enumerate(pieces):
        named = piece if is_introduction else resolved(memory, piece, backdrop)
        may_rejoin = at and not is_introduction and not piece.sentence.headings
        if may_rejoin and (isinstance(named, Unsure) or leans_on(pieces[at - 1], piece)):
            memory.restart_sentence()
            return _remember(memory, [_untied(rejoined(pieces))], backdrop)
        memory.remember(piece if isinstance(named, Unsure) else named)
        unsure = named if isinstance(named, Unsure) and not at else unsure
    return unsure


def _untied(reading: Reading) -> Reading:
    """Without "also" and "however"."""
    text = reading.fact.text
    if not _OPENING_TIE.match(text) and not _INNER_TIE_SIGN.search(text.lower()):
        return reading
    # What somebody is quoted as saying stays as it was said.
    told, *quoted = re.split('(?=["“])', text, maxsplit=1)
    untied = "".join([_TIES.sub(lambda tie: tie[0] if _joins_clauses(tie, reading) else "", told), *quoted])
    return reading if untied == text or not untied.strip(". ") else reading.reworded(0, len(text), untied)


def _joins_clauses(tie: re.Match[str], reading: Reading) -> bool:
    """Without its "however", "She takes iron, however, she is still pale" would run on."""
    verbs = [token.start for token in reading.tokens if token.tag == "finite"]
    return tie[0].lower() == ", however," and bool(verbs) and verbs[0] < tie.start()


def _without_announcements(told: list[list[Reading]]) -> list[list[Reading]]:
    """Drops "A CT was performed" where the next fact gives the CT's result."""
    kept: list[list[Reading]] = [[] for _ in told]
    following: list[Reading] = []
    for readings, own in zip(reversed(told), reversed(kept), strict=True):
        for one in reversed(readings):
            if following and _announces(one, following[0]):
                following[0] = following[0].reworded(0, 0, "", *(Quote("", span) for span in one.fact.spans))
            else:
                own.insert(0, one)
                following = own
    return kept


def _announces(one: Reading, following: Reading) -> bool:
    if (done := _ONLY_DONE.fullmatch(one.fact.text)) and not one.fact.time:
        result = rf"(?:an? |the )?{re.escape(done[1])} (?:showed|revealed|demonstrated|yielded|grew) "
        if re.match(result, following.fact.text, re.IGNORECASE):
            return True
    is_reported = one.fact.test is not None and one.fact.test.lower() in following.fact.text.lower()
    return is_reported and not one.fact.time and only_announces_test(one)
