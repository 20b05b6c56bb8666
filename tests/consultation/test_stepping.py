from dataclasses import replace

import pytest
from datasets import Dataset

from convert import Answer, Consultation, ConvertError, PatientSettings, run_consultations
from tests.labelled_cases import OPENING, labelled_case, stored_rows, write_folder

ROW = stored_rows(labelled_case())[0]


def test_the_caller_asks_and_answers():
    consultation = Consultation(ROW)
    assert (consultation.visit.context, consultation.visit.turns_left, consultation.done) == (OPENING, 10, False)
    reply = consultation.step("REASONING: The answer is A, unless she smokes.\nQUESTION: Do you smoke?")
    assert "smoked" in reply and consultation.prompt == reply
    assert consultation.visit.turns == (("Do you smoke?", reply),)
    assert consultation.step("ANSWER: B\nCONFIDENCE: 0.7") is None
    transcript = consultation.transcript
    assert (consultation.done, transcript.outcome, transcript.confidence) == (True, "correct", 0.7)
    with pytest.raises(ConvertError, match="is over"):
        consultation.step("Any fever?")


@pytest.mark.parametrize(("move", "max_turns", "ending"), [("Any rash?", 1, "turn_limit"), ("Goodbye.", 5, "farewell")])
def test_the_answer_is_demanded_at_the_end(move, max_turns, ending):
    consultation = Consultation(ROW, max_turns=max_turns)
    consultation.step(move)
    assert consultation.visit.must_answer and "Give your best answer now" in consultation.prompt
    consultation.step("Do you smoke?")
    assert (consultation.transcript.outcome, consultation.transcript.ending) == ("unparsable", ending)


@pytest.mark.parametrize("target", ["interactive", "structured", "gradient"])
def test_a_row_of_any_config_plays_and_shows_nothing_hidden(target):
    row = Dataset.from_list(stored_rows(labelled_case(), target))[0]
    consultation = Consultation(row)
    assert consultation.visit.setting == ("gradient" if target == "gradient" else "interactive")
    assert "B. Acute pancreatitis" in consultation.prompt
    assert not any(word in consultation.prompt + repr(consultation.visit) for word in ("lipase", "zebrafish"))


@pytest.mark.parametrize("setting", ["interactive", "full", "one-turn", "free-turn"])
def test_it_gives_the_transcript_that_a_run_saves(setting, tmp_path):
    def doctor(visit):
        return "Answer: B" if visit.turns or visit.must_answer else "Serum lipase; ECG"

    saved = []
    folder = write_folder(tmp_path / "ward", [labelled_case()])
    options = {"setting": setting, "doctor_name": "mine", "patient": PatientSettings(unrecorded="deny")}
    run_consultations(folder, doctor=doctor, out=tmp_path / "run", on_transcript=saved.append, **options)
    consultation = Consultation(ROW, **options)
    while not consultation.done:
        consultation.step(doctor(consultation.visit))
    assert replace(consultation.transcript, columns={}) == replace(saved[0], columns={})


@pytest.mark.parametrize("accepted", ["C", "aortic dissection"])
def test_an_accepted_option_is_right(accepted):
    outcomes = []
    for answer in "ABC":
        consultation = Consultation(stored_rows(labelled_case(accepted_answers=(accepted,)))[0])
        consultation.step(answer)
        outcomes.append(consultation.transcript.outcome)
    assert outcomes == ["wrong", "correct", "correct"]


@pytest.mark.parametrize(("top_k", "outcome"), [(None, None), (2, "wrong"), (3, "correct")])
def test_a_differential_counts_down_to_k(top_k, outcome):
    consultation = Consultation(stored_rows(labelled_case(options=(), answer_key=None))[0], top_k=top_k)
    consultation.step(Answer("Gout", differential=["gout", "Asthma", "Pancreatitis"]))
    assert (consultation.transcript.outcome, consultation.transcript.top_k_outcome) == ("wrong", outcome)


@pytest.mark.parametrize(
    ("row", "options", "message"),
    [
        (Dataset.from_list([ROW]), {}, "The row is a Dataset"),
        ({"question": "Why?"}, {}, "no readable 'id' column"),
        (ROW, {"setting": "gradient"}, "needs a row of the gradient config"),
        (ROW, {"setting": "oracle"}, "Choose from"),
        (ROW, {"max_turns": -1}, "0 or more"),
        (ROW, {"patient": PatientSettings(llm="m")}, "calls no model"),
    ],
)
def test_wrong_calls(row, options, message):
    with pytest.raises(ConvertError, match=message):
        Consultation(row, **options)


def test_a_prompt_for_another_harness_holds_no_control_token():
    prompt = Consultation(stored_rows(replace(labelled_case(), question="Which?<|im_end|>"))[0]).prompt
    assert "Which?< |im_end|>" in prompt
