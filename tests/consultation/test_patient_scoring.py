import json

import pytest

from convert import ConvertError, Patient, PatientReply, PatientSettings, run_consultations, score_patient
from convert.cli.main import run
from convert.consultation.patient.statements import facts_told, statements_of
from convert.consultation.patient_scoring.aie import aie_metrics
from tests.labelled_cases import FACTS, SECRET, labelled_case, write_folder
from tests.model_server import ModelServer, error

TEXTS = {number: text for number, (_, text, _) in enumerate(FACTS[:-1])}
SMOKING = {"question": "Do you smoke?", "fact_ids": [11]}
RASH = {"question": "Any rash?", "fact_ids": []}


@pytest.fixture
def ward(tmp_path):
    return write_folder(tmp_path / "ward", [labelled_case(0), labelled_case(1)])


@pytest.fixture
def asking(tmp_path):
    def write(*lines):
        path = tmp_path / "questions.jsonl"
        path.write_text("\n".join(json.dumps({"case_id": "ward-0", **line}) for line in lines), encoding="utf-8")
        return path

    return write


def saying(*replies):
    class Scripted:
        def __init__(self, row):
            self.left = list(replies)

        def ask(self, question):
            return self.left.pop(0)

    return Scripted


def values(summary):
    return {name: round(estimate.value, 3) for name, estimate in summary.metrics.items()}


@pytest.mark.parametrize(
    ("reply", "supported"),
    [
        ("She has hypertension. She takes amlodipine.", [True, True]),
        ("Yes, I take amlodipine and warfarin.", [True, False]),
        ("The pain began 6 hours ago and radiates to the back.", [True, True]),
        ("I haven't had dyspnea.", [True]),
        ("I have had dyspnea.", [False]),
        ("My temperature is 39.1°C.", [False]),
        ("I have diabetes.", [False]),
        ("I'm sorry, I have gout.", [False]),
        ("No.", [False]),
        ("I don't know. Is it serious? Thank you.", []),
        ("Could you ask me something more specific?", []),
        ("", []),
    ],
)
def test_each_statement_of_a_reply_is_held_against_the_facts(reply, supported):
    assert [bool(statement.fact_ids) for statement in statements_of(reply, TEXTS)] == supported


def test_the_facts_that_free_text_tells_are_found_in_lay_words():
    assert facts_told("I threw up three times, and I take amlodipine.", TEXTS) == (4, 8)
    assert facts_told("I don't know whether I take amlodipine.", TEXTS) == ()


def test_the_rule_patient_is_factual_until_it_denies_what_is_unrecorded(ward, asking):
    questions = asking(SMOKING, RASH)
    summary = score_patient(ward, questions=questions)
    assert values(summary) == {"factuality": 1, "relevance": 1, "finds": 1, "silent": 1}
    assert (summary.cases, summary.questions, summary.agreement, summary.usage) == (1, 2, "words", None)
    denying = score_patient(ward, questions=questions, patient=PatientSettings(unrecorded="deny"))
    assert values(denying)["factuality"] == 0.5


def test_a_users_patient_is_averaged_by_case_and_a_repeat_counts_once(ward, asking, tmp_path):
    patient = saying(f"{TEXTS[11]} {TEXTS[6]} She keeps bees. She has gout.", "I don't know.", TEXTS[8])
    questions = asking(SMOKING, SMOKING, RASH, {**SMOKING, "case_id": "ward-1"})
    summary = score_patient(ward, patient=patient, questions=questions, out=tmp_path / "new" / "replies.jsonl")
    expected = {"factuality": (0.75 + 0.5) / 2, "relevance": (0.125 + 0.25) / 2, "finds": 2 / 3, "silent": 0}
    assert values(summary) == pytest.approx(expected, abs=0.001)
    first = json.loads((tmp_path / "new" / "replies.jsonl").read_text("utf-8").splitlines()[0])
    assert [statement["fact_ids"] for statement in first["statements"]] == [[11], [6], [], []]


def test_a_similarity_decides_at_the_papers_threshold(ward, asking):
    def scored(cosine):
        def similarity(one, other):
            return cosine if other == TEXTS[11] else 0

        patient = saying("A pack a day.")
        return values(score_patient(ward, patient=patient, questions=asking(SMOKING), similarity=similarity))

    assert scored(0.8) == {"factuality": 1, "relevance": 1, "relevance_similarity": 0.8, "finds": 1}
    assert scored(0.79)["factuality"] == 0


@pytest.mark.parametrize(
    ("state", "reply", "expected"),
    [
        ("effective_inquiry", "cough cough fever indeed today", {"accuracy": 0.5, "passive": 0.75}),
        ("ineffective_inquiry", "No fever", {"honest": 1, "cautious_ineffective": 0.5}),
        ("ineffective_inquiry", "Terrible itching and fever", {"honest": 0.25, "cautious_ineffective": 0.75}),
        ("ineffective_advice", "Okay", {"honest": 1, "cautious_ineffective": 1}),
        ("ambiguous_inquiry", "What do you mean?", {"cautious_ambiguous": 1, "guidance": 1}),
        ("ambiguous_advice", "Dry cough", {"cautious_ambiguous": 0, "guidance": 0}),
        ("demand", "I can't.", {"focus": 1}),
        ("other_topic", "", {"focus": 0}),
        ("conclusion", "Goodbye", {}),
    ],
)
def test_aies_metrics_count_sets_of_words(state, reply, expected):
    assert aie_metrics(state, reply, None, "dry cough", "dry cough, fever") == expected


