import socket

import pytest
from huggingface_hub import constants

from convert.errors import ConvertError
from convert.hub import download as hub_download
from convert.settings import SourceSettings
from convert.sources.stream import open_source
from tests.source_files import EXPECTED, QUESTIONS, RECORDS, as_lines, as_parquet, essentials, save

MEDQA = "GBaker/MedQA-USMLE-4-options-hf"


def medqa_file(*numbers):
    questions = [QUESTIONS[number] for number in numbers]
    return as_lines(
        {
            "id": "q",
            "sent1": stem,
            "sent2": "",
            **{f"ending{n}": text for n, text in enumerate(options)},
            "label": answer,
        }
        for stem, options, answer in questions
    ).encode()


@pytest.fixture
def medqa(hub):
    return hub.add(
        MEDQA, {"train.json": medqa_file(2, 3), "dev.json": medqa_file(1), "test.json": medqa_file(0)}, tag="v1"
    )


def opened(name="medqa", split=None, **settings):
    return open_source(name, split=split, settings=SourceSettings(**settings))


def test_medqa_comes_with_its_three_splits_and_its_commit(medqa):
    source = opened()
    cases = list(source.cases())
    assert essentials(cases) == EXPECTED
    assert [case.split for case in cases] == ["test", "validation", "train", "train"]
    assert (source.info.hub_id, source.info.hub_revision) == (MEDQA, medqa)


def test_only_the_chosen_split_is_downloaded(medqa):
    (file,) = opened(split="dev").files
    assert [path.name for path in file.path.parent.iterdir()] == ["dev.json"]
    with pytest.raises(ConvertError, match="has no split 'hard'"):
        opened(split="hard")


def test_a_revision_pins_the_rows(hub, medqa):
    hub.add(MEDQA, {"test.json": medqa_file(3)})
    assert essentials(opened(split="test").cases()) == [EXPECTED[3]]
    for revision in ("v1", medqa):
        source = opened(split="test", revision=revision)
        assert (source.info.hub_revision, essentials(source.cases())) == (medqa, [EXPECTED[0]])
    with pytest.raises(ConvertError, match="no revision 'v9'"):
        opened(revision="v9")


@pytest.mark.parametrize("status", [None, 503])
def test_a_hub_that_is_down_is_asked_once_and_the_ways_out_are_named(hub, medqa, status):
    hub.fail("info", status, times=9)
    with pytest.raises(ConvertError, match=r"Cannot reach.*--input.*--sample"):
        opened()
    assert hub.requests == ["info"]


def test_a_silent_hub_is_given_up_whatever_the_clients_own_limits(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 10**9)
    monkeypatch.setattr(hub_download, "PROBE_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(ConvertError, match=r"no answer in time.*--input"):
            opened()


def test_without_the_hub_the_cache_serves_what_it_has_and_nothing_else(hub, medqa, caplog):
    opened(split="test")
    hub.fail("info", 503, times=9)
    source = opened(split="test")
    assert (source.info.hub_revision, essentials(source.cases())) == (medqa, [EXPECTED[0]])
    assert "cached copy" in caplog.text
    for other in ({"split": "train"}, {"split": "test", "revision": "v1"}):
        with pytest.raises(ConvertError, match="--input"):
            opened(**other)


@pytest.mark.parametrize(("status", "cause"), [(429, "limiting your requests"), (401, "HF_TOKEN")])
def test_a_refusal_is_explained(hub, medqa, status, cause):
    hub.fail("info", status)
    with pytest.raises(ConvertError, match=cause):
        opened()


def test_mmlu_takes_a_subject(hub):
    subjects = {"professional_medicine": QUESTIONS[1], "anatomy": QUESTIONS[3]}
    files = {
        f"{subject}/{split}-00000-of-00001.parquet": as_parquet(
            [{"question": stem, "choices": options, "answer": answer}]
        )
        for subject, (stem, options, answer) in subjects.items()
        for split in ("test", "validation", "dev")
    }
    hub.add("cais/mmlu", files)
    assert essentials(opened("mmlu").cases()) == [EXPECTED[1]] * 2
    assert essentials(opened("mmlu", "test", config="anatomy").cases()) == [EXPECTED[3]]
    with pytest.raises(ConvertError, match="no file astrology/"):
        opened("mmlu", config="astrology")


CARD = b"""---
license: cc-by-4.0
configs:
- config_name: easy
  data_files:
  - {split: val, path: easy/**/*.parquet}
- config_name: hard
  data_files:
  - {split: test, path: [hard.jsonl]}
---
"""


def test_any_data_set_is_laid_out_as_its_card_says(hub, tmp_path):
    files = {"easy/0.parquet": as_parquet(RECORDS[:1]), "easy/x/1.parquet": as_parquet(RECORDS[1:2])}
    hub.add("lab/Ward_Cases", {"README.md": CARD, "hard.jsonl": as_lines(RECORDS[2:]).encode(), **files})
    source = opened("hf:lab/Ward_Cases", config="easy")
    assert (source.info.name, source.info.license, source.files[0].split) == ("ward-cases", "CC-BY-4.0", "validation")
    assert essentials(source.cases()) == EXPECTED[:2]
    with pytest.raises(ConvertError, match="--config: easy, hard"):
        opened("hf:lab/Ward_Cases")
    spec = save(tmp_path / "ward.yaml", "name: ward\nhub: {id: lab/Ward_Cases, config: hard}")
    assert essentials(opened(spec).cases()) == EXPECTED[2:]


def test_without_a_card_file_names_give_the_splits(hub):
    lines = as_lines(RECORDS).encode()
    hub.add("lab/cases", {"data/dev.jsonl": lines, "test/part.jsonl": lines, "codes.json": b"{}"})
    assert [(file.path.name, file.split) for file in opened("hf:lab/cases").files] == [
        ("part.jsonl", "test"),
        ("dev.jsonl", "validation"),
    ]


def test_a_data_set_without_data_says_so(hub):
    hub.add("lab/script", {"script.py": b"raise SystemExit"})
    with pytest.raises(ConvertError, match="Loading scripts are not run"):
        opened("hf:lab/script")
    with pytest.raises(ConvertError, match="no data set lab/none"):
        opened("hf:lab/none")
