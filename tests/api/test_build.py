"""Whole conversions, as a user runs them."""

import json
import shlex
import subprocess
import sys
import tempfile
from dataclasses import fields
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.main import get_group

from convert import CaseSettings, ConvertError, EndpointSettings, RunSettings, SourceSettings, build_dataset
from convert.cli.main import make_app, run
from convert.dataset.folder import read_cases, read_manifest, read_rejected, read_rows
from convert.errors import CheckFailedError
from tests.model_server import ModelServer
from tests.small_conversions import question, questions, write_lines


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(line):
    with pytest.raises(SystemExit) as stopped:
        run(shlex.split(line))
    assert stopped.value.code == 0


def with_broken_lines(sound, broken):
    path = write_lines(Path("cases.jsonl"), questions(sound))
    path.write_text(path.read_text() + '{"question": "cut off\n' * broken)
    return path


def test_the_printed_line_loads_the_result(capsys):
    from datasets import load_dataset

    command("medqa --sample --to interactive")
    printed = capsys.readouterr().out
    assert "20 read, 20 kept, 0 rejected" in printed
    loaded = eval(printed.splitlines()[-1].strip(), {"load_dataset": load_dataset})
    assert loaded.to_list() == list(read_rows(Path("out/sample"), "interactive"))


def test_a_folder_rewritten_in_place_loads_its_new_rows():
    from datasets import load_dataset

    for pulse in ("82/min", "97/min"):
        rows = [{**row, "question": row["question"].replace("82/min", pulse)} for row in questions(2)]
        build_dataset("medqa", to="interactive", inputs=write_lines(Path("dev.jsonl"), rows))
        assert pulse in load_dataset("out/medqa", "interactive", split="validation")[0]["vignette"]


def test_a_plain_conversion_leaves_the_heavy_libraries_alone():
    program = "import sys, convert; convert.build_dataset('medqa', to='interactive', sample=True); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert {"datasets", "pandas", "openai", "huggingface_hub", "lxml", "openpyxl", "ray"}.isdisjoint(loaded)


def test_a_few_broken_rows_are_set_aside_with_their_place(capsys):
    command(f"medqa --input {with_broken_lines(19, 1)} --to interactive --json")
    assert json.loads(capsys.readouterr().out)["counts"] == {"read": 20, "kept": 19, "rejected": 1}
    (rejected,) = read_rejected(Path("out/medqa/rejected.jsonl"))
    assert rejected.broken
    assert rejected.message.startswith("cases.jsonl, line 20: ")


def test_over_five_per_cent_of_broken_rows_fail_the_run_but_keep_the_rest():
    with pytest.raises(CheckFailedError, match="2 of 21 rows are broken"):
        command(f"medqa --input {with_broken_lines(19, 2)} --to interactive")
    assert read_manifest(Path("out/medqa")).counts.kept == 19


def test_keeping_nothing_fails_the_run_and_spares_an_earlier_output():
    source = write_lines(Path("cases.jsonl"), questions(3))
    with pytest.raises(CheckFailedError, match="Every row was rejected"):
        command(f"medqa --input {source} --to interactive --allow-license CC0-1.0")
    assert len(list(read_rejected(Path("out/medqa/rejected.jsonl")))) == 3
    command(f"medqa --input {source} --to interactive")
    with pytest.raises(CheckFailedError, match="is left as it was"):
        command(f"medqa --input {source} --to interactive --allow-license CC0-1.0")
    assert read_manifest(Path("out/medqa")).counts.kept == 3


def test_a_dry_run_writes_nothing():
    summary = build_dataset("medqa", to="interactive", sample=True, run=RunSettings(dry_run=True))
    assert (summary.counts.kept, summary.written, summary.load, list(Path().iterdir())) == (20, False, None, [])


def test_the_recorded_command_rebuilds_the_same_folder(tmp_path):
    rows = [{"stem text": row["question"], "options": row["options"], "answer": "Gout"} for row in questions(4)]
    source = write_lines(tmp_path / "my cases.jsonl", rows)
    first = build_dataset(
        source,
        to=["gradient", "interactive"],
        out="first",
        split="dev",
        limit=3,
        source_settings=SourceSettings(columns={"vignette": "stem text"}, license="cc by 4.0", encoding="utf-8"),
        case_settings=CaseSettings(
            opening="demographics", drop=["duplicate"], open_ended=True, levels=[100, 50], order="random", seed=-4
        ),
    )
    command(f"{first.manifest.command.removeprefix('convert ')} --out second")
    assert read_manifest(Path("second")) == first.manifest
    assert not any(str(tmp_path).encode() in path.read_bytes() for path in first.out.glob("*.*"))


