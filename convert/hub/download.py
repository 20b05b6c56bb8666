"""Downloads the files of a Hub data set, or finds them in the cache when the Hub is out of reach."""

import logging
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from glob import escape
from pathlib import Path

from huggingface_hub import HfApi, get_cached_repo_tree, snapshot_download
from huggingface_hub.errors import CachedRepoTreeNotFoundError
from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

from convert.errors import ConvertError
from convert.hub.access import PROBE_SECONDS, HubUnreachableError, hub_errors

_log = logging.getLogger(__name__)


class HubRepository:
    """One revision of a data set."""

    def __init__(self, repo_id: str, revision: str | None, remedy: str) -> None:
        self.id, self._revision, self._remedy = repo_id, revision, remedy
        self._unreachable: HubUnreachableError | None = None
        try:
            with hub_errors(repo_id, revision, remedy=remedy):
                # Unlike a download, this request is not retried, so a dead network shows at once.
                info = HfApi().dataset_info(repo_id, revision=revision, timeout=PROBE_SECONDS)
            self.files = sorted(file.rfilename for file in info.siblings or ())
        except HubUnreachableError as unreachable:
            self._unreachable = unreachable
            try:
                self.files = sorted(
                    f.path for f in get_cached_repo_tree(repo_id, repo_type="dataset", revision=revision)
                )
            except CachedRepoTreeNotFoundError:
                raise unreachable from unreachable.__cause__
            _log.warning("The Hub cannot be reached; using the cached copy of %s, which may be out of date.", repo_id)

    def matching(self, patterns: Sequence[str]) -> list[str]:
        wanted = [pattern.removeprefix("./").replace("**/", "*") for pattern in patterns]
        return [name for name in self.files if any(fnmatchcase(name, pattern) for pattern in wanted)]

    def download(self, names: Sequence[str]) -> Path:
        """The folder that holds the files. It is named after the commit."""
        try:
            with hub_errors(self.id, self._revision, remedy=self._remedy):
                folder = snapshot_download(
                    self.id,
                    repo_type="dataset",
                    revision=self._revision,
                    allow_patterns=[escape(name) for name in names],
                    local_files_only=self._unreachable is not None,
                    tqdm_class=_TerminalBar,
                )
        except HubUnreachableError as error:
            raise self._unreachable or error from error.__cause__
        return Path(folder)

    def download_splits(
        self, patterns: Mapping[str, Sequence[str]], split: str | None, companions: Sequence[str] = ()
    ) -> tuple[str, dict[str, list[Path]]]:
        """The commit, and the files of each split or of the one asked for."""
        if split and split not in patterns:
            raise ConvertError(f"{self.id} has no split {split!r}. It has {', '.join(patterns)}.")
        names = {name: self.matching(patterns[name]) for name in ([split] if split else patterns)}
        for name, found in names.items():
            if not found:
                raise ConvertError(
                    f"{self.id} has no file {' or '.join(patterns[name])} for the split {name}. "
                    "Pin an earlier --revision, choose a --split, or pass the files with --input."
                )
        folder = self.download([*(file for found in names.values() for file in found), *companions])
        return folder.name, {name: [folder / file for file in found] for name, found in names.items()}


class _TerminalBar(tqdm):
    """A progress bar that stays out of logs and pipes."""

    def __init__(self, *args: object, **options: object) -> None:
        super().__init__(*args, **{**options, "disable": None, "leave": False})  # type: ignore[no-untyped-call]
