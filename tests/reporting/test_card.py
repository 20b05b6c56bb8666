"""The dataset card, as `datasets`, the Hub's client and a Markdown parser read it."""

import re
import shlex
from dataclasses import replace
from typing import get_args

import pytest
from datasets import load_dataset
from huggingface_hub import DatasetCard
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from convert.api.build import build_dataset
from convert.case import Flag
from convert.cli.main import run
from convert.dataset.folder import read_manifest, read_rows
from convert.dataset.manifest import JudgeUse, LlmUse, MeasuredQuality
from convert.errors import ConvertError
from convert.licenses import normalise_license, terms_of
from convert.reporting import card_samples, markdown
from convert.reporting.card import render_card
from convert.settings import CaseSettings, RunSettings
from tests.small_conversions import convert, convert_articles, first_row, question, questions, rewrite

ALL_TARGETS = ("interactive", "structured", "gradient")
AWKWARD = "a | b\n---\n# Title\n```\n</details><script>x</script> [c](http://d) ![e](f) *g* $$h$$ {{ 7 * 7 }}: 'i\""

parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    splits = {"dev": questions(3), "test": [question(5), question(6, answer_idx="Z")]}
    return convert(tmp_path_factory.mktemp("card") / "cases", splits, to=ALL_TARGETS)


def card_of(folder):
    return DatasetCard.load(folder / "README.md")


def card_with(folder, **fields):
    return DatasetCard(render_card(read_manifest(folder).model_copy(update=fields), folder))


def structure(text):
    """Everything in the parsed Markdown but its words."""
    tokens = [each for token in parser.parse(text) for each in (token, *(token.children or ()))]
    return [(token.type, token.content if "html" in token.type else "") for token in tokens if token.type != "text"]


def test_the_metadata(folder):
    data = card_of(folder).data.to_dict()
    assert (data["license"], data["language"], data["size_categories"]) == ("mit", ["en"], ["n<1K"])
    assert [config["config_name"] for config in data["configs"] if config.get("default")] == ["interactive"]
    rows = {
        info["config_name"]: sum(split["num_examples"] for split in info["splits"]) for info in data["dataset_info"]
    }
    assert rows == {"interactive": 4, "structured": 4, "gradient": 24}


@pytest.mark.parametrize("target", ALL_TARGETS)
def test_every_config_loads(folder, target, tmp_path):
    loaded = load_dataset(str(folder), target, split="validation", cache_dir=str(tmp_path))
    assert list(loaded) == list(read_rows(folder, target, "validation"))


@pytest.mark.parametrize("target", ALL_TARGETS)
def test_the_python_in_the_card_runs(tmp_path, target):
    folder = convert(tmp_path / "cases", questions(2), to=[target])
    names = {}
    for block in (token for token in parser.parse(card_of(folder).text) if token.info == "python"):
        exec(block.content.replace("path/to/this/folder", str(folder)), names)
    assert "swollen toe" in str(names.get("for_the_doctor") or names["findings"])


def test_a_folder_rewritten_in_place_loads_its_new_rows(tmp_path):
    for key, answer in (("A", "Gout"), ("D", "Fracture")):
        folder = convert(tmp_path / "cases", [question(1, answer_idx=key, answer=answer)])
        assert load_dataset(str(folder), split="test", cache_dir=str(tmp_path / "cache"))["answer_key"][0] == key


def test_the_body_has_the_counts_the_columns_and_an_example_outside_the_test_split(folder):
    text, manifest = card_of(folder).text, read_manifest(folder)
    assert "| `test` | 2 | 1 | 1 | 6 |" in text
    assert f"| `{next(iter(manifest.rejections))}` | 1 |" in text
    assert all(f"| `{column}` |" in text for target in ALL_TARGETS for column in next(read_rows(folder, target)))
    assert all(
        f"`{field}`" in text.partition("A fact has:")[2] for field in next(read_rows(folder, "structured"))["facts"][0]
    )
    assert re.search(r"Case `medqa-\w+` of the `validation` split", text)
    for required in ("Not for clinical use", "used no language model", manifest.source.citation, "Orphanet"):
        assert required in text
    assert "synthetic" not in text


def test_the_command_in_the_card_rebuilds_the_same_folder(tmp_path, monkeypatch):
    settings = CaseSettings(opening="first-sentence", levels=(1, 50, 100), order="random", seed=4)
    folder = convert(tmp_path / "cases", questions(3), to=["gradient"], case_settings=settings)
    (command,) = (token.content for token in parser.parse(card_of(folder).text) if token.info == "sh")
    monkeypatch.chdir(tmp_path / "cases-input")
    with pytest.raises(SystemExit):
        run([*shlex.split(command)[1:], "--out", str(tmp_path / "again")])
    assert (tmp_path / "again" / "README.md").read_bytes() == (folder / "README.md").read_bytes()
    assert str(tmp_path) not in card_of(folder).content


def test_the_samples_card_says_that_it_is_synthetic(tmp_path):
    build_dataset("medqa", to="interactive", sample=True, out=tmp_path / "sample")
    card = card_of(tmp_path / "sample")
    assert "These cases are synthetic" in card.text
    assert "synthetic" in card.data.tags


