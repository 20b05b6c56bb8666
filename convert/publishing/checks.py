"""What a folder must pass before any of it is sent. None of it needs the network."""

import hashlib
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from datasets import IterableDataset, load_dataset

from convert.auditing.outcomes import audit_folder
from convert.dataset.folder import check_files
from convert.dataset.manifest import Manifest
from convert.dataset.rows import json_lines
from convert.errors import CheckFailedError
from convert.licenses import terms_of
from convert.reporting.markdown import one_line

_SHOWN = 5
_ROWS_IN_MEMORY = 128


def require_intact(folder: Path, manifest: Manifest) -> None:
    if problems := check_files(folder):
        raise CheckFailedError(
            f"{folder} does not match its manifest:{_bullets(problems, len(problems))}\n"
            "Convert the source again; to change a case, use --corrections."
        )
    if not manifest.counts.kept:
        raise CheckFailedError(f"{folder} holds no cases. Its rejected.jsonl says why.")


def require_publishable_licenses(folder: Path, manifest: Manifest) -> None:
    blocked = {name: terms for name in manifest.licenses if not (terms := terms_of(name)).publishable}
    if not blocked:
        return
    lines = [f"{name} ({terms.summary}): {manifest.licenses[name]:,}" for name, terms in blocked.items()]
    allowed = [name for name in manifest.licenses if name not in blocked]
    remedies = []
    if allowed:
        flags = " ".join(f"--allow-license {name}" for name in allowed)
        conditions = " ".join(f"--where 'license!={name}'" for name in blocked)
        selecting = f"To publish the other cases, run `convert select {folder} {conditions} --out DIR`"
        remedies.append(selecting if manifest.parents else f"{selecting}, or convert again with {flags}")
    if not all(terms.known for terms in blocked.values()):
        remedies.append(
            "If you know the licence of cases that state none, or the cases are yours, convert again with "
            "--license and its SPDX id, such as --license CC-BY-4.0"
        )
    if any(terms.no_derivatives for terms in blocked.values()):
        remedies.append(
            "Splitting a case adapts it, which a no-derivatives licence lets you do but not share. "
            "You can share the command in the card instead, for others to run"
        )
    raise CheckFailedError(
        f"{folder} has cases whose licence does not allow publishing them:{_bullets(lines, len(lines))}\n"
        + "\n".join(remedies)
    )


def require_loadable(copy: Path, manifest: Manifest, folder: Path) -> None:
    """`datasets` must give exactly the rows that the manifest hashes: those hashes tell versions apart."""
    for target, tables in manifest.targets.items():
        try:
            with TemporaryDirectory() as cache:
                splits = load_dataset(str(copy), target, streaming=True, cache_dir=cache)
                loaded = {name: _count_and_hash(split) for name, split in splits.items()}
        except Exception as error:  # `datasets` and Arrow raise many unrelated types.
            raise CheckFailedError(
                f"{folder}: config {target} does not load ({one_line(str(error))}). Convert the source again."
            ) from error
        if loaded != {name: (table.rows, table.row_hash) for name, table in tables.items()}:
            raise CheckFailedError(
                f"{folder}: config {target} does not give the rows in the manifest. Convert the source again."
            )


def require_clean_audit(copy: Path, folder: Path) -> Counter[str]:
    """Returns how many findings are warnings and how many were waived."""
    counts: Counter[str] = Counter()
    errors: list[str] = []
    for finding in audit_folder(copy):
        counts["waived" if finding.waived else finding.severity] += 1
        if finding.severity == "error" and len(errors) < _SHOWN:
            errors.append(f"{finding.case_id}: {finding.check}: {finding.message}")
    if errors:
        raise CheckFailedError(
            f"The audit of {folder} found errors:{_bullets(errors, counts['error'])}\n"
            f"List them with: convert audit {folder} --findings findings.jsonl\n"
            "Then correct or drop each case, or waive the finding with a reason, in a --corrections file, "
            "and convert again or apply it with `convert select`."
        )
    return counts


def _count_and_hash(split: IterableDataset) -> tuple[int, str]:
    rows, digest = 0, hashlib.sha256()
    for batch in split.with_format("arrow").iter(_ROWS_IN_MEMORY):
        rows += len(batch)
        digest.update(json_lines(batch.to_pylist()))
    return rows, digest.hexdigest()


def _bullets(lines: list[str], total: int) -> str:
    more = [f"and {total - _SHOWN:,} more"] if total > _SHOWN else []
    return "".join(f"\n  {one_line(line)}" for line in (*lines[:_SHOWN], *more))
