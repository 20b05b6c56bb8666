"""Withholds the facts that give a case report's diagnosis, treatment or outcome, and keeps their evidence askable."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from convert.case import ENDING_SECTIONS, Case, Fact, ReportContext, Section, Sentence, Span
from convert.labelling.assertions import assertion_of
from convert.reports.acts import Statement, read_statement
from convert.reports.giveaways import Giveaways
from convert.reports.parting import evidence_in
from convert.reports.phases import Ending, Story
from convert.reports.sections import Sections
from convert.reports.tables import is_baseline, time_of
from convert.reports.turns import find_turns
from convert.text.lexicon import cue_groups
from convert.verification.cases import fact_faults


@dataclass(frozen=True)
class Placed:
    fact: Fact
    # The part of a withheld fact that can be asked for.
    evidence: Fact | None = None


def placed_facts(case: Case, report: ReportContext) -> tuple[Fact, ...]:
    """The case's facts, with those that tell how it ended withheld and put in the section for that."""
    return tuple(one.fact for one in _Reader(case, report).placed())


def parted_facts(case: Case, report: ReportContext) -> tuple[Fact, ...]:
    """Like `placed_facts`, with a withheld fact's evidence before it as a fact of its own."""
    facts = [fact for one in _Reader(case, report).placed() for fact in (one.evidence, one.fact) if fact]
    return tuple(facts if len(facts) == len(case.facts) else (replace(one, id=at) for at, one in enumerate(facts)))


class _Reader:
    def __init__(self, case: Case, report: ReportContext) -> None:
        self._case = case
        self._giveaways = Giveaways(case, report)
        self._told = [read_statement(one.with_headings(case.vignette)) for one in case.sentences]
        self._naming = [self._giveaways.names(one.text) for one in self._told]
        self._story = Story(find_turns(self._told, self._naming), is_summary=report.is_summary)
        self._sections = Sections(self._story)
        names = cue_groups("reports/parting")["plain names"]
        self._plain_name = next((name for name in names if re.search(rf"\b{name}s?\b", case.vignette)), None)

    def placed(self) -> list[Placed]:
        groups = self._case.facts_by_sentence()
        cells = _table_cells(self._case.sentences, groups)
        placed: dict[int, Placed] = {}
        for at, (sentence, facts) in enumerate(zip(self._case.sentences, groups, strict=True)):
            self._story.begin(at, self._told[at], names_diagnosis=self._naming[at])
            for fact in facts:
                placed[fact.id] = self._place(fact, sentence, facts, cells.get(fact.id))
        return [placed.get(fact.id, Placed(fact)) for fact in self._case.facts]

    def _place(self, fact: Fact, sentence: Sentence, siblings: Sequence[Fact], is_first_value: bool | None) -> Placed:
        statement = self._read(fact, sentence)
        ending = self._story.ending(statement)
        if is_first_value is not None:
            ending = None if is_first_value else "outcome"
        is_verdict = self._is_verdict(statement)
        is_hint = ending is None and not self._story.is_backstory and self._giveaways.hints(fact.text)
        evidence = None
        if (is_verdict or is_hint or ending == "treatment") and ending != "outcome":
            evidence = self._evidence(fact, sentence, siblings)
        if ending or is_verdict or evidence:
            fact = replace(fact, visibility="withheld", section=self._withheld_section(fact, statement, ending))
        elif fact.visibility != "withheld":
            fact = self._askable(fact, statement)
        if not sentence.is_row:
            self._story.note(statement, ending)
        return Placed(fact, evidence)

    def _read(self, fact: Fact, sentence: Sentence) -> Statement:
        """A heading such as "Discharge exam:" dates the facts below it, though they may not repeat it."""
        headings = [span.of(self._case.vignette) for span in sentence.headings]
        dating = [one for one in headings if read_statement(one).cues & {"end", "follow-up"} and one not in fact.text]
        return read_statement(" ".join([*dating, fact.text]), fact.test)

    def _is_verdict(self, statement: Statement) -> bool:
        # An earlier illness of the same kind is a clue. "No history of" the very disease is a hint from the author.
        is_history = self._story.is_history(statement)
        if self._giveaways.names(statement.text, fully=is_history and "negated" not in statement.cues):
            return True
        if is_history or self._story.is_backstory:
            return False
        concludes = self._giveaways.concludes(statement.text, is_of_specimen=self._story.is_of_specimen(statement))
        return concludes and (self._story.is_settled or self._giveaways.names_subject(statement.text))

    def _gives_away(self, text: str) -> bool:
        statement = read_statement(text)
        is_care = statement.gives_care and not self._story.is_backstory and not self._story.is_history(statement)
        return is_care or self._is_verdict(statement) or self._giveaways.hints(text)

    def _evidence(self, fact: Fact, sentence: Sentence, siblings: Sequence[Fact]) -> Fact | None:
        """A reviewer's facts stay as they were written, and what was withheld before has been parted already."""
        if fact.method == "correction" or fact.visibility == "withheld":
            return None
        wordings = evidence_in(fact.text, self._gives_away, self._plain_name)
        askable = (text for text in wordings if self._story.ending(read_statement(text)) is None)
        for text in askable:
            if any(text == other.text for other in siblings):
                return None
            part = _part_of(fact, text, self._case.vignette)
            if len(fact_faults(self._case, sentence, [*siblings, part], ())) <= len(
                fact_faults(self._case, sentence, siblings, ())
            ):
                return self._askable(part, read_statement(text, part.test))
        return None

    def _askable(self, fact: Fact, statement: Statement) -> Fact:
        """A model's or a reviewer's label is trusted. A rule's may take an earlier treatment for the final one."""
        if fact.section == "diagnosis" and self._case.question_type == "treatment":
            return fact
        if fact.method == "rule" and not self._case.facts_given:
            return replace(fact, section=self._sections.section(fact, statement))
        if fact.section not in ENDING_SECTIONS:
            return fact
        return (
            replace(fact, visibility="withheld") if fact.method == "llm" else replace(fact, section="present_illness")
        )

    def _withheld_section(self, fact: Fact, statement: Statement, ending: Ending | None) -> Section:
        """A piece of history or a finding that is withheld for its wording keeps its section."""
        is_stated = "diagnosing" in statement.cues and "weighing" not in statement.cues
        if ending and not (is_stated and self._story.is_searching):
            return ending
        is_history = self._story.phase == "history" or self._story.is_history(statement)
        return (
            fact.section
            if is_history and not is_stated and fact.section not in ("other", *ENDING_SECTIONS)
            else "diagnosis"
        )


