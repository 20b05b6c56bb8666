"""Downloading a release into the Hub client's cache."""

from pathlib import Path

from convert.dataset.folder import MANIFEST, check_files, read_manifest
from convert.errors import ConvertError
from convert.hub.download import HubRepository
from convert.publishing.bundle import release_files


def download_release(repo_id: str, revision: str) -> Path:
    """Fetches our own files only: the repository may hold others."""
    release = HubRepository(repo_id, revision, "Check the connection, then run the same command again.")
    if MANIFEST not in release.files:
        raise ConvertError(f"{repo_id}@{revision} has no {MANIFEST}. Name a release that `convert publish` made.")
    folder = release.download(release_files(read_manifest(release.download([MANIFEST]))))
    if problems := check_files(folder):
        raise ConvertError(
            f"{repo_id}@{revision} does not match its manifest: {problems[0]} "
            f"If the download is at fault, delete {folder.parents[1]} and try again."
        )
    return folder
