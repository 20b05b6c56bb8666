"""A made-up case, and pages written straight from such cases."""

import base64
import json
import re
import zlib
from dataclasses import replace

from convert.case import Case, Fact, Option, Quality, Span
from convert.reporting.report import Report

MARKUP = "</script><script>document.title='run'</script><img src=x><!-- {{ 7*7 }}"
# The two letters outside the Basic Multilingual Plane would shift offsets that count UTF-16 units.
VIGNETTE = f"𝒜𝒷 writes {MARKUP}. He has a cough and a rash. He keeps pigeons. What is it?"


def span(text):
    return Span(VIGNETTE.index(text), VIGNETTE.index(text) + len(text))


CASE = Case(
    id="toy-0",
    source="toy",
    source_id="0",
    vignette=VIGNETTE,
    question="What is it?",
    question_spans=(span("What is it?"),),
    options=(Option("A", MARKUP),),
    initial_presentation=MARKUP,
    facts=(
        Fact(0, f"𝒜𝒷 writes {MARKUP}.", (span(f"𝒜𝒷 writes {MARKUP}."),)),
        Fact(1, "He has a cough.", (span("He has a cough"),), "present_illness"),
        Fact(2, "He has a rash.", (span("He has"), span("a rash.")), "present_illness"),
    ),
    quality=Quality(coverage=1.0, grounding=1.0),
)


def numbered(count):
    return [replace(CASE, id=f"toy-{number}", source_id=str(number)) for number in range(count)]


def written(tmp_path, cases, findings=(), title="Toy", rejected=()):
    report = Report()
    for case in cases:
        report.add(case, [finding for finding in findings if finding.case_id == case.id])
    for row in rejected:
        report.add_rejected(row)
    report.write(tmp_path / "report.html", title, source_name="toy", is_audit=bool(findings))
    return tmp_path / "report.html"


def held(path):
    packs = re.findall(r'class="pack">(.*?)</script>', path.read_text(encoding="utf-8"))
    return [json.loads(line) for pack in packs for line in zlib.decompress(base64.b64decode(pack)).splitlines()]
