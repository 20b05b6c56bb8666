"""Withholds the facts that give a case report's diagnosis, treatment or outcome, and keeps their evidence askable."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from convert.case import BACKGROUND_SECTIONS, ENDING_SECTIONS, Case, Fact, ReportContext, Section, Sentence, Span
from convert.reports.acts import Telling, read_statement, sentences_in
from convert.reports.asides import is_bench_work, is_lore
from convert.reports.giveaways import Giveaways
from convert.reports.parting import evidence_in
from convert.reports.phases import Ending, Story
from convert.reports.quoting import shortened
from convert.reports.sections import Sections
from convert.reports.shortening import NAMED_CARE
from convert.reports.tables import DatedTable
from convert.reports.turns import find_turns, summary_turns
from convert.text.lexicon import cue_pattern
from convert.verification.cases import fact_faults

_OTHER_MASS = re.compile(r" (?:index|spectro|effect)")
_MAY_HOLD_FINDING = re.compile(r"\d|\. |presence of|growth of|\b(?:cells?|had|presented|deteriorated|worsened)\b")


@dataclass(frozen=True)
class _Placed:
    fact: Fact
    # The part of a withheld fact that can be asked for.
    evidence: Fact | None = None


def parted_facts(case: Case, report: ReportContext) -> tuple[Fact, ...]:
    """The case's facts, with those that tell how it ended withheld. Evidence within one goes before it, as a fact."""
    facts = [fact for one in _Reader(case, report).placed() for fact in (one.evidence, one.fact) if fact]
    return tuple(facts if len(facts) == len(case.facts) else (replace(one, id=at) for at, one in enumerate(facts)))


