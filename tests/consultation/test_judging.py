import json

import pytest

from convert import (
    Answer,
    Consultation,
    ConvertError,
    DoctorSettings,
    PatientSettings,
    ScoringSettings,
    compare_runs,
    run_consultations,
)
from convert.case import MetadataItem, RareDisease
from convert.cli.main import run
from tests.labelled_cases import FACTS, labelled_case, stored_rows, write_folder
from tests.model_server import ModelServer, completion, error

REFERENCE = "1. Lipase points to the pancreas.\n2. Endoscopy excluded a bleeding ulcer."
STEPS = ["She is 58.", "Lipase points to the pancreas.", "The pancreas makes bile.", "So it is acute pancreatitis."]
REPLY = "".join(f"Step {number}: {step}\n" for number, step in enumerate(STEPS, 1)) + "ANSWER: B"
OPEN = {"options": (), "answer_key": None}
PLAN = "Give fluids and pain relief, and take the gallbladder out before she goes home."
PLAN_CASE = OPEN | {"question": "How should she be treated?", "question_type": "treatment", "answer": PLAN}
REASONING = ScoringSettings(score_reasoning=True)


def verdicts(steps, name, verdict):
    return {"steps": [{"id": step["id"], name: verdict(step["text"])} for step in steps]}


def models(call):
    if call.model == "doctor":
        if "TESTS:" in call.prompt:
            return "Step 1: She is 58.\nStep 2: An enzyme would settle it.\nTESTS: lipase"
        return REPLY if "Step 1:" in call.prompt or "REASONING:" in call.prompt else "ANSWER: B"
    data = call.data
    if call.task == "StepClasses":
        return verdicts(data["steps"], "kind", lambda text: "Citation" if "58" in text else "reasoning")
    if call.task == "StepChecks":
        return verdicts(data["steps"], "verdict", lambda text: "wrong" if "bile" in text else "right")
    if call.task == "ReferenceSteps":
        return {"steps": [*data["reasoning"].splitlines(), "No stone was seen in the ureter.", data["answer"]]}
    return verdicts(data["reference_steps"], "covered", lambda text: "pancrea" in text)


@pytest.fixture
def consult(tmp_path):
    def play(script=models, cases=None, setting="full", out="run", **options):
        folder = write_folder(tmp_path / "ward", cases or [labelled_case(reasoning=REFERENCE)])
        with ModelServer(script) as server:
            options = {"doctor": "doctor", "endpoint": server.endpoint(tmp_path / "cache"), **options}
            summary = run_consultations(folder, setting=setting, out=tmp_path / out, **options)
        play.calls, play.summary, play.scores = server.calls, summary, summary.scores[setting]
        play.warnings = " ".join(summary.warnings)
        play.saved = json.loads((summary.out / f"{setting}.jsonl").read_text("utf-8").splitlines()[0])
        return {name: estimate.value for name, estimate in play.scores.metrics.items()}

    return play


def test_the_three_scores_follow_from_saved_verdicts(consult):
    scores = consult(judge="judge", scoring=REASONING)
    assert (scores["efficiency"], scores["factuality"], scores["completeness"]) == (3 / 4, 2 / 3, 2 / 4)
    saved = consult.saved["reasoning_verdicts"]
    assert [(step["text"], step["factual"]) for step in saved["steps"]] == list(
        zip(STEPS, (None, True, False, True), strict=True)
    )
    assert consult.scores.judged_by == {"reasoning": ["judge with no evidence"]}
    asked = {call.task: call for call in consult.calls}
    assert len(consult.calls) == 5
    assert asked["StepClasses"].data["correct_answer"] == "Acute pancreatitis"
    assert set(asked["StepChecks"].data) == {"record", "steps"}
    assert set(asked["ReferenceSteps"].data) == {"reasoning", "answer"}
    assert "ulcer." not in asked[None].prompt


def test_without_a_judge_there_is_only_a_stated_estimate(consult):
    scores = consult(scoring=REASONING)
    assert (scores["completeness"], scores.keys() & {"efficiency", "factuality"}) == (2 / 3, set())
    assert "only an estimate" in consult.warnings


