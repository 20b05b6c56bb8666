"""Lists of findings, diagnoses or drugs: "She has a history of asthma, eczema, and hay fever"."""

import re
from itertools import pairwise

from convert.grammar.clauses import Clause, agreeing, cut_at, has_time, is_negated, is_plural, joints
from convert.grammar.closed_classes import auxiliary_kind
from convert.grammar.noun_phrases import (
    RELATIVES,
    core,
    ends_in_time_unit,
    head,
    is_finding,
    kind_of,
    may_name_place,
    modifiers,
    shared_tail,
    trailing,
)
from convert.grammar.rendering import with_article
from convert.grammar.tokens import Token, Tokens, cued, has, index_of, says
from convert.splitting.habits import daily_drugs, with_shared_use
from convert.splitting.items import find_items
from convert.splitting.list_starts import list_starts
from convert.splitting.negated_lists import with_negation
from convert.splitting.shared_words import spelled_out
from convert.splitting.tails import denied_setting, loses_time, occasion

_LONGEST_INVOLVED = 36
_COUNT = re.compile(r"\([nN]\s?=\s?\d+[),;]")


def split_lists(clause: Clause) -> list[Tokens]:
    if not has(clause.rest, "conjunction", ",") or _pairs_up(clause.rest) or _is_involved(clause.rest):
        return []
    # Each thing is felt in its own sense: "feels pain and constipation", "feels the baby move and kick".
    if clause.main_verb.classes.verb == "feel" and has(clause.rest[:1], "determiner"):
        return []
    clause = _as_inventory(with_shared_use(clause))
    for start in list_starts(clause):
        frame = clause.verb + clause.rest[:start]
        is_history = says(clause.subject + frame, "history")
        is_tangled = cued(frame, "joint") or has(frame, "conjunction")
        items = [] if is_tangled else distributed(frame, clause.rest[start:], is_history=is_history)
        if _cuts_companions(items) or _leaves_fetus(items) or _shares_count(items) or _has_two_durations(frame, items):
            return []
        if is_history and _is_own_history(clause, frame, items):
            return [*(_framed(clause, start, item) for item in items[:-1]), clause.head + items[-1]]
        if items and not _starts_too_late(frame, items) and not _starts_too_early(frame, items):
            return [_framed(clause, start, item) for item in items]
    return []


def _cuts_companions(items: list[Tokens]) -> bool:
    """In "a limp along with numbness and tingling of the hand", the numbness is the hand's too."""
    return any(
        re.search(r"\b(?:along|together) with\b", " ".join(token.word for token in item)) and trailing(following)
        for item, following in pairwise(items)
    )


def _leaves_fetus(items: list[Tokens]) -> bool:
    """Cut from "fluid in the fetal abdomen", "and a pericardial effusion" would be the mother's."""
    return any(says(trailing(item), "fetal") for item in items[:-1])


def _shares_count(items: list[Tokens]) -> bool:
    """In "cough (n = 9), and nausea and vomiting (n = 4)", the last count is of two items together."""
    are_counted = [any(_COUNT.search(token.text) for token in item) for item in items]
    return any(is_next and not is_counted for is_counted, is_next in pairwise(are_counted))


def _has_two_durations(frame: Tokens, items: list[Tokens]) -> bool:
    """In "a 3-day history of fever and a rash since this morning", neither duration holds for both."""
    is_dated = says(frame[-1:], "of") and any(map(ends_in_time_unit, frame[-4:]))
    return is_dated and any(has_time(shared_tail(item)) for item in items)


def _as_inventory(clause: Clause) -> Clause:
    """A history that "consists of" two operations includes each, and consists of neither."""
    verb = clause.main_verb
    is_record = head(clause.subject).cued("inventories", "records")
    if verb.classes.verb != "consist" or verb.tag != "finite" or not is_record or not says(clause.rest[:1], "of"):
        return clause
    include = verb.reworded(verb.word.replace("consisted", "included").replace("consist", "include"), "finite")
    return Clause(clause.lead, clause.subject, [*clause.verb[:-1], include], clause.rest[1:])


def _is_own_history(clause: Clause, frame: Tokens, items: list[Tokens]) -> bool:
    """In "has a history of gout, asthma, and a 30-pack-year smoking history", the last item goes on from "has"."""
    if not items or not says(frame[-2:-1], "history") or not auxiliary_kind(clause.main_verb) or is_negated(frame):
        return False
    histories = [item for item in items if says(core(item), "history")]
    return histories == items[-1:] and has(items[-1][:1], "determiner")


