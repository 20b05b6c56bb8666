import json

import pytest

from convert import ConvertError, DoctorSettings, EndpointSettings, PatientSettings, run_consultations
from convert.cli.main import run
from convert.consultation.patient.first_person import is_faithful
from tests.labelled_cases import FACTS, labelled_case, write_folder
from tests.model_server import LLAMA_URL, ModelServer, completion, error

ANSWER = "ANSWER: B\nCONFIDENCE: 0.9"


@pytest.fixture
def consult(tmp_path):
    def play(script, cases=None, setting="interactive", limits=None, **options):
        folder = write_folder(tmp_path / "ward", cases or [labelled_case()])
        with ModelServer(script) as server:
            endpoint = server.endpoint(tmp_path / "cache", **limits or {})
            options = {"doctor": "model", **options}
            summary = run_consultations(folder, setting=setting, endpoint=endpoint, out=tmp_path / "run", **options)
        lines = (summary.out / f"{setting}.jsonl").read_text("utf-8").splitlines()
        return summary, json.loads(lines[0]), server.calls

    return play


def wavering(call):
    """Unsure until it has heard of the smoking."""
    sure = "smoked" in call.prompt
    replies = {
        "ENOUGH:": "ENOUGH: yes" if sure else "ENOUGH: no",
        "RATING:": "RATING: 4" if sure else "RATING: 3",
        "how likely": "CONFIDENCE: 0.8" if sure else "CONFIDENCE: 0.7",
        "If you know enough": ANSWER if sure else "QUESTION: Do you smoke?",
        "QUESTION:": "QUESTION: Do you smoke?",
    }
    return next((reply for cue, reply in replies.items() if cue in call.prompt), ANSWER)


@pytest.mark.parametrize(
    ("settings", "turns"),
    [
        ({"strategy": "basic"}, 1),
        ({"strategy": "fixed"}, 3),
        ({"strategy": "binary"}, 1),
        ({"strategy": "numerical"}, 1),
        ({"strategy": "numerical", "threshold": 0.7}, 0),
        ({"strategy": "scale"}, 1),
        ({"strategy": "scale", "threshold": 5}, 3),
    ],
)
def test_each_strategy_asks_until_it_is_sure(consult, settings, turns):
    _, transcript, calls = consult(wavering, expert=DoctorSettings(**settings), max_turns=3)
    assert (len(transcript["turns"]), transcript["outcome"], transcript["confidence"]) == (turns, "correct", 0.9)
    assert not any("lipase" in call.prompt or "zebrafish" in call.prompt for call in calls)


def test_self_consistency_takes_the_mean_rating_and_the_majority_answer(consult):
    replies = ["RATING: 3", "Hmm.", "RATING: 5", "ANSWER: A", "ANSWER: B\nCONFIDENCE: 0.5", "ANSWER: B\nCONFIDENCE: 1"]
    expert = DoctorSettings(strategy="scale", rationale=True, self_consistency=3)
    _, transcript, calls = consult(lambda call: replies[call.number], expert=expert)
    assert (transcript["answer"], transcript["confidence"], transcript["unparsable_replies"]) == ("B", 0.75, 1)
    assert transcript["doctor_replies"] == replies
    assert all("REASONING:" in call.prompt for call in calls)


@pytest.mark.parametrize("reply", ["A hard case, this.", completion("ANSWER: A", finish_reason="length")])
def test_an_unreadable_reply_is_counted_as_such(consult, reply):
    _, transcript, _ = consult(lambda _: reply)
    assert (transcript["outcome"], transcript["answer"], transcript["unparsable_replies"]) == ("unparsable", None, 2)


def test_a_model_orders_tests_until_it_needs_none(consult):
    replies = ["TESTS: lipase; chest x-ray", "TESTS: NONE", ANSWER]
    _, transcript, calls = consult(lambda call: replies[call.number], setting="free-turn")
    assert [turn["fact_ids"] for turn in transcript["turns"]] == [[17], []]
    assert "Ordered: lipase\nResult: Serum lipase is 900 U/L." in calls[-1].prompt


