import pytest
from hypothesis import given
from hypothesis import strategies as st

from convert.diagnoses.rare.matching import find_rare_diseases
from convert.diagnoses.rare.vocabulary import Disease, index_diseases
from convert.text.acronyms import definitions, spelt_out

NAMES = """Sarcoidosis; Histoplasmosis; Turner syndrome; Gaucher disease; Gaucher disease type 2; Gaucher disease type 3
Hemophilia; Hemophilia A; Small cell lung cancer; Hodgkin lymphoma; Hypokalemic periodic paralysis; Marfan syndrome
Trisomy 18 syndrome; Trisomy X; 22q11.2 deletion syndrome; Noma; Cushing disease; Behçet disease; Ichthyosis; MELAS
Glycogen storage disease type 3; Mucopolysaccharidosis type 3A; Alpha-1-antitrypsin deficiency
Postpoliomyelitis syndrome
Squamous cell carcinoma of the pancreas; Adult-onset Still disease; Cystic echinococcosis; Kikuchi-Fujimoto disease
Glycogenosis; Lissencephaly without microcephaly; Microcystic adenoma; Alopecia; Stevens-Johnson syndrome"""
VOCABULARY = index_diseases(
    [
        *(Disease(code, name) for code, name in enumerate(NAMES.replace("\n", "; ").split("; "), 100)),
        Disease(1, "Proximal spinal muscular atrophy", ("SMA", "SMA type 1")),
        Disease(2, "Nephroblastoma", ("Renal embryonic tumor",)),
        Disease(3, "Isolated biliary atresia", kind="Morphological anomaly"),
        Disease(4, "Isolated optic neuritis", kind="Disease"),
        Disease(5, "Muscular tumor", kind="Category"),
        Disease(6, "First disease", ("Shared name syndrome", "Noma")),
        Disease(7, "Second disease", ("Shared name syndrome",)),
    ]
)


def names(diagnosis):
    return [tag.name for tag in find_rare_diseases(diagnosis, VOCABULARY)]


@pytest.mark.parametrize(
    ("diagnosis", "name"),
    [
        ("Cardiac SARCOIDOSIS.", "Sarcoidosis"),
        ("Gaucher’s disease, type III", "Gaucher disease type 3"),
        ("type three Gaucher disease", "Gaucher disease type 3"),
        ("Gaucher disease type 9", "Gaucher disease"),
        ("Gaucher disease 2 years after splenectomy", "Gaucher disease"),
        ("Gaucher disease, type 2 diabetes", "Gaucher disease"),
        ("grade 2 Gaucher disease", "Gaucher disease"),
        ("Mucopolysaccharidosis IIIA", "Mucopolysaccharidosis type 3A"),
        ("Haemophilia A", "Hemophilia A"),
        ("Hemophilia, a bleeding disorder", "Hemophilia"),
        ("Hypokalaemic periodic paralysis", "Hypokalemic periodic paralysis"),
        ("neuro-Behcet's disease", "Behçet disease"),
        ("Behc\u0327et disease", "Behçet disease"),
        ("α1-antitrypsin (AAT) deficiency", "Alpha-1-antitrypsin deficiency"),
        ("severe post-poliomyelitis syndrome", "Postpoliomyelitis syndrome"),
        ("Post-Dengue Stevens-Johnson Syndrome", "Stevens-Johnson syndrome"),
        ("pancreatic squamous cell carcinoma", "Squamous cell carcinoma of the pancreas"),
        ("small-cell carcinoma of the left lung", "Small cell lung cancer"),
        ("AdultOnsetStillsDisease", "Adult-onset Still disease"),
        ("marfan_syndrome", "Marfan syndrome"),
        ("Stevens–Johnson syndrome", "Stevens-Johnson syndrome"),
        ("Mosaic Turner Syndrome", "Turner syndrome"),
        ("Kikuchi-Fujimoto syndrome", "Kikuchi-Fujimoto disease"),
        ("trisomy 18", "Trisomy 18 syndrome"),
        ("MELAS syndrome", "MELAS"),
        ("renal embryonic tumours", "Nephroblastoma"),
        ("hydatid cysts of the spleen", "Cystic echinococcosis"),
        ("biliary atresia", "Isolated biliary atresia"),
        ("Noma", "Noma"),
        ("sarciodosis", "Sarcoidosis"),
        ("histoplasmossis", "Histoplasmosis"),
        ("histoplasmosis-associated pericarditis", "Histoplasmosis"),
        ("Sarcoidosis mimicking histoplasmosis and Hodgkin lymphoma", "Sarcoidosis"),
        ("Sarcoidosis mimics histoplasmosis", "Sarcoidosis"),
        ("Sarcoidosis, negative for histoplasmosis", "Sarcoidosis"),
        ("Sarcoidosis; histoplasmosis was ruled out", "Sarcoidosis"),
        ("Sarcoidosis (histoplasmosis excluded)", "Sarcoidosis"),
        ("not histoplasmosis but sarcoidosis", "Sarcoidosis"),
        ("Sarcoidosis cannot be excluded", "Sarcoidosis"),
        ("ANCA-negative neuropathy in sarcoidosis", "Sarcoidosis"),
        ("Lissencephaly without microcephaly", "Lissencephaly without microcephaly"),
    ],
)
def test_finds_the_disease(diagnosis, name):
    assert names(diagnosis) == [name]