def test_what_models_did(folder):
    llm = LlmUse(model="small-splitter", sentences=40, repaired=3, fallbacks=7)
    text = card_with(folder, llm=llm, judge=JudgeUse(model="big-judge", passed=2, failed=1, unchecked=1)).text
    assert "`small-splitter` worded or labelled" in text
    assert "7 fell back" in text
    assert "`big-judge` judged" in text
    assert "used no language model" not in text

    source = replace(read_manifest(folder).source, generated="A model wrote the summaries.")
    assert "**In the source:** A model wrote the summaries." in card_with(folder, source=source).text


def test_nearly_full_coverage_is_not_shown_as_full(folder):
    text = card_with(folder, quality=MeasuredQuality(coverage=0.999999, grounding=1.0)).text
    assert re.findall(r"mean over cases \| (\S+)", text) == ["99.99%", "100.00%"]


def test_every_flag_is_explained(folder):
    text = card_with(folder, flags=dict.fromkeys(get_args(Flag), 1)).text
    assert [flag for flag in get_args(Flag) if not re.search(rf"\| `{flag}` \| 1 \| \w", text)] == []


def test_credit_for_articles_is_bounded(tmp_path, monkeypatch):
    folder = convert_articles(tmp_path / "cases", ["by/4.0", "by-nc/3.0", "by-nc-sa/2.5"])
    card = card_of(folder)
    assert card.data.license == ["cc", "cc-by-4.0", "cc-by-nc-3.0"]
    assert "Non-commercial use only** for some" in card.text
    assert "articles/PMC9001/) | Gout: a case report. 2021-03-04 | CC-BY-NC-3.0 |" in card.text

    monkeypatch.setattr(card_samples, "MAX_ARTICLES", 2)
    text = card_with(folder).text
    assert "The first 2 articles" in text
    assert "PMC9002/" not in text


def test_text_from_the_data_changes_neither_yaml_nor_markdown(tmp_path):
    def card_holding(text, name):
        def fill(row):
            row.update(vignette=text, question=text, initial_presentation=text, answer=text)
            row.update(article={"pmcid": "PMC1", "title": text, "published": text, "doi": None})
            row.update(metadata=[{"key": "authors", "value": text}])
            row["facts"][0]["text"] = row["options"][0]["text"] = text

        folder = rewrite(convert(tmp_path / name, questions(1)), first_row(fill))
        source = replace(read_manifest(folder).source, title=text, citation=text, homepage=f"https://a.org/{text}")
        return card_with(folder, source=source, command=text)

    plain, awkward = card_holding("plain", "plain"), card_holding(AWKWARD, "awkward")
    assert structure(awkward.text) == structure(plain.text)
    assert awkward.data.pretty_name == f"{markdown.one_line(AWKWARD)}: interactive"


@given(st.text(st.sampled_from("ab1 \n.)-+=_*`~|\\<>[]()!#&;$:"), max_size=12))
def test_escaped_text_reads_as_typed(text):
    (*_, inline, _) = parser.parse(f"{markdown.escape(f'{text}x')}\n")
    assert [(child.type, child.content) for child in inline.children] == [("text", markdown.one_line(f"{text}x"))]


def test_a_template_may_replace_blocks_and_add_metadata_but_not_change_the_licence(folder, tmp_path):
    template = tmp_path / "card.j2"
    template.write_bytes(
        "\ufeff---\r\npretty_name: Ours\r\nlicense: cc0-1.0\r\n---\r\n"
        '{% extends "card.md.j2" %}{% block limits %}## Our limits{% endblock %}'.encode()
    )
    card = DatasetCard(render_card(read_manifest(folder), folder, template=template))
    assert (card.data.pretty_name, card.data.license) == ("Ours", "mit")
    assert "## Our limits" in card.text
    assert "## Columns" in card.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"ok\n{% if %}", "line 2"),
        (b"{{ titel }}", "'titel' is undefined.*manifest"),
        (b"---\ntags: [\n---\n", "YAML at the top is not valid"),
        (b"caf\xe9", "not UTF-8"),
    ],
)
def test_a_faulty_template(tmp_path, content, cause):
    (tmp_path / "card.j2").write_bytes(content)
    with pytest.raises(ConvertError, match=rf"card\.j2.*{cause}"):
        convert(tmp_path / "cases", questions(1), run=RunSettings(card_template=tmp_path / "card.j2"))


@pytest.mark.parametrize(
    ("typed", "hub_name", "summary"),
    [
        ("mit", "mit", "give credit"),
        ("CC0", "cc0-1.0", "no conditions"),
        ("public domain", "other", "no conditions"),
        ("CC BY", "cc", "give credit"),
        ("cc-by-nc-sa 4.0", "cc-by-nc-sa-4.0", "give credit; non-commercial use only; share alike"),
        ("CC BY-ND", "cc", "give credit; no derivatives"),
        ("ODbL", "odbl", "give credit; share alike"),
        ("all rights reserved", "unknown", "terms not known"),
    ],
)
def test_the_terms_of_a_licence(typed, hub_name, summary):
    terms = terms_of(normalise_license(typed))
    assert (terms.hub_name, terms.summary) == (hub_name, summary)
