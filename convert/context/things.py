"""The things that a fact names, which later facts may point back at."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from convert.case import Sex
from convert.context.reading import Quote, Reading
from convert.grammar.clauses import is_negated, is_plural
from convert.grammar.noun_phrases import is_person, kind_of, may_name_place
from convert.grammar.tokens import Token, Tokens, cued, has, says
from convert.text.lexicon import cues
from convert.text.operations import OPERATION_ENDINGS

PROCEDURE_ENDINGS = (*OPERATION_ENDINGS, *cues("context/references", "procedure endings"))
_IN_PHRASE = ("noun", "adjective", "number", "participle", "determiner")


@dataclass(frozen=True)
class Thing:
    """In "a firm 2-cm lump in her neck", "firm 2-cm" are the modifiers and "in her neck" is the site."""

    noun: Token
    name: Quote
    modifiers: Quote | None
    # The modifiers that tell it from others of its kind, such as "left" and "chest".
    placing: Quote | None
    site: Quote | None
    # Its name says what it is, as "the loss" of "loss of urine" doesn't.
    is_whole: bool
    is_subject: bool
    is_finding: bool
    is_person: bool
    # It is named in the history of the patient or of somebody else.
    is_background: bool
    # It only says where or how: "over the knee", "at regular intervals".
    is_aside: bool


def is_many(noun: Token) -> bool:
    return is_plural(noun) or noun.word == "menses" or is_a(noun, "groups")


def is_a(noun: Token, *groups: str) -> bool:
    return not cues("context/references", *groups).isdisjoint((noun.word, noun.classes.singular))


def names_other(word: Token, patient: Sex | None) -> bool:
    """Whether it names somebody who may be of the other sex than the patient."""
    other = "female" if patient == "male" else "male"
    name = word.word.removesuffix("'s")
    people = cues("text/people", other, f"{other} relatives", "neutral", "kin", "companions", "clinicians")
    return name != "patient" and (name in people or name.endswith(("ologist", "ician", "iatrist")))


def things_in(reading: Reading) -> Iterator[Thing]:
    tokens = reading.tokens
    subject = reading.clause.subject if reading.clause else []
    for start, end in noun_phrases(tokens):
        phrase = [
            token for token in tokens[start:end] if token.tag != "determiner" and token.word not in ("certain", "same")
        ]
        noun, name = phrase[-1], reading.quote(phrase)
        if name is None or not _can_be_pointed_at(tokens, end):
            continue
        first = len(phrase) - 1
        while first and phrase[first - 1].cued("sites", "positions", "identifying"):
            first -= 1
        is_finding = kind_of(phrase) in ("whole", "local")
        # "A group of students".
        are_members = start > 1 and is_a(tokens[start - 2], "groups") and tokens[start - 1].word == "of"
        is_human = is_person(phrase) or is_a(noun, "groups") or are_members
        site = reading.quote(
            _site_after(tokens, end) or (_site_further_on(tokens, end) if is_a(noun, "lesions") else [])
        )
        is_half = first < len(phrase) - 1 and _follows_other_site(tokens, start)
        follows_preposition = has(tokens[start - 1 : start], "preposition", "to")
        yield Thing(
            noun,
            name,
            None if tokens[start] is phrase[0] and _lacks_first_modifier(tokens, start) else reading.quote(phrase[:-1]),
            None if is_half else reading.quote(phrase[first:-1]),
            site,
            is_whole=bool(site) or not (is_half or says(tokens[end : end + 1], "of") or is_a(noun, "incomplete")),
            is_subject=bool(subject) and tokens[start] is subject[0],
            is_finding=is_finding,
            is_person=is_human,
            is_background=reading.is_background and not reading.is_visit,
            is_aside=follows_preposition and not (is_finding or is_human or is_a(noun, "bouts")),
        )


def _can_be_pointed_at(tokens: Tokens, end: int) -> bool:
    """False of a noun that is denied, of a quotation, of a time, and of the "group" of "a group of students"."""
    noun = tokens[end - 1]
    if not noun.word or is_negated(tokens[: end - 1]) or noun.cued("time units") or is_a(noun, "no things"):
        return False
    return not (is_a(noun, "groups") and says(tokens[end : end + 1], "of"))


def _lacks_first_modifier(tokens: Tokens, start: int) -> bool:
    """Whether the modifiers may have begun before the phrase: "minimally palpable" is not "palpable"."""
    return has(tokens[max(0, start - 1) : start], "adverb", ",", "conjunction") or tokens[start].can_be("ing")


def _follows_other_site(tokens: Tokens, start: int) -> bool:
    """As "neck pain" does, which is only half of "back and neck pain"."""
    return start > 1 and tokens[start - 1].tag == "conjunction" and may_name_place(tokens[start - 2])


def is_operation(noun: Token) -> bool:
    return noun.word.endswith(PROCEDURE_ENDINGS)


def brings_in(reading: Reading, noun: Token) -> bool:
    """Whether the fact tells of such a thing as something new, or of another word for it."""
    tokens = reading.tokens
    # "The fall" is brought in by "fell".
    if any(token.classes.verb == noun.classes.singular and token.tag != "noun" for token in tokens):
        return True
    for start, end in noun_phrases(tokens):
        is_known = tokens[start].word in ("the", "this", "these") and end - start == 2
        if not is_known and _is_alike(tokens[end - 1], noun) and not is_negated(tokens[: end - 1]):
            return True
    return False


def _is_alike(earlier: Token, noun: Token) -> bool:
    if earlier.classes.singular == noun.classes.singular:
        return True
    if is_a(noun, "any operation"):
        return is_operation(earlier) or is_a(earlier, "any operation")
    if is_a(noun, "any lesion"):
        return is_a(earlier, "lesions")
    return any(is_a(noun, kind) and is_a(earlier, kind) for kind in ("bouts", "mishaps"))


def noun_phrases(tokens: Tokens) -> Iterator[tuple[int, int]]:
    """The start and end of each run of words that ends in a noun."""
    start = 0
    for at, token in enumerate(tokens):
        following = tokens[at + 1 : at + 2]
        if token.tag not in _IN_PHRASE or (token.tag == "participle" and at == start and not _may_modify(tokens, at)):
            start = at + 1
        elif token.tag == "determiner":
            start = at
        elif token.tag == "noun" and not has(following, "noun") and not _starts_compound(tokens, at):
            yield start, at + 1
            start = at + 1


def _starts_compound(tokens: Tokens, at: int) -> bool:
    """As "tennis" does in "a tennis ball-sized lump"."""
    if at + 2 >= len(tokens) or not tokens[at + 1].word.endswith(("-sized", "-shaped", "-like", "-colored")):
        return False
    return tokens[at + 1].tag in _IN_PHRASE and tokens[at + 2].tag in ("noun", "adjective")


def _may_modify(tokens: Tokens, at: int) -> bool:
    """As "enlarged" does in "with enlarged nodes", and "noticed" doesn't in "has noticed nodes"."""
    return has(tokens[at - 1 : at], "preposition", "conjunction", ",")


