"""What DIR may be: a converted folder, or a release on the Hub."""

import re
from pathlib import Path

from convert.errors import ConvertError

REPO_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)


def local_folder(reference: str | Path) -> Path:
    """The folder itself, or a download of OWNER/NAME@v1.0.0. Without the @, a mistyped path never reaches the Hub."""
    path = Path(reference).expanduser()
    repo_id, _, revision = str(reference).partition("@")
    if path.exists() or not REPO_ID.fullmatch(repo_id):
        return path
    if not revision:
        raise ConvertError(
            f"{reference} does not exist. Name a converted folder, or a release on the Hub with its version: "
            f"{repo_id}@v1.0.0."
        )
    from convert.publishing.download import download_release

    return download_release(repo_id, f"v{revision}" if re.fullmatch(r"\d+\.\d+\.\d+", revision) else revision)
