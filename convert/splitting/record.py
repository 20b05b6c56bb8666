"""Splits a patient's record, sentence by sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from convert.case import Demographics, Fact, Sentence, Span
from convert.grammar.rendering import as_sentence, render, spans_of
from convert.grammar.tagging import tagged
from convert.grammar.tokens import Token, Tokens, has, supplied
from convert.labelling.persons import is_about_relative
from convert.layout.headings import is_bare, is_kind, part_of, part_title
from convert.layout.lead_ins import denies
from convert.layout.lines import has_subject, is_clause
from convert.layout.statements import as_stated, columns_of, labels_of
from convert.splitting.context import without_filler
from convert.splitting.introduction import find_introduction, is_plain_introduction, split_introduction
from convert.splitting.referents import Referents
from convert.splitting.rows import row_statements, titled, titles_of
from convert.splitting.sentence import split_tokens
from convert.text.shorthand import has_shorthand

_INTRODUCING_SENTENCES = 3


def split_into_facts(
    text: str, sentences: Sequence[Sentence], patient: Demographics, *, cautious: bool = False
) -> tuple[Fact, ...]:
    """Unlabelled facts, in the order of the text."""
    referents = Referents(patient)
    facts: list[Fact] = []
    for number, sentence in enumerate(sentences):
        introduced = patient if number < (_INTRODUCING_SENTENCES if patient.age else 1) else None
        # A sentence that says the same thing twice gives one fact.
        for statement, spans in dict(_statements(text, sentence, referents, introduced, cautious)).items():
            facts.append(Fact(len(facts), statement, (*sentence.headings, *spans)))
    return tuple(facts)


def sentence_tokens(text: str, span: Span) -> Tokens:
    """A sentence's tagged tokens, with offsets that count in the whole text."""
    at = span.start
    return [
        Token(one.text, one.word, one.tag, one.classes, at + one.start, at + one.end) for one in tagged(span.of(text))
    ]


def stated_tokens(text: str, sentence: Sentence) -> Tokens:
    """Like `sentence_tokens`, with a list item's lead-in before it and shorthand spelled out."""
    if sentence.lead_in is None and not has_shorthand(sentence.span.of(text)):
        return sentence_tokens(text, sentence.span)
    stated = as_stated(text, sentence)
    tokens = tagged(stated.text)
    return [replace(token, start=stated.starts[token.start], end=stated.ends[token.end - 1]) for token in tokens]


def _statements(
    text: str, sentence: Sentence, referents: Referents, patient: Demographics | None, cautious: bool
) -> Iterator[tuple[str, tuple[Span, ...]]]:
    labels, wording, part = labels_of(text, sentence), as_stated(text, sentence).text, part_of(text, sentence)
    written = sentence.span.of(text)
    if sentence.is_row and (";" not in written or "|" in written):
        rows = row_statements(written if "|" in written else wording, labels, columns_of(text, sentence))
        yield from ((as_sentence(row), (sentence.span,)) for row in rows)
        return
    tokens, headings = stated_tokens(text, sentence), titles_of(labels) if labels else []
    # "Aspirin 81 mg, twice daily" is no list of measurements.
    is_dosing = part == "medications" and not is_clause(wording) and not denies(wording)
    for piece in _pieces(tokens, referents, patient, cautious) if tokens and not is_dosing else [tokens]:
        statement = wording if piece is tokens else render(piece)
        own = [] if piece is tokens else [token for token in piece if token.start >= sentence.span.start]
        spans = spans_of(own) if own else (sentence.span,)
        titles = headings
        if part and not titles and _needs_heading(piece, statement, part):
            titles = [part_title(text, sentence)]
        yield as_sentence(titled(statement, titles)) if titles or piece is tokens else statement, spans


def _needs_heading(piece: Tokens, statement: str, part: str) -> bool:
    """ "Asthma" does under "Past medical history", and "Normal" does under any heading. A sentence doesn't."""
    is_fragment = not has(piece, "finite") and not is_clause(statement) and "-old " not in statement
    if part == "family history" and not is_about_relative(statement):
        return not has_subject(statement)
    return is_fragment and part not in statement.lower() and (is_bare(statement) or not is_kind(part, "unspoken"))


def _pieces(tokens: Tokens, referents: Referents, patient: Demographics | None, cautious: bool) -> list[Tokens]:
    """A patient is given for the sentences that may introduce them."""
    introduction = find_introduction(tokens, patient) if patient else None
    if cautious and introduction and not is_plain_introduction(introduction):
        return [tokens]
    parts = split_introduction(introduction, _pronoun(patient)) if patient and introduction else [tokens]
    pieces = []
    for piece in (piece for part in parts for piece in split_tokens(without_filler(part), cautious=cautious)):
        pieces.append(referents.resolve(piece))
        referents.mention(piece)
    referents.end_sentence(pieces[-1])
    return pieces


def _pronoun(patient: Demographics) -> Tokens:
    if patient.sex is None:
        return [supplied("the", "determiner"), supplied("patient", "noun")]
    return [supplied("she" if patient.sex == "female" else "he", "pronoun")]
