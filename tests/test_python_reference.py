"""docs/python.md gives the signatures that the code has, and its examples run."""

import ast
import dataclasses
import inspect
import re
import typing
from pathlib import Path

import pytest
from pydantic import BaseModel

import convert

PAGE = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
BLOCKS = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
EXAMPLES = [block for block in BLOCKS if block.startswith("from convert import")]
SHOWN = {node.name: node for block in BLOCKS if block not in EXAMPLES for node in ast.parse(block).body}
# The page links to the description of their stored form, or has no fields to show.
DESCRIBED_IN_PROSE = {"Counts", "Manifest", "Transcript", "ConvertError", "CheckFailedError"}


def simplified(text):
    """Types as the page writes them: no modules, `str` for a Literal, `Path` for a PathLike, and `|` for unions."""
    text = re.sub(r"\b(?:[a-z_]+\.)+(?=[A-Za-z])", "", text)
    text = re.sub(r"Literal\[[^]]*]", "str", text).replace("PathLike[str]", "Path")
    text = re.sub(r"Optional\[(\w+)]", r"\1 | None", text)
    return re.sub(r"Union\[str, (\w+\[str])]", r"str | \1", text).replace("<factory>", "{}")


def bare(field):
    """Without what the command line adds to a setting's type."""
    is_annotated = typing.get_origin(field.annotation) is typing.Annotated
    return field.replace(annotation=typing.get_args(field.annotation)[0]) if is_annotated else field


def stub_of_function(function):
    return f"def {function.__name__}{simplified(str(inspect.signature(function)))}: ..."


def stub_of(name):
    public = getattr(convert, name)
    if inspect.isfunction(public):
        return stub_of_function(public)
    if dataclasses.is_dataclass(public) or issubclass(public, BaseModel):
        members = [simplified(str(bare(field))) for field in inspect.signature(public).parameters.values()]
    else:
        methods = [method for key, method in vars(public).items() if key == "__init__" or not key.startswith("_")]
        members = [stub_of_function(method) for method in methods if inspect.isfunction(method)]
    return "\n    ".join([f"class {name}:", *members])


def test_every_public_name_is_there():
    assert SHOWN.keys() | DESCRIBED_IN_PROSE >= set(convert.__all__)
    assert [name for name in DESCRIBED_IN_PROSE if f"`{name}`" not in PAGE] == []


@pytest.mark.parametrize("name", SHOWN)
def test_the_signature_is_the_codes(name):
    assert ast.unparse(SHOWN[name]) == ast.unparse(ast.parse(stub_of(name)))


def test_the_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for example in EXAMPLES:
        exec(example, {})
    built, accuracy = capsys.readouterr().out.splitlines()
    assert built == "out/sample 19 ()"
    assert 0 < float(accuracy) < 1
