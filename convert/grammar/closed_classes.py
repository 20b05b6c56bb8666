"""Tags the words whose class hardly depends on context, and the few places where it does."""

import re
from functools import cache, lru_cache

from convert.grammar.tokens import Tag, Token
from convert.grammar.word_classes import word_classes
from convert.text.lexicon import cues

VERBS: tuple[Tag, ...] = ("finite", "base", "participle", "gerund")
BREAKS: tuple[Tag, ...] = (",", "conjunction", ";", ":")
OPENERS: tuple[Tag, ...] = ("subordinator", "relative")
CONTRASTS = ("although", "though", "whereas", "so")
_NUMBER = re.compile(r"[<>≤≥~=+−–$-]{0,2}\.?\d|[<>≤≥=]$")
_NUMBERED_ADJECTIVE = re.compile(r"-[a-z]{2}|\d(?:st|nd|rd|th)$")
_TAG_OF_GROUP: dict[str, Tag] = {
    "adverbs": "adverb",
    "numbers": "number",
    "prepositions": "preposition",
    "determiners": "determiner",
    "coordinators": "conjunction",
    "subordinators": "subordinator",
    "relatives": "relative",
    "interrogatives": "relative",
    "subject pronouns": "pronoun",
    "object pronouns": "object",
}
_OTHER_TAGS: dict[str, Tag] = {
    ",": ",",
    ";": ";",
    ":": ":",
    "&": "conjunction",
    "yet": "adverb",
    # "Oriented x3".
    **dict.fromkeys(("x1", "x2", "x3", "x4"), "adverb"),
    "be": "base",
    "been": "participle",
    "being": "gerund",
    "having": "gerund",
}


def _auxiliaries() -> dict[str, str]:
    kinds = {word: kind for kind in ("be", "have", "do", "modals") for word in cues("text/words", kind)}
    kinds |= {f"{word}n't": kind for word, kind in kinds.items()}
    del kinds["ca"], kinds["wo"]
    return kinds | {"be": "be", "been": "be", "being": "be", "having": "have"}


_AUXILIARIES = _auxiliaries()


def auxiliary_kind(token: Token) -> str:
    """One of "be", "have", "do" and "modals" for any form of those verbs, else ""."""
    return _AUXILIARIES.get(token.word, "") if token.tag != "noun" else ""


@cache
def _closed_classes() -> dict[str, Tag]:
    tags = {word: tag for group, tag in _TAG_OF_GROUP.items() for word in cues("text/words", group)}
    tags.update(dict.fromkeys(_AUXILIARIES, "finite"))
    return tags | _OTHER_TAGS


@lru_cache(maxsize=50_000)
def fixed_tag(word: str) -> Tag:
    if word in _closed_classes():
        return _closed_classes()[word]
    if _NUMBER.match(word):
        return "adjective" if _NUMBERED_ADJECTIVE.search(word) else "number"
    if word.endswith(("'s", "s'")):
        return "doubtful" if word in ("he's", "she's", "it's", "there's") else "determiner"
    classes = word_classes(word)
    is_adverb = classes.adverb and word.endswith("ly") and not (classes.noun or classes.verb or classes.adjective)
    return "adverb" if is_adverb else "untagged"


def in_context(token: Token, previous: Token, following: Token) -> Tag:
    """Closed-class words that are something else here: "hepatitis A", "the past year", "to have"."""
    rule = _RULES.get(token.word)
    return (rule(token, previous, following) if rule else None) or token.tag


def is_usual_verb(token: Token) -> bool:
    return token.cued("finding", "speech", "personal", "usual")


def is_likely_verb(token: Token) -> bool:
    return is_usual_verb(token) or not (token.classes.noun or token.classes.adjective) or bool(auxiliary_kind(token))


def _letter(token: Token, previous: Token, following: Token) -> Tag | None:
    return "noun" if token.text[0].isupper() and previous.tag not in (";", ":") else None


def _to(token: Token, previous: Token, following: Token) -> Tag | None:
    takes_verb = previous.tag != "noun" and previous.cued("aspect", "abilities") and not previous.cued("speech")
    return "to" if following.can_be("base") and (is_likely_verb(following) or takes_verb) else None


def _modifier(token: Token, previous: Token, following: Token) -> Tag | None:
    is_past_history = token.word == "past" and following.word in ("medical", "surgical", "history", "use")
    is_past_history |= token.word == "prior" and previous.tag in BREAKS and following.tag == "untagged"
    return "adjective" if previous.tag in ("determiner", "adjective") or is_past_history else None


def _back(token: Token, previous: Token, following: Token) -> Tag | None:
    is_adverb = previous.tag in (*VERBS, "object") or previous.cued("time units")
    return None if is_adverb and not following.cued("local") else "noun"


def _object(token: Token, previous: Token, following: Token) -> Tag | None:
    has_verb = following.tag == "finite" or (following.can_be("s", "past") and is_likely_verb(following))
    return "object" if previous.tag in ("preposition", *VERBS) and not has_verb else None


def _that(token: Token, previous: Token, following: Token) -> Tag | None:
    is_time = following.cued("time units") or following.word == "time"
    return "determiner" if previous.tag == "preposition" or is_time else None


def _once(token: Token, previous: Token, following: Token) -> Tag | None:
    return "adverb" if previous.tag != ";" and following.tag != "pronoun" else None


def _contrast(token: Token, previous: Token, following: Token) -> Tag | None:
    """After a comma, "although" and "so" set a statement beside the first, as "but" does."""
    return "conjunction" if previous.tag == "," and following.tag in ("pronoun", "determiner") else None


def _infinitive(token: Token, previous: Token, following: Token) -> Tag | None:
    return "base" if previous.tag == "to" or auxiliary_kind(previous) in ("do", "modals") else None


def _had(token: Token, previous: Token, following: Token) -> Tag | None:
    return "participle" if auxiliary_kind(previous) == "have" else None


def _modal_noun(token: Token, previous: Token, following: Token) -> Tag | None:
    """These are nouns in "in May", "a living will" and "8 am"."""
    if token.text == "AM" and previous.tag != "pronoun":
        return "noun"
    return "noun" if previous.tag in ("determiner", "preposition", "adjective", "number") else None


_RULES = {
    **dict.fromkeys(("a", "i"), _letter),
    **dict.fromkeys(("past", "prior", "following", "first", "outside", "inside"), _modifier),
    **dict.fromkeys(("it", "you"), _object),
    **dict.fromkeys(("have", "do"), _infinitive),
    **dict.fromkeys(("may", "will", "can", "am"), _modal_noun),
    **dict.fromkeys(CONTRASTS, _contrast),
    "to": _to,
    "back": _back,
    "that": _that,
    "once": _once,
    "had": _had,
}
