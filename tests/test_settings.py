"""Each setting checks itself, and reaches the manifest if it decides the rows."""

from dataclasses import asdict
from typing import get_args

import pytest

from convert import CaseSettings, ConvertError, EndpointSettings, PatientSettings, RunSettings, SourceSettings
from convert.dataset.manifest import Manifest, Settings
from convert.dataset.rows import ROW_TYPES
from convert.exports import Format, harnesses_of
from convert.settings import Target

# The manifest has these files' hashes in fields of their own.
HASHED = {"corrections", "orphanet"}
NO_EFFECT_ON_ROWS = {"base_url", "concurrency", "requests_per_minute", "max_requests", "cache_dir", "timeout"}


def test_the_manifest_records_every_setting_that_decides_rows_with_its_default():
    defaults = asdict(SourceSettings()) | asdict(CaseSettings()) | asdict(EndpointSettings())
    deciding = {name: value for name, value in defaults.items() if name not in HASHED | NO_EFFECT_ON_ROWS}
    assert Settings().model_dump(exclude={"sample", "split", "limit"}) == deciding
    assert Manifest.model_fields.keys() >= HASHED


def test_every_target_has_its_row_type_and_every_format_its_harness():
    assert tuple(ROW_TYPES) == get_args(Target)
    assert [name for name in get_args(Format) if not harnesses_of(name)] == ["jsonl"]


@pytest.mark.parametrize(
    ("settings", "name", "value", "message"),
    [
        (SourceSettings, "answer_base", 2, "Give 0 or 1"),
        (CaseSettings, "opening", "short", "--opening is 'short'. Choose from: minimal"),
        (CaseSettings, "order", "reverse", "--order is 'reverse'"),
        (CaseSettings, "drop", ["figure"], "--drop is 'figure'"),
        (CaseSettings, "levels", [0.5], "whole percentages"),
        (CaseSettings, "levels", [101], "whole percentages"),
        (CaseSettings, "seed", "3", "whole number"),
        (CaseSettings, "published_after", "30/06/2024", "YYYY-MM-DD"),
        (CaseSettings, "llm", " ", "name of a model"),
        (EndpointSettings, "concurrency", 0, "--concurrency is 0"),
        (RunSettings, "jobs", 0, "--jobs is 0"),
        (RunSettings, "engine", "spark", "--engine is 'spark'"),
        (PatientSettings, "first_person", True, "Add --patient-llm"),
    ],
)
def test_a_wrong_value_is_refused_under_both_of_its_names(settings, name, value, message):
    with pytest.raises(ConvertError, match=message) as raised:
        settings(**{name: value})
    assert f"is {settings.__name__}({name}=...)" in raised.value.__notes__[0]
