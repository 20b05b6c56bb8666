"""The cases of a converted folder that a run is to play."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path

from convert.consultation.scenes import Scene, gradient_scene, scene_of
from convert.consultation.settings import SettingName
from convert.dataset.folder import read_cases, read_manifest, read_rows
from convert.errors import ConvertError


class Casebook:
    def __init__(self, folder: Path, split: str, case_ids: Sequence[str], limit: int | None) -> None:
        if limit is not None and limit < 1:
            raise ConvertError(f"--limit is {limit}. Give 1 or more.")
        if case_ids and (unknown := set(case_ids).difference(case.id for case in read_cases(folder, split))):
            raise ConvertError(
                f"The {split} split of {folder} has no case {', '.join(sorted(unknown))}. Check the id, and --split."
            )
        self.folder = folder
        self.split = split
        self.manifest = read_manifest(folder)
        self._case_ids = frozenset(case_ids)
        self._limit = limit

    def scenes(self, setting: SettingName) -> Iterator[Scene]:
        if setting == "gradient":
            scenes = (gradient_scene(row, self.split) for row in read_rows(self.folder, "gradient", self.split))
        else:
            scenes = (scene_of(case, setting) for case in read_cases(self.folder, self.split))
        chosen = (scene for scene in scenes if not self._case_ids or scene.case.id in self._case_ids)
        for _, levels in islice(groupby(chosen, key=lambda scene: scene.case.id), self._limit):
            yield from levels
