import json
import shutil

import pyarrow as pa
import pytest

from convert.api.diff import diff_datasets
from convert.api.publish import publish_dataset
from convert.cli.main import run
from convert.dataset.folder import read_rows
from convert.diffing.examples import contrast
from convert.errors import ConvertError
from convert.settings import CaseSettings
from tests.small_conversions import convert, first_row, question, questions, rewrite

ALL_TARGETS = ("interactive", "structured", "gradient")


@pytest.fixture(scope="module")
def old(tmp_path_factory):
    return convert(tmp_path_factory.mktemp("diff") / "old", questions(5), to=ALL_TARGETS)


@pytest.fixture
def copy(old, tmp_path):
    return shutil.copytree(old, tmp_path / "copy")


def kinds(summary):
    return {change.kind: change.cases for change in summary.changes}


def counts(summary):
    return summary.added, summary.removed, summary.changed, summary.unchanged


def test_a_rebuild_is_no_change(old, tmp_path):
    summary = diff_datasets(old, convert(tmp_path / "new", questions(5), to=ALL_TARGETS))
    assert (counts(summary), summary.changes, summary.step) == ((0, 0, 0, 5), (), "none")


def test_a_case_is_counted_once_whatever_its_targets(old, tmp_path):
    rows = [question(0, answer="Fracture", answer_idx="D"), *questions(4)[1:], question(8), question(9)]
    summary = diff_datasets(old, convert(tmp_path / "new", rows, to=ALL_TARGETS))

    assert (counts(summary), summary.step) == ((2, 1, 1, 3), "major")
    ids = [row["id"] for row in read_rows(old, "interactive")]
    examples = {change.kind: change.examples for change in summary.changes}
    assert [example.case_id for example in examples["removed"]] == [ids[4]]
    assert [(each.case_id, each.old, each.new) for each in examples["answer"]] == [(ids[0], "A | Gout", "D | Fracture")]


def test_a_removed_case_says_why_it_was_rejected(tmp_path):
    rows = [*questions(2), question(3, question=f"An x-ray is shown. {question(3)['question']}")]
    kept = convert(tmp_path / "kept", rows)
    dropped = convert(tmp_path / "dropped", rows, case_settings=CaseSettings(drop=["missing_figure"]))
    (change,) = diff_datasets(kept, dropped).changes
    assert "missing_figure" in change.examples[0].new


def test_a_move_to_another_split_is_major(old, tmp_path):
    summary = diff_datasets(old, convert(tmp_path / "new", {"dev": questions(5)}, to=ALL_TARGETS))
    assert (kinds(summary), summary.step) == ({"split": 5}, "major")


def test_rows_in_another_order_are_a_patch(copy, old):
    summary = diff_datasets(old, rewrite(copy, lambda table: table.take([1, 0, 2, 3, 4])))
    assert (list(kinds(summary)), summary.step, summary.changed) == (["order"], "patch", 0)


@pytest.mark.parametrize(
    ("edit", "kind", "step", "shown"),
    [
        (lambda row: row["facts"][-1].update(text="His pulse is 28/min."), "facts", "minor", "His pulse is 28/min."),
        (lambda row: row["facts"][-1].update(section="imaging"), "fact_labels", "patch", "(section: imaging)"),
        (lambda row: row.update(initial_presentation="A man."), "initial_presentation", "minor", "A man."),
        (lambda row: row.update(flags=["duplicate"]), "flags", "patch", "duplicate"),
        (lambda row: row["patient"].update(sex=None), "patient", "patch", "sex: (none)"),
    ],
)
def test_each_change_has_its_kind_step_and_example(old, copy, edit, kind, step, shown):
    summary = diff_datasets(old, rewrite(copy, first_row(edit)))
    assert (kinds(summary), summary.step, counts(summary)) == ({kind: 1}, step, (0, 0, 1, 4))
    assert summary.changes[0].examples[0].new.endswith(shown)