def test_a_model_is_recorded_without_its_path_or_address(tmp_path):
    with ModelServer(lambda _: "{}") as server:
        options = {"endpoint": server.endpoint(tmp_path), "case_settings": CaseSettings(judge="/home/me/small.gguf")}
        summary = build_dataset("medqa", to="interactive", sample=True, limit=1, **options)
    assert (server.calls[0].model, summary.manifest.judge.model) == ("/home/me/small.gguf", "small.gguf")
    for name in ("manifest.json", "README.md"):
        assert not any(private in (summary.out / name).read_text() for private in ("/home/me", "127.0.0.1"))


def test_every_setting_has_a_flag():
    flags = {parameter.name for parameter in get_group(make_app()).commands["build"].params}
    groups = (SourceSettings, CaseSettings, EndpointSettings, RunSettings)
    assert {field.name for group in groups for field in fields(group)} - flags == {"progress"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"to": ()}, "Name a target"),
        ({"to": None}, "Name a target"),
        ({"to": "interactiv"}, "Choose from: interactive, structured, gradient"),
        ({"limit": 0}, "--limit is 0"),
        ({"case_settings": CaseSettings(drop=["judge_unchecked"])}, "Add --judge"),
        ({"case_settings": CaseSettings(levels=[50])}, "Add --to gradient"),
        ({"case_settings": CaseSettings(corrections=Path("fixes.yaml"))}, "no such file"),
        ({"endpoint": EndpointSettings(temperature=0.2)}, "Add --llm MODEL or --judge MODEL"),
        ({"run": RunSettings(ray_address="127.0.0.1:6379")}, "Add --engine ray"),
    ],
)
def test_a_wrong_call_from_python_is_refused_before_any_work(options, message):
    with pytest.raises(ConvertError, match=message):
        build_dataset("medqa", **{"to": "interactive", "sample": True, **options})
    assert list(Path().iterdir()) == []


def test_an_error_says_what_its_flags_are_called_in_python():
    with pytest.raises(ConvertError) as raised:
        build_dataset("medqa", to="interactive", sample=True, case_settings=CaseSettings(order="random"))
    (note,) = raised.value.__notes__
    assert "--order is case_settings=CaseSettings(order=...), --to is to=..." in note


@pytest.mark.parametrize(("order", "warned"), [("clinical", True), ("random", False)])
def test_an_idle_seed_gets_a_warning(order, warned, caplog):
    command(f"medqa --sample --limit 1 --to gradient --order {order} --seed 3")
    assert ("--seed changes nothing" in caplog.text) == warned


def test_settings_are_recorded_in_one_spelling():
    typed = CaseSettings(drop="no_patient, duplicate", published_after="2024-06-30")
    summary = build_dataset("medqa", to="gradient,interactive", sample=True, limit=1, case_settings=typed)
    recorded = summary.manifest.settings
    assert (recorded.drop, recorded.published_after) == (("no_patient", "duplicate"), date(2024, 6, 30))
    assert list(summary.manifest.targets) == ["interactive", "gradient"]


ANY_TEXT = st.text(st.characters(), max_size=60)
LINES = st.one_of(
    st.builds(question, st.integers(0, 3)).map(json.dumps),
    st.builds(question, st.just(0), question=ANY_TEXT).map(json.dumps),
    st.builds(question, st.just(1), answer_idx=ANY_TEXT | st.none() | st.integers()).map(json.dumps),
    ANY_TEXT.map(lambda text: json.dumps(question(2, question=f"A 40-year-old man has a rash. {text} Why?"))),
    st.sampled_from(['{"question": "cut off', "[1, 2]", "{}", '{"question": null}']),
)


@settings(max_examples=40)
@given(st.lists(LINES, max_size=8))
def test_every_row_is_kept_or_rejected_exactly_once(lines):
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, "cases.jsonl"), Path(folder, "out")
        source.write_text("\n".join([json.dumps(question(9)), *lines]))
        summary = build_dataset("medqa", to=("interactive", "structured", "gradient"), inputs=source, out=out)
        kept, rejected = list(read_cases(out)), list(read_rejected(out / "rejected.jsonl"))
    assert summary.counts.read == len({row.id for row in (*kept, *rejected)}) == len(lines) + 1
    assert (summary.counts.kept, summary.counts.rejected) == (len(kept), len(rejected))
    assert "stage_error" not in summary.manifest.rejections
