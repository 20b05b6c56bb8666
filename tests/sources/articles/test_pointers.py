import pytest

from convert.case import Case
from convert.sources.articles.document import Paragraph
from convert.sources.articles.vignette import with_narrative


def vignette_of(paragraphs):
    return with_narrative(Case(id="a", source="a", source_id="a", vignette=""), paragraphs).vignette


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("CT showed a mass (Fig. 1A, B).", "CT showed a mass."),
        ("CT showed a mass (Figures 2(a)–2(c)) and fluid [Figure 3].", "CT showed a mass and fluid."),
        ("CT showed a mass (white arrow, Fig 1b; see also Supplementary Table S2).", "CT showed a mass."),
        ("Sodium was low (121 mmol/L; Table 1).", "Sodium was low (121 mmol/L)."),
        ("CT showed a mass, as shown in Figure 4.", "CT showed a mass."),
        ("As seen in Figure 4, the mass was round.", "The mass was round."),
        ("Sodium was low, and the other results are given in Table 1.", "Sodium was low."),
        ("He limped. The pedigree is shown in Figure 1E. Table 2 lists the drugs.", "He limped."),
        ("The scan was clear () and so was the film (Fig. ).", "The scan was clear and so was the film."),
        ("He met the criteria [4, 7-9].", "He met the criteria."),
        ("As can be seen in Fig. 2 a 4 cm cyst was found.", "A 4 cm cyst was found."),
        ("He limped. Lee et al. saw this twice.", "He limped."),
    ],
)
def test_removes_what_points_outside(text, expected):
    assert vignette_of([Paragraph((), text)]) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Potassium was 5.9 mmol/L [3-5] and the count 14 [4-11].",
        "Images 2 months later showed three mitotic figures.",
        "The table 30 degrees head-up was tolerated, and a figure 8 suture held.",
        "The Coombs test was (-) and the urine protein (+).",
    ],
)
def test_keeps_what_only_looks_like_a_pointer(text):
    assert vignette_of([Paragraph((), text)]) == text
