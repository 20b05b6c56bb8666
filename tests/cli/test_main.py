import shlex

import pytest

from convert import ConvertError
from convert.cli.main import run


@pytest.mark.parametrize(("line", "meant"), [("audti out/medqa", "audit"), ("source", "sources"), ("Show a 1", "show")])
def test_a_misspelt_command_gets_a_suggestion(line, meant):
    with pytest.raises(ConvertError, match=f"Did you mean {meant}"):
        run(shlex.split(line))


@pytest.mark.parametrize(
    ("line", "message"),
    [("export.csv", "Name a target"), ("medqa", "Name a target"), ("exports --to=interactive", "is not a source")],
)
def test_a_source_is_not_taken_for_a_misspelt_command(line, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ConvertError, match=message):
        run(shlex.split(line))


def test_an_unknown_command_is_named_as_one():
    with pytest.raises(ConvertError, match=r"'combine' is not a command. The commands are: audit, .*merge"):
        run(["combine", "a", "b", "--out", "c"])


def test_help_is_also_a_word(capsys):
    with pytest.raises(SystemExit) as stopped:
        run(["help"])
    assert stopped.value.code == 0
    assert "Try: convert medqa --sample --to interactive" in capsys.readouterr().out


@pytest.mark.parametrize(("line", "wanted"), [("--help", "--version"), ("--version", "medconvert ")])
def test_the_version_is_offered_and_no_summary_is_cut(line, wanted, capsys):
    with pytest.raises(SystemExit) as stopped:
        run([line])
    printed = capsys.readouterr().out
    assert (stopped.value.code, wanted in printed) == (0, True)
    assert "..." not in printed.partition("Commands:")[2]
