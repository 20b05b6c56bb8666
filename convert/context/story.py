"""The one pass over a case that gives each fact its context."""

import re
from dataclasses import dataclass, replace

from convert.case import Case, Fact, Sentence
from convert.context.birth import at_birth
from convert.context.glosses import glossed
from convert.context.memory import Memory
from convert.context.places import Places
from convert.context.pointers import pointers_in
from convert.context.reading import Quote, Reading
from convert.context.references import resolved
from convert.context.results import Reports, only_announces_test
from convert.context.times import Clock
from convert.grammar.rendering import as_sentence
from convert.text.lexicon import any_of, cues

_OPENING_TIE = re.compile(rf"^{any_of(cues('context/references', 'ties'))}\b,? (?!to\b)", re.IGNORECASE)
# Far quicker to look for than the ties themselves.
_INNER_TIE_SIGN = re.compile(" (?:however|also|additionally|as well)")
_TIES = re.compile(
    rf"{_OPENING_TIE.pattern}|, however,|(?<!but) (?:also|additionally)\b(?! known| called)|,? as well(?=\.$)",
    re.IGNORECASE,
)
# These mean nothing without the sentence before: "Afterward, ...", or a quotation that opens with "That".
_LEANING = re.compile(
    r'^(?:Since (?:then|that time)(?! \()|Afterwards?|After that|Thereafter)\b|, ["“]That (?:was|is)\b'
)
# A report also points back with these, before any verb of the fact could have named the thing.
_POINTING_BACK = re.compile(
    r"^(?:At this (?:time|point)|(?:In|During) that (?:admission|visit|stay|episode))\b"
    r"|^(?:(?:On|In) [^,]+, t|T)he (?:latter|former)\b"
    r"|^The (?:treatment effect|effect of (?:the )?treatment) was\b"
)
_ONLY_DONE = re.compile(r"(?:An? |The )?([^,]+) (?:was|were) (?:performed|done|obtained|conducted)\.")
_LONGEST_JOINED = 300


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
    memory, setting = Memory(), _Setting(Clock(names_steps=case.report is None), Reports(), Places())
    told: list[list[Reading]] = []
    for number, (sentence, facts) in enumerate(zip(case.sentences, case.facts_by_sentence(), strict=True)):
        memory.start_sentence()
        told.append([])
        unsure = []
        for fact in facts:
            plain = _untied(Reading(fact, sentence, case.vignette))
            named = resolved(memory, plain, setting.clock.latest) if number else plain
            memory.remember(named or plain)
            placed = setting.put(named or plain, is_introduction=number == 0)
            # In a report, the name of the operation would give the diagnosis away.
            told[-1].append(placed if case.report else glossed(placed, told[:-1]))
            text = told[-1][-1].fact.text
            is_clear = named and not (
                number and (_LEANING.search(text) or (case.report and _POINTING_BACK.match(text)))
            )
            unsure += [] if is_clear else [(told[-1][-1], plain)]
        if unsure:
            _keep_together(told, unsure, case.sentences[number - 1])
    return [[one.fact for one in readings] for readings in _without_announcements(told)]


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


def _keep_together(told: list[list[Reading]], unsure: list[tuple[Reading, Reading]], before: Sentence) -> None:
    """Joins the last sentence's facts that point at something unsure to the words that hold it.

    `unsure` has each such fact with and without its time and test.
    """
    first, plain = unsure[0]
    sentence, vignette = first.sentence, first.vignette
    if before.is_row or before.headings or sentence.headings:
        return
    whole = _untied(Reading(Fact(0, _as_written(sentence, vignette).text, (sentence.span,)), sentence, vignette))
    if first is not told[-1][0] and not any(one.kind != "definite" for one in pointers_in(whole)):
        told[-1] = [whole]
        return
    together = plain if len(unsure) == 1 and first is told[-1][0] else whole
    earlier = _as_written(before, vignette)
    joined = together.reworded(0, 0, f"{earlier.text} ", earlier)
    # A sentence that gave one fact is taken in with its context, unless it introduces the patient.
    if len(told) > 2 and len(told[-2]) == 1 and _can_take_in(told[-2][0].fact.text, earlier.text):
        (taken,) = (one.fact for one in told[-2])
        spans = tuple(sorted({*taken.spans, *together.fact.spans}))
        joined = replace(together, fact=replace(taken, text=f"{taken.text} {together.fact.text}", spans=spans))
        told[-2] = []
    told[-1] = [joined, *(told[-1][1:] if together is plain else ())]


def _can_take_in(fact: str, sentence: str) -> bool:
    """A sentence that had to be joined to the one before it can't be quoted alone, however long they are."""
    return len(fact) < _LONGEST_JOINED * (3 if fact.endswith(f". {sentence}") else 1)


def _as_written(sentence: Sentence, vignette: str) -> Quote:
    return Quote(as_sentence(sentence.span.of(vignette)), sentence.span)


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
