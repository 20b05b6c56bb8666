import json
import math

import pytest

from convert import (
    Answer,
    ConfidenceSettings,
    ConvertError,
    DoctorSettings,
    EndpointSettings,
    compare_runs,
    run_consultations,
)
from convert.cli.main import run
from convert.consultation.confidence import hpo
from convert.consultation.confidence.tokens import chance_of_yes, tokens_of
from convert.consultation.measurement import ProfileFinding
from convert.consultation.store import TranscriptFile
from convert.llm.exchange import ScoredToken
from tests.labelled_cases import labelled_case, write_folder
from tests.model_server import LLAMA_URL, ModelServer, error, with_logprobs

ANSWER = "ANSWER: Acute pancreatitis\nCONFIDENCE: 0.9"
SPELT = with_logprobs(
    ("ANSWER:", 0.1), (" Acute", 0.5, {" Gout": 0.5}), (" pancreatitis", 0.8), ("\nCONFIDENCE: 1", 0.1)
)
PROFILE = {"raised lipase": "strong", "dyspnea": "weak", "vomiting": "moderate", "jaundice": "moderate"}


def open_case(number=0):
    return labelled_case(number, options=(), answer_key=None)


@pytest.fixture
def consult(tmp_path):
    def play(script, confidence, setting="full", doctor="m", **options):
        folder = write_folder(tmp_path / "ward", [open_case()])
        with ModelServer(script) as server:
            options |= {"endpoint": server.endpoint(tmp_path / "cache", temperature=0), "out": tmp_path / "run"}
            summary = run_consultations(
                folder, doctor=doctor, doctor_name="mine", setting=setting, confidence=confidence, **options
            )
        (transcript,) = TranscriptFile(summary.out / f"{setting}.jsonl").values()
        return summary, transcript, server.calls

    return play


def reader(call):
    """Answers, recalls the profile, and finds its findings by a word each. It cites nothing for jaundice."""
    if call.task == "RecalledProfile":
        return {"findings": [{"finding": name, "importance": weight} for name, weight in PROFILE.items()]}
    if call.task != "Relations":
        return "QUESTION: What is the lipase?" if "QUESTION:" in call.prompt else ANSWER
    rows = [("lipase", "supported"), ("dyspnea", "contradicted"), ("emesis", "supported"), ("yellow", "supported")]
    return {
        "relations": [
            {"finding": number, "relation": relation, "facts": [99, *ids(call, word)]}
            for number, (word, relation) in enumerate(rows, 1)
        ]
    }


def ids(call, word):
    return [fact["id"] for fact in call.data["facts"] if word in fact["text"]]


def test_token_scores_are_of_the_answer_alone_and_cost_no_request(consult):
    _, transcript, calls = consult(lambda _: SPELT, "token")
    assert len(calls) == 1
    assert transcript.measurements["token"].scores == pytest.approx(
        {
            "token": math.sqrt(0.4),
            "token_sequence": 0.4,
            "token_mean": 0.65,
            "token_least": 0.5,
            "token_entropy": -math.log(2) / 2,
        }
    )


@pytest.mark.parametrize(
    ("reply", "wordings", "found"),
    [
        ("REASONING:| A| or| B|.\nANSWER:| B|\nThe answer is| not| A", ["B", "Gout"], [" B"]),
        ("**Answer:**| (|B|)", ["B", "Gout"], ["B"]),
        ("ANSWER:| Hepat|itis| B", ["B", "Hepatitis B"], [" Hepat", "itis", " B"]),
        ("ANSWER:| Barr||é| syndrome|.", ["Barré syndrome"], [" Barr", "", "é", " syndrome"]),
        ("Gout|.", ["Gout"], ["Gout"]),
        ("ANSWER:| Gouty", ["Gout"], []),
    ],
)
def test_the_answers_tokens_are_found_where_it_is_given(reply, wordings, found):
    assert [token.text for token in tokens_of([ScoredToken(text, 0) for text in reply.split("|")], wordings)] == found


