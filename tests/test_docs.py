"""The README and the pages under docs/ point at things that exist."""

import re
import tomllib
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))


def text_of(page):
    return page.read_text(encoding="utf-8")


def tokens_of(page):
    return MarkdownIt().enable("table").parse(text_of(page))


def links_of(page):
    inline = (child for token in tokens_of(page) for child in token.children or ())
    return [link for token in inline if (link := token.attrGet("href") or token.attrGet("src"))]


def anchors_of(page):
    """As GitHub makes them from the headings."""
    tokens = tokens_of(page)
    headings = (tokens[place + 1].content for place, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def resolves(link, page):
    parts = urlsplit(link)
    if parts.scheme:
        return True
    target = page.parent / unquote(parts.path) if parts.path else page
    return target.exists() and (not parts.fragment or parts.fragment in anchors_of(target))


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_relative_links_and_anchors_resolve(page):
    assert [link for link in links_of(page) if not resolves(link, page)] == []


def test_the_readme_links_to_every_page():
    assert {f"docs/{page.name}" for page in PAGES} <= set(links_of(README))


def test_the_readme_repeats_only_figures_of_the_measurements_page():
    figure = re.compile(r"\d[\d,.]*(?:%| s\b)")
    repeated = set(figure.findall(text_of(README).partition("## Figures")[2]))
    assert repeated and repeated <= set(figure.findall(text_of(ROOT / "docs" / "measurements.md")))


def test_the_scripts_that_the_pages_run_exist_and_take_those_options():
    text = "\n".join(map(text_of, PAGES)).replace("\\\n", "")
    commands = re.findall(r"python (scripts/\w+\.py)([^`\n]*)", text)
    assert commands
    for script, arguments in commands:
        source = text_of(ROOT / script)
        # What follows a bare "--" is a command that the script runs.
        own = arguments.partition(" -- ")[0]
        assert [option for option in re.findall(r"--[\w-]+", own) if f'"{option}"' not in source] == [], script


def test_the_architecture_page_has_every_layer_in_the_order_that_is_enforced():
    layers = tomllib.loads(text_of(ROOT / "pyproject.toml"))["tool"]["importlinter"]["contracts"][0]["layers"]
    depths = {name: depth for depth, layer in enumerate(layers) for name in layer.split(" | ")}
    table = text_of(ROOT / "docs" / "architecture.md").partition("## Layers")[2].partition("\n## ")[0]
    named = [name for cell in re.findall(r"^\| (`.*?) \|", table, re.MULTILINE) for name in re.findall(r"\w+", cell)]
    assert sorted(named) == sorted(depths)
    assert named == sorted(named, key=depths.get)
