"""The kinds of change between two conversions, and the version step that each calls for."""

from collections.abc import Iterable
from dataclasses import dataclass

from convert.diffing.versions import STEPS, Step


@dataclass(frozen=True)
class Example:
    case_id: str
    old: str | None
    new: str | None


@dataclass(frozen=True)
class Change:
    kind: str
    step: Step
    description: str
    # How many cases it affects; None for a change to the targets, levels or columns.
    cases: int | None = None
    examples: tuple[Example, ...] = ()


# Major: earlier results can't be compared, or code breaks. Minor: scores may move. Any other column is a patch.
_CASE_CHANGES: dict[str, tuple[Step, str]] = {
    "removed": ("major", "{} removed."),
    "answer": ("major", "The answer or its key changed in {}."),
    "split": ("major", "{} moved to another split."),
    "added": ("minor", "{} added."),
    "vignette": ("minor", "The vignette changed in {}."),
    "question": ("minor", "The question changed in {}."),
    "options": ("minor", "The options changed in {}."),
    "initial_presentation": ("minor", "The opening changed in {}."),
    "facts": ("minor", "The facts changed in {}."),
    "withheld_facts": ("minor", "The withheld facts changed in {}."),
    "context": ("minor", "The gradient's context changed in {}."),
    "sections": ("minor", "The text by section changed in {}."),
    "diagnosis": ("minor", "The diagnosis changed in {}."),
    "treatment": ("minor", "The treatment changed in {}."),
    "license": ("minor", "The licence changed in {}."),
    "fact_labels": ("patch", "The facts' labels or spans changed in {}."),
    "order": ("patch", "The order of the rows changed, at {}."),
}


def case_change(kind: str, cases: int, examples: Iterable[Example]) -> Change:
    step, wording = _CASE_CHANGES.get(kind, ("patch", f"Column {kind} changed in {{}}."))
    counted = f"{cases:,} case{'' if cases == 1 else 's'}"
    return Change(kind, step, wording.replace("{}", counted), cases, tuple(examples))


def largest_first(changes: Iterable[Change]) -> tuple[Change, ...]:
    return tuple(sorted(changes, key=lambda change: (-STEPS.index(change.step), -(change.cases or 0), change.kind)))


def step_for(changes: Iterable[Change]) -> Step:
    return max((change.step for change in changes), key=STEPS.index, default=STEPS[0])
