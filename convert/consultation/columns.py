"""The short columns of a case, which its transcripts keep so that scores can be broken down by them."""

from collections.abc import Iterator
from dataclasses import asdict

from convert.case import Case
from convert.diagnoses.categories import body_system_of, disorder_type

# Anything longer is prose, and no group of cases shares it.
_LONGEST_VALUE = 120


def columns_of(case: Case) -> dict[str, tuple[str, ...]]:
    """By name, with a dot for a part of a column. A case may have several values of one, or none."""
    columns: dict[str, tuple[str, ...]] = {}
    for name, value in _values(case):
        if value is not None and len(text := str(value)) <= _LONGEST_VALUE:
            columns[name] = tuple(dict.fromkeys((*columns.get(name, ()), text)))
    return columns


def _values(case: Case) -> Iterator[tuple[str, object]]:
    yield "split", case.split or None
    for name in ("source", "license", "question_type", "answer_key", "answer", "answer_origin", "diagnosis"):
        yield name, getattr(case, name)
    yield "rarity", "rare" if _is_rare(case) else "not rare"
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


def _is_rare(case: Case) -> bool:
    """MedR-Bench's authors checked their cases, and its published rare-disease scores are over those."""
    if case.source == "medrbench":
        return any(item.key == "checked_rare_disease" for item in case.metadata)
    return bool(case.rare_diseases)
