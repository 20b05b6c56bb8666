"""Reading the folders that a new one is made from."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from convert.case import Article, Case, Option
from convert.dataset.columns import arrow_schema, leaf_names
from convert.dataset.folder import check_files, damaged_row, read_manifest, read_schema, read_shards
from convert.dataset.lineage import as_parent, unused_name
from convert.dataset.manifest import Manifest, Parent
from convert.dataset.rows import ROW_TYPES, Kept, json_lines
from convert.errors import CheckFailedError, ConvertError
from convert.publishing.references import local_folder
from convert.settings import Target
from convert.sources.splits import in_reading_order

StoredRow = dict[str, Any]
# Of one case.
RowsByTarget = dict[Target, list[StoredRow]]
# Enough to tell whether two cases are the same.
OUTLINE_COLUMNS = ("source", "source_id", "vignette", "options", "article")


@dataclass(frozen=True)
class ParentFolder:
    # As the user gave it, for messages.
    typed: str
    path: Path
    manifest: Manifest
    record: Parent

    def rows(self, target: Target, split: str, columns: Collection[str]) -> Iterator[StoredRow]:
        """Some columns of each case's first row, with the case's `id` and `split`. Those it lacks are left out."""
        case_column = ROW_TYPES[target].case_column
        for rows in self._rows_by_case(target, split, list({case_column, *columns} - {"split"})):
            yield as_case_row(rows[0], split)

    def cases(self, targets: Sequence[Target], split: str) -> Iterator[RowsByTarget]:
        for rows in zip(*(self._rows_by_case(target, split) for target in targets), strict=True):
            yield dict(zip(targets, rows, strict=True))

    def kept(self, rows: RowsByTarget, split: str) -> Kept:
        """The rows as they are, but that a column which their release didn't have gets its empty value."""
        try:
            return Kept(split, {of: json_lines(map(ROW_TYPES[of].model_validate, rows[of])) for of in rows})
        except ValidationError as error:
            raise damaged_row(self.path, next(iter(rows.values()))[0]["id"], error) from error

    def place(self, split: str) -> str:
        return f"{self.record.name}, {split}"

    def outline(self, row: StoredRow) -> Case:
        """From OUTLINE_COLUMNS: the case without its facts, which take most of the time to read."""
        return Case(
            **{name: row[name] for name in ("id", "split", "source", "source_id", "vignette")},
            place=self.place(row["split"]),
            options=tuple(Option(option["key"], option["text"]) for option in row["options"]),
            article=row["article"] and Article(row["article"]["pmcid"], row["article"]["doi"]),
        )

    def require_known_columns(self, targets: Sequence[Target]) -> None:
        for target in targets:
            for table in self.manifest.targets[target].values():
                stored = leaf_names(read_schema(self.path / table.files[0]))
                if unknown := sorted(set(stored) - set(leaf_names(arrow_schema(target)))):
                    raise ConvertError(
                        f"{self.typed} has columns that this medconvert doesn't know and would lose: "
                        f"{', '.join(unknown)}. Upgrade medconvert (pip install --upgrade medconvert)."
                    )

    def require_unchanged(self) -> None:
        if read_manifest(self.path) != self.manifest:
            raise ConvertError(f"{self.typed} was replaced while it was being read. Run the same command again.")

    def _rows_by_case(self, target: Target, split: str, columns: list[str] | None = None) -> Iterator[list[StoredRow]]:
        table = self.manifest.targets[target].get(split)
        rows = read_shards((self.path / name for name in (table.files if table else ())), columns)
        return (list(of_case) for _, of_case in groupby(rows, key=itemgetter(ROW_TYPES[target].case_column)))


def as_case_row(row: StoredRow, split: str) -> StoredRow:
    return row | {"id": row.get("case_id") or row["id"], "split": split}


def open_folders(references: Sequence[str], out: Path) -> list[ParentFolder]:
    """Each under a name that no other has."""
    folders: list[ParentFolder] = []
    for typed in references:
        path = local_folder(typed)
        manifest = read_manifest(path)
        if out.exists() and out.samefile(path):
            raise ConvertError(f"--out {out} is {typed}, which this command reads. Name a new folder.")
        if twin := next((folder for folder in folders if folder.path.samefile(path)), None):
            raise ConvertError(f"{twin.typed} and {typed} are the same folder. Name it once.")
        if problems := check_files(path):
            raise CheckFailedError(
                f"{typed} does not match its manifest: {' '.join(problems[:3])} Convert or download it again."
            )
        is_release = not Path(typed).expanduser().exists()
        name = unused_name(typed if is_release else path.resolve().name, [folder.record.name for folder in folders])
        folders.append(ParentFolder(typed, path, manifest, as_parent(name, manifest, is_release=is_release)))
    return folders


def in_order(folders: Sequence[ParentFolder]) -> list[tuple[str, ParentFolder]]:
    """Split by split, `test` first, so that of two cases that are alike the one in `test` is the earlier."""
    splits = in_reading_order(split for one in folders for split, counts in one.manifest.splits.items() if counts.kept)
    return [(split, folder) for split in splits for folder in folders]


def outlines(folders: Sequence[ParentFolder]) -> Iterator[Case]:
    for split, folder in in_order(folders):
        target = next(target for target in ROW_TYPES if target in folder.manifest.targets)
        yield from map(folder.outline, folder.rows(target, split, OUTLINE_COLUMNS))
