"""Says whose a finding is once a woman's case has moved on to her baby."""

import re
from dataclasses import replace

from convert.case import TEST_SECTIONS, Case, Fact
from convert.context.reading import Quote, Reading
from convert.grammar.noun_phrases import head
from convert.grammar.tokens import Token, Tokens, cued, has, says
from convert.text.demographics import is_child

_BIRTH = re.compile(r"\b(?:born|delivered|delivers|g[ai]ves? birth)\b")
_BABIES = ("baby", "infant", "newborn", "neonate", "boy", "girl")
_MOTHERS = ("mother", "woman", "patient", "mom")
_OF_MOTHERS = re.compile(
    r"\b(?:pregnan|prenatal|antenatal|intrapartum|postpartum|gravida|uter|fundus|cervi[xc]|placenta|perine|vagina|lochia"
    r"|bleed|hemorrhag|breast|menstrua|medical history|medication|her (?:baby|infant|newborn|child|son|daughter))"
)
_BOY = re.compile(r"\b(?:boy|male|son)\b")
_GIRL = re.compile(r"\b(?:girl|female|daughter)\b")


def name_newborn(case: Case) -> Case:
    """After "A girl is born", the "she" of "She has a short neck" would read as the woman whom the opening names."""
    if case.patient.sex != "female" or is_child(case.patient) or not _BIRTH.search(case.vignette):
        return case
    birth = _Birth()
    named = {
        fact.id: birth.named(Reading(fact, sentence, case.vignette))
        for sentence, facts in zip(case.sentences, case.facts_by_sentence(), strict=True)
        for fact in facts
        if fact.method == "rule" and fact.spans and not case.facts_given
    }
    return replace(case, facts=tuple(named.get(fact.id, fact) for fact in case.facts))


class _Birth:
    """Feed it each fact of a case in turn."""

    def __init__(self) -> None:
        self._baby: Quote | None = None
        self._is_boy = self._is_girl = False
        # Whether the story is with the baby, and not back with the mother.
        self._is_topic = self._has_left = False

    def named(self, reading: Reading) -> Fact:
        clause = reading.clause
        # Once the baby has gone home, a test is as likely to be the mother's.
        self._is_topic &= not self._has_left
        self._has_left = "discharged" in reading.words
        if clause is None or not clause.subject:
            return reading.fact
        subject, text = clause.subject, reading.fact.text
        if baby := _baby_in(subject[:5]):
            if not _is_earlier_birth(reading, subject[:3]) and not has(subject[: subject.index(baby)], "preposition"):
                self._meet(reading, baby)
                self._is_topic = self._baby is not None
            return reading.fact
        if _BIRTH.search(text) and (baby := _baby_in(clause.rest)):
            if not (reading.is_past and _is_earlier_birth(reading, clause.tokens)):
                self._meet(reading, baby)
            return reading.fact
        is_his = self._is_boy and subject[0].word in ("he", "his") and reading.is_result
        self._is_topic = is_his or (self._is_topic and not self._is_mothers(reading, subject))
        return self._with_owner(reading, subject, self._baby) if self._is_topic and self._baby else reading.fact

    def _meet(self, reading: Reading, baby: Token) -> None:
        self._is_boy |= bool(_BOY.search(reading.fact.text))
        self._is_girl |= bool(_GIRL.search(reading.fact.text))
        self._baby = self._baby or reading.quote_text(re.sub("'s$", "", baby.word))

    def _is_mothers(self, reading: Reading, subject: Tokens) -> bool:
        is_she = subject[0].word in ("she", "her")
        is_adult = reading.is_background or reading.is_care or cued(reading.tokens, "speech", "of parents")
        is_adult = is_she and (is_adult or not self._is_girl)
        is_named = any(token.word.removesuffix("'s") in _MOTHERS for token in subject)
        return is_adult or is_named or bool(_OF_MOTHERS.search(reading.fact.text.lower()))

    def _with_owner(self, reading: Reading, subject: Tokens, baby: Quote) -> Fact:
        first, name = subject[0], f"the {baby.text.lower()}"
        is_part = first.word == "the" and (head(subject).cued("sites") or "vital_signs" in reading.sections)
        if first.word in ("she", "he"):
            return reading.reworded(first.start, first.end, name, baby).fact
        if first.word in ("her", "his") or is_part:
            return reading.reworded(first.start, first.end, f"{name}'s", baby).fact
        is_tested = not reading.sections.isdisjoint(TEST_SECTIONS) and reading.is_result
        return reading.led_by(f"in {name}", baby).fact if is_tested and not _baby_in(reading.tokens) else reading.fact


def _is_earlier_birth(reading: Reading, words: Tokens) -> bool:
    return says(words, "first", "last", "previous", "previously", "second", "other") or "ago" in reading.words


def _baby_in(tokens: Tokens) -> Token | None:
    return next((token for token in tokens if token.word.removesuffix("'s") in _BABIES), None)
