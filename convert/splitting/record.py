"""Splits a patient's record, sentence by sentence."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from convert.case import Demographics, Fact, Sentence, Span
from convert.grammar.rendering import as_sentence, render, spans_of
from convert.grammar.tagging import tag
from convert.grammar.tokens import Tokens, has, supplied, tokenise
from convert.splitting.context import without_filler
from convert.splitting.introduction import find_introduction, split_introduction
from convert.splitting.referents import Referents
from convert.splitting.rows import row_statement, titled
from convert.splitting.sentence import split_tokens

# The constructions look back and forth, so a bound on a sentence keeps the time linear in the text.
MAX_SENTENCE_CHARACTERS = 800
_INTRODUCING_SENTENCES = 3


def split_into_facts(text: str, sentences: Sequence[Sentence], patient: Demographics) -> tuple[Fact, ...]:
    """Unlabelled facts, in the order of the text."""
    referents = Referents(patient)
    facts: list[Fact] = []
    for number, sentence in enumerate(sentences):
        introduced = patient if number < (_INTRODUCING_SENTENCES if patient.age else 1) else None
        # A sentence that says the same thing twice gives one fact.
        for statement, spans in dict(_statements(text, sentence, referents, introduced)).items():
            facts.append(Fact(len(facts), statement, (*sentence.headings, *spans)))
    return tuple(facts)


@lru_cache(maxsize=64)
def sentence_tokens(text: str, span: Span) -> Tokens:
    """A sentence's tagged tokens, or none if it is too long to parse. The opening asks for the first ones again."""
    return tag(tokenise(text, span)) if span.end - span.start <= MAX_SENTENCE_CHARACTERS else []


def _statements(
    text: str, sentence: Sentence, referents: Referents, patient: Demographics | None
) -> Iterator[tuple[str, tuple[Span, ...]]]:
    headings = [heading.of(text) for heading in sentence.headings]
    wording = sentence.span.of(text)
    if sentence.is_row and ";" not in wording:
        yield as_sentence(row_statement(wording, headings)), (sentence.span,)
        return
    tokens = sentence_tokens(text, sentence.span)
    for piece in _pieces(tokens, referents, patient) if tokens else [tokens]:
        statement = wording if piece is tokens else render(piece)
        spans = (sentence.span,) if piece is tokens else spans_of(piece)
        yield as_sentence(titled(statement, headings, is_fragment=not has(piece, "finite", ":"))), spans


def _pieces(tokens: Tokens, referents: Referents, patient: Demographics | None) -> list[Tokens]:
    """A patient is given for the sentences that may introduce them."""
    introduction = find_introduction(tokens, patient) if patient else None
    parts = split_introduction(introduction, _pronoun(patient)) if patient and introduction else [tokens]
    pieces = []
    for piece in (piece for part in parts for piece in split_tokens(without_filler(part))):
        pieces.append(referents.resolve(piece))
        referents.mention(piece)
    referents.end_sentence(pieces[-1])
    return pieces


def _pronoun(patient: Demographics) -> Tokens:
    if patient.sex is None:
        return [supplied("the", "determiner"), supplied("patient", "noun")]
    return [supplied("she" if patient.sex == "female" else "he", "pronoun")]
