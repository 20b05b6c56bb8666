import pytest

from convert.case import Article
from convert.sources.articles.patients import is_about_animal
from tests.articles import NARRATIVE, jats, read_as, section

REVIEW = 'Sarcoidosis is a granulomatous disease that can affect any organ [<xref ref-type="bibr">1</xref>].'
SECOND = "A 62-year-old man presented with fever. His temperature was 39 °C."


def vignette(tmp_path, body, **parts):
    (case,) = read_as(tmp_path, jats(body, **parts))
    return case.vignette


def test_keeps_the_ids_date_and_licence(tmp_path):
    (case,) = read_as(tmp_path, jats())
    assert (case.id, case.source_id, case.license) == ("pmc-PMC101-p1", "PMC101", "CC-BY-4.0")
    assert case.article == Article("PMC101", "10.5555/101", "Pulmonary sarcoidosis: a case report", "2025-03-07")


def test_credits_the_authors_and_no_editor(tmp_path):
    people = "".join(
        f'<contrib contrib-type="{role}"><name><surname>{name}</surname><given-names>A</given-names></name></contrib>'
        for role, name in (("author", "First"), ("author", "Second"), ("editor", "Third"))
    )
    (case,) = read_as(tmp_path, jats(meta=f"<contrib-group>{people}</contrib-group>"))
    assert [(item.key, item.value) for item in case.metadata] == [("authors", "A First, A Second")]


@pytest.mark.parametrize(
    ("dates", "published"),
    [
        (["<year>2020</year>", "<day>3</day><month>1</month><year>2020</year>"], "2020-01-03"),
        (["<month>Feb</month><year>2021</year>", "<day>9</day><month>12</month><year>2020</year>"], "2020-12-09"),
        (["<month>Feb</month><year>2021</year>"], "2021-02"),
        (["<season>Spring</season>"], None),
    ],
)
def test_takes_the_earliest_date(tmp_path, dates, published):
    (case,) = read_as(tmp_path, jats(meta="".join(f"<pub-date>{date}</pub-date>" for date in dates)))
    assert case.article.published == published


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Shared under the Creative Commons Attribution License, which permits any use.", "LicenseRef-CC-BY"),
        ("Under the Creative Commons Attribution 4.0 International licence, even for non-commercial use.", "CC-BY-4.0"),
        ("Creative Commons Attribution‐NonCommercial‐NoDerivs License.", "LicenseRef-CC-BY-NC-ND"),
        ("Creative Commons Attribution-Noncommercial-Share Alike 3.0 Unported applies.", "CC-BY-NC-SA-3.0"),
        ("Open under the CC BY-NC 4.0 license.", "CC-BY-NC-4.0"),
        (
            "See creativecommons.org/licenses/by-nd/2.0. Data: creativecommons.org/publicdomain/zero/1.0/",
            "CC-BY-ND-2.0",
        ),
        ("Dedicated to the public domain under CC0.", "CC0-1.0"),
        ("All rights reserved.", None),
    ],
)
def test_reads_a_licence_stated_in_prose(tmp_path, statement, expected):
    (case,) = read_as(tmp_path, jats(permissions=f"<license><license-p>{statement}</license-p></license>"))
    assert case.license == expected


@pytest.mark.parametrize("heading", ["Case Report", "2. CASE PRESENTATION", "Observation", "Case 1", "Our experience"])
def test_finds_the_narrative_under_any_heading(tmp_path, heading):
    announcement = "We describe a 47-year-old woman with this disease."
    body = section("Introduction", REVIEW, announcement) + section(heading, NARRATIVE) + section("Discussion", REVIEW)
    assert vignette(tmp_path, body, meta=f"<abstract>{section('Case presentation', SECOND)}</abstract>") == NARRATIVE


def test_finds_a_narrative_without_headings(tmp_path):
    assert vignette(tmp_path, f"<p>{REVIEW}</p><p>{NARRATIVE}</p><p>{REVIEW}</p><p>She is well.</p>") == NARRATIVE


def test_a_case_goes_on_in_sibling_sections(tmp_path):
    body = (
        section("Case", SECOND)
        + section("Family history", "Unremarkable.")
        + section("Treatment", "He was given ceftriaxone for ten days. He gave consent for publication.")
        + section("Ethics statement", "The board approved this report.")
        + section("Review of published cases", "One patient was a 9-year-old boy.")
    )
    assert (
        vignette(tmp_path, body) == f"{SECOND}\nFamily history: Unremarkable.\nHe was given ceftriaxone for ten days."
    )


