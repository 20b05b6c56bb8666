"""Trims a complaint to what an opening may say: no padding before it, and no history or findings after it.

A cut is made only where what is left is whole. Where that is in doubt, the words stay as the source has them.
"""

from functools import cache

from convert.grammar.clauses import is_negated, parse_clause, without_adverbs
from convert.grammar.noun_phrases import core, head, is_person, kind_of, shared_tail
from convert.grammar.tokens import Tag, Token, Tokens, cued, has, last_index_of, says
from convert.labelling.trouble import names_disease
from convert.openings.trouble import CUES, has_trouble, is_trouble
from convert.text.lexicon import cue_pattern, cues

_LONGEST_PADDING = 5
_SUBJECTS: tuple[Tag, ...] = ("pronoun", "determiner", "noun")
_SENTENCE_PARTS: tuple[Tag, ...] = ("finite", "gerund", "participle")


def without_padding(phrase: Tokens) -> Tokens:
    for length in range(min(_LONGEST_PADDING, len(phrase) - 1), 0, -1):
        if " ".join(token.word for token in phrase[:length]) in cues("text/visits", "padding"):
            # To have the symptoms of a disease is not to have it.
            is_likeness = says(phrase[:length], "symptoms", "signs") and names_disease(head(phrase[length:]).word)
            return phrase if is_likeness else phrase[length:]
    return phrase


def first_thought(tokens: Tokens, start: int) -> Tokens:
    """The words up to an aside, a finding or the patient's background, looking from `start` on."""
    for index in range(max(start, 1), len(tokens)):
        if _opens_aside(tokens[:index], tokens[index:]):
            kept = tokens[:index]
            while kept[1:] and kept[-1].tag in (",", "conjunction"):
                kept = kept[:-1]
            if _is_whole(kept, tokens[index:], start):
                return kept
    return tokens


def _is_whole(kept: Tokens, dropped: Tokens, start: int) -> bool:
    """Whether the words can end a sentence: no word waits for its noun, no clause for its verb, no list for its end."""
    if kept[-1].tag in ("preposition", "determiner", "to", "subordinator", "relative", "pronoun", "finite"):
        return False
    opener = last_index_of(kept, "subordinator", "relative")
    if opener >= 0 and not has(kept[opener:], *_SENTENCE_PARTS):
        return False
    as_clause = says(kept, "as", "because", "that") and not has(kept, "finite") and has(dropped, "finite")
    if as_clause and has(dropped[:1], ",", "conjunction") and not says(kept, "such", "well", "described"):
        return False
    comma = last_index_of(kept, ",")
    is_open_list = comma >= start and not has(kept[comma:], "conjunction", "preposition", "finite")
    return not (is_open_list and has(dropped[:2], "conjunction"))


@cache
def _background_openers() -> tuple[str, ...]:
    return tuple(f"{phrase} " for phrase in cues("text/visits", "background"))


def _opens_aside(before: Tokens, rest: Tokens) -> bool:
    token, following = rest[0], rest[1:]
    if token.tag in ("noun", "adjective", "number", "determiner"):
        return False
    if token.word == "presents" and before[-1].tag == "noun" and has(before, "finite"):
        # A slip of the source's: "has had a limp for a year presents to the clinic".
        return has_trouble(before) and not has(before, "relative")
    if token.word == "who":
        # In "contact with a roommate who has tuberculosis", the clause is the point.
        return not is_person(before[-1:]) and before[-1].tag == "," and not is_person(before[-2:-1] or before)
    if token.tag == ";":
        return has_trouble(before) or not has_trouble(following)
    if " ".join(later.word for later in rest[:6]).startswith(_background_openers()):
        return has_trouble(before) and not is_negated(before)
    if token.word == "by" and says(following[:1], "his", "her") and not has(before, "participle"):
        # "By his father for not sleeping" goes on to the reason.
        return is_person(following) and (has_trouble(before) or not says(following, "for", "because of", "after"))
    if token.word == "to" and not has(before, *_SENTENCE_PARTS):
        return _is_place(following) and has_trouble(before)
    if token.tag in ("conjunction", ",") or token.word == "with":
        if _starts_vital_sign(following):
            return has_trouble(before)
        return token.word != "with" and _starts_statement(before, token, following)
    return token.tag == "relative" and _only_describes(before, rest)


def _is_place(tokens: Tokens) -> bool:
    name = core(tokens)
    return has(name[:1], "determiner") and says(name, "hospital", "clinic", "department", "ed", "office", "unit")


def _only_describes(before: Tokens, relative: Tokens) -> bool:
    """Whether a relative clause only describes a complaint that has been named: no other trouble, time or trigger."""
    named = before[:-1] if before[-1].tag == "," else before
    if len(named) < 2 or named[-1].tag != "noun" or named[-1].cued("vague") or has(before, "finite"):
        return False
    if named[-1].word in cues(CUES, "thoughts") and says(relative[:1], "that") and has(relative[1:2], *_SUBJECTS):
        return False
    is_named = kind_of(named) in ("whole", "local") and not head(named).cued("vague")
    words = {token.word for token in before}
    adds_trouble = any(token.tag == "noun" and is_trouble(token) and token.word not in words for token in relative)
    is_dated = (
        cued(relative, "time units")
        or shared_tail([named[-1], *relative])
        or says(relative, "after", "following", "occurs", "occur")
    )
    return is_named and not adds_trouble and not is_dated


def _starts_vital_sign(tokens: Tokens) -> bool:
    name = " ".join(token.word for token in core(tokens))
    is_vital = cue_pattern("text/measurements", "vital signs").search(name) and "temp" not in name
    return bool(is_vital) and has(tokens[:5], "number")


def _starts_statement(before: Tokens, joint: Token, following: Tokens) -> bool:
    """Whether the story moves on here. A further verb of the complaint, as in "cries and won't eat", is kept."""
    words = without_adverbs(following)
    if says(words[:1], "no"):
        return has_trouble(before)
    second = parse_clause(following[:10])
    is_clause = (
        second is not None and joint.tag == "conjunction" and not has(second.subject, "relative", ",", "conjunction")
    )
    is_verb = has(words[:1], "finite") or (has(words[:1], "participle") and words[0].cued("care", "finding"))
    if not (is_verb or is_clause):
        return False
    verbs = second.verb if second and is_clause else words[:3]
    is_work_up = cued(verbs, "care", "testing", "finding") and not has(verbs[:1], "noun")
    if is_work_up or says(verbs, "denies", "denied"):
        return has_trouble(before) or not has_trouble(following)
    adds_trouble = has_trouble(following) or says(following, "temperature")
    return not has(before, "finite") and has_trouble(before) and not adds_trouble
