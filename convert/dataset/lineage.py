"""Where the rows of a merged or selected folder came from, and the commands that make it again."""

import shlex
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count

from convert.case import SourceInfo
from convert.dataset.manifest import Manifest, Parent, SelectOptions
from convert.settings import Target

# Both say how a folder was made, in fields of the same names.
Made = Manifest | Parent


def as_parent(name: str, manifest: Manifest, *, is_release: bool) -> Parent:
    rows = {target: manifest.rows_digest(target) for target in manifest.targets}
    return Parent.model_validate(dict(manifest) | {"name": name, "is_release": is_release, "rows": rows})


def conversions(folders: Iterable[Made], sources: Collection[str] = ()) -> list[Made]:
    """The conversions behind these folders. Given the `source` of each row, only those that a row may come from."""
    found: list[Made] = []
    for folder in folders:
        found += [one for one in (conversions(folder.parents) if folder.parents else [folder]) if one not in found]
    # A plug-in's rows may go by another name than their source's. Then nobody's credit is left out.
    are_named = sources and set(sources) <= {one.source.name for one in found}
    return [one for one in found if one.source.name in sources] if are_named else found


def conversions_of(manifest: Manifest) -> list[Made]:
    return conversions([manifest], manifest.sources)


def deriving_steps(folder: Made) -> list[Made]:
    """The merges and selections that led to the folder, in their order."""
    return [*(step for parent in folder.parents for step in deriving_steps(parent)), folder] if folder.parents else []


def distinct_sources(folders: Iterable[Made]) -> list[SourceInfo]:
    sources: dict[str, SourceInfo] = {}
    for folder in folders:
        sources.setdefault(folder.source.name, folder.source)
    return list(sources.values())


def unused_name(name: str, taken: Collection[str]) -> str:
    return next(one for one in (f"{name}-{n}" if n > 1 else name for n in count(1)) if one not in taken)


def deriving_command(parents: Sequence[Parent], selection: SelectOptions | None, targets: Collection[Target]) -> str:
    """In a folder that holds the parents under their names."""
    names = [parent.name for parent in _read(parents, selection)]
    return shlex.join(_words(parents, selection, targets, names))


def rebuilding_commands(manifest: Manifest) -> list[str]:
    """From the sources' files, and any releases, to this folder."""
    commands: dict[str, str] = {}
    written: dict[str, str] = {}

    def write(folder: Made, name: str) -> str:
        command = folder.command
        if folder.parents:
            read = _read(folder.parents, folder.selection)
            places = [parent.name if parent.is_release else write(parent, parent.name) for parent in read]
            targets = folder.rows if isinstance(folder, Parent) else folder.targets
            command = shlex.join(_words(folder.parents, folder.selection, targets, places))
        # Conversions of different files of one name have the same command.
        key = f"{command} {folder.inputs}"
        if key not in written:
            written[key] = unused_name(f"out/{name}", commands)
            commands[written[key]] = f"{command} --out {shlex.quote(written[key])}"
        return written[key]

    write(manifest, "benchmark")
    return list(commands.values()) if manifest.parents else [manifest.command]


def _read(parents: Sequence[Parent], selection: SelectOptions | None) -> list[Parent]:
    return [*parents, *(selection.against if selection else ())]


def _words(
    parents: Sequence[Parent], selection: SelectOptions | None, targets: Collection[Target], names: Sequence[str]
) -> Iterator[str]:
    """`names` are those of the parents, then of the sets that the selection is against."""
    yield from ("convert", "select" if selection else "merge", *names[: len(parents)])
    options: dict[str, Iterable[object]] = {}
    if selection:
        options = {
            "--corrections": [file.name for file in selection.corrections],
            "--where": selection.where,
            "--drop": selection.drop,
            "--against": names[len(parents) :],
        }
        if selection.count:
            stratify = [selection.stratify] if selection.stratify else []
            options |= {"--count": [selection.count], "--stratify": stratify, "--seed": [selection.seed]}
    elif any(parent.rows.keys() != set(targets) for parent in parents):
        options = {"--to": targets}
    for flag, values in options.items():
        yield from (word for value in values for word in (flag, str(value)))
