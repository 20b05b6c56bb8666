"""Reads whom each word of a passage is about."""

from functools import cache
from itertools import takewhile

from convert.case import Sex
from convert.text.lexicon import cues
from convert.verification.passage import NOUN_SEX, PRONOUN_SEX, Passage, Segment
from convert.verification.words import CLAUSE_BREAKS, Term, key_of, keys

PATIENT = "patient"
FAMILY = key_of("family")


@cache
def other_people() -> frozenset[str]:
    return keys("text/people", "female relatives", "male relatives", "kin", "companions") - {key_of("child")}


class People:
    """Whom each word of a passage is about: the patient, somebody else by their key, or nobody that it names."""

    def __init__(self, passage: Passage, before: "People | None" = None) -> None:
        self.passage = passage
        self.owners: dict[int, str] = {}
        self.sex: Sex | None = (before.sex if before else None) or _patient_sex(passage)
        self.last_other: str | None = before.last_other if before else None
        owner = None
        sentence = 0
        for segment in passage.segments:
            owner = self._read(segment, owner if segment.sentence == sentence else None)
            sentence = segment.sentence

    def _read(self, segment: Segment, owner: str | None) -> str | None:
        words = self.passage.words
        has_no_subject = words[segment.start].text in cues("verification/words", "verbs")
        # A verb alone goes on with the subject before it, which "a family history" is not.
        if owner == FAMILY if has_no_subject else not CLAUSE_BREAKS.isdisjoint(segment.openers):
            owner = None
        in_subject = True
        for at in range(segment.start, segment.end):
            word = words[at]
            if word.key in other_people() and word.role == "word":
                self.last_other = word.key
                owner = self._named(at, segment, owner, in_subject)
                continue
            if word.text in ("he", "she") or (word.text == PATIENT and in_subject):
                # "His father had gallstones, for which he had surgery"
                goes_on = owner and at > segment.start and PRONOUN_SEX.get(word.text, "") == sex_of(owner)
                owner = owner if goes_on else self._referent(word, owner)
            elif owner and self._releases(at, segment, owner):
                owner = None
            elif in_subject and word.key in NOUN_SEX and owner is None:
                owner = PATIENT
            in_subject = in_subject and word.text not in _ends_subject() and word.role != "frame"
            if owner and at in self.passage.segment_at:
                self.owners[at] = owner
        return owner

    def _releases(self, at: int, segment: Segment, owner: str) -> bool:
        """Whether what follows this word may be about anybody."""
        words = self.passage.words
        text = words[at].text
        if text == "who":
            return owner not in [word.key for word in words[max(0, at - 2) : at]]
        if text in ("born", "delivered") or (text in ("his", "her", "the") and at == segment.start):
            return True
        is_report = words[at].key in keys("verification/words", "reporting") and not _is_own_act(words, at)
        return owner != PATIENT and (is_report or (text == ")" and self._named_in_brackets(at)))

    def _named_in_brackets(self, closing: int) -> bool:
        inside = takewhile(lambda word: word.text != "(", reversed(self.passage.words[max(0, closing - 30) : closing]))
        return any(word.key in other_people() for word in inside)

    def _named(self, at: int, segment: Segment, owner: str | None, in_subject: bool) -> str | None:
        """The owner of the words after a mention of somebody else."""
        words = self.passage.words
        if words[at].key == FAMILY:
            # In "no medical or family history", what follows is about both.
            is_joint = (
                at == segment.start and segment.openers[-1:] in (("and",), ("or",)) and words[at - 2].role == "label"
            )
            return FAMILY if not is_joint and any(word.text == "history" for word in words[at + 1 : at + 3]) else None
        if self._may_be_patient(at):
            return None
        lead = {word.text for word in words[max(segment.start, at - 3) : at]}
        if lead & cues("text/words", "prepositions") == {"in"}:
            # "Diabetes in her father", and "in her father and paternal aunt"
            after = words[at + 1 : at + 4]
            is_shared = [word.text for word in after[:1]] == ["and"] and any(
                word.key in other_people() for word in after
            )
            for place in range(max(segment.start, at - 12), at):
                if place in self.passage.segment_at:
                    self.owners[place] = FAMILY if is_shared else words[at].key
            return None
        if in_subject and segment.openers[-1:] not in (("and",), ("or",)):
            return words[at].key
        has_verb = any(word.text in cues("verification/words", "verbs") for word in words[at + 1 : at + 2])
        if has_verb and (
            words[segment.start - 2].key not in other_people()
            if in_subject
            else lead.isdisjoint(cues("text/words", "prepositions"))
        ):
            return words[at].key
        if owner == PATIENT and _is_escort(words, at):
            return owner
        # "To a G2P2 36-year-old mother": the words just before may describe her.
        for place in range(max(segment.start, at - 8), at):
            self.owners.pop(place, None)
        return (
            words[at].key if [word.text for word in words[at + 1 : at + 3] if word.text != ","][:1] == ["who"] else None
        )

    def _may_be_patient(self, at: int) -> bool:
        """Whether "her husband" may be the male patient, or "the mother" the woman that the record opens with."""
        words = self.passage.words
        if not at or sex_of(words[at].key) != self.sex or self.sex is None:
            return False
        if words[at].text in ("husband", "wife", "son", "daughter"):
            return PRONOUN_SEX.get(words[at - 1].text, self.sex) != self.sex
        first = next(
            (word.text for word in words[:12] if word.key in NOUN_SEX or word.text in ("newborn", "infant")), ""
        )
        return words[at - 1].text == "the" and first in ("man", "woman")

    def _referent(self, word: Term, owner: str | None) -> str | None:
        if word.text == PATIENT:
            return PATIENT
        sex = PRONOUN_SEX[word.text]
        if self.last_other is None or sex_of(self.last_other) not in (sex, None):
            return PATIENT if self.sex in (sex, None) else None
        if self.sex not in (sex, None):
            return self.last_other
        return PATIENT if self.last_other == FAMILY or owner == PATIENT else None


@cache
def _ends_subject() -> frozenset[str]:
    return cues("text/words", "prepositions", "subordinators") | cues("verification/words", "verbs") | {"he", "she"}


def _is_own_act(words: list[Term], at: int) -> bool:
    """Whether a relative "takes insulin" or "was found to have", as against "takes him" or "found him"."""
    if words[at].text in ("takes", "took", "taking", "take"):
        return not any(word.text in ("him", "her", PATIENT, "child", "them") for word in words[at + 1 : at + 3])
    return words[at].text in ("found", "noted") and words[at - 1].text in cues("text/words", "be")


def _is_escort(words: list[Term], at: int) -> bool:
    """Whether they only bring the patient: "brought by his mother because of a fever"."""
    following = words[at + 1].text if at + 1 < len(words) else ""
    return following in ("because", "for", "with", "due") and any(w.text == "by" for w in words[max(0, at - 3) : at])


def sex_of(key: str) -> Sex | None:
    if key in keys("text/people", "female relatives"):
        return "female"
    return "male" if key in keys("text/people", "male relatives") else None


def _patient_sex(passage: Passage) -> Sex | None:
    words = passage.words
    for at, word in enumerate(words):
        if word.key in NOUN_SEX:
            return NOUN_SEX[word.key]
        if word.text in ("his", "her") and at + 1 < len(words) and words[at + 1].key in other_people():
            return PRONOUN_SEX[word.text]
    return None
