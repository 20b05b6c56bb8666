import pytest

from convert import split_facts

OPENING = "A 50-year-old man comes to the clinic because of a cough. "


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("", "chief_complaint"),
        ("The cough is worse at night.", "present_illness"),
        ("He has hypertension.", "past_history"),
        ("He says that he is also suffering from mild chronic asthma.", "past_history"),
        ("He had an appendectomy 20 years ago.", "past_history"),
        ("He takes ramipril.", "medications"),
        ("When asked to stand on one leg, he takes a step to the left.", "physical_exam"),
        ("When his hip is passively rotated, he reports groin pain.", "physical_exam"),
        ("When asked to describe the cough, he calls it dry.", "present_illness"),
        ("You do not note any swelling.", "physical_exam"),
        ("The cough is slightly improved by sitting up.", "present_illness"),
        ("Since his last visit a year ago, he has had more wheezing.", "present_illness"),
        ("He has had episodes of flushing, mostly after alcohol.", "present_illness"),
        ("His history is notable for gout, for which he is prescribed allopurinol.", "past_history"),
        ("His pulse is 70/min. He is referred for a biopsy which is consistent with sarcoidosis.", "other_tests"),
        ("A hemogram is normal.", "laboratory"),
        ("Ten years ago, he had a seizure. Since then, his health has been stable.", "past_history"),
        ("He is single.", "social_history"),
        ("He is allergic to penicillin.", "allergies"),
        ("His father died of a stroke.", "family_history"),
        ("He drinks two beers a day.", "social_history"),
        ("His pulse is 88/min.", "vital_signs"),
        ("He has a history of high blood pressure.", "past_history"),
        ("His pulse is 88/min. The fingers are clubbed.", "physical_exam"),
        ("Sputum cultures grow yeast.", "laboratory"),
        ("A CT scan shows enlarged, tender nodes.", "imaging"),
        ("A CT scan shows a mass. The mass is cystic.", "imaging"),
        ("Spirometry shows obstruction.", "other_tests"),
        ("Examination shows wheezing. He is started on prednisone.", "treatment"),
        ("He is a baker who is currently on the town council. He lives alone.", "social_history"),
        ("Two hours prior to arrival, he developed a fever.", "present_illness"),
        ("The cough is worse when he takes deep breaths.", "present_illness"),
        ("He has a 2-year history of wheezing.", "present_illness"),
        ("He has a 2-year history of asthma.", "past_history"),
        ("He has generalized anxiety disorder.", "past_history"),
        ("He has high cholesterol.", "past_history"),
        ("His last colonoscopy was 4 years ago.", "past_history"),
        ("He owns two pigeons.", "social_history"),
        ("He injects IV drugs.", "social_history"),
        ("He used to work in a mine.", "social_history"),
        ("For the past week, he has not gone to work.", "present_illness"),
        ("His roommate has a similar cough.", "social_history"),
        ("His father has hemophilia.", "family_history"),
        ("He has alcoholic cirrhosis.", "past_history"),
        ("He takes a tablet every day for his allergies.", "medications"),
        ("He has no medication allergies.", "allergies"),
        ("His aunt had a problem with her thyroid.", "family_history"),
        ("He has been drinking 2 cups of coffee at night for the past 5 years.", "social_history"),
        ("He recently started working at a bakery.", "social_history"),
        ("He started college this year.", "social_history"),
        ("He was playing soccer with his friends.", "present_illness"),
        ("His pulse is 88/min. He does not remember any vaccines in the last 20 years.", "past_history"),
        ("He decides to go ahead with the surgery.", "present_illness"),
        ("An x-ray shows a cavity. Skin lesions were noted.", "physical_exam"),
        ("On examination, his speech is loud, and he asks rude questions.", "physical_exam"),
        ("He had a colonoscopy because of a family history of polyps 2 years ago.", "past_history"),
        ("He is a welder.", "social_history"),
        ("His medical history is notable for heavy smoking.", "social_history"),
        ("The cough began with a history of chills.", "present_illness"),
        ("Two weeks ago he underwent stenting for coronary disease.", "past_history"),
        ("He has a clubfoot that was diagnosed at birth.", "past_history"),
        ("His neighbour heard a crash.", "present_illness"),
        ("He has never had any surgeries.", "past_history"),
        ("An x-ray shows a cavity. Further investigation reveals leukopenia.", "laboratory"),
        ("An x-ray shows a cavity. A lobectomy is performed.", "treatment"),
        ("His pulse is 88/min. The doctor decides to start a new drug.", "treatment"),
        ("He is on bisoprolol.", "medications"),
        ("He is started on levofloxacin.", "treatment"),
        ("He has a rash.", "present_illness"),
        ("His pulse is 88/min. He has a rash.", "physical_exam"),
        ("A scan last week was normal. He has a rash.", "present_illness"),
        ("His pulse is 88/min. On further questioning, he reports a rash.", "present_illness"),
        ("His pulse is 88/min. He smokes cigars.", "social_history"),
        ("He looks ill. His CD4 count is 150 cells/μL.", "laboratory"),
        ("Examination shows a deaf ear. The Rinne test is positive.", "physical_exam"),
        ("He is given fluids. Five minutes later, his pulse is 120/min.", "vital_signs"),
        ("He lives alone. He has gained 9 pounds since starting college.", "present_illness"),
        ("His pulse is 88/min. His arms bear marks of drug use.", "physical_exam"),
        ("Yesterday he was found on the floor by family members.", "present_illness"),
        ("He smokes. He has lost 8 pounds since his visit 2 months ago.", "present_illness"),
        ("He discloses that he uses cocaine.", "social_history"),
        ("He was formerly a pilot.", "social_history"),
        ("In the past, he had good grades.", "social_history"),
        ("He has poorly managed asthma.", "past_history"),
        ("His pulse is 88/min. He enquires about a chest x-ray.", "present_illness"),
        ("An ECG is normal. It is decided to start him on codeine.", "treatment"),
        ("An ECG is normal. The nearest hospital with a CT scanner is 90 miles away.", "other"),
        ("He is given fluids. There is no history of smoking.", "social_history"),
        ("In the ambulance, he received oxygen.", "treatment"),
        ("On arrival, he is given oxygen.", "treatment"),
        ("The nurse notices that his lips are dry.", "physical_exam"),
        ("There is no history of chills.", "present_illness"),
        ("There is no history of falls.", "past_history"),
        ("Two years ago, he was treated with doxycycline.", "past_history"),
        ("Three weeks ago, he was treated for a boil.", "past_history"),
        ("He has gout. He has back pain.", "past_history"),
        ("He has gout. He has had back pain since Monday.", "present_illness"),
        ("He recently started taking enalapril.", "medications"),
        ("He rows three times a week.", "social_history"),
        ("He says that he is a plumber.", "social_history"),
        ("He used to work in a radiology unit.", "social_history"),
        ("His teacher says that he stares at the wall.", "present_illness"),
        ("He has a younger sister who has lupus.", "family_history"),
        ("He is drowsy.", "physical_exam"),
        ("He is 182 cm.", "physical_exam"),
        ("Aspiration of the knee reveals pus.", "other_tests"),
        ("His pulse is 88/min. His belly feels doughy.", "physical_exam"),
        ("Examination shows a rash. He has hypertension.", "past_history"),
        ("Examination shows a rash. He is otherwise asymptomatic.", "present_illness"),
        ("Examination shows a rash. He drove himself here.", "present_illness"),
        ("Examination shows a tremor. He recalls one word of five.", "physical_exam"),
        ("Examination shows a limp. The hip clicks when traction is applied.", "physical_exam"),
        ("During the examination, he says that he has been waking at night.", "present_illness"),
        ("Rectal examination and anoscopy show a fissure.", "physical_exam"),
        ("His serum sodium is 130 mEq/L. The left ankle is swollen.", "physical_exam"),
        ("Arterial blood gas analysis shows an oxygen saturation of 89%.", "laboratory"),
        ("\nSocial History:\nHe smokes.\nThe abdomen is soft.", "physical_exam"),
        ("\nSocial History:\nHe smokes.\nThe abdomen is soft. There is a scar.", "physical_exam"),
        ("His pulse is 88/min.\nSocial History:\nNothing of note.", "social_history"),
        ("Except for a cold 2 weeks ago, he has been healthy.", "past_history"),
        ("He lives alone. According to his sister, he had mumps at age 6.", "past_history"),
        ("During the episodes, he has scalp tenderness.", "present_illness"),
        ("He became short of breath at his job.", "present_illness"),
        ("He no longer recognizes his family members.", "present_illness"),
        ("He has been working in a mill for the past 12 years.", "social_history"),
        ("He has been admitted twice in the past 3 years.", "past_history"),
        ("He had his vaccines before he traveled.", "past_history"),
        ("He began treatment with a new cream.", "medications"),
        ("On examination, you notice a nodule in a previous scar.", "physical_exam"),
        ("Neck swelling is evident.", "physical_exam"),
        ("He seems drowsy.", "physical_exam"),
        ("He is visibly anxious.", "physical_exam"),
        ("He cannot recall his vaccines.", "past_history"),
        ("He is in moderate distress.", "physical_exam"),
        ("On arrival, he has mild nausea.", "present_illness"),
        ("His pulse is 88/min. He has pain on flexion.", "physical_exam"),
        ("His blood pressure, taken twice, is 150/90 mm Hg.", "vital_signs"),
        ("He has alcoholic liver cirrhosis.", "past_history"),
        ("A week after surgery he has a raised creatinine.", "present_illness"),
        ("He says that another doctor started him on a new cream.", "medications"),
        ("His uncle, who lived with him, died of cancer.", "family_history"),
        ("His pulse is 88/min. The surgeon discovers a mass suspicious for cancer.", "physical_exam"),
        ("His pulse is 88/min. The pulmonologist prescribes a drug that lowers his glucose.", "treatment"),
        ("His pulse is 88/min. A work-up is begun, which shows a high calcium level.", "laboratory"),
        ("A CT scan shows a mass. Enolase is 40 μg/L.", "laboratory"),
        ("A CT scan shows a mass. He waits in the corridor for 2 hours.", "present_illness"),
        ("His pulse is 88/min. He is upset about the delay.", "present_illness"),
        ("His pulse is 88/min. He requires a ventilator.", "treatment"),
        ("\nFamily History:\nGout.", "family_history"),
        ("\nMedications:\nNone since his stroke.", "medications"),
    ],
)
def test_the_section_of_the_last_fact(text, section):
    assert split_facts(OPENING + text)[-1].section == section


