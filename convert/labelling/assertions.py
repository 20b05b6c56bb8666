"""Whether a fact asserts its finding, denies it or only suspects it."""

import re
from functools import cache, lru_cache

from convert.case import Assertion
from convert.grammar.clauses import Clause, parse_clause
from convert.grammar.noun_phrases import OTHER_PEOPLE
from convert.grammar.tagging import tagged
from convert.grammar.tokens import Token, Tokens, cued, has, index_of, says
from convert.labelling.words import word_set
from convert.text.lexicon import any_of, cues
from convert.verification.passage import Passage
from convert.verification.scope import Denial, Negations

_CUES = "labelling/assertions"
_NOT_EXCLUDED = re.compile(
    r"(?:\bnot|n['’]t|\bcannot|\bunable to|\b(?:difficult|hard|impossible) to) (?:\w+ ){0,4}?"
    r"(?:exclude|excluded|rule out|ruled out)\b"
    r"|\bto be (?:excluded|ruled out)\b"
)
_EXCLUDED = re.compile(r"\b(?:ruled out|rules out|excluded|excludes)\b")
# What the patient can't do or does badly, and a trouble that doesn't go, are there.
_FAILING = (
    r"(?:not|n['’]t) (?=(?:(?:been|yet|fully|completely) )*{lasting}\b)"
    r"|(?:not|n['’]t) (?=(?:(?!and |but |or )\w+ ){{1,4}}(?<!as ){degrees}\b)"
    r"|(?:(?<=he could)|(?<=he can)|(?<=patient could)|(?<=patient can))(?: not|n?['’]t)(?! be\b)"
)
_BLOOD_GROUP = (
    r"(?:a|b|ab|o)(?: ?\(-\))?[ -]negative(?= blood (?:group|type))"
    r"|blood (?:group|type) (?:is |was |of )?(?:a|b|ab|o)[ -]negative"
)
# The name of a germ denies nothing.
_KIND_OF_GERM = r"(?:coagulase|catalase|oxidase|gram)[ -]negative"
# "Comes in for not eating" gives a complaint.
_COMPLAINT = r"(?:(?<=\bfor )|(?<=\bof )|(?<=\bwith ))not (?=(?:sleeping|eating|feeding|feeling|being able)\b)"
# The "without" of "is unable to rise without a push" tells what is needed.
_NEEDED = re.compile(r"(\b(?:unable to|cannot) (?:(?!and |but )[\w-]+ ){1,8})without\b")
# "(negative < 5 mg/L)" is the reference range.
_REFERENCE = re.compile(r" \((?:negative|absent)\b[^()]*\d[^()]*\)")
# That a test was done affirms nothing: in "A swab is taken, which shows no growth", the result is the claim.
_DONE_AND = re.compile(
    r"^(?:[^.;]*?\b(?:is|was|are|were) (?:performed|done|obtained|conducted|taken|ordered|sent(?: to [\w ]+)?)"
    r"|(?:S?[Hh]e|The patient) (?:undergoes|underwent) [^.;,]*)"
    r"(?:, |,? and )(?=which |it |(?:the )?results? )"
)
# "Shows absent reflexes" reports a sign, where "shows no rash" denies one.
_SIGN_OF_ABSENCE = re.compile(
    r"\b(show(?:s|ed)|reveal(?:s|ed)|(?:significant|notable) for) (?:an )?absent\b"
    r"(?=(?: [\w-]+){0,3} (?:reflex|jerk|pulse|sound|wave|shadow|development|sensation))"
)
_EXCEPTION_FIRST = re.compile(r"(?:Other than|Aside from|Apart from|Except for|Besides) ")
_INCLUDING = re.compile(r", including [^.;]*?,(?= (?:shows?|showed|reveals?|revealed|is|are|was|were) )")
_SURE = re.compile(r"\bis (?:sure|certain) (?:that )?s?he ")
_NOT_KNOWN = re.compile(r"(?:\bnot|n['’]t) (?:know|recall|remember|sure|certain) (?:if|whether)\b")
_SIGN_IN_WORDS = re.compile(r"free of|non-|rule[sd]? out|exclude|n['’]t|\(-\)")


