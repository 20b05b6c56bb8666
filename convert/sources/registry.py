"""Finds the source that a name stands for."""

import logging
import pkgutil
import re
from dataclasses import replace
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path
from unicodedata import normalize

from convert.case import SourceInfo
from convert.errors import ConvertError
from convert.sources import builtin
from convert.sources.fields.table_reader import TableReader
from convert.sources.source import Source

_HUB_PREFIX = "hf:"
_log = logging.getLogger(__name__)


def builtin_names() -> list[str]:
    modules = pkgutil.iter_modules(builtin.__path__)
    return sorted(module.name.replace("_", "-") for module in modules if not module.name.startswith("_"))


def builtin_source(name: str) -> Source:
    source: Source = import_module(f"{builtin.__name__}.{name.replace('-', '_')}").SOURCE
    return source


def known_sources() -> list[SourceInfo]:
    """The built-in sources, then the plug-ins. One that cannot be loaded doesn't hide the others."""
    from convert.sources.plugins import plugin_entries, plugin_source

    known = {name: builtin_source(name).info for name in builtin_names()}
    for name, entry in plugin_entries().items():
        try:
            source = plugin_source(entry)
        except ConvertError as error:
            _log.warning("%s", error)
        else:
            known.setdefault(name, replace(source.info, name=name, license=source.defaults.license))
    return list(known.values())


def _is_spec(name: str) -> bool:
    return name.lower().endswith((".yaml", ".yml"))


def needs_spec(name: str) -> bool:
    """Whether the name is of bare data, which says nothing of its columns or its credit."""
    is_data = name not in builtin_names() and not _is_spec(name) and Path(name).expanduser().exists()
    return is_data or name.startswith(_HUB_PREFIX)


def find_source(name: str) -> Source:
    """A built-in name wins over a folder of that name; ./NAME is the folder."""
    spelt = name.lower().replace("_", "-")
    path = Path(name).expanduser()
    if name in builtin_names() or (spelt in builtin_names() and not path.exists()):
        return builtin_source(spelt)
    if name.startswith(_HUB_PREFIX):
        return _hub_source(name.removeprefix(_HUB_PREFIX).removeprefix("//datasets/"))
    if name.startswith(("http://", "https://")):
        raise ConvertError(f"{name} is a web address. Download the file first; for the Hub, write hf:OWNER/NAME.")
    if _is_spec(name) and path.is_file():
        from convert.sources.spec import load_spec, source_from

        return source_from(load_spec(path), path.parent)
    if not path.is_file():
        from convert.sources.plugins import plugin_entries, plugin_source

        plugins = plugin_entries()
        if name in plugins:
            return plugin_source(plugins[name])
        if not name or not path.exists():
            raise ConvertError(_unknown(name, [*builtin_names(), *plugins]))
    title = path.resolve().name if path.name in ("", "..") else path.name
    slug = _slug(title if path.is_dir() else Path(title.lower().removesuffix(".gz")).stem)
    return Source(SourceInfo(slug, title), TableReader(slug, own_data=True), files=((path, None),))


def _slug(name: str) -> str:
    unaccented = normalize("NFKD", name).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", unaccented.lower()).strip("-") or "cases"


def _hub_source(repo_id: str) -> Source:
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", repo_id):
        raise ConvertError(f"hf:{repo_id} is not a Hub data set. Write hf:OWNER/NAME, with --config and --revision.")
    slug = _slug(repo_id.partition("/")[2])
    homepage = f"https://huggingface.co/datasets/{repo_id}"
    return Source(SourceInfo(slug, repo_id, homepage=homepage, hub_id=repo_id), TableReader(slug, own_data=True))


def _unknown(name: str, known: list[str]) -> str:
    if Path(name).suffix:
        return f"{name} does not exist. Check the path."
    if re.fullmatch(r"[\w-]+/[\w-]+", name):
        return f"{name} does not exist. For the Hub data set, write hf:{name}."
    close = get_close_matches(name.lower(), known, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The sources are {', '.join(known)}."
    return f"{name!r} is not a source, a command or a file. {hint}"
