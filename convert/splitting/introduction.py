"""The sentence that introduces the patient: "A 54-year-old man with asthma comes to the clinic because of a cough"."""

import re
from dataclasses import dataclass
from itertools import pairwise

from convert.case import Demographics
from convert.grammar.clauses import Clause, has_time, is_past, joints, parse_clause, trimmed
from convert.grammar.closed_classes import auxiliary_kind, is_usual_verb
from convert.grammar.noun_phrases import RELATIVES, core
from convert.grammar.rendering import with_article
from convert.grammar.tokens import Tokens, cued, has, index_of, says, supplied
from convert.grammar.word_classes import finite_form
from convert.splitting.report_frames import cut_report_frame
from convert.splitting.visits import Arrival, find_visit
from convert.text.demographics import find_demographics

_AGE_END = re.compile(r"(?:^|[-–\d])(?:old|yo|y/o|y\.o\.?)$")
_AGE_START = re.compile(r"\d|.*[-–].*[-–]old$")
_OBSTETRIC = re.compile(r"g\d+p\d|gravida|para$|p\d")
_AGE_WORD = re.compile(r"\d|old\b|newborn|neonate")
_ARTICLES = ("a", "an", "this", "the")
_PERSON = ("female", "male", "neutral")
_AFTER_BE = ("at", "of", "from", "on", "in", "known", "status post")
_LONGEST_AGE = 6


@dataclass(frozen=True)
class Introduction:
    # "We report the case of"
    frame: Tokens
    clause: Clause
    # "A 54-year-old homeless man"
    person: Tokens
    # "with asthma"
    background: Tokens
    visit: Arrival | None

    @property
    def age_and_sex(self) -> Tokens:
        """Only "a 54-year-old man" or "an infant"; nothing where the phrase has no such noun."""
        age = _age_words(self.person)
        nouns = [token for token in self.person if token.cued(*_PERSON)]
        nouns = [token for token in nouns if token.word != "patient"] if len(nouns) > 1 else nouns
        age = age or [token for token in self.person if token.word in ("young", "elderly", "middle-aged", "teenage")]
        return with_article(age + nouns, self.person[0]) if nouns else []


def is_plain_introduction(introduction: Introduction) -> bool:
    """Whether each part of a report's first sentence has a shape that `split_introduction` knows."""
    person, clause = introduction.person, introduction.clause
    # "The patient, a 40-year-old man, ...", "a teenager, outwardly female, ...", "a boy 4th born to ...".
    is_apposed = any(first.cued(*_PERSON) and second.tag == "," for first, second in pairwise(person))
    is_cut_short = person[-1].word[:1].isdigit() and not person[-1].word.endswith("old")
    # "A woman normal weight" has a background that no verb can be put before.
    is_loose = any(map(_is_loose, _parts(introduction)))
    # "Was admitted for a week due to ..." gives no reason with "for".
    reason = introduction.visit.reason if introduction.visit else []
    is_stay = says(reason[:1], "for") and has_time(reason[1:4]) and says(reason[2:6], "due to", "because of")
    # In "who can't walk unaided visited us", the adverb may end the background.
    is_unclear = has(introduction.background[-1:], "base") and has(clause.verb[:1], "adverb")
    return not (is_apposed or is_cut_short or is_loose or is_stay or is_unclear or _may_be_participle(clause))


def _is_loose(part: Tokens) -> bool:
    # "Had" can't stand before the second half of "with gout and treated with steroids".
    later = (part[joint.end :] for joint in joints(part))
    if any(words[0].can_be("participle") and has(words[1:2], "preposition") for words in later):
        return True
    if part[0].tag == "preposition":
        return part[0].word not in ("with", "without", *_AFTER_BE)
    is_phrase = has(part[:1], "noun", "adjective", "number", "adverb") and has(core(part), "noun")
    return is_phrase and not _OBSTETRIC.match(part[0].word)


