"""Coordinated subjects: "Her pulse and blood pressure are normal"."""

from itertools import pairwise

from convert.grammar.clauses import (
    Clause,
    agreeing,
    cut_at,
    is_negated,
    is_past,
    is_plural,
    is_plural_verb,
    joints,
    without_adverbs,
)
from convert.grammar.closed_classes import auxiliary_kind
from convert.grammar.noun_phrases import core, head, is_finding, is_person, kind_of, modifiers, trailing
from convert.grammar.tokens import Token, Tokens, cued, has, index_of, says
from convert.splitting.items import find_items
from convert.splitting.negated_lists import with_negation
from convert.splitting.shared_words import spelled_out
from convert.text.lexicon import cues


def split_subjects(clause: Clause) -> list[Tokens]:
    subject = clause.subject
    if (
        not has(subject, "conjunction")
        or has(subject, "pronoun", "preposition", ":")
        or has(clause.rest, "finite", ",")
    ):
        return []
    # Values in brackets, and findings after "with", may be those of one subject only.
    if says(clause.rest, "with") or any(map(_gives_values, clause.verb + clause.rest)):
        return []
    if _shares_name(subject):
        return []
    predicate = _of_each(clause)
    found = find_items(subject)
    is_spelled = found is None or _shares_words(found.items) or has(found.items[-1], "conjunction")
    found = spelled_out(subject, shares_head=True) if is_spelled else found
    # "Total bilirubin" and "free T4" are names.
    unnamed = [token for token in subject if token.word not in ("total", "free")]
    is_denied = is_negated(unnamed)
    if found is None or cued(unnamed + predicate, "joint") or says(predicate, "their", "they"):
        return []
    items = with_negation([], found, []) if is_spelled and is_denied else found.items
    # "Long and slender fingers" are one thing.
    if not items or (is_spelled and not is_denied and kind_of(items[-1]) in ("site", "local")):
        return []
    # In "her first pregnancy and delivery", the delivery is the first too.
    is_counted = says(items[0][:2], "first", "second", "last", "previous") and items[0][0].word in ("her", "his")
    if is_counted and not all(has(item[:1], "determiner") for item in items):
        return []
    negated = items[0][0].word == "no"
    if found.is_alternative != negated or (is_denied and not negated):
        return []
    is_nested = any(has(item, "conjunction") for item in items)
    if is_nested or not _holds_for_each(clause, items, predicate):
        return []
    owner = [token for token in items[0][:2] if token.word in ("the", "his", "her", "no") or token.word.endswith("'s")]
    owned = [item if item[0].tag in ("determiner", "number") else owner + item for item in items]
    return [clause.lead + item + agreeing(predicate, plural=is_plural(head(item))) for item in owned]


def _shares_name(subject: Tokens) -> bool:
    """A letter says nothing without the name before the first: "troponin I and T levels"."""
    at = index_of(subject, "conjunction")
    neighbours = subject[at - 1 : at] + subject[at + 1 : at + 2]
    return (
        at > 1 and subject[at - 2].tag == "noun" and all(_is_letter(one) and one.text.isupper() for one in neighbours)
    )


def _is_letter(token: Token) -> bool:
    return len(token.word.rstrip("0123456789")) <= 1


def _of_each(clause: Clause) -> Tokens:
    """The predicate for one subject. "Are all normal" loses its "all"; "are normal in all limbs" doesn't."""
    words = clause.verb + clause.rest
    end = index_of(words, "preposition")
    return [token for token in words[:end] if token.word not in ("all", "both")] + words[end:]


def _gives_values(token: Token) -> bool:
    return any(map(str.isdigit, token.text.partition("(")[2]))


def split_studies(clause: Clause) -> list[Tokens]:
    """Two studies with one result: "An x-ray of the chest and an ECG show no abnormalities"."""
    subject = clause.subject
    if not has(subject, "conjunction"):
        return []
    is_plural_subject = is_plural_verb(clause.finite_verb) or is_past(clause.finite_verb)
    if not is_plural_subject or not _is_all_clear(clause) or cued(subject, "joint", "negators", "repeats"):
        return []
    found = list(joints(subject))
    parts = cut_at(subject, found)
    if not all(parts) or not head(parts[0]).cued("studies") or any(joint.is_alternative for joint in found):
        return []
    cuts = [joint for joint, part in zip(found, parts[1:], strict=True) if head(part).cued("studies")]
    studies = cut_at(subject, cuts)
    if not cuts or not cuts[-1].conjunction or not all(map(_is_whole_study, studies[:-1], studies[1:])):
        return []
    return [clause.lead + study + agreeing(_of_each(clause), plural=is_plural(head(study))) for study in studies]


def _is_whole_study(study: Tokens, following: Tokens) -> bool:
    """Not where one site is named for two studies: "CT and MRI of the brain", "chest x-ray and CT"."""
    if has(study, "conjunction", ",") or says(study + following, "including", "other"):
        return False
    if head(study).cued("needing a site") and head(following).cued("needing a site"):
        return all(cued(one, "sites", "positions") for one in (study, following))
    return not says(study, *cues("text/tables", "specimens")) or bool(modifiers(following))


