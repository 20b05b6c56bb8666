import pytest

from convert.labelling.assertions import assertion_of

ASSERTIONS = {
    "present": [
        "He has hiccups.",
        "He is unable to stand.",
        "He has a nonproductive cough.",
        "The smear shows gram-negative cocci.",
        "She is Rh-negative.",
        "Vital signs are normal.",
        "It began in May.",
    ],
    "absent": [
        "He has no rash, cough or fever.",
        "She denies wheezing.",
        "He doesn’t smoke.",
        "She does not have irregular bleeding.",
        "On examination, there is no rash.",
        "The calf is non-tender.",
        "He is afebrile.",
        "Urine ketones: negative",
        "Ankle jerks are absent.",
        "Family history: None.",
    ],
    "possible": ["The scan is suggestive of an abscess.", "She may have swallowed a coin."],
    "mixed": ["He has a cough without sputum.", "He has hiccups but no pain.", "The chest is clear with no rales."],
}


@pytest.mark.parametrize(("assertion", "text"), [(name, text) for name, texts in ASSERTIONS.items() for text in texts])
def test_assertion(assertion, text):
    assert assertion_of(text) == assertion