@pytest.mark.parametrize(
    ("text", "subject", "assertion"),
    [
        ("His sister has asthma.", "other", "present"),
        ("He says that his sister has asthma.", "other", "present"),
        ("His sister says that he has no fever.", "patient", "absent"),
        ("There is no family history of cancer.", "other", "absent"),
        ("His wife says that her husband has become drowsy.", "patient", "present"),
        ("His maternal male cousin has asthma.", "other", "present"),
        ("His coworkers make fun of his voice.", "patient", "present"),
        ("Her first child is healthy.", "other", "present"),
        ("Her first baby was delivered by forceps.", "patient", "present"),
        ("He reveals that his uncle was in prison.", "other", "present"),
        ("The family doctor prescribes a cream.", "patient", "present"),
        ("He lives with his sister.", "patient", "present"),
        ("He wants his wife to leave the room.", "patient", "present"),
        ("He has a cousin with epilepsy.", "other", "present"),
        ("His 80-year-old paternal aunt has glaucoma.", "other", "present"),
        ("He tells you that his sister has asthma.", "other", "present"),
        ("His medical and family history is unremarkable.", "patient", "present"),
    ],
)
def test_whom_a_fact_is_about(text, subject, assertion):
    fact = split_facts(OPENING + text)[-1]
    assert (fact.subject, fact.assertion) == (subject, assertion)


