import pytest

from tests.reports.told_reports import askable, report

LEAD = "A 40-year-old man presented with pain. Examination showed tenderness."


def assert_story(diagnosis, *story):
    """Each sentence gives one fact. A section after "-" is that of a withheld fact."""
    case = report(" ".join([LEAD, *(sentence for _, sentence in story)]), diagnosis)
    placed = [("-" if fact.visibility == "withheld" else "") + fact.section for fact in case.facts]
    assert list(zip(placed[-len(story) :], (text for _, text in story), strict=True)) == list(story)


def test_a_noun_of_surgery_does_not_make_a_finding_a_treatment():
    assert_story(
        "Pacemaker endocarditis",
        ("imaging", "CT showed gas at the implantation site."),
        ("imaging", "A rim of fluid surrounded the graft."),
        ("-diagnosis", "Endocarditis was diagnosed."),
        ("-treatment", "The device was removed."),
        ("-outcome", "He was well at 2 years."),
    )


def test_supportive_care_does_not_end_the_work_up():
    assert_story(
        "Neurosarcoidosis",
        ("-treatment", "He was given intravenous fluids."),
        ("laboratory", "On day 3, serum calcium was 12 mg/dL."),
        ("-diagnosis", "Neurosarcoidosis was diagnosed."),
        ("imaging", "Chest CT showed enlarged nodes."),
        ("-treatment", "Prednisone was started."),
        ("-outcome", "Repeat CT showed smaller nodes."),
    )


def test_an_operation_gives_findings_while_the_diagnosis_is_open():
    assert_story(
        "Ovarian fibroma",
        ("-treatment", "Surgery was performed."),
        ("other_tests", "Intraoperatively, a firm pelvic mass was seen."),
        ("-treatment", "The ureter was preserved."),
        ("-outcome", "Recovery was uneventful."),
        ("other_tests", "Microscopy showed bland spindle cells."),
        ("-diagnosis", "The diagnosis was fibroma."),
    )


def test_an_earlier_illness_is_the_history_of_the_one_that_is_asked_for():
    assert_story(
        "Femoral pseudoaneurysm",
        ("present_illness", "The fracture was repaired."),
        ("present_illness", "Six weeks later, he experienced swelling of the thigh."),
        ("imaging", "Ultrasound showed a pulsating sac."),
        ("-diagnosis", "Angiography confirmed a pseudoaneurysm."),
    )


@pytest.mark.parametrize("column", ["After prednisolone", "Day 14", "At discharge", "Post-op"])
@pytest.mark.parametrize("is_cited_late", [False, True])
def test_only_the_first_column_of_a_table_is_askable(column, is_cited_late):
    table = f"Test | On admission | {column}\nCalcium (mg/dL) | 11.8 | 9.1\nCreatinine (mg/dL) | 1.9 | 0.8"
    ending = "He was diagnosed with sarcoidosis. Prednisolone was started. He recovered."
    parts = [LEAD, ending, table] if is_cited_late else [LEAD, table, ending]
    told = " ".join(askable(report("\n".join(parts), "Sarcoidosis")))
    assert [value in told for value in ("11.8", "1.9", "9.1", "0.8")] == [True, True, False, False]


def test_the_columns_of_a_stimulation_test_are_all_askable():
    table = "Test | Baseline | After ACTH stimulation\nCortisol (nmol/L) | 40 | 55\nAldosterone (pmol/L) | 30 | 35"
    assert "55" in " ".join(askable(report(f"{LEAD}\n{table}", "Addison disease")))


def test_a_sign_that_the_patient_comes_with_is_no_verdict():
    text = "A 30-year-old man presented with hypoglycemia. Fasting caused hypoglycemia at 9 hours."
    case = report(text, "Hyperinsulinemic hypoglycemia")
    assert case.known_facts == case.facts


def test_a_case_without_work_up_is_flagged():
    assert "no_work_up" in report("A 40-year-old man presented with pain. He smokes. CT showed gout.", "Gout").flags
    assert "no_work_up" not in report(LEAD, "Gout").flags


def test_a_first_scan_is_work_up_until_the_follow_up():
    assert_story(
        "Listeria endocarditis",
        ("-diagnosis", "Blood cultures grew Listeria."),
        ("-treatment", "Ampicillin was started."),
        ("-outcome", "He became confused."),
        ("imaging", "Echocardiography showed a mobile echodensity."),
        ("-outcome", "At follow-up his fever had resolved."),
        ("-outcome", "MRI showed a normal brain."),
    )


def test_the_treatment_that_caused_a_complication_is_its_history():
    text = f"{LEAD} A spinal block was given. Sudden deafness was found on waking. Otoscopy was normal."
    told = askable(report(text, "Sudden deafness", title="Sudden deafness after spinal anaesthesia"))
    assert {"A spinal block was given.", "Otoscopy was normal."} <= set(told)


@pytest.mark.parametrize(
    "text",
    [
        "We present a 9-year-old girl with a painful swelling of the thigh. Examination showed wasting.",
        "We report a 90-year-old woman. She was admitted with a painful swelling. This had been noticed by a nurse.",
    ],
)
def test_a_framed_report_opens_with_its_complaint(text):
    assert "presents with a painful swelling" in report(text, "Lipoma").initial_presentation


def test_the_steps_of_an_operation_are_withheld_though_it_has_an_unknown_name():
    told = askable(report(f"{LEAD} He underwent CABG. Histology showed fronds. The diagnosis was myxoma.", "Myxoma"))
    assert told[-2:] == ["Examination showed tenderness.", "Histology showed fronds."]


