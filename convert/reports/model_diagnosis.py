"""Holds the diagnosis that a model gives against the case report."""

from dataclasses import replace

from convert.case import BACKGROUND_SECTIONS, Case, ReportContext
from convert.diagnoses.disease_names import disease_names
from convert.diagnoses.mentions import SearchText, mentions_of, telling_stems
from convert.diagnoses.naming import find_quote
from convert.reports.diagnosis import weigh_diagnosis
from convert.reports.role_cues import cues_in
from convert.text.acronyms import definitions
from convert.text.lexicon import cues

_LONGEST_NAME = 15


class DiagnosisCheck:
    def __init__(self, case: Case, report: ReportContext) -> None:
        self._case, self._report = case, report
        self._defined = definitions("\n".join([case.title, report.abstract, case.vignette, report.discussion]))
        # The abstract and the discussion are left out: they also speak of other people's diseases.
        self._told = [
            sentence.span.of(case.vignette)
            for sentence, facts in zip(case.sentences, case.facts_by_sentence(), strict=True)
            if not all(fact.section in BACKGROUND_SECTIONS or fact.subject == "other" for fact in facts)
        ]

    def fault(self, name: str) -> str | None:
        words = name.split()
        if len(words) > _LONGEST_NAME or _is_prose(words):
            return f'"{name[:200]}" is more than a name; give the disease alone'
        if not find_quote(name, [*self._told, self._case.title], affirmed=True):
            return f'neither the title nor the narrative states "{name}", in these words, as the present illness'
        if not telling_stems(name) or not (self._is_vaguer(name) or self._has_evidence(name)):
            return f'the report mentions "{name}", but not as its final diagnosis'
        return None

    def adopted(self, name: str) -> Case:
        """The case with this diagnosis, in the article's own letters; a title's capitals are the last choice."""
        case, report = self._case, self._report
        if self._is_vaguer(name):
            return case
        quote = find_quote(name, [*self._told, report.abstract, report.discussion, case.title]) or name
        diagnosis = quote[0].upper() + quote[1:] if quote.split()[0].islower() else quote
        # Should the rules have been right after all, their diagnosis must not leak.
        facts = tuple(
            replace(fact, visibility="withheld") if case.diagnosis and self.names(fact.text, case.diagnosis) else fact
            for fact in case.facts
        )
        return replace(case, facts=facts, diagnosis=diagnosis, answer=diagnosis, answer_origin="llm")

    def names(self, text: str, diagnosis: str) -> bool:
        return mentions_of(diagnosis, self._defined).names_fully(SearchText(text))

    def _is_vaguer(self, name: str) -> bool:
        """Whether it is the rules' diagnosis with less detail. That is no fault, but theirs is kept."""
        return telling_stems(name) < telling_stems(self._case.diagnosis or "") and any(disease_names(name))

    def _has_evidence(self, name: str) -> bool:
        """Whether it names the rules' best candidate, or the report gives more signs of it than of their choice."""
        case = self._case
        best = [case.diagnosis] if case.diagnosis else weigh_diagnosis(case.title, case.vignette, self._report).suspects
        if best and self.names(name, best[0]):
            return True
        return self._signs(name) > max(1, self._signs(case.diagnosis) if case.diagnosis else 0)

    def _signs(self, name: str) -> int:
        is_announced = any(self.names(text, name) for text in (self._case.title, *self._report.keywords))
        is_concluded = any("diagnosing" in cues_in(text) and self.names(text, name) for text in self._told)
        return any(disease_names(name)) + is_announced + is_concluded


def _is_prose(words: list[str]) -> bool:
    """Whether it is a sentence or a title around a disease. The capital of "hepatitis A" is no article."""
    lowered = [word if word == "A" and at else word.lower().strip(".,:;") for at, word in enumerate(words)]
    prose = cues("text/words", "be", "have", "do", "modals") | cues("verification/rewording", "never in a name")
    links = cues("text/words", "prepositions", "coordinators")
    return not prose.isdisjoint(lowered) or not links.isdisjoint(lowered[:1] + lowered[-1:])
