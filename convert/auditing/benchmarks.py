"""Audits other benchmarks' files: MediQ's, and AgentClinic's."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Literal

from convert.auditing.checks import audit_case, finding, leak_findings
from convert.auditing.findings import Finding, capitalised
from convert.auditing.outcomes import Audited
from convert.case import MAX_VIGNETTE_CHARACTERS, OPEN_DIAGNOSIS_QUESTION, Case, Fact, Quality, Span
from convert.errors import ConvertError
from convert.questions.finding import question_type
from convert.settings import SourceSettings
from convert.sources.fields.options import read_options
from convert.sources.files.rows import BrokenRow, InputRow, RowError, cell_text
from convert.sources.files.tables import read_table
from convert.verification.record import RecordCheck
from convert.verification.shares import record_text, shares

Benchmark = Literal["mediq", "agentclinic"]

_ROWS_THAT_TELL = 50
_NUMBERING = re.compile(r"^\s*(?:\d{1,3}[.)]|[-*•])(?:\s+|(?=[A-Z]))")
# MediQ's files have a bar wherever the vignette had a line break.
_LINE_BAR = re.compile(r" ?\|(?: |$)")
# Facts repeat their subjects, so they may be longer than their record, up to this limit.
_MOST_FACT_CHARACTERS = 5 * MAX_VIGNETTE_CHARACTERS


def open_benchmark(path: Path, encoding: str | None) -> tuple[Benchmark, Iterator[Audited]]:
    rows = read_table(path, SourceSettings(encoding=encoding))
    head = list(islice(rows, _ROWS_THAT_TELL))
    benchmark = next((name for row in head if isinstance(row, InputRow) and (name := _benchmark_of(row))), None)
    if benchmark is None:
        raise ConvertError(_not_a_benchmark(path, head))
    return benchmark, (audit_row(row, benchmark) for row in chain(head, rows))


def _benchmark_of(row: InputRow) -> Benchmark | None:
    if row.get("OSCE_Examination", "Correct_Diagnosis") is not None:
        return "agentclinic"
    return "mediq" if row.get("context") is not None and row.get("facts", "atomic_facts") is not None else None


def _not_a_benchmark(path: Path, head: list[InputRow | BrokenRow]) -> str:
    first = next((row for row in head if isinstance(row, InputRow)), head[0] if head else None)
    if first is None:
        return f"{path.name} has no rows, so there is nothing to audit."
    if isinstance(first, BrokenRow):
        return f"{first.place}: {first.message}"
    if first.get("vignette") is not None and first.get("question_spans") is not None:
        return f"{path.name} is one part of a converted data set. Name the folder that holds its manifest.json."
    return (
        f"{path.name} has the columns {', '.join(list(first.values)[:12])}. The audit reads a converted folder, "
        "MediQ's format (context, and facts or atomic_facts) or AgentClinic's (OSCE_Examination). "
        "To check a source before converting it, run `convert validate`."
    )


def audit_row(row: InputRow | BrokenRow, benchmark: Benchmark) -> Audited:
    if isinstance(row, BrokenRow):
        return Audited(None, (Finding(str(row.number), "broken_row", "error", capitalised(row.message), row.place),))
    blank = Case(
        id=row.text("id") or str(row.number), source=benchmark, source_id=str(row.number), vignette="", place=row.place
    )
    try:
        return _audit_mediq(row, blank) if benchmark == "mediq" else _audit_agentclinic(row, blank)
    except RowError as error:
        return Audited(None, (Finding(blank.id, "broken_row", "error", capitalised(str(error)), row.place),))


def _audit_mediq(row: InputRow, blank: Case) -> Audited:
    context = [_LINE_BAR.sub("\n", text) for text in _texts(row, "context")]
    question = _LINE_BAR.sub("\n", row.text("question"))
    record = "".join(text + (" " if text.endswith(".") and "\n" not in text else "\n") for text in context)
    texts = [_NUMBERING.sub("", text) for text in _texts(row, "facts", "atomic_facts")]
    _require_within_limit(record + question, texts)
    options = read_options([row.get("options")]) if row.get("options") else ()
    case = replace(
        blank,
        vignette=record + question,
        question=question,
        question_type=question_type(question, [option.text for option in options]),
        question_spans=(Span(len(record), len(record + question)),) if question else (),
        options=options,
        answer_key=row.text("answer_idx").upper() or None,
        answer=row.text("answer") or None,
        initial_presentation=context[0] if context else "",
        facts=tuple(Fact(number, text, ()) for number, text in enumerate(texts)),
    )
    if texts and not context:
        return Audited(case, (finding(case, "empty_case", "The case has no context to check its facts against."),))
    return Audited(case, tuple(audit_case(case)))


def _texts(row: InputRow, *names: str) -> list[str]:
    """A list of texts, which a table holds as JSON or as lines."""
    value = next((value for name in names if (value := row.get(name))), [])
    if isinstance(value, str):
        try:
            value = json.loads(value) if value.startswith("[") else value.splitlines()
        except (ValueError, RecursionError):
            raise RowError("broken_row", f"`{names[0]}` is not a JSON list. Save the file as JSON Lines.") from None
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise RowError("broken_row", f"`{names[0]}` is not a list of texts. Correct the row.")
    return [text.strip() for text in value if text.strip()]


def _require_within_limit(vignette: str, facts: list[str]) -> None:
    if len(vignette) > MAX_VIGNETTE_CHARACTERS or sum(map(len, facts)) > _MOST_FACT_CHARACTERS:
        limits = f"{MAX_VIGNETTE_CHARACTERS:,} characters of text and {_MOST_FACT_CHARACTERS:,} of facts"
        raise RowError("too_long", f"the case is over the limit of {limits}. Shorten it.")


def _audit_agentclinic(row: InputRow, blank: Case) -> Audited:
    """There is no source text to hold the record against, so only leaks and gaps can be found."""
    examination = row.get("OSCE_Examination") or row.values
    if not isinstance(examination, Mapping):
        raise RowError("broken_row", "`OSCE_Examination` is not an object. Correct the row.")
    parts = dict(examination)
    answer, objective = (
        cell_text(parts.pop("Correct_Diagnosis", None)),
        cell_text(parts.pop("Objective_for_Doctor", None)),
    )
    lines = [line for name, part in parts.items() if name != "id" for line in _leaves(name, part)]
    _require_within_limit("".join(lines), [])
    facts, start = [], 0
    for number, line in enumerate(lines):
        facts.append(Fact(number, line, (Span(start, start + len(line)),)))
        start += len(line) + 1
    case = replace(
        blank,
        vignette="\n".join(lines),
        question=OPEN_DIAGNOSIS_QUESTION,
        question_type="diagnosis",
        answer=answer or None,
        initial_presentation=objective,
        facts=tuple(facts),
    )
    if not facts or not answer:
        return Audited(case, (finding(case, "empty_case", f"The case has no {'diagnosis' if facts else 'record'}."),))
    return Audited(case, tuple(leak_findings(case)))


def _leaves(name: str, value: object) -> Iterator[str]:
    """Each value of a nested record, after the names that lead to it."""
    pending = [(name, value)]
    while pending:
        path, item = pending.pop()
        if isinstance(item, Mapping):
            pending += reversed([(f"{path} > {key}", inner) for key, inner in item.items()])
        elif isinstance(item, list):
            pending += [(path, inner) for inner in reversed(item)]
        elif text := cell_text(item):
            yield f"{path.replace('_', ' ')}: {text}"


def with_spans(case: Case) -> Case:
    """Add what our own cases have, and the report and the judge need: each fact's spans, and the shares."""
    record = RecordCheck(case.vignette)
    facts: list[Fact] = []
    for fact in case.facts:
        facts.append(replace(fact, spans=fact.spans or _unclaimed(record.locate(fact.text), facts, case.vignette)))
    coverage, grounding = shares(record_text(case.vignette, case.question_spans), [fact.text for fact in facts])
    return replace(case, facts=tuple(facts), quality=Quality(coverage=coverage, grounding=grounding))


def _unclaimed(spans: tuple[Span, ...], earlier: Sequence[Fact], vignette: str) -> tuple[Span, ...]:
    """Words that an earlier fact came from, and that the source says again, belong to the repeat: a second visit."""
    claimed = {fact.spans[-1] for fact in earlier if fact.spans}
    while spans and spans[-1] in claimed and (start := vignette.find(spans[-1].of(vignette), spans[-1].end)) >= 0:
        starts = [*(vignette.rfind(span.of(vignette), 0, start) for span in spans[:-1]), start]
        spans = tuple(Span(at, at + span.end - span.start) for at, span in zip(starts, spans, strict=True))
    return spans
