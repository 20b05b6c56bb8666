import json
import re
from dataclasses import replace
from typing import get_args

from convert import CaseSettings, audit_dataset
from convert.auditing import checks
from convert.auditing.findings import Finding
from convert.case import Article, Fact, Flag, Quality
from convert.reporting import meanings, report
from tests.reporting.toy_report import CASE, VIGNETTE, held, numbered, span, written
from tests.small_conversions import convert, convert_articles, question, questions


def test_the_worst_cases_come_first(tmp_path):
    sound, figure, lossy, leaky, wrong = numbered(5)
    lossy = replace(lossy, quality=Quality(coverage=0.9, grounding=1.0))
    cases = [sound, figure.flagged("missing_figure"), lossy, leaky.flagged("answer_in_facts"), wrong]
    page = written(tmp_path, cases, [Finding(wrong.id, "changed_side", "error", "Left became right.")])
    assert [case["id"] for case in held(page)] == ["toy-4", "toy-3", "toy-2", "toy-1", "toy-0"]


def test_a_set_as_large_as_medqas_train_split_is_held_whole(tmp_path):
    page = written(tmp_path, numbered(10_178))
    assert len({case["id"] for case in held(page)}) == 10_178
    assert "holds every case" in page.read_text()


def test_past_the_limit_all_are_counted_and_the_page_says_how_to_see_the_rest(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MOST_CASES", 40)
    *cases, last = numbered(150)
    cases.append(last.flagged("missing_figure"))
    page = written(tmp_path, cases).read_text()
    assert [case["labels"] for case in held(tmp_path / "report.html")] == [["missing_figure"], *[[]] * 39]
    assert "count all 150 cases" in page and "convert select" in page and "<strong>450</strong>" in page
    assert written(tmp_path, reversed(cases)).read_text() == page


def test_long_cases_are_bounded_by_their_size_in_any_order(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "MOST_BYTES", 100_000)
    cases = [replace(case, vignette=VIGNETTE + " x" * (at % 7 * 2_000)) for at, case in enumerate(numbered(60))]
    shown = held(written(tmp_path, cases))
    assert 50_000 < sum(len(case["vignette"]) for case in shown) < 100_000
    assert held(written(tmp_path, reversed(cases))) == shown


def test_a_share_is_never_rounded_up_to_all(tmp_path):
    page = written(tmp_path, [replace(CASE, quality=Quality(coverage=0.9999, grounding=1.0))])
    assert "Coverage</h2><strong>99.9%" in page.read_text()


def test_one_huge_case_gets_the_last_bar(tmp_path):
    cases = [*numbered(200), replace(CASE, id="small", facts=()), replace(CASE, id="huge", facts=CASE.facts * 90)]
    bars = re.findall(r"<span>([\d+]+)</span><i.*?<b>(\d+)</b>", written(tmp_path, cases).read_text())
    assert bars == [("0", "1"), ("1", "0"), ("2", "0"), ("3+", "201")]


def test_red_text_is_what_lowers_the_coverage(tmp_path):
    lossy = replace(CASE, quality=Quality(coverage=0.8, grounding=1.0))
    assert [VIGNETTE[start:end] for start, end in held(written(tmp_path, [lossy]))[0]["missing"]][-1] == "pigeons"
    # Its span is elsewhere, as happens when a fact is located in a text that says a thing twice.
    misplaced = Fact(3, "He keeps pigeons.", (span("He has"),))
    assert held(written(tmp_path, [replace(lossy, facts=(*CASE.facts, misplaced))]))[0]["missing"] == []


def test_a_fact_shows_the_words_that_the_source_lacks(tmp_path):
    case = replace(CASE, facts=(*CASE.facts, Fact(3, "He keeps 12 parrots.", ())), quality=Quality(1.0, 0.9))
    assert [fact.get("unsourced") for fact in held(written(tmp_path, [case]))[0]["facts"][1:]] == [
        None,
        None,
        ["12", "parrots"],
    ]


def test_every_flag_and_check_is_explained():
    assert {*get_args(Flag), *checks.CHECKS} <= (meanings.FLAGS | meanings.CHECKS).keys()


def test_an_audits_errors_outside_any_case_are_counted_and_shown(tmp_path):
    row = {"id": 1, "context": ["A man has a cough."], "facts": ["1. A man has a cough."], "question": "Why?"}
    (tmp_path / "cases.jsonl").write_text(f"{json.dumps(row)}\n{{broken\n[1,\n")
    summary = audit_dataset(tmp_path / "cases.jsonl", report=tmp_path / "audit.html")
    page = summary.report.read_text()
    assert summary.errors == 2 and "Errors</h2><strong>2<" in page and "line 3" in page
    assert "every case that could be read" in page and 'id="review"' not in page


def test_a_changed_file_is_shown(tmp_path):
    folder = convert(tmp_path / "out", questions(1))
    (folder / "rejected.jsonl").write_text("\n")
    page = audit_dataset(folder, report=tmp_path / "audit.html").report.read_text()
    assert "Errors</h2><strong>1<" in page and "rejected.jsonl has changed" in page


def test_rejected_rows_are_held_with_their_text_even_if_none_was_kept(tmp_path):
    page = convert(tmp_path / "out", [question(0, answer_idx="E", answer="Pseudogout")]) / "report.html"
    (row,) = held(page)
    assert row["text"] == question(0)["question"] and "line 1" in row["message"]
    assert "Rows read</h2><strong>1<" in page.read_text() and "name exactly one option" in page.read_text()


def test_text_that_may_not_be_shared_is_not_quoted(tmp_path):
    folder = convert_articles(
        tmp_path / "out", ["by/4.0", "by-nd/4.0"], case_settings=CaseSettings(allow_licenses=["CC-BY-4.0"])
    )
    assert [row["text"] for row in held(folder / "report.html") if "rejected" in row] == [""]
    article = replace(CASE, article=Article(title="A cough"), license="CC-BY-NC-ND-4.0")
    assert article.rejected("read", "animal", "").text == "A cough"
    assert replace(article, license="CC-BY-4.0").rejected("read", "animal", "").text == VIGNETTE
    assert CASE.rejected("corrections", "dropped", "").text == ""