def _may_be_participle(clause: Clause) -> bool:
    """Whether the verb may only describe, as in "A man diagnosed with gout was referred"."""
    verb = clause.finite_verb
    is_sure = auxiliary_kind(verb) or is_usual_verb(verb) or verb.cued("arriving", "suffering", "intransitive")
    return verb.can_be("participle") and not is_sure and has(clause.rest[:1], "preposition", "to")


def find_introduction(tokens: Tokens, patient: Demographics) -> Introduction | None:
    frame, sentence = cut_report_frame(tokens)
    clause = parse_clause(sentence)
    if clause is None or not (clause.subject[0].word in _ARTICLES or clause.subject[0].word[:1].isdigit()):
        return None
    end = _person_end(clause.subject)
    person, background = _with_late_noun(clause.subject[:end], clause.subject[end:])
    is_someone = says(person[:1], "a", "an") and person[-1].cued(*_PERSON)
    if not (is_someone or any(map(_AGE_WORD.search, (token.word for token in person)))) or says(background[:1], "and"):
        return None
    named = find_demographics(" ".join(token.text for token in person))
    if named.age != patient.age or named.sex not in (None, patient.sex) or not (named.age or is_someone):
        return None
    return Introduction(frame, clause, person, trimmed(background), find_visit(clause))


def _person_end(subject: Tokens) -> int:
    limit = index_of(subject, "preposition", "relative", "subordinator")
    nouns = [index for index in range(limit) if subject[index].cued(*_PERSON)]
    ages = [index for index in range(limit) if _AGE_END.search(subject[index].word)]
    end = nouns[-1] + 1 if nouns else min(ages[0] + 1 if ages else 2, limit)
    # "A 19-year-old female college student".
    while end < limit and subject[end].tag in ("noun", "adjective") and not subject[end].can_be("participle"):
        opens_background = _OBSTETRIC.match(subject[end].word) or (subject[end].tag == "adjective" and end + 1 == limit)
        is_parity = _OBSTETRIC.match(subject[end].word) and has(subject[end + 1 : end + 2], "number")
        if (nouns and opens_background) or is_parity:
            break
        end += 1
    return max(end, 1)


def _with_late_noun(person: Tokens, background: Tokens) -> tuple[Tokens, Tokens]:
    """The "woman" of "a G2P1 at 30 weeks' gestation woman" belongs to the person, and not to the background."""
    for at, (before, token) in enumerate(pairwise(background), start=1):
        if token.cued("female") and before.word == "gestation" and not cued(person, *_PERSON):
            return [*person, token], background[:at] + background[at + 1 :]
    return person, background


def _age_words(person: Tokens) -> Tokens:
    last = next((index for index, token in enumerate(person) if _AGE_END.search(token.word)), -1)
    for first in range(last, max(-1, last - _LONGEST_AGE), -1):
        if _AGE_START.match(person[first].word) or person[first].tag == "number":
            return person[first : last + 1]
    return []


def split_introduction(introduction: Introduction, pronoun: Tokens) -> list[Tokens]:
    """Who the patient is, their background, the visit and its reason, each as a sentence of its own."""
    clause, visit = introduction.clause, introduction.visit
    basics = introduction.age_and_sex or introduction.person
    if says(basics[:1], "this") and basics[1:]:
        basics = with_article(basics[1:], basics[0])
    was = is_past(clause.finite_verb)
    frame = introduction.frame
    if not frame or frame[-1].tag == ",":
        frame = [supplied("The", "determiner"), supplied("patient", "noun"), supplied("is", "finite")]
    pieces = [] if [token.word for token in basics] == ["a", "patient"] else [frame + basics]
    predicates = [*_description(introduction), *(_as_predicate(part, basics, was=was) for part in _parts(introduction))]
    pieces += [pronoun + predicate for predicate in predicates]
    # "Is admitted with pneumonia and started on antibiotics" needs its "is".
    if visit is None or not visit.reason or _goes_on_passively(clause, visit.reason):
        return [*pieces, clause.lead + pronoun + clause.verb + clause.rest]
    if len(visit.arrival) > len(clause.verb):
        return [*pieces, clause.lead + pronoun + visit.arrival, _reason(visit, pronoun, was=was)]
    if clause.main_verb.classes.verb in ("present", "come"):
        adverbs = clause.verb[: index_of(clause.verb, "finite")]
        return [*pieces, clause.lead + _reason(visit, pronoun + adverbs, was=was)]
    # "She is referred" would say nothing on its own.
    return [*pieces, clause.lead + pronoun + clause.verb + clause.rest]