def test_a_result_after_an_operation_is_an_outcome_though_the_diagnosis_is_open():
    assert_story(
        "Kounis syndrome",
        ("-treatment", "Angioplasty was performed."),
        ("-outcome", "Angiography after stent implantation showed brisk flow."),
        ("laboratory", "Serum tryptase was 40 ng/mL."),
        ("-diagnosis", "Kounis syndrome was diagnosed."),
    )


def test_what_the_patient_comes_back_with_is_worked_up_though_it_is_never_named():
    text = f"{LEAD} A hernia repair was performed. He was discharged. He returned with vomiting. CT showed a whirl."
    told = askable(report(text, "Bowel obstruction", title="Bowel obstruction after hernia repair"))
    assert told[-2:] == ["He returned with vomiting.", "CT showed a whirl."]


def test_what_care_only_dates_is_no_care():
    case = report(f"{LEAD} Sarcoidosis was diagnosed. The rash had appeared after a hernia surgery.", "Sarcoidosis")
    assert case.facts[-1].section != "treatment"


def test_the_work_up_on_arrival_can_be_asked_for_though_the_history_names_the_disease():
    case = report(
        "A 60-year-old woman presented with abdominal pain. A biopsy showed lymphoma in 2015. She was treated with"
        " rituximab. On arrival, examination showed a tender abdomen. Laboratory tests showed anemia. CT showed free"
        " air. She underwent a resection, which confirmed perforated lymphoma. She was discharged.",
        "Perforated lymphoma",
    )
    assert {"Laboratory tests showed anemia.", "CT showed free air."} <= set(askable(case))


def test_a_first_search_for_spread_belongs_to_the_work_up():
    story = "The mass was excised. Histology showed melanoma. Postoperatively, staging PET showed uptake in two nodes."
    assert any("two nodes" in text for text in askable(report(f"{LEAD} {story}", "Melanoma")))


@pytest.mark.parametrize(
    "finding",
    [
        "On examination, the left nipple was retracted.",
        "He had a slow response to painful stimuli.",
        "He breathed at 30 cycles per minute.",
        "The hemostasis tests were normal.",
    ],
)
def test_a_finding_in_the_words_of_care_does_not_end_the_work_up(finding):
    told = askable(report(f"{LEAD} {finding} The skin was yellow. He was given ursodiol.", "Alagille syndrome"))
    assert told[-2:] == [finding, "The skin was yellow."]


def test_a_check_up_in_the_history_does_not_end_a_search_that_names_nothing():
    text = (
        "A 40-year-old man had a cough. He was given antibiotics. At follow-up, he was no better. He had lost weight."
        " On admission, examination showed crackles. CT showed cysts. He was given fluids. On day 3, CT showed a"
        " pneumothorax. Serum VEGF-D was elevated. A chest film showed nodules. He was started on sirolimus."
    )
    assert "On day 3, CT showed a pneumothorax." in askable(report(text, "Lymphangioleiomyomatosis"))


def test_a_first_assay_belongs_to_the_work_up_though_treatment_has_begun():
    assert_story(
        "Addison disease",
        ("laboratory", "Serum sodium was 121 mmol/L."),
        ("-diagnosis", "Addison disease was diagnosed."),
        ("-treatment", "He was given hydrocortisone."),
        ("-outcome", "His fatigue improved."),
        ("-outcome", "On day 3, serum sodium was 133 mmol/L."),
        ("laboratory", "On day 4, serum ACTH was elevated at 900 pg/mL."),
        ("-outcome", "He was discharged."),
        ("-outcome", "Serum potassium was high at 5.3 mmol/L."),
    )


def test_care_is_no_history_for_being_given_because_of_it():
    care = "Heparin was started because of his history of clots."
    assert care not in askable(report(f"{LEAD} {care} CT showed a pulmonary embolism.", "Pulmonary embolism"))


def test_a_treatment_that_the_patient_denies_having_had_is_history():
    story = "Cushing syndrome was diagnosed. He was given ketoconazole. He denied any previous use of steroids."
    assert askable(report(f"{LEAD} {story}", "Cushing syndrome"))[-1] == "He denied any previous use of steroids."


@pytest.mark.parametrize(
    "course",
    ["Despite antibiotics, more swelling was observed.", "The specimen was retrieved through a small incision."],
)
def test_care_is_withheld_though_it_is_told_beside_a_specimen(course):
    story = f"The mass was excised. Histology showed actinomycosis. {course}"
    assert course not in askable(report(f"{LEAD} {story}", "Actinomycosis"))


def test_an_aneurysm_is_not_called_a_mass():
    story = "A pulsatile mass was palpable. CT showed a 5-cm splenic artery aneurysm in the left upper abdomen."
    told = askable(report(f"{LEAD} {story}", "Splenic artery aneurysm"))
    assert "5-cm" in told[-1]
    assert "mass" not in told[-1]


def test_a_cut_leaves_no_finding_without_content():
    told = askable(report(f"{LEAD} Histology found an appearance compatible with sarcoidosis.", "Sarcoidosis"))
    assert told[-1] == "Examination showed tenderness."


@pytest.mark.parametrize(
    "course",
    [
        "During his hospitalization, he developed aphasia.",
        "Later in the course, he developed aphasia.",
        "Although a cyst had been suspected on genetic testing, he was diagnosed with XYD.",
    ],
)
def test_what_follows_the_verdict_is_withheld_though_no_care_is_told(course):
    assert course not in askable(report(f"{LEAD} MRI showed a lesion. Glioma was diagnosed. {course}", "Glioma"))


def test_a_test_at_diagnosis_belongs_to_the_work_up_wherever_it_is_told():
    finding = "At diagnosis, ultrasound showed a large spleen."
    story = f"Gaucher disease was diagnosed. He was given imiglucerase. His pain improved. {finding}"
    assert finding in askable(report(f"{LEAD} {story}", "Gaucher disease"))
