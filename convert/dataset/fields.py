"""The fields by which cases are selected and scores are broken down: the short columns, and a case's rarity."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict

from convert.case import Case
from convert.diagnoses.categories import body_system_of, disorder_type

RARE, NOT_RARE = "rare", "not rare"
# What may be typed for a field, in --where, --stratify and --by alike.
SHORT_NAMES = {
    "sex": "patient.sex",
    "age": "patient.age_years",
    "rare": "rarity",
    "flag": "flags",
    "body_system": "body_systems",
    "disorder_type": "disorder_types",
}
# Anything longer is prose, and no group of cases shares it.
_LONGEST_VALUE = 120


def columns_of(case: Case) -> dict[str, tuple[str, ...]]:
    """By name, with a dot for a part of a column. A case may have several values of one, or none."""
    columns: dict[str, tuple[str, ...]] = {}
    for name, value in _values(case):
        if value is not None and len(text := str(value)) <= _LONGEST_VALUE:
            columns[name] = tuple(dict.fromkeys((*columns.get(name, ()), text)))
    return columns


def rarity(source: str, metadata_keys: Iterable[str], *, is_tagged: bool) -> str:
    """MedR-Bench's authors checked their cases, and its published rare-disease scores are over those."""
    is_rare = "checked_rare_disease" in metadata_keys if source == "medrbench" else is_tagged
    return RARE if is_rare else NOT_RARE


def _values(case: Case) -> Iterator[tuple[str, object]]:
    yield "split", case.split or None
    for name in ("source", "license", "question_type", "answer_key", "answer", "answer_origin", "diagnosis"):
        yield name, getattr(case, name)
    yield "rarity", rarity(case.source, (item.key for item in case.metadata), is_tagged=bool(case.rare_diseases))
    # Only the `structured` config stores the categories; for the others they follow from the diagnosis in the same way.
    diagnosis = case.diagnosis or (case.answer if case.question_type == "diagnosis" else None) or ""
    yield from (("body_systems", name) for name in case.body_systems or [body_system_of(case)])
    yield from (("disorder_types", name) for name in case.disorder_types or [disorder_type(diagnosis)])
    yield from (("flags", flag) for flag in case.flags)
    yield from (("rare_diseases", disease.name) for disease in case.rare_diseases)
    yield from ((f"metadata.{item.key}", item.value) for item in case.metadata)
    for name, parts in {"patient": case.patient, "article": case.article, "quality": case.quality}.items():
        values = asdict(parts) if parts else {}
        yield from ((f"{name}.{part}", value) for part, value in values.items() if not isinstance(value, tuple))
