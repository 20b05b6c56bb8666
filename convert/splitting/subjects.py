"""Coordinated subjects: "Her pulse and blood pressure are normal"."""

from convert.grammar.clauses import Clause, agreeing, is_negated, is_past, is_plural, is_plural_verb
from convert.grammar.closed_classes import auxiliary_kind
from convert.grammar.noun_phrases import head, is_person, kind_of, modifiers
from convert.grammar.tokens import Tokens, cued, has, says
from convert.splitting.items import find_items
from convert.text.lexicon import cues


def split_subjects(clause: Clause) -> list[Tokens]:
    subject = clause.subject
    is_plain = not has(subject, "pronoun", "preposition", ":") and not has(clause.rest, "finite", ",")
    if not is_plain or not has(subject, "conjunction"):
        return []
    predicate = [token for token in clause.verb + clause.rest if token.word not in ("all", "both")]
    found = find_items(subject)
    if found is None or cued(subject + predicate, "joint") or says(predicate, "their", "they"):
        return []
    items = found.items
    negated = items[0][0].word == "no"
    if found.is_alternative != negated or (is_negated(subject) and not negated):
        return []
    is_nested = any(has(item, "conjunction") for item in items)
    if is_nested or not _holds_for_each(clause, items, predicate) or _shares_words(items):
        return []
    owner = [token for token in items[0][:2] if token.word in ("the", "his", "her", "no") or token.word.endswith("'s")]
    owned = [item if item[0].tag in ("determiner", "number") else owner + item for item in items]
    return [clause.lead + item + agreeing(predicate, plural=is_plural(head(item))) for item in owned]


def _holds_for_each(clause: Clause, items: list[Tokens], predicate: Tokens) -> bool:
    verb = clause.finite_verb
    if verb.word == "was" or not (is_plural_verb(verb) or is_past(verb)):
        # A singular verb makes one thing of its subject: "His tetanus and diphtheria booster was given".
        return items[0][0].word == "no" and cued(predicate[:4], "each")
    if verb.cued("finding"):
        return says(clause.rest[:1], "no")
    is_illness = is_person(items[0]) and clause.main_verb.word in ("have", "had") and not has(clause.rest[:1], "number")
    return auxiliary_kind(verb) in ("be", "have") and (is_illness or cued(predicate[:4], "each"))


def _shares_words(items: list[Tokens]) -> bool:
    """Whether a word of one subject may be another's too: "urine sodium and osmolality", "birth weight and height"."""
    specimens = cues("text/tables", "specimens")
    if says(items[0], *(specimens - {"blood"})) and not all(says(item, *specimens) for item in items):
        return True
    # "Encephalitis and antibody panels": the last word is every item's.
    last = head(items[-1])
    lacks_head = any(kind_of(item) in ("whole", "site", "modifier") for item in items[:-1])
    if lacks_head and last.cued("shared heads") and is_plural(last):
        return True
    bare = [item for item in items[1:] if not modifiers(item) and item[0].tag != "determiner"]
    may_reach = len(items) == 2 or cued(modifiers(items[0]), "spreading", "narrowing", "essential", "positions")
    return bool(modifiers(items[0])) and may_reach and not all(head(item).cued("tests") for item in bare)
