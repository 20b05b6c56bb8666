"""Whether a joint really parts two clauses: a new subject after it, and a finished clause before it."""

from convert.grammar.clauses import (
    Clause,
    Joint,
    has_open_series,
    has_time,
    is_negated,
    is_past,
    is_plural,
    is_plural_verb,
    joints,
    without_adverbs,
)
from convert.grammar.closed_classes import OPENERS, auxiliary_kind, is_usual_verb
from convert.grammar.noun_phrases import core, head, is_person
from convert.grammar.tokens import Tokens, has, index_of, last_index_of, says

_SUBJECT_STARTS = ("pronoun", "determiner", "noun", "adjective", "number", "object", "gerund")


def opens_clause(first: Clause, joint: Joint, second: Clause) -> bool:
    """Whether the words after the joint are a new subject, rather than the end of a list or of a longer subject."""
    subject = without_adverbs(second.subject) or second.subject
    if subject[0].tag not in _SUBJECT_STARTS or subject[-1].tag in (",", "conjunction") or has(subject[1:], "pronoun"):
        return False
    shares_noun = has(subject[:3], "conjunction", ",") and not has(subject[:5], "determiner")
    if subject[0].tag == "adjective" and not has(core(subject), "noun") and not shares_noun:
        return False
    if has(subject, "relative", ":") or (not joint.conjunction and (second.lead or not _is_in_series(first, second))):
        return False
    may_be_one_clause = _may_be_subject(first, joint, second) or _may_lack_verb(first, joint, second)
    if may_be_one_clause or _has_stray_start(second.subject) or _may_be_lead(first, joint):
        return False
    # In "is 90/min and irregular and blood pressure is", "irregular" is the first clause's.
    is_pair = [token.tag for token in subject[:2]] == ["adjective", "conjunction"]
    if (
        is_pair
        and first.is_copular
        and not is_plural_verb(second.finite_verb)
        and has(subject[2:3], "noun", "determiner")
    ):
        return False
    if second.lead:
        # In "are large and coated, there is a node", "coated" is the first clause's.
        is_state = first.is_copular and len(second.lead) == 2 and has(second.lead[:1], "adjective", "participle")
        # In "felt ill but thought she was tired", "thought" is the first subject's verb.
        if is_state or (second.lead[-1].cued("opinion", "speech") and second.lead[-1].can_be("past")):
            return False
        # In "pain in the knee and in the hip, he limps", the first phrase is no lead-in.
        is_parallel = says(first.rest, second.lead[0].word) and not joint.has_comma and not has_time(second.lead)
        return not is_parallel and not has(second.lead, "conjunction")
    if subject[0].tag == "pronoun":
        return True
    if has(subject, "conjunction", ","):
        return _opens_with_several(first, joint, second)
    return not _may_start_earlier(first, joint, second)


def _may_be_subject(first: Clause, joint: Joint, second: Clause) -> bool:
    """In "A rash distributed over the arm and a lump were noted", the first verb is a participle."""
    verb = first.finite_verb
    is_sure = auxiliary_kind(verb) or is_usual_verb(verb) or verb.cued("changing", "intransitive")
    is_doubtful = verb.can_be("participle") and not is_sure and has(first.rest[:1], "preposition")
    return is_doubtful and second.is_passive and not joint.has_comma and first.subject[0].tag != "pronoun"


def _may_lack_verb(first: Clause, joint: Joint, second: Clause) -> bool:
    """Whether the second verb may be a noun ("and energy drinks") or a participle ("and a murmur heard there")."""
    verb = second.finite_verb
    if auxiliary_kind(verb):
        return False
    lists_findings = first.main_verb.cued("finding") and not is_past(first.finite_verb)
    if lists_findings and verb.can_be("participle") and not is_person(second.subject):
        return True
    is_bare = not joint.has_comma and second.subject[0].tag not in ("pronoun", "determiner")
    may_be_noun = verb.classes.noun or (not second.rest and has(second.subject, "preposition"))
    return is_bare and may_be_noun and not verb.cued("finding")


def _has_stray_start(subject: Tokens) -> bool:
    """In "was apneic and floppy, and the cord was cut", "floppy" is the first clause's."""
    return [token.tag for token in subject[:3]] == ["adjective", ",", "conjunction"] or says(subject, "whatever")


def _may_be_lead(first: Clause, joint: Joint) -> bool:
    """Whether the first clause may only lead in to the second: "At the time the shot was fired, he fell"."""
    if says(first.tokens[:1], "since", "as", "because") and not has(first.lead, ","):
        return True
    is_plain_lead = has(first.lead[-1:], ",") and not has(first.lead + first.subject[:1], "subordinator", "participle")
    return not joint.conjunction and bool(first.lead) and not is_plain_lead and not has(first.rest[:2], "number")


def _opens_with_several(first: Clause, joint: Joint, second: Clause) -> bool:
    """A coordinated subject starts at this joint only if no list can be running on through it."""
    subject = second.subject
    inner = index_of(subject, "conjunction")
    if not joint.conjunction or inner == len(subject):
        return False
    is_several = is_plural_verb(second.finite_verb) or subject[0].word == "no"
    if subject[0].tag != "determiner" and says(subject[inner + 1 : inner + 2], "his", "her", "the"):
        return False
    if not has(first.rest[-1:], "noun") and (is_several or not has(subject[inner:], "determiner")):
        return True
    is_firm = joint.conjunction == "but" or (joint.has_comma and not has(first.rest, ","))
    return is_firm and (is_several or has(subject[:inner], "preposition"))


