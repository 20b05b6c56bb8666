"""The calls that publishing makes to a data set repository on the Hub."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, RepoFile
from huggingface_hub.errors import HFValidationError, RepositoryNotFoundError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from convert.dataset.folder import CARD, MANIFEST, read_manifest
from convert.dataset.hashing import hash_file
from convert.dataset.manifest import Manifest
from convert.diffing.versions import Version
from convert.errors import ConvertError
from convert.hub.access import PROBE_SECONDS
from convert.hub.download import HubRepository
from convert.publishing.failures import RUN_AGAIN, publishing_errors
from convert.publishing.references import REPO_ID

# The Hub gives a commit 60 seconds, and advises no more files than this.
FILES_IN_A_COMMIT = 100


@dataclass(frozen=True)
class Head:
    commit: str
    # Null where the server doesn't say, as a mirror may not.
    private: bool | None


def has_content(stored: RepoFile | None, path: Path) -> bool:
    if stored is None or stored.size != path.stat().st_size:
        return False
    if stored.lfs:
        return stored.lfs.sha256 == hash_file(path).sha256
    git_blob = hashlib.sha1(b"blob %d\0" % stored.size + path.read_bytes(), usedforsecurity=False)
    return stored.blob_id == git_blob.hexdigest()


class Repository:
    def __init__(self, repo_id: str) -> None:
        wrong = (
            f"{repo_id!r} can't name a Hub data set. Write OWNER/NAME, in letters, digits and single - _ or . signs."
        )
        try:
            validate_repo_id(repo_id)
        except HFValidationError as error:
            raise ConvertError(wrong) from error
        if not REPO_ID.fullmatch(repo_id):
            raise ConvertError(wrong)
        self.id = repo_id
        self._api = HfApi()
        self.url = f"{self._api.endpoint}/datasets/{repo_id}"

    def open(self, *, private: bool) -> Head:
        """The main branch, after creating the repository if there is none."""
        with publishing_errors(self.id):
            try:
                info = self._api.dataset_info(self.id, timeout=PROBE_SECONDS)
            except RepositoryNotFoundError:
                self._api.create_repo(self.id, repo_type="dataset", private=private, exist_ok=True)
                info = self._api.dataset_info(self.id, timeout=PROBE_SECONDS)
        return Head(str(info.sha), info.private)

    def versions(self) -> list[Version]:
        with publishing_errors(self.id):
            tags = self._api.list_repo_refs(self.id, repo_type="dataset").tags
        return [version for tag in tags if (version := Version.of_tag(tag.name))]

    def commit_of(self, version: Version) -> str:
        with publishing_errors(self.id):
            return str(self._api.dataset_info(self.id, revision=version.tag).sha)

    def files(self, commit: str) -> dict[str, RepoFile]:
        with publishing_errors(self.id):
            tree = self._api.list_repo_tree(self.id, revision=commit, recursive=True, repo_type="dataset")
            return {entry.path: entry for entry in tree if isinstance(entry, RepoFile)}

    def manifest(self, commit: str) -> Manifest | None:
        snapshot = HubRepository(self.id, commit, RUN_AGAIN)
        if MANIFEST not in snapshot.files:
            return None
        folder = snapshot.download([MANIFEST])
        try:
            return read_manifest(folder)
        except ConvertError as error:
            raise ConvertError(
                f"{self.id} has a {MANIFEST} that is another tool's, damaged, or from a newer medconvert. "
                "Publish under another name, or upgrade: pip install --upgrade medconvert"
            ) from error

    def commit(self, added: Mapping[str, Path], deleted: Iterable[str], *, parent: str, version: Version) -> str:
        """Returns the last commit, if there are too many files for one."""
        # The manifest says which files are ours, so a run that breaks off must find it ahead of the new files, and
        # after the old ones have gone. The card makes readers load the new files, so it comes last.
        names = sorted(added, key=lambda name: (name != MANIFEST, name == CARD))
        operations: list[CommitOperationAdd | CommitOperationDelete] = [*map(CommitOperationDelete, deleted)]
        operations += (CommitOperationAdd(name, added[name]) for name in names)
        starts = range(0, len(operations), FILES_IN_A_COMMIT)
        for number, start in enumerate(starts, 1):
            part = f", part {number} of {len(starts)}" if len(starts) > 1 else ""
            with publishing_errors(self.id):
                parent = self._api.create_commit(
                    self.id,
                    operations[start : start + FILES_IN_A_COMMIT],
                    commit_message=f"Publish version {version}{part}",
                    parent_commit=parent,
                    repo_type="dataset",
                ).oid
        return parent

    def tag(self, version: Version, commit: str) -> None:
        """A tag that exists already stays where it is; the caller checks what it points at."""
        with publishing_errors(self.id):
            self._api.create_tag(self.id, tag=version.tag, revision=commit, repo_type="dataset", exist_ok=True)
