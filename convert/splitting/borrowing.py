"""What a second clause borrows from the first: its lead-in, its owner, or the noun behind "it"."""

from convert.grammar.clauses import Clause, has_time, is_past, is_plural, parse_clause, trimmed
from convert.grammar.noun_phrases import RELATIVES, core, head, is_known_finding, is_person, may_name_place
from convert.grammar.tokens import Tokens, cued, has, index_of, last_index_of, says, supplied
from convert.splitting.context import is_empty_object, lead_for, leans_back, needs_earlier_object
from convert.text.lexicon import cue_pattern, cues

_OWNERS = {"he": "his", "she": "her"}
_MEASURES = ("vital signs", "body size", "analytes")


def standing_alone(first: Clause, second: Clause) -> Tokens | None:
    """The second clause with what it borrows from the first, or None if it cannot stand alone."""
    subject, site = _borrowed_subject(first, second), _borrowed_site(first, second)
    if subject is None or site is None or _may_date_both(first, second):
        return None
    if needs_earlier_object(second.subject, second.verb + second.rest):
        return None
    names_object = (
        second.main_verb.cued("speech") and says(second.rest[:1], "it", "them") and not is_empty_object(second.rest)
    )
    rest = first.subject + second.rest[1:] if names_object and is_known_finding(first.subject) else second.rest
    own = second.lead + subject + second.verb + rest
    if leans_back(own[: index_of(own, ";")]):
        return None
    return site + own if second.lead or site else lead_for(first, own) + own


def _may_date_both(first: Clause, second: Clause) -> bool:
    """The last words of "A is high and B is normal after the test" may be the first value's too."""
    are_values = first.is_copular and second.is_copular and not has(first.rest, "preposition")
    are_past = is_past(first.finite_verb) and is_past(second.finite_verb) and not has_time(first.tokens)
    is_dated = (
        are_past
        and has(first.rest, "number")
        and says(second.rest[: index_of(second.rest, ",")], "ago", "earlier", "time")
    )
    return are_values and (is_dated or says(second.rest, "after", "following"))


def _occasion(first: Clause, second: Clause) -> Tokens:
    """The "His last" of "His last glucose was 90 mg/dL and HbA1c was 6%", which dates the second result too."""
    end = next(
        (at + 1 for at, token in enumerate(first.subject[:3]) if token.cued("repeats", "occasions of a test")), 0
    )
    are_results = all(
        one.is_copular and (has(one.rest[:2], "number") or cued(one.rest[:1], "each")) for one in (first, second)
    )
    has_own = has(second.subject[:1], "determiner", "pronoun") or cued(second.subject, "repeats", "occasions of a test")
    is_same_time = is_past(first.finite_verb) == is_past(second.finite_verb) and not has_time(second.tokens)
    return first.subject[:end] if are_results and is_same_time and not has_own else []


def _borrowed_site(first: Clause, second: Clause) -> Tokens | None:
    """After "The right wrist is swollen", "there is no warmth" holds for that wrist only, and is titled with it.

    Empty where the second clause needs no site, and None where it is unclear which it needs.
    """
    if not lacks_site(second):
        return []
    sites = _sites(first)
    if len(sites) > 1:
        return None
    return [*sites[0], supplied(":", ":")] if sites else []


def lacks_site(clause: Clause) -> bool:
    """Whether it tells of a finding that has a site, such as warmth, without saying where."""
    tokens = clause.subject + clause.rest[: index_of(clause.rest, ";")]
    is_bare = clause.subject[0].word in ("there", "no") or head(clause.subject).word == "range of motion"
    return is_bare and cued(tokens, "sited") and not cued(tokens, "sites", "positions")


def _sites(clause: Clause) -> list[Tokens]:
    """Each run of words that ends in a site, without its determiner."""
    sites: list[Tokens] = []
    run: Tokens = []
    for token in clause.subject + clause.rest:
        if token.tag == "conjunction" or may_name_place(token):
            run.append(token)
            continue
        sites += [trimmed(run)] if token.tag != "noun" else []
        run = []
    return [site for site in [*sites, trimmed(run)] if site and site[-1].tag == "noun" and not site[-1].cued("aspects")]


