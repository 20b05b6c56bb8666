import pytest
from hypothesis import given
from hypothesis import strategies as st

from convert import split_facts

OPENING = "A 44-year-old woman presents with tiredness. "


def told(story, opening=OPENING):
    return [fact.text for fact in split_facts(opening + story)]


def last(story):
    return split_facts(OPENING + story)[-1]


@pytest.mark.parametrize(
    ("story", "text", "time"),
    [
        (
            "Her pulse is 78/min. Six hours later, she is confused. Her pulse is 124/min.",
            "Six hours later, her pulse is 124/min.",
            "Six hours later",
        ),
        (
            "Her pulse is 78/min. Contrast is given. Ten minutes later, she is wheezing. Her pulse is 124/min.",
            "Ten minutes later, after contrast is given, her pulse is 124/min.",
            "Ten minutes later",
        ),
        (
            "Three years ago she was admitted with hepatitis. Her bilirubin was 9 mg/dL.",
            "Three years ago, her bilirubin was 9 mg/dL.",
            "Three years ago",
        ),
        (
            "Her pulse is 180/min. Adenosine is given. Her pulse falls to 80/min.",
            "After adenosine is given, her pulse falls to 80/min.",
            "Adenosine is given",
        ),
        (
            "Her pulse is 150/min. Adenosine is given. She is admitted. Her color improves. Her pulse is 80/min.",
            "After adenosine is given, her pulse is 80/min.",
            "Adenosine is given",
        ),
        (
            "About 30 hours after the fall, oximetry shows a falling saturation. Auscultation reveals crackles.",
            "About 30 hours after the fall, auscultation reveals crackles.",
            "About 30 hours after the fall",
        ),
        (
            "Eight months ago, she presented with a limp. Examination showed a swollen knee. Her ESR was 40 mm/h.",
            "Eight months ago, her ESR was 40 mm/h.",
            "Eight months ago",
        ),
        (
            "Her pulse is 70/min. She returns with a cough. Her pulse is 95/min.",
            "After she returns, her pulse is 95/min.",
            "She returns",
        ),
        (
            "Her pulse is 70/min. On the fourth day of therapy, she feels faint. There is a rash on her legs.",
            "On the fourth day of therapy, there is a rash on her legs.",
            "On the fourth day of therapy",
        ),
    ],
)
def test_a_fact_takes_the_time_that_an_earlier_statement_gave(story, text, time):
    assert (last(story).text, last(story).time) == (text, time)


@pytest.mark.parametrize(
    ("story", "text", "test"),
    [
        (
            "Thoracentesis is performed. Protein is 4.8 g/dL.",
            "On thoracentesis, protein is 4.8 g/dL.",
            "Thoracentesis",
        ),
        (
            "MRI of the knee shows a torn meniscus. The ligaments are intact.",
            "On MRI of the knee, the ligaments are intact.",
            "MRI of the knee",
        ),
        ("CSF glucose is 31 mg/dL. Protein is 190 mg/dL.", "On CSF, protein is 190 mg/dL.", "CSF"),
        ("Pleural fluid pH is 7.1. Glucose is 35 mg/dL.", "On pleural fluid, glucose is 35 mg/dL.", "Pleural fluid"),
        ("Chest CT showed a cavity. It also showed an effusion.", "Chest CT showed an effusion.", "Chest CT"),
    ],
)
def test_a_result_names_its_test(story, text, test):
    assert (last(story).text, last(story).test) == (text, test)


