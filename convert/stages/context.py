"""Gives each fact its context, and takes it back where the verifier doesn't accept it."""

from dataclasses import replace

from convert.case import Case, Fact, Sentence
from convert.context.clarity import dangling_words
from convert.context.story import facts_in_context
from convert.verification.carried import reach_faults
from convert.verification.cases import fact_faults, whole_text


def add_context(case: Case) -> Case:
    if case.facts_given:
        return case
    bare, placed = case.facts_by_sentence(), facts_in_context(case)
    # From the end, since a sentence that has no fact of its own depends on those after it.
    for number in reversed(range(len(placed))):
        if placed[number] != bare[number] and _is_refused(case, number, placed, bare[number]):
            placed[number] = _without_context(case, case.sentences[number], bare[number])
    facts = (fact for facts in placed for fact in facts)
    return replace(case, facts=tuple(fact if fact.id == at else replace(fact, id=at) for at, fact in enumerate(facts)))


def _is_refused(case: Case, number: int, placed: list[list[Fact]], bare: list[Fact]) -> bool:
    sentence, facts = case.sentences[number], placed[number]
    if [(fact.text, fact.spans) for fact in facts] == [(fact.text, fact.spans) for fact in bare]:
        # Their wording has been verified, and only a `time` or a `test` is new.
        return any(any(reach_faults(fact, sentence, case.vignette)) for fact in facts)
    later = [fact for own in placed[number + 1 : number + 4] for fact in own]
    return bool(fact_faults(case, sentence, facts, later))


def _without_context(case: Case, sentence: Sentence, facts: list[Fact]) -> list[Fact]:
    """The facts as they were cut, or the whole sentence if a later one points at an earlier one."""
    if any(map(dangling_words, facts[1:])):
        return [Fact(0, whole_text(case, sentence), sentence.spans)]
    return facts