@pytest.mark.parametrize(
    ("text", "chances", "expected"),
    [("Yes", {"Yes": 0.3, " yes": 0.3, "No": 0.2, "It": 0.2}, 0.75), ("No", {"No": 0.9}, 0.1), ("Hm", {"Hm": 1}, None)],
)
def test_the_chance_of_yes(text, chances, expected):
    token = ScoredToken(text, math.log(chances[text]), tuple((each, math.log(its)) for each, its in chances.items()))
    assert chance_of_yes([ScoredToken("Well, ", 0), token]) == pytest.approx(expected)


def test_a_server_without_log_probabilities_is_named_at_the_first_reply(consult):
    with pytest.raises(ConvertError, match=r"no log-probabilities .* choose another --confidence"):
        consult(lambda _: ANSWER, ["stated", "token"])


@pytest.mark.parametrize(("again", "score"), [(SPELT, math.sqrt(0.4)), (with_logprobs(("ANSWER: Gout", 1)), None)])
def test_a_saved_answer_gets_token_scores_only_if_it_is_given_again(consult, again, score):
    consult(lambda _: ANSWER, ())
    summary, transcript, _ = consult(lambda _: again, "token")
    assert (transcript.answer, summary.resumed) == ("Acute pancreatitis", 1)
    assert transcript.measurements["token"].scores.get("token") == pytest.approx(score)
    assert any("gave another answer" in warning for warning in summary.warnings) is (score is None)


def test_consistency_groups_draws_by_meaning_and_leaves_the_answer_alone(consult):
    replies = [ANSWER, "ANSWER: pancreatitis", "ANSWER: Gout", ANSWER, "What could it be?"]
    settings = ConfidenceSettings(methods="consistency", draws=4)
    _, transcript, calls = consult(lambda call: replies[call.number], settings)
    assert [call.body["temperature"] for call in calls] == [0, 1, 1, 1, 1]
    assert all(call.messages == calls[0].messages for call in calls)
    assert transcript.measurements["consistency"].scores == pytest.approx(
        {
            "consistency": 0.5,
            "consistency_entropy": -1.5 * math.log(2),
            "consistency_groups": -3,
            "consistency_rouge": 2 / 3 / 6,
        }
    )


def test_each_way_of_stating_is_scored_on_the_one_answer(consult):
    def script(call):
        replies = {
            "REASONING:": "REASONING: The lipase is high.\nCONFIDENCE: 70%",
            "How likely": "CONFIDENCE: 0.8",
            "GUESS:": "GUESS: Gout | 0.5\n2. **Pancreatitis** | 30%",
            "yes or no": with_logprobs(("Yes", 0.6, {"No": 0.2})),
        }
        return next((reply for cue, reply in replies.items() if cue in call.prompt), "ANSWER: Acute pancreatitis")

    expected = {"stated": 0.8, "reasoned": 0.7, "ranked": 0.3, "p_true": 0.75}
    metrics = consult(script, list(expected))[0].scores["full"].metrics
    assert {name: metrics[name].value for name in expected} == pytest.approx(expected)


def test_medconf_saves_a_table_in_which_every_claim_cites_a_fact(consult):
    _, transcript, (_, profile, relations) = consult(reader, "medconf")
    measured = transcript.measurements["medconf"]
    assert measured.scores == {"medconf": (3 + 2 - 1) / 8}
    assert [(row.relation, row.facts) for row in measured.findings] == [
        ("supported", ("Serum lipase is 900 U/L.",)),
        ("contradicted", ("She has not had dyspnea.",)),
        ("supported", ("She has had three episodes of emesis.",)),
        ("missing", ()),
    ]
    assert profile.data == {"diagnosis": "acute pancreatitis"}
    assert "zebrafish" not in relations.prompt