@pytest.mark.parametrize(
    "story",
    [
        "Ten years ago she was admitted with pneumonia. | The lungs are clear.",
        "An x-ray of the chest shows a nodule. | She smokes two packs daily.",
        "An ultrasound shows gallstones. | Her mother has diabetes.",
        "A lumbar puncture shows clear fluid. | Serum glucose is 90 mg/dL.",
        "An MRI is ordered. | There is no neck stiffness.",
        "Two days ago she developed a cough. | Her pulse is 80/min.",
        "Her pulse is 70/min. A week later she returns. | She has a history of asthma.",
        "Compared with a week ago, her creatinine is higher. | An ultrasound shows small kidneys.",
        "The prostate is smooth. | There is no CVA tenderness.",
        "Examination shows that she recalls one word 5 minutes later. | Her reflexes are brisk.",
        "Her pulse is 70/min. She recalls one of three words after 5 minutes. | Her reflexes are brisk.",
        "MRI showed a cyst. | The cyst was excised under anesthesia.",
        "She has a cough. | Thus far, she has tried honey.",
        "Her pulse is 70/min. An hour later, she itches. | The itch stops after the infusion is halted.",
        "Auscultation of the heart reveals a gallop. | There is no edema.",
        "An ECG shows a long QT interval. | While in the ward her heart stops.",
        "A gingivectomy was done. | As it is we did a biopsy.",
        "Ceftriaxone is started. | Her sodium is 128 mEq/L.",
        "A blood smear shows blasts. | The cytogenetic study shows a deletion.",
        "A blood smear shows blasts. | Bone marrow aspiration shows hypercellularity.",
        "She has groin and testicular pain. | The pain is worse at dawn.",
        "She had a rash on her arm. | The rash on her arm has since spread.",
        "She has a cough. | Her husband says that she spent their savings.",
        "She has shoulder and neck pain. | The pain is worse at dawn.",
        "She has a cough. | She slipped on the ice.",
        "She takes iron. | She never had the vaccine for measles.",
        "Her pulse is 70/min. | Treatment is begun.",
        "Her pulse is 70/min. | A week later, she returns.",
        "She has a cough. | Her knees and hips both ache.",
        "She has a cough. | It is hard for her to sleep.",
        "An ultrasound shows a liver mass. | CA 19-9 is 400 U/mL.",
        "An ECG showed sinus rhythm. | Troponin-T was within normal limits.",
        "Urinalysis shows white cells. | Gram stain of a cervical swab shows cocci.",
        "Two days ago she developed a cough. | Her temperature was 38°C.",
        "She uses a cream, but the itch returns a day later. | Examination shows scaling.",
        "Her pulse is 70/min. She is given saline. | Her blood pressure is 90/60 mm Hg.",
        "A week ago she had a cold. A few days later, she develops a rash. | Examination shows purpura.",
        "Ultrasonography shows a single fetus. | The fetal heart rate is 140/min.",
        "Examination shows thin hair. | On cutaneous examination, there is scaling.",
        "A bone scan 2 years ago showed no spread. | Physical examination was normal.",
        "She is found to have gallstones and is scheduled for surgery the next day. | Examination shows pallor.",
        "She lives alone. | Her father has similar nails.",
        "She has a cough. | She had similar symptoms as a child.",
        "She has a cough. | She has never had anything like this before.",
        "She has a cough and a headache. | It feels as if her ears are blocked.",
        "Examination shows a purulent ulcer and a fever. | A photograph of the ulcer is shown.",
        "Ultrasound shows a mass in the left ovary. | Endometrial biopsy shows hyperplasia.",
    ],
)
def test_context_ends_where_the_story_moves_on(story):
    assert last(story.replace("| ", "")).text == story.partition("| ")[2]