def test_a_saved_run_is_scored_without_being_replayed_and_keeps_its_verdicts(consult):
    expert = DoctorSettings(rationale=True)
    assert "efficiency" not in consult(expert=expert)
    assert consult(expert=expert, judge="judge", scoring=REASONING)["efficiency"] == 3 / 4
    assert ({call.model for call in consult.calls}, consult.summary.resumed) == ({"judge"}, 1)
    assert (consult(expert=expert)["efficiency"], consult.calls) == (3 / 4, [])


def test_no_reasoning_scores_zero_only_if_it_was_asked_for(consult):
    consult()
    assert "efficiency" not in consult(judge="judge", scoring=REASONING)
    assert "gave no reasoning to score" in consult.warnings

    def terse(call):
        return "ANSWER: B" if call.model == "doctor" else models(call)

    scores = consult(terse, judge="judge", scoring=REASONING, overwrite=True)
    assert (scores["efficiency"], scores["factuality"], scores["completeness"]) == (0, 0, 0)
    assert "gave no steps" in consult.warnings


@pytest.mark.parametrize("reply", ["Hmm.", {"steps": [{"id": 2, "verdict": "right"}]}, error(400, "too long")])
def test_a_missing_verdict_leaves_its_score_out(consult, reply):
    scores = consult(
        lambda call: reply if call.task == "StepChecks" else models(call), judge="judge", scoring=REASONING
    )
    assert ("factuality" in scores, scores["efficiency"]) == (False, 3 / 4)
    assert "gave no verdict on a step" in consult.warnings


def test_half_a_reference_is_not_scored_against(consult):
    half = completion('{"steps": ["Lipase points to the pancreas.", "Endo', finish_reason="length")
    scores = consult(lambda call: half if call.task == "ReferenceSteps" else models(call), judge="j", scoring=REASONING)
    assert "completeness" not in scores


def test_a_function_gives_its_reasoning_and_a_case_may_have_no_reference(consult):
    answer = Answer("B", reasoning="\n".join(STEPS))
    scores = consult(cases=[labelled_case()], doctor=lambda visit: answer, judge="judge", scoring=REASONING)
    assert (scores["efficiency"], "completeness" in scores) == (3 / 4, False)
    assert "no reference reasoning" in consult.warnings


def test_the_reasoning_before_an_order_is_judged_without_the_results(consult):
    scores = consult(setting="one-turn", judge="judge", scoring=REASONING)
    assert (scores["order_efficiency"], scores["order_factuality"], scores["efficiency"]) == (1 / 2, 1, 3 / 4)
    records = [call.data["record"] for call in consult.calls if call.model == "judge" and "enzyme" in call.prompt]
    assert ["900 U/L" in record for record in records] == [False, False]


def test_the_judge_searches_the_evidence_until_it_has_to_stop(consult, tmp_path):
    (tmp_path / "shelf").mkdir()
    (tmp_path / "shelf" / "liver.txt").write_text("Hepatocytes secrete gall.", encoding="utf-8")

    def verdict(step):
        if "Lipase" in step["text"]:
            return {"id": step["id"], "verdict": "right"}
        if "bile" in step["text"] and step["passages"]:
            return {"id": step["id"], "verdict": "wrong", "search": None}
        return {"id": step["id"], "verdict": "search", "search": "hepatocyte" if "bile" in step["text"] else "zebra"}

    def searching(call):
        return {"steps": list(map(verdict, call.data["steps"]))} if call.task == "EvidenceChecks" else models(call)

    scoring = ScoringSettings(score_reasoning=True, evidence=tmp_path / "shelf")
    assert consult(searching, judge="judge", scoring=scoring)["factuality"] == 1 / 3
    assert [len(call.data["steps"]) for call in consult.calls if call.task == "EvidenceChecks"] == [3, 2, 1, 1, 1]
    saved = consult.saved["reasoning_verdicts"]
    assert (saved["steps"][2]["sources"], saved["evidence"][:6]) == (["liver.txt"], "shelf@")