def test_a_failed_request_is_no_wrong_answer_and_is_tried_again(consult):
    summary, transcript, _ = consult(lambda _: error(400, "The prompt is too long."), setting="full")
    assert (transcript["outcome"], summary.scores["full"].metrics, summary.unsolved_in_full) == ("failed", {}, None)
    assert consult(lambda _: ANSWER, setting="full")[1]["outcome"] == "correct"


def test_a_run_stopped_by_its_budget_goes_on_from_there(consult):
    cases = [labelled_case(number, initial_presentation=f"Bed {number} has pain.") for number in range(20)]
    with pytest.raises(ConvertError, match="--max-requests"):
        consult(lambda _: ANSWER, cases, "initial", limits={"max_requests": 5, "concurrency": 1})
    summary, _, calls = consult(lambda _: ANSWER, cases, "initial")
    assert (summary.resumed, len(calls)) == (5, 15)
    assert summary.solved_from_opening == tuple(case.id for case in cases)


def test_a_judge_marks_only_what_does_not_match_by_name_and_needs_no_replay(consult):
    cases = [labelled_case(number, options=(), answer_key=None) for number in range(4)]
    answers = iter(["acute pancreatitis", "Inflamed pancreas", "Gout", "Flu"])
    verdicts = {"Inflamed pancreas": "RIGHT: yes", "Gout": "RIGHT: no", "Flu": "Perhaps."}
    options = {"doctor": lambda _: next(answers), "doctor_name": "mine"}
    assert consult(None, cases, "full", **options)[0].scores["full"].outcomes["correct"] == 1
    summary, _, calls = consult(lambda call: verdicts[call.data["answer"]], cases, "full", judge="marker", **options)
    assert summary.scores["full"].outcomes == {"correct": 2, "wrong": 1, "unparsable": 0, "ungraded": 1, "failed": 0}
    assert len(calls) == 3


def test_a_judge_cannot_pass_a_near_miss_or_a_list_of_guesses(consult):
    cases = [labelled_case(number, options=(), answer_key=None) for number in range(2)]
    answers = iter(["Chronic pancreatitis", "Pancreatitis or gout"])
    summary, _, calls = consult(lambda _: "RIGHT: yes", cases, "full", judge="marker", doctor=lambda _: next(answers))
    assert (summary.scores["full"].outcomes["wrong"], calls) == (2, [])


@pytest.mark.parametrize(("setting", "order"), [("interactive", "Order a serum lipase."), ("one-turn", "Lipase; ECG")])
def test_an_order_needs_no_label(consult, setting, order):
    summary, transcript, _ = consult(lambda call: ANSWER if "900 U/L" in call.prompt else order, setting=setting)
    assert (transcript["turns"][0]["fact_ids"], transcript["outcome"], summary.warnings) == ([17], "correct", ())


def test_the_summary_tells_of_consultations_that_were_cut_short(consult):
    summary, _, _ = consult(lambda call: ANSWER if call.number else "Hmm.")
    assert summary.scores["interactive"].endings["unreadable_reply"] == 1
    assert "1 of 1 consultations ended early" in summary.warnings[0]


def test_a_model_is_asked_for_its_differential(consult):
    summary, transcript, calls = consult(lambda _: "ANSWER: A\nDIFFERENTIAL: B; C", setting="full", top_k=2)
    metrics = summary.scores["full"].metrics
    assert "DIFFERENTIAL: <up to 1" in calls[0].prompt
    assert (transcript["differential"], metrics["accuracy"].value, metrics["top_2_accuracy"].value) == (["B"], 0, 1)


def test_every_doctor_that_is_named_plays(tmp_path, capsys):
    folder = write_folder(tmp_path / "ward", [labelled_case()])
    with ModelServer(lambda call: "ANSWER: B" if call.body["model"] == "lab/good" else "ANSWER: A") as server:
        options = ["--base-url", server.url, "--cache-dir", tmp_path / "cache", "--out", tmp_path / "runs", "--json"]
        with pytest.raises(SystemExit):
            run(["consult", str(folder), "--doctor", "lab/good", "--doctor", "poor", *map(str, options)])
    printed = json.loads(capsys.readouterr().out)
    assert {each["out"]: each["scores"]["interactive"]["outcomes"]["correct"] for each in printed} == {
        str(tmp_path / "runs" / "lab-good"): 1,
        str(tmp_path / "runs" / "poor"): 0,
    }


