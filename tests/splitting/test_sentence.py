import pytest

from convert import split_facts


def facts(text):
    return [fact.text for fact in split_facts(text)]


def case(sentence, expected):
    return pytest.param(sentence, [part.strip() for part in expected.split("|")], id=sentence[:50])


CLAUSES = [
    case("The liver is enlarged, and the spleen is palpable.", "The liver is enlarged. | The spleen is palpable."),
    case("The neck is supple; there is no goiter.", "The neck is supple. | There is no goiter."),
    case(
        "On examination, the throat is red and the tonsils are swollen.",
        "On examination, the throat is red. | On examination, the tonsils are swollen.",
    ),
    case(
        "Two years ago, he had a stroke, but now he walks well.",
        "Two years ago, he had a stroke. | Now he walks well.",
    ),
    case("The rash is itchy, but it does not bleed.", "The rash is itchy. | The rash does not bleed."),
    case("Although she smokes, she has no cough.", "She smokes. | She has no cough."),
    case(
        "The left ankle is swollen; there is no warmth.",
        "The left ankle is swollen. | Left ankle: there is no warmth.",
    ),
    case(
        "Because of the fever, a culture is sent and a scan shows an abscess.",
        "Because of the fever, a culture is sent. | A scan shows an abscess.",
    ),
]
VERBS = [
    case("He works as a baker and lives alone.", "He works as a baker. | He lives alone."),
    case("She was admitted and treated with heparin.", "She was admitted. | She was treated with heparin."),
    case("She was admitted and received heparin.", "She was admitted. | She received heparin."),
    case("A scan was performed and showed a cyst.", "A scan was performed. | A scan showed a cyst."),
    case(
        "He does not smoke, drink alcohol, or use drugs.",
        "He does not smoke. | He does not drink alcohol. | He does not use drugs.",
    ),
    case("He does not smoke and drinks rarely.", "He does not smoke. | He drinks rarely."),
    case("He smoked for 12 years but quit 3 years ago.", "He smoked for 12 years. | He quit smoking 3 years ago."),
    case("He is retired but previously worked in a mine.", "He is retired. | He previously worked in a mine."),
    case(
        "She says that the pain is dull and has worsened.",
        "She says that the pain is dull. | She says that the pain has worsened.",
    ),
    case("She says that the pain is dull and denies fever.", "She says that the pain is dull. | She denies fever."),
    case("A biopsy is taken, which shows granulomas.", "A biopsy is taken. | A biopsy shows granulomas."),
    case(
        "She has trouble climbing stairs and combing her hair.",
        "She has trouble climbing stairs. | She has trouble combing her hair.",
    ),
]
PREDICATES = [
    case("He is pale, sweaty, and confused.", "He is pale. | He is sweaty. | He is confused."),
    case("The mass is not tender or mobile.", "The mass is not tender. | The mass is not mobile."),
    case(
        "Reflexes are absent on the left and brisk on the right.",
        "Reflexes are absent on the left. | Reflexes are brisk on the right.",
    ),
    case(
        "The pain is sharp, constant, and does not radiate.",
        "The pain is sharp. | The pain is constant. | The pain does not radiate.",
    ),
    case("Her mother and brother have asthma.", "Her mother has asthma. | Her brother has asthma."),
]
LISTS = [
    case("She has gout, asthma, and eczema.", "She has gout. | She has asthma. | She has eczema."),
    case("He has no fever, chills, or cough.", "He has no fever. | He has no chills. | He has no cough."),
    case("There are no murmurs or edema.", "There are no murmurs. | There is no edema."),
    case("He denies any nausea and vomiting.", "He denies any nausea. | He denies any vomiting."),
    case("She denies tobacco or alcohol use.", "She denies tobacco use. | She denies alcohol use."),
    case(
        "He has had a headache and nausea for 3 days.",
        "He has had a headache for 3 days. | He has had nausea for 3 days.",
    ),
    case(
        "She has a 2-week history of fatigue and dysuria.",
        "She has a 2-week history of fatigue. | She has a 2-week history of dysuria.",
    ),
    case(
        "Examination shows bruising over the hip and thigh and pallor.",
        "Examination shows bruising over the hip and thigh. | Examination shows pallor.",
    ),
    case(
        "He has asthma treated with budesonide and diabetes.",
        "He has asthma treated with budesonide. | He has diabetes.",
    ),
    case(
        "He has had nausea and vomiting for a week and a headache for 2 days.",
        "He has had nausea for a week. | He has had vomiting for a week. | He has had a headache for 2 days.",
    ),
    case(
        "She developed a rash and dizziness 2 days ago.",
        "She developed a rash 2 days ago. | She developed dizziness 2 days ago.",
    ),
    case(
        "He was diagnosed with lymphoma after presenting with fever and confusion.",
        "He was diagnosed with lymphoma after presenting with fever."
        " | He was diagnosed with lymphoma after presenting with confusion.",
    ),
    case(
        "She has had night sweats and dysuria over the last few months.",
        "She has had night sweats over the last few months. | She has had dysuria over the last few months.",
    ),
    case(
        "She has very dry skin on the shins and patches of hair loss.",
        "She has very dry skin on the shins. | She has patches of hair loss.",
    ),
    case(
        "He smoked for 20 years but stopped smoking 3 years ago.",
        "He smoked for 20 years. | He stopped smoking 3 years ago.",
    ),
    case(
        "He has hives, wheezing, and nausea after a wasp sting.",
        "He has hives after a wasp sting. | He has wheezing after a wasp sting. | He has nausea after a wasp sting.",
    ),
    case(
        "She tells you that she is tired, and that her son has asthma.",
        "She tells you that she is tired. | She tells you that her son has asthma.",
    ),
    case(
        "She takes ramipril for hypertension and insulin for diabetes.",
        "She takes ramipril for hypertension. | She takes insulin for diabetes.",
    ),
]
MEASUREMENTS = [
    case(
        "His temperature is 38°C (100.4°F), pulse is 96/min, and respirations are 18/min.",
        "His temperature is 38°C (100.4°F). | His pulse is 96/min. | His respirations are 18/min.",
    ),
    case(
        "Vital signs are as follows: pulse, 72/min; blood pressure, 118/76 mm Hg.",
        "Vital signs: pulse is 72/min. | Vital signs: blood pressure is 118/76 mm Hg.",
    ),
    case(
        "Respirations are 24/min with an oxygen saturation of 91%.",
        "Respirations are 24/min. | Oxygen saturation is 91%.",
    ),
    case("Creatinine was 1.9 mg/dL and ALT 52 U/L.", "Creatinine was 1.9 mg/dL. | ALT was 52 U/L."),
    case("Cardiac: no murmurs or rubs.", "Cardiac: no murmurs. | Cardiac: no rubs."),
]