# Cases share their commonest denials word for word: "She does not smoke."
@lru_cache(maxsize=4096)
def assertion_of(text: str) -> Assertion:
    """Whether a fact states its finding as present, absent or possible, or holds findings of both kinds."""
    text = _REFERENCE.sub("", text).replace("(−)", "(-)")
    if not _has_sign_of_doubt(text):
        return "present"
    is_unknown = _NOT_KNOWN.search(text) and not says(tagged(text), "and", "but")
    if is_unknown or _NOT_EXCLUDED.search(text.lower()):
        return "possible"
    text = _without_asides(text)
    if not _has_sign_of_doubt(text):
        return "present"
    claim = _claim(tagged(text))
    if claim and _only_describes(claim):
        # In "a nontender abdomen", the adjective is all that is found.
        if says(claim[-3:-2], "a") and claim[-1].word == "abdomen" and _denies(claim[-2:]):
            return "absent"
        return "possible" if _is_hedged(claim) else "present"
    stated = text[claim[0].start : claim[-1].end] if claim else text
    negations = Negations(Passage(stated))
    if not any(_states_absence(negations.passage, denial) for denial in negations.denials):
        if _is_hedged(claim):
            return "possible"
        return "absent" if _EXCLUDED.search(stated.lower()) and not _affirms_besides(claim) else "present"
    affirms = _EXCEPTION_FIRST.match(text) or _affirms_besides(claim) or _affirms_apart(claim, negations)
    return "mixed" if affirms else "absent"


def _without_asides(text: str) -> str:
    """Without the words that look as if they affirmed or denied something, and don't."""
    text = re.sub("^which ", "It ", _INCLUDING.sub("", _DONE_AND.sub("", text)))
    text = _NEEDED.sub(r"\1with", _SIGN_OF_ABSENCE.sub(r"\1", _SURE.sub("", text)))
    return _no_denials().sub("", text)


def _affirms_apart(claim: Tokens, negations: Negations) -> bool:
    """Whether an item of its own is affirmed. The "and" of "An x-ray and a scan show no mass" brings none."""
    denial = _first_denial(claim)
    segments = list(negations.affirmed_segments())
    verb = index_of(claim, "finite")
    # In "It began today and has not eased", the tagger may have missed the first verb.
    is_unparsed = denial == len(claim) or any(token.text.endswith(".") for token in claim)
    if is_unparsed or verb > denial or has(claim[verb - 1 : verb], "conjunction"):
        return bool(segments)
    after = claim[denial + 1 :]
    joined = after[index_of(after, "conjunction", ",") :]
    if says(joined[1:3], *cues(_CUES, "nothing to note")):
        return False
    if says(claim[denial : denial + 1], "not", "never") and not any(map(_may_be_verb, joined)):
        return False
    return any(segment.start > negations.denials[0].cue for segment in segments)


def _may_be_verb(token: Token) -> bool:
    return token.tag in ("finite", "participle", "gerund") or token.word.endswith("ed")


def _only_describes(claim: Tokens) -> bool:
    """Whether its only denial is an adjective before a noun: "a firm, non-tender, mobile mass"."""
    denial = _first_denial(claim)
    if denial == len(claim) or not re.match("non(?!e$)", claim[denial].word) or _denies(claim[denial + 1 :]):
        return False
    article = max(
        (at for at in range(denial) if claim[at].word in ("a", "an", "several", "multiple", "two")), default=None
    )
    if article is None:
        beside = [token for token in claim[max(0, denial - 2) : denial + 3] if token.tag in ("adjective", "participle")]
        return len(beside) > 1 and has(claim[denial + 1 :], "noun") and cued(claim[:denial], "finding")
    return not has(claim[article:denial], "finite", "preposition", "relative")


def _claim(tokens: Tokens) -> Tokens:
    """What is stated, without the labels, lead-ins and "she says that" before it, or a side clause after it."""
    colons = [at for at, token in enumerate(tokens[:-1]) if token.tag == ":" and not _denies(tokens[:at])]
    if colons:
        # A bare value, as in "Ketones: negative", needs its label.
        needs_label = len(tokens) - colons[-1] <= 3
        tokens = tokens[(colons[-2] + 1 if colons[1:] else 0) if needs_label else colons[-1] + 1 :]
    clause = parse_clause(tokens)
    if clause is None:
        return tokens
    # "He tells the doctor that ..."
    that = next((at for at, token in enumerate(clause.rest[:4]) if token.word == "that"), None)
    is_told = that is not None and (that == 0 or clause.main_verb.classes.verb in ("tell", "inform"))
    said = clause.rest[that + 1 :] if that is not None and is_told else clause.rest
    if clause.main_verb.classes.verb in cues(_CUES, "asking") and not _denies(clause.head + clause.rest[:1]):
        return clause.subject + clause.verb
    if (
        clause.main_verb.cued("speech", "finding")
        and not _denies(clause.subject + clause.verb)
        and _is_clause(clause, said)
    ):
        return _claim(said)
    lead = clause.lead if says(clause.lead[:1], "no", "not", "neither", "never") else []
    return lead + clause.subject + clause.verb + clause.rest[: _side_clause(clause)]


