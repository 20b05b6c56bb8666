"""The little grammar that the constructions share: a clause's parts, and where coordinated pieces meet."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from convert.grammar.closed_classes import CONTRASTS, OPENERS, VERBS, auxiliary_kind
from convert.grammar.tokens import Token, Tokens, cued, has, index_of, last_index_of
from convert.grammar.word_classes import finite_form

_LEAD_STARTS = ("preposition", "adverb", "subordinator", "gerund", "participle", "to")
_SINGULAR = {"are": "is", "were": "was", "have": "has", "do": "does"}
_PLURAL = {singular: plural for plural, singular in _SINGULAR.items()}


@dataclass(slots=True)
class Clause:
    """The four parts of "On examination, | the abdomen | is not | tender"."""

    lead: Tokens
    subject: Tokens
    verb: Tokens
    rest: Tokens

    @property
    def head(self) -> Tokens:
        return self.lead + self.subject + self.verb

    @property
    def tokens(self) -> Tokens:
        return [*self.lead, *self.subject, *self.verb, *self.rest]

    @property
    def main_verb(self) -> Token:
        return self.verb[-1]

    @property
    def finite_verb(self) -> Token:
        return self.verb[index_of(self.verb, "finite")]

    @property
    def is_copular(self) -> bool:
        return auxiliary_kind(self.main_verb) == "be"

    @property
    def is_passive(self) -> bool:
        return self.main_verb.tag == "participle" and any(auxiliary_kind(token) == "be" for token in self.verb[:-1])

    def up_to(self, end: int) -> "Clause":
        """The clause with only the first tokens of its rest."""
        return Clause(self.lead, self.subject, self.verb, self.rest[:end])


@dataclass(frozen=True, slots=True)
class Joint:
    """A comma, a conjunction or both, from `start` up to `end`."""

    start: int
    end: int
    has_comma: bool
    conjunction: str

    @property
    def is_alternative(self) -> bool:
        return self.conjunction in ("or", "nor", "and/or")


def joints(tokens: Tokens) -> Iterator[Joint]:
    end = 0
    for start, token in enumerate(tokens):
        if start < end or token.tag not in (",", "conjunction"):
            continue
        end = start + 1
        while end < len(tokens) and tokens[end].tag in (",", "conjunction"):
            end += 1
        conjunction = next((token.word for token in tokens[start:end] if token.tag == "conjunction"), "")
        if end < len(tokens):
            yield Joint(start, end, token.tag == ",", "but" if conjunction in CONTRASTS else conjunction)


def cut_at(tokens: Tokens, cuts: Sequence[Joint]) -> list[Tokens]:
    starts, ends = [0, *(cut.end for cut in cuts)], [*(cut.start for cut in cuts), len(tokens)]
    return [tokens[start:end] for start, end in zip(starts, ends, strict=True)]


def has_open_series(tokens: Tokens) -> bool:
    """Whether a comma starts on another member of a series that no conjunction closes: "is soft, feels warm"."""
    last = last_index_of(tokens, ",", "conjunction")
    if last <= 0 or tokens[last].tag != ",":
        return False
    following = without_adverbs(tokens[last + 1 :])
    is_verb = has(following[:1], "finite", "base") or (
        has(following[:1], "participle") and has(following[1:2], "object", "determiner")
    )
    is_verb |= any(token.can_be("s") and not token.cued("whole", "local", "sites") for token in following[:1])
    is_item = has(following[:1], "determiner") and tokens[last - 1].tag == "noun"
    return is_verb or is_item or (has(following[:1], "adjective", "participle") and not has(following, "noun"))


def is_negated(tokens: Iterable[Token]) -> bool:
    return any("negators" in token.classes.groups or token.word.endswith("n't") for token in tokens)


def without_adverbs(tokens: Tokens) -> Tokens:
    """From the first token that is no adverb."""
    start = 0
    while start < len(tokens) and tokens[start].tag == "adverb":
        start += 1
    return tokens[start:]


def verb_group(tokens: Tokens) -> Tokens:
    """The "has not been taking" that the tokens start with."""
    end = index = 1
    while index < len(tokens) and auxiliary_kind(tokens[end - 1]):
        if tokens[index].tag in VERBS[1:]:
            end = index + 1
        elif tokens[index].tag != "adverb":
            break
        index += 1
    return tokens[:end]


def parse_clause(tokens: Tokens) -> Clause | None:
    verb = _main_verb_index(tokens)
    start = verb
    while start > 0 and tokens[start - 1].tag == "adverb" and tokens[start - 1].word not in ("ago", "earlier"):
        start -= 1
    if start <= 0:
        return None
    subject, end = _subject_start(tokens[:start]), verb + len(verb_group(tokens[verb:]))
    return Clause(tokens[:subject], tokens[subject:start], tokens[start:end], tokens[end:])


def is_sentence(tokens: Tokens) -> bool:
    """Whether the words have a main verb, and before it a subject that is one noun phrase or a list of them."""
    clause = parse_clause(tokens)
    if clause is None or not clause.subject:
        return False
    subject = clause.subject
    # "Negative for CD34, and a diagnosis was made" has lost its subject.
    is_predicate = subject[0].tag == "adjective" and has(subject[1:2], "preposition")
    # "A sister, is healthy" is half of an apposition.
    is_half = has(subject[-1:], ",") and not has(subject[:-1], ",")
    return not (is_predicate or is_half)


def _main_verb_index(tokens: Tokens) -> int:
    """The first finite verb that no subordinate or relative clause claims, or -1."""
    pending = 0
    claimed = False
    for index, token in enumerate(tokens):
        if token.tag in OPENERS or (token.tag == "pronoun" and index and _opens_bare_relative(tokens, index)):
            pending += 1
        elif token.tag == "," and tokens[0].tag == "subordinator" and not claimed:
            pending = 0  # In "While running, he fell", the subordinator has no verb to claim.
        elif token.tag == "finite" and not (index and tokens[index - 1].tag == "conjunction"):
            if not pending:
                return index
            pending, claimed = pending - 1, True
    return -1


def _opens_bare_relative(tokens: Tokens, index: int) -> bool:
    """Whether the pronoun starts a relative clause that has no "that": "The weight he has lost"."""
    return tokens[index - 1].tag == "noun" and not _starts_with_lead(tokens)


def _starts_with_lead(tokens: Tokens) -> bool:
    """Besides the obvious, "Two days ago" and "This morning" are lead-ins."""
    if tokens[0].tag in _LEAD_STARTS:
        return True
    phrase = tokens[: index_of(tokens[:5], "preposition", ",", "pronoun", "finite", "subordinator")]
    if not cued(phrase, "time units"):
        return False
    unit = next(index for index, token in enumerate(phrase) if token.cued("time units"))
    after = tokens[unit + 1 : unit + 2]
    return has(after, ",", "pronoun", "determiner", "adverb") or cued(after, "offsets")


def _subject_start(before_verb: Tokens) -> int:
    if not _starts_with_lead(before_verb):
        return 0
    if before_verb[-1].tag == "pronoun":
        return len(before_verb) - 1
    commas = [index for index, token in enumerate(before_verb[:-1]) if token.tag == ","]
    if commas:
        # In "On examination, the pulse, tone and color are ...", the later commas are the subject's own.
        is_own = has(before_verb[commas[-1] :], "conjunction") or before_verb[-1].tag == ","
        is_own |= len(commas) > 1 and before_verb[commas[-1] + 1].tag in ("preposition", "relative")
        return commas[0 if is_own else -1] + 1
    for index in range(1, len(before_verb)):
        if before_verb[index].tag == "determiner" and before_verb[index - 1].tag in ("noun", "adverb"):
            return index
    return 1 if before_verb[0].tag == "adverb" and has(before_verb[1:2], "noun") else 0


def is_past(verb: Token) -> bool:
    return verb.can_be("past") and not verb.can_be("base")


def is_plural(noun: Token) -> bool:
    return noun.tag == "noun" and (noun.classes.singular != noun.word or noun.word in ("vital signs", "vitals"))


def is_plural_verb(verb: Token) -> bool:
    return verb.word in _SINGULAR or (verb.can_be("base") and not auxiliary_kind(verb) and not verb.can_be("past"))


def agreeing(tokens: Tokens, *, plural: bool) -> Tokens:
    """The tokens with their first finite verb in the given number."""
    index = index_of(tokens, "finite")
    if index == len(tokens):
        return tokens
    verb = tokens[index]
    word = (_PLURAL if plural else _SINGULAR).get(verb.word)
    if word is None and not plural and is_plural_verb(verb):
        word = finite_form(verb.classes.verb, past=False)
    return [*tokens[:index], verb.reworded(word, "finite"), *tokens[index + 1 :]] if word else tokens


def has_time(tokens: Tokens) -> bool:
    """Names such as "night sweats" and "morning stiffness" give no time."""
    return any(
        token.cued("times") or (token.cued("time units") and not cued(tokens[index + 1 : index + 2], "whole", "local"))
        for index, token in enumerate(tokens)
    )


def trimmed(tokens: Tokens) -> Tokens:
    """Without commas and conjunctions at either end."""
    kept = [index for index, token in enumerate(tokens) if token.tag not in (",", "conjunction")]
    return tokens[kept[0] : kept[-1] + 1] if kept else []