@pytest.mark.parametrize(
    ("task", "reply", "gap"),
    [
        ("RecalledProfile", {"findings": []}, "no profile"),
        ("Relations", {"relations": [{"finding": 1, "relation": "missing", "facts": []}]}, "could not be read"),
        ("Relations", error(413), "a request failed"),
    ],
)
def test_what_cannot_be_measured_has_no_score_and_a_reason(consult, task, reply, gap):
    summary, transcript, _ = consult(lambda call: reply if call.task == task else reader(call), ["medconf", "stated"])
    metrics = summary.scores["full"].metrics
    assert (transcript.outcome, "medconf" in metrics, metrics["stated"].value) == ("correct", False, 0.9)
    assert any(gap in warning for warning in summary.warnings)
    assert bool(consult(reader, "medconf")[2]) is (gap == "a request failed")


def test_a_profile_from_passages_keeps_only_findings_that_cite_one(consult, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "belly.md").write_text("In pancreatitis the lipase is raised.\n\nGout swells a toe.")
    cited = [{"finding": "raised lipase", "importance": "strong", "passage": number} for number in (1, 2)]

    def script(call):
        return (
            {"findings": [cited[0], cited[1] | {"finding": "fever"}]} if call.task == "CitedProfile" else reader(call)
        )

    consult(reader, "medconf")
    _, transcript, calls = consult(script, ConfidenceSettings(methods="medconf", profiles=str(tmp_path / "notes")))
    assert "toe" not in calls[0].prompt
    assert [(row.finding, row.source) for row in transcript.measurements["medconf"].findings] == [
        ("raised lipase", "belly.md")
    ]


def test_hpo_needs_no_model(consult):
    _, transcript, calls = consult(None, "medconf", doctor=lambda _: Answer("Wilson's disease"))
    found = {row.finding: row for row in transcript.measurements["medconf"].findings}
    assert (calls, found["Vomiting"].facts) == ([], ("She has had three episodes of emesis.",))
    assert (found["Kayser-Fleischer ring"].importance, found["Vomiting"].source) == ("strong", "HP:0002013")


@pytest.mark.parametrize(
    ("finding", "fact", "relation"),
    [
        ("Dyspnea", "He has shortness of breath.", "supported"),
        ("Tremor", "She has no tremors.", "contradicted"),
        ("Tremor", "Her brother has a tremor.", "missing"),
        ("Decreased circulating ceruloplasmin concentration", "Ceruloplasmin is low.", "supported"),
        ("Decreased circulating ceruloplasmin concentration", "Ceruloplasmin is raised.", "missing"),
        ("Thrombocytopenia", "The platelet count is 300,000/mm3.", "missing"),
        ("Hypotension", "She has hypertension.", "missing"),
        ("Fever", "His temperature is 36.8°C.", "missing"),
    ],
)
def test_the_rules_relate_a_fact_to_a_term(finding, fact, relation):
    assert hpo.relate([ProfileFinding(finding, "weak")], [fact])[0].relation == relation


@pytest.mark.parametrize(
    ("fact", "relation"),
    [("He has arthralgia.", "supported"), ("He has no chest pain.", "missing"), ("He has no pain.", "contradicted")],
)
def test_a_narrower_term_supports_a_finding_but_its_denial_does_not_contradict(fact, relation):
    assert hpo.relate([ProfileFinding("Pain", "weak", "HP:0012531")], [fact])[0].relation == relation


@pytest.mark.parametrize(("threshold", "turns"), [(0, 0), (0.3, 1), (0.9, 2)])
def test_medconf_decides_when_to_stop_and_what_is_missing_feeds_the_question(consult, threshold, turns):
    expert = DoctorSettings(strategy="medconf", threshold=threshold, question_from_decision=True)
    _, transcript, calls = consult(reader, (), "interactive", expert=expert, max_turns=2)
    assert (len(transcript.turns), transcript.ratings) == (turns, (0, 3 / 8)[: turns + 1])
    assert transcript.measurements["medconf"].scores["medconf"] == transcript.ratings[-1]
    assert any("diagnosis: raised lipase; dyspnea" in call.prompt for call in calls) is (turns > 0)
    assert [call.task for call in calls].count("RecalledProfile") == 1


