import textwrap

import pytest

from tests.articles import NARRATIVE, read_as

BLOCKS = [
    "Crohn’s disease: a case report",
    "Background",
    "It is rare.",
    "Case presentation",
    "A 47-year-old woman had a cough.",
    "Conclusions",
    "Think of it.",
    "Keywords: cough; hilar nodes",
    "1. Introduction",
    "The disease is found worldwide [1].",
    "2. Case presentation",
    NARRATIVE,
    "3. Discussion",
    "Steroids are the usual treatment [2].",
]
ARTICLE = "\n\n".join(BLOCKS)


@pytest.mark.parametrize(
    "content",
    [
        ARTICLE,
        ARTICLE.replace("\n", "\r\n").encode("utf-8-sig"),
        ARTICLE.encode("utf-16"),
        ARTICLE.encode("cp1252"),
        "\n".join(BLOCKS),
        "\n\n".join(textwrap.fill(block, 62) for block in BLOCKS),
    ],
    ids=["clean", "notepad", "utf-16", "cp1252", "no-blank-lines", "wrapped"],
)
def test_leaves_out_the_abstracts_copy_however_the_file_was_saved(tmp_path, content):
    (case,) = read_as(tmp_path, content, "report 7.txt")
    assert " ".join(case.vignette.split()) == NARRATIVE
    assert (case.source_id, case.article.title, case.license) == ("report 7", BLOCKS[0], None)
    assert case.report.keywords == ("cough", "hilar nodes")


def test_parts_glued_paragraphs_headings_and_citations(tmp_path):
    text = "A 9-year-old boy limped.12 He was well.InvestigationsThe count was 14 × 109/L.The variant was p.Gly12Asp."
    (case,) = read_as(tmp_path, f"Title\n\nCase\n\n{text}", "a.txt")
    assert case.vignette.splitlines() == [
        "A 9-year-old boy limped. He was well.",
        "The count was 14 × 10^9/L.",
        "The variant was p.Gly12Asp.",
    ]


def test_the_next_headings_number_is_no_part_of_the_last_sentence(tmp_path):
    (case,) = read_as(
        tmp_path, "Title\n\nCase\n\nA 9-year-old boy limped. He was lost to follow-up.3\n\nDiscussion", "a.txt"
    )
    assert case.vignette.endswith("follow-up.")


def test_parts_a_series_whose_labels_are_glued(tmp_path):
    text = "Case 1A 9-year-old boy limped. He recovered.Case 2An 11-year-old girl fell. She limped."
    cases = read_as(tmp_path, f"Title\n\nCase presentation\n\n{text}", "a.txt")
    assert [case.vignette[:15] for case in cases] == ["A 9-year-old bo", "An 11-year-old "]


def test_a_bare_narrative_has_no_title(tmp_path):
    (case,) = read_as(tmp_path, NARRATIVE, "a.txt")
    assert (case.vignette, case.article.title) == (NARRATIVE, None)


def test_reads_the_licence_and_doi(tmp_path):
    notice = "\n\nCopyright\n\nThis article is distributed under the CC BY-NC 4.0 licence.\ndoi: 10.5555/abc.1"
    (case,) = read_as(tmp_path, ARTICLE + notice, "PMC7.txt")
    assert (case.license, case.article.doi, case.article.pmcid) == ("CC-BY-NC-4.0", "10.5555/abc.1", "PMC7")