def _borrowed_subject(first: Clause, second: Clause) -> Tokens | None:
    subject = second.subject
    word = subject[0].word
    # "The dose" or "his lowest level" is that of whatever the first clause names.
    is_unnamed = all(token.tag == "determiner" or token.word.endswith("est") for token in subject[:-1])
    if is_unnamed and subject[-1].cued("attributes"):
        return None
    if word in ("it", "they") and len(subject) == 1:
        return _antecedent(first, second) or _couple(first, second) or subject
    if word in ("he", "she") and head(first.subject).cued("female relatives", "male relatives", "clinicians"):
        # Cut off from "His mother has asthma, and she smokes", "she" could be the patient.
        is_opposite = head(first.subject).cued("male relatives" if word == "she" else "female relatives")
        return subject if is_opposite or second.is_passive else None
    if subject[0].tag in ("pronoun", "object") or (subject[0].tag == "determiner" and word != "the"):
        return subject
    if _shares_specimen(first, second):
        return None
    if occasion := _occasion(first, second):
        return occasion + subject
    owner = first.subject[: last_index_of(first.subject[:3], "determiner") + 1]
    if not owner or not (owner[-1].word in ("his", "her") or owner[-1].word.endswith("'s")):
        return subject
    if word != "the" and cue_pattern("text/measurements", *_MEASURES).search(" ".join(token.word for token in subject)):
        return owner + subject
    is_someone_elses = owner[-1].word.removesuffix("'s") in cues("text/people", *RELATIVES)
    return None if is_someone_elses and not is_person(subject) else subject


def _shares_specimen(first: Clause, second: Clause) -> bool:
    """In "Urine sodium is 10 and osmolality is 500", the second value is the urine's too."""
    specimens = cues("text/tables", "specimens")
    is_value = has(second.rest[:2], "number") or says(second.rest[:3], *cues("text/tables", "results"))
    is_special = says(first.subject + first.rest, "fluid", "fetal", *(specimens - {"serum", "blood", "plasma"}))
    has_own = says(second.subject, "fluid", "fetal", "stools", "cervix", *specimens)
    return second.is_copular and is_value and is_special and not has_own


def _antecedent(first: Clause, second: Clause) -> Tokens:
    """In "The pain is dull, but it radiates", the pronoun can mean only one thing."""
    if second.is_copular and has(second.rest, "to", "relative"):
        return []
    thing = first.subject
    if first.main_verb.cued("speech") and (said := parse_clause(first.rest[says(first.rest[:1], "that") :])):
        # "He says that the spots have grown."
        return _antecedent(said, second)
    if is_person(thing) and first.main_verb.cued("speech") and first.rest:
        # "He describes the pain as dull."
        thing = core(first.rest)
        is_only = is_known_finding(thing) and not _names_thing(first.rest[len(thing) :])
    else:
        is_test = first.is_passive and first.main_verb.cued("testing") and not _names_thing(first.rest)
        is_only = is_known_finding(thing) or (is_test and not has(thing, "conjunction"))
    return thing if is_only and is_plural(head(thing)) == (second.subject[0].word == "they") else []


def _names_thing(tokens: Tokens) -> bool:
    return any(
        token.tag == "noun" and not token.cued("time units", "respects") and not token.can_be("ing") for token in tokens
    )


def _couple(first: Clause, second: Clause) -> Tokens:
    """After "She lives with her husband", "they" are she and her husband."""
    start = index_of(first.rest, "preposition") + 1
    other = core(first.rest[start:]) if says(first.rest[start - 1 : start], "with") else []
    if not other or not is_person(other) or not is_person(first.subject) or has(first.rest, "conjunction"):
        return []
    if second.subject[0].word != "they" or not (second.main_verb.cued("personal") or second.main_verb.word == "have"):
        return []
    # Of several people, "they" may mean the others alone.
    if is_plural(head(other)) and not says(first.rest, "active"):
        return []
    owner = _OWNERS.get(first.subject[0].word, "the")
    named = other if says(other[:1], "his", "her") else [supplied(owner, "determiner"), head(other)]
    return [*first.subject, supplied("and", "conjunction"), *named]