@pytest.mark.parametrize(
    ("story", "text"),
    [
        ("She has a swelling on her wrist. It is growing.", "The swelling on her wrist is growing."),
        ("Her sons came with her. They say that she sleeps all day.", "The sons say that she sleeps all day."),
        ("She has had a cough for 5 weeks. She has lost 3 kg in this time.", "She has lost 3 kg in the past 5 weeks."),
        ("She has pain in her left knee. She had surgery on the same knee.", "She had surgery on the left knee."),
        ("CT shows a 2-cm cyst. Biopsy of the lesion is benign.", "Biopsy of the 2-cm cyst is benign."),
        ("Her left calf is swollen. An x-ray of the calf is normal.", "An x-ray of the left calf is normal."),
        ("An MRI was done last week. The results were normal.", "The results of the MRI were normal."),
        (
            "Her pulse is 70/min. She is started on iron. She returns 2 months later.",
            "After she is started on iron, she returns 2 months later.",
        ),
        ("Arthrocentesis is done. The synovial fluid is cloudy.", "On arthrocentesis, the synovial fluid is cloudy."),
        (
            "She undergoes a right hemicolectomy. Her pulse is 70/min. After the procedure, she vomits.",
            "After the procedure (right hemicolectomy), she vomits.",
        ),
        (
            "A drug is added that blocks renin. On follow-up, her blood pressure is 120/80 mm Hg.",
            "On follow-up, after a drug is added, her blood pressure is 120/80 mm Hg.",
        ),
        ("The surgeon notes a hernia. She reassures the patient.", "The surgeon reassures the patient."),
        (
            "Her husband is worried. He says that she fell a week ago, and since then she has limped.",
            "The husband says that she fell a week ago, and since then she has limped.",
        ),
        ("CT shows a stone. There is also a dilated ureter.", "On CT, there is a dilated ureter."),
        (
            "A skin biopsy is taken. She is sent home. Histology shows granulomas.",
            "Histology (skin biopsy) shows granulomas.",
        ),
        (
            "Her son says that she wanders. While cooking her lunch, he found her asleep.",
            "While cooking her lunch, the son found her asleep.",
        ),
        ("She saw a boating accident. She dreams about the accident.", "She dreams about the boating accident."),
        ("Her brother died in May. She often dreams about him.", "She often dreams about the brother."),
        ("An ulcer is seen on her tongue. The ulcer is tender.", "The ulcer on her tongue is tender."),
        (
            "Her left wrist is swollen. There is no redness and it is not warm.",
            "There is no redness and the left wrist is not warm.",
        ),
        (
            "Gastroscopy shows a mass in the stomach. Biopsy shows signet cells.",
            "Biopsy (mass in the stomach) shows signet cells.",
        ),
        (
            "Examination shows a swollen left elbow. Examination shows no warmth.",
            "Left elbow: examination shows no warmth.",
        ),
        (
            "Her pulse is 70/min. She is given Ringer's lactate. An hour later, her pulse is 60/min.",
            "An hour later, after she is given Ringer's lactate, her pulse is 60/min.",
        ),
        (
            "Her pulse is 40/min. The physician discontinues atenolol. After 2 days, her pulse is 60/min.",
            "After 2 days, once the physician discontinues atenolol, her pulse is 60/min.",
        ),
        (
            "Her pulse is 70/min. She is started on lithium. Soon after starting the drug, she shakes. ECG is normal.",
            "Soon after starting the drug, after she is started on lithium, ECG is normal.",
        ),
        (
            "CT shows a polyp in the gastric fundus. The polyp is calcified.",
            "On CT, the polyp in the gastric fundus is calcified.",
        ),
        ("She was born at term and weighed 3400 g.", "At birth, she weighed 3400 g."),
        ("Her right elbow is flexed. There is no warmth.", "Right elbow: there is no warmth."),
        ("The left hip is tender. Internal rotation is limited.", "Left hip: internal rotation is limited."),
        ("She has had a cough for a year. She has lost 3 kg in this time.", "She has lost 3 kg in the past year."),
        (
            "Her pulse is 70/min. After returning from the scanner, she is drowsy. Her pulse is 48/min.",
            "After returning from the scanner, her pulse is 48/min.",
        ),
        (
            "Four years ago, she was intubated and treated for sepsis, with a relapse occurring two months later.",
            "Four years ago, she was treated for sepsis, with a relapse occurring two months later.",
        ),
        ("The abdomen is soft. There is mild tenderness.", "Abdomen: there is mild tenderness."),
        (
            "Examination of the hands shows swelling. There is no warmth.",
            "On examination of the hands, there is no warmth.",
        ),
    ],
)
def test_a_word_that_points_back_is_replaced_by_what_it_means(story, text):
    assert last(story).text == text


