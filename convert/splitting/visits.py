"""A visit and its reason: "is brought to the clinic by his wife | because of a fall"."""

from dataclasses import dataclass

from convert.grammar.clauses import Clause
from convert.grammar.noun_phrases import RELATIVES, head, is_person, kind_of
from convert.grammar.tokens import Tokens, has, index_of, says

_CHECKS = ("opinion", "check-up", "checkup", "visit", "appointment", "evaluation")


@dataclass(frozen=True)
class Arrival:
    arrival: Tokens
    # Starts with the word that introduces it; empty where no reason is given.
    reason: Tokens


def find_visit(clause: Clause) -> Arrival | None:
    if not _is_arriving(clause):
        return None
    cut = _reason_start(clause.rest)
    if cut < len(clause.rest) and has(clause.rest[cut - 2 : cut - 1], ",") and clause.rest[cut - 1].tag == "adverb":
        return Arrival(clause.verb + clause.rest, [])
    arrival = clause.verb + clause.rest[:cut]
    while arrival[-1].tag in (",", "conjunction") or (arrival[1:] and arrival[-1].word == "presenting"):
        arrival = arrival[:-1]
    # "Presents in with chest pain" names no place.
    is_stray = says(arrival[-1:], "in") and len(arrival) == len(clause.verb) + 1 and not clause.is_passive
    reason = clause.rest[cut:]
    escort = _escort_start(reason) if clause.is_passive and not says(arrival, "by") else len(reason)
    return Arrival(arrival[: len(arrival) - is_stray] + reason[escort:], reason[:escort])


def _escort_start(reason: Tokens) -> int:
    """In "is brought for a check-up by her aunt", the aunt brings her. In "for abuse by her aunt", she may not."""
    by = next((at for at, token in enumerate(reason) if token.word == "by"), len(reason))
    occasion, escort = reason[:by], reason[by + 1 :]
    if not says(occasion[:1], "for") or not says(escort[:1], "his", "her") or len(escort) > 3:
        return len(reason)
    is_occasion = occasion[-1].cued("occasions", "examining", "time units") or occasion[-1].word in _CHECKS
    is_plain = is_occasion and not has(occasion, "participle", "gerund", "finite")
    return by if is_plain and escort[-1].cued(*RELATIVES) else len(reason)


def _is_arriving(clause: Clause) -> bool:
    verb = clause.main_verb
    if not verb.cued("arriving") or says(clause.verb, "not", "never"):
        return False
    if not verb.cued("moving"):
        return verb.classes.verb != "see" or clause.is_passive or is_person(clause.rest or clause.verb)
    if verb.classes.verb in ("take", "bring", "send") and not clause.is_passive:
        return False
    return says(clause.rest[:3], "to", "into", "in", "by", "for", "appointment")


def _reason_start(rest: Tokens) -> int:
    for index, token in enumerate(rest[:-1]):
        following = rest[index + 1 :]
        is_next_verb = token.tag == "participle" and has(rest[index - 1 : index], "conjunction")
        if is_next_verb or token.tag in ("finite", "relative", ";"):
            break
        if token.word == "with" and is_person(following[: max(1, index_of(following, "conjunction"))]):
            continue
        # The "for" of "the Center for Pain Medicine" is part of a name.
        if token.word == "for" and index and rest[index - 1].text.istitle() and _is_title(following[:2]):
            continue
        if token.word in ("after", "following") and index and rest[index - 1].tag != "determiner":
            return _delay_start(rest, index)
        is_purpose = token.tag == "to" and following[0].word not in ("see", "be", "visit", "clinic")
        # In "while traveling to teach after a flood", all that follows is the journey's.
        if is_purpose and says(rest[:index], "while", "whilst"):
            break
        is_marker = token.cued("complaint", "occasion", "explaining", "complaining")
        is_marker &= token.word != "as" and not has(rest[index - 1 : index], "determiner")
        if is_purpose or is_marker or _is_state(rest[index:]):
            return index
    return len(rest)


def _is_title(tokens: Tokens) -> bool:
    return all(token.text[0].isupper() for token in tokens)


def _is_state(tokens: Tokens) -> bool:
    """Whether the words say in what state the patient arrives: "in active labor", "acutely confused"."""
    if says(tokens[:1], "difficult", "unable") and has(tokens[1:2], "to"):
        return True
    if tokens[0].word in ("in", "into") and tokens[1].tag != "preposition":
        return kind_of(tokens[1:]) in ("whole", "local") or head(tokens[1:]).word in ("arrest", "state")
    return len(tokens) == 2 and tokens[0].word.endswith("ly") and tokens[1].tag in ("adjective", "participle")


def _delay_start(rest: Tokens, after: int) -> int:
    """The reason takes in the delay: "about 30 minutes after a fall", "shortly after a fall"."""
    if not rest[after - 1].cued("time units"):
        return after - (rest[after - 1].word in ("shortly", "immediately", "soon"))
    counts = [at for at in range(after) if rest[at].tag == "number" or rest[at].word in ("a", "an", "several")]
    # "At 14 weeks" is how far a pregnancy has come.
    if not counts or after - counts[-1] > 3 or says(rest[: counts[-1]][-1:], "at"):
        return after
    is_rough = counts[-1] > 0 and (rest[counts[-1] - 1].cued("degrees") or rest[counts[-1] - 1].tag == "adverb")
    return counts[-1] - is_rough
