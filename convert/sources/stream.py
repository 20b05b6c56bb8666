"""From what the user typed to a stream of cases."""

import logging
import os
import shlex
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path

from convert.case import Article, Case, Rejected, ReportContext, SourceInfo
from convert.errors import ConvertError
from convert.licenses import normalise_license
from convert.settings import SourceSettings
from convert.sources.fields.table_reader import TableReader, Unkeyed
from convert.sources.files.documents import documents_in
from convert.sources.files.tables import is_data_file
from convert.sources.ids import content_hash
from convert.sources.registry import find_source
from convert.sources.source import Source
from convert.sources.splits import in_reading_order, split_in, split_name

_SAMPLE = Path(__file__).with_name("sample.jsonl")
_SAMPLE_ORIGIN = "A language model wrote these cases to show the format. They describe no real patient."
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class SourceFile:
    path: Path
    split: str


@dataclass(frozen=True)
class OpenedSource:
    source: Source
    info: SourceInfo
    # Grouped by split, in the order in which they are read.
    files: tuple[SourceFile, ...]
    settings: SourceSettings
    limit: int | None = None

    def cases(self, corrected: Collection[str] = ()) -> Iterator[Case | Rejected]:
        """One item for each row. A row with a faulty answer passes, without one, if its id is among `corrected`."""
        return self.identified(((file, self.source.read(file.path, self.settings)) for file in self.files), corrected)

    def identified(
        self, readings: Iterable[tuple[SourceFile, Iterator[Case | Rejected]]], corrected: Collection[str] = ()
    ) -> Iterator[Case | Rejected]:
        """Applies the limit, and gives each row its split, its licence and an id that no other has."""
        repeats: Counter[str] = Counter()
        contents: set[bytes] = set()
        for split, group in groupby(readings, key=lambda reading: reading[0].split):
            for item in islice((item for _, items in group for item in items), self.limit):
                repeats[item.id] += 1
                unique = item.id if repeats[item.id] == 1 else f"{item.id}-{repeats[item.id]}"
                row = item.case if isinstance(item, Unkeyed) and unique in corrected else item
                if isinstance(row, Rejected):
                    yield Rejected(unique, split, row.stage, row.reason, row.message, row.broken, row.text)
                    continue
                content = content_hash(row)
                case = replace(row, id=unique, split=split, license=row.license or self.info.license)
                case = _as_report(case) if self.settings.case_reports else case
                yield case.flagged("duplicate") if content in contents else case
                contents.add(content)


def _as_report(case: Case) -> Case:
    """A title that came along as metadata is evidence for the diagnosis, as an article's is."""
    if case.report:
        return case
    title = next((item.value for item in case.metadata if item.key.lower() == "title"), None)
    return replace(case, report=ReportContext(), article=case.article or (Article(title=title) if title else None))


def open_source(
    name: str | os.PathLike[str],
    *,
    inputs: Sequence[str | os.PathLike[str]] = (),
    split: str | None = None,
    sample: bool = False,
    limit: int | None = None,
    settings: SourceSettings | None = None,
) -> OpenedSource:
    """Finds the source and its files, and downloads them if they are on the Hub. No row is read yet."""
    typed = settings or SourceSettings()
    split = None if split is None else split_name(split)
    source = find_source(os.fspath(name))
    if sample:
        source = _sample(source, bool(inputs))
    if any(typed.columns.values()) and not isinstance(source.read, TableReader):
        raise ConvertError(f"{source.info.name} has a format of its own. Leave out --map.")
    settings = _merged(source.defaults, typed)
    given = [(Path(path).expanduser(), None) for path in inputs]
    # --input adds to a data file that is named as the source, but replaces the files that a spec lists.
    paths = [*source.files, *given] if source.files == ((Path(name).expanduser(), None),) else given or source.files
    if paths:
        if typed.revision or typed.config:
            raise ConvertError("--revision and --config choose what to download. Leave them out for local files.")
        info, files = replace(source.info, hub_id=None), _local_files(source, paths, split)
    elif source.info.hub_id:
        from convert.sources.hub_layout import download_source

        info, by_split = download_source(source, split, settings)
        files = [SourceFile(path, name) for name, found in by_split.items() for path in found]
    else:
        where = f"Get it from {source.info.homepage} and pass" if source.info.homepage else "Pass"
        raise ConvertError(f"{source.info.name} has no copy on the Hub. {where} its file with --input PATH.")
    order = in_reading_order(file.split for file in files)
    files.sort(key=lambda file: order.index(file.split))
    return OpenedSource(source, _licensed(info, settings.license), tuple(files), settings, limit)


