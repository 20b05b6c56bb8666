"""Putting a checked bundle on the Hub as a version: a commit, or several for a large set, then its tag.

The tags are the record of what is published. A commit whose tag never followed is no version: the next run tags it,
if it is the same, or commits over it.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from huggingface_hub import RepoFile

from convert.dataset.folder import CARD
from convert.dataset.manifest import Manifest
from convert.dataset.releases import Release, read_releases
from convert.diffing.changes import Change, step_for
from convert.diffing.comparison import compare_folders
from convert.diffing.versions import Version
from convert.errors import CheckFailedError, ConvertError
from convert.publishing.bundle import Bundle, release_files
from convert.publishing.download import download_release
from convert.publishing.repository import Repository, has_content

STAYS_PRIVATE = "--public applies to new repositories only. This one stays private; change that in its settings."
IS_PUBLIC = "The repository was public already, and stays so: anyone can read this version."
VISIBILITY_UNKNOWN = "The server did not say who can read the repository. Check that in its settings."


@dataclass(frozen=True, kw_only=True)
class Upload:
    commit: str | None = None
    already_published: bool = False
    private: bool | None = None
    previous: Version | None = None
    changes: tuple[Change, ...] = ()
    sent: tuple[str, ...] = ()
    deleted: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def first_release(manifest: Manifest, version: Version) -> Release:
    return _release(manifest, version, ["First version."])


def publish(bundle: Bundle, repository: Repository, version: Version, *, public: bool) -> Upload:
    # The head is read before the tags, so a version that appears in between shows as a moved branch.
    head = repository.open(private=not public)
    notes = _visibility_notes(head.private, wanted_public=public)
    versions = repository.versions()
    if version in versions:
        commit = _require_same_rows(bundle, repository, version)
        return Upload(commit=commit, already_published=True, private=head.private, notes=tuple(notes))

    previous = _previous(repository, versions, version)
    earlier = None
    changes: tuple[Change, ...] = ()
    if previous:
        earlier = download_release(repository.id, repository.commit_of(previous))
        changes = compare_folders(earlier, bundle.folder, examples=0).changes
        _require_major_version(changes, repository, previous, version)
        descriptions = [change.description for change in changes] or ["None."]
        bundle.label(repository.id, [*read_releases(earlier), _release(bundle.manifest, version, descriptions)])

    stored = repository.files(head.commit)
    differing, stale = _operations(bundle, stored, repository, head.commit)
    if CARD in stored and CARD in differing and not (earlier and has_content(stored[CARD], earlier / CARD)):
        notes.append(f"The {CARD} on the Hub was in no version and was replaced; commit {head.commit[:8]} has it.")
    commit = head.commit
    if differing or stale:
        commit = repository.commit(differing, stale, parent=head.commit, version=version)
        _require_arrived(bundle.files(), repository, commit)
    repository.tag(version, commit)
    return Upload(
        # Somebody else may have taken the tag first.
        commit=_require_same_rows(bundle, repository, version),
        private=head.private,
        previous=previous,
        changes=changes,
        sent=tuple(differing),
        deleted=stale,
        notes=tuple(notes),
    )


def _visibility_notes(private: bool | None, *, wanted_public: bool) -> list[str]:
    if private is None:
        return [VISIBILITY_UNKNOWN]
    return [STAYS_PRIVATE if private else IS_PUBLIC] if private == wanted_public else []


def _operations(
    bundle: Bundle, stored: dict[str, RepoFile], repository: Repository, head: str
) -> tuple[dict[str, Path], tuple[str, ...]]:
    """The files to send, and ours to delete."""
    files, manifest = bundle.files(), repository.manifest(head)
    ours = release_files(manifest) if manifest else [CARD]
    differing = {name: path for name, path in files.items() if not has_content(stored.get(name), path)}
    if foreign := [name for name in differing if name in stored and name not in ours]:
        raise ConvertError(
            f"{repository.id} holds {', '.join(foreign)}, which medconvert did not put there and would overwrite. "
            "Publish under another name, or move those files on the Hub."
        )
    return differing, tuple(name for name in ours if name in stored and name not in files)


def _previous(repository: Repository, versions: list[Version], version: Version) -> Version | None:
    """The latest version, passing over tags from before the repository held a conversion."""
    if versions and version < max(versions):
        raise CheckFailedError(
            f"{repository.id} is at {max(versions)} already, so {version} would go backwards. "
            "Choose a higher --version."
        )
    latest_first = sorted(versions, reverse=True)
    return next((each for each in latest_first if repository.manifest(repository.commit_of(each))), None)


def _require_major_version(
    changes: tuple[Change, ...], repository: Repository, previous: Version, version: Version
) -> None:
    if step_for(changes) == "major" and version.major == previous.major:
        breaking = "".join(f"\n  {change.description}" for change in changes if change.step == "major")
        raise CheckFailedError(
            f"Against {previous}, these changes need a major version:{breaking}\n"
            f"Publish with --version {previous.after('major')}. "
            f"To see examples: convert diff {repository.id}@{previous.tag} DIR"
        )


def _release(manifest: Manifest, version: Version, changes: list[str]) -> Release:
    today = datetime.now(UTC).date()
    return Release(version=str(version), published=today, cases=manifest.counts.kept, changes=tuple(changes))


def _require_same_rows(bundle: Bundle, repository: Repository, version: Version) -> str:
    """Returns the commit that the version's tag points at."""
    commit = repository.commit_of(version)
    published = repository.manifest(commit)
    if published is None or _row_digests(published) != _row_digests(bundle.manifest):
        raise CheckFailedError(
            f"{repository.id} already has version {version}, with other rows, and a version never changes. "
            f"Choose a new --version; this tells you which: convert diff {repository.id}@{version.tag} DIR"
        )
    return commit


def _row_digests(manifest: Manifest) -> dict[str, str]:
    return {target: manifest.rows_digest(target) for target in manifest.targets}


def _require_arrived(files: dict[str, Path], repository: Repository, commit: str) -> None:
    """The client silently leaves out ignored files, and returns any new head where it has nothing left to send."""
    stored = repository.files(commit)
    if missing := [name for name, path in files.items() if not has_content(stored.get(name), path)]:
        raise ConvertError(
            f"Commit {commit[:8]} of {repository.id} does not hold our {', '.join(missing)}, so it was not tagged. "
            "Check that no .gitignore in the repository excludes them, then run the same command again."
        )
