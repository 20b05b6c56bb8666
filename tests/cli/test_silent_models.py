"""No command reports success when its model answered nothing."""

import pytest

from convert.cli.main import run
from convert.errors import CheckFailedError
from tests.labelled_cases import labelled_case, write_folder
from tests.model_server import ModelServer, completion, error
from tests.small_conversions import convert, questions

COMMANDS = [
    "medqa --sample --limit 1 --to interactive --out out --llm mute",
    "medqa --sample --limit 1 --to interactive --out out --judge mute",
    "audit cases --judge mute",
    "consult ward --out out --doctor mute",
    "consult ward --out out --doctor asking --patient-llm mute",
    "consult ward --out out --doctor sure --setting full --score-reasoning --judge mute",
    "score-patient ward --judge mute",
]
DOCTORS = {"asking": "QUESTION: Do you smoke?", "sure": "Step 1: She has belly pain.\nStep 2: That fits.\nANSWER: B"}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    place = tmp_path_factory.mktemp("silent")
    return {
        "cases": str(convert(place / "cases", questions(2))),
        "ward": str(write_folder(place / "ward", [labelled_case()])),
    }


@pytest.fixture
def exit_code(folders, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def of(command, script):
        arguments = [folders.get(word, word) for word in command.split()]
        server = ModelServer(lambda call: DOCTORS.get(call.model) or script(call))
        with server, pytest.raises(SystemExit) as ended:
            run([*arguments, "--base-url", server.url, "--cache-dir", "cache"])
        return ended.value.code

    return of


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("response", "cause"),
    [(completion("", finish_reason="length"), "Raise --max-tokens"), (error(400, "Prompt too long."), "too long")],
)
def test_the_command_fails_and_names_the_cause(exit_code, capsys, command, response, cause):
    try:
        code = exit_code(command, lambda call: response)
    except CheckFailedError as failure:
        code = failure.exit_code
    assert code == 1
    assert cause in capsys.readouterr().out
