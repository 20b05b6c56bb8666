"""What a piece needs from the words before it: a lead-in that it can take along, or a reference that it cannot."""

from itertools import dropwhile, pairwise

from convert.grammar.clauses import Clause, has_time, is_past, is_plural, verb_group, without_adverbs
from convert.grammar.closed_classes import OPENERS, VERBS, auxiliary_kind
from convert.grammar.noun_phrases import OTHER_PEOPLE, is_person, kind_of
from convert.grammar.tokens import Token, Tokens, cued, has, index_of, last_index_of, says

_UNFINISHED_ENDS = ("to", "any", "one", "some", "many", "all", "since", "that")


def leans_back(piece: Tokens) -> bool:
    """Whether a piece would dangle if cut off: "has been doing so", "but his wife does not"."""
    last = next((token for token in reversed(piece) if token.tag != "adverb"), piece[-1])
    is_dated = last.word == "since" and last is not piece[-1] and has_time(piece[-1:])
    if (auxiliary_kind(last) and last.tag in VERBS) or (last.word in _UNFINISHED_ENDS and not is_dated):
        return True
    for index, (verb, word) in enumerate(pairwise(piece), 1):
        if auxiliary_kind(verb) and verb.tag in VERBS and word.word in ("for", "since") and has_time(piece[index:][:6]):
            return True
    if piece[0].tag in ("determiner", "number") and (has(piece[1:2], "finite") or says(piece[1:2], "with")):
        return True
    pointing = (index for index, token in enumerate(piece) if token.cued("leaning"))
    return not all(_stands_alone(piece, index) or _points_inside(piece[:index], piece[index]) for index in pointing)


def _stands_alone(piece: Tokens, index: int) -> bool:
    """Where a word that usually points back does not: "this morning", "D-dimer results", "both knees"."""
    token, following = piece[index], piece[index + 1 : index + 2]
    match token.word:
        case "one" | "both" | "each" | "either":
            has_noun = has(following, "noun", "adjective", "number", "determiner", "conjunction")
            return has_noun or says(following, "of", "to")
        case "it":
            return is_empty_object(piece[index:])
        case "another":
            return has(following, "noun") and is_person(following)
        case "that" | "which":
            return index > 0 and bool(following) and not has(following, ",")
        case "this" | "these":
            # The context pass names the finding of "this pain is worse".
            return cued(following, "standing") or (index == 0 and kind_of(piece) in ("whole", "local"))
        case "their":
            return cued(piece[index + 1 : index + 3], "households")
        case "there":
            return has(following, "finite", "adverb")
        case "quit":
            return has(following, "gerund", "determiner") or says(following, "smoking", "drinking")
    is_named = token.word in ("result", "results") and has(piece[index - 1 : index], "noun")
    return is_named or (token.tag in ("noun", "base") and says(following, "of", "in", "with", "to"))


def _points_inside(before: Tokens, word: Token) -> bool:
    """Whether the piece itself names what the word points at: "had periods until they stopped"."""
    if word.word in ("relief", "improvement", "success"):
        # "Has tried antacids with no relief."
        tried = dropwhile(lambda token: not (token.tag in VERBS and token.cued("providing", "care")), before)
        return has(tried, "noun") and says(before[-3:], "with", "without", "for")
    if word.word == "help":
        return says(before[-1:], "to", "for")
    # A pronoun may mean a noun of an earlier clause, and "those" the subject: "his features differ from those of".
    end = index_of(before, "finite") if word.word == "those" else last_index_of(before, *OPENERS)
    nouns = [token for token in before[: max(0, end)] if token.tag == "noun" and not token.cued("time units")]
    if word.word in ("it", "its"):
        return any(not is_plural(noun) and not is_person([noun]) for noun in nouns)
    return word.word in ("they", "them", "their", "those") and any(map(is_plural, nouns))


def is_empty_object(words: Tokens) -> bool:
    """Whether the first word stands for nothing, as in "it hard to walk" after "finds"."""
    judged = without_adverbs(words[1:])
    return has(judged[:1], "adjective") and has(judged[1:2], "to")


def without_filler(tokens: Tokens) -> Tokens:
    """Facts are read in any order, so an opening "Additionally," would point at nothing."""
    return tokens[2:] if cued(tokens[:1], "fillers") and has(tokens[1:2], ",") and tokens[2:] else tokens


def without_linker(tokens: Tokens) -> Tokens:
    """Without an opening "However," or "Also". Without its "otherwise", a statement would claim more."""
    if not cued(tokens[:1], "linkers") or cued(tokens[:1], "times") or says(tokens[:1], "otherwise"):
        return tokens
    return tokens[2:] if has(tokens[1:2], ",") else tokens[1:]


def lead_for(first: Clause, piece: Tokens) -> Tokens:
    """The first clause's lead-in, if it also governs a later piece: "On examination," does; "Two days ago," may."""
    lead = without_linker(first.lead)
    if not lead or (cued(lead[:1], "linkers") and len(lead) <= 2) or lead[0].word in ("further", "only"):
        return []
    verb = index_of(piece, "finite")
    if cued(lead, "examining") and not lead[0].cued("reasons"):
        # A way of examining, such as auscultation, finds nothing about a new subject.
        is_method = not says(lead, "examination", "exam", "admission", "presentation", "arrival", "questioning")
        is_test = cued(piece[:verb], "examining", "tests") or (
            has(piece[:verb], "noun") and says(piece[verb + 1 :][:1], "obtained", "sent", "drawn")
        )
        return [] if is_test or (is_method and has(piece[:verb], "noun")) else lead
    same_tense = verb == len(piece) or is_past(piece[verb]) == is_past(first.finite_verb)
    is_reason = lead[0].cued("reasons") or says(lead, "because of", "due to", "view", "light")
    # "After seeing a doctor" says what the first subject did.
    subject = piece[:verb]
    is_anothers = has(lead[:3], "gerund") and cued(subject[-1:], *OTHER_PEOPLE) and subject[-1] not in first.subject
    if is_reason or is_anothers:
        return []
    has_own_time = cued(piece, "times") or (has_time(piece) and says(piece, "after", "for", "on", "next", "following"))
    return lead if same_tense and not (has_own_time and has_time(lead)) else []


def needs_earlier_object(subject: Tokens, predicate: Tokens) -> bool:
    """Whether a verb lacks an object that was named earlier: "he took aspirin but stopped last week"."""
    verbs = verb_group(without_adverbs(predicate))
    rest = without_adverbs(predicate)[len(verbs) :]
    rest = rest[: index_of(rest, ",", "conjunction")]
    is_passive = any(auxiliary_kind(token) == "be" for token in verbs)
    if not verbs[-1].cued("aspect") or not is_person(subject) or is_passive:
        return False
    rest = rest[1:] if says(rest[:1], "further") else rest
    is_timed = has_time(rest[:4]) and not has(rest[:1], "gerund", "to")
    is_timed &= not says(rest[:1], "his", "her", "smoking", "drinking")
    return not rest or is_timed or rest[0].tag in ("preposition", "subordinator", "adverb")
