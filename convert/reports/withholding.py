"""Finds the facts that give a case report's diagnosis, treatment or outcome."""

from dataclasses import replace

from convert.case import ENDING_SECTIONS, Case, Fact, ReportContext, Span
from convert.diagnoses.abbreviations import aliases, initialisms
from convert.diagnoses.mentions import Mentions, mentions_of
from convert.diagnoses.naming import names_diagnosis
from convert.reports.diagnosis import weigh_diagnosis
from convert.reports.roles import Role, Told, find_roles
from convert.text.acronyms import definitions


def placed_facts(case: Case, report: ReportContext) -> tuple[Fact, ...]:
    """The case's facts, with those that tell how it ended withheld and put in the section for that."""
    groups = case.facts_by_sentence()
    told = [
        Told(one.with_headings(case.vignette), [f.text for f in facts])
        for one, facts in zip(case.sentences, groups, strict=True)
    ]
    # A source that gives the answer has summarised the report; the rest tell it as it happened.
    roles = find_roles(told, _mentions(case, report), is_story=case.answer_origin != "source")
    placed = {
        fact.id: _placed(fact, role, case)
        for facts, found in zip(groups, roles, strict=True)
        for fact, role in zip(facts, found, strict=True)
    }
    hidden = [
        (one.span, placed[facts[0].id])
        for one, facts in zip(case.sentences, groups, strict=True)
        if any(placed[fact.id].visibility == "withheld" for fact in facts)
    ]
    return tuple(_hidden_with_quote(placed[fact.id], hidden) for fact in case.facts)


def _hidden_with_quote(fact: Fact, hidden: list[tuple[Span, Fact]]) -> Fact:
    """A fact that repeats an earlier sentence, for what its "it" means, gives away whatever that sentence does."""
    quoted = next((other for span, other in hidden if span in fact.spans[:-1]), None)
    if quoted is None or fact.visibility == "withheld":
        return fact
    return replace(fact, visibility="withheld", section=quoted.section)


def _mentions(case: Case, report: ReportContext) -> list[Mentions]:
    if case.question_type == "treatment":
        return []
    names = (case.diagnosis,) if case.diagnosis else weigh_diagnosis(case.title, case.vignette, report).suspects
    article = "\n".join([case.title, report.abstract, case.vignette, report.discussion])
    defined, other_names = initialisms(case.vignette) | definitions(article), list(aliases(article))
    return [mentions_of(name, defined, other_names) for name in names or ("",)]


def _placed(fact: Fact, role: Role | None, case: Case) -> Fact:
    is_asked = case.question_type != "treatment"
    if role is None and is_asked and names_diagnosis(fact.text, case.diagnosis):
        role = "names_diagnosis"
    if role == "names_diagnosis":
        section = "diagnosis" if fact.section in ("other", *ENDING_SECTIONS) else fact.section
        return replace(fact, visibility="withheld", section=section)
    if role is not None:
        return replace(fact, visibility="withheld", section=role)
    is_ending = fact.section in ENDING_SECTIONS and (is_asked or fact.section != "diagnosis")
    if not is_ending or fact.visibility == "withheld":
        return fact
    # A model's label is trusted. A rule's label took an earlier treatment or diagnosis for the final one.
    return replace(fact, visibility="withheld") if fact.method == "llm" else replace(fact, section="present_illness")
