import gzip
import shutil

import pytest

from convert.errors import ConvertError
from tests.articles import NARRATIVE, jats, read, read_as


@pytest.fixture
def folder(tmp_path):
    articles = tmp_path / "articles"
    (articles / "more").mkdir(parents=True)
    (articles / "a.xml").write_text(jats(number=1))
    (articles / "more" / "b.nxml.gz").write_bytes(gzip.compress(jats(number=2).encode()))
    (articles / "more" / "pmc3.txt").write_text(f"A title\n\nCase report\n\n{NARRATIVE}")
    (articles / "figure.jpg").write_bytes(b"\xff\xd8")
    (articles / "._a.xml").write_bytes(b"\0\5")
    return articles


@pytest.mark.parametrize("packing", [None, "gztar", "zip"])
def test_reads_a_folder_or_an_archive(folder, packing):
    path = folder / shutil.make_archive(f"{folder}-packed", packing, folder) if packing else folder
    assert [(case.source_id, case.vignette) for case in read(path)] == [(f"PMC{n}", NARRATIVE) for n in (1, 2, 3)]


def test_reads_an_article_set_and_keeps_what_precedes_a_cut(tmp_path):
    whole = f"<pmc-articleset>{jats(number=1)}{jats(number=2)}</pmc-articleset>"
    assert [case.source_id for case in read_as(tmp_path, whole)] == ["PMC1", "PMC2"]
    first, cut = read_as(tmp_path, whole[:-60])
    assert (first.source_id, cut.reason, cut.broken) == ("PMC1", "broken_xml", True)


def test_reads_a_default_namespace(tmp_path):
    (case,) = read_as(tmp_path, jats().replace("<article ", '<article xmlns="urn:example:jats" '))
    assert (case.source_id, case.vignette) == ("PMC101", NARRATIVE)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [("a.xml", b"", "broken_xml"), ("a.xml", b"<html/>", "not_jats"), ("a.xml.gz", b"plain", "unreadable")],
)
def test_a_bad_file_is_rejected_by_name(tmp_path, name, content, reason):
    (rejected,) = read_as(tmp_path, content, name)
    assert (rejected.reason, rejected.broken) == (reason, True)
    assert rejected.message.startswith(f"{name}: ")


@pytest.mark.parametrize(("name", "message"), [("a.pdf", "holds no articles"), ("a.tar.gz", "cannot be unpacked")])
def test_input_without_articles_is_an_error(tmp_path, name, message):
    with pytest.raises(ConvertError, match=message):
        read_as(tmp_path, b"%PDF", name)


RULE = "=" * 30
BULK_TEXT = f"""
JOURNAL INFORMATION
{RULE}
NLM Title Abbreviation: J Invent Cases

Journal of Invented Cases

ISSN: 0000-0000

ARTICLE INFORMATION
{RULE}
PMCID: PMC101
DOI: 10.5555/101
Subjects: Case Report

Pulmonary sarcoidosis: a case report

First Ann MD, PhD Department of Medicine, A University

https://orcid.org/0000 van Second Bo 2 A Hospital

Corresponding author: Ann First
Publication date: 2025 Jun
Electronic publication date: 2025 Mar 7
License: Free to reuse.
License URL: https://creativecommons.org/licenses/by/4.0/

Keywords: sarcoidosis, cough

{RULE}
Case presentation

{NARRATIVE}

Figure 1. The nodes of sarcoidosis. They were 3 cm wide.
"""


@pytest.mark.parametrize("packing", [None, "gztar", "zip"])
def test_the_bulk_download_gives_each_article_once_from_its_xml(tmp_path, packing):
    for number, suffixes in ((101, ("txt", "xml", "json")), (102, ("txt",))):
        folder = tmp_path / "bulk" / f"PMC{number}.1"
        folder.mkdir(parents=True)
        for suffix in suffixes:
            content = jats(title="From XML") if suffix == "xml" else BULK_TEXT.replace("101", str(number))
            (folder / f"{folder.name}.{suffix}").write_text(content)
    path = tmp_path / (shutil.make_archive(str(tmp_path / "packed"), packing, folder.parent) if packing else "bulk")
    assert [(case.id, case.title[:8]) for case in read(path)] == [
        ("pmc-PMC101-p1", "From XML"),
        ("pmc-PMC102-p1", "Pulmonar"),
    ]


def test_a_bulk_text_file_says_what_its_xml_does(tmp_path):
    (text,), (xml,) = read_as(tmp_path, BULK_TEXT, "PMC101.1.txt"), read_as(tmp_path, jats())
    assert (text.id, text.article, text.license, text.vignette) == (xml.id, xml.article, xml.license, xml.vignette)
    assert [item.value for item in text.metadata] == ["First Ann, van Second Bo", "Journal of Invented Cases"]
    assert text.report.keywords == ("sarcoidosis", "cough")


def test_a_table_of_a_bulk_text_file_gives_a_line_for_each_value_or_a_flag(tmp_path):
    table = "\nTable 1. Blood tests.\n\nTest\tDay 1\tDay 5\t\n Platelets (×109/L)\t88\t140\t\nBoth were repeated.\n"
    (case,) = read_as(tmp_path, BULK_TEXT + table, "a.txt")
    lines = [NARRATIVE, "Platelets (×10^9/L) (Day 1): 88", "Platelets (×10^9/L) (Day 5): 140"]
    assert (case.vignette.splitlines(), case.flags) == (lines, ())
    (merged,) = read_as(tmp_path, BULK_TEXT + table.replace("88\t", ""), "a.txt")
    assert (merged.vignette, merged.flags) == (NARRATIVE, ("incomplete_text",))
