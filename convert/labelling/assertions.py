"""Whether a fact asserts its finding, denies it or only suspects it."""

import re
from functools import cache

from convert.case import Assertion, Span
from convert.grammar.clauses import Clause, parse_clause
from convert.grammar.tagging import tag
from convert.grammar.tokens import Tokens, has, index_of, says, tokenise
from convert.text.lexicon import any_of, cues
from convert.verification.passage import Passage
from convert.verification.scope import Denial, Negations

_CUES = "labelling/assertions"
_NOT_EXCLUDED = re.compile(
    r"(?:\bnot|n['’]t|\bcannot|\bunable to|\b(?:difficult|hard|impossible) to) (?:\w+ ){0,4}?"
    r"(?:exclude|excluded|rule out|ruled out)\b"
)
_EXCLUDED = re.compile(r"\b(?:ruled out|rules out|excluded|excludes)\b")
# The tagger's time grows faster than a statement's length.
_LONGEST_PARSED = 800


def assertion_of(text: str) -> Assertion:
    """Whether a fact states its finding as present, absent or possible, or holds findings of both kinds."""
    text = _without_names().sub("", text)
    if not _sign_of_doubt().search(text.lower()):
        return "present"
    if _NOT_EXCLUDED.search(text.lower()):
        return "possible"
    tokens = tag(tokenise(text, Span(0, len(text)))) if len(text) <= _LONGEST_PARSED else []
    claim = _claim(tokens)
    stated = text[claim[0].start : claim[-1].end] if claim else text
    negations = Negations(Passage(stated))
    if not any(_states_absence(negations.passage, denial) for denial in negations.denials):
        if _is_hedged(claim):
            return "possible"
        return "absent" if _EXCLUDED.search(stated.lower()) and not _affirms_besides(claim) else "present"
    return "mixed" if _affirms_besides(claim) or any(negations.affirmed_segments()) else "absent"


def _claim(tokens: Tokens) -> Tokens:
    """What is stated, without the labels, lead-ins and "she says that" before it, or an "if" after it."""
    colons = [at for at, token in enumerate(tokens[:-1]) if token.tag == ":" and not _denies(tokens[:at])]
    if colons:
        # A bare value, as in "Ketones: negative", needs its label.
        needs_label = len(tokens) - colons[-1] <= 3
        tokens = tokens[(colons[-2] + 1 if colons[1:] else 0) if needs_label else colons[-1] + 1 :]
    clause = parse_clause(tokens)
    if clause is None:
        return tokens
    said = clause.rest[says(clause.rest[:1], "that") :]
    if (
        clause.main_verb.cued("speech", "finding")
        and not _denies(clause.subject + clause.verb)
        and _is_clause(clause, said)
    ):
        return _claim(said)
    condition = next((at for at, token in enumerate(clause.rest) if at and token.word in ("if", "unless")), None)
    lead = clause.lead if says(clause.lead[:1], "no", "not", "neither", "never") else []
    return lead + clause.subject + clause.verb + clause.rest[:condition]


def _is_clause(outer: Clause, said: Tokens) -> bool:
    inner = parse_clause(said)
    is_spoken = has(said[:1], "pronoun") or outer.main_verb.classes.verb in ("say", "state")
    return inner is not None and (len(said) < len(outer.rest) or is_spoken)


def _denies(tokens: Tokens) -> bool:
    return _first_denial(tokens) < len(tokens)


def _first_denial(tokens: Tokens) -> int:
    words = cues("text/negation", "lists", "nouns", "verbs", "absences") | {"free", "ruled", "excluded", "excludes"}
    denials = (at for at, token in enumerate(tokens) if token.word.replace("-", "") in words or "n't" in token.word)
    return next(denials, len(tokens))


def _affirms_besides(claim: Tokens) -> bool:
    """Whether something is stated before the denial, as in "a cough without sputum", or after an "except"."""
    denial = _first_denial(claim)
    if denial == len(claim):
        return False
    before, after = claim[:denial], claim[denial + 1 :]
    verb = index_of(before, "finite")
    if verb < len(before):
        if not all(_only_links(token_at, before) for token_at in range(verb, len(before))):
            return True
    elif has(before, "noun") and (claim[denial].word == "without" or says(before[-1:], "with", "but", "and")):
        return True
    for at, token in enumerate(after[:-1]):
        is_turn = (
            token.word in cues(_CUES, "turns")
            or token.tag == ";"
            or (token.word == "with" and has(after[at - 1 : at], ","))
        )
        if is_turn and not _denies(after[at + 1 : at + 6]):
            return True
    return False


def _only_links(at: int, tokens: Tokens) -> bool:
    token = tokens[at]
    is_second_verb = token.tag == "finite" and has(tokens[:at], "finite")
    is_link = token.tag in ("finite", "adverb", "to", "preposition", "determiner", ",", ":")
    return (is_link and not is_second_verb) or token.word in cues(_CUES, "links") or token.cued("finding", "speech")


def _states_absence(passage: Passage, denial: Denial) -> bool:
    cue = passage.words[denial.cue]
    if cue.role == "negation":
        return cue.text not in cues("text/negation", "inability")
    # "The abdomen is nontender" denies something, but "a nonproductive cough" and "a normal pulse" don't.
    segment = passage.segment_at.get(denial.cue)
    is_last = segment is not None and segment.content[-1:] == [denial.cue]
    return is_last and cue.text.replace("-", "") in cues("text/negation", "absences")


def _is_hedged(claim: Tokens) -> bool:
    """A doubt in a side clause, as in "He has pain, which he thinks may be gas", leaves the finding standing."""
    verb = index_of(claim, "finite")
    side = next((at for at in range(verb + 1, len(claim)) if claim[at].word in cues(_CUES, "side clauses")), None)
    hedges = cues("text/negation", "hedges") | cues(_CUES, "hedges")
    return any(token.word in hedges and token.text != "May" for token in claim[:side])


@cache
def _without_names() -> re.Pattern[str]:
    return re.compile(rf"\b{any_of(cues(_CUES, 'names'))}\b", re.IGNORECASE)


@cache
def _sign_of_doubt() -> re.Pattern[str]:
    signs = cues("text/negation", "lists", "nouns", "verbs", "absences", "hedges") | cues(_CUES, "hedges")
    return re.compile(rf"\b(?:{any_of(signs | {'free of'})}\b|non-|rule[sd]? out|exclude)|n['’]t\b|\(-\)")
