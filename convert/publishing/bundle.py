"""The files of a release, copied aside: what is checked is what is sent, and the user's folder stays as it is."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from convert.dataset.folder import CARD, MANIFEST, REPORT
from convert.dataset.manifest import Manifest
from convert.dataset.releases import RELEASES, Release, write_releases
from convert.reporting.card import card_for_release, read_card, render_card


def release_files(manifest: Manifest) -> list[str]:
    """The paths that are ours in a repository with this manifest."""
    return [CARD, MANIFEST, RELEASES, REPORT, *manifest.files]


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest
    card: str

    def files(self) -> dict[str, Path]:
        return {name: self.folder / name for name in release_files(self.manifest) if (self.folder / name).is_file()}

    def label(self, repo_id: str, releases: Sequence[Release]) -> None:
        """Writes the history, and a card that presents these files as its latest release."""
        write_releases(self.folder, releases)
        card = card_for_release(self.card, self.manifest, self.folder, repo_id, releases)
        (self.folder / CARD).write_bytes(card.encode())


def make_bundle(folder: Path, manifest: Manifest, copy: Path, card_template: Path | None) -> Bundle:
    for name in release_files(manifest):
        if (folder / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, copy / name)
    if card_template is None and (folder / CARD).is_file():
        return Bundle(copy, manifest, read_card(folder / CARD))
    return Bundle(copy, manifest, render_card(manifest, copy, template=card_template))