def test_words_that_tie_a_sentence_to_the_last_are_dropped_outside_quotations():
    facts = told('She has a fever as well. She also says "I am also dizzy".')
    assert facts[-2:] == ["She has a fever.", 'She says "I am also dizzy".']


@pytest.mark.parametrize(
    "story",
    [
        "She has a rash and a cough. It is getting worse.",
        "She took some codeine. It worsened in the night.",
        "There are bruises on her shins. Some are fresh.",
        "She has had headaches. She cannot manage their finances.",
        "Oxygen and steroids are started. Despite these measures, she remains breathless.",
        "Her doctor starts her on prazosin. After the first dose, she faints.",
        "She moved house 2 months ago. Since then she has wheezed.",
        "There is a firm mass. The overlying skin is red.",
        "She has loss of balance. This began in May.",
        "She ate a prawn. Soon after, she began to itch.",
        "She had a cold. She has since lost her voice.",
        "She has drunk 9 beers daily for a week. Before this time, she drank 2 beers daily.",
        "She has fits of laughing. She falls during these episodes.",
        "She saw an accident. Her friends were not at the accident.",
        "She slipped in the shower. Her neighbor heard the noise.",
        "She was given nystatin. She cannot remember the dose.",
        "She believes that the wells are poisoned. She lost a job over the same beliefs.",
        "She fainted at a party in May. Both incidents followed a meal.",
        "She choked on a grape. She then turned grey.",
        "She was stung by a wasp. The next day she felt faint.",
        "She had two kidney stones last year. Imaging each time showed a blocked ureter.",
        "She spent a week in a burns unit. She kept smoking after she was discharged.",
        "She gets cramps when she swims. She usually recovers.",
        "She has taken up rowing. Despite the exercise, she has gained weight.",
        "She has had low moods for 3 weeks at a time. During those periods, she stays in bed.",
        "There are purple streaks on her thighs. There are similar streaks on her arms.",
        "Her husband found her twitching. The episode lasted a minute.",
        "She had a migraine a year ago. She was treated with aspirin and fluids.",
        "She is sent for a brain MRI. The study shows a cyst.",
        "She threatened a neighbor. She says that voices told her to do so.",
        "Examination of the neck shows a firm, mobile, and painless nodule. The skin over the nodule is red.",
        "She had a flare of colitis a year ago. She was treated with budesonide.",
        "Gastroscopy with biopsy of the antrum is performed. Analysis of the specimen shows curved rods.",
        "A tuning fork is held on her brow. She hears the sound better on the left.",
    ],
)
def test_sentences_stay_together_where_the_referent_is_unsure(story):
    assert told(story)[-1] == story


def test_a_sentence_that_is_quoted_brings_along_the_one_that_it_leans_on():
    story = "She fell off a horse. Since then she has had a limp and a stiff neck. This worries her."
    assert told(story)[-1] == story


def test_a_fact_takes_in_the_sentence_that_it_points_at_and_not_those_between():
    facts = told("She has spells of blindness. She smokes. The spells last a minute. She drives during these episodes.")
    assert facts[-1] == "She has spells of blindness. She drives during these episodes."