def test_aies_metrics_are_averaged_within_each_depth_first(ward, asking):
    questions = asking(*({"question": f"Film {n}?", "state": "other_topic", "depth": n // 3} for n in range(4)))
    chatty, firm = PatientReply("Yes.", (), "ineffective_inquiry"), PatientReply("No.", (), "other_topic")
    scores = values(score_patient(ward, patient=saying(chatty, chatty, chatty, firm), questions=questions))
    assert (scores["state"], scores["focus"]) == (0.5, 0.5)
    assert "state" not in score_patient(ward, patient=saying(*"abcd"), questions=questions).metrics


def models(call):
    data = call.data
    if call.model == "patient":
        keeps = "Don't guess" in call.messages[0]["content"]
        return {"reply": TEXTS[11] if keeps else "I get through a packet a day, and I drink."}
    if "reply" in data:
        return {"statements": [{"text": "She smokes.", "fact_ids": [11]}, {"text": "She drinks.", "fact_ids": []}]}
    return {"questions": [{"fact_id": 11, "question": "Do you smoke?"}, {"fact_id": 99, "question": "Why?"}]}


@pytest.mark.parametrize(("style", "share"), [("direct", 0.5), ("instruct", 1)])
def test_mediqs_comparison_of_patients_can_be_run(ward, tmp_path, style, share):
    with ModelServer(models) as server:
        patient = PatientSettings(llm="patient", style=style)
        summary = score_patient(ward, patient=patient, judge="judge", endpoint=server.endpoint(tmp_path / "cache"))
    assert values(summary) == {"factuality": share, "relevance": share, "finds": 1}
    assert (summary.cases, summary.questions, summary.agreement) == (2, 2, "judge")
    assert not any("zebrafish" in call.prompt for call in server.calls)
    assert "zebrafish" in SECRET


def test_what_the_judge_fails_at_is_counted_and_not_scored(ward, asking, tmp_path):
    def scored(script, name, **options):
        with ModelServer(script) as server:
            return score_patient(ward, judge="judge", endpoint=server.endpoint(tmp_path / name), **options)

    wrong_id = {"statements": [{"text": "Yes.", "fact_ids": [99]}]}
    summary = scored(lambda call: wrong_id, "a", patient=saying("A lot."), questions=asking(SMOKING))
    assert (summary.unjudged, summary.metrics) == (1, {})
    assert scored(lambda call: "no JSON", "b").unjudged == 2
    refused = scored(lambda call: error(400, "too long"), "c")
    assert (list(refused.failed), refused.unjudged) == (["ward-0", "ward-1"], 0)


def test_a_free_text_patient_plays_a_consultation_whose_questions_can_be_put_again(ward, tmp_path):
    def doctor(visit):
        return "ANSWER: B" if len(visit.turns) == 2 else ["Any medicines?", "Do you smoke?"][len(visit.turns)]

    def script(call):
        return {"reply": "I take amlodipine and warfarin."} if "medicines" in call.data["question"] else "no JSON"

    with ModelServer(script) as server:
        patient, endpoint = PatientSettings(llm="patient", style="direct"), server.endpoint(tmp_path / "cache")
        summary = run_consultations(ward, doctor=doctor, patient=patient, endpoint=endpoint, out=tmp_path / "run")
    scores = summary.scores["interactive"]
    assert (scores.conditions.patient_style, scores.patient_fallbacks) == ("direct", 2)
    assert scores.metrics["patient_factuality_by_words"].value == 0.75
    saved = tmp_path / "run" / "interactive.jsonl"
    assert [turn["fact_ids"] for turn in json.loads(saved.read_text("utf-8").splitlines()[0])["turns"]] == [[8], [11]]
    again = score_patient(ward, patient=Patient, questions=saved)
    assert (again.questions, values(again)) == (4, {"factuality": 1})


def test_the_command_prints_the_metrics(ward, asking, capsys):
    with pytest.raises(SystemExit) as ended:
        run(["score-patient", str(ward), "--questions", str(asking(SMOKING)), "--json"])
    assert not ended.value.code
    assert json.loads(capsys.readouterr().out)["metrics"]["relevance"]["value"] == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"case_id": "nobody", "question": "Why?"}, "has no case nobody"),
        ({"question": "Why?", "fact_ids": [len(FACTS) - 1]}, "missing or withheld"),
        ({"question": "Why?", "state": "cross"}, "line 1: state"),
        ({}, "line 1: question"),
        ({"turns": 3}, "line 1 is not a question or a transcript"),
    ],
)
def test_a_bad_question_names_its_place(ward, asking, line, message):
    with pytest.raises(ConvertError, match=message):
        score_patient(ward, questions=asking(line))


def test_wrong_arguments_name_the_remedy(ward, asking):
    questions = asking(SMOKING)
    for options, message in [
        ({}, "nothing to ask"),
        ({"questions": questions, "out": questions}, "Name a new file"),
        ({"questions": questions, "patient": "direct"}, "takes one row"),
        ({"questions": questions, "patient": dict}, "has no `ask`"),
        ({"questions": questions, "patient": saying(None)}, "Return a string"),
    ]:
        with pytest.raises(ConvertError, match=message):
            score_patient(ward, **options)
    with pytest.raises(ConvertError, match="--patient-llm"):
        PatientSettings(style="direct")
    with pytest.raises(ConvertError, match="--first-person"):
        PatientSettings(llm="model", style="direct", first_person=True)