def asking(question):
    return lambda visit: "B" if visit.turns else question


@pytest.mark.parametrize(
    ("choice", "state", "ids", "fallbacks"),
    [
        ({"state": "effective_inquiry", "fact_ids": [4]}, "effective_inquiry", [4], 0),
        ({"state": "effective_inquiry", "fact_ids": []}, "ineffective_inquiry", [], 0),
        ({"state": "ambiguous_inquiry", "fact_ids": [4]}, "ambiguous_inquiry", [], 0),
        ({"state": "effective_inquiry", "fact_ids": [len(FACTS) - 1]}, "effective_inquiry", [11], 1),
        ("I smoke cigars.", "effective_inquiry", [11], 1),
    ],
)
def test_a_model_chooses_among_the_open_facts_only(consult, choice, state, ids, fallbacks):
    _, transcript, calls = consult(lambda _: choice, doctor=asking("Do you smoke?"), patient=PatientSettings(llm="m"))
    turn = transcript["turns"][0]
    assert (turn["state"], turn["fact_ids"], transcript["patient_fallbacks"]) == (state, ids, fallbacks)
    assert "zebrafish" not in calls[0].prompt


def test_no_model_is_asked_to_tell_everything(consult):
    _, transcript, calls = consult(None, doctor=asking("Tell me everything."), patient=PatientSettings(llm="m"))
    assert (transcript["turns"][0]["state"], calls) == ("ambiguous_inquiry", [])


@pytest.mark.parametrize(
    ("wording", "told"), [("I take amlodipine.",) * 2, ("I take aspirin.", "She takes amlodipine.")]
)
def test_first_person_wording_is_used_only_if_faithful(consult, wording, told):
    def script(call):
        return {"reply": wording} if "statements" in call.data else {"state": "effective_inquiry", "fact_ids": [8]}

    patient = PatientSettings(llm="m", first_person=True)
    assert consult(script, doctor=asking("Any pills?"), patient=patient)[1]["turns"][0]["patient"] == told


@pytest.mark.parametrize(
    ("reply", "facts", "faithful"),
    [
        ("I've smoked for 30 years.", ["She has smoked for 30 years."], True),
        ("I haven't had dyspnea. I'm tired.", ["He has not had dyspnea.", "The patient is tired."], True),
        ("My father had diabetes.", ["Her father had diabetes."], True),
        ("I have a cough and I don't smoke.", ["He has a cough.", "He does not smoke."], True),
        ("I've smoked for 20 years.", ["She has smoked for 30 years."], False),
        ("I have had dyspnea.", ["He has not had dyspnea."], False),
        ("I had diabetes.", ["Her father had diabetes."], False),
        ("My left knee hurts.", ["Her right knee hurts."], False),
        ("I have a cough and a fever.", ["He has a cough."], False),
        ("I have a cough.", ["He has a cough.", "He has a rash."], False),
        ("", ["He has a cough."], False),
    ],
)
def test_faithfulness(reply, facts, faithful):
    assert is_faithful(reply, facts) is faithful


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"strategy": "scale", "threshold": 0.8}, "give 1 to 5"), ({"threshold": 0.8}, "no threshold")],
)
def test_a_threshold_must_suit_its_strategy(settings, message):
    with pytest.raises(ConvertError, match=message):
        DoctorSettings(**settings)


@pytest.mark.llama
def test_the_whole_loop_with_a_real_model(tmp_path):
    summary = run_consultations(
        write_folder(tmp_path / "ward", [labelled_case()]),
        doctor="smollm2",
        max_turns=2,
        endpoint=EndpointSettings(base_url=LLAMA_URL, cache_dir=tmp_path / "cache", max_tokens=40, temperature=0),
        out=tmp_path / "run",
    )
    assert summary.scores["interactive"].outcomes["failed"] == 0
    assert summary.usage.completion_tokens > 0


def test_a_doctors_thinking_is_kept_in_the_transcript_and_put_to_no_patient(consult):
    reply = f"<unused94>thought\nQuestion: does she smoke?\n<unused95>{ANSWER}"
    _, transcript, _ = consult(lambda call: reply, expert=DoctorSettings(strategy="basic"))
    assert (transcript["turns"], transcript["outcome"], transcript["doctor_replies"]) == ([], "correct", [reply])
