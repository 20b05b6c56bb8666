"""Names what "it", "they", "the lesion" and "during this time" stand for, where only one thing fits."""

import re
from dataclasses import replace

from convert.context.pointers import Pointer, pointers_in
from convert.context.reading import Quote, Reading, mid_sentence
from convert.context.results import named_test
from convert.context.things import Thing, is_a, things_in
from convert.context.times import AMOUNT, UNIT, Moment
from convert.grammar.clauses import Clause
from convert.grammar.noun_phrases import kind_of
from convert.grammar.tokens import has, index_of, says
from convert.text.lexicon import cues

_DURATION = re.compile(
    rf"\b(?:(?:past|last) (?P<past>(?:{AMOUNT} )?{UNIT})|for (?P<for>{AMOUNT} {UNIT})"
    rf"|(?P<history>{AMOUNT}-{UNIT}) history|with (?P<with>{AMOUNT} {UNIT}) of)\b",
    re.IGNORECASE,
)
_OTHER_PERIOD = re.compile(rf"\b(?:{UNIT} ago|since|recent {UNIT}|recently|lately)\b", re.IGNORECASE)
# A fact with more of them is a tangle that is better left as it is.
_MOST_POINTERS = 3
_LONGEST_CARE = 8

# The words that take a pointer's place, and the quotes that they hold.
Wording = tuple[str, tuple[Quote, ...]]


