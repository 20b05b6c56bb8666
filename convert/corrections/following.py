"""Keeps the rest of a case true when a correction changes its facts or its opening."""

from collections.abc import Sequence
from dataclasses import replace

from convert.case import Case, Fact, Quality
from convert.openings.marking import opened_with
from convert.openings.stated import content_words, says_no_more


def with_facts(case: Case, facts: Sequence[Fact]) -> Case:
    """`facts` still have the ids that they had in the case; a new one has an id that none had."""
    if tuple(facts) == case.facts:
        return case
    old, stated = {fact.id: fact for fact in case.facts}, content_words(case.initial_presentation)
    texts = {fact.id: fact.text for fact in facts}
    treatment, outcome = case.treatment, case.outcome
    for fact in case.facts:
        if texts.get(fact.id) != fact.text:
            treatment, outcome = (_reworded(told, fact.text, texts.get(fact.id, "")) for told in (treatment, outcome))
    marked = (fact if old.get(fact.id) == fact else _marked(fact, stated) for fact in facts)
    numbered = tuple(replace(fact, id=number) for number, fact in enumerate(marked))
    changed = replace(case, facts=numbered, treatment=treatment, outcome=outcome)
    if not case.quality.judge:
        return changed
    same = {fact.id: at for at, fact in enumerate(facts) if fact.id in old and old[fact.id].text == fact.text}
    written = [span for fact in facts if fact.id not in same for span in fact.spans]
    shown = {fact.id: at for at, fact in enumerate(facts) if fact.id in same and _is_as_hidden(fact, old[fact.id])}
    judged = case.quality
    quality = replace(
        judged,
        judge_unsupported_facts=_renumbered(judged.judge_unsupported_facts, same),
        judge_unclear_facts=_renumbered(judged.judge_unclear_facts, same),
        judge_leaking_facts=_renumbered(judged.judge_leaking_facts, shown),
        judge_hidden_facts=_renumbered(judged.judge_hidden_facts, shown),
        judge_uncovered=judged.judge_uncovered
        and tuple(span for span in judged.judge_uncovered if not any(map(span.overlaps, written))),
        judge_reachable=None,
    )
    is_as_judged = changed.facts_digest == case.facts_digest and len(shown) == len(facts)
    return changed if is_as_judged else _rejudged(changed, quality)


def _is_as_hidden(fact: Fact, before: Fact) -> bool:
    return (fact.visibility == "withheld") == (before.visibility == "withheld")


def _renumbered(ids: tuple[int, ...] | None, new_ids: dict[int, int]) -> tuple[int, ...] | None:
    return ids and tuple(new_ids[number] for number in ids if number in new_ids)


def with_opening(case: Case, opening: str | None) -> Case:
    if opening is None:
        return case
    changed = opened_with(case, opening).unflagged("no_complaint")
    is_judged = case.quality.judge and opening != case.initial_presentation
    unjudged = replace(case.quality, judge_opening_leaks=None, judge_opening_sound=None)
    return _rejudged(changed, unjudged) if is_judged else changed


def _marked(fact: Fact, stated: set[str]) -> Fact:
    if fact.visibility == "withheld":
        return fact
    return replace(fact, visibility="opening" if says_no_more(fact.text, stated) else "on_request")


def _reworded(told: str | None, old: str, new: str) -> str | None:
    return (" ".join(told.replace(old, new).split()) or None) if told and old in told else told


def _rejudged(case: Case, quality: Quality) -> Case:
    """The judge's objections to what is unchanged stand. It hasn't seen the rest, so it can't have passed the case."""
    objections = quality.objections()
    case = replace(case, quality=replace(quality, judge="failed" if any(objections.values()) else "unchecked"))
    return case.unflagged(*(flag for flag, stands in objections.items() if not stands))