@pytest.mark.parametrize(
    "sentence",
    [
        "She is given furosemide, and her breathing improves.",
        "She has tried taking antacids, but her symptoms do not improve.",
        "She fell off a ladder last week but did not seek care.",
        "She was started on iron, but she stopped the tablets.",
        "She had a like attack a year ago and was found to have a clot.",
        "She fell asleep while driving and drove off the road.",
        "She remembers being on thyroxine but cannot recall the dose.",
        "She has tried ointments, but the itching returns two days later.",
        "She was given inhalers, but she has not improved.",
        "She was found to have gout in May and is still undergoing treatment.",
        "Both pupils are large, and the left is fixed.",
        "She had shingles and was treated with acyclovir.",
        "Her last creatinine was 1.0 mg/dL and her potassium was normal.",
        "A sputum sample is obtained and microscopy shows yeasts.",
        "The left arm is limp, and the wrist is flexed.",
        "Pressure is applied to the sole, and clonus is noted on examination.",
        "She had a nosebleed, and apixaban was stopped.",
        "Her last mammogram was 3 years ago and showed no abnormalities.",
        "She cannot lift her right foot, and passive dorsiflexion is painful.",
        "Varus stress is applied to the elbow and laxity is noted.",
        "She had diarrhea for a day and took some tablets afterwards.",
    ],
)
def test_the_parts_of_one_event_stay_together(sentence):
    assert told(sentence)[-1] == sentence


def test_a_time_further_on_in_a_sentence_leaves_its_first_fact_the_step_of_care():
    facts = told("Her pulse is 70/min. Digoxin is given. Her symptoms resolve, and 2 weeks later, an ECG is normal.")
    assert "After digoxin is given, her symptoms resolve." in facts


def test_later_does_not_count_from_a_step_that_another_time_has_followed():
    story = "Her pulse is 70/min. A stent is placed. She is discharged after 9 days. She returns 3 weeks later."
    assert "stent" not in last(story).text


def test_a_test_that_somebody_performs_is_named_in_its_finding():
    facts = told("The urologist performs a cystoscopy. A fungating mass is seen adherent to the bladder wall.")
    assert facts[-1] == "On cystoscopy, a fungating mass is seen adherent to the bladder wall."


def test_only_the_clauses_that_belong_together_are_kept_so():
    facts = told("She had shingles and was treated with acyclovir; she now feels well.")
    assert facts[-2:] == ["She had shingles and was treated with acyclovir.", "She now feels well."]


@pytest.mark.parametrize(
    ("opening", "period"),
    [
        ("A 44-year-old woman presents with a lump that she noticed 3 weeks ago. ", "the past 3 weeks"),
        ("A 44-year-old woman comes to the emergency department 5 hours after a fall. ", "the past 5 hours"),
    ],
)
def test_this_period_is_the_time_since_the_trouble_began(opening, period):
    assert told("During this period, she has had nausea.", opening)[-1] == f"During {period}, she has had nausea."


def test_the_length_of_an_attack_is_not_the_length_of_the_illness():
    facts = told("She has cramps that last 10 minutes. During this time, she cannot walk.")
    assert facts[-1] == "She has cramps that last 10 minutes. During this time, she cannot walk."


def test_a_sentence_is_not_cut_where_its_second_half_would_point_at_nothing():
    facts = told("She has urinated often over the past week and has become very thirsty during this time.")
    assert "past week" in facts[-1]


def test_things_do_not_take_the_place_of_the_people_who_act():
    story = "They stain the slides."
    assert told(story, "A team of chemists is growing crystals. ")[-1] == "The chemists stain the slides."


def test_a_length_of_time_is_not_carried_past_a_vaguer_one():
    facts = told("She has had heartburn for 9 years. In recent months she has choked. She lost 5 kg during this time.")
    assert "9 years" not in facts[-1] and "recent months" in facts[-1]


def test_a_slip_of_the_pronoun_gives_no_vital_sign_to_a_relative():
    facts = told("Her father has gout. Her temperature is 37°C, and his pulse is 90/min.")
    assert facts[-1] == "The patient's pulse is 90/min."


def test_a_test_is_not_announced_before_its_result():
    facts = told("Arthrocentesis is performed. Glucose is 20 mg/dL and protein is 5 g/dL.")
    assert facts[-2:] == ["On arthrocentesis, glucose is 20 mg/dL.", "On arthrocentesis, protein is 5 g/dL."]
    assert not any("performed" in text for text in facts)


