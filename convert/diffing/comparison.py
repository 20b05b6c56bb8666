"""Comparing two conversions case by case. Only ids and hashes stay in memory."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pydantic_core import to_json

from convert.dataset.folder import REJECTED, read_rejected
from convert.diffing.aspects import Aspects, View, paired_views
from convert.diffing.changes import Change, Example, case_change, largest_first
from convert.diffing.examples import contrast, excerpt
from convert.diffing.layout import layout_changes, read_layout


@dataclass(frozen=True)
class Comparison:
    added: int
    removed: int
    changed: int
    unchanged: int
    changes: tuple[Change, ...]


def compare_folders(old: Path, new: Path, examples: int) -> Comparison:
    before, after = read_layout(old), read_layout(new)
    changes = {change.kind: change for change in layout_changes(before, after)}
    changed: set[str] = set()
    for old_view, new_view in paired_views(before, after):
        for change in _ViewComparison(old_view, new_view, examples, changed).changes():
            # Every pair of views finds the same cases added, removed or moved.
            changes.setdefault(change.kind, change)
    if not before.leaves or not after.leaves:
        for kind, layout in (("removed", before), ("added", after)):
            if layout.leaves:
                changes[kind] = case_change(kind, layout.manifest.counts.kept, ())
    added, removed = (changes[kind].cases or 0 if kind in changes else 0 for kind in ("added", "removed"))
    unchanged = before.manifest.counts.kept - removed - len(changed)
    return Comparison(added, removed, len(changed), unchanged, largest_first(changes.values()))


class _ViewComparison:
    """Reads the old view to hash it, the new one to compare, and the old one again for the examples."""

    def __init__(self, old: View, new: View, examples: int, changed: set[str]) -> None:
        self._old, self._new = old, new
        self._limit = examples
        self._changed = changed
        self._counts: Counter[str] = Counter()
        # By kind, the first few cases, each with its new aspects.
        self._samples: defaultdict[str, dict[str, Aspects]] = defaultdict(dict)

    def changes(self) -> Iterator[Change]:
        self._compare()
        wanted = {case_id for kind, samples in self._samples.items() if kind != "added" for case_id in samples}
        earlier = dict(islice((case for case in self._old.cases() if case[0] in wanted), len(wanted)))
        reasons = self._reasons_for_removal()
        for kind, cases in self._counts.items():
            samples = self._samples[kind].items()
            examples = (_example(kind, name, earlier.get(name, {}), now, reasons.get(name)) for name, now in samples)
            yield case_change(kind, cases, examples)

    def _compare(self) -> None:
        unmatched = {
            case_id: array("q", [position, *_hashes(aspects)])
            for position, (case_id, aspects) in enumerate(self._old.cases())
        }
        last_position: dict[str, int] = {}
        for case_id, aspects in self._new.cases():
            if case_id not in unmatched:
                self._note("added", case_id, aspects)
                continue
            position, *hashes = unmatched.pop(case_id)
            kinds = [kind for kind, old, new in zip(aspects, hashes, _hashes(aspects), strict=True) if old != new]
            if "fact_labels" in kinds and ("facts" in kinds or "withheld_facts" in kinds):
                kinds.remove("fact_labels")
            for kind in kinds:
                self._note(kind, case_id, aspects)
                self._changed.add(case_id)
            if "split" not in kinds:
                self._counts.update(["order"] if position < last_position.get(aspects["split"], 0) else [])
                last_position[aspects["split"]] = position
        for case_id in unmatched:
            self._note("removed", case_id, {})

    def _note(self, kind: str, case_id: str, aspects: Aspects) -> None:
        self._counts[kind] += 1
        if len(self._samples[kind]) < self._limit:
            self._samples[kind][case_id] = aspects

    def _reasons_for_removal(self) -> dict[str, str]:
        removed, path = self._samples["removed"], self._new.layout.folder / REJECTED
        rejections = read_rejected(path) if removed and path.is_file() else ()
        return {row.id: excerpt(f"rejected as {row.reason}: {row.message}") for row in rejections if row.id in removed}


def _hashes(aspects: Aspects) -> list[int]:
    # Python's own 64-bit hash is enough, as the values never leave this process.
    return [hash(to_json(value)) for value in aspects.values()]


def _example(kind: str, case_id: str, old: Aspects, new: Aspects, reason: str | None) -> Example:
    if kind == "added":
        return Example(case_id, None, excerpt(new.get("vignette") or ""))
    if kind == "removed":
        return Example(case_id, excerpt(old.get("vignette") or ""), reason)
    return Example(case_id, *contrast(old[kind], new[kind]))