class _Reader:
    """Reads one case from its start to its end."""

    def __init__(self, case: Case, report: ReportContext) -> None:
        self._case = case
        self._is_summary = report.is_summary
        self._groups = case.facts_by_sentence()
        self._giveaways = Giveaways(case, report)
        self._told = [read_statement(one.with_headings(case.vignette)) for one in case.sentences]
        naming = [self._giveaways.naming(one.text) for one in self._told]
        turns = summary_turns(case) if report.is_summary else None
        self._story = Story(turns or find_turns(self._told, naming, case.title))
        self._sections = Sections(self._story)
        self._table = DatedTable()
        self._at = 0
        self._is_in_past_tense = case.vignette.count(" was ") > case.vignette.count(" is ")
        self._is_background = False
        plain = cue_pattern("reports/parting", "plain names").finditer(case.vignette)
        self._plain_names = [Span(*one.span()) for one in plain if not _OTHER_MASS.match(case.vignette, one.end())]

    @property
    def _sentence(self) -> Sentence:
        return self._case.sentences[self._at]

    def placed(self) -> list[_Placed]:
        placed: dict[int, _Placed] = {}
        for at, facts in enumerate(self._groups):
            self._at = at
            self._table = self._table if self._sentence.is_row else DatedTable()
            self._story.begin(at, self._told[at])
            placed |= {fact.id: self._place_cell(fact) or self._place(fact) for fact in facts}
        return [placed.get(fact.id, _Placed(fact)) for fact in self._case.facts]

    def _place_cell(self, fact: Fact) -> _Placed | None:
        """A dated value's heading says when it held, wherever the table is cited."""
        early = self._table.before_treatment(fact.text) if self._sentence.is_row else None
        if early is None or self._giveaways.names(fact.text):
            return None
        if early == fact.text:
            return _Placed(self._askable(fact, read_statement(fact.text, fact.test)))
        withheld = replace(fact, visibility="withheld", section="outcome")
        return _Placed(withheld, self._first_sound(fact, [early] if early else []))

    def _place(self, fact: Fact) -> _Placed:
        statement = self._read(fact)
        if fact.method == "rule" and self._is_aside(statement):
            return _Placed(replace(fact, visibility="withheld", section="other"))
        self._is_background = self._story.is_before_work_up and fact.section in BACKGROUND_SECTIONS
        ending = self._ending(statement)
        is_verdict = ending is None and self._is_verdict(statement)
        is_hint = not (ending or is_verdict or self._story.is_backstory) and self._hints(fact.text)
        evidence = self._evidence(fact) if is_verdict or is_hint or ending else None
        if ending or is_verdict or evidence:
            fact = replace(fact, visibility="withheld", section=self._withheld_section(fact, statement, ending))
        else:
            fact = self._askable(fact, statement)
        if not self._sentence.is_row:
            self._story.note(statement, ending)
        return _Placed(fact, evidence)

    def _is_aside(self, statement: Telling) -> bool:
        if self._story.is_before_work_up or self._is_summary:
            return False
        last = sentences_in(statement.text)[-1]
        if self._is_in_past_tense and is_lore(last):
            return True
        return is_bench_work(read_statement(last), is_of_specimen=self._story.is_of_specimen(statement))

    def _read(self, fact: Fact) -> Telling:
        """A heading such as "Discharge exam:" dates the facts below it, though they may not repeat it."""
        headings = [span.of(self._case.vignette) for span in self._sentence.headings]
        dating = [one for one in headings if read_statement(one).cues & {"end", "follow-up"} and one not in fact.text]
        return read_statement(" ".join([*dating, fact.text]), fact.test)

    def _ending(self, statement: Telling) -> Ending | None:
        """A fact that repeats an earlier sentence, for what its "it" means, gives away whatever that sentence does."""
        texts = sentences_in(statement.text)
        parts = map(read_statement, texts) if len(texts) > 1 else [statement]
        return next(filter(None, map(self._story.ending, parts)), None)

    def _is_verdict(self, statement: Telling) -> bool:
        # An earlier illness of the same kind is a clue. "No history of" the very disease is a hint from the author.
        is_history = self._story.is_history(statement)
        is_news = "weighing" in statement.cues or (statement.role == "finding" and "test" in statement.cues)
        is_past = (is_history or self._is_background) and not is_news
        if is_past and self._giveaways.is_only_risk(statement.text):
            return False
        if self._giveaways.names(statement.text, fully=is_past):
            return True
        if is_history or self._story.is_backstory:
            return False
        is_of_specimen = self._story.is_of_specimen(statement)
        parts = sentences_in(statement.text)
        concludes = any(self._giveaways.concludes(part, is_of_specimen=is_of_specimen) for part in parts)
        is_settled = concludes and (self._is_final(statement) or self._giveaways.names_subject(statement.text))
        return is_settled or self._giveaways.stages(statement.text)

    def _is_final(self, verdict: Telling) -> bool:
        """A summary has no order of time. A report that never names its diagnosis states it in other words."""
        if self._story.is_settled or self._is_summary:
            return True
        return "diagnosing" in verdict.cues and not self._giveaways.is_ever_named

    def _gives_away(self, text: str) -> bool:
        statement = read_statement(text)
        is_care = statement.gives_care and not self._story.is_backstory and not self._story.is_history(statement)
        return is_care or self._is_verdict(statement) or self._hints(text)

    def _hints(self, text: str) -> bool:
        return self._giveaways.hints(text) or bool(NAMED_CARE.search(text))

    def _evidence(self, fact: Fact) -> Fact | None:
        statement = read_statement(fact.text)
        is_result = statement.role == "finding" or statement.cues & {"result", "diagnosing"}
        has_finding = is_result or _MAY_HOLD_FINDING.search(fact.text)
        if not (has_finding and self._story.may_hold_evidence(statement) and self._gives_away(fact.text)):
            return None
        plain = self._plain_name()
        wordings = evidence_in(fact.text, self._gives_away, plain.of(self._case.vignette) if plain else None)
        return self._first_sound(fact, (text for text in wordings if self._ending(read_statement(text)) is None))

    def _plain_name(self) -> Span | None:
        """The word by which the report has called a growth so far, or else goes on to call one."""
        earlier = [span for span in self._plain_names if span.end <= self._sentence.span.start]
        return next(iter(earlier[-1:] or self._plain_names), None)

    def _first_sound(self, fact: Fact, wordings: Iterable[str]) -> Fact | None:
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
                return self._askable(part, read_statement(text, part.test))
        return None

    def _faults(self, facts: Sequence[Fact]) -> int:
        return len(fact_faults(self._case, self._sentence, facts, ()))

    def _askable(self, fact: Fact, statement: Telling) -> Fact:
        """A model's or a reviewer's label is trusted. A rule's may take an earlier treatment for the final one."""
        if fact.visibility == "withheld" or (fact.section == "diagnosis" and self._case.question_type == "treatment"):
            return fact
        if fact.method == "rule" and not self._case.facts_given:
            return replace(fact, section=self._sections.section(fact, statement))
        if fact.section not in ENDING_SECTIONS:
            return fact
        if fact.method == "llm":
            return replace(fact, visibility="withheld")
        return replace(fact, section="present_illness")

    def _withheld_section(self, fact: Fact, statement: Telling, ending: Ending | None) -> Section:
        """A piece of history that is withheld for its wording keeps its section."""
        is_stated = "diagnosing" in statement.cues and "weighing" not in statement.cues
        is_found = statement.role == "finding" and not (statement.is_later or statement.is_dated)
        if ending == "treatment" and is_found and self._giveaways.naming(statement.text) == "whole":
            return "diagnosis"
        if ending and not (is_stated and (self._story.is_searching or statement.role == "other")):
            return ending
        is_history = self._story.is_before_work_up or self._story.is_history(statement)
        keeps_section = is_history and not is_stated and fact.section not in ("other", *ENDING_SECTIONS)
        return fact.section if keeps_section else "diagnosis"
