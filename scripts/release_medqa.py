"""Build MedQA's three splits as interactive, gradient and structured, and publish them as one version.

    HF_TOKEN=... python scripts/release_medqa.py OWNER --version 1.0.0

Running it again is safe: it finishes a run that failed, and changes nothing after one that didn't.
"""

import argparse
import sys
from pathlib import Path

from convert.api.build import build_dataset
from convert.api.publish import PublishSummary, publish_dataset
from convert.cli.commands.publish import show_publication
from convert.diffing.versions import Version
from convert.errors import CheckFailedError, ConvertError
from convert.publishing.failures import require_token
from convert.publishing.repository import Repository
from convert.settings import CaseSettings, RunSettings, SourceSettings

SPLITS = ("train", "validation", "test")


def parse_arguments(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("owner", help="your user name or organisation on the Hub")
    parser.add_argument("--version", default="1.0.0", help="default: %(default)s")
    parser.add_argument("--name", default="medqa-interactive", help="of the repository; default: %(default)s")
    parser.add_argument("--input", type=Path, action="append", default=[], help="a local split; default: download")
    parser.add_argument("--revision", help="of MedQA's copy on the Hub; default: the newest")
    parser.add_argument("--orphanet", type=Path, help="a copy of Orphanet's en_product1.xml")
    parser.add_argument("--corrections", type=Path, help="corrections and waivers by case id")
    parser.add_argument("--out", type=Path, default=Path("out", "medqa-release"), help="default: %(default)s")
    parser.add_argument("--public", action="store_true", help="make a new repository public")
    parser.add_argument("--dry-run", action="store_true", help="build and check, but send nothing")
    return parser.parse_args(arguments)


def release(options: argparse.Namespace) -> PublishSummary:
    # Mistakes in the call should show before the conversion, not after it.
    repository, version = Repository(f"{options.owner}/{options.name}"), Version.parse(options.version)
    if not options.dry_run:
        require_token()
    built = build_dataset(
        "medqa",
        to=("interactive", "gradient", "structured"),
        inputs=options.input,
        out=options.out,
        source_settings=SourceSettings(revision=options.revision),
        case_settings=CaseSettings(orphanet=options.orphanet, corrections=options.corrections),
        run=RunSettings(progress=True),
    )
    if built.problems:
        raise CheckFailedError(" ".join(built.problems))
    if missing := [split for split in SPLITS if split not in built.manifest.targets["interactive"]]:
        raise CheckFailedError(
            f"The standard set needs all three splits, and has no cases in {', '.join(missing)}. "
            "Give one --input for each, with train, dev or test in its name."
        )
    return publish_dataset(
        built.out, repository.id, version=str(version), public=options.public, dry_run=options.dry_run
    )


def main(arguments: list[str] | None = None) -> int:
    try:
        show_publication(release(parse_arguments(arguments)))
    except ConvertError as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_code
    return 0


if __name__ == "__main__":
    sys.exit(main())