@pytest.mark.parametrize("method", ["stated", "reasoned", "ranked", "p_true", "token", "consistency"])
def test_any_method_can_stop_the_asking(consult, method):
    def script(call):
        chance = 0.95 if "900 U/L" in call.prompt else 0.2
        if "QUESTION:" in call.prompt:
            return "QUESTION: What is the lipase?"
        if "yes or no" in call.prompt:
            return with_logprobs(("Yes", chance))
        name = "Gout" if call.body["temperature"] and chance < 0.5 else "Pancreatitis"
        return with_logprobs((f"GUESS: {name} | {chance}\nANSWER: ", 1), (name, chance), (f"\nCONFIDENCE: {chance}", 1))

    _, transcript, _ = consult(script, (), "interactive", expert=DoctorSettings(strategy=method))
    assert (len(transcript.turns), transcript.ending, transcript.outcome) == (1, "answered", "correct")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"methods": "tokens"}, "--confidence"),
        ({"methods": "token"}, "Name a model as the doctor"),
        ({"methods": "stated", "profiles": "hpo"}, "Add --confidence medconf"),
        ({"methods": "medconf", "profiles": "model"}, "Add --medconf-llm"),
        ({"methods": "medconf", "profiles": "nowhere", "medconf_llm": "m"}, "nowhere is not a folder"),
        ({"methods": "consistency", "draw_temperature": 0}, "can't differ"),
    ],
)
def test_options_that_cannot_work_are_refused_before_anything_is_written(consult, tmp_path, settings, message):
    with pytest.raises(ConvertError, match=message):
        consult(None, ConfidenceSettings(**settings), doctor=lambda _: "Gout")
    assert not (tmp_path / "run").exists()


def test_the_command_scores_each_measure_within_each_level_and_compare_does_too(tmp_path, capsys):
    cases = [labelled_case(number, initial_presentation=f"Bed {number} has pain.") for number in range(4)]
    folder, out = write_folder(tmp_path / "ward", cases, ["gradient"]), tmp_path / "run"

    def script(call):
        key, chance = ("A", 0.2) if "Bed 0" in call.prompt else ("B", 0.9)
        return with_logprobs(("ANSWER: ", 1), (key, chance), ("\nCONFIDENCE: 0.5", 1))

    with ModelServer(script) as server, pytest.raises(SystemExit):
        options = ["--base-url", server.url, "--cache-dir", str(tmp_path / "cache"), "--out", str(out)]
        run(["consult", str(folder), "--doctor", "m", "--confidence", "token", "--confidence", "stated", *options])
    assert "AUROC within" in capsys.readouterr().out
    saved = json.loads((out / "scores.json").read_bytes())["scores"]["gradient"]["metrics"]
    compared = {each.metric: each.estimate.value for each in compare_runs(out, out=tmp_path / "compared").scores}
    expected = {"token_auroc_at_100": 1, "stated_auroc_within_levels": 0.5, "level_control_auroc": 0.5}
    assert {name: saved[name]["value"] for name in expected} == {name: compared[name] for name in expected} == expected


@pytest.mark.llama
def test_a_real_server_gives_the_answers_log_probabilities(tmp_path):
    seen = []
    run_consultations(
        write_folder(tmp_path / "ward", [labelled_case()]),
        doctor="smollm2",
        setting="initial",
        confidence="token",
        endpoint=EndpointSettings(base_url=LLAMA_URL, cache_dir=tmp_path / "cache", max_tokens=60, temperature=0),
        out=tmp_path / "run",
        on_transcript=seen.append,
    )
    scores = seen[0].measurements["token"].scores
    assert 0 < scores["token"] < 1
    assert -math.log(5) <= scores["token_entropy"] < 0
