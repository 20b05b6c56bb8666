"""How many stems give the same facts when they are wrapped at a margin as they do on one line.

    python scripts/measure_wrapping.py phrases_no_exclude_dev.jsonl

The file is MedQA's JSON Lines. A prose stem is one without line breaks. Each is wrapped by `textwrap` at every width
from 50 to 120, and counts as unchanged only if its facts, their labels, its opening and its question are the same at
all of them.
"""

import argparse
import json
import textwrap
from collections import Counter
from pathlib import Path

from convert.case import Case, Option, Rejected
from convert.layout.plain import plain_form
from convert.pipeline.converter import run_stages
from convert.pipeline.plan import fact_stages
from convert.settings import CaseSettings

WIDTHS = range(50, 121)
_OPTIONS = (Option("A", "One"), Option("B", "Other"))


def outcome(stem: str) -> object:
    case = Case(id="stem", source="stem", source_id="0", vignette=stem, options=_OPTIONS)
    done = run_stages(fact_stages(CaseSettings()), case)
    if isinstance(done, Rejected):
        return done.reason
    facts = [(fact.text, fact.section, fact.assertion, fact.subject, fact.visibility) for fact in done.facts]
    return facts, done.initial_presentation, done.question


def changing_widths(stem: str) -> list[int]:
    # The stages see only the plain form, so each distinct one is converted once.
    wrapped = {width: textwrap.fill(stem, width) for width in WIDTHS}
    forms = {width: plain_form(text) for width, text in wrapped.items()}
    clean = plain_form(stem)
    examples = {form: wrapped[width] for width, form in forms.items() if form != clean}
    expected = outcome(stem) if examples else None
    changed = {form for form, text in examples.items() if outcome(text) != expected}
    return [width for width, form in forms.items() if form in changed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    stems = [json.loads(line)["question"] for line in parser.parse_args().file.read_text("utf-8").splitlines()]
    changes = [changing_widths(stem) for stem in stems if "\n" not in stem.strip()]
    by_width = Counter(width for widths in changes for width in widths)
    worst = max(WIDTHS, key=lambda width: by_width[width])
    print(f"{len(changes):,} prose stems of {len(stems):,}")
    print(f"The same at every width: {sum(not widths for widths in changes) / len(changes):.1%}")
    print(f"The same at the worst width, {worst}: {1 - by_width[worst] / len(changes):.1%}")


if __name__ == "__main__":
    main()
