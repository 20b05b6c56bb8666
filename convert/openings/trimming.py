"""Trims a complaint to what an opening may say: no padding before it, and no history or findings after it."""

from functools import cache

from convert.grammar.clauses import parse_clause, without_adverbs
from convert.grammar.noun_phrases import core, head, is_person, kind_of, shared_tail
from convert.grammar.tokens import Token, Tokens, has, last_index_of, says
from convert.text.lexicon import cue_pattern, cues

_LONGEST_PADDING = 5


def without_padding(phrase: Tokens) -> Tokens:
    for length in range(min(_LONGEST_PADDING, len(phrase) - 1), 0, -1):
        if " ".join(token.word for token in phrase[:length]) in cues("text/visits", "padding"):
            return phrase[length:]
    return phrase


def first_thought(tokens: Tokens, start: int) -> Tokens:
    """The words up to a further verb, an aside or the patient's background, looking from `start` on."""
    ends = (index for index in range(start, len(tokens)) if _opens_aside(tokens[:index], tokens[index:]))
    end = next(ends, None)
    if end is None:
        return tokens
    while end > 1 and tokens[end - 1].tag in (",", "conjunction", "preposition"):
        end -= 1
    # A series that has lost its last item would end in a comma and a word.
    comma = last_index_of(tokens[:end], ",")
    is_series = comma > start and tokens[comma - 1].tag == "noun" and not has(tokens[comma:end], "conjunction")
    return tokens[: comma if is_series and has(tokens[end : end + 2], "conjunction") else end]


@cache
def _background_openers() -> tuple[str, ...]:
    return tuple(f"{phrase} " for phrase in cues("text/visits", "background"))


def _opens_aside(before: Tokens, rest: Tokens) -> bool:
    token, following = rest[0], rest[1:]
    if token.tag in ("noun", "adjective", "number", "determiner") or not before:
        return False
    if token.tag in (";", ":") or " ".join(later.word for later in rest[:6]).startswith(_background_openers()):
        return True
    if token.word == "by" and says(following[:1], "his", "her") and not has(before, "participle"):
        return is_person(following)
    if token.tag in ("conjunction", ",") or token.word == "with":
        return _starts_vital_sign(following) or (token.word != "with" and _starts_statement(token, following))
    # A relative clause goes on to the course of a complaint that has been named already.
    if token.tag != "relative" or before[-1].tag not in ("noun", "preposition") or has(before, "finite"):
        return False
    is_named = kind_of(before) in ("whole", "local") and not head(before).cued("vague") and len(before) > 1
    return is_named and not shared_tail([before[-1], *rest])


def _starts_vital_sign(tokens: Tokens) -> bool:
    name = " ".join(token.word for token in core(tokens))
    is_vital = cue_pattern("text/measurements", "vital signs").search(name) and "temp" not in name
    return bool(is_vital) and has(tokens[:5], "number")


def _starts_statement(joint: Token, following: Tokens) -> bool:
    opening = without_adverbs(following)[:1]
    if has(opening, "finite", "relative") or says(opening, "no"):
        return True
    second = parse_clause(following[:8])
    starts_clause = second is not None and not has(second.subject, "relative", ",", "conjunction")
    return joint.tag == "conjunction" and (starts_clause or has(opening, "participle"))