@pytest.mark.parametrize(
    "diagnosis",
    [
        "Trisomy 19",
        "Trisomy 10",
        "11q22.2 deletion syndrome",
        "Glycogen storage disease type IV",
        "Hyperkalemic periodic paralysis",
        "Macrocystic adenoma",
        "Glycogenesis",
        "Marfen syndrome",
        "Cushing syndrome",
        "Melanoma",
        "Non-small cell lung cancer",
        "non Hodgkin's lymphoma",
        "pseudo-Turner syndrome",
        "Parsonage-Turner syndrome",
        "May–Thurner syndrome",
        "Parsonage Turner syndrome",
        "sarcoidosis-like reaction",
        "Marfan syndrome (MFS)-like habitus",
        "a sarcoidosis mimic",
        "Abscess masquerading as histoplasmosis",
        "No evidence of sarcoidosis or histoplasmosis",
        "r/o histoplasmosis",
        "Sarcoidosis (ruled out)",
        "Sarcoidosis, histoplasmosis and Gaucher disease were excluded",
        "Family history of Marfan syndrome",
        "Hemophilia A carrier",
        "acquired hemophilia",
        "SMA",
        "SMA type 1",
        "MELAS",
        "optic neuritis",
        "muscular tumor",
        "Ichthyosis vulgaris",
        "Alopecia areata",
        "Shared name syndrome",
        "Gaucher cells; disease unknown",
        "",
    ],
)
def test_gives_no_tag(diagnosis):
    assert names(diagnosis) == []


def test_a_widespread_disease_is_not_tagged_under_any_name_but_its_rare_form_is():
    entries = [Disease(1, "Tuberculosis", ("Phthisis",)), Disease(2, "Central nervous system tuberculosis")]
    vocabulary = index_diseases(entries)
    assert find_rare_diseases("Renal tuberculosis and phthisis", vocabulary) == ()
    assert [tag.orpha_code for tag in find_rare_diseases("Tuberculous meningitis", vocabulary)] == [2]


def test_each_disease_is_tagged_once_with_the_text_as_written():
    tags = find_rare_diseases("1. Behcet's disease\n2. Sarcoidosis (pulmonary sarcoidosis)", VOCABULARY)
    assert [tag.matched_text for tag in tags] == ["Behcet's disease", "Sarcoidosis"]


@given(
    st.lists(
        st.sampled_from([*NAMES.split(), "non", "(", ")", "-", "IV", "ǅ", "²", "ﬁ", "\u0301"]) | st.text(max_size=3)
    )
)
def test_matched_text_is_always_part_of_the_diagnosis(words):
    diagnosis = " ".join(words)
    assert all(tag.matched_text in diagnosis for tag in find_rare_diseases(diagnosis, VOCABULARY))


def test_an_acronym_is_spelt_out_only_by_its_own_definition():
    text = "A clot lay in the superior mesenteric artery (SMA). Marfan syndrome (FBN1) was known."
    assert (
        spelt_out("SMA thrombosis, FBN1 variant", definitions(text))
        == "superior mesenteric artery thrombosis, FBN1 variant"
    )