class Memory:
    """What has been spoken of. Feed it each fact of a case in turn."""

    def __init__(self) -> None:
        # One list for each sentence so far.
        self._readings: list[list[Reading]] = []
        # The things of each fact, by sentence and place in it. Few facts are ever pointed at, so they are found late.
        self._found: dict[tuple[int, int], list[Thing]] = {}

    def start_sentence(self) -> None:
        self._readings.append([])

    def remember(self, reading: Reading) -> None:
        self._readings[-1].append(reading)

    def _things(self, *, last: int = 0, saying: str = "") -> list[list[Thing]]:
        """The things of each sentence, or of the `last` ones, or of the facts that have one word."""
        sentences: list[list[Thing]] = []
        for number in range(len(self._readings))[-last:]:
            sentences.append([])
            for at, reading in enumerate(self._readings[number]):
                if not saying or says(reading.tokens, saying):
                    if (number, at) not in self._found:
                        self._found[number, at] = list(things_in(reading))
                    sentences[-1] += self._found[number, at]
        return sentences

    @property
    def _are_people_told(self) -> bool:
        """Once "they" has meant people, it goes on meaning them."""
        subjects = (one.clause.subject for readings in self._readings for one in readings if one.clause)
        return any(says(subject, "they", "their") for subject in subjects) or any(
            one.is_subject and one.is_person and one.is_plural for things in self._things() for one in things
        )

    def resolve(self, reading: Reading, moment: Moment | None) -> Reading | None:
        """None if the fact points at something that can't be named for sure."""
        for pointer in reversed(pointers_in(reading)[:_MOST_POINTERS]):
            if wording := self._wording(pointer, reading, moment):
                start, end = pointer.tokens[0].start, pointer.noun.start + len(pointer.noun.word)
                reading = reading.reworded(start, end, wording[0], *wording[1])
            elif pointer.kind != "definite":
                return None
        return reading

    def _wording(self, pointer: Pointer, reading: Reading, moment: Moment | None) -> Wording | None:
        match pointer.kind:
            case "pronoun":
                return self._for_pronoun(pointer, reading)
            case "event":
                return self._for_event(pointer, reading)
            case "period":
                return self._for_period(reading)
            case "moment":
                return self._for_moment(pointer, reading, moment)
            case "demonstrative":
                return self._for_demonstrative(pointer, reading)
            case "findings":
                return self._for_findings(pointer, reading)
            case "likeness":
                return self._for_likeness(pointer, reading)
            case "neighbour":
                return self._for_neighbour(pointer, reading)
            case "definite":
                return self._for_noun(pointer, reading)

    def _for_pronoun(self, pointer: Pointer, reading: Reading) -> Wording | None:
        clause = reading.clause
        is_subject = bool(clause and clause.subject == pointer.tokens)
        last = next((readings[-1] for readings in reversed(self._readings[-2:]) if readings), None)
        shows = clause and is_subject and clause.main_verb.cued("finding") and not clause.is_passive
        if shows and last and (test := named_test(last)):
            return mid_sentence(test.name.text, reading.vignette), (test.name,)
        if shows and last and last.tokens and last.tokens[-1].cued("testing"):
            # In "..., so a scan was done. It showed", the earlier sentence's subject is not what showed it.
            return None
        thing = self._group() if _is_done_by_people(pointer, clause) else self._only_fit(pointer)
        if thing is None:
            return None
        words, quotes = _named(thing, reading)
        is_owner = pointer.noun.word in ("its", "their")
        return words + ("" if not is_owner else "'" if words.endswith("s") else "'s"), quotes

    def _group(self) -> Thing | None:
        """The people of "they say": the last sentence's, or else the only ones that the case has named."""
        for last in (2, 0):
            groups = [one for things in self._things(last=last) for one in things if one.is_person and one.is_plural]
            subjects = [one for one in groups if one.is_subject and not one.is_background]
            if chosen := subjects or groups:
                return chosen[-1] if len({one.noun.word for one in chosen}) == 1 else None
        return None

    def _only_fit(self, pointer: Pointer) -> Thing | None:
        """What this sentence or the last is about, or else the one thing in it that agrees with the pronoun."""
        for things in reversed(self._things(last=2)):
            fitting = [one for one in things if one.is_plural == pointer.is_plural and not one.is_aside]
            fitting = [one for one in fitting if pointer.is_plural or not one.is_person]
            if pointer.is_plural and (self._are_people_told or pointer.noun.word == "their"):
                fitting = [one for one in fitting if one.is_person or one.is_finding]
            if pointer.kind == "event" and any(not one.is_finding for one in fitting):
                return None
            topics = [one for one in fitting if one.is_subject and (one.is_finding or one.is_person)]
            if chosen := topics or [one for one in fitting if not one.is_background] or fitting:
                return chosen[-1] if len({one.noun.word for one in chosen}) == 1 and chosen[-1].is_whole else None
        return None

    def _for_event(self, pointer: Pointer, reading: Reading) -> Wording | None:
        """In "This began last week", the only finding of the sentence before."""
        clause = reading.clause
        is_course = clause and clause.main_verb.classes.verb in cues("context/references", "course")
        is_own_sentence = clause and clause.subject == pointer.tokens and not self._readings[-1]
        thing = self._only_fit(pointer) if is_course and is_own_sentence else None
        return _named(thing, reading) if thing else None

    def _for_period(self, reading: Reading) -> Wording | None:
        """The length of the illness, if the last sentence to give a time gave just that."""
        for readings in reversed(self._readings):
            found = [(one, match) for one in readings for match in _DURATION.finditer(one.fact.text)]
            if len({match[match.lastgroup or 0] for _, match in found}) == 1:
                earlier, match = found[-1]
                length = match[match.lastgroup or 0]
                # "The past 3 months" may itself have been made from "a 3-month history".
                quote = earlier.quote_text(length) or earlier.quote_text(re.sub(r" (\w+)s$", r"-\1", length))
                is_ongoing = match.lastgroup == "past" or not earlier.is_past or readings is self._readings[0]
                if quote is None or not is_ongoing or re.match(r"(?i)an? |a few", quote.text):
                    return None
                return _the_past(quote)
            if found or any(_OTHER_PERIOD.search(one.fact.text) for one in readings):
                return None
        return None

    def _for_moment(self, pointer: Pointer, reading: Reading, moment: Moment | None) -> Wording | None:
        recent = [one.sentence.span for readings in self._readings[-2:] for one in readings]
        if moment is None or pointer.tokens[0].word not in ("at", "on") or moment.direction == "stretch":
            return None
        is_recent = any(span.overlaps(moment.quote.span) for span in recent)
        return (mid_sentence(moment.quote.text, reading.vignette), (moment.quote,)) if is_recent else None

    def _for_demonstrative(self, pointer: Pointer, reading: Reading) -> Wording | None:
        if is_a(pointer.noun, "care"):
            return self._last_care(reading)
        if wording := self._for_noun(pointer, reading):
            return wording
        # After "Last year he had a rash", "these symptoms" are not those of today.
        last = self._readings[-2][-1:] if len(self._readings) > 2 else []
        # Nor can "the symptoms" stand for a list that the opening lacks.
        is_listed = (
            bool(last) and is_a(pointer.noun, "illness") and sum(one.is_finding for one in self._things(last=2)[0]) > 1
        )
        is_today = not is_listed and not any(one.is_background and one.is_past for one in last)
        is_clear = is_today if is_a(pointer.noun, "illness", "bouts") else kind_of(pointer.tokens) in ("whole", "local")
        if not is_clear or says(pointer.tokens, "same"):
            return None
        return f"the {reading.fact.text[pointer.tokens[1].start : pointer.noun.start + len(pointer.noun.word)]}", ()

    def _for_noun(self, pointer: Pointer, reading: Reading) -> Wording | None:
        """Adds the side or site with which the same noun was first named, unless it was named in two ways."""
        saying = "" if is_a(pointer.noun, "any lesion") else pointer.noun.word
        earlier = [one for things in self._things(saying=saying) for one in things]
        same = [one for one in earlier if one.noun.word == pointer.noun.word]
        if not same and is_a(pointer.noun, "any lesion"):
            same = [one for one in earlier if one.is_a("lesions") and one.is_plural == pointer.is_plural]
        if is_a(pointer.noun, "paired"):
            if reading.clause is None or says(reading.tokens, "left", "right", "it", "they"):
                return None
            same = [one for one in same if one.placing and re.match(r"(?i)(?:left|right)\b", one.placing.text)]
        telling = [one for one in same if one.placing or one.site]
        is_own = bool(same) and same[0].noun.word == pointer.noun.word
        if not telling and not (is_own and pointer.kind == "definite"):
            telling = [one for one in same if one.modifiers and (is_own or re.search(r"\d", one.modifiers.text))]
        is_bare = len(pointer.tokens) == 2 + says(pointer.tokens, "same")
        if len({_named(one, reading)[0].lower() for one in telling}) != 1 or not is_bare:
            return None
        since = earlier[earlier.index(same[-1]) + 1 :]
        if is_a(pointer.noun, "any lesion") and any(one.is_a("lesions") or _is_sited(one) for one in since):
            return None
        return _named(telling[0], reading, own_noun=is_own)

    def _for_findings(self, pointer: Pointer, reading: Reading) -> Wording | None:
        last = next((readings[-1] for readings in reversed(self._readings[-2:]) if readings), None)
        test = named_test(last) if last else None
        if test is None:
            return None
        return f"the {pointer.noun.word} of the {mid_sentence(test.name.text, reading.vignette)}", (test.name,)

    def _for_likeness(self, pointer: Pointer, reading: Reading) -> Wording | None:
        """ "A similar rash" is clear as it stands, unless it is like something that only the last sentence names."""
        noun = pointer.noun.classes.singular
        opening, last = self._readings[0], self._readings[-2]
        is_named = [any(noun in one.fact.text.lower() for one in readings) for readings in (opening, last)]
        is_examined = reading.is_result and not is_named[0]
        if is_examined or is_named == [False, True]:
            return None
        return reading.fact.text[pointer.tokens[0].start : pointer.noun.start + len(pointer.noun.word)], ()

    def _for_neighbour(self, pointer: Pointer, reading: Reading) -> Wording | None:
        """ "The skin overlying the mass", for "the overlying skin"."""
        for things in reversed(self._things(last=2)):
            if lesions := [one for one in things if one.is_a("lesions") or _is_sited(one)]:
                words, quotes = _named(lesions[-1], reading)
                is_only = len({one.noun.word for one in lesions}) == 1
                return (f"the {pointer.noun.text} {pointer.tokens[1].text} {words}", quotes) if is_only else None
        return None

    def _last_care(self, reading: Reading) -> Wording | None:
        """ "Fluids and oxygen", of "Fluids and oxygen are given" or "He is treated with fluids and oxygen"."""
        last = self._readings[-2:][0]
        if not last or not all(one.is_care and one.clause and one.clause.is_passive for one in last):
            return None
        quotes = []
        for one in last:
            assert one.clause
            given = one.clause.rest if one.is_about_person else one.clause.subject
            given = given[1:] if has(given[:1], "preposition") else given
            if says(given[:1], "a", "an"):
                return None
            quotes.append(one.quote(given[: index_of(given, "relative", "subordinator")][: _LONGEST_CARE + 1]))
        known = tuple(quote for quote in quotes if quote and len(quote.text.split()) <= _LONGEST_CARE)
        if len(known) < len(quotes) or (reading.clause and reading.clause.subject[0].word in ("this", "these")):
            return None
        *others, final = (mid_sentence(quote.text, reading.vignette) for quote in known)
        return " and ".join(filter(None, [", ".join(others), final])), known


