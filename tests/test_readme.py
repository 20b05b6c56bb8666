"""Runs the README's examples in order, in one empty folder, and holds the output that it shows against theirs."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

README = (Path(__file__).parents[1] / "README.md").read_text(encoding="utf-8")
BLOCKS = [(token.info, token.content) for token in MarkdownIt().parse(README) if token.type == "fence"]
INTERPRETERS = {"sh": ["bash", "-euc"], "python": [sys.executable, "-c"]}
# A block is skipped only if it holds nothing but installation and the job that downloads from the Hub.
NOT_OFFLINE = re.compile(
    r'(make |source ).*|convert medqa --to interactive|from datasets import .*|.*load_dataset\("out/medqa".*|'
)
TYPED = "".join(re.findall(r"^You \(\d+ left\): (.*\n)", README, re.MULTILINE))
PREVIEW = next(content for _, content in BLOCKS if content.startswith("Opening:"))


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """What each offline example prints, by its place among the blocks."""
    folder = tmp_path_factory.mktemp("readme")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    outputs = {}
    for place, (language, code) in enumerate(BLOCKS):
        if language == "text" or all(map(NOT_OFFLINE.fullmatch, code.splitlines())):
            continue
        command = [*INTERPRETERS[language], code]
        done = subprocess.run(command, cwd=folder, env=environment, input=TYPED, capture_output=True, text=True)
        assert done.returncode == 0, f"{code}\n{done.stdout}\n{done.stderr}"
        outputs[place] = done.stdout
    return outputs


def assert_shown(shown, output):
    """`shown` is a run of whole lines of `output`, apart from indentation. A line of "..." stands for any lines."""
    lines = (r"(?:.*\n)*" if line == "..." else rf" *{re.escape(line.strip())}\n" for line in shown.splitlines())
    assert re.search("^" + "".join(lines), output, re.MULTILINE), f"The README shows:\n{shown}\nPrinted:\n{output}"


def test_the_examples_run_and_print_what_is_shown(printed):
    shown = {place: text for place, (language, text) in enumerate(BLOCKS) if language == "text" and text != PREVIEW}
    assert shown
    for place, text in shown.items():
        assert_shown(text, printed[place - 1])

    # The opening example is the preview of the case that a later block writes to a file.
    vignette = " ".join(re.search(r'The vignette "(.*?)" becomes', README, re.DOTALL)[1].split())
    (output,) = (output for place, output in printed.items() if f"\n{vignette}," in BLOCKS[place][1])
    assert_shown(PREVIEW, output)
