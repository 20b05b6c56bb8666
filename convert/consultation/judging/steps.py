"""Cuts reasoning into steps by rule, and estimates by shared words whether one text has a step of another."""

import re
from collections.abc import Sequence
from itertools import pairwise

from convert.case import Span
from convert.consultation.doctor.parsing import plain
from convert.layout.prose import prose_sentences
from convert.verification.words import read_terms

MOST_STEPS = 10

# The share of a reference step's words that the doctor must have used. scripts/measure_judges.py measures it.
_LEAST_OVERLAP = 0.25
_VERDICT = re.compile(
    r"^[ \t>-]{0,8}(?:(?:final |correct |best )?answer|tests)[ \t]?:"
    r"|^[ \t]{0,8}(?:final diagnosis|diagnosis|choice|(?:treatment )?plan)[ \t]?:"
    r"|(?<=[.;] )(?-i:ANSWER|TESTS):",
    re.IGNORECASE | re.MULTILINE,
)
_BESIDE_THE_VERDICT = re.compile(r"^[ \t]{0,8}(?:CONFIDENCE|Confidence|DIFFERENTIAL)[ \t]?:.*", re.MULTILINE)
_HEADING = re.compile(r"^[ \t]{0,8}(?:reasoning|rationale|steps|chain of thought)[ \t]?(?::|$)", re.I | re.M)
_NUMBER = re.compile(r"^ ?\d{1,2}[.)] ", re.MULTILINE)
_MARKERS = (re.compile(r"<step ?\d{1,2}>:?|(?:^|(?<=[.:] ))[ \t-]{0,4}step ?\d{1,2} ?[:.)–-]", re.I | re.M), _NUMBER)
_BULLET = re.compile(r"^\s*(?:[-•]|\d{1,2}[.)])\s+")


def reasoning_in(reply: str) -> str:
    """A reply without its answer or order, and without the thinking that a model does before it replies."""
    text = _BESIDE_THE_VERDICT.sub("", plain(reply))
    verdicts = list(_VERDICT.finditer(text))
    if not verdicts:
        # A single line is the answer itself.
        return text.strip() if "\n" in text.strip() else ""
    # "Plan:" may head a part of the answer, or of the reasoning.
    last = [found for found in verdicts if "answer" in found[0].lower()][-1:] or verdicts[-1:]
    before, after = text[: last[0].start()], text[last[0].end() :]
    heading = _HEADING.search(after) or _MARKERS[0].search(after)
    return before.strip() or (after[heading.start() :] if heading else "")


def steps_of(reasoning: str) -> list[str]:
    """At step markers, else blank lines, else line ends, else sentence ends. Only the first ten count."""
    text = _HEADING.sub("", plain(reasoning)).strip()
    marked = next((marker.split(text)[1:] for marker in _MARKERS if marker.search(text)), None)
    cuts = (re.split(r"\n\s*\n", text), text.splitlines())
    pieces = marked or next((cut for cut in cuts if len(cut) > 1), None) or _sentences(text)
    return [step for piece in pieces if (step := " ".join(_BULLET.sub("", piece).split()))][:MOST_STEPS]


def reference_steps_of(reasoning: str, answer: str | None) -> list[str]:
    """Its sentences, joined where there are too many so that none is dropped, and then the answer."""
    lines = [_BULLET.sub("", line).strip() for line in plain(reasoning).splitlines()]
    sentences = [sentence for line in lines if not line.endswith(":") for sentence in _sentences(line)]
    count = min(len(sentences), MOST_STEPS - bool(answer))
    edges = [len(sentences) * place // max(count, 1) for place in range(count + 1)]
    return [*(" ".join(sentences[start:end]) for start, end in pairwise(edges)), *([answer] if answer else [])]


def overlap(reference_step: str, steps: Sequence[str]) -> float:
    wanted = _content(reference_step)
    return len(wanted & _content(" ".join(steps))) / max(1, len(wanted))


def seems_found(reference_step: str, steps: Sequence[str]) -> bool:
    return overlap(reference_step, steps) >= _LEAST_OVERLAP


def _sentences(line: str) -> list[str]:
    return [span.of(line) for span in prose_sentences(line, Span(0, len(line)))]


def _content(text: str) -> set[str]:
    return {term.key for term in read_terms(text) if term.role == "word"}
