"""A program written against a release keeps working. Never edit a file in released/."""

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

import convert
from tests.promises import interface
from tests.promises.interface import breaches, describe

RELEASED = {path.stem: json.loads(path.read_text()) for path in Path(__file__).with_name("released").glob("*.json")}
FIRST = RELEASED[min(RELEASED)]


@pytest.fixture(scope="module")
def current():
    return describe()


@pytest.mark.parametrize("version", RELEASED)
def test_all_that_was_released_is_still_there(version, current):
    assert breaches(RELEASED[version], current) == []


@pytest.mark.parametrize(
    "place",
    [
        "convert: names",
        "build_dataset: parameters",
        "BuildSummary.manifest.counts: fields",
        "Visit: members",
        "CaseSettings.drop: choices",
        "convert fetch: commands",
        "convert diff: arguments",
        "convert build: options",
        "convert export --format: choices",
        "convert audit --json: keys",
    ],
)
def test_a_loss_is_noticed(place):
    assert breaches(FIRST, FIRST | {place: FIRST[place][1:]}) == [f"{place} lost {FIRST[place][0]}"]


@dataclass(frozen=True)
class Swapped:
    confidence: float | None = None
    text: str = ""


def with_optional(old, new, *, examples=3, colour=False): ...
def with_required(old, new, *, examples=3, colour): ...
def with_inserted(old, new, colour=False, *, examples=3): ...
def with_renamed(before, new, *, examples=3): ...
def with_swapped(new, old, *, examples=3): ...
def with_other_default(old, new, *, examples=5): ...
def with_other_kind(old, *, new, examples=3): ...


@pytest.mark.parametrize(
    ("name", "changed", "breach"),
    [
        ("diff_datasets", with_optional, None),
        ("diff_datasets", with_required, "gained colour"),
        ("diff_datasets", with_inserted, "changed order"),
        ("diff_datasets", with_renamed, "lost old"),
        ("diff_datasets", with_swapped, "changed order"),
        ("diff_datasets", with_other_default, "lost examples"),
        ("diff_datasets", with_other_kind, "lost new"),
        ("Answer", Swapped, "lost text"),
    ],
)
def test_only_an_optional_parameter_at_the_end_may_be_added(name, changed, breach, monkeypatch):
    monkeypatch.setitem(vars(convert), name, changed)
    monkeypatch.setattr(convert, "__all__", [name])
    monkeypatch.setattr(interface, "RUNS", ())
    place = f"{name}: parameters"
    found = breaches({place: FIRST[place]}, describe())
    assert found[0].startswith(f"{place} {breach}") if breach else found == []
