"""What folders must agree on to become one, and what their user should know of the result."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from convert.auditing.overlap import CaseIndex
from convert.curation.parents import ParentFolder
from convert.dataset.lineage import Made, conversions_of
from convert.dataset.rows import ROW_TYPES
from convert.errors import CheckFailedError, ConvertError
from convert.licenses import terms_of
from convert.settings import Target


def merged_targets(folders: Sequence[ParentFolder], chosen: tuple[Target, ...]) -> tuple[Target, ...]:
    """Every case has to be in every target, so no folder may lack one."""
    shared = tuple(target for target in ROW_TYPES if all(target in folder.manifest.targets for folder in folders))
    wanted = chosen or {target for folder in folders for target in folder.manifest.targets}
    if not set(wanted) <= set(shared):
        held = "; ".join(f"{folder.typed} has {', '.join(folder.manifest.targets)}" for folder in folders)
        keep = f"Keep those that all have with {' '.join(f'--to {name}' for name in shared)}, or convert"
        raise ConvertError(
            f"The folders don't all have the same targets: {held}. "
            f"{keep if shared else 'Convert'} them again with the same --to."
        )
    targets = chosen or shared
    levels = _by_value(folders, lambda one: ",".join(map(str, one.settings.levels)))
    if "gradient" in targets and len(levels) > 1:
        raise ConvertError(
            f"The folders' gradients have different levels: {_listed(levels)}. "
            "Convert them again with the same --levels, or choose other targets with --to."
        )
    return targets


def require_one_license_a_source(folders: Sequence[ParentFolder]) -> None:
    """Cases keep their own licences, which may differ. But one source can't be credited on two sets of terms."""
    for name in dict.fromkeys(one.source.name for folder in folders for one in conversions_of(folder.manifest)):
        licenses = _by_value(folders, partial(_license_of, name))
        if len(licenses) > 1:
            raise ConvertError(
                f"The source {name!r} has different licences: {_listed(licenses)}. Convert it again with one "
                "--license, or if these are different sources, give their files or specs different names."
            )


def _license_of(source: str, conversion: Made) -> str | None:
    return (conversion.source.license or "none") if conversion.source.name == source else None


def require_distinct_ids(index: CaseIndex) -> None:
    clashes = index.repeated_ids()
    if first := next(clashes, None):
        (name, later), (_, earlier) = map(index.id_and_place, first)
        raise CheckFailedError(
            f"The folders have {1 + sum(1 for _ in clashes):,} of their cases in common, such as {name} ({earlier}; "
            f"{later}), and ids must be unique. First leave them out of one folder: "
            "convert select LATER --against EARLIER --out DIR"
        )


def merge_notes(
    folders: Sequence[ParentFolder], targets: Sequence[Target], index: CaseIndex, out: Path
) -> Iterator[str]:
    select = f"convert select {shlex.quote(str(out))}"
    matches = index.matches(index)
    if first := next(matches, None):
        yield (
            f"{1 + sum(1 for _ in matches):,} of the cases repeat or nearly repeat an earlier one: "
            f"{index.label(first.case)} {first.describe(index)}. "
            f"`{select} --drop near_duplicate --out DIR` leaves them out."
        )
    settings: dict[str, Callable[[Made], str | None]] = {
        "openings": lambda one: one.settings.opening,
        "orders of the gradient": lambda one: one.settings.order if "gradient" in targets else None,
        "rare-disease vocabularies": lambda one: f"{used.name} ({used.release})" if (used := one.orphanet) else None,
    }
    for what, value_of in settings.items():
        if len(values := _by_value(folders, value_of)) > 1:
            yield f"The folders were converted with different {what}: {_listed(values)}."
    for folder in folders:
        if barred := [name for name in folder.manifest.licenses if not terms_of(name).publishable]:
            conditions = " ".join(f"--where 'license!={name}'" for name in barred)
            yield (
                f"`convert publish` refuses the cases of {folder.typed} whose licence is {' or '.join(barred)}. "
                f"`{select} {conditions} --out DIR` leaves such cases out."
            )


def _by_value(folders: Sequence[ParentFolder], value_of: Callable[[Made], str | None]) -> dict[str, list[str]]:
    """The values that the conversions behind the folders have, each with the folders that have it."""
    found: defaultdict[str, list[str]] = defaultdict(list)
    for folder in folders:
        for value in filter(None, dict.fromkeys(map(value_of, conversions_of(folder.manifest)))):
            found[value].append(folder.typed)
    return found


def _listed(values: dict[str, list[str]]) -> str:
    return "; ".join(f"{value} in {', '.join(folders)}" for value, folders in values.items())
