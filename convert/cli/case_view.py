"""One case in the terminal."""

from collections.abc import Iterator
from itertools import groupby

from rich import box
from rich.console import Console
from rich.table import Table

from convert.case import Case, Fact, Span
from convert.cli.output import plain_console, printable
from convert.layout.sentences import find_sentences
from convert.reports.summary import structured_text


def show_case(case: Case) -> None:
    console = plain_console()
    console.print(printable(f"{case.id} ({case.source}, {case.split}, source id {case.source_id})"), style="bold")
    _print_fields(console, {"Opening": case.initial_presentation, "Question": case.question})
    for option in case.options:
        console.print(printable(f"  {option.key}. {option.text}"))
    console.print(_facts_table(case), soft_wrap=False)
    _print_fields(console, _details(case))


def show_summary(case: Case) -> None:
    console = plain_console()
    for line in structured_text(case).splitlines():
        console.print(printable(line))


def _print_fields(console: Console, fields: dict[str, str | None]) -> None:
    for name, value in fields.items():
        if value:
            console.print(printable(f"{name}: {value}"))


def _details(case: Case) -> dict[str, str | None]:
    answer = ". ".join(filter(None, (case.answer_key, case.answer)))
    return {
        "Answer": answer and f"{answer} (origin: {case.answer_origin})",
        "Differential": "; ".join(case.differential),
        "Rare diseases": "; ".join(f"{tag.name} (ORPHA:{tag.orpha_code})" for tag in case.rare_diseases),
        "Flags": ", ".join(case.flags),
        "Licence": case.license,
        "Verification": f"coverage {case.quality.coverage:.1%}, grounding {case.quality.grounding:.1%}",
    }


def _facts_table(case: Case) -> Table:
    table = Table(box=box.HORIZONTALS, expand=True, pad_edge=False)
    table.add_column("Source text", ratio=2, overflow="fold")
    table.add_column("Facts", ratio=3, overflow="fold")
    for source, facts in _by_sentence(case):
        lines = Table.grid(padding=(0, 1), expand=True)
        lines.add_column(justify="right", width=len(str(len(case.facts))))
        lines.add_column(ratio=1, overflow="fold")
        for fact in facts:
            lines.add_row(str(fact.id), f"{printable(fact.text)} [{', '.join(_labels(fact))}]")
        table.add_row(printable(source), lines, end_section=True)
    return table


def _by_sentence(case: Case) -> Iterator[tuple[str, list[Fact]]]:
    sentences = [sentence.span for sentence in find_sentences(case.vignette)]

    def home(fact: Fact) -> Span | None:
        # The earlier spans may be a table's heading, or a subject from the sentence before.
        last = max(fact.spans, default=None)
        return last and next((span for span in sentences if span.overlaps(last)), last)

    for span, facts in groupby(case.facts, key=home):
        yield span.of(case.vignette) if span else "(not found in the source)", list(facts)


def _labels(fact: Fact) -> list[str]:
    """Its section, and whatever sets it apart from most facts."""
    labels = (fact.assertion, fact.visibility, fact.method, "another person" if fact.subject == "other" else "")
    return [fact.section, *(label for label in labels if label not in ("present", "on_request", "rule", ""))]