@pytest.mark.parametrize(("sentence", "expected"), CLAUSES + VERBS + PREDICATES + LISTS + MEASUREMENTS)
def test_a_sentence_is_cut_into_these_facts(sentence, expected):
    assert facts(sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        # Shared modifiers, heads and sites.
        "Tests show elevated ferritin and transferrin.",
        "She has had no recent falls or trauma.",
        "He has cervical and inguinal lymphadenopathy.",
        "She has lower back and neck pain.",
        "He has reduced T and B cell counts.",
        "There is pain and swelling in the left wrist.",
        "There is blurring and yellowing of her vision.",
        "Her birth weight and length were normal.",
        "She has marked leg and foot atrophy.",
        "The cells are CD3- and CD5-positive.",
        "Tests show normal PT and aPTT.",
        "Encephalitis and antibody panels were normal.",
        "There is diffuse erythema and scaly plaques over the left breast.",
        "He is physically and verbally aggressive.",
        "There is edema of the legs but no erythema.",
        "The tumor is negative for ALK and ROS1 rearrangement.",
        "An ECG shows PR-segment and U-wave abnormalities.",
        "He has right-sided ptosis and miosis.",
        "She takes carbidopa and levodopa.",
        "His asthma is controlled with budesonide and montelukast.",
        # Closing words that may be both items'.
        "He has dizziness and palpitations while cycling.",
        "Examination shows spasticity and reduced strength in both legs.",
        "There is conjunctival injection and tearing of the left eye.",
        "She takes paracetamol and codeine for back pain.",
        "He has 5 wet diapers and 3 stools daily.",
        "He is unable to kneel or squat because of knee pain.",
        "He has a 3-week history of worsening fatigue and headache.",
        "She has no history of a known kidney disorder, drug abuse, or smoking.",
        # Sites, ranges and alternatives.
        "There is a rash on the palms, soles, and trunk.",
        "An ECG shows ST depression in V4, V5, and V6.",
        "Her glucose ranges between 90 and 140 mg/dL.",
        "The scores were 6 and 9 at 1 and 5 minutes, respectively.",
        "She takes ibuprofen or naproxen.",
        "She is at 34 weeks and 2 days.",
        # Pieces that would dangle.
        "He lifts weights and has been doing so for years.",
        "She took iron but stopped last month.",
        "He washes and dresses himself.",
        "Surgery was offered, but he declined.",
        "The test is repeated and shows 4 cells.",
        "He has tried ice and ibuprofen without relief.",
        "She works nights and has been for 3 years.",
        "He tries to sleep, but he is unable to.",
        "The itch not only disturbs her work but also wakes her.",
        "Once the bleeding stops and the wound is closed, he feels better.",
        "She tried ice and has been using a splint, both of which helped.",
        "He has had 4 episodes of vomiting and abdominal pain.",
        "She has a history of anemia secondary to menorrhagia and celiac disease.",
        "He was treated with cefazolin for both cellulitis and osteomyelitis.",
        "His wife says that he is forgetful and is afraid that he will get lost.",
        "She has sneezing, itching, and rhinorrhea every spring.",
        "She has had no dental surgery or treatment.",
        "He says that the pain is worse, and he asks for morphine.",
        "He has neck pain radiating down his arm and up his scalp.",
        # Verbs that look like items, and nouns that look like verbs.
        "The physician performs a rectal examination and orders blood tests.",
        "He is started on amoxicillin and sent home.",
        "He has been drinking more tea and energy drinks than usual.",
        "Her troponin was high and was diagnosed with myocarditis.",
        # Unclear subjects and scopes.
        "She noticed her hands and feet would swell.",
        "He is not alert and oriented.",
        "Urine sodium is 12 mEq/L and osmolality is 610 mOsm/kg.",
        "He underwent surgery for hypertension, headaches, and palpitations.",
        "She has nausea and vomiting after meals.",
        "She has difficulty standing and ambulating due to pain.",
        "Cortisol is high and ACTH is normal after dexamethasone.",
        "The pain worsens when he coughs or bends over.",
    ],
)
def test_an_unclear_sentence_stays_whole(sentence):
    assert facts(sentence) == [sentence]


def test_a_filler_that_points_at_another_sentence_is_left_out():
    assert facts("Additionally, she has a limp.") == ["She has a limp."]


def test_spans_point_at_the_words_of_each_fact():
    text = "He has no fever or cough."
    assert [[span.of(text) for span in fact.spans] for fact in split_facts(text)] == [
        ["He has no fever"],
        ["He has no", "cough"],
    ]
