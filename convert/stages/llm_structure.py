"""Has a model structure a case report. Only what the article bears out is taken, and never over a source's label."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from convert.case import BACKGROUND_SECTIONS, Case, ReportContext, Section
from convert.diagnoses.categories import category_names
from convert.diagnoses.disease_names import disease_names
from convert.diagnoses.naming import find_quote
from convert.layout.sentences import find_sentences
from convert.llm.client import ChatClient
from convert.llm.structuring import MOST_REASONING_STEPS, Structure, ask_for_structure
from convert.reports.differential import alternatives, differential_of, weighed_in
from convert.reports.model_diagnosis import DiagnosisCheck
from convert.reports.role_cues import cues_in
from convert.reports.withholding import placed_facts

_ABSTRACT_CHARACTERS = 3_000
_DISCUSSION_CHARACTERS = 6_000
_MOST_CATEGORIES = 2
_ROLE_CUES: dict[Section, set[str]] = {
    "treatment": {"treatment", "operation"},
    "outcome": {"outcome", "response", "follow-up"},
}


@dataclass(frozen=True)
class StructureWithModel:
    client: ChatClient
    model: str

    def __call__(self, case: Case) -> Case:
        is_given = case.answer_origin in ("source", "correction")
        report = case.report
        if report is None or (is_given and case.reasoning):
            return case
        check = DiagnosisCheck(case, report)
        sentences = [*(one.span.of(case.vignette) for one in case.sentences), *_discussion(report)]
        article = {"title": case.title, **_article(case, report, sentences)}
        if is_given:
            structure = ask_for_structure(self.client, self.model, {**article, "known_diagnosis": case.diagnosis})
        elif (structure := self._checked(article, check)) and structure.diagnosis:
            case = check.adopted(structure.diagnosis)
        if structure is None:
            return case
        case = _with_course(case, report, structure)
        return replace(
            case,
            differential=case.differential or _differential(case, structure.differential, sentences),
            reasoning=case.reasoning or _reasoning(case, structure.reasoning, sentences, check),
            body_systems=case.body_systems or _categories("body_systems", structure.body_systems),
            disorder_types=case.disorder_types or _categories("disorder_types", structure.disorder_types),
        )

    def _checked(self, article: dict[str, Any], check: DiagnosisCheck) -> Structure | None:
        """If the diagnosis fails even after a repair, the whole answer is dropped, since the rest builds on it."""
        for _ in ("first request", "repair"):
            structure = ask_for_structure(self.client, self.model, article)
            if not (structure and structure.diagnosis and (fault := check.fault(structure.diagnosis))):
                return structure
            article = {**article, "fault": fault}
        return None


def _discussion(report: ReportContext) -> list[str]:
    texts = [sentence.span.of(report.discussion) for sentence in find_sentences(report.discussion)]
    lengths = accumulate(map(len, texts))
    return [text for text, length in zip(texts, lengths, strict=True) if length <= _DISCUSSION_CHARACTERS]


def _article(case: Case, report: ReportContext, sentences: Sequence[str]) -> dict[str, Any]:
    numbered = [{"id": number, "text": text} for number, text in enumerate(sentences)]
    return {
        "keywords": report.keywords,
        "abstract": report.abstract[:_ABSTRACT_CHARACTERS],
        "narrative": numbered[: len(case.sentences)],
        "discussion": numbered[len(case.sentences) :],
        "categories": {kind: category_names(kind) for kind in ("body_systems", "disorder_types")},
    }


def _with_course(case: Case, report: ReportContext, structure: Structure) -> Case:
    """Takes the treatment and the outcome from the facts of the chosen sentences, and withholds those facts.

    A fact qualifies if the rules give it that role, or if it has a cue of the role and comes once the ending has begun.
    """
    by_rule = {fact.id: fact for fact in placed_facts(case, report) if fact.visibility == "withheld"}
    first = min(
        (fact.id for fact in by_rule.values() if fact.section not in BACKGROUND_SECTIONS), default=len(case.facts)
    )
    groups = case.facts_by_sentence()
    facts = {fact.id: fact for fact in case.facts}
    texts: dict[Section, list[str]] = {"treatment": [], "outcome": []}
    for role, numbers in zip(texts, (structure.treatment, structure.outcome), strict=True):
        for fact in (fact for number in sorted(_known(numbers, groups)) for fact in groups[number]):
            has_role = fact.id in by_rule and by_rule[fact.id].section == role
            if has_role or (fact.id > first and _ROLE_CUES[role] & cues_in(fact.text)):
                facts[fact.id] = replace(fact, section=role, visibility="withheld")
                texts[role].append(fact.text)
    return replace(
        case,
        facts=tuple(facts.values()),
        treatment=case.treatment or " ".join(texts["treatment"]) or None,
        outcome=case.outcome or " ".join(texts["outcome"]) or None,
    )


def _differential(case: Case, names: Iterable[str], sentences: Sequence[str]) -> tuple[str, ...]:
    background = [
        fact.text for fact in case.facts if fact.section in BACKGROUND_SECTIONS and fact.assertion == "present"
    ]
    diseases = (name for name in names if any(disease_names(name)) and not find_quote(name, background))
    weighing = [text for text in sentences if "weighing" in cues_in(text) or weighed_in(text)]
    quotes = (find_quote(name, weighing) for name in diseases)
    return alternatives([*differential_of(case), *filter(None, quotes)], case.diagnosis)


def _reasoning(case: Case, numbers: Iterable[int], sentences: Sequence[str], check: DiagnosisCheck) -> str | None:
    """The chosen sentences, as written; None if they never name the diagnosis."""
    steps = [sentences[number] for number in _known(numbers, sentences)[:MOST_REASONING_STEPS]]
    if not case.diagnosis or not check.names(" ".join(steps), case.diagnosis):
        return None
    return "\n".join(f"{number}. {' '.join(step.split())}" for number, step in enumerate(steps, 1))


def _known(numbers: Iterable[int], items: Sequence[object]) -> list[int]:
    return [number for number in dict.fromkeys(numbers) if 0 <= number < len(items)]


def _categories(kind: str, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in dict.fromkeys(names) if name in category_names(kind))[:_MOST_CATEGORIES]
