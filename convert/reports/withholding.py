"""Withholds the facts that give a case report's diagnosis, treatment or outcome, and keeps their evidence askable."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from convert.case import ENDING_SECTIONS, WORK_UP_SECTIONS, Case, Fact, ReportContext, Section, Sentence, Span
from convert.labelling.sections import section_of
from convert.reports.acts import Telling, read_statement, sentences_in
from convert.reports.giveaways import Giveaways
from convert.reports.parting import NAMED_SPECIMEN, evidence_in
from convert.reports.phases import Story
from convert.reports.quoting import shortened
from convert.reports.role_cues import FINDINGS, INTERVENTIONS, PAST, cues_in
from convert.reports.sections import phase_of, section_in, section_in_introduction, section_of_course
from convert.reports.signs import Signs
from convert.reports.tables import DatedTable
from convert.reports.turns import find_turns, summary_turns
from convert.text.lexicon import cue_pattern
from convert.verification.cases import fact_faults

_MAY_HOLD_FINDING = re.compile(r"\d|\. |presence of|growth of|\b(?:cells?|had|presented)\b")
_COURSE: tuple[Section, ...] = ("treatment", "outcome")


@dataclass(frozen=True)
class _Placed:
    fact: Fact
    # The part of a withheld fact that can be asked for.
    evidence: Fact | None = None


def parted_facts(case: Case, report: ReportContext) -> tuple[Fact, ...]:
    """The case's facts, with those that tell how it ended withheld. Evidence within one goes before it, as a fact."""
    facts = [fact for one in _Reader(case, report).placed() for fact in (one.evidence, one.fact) if fact]
    return tuple(facts if len(facts) == len(case.facts) else (replace(one, id=at) for at, one in enumerate(facts)))


class Narrative:
    """A report's sentences, as they are read before any is withheld."""

    def __init__(self, case: Case, report: ReportContext) -> None:
        self._case = case
        self.groups = case.facts_by_sentence()
        self.giveaways = Giveaways(case, report)
        self.told = [read_statement(one.with_headings(case.vignette)) for one in case.sentences]
        naming = [self.giveaways.naming(one.text) for one in self.told]
        turns = summary_turns(case) if report.is_summary else None
        self.turns = turns or find_turns(self.told, naming, case.title)
        self.signs = Signs(self.told, naming, self.turns)
        # A table is no step in the story, and its rows would outweigh the sentences around it.
        self.prose = [at for at, one in enumerate(case.sentences) if not one.is_row]

    def prose_signs(self) -> list[set[str]]:
        return [self.signs.of(at, self.groups[at]) for at in self.prose]

    def opens_paragraph(self) -> list[bool]:
        starts = [self._case.sentences[at].span.start for at in self.prose]
        return ["\n" in self._case.vignette[last:start] for last, start in pairwise([0, *starts])]


