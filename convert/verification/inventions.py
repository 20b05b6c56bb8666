"""Tells a fact that the record doesn't support from one that only rewords it."""

from collections.abc import Iterator

from convert.verification.pairing import Fault, Statement
from convert.verification.passage import NOUN_SEX, Passage
from convert.verification.people import other_people
from convert.verification.values import rival_sets
from convert.verification.wording import added_words, is_idle, quoted
from convert.verification.words import ABNORMAL, key_of, keys

_OPPOSITES = (
    ("hyper", "hypo"),
    ("tachy", "brady"),
    ("macro", "micro"),
    ("abd", "add"),
    ("intra", "extra"),
    ("positiv", "negativ"),
)


def is_telling(passage: Passage, at: int) -> bool:
    """Whether a word can carry a finding by itself."""
    word = passage.words[at]
    is_everyday = word.key in keys("verification/words", "everyday") and not word.negated
    is_person = (
        word.key in other_people() or word.key in keys("text/people", "clinicians") or word.text.endswith("logist")
    )
    is_adverb = word.text.endswith("ly") and not word.text.endswith("aly") and word.key not in rival_sets()
    return not (is_everyday or is_person or is_adverb or is_idle(passage, word.key))


def paraphrase_invention(statement: Statement) -> Fault | None:
    terms = [at for segment in statement.segments for at in segment.content if is_telling(statement, at)]
    new = [at for at in added_words(statement) if is_telling(statement, at) and not _is_implied(statement, at)]
    if not terms and statement.has_negation and not statement.pairs:
        return Fault("invented_fact", "denies something that the source doesn't mention")
    for at in new:
        if (place := _counterpart(statement, at)) is not None:
            is_code = not statement.words[at].key.isalpha()
            message = f'says "{statement.quote(at)}" where the source has "{statement.source.quote(place)}"'
            return Fault("changed_number" if is_code else "invented_fact", message, places=(place,))
    # One new word among many of the source's is more likely a way of putting it.
    size = len(terms) if len(new) > 1 else sum(len(segment.content) for segment in statement.segments)
    if new and (3 * len(new) >= size or len(new) > 2 or not _rewords(statement)):
        return Fault("invented_fact", f"has {quoted(statement, new)}, which the source doesn't")
    return None


def _is_implied(statement: Statement, at: int) -> bool:
    """Whether a word that the source lacks only spells out something that it has."""
    source, key = statement.source, statement.words[at].key
    if key == ABNORMAL:
        # "Normal" for "no findings", or for the "N" of a reference range.
        words = (word for sentence in statement.home for word in source.words_of(sentence))
        return any(word.role == "negation" or word.text == "n" for word in words)
    if key == key_of("weight"):
        return any(unit[:1] in (("kg",), ("lb",), ("g",)) for unit, _ in source.units.values())
    if key == key_of("pregnant"):
        return any("gravid" in other for other in source.all_keys)
    return NOUN_SEX.get(key) in source.sexes or _is_abbreviated(statement, at)


def _rewords(statement: Statement) -> bool:
    """Whether its other words come from one place, as those of a paraphrase do."""
    return len(statement.home) <= 2


def _counterpart(statement: Statement, at: int) -> int | None:
    """The source's word that differs only in its digits ("G2P1") or by an opposite part ("hypotension")."""
    source, key = statement.source, statement.words[at].key
    for pair in _OPPOSITES:
        for one, other in (pair, pair[::-1]):
            if one in key and (places := source.places.get(key.replace(one, other))):
                return places[0]
    if not key.isalpha():
        shape = _shape(key)
        codes = (word.key for sentence in statement.home for word in source.words_of(sentence) if word.role == "word")
        return next((source.places[code][0] for code in codes if _shape(code) == shape and code in source.places), None)
    return None


def _shape(key: str) -> str:
    return "".join("0" if character.isdigit() else character for character in key)


def _is_abbreviated(statement: Statement, at: int) -> bool:
    """Whether the source has the word's initials, or spells out the word: "T" for "temperature", "UTI"."""
    source = statement.source
    if statement.quote(at).rstrip("s").isupper():
        letters = statement.quote(at).rstrip("s").lower()
        return len(letters) > 1 and letters in source.initials
    return any(letters in source.capitals for letters in initials_around(statement, at))


def initials_around(passage: Passage, at: int) -> Iterator[str]:
    """Each acronym that this word could be a part of."""
    content = passage.segment_at[at].content
    if at in content:
        place = content.index(at)
        for start in range(max(0, place - 4), place + 1):
            for end in range(place + 1, min(len(content), place + 5) + 1):
                yield "".join(part[0] for other in content[start:end] for part in passage.words[other].text.split())
