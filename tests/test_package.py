"""What is installed, what is public, and what importing it costs."""

import ast
import pkgutil
import shlex
import subprocess
import sys
import tomllib
from collections import Counter
from pathlib import Path

import pytest

import convert

ROOT = Path(__file__).parents[1]
HEAVY = {"datasets", "huggingface_hub", "lxml", "numpy", "openai", "pandas", "pyarrow", "ray", "spacy"}


def test_pyproject_lists_every_package():
    setuptools = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["tool"]["setuptools"]
    found = {
        ".".join([package, *file.parent.relative_to(ROOT / folder).parts])
        for package, folder in setuptools["package-dir"].items()
        for file in (ROOT / folder).rglob("*")
        if file.is_file() and file.parent.name != "__pycache__"
    }
    assert sorted(setuptools["packages"]) == sorted(found)


def test_only_the_public_names_are_listed():
    assert set(dir(convert)) == {*convert.__all__, "__version__"}


def test_every_public_name_resolves():
    assert [getattr(convert, name).__name__ for name in convert.__all__] == convert.__all__


def test_an_unknown_name_is_an_attribute_error():
    assert not hasattr(convert, "build_datasets")


def test_type_checkers_see_each_name_where_it_is_loaded_from():
    module = ast.parse(Path(convert.__file__).read_text(encoding="utf-8"))
    (block,) = (node for node in module.body if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING")
    imported = {alias.name: line.module.removeprefix("convert.") for line in block.body for alias in line.names}
    assert imported == convert._HOMES


def test_no_public_name_is_also_a_module():
    """Importing the module would replace the name."""
    modules = {module.name for module in pkgutil.iter_modules(convert.__path__)} | {"cards", "schemas"}
    assert modules.isdisjoint(convert.__all__)


@pytest.mark.parametrize("call", ["-c 'import convert'", "-m convert --help", "-m convert build --help"])
def test_importing_and_help_load_no_heavy_library(call):
    command = [sys.executable, "-X", "importtime", *shlex.split(call)]
    timings = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in timings.splitlines()}
    assert "convert" in loaded
    assert HEAVY.isdisjoint(loaded)


def test_no_two_classes_share_a_name():
    trees = [ast.parse(path.read_text(encoding="utf-8")) for path in Path(convert.__file__).parent.rglob("*.py")]
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1 and not name.startswith("_")] == []


def test_reading_a_folder_does_not_load_the_lexicon():
    code = "import sys; from convert.api import diff, export, publish; sys.exit('lemminflect' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
