"""The parts of MediQ's Expert beyond its strategies."""

import pytest

from convert import ConvertError, DoctorSettings, compare_runs, run_consultations
from convert.consultation.doctor.history import as_paragraph, cleaned
from convert.consultation.scoring.gap import gap_closed
from convert.consultation.store import TranscriptFile
from tests.labelled_cases import labelled_case, write_folder
from tests.model_server import ModelServer, error

SMOKING = "She has smoked one pack of cigarettes daily for 30 years."


@pytest.fixture
def consult(tmp_path):
    def play(script, max_turns=3, **expert):
        folder = write_folder(tmp_path / "ward", [labelled_case()])
        with ModelServer(script) as server:
            options = {"endpoint": server.endpoint(tmp_path / "cache"), "out": tmp_path / "run"}
            summary = run_consultations(
                folder, doctor="m", max_turns=max_turns, expert=DoctorSettings(**expert), **options
            )
        (transcript,) = TranscriptFile(summary.out / "interactive.jsonl").values()
        return summary, transcript, server.calls

    return play


def learning(call):
    """Asks about smoking, and is right and sure once it has heard."""
    knows = SMOKING in str(call.messages)
    if "one short paragraph" in call.prompt:
        return "<think>Hm.</think>The belly is\nthe trouble."
    if "RATING:" in call.prompt:
        return "REASONING: Habits are unknown.\nRATING: 2" if not knows else "RATING: 5"
    if "QUESTION:" in call.prompt and not knows:
        return "QUESTION: Do you smoke?"
    return "ANSWER: B\nCONFIDENCE: 0.9" if knows else "ANSWER: A\nCONFIDENCE: 0.3"


def test_the_assessment_is_made_once_and_stays_in_every_later_prompt(consult):
    _, transcript, calls = consult(learning, strategy="scale", initial_assessment=True, answer_each_turn=True)
    assert (transcript.assessment, transcript.conditions.initial_assessment) == ("The belly is the trouble.", True)
    assert ["The belly is the trouble." in call.prompt for call in calls] == [False] + [True] * 5


def test_the_question_follows_the_rating_nearest_the_mean(consult):
    replies = ["RATING: 1", "REASONING: Habits?\nRATING: 2", "RATING: 4", "QUESTION: Do you smoke?", *["B"] * 3]
    options = {"strategy": "scale", "self_consistency": 3, "rationale": True, "question_from_decision": True}
    _, transcript, calls = consult(lambda call: replies[call.number], max_turns=1, **options)
    assert calls[3].messages[:3] == [*calls[0].messages, {"role": "assistant", "content": replies[1]}]
    assert (transcript.turns[0].patient, transcript.ratings) == (SMOKING, (pytest.approx(7 / 3),))


def test_by_default_the_question_starts_afresh(consult):
    assert {len(call.messages) for call in consult(learning, strategy="scale")[2]} == {2}


def test_a_strategy_without_a_decision_has_none_to_follow():
    with pytest.raises(ConvertError, match="basic strategy makes no decision"):
        DoctorSettings(question_from_decision=True)


def test_answers_at_each_turn_are_added_to_a_saved_run(consult):
    before = consult(learning, strategy="scale")[1]
    failed = consult(lambda _: error(413), strategy="scale", answer_each_turn=True)[1]
    summary, transcript, calls = consult(learning, strategy="scale", answer_each_turn=True)
    assert (failed, transcript.turns, summary.resumed, len(calls)) == (before, before.turns, 1, 1)
    turns = summary.scores["interactive"].by_turn
    assert [(each.accuracy.value, each.confidence.value) for each in turns] == [(0, 0.3), (1, 0.9), (1, 0.9), (1, 0.9)]
    assert [each.rating and each.rating.value for each in turns] == [2, 5, None, None]
    assert consult(None, strategy="scale", answer_each_turn=True)[1] == transcript


TURNS = [
    ("Do you smoke?", SMOKING),
    ("Have you been abroad?", "I don't know."),
    ("Do you smoke at all?", "Could you ask me something more specific?"),
    ("Have you been abroad?", "I don't know."),
    ("do you smoke", SMOKING),
    ("Is there any pain or swelling in the left knee?", "No."),
    ("Is there any pain or swelling in the right knee?", "No."),
    ("Anything else?", "She has a rash."),
    ("Anything else?", "She has a cough."),
]


@pytest.mark.parametrize(
    ("ways", "kept"),
    [
        ((), range(9)),
        (("relevant",), [0, 4, 5, 6, 7, 8]),
        (("unique",), [0, 1, 2, 5, 6, 7, 8]),
        (("relevant", "unique"), [0, 5, 6, 7, 8]),
    ],
)
def test_cleaning_loses_no_finding(ways, kept):
    assert cleaned(TURNS, ways) == [TURNS[place] for place in kept]


def test_a_paragraph_keeps_a_question_only_where_the_reply_needs_it():
    assert as_paragraph([TURNS[0], TURNS[1], ("Any fever?", "No."), ("ECG?", "The result is normal.")]) == (
        f'{SMOKING} No information is available on "Have you been abroad?" Asked "Any fever?", the patient said: No. '
        'Asked "ECG?", the patient said: The result is normal.'
    )


@pytest.mark.parametrize("strategy", ["basic", "scale"])
def test_only_the_answer_is_given_from_the_cleaned_history(consult, strategy):
    *_, decision, answer = consult(learning, strategy=strategy, clean_history="paragraph")[2]
    assert "Doctor: Do you smoke?" in decision.prompt
    assert (SMOKING in answer.prompt, "Do you smoke?" in answer.prompt) == (True, False)


def outcomes(marks):
    names = {"+": "correct", "-": "wrong", "?": "ungraded", "!": "unparsable"}
    return {str(case): names[mark] for case, mark in enumerate(marks)}


def test_the_gap_is_taken_over_cases_decided_in_all_three_settings():
    share = gap_closed(outcomes("+--!--+"), outcomes("++---?"), outcomes("++++++"))
    assert (share.value, share.n) == (0.25, 5)
    assert gap_closed(outcomes("++"), outcomes("-+"), outcomes("++")) is None


def test_a_gap_that_may_be_nothing_gives_its_share_no_interval():
    assert gap_closed(outcomes("+++-"), outcomes("++++"), outcomes("++++")).low is None


def test_consult_and_compare_give_the_share_of_the_gap_closed(tmp_path):
    def doctor(visit):
        return "B" if int(visit.case_id[-1]) < {"initial": 1, "interactive": 2, "full": 5}[visit.setting] else "A"

    folder = write_folder(tmp_path / "ward", [labelled_case(number) for number in range(6)])
    options = {"doctor": doctor, "doctor_name": "mine", "out": tmp_path / "run"}
    assert run_consultations(folder, setting=["interactive", "initial"], **options).gap_closed is None
    assert run_consultations(folder, setting="full", **options).gap_closed.value == 0.25
    scores = compare_runs(tmp_path / "run", out=tmp_path / "compared").scores
    assert [each.estimate.value for each in scores if each.metric == "gap_closed"] == [0.25]