def _side_clause(clause: Clause) -> int | None:
    """Where a condition, a reason or a description starts: "stools that don't flush" denies no stools."""
    rest = clause.rest
    for at, token in enumerate(rest):
        if not at and token.word != "because":
            continue
        if token.word in ("if", "unless"):
            return at
        if token.tag == ";":
            break
        # In "a swab, which is negative", the clause is the point.
        is_result = cued(rest[at : at + 4], "finding") or says(rest[at : at + 7], "negative", "rules", "ruled")
        is_side = (_opens_description(rest, at) and not is_result) or token.word in cues(_CUES, "circumstances")
        if is_side and not any(one.word in ("but", "denies", "denied") or one.text[-1] == "." for one in rest[at:]):
            return at
    return None


def _opens_description(tokens: Tokens, at: int) -> bool:
    token, before = tokens[at], tokens[at - 1]
    # "A loan he has not repaid" leaves out its "that".
    is_bare = token.word in ("he", "she") and says(tokens[:at][-3:], "a", "an") and not before.cued("time units")
    follows_noun = before.tag == "noun" and (token.word == "that" or is_bare)
    return (token.tag == "relative" or token.word == "where" or follows_noun) and not before.cued("speech")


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
    if verb == denial - 2 and claim[denial].word == "negative" and not after:
        # "Stool is guaiac negative"
        return False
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
    side = next((at for at in range(verb + 1, len(claim)) if _opens_comment(claim, at)), None)
    hedges = cues("text/negation", "hedges") | cues(_CUES, "hedges")
    stated = claim[:side]
    if says(stated, "diagnosis", "diagnoses") and says(stated[:8], *cues(_CUES, "unsettled")):
        return True
    if any(token.classes.verb == "confirm" and token.tag != "base" for token in stated):
        return False
    return any(token.word in hedges and _doubts(stated, at) for at, token in enumerate(stated))


def _opens_comment(claim: Tokens, at: int) -> bool:
    """As a side clause does, and the "suggesting" of "The ESR is high, suggesting an infection"."""
    is_inference = claim[at - 1].tag == "," and claim[at].word.endswith("ing")
    return is_inference or claim[at].word in cues(_CUES, "side clauses")


def _doubts(claim: Tokens, at: int) -> bool:
    """False of a hedge in another sense: "a concerning symptom", "he looks suspicious", "the doctor suggests rest"."""
    word, before, after = claim[at].word, claim[:at], claim[at + 1 :]
    if word == "concerning":
        return says(after[:1], "for")
    if word == "possible" and says(before[-1:], "for", "on", "about"):
        # The visit or the advice "for possible treatment" is real.
        return says(before[-2:-1], "concern", "concerning", "suspicious", "notable", "significant", "positive")
    if word in ("unclear", "suggested") and has(before[-1:], "determiner", "preposition"):
        return False
    if word == "suspicious":
        return not (says(before[:1], "he", "she") and has(before[-1:], "finite", "adverb"))
    if word in ("suggests", "suggested"):
        return not cued(before[-2:], "clinicians", *OTHER_PEOPLE)
    return claim[at].text != "May" and not (word == "possible" and says(before[-1:], "as"))


@cache
def _no_denials() -> re.Pattern[str]:
    """Negative words that deny no finding."""
    failing = _FAILING.format(lasting=any_of(cues(_CUES, "lasting")), degrees=any_of(cues(_CUES, "degrees")))
    manner = rf"(?:with (?:and|or) )?without (?:(?:any|an?|the|iv|intravenous) )?{any_of(cues(_CUES, 'manners'))}"
    manner += r"|without \w+ing (?:the|his|her)"
    return re.compile(
        rf"\b(?:{any_of(cues(_CUES, 'names'))}|{manner}|{_BLOOD_GROUP}|{_KIND_OF_GERM})\b|{failing}|{_COMPLAINT}",
        re.IGNORECASE,
    )


def _has_sign_of_doubt(text: str) -> bool:
    return not _signs().isdisjoint(word_set(text)) or bool(_SIGN_IN_WORDS.search(text.lower()))


@cache
def _signs() -> frozenset[str]:
    return cues("text/negation", "lists", "nouns", "verbs", "absences", "hedges") | cues(_CUES, "hedges", "unsettled")