def test_carried_words_join_the_spans():
    text = OPENING + "Her pulse is 78/min. Six hours later, she is confused. Her pulse is 124/min."
    assert [span.of(text) for span in split_facts(text)[-1].spans] == ["Six hours later", "Her pulse is 124/min."]


SENTENCES = [
    "It is getting worse.",
    "They say so.",
    "This began today.",
    "A lumbar puncture is performed.",
    "An ECG is obtained.",
    "Glucose is 20 mg/dL and protein is 5 g/dL.",
    "Two days later, she is confused.",
    "Five years ago she had a 3-month history of pain in her left knee.",
    "During this time, the same knee was red.",
    "Despite these measures, the lesion grew.",
    "Fluids are started.",
    "The overlying skin is warm.",
    "There is no warmth.",
    "However,",
    "At that time.",
    "\nSerum\nSodium 130 mEq/L\n",
]


@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=7))
def test_any_order_of_sentences_gives_facts_that_point_into_the_text(sentences):
    text = OPENING + " ".join(sentences)
    for fact in split_facts(text):
        assert fact.spans and all(0 <= span.start < span.end <= len(text) for span in fact.spans)
        assert all(words.lower() in fact.text.lower() for words in (fact.time, fact.test) if words)


def test_a_carried_step_of_care_changes_no_label():
    fact = last("Sepsis is suspected and fluids are given. Later that day, she faints. Her pulse is 140/min.")
    assert fact.text == "Later that day, after fluids are given, her pulse is 140/min."
    assert (fact.section, fact.assertion) == ("vital_signs", "present")


def test_a_clause_that_says_after_what_takes_no_other_date():
    story = "A month ago, she was hospitalized for a stroke; her cough began after she left the ward."
    assert last(story).text == "Her cough began after she left the ward."


def test_rows_take_the_time_of_the_sentence_that_leads_them_in():
    rows = "\nSodium 128 mEq/L\nPotassium 3 mEq/L\n"
    facts = told(f"She had cramps last year and her record listed the following findings:{rows}She is pale.")
    assert facts[-2].startswith("Last year, potassium") and facts[-1] == "She is pale."


def test_a_later_visit_may_be_told_in_another_tense_than_the_first():
    story = "Her pulse is 70/min. Two weeks later, she presents with a tremor. Her pulse is 110/min."
    assert told(story, "A 44-year-old woman presented with tiredness. ")[-1] == "Two weeks later, her pulse is 110/min."


def test_a_test_after_a_birth_is_the_babys():
    facts = told("A girl is born with a webbed neck. Echocardiography shows a narrow aorta.")
    assert facts[-1] == "In the girl, echocardiography shows a narrow aorta."


@pytest.mark.parametrize(
    "story",
    [
        "She had shingles a month ago and continues to have pain.",
        "She feels sad and restless. Over the past 2 years, she has often had such phases.",
        "She hears a voice at night. She recognizes the voice as her own.",
        "She is told of the tumor. She keeps the information from her sister.",
    ],
)
def test_a_sequel_stays_with_what_it_follows(story):
    assert last(story).text == story


@pytest.mark.parametrize(
    "story",
    [
        "She has tried to lose weight for a year but has not succeeded because of her knees.",
        "She began a course of ibuprofen on Monday but has had no relief of her symptoms.",
        "She was admitted twice. The first time was for a cough.",
        "She says that she checks the locks hourly and that, despite her efforts, the worry is growing.",
        "She collapses while laughing. She is alert after the collapse.",
        "Ultrasound shows a cyst of 2 cm, and a stone of 1 cm, with no contact between the two.",
    ],
)
def test_an_outcome_or_a_count_stays_with_what_it_is_of(story):
    facts = split_facts(f"A 44-year-old woman presents with tiredness. Her pulse is 80/min. {story}")
    assert facts[-1].text == story
