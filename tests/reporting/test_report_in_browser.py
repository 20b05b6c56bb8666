"""The page as a reviewer meets it: opened from a file, in Chromium."""

import json
import shlex
import shutil
from contextlib import chdir, suppress
from dataclasses import replace

import pytest
from playwright.sync_api import sync_playwright

from convert import CaseSettings, audit_dataset, build_dataset, merge_datasets, select_cases
from convert.auditing.findings import Finding
from convert.case import Fact, Quality
from convert.cli.main import run
from convert.dataset.folder import read_cases, read_manifest
from tests.model_server import ModelServer
from tests.reporting.toy_report import CASE, MARKUP, VIGNETTE, numbered, written
from tests.reviewers import Reviewer, revision
from tests.small_conversions import convert, convert_articles, questions, write_lines

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
TYPED = f'Says "no": #1 \\ 𝒜 é {MARKUP} $(date) =1+1'


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser):
    """Opens a page in a new profile. No page may raise an error or fetch anything."""
    contexts, faults = [], []

    def open_page(path, address="", script="", **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.add_init_script(script)
        page.on("pageerror", faults.append)
        page.on(
            "request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or faults.append(request.url)
        )
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(path.as_uri() + address)
        return loaded(page)

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def loaded(page):
    page.wait_for_selector("body.loaded")
    return page


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def listed(page):
    return texts(page, "#list .id")


def on_fact(page, text, action):
    row = page.locator(".facts li", has_text=text)
    row.locator(".text").click()
    row.get_by_role("button", name=action).click()


def write(page, text, opener=None):
    if opener:
        page.click(f"[data-name={opener}]")
    page.fill("textarea", text)
    page.get_by_role("button", name="Done").click()


def go_to(page, case):
    page.fill("#search", case.id)


def downloaded(page, folder):
    with page.expect_download() as download:
        page.click("#download")
    download.value.save_as(folder / download.value.suggested_filename)
    command = page.text_content("#command")
    page.get_by_role("button", name="Close").click()
    return folder / download.value.suggested_filename, command


def applied(page, folder):
    """Downloads the review into the folder, and runs there the command that the page prints."""
    words = shlex.split(downloaded(page, folder)[1])
    with chdir(folder), suppress(SystemExit):
        run(words[1:])
    return (folder / words[-1]).resolve()


def test_a_benchmark_is_reviewed_and_the_printed_command_applies_it(visit, tmp_path, capsys):
    exam = convert(tmp_path / "exam", questions(5))
    merge_datasets([exam, convert_articles(tmp_path / "pmc", ["by/4.0"])], out=tmp_path / "all", to="interactive")
    folder = select_cases(tmp_path / "all", out=tmp_path / "my benchmark", drop="duplicate").out
    accepted, dropped, edited, noted, untouched, article = read_cases(folder)
    page = visit(folder / "report.html")
    page.fill("#reviewer", "Dr. Zoë <b>O'Neil")
    for case, key in ((accepted, "accept"), (dropped, "drop")):
        go_to(page, case)
        page.click(f"[data-name={key}]")
    go_to(page, noted)
    write(page, TYPED, "reason")
    go_to(page, edited)
    on_fact(page, "hydrochlorothiazide", "Edit")
    write(page, "He is on a thiazide, 25 mg a day.")
    assert texts(page, ".caution") == ["Not in the source: 25."]
    on_fact(page, "no fever", "Remove")
    on_fact(page, "pulse", "Withhold")
    write(page, TYPED, "add")
    write(page, "A young man has a swollen toe.", "opening")
    page.click("[data-name=answer_key]")
    page.get_by_role("button", name="C. Septic arthritis").click()
    go_to(page, article)
    on_fact(page, "colchicine", "Let be asked")
    write(page, "Acute gout", "answer")
    page.click("[data-name=accepted_answers]")
    page.fill("textarea", "Podagra\n\n Gouty arthritis ")

    # The last box was never closed.
    page.reload()
    assert loaded(page).text_content("#progress") == "4 of 6 reviewed 1 accepted, 2 corrected, 1 dropped"
    out = applied(page, folder)
    after = {case.id: case for case in read_cases(out)}
    assert dropped.id not in after and after[untouched.id] == untouched
    assert replace(after[accepted.id], review=None) == accepted
    assert (after[noted.id].review.verdict, after[noted.id].review.note) == (None, TYPED)
    case = after[edited.id]
    facts = {fact.text: fact.visibility for fact in case.facts}
    assert facts["He is on a thiazide, 25 mg a day."] == facts[TYPED] == "on_request"
    assert "He has no fever." not in facts and facts["His pulse is 82/min."] == "withheld"
    assert (case.initial_presentation, case.answer_key) == ("A young man has a swollen toe.", "C")
    assert (case.review.reviewers, case.review.outdated) == (("Dr. Zoë <b>O'Neil",), False)
    case = after[article.id]
    assert (case.answer, case.accepted_answers) == ("Acute gout", ("Podagra", "Gouty arthritis"))
    assert any("colchicine" in fact.text for fact in case.known_facts)
    assert "**3 of the 5 cases were reviewed**, by Dr. Zoë \\<b\\>O'Neil" in (out / "README.md").read_text()
    assert "Reviewed: 3 of 5 cases" in capsys.readouterr().out
    assert audit_dataset(out).errors == 0

    # A second round, in the same browser, starts from what was applied.
    page.goto((out / "report.html").as_uri())
    assert loaded(page).text_content("#progress").startswith("3 of 5") and page.is_disabled("#download")
    page.select_option("#state", "open")
    assert sorted(listed(page)) == sorted([noted.id, untouched.id])
    page.click("[data-name=accept]")
    again = applied(page, out)
    assert read_manifest(again).review.accepted == 2 and audit_dataset(again).errors == 0


def test_a_download_is_taken_up_on_another_computer(visit, tmp_path):
    path = written(tmp_path, numbered(3))
    first, second = visit(path, "#case=toy-1"), visit(path, "#case=toy-2")
    on_fact(first, "cough", "Withhold")
    first.fill("#search", "toy-2")
    first.click("[data-name=accept]")
    second.click("[data-name=drop]")
    second.set_input_files("#file", downloaded(first, tmp_path)[0])
    assert "left so: toy-2" in second.wait_for_selector("#notice").text_content()
    assert second.text_content("#progress").endswith("0 accepted, 1 corrected, 1 dropped")
    (tmp_path / "other.json").write_text('{"format_version": 2, "cases": {"toy-0": {"edits": 3}}}')
    second.set_input_files("#file", tmp_path / "other.json")
    second.get_by_text("nothing was loaded").wait_for()
    second.click("#clear")
    second.reload()
    assert loaded(second).text_content("#progress").startswith("0 of 3")


def test_work_outlives_a_rebuild_that_changed_the_facts(visit, tmp_path):
    page = visit(written(tmp_path, [CASE]))
    on_fact(page, "cough", "Withhold")
    on_fact(page, "rash", "Remove")
    written(tmp_path, [replace(CASE, facts=(replace(CASE.facts[1], id=0, text="He coughs."),))])
    page.reload()
    assert texts(loaded(page), ".facts .chip") == ["withheld"]
    assert ["have changed" in text or "no longer has" in text for text in texts(page, ".caution")] == [True, True]


def test_a_browser_that_stores_nothing_says_so_and_still_downloads(visit, tmp_path):
    page = visit(written(tmp_path, [CASE]), script="Storage.prototype.setItem = () => { throw new Error('full'); }")
    page.click("[data-name=accept]")
    assert "not keeping your work" in page.text_content("#notice")
    assert json.loads(downloaded(page, tmp_path)[0].read_text())["cases"]["toy-0"]["reviewed"]


def test_text_stays_text_and_facts_light_their_source(visit, tmp_path):
    findings = [
        Finding(CASE.id, "lost_finding", "error", MARKUP),
        Finding(CASE.id, "compound_fact", "warning", "Two.", fact="He has a rash."),
        Finding(CASE.id, "changed_side", "warning", "Left.", fact="He has a cough.", waived="An erratum says so."),
    ]
    case = replace(CASE, facts=(*CASE.facts[:2], replace(CASE.facts[2], time="on day 3", test="skin")))
    page = visit(written(tmp_path, [case], findings, title=MARKUP, rejected=[CASE.rejected("read", MARKUP, MARKUP)]))
    assert (page.title(), texts(page, ".source"), page.locator("img").count()) == (MARKUP, [VIGNETTE], 0)
    assert texts(page, ".facts li:nth-child(3) .chip") == ["time: on day 3", "test: skin", "compound_fact"]
    assert "Waived: An erratum says so." in page.text_content(
        ".head"
    ) and "warnings: 1, waived: 1" in page.text_content(".tiles")
    page.hover(".facts li:nth-child(3)")
    assert texts(page, ".source .lit") == ["He has", "a rash."]
    page.locator(".source span", has_text="a cough").hover()
    assert texts(page, ".facts .lit .text") == ["He has a cough."]
    write(page, "An aside.", "lost_finding")
    assert json.loads(downloaded(page, tmp_path)[0].read_text())["cases"]["toy-0"]["waive"] == {
        "lost_finding": "An aside."
    }
    page.click("[data-show^=rejected]")
    assert (texts(page, ".source"), page.locator("img").count()) == ([VIGNETTE], 0)


def test_search_filters_and_links(visit, tmp_path):
    cases = numbered(700)
    cases[5] = replace(cases[5], vignette=f"{VIGNETTE} Ménière’s, on 50 μg.", source_id="ward/17")
    cases[6] = replace(cases[6], facts=(Fact(0, "It was gout.", (), visibility="withheld"),)).flagged("no_patient")
    page = visit(written(tmp_path, cases))
    for typed, hits in (("MENIERE'S", ["Ménière’s"]), ("50 µg", ["50", "μg"]), ("ward/17", [])):
        page.fill("#search", typed)
        assert (listed(page), texts(page, ".source mark")) == (["toy-5"], hits)
    for typed in ("toy-61", "61"):
        page.fill("#search", typed)
        assert listed(page)[0] == "toy-61" and len(listed(page)) > 1
    page.click("[data-show='label:no_patient']")
    assert (listed(page), page.input_value("#search")) == (["toy-6"], "")
    page.select_option("#show", "has:withheld facts")
    assert listed(page) == ["toy-6"]
    page.select_option("#show", "")
    page.click("#later")
    shown = texts(page, "h2.id")
    page.reload()
    assert (texts(loaded(page), "h2.id"), page.text_content("#count")) == (shown, "51–100 of 700 listed")


def test_a_case_is_reviewed_by_keyboard_alone(visit, tmp_path):
    page = visit(written(tmp_path, numbered(120)))
    order = listed(page)
    for key in ("Tab", "Enter", "ArrowDown", "ArrowDown", "ArrowUp"):
        page.keyboard.press(key)
    assert texts(page, "h2.id") == order[1:2]
    stops = []
    while not page.locator(".facts li:focus").count() and len(stops) < 12:
        page.keyboard.press("Tab")
        stops.append(page.locator(".source :focus").count())
    assert sum(stops) == 1
    for key in ("ArrowDown", "e", "End", "!", "Enter", "ArrowDown", "e", "?", "Escape", "w", "a", "d"):
        page.keyboard.press(key)
    cases = json.loads(downloaded(page, tmp_path)[0].read_text())["cases"]
    assert [(edit.get("to"), edit.get("withhold")) for edit in cases[order[1]]["edits"]] == [
        ("He has a cough.!", None),
        (None, True),
    ]
    assert cases[order[2]]["drop"]


def test_on_a_phone_and_on_paper(visit, tmp_path):
    long = replace(CASE, facts=CASE.facts * 30, quality=Quality(1.0, 1.0)).flagged("no_patient")
    page = visit(written(tmp_path, [long]), viewport={"width": 380, "height": 700}, has_touch=True)
    page.locator(".facts .text").nth(2).tap()
    assert page.locator("q:visible").all_text_contents() == ["He has a rash."]
    assert page.locator("[data-show]").bounding_box()["height"] >= 44
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.set_viewport_size({"width": 1200, "height": 700})
    page.emulate_media(media="print")
    assert page.is_hidden("nav") and page.locator(".button:visible").count() == 0
    last, main = page.locator(".facts li").last.bounding_box(), page.locator("main").bounding_box()
    assert last["y"] + last["height"] <= main["y"] + main["height"]


def test_a_models_work_is_shown_and_reviewed_without_the_model(visit, tmp_path):
    def doubting(call):
        if call.task == "Revision":
            return revision(call, {1: [{"text": "He tolerates milk, while he avoids cheese.", "section": "allergies"}]})
        is_judge = call.task != "Rulings"
        reviewer.objections = {"He tolerates milk, while he avoids cheese.": "untrue"} if is_judge else {}
        return reviewer(call)

    record = (
        "A 30-year-old man presents with a cough. He tolerates milk, while he avoids cheese. What is the diagnosis?"
    )
    source, folder = write_lines(tmp_path / "ward.jsonl", [{"vignette": record, "answer": "Asthma"}]), tmp_path / "out"
    with Reviewer(uncovered=[1]) as reviewer, ModelServer(doubting) as server:
        settings, endpoint = CaseSettings(llm="splitter", judge="judge"), server.endpoint(tmp_path / "cache")
        build_dataset(source, to="interactive", out=folder, case_settings=settings, endpoint=endpoint)
    page = visit(folder / "report.html")
    assert "Model's facts kept" in page.text_content(".tiles") and "1 failed" in page.text_content(".tiles")
    assert "judge: unsupported" in texts(page, ".facts li:last-child .chip")
    assert "".join(texts(page, ".source .doubted")) == "He tolerates milk, while he avoids cheese."
    page.locator(".facts li").last.click()
    page.keyboard.press("e")
    write(page, "He is avoiding cheese.")
    (case,) = read_cases(applied(page, folder))
    assert (case.facts[-1].text, case.flags, case.quality.judge) == ("He is avoiding cheese.", (), "unchecked")


def test_a_double_click_passes_one_verdict(visit, tmp_path):
    page = visit(written(tmp_path, numbered(3)))
    page.dblclick("[data-name=accept]")
    assert page.text_content("#progress").startswith("1 of 3")