def _sample(source: Source, has_inputs: bool) -> Source:
    if has_inputs or source.info.name != "medqa":
        raise ConvertError("--sample stands in for MedQA's files. Use it as `convert medqa --sample`, without --input.")
    # Under its own name, so that no made-up case passes for one of MedQA's.
    info = SourceInfo("sample", "Synthetic sample cases", license="MIT", synthetic=True, generated=_SAMPLE_ORIGIN)
    return Source(info, TableReader(info.name), files=((_SAMPLE, None),))


def _merged(defaults: SourceSettings, typed: SourceSettings) -> SourceSettings:
    given = {name: value for name, value in vars(typed).items() if value is not None}
    given["case_reports"] = defaults.case_reports or typed.case_reports
    return replace(defaults, **{**given, "columns": {**defaults.columns, **typed.columns}})


def _licensed(info: SourceInfo, declared: str | None) -> SourceInfo:
    spdx = normalise_license(declared) if declared else None
    if spdx and info.license and spdx != info.license:
        _log.warning("%s states its licence, %s; --license is only for cases that state none.", info.name, info.license)
    return replace(info, license=info.license or spdx)


def _local_files(source: Source, paths: Sequence[tuple[Path, str | None]], split: str | None) -> list[SourceFile]:
    named = {own for _, own in paths if own}
    if split and named and split not in named:
        raise ConvertError(f"{source.info.name} has no split {split!r}. It has {', '.join(sorted(named))}.")
    return [
        SourceFile(file, own or split or split_in(file.name) or "test")
        for path, own in paths
        if not (own and split and own != split)
        for file in _data_files(source, path)
    ]


def _data_files(source: Source, path: Path) -> list[Path]:
    if not path.exists():
        raise ConvertError(f"{path} does not exist. Check the path.")
    if path.is_file() or (path.is_dir() and source.reads_folders):
        return [path]
    if not path.is_dir():
        raise ConvertError(f"{path} is a pipe or a device, which can be read only once. Save its data to a file.")
    if (path / "manifest.json").is_file() and (path / "rejected.jsonl").is_file():
        raise ConvertError(f"{path} is a converted data set, not a source. To check it, run `convert audit`.")
    companions = {Path(name).name for name in source.hub.companions} if source.hub else set()
    files = [file for file in sorted(path.iterdir()) if file.is_file() and is_data_file(file.name)]
    tables = [file for file in files if file.name not in companions]
    documents = documents_in(path) if isinstance(source.read, TableReader) and source.read.own_data else []
    if tables:
        if documents:
            _log.warning(
                "%s has tables, so its %d documents are not read. To read them, move the tables out.",
                path,
                len(documents),
            )
        return tables
    if not documents:
        if any(file.suffix.lower() in (".xml", ".nxml") for file in path.iterdir()):
            raise ConvertError(
                f"{path} holds XML. If it is articles, name the source too: pmc --input {shlex.quote(str(path))}"
            )
        kinds = "CSV, TSV, JSON, Parquet or xlsx file, and no .txt, .md, .html or .docx"
        raise ConvertError(f"{path} holds no {kinds}. Name a file, or the folder that has it.")
    # Folders named train and test, say, are splits.
    inside = sorted({path / document.relative_to(path).parts[0] for document in documents})
    return inside if all(one.is_dir() and split_in(one.name) for one in inside) else [path]
