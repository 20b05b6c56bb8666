"""A folder's targets, levels and columns, and how those of two folders differ."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa

from convert.dataset.folder import read_manifest, read_schema
from convert.dataset.manifest import Manifest
from convert.diffing.changes import Change
from convert.diffing.versions import Step
from convert.settings import Target


@dataclass(frozen=True)
class Leaf:
    """A column, or a field within one, that holds plain values."""

    # As Parquet selects it: facts.list.element.text
    path: str
    type: str


@dataclass(frozen=True)
class FolderLayout:
    folder: Path
    manifest: Manifest
    # By target, then by a name such as facts.text. Read from the files, which another release may have written.
    leaves: dict[Target, dict[str, Leaf]]


def read_layout(folder: Path) -> FolderLayout:
    manifest = read_manifest(folder)
    leaves: dict[Target, dict[str, Leaf]] = {}
    for target, tables in manifest.targets.items():
        if tables:
            schema = read_schema(folder / next(iter(tables.values())).files[0])
            leaves[target] = {name: leaf for field in schema for name, leaf in _leaves(field.type, field.name)}
    return FolderLayout(folder, manifest, leaves)


def layout_changes(old: FolderLayout, new: FolderLayout) -> Iterator[Change]:
    yield from _listed("target_removed", "major", "Targets removed", _only_in(old.leaves, new.leaves))
    yield from _listed("target_added", "minor", "Targets added", _only_in(new.leaves, old.leaves))
    removed: list[str] = []
    added: list[str] = []
    retyped: list[str] = []
    for target in old.leaves.keys() & new.leaves.keys():
        before, after = old.leaves[target], new.leaves[target]
        removed += _whole_columns(_only_in(before, after), after)
        added += _whole_columns(_only_in(after, before), before)
        retyped += [
            f"{name} ({leaf.type} to {after[name].type})"
            for name, leaf in before.items()
            if after.get(name, leaf).type != leaf.type
        ]
    yield from _listed("column_removed", "major", "Columns removed", sorted(set(removed)))
    yield from _listed("column_retyped", "major", "Columns retyped", sorted(set(retyped)))
    yield from _listed("column_added", "minor", "Columns added", sorted(set(added)))
    if "gradient" in old.leaves and "gradient" in new.leaves:
        old_levels, new_levels = (list(map(str, layout.manifest.settings.levels)) for layout in (old, new))
        yield from _listed("level_removed", "major", "Gradient levels removed", _only_in(old_levels, new_levels))
        yield from _listed("level_added", "minor", "Gradient levels added", _only_in(new_levels, old_levels))


def column_of(name: str) -> str:
    return name.partition(".")[0]


def _leaves(kind: pa.DataType, path: str) -> Iterator[tuple[str, Leaf]]:
    if pa.types.is_struct(kind):
        for field in kind:
            yield from _leaves(field.type, f"{path}.{field.name}")
    elif pa.types.is_list(kind):
        yield from _leaves(kind.value_type, f"{path}.list.element")
    else:
        yield path.replace(".list.element", ""), Leaf(path, "list of " * path.count(".list.element") + str(kind))


def _only_in(these: Iterable[str], those: Iterable[str]) -> list[str]:
    others = set(those)
    return [name for name in these if name not in others]


def _whole_columns(names: list[str], other_side: Iterable[str]) -> list[str]:
    """Names the column in place of its fields where the other side has none of it."""
    columns = set(map(column_of, other_side))
    return [name if column_of(name) in columns else column_of(name) for name in names]


def _listed(kind: str, step: Step, heading: str, names: list[str]) -> Iterator[Change]:
    if names:
        yield Change(kind, step, f"{heading}: {', '.join(names)}.")
