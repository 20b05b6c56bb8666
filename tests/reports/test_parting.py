import pytest

from convert.reports.parting import evidence_in
from tests.reports.told_reports import askable, report

LEAD = "A 40-year-old man presented with pain. Examination showed a tender lesion."


@pytest.mark.parametrize(
    ("diagnosis", "sentence", "evidence"),
    [
        (
            "Pheochromocytoma",
            "MRI showed a 5-cm adrenal mass, consistent with pheochromocytoma.",
            "MRI showed a 5-cm adrenal mass.",
        ),
        (
            "Listeria monocytogenes meningitis",
            "Two blood cultures grew Listeria monocytogenes after 18 hours.",
            "Two blood cultures grew an organism after 18 hours.",
        ),
        (
            "Hepatocellular carcinoma (HCC)",
            "CT showed a 3 cm HCC in the left lobe.",
            "CT showed a 3 cm lesion in the left lobe.",
        ),
        (
            "Sarcoidosis",
            "CT showed enlarged hilar nodes, findings that were highly suggestive of sarcoidosis.",
            "CT showed enlarged hilar nodes.",
        ),
        (
            "Schwannoma",
            "Biopsy confirmed a schwannoma composed of palisading spindle cells.",
            "Biopsy showed palisading spindle cells.",
        ),
        (
            "Splenic pseudoaneurysm",
            "CT showed a 4-cm pseudo-aneurysm beside the spleen.",
            "CT showed a 4-cm lesion beside the spleen.",
        ),
        (
            "Autoimmune hemolysis",
            "The diagnosis of hemolysis was based on a positive Coombs test.",
            "Findings included a positive Coombs test.",
        ),
        (
            "Methemoglobinemia",
            "Co-oximetry showed a methemoglobin level of 31%, confirming methaemoglobinaemia.",
            "Co-oximetry showed a methemoglobin level of 31%.",
        ),
        (
            "Gout",
            "Given the suspicion of gout, uric acid was measured at 9 mg/dL.",
            "Uric acid was measured at 9 mg/dL.",
        ),
        ("Gout", "Uric acid was 9 mg/dL, for which allopurinol was started.", "Uric acid was 9 mg/dL."),
    ],
)
def test_the_evidence_stays_and_the_verdict_goes(diagnosis, sentence, evidence):
    case = report(f"{LEAD} {sentence}", diagnosis)
    assert askable(case)[-1] == evidence
    assert case.facts[-1].visibility == "withheld"
    assert [fact.id for fact in case.facts] == list(range(len(case.facts)))
    assert "unverified_fact" not in case.flags


@pytest.mark.parametrize(
    "sentence",
    [
        "CT showed no nodes suggestive of lymphoma.",
        "CT showed changes typical of lymphoma.",
        "These findings were consistent with lymphoma.",
        "CT showed hepatic and splenic lymphoma.",
        "CT showed either a cyst or a lymphoma.",
    ],
)
def test_what_cannot_be_parted_is_withheld(sentence):
    assert askable(report(f"{LEAD} {sentence}", "Lymphoma")) == askable(report(LEAD, "Lymphoma"))


def test_one_word_does_not_hide_a_list():
    wordings = evidence_in("Tests for HIV, syphilis, EBV and CMV were negative.", lambda text: "syphilis" in text, None)
    assert wordings[0] == "Tests for HIV, EBV and CMV were negative."


def test_the_evidence_does_not_point_at_the_verdict():
    case = report(f"{LEAD} MRI showed a 5-cm adrenal mass, consistent with pheochromocytoma.", "Pheochromocytoma")
    assert [span.of(case.vignette) for span in case.known_facts[-1].spans] == ["MRI showed a 5-cm adrenal mass"]


def test_a_disease_of_the_title_is_a_verdict_even_if_another_was_taken_for_the_diagnosis():
    text = f"{LEAD} Echocardiography showed a mobile atrial mass, suggestive of cardiac myxoma."
    case = report(text, "Embolic stroke", title="Embolic stroke from a cardiac myxoma")
    assert askable(case)[-1] == "Echocardiography showed a mobile atrial mass."


@pytest.mark.parametrize(
    ("sentence", "evidence"),
    [
        ("CT showed a lymphoma and a small effusion.", "CT showed a small effusion."),
        ("The titre was high (1:640; usual in lymphoma).", "The titre was high (1:640)."),
        ("The cells took up the stain avidly. This confirmed lymphoma.", "The cells took up the stain avidly."),
    ],
)
def test_evidence_beside_a_verdict_stays(sentence, evidence):
    assert askable(report(f"{LEAD} {sentence}", "Lymphoma"))[-1] == evidence


@pytest.mark.parametrize(
    ("diagnosis", "text", "giveaway"),
    [
        ("Myelodysplastic syndrome", "The smear looked like MDS.", "MDS"),
        ("Pneumocystis pneumonia", "Pneumocystis jirovecii was sought. PCR detected P. jirovecii.", "jirovecii"),
    ],
)
def test_a_short_name_that_the_report_never_defines_is_withheld(diagnosis, text, giveaway):
    assert giveaway not in " ".join(askable(report(f"{LEAD} {text}", diagnosis)))


@pytest.mark.parametrize(
    "sentence",
    [
        "Biopsy showed fibrous tissue returning in favor of lymphoma.",
        "The smear was negative, and treatment with a lymphoma regimen was given.",
        "The smear was normal, blood and marrow tests suggested lymphoma.",
        "CT showed a bilateral lymphoma, severe on the left and mild on the right.",
    ],
)
def test_no_wording_is_a_broken_sentence(sentence):
    wordings = evidence_in(sentence, lambda text: "lymphoma" in text, None)
    assert set(wordings) <= {"The smear was negative."}


def test_a_plain_name_has_its_article():
    wordings = evidence_in("CT showed the presence of lymphoma measuring 2 cm.", lambda text: "lymphoma" in text, None)
    assert wordings[0] == "CT showed the presence of a lesion measuring 2 cm."


@pytest.mark.parametrize(
    ("sentence", "evidence"),
    [
        ("CT showed a large spleen, probably suggestive of lymphoma.", ["CT showed a large spleen."]),
        (
            "On biopsy, large cells and follicles typical of lymphoma were seen.",
            ["On biopsy, large cells and follicles were seen."],
        ),
        ("CT showed a large spleen, a finding that often accompanies lymphoma.", ["CT showed a large spleen."]),
        ("On biopsy, features typical of lymphoma were seen.", []),
        ("On biopsy, no follicles typical of lymphoma were seen.", []),
        ("CT showed neither fluid nor nodes suggestive of lymphoma.", []),
        ("CT showed a lymphoma with adjacent fat stranding.", []),
        (
            "CT showed two abnormal findings: a large spleen, suggestive of lymphoma, and a rib fracture.",
            ["CT showed two abnormal findings: a large spleen, and a rib fracture."],
        ),
    ],
)
def test_a_reading_is_parted_only_where_what_is_left_stands_alone(sentence, evidence):
    assert evidence_in(sentence, lambda text: "lymphoma" in text, None) == evidence