def _is_sited(thing: Thing) -> bool:
    return thing.is_finding and bool(thing.site)


def _is_done_by_people(pointer: Pointer, clause: Clause | None) -> bool:
    """As in "they say" and "they applied a toxin". Findings mostly are something, or do something to nobody."""
    if clause is None or clause.subject != pointer.tokens or clause.is_passive or not pointer.is_plural:
        return False
    verb = clause.main_verb
    if verb.classes.verb in cues("context/references", "course", "of findings") or clause.is_copular:
        return False
    has_object = has(clause.rest[:1], "noun", "determiner", "adjective", "number", "relative", "subordinator")
    return has_object or verb.cued("speech", "opinion", "personal", "perceiving", "narrated")


def _the_past(length: Quote) -> Wording:
    """ "The past 6 weeks" for "6-week", and "the past week" for "1 week"."""
    unit = re.split("[ -]", length.text)[-1]
    amount = length.text.removesuffix(unit)[:-1]
    if amount.lower() in ("", "1", "one"):
        return f"the past {unit}", (Quote(unit, replace(length.span, start=length.span.end - len(unit))),)
    return f"the past {amount} {unit.removesuffix('s')}s", (length,)


def _named(thing: Thing, reading: Reading, *, own_noun: bool = False) -> Wording:
    """With `own_noun`, the fact has the noun already, and only the words around it are carried."""
    is_placed = thing.is_finding and (thing.placing or thing.site)
    modifiers = thing.placing if is_placed else thing.modifiers
    start = thing.name.span.end - len(thing.noun.text)
    noun = Quote(thing.noun.text, replace(thing.name.span, start=start))
    parts = [quote for quote in (modifiers, noun, thing.site) if quote]
    words = mid_sentence(" ".join(quote.text for quote in parts), reading.vignette)
    return f"the {words}", tuple(quote for quote in parts if quote is not noun or not own_noun)