def _goes_on_passively(clause: Clause, reason: Tokens) -> bool:
    verbs = [verb for joint, verb in pairwise(reason) if joint.tag == "conjunction" and verb.tag == "participle"]
    return clause.is_passive and cued(verbs, "care")


def _description(introduction: Introduction) -> list[Tokens]:
    """What the phrase says besides age and sex: "is a homeless man"."""
    person, basics = introduction.person, introduction.age_and_sex
    words = [token for token in person[has(person[:1], "determiner") :] if token.tag != ","]
    if not basics or all(token in basics or token.tag == "determiner" or token.word == "patient" for token in words):
        return []
    age = _age_words(person)
    return [[supplied("is", "finite"), *with_article([token for token in words if token not in age])]]


def _parts(introduction: Introduction) -> list[Tokens]:
    """The background cut before each "who", "with" or "at" that starts on another matter."""
    background = introduction.background
    starts = [0]
    for index, token in enumerate(background[1:], start=1):
        follows_parity = _OBSTETRIC.match(background[starts[-1]].word)
        is_new = background[index - 1].word in (",", "and", "gestation") or follows_parity
        # "With gout and on allopurinol", but not "with pain on rising and on walking".
        is_treated = token.word == "on" and background[index - 1].word == "and" and not says(background[:index], "on")
        opens = token.word == "who" or is_treated or (token.word in ("with", "at", "from") and is_new)
        if opens and not has(background[:index], "finite") and not cued(background[:index], *RELATIVES):
            starts.append(index)
    parts = [trimmed(background[start:end]) for start, end in zip(starts, [*starts[1:], len(background)], strict=True)]
    return [part for part in parts if part]


def _as_predicate(part: Tokens, basics: Tokens, *, was: bool) -> Tokens:
    be = supplied("was" if was else "is", "finite")
    first = next((token for token in part if token.tag != "adverb"), part[0])
    have = "had" if was else "has"
    if part[0].word == "without" and part[1:]:
        lacking = part[1 + says(part[1:2], "a", "an", "any") :]
        return [supplied(have, "finite"), part[0].reworded("no", "determiner"), *lacking]
    if part[0].word == "weighing":
        return [part[0].reworded("weighed" if was else "weighs", "finite"), *part[1:]]
    if part[0].word == "with" and part[1:]:
        return [part[0].reworded(have, "finite"), *part[1:]]
    if part[0].word in ("who", "that") and has([token for token in part[1:] if token.tag != "adverb"][:1], "finite"):
        return part[1:]
    if first.word == "at" and part[-1].word == "pregnant":
        return [be, *part[1:]]
    if first.word == "born" or (first.can_be("participle") and first.cued("care")):
        return [supplied("was", "finite"), *part]
    if _OBSTETRIC.match(first.word) or first.word in _AFTER_BE:
        return [be, *part]
    is_state = part[-1].tag == "adjective" and not has(part, "noun", "preposition")
    return [be, *part] if is_state or first.tag in ("gerund", "determiner") else [be, *with_article(basics[-1:]), *part]


def _reason(visit: Arrival, pronoun: Tokens, *, was: bool) -> Tokens:
    marker, *rest = visit.reason
    if marker.word == "because" and parse_clause(rest):
        return rest
    if marker.cued("complaining"):
        return [*pronoun, marker.reworded(finite_form(marker.classes.verb, past=was), "finite"), *rest]
    verb = "presented" if was else "presents"
    presents = visit.arrival[0].reworded(verb, "finite") if len(visit.arrival) == 1 else supplied(verb, "finite")
    if marker.cued("complaint") and rest[0].tag != "gerund":
        marker = marker.reworded("with", "preposition")
    return [*pronoun, presents, marker, *rest]
