"""`convert publish`: put a converted folder on the Hugging Face Hub as a version that never changes."""

import logging
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from convert.dataset.folder import read_manifest
from convert.dataset.lineage import conversions_of, distinct_sources
from convert.dataset.manifest import Manifest
from convert.diffing.changes import Change, step_for
from convert.diffing.versions import Step, Version
from convert.flags import explains_flags
from convert.licenses import authors_requests, terms_of
from convert.publishing import checks
from convert.publishing.bundle import make_bundle
from convert.publishing.failures import require_token
from convert.publishing.references import local_folder
from convert.publishing.repository import Repository
from convert.publishing.upload import Upload, first_release, publish
from convert.reporting.card import load_call

_log = logging.getLogger(__name__)


@dataclass(frozen=True, kw_only=True)
class PublishSummary:
    status: Literal["published", "unchanged", "dry_run"]
    """`unchanged`: the Hub had this version already, with the same rows."""
    repo_id: str
    version: str
    tag: str
    url: str
    commit: str | None
    private: bool | None
    """As the Hub reports it, or null if it doesn't. In a dry run, what a new repository would be."""
    cases: int
    files: dict[str, int]
    """The files that were sent, or in a dry run would be, with their sizes in bytes."""
    deleted: tuple[str, ...]
    """Our files of the version before that this one no longer has."""
    licenses: dict[str, str]
    """Each licence of the cases, with its terms."""
    audit_warnings: int
    audit_waived: int
    previous_version: str | None
    changes: tuple[Change, ...]
    step: Step | None
    """The version step that the changes call for, where there is a previous version."""
    notes: tuple[str, ...]
    load: str
    """The Python call that loads this version."""


@explains_flags
def publish_dataset(
    folder: str | Path,
    repo_id: str,
    *,
    version: str,
    public: bool = False,
    dry_run: bool = False,
    card_template: str | Path | None = None,
) -> PublishSummary:
    """Check a converted folder, then publish it as OWNER/NAME at the tag vVERSION.

    The token comes from HF_TOKEN or `hf auth login`. A dry run makes the checks that need no network and sends nothing.
    """
    number = Version.parse(version)
    repository = Repository(repo_id)
    source = local_folder(folder)
    manifest = read_manifest(source)
    checks.require_intact(source, manifest)
    checks.require_publishable_licenses(source, manifest)
    if not dry_run:
        require_token()
    requests = authors_requests(distinct_sources(conversions_of(manifest)))
    for request in requests if public and not dry_run else ():
        # The summary would come too late to stop.
        _log.warning("Nothing is sent yet, and Ctrl-C stops this. %s", request)
    with TemporaryDirectory(prefix="medconvert-") as copy:
        bundle = make_bundle(source, manifest, Path(copy), Path(card_template) if card_template else None)
        bundle.label(repo_id, [first_release(manifest, number)])
        checks.require_loadable(bundle.folder, manifest, source)
        findings = checks.require_clean_audit(bundle.folder, source)
        if dry_run:
            outcome = Upload(private=not public, sent=tuple(bundle.files()))
        else:
            outcome = publish(bundle, repository, number, public=public)
        sizes = {name: (bundle.folder / name).stat().st_size for name in outcome.sent}
    return PublishSummary(
        status="dry_run" if dry_run else "unchanged" if outcome.already_published else "published",
        repo_id=repo_id,
        version=str(number),
        tag=number.tag,
        url=repository.url,
        commit=outcome.commit,
        private=outcome.private,
        cases=manifest.counts.kept,
        files=sizes,
        deleted=outcome.deleted,
        licenses={name: terms_of(name).summary for name in manifest.licenses},
        audit_warnings=findings["warning"],
        audit_waived=findings["waived"],
        previous_version=str(outcome.previous) if outcome.previous else None,
        changes=outcome.changes,
        step=step_for(outcome.changes) if outcome.previous else None,
        notes=(*requests, *_folder_notes(manifest), *outcome.notes),
        load=load_call(manifest, repo_id, number.tag),
    )


def _folder_notes(manifest: Manifest) -> tuple[str, ...]:
    limit = manifest.settings.limit
    return (f"The folder was converted with --limit {limit}, so it may not be the whole source.",) if limit else ()