def test_a_plan_is_asked_for_and_only_a_judge_can_mark_it(consult):
    def planning(call):
        if call.model == "doctor":
            return "ANSWER: Start fluids. Relieve the pain.\nOperate this week.\nCONFIDENCE: 0.7"
        return "REASONING: All is there.\nRIGHT: yes" if "passages" in call.data else "RIGHT: no"

    def guidelines(query):
        return ["Operate early."]

    cases = [labelled_case(**PLAN_CASE)]
    consult(planning, cases)
    assert "treatment plan" in consult.calls[0].prompt
    assert consult.saved["answer"] == "Start fluids. Relieve the pain. Operate this week."
    assert (consult.saved["outcome"], consult.saved["confidence"]) == ("ungraded", 0.7)
    assert consult(planning, cases, judge="judge")["accuracy"] == 0
    assert consult(planning, cases, judge="judge", scoring=ScoringSettings(evidence=guidelines))["accuracy"] == 1
    assert consult.calls[0].data["passages"] == ["Operate early."]
    assert consult.scores.judged_by == {"answers": ["judge (rubric: treatment, with evidence from guidelines)"]}


@pytest.mark.parametrize(
    ("changes", "is_plan"),
    [
        ({}, True),
        ({"answer": "Cholecystectomy"}, False),
        ({"answer": "Cholecystectomy", "metadata": (MetadataItem("task", "treatment"),)}, True),
        ({"question_type": "mechanism"}, False),
    ],
)
def test_which_answers_are_plans(changes, is_plan):
    (row,) = stored_rows(labelled_case(**PLAN_CASE | changes))
    assert Consultation(row).visit.asks_plan == is_plan


def test_a_plan_that_offers_a_choice_is_not_wrong():
    consultation = Consultation(stored_rows(labelled_case(**PLAN_CASE))[0])
    consultation.step("ANSWER: Morphine or fentanyl. No antibiotics.")
    assert (consultation.transcript.outcome, consultation.transcript.answer[-12:]) == ("ungraded", "antibiotics.")


def test_another_rubric_marks_a_saved_answer_anew(consult):
    def marking(call):
        return f"RIGHT: {'no' if 'question' in call.data else 'yes'}"

    options = {"doctor": lambda visit: Answer("Hepatitis"), "doctor_name": "broad", "judge": "judge"}
    cases = [labelled_case(**OPEN, answer="Autoimmune hepatitis")]
    assert consult(marking, cases, **options)["accuracy"] == 0
    assert consult(marking, cases, **options, scoring=ScoringSettings(rubric="medrbench"))["accuracy"] == 1
    assert (consult.saved["rubric"], consult.summary.resumed) == ("medrbench", 1)


@pytest.mark.parametrize("scoring", [{"rubric": "medrbench"}, {"evidence": "shelf"}])
def test_a_judges_options_need_a_judge(consult, scoring):
    with pytest.raises(ConvertError, match="Add --judge MODEL"):
        consult(scoring=ScoringSettings(**scoring))


def ordering(tests):
    return lambda visit: Answer("B") if visit.must_answer else tests


# With the case's own: a blood count, lipase, urine, an ultrasound and an ECG.
MORE_VALUES = [
    ("laboratory", "Hemoglobin is 13 g/dL.", {}),
    ("laboratory", "Platelet count is 200,000/mm3.", {}),
    ("laboratory", "Urine protein is negative.", {}),
]


@pytest.mark.parametrize(
    ("tests", "precision", "recall"),
    [("CBC", 1, 1 / 5), ("CBC; cbc; urinalysis; head CT", 2 / 3, 2 / 5), ("TESTS: NONE", 0, 0)],
)
def test_tests_are_counted_and_not_their_values(consult, tests, precision, recall):
    scores = consult(cases=[labelled_case(facts=FACTS + MORE_VALUES)], setting="one-turn", doctor=ordering(tests))
    assert (scores["test_precision"], scores["test_recall"]) == (precision, recall)


