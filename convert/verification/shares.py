"""How much of a record its facts cover, and how much of the facts the record supports."""

from collections.abc import Iterable, Sequence

from convert.case import Case, Span
from convert.layout.headings import part_title
from convert.layout.statements import as_stated, labels_of
from convert.layout.table_headings import table_title
from convert.verification.pairing import SourceText, Statement
from convert.verification.passage import Passage
from convert.verification.wording import added_words
from convert.verification.words import keys


def record_text(vignette: str, question_spans: Iterable[Span]) -> str:
    """The vignette with its question blanked out, so that offsets still hold."""
    for span in question_spans:
        vignette = vignette[: span.start] + "\n" * len(span.of(vignette)) + vignette[span.end :]
    return vignette


def stated_record(case: Case) -> str:
    """The record without its list marks, with its shorthand and the names of its parts spelled out.

    Words that only introduce a table or a list need no fact, and are left out.
    """
    text = case.vignette
    if case.facts_given:
        return record_text(text, case.question_spans)
    said = "\n".join(fact.text for fact in case.facts).lower()
    lines: list[str] = []
    for sentence in case.sentences:
        part = part_title(text, sentence).lower()
        lines += [part] if part and part in said else []
        lines += map(table_title, labels_of(text, sentence))
        lines.append(as_stated(text, sentence).text)
    return "\n".join(lines)


def shares(record: str, facts: Sequence[str], *, in_context: bool = False) -> tuple[float, float]:
    """Coverage and grounding: the share of each side's distinct words and numbers that the other side has too.

    Facts `in_context` have named what words such as "this time" pointed at, which takes a few linking words.
    """
    said = "\n".join(facts)
    if _have_same_terms(record, said):
        return 1.0, 1.0
    source = SourceText(record)
    statement = Statement(said, source, exact=True)
    needed = _needed(source)
    needed -= keys("verification/words", "pointing") - statement.places.keys() if in_context else set()
    glue = keys("verification/words", "glue") if in_context else frozenset()
    new = sum(statement.words[at].key not in glue for at in added_words(statement)) + len(
        {statement.words[at].key for at in statement.units} - source.places.keys()
    )
    coverage = len(needed & statement.places.keys()) / len(needed) if needed else 1.0
    return round(coverage, 4), round(1 - new / max(1, len(statement.places)), 4)


def _have_same_terms(record: str, said: str) -> bool:
    """As nearly all cases do. Asked line by line, this is quick, since most lines have been read before."""
    lines = [Passage(line) for line in record.split("\n")]
    given = set[str]().union(*(line.places for line in lines))
    stated = set[str]().union(*(Passage(line).places for line in said.split("\n")))
    return stated <= given and all(stated.issuperset(line.places) or stated >= _needed(line) for line in lines)


def missing_words(case: Case) -> list[Span]:
    """Where the vignette has the words that keep the case's coverage below 1."""
    said = "\n".join(fact.text for fact in case.facts)
    source, stated = SourceText(record_text(case.vignette, case.question_spans)), SourceText(stated_record(case))
    missing, counted = (_needed(one) - Statement(said, one, exact=True).places.keys() for one in (source, stated))
    missing = missing & counted or missing
    # Facts may have put a name in the place of a word that points.
    missing = missing - keys("verification/words", "pointing") or missing
    return sorted(Span(*source.offsets[place]) for key in missing for place in source.places[key])


def unsourced_words(case: Case) -> list[list[str]]:
    """For each fact, its words and numbers that keep the case's grounding below 1."""
    source, glue = SourceText(stated_record(case)), keys("verification/words", "glue")
    found = []
    for statement in (Statement(fact.text, source, exact=True) for fact in case.facts):
        numbers = (at for at in statement.units if statement.words[at].key not in source.places)
        words = (statement.words[at] for at in sorted({*added_words(statement), *numbers}))
        found.append([word.text for word in words if word.key not in glue])
    return found


def _needed(source: Passage) -> set[str]:
    terms = {key for key, places in source.places.items() if source.words[places[0]].role != "label"}
    return terms - keys("verification/words", "sections")