def _is_involved(rest: Tokens) -> bool:
    """A long list with a clause or a cause inside is cut wrongly several times as often as a plain one."""
    has_inner = has(rest, "relative", "subordinator") or says(rest, "due to", "because of", "despite")
    return has_inner and len(rest) > _LONGEST_INVOLVED


def _pairs_up(rest: Tokens) -> bool:
    """Whether "both" ties two items together: "for both pneumonia and meningitis", but not "in both legs"."""
    return any(token.word == "both" and not cued(rest[at + 1 : at + 4], "sites") for at, token in enumerate(rest))


def _starts_too_late(frame: Tokens, items: list[Tokens]) -> bool:
    """Whether the later items go on from some earlier word than the frame's last."""
    last, later = frame[-1], items[1:]
    if cued(frame[-2:-1], *RELATIVES) and any(head(item).cued(*RELATIVES) for item in later):
        # "A brother with asthma and an uncle with gout."
        return True
    names_illness = any(word.tag == "noun" and is_finding([word]) for word in frame)
    if last.word in ("with", "by", "on") and names_illness and not is_finding(items[0]):
        # "Asthma treated with albuterol and diabetes."
        return any(is_finding(item) or cued(item, "whole", "diseases") or has_time(item) for item in later)
    if last.word == "by" and frame[-2].word == "complicated" and cued(frame, "diseases"):
        return any(head(item).cued("diseases") for item in later)
    if last.cued("providing") and last.tag != "noun" and trailing(items[0]):
        # "Underwent surgery for hypertension, headaches, and palpitations."
        return any(kind_of(item) in ("whole", "local") and not head(item).cued("occasions") for item in later)
    if last.word != "of":
        return False
    if frame[-2].cued("attributes"):
        # "Normal levels of insulin and hypoglycemia", "high levels of free T3 and T4".
        is_narrowed = has(modifiers(items[0]), "adjective") and not all(map(modifiers, later))
        return is_narrowed or any(map(is_finding, later))
    if frame[-2].word == "episodes" and has(frame[-4:], "number"):
        # "Two episodes of vomiting and abdominal pain" may count the vomiting alone.
        return True
    if frame[-2].cued("time units"):
        # "A year of cough and 2 weeks of thirst", "8 days of fever and new hematuria".
        is_counted = any(head(item).cued("time units") or item[0].tag == "number" for item in later)
        return is_counted or any(item[0].word.startswith(("new", "sudden")) for item in later)
    return any(head(item).classes.singular == frame[-2].classes.singular for item in items)


def _starts_too_early(frame: Tokens, items: list[Tokens]) -> bool:
    """Whether an item holds words that govern the next: "a 2-month history of cough and fever"."""
    for item, following in pairwise(items):
        before_of = item[: next((index for index, token in enumerate(item) if token.word == "of"), 0)]
        is_stretch = any(map(ends_in_time_unit, before_of))
        is_denied = says(before_of[-1:], "history") and is_negated(frame + item) and not says(following, "history")
        # A word that was copied from the item before is not the next item's own.
        has_own_start = has(following[:1], "number", "determiner") and following[0].start > item[-1].start
        is_governed = is_stretch or is_denied or says(before_of[-1:], "onset", "episodes")
        # "An episode of slurred speech and weakness" is one event.
        is_governed |= len(items) == 2 and says(before_of[-1:], "episode") and not has(before_of, "number")
        if is_governed and not has_time(following) and not has_own_start:
            return True
    return False