def test_the_doctor_is_not_charged_for_the_patients_miss(consult):
    patient = PatientSettings(llm="patient", style="direct")
    scores = consult(lambda call: {"reply": "No idea."}, setting="one-turn", doctor=ordering("lipase"), patient=patient)
    assert (scores["facts_uncovered"], scores["test_precision"], scores["test_recall"]) == (0, 1, 1 / 5)


def test_the_judge_matches_tests_by_their_purpose(consult):
    replies = {
        "DoneTests": {"tests": ["Lipase: pancreas", "ECG: heart"]},
        "Matches": {
            "ordered": [{"test": "Amylase", "hit": True}],
            "done": [{"id": 1, "hit": True}, {"id": 2, "hit": False}],
        },
    }
    options = {"doctor": ordering("amylase"), "judge": "judge", "scoring": ScoringSettings(rubric="medrbench")}
    scores = consult(lambda call: replies[call.task], setting="one-turn", **options)
    assert (scores["test_precision"], scores["test_recall"], consult.scores.judged_by) == (1, 0.5, {"tests": ["judge"]})


def test_compare_pairs_the_scores_gives_them_for_rare_diseases_and_warns_of_unlike_judges(consult, tmp_path):
    rare = labelled_case(1, reasoning="Lipase points to the pancreas.", rare_diseases=(RareDisease(1, "R", "r"),))
    cases = [labelled_case(0, reasoning=REFERENCE), rare]
    consult(cases=cases, out="estimated", scoring=REASONING)
    consult(cases=cases, out="judged", judge="judge", scoring=REASONING)
    of_rare = consult.scores.rare_metrics
    assert (of_rare["completeness"].value, of_rare["accuracy"].n) == (2 / 3, 1)
    assert of_rare.keys() == consult.scores.metrics.keys()

    summary = compare_runs([tmp_path / "estimated", tmp_path / "judged"], out=tmp_path / "both", by="rarity")
    assert "completeness" in {each.metric for each in summary.differences if each.group == "rare"}
    assert any("estimated: shared words, judged: judge with no evidence" in each for each in summary.warnings)
    assert "efficiency" in (tmp_path / "both" / "scores.md").read_text("utf-8").partition("rare diseases only")[2]


def test_the_command_names_the_judge(tmp_path, capsys):
    folder = write_folder(tmp_path / "ward", [labelled_case(rare_diseases=(RareDisease(1, "R", "r"),))])
    with ModelServer(models) as server:
        endpoint = ["--base-url", server.url, "--cache-dir", str(tmp_path / "cache"), "--out", str(tmp_path / "run")]
        with pytest.raises(SystemExit, match="0"):
            run(["consult", str(folder), "--doctor", "doctor", "--judge", "j", "--score-reasoning", *endpoint])
    shown = capsys.readouterr().out
    assert "reasoning by j with no evidence" in shown
    assert "factuality" in shown.partition("Rare diseases only")[2]


@pytest.mark.parametrize("max_turns", [1, 5])
def test_a_hidden_question_is_shown_only_for_the_answer(consult, max_turns):
    def blind(call):
        if "Renal colic" in call.prompt:
            return "ANSWER: B"
        return "ANSWER: Gastritis" if "smoked" in call.prompt else "QUESTION: Do you smoke?"

    cases = [labelled_case(question="Which organ is at fault?")]
    assert consult(blind, cases, "interactive", hide_question=True, max_turns=max_turns)["accuracy"] == 1
    *asking, last = (call.prompt for call in consult.calls)
    assert not any("organ" in prompt or "Renal colic" in prompt for prompt in asking)
    assert ("Which organ" in last, "smoked" in last, len(consult.saved["turns"])) == (True, True, 1)
    assert consult.saved["ending"] == ("turn_limit" if max_turns == 1 else "answered")


def test_a_chat_is_given_the_hidden_question_at_the_end():
    consultation = Consultation(stored_rows(labelled_case())[0], hide_question=True)
    assert ("Renal colic" in consultation.prompt, consultation.visit.options) == (False, {})
    assert consultation.step("ANSWER: Gastritis") == "The consultation is over."
    assert "D. Renal colic" in consultation.prompt
    assert (consultation.step("B"), consultation.transcript.outcome) == (None, "correct")
