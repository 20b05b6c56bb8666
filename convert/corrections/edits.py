"""Changes single facts of a finished case. An edit finds its fact by the text, so other facts may change freely."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from convert.case import Case, Fact
from convert.corrections.file import Edit
from convert.labelling.facts import label_facts
from convert.verification.record import RecordCheck

# What an added fact is numbered until all are numbered anew.
NEW = -1

Finder = Callable[[Edit, Sequence[Fact], Case], list[int]]


@dataclass(frozen=True)
class Edited:
    # Each has the id that it had in the case, or NEW.
    facts: tuple[Fact, ...]
    # A sentence for each edit that found no fact.
    unapplied: tuple[str, ...]


def edited_facts(case: Case, edits: Sequence[Edit], record: RecordCheck) -> Edited:
    facts, pending = list(case.facts), list(edits)
    # An edit from a later review may name a fact that an earlier one added or reworded, hence the passes.
    for find in (_by_text, _by_source):
        while ready := _placed(pending, facts, case, find):
            pending = [edit for edit in pending if not any(edit is one for one, _ in ready)]
            for edit, place in sorted(ready, key=lambda pair: -pair[1]):
                if edit.add:
                    facts = _with_added(facts, edit, case, record)
                else:
                    facts[place : place + 1] = [] if edit.remove else [_changed(facts[place], edit, case, record)]
    return Edited(tuple(facts), tuple(_why_not(edit, facts) for edit in pending if not _holds(edit, facts, case)))


def source_of(fact: Fact, vignette: str) -> str:
    """The report's script quotes a fact's source in the same way."""
    return " ".join(span.of(vignette) for span in fact.spans)


def _placed(edits: Sequence[Edit], facts: Sequence[Fact], case: Case, find: Finder) -> list[tuple[Edit, int]]:
    """Each edit that can be made now, with its fact's place. Added facts come last, so that no place moves."""
    found: dict[int, Edit] = {}
    for edit in edits:
        places = find(edit, facts, case) if edit.fact else []
        # With only one of several like facts left, there is no telling which it is.
        if len(places) >= max(edit.occurrence, 2) if edit.occurrence else len(places) == 1:
            found.setdefault(places[(edit.occurrence or 1) - 1], edit)
    return [*((edit, place) for place, edit in found.items()), *((edit, NEW) for edit in edits if edit.add)]


def _by_text(edit: Edit, facts: Sequence[Fact], case: Case) -> list[int]:
    return [place for place, fact in enumerate(facts) if _same(fact.text, edit.fact)]


def _by_source(edit: Edit, facts: Sequence[Fact], case: Case) -> list[int]:
    """A rebuild may have reworded the fact. It is still the same one if it was cut from the very same words."""
    return [
        place
        for place, fact in enumerate(facts)
        if fact.method != "correction" and _same(source_of(fact, case.vignette), edit.source)
    ]


def _same(text: str, other: str | None) -> bool:
    return other is not None and text.split() == other.split()


def _changed(fact: Fact, edit: Edit, case: Case, record: RecordCheck) -> Fact:
    if edit.to and edit.to != fact.text:
        new = _written_fact(edit.to, case, record)
        # Words that the source has twice may be found at the other place.
        is_near = not fact.spans or any(span.overlaps(own) for span in new.spans for own in fact.spans)
        time, test = (said if said and said.lower() in edit.to.lower() else None for said in (fact.time, fact.test))
        spans = new.spans if is_near else fact.spans
        fact = replace(new, id=fact.id, spans=spans, section=fact.section, visibility=fact.visibility)
        fact = replace(fact, time=time, test=test)
    if edit.withhold is None or edit.withhold == (fact.visibility == "withheld"):
        return fact
    return replace(fact, visibility="withheld" if edit.withhold else "on_request")


def _written_fact(text: str, case: Case, record: RecordCheck) -> Fact:
    """A reviewer's sentence, with its place in the source and its labels."""
    fact = Fact(NEW, text, record.locate(text), method="correction")
    return label_facts(replace(case, facts=(fact,))).facts[0]


def _with_added(facts: list[Fact], edit: Edit, case: Case, record: RecordCheck) -> list[Fact]:
    """The new fact follows the last one that the source tells before it. A fact that is there already stays single."""
    if any(_same(fact.text, edit.add) for fact in facts):
        return [_changed(fact, edit, case, record) if _same(fact.text, edit.add) else fact for fact in facts]
    new = _changed(_written_fact(edit.add or "", case, record), edit, case, record)
    earlier = [at for at, fact in enumerate(facts, 1) if not new.spans or (fact.spans and _end(fact) <= _end(new))]
    place = max(earlier, default=0)
    return [*facts[:place], new, *facts[place:]]


def _end(fact: Fact) -> int:
    return max(span.end for span in fact.spans)


def _holds(edit: Edit, facts: Sequence[Fact], case: Case) -> bool:
    """Whether the case is already as a rewording wants it, say because the same file was applied before."""
    return not _by_text(edit, facts, case) and any(
        _same(fact.text, edit.to) and edit.withhold in (None, fact.visibility == "withheld") for fact in facts
    )


def _why_not(edit: Edit, facts: Sequence[Fact]) -> str:
    action = "remove" if edit.remove else "reword" if edit.to else "withhold" if edit.withhold else "stop withholding"
    count = sum(_same(fact.text, edit.fact) for fact in facts)
    if count > 1 and not edit.occurrence:
        return f'could not {action} "{edit.fact}": {count} facts say so. Add `occurrence: 1` for the first.'
    cause = "it occurs less often than `occurrence` implies" if count else "the case has no such fact"
    return f'could not {action} "{edit.fact}": {cause}.'
