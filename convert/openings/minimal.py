"""Writes the minimal opening: the patient's age and sex, and the complaint or the reason for the visit.

Where the complaint can't safely follow "presents with", the opening quotes the source's own sentences: those that
tell it (`quoting.py`), or all of the first ones (`passage.py`).
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import takewhile

from convert.case import WORK_UP_SECTIONS, Case, Demographics
from convert.grammar.clauses import Clause, parse_clause, without_adverbs
from convert.grammar.noun_phrases import OTHER_PEOPLE
from convert.grammar.rendering import render, with_article
from convert.grammar.tokens import Tokens, cued, has, index_of, says
from convert.openings.complaints import (
    LONGEST,
    from_note,
    from_reason,
    from_statement,
    in_one_tense,
    is_symptom,
    is_vague,
    labelled_complaint,
    presents_with,
    supplied_words,
    symptoms_named,
)
from convert.openings.lines import HISTORY, EarlySentence, first_lines, first_sequel, lines_of
from convert.openings.passage import first_passage, turns_after
from convert.openings.pronouns import names_everyone, naming_escort
from convert.openings.quoting import Phrasing, told_in_full
from convert.openings.trimming import first_thought
from convert.openings.trouble import (
    has_trouble,
    is_unspecific,
    names_complaint,
    names_symptom,
    states_complaint,
    tells_trouble,
)
from convert.openings.visits import (
    is_occasion,
    is_planned,
    the_patient,
    visits_in,
)
from convert.splitting.introduction import find_introduction
from convert.splitting.visits import Arrival
from convert.text.demographics import age_in, describe_person, is_child

# After an accident or a bare visit, what is told further on than this is not why the patient came.
_NEXT_SENTENCES = 2
# A report may go through the whole background first.
_NEXT_IN_REPORT = 5
# As in "We report a girl with ..." and "This is the case of a girl with ...".
_AUTHORS = ("we", "this", "herein", "here")
_LONGEST_ILLNESS = 12
# The patient is introduced within so many sentences.
_SCENE = 8
_SCENE_IN_REPORT = 3
_OWN_AGE = re.compile(r"\bI(?: am|['’]m) (?:an? )?\d")
_BIRTH = ("born", "delivered", "delivers", "birth")


def openings(case: Case) -> Iterator[str]:
    """Every opening that states a complaint, the best first. The caller takes the first that leaks nothing."""
    all_lines = lines_of(case)
    lines, sequel = first_lines(case, all_lines), first_sequel(case, all_lines)
    if not lines:
        return
    story = _Story(lines, case.patient, is_report=case.report is not None)
    for wording in story.wordings_by_complaint() if case.report else story.wordings():
        for told in [wording.going_on(sequel), wording] if sequel else [wording]:
            sentences = told_in_full(told, all_lines)
            if sentences and names_everyone([token for sentence in sentences for token in sentence], case.patient):
                yield " ".join(_worded(sentence, case.patient) for sentence in sentences)


class _Story:
    """The first sentences of a record, and the ways in which an opening can tell them."""

    def __init__(self, lines: Sequence[EarlySentence], patient: Demographics, *, is_report: bool) -> None:
        self.patient = patient
        self.is_report = is_report
        self.lines = lines
        self.start = self._start()
        self.first = lines[self.start].tokens
        self.introduction = find_introduction(self.first, patient)
        named = self.introduction.age_and_sex if self.introduction else []
        is_whole = self._introduces(named) or patient.age is None
        self.person = named if named and is_whole and "(" not in render(named) else _plain_person(patient)
        self.visit = self.introduction.visit if self.introduction else next(visits_in(self.first), None)

    def _start(self) -> int:
        """Titles and other sentences may set the scene before the one that gives the age."""
        if self.patient.age is None or self._introduces(self.lines[0].tokens):
            return 0
        for at, line in enumerate(self.lines[: _SCENE_IN_REPORT if self.is_report else _SCENE]):
            if self._introduces(line.tokens):
                # Patients who tell their own story give their age in passing.
                return 0 if _OWN_AGE.search(render(line.tokens)) else at
        return 0

    @cached_property
    def who(self) -> Tokens:
        return supplied_words(bare_opening(self.patient).removesuffix("."))

    @cached_property
    def _clause(self) -> Clause | None:
        return self.introduction.clause if self.introduction else parse_clause(self.first)

    def _introduces(self, tokens: Tokens) -> bool:
        return bool(tokens and self.patient.age) and age_in(render(tokens)) == self.patient.age

    def wordings_by_complaint(self) -> Iterator[Phrasing]:
        """A report is written about something wrong, so a wording that tells no symptom gains a sentence that does."""
        for wording in self.wordings():
            if not any(map(states_complaint, wording.sentences)):
                yield from self._presenting([*self._symptoms, *self._named_symptoms])
                yield from self._with_complaint(wording.first)
            elif not any(map(names_symptom, wording.sentences)):
                near = self.lines[self.start + 1 :][:_NEXT_IN_REPORT]
                yield from (wording.going_on(line) for line in near if line.tells_own_symptom)
            yield wording

    def _with_complaint(self, first: Tokens) -> Iterator[Phrasing]:
        """What the patient comes with is preferred to what is found. A result that is told late may be the answer."""
        later = self.lines[self.start + 1 :]
        near = later[:_NEXT_IN_REPORT]
        told = [line for line in near if line.complaints_at_visit]
        told += [line for line in later if line.tells_symptom(is_told_in_past=True)]
        told += [line for line in near if line.tells_turn and not line.is_in("past_history")]
        told += [line for line in near if line.tells_result]
        return (Phrasing(first, (line,)) for line in told if states_complaint(line.quoted))

    def wordings(self) -> Iterator[Phrasing]:
        yield from self._from_notes()
        later = self.lines[self.start + 1 :]
        yield from self._in_own_words(later)
        yield from self._instead_of_first(later)
        yield from self._from_first()
        yield from self._from_next(later[:_NEXT_SENTENCES])
        if says(self.first[:1], *_AUTHORS):
            yield from self._presenting(self._symptoms)
        yield from self._presenting(self._named_symptoms if self.is_report else [])
        for at in range(self.start + 1, len(self.lines)):
            yield from self._from_later(at)
        if not says(self._own_first, *_BIRTH):
            yield from self._quoting([line for line in later[:_NEXT_SENTENCES] if line.tells_turn])
        if self._tells_event:
            yield from self._quoting([line for line in later if line.tells_turn])
            yield Phrasing(self._own_first)
        yield from self._last_resorts(later)
        if all(line.can_follow([self.first]) for line in later[:1]):
            # The first sentence may have named the answer.
            passages = [*self._passage, *self._verbatim(first_passage(later))]
            yield from (one for one in passages if any(map(names_symptom, one.sentences)))

    def _from_next(self, near: Sequence[EarlySentence]) -> Iterator[Phrasing]:
        """Whatever is told next is why the patient came, though it names no symptom and a later sentence does."""
        news = [] if self.is_report else [line for line in near if line.tells_news]
        if news and news[0] is near[0] and news[0].is_verbless:
            yield from self._passage
        # An illness that is over, as in "He had an ear infection in May", doesn't come before it.
        is_named = any(line.tells_symptom(is_told_in_past=False) for line in near)
        if self.visit and not is_named and not any(line.tells_complaint for line in news[:1]):
            yield from self._quoting(news)

    def _from_notes(self) -> Iterator[Phrasing]:
        for line in self.lines:
            yield from self._presenting(from_note(line.note))
            if not line.has_withheld and (labelled := labelled_complaint(line.note)):
                yield Phrasing(self.who, verbatim=(labelled,))

    def _in_own_words(self, later: Sequence[EarlySentence]) -> Iterator[Phrasing]:
        """For a case that doesn't start as "A 54-year-old man has ..." does, or whose point is its second sentence."""
        if self.is_report:
            return
        if not self.introduction:
            yield from self._presenting(self._stated_complaints)
            if not any(names_symptom(sentence) for one in self._passage for sentence in one.sentences):
                yield from self._presenting([one for line in later for one in line.complaints_at_visit])
        if not self.introduction or (later and not self.visit and turns_after(self.first, later[0].tokens)):
            yield from self._passage

    @property
    def _stated_complaints(self) -> list[Tokens]:
        reasons = [naming_escort(one.reason, one.arrival, self.patient) for one in visits_in(self.first) if one.reason]
        return [in_one_tense(one) for reason in reasons for one in from_reason(reason) if not is_occasion(one)]

    @cached_property
    def _passage(self) -> list[Phrasing]:
        scene = [line for line in self.lines[: self.start] if line.is_prose and names_symptom(line.tokens)]
        before = [] if names_symptom(self.first) else scene[:1]
        # After it, "She is 88 and lives alone" adds nothing.
        is_afterthought = before and says(self.first[:3], "he", "she")
        return self._verbatim(before if is_afterthought else [*before, *first_passage(self.lines[self.start :])])

    def _verbatim(self, lines: Sequence[EarlySentence]) -> list[Phrasing]:
        told = [line.tokens for line in lines if not line.has_withheld]
        if not told:
            return []
        if self.patient.age is None or any(map(self._introduces, told)):
            return [Phrasing(told[0], verbatim=tuple(told[1:]))]
        # "Three days of dysuria"
        is_complaint = len(told) == 1 and not has(told[0], "finite", ":") and is_symptom(told[0])
        is_complaint &= has(told[0][:1], "noun", "adjective", "number", "determiner")
        reworded = self._presenting(from_note(told[0]) if is_complaint else [])
        return [*reworded, Phrasing(self.who, verbatim=tuple(told))]

    def _instead_of_first(self, later: Sequence[EarlySentence]) -> Iterator[Phrasing]:
        """Where the first sentence only leads up to the visit, whatever trouble it names."""
        if self.is_report and not self.visit:
            for line in later[:_NEXT_SENTENCES]:
                yield from self._presenting(line.complaints_at_visit)
        if self.visit and says(self._own_first[:4], "ago"):
            # That admission is over, and what has happened since is the complaint.
            yield from self._quoting([line for line in later if line.tells_complaint])

    def _last_resorts(self, later: Sequence[EarlySentence]) -> Iterator[Phrasing]:
        yield from self._presenting(self._symptoms)
        yield from self._quoting([line for line in later if line.tells_sign])
        if says(self._own_first, *_BIRTH):
            yield from self._quoting([line for line in later if line.tells_finding])
        yield from self._presenting(self._named_symptoms)
        yield from self._quoting([line for line in later if self.is_report and line.tells_result])
        if says(self._own_first, *_BIRTH) and (self.patient.age_years or 0) > 1:
            # A delivery is why a mother is at hand.
            yield Phrasing(self._own_first)

    @cached_property
    def _named_symptoms(self) -> list[Tokens]:
        return symptoms_named(self.first) if self.is_report or self.lines[self.start].facts else []

    @cached_property
    def _symptoms(self) -> list[Tokens]:
        """Of "A man with a cough comes in"."""
        background = self.introduction.background if self.introduction else []
        if not self.introduction and not has(self.first, "finite"):
            background = self.first[index_of(self.first, "preposition") :]
        elif not self.introduction and says(self.first[:1], *_AUTHORS) and says(self.first, "with"):
            # "We present a girl with a painful thigh."
            background = self.first[[token.word for token in self.first].index("with") :]
            is_plain = not (
                has(background, "finite") or says(background[:5], "history") or cued(background, "diseases")
            )
            return presents_with(background[1:]) if is_plain and names_complaint(background) else []
        return presents_with(background[1:]) if says(background[:1], "with") and is_symptom(background[1:]) else []

    @cached_property
    def _own_first(self) -> Tokens:
        """The sentence that introduces the patient, without the background. Nothing if it is only history."""
        clause = self._clause
        if not self.lines[self.start].facts:
            return []
        if clause is None:
            # The tagger may have missed the verb.
            is_introduction = says(self.first[:1], "a", "an") and self._introduces(self.first) and not self._symptoms
            is_trouble = tells_trouble(self.first) and not says(self.first[:9], "history")
            is_told = is_introduction and (is_trouble or cued(self.first, "arriving"))
            return self.first if is_told and len(self.first) <= LONGEST else []
        # The adverb of "who can't walk independently visits" is not the visit's.
        verb = without_adverbs(clause.verb) if has(clause.subject, "finite") else clause.verb
        predicate = first_thought(verb + clause.rest, len(verb))
        # "The patient is a teacher."
        is_description = clause.is_copular and says(clause.rest[:1], "a", "an", "the", "that") and not self.introduction
        if is_description or _is_only_history(clause, predicate):
            return []
        if self.introduction:
            illness = [] if tells_trouble(predicate) else self._illness
            sentence = (
                clause.lead + self.person + (self.introduction.background if self._symptoms else illness) + predicate
            )
        else:
            is_framed = says(self.first[:2], *_AUTHORS, "case", "patient")
            sentence = [] if is_framed or (self.patient.age and not self._introduces(self.first)) else self.first
        return sentence if len(sentence) <= LONGEST else []

    @property
    def _tells_event(self) -> bool:
        """Whether the first sentence tells why the patient is at hand, as an accident or an operation does."""
        if self.visit:
            # "... is admitted and undergoes a bypass."
            return has(self.visit.arrival[3:], "finite", "participle") and says(self._own_first, "and")
        return bool(self._own_first) and not says(self._own_first, *_BIRTH)

    def _from_first(self) -> Iterator[Phrasing]:
        clause = self._clause
        own = [Phrasing(self._own_first)] if self._own_first else []
        if clause is None and not self.visit:
            yield from own
        if self.introduction and self.visit:
            yield from self._from_visit(self.visit, self.start)
        for visit in visits_in(self.first):
            if not self.introduction or not clause or visit.arrival[0] not in clause.subject:
                yield from self._from_visit(visit, self.start)
        if self.visit and self.visit.reason and not is_vague(self.visit.reason[1:]):
            yield from own
        if clause is None:
            return
        # "... comes to the clinic and reports a cough."
        predicate = (
            clause.rest[index_of(clause.rest, "finite", "relative") :] if self.visit else clause.verb + clause.rest
        )
        if self.introduction and has(predicate[:1], "finite", "adverb") and not clause.lead:
            yield from self._presenting(from_statement(the_patient() + predicate))
        if not self._is_lead_up(clause) and tells_trouble(_without_escort(clause.verb + clause.rest)):
            yield from own
        if self.visit:
            yield from self._presenting(self._symptoms)

    def _is_lead_up(self, clause: Clause) -> bool:
        """What is done to a patient only leads up to the complaint, whatever illness it is done for."""
        if says(clause.verb, "found"):
            return False
        is_in_care = clause.main_verb.cued("care", "providing") or says(clause.rest[:4], "recovering", "inpatient")
        return says(clause.rest[:3], "treated", "started") or (is_in_care and not self.visit)

    def _from_visit(self, visit: Arrival, at: int) -> Iterator[Phrasing]:
        lead = self.introduction.clause.lead if self.introduction and at == self.start else []
        for predicate in from_reason(naming_escort(visit.reason, visit.arrival, self.patient)) if visit.reason else ():
            # "Worsening symptoms" are those that the sentence has named before the visit.
            if (
                at == self.start
                and is_unspecific(predicate[2:])
                and says(predicate, "symptoms")
                and names_symptom(self._own_first)
            ):
                continue
            # "Two days after a hip replacement, ..." is part of the complaint.
            opening = (lead if says(lead, "after", "following") else []) + self.person + in_one_tense(predicate)
            if is_planned(predicate) and self._illness and at == self.start and not lead:
                yield from self._after_occasion(self.person + self._illness + in_one_tense(predicate), predicate, at)
            yield from self._after_occasion(opening, predicate, at) if is_occasion(predicate) else [Phrasing(opening)]

    def _after_occasion(self, opening: Tokens, occasion: Tokens, at: int) -> Iterator[Phrasing]:
        yield from (Phrasing(opening, (line,)) for line in self._complaints_after(occasion, at))
        yield Phrasing(opening)

    @cached_property
    def _illness(self) -> Tokens:
        """ "With asthma", of "A man with asthma comes for a follow-up", without which that visit is about nothing."""
        background = self.introduction.background if self.introduction and not self.is_report else []
        is_plain = (
            says(background[:1], "with") and len(background) <= _LONGEST_ILLNESS and not has(background, "finite")
        )
        return background if is_plain and tells_trouble(background) else []

    def _complaints_after(self, occasion: Tokens, at: int) -> list[EarlySentence]:
        """The sentences that may give the complaint, after a reason for the visit that gives none."""
        later = self.lines[at + 1 :]
        near = later[: _NEXT_IN_REPORT if self.is_report else _NEXT_SENTENCES]
        # At a check-up, the complaint may come anywhere before the examination.
        history = list(takewhile(lambda line: not line.is_in(*WORK_UP_SECTIONS), later))
        searched = max(near, history, key=len) if is_planned(occasion) else near
        told = [line for line in searched if line.tells_symptom(is_told_in_past=self.is_report)]
        if not (is_planned(occasion) or self.is_report):
            # What went wrong at an event is told in the past tense.
            told += [line for line in near if line.tells_symptom(is_told_in_past=True)]
        told += [line for line in later[:1] if line.tells_sign and says(line.tokens[:4], "found")]
        if self.is_report and not names_complaint(occasion):
            told += [line for line in near if line.tells_result]
        if says(occasion, "opinion", "follow-up", "followup") and not has_trouble(occasion) and not self._illness:
            # Such a visit is about what was found before.
            told += [line for line in near if line.tells_diagnosis]
        if says(occasion, *_BIRTH):
            told += [line for line in later if line.tells_sign]
            told += [line for line in later if line.tells_finding and is_child(self.patient)]
        return told

    def _from_later(self, at: int) -> Iterator[Phrasing]:
        line = self.lines[at]
        for visit in visits_in(line.tokens) if line.is_in(*HISTORY) else ():
            yield from self._from_visit(visit, at)
        if line.is_in(*HISTORY) and not self._tells_event:
            yield from self._presenting(from_statement(line.tokens))
        if line.tells_complaint:
            yield from self._quoting([line])

    def _presenting(self, predicates: Sequence[Tokens]) -> Iterator[Phrasing]:
        return (Phrasing(self.person + predicate) for predicate in predicates)

    def _quoting(self, lines: Sequence[EarlySentence]) -> Iterator[Phrasing]:
        for line in lines:
            # A baby's trouble follows its birth, and not what is told of the mother before that.
            earlier = self.lines[self.start + 1 : self.lines.index(line)]
            births = [one for one in earlier if one.tells_birth and not is_child(self.patient)]
            if births and says(line.quoted[:2], "baby", "infant", "newborn", "neonate"):
                yield Phrasing(self.who, (births[0], line))
            yield from (Phrasing(first, (line,)) for first in (self._own_first, self.who) if first)