def with_patient_field(table):
    patients = pa.array([{**patient, "weight": 70} for patient in table["patient"].to_pylist()])
    return table.drop_columns("patient").append_column("patient", patients)


def with_numeric_source_id(table):
    return table.drop_columns("source_id").append_column("source_id", table["source_id"].cast(pa.int64()))


@pytest.mark.parametrize(
    ("change", "description", "step"),
    [
        (lambda table: table.drop_columns("article"), "Columns removed: article.", "major"),
        (with_numeric_source_id, "Columns retyped: source_id (string to int64).", "major"),
        (lambda table: table.append_column("year", pa.array([1] * len(table))), "Columns added: year.", "minor"),
        (with_patient_field, "Columns added: patient.weight.", "minor"),
    ],
)
def test_a_change_of_columns_changes_no_case(old, copy, change, description, step):
    summary = diff_datasets(old, rewrite(copy, change))
    assert ([each.description for each in summary.changes], summary.step) == ([description], step)
    assert summary.unchanged == 5


def test_targets_added_and_removed(tmp_path):
    interactive = convert(tmp_path / "interactive", questions(3))
    gradient = convert(tmp_path / "gradient", questions(4), to=["gradient"])
    summary = diff_datasets(interactive, gradient)
    assert kinds(summary) == {"target_removed": None, "target_added": None, "added": 1}
    assert counts(summary) == (1, 0, 0, 3)


def test_gradient_levels_are_compared_where_both_have_them(old, tmp_path):
    fewer = convert(tmp_path / "fewer", questions(5), to=ALL_TARGETS, case_settings=CaseSettings(levels=(1, 50, 100)))
    assert [change.description for change in diff_datasets(old, fewer).changes] == [
        "Gradient levels removed: 20, 40, 60, 80.",
        "Gradient levels added: 50.",
    ]
    shuffled = convert(tmp_path / "shuffled", questions(5), to=ALL_TARGETS, case_settings=CaseSettings(order="random"))
    assert set(kinds(diff_datasets(old, shuffled))) == {"context", "fact_ids"}


def test_a_conversion_that_kept_nothing(old, tmp_path):
    empty = convert(tmp_path / "empty", [question(0, question="")])
    assert counts(diff_datasets(old, empty)) == (0, 5, 0, 0)
    assert counts(diff_datasets(empty, old)) == (5, 0, 0, 0)


def test_against_a_release_it_names_the_next_version(hub, old, tmp_path, capsys):
    publish_dataset(old, "lab/cases", version="1.2.3")
    new = convert(tmp_path / "new", questions(9), to=ALL_TARGETS)
    capsys.readouterr()
    with pytest.raises(SystemExit) as stop:
        run(["diff", "lab/cases@v1.2.3", str(new), "--examples", "2", "--json"])

    summary = json.loads(capsys.readouterr().out)
    assert (stop.value.code, summary["added"], summary["step"], summary["next_version"]) == (0, 4, "minor", "1.3.0")
    assert len(summary["changes"][0]["examples"]) == 2


def test_case_text_stays_text_in_the_terminal(old, copy, capsys):
    rewrite(copy, first_row(lambda row: row.update(question="[red]Which\x1b[2J one?[/red]")))
    with pytest.raises(SystemExit):
        run(["diff", str(old), str(copy)])
    printed = capsys.readouterr().out
    assert "+ [red]Which [2J one?[/red]" in printed
    assert "calls for a minor version" in printed


def test_a_long_text_is_shown_where_it_differs():
    start = "He feels well. " * 100
    old, new = contrast(f"{start}His left arm hurts.", f"{start}His right arm hurts.")
    assert old.startswith("…") and old.endswith("His left arm hurts.")
    assert new.endswith("His right arm hurts.")


def test_a_folder_that_is_no_conversion(old, tmp_path):
    with pytest.raises(ConvertError, match=r"has no manifest\.json"):
        diff_datasets(old, tmp_path)