def test_leaves_out_markup_citations_and_captions(tmp_path):
    text = (
        '<text><SENT><plain>A 30-year-old man had a rash [<xref ref-type="bibr">2</xref>, '
        '<xref ref-type="bibr">3</xref>]'
        ' (<xref ref-type="fig">Figure 1</xref>).<sup>4,5</sup> </plain></SENT></text>'
        "<fig><caption><p>The rash.</p></caption></fig>Platelets were 90 × 10<sup>9</sup>/L and CD4 80/mm<sup>3</sup>."
    )
    expected = "A 30-year-old man had a rash. Platelets were 90 × 10^9/L and CD4 80/mm3."
    assert vignette(tmp_path, f"<SecTag>{section('Case', text)}</SecTag>") == expected


def table(name, caption, *rows):
    head = "".join(f"<th>{cell}</th>" for cell in rows[0])
    body = "".join("<tr>" + "".join(f"<td>{cell}</td>" for cell in row) + "</tr>" for row in rows[1:])
    return (
        f'<table-wrap id="{name}"><caption><p>{caption}</p></caption>'
        f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></table-wrap>"
    )


def test_keeps_lab_tables_where_they_are_cited_and_drops_literature_tables(tmp_path):
    floats = table(
        "t1",
        "Blood tests",
        ("Test", "Result", "Day 3", "Unit", "Normal range"),
        ("Sodium", "121", "133", "mmol/L", "135-145"),
    ) + table("t2", "Laboratory results of reported cases", ("Author", "Sodium"), ("Lee", "119"))
    text = (
        'A 30-year-old man was drowsy. Blood was drawn (<xref ref-type="table" rid="t1">Table 1</xref>). '
        'He recovered (Table <xref ref-type="table" rid="t2">2</xref>).'
    )
    assert vignette(tmp_path, section("Case", text), floats=floats).splitlines() == [
        "A 30-year-old man was drowsy. Blood was drawn.",
        "Sodium: 121 mmol/L (reference range 135-145)",
        "Sodium (Day 3): 133 mmol/L (reference range 135-145)",
        "He recovered.",
    ]


@pytest.mark.parametrize(
    "body",
    [
        section("Case 1", NARRATIVE) + section("Case 2", SECOND),
        section("Cases", section("Patient A", NARRATIVE), section("Patient B", SECOND)) + section("Results", "He did."),
        section("Case reports", f"Case one: {NARRATIVE} Case two: {SECOND}"),
        section("Case reports", NARRATIVE, SECOND, "Both patients went home."),
    ],
)
def test_a_series_gives_a_case_for_each_patient(tmp_path, body):
    cases = read_as(tmp_path, jats(body))
    assert [(case.id, case.vignette) for case in cases] == [("pmc-PMC101-p1", NARRATIVE), ("pmc-PMC101-p2", SECOND)]


@pytest.mark.parametrize(
    "text",
    [
        "A 2-day-old boy was floppy. He was born to a 31-year-old woman.",
        "A 50-year-old man had a transplant. The donor was a 22-year-old woman.",
        "A 44-year-old horse trainer was bitten by a dog, and his hand swelled.",
        "A 19-year-old female presented with a bite. The cat was a stray.",
    ],
)
def test_other_people_and_animals_in_the_story_change_nothing(tmp_path, text):
    assert vignette(tmp_path, section("Case", text)) == text


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        ({"body": section("Case", "A 6-year-old female spayed beagle was presented with vomiting.")}, "animal"),
        ({"body": section("Case", "An adult mare was found lame. The patient was sedated.")}, "animal"),
        ({"body": section("Cases", "Five adult sheep were found weak. The patient was drenched.")}, "animal"),
        ({"title": "Rabies in a heifer", "body": section("Case", "In May the patient stopped grazing.")}, "animal"),
        ({"body": section("Methods", "We enrolled 80 patients aged 18 to 65 years.")}, "no_patient"),
        ({"body": section("Case study", "The clinic adopted a new rota in May.")}, "no_patient"),
        ({"title": "Sarcoidosis in three sisters"}, "multiple_patients"),
        ({"body": ""}, "no_full_text"),
    ],
)
def test_rejects_with_a_reason(tmp_path, parts, reason):
    (rejected,) = read_as(tmp_path, jats(**parts))
    assert (rejected.reason, rejected.broken) == (reason, False)


def test_an_entity_never_opens_another_file(tmp_path):
    secret = tmp_path / "private.dat"
    secret.write_text("private words")
    doctype = f'<!DOCTYPE article SYSTEM "absent.dtd" [<!ENTITY own SYSTEM "{secret.as_uri()}">]>'
    (case,) = read_as(tmp_path, doctype + jats(section("Case", "A 30-year-old man had 2&ndash;3 fits&own;.")))
    assert (case.vignette, case.flags) == ("A 30-year-old man had 2–3 fits[…].", ("incomplete_text",))


@pytest.mark.parametrize("title", ["Cellulitis from a cat", "Myositis of a calf", "Sepsis after the bite of a dog"])
def test_an_animal_in_the_title_does_not_outweigh_a_person(title):
    assert not is_about_animal("A 52-year-old male presented with a swollen leg.", title)
