"""Puts an opening's sentences together, so that each is clear from what has been told before it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from convert.context.things import noun_phrases
from convert.grammar.noun_phrases import is_person
from convert.grammar.tokens import Token, Tokens, says
from convert.openings.lines import HISTORY, EarlySentence, mentions_operation
from convert.openings.trouble import is_trouble


class Phrasing(NamedTuple):
    # It introduces the patient.
    first: Tokens
    quoted: tuple[EarlySentence, ...] = ()
    # These follow the first as the source has them, and so need nothing to make them clear.
    verbatim: tuple[Tokens, ...] = ()

    def going_on(self, line: EarlySentence) -> "Phrasing":
        is_told = line in self.quoted or self.draws_on(line)
        return self if is_told else self._replace(quoted=(*self.quoted, line))

    def draws_on(self, line: EarlySentence) -> bool:
        span = line.sentence.span
        return any(span.start < token.end <= span.end for tokens in (self.first, *self.verbatim) for token in tokens)

    @property
    def sentences(self) -> list[Tokens]:
        return [self.first, *self.verbatim, *(line.quoted for line in self.quoted)]


def told_in_full(wording: Phrasing, lines: Sequence[EarlySentence]) -> list[Tokens]:
    """Its sentences, each after any that it leans on. Nothing if one of them can't be made clear."""
    sentences, told = [wording.first, *wording.verbatim], set(filter(wording.draws_on, lines))
    for line in wording.quoted:
        earlier = lines[: lines.index(line)]
        untold = [one for one in earlier if one not in told and one.facts and one.quoted]
        support = _naming(line, untold, sentences) or _step_before(line, earlier, untold)
        for one in (support, line) if support else (line,):
            tokens = one.quoted if told.issuperset(lines[: lines.index(one)][-1:]) else one.dated
            if not tokens or not one.can_follow(sentences):
                return []
            sentences.append(tokens)
            told.add(one)
    return sentences


def _naming(line: EarlySentence, untold: Sequence[EarlySentence], told: Sequence[Tokens]) -> EarlySentence | None:
    """The sentence that says what "the transfusion" is."""
    nouns = _unknown_nouns(line, told)
    return next((one for one in reversed(untold) if any(map(one.introduces, nouns))), None)


def _step_before(
    line: EarlySentence, earlier: Sequence[EarlySentence], untold: Sequence[EarlySentence]
) -> EarlySentence | None:
    """The event that "the next day" counts from, where the sentence's facts don't name it. A result is no event."""
    if not untold or untold[-1] is not earlier[-1] or len(line.dated) > len(line.quoted):
        return None
    before = untold[-1]
    is_step = (before.is_in("treatment", "medications") and line.tells_sequel) or (
        before.is_in(*HISTORY) and line.follows_on
    )
    return before if is_step else None


def _unknown_nouns(line: EarlySentence, told: Sequence[Tokens]) -> list[Token]:
    words = {token.classes.singular for sentence in told for token in sentence}
    is_operated = any(map(mentions_operation, told))
    nouns = [noun for noun in _taken_as_known(line.quoted) if noun.classes.singular not in words]
    return [noun for noun in nouns if not (is_operated and mentions_operation([noun]))]


def _taken_as_known(tokens: Tokens) -> Iterator[Token]:
    """The nouns of "the infusion" and "this regimen". The patient's body and the people around need no introduction."""
    for start, end in noun_phrases(tokens):
        phrase = tokens[start:end]
        is_definite = says(phrase[:1], "the", "this", "these") and not says(tokens[end : end + 1], "of")
        is_new = not says(tokens[:start], phrase[-1].word)
        is_given = is_person(phrase) or (phrase[-1].cued("sites", "time units") and not is_trouble(phrase[-1]))
        if is_definite and is_new and not is_given:
            yield phrase[-1]
