"""Cases that are unlike each other, and folders of them."""

import random

from convert import SourceSettings, build_dataset
from tests.small_conversions import write_lines

_FINDINGS = [
    *("fever", "chills", "nausea", "vomiting", "cough", "wheezing", "palpitations", "dizziness", "headache"),
    *("diarrhea", "constipation", "fatigue", "itching", "numbness", "tremor", "insomnia", "hoarseness", "dysuria"),
    *("hematuria", "jaundice", "syncope", "bloating", "tinnitus", "diplopia"),
]
_DRUGS = ["aspirin", "metformin", "warfarin", "lithium", "digoxin", "omeprazole", "sertraline", "prednisone"]


def case(number: int, **columns) -> dict:
    """Even numbers are women; the age is 20 more than the number."""
    draw = random.Random(number)
    findings, drugs = draw.sample(_FINDINGS, 9), draw.sample(_DRUGS, 3)
    noun, pronoun = ("man", "He") if number % 2 else ("woman", "She")
    text = (
        f"A {20 + number}-year-old {noun} presents with {findings[0]} for {draw.randint(2, 30)} days. "
        f"{pronoun} has {', '.join(findings[1:4])} and {findings[4]}. {pronoun} denies {', '.join(findings[5:8])} or "
        f"{findings[8]}. {pronoun} takes {drugs[0]}, {drugs[1]} and {drugs[2]}."
    )
    return {"id": f"c{number}", "vignette": text, "answer": "Gout", **columns}


def retold(number: int) -> dict:
    """The same case with one more sentence."""
    return case(number) | {"id": f"r{number}", "vignette": f"{case(number)['vignette']} Pulse is 80/min."}


def folder(out, rows, *, name=None, license="MIT", to="interactive", **options):
    source = write_lines(out.parent / f"{out.name}-input" / f"{name or out.name}.jsonl", rows)
    build_dataset(source, to=to, out=out, source_settings=SourceSettings(license=license), **options)
    return out
