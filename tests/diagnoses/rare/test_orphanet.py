import pytest

from convert.diagnoses.rare import orphanet
from convert.diagnoses.rare.matching import find_rare_diseases
from convert.diagnoses.rare.orphanet import load_vocabulary
from convert.errors import ConvertError
from tests.nomenclature import disorder, nomenclature


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(orphanet, "user_cache_path", lambda name: tmp_path / "cache")
    return tmp_path / "cache" / "orphanet"


@pytest.fixture
def copy(tmp_path, cache):
    path = tmp_path / "en_product1.xml"
    path.write_bytes(nomenclature(disorder(7, "Quill disease", "Feather fever", group="Subtype of disorder")))
    return path


def tags(diagnosis, path):
    return [(tag.orpha_code, tag.name, tag.level) for tag in find_rare_diseases(diagnosis, load_vocabulary(path)[0])]


def test_reads_names_synonyms_level_and_release(copy):
    info = load_vocabulary(copy)[1]
    assert tags("feather fever", copy) == [(7, "Quill disease", "subtype")]
    assert (info.release, info.diseases, info.embedded) == ("2031-07-01", 1, False)
    assert "CC BY 4.0" in info.credit


def test_skips_inactive_entries_and_nested_disorders(copy):
    flagged = '<DisorderFlagList><DisorderFlag id="{}"/></DisorderFlagList>'.format
    nested = "<Association><Disorder><OrphaCode>9</OrphaCode><Name>Nested fever</Name></Disorder></Association>"
    copy.write_bytes(
        nomenclature(
            disorder(1, "OBSOLETE: Old fever", "Former fever"),
            disorder(2, "NON RARE IN EUROPE: Common fever", "Usual fever"),
            disorder(3, "Flagged fever", extra=flagged(495)),
            disorder(4, "Live fever", extra=flagged(475) + nested),
        )
    )
    diagnosis = "old fever, former fever, usual fever, flagged fever, nested fever, live fever"
    assert tags(diagnosis, copy) == [(4, "Live fever", "disorder")]


def test_the_index_is_made_once_and_again_when_the_rules_change(copy, monkeypatch):
    indexed = []
    index = orphanet.index_diseases
    monkeypatch.setattr(orphanet, "index_diseases", lambda diseases: indexed.append(1) or index(diseases))
    assert tags("Quill disease", copy) == tags("Quill disease", copy)
    assert len(indexed) == 1
    monkeypatch.setattr(orphanet, "_rules_digest", lambda: "other rules")
    load_vocabulary(copy)
    assert len(indexed) == 2


def test_a_changed_file_is_not_answered_from_the_cache(copy):
    load_vocabulary(copy)
    copy.write_bytes(nomenclature(disorder(8, "Quill disease")))
    assert tags("Quill disease", copy) == [(8, "Quill disease", "disorder")]


@pytest.mark.parametrize("damage", ['{"rules": ', "[]", "{}"])
def test_a_damaged_index_is_replaced(copy, cache, damage):
    load_vocabulary(copy)
    (index,) = cache.iterdir()
    index.write_text(damage)
    assert tags("Quill disease", copy)
    assert "Quill" in index.read_text()


def test_works_where_the_cache_cannot_be_written(copy, cache):
    cache.parent.write_text("a file in the folder's place")
    assert tags("Quill disease", copy)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not complete XML"),
        (nomenclature(disorder(1, "Quill disease"))[:-9], "not complete XML"),
        (b"<html/>", "no active Orphanet disorders"),
        (nomenclature(disorder(1, "Maladie")).replace(b'"en"', b'"fr"'), "English names"),
    ],
)
def test_a_wrong_file_is_named_with_its_remedy(copy, content, cause):
    copy.write_bytes(content)
    with pytest.raises(ConvertError, match=f"en_product1.xml .*{cause}.*convert fetch orphanet"):
        load_vocabulary(copy)


def test_a_missing_file_is_an_error_and_no_fallback(tmp_path):
    with pytest.raises(ConvertError, match="No such file"):
        load_vocabulary(tmp_path / "absent.xml")


def test_the_default_is_the_embedded_names():
    info = load_vocabulary(None)[1]
    assert info.embedded
    assert info.diseases > 4000
    assert tags("Marfan's syndrome", None) == [(558, "Marfan syndrome", None)]


def test_reads_a_cut_of_the_official_file(real_data, cache):
    assert tags("Alexander disease", real_data / "orphanet/en_product1_two_entries.xml") == [
        (58, "Alexander disease", "disorder")
    ]
