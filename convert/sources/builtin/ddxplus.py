"""DDXPlus's synthetic patients, in its English or French codes, told in plain English."""

import ast
import json
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from unicodedata import normalize

from convert.case import Case, MetadataItem, Rejected, Sex, SourceInfo
from convert.errors import ConvertError
from convert.settings import SourceSettings
from convert.sources.coded.ddxplus_release import CONDITIONS_FILE, EVIDENCES_FILE, Codebook, CodedFinding
from convert.sources.coded.ddxplus_wording import for_sex
from convert.sources.coded.narrative import WordedFact, demographics, narrate
from convert.sources.fields.table_reader import row_cases
from convert.sources.files.rows import InputRow, RowError, plain_name
from convert.sources.files.tables import read_table
from convert.sources.ids import case_id
from convert.sources.source import HubFiles, Source

_COLUMNS = ("AGE", "SEX", "EVIDENCES", "INITIAL_EVIDENCE")
_SEXES: dict[str, Sex] = {"f": "female", "female": "female", "m": "male", "male": "male"}
_OLDEST = 130


def read_patients(path: Path, settings: SourceSettings) -> Iterator[Case | Rejected]:
    if path.name in (EVIDENCES_FILE, CONDITIONS_FILE):
        raise ConvertError(f"{path.name} holds no patients. Pass the patients file that lies beside it with --input.")
    codebook = Codebook(path.parent)
    yield from row_cases("ddxplus", read_table(path, settings), lambda row: _patient(row, codebook, path))


def _check_columns(row: InputRow, path: Path) -> None:
    present = {plain_name(column) for column in row.values}
    if missing := [column for column in _COLUMNS if plain_name(column) not in present]:
        raise ConvertError(f"{path.name} has no column {', '.join(missing)}. Pass one of DDXPlus's patient files.")


def _patient(row: InputRow, codebook: Codebook, path: Path) -> Case:
    if row.number == 0:
        _check_columns(row, path)
    age, sex = _age_and_sex(row)
    initial = codebook.finding(row.text("INITIAL_EVIDENCE"))
    findings = {initial, *(codebook.finding(str(token)) for token in _items(row, "EVIDENCES"))}
    # The complaint's own details come first.
    told = sorted(findings, key=lambda one: (one.parent != initial.parent, one.wording.order, one.value))
    condition = codebook.condition(row.text("PATHOLOGY")) if row.text("PATHOLOGY") else None
    differential = _differential(row, codebook)
    metadata = {
        "icd10": condition.icd10 if condition else "",
        "severity": condition.severity if condition else "",
        "differential_probabilities": json.dumps(differential, ensure_ascii=False) if differential else "",
    }
    # The id hashes the codes, not our sentences, so that better wording keeps it and both releases share it.
    codes = sorted(f"{finding.wording.code}is{finding.value}" for finding in findings)
    case = Case(
        id=case_id("ddxplus", f"{age} {sex} {initial.wording.code} {' '.join(codes)}"),
        source="ddxplus",
        source_id=str(row.number),
        vignette="",
        place=row.place,
        answer=condition.name if condition else None,
        answer_origin="source" if condition else None,
        diagnosis=condition.name if condition else None,
        differential=tuple(differential),
        metadata=tuple(MetadataItem(key, value) for key, value in metadata.items() if value),
        patient=demographics(age, sex),
    )
    complaint = for_sex(initial.wording.complaint, sex)
    return narrate(case, [_statement(initial, sex)] if complaint else [], complaint, _history(told, sex))


def _history(findings: list[CodedFinding], sex: Sex) -> Iterator[WordedFact]:
    present = {finding.wording.code for finding in findings if not finding.is_default}
    for finding in findings:
        code = finding.wording.code
        # A default is a "no" only if nothing contradicts it and its subject exists: no pain, no "does not radiate".
        denies = (
            finding.wording.negative and code not in present and (finding.parent == code or finding.parent in present)
        )
        if denies or not finding.is_default:
            yield _statement(finding, sex)


@lru_cache(maxsize=4096)
def _statement(finding: CodedFinding, sex: Sex) -> WordedFact:
    wording = finding.wording
    if finding.is_default:
        return WordedFact(for_sex(wording.negative, sex), wording.section, "absent")
    return WordedFact(for_sex(wording.statement(finding.value), sex), wording.section)


def _age_and_sex(row: InputRow) -> tuple[int, Sex]:
    age, sex = row.text("AGE").removesuffix(".0"), row.text("SEX")
    if not (age.isdecimal() and len(age) <= 3 and int(age) <= _OLDEST):
        raise RowError("bad_value", f'AGE is "{age}". Give the age in whole years.')
    if sex.lower() not in _SEXES:
        raise RowError("bad_value", f'SEX is "{sex}". Give F or M.')
    return int(age), _SEXES[sex.lower()]


def _differential(row: InputRow, codebook: Codebook) -> dict[str, float]:
    differential = {}
    for pair in _items(row, "DIFFERENTIAL_DIAGNOSIS"):
        if not (isinstance(pair, list | tuple) and len(pair) == 2 and isinstance(pair[1], int | float)):
            raise RowError("bad_value", "DIFFERENTIAL_DIAGNOSIS must list pairs, as in [['Anemia', 0.4]]. Correct it.")
        differential[codebook.condition(str(pair[0])).name] = pair[1]
    return differential


def _items(row: InputRow, column: str) -> list[object]:
    cell = row.get(column)
    items = _parse_list(normalize("NFKC", cell).strip() or "[]") if isinstance(cell, str) else cell or []
    if not isinstance(items, list):
        raise RowError("bad_value", f"{column} is not a list in square brackets. Correct the cell.")
    return items


def _parse_list(literal: str) -> object:
    # Most cells are JSON but for their quotes, and JSON parses far faster than a Python literal.
    with suppress(ValueError, RecursionError):
        return json.loads(literal if '"' in literal else literal.replace("'", '"'))
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return ast.literal_eval(literal)
    return None


SOURCE = Source(
    SourceInfo(
        name="ddxplus",
        title="DDXPlus",
        license="LicenseRef-CC-BY",
        citation=(
            "Fansi Tchango A, Goel R, Wen Z, Martel J, Ghosn J. DDXPlus: A New Dataset For Automatic Medical "
            "Diagnosis. NeurIPS Datasets and Benchmarks, 2022."
        ),
        homepage="https://github.com/mila-iqia/ddxplus",
        hub_id="aai530-group6/ddxplus",
        synthetic=True,
    ),
    read_patients,
    HubFiles(
        {"train": "train.csv", "validation": "validate.csv", "test": "test.csv"}, (EVIDENCES_FILE, CONDITIONS_FILE)
    ),
)