def test_a_parent_who_reports_a_childs_symptom_gives_no_family_history():
    facts = split_facts("A 4-year-old boy is brought in by his parents. They say that their son has had a limp.")
    assert (facts[-1].section, facts[-1].subject) == ("present_illness", "patient")


def test_a_woman_who_gives_birth_is_the_mother():
    facts = split_facts("A 33-year-old woman gives birth at term. The mother has a history of asthma.")
    assert (facts[-1].section, facts[-1].subject) == ("past_history", "patient")


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("A baby girl is born at term. She has a cleft lip.", "The baby has a cleft lip."),
        ("A baby girl is born at term. She is floppy. The liver is enlarged.", "The baby's liver is enlarged."),
        ("She gives birth to a boy. His pulse is 150/min.", "The boy's pulse is 150/min."),
        ("A baby girl is born at term. She says that she is tired.", "She says that she is tired."),
        ("A baby boy is born at term. Her pulse is 80/min.", "Her pulse is 80/min."),
        ("A baby girl is born at term. The uterus is soft. Her pulse is 120/min.", "Her pulse is 120/min."),
        (
            "Forceps were applied and a baby girl was able to be delivered. The baby is limp. Her pulse is 90/min.",
            "The baby's pulse is 90/min.",
        ),
        ("She delivered a girl 4 years ago. The baby is limp. Her pulse is 90/min.", "Her pulse is 90/min."),
        ("She delivered a boy. The baby was discharged. The biopsy showed fibrosis.", "The biopsy showed fibrosis."),
        ("An infant is delivered. She receives oxytocin.", "She receives oxytocin."),
        ("Her first baby was born 3 years ago. She has a rash.", "She has a rash."),
    ],
)
def test_a_babys_finding_does_not_read_as_the_mothers(text, last):
    assert split_facts(f"A 31-year-old woman comes to the hospital. {text}")[-1].text == last


