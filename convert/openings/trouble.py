"""Tells whether words say that something is wrong."""

from convert.grammar.clauses import is_negated
from convert.grammar.tokens import Token, Tokens, says
from convert.labelling.trouble import names_trouble

CUES = "openings/openings"


def is_trouble(token: Token) -> bool:
    # A quotation has no word of its own, and gives a complaint as the patient puts it.
    return not token.word or names_trouble(token.word)


def tells_trouble(tokens: Tokens) -> bool:
    """Whether a trouble is named before anything is denied. "Has not passed urine" denies none, and so tells one."""
    denial = next(
        (at for at, token in enumerate(tokens) if is_negated([token]) or token.word == "without"), len(tokens)
    )
    if any(map(is_trouble, tokens[: denial + 1])):
        return True
    rest = tokens[denial:]
    if says(rest, "but", "except", "until"):
        turn = next(at for at, token in enumerate(rest) if token.word in ("but", "except", "until"))
        return tells_trouble(rest[turn + 1 :])
    is_failing = says(rest[:1], "not") and says(tokens[denial - 1 : denial], "has", "will", "can")
    return is_failing and not any(map(is_trouble, rest)) and not says(rest, "any", "had", "taking", "sexually")