def _table_cells(sentences: Sequence[Sentence], groups: Sequence[Sequence[Fact]]) -> dict[int, bool]:
    """For each dated cell's fact, whether it is from before treatment. That holds wherever its table is cited."""
    cells: dict[int, bool] = {}
    times: list[str] = []
    for sentence, facts in zip(sentences, groups, strict=True):
        times = times if sentence.is_row else []
        for fact in facts if sentence.is_row else ():
            if time := time_of(fact.text):
                times.append(time)
                cells[fact.id] = is_baseline(time, times)
    return cells


def _part_of(fact: Fact, text: str, vignette: str) -> Fact:
    """The fact in fewer words, no longer pointing at those that it has lost."""
    spans = list(fact.spans)
    for lost in _lost_words(fact.text, text):
        spans = [piece for span in spans for piece in _around(span, lost, vignette)]
    time, test = (words if words and words.lower() in text.lower() else None for words in (fact.time, fact.test))
    return replace(
        fact, text=text, spans=tuple(spans) or fact.spans, time=time, test=test, assertion=assertion_of(text)
    )


def _lost_words(whole: str, part: str) -> Iterator[str]:
    before, after = (re.findall(r"\w+|\W", text) for text in (whole, part))
    changes = SequenceMatcher(None, [*map(str.lower, before)], [*map(str.lower, after)], autojunk=False).get_opcodes()
    yield from ("".join(before[start:end]).strip() for kind, start, end, _, _ in changes if kind != "equal")


def _around(span: Span, words: str, vignette: str) -> list[Span]:
    start = vignette.find(words, span.start, span.end)
    if len(words.split()) < 2 or start < 0:
        return [span]
    pieces = Span(span.start, start), Span(start + len(words), span.end)
    return [_trimmed(piece, vignette) for piece in pieces if re.search(r"\w", piece.of(vignette))]


def _trimmed(span: Span, vignette: str) -> Span:
    text = span.of(vignette)
    return Span(span.end - len(text.lstrip(" ,")), span.start + len(text.rstrip(" ,")))