def split_subject_scope(clause: Clause) -> list[Tokens]:
    """What was examined, after the subject's noun: "Examination of the heart and lungs shows no abnormalities"."""
    subject = clause.subject
    start = index_of(subject, "preposition") + 1
    if not has(subject[start:], "conjunction") or has(subject[:start], "conjunction"):
        return []
    is_rated = head(subject).word == "sensation" and cued(clause.verb + clause.rest[:2], "essential")
    is_each = head(subject).cued("amounts", "regimens") and cued(clause.verb + clause.rest[:1], "each")
    is_rated |= is_each and not has(clause.rest, "conjunction")
    if not _is_all_clear(clause) and not (is_rated and not has(clause.rest, "finite", ",")):
        return []
    noun, closing = head(subject), subject[-1:] if subject[-1].tag == "," else []
    listed = subject[start : len(subject) - len(closing)]
    found = list(joints(listed))
    parts = cut_at(listed, found)
    is_series = [joint.conjunction for joint in found] == [""] * len(found[1:]) + ["and"]
    if not (noun.cued("examining", "surveys", "regimens", "amounts") and is_series and all(parts)) or any(
        map(trailing, parts)
    ):
        return []
    if kind_of(parts[0]) == "modifier" and (spelled := spelled_out(listed, shares_head=True)):
        parts = spelled.items
    if cued(subject, "joint") or any(kind_of(part) == "modifier" for part in parts) or _may_share_words(parts):
        return []
    article = [word for word in parts[0][:1] if word.tag == "determiner" and kind_of(parts[0]) == "site"]
    predicate = agreeing(_of_each(clause), plural=is_plural(noun))
    named = [part if part[0].tag == "determiner" else article + part for part in parts]
    # The comma before "including" is closed, even if the source forgot to.
    closing = closing or [word for word in subject[start - 2 : start - 1] if word.tag == ","]
    return [clause.lead + subject[:start] + part + closing + predicate for part in named]


def _is_all_clear(clause: Clause) -> bool:
    """Only a normal result is surely true of every part."""
    rest = without_adverbs(clause.rest[says(clause.rest[:1], "all", "both") :])
    if has(rest, "conjunction", ",", "finite") or cued(rest, "joint") or is_negated(clause.verb):
        return False
    is_clear = clause.is_copular and (cued(rest[:1], "all clear") or says(rest[:1], "within"))
    return is_clear or (clause.main_verb.cued("finding") and says(rest[:1], "no"))


def _may_share_words(parts: list[Tokens]) -> bool:
    """True of "the right arm and leg" and of "urine and blood cultures"."""
    is_sided = any(cued(modifiers(part), "positions") and not modifiers(after) for part, after in pairwise(parts))
    last = head(parts[-1])
    is_letter = any(len(part) == 1 and _is_letter(part[0]) for part in parts)
    return is_sided or is_letter or (last.cued("shared heads") and is_plural(last) and bool(modifiers(parts[-1])))


def _holds_for_each(clause: Clause, items: list[Tokens], predicate: Tokens) -> bool:
    verb = clause.finite_verb
    if verb.word == "was" or not (is_plural_verb(verb) or is_past(verb)):
        # A singular verb makes one thing of its subject: "His tetanus and diphtheria booster was given".
        are_examinations = all(head(item).cued("examining") for item in items) and _is_all_clear(clause)
        is_listed = cued(predicate[1:2], "observed") and all(map(is_finding, items))
        return are_examinations or is_listed or (items[0][0].word == "no" and cued(predicate[:4], "each"))
    if verb.cued("finding"):
        return says(clause.rest[:1], "no")
    if not any(map(is_person, items)) and _tells_state(clause):
        return True
    is_illness = is_person(items[0]) and clause.main_verb.word in ("have", "had") and not has(clause.rest[:1], "number")
    return auxiliary_kind(verb) in ("be", "have") and (is_illness or cued(predicate[:4], "each"))


def _tells_state(clause: Clause) -> bool:
    """How things are, or what became of them, is true of each. What they are or suggest may take all of them."""
    verb, rest = clause.main_verb, without_adverbs(clause.rest)
    if has(rest, "conjunction", "to") or cued(rest, "summing"):
        return False
    if clause.is_copular or verb.cued("linking"):
        return has(rest[:1], "number", "preposition") or not has(core(rest), "noun")
    return clause.is_passive or verb.classes.verb in ("persist", "resolve")


def _is_bare_site(item: Tokens) -> bool:
    return item[-1].cued("sites") and not item[-1].cued("fluids") and not is_finding(item)


def _shares_words(items: list[Tokens]) -> bool:
    """Whether a word of one subject may be another's too: "urine sodium and osmolality", "birth weight and height"."""
    specimens = cues("text/tables", "specimens")
    if says(items[0], *(specimens - {"blood"})) and not all(says(item, *specimens) for item in items):
        return True
    # "Encephalitis and antibody panels": the last word is every item's.
    last = head(items[-1])
    others = [item for item in items[:-1] if head(item).word != last.word]
    lacks_head = any(kind_of(item) in ("whole", "site", "modifier") or item[-1].word == "achilles" for item in others)
    if lacks_head and last.cued("shared heads") and (is_plural(last) or has(modifiers(items[-1]), "noun")):
        return True
    # "The genes BRAF and KRAS": the first word is.
    if any(map(is_plural, modifiers(items[0]))):
        return True
    # A bare site is a subject only among other sites: not in "liver and thyroid function".
    if any(map(_is_bare_site, items[:-1])) and kind_of(items[-1]) != "site":
        return True
    bare = [item for item in items[1:] if not modifiers(item) and item[0].tag != "determiner"]
    may_reach = len(items) == 2 or cued(modifiers(items[0]), "spreading", "narrowing", "essential", "positions")
    if all(kind_of(item) == "whole" for item in bare) and not cued(items[0], "spreading", "narrowing", "essential"):
        may_reach = False
    if cued(items[0][:2], "repeats") and not all(cued(item[:2], "repeats") for item in items):
        return True
    return bool(modifiers(items[0])) and may_reach and not all(head(item).cued("tests") for item in bare)