def _may_start_earlier(first: Clause, joint: Joint, second: Clause) -> bool:
    """Whether the second subject may start before the joint: "She noticed her feet and legs swell"."""
    noun, verb = head(second.subject), second.finite_verb
    is_one = noun.tag == "noun" and not is_plural(noun) and noun.word != "rest"
    if is_plural_verb(verb) and is_one and noun.word[-1:] not in "sai":
        return True
    if _has_pending_clause(first.rest):
        return True
    if joint.has_comma or joint.conjunction == "but" or not has(first.rest[-1:], "noun"):
        return False
    is_definite = second.subject[0].tag == "determiner"
    if first.main_verb.cued("speech", "opinion") and not first.is_passive:
        # No clause follows "denies" without its "that".
        return not is_definite or not (is_person(second.subject) or first.main_verb.classes.verb == "deny")
    earlier = last_index_of(first.rest, "conjunction", ",")
    between = first.rest[earlier + 1 :]
    if earlier < 0 or has(between, "finite", "number"):
        return False
    is_same_number = not verb.can_be("s")
    return not is_definite and (is_same_number or says(between[:1], "the", "his", "her", "a", "an"))


def _has_pending_clause(rest: Tokens) -> bool:
    """Whether a clause has been opened and still lacks its verb: "where a CT scan", ", and no change in pulse"."""
    tokens = rest[last_index_of(rest, "finite") + 1 :]
    opener = last_index_of(tokens, *OPENERS)
    if opener >= 0 and has(tokens[opener + 1 : opener + 2], "determiner", "noun", "adjective"):
        return True
    joint = next(joints(tokens), None)
    return joint is not None and joint.start <= 1 and joint.has_comma and bool(joint.conjunction)


def _is_in_series(first: Clause, second: Clause) -> bool:
    """After a bare comma a clause follows only in a series of clauses, of states or of measurements."""
    goes_on = has(second.rest[index_of(second.rest, "conjunction") :], "finite")
    are_states = first.is_copular and second.is_copular and has(first.rest[-1:], "adjective")
    return goes_on or are_states or (has(first.rest[:2], "number") and has(second.rest[:2], "number"))


def stands_beside(first: Clause, joint: Joint, second: Clause) -> bool:
    """Whether the second clause stands beside the first, rather than inside a clause that the first has opened."""
    rest = first.rest
    inner = [
        index
        for index, token in enumerate(rest)
        if token.tag == "finite" and not has(without_adverbs(rest[:index][::-1])[:1], "conjunction", ",")
    ]
    # The second clause is still inside the first in "Once A and B, C" and "to make sure his wife and son are safe".
    if says(first.lead + first.subject[:1], "once") or says(rest[-4:], "ensure", "sure"):
        return False
    if not inner:
        is_open = has(rest, "relative") or (has(rest, "subordinator") and not joint.conjunction)
        # "Was grossly" waits for the adjective of "and evenly swollen".
        lacks_predicate = first.is_copular and all(word.tag == "adverb" and word.word.endswith("ly") for word in rest)
        return not (is_open or lacks_predicate)
    opener = last_index_of(rest[: inner[-1]], *OPENERS)
    is_firm = joint.conjunction == "but" or (joint.has_comma and bool(joint.conjunction))
    if opener > 0 and rest[opener].tag == "relative" and rest[opener - 1].tag in ("noun", ",", "preposition"):
        return is_firm or (bool(joint.conjunction) and not has(rest[opener + 1 : inner[-1]], "noun"))
    if opener >= 0 and rest[opener].tag == "subordinator":
        return is_firm
    is_outside = joint.conjunction == "but" or (is_firm and not first.main_verb.cued("speech", "opinion", "finding"))
    return is_outside and joint.has_comma and is_person(second.subject) and not is_negated(first.verb)


def is_unfinished(rest: Tokens) -> bool:
    """Whether a first clause would stop short, as "... and the inflamed" and "... binds to both alpha" do."""
    end = rest[last_index_of(rest, "conjunction") + 1 :]
    awaits_noun = (
        has(end[-1:], "adjective", "participle") and says(end[-2:-1], "the", "a", "an") and end[-2].tag != "noun"
    )
    awaits_noun &= not (says(end[-1:], "left", "right") and says(end[-3:-2], "to", "on"))
    after_both = next((end[at:] for at, token in enumerate(end) if token.word == "both"), [])
    awaits_second = bool(after_both) and not any(map(is_plural, after_both)) and end[-1].tag != "adverb"
    is_open = has(rest[:1], ",") and has(rest[1:], "adjective") and len(rest) == 2
    is_open |= _ends_in_series(end) or has_open_series(rest) or _has_open_lead(rest)
    return awaits_noun or awaits_second or is_open or says(end, "between", "either")


def _has_open_lead(rest: Tokens) -> bool:
    """In "..., but because of pain and fever, he stayed", the words after "but" open the second clause."""
    tokens = rest[last_index_of(rest, "finite") + 1 :]
    for joint in joints(tokens):
        first = tokens[joint.end]
        is_firm = joint.has_comma or joint.conjunction == "but" or has(tokens[joint.end :], ",")
        is_repeat = says(tokens[: joint.start], first.word) or first.cued("places")
        if joint.conjunction and is_firm and first.tag in ("preposition", "subordinator", "gerund") and not is_repeat:
            return True
    return False


def _ends_in_series(tokens: Tokens) -> bool:
    """In "has large nuclei, coarse chromatin, and some cells have ...", the series has no end of its own."""
    comma = last_index_of(tokens, ",")
    last = tokens[comma + 1 :]
    starts_phrase = has(last[:1], "noun", "adjective", "determiner")
    return comma > 0 and tokens[comma - 1].tag == "noun" and starts_phrase and not has(last, "finite", "number")