def distributed(frame: Tokens, listed: Tokens, *, is_history: bool = False) -> list[Tokens]:
    """The items that follow the frame, each with its share of the list's negation, duration and article."""
    is_denied = is_negated(frame) or is_negated(listed[:1])
    if not is_denied and (items := daily_drugs(frame, listed) or _of_one_onset(frame, listed)):
        return items
    found = find_items(listed)
    if found is None and (spelled := spelled_out(listed, shares_head=is_denied)):
        return with_negation(frame, spelled, trailing(spelled.items[-1]))
    if found is None or (frame and not found.is_alternative and any(map(_is_bare_place, found.items))):
        return []
    # In "a history of asthma and diabetes for 10 years", only the diabetes has lasted that long.
    is_dated = not is_history or is_negated(frame)
    tail = shared_tail(found.items[-1]) or occasion(frame, found.items) if is_dated else []
    # "On palpation" belongs to the tenderness that it follows.
    tail = [] if says(tail[-1:], "palpation") and head(found.items[-1]).cued("of inflammation") else tail
    # "On pulmonary exam" names the system of the last item only.
    tail = (
        [] if cued(tail[-1:], "examining") and cued(tail, "positions", "sites") and trailing(found.items[-2]) else tail
    )
    # A duration suits any symptom, but maybe not "a missed period" before one.
    is_timed = bool(tail) and not cued(tail[-1:], "examining")
    if is_timed and is_finding(found.items[-1]) and any(map(_is_event, found.items[:-1])):
        return []
    if is_dated and loses_time(found.items, tail):
        return []
    if is_denied and found.is_alternative:
        tail = tail or denied_setting(found.items)
    items = with_negation(frame, found, tail)
    # An item with no time of its own has that of the next: "nausea and vomiting for a week, and fever since today".
    for index in reversed(range(len(items) - 1) if is_dated else ()):
        if has_time(items[index]):
            tail = shared_tail(items[index])
        elif not (cued(tail[-1:], "examining") and trailing(items[index])):
            items[index] = items[index] + tail
    return [_with_shared_article(item, items[0]) for item in items]


def _of_one_onset(frame: Tokens, listed: Tokens) -> list[Tokens]:
    """Symptoms that began together share their occasion: "developed nausea and sweats while on a hike"."""
    if not any(word.classes.verb in ("develop", "start", "begin") for word in frame[-2:]):
        return []
    end = index_of(listed, "subordinator", "preposition")
    tail = listed[end:]
    found = find_items(listed[:end]) if says(tail[:1], "while", "when", "during", "after") else None
    if found is None or found.is_alternative or has(tail, "conjunction", ",") or cued(tail[:3], "routines"):
        return []
    # The last words of "burning during micturition" are its own.
    if kind_of(found.items[-1]) != "whole":
        return []
    are_symptoms = all(is_finding(item) and not is_negated(item) and not trailing(item) for item in found.items)
    return [_with_shared_article(item, found.items[0]) + tail for item in found.items] if are_symptoms else []


def _is_bare_place(item: Tokens) -> bool:
    """A place is no finding, so a list with one has been misread."""
    is_place = kind_of(item) == "site" and not is_finding(item) and not head(item).cued("fluids")
    # "Nicotine gum" is no place.
    return is_place and not trailing(item) and all(map(may_name_place, modifiers(item)))


def _is_event(item: Tokens) -> bool:
    is_symptom = kind_of(item) in ("whole", "local", "site")
    return item[0].word in ("a", "an") and not is_symptom and not has_time(trailing(item))


def _framed(clause: Clause, start: int, item: Tokens) -> Tokens:
    between = clause.rest[:start]
    # The colon of "include:" goes, but not that of a complete clause.
    before_colon = (clause.verb + between)[-2:-1]
    if has(between[-1:], ":") and (has(before_colon, "finite", "preposition")):
        between = between[:-1]
    # "At the 20th percentile for height and the 10th percentile for weight".
    if has(between[-1:], "determiner") and has(item[:1], "determiner"):
        between = between[:-1]
    if clause.subject[0].word == "there" and not has(between, "noun"):
        return agreeing(clause.head, plural=is_plural(_first_noun(item))) + between + item
    if clause.is_copular and not between:
        include = "included" if clause.main_verb.word == "were" else "include"
        return [*clause.lead, *clause.subject, clause.main_verb.reworded(include, "finite"), *item]
    return clause.head + between + item


def _with_shared_article(item: Tokens, first: Tokens) -> Tokens:
    noun = head(item)
    needs_one = first[0].word in ("a", "an") and item[0].tag in ("noun", "adjective") and noun.cued("counted")
    if not needs_one or is_plural(noun) or item[0].text[:2].isupper():
        return item
    return with_article(item)


def _first_noun(item: Tokens) -> Token:
    """The head of "enlarged axillary and inguinal nodes" comes after a conjunction."""
    parts = cut_at(item, list(joints(item)))
    return next((head(part) for part in parts if part and kind_of(part) != "modifier"), item[-1])