def _is_only_history(clause: Clause, predicate: Tokens) -> bool:
    """As "has a history of asthma" and "was diagnosed with gout" are, and "has a 2-day history of fever" is not."""
    if says(clause.verb, "diagnosed") and not says(clause.verb, "is"):
        return True
    is_background = says(predicate[:5], "history", "healthy", "well") and not says(predicate, "recurrent", *_BIRTH)
    return is_background and not is_symptom(clause.rest)


def _without_escort(predicate: Tokens) -> Tokens:
    """The worry of "by his worried wife" is no complaint."""
    return predicate[:-4] if says(predicate[-4:-3], "by", "with") and cued(predicate[-1:], *OTHER_PEOPLE) else predicate


def _worded(tokens: Tokens, patient: Demographics) -> str:
    """A second mention of the patient becomes a pronoun, as in "because her son coughs"."""
    sentence = re.sub(r',(["”])\.$', r".\1", render(tokens))
    if patient.sex is None or " presents " not in sentence:
        return sentence
    subject, owner = ("she", "her") if patient.sex == "female" else ("he", "his")
    names = "the (?:patient|child|infant|baby|boy|girl)" + (
        "|(?:her|his|their) (?:son|daughter|child)" if is_child(patient) else ""
    )
    sentence = re.sub(rf"\b(?:{names})['’]s\b", owner, sentence)
    return re.sub(rf"(?<=presents because )(?:{names})\b", subject, sentence)


def bare_opening(patient: Demographics) -> str:
    if patient.age is None:
        return f"The patient is {patient.sex}." if patient.sex else "A patient is to be seen."
    return render(supplied_words("The patient is") + _plain_person(patient)).replace("-old patient", "-old")


def _plain_person(patient: Demographics) -> Tokens:
    return with_article(supplied_words(describe_person(patient)))
