"""What a case has spoken of so far, and which of those things a pronoun can stand for."""

from convert.case import Demographics
from convert.context.pointers import Pointer
from convert.context.reading import Quote, Reading
from convert.context.things import Thing, brings_in, is_many, names_other, things_in
from convert.grammar.tokens import Token, Tokens, says
from convert.text.demographics import is_child


class Memory:
    """What has been spoken of. Feed it each fact of a case in turn."""

    def __init__(self, patient: Demographics, *, names_care: bool) -> None:
        self.patient = patient
        # In a case report, the name of the operation or the drug would give the diagnosis away.
        self.names_care = names_care
        # One list for each sentence so far; the last is the one being read.
        self.sentences: list[list[Reading]] = []
        # The things of each fact, by sentence and place in it. Few facts are ever pointed at, so they are found late.
        self._found: dict[tuple[int, int], list[Thing]] = {}

    def restart_sentence(self) -> None:
        self.sentences[-1] = []
        self._found = {place: things for place, things in self._found.items() if place[0] < len(self.sentences) - 1}

    @property
    def last_fact(self) -> Reading | None:
        """Of this sentence, or else of the one before."""
        return next((readings[-1] for readings in reversed(self.sentences[-2:]) if readings), None)

    def things(self, *, last: int = 0, saying: str = "") -> list[list[Thing]]:
        """The things of each sentence, or of the `last` ones, or of the facts that have one word."""
        sentences: list[list[Thing]] = []
        for number in range(len(self.sentences))[-last:]:
            sentences.append([])
            for at, reading in enumerate(self.sentences[number]):
                if not saying or (saying in reading.fact.text.lower() and says(reading.tokens, saying)):
                    if (number, at) not in self._found:
                        self._found[number, at] = list(things_in(reading))
                    sentences[-1] += self._found[number, at]
        return sentences

    def first_to_name(self, noun: Token) -> int | None:
        """The number of the sentence that brought the thing in, as "a rash" does and "the rash" doesn't."""
        told = (number for number, readings in enumerate(self.sentences) for one in readings if brings_in(one, noun))
        return next(told, None)

    def is_of_complaint(self, bouts: Token) -> bool:
        """Whether "the episodes" are those that the case began with, and not the last sentence's."""
        told = self.first_to_name(bouts)
        first, *later = self.things()[:-1]
        known = {one.noun.word for one in first}
        brings_in_more = bool(later) and any(one.is_finding and one.noun.word not in known for one in later[-1])
        return told == 0 or (told is None and not brings_in_more)

    def others(self) -> list[tuple[int, Quote]]:
        """Each mention of somebody who may be of the other sex than the patient, with the number of its sentence."""
        return [
            (number, quote)
            for number, readings in enumerate(self.sentences)
            for one in readings
            for at, word in enumerate(one.tokens)
            if names_other(word, self.patient.sex) and not (word.cued("clinicians", "neutral") or is_many(word))
            if not self._may_be_patient(one.tokens[: at + 1], is_introduction=not number)
            if (quote := one.quote_text(word.word.removesuffix("'s")))
        ]

    def _may_be_patient(self, words: Tokens, *, is_introduction: bool) -> bool:
        """Whether the last word may: a child is somebody's "son", or "4-year-old brother"."""
        has_age = any(word.word.endswith("-old") for word in words[-3:])
        return (is_introduction and has_age) or (is_child(self.patient) and says(words[-1:], "son", "daughter"))

    def group(self) -> Thing | None:
        """The people of "they say": the last sentence's, or else the only ones that the case has named."""
        if any(says(one.tokens, "husband", "wife", "partner") for one in self.sentences[-2]):
            return None
        for last in (2, 0):
            groups = [one for things in self.things(last=last) for one in things if one.is_person and is_many(one.noun)]
            if groups:
                return groups[-1] if len({one.noun.word for one in groups}) == 1 else None
        return None

    def only_fit(self, pointer: Pointer) -> Thing | None:
        """What this sentence or the last is about, or else the one thing in it that agrees with the pronoun."""
        for things in reversed(self.things(last=2)):
            fitting = [one for one in things if is_many(one.noun) == pointer.is_plural and not one.is_aside]
            fitting = [one for one in fitting if pointer.is_plural or not one.is_person]
            if pointer.noun.word == "their":
                fitting = [one for one in fitting if one.is_person]
            topics = [one for one in fitting if one.is_subject and (one.is_finding or one.is_person)]
            if chosen := topics or [one for one in fitting if not one.is_background] or fitting:
                # A case is about its findings and its people. "It" is seldom the drug that happens to be named last.
                is_likely = chosen[-1].is_finding or chosen[-1].is_subject
                is_only = len({one.noun.word for one in chosen}) == 1
                return chosen[-1] if is_only and chosen[-1].is_whole and (is_likely or chosen[-1].is_person) else None
        return None
