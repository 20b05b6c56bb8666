"""What stops a folder before anything is sent."""

import json
import shutil

import pytest
import yaml

from convert.api.publish import publish_dataset
from convert.auditing.outcomes import audit_folder
from convert.dataset.folder import read_rows
from convert.dataset.hashing import hash_file
from convert.errors import CheckFailedError, ConvertError
from convert.settings import CaseSettings
from tests.small_conversions import convert, convert_articles, convert_own_file, first_row, questions, rewrite

SHARD = "interactive/test-00000-of-00001.parquet"


@pytest.fixture(params=[False, True], ids=["real", "dry"])
def refusal(request, hub):
    def message(folder):
        with pytest.raises(CheckFailedError) as failure:
            publish_dataset(folder, "lab/cases", version="1.0.0", dry_run=request.param)
        assert hub.requests == []
        return str(failure.value)

    return message


@pytest.fixture
def folder(tmp_path):
    return convert(tmp_path / "cases", questions(3))


def edit_manifest(folder, edit):
    manifest = json.loads((folder / "manifest.json").read_text())
    edit(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda shard: shard.unlink(), "is missing"),
        (lambda shard: shard.write_bytes(shard.read_bytes()[:-9]), "has changed"),
        (lambda shard: shutil.copy(shard, shard.with_name("test-copy.parquet")), "is not in the manifest"),
    ],
)
def test_files_must_match_the_manifest(refusal, folder, damage, cause):
    damage(folder / SHARD)
    assert cause in refusal(folder)


def test_every_config_must_load(refusal, folder):
    content = (folder / SHARD).read_bytes()
    (folder / SHARD).write_bytes(content[:4] + bytes(200) + content[204:])
    edit_manifest(folder, lambda manifest: manifest["files"].update({SHARD: dict(hash_file(folder / SHARD))}))
    assert "config interactive does not load" in refusal(folder)


def test_the_rows_must_be_those_that_the_manifest_hashes(refusal, folder):
    edit_manifest(folder, lambda manifest: manifest["targets"]["interactive"]["test"].update(row_hash="0" * 64))
    assert "does not give the rows in the manifest" in refusal(folder)


def test_an_empty_conversion(refusal, tmp_path):
    assert "holds no cases" in refusal(convert(tmp_path / "cases", [{**questions(1)[0], "question": ""}]))


def disagreeing_key(row):
    row["answer_key"] = "B"


def test_audit_errors(refusal, folder):
    message = refusal(rewrite(folder, first_row(disagreeing_key)))
    assert next(read_rows(folder, "interactive"))["id"] in message
    assert "--corrections" in message


def test_a_waived_audit_error_passes(hub, folder, tmp_path):
    (error,) = (f for f in audit_folder(rewrite(folder, first_row(disagreeing_key))) if f.severity == "error")
    corrections = tmp_path / "corrections.yaml"
    waiver = {"reason": "Checked.", "waive": {error.check: "Both answers are accepted."}}
    corrections.write_text(yaml.safe_dump({"format_version": 1, "cases": {error.case_id: waiver}}))
    waived = convert(tmp_path / "waived", questions(3), case_settings=CaseSettings(corrections=corrections))

    summary = publish_dataset(rewrite(waived, first_row(disagreeing_key)), "lab/cases", version="1.0.0")

    assert (summary.status, summary.audit_waived) == ("published", 1)


@pytest.mark.parametrize("license", [None, "Our hospital's terms"])
def test_an_unknown_licence_names_the_flag_that_declares_one(refusal, tmp_path, license):
    message = refusal(convert_own_file(tmp_path / "cases", questions(2), license))
    assert "(terms not known): 2" in message
    assert "--license CC-BY-4.0" in message


def test_no_derivatives_names_a_way_out_that_works(hub, tmp_path):
    articles = ["by/4.0", "by-nc-nd/4.0", "by-nc-sa/3.0"]
    with pytest.raises(CheckFailedError, match=r"CC-BY-NC-ND-4\.0 \(.*no derivatives\): 1") as failure:
        publish_dataset(convert_articles(tmp_path / "cases", articles), "lab/cases", version="1.0.0")
    words = str(failure.value).split()
    allowed = [words[at + 1] for at, word in enumerate(words) if word == "--allow-license"]

    folder = convert_articles(tmp_path / "cases", articles, case_settings=CaseSettings(allow_licenses=allowed))

    assert publish_dataset(folder, "lab/cases", version="1.0.0").cases == 2
    card = hub.repositories["lab/cases"].files()["README.md"].decode()
    assert "**Non-commercial:**" in card
    assert "**Share alike:**" in card


@pytest.mark.parametrize("version", ["1.0", "one", "1.0.0-rc1", "01.0.0", ""])
def test_a_wrong_version(folder, version):
    with pytest.raises(ConvertError, match="is not a version"):
        publish_dataset(folder, "lab/cases", version=version, dry_run=True)


@pytest.mark.parametrize("name", ["cases", "lab/cases@v1.0.0", "lab/my cases", "a/b/c", "lab/a--b"])
def test_a_wrong_repository_name(folder, name):
    with pytest.raises(ConvertError, match="Write OWNER/NAME"):
        publish_dataset(folder, name, version="1.0.0", dry_run=True)
