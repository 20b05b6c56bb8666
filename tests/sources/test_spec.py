import pytest

from convert import build_dataset
from convert.errors import ConvertError
from convert.settings import SourceSettings
from convert.sources.registry import known_sources
from convert.sources.stream import open_source
from tests.source_files import EXPECTED, GRID, RECORDS, as_csv, as_lines, essentials, read, save

TABLE = as_csv([["Fall", "Eins, erste", "Zwei", "Drei", "Vier", "Lösung"], *GRID])
SPEC = """\
format_version: 1
name: clinic
license: cc by 4.0
citation: The clinic's teaching file, 2024.
files:
  dev: data/a.csv
  train: [data/b*.csv]
columns:
  vignette: Fall
  options: ["Eins, erste", Zwei, Drei, Vier]
  answer: Lösung
"""


@pytest.fixture
def spec(tmp_path):
    for name in ("a.csv", "b1.csv", "b2.csv"):
        save(tmp_path / "data" / name, TABLE)
    return save(tmp_path / "clinic.yaml", SPEC)


def test_a_spec_names_files_columns_and_credit(spec):
    opened = open_source(spec)
    assert [(file.path.name, file.split) for file in opened.files] == [
        ("a.csv", "validation"),
        ("b1.csv", "train"),
        ("b2.csv", "train"),
    ]
    assert (opened.info.name, opened.info.license) == ("clinic", "CC-BY-4.0")
    assert opened.info.citation == "The clinic's teaching file, 2024."
    assert essentials(opened.cases()) == EXPECTED * 3


def test_the_call_overrides_the_spec(spec):
    assert [file.path.name for file in open_source(spec, split="dev").files] == ["a.csv"]
    opened = open_source(spec, inputs=[spec.parent / "data/b2.csv"], settings=SourceSettings(columns={"answer": ""}))
    assert essentials(opened.cases()) == [(stem, options, None) for stem, options, _ in EXPECTED]
    with pytest.raises(ConvertError, match="It has train, validation"):
        open_source(spec, split="test")


def test_a_spec_as_windows_or_a_web_page_leaves_it(spec):
    text = SPEC.replace("name: ", "name:\u00a0").replace(": 1", ': "1"').replace("data/a", "data\\a")
    save(spec, text.replace("\n", "\r\n").encode("cp1252"))
    assert essentials(read(spec)) == EXPECTED * 3


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format_version: 1", "format_version: 2\nnovelty: 1", "Upgrade medconvert"),
        ("name: clinic\n", "", "`name` is missing"),
        ("name: clinic", "name: ../clinic", "letters, digits"),
        ("license:", "licence:", "`licence` is not a key.*license"),
        ("vignette:", "stem:", "`columns.stem` is not a key.*vignette"),
        ("  answer:", "\tanswer:", "clinic.yaml, line 11: not valid YAML"),
        ("b*.csv", "c*.csv", r"c\*\.csv does not exist"),
        (SPEC, "- a list", "not a source spec"),
    ],
)
def test_a_faulty_spec_says_where(spec, old, new, cause):
    with pytest.raises(ConvertError, match=cause):
        open_source(save(spec, SPEC.replace(old, new)))


PLUGIN = """
from pathlib import Path

def rows(path):
    for line in path.read_text().splitlines():
        story, verdict = line.split(" => ")
        yield {"story": story, "answer": verdict}

WARD = {"license": "MIT", "columns": {"vignette": "story"}, "rows": rows}
CLINIC = Path(__file__).with_name("clinic.yaml")
"""


@pytest.fixture
def plugins(spec, monkeypatch):
    module = f"plugin_{spec.parent.name}"
    entries = f"ward = {module}:WARD\nclinic = {module}:CLINIC\nlost = {module}:LOST\nmedqa = {module}:WARD\n"
    save(spec.parent / f"{module}.py", PLUGIN)
    save(spec.parent / "ward-1.0.dist-info/METADATA", "Name: ward\nVersion: 1.0\n")
    save(spec.parent / "ward-1.0.dist-info/entry_points.txt", f"[medconvert.sources]\n{entries}")
    monkeypatch.syspath_prepend(spec.parent)


def test_a_plugin_gives_plain_mappings_or_a_spec(plugins, tmp_path):
    (case,) = read(save(tmp_path / "notes.txt", "A man has a hot, swollen toe. => Gout"), "ward")
    assert (case.source, case.vignette, case.answer) == ("ward", "A man has a hot, swollen toe.", "Gout")
    assert (case.license, case.place) == ("MIT", "notes.txt, record 1")
    assert essentials(open_source("clinic").cases()) == EXPECTED * 3


def test_a_failing_plugin_is_named_and_hides_no_other_source(plugins, tmp_path, caplog):
    with pytest.raises(ConvertError, match=r"The source ward .* failed on notes\.txt"):
        read(save(tmp_path / "notes.txt", "no arrow"), "ward")
    known = {info.name: info for info in known_sources()}
    assert {"ward", "clinic"} <= known.keys() and known["medqa"].hub_id
    assert "The source lost" in caplog.text


def test_a_spec_and_its_files_may_be_named_from_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    save(tmp_path / "data" / "a.jsonl", as_lines(RECORDS))
    save(tmp_path / "specs" / "ward.yaml", "name: ward\nfiles: ~/data/*.jsonl")
    summary = build_dataset("~/specs/ward.yaml", to="interactive", out=tmp_path / "out")
    assert summary.manifest.counts.read == len(RECORDS)
