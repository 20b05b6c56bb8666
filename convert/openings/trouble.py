"""Tells whether words say that something is wrong."""

from itertools import pairwise, takewhile

from convert.grammar.clauses import is_negated
from convert.grammar.tokens import Token, Tokens, says
from convert.labelling.trouble import names_disease, names_trouble
from convert.text.lexicon import cues

CUES = "openings/openings"
_COMPLAINING = (("presents", "with"), ("presented", "with"), ("complains", "of"), ("complained", "of"))
_TURNS = ("but", "except", "except for", "until", "than", "other than", "besides", "aside from", "apart from")


def is_trouble(token: Token) -> bool:
    # A quotation has no word of its own, and gives a complaint as the patient puts it.
    return not token.word or names_trouble(token.word)


def has_trouble(tokens: Tokens) -> bool:
    """Whether one is named, even to be denied."""
    return any(map(is_trouble, tokens))


def names_complaint(tokens: Tokens) -> bool:
    """Whether it says what is wrong, or where. "Significant symptoms" and "a worsening condition" say neither."""
    named = [token for token in tokens if token.word not in cues(CUES, "unspecific")]
    return any(is_trouble(token) or token.cued("sites", "qualities") for token in named)


def names_symptom(tokens: Tokens) -> bool:
    """As against a disease, an accident or "significant symptoms"."""
    others = cues(CUES, "no symptom", "accidents", "unspecific")
    return tells_trouble([token for token in tokens if token.word not in others and not names_disease(token.word)])


def voices_complaint(tokens: Tokens) -> bool:
    """Whether it says that it gives one, which holds whatever its words are: "They are concerned that he is quiet"."""
    return any(
        token.word in cues(CUES, "voicing") and says(tokens[at + 1 : at + 2], "of", "that", "about", "is", "because")
        for at, token in enumerate(tokens)
        if not is_negated(tokens[:at][-4:]) and not says(tokens[:at][-4:], "without", "denies", "denied")
    )


def states_complaint(sentence: Tokens) -> bool:
    """Whether it gives a symptom, a sign or a finding. An accident is none, nor is the illness that only dates one."""
    words = [token.word for token in sentence]
    link = next((at for at, pair in enumerate(pairwise(words)) if pair in _COMPLAINING), None)
    if link is not None:
        complaint = takewhile(lambda token: token.word not in ("after", "following"), sentence[link + 2 :])
        return not is_unspecific(list(complaint))
    named = [token for token in sentence if token.word not in cues(CUES, "accidents")]
    return says(sentence, "noticed", "detected", "discovered") or (tells_trouble(named) and names_complaint(named))


def is_unspecific(phrase: Tokens) -> bool:
    """Whether all that it says is that something is wrong, and for how long: "a 3-week history of ill health"."""
    described = [token for token in phrase if token.tag in ("noun", "adjective", "participle", "gerund")]
    words = [
        token.word for token in described if not token.cued("time units", "hedges") and not token.word[:1].isdigit()
    ]
    return cues(CUES, "unspecific").issuperset(words)


def tells_trouble(tokens: Tokens) -> bool:
    """Whether a trouble is named before anything is denied. "Has not passed urine" denies none, and so tells one."""
    denial = next(
        (at for at, token in enumerate(tokens) if is_negated([token]) or token.word == "without"), len(tokens)
    )
    if has_trouble(tokens[: denial + 1]):
        return True
    rest = tokens[denial:]
    turn = next((at for at, token in enumerate(rest) if token.word in _TURNS), None)
    if turn is not None:
        return tells_trouble(rest[turn + 1 :])
    is_failing = says(rest[:1], "not") and says(tokens[denial - 1 : denial], "has", "will", "can")
    return is_failing and not has_trouble(rest) and not says(rest, "any", "had", "taking", "sexually")
