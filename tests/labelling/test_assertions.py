import pytest

from convert.labelling.assertions import assertion_of

ASSERTIONS = {
    "present": [
        "He has hiccups.",
        "He has eczema, for which he uses no cream.",
        "She has spots that do not blanch.",
        "He says the rash has not faded.",
        "She has not been able to kneel.",
        "She can no longer climb stairs.",
        "Her aunt suggested a herbal tea.",
        "She is upset because the drug does not work.",
        "He can't whistle.",
        "She sits without support.",
        "An MRI without contrast shows a cyst.",
        "She asks that her son not be told.",
        "A biopsy confirms the suspected lymphoma.",
        "There is a soft, non-tender, mobile lump.",
        "He seems suspicious of the staff.",
        "She stays indoors because she does not like crowds.",
        "He is unable to stand.",
        "He has a nonproductive cough.",
        "The smear shows gram-negative cocci.",
        "She is Rh-negative.",
        "Vital signs are normal.",
        "It began in May.",
        "She has absence seizures.",
        "He is told to return if the rash does not fade.",
        "He has a pain, which he thinks may be wind.",
    ],
    "absent": [
        "He has no rash, cough or fever.",
        "She denies wheezing.",
        "He doesn’t smoke.",
        "She does not have irregular bleeding.",
        "On examination, there is no rash.",
        "The calf is non-tender.",
        "He is afebrile.",
        "The stool is guaiac negative.",
        "Urine ketones: negative",
        "Ankle jerks are absent.",
        "Family history: None.",
        "Urine studies, Dipstick: Nitrites: Negative.",
        "The wound is without discharge.",
        "Two days later, despite fluids and rest, he shows no improvement.",
        "She says that she is currently taking no medications.",
        "He says the rash has not spread.",
        "A smear and a culture show no organisms.",
        "The ache does not vary with hip and knee movement.",
        "He tells the nurse that he has no pain.",
        "A scan rules out a fracture.",
        "He has neither rash nor, he says, itching.",
    ],
    "possible": [
        "The scan is suggestive of an abscess.",
        "She may have swallowed a coin.",
        "A fracture cannot be ruled out.",
        "The smear does not let us exclude malaria.",
        "The doctor suspects gout.",
    ],
    "mixed": [
        "He has a cough without sputum.",
        "Examination reveals pallor and near-absent pulses.",
        "He has hiccups but no pain.",
        "The chest is clear with no rales.",
        "She does not smoke and drinks wine.",
        "Examination shows a pale man in no distress.",
        "The belly is nondistended, with tenderness on the left.",
        "She takes no drugs except iron.",
    ],
}


@pytest.mark.parametrize(("assertion", "text"), [(name, text) for name, texts in ASSERTIONS.items() for text in texts])
def test_assertion(assertion, text):
    assert assertion_of(text) == assertion
