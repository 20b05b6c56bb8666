"""Reading two folders as cases made of aspects: the values that are compared, by kind of change."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

from convert.dataset.folder import read_shards
from convert.dataset.rows import ROW_TYPES, Row
from convert.diffing.layout import FolderLayout, column_of
from convert.settings import Target

Aspects = dict[str, Any]

_IDS = ("id", "case_id", "level")
_FACT_COLUMNS = ("facts", "withheld_facts")


@dataclass(frozen=True)
class View:
    """Some columns of one target."""

    layout: FolderLayout
    target: Target
    leaves: tuple[str, ...]
    levels: frozenset[int]

    def cases(self) -> Iterator[tuple[str, Aspects]]:
        known = self.layout.leaves[self.target]
        columns = [known[name].path for name in (*_IDS, *self.leaves) if name in known]
        id_of = itemgetter("case_id" if "case_id" in known else "id")
        for split, table in self.layout.manifest.targets[self.target].items():
            rows = read_shards((self.layout.folder / name for name in table.files), columns)
            for case_id, of_case in groupby(rows, key=id_of):
                yield str(case_id), {"split": split, **self._aspects(list(of_case))}

    def _aspects(self, rows: list[dict[str, Any]]) -> Aspects:
        aspects = {name: value for name, value in sorted(rows[0].items()) if name not in _IDS}
        if "answer_key" in aspects:
            aspects["answer"] = [aspects.pop("answer_key"), aspects.get("answer")]
        for name in _FACT_COLUMNS:
            if name in aspects:
                facts = aspects[name] or []
                aspects[name] = [fact.get("text") for fact in facts]
                aspects.setdefault("fact_labels", []).extend(facts)
        for name in ("context", "fact_ids"):
            if name in aspects:
                aspects[name] = {f"level {row['level']}": row[name] for row in rows if row["level"] in self.levels}
        return aspects


def paired_views(old: FolderLayout, new: FolderLayout) -> Iterator[tuple[View, View]]:
    """Views that between them hold each comparable column once: targets repeat most of their columns."""
    levels = frozenset(old.manifest.settings.levels) & frozenset(new.manifest.settings.levels)
    pairs = [(target, target) for target in ROW_TYPES if target in old.leaves and target in new.leaves]
    seen = set(_IDS)
    for old_target, new_target in pairs or zip(list(old.leaves)[:1], list(new.leaves)[:1], strict=False):
        before, after = old.leaves[old_target], new.leaves[new_target]
        leaves = tuple(
            name
            for name, leaf in before.items()
            if after.get(name) == leaf
            and column_of(name) not in seen
            and (pairs or column_of(name) in Row.model_fields)
        )
        seen.update(map(column_of, leaves))
        yield View(old, old_target, leaves, levels), View(new, new_target, leaves, levels)
