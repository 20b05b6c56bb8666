import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from typer.testing import CliRunner

from convert import ConvertError, EndpointSettings, audit_dataset, build_dataset
from convert.cli.main import make_app
from tests.model_server import serving
from tests.reporting.toy_report import held
from tests.reviewers import Reviewer
from tests.small_conversions import convert, questions, write_lines

CONTEXT = ["A 40-year-old man has a swollen left toe.", "He denies fever.", "Tests show: | Urate 9.1 mg/dL"]
FACTS = [
    "1. Patient is a 40-year-old man.",
    "2. His left toe is swollen.",
    "3. He has no fever.",
    "4. Urate is 9.1 mg/dL.",
]


def mediq(number=0, **replaced):
    row = {"id": number, "question": "What is the most likely diagnosis?", "context": CONTEXT, "facts": FACTS}
    return row | {"options": {"A": "Gout", "B": "Fracture"}, "answer": "Gout", "answer_idx": "A", **replaced}


def audited(path, **options):
    file = path.parent / "findings.jsonl"
    summary = audit_dataset(path, findings=file, **options)
    return summary, [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(
    ("changes", "check", "severity"),
    [
        ({"facts": [], "context": []}, "empty_case", "error"),
        ({"answer_idx": "B"}, "key_mismatch", "error"),
        ({"answer_idx": "E"}, "key_mismatch", "error"),
        ({"options": {"A": "Urate ↓", "B": "Urate ↑"}, "answer": "Urate ↑"}, "key_mismatch", "error"),
        ({"facts": FACTS[:3]}, "lost_finding", "error"),
        ({"facts": [*FACTS, "5. He takes digoxin."]}, "invented_fact", "error"),
        ({"facts": [*FACTS[:3], "4. Urate is 1.9 mg/dL."]}, "changed_number", "error"),
        ({"facts": {"a": 1}}, "broken_row", "error"),
        ({"context": ["x" * 100_001]}, "broken_row", "error"),
        ({"facts": [*FACTS[:2], "He has no fever and his urate is 9.1 mg/dL."]}, "compound_fact", "warning"),
        ({"question": "Sodium 140 mEq/L | Urea 30 mg/dL | What is the diagnosis?"}, "data_in_question", "warning"),
        ({"question": "The toe is shown in Figure A, so what is the diagnosis?"}, "missing_figure", "warning"),
        ({"options": {"A": "Swollen left toe"}, "answer": "Swollen left toe"}, "answer_leak", "warning"),
    ],
)
def test_each_fault_in_a_mediq_file_is_reported_for_its_case(tmp_path, changes, check, severity):
    summary, findings = audited(write_lines(tmp_path / "cases.jsonl", [mediq(0), mediq(7, **changes)]))
    assert ("7", check, severity) in {(one["case_id"], one["check"], one["severity"]) for one in findings}
    assert {one["case_id"] for one in findings} == {"7"}
    assert (summary.format, summary.cases, summary.cases_with_errors) == ("mediq", 2, severity == "error")


def test_atomic_facts_a_json_array_and_windows_bytes_read_alike(tmp_path):
    row = mediq(atomic_facts=[*FACTS[:3], "Urate is 9.1 µg/dL."])
    del row["facts"]
    path = tmp_path / "cases.json"
    path.write_bytes(json.dumps([row], indent=1, ensure_ascii=False).replace("\n", "\r\n").encode("utf-8-sig"))
    assert [one["check"] for one in audited(path)[1]] == ["changed_unit"]


def test_a_broken_line_is_an_error_and_the_audit_goes_on(tmp_path):
    path = tmp_path / "cases.jsonl"
    path.write_text(f"{json.dumps(mediq(0))}\n{{oops\n{json.dumps(mediq(2, answer_idx='B'))}\n")
    found = [(one["check"], one["place"]) for one in audited(path)[1]]
    assert found == [("broken_row", "cases.jsonl, line 2"), ("key_mismatch", "cases.jsonl, line 3")]


def test_agentclinic_leaks(tmp_path):
    def record(finding):
        tests = {"Joint_Fluid": {"Findings": [finding]}}
        return {
            "OSCE_Examination": {"Objective_for_Doctor": "Assess.", "Test_Results": tests, "Correct_Diagnosis": "Gout"}
        }

    rows = [record("Needle-shaped crystals"), record("Crystals typical of gout"), record("No sign of gout")]
    summary, findings = audited(write_lines(tmp_path / "osce.jsonl", rows))
    assert (summary.format, summary.errors) == ("agentclinic", 0)
    assert [(one["case_id"], one["check"]) for one in findings] == [("1", "answer_leak")]
    assert findings[0]["fact"] == "Test Results > Joint Fluid > Findings: Crystals typical of gout"


@pytest.mark.parametrize("target", ["interactive", "structured", "gradient"])
def test_our_own_conversion_has_no_errors(tmp_path, target):
    built = build_dataset("medqa", to=target, sample=True, out=tmp_path / "out")
    summary = audit_dataset(tmp_path / "out")
    assert (summary.format, summary.cases, summary.errors) == ("medconvert", built.counts.kept, 0)


def test_an_edited_folder_is_caught_by_its_hash_and_by_its_content(tmp_path):
    folder = convert(tmp_path / "out", questions(2))
    (shard,) = folder.glob("interactive/*.parquet")
    table = pq.read_table(shard)
    rows = json.loads(json.dumps(table.to_pylist()))
    for fact in rows[1]["facts"]:
        fact["text"] = fact["text"].replace("no fever", "a fever")
    rows[0]["facts"][0]["spans"][0]["end"] = 9999
    pq.write_table(pa.Table.from_pylist(rows, table.schema), shard)
    found = {(one["case_id"], one["check"]) for one in audited(folder)[1] if one["severity"] == "error"}
    assert found == {("", "changed_file"), (rows[0]["id"], "bad_span"), (rows[1]["id"], "changed_negation")}


def test_the_judge_adds_findings_and_a_failed_request_is_no_pass(tmp_path):
    def judge(call):
        if call.data["question"].startswith("Which"):
            return "I cannot say."
        return reviewer(call)

    path = write_lines(tmp_path / "cases.jsonl", [mediq(0), mediq(1, question="Which is the diagnosis?")])
    with Reviewer({"He has no fever.": "untrue"}) as reviewer, serving(judge, tmp_path) as (server, _):
        endpoint = EndpointSettings(base_url=server.url, cache_dir=tmp_path / "replies")
        summary, findings = audited(path, judge="judge", endpoint=endpoint)
    assert summary.judged == {"passed": 0, "failed": 1, "unchecked": 1}
    assert [(one["check"], one.get("fact")) for one in findings] == [
        ("judge_unsupported_fact", "He has no fever."),
        ("judge_unchecked", None),
    ]


def test_the_report_holds_the_finding(tmp_path):
    path = write_lines(tmp_path / "cases.jsonl", [mediq(facts=[*FACTS, "He takes digoxin."])])
    audit_dataset(path, report=tmp_path / "pages" / "audit.html")
    (case,) = held(tmp_path / "pages" / "audit.html")
    assert ("invented_fact", len(FACTS)) in [(one["check"], one["position"]) for one in case["findings"]]


def test_a_finding_that_is_told_twice_lights_each_place_once(tmp_path):
    context = ["A man has a cough.", "His pulse is 80/min.", "He returns a week later.", "His pulse is 80/min."]
    row = {"id": 1, "context": context, "facts": context, "question": "Why?"}
    audit_dataset(write_lines(tmp_path / "cases.jsonl", [row]), report=tmp_path / "audit.html")
    starts = [fact["spans"][0][0] for fact in held(tmp_path / "audit.html")[0]["facts"]]
    assert starts == sorted(set(starts))


def test_what_cannot_be_audited_is_refused_with_the_remedy(tmp_path):
    source = write_lines(tmp_path / "medqa.jsonl", questions(1))
    cases = write_lines(tmp_path / "cases.jsonl", [mediq()])
    for path, options, message in [
        (tmp_path / "absent", {}, "does not exist"),
        (tmp_path, {}, "has no manifest.json"),
        (source, {}, "convert validate"),
        (cases, {"findings": cases}, "would overwrite"),
        (cases, {"report": tmp_path}, "is a folder"),
    ]:
        with pytest.raises(ConvertError, match=message):
            audit_dataset(path, **options)
    assert json.loads(cases.read_text()) == mediq()


def test_the_command_exits_with_1_on_errors_only(tmp_path):
    sound = write_lines(tmp_path / "sound.jsonl", [mediq()])
    faulty = write_lines(tmp_path / "faulty.jsonl", [mediq(facts=[*FACTS, "He takes \x1b[2J[red]digoxin."])])
    passed = CliRunner().invoke(make_app(), ["audit", str(sound), "--json"])
    assert (passed.exit_code, json.loads(passed.stdout)["errors"]) == (0, 0)
    failed = CliRunner().invoke(make_app(), ["audit", str(faulty)])
    assert failed.exit_code == 1
    assert "[red]digoxin" in failed.stdout and "\x1b" not in failed.stdout


def test_known_faults_of_mediqs_release(real_data, tmp_path):
    lines = (real_data / "mediq" / "all_dev_good.jsonl").read_text(encoding="utf-8").split("\n")
    path = write_lines(tmp_path / "part.jsonl", [json.loads(lines[row]) for row in (2, 129, 224)])
    found = {(one["case_id"], one["check"]) for one in audited(path)[1]}
    assert {("2", "lost_finding"), ("129", "data_in_question"), ("224", "empty_case")} <= found