@pytest.mark.parametrize(
    ("who", "section"),
    [
        ("man with a colostomy", "past_history"),
        ("man with irritable bowel syndrome", "past_history"),
        ("man from Peru", "social_history"),
        ("man with a BMI of 41", "physical_exam"),
    ],
)
def test_what_is_told_before_the_visit_is_no_complaint(who, section):
    assert split_facts(f"A 50-year-old {who} comes to the clinic because of a cough.")[1].section == section


def test_previous_health_is_past_history_with_a_hyphen_too():
    assert split_facts("A 20-year-old previously-healthy man has a cough.")[1].section == "past_history"


def test_a_babys_finding_in_its_mothers_case_is_of_another_person():
    fact = split_facts("A 33-year-old woman gives birth at term. On examination, the newborn is floppy.")[-1]
    assert (fact.section, fact.subject) == ("physical_exam", "other")


def test_a_father_who_speaks_of_himself_gives_family_history():
    fact = split_facts("A 9-year-old girl comes in with a limp. Her father says he had rickets.")[-1]
    assert (fact.section, fact.subject) == ("family_history", "other")


@pytest.mark.parametrize(
    ("last", "section"),
    [
        ("Soon, she developed hypoxemia.", "present_illness"),
        ("She was brought to us with a history of dizziness.", "present_illness"),
        ("She was drowsy.", "physical_exam"),
        ("She had a height of 158 cm.", "physical_exam"),
    ],
)
def test_the_past_tense_of_a_report_makes_no_past_history(last, section):
    facts = split_facts(f"A 50-year-old woman presented with a cough. She had a history of gout. {last}")
    assert facts[-1].section == section


def test_how_the_patient_is_found_is_no_demographic():
    facts = split_facts("An unconscious 40-year-old man is brought to the hospital.")
    assert [fact.section for fact in facts if "unconscious" in fact.text] == ["physical_exam"]