class _Reader:
    """Places one case's facts, from its start to its end."""

    def __init__(self, case: Case, report: ReportContext) -> None:
        self._case = case
        self._is_summary = report.is_summary
        self._narrative = narrative = Narrative(case, report)
        self._groups, self._giveaways, self._turns = narrative.groups, narrative.giveaways, narrative.turns
        self._story = Story(narrative.prose_signs(), narrative.opens_paragraph())
        self._step = {at: step for step, at in enumerate(narrative.prose)}
        self._table = DatedTable()
        self._at = 0
        # Of the sentence that is being placed, and of the one before it. A table takes its citing sentence's.
        self._phase: Section = "present_illness"
        self._last_phase: Section = "present_illness"

    @property
    def _sentence(self) -> Sentence:
        return self._case.sentences[self._at]

    def placed(self) -> list[_Placed]:
        placed: dict[int, _Placed] = {}
        for at, facts in enumerate(self._groups):
            self._at = at
            if at in self._step:
                self._table = DatedTable()
                self._last_phase, self._phase = self._phase, self._story.phase(self._step[at])
            placed |= {fact.id: self._place_row(fact) if self._sentence.is_row else self._place(fact) for fact in facts}
        return [placed.get(fact.id, _Placed(fact)) for fact in self._case.facts]

    def _place_row(self, fact: Fact) -> _Placed:
        """A dated value's heading says when it held, wherever the table is cited."""
        early = self._table.before_treatment(fact.text)
        phase = phase_of(fact.section) if fact.section not in (*ENDING_SECTIONS, "other") else "laboratory"
        if early is None and self._phase in _COURSE and self._is_row_of_course():
            return _Placed(replace(fact, visibility="withheld", section=self._phase))
        if early in (None, fact.text) or self._giveaways.names(fact.text):
            return self._place_in(phase, fact)
        withheld = replace(fact, visibility="withheld", section="outcome")
        return _Placed(withheld, self._first_sound(fact, [early] if early else [], phase))

    def _is_row_of_course(self) -> bool:
        row = self._narrative.told[self._at]
        return "baseline" not in row.cues and (self._phase == "outcome" or row.gives_care or row.is_later)

    def _place(self, fact: Fact) -> _Placed:
        phase = self._own_phase(fact) if self._is_mixed() else self._phase
        # A fact that repeats an earlier sentence, for what its "it" means, gives away whatever that sentence does.
        if self._last_phase in _COURSE and phase not in _COURSE and self._repeats_sentence(fact):
            phase = self._last_phase
        return self._place_in(phase, fact)

    def _repeats_sentence(self, fact: Fact) -> bool:
        return fact.spans[0].start < self._sentence.spans[0].start and len(sentences_in(fact.text)) > 1

    def _is_mixed(self) -> bool:
        """Whether the sentence's facts may be of several phases, so that each must be weighed by itself."""
        facts, sentence = self._groups[self._at], self._narrative.told[self._at]
        has_both = sentence.cues & {"caring", "treatment", "operation"} and sentence.cues & {"result", "examination"}
        return len(facts) > 1 and bool(has_both or len({phase_of(fact.section) for fact in facts}) > 1)

    def _own_phase(self, fact: Fact) -> Section:
        """A part that says little goes with its sentence. Only care or a finding is withheld or told against it."""
        phase, part = self._phase_of_part(fact.text, fact), read_statement(fact.text)
        if (phase in ENDING_SECTIONS) == (self._phase in ENDING_SECTIONS):
            return phase
        is_plain = part.role in ("care", "course") if phase in ENDING_SECTIONS else part.role == "finding"
        return phase if is_plain or self._phase == "diagnosis" else self._phase

    def _phase_of_part(self, text: str, fact: Fact) -> Section:
        part = read_statement(text), self._giveaways.naming(text)
        return self._story.phase(self._step[self._at], self._narrative.signs.of(self._at, [fact], part))

    def _place_in(self, phase: Section, fact: Fact) -> _Placed:
        is_given = phase == "diagnosis" and self._case.question_type == "treatment"
        is_withheld = (phase in ENDING_SECTIONS and not is_given) or self._is_verdict(fact.text, phase)
        may_tell = not self._turns.is_backstory(self._at) and phase != "past_history" and not is_withheld
        is_telling = may_tell and (self._hints(fact.text) or self._tells_care(fact, phase))
        evidence = self._evidence(fact, phase) if is_withheld or is_telling else None
        if is_withheld or evidence:
            return _Placed(replace(fact, visibility="withheld", section=self._withheld_section(fact, phase)), evidence)
        return _Placed(self._askable(fact, phase))

    def _tells_care(self, fact: Fact, phase: Section) -> bool:
        """As a result does that goes on to its treatment: "..., for which heparin was started"."""
        if phase not in WORK_UP_SECTIONS or not self._narrative.told[self._at].cues & {"caring", *INTERVENTIONS}:
            return False
        return read_statement(fact.text).gives_care

    def _is_verdict(self, text: str, phase: Section) -> bool:
        sentence = self._narrative.told[self._at]
        is_history = self._is_history(phase)
        # An earlier illness of the same kind is a clue. "No history of" the very disease is a hint from the author.
        is_news = "weighing" in sentence.cues or (sentence.role == "finding" and "test" in sentence.cues)
        if self._giveaways.names(text, fully=is_history and not is_news):
            return True
        if is_history or self._turns.is_backstory(self._at):
            return False
        is_of_specimen = "specimen" in sentence.cues or phase in ("other_tests", "diagnosis")
        concludes = any(self._giveaways.concludes(part, is_of_specimen=is_of_specimen) for part in sentences_in(text))
        return concludes and (self._is_final(sentence) or self._giveaways.names_subject(text))

    def _is_history(self, phase: Section) -> bool:
        """The background's neighbours are easily taken for background too, so a late sentence must say that it is."""
        is_early, is_background = self._at < self._turns.work_up, phase == "past_history"
        if self._narrative.told[self._at].cues & PAST:
            return is_early or is_background
        return is_early and is_background

    def _is_final(self, verdict: Telling) -> bool:
        """A summary has no order of time. A report that never names its diagnosis states it in other words."""
        if self._at >= self._turns.verdict or self._is_summary:
            return True
        return "diagnosing" in verdict.cues and not self._giveaways.is_ever_named

    def _hints(self, text: str) -> bool:
        return self._giveaways.hints(text) or bool(NAMED_SPECIMEN.search(text))

    def _evidence(self, fact: Fact, phase: Section) -> Fact | None:
        """The fullest part of the fact that gives nothing away, and that would be askable if it stood alone."""

        def gives_away(text: str) -> bool:
            may_be_cure = phase not in ("present_illness", "past_history")
            is_care = may_be_cure and read_statement(text).gives_care
            return is_care or self._is_verdict(text, phase) or self._hints(text)

        if phase == "outcome" or not self._may_hold_finding(fact, phase) or not gives_away(fact.text):
            return None
        plain = self._plain_name()
        for text in evidence_in(fact.text, gives_away, plain.of(self._case.vignette) if plain else None):
            own = phase if phase not in ENDING_SECTIONS else self._phase_of_evidence(text, fact)
            if own not in _COURSE and (part := self._first_sound(fact, [text], own)):
                return part
        return None

    def _may_hold_finding(self, fact: Fact, phase: Section) -> bool:
        own = cues_in(fact.text)
        is_amid_course = phase in _COURSE and self._last_phase in _COURSE and self._at > self._turns.verdict
        if is_amid_course and "specimen" not in own:
            return False
        return bool(own & {"result", "diagnosing", *FINDINGS} or _MAY_HOLD_FINDING.search(fact.text))

    def _phase_of_evidence(self, text: str, fact: Fact) -> Section:
        own = self._phase_of_part(text, replace(fact, section=section_of(text)))
        return (read_statement(text).source or "other_tests") if own == "diagnosis" else own

    @cached_property
    def _plain_names(self) -> list[Span]:
        plain = cue_pattern("reports/parting", "plain names").finditer(self._case.vignette)
        return [Span(*found.span()) for found in plain]

    def _plain_name(self) -> Span | None:
        """The word by which the report has called a growth so far, or else goes on to call one."""
        earlier = [span for span in self._plain_names if span.end <= self._sentence.span.start]
        return next(iter(earlier[-1:] or self._plain_names), None)

    def _first_sound(self, fact: Fact, wordings: Iterable[str], phase: Section) -> Fact | None:
        """A reviewer's facts stay as they were written, and what was withheld before has been parted already."""
        if fact.method == "correction" or fact.visibility == "withheld":
            return None
        own = self._groups[self._at]
        for text in wordings:
            part = shortened(fact, text, self._case.vignette, self._plain_name())
            is_earlier = not any(span.overlaps(self._sentence.span) for span in part.spans)
            if any(text == other.text for other in own) or (is_earlier and self._groups[self._at - 1]):
                return None
            if is_earlier or self._faults([*own, part]) <= self._faults(own):
                return self._askable(part, phase)
        return None

    def _faults(self, facts: Sequence[Fact]) -> int:
        return len(fact_faults(self._case, self._sentence, facts, ()))

    def _askable(self, fact: Fact, phase: Section) -> Fact:
        """A model's or a reviewer's label is trusted. A rule's may take an earlier treatment for the final one."""
        if fact.visibility == "withheld" or (fact.section == "diagnosis" and self._case.question_type == "treatment"):
            return fact
        if fact.method == "rule" and not self._case.facts_given:
            return replace(fact, section=self._section(fact, phase))
        if fact.section not in ENDING_SECTIONS:
            return fact
        if fact.method == "llm":
            return replace(fact, visibility="withheld")
        return replace(fact, section="present_illness")

    def _section(self, fact: Fact, phase: Section) -> Section:
        return section_in(phase, fact) if self._at else section_in_introduction(fact)

    def _withheld_section(self, fact: Fact, phase: Section) -> Section:
        """A piece of history that is withheld for its wording keeps its section."""
        sentence = self._narrative.told[self._at]
        if phase in ENDING_SECTIONS:
            return phase if phase == "diagnosis" else section_of_course(phase, fact, sentence)
        is_stated = "diagnosing" in sentence.cues and "weighing" not in sentence.cues
        if not is_stated and (self._is_history(phase) or self._at < self._turns.work_up):
            return self._section(fact, phase)
        return "treatment" if self._tells_care(fact, phase) and not self._giveaways.names(fact.text) else "diagnosis"