def _site_further_on(tokens: Tokens, end: int) -> Tokens:
    """ "On the tongue" of "An ulcer is seen on the tongue" and of "a mass located on the tongue"."""
    verbs = list(takewhile(lambda token: token.tag in ("finite", "participle", "adverb"), tokens[end:]))
    is_placing = verbs and is_a(verbs[-1], "placing", "seen") and not is_negated(verbs)
    return _site_after(tokens, end + len(verbs)) if is_placing else []


def _site_after(tokens: Tokens, end: int) -> Tokens:
    """ "In her neck" after "a lump"; also "of dizziness" after "episodes"."""
    if not says(tokens[end : end + 1], "in", "on", "of", "over", "under", "above", "behind", "around", "at"):
        return []
    start, stop = next(noun_phrases(tokens[end + 1 :]), (1, 0))
    stop += end + 1
    if start or not tokens[stop - 1].word:
        return []
    if is_a(tokens[end - 1], "bouts") and tokens[end].word == "of":
        return [] if has(tokens[stop : stop + 1], "conjunction", ",") else tokens[end:stop]
    if says(tokens[stop : stop + 1], "of"):
        inner = _site_after(tokens, stop)
        stop, is_site = stop + len(inner), bool(inner)
    else:
        # "The gastric antrum" places a lesion, though no list has the antrum.
        is_anatomical = (
            is_a(tokens[end - 1], "lesions") and tokens[end + 1].word == "the" and may_name_place(tokens[stop - 2])
        )
        is_site = cued(tokens[end:stop], "sites") or is_anatomical
    is_one_of_several = has(tokens[stop : stop + 1], "conjunction", ",") and cued(tokens[stop : stop + 4], "sites")
    return tokens[end:stop] if is_site and not is_one_of_several else []
