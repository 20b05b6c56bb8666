import pytest

from convert.case import Fact, Span
from convert.verification.locate import locate_facts
from convert.verification.record import RecordCheck

RECORD = (
    "A 61-year-old woman comes to the clinic because of hoarseness, hiccups, and fatigue for 3 weeks. "
    "She denies fever. Her father had gout, for which he took allopurinol. "
    "Her temperature is 37.1°C (98.8°F) and pulse is 88/min. There is a 2-cm nodule on the left side of the neck."
)
FACTS = [
    "The patient is a 61-year-old female.",
    "She has had hoarseness, hiccups, and tiredness for three weeks.",
    "She has no fever.",
    "Her dad had gout and took allopurinol.",
    "Her temperature is 37.1 degrees Celsius.",
    "Her heart rate is 88 beats per minute.",
    "She has a 2 cm nodule in the left neck.",
]


def faults(record, texts):
    return RecordCheck(record).faults([Fact(number, text, ()) for number, text in enumerate(texts)])


def test_a_faithful_paraphrase_has_no_faults():
    assert faults(RECORD, FACTS) == []


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("lost_finding", " hiccups,", ""),
        ("lost_finding", "She has no fever.", "She is 61 years old."),
        ("invented_fact", "She has no fever.", "She has no fever. She takes digoxin."),
        ("changed_number", "88", "86"),
        ("changed_number", "88", "61"),
        ("changed_number", "three", "two"),
        ("changed_unit", "2 cm", "2 mm"),
        ("changed_unit", "weeks", "months"),
        ("changed_negation", "no fever", "a fever"),
        ("changed_negation", "has a 2", "does not have a 2"),
        ("changed_side", "left", "right"),
        ("changed_side", "left ", ""),
        ("changed_person", "Her dad", "The patient"),
        ("changed_person", "Her dad", "Her brother"),
        ("changed_person", "She has had", "Her mother has had"),
    ],
)
def test_one_change_is_one_kind_of_fault(kind, old, new):
    texts = [part for text in FACTS for part in text.replace(old, new).replace(". ", ".\n").split("\n")]
    assert {fault.kind for fault in faults(RECORD, texts)} == {kind}


@pytest.mark.parametrize(
    ("record", "fact"),
    [
        ("He denies fever.", "The patient is afebrile."),
        ("He does not smoke.", "The patient is a non-smoker."),
        ("The chest x-ray is unremarkable.", "A chest radiograph shows no abnormalities."),
        ("The throat swab shows no growth.", "The throat swab is negative."),
        ("Her medical history is unremarkable.", "She has no significant medical history."),
        ("She lost 5 kg over 2 months.", "She has had a 5-kg weight loss in two months."),
        ("Both knees are swollen.", "There is bilateral knee swelling."),
        ("She had a urinary tract infection.", "She had a UTI."),
        ("He has congestive heart failure (CHF).", "He has CHF."),
        ("He was born to a 31-year-old woman.", "His mother was 31 years old when he was born."),
        ("He comes 2 hours after a fall.", "He fell 2 hours ago."),
    ],
)
def test_rewording_is_not_a_fault(record, fact):
    assert faults(record, [fact]) == []


def test_a_value_is_held_against_its_own_time_of_measurement():
    record = "On arrival the pulse is 130/min. After fluids the pulse is 90/min."
    assert faults(record, ["The pulse on arrival is 130/min.", "The pulse after fluids is 90/min."]) == []
    assert faults(record, ["The pulse on arrival is 90/min.", "The pulse after fluids is 90/min."])


def test_the_question_needs_no_fact():
    text = "He has gout. Which enzyme is inhibited?"
    assert RecordCheck(text, [Span(13, len(text))]).faults([Fact(0, "He has gout.", ())]) == []
    assert [fault.kind for fault in faults(text, ["He has gout."])] == ["lost_finding"]


def test_spans_hold_the_words_of_a_fact_and_its_shared_negation():
    text = "Café 😀 staff. He has no fever or rash. The rash of his brother is gone."
    denied, unknown = locate_facts(text, ["He has no rash.", "Zebras gallop."])
    assert [span.of(text) for span in denied] == ["He has no", "rash"]
    assert unknown == ()


def test_spans_stay_within_the_given_parts():
    text = "Serum\nGlucose 90 mg/dL\nUrine\nGlucose 2+"
    (spans,) = locate_facts(text, ["Urine glucose is 2+."], within=[Span(23, 28), Span(29, 39)])
    assert spans == (Span(23, 28), Span(29, 39))


@pytest.mark.parametrize(("second", "kinds"), [("She has no stridor.", []), ("She has stridor.", ["changed_negation"])])
def test_a_lead_in_denies_each_item_of_its_list(second, kinds):
    facts = [Fact(0, "She has no wheeze.", ()), Fact(1, second, ())]
    assert [fault.kind for fault in RecordCheck("She denies:\n- wheeze\n- stridor").faults(facts)] == kinds


def test_shorthand_supports_the_words_that_it_stands_for():
    note = "72F c/o dizziness x3d. No rash."
    record = RecordCheck(note)
    assert record.summary_faults("A 72-year-old woman presents with dizziness for 3 days.") == []
    assert [span.of(note) for span in record.locate("No rash.")] == ["No rash"]


def test_a_denial_reaches_over_a_wrapped_line():
    facts = [Fact(0, "She has no history of Graves disease.", ())]
    assert RecordCheck("She has no history of\nGraves disease.").faults(facts) == []
