"""The first sentences of a record, and what each could give an opening."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile

from convert.case import WORK_UP_SECTIONS, Case, Fact, Section, Sentence, Span
from convert.context.moments import direction_of
from convert.context.reading import mid_sentence
from convert.grammar.clauses import Clause, is_negated, is_past, parse_clause, trimmed, without_adverbs
from convert.grammar.noun_phrases import head, is_person
from convert.grammar.tagging import tagged
from convert.grammar.tokens import Token, Tokens, cued, has, says, supplied
from convert.labelling.history import BACKGROUND
from convert.labelling.persons import is_about_relative
from convert.layout.headings import part_named, part_of
from convert.openings.complaints import LONGEST, from_reason
from convert.openings.trimming import first_thought
from convert.openings.trouble import CUES, is_trouble, names_complaint, names_symptom, tells_trouble, voices_complaint
from convert.openings.visits import (
    visits_in,
)
from convert.splitting.record import sentence_tokens, stated_tokens
from convert.splitting.speech import what_is_said
from convert.text.lexicon import cue_pattern, cues
from convert.text.operations import names_operation

HISTORY: tuple[Section, ...] = ("chief_complaint", "present_illness")
_SENTENCES_SEARCHED = 12
_SEARCHED_IN_REPORT = 24
_AFTER_NONE = re.compile(r"(?:[^:]{0,40}:\s*)?None\b[^(;,]*[(;,] ?(?P<aside>[^()]+)")


@dataclass(eq=False)
class EarlySentence:
    vignette: str
    sentence: Sentence
    # Those of its facts that aren't withheld.
    facts: Sequence[Fact]
    has_withheld: bool = False

    @cached_property
    def tokens(self) -> Tokens:
        return stated_tokens(self.vignette, self.sentence)

    @cached_property
    def _said(self) -> Clause | None:
        """Its clause, without a "she says that" before it."""
        return parse_clause(what_is_said(self.tokens))

    def _affirms(self, *sections: Section) -> bool:
        return any(fact.section in sections and fact.assertion != "absent" for fact in self.facts)

    def is_in(self, *sections: Section) -> bool:
        return any(fact.section in sections and not is_about_relative(fact.text) for fact in self.facts)

    @property
    def is_prose(self) -> bool:
        """As against a title, a row or an item of a list."""
        return self.sentence.span.of(self.vignette).endswith(".")

    @property
    def is_verbless(self) -> bool:
        return not has(self.tokens, "finite")

    @property
    def note(self) -> Tokens:
        """What a heading or a label gives as the complaint. Of "None (a mass found on a scan)", it is the mass."""
        if not self.facts or not self._is_headed_complaint:
            return []
        span = self.sentence.span
        aside = _AFTER_NONE.match(self.vignette, span.start, span.end)
        if aside is None:
            return self.tokens
        tokens = sentence_tokens(self.vignette, Span(*aside.span("aside")))
        return [] if says(tokens[:2], "patient", "primary", "incidentally", "later") else tokens

    @property
    def _is_headed_complaint(self) -> bool:
        label, colon, _ = self.sentence.span.of(self.vignette).partition(":")
        labelled = part_named(label + colon) if colon else None
        return "chief complaint" in (labelled, part_of(self.vignette, self.sentence)) and self.is_in("chief_complaint")

    @property
    def complaints_at_visit(self) -> list[Tokens]:
        """Of "She came to us with a cough", as predicates."""
        reasons = [visit.reason for visit in visits_in(self.tokens) if visit.reason and self.is_in(*HISTORY)]
        return [
            one for reason in reasons for one in from_reason(reason) if says(one[1:2], "with") and tells_trouble(one)
        ]

    @property
    def tells_complaint(self) -> bool:
        clause = self._said
        is_care = clause is not None and _tells_care(clause)
        is_wrong = _befalls_patient(clause) if clause and clause.is_passive else tells_trouble(self.tokens)
        is_named = not is_care and is_wrong and names_complaint(self.tokens)
        return self._is_patients_story and (is_named or voices_complaint(self.tokens))

    @property
    def _is_patients_story(self) -> bool:
        is_denial = says(self.tokens[:4], "denies", "denied") and not says(self.tokens, "but", "except")
        is_background = 2 * sum(fact.section in BACKGROUND for fact in self.facts) > len(self.facts)
        return self.is_in(*HISTORY) and not (is_denial or _is_clinicians_view(self.tokens) or is_background)

    @property
    def tells_turn(self) -> bool:
        """Whether something goes wrong with the patient, in whichever part of the record that is told."""
        clause = self._said
        if clause is None or _tells_care(clause) or all(fact.assertion == "absent" for fact in self.facts):
            return False
        if cued(clause.subject, "clinicians") or says(self.tokens, "administered", "given", "prescribed"):
            return False
        return self.is_in(*HISTORY, "physical_exam", "treatment", "outcome") and _befalls_patient(clause)

    @property
    def tells_sequel(self) -> bool:
        """Whether the patient falls ill again after the visit: "Two days later, she develops a fever"."""
        times = [fact.time.lower() for fact in self.facts if fact.time and fact.spans[-1].overlaps(self.sentence.span)]
        if not any(direction_of(time, is_examined=True) == "later" for time in times):
            return False
        clause = parse_clause(self.tokens)
        if clause is None or clause.main_verb.classes.verb not in cues(CUES, "falling ill"):
            return False
        return is_person(clause.subject) and not is_past(clause.finite_verb) and self.tells_turn

    @property
    def is_history(self) -> bool:
        return self.is_in(*HISTORY, "past_history")

    @property
    def tells_diagnosis(self) -> bool:
        is_patients = says(self.tokens[:2], "he", "she", "patient") and says(self.tokens[:6], "diagnosed")
        return is_patients and self.is_history

    @property
    def tells_birth(self) -> bool:
        return says(self.tokens, "born", "delivered") and says(self.tokens[:5], "baby", "infant", "newborn", "neonate")

    @property
    def tells_result(self) -> bool:
        """Whether an examination or an image shows something wrong, which is all that some reports start from."""
        is_found = self._affirms("physical_exam", "imaging")
        return is_found and tells_trouble(self.tokens) and not says(self.tokens, "normal", "unremarkable")

    def tells_symptom(self, *, is_told_in_past: bool) -> bool:
        """As against an illness, a wish or something that is over."""
        if self.tells_complaint and voices_complaint(self.tokens):
            return True
        clause = self._said
        is_lasting = is_told_in_past or says(self.tokens, "noticed", "began", "started")
        if clause is None or (is_past(clause.finite_verb) and not is_lasting):
            return False
        if says(self.tokens, "usually", "regular", "improvement"):
            return False
        return self.tells_complaint and names_symptom(self.tokens)

    @property
    def tells_own_symptom(self) -> bool:
        """Whether the patient is its subject, so that it is no test's result."""
        return bool(self._said and is_person(self._said.subject)) and self.tells_symptom(is_told_in_past=True)

    @property
    def tells_news(self) -> bool:
        is_affirmed = any(fact.assertion != "absent" for fact in self.facts)
        return self._is_patients_story and is_affirmed and not cued(self.tokens, "wellness")

    @property
    def tells_sign(self) -> bool:
        """Whether something wrong shows at the bedside, as a newborn's complaint often does."""
        return self.is_in("physical_exam") and tells_trouble(self.tokens)

    @property
    def tells_finding(self) -> bool:
        is_found = self._affirms("physical_exam")
        return is_found and not cued(self.tokens, "wellness", "body size") and not says(self.tokens, "apgar")

    @cached_property
    def quoted(self) -> Tokens:
        """The sentence as an opening can quote it; nothing if it needs one that the opening leaves out."""
        tokens = self._with_names(_untied(self.tokens))
        clause = parse_clause(what_is_said(tokens))
        if clause is None or says(clause.subject[:1], "it", "this", "these", "that", "those", "none"):
            return []
        is_vague = head(clause.subject).cued("vague") and not names_symptom(clause.rest)
        if (is_vague and not voices_complaint(tokens)) or says(clause.lead, "this", "these", "that", "despite"):
            return []
        quoted = first_thought(tokens, len(tokens) - len(clause.rest))
        return quoted if len(quoted) <= LONGEST else []

    @cached_property
    def dated(self) -> Tokens:
        """`quoted`, after the words with which its facts say when it was, or what "one hour later" counts from."""
        clause = parse_clause(self.quoted)
        if clause is None or not self.facts or not self.facts[0].time:
            return self.quoted
        told = self.quoted[len(clause.lead) :]
        lead, _, _ = self.facts[0].text.lower().rpartition(f", {told[0].text} {told[1].text}".lower())
        words = self.facts[0].text[: len(lead)]
        if len(tagged(words)) < len(clause.lead) + 1 or ". " in words:
            return self.quoted
        subject = told[0].reworded(mid_sentence(told[0].text, self.vignette), told[0].tag)
        return [*tagged(words), supplied(",", ","), subject, *told[1:]]

    def _with_names(self, tokens: Tokens) -> Tokens:
        """A pronoun that opens the sentence is named as its fact names it: "The baby", "The wife"."""
        if not says(tokens[:1], "she", "he", "her", "his") or len(tokens) < 2 or not self.facts:
            return tokens
        named = re.search(rf"(?:^T|, t)he (?!patient)(\w+(?:'s)?) {re.escape(tokens[1].text)} ", self.facts[0].text)
        if named is None:
            return tokens
        name = supplied(named[1], "determiner" if named[1].endswith("'s") else "noun")
        return [supplied("the", "determiner"), name, *tokens[1:]]

    @property
    def follows_on(self) -> bool:
        """Whether it counts from the sentence before it, as "Since then, he has limped" does."""
        clause = parse_clause(self.quoted)
        lead = " ".join(token.word for token in clause.lead) if clause else ""
        return bool(cue_pattern(CUES, "following on").search(lead))

    def can_follow(self, told: Sequence[Tokens]) -> bool:
        """False of "The pain is worse at night" after sentences that name no pain."""
        if self._said is None or not says(self._said.subject[:1], "the"):
            return True
        noun = head(self._said.subject)
        return not is_trouble(noun) or any(says(sentence, noun.word) for sentence in told)

    def introduces(self, noun: Token) -> bool:
        """Whether it brings in what a later sentence calls "the" noun. Any operation is "the surgery"."""
        if noun.word in cues(CUES, "operations") and mentions_operation(self.tokens):
            return True
        at = next((at for at, token in enumerate(self.tokens) if _names_same(token, noun)), None)
        return at is not None and not is_negated(self.tokens[:at]) and not says(self.tokens[:at][-2:], "the")


def first_lines(case: Case, lines: list[EarlySentence]) -> list[EarlySentence]:
    searched = _SEARCHED_IN_REPORT if case.report else _SENTENCES_SEARCHED
    return lines[:searched]


def first_sequel(case: Case, lines: list[EarlySentence]) -> EarlySentence | None:
    """The first trouble after an exam item's visit. The question turns on it, and no doctor would know to ask."""
    if case.report or not any(fact.time for fact in case.facts):
        return None
    from_work_up = list(dropwhile(lambda line: not line.is_in(*WORK_UP_SECTIONS, "treatment"), lines))
    return next((line for line in from_work_up[1:] if line.tells_sequel and line.quoted), None)


def lines_of(case: Case) -> list[EarlySentence]:
    groups = zip(case.sentences, case.facts_by_sentence(), strict=True)
    return [
        EarlySentence(
            case.vignette,
            sentence,
            [fact for fact in facts or _taking_in(sentence, case) if fact.visibility != "withheld"],
            has_withheld=any(fact.visibility == "withheld" for fact in facts),
        )
        for sentence, facts in groups
    ]


def _taking_in(sentence: Sentence, case: Case) -> list[Fact]:
    """A sentence has no facts of its own where a later one needs all of it to be clear."""
    return [fact for fact in case.facts if ". " in fact.text and any(map(sentence.span.overlaps, fact.spans))]


def mentions_operation(tokens: Tokens) -> bool:
    return says(tokens, "underwent", "undergoes", "undergoing", *cues(CUES, "operations")) or any(
        names_operation(token.word) for token in tokens
    )


def _names_same(word: Token, noun: Token) -> bool:
    """The verb "transfuse" brings in "the transfusion" as well as the noun would."""
    is_its_verb = noun.word.endswith("ion") and word.classes.verb.removesuffix("e") == noun.word.removesuffix("ion")
    return is_its_verb or word.classes.singular == noun.classes.singular


def _is_clinicians_view(tokens: Tokens) -> bool:
    """As "The doctor suspects gout" is. "Paramedics found him confused" tells the patient's story."""
    is_subject = cued(tokens[:3], "clinicians") or says(tokens[:1], "you", "we")
    is_reasoning = says(tokens, "differential") or says(tokens[-2:], "suspected")
    return (is_subject or is_reasoning) and not says(tokens[:3], *cues(CUES, "telling escorts"))


def _befalls_patient(clause: Clause) -> bool:
    """False where the trouble only dates the event, and of a procedure: "A catheter was placed during the attack"."""
    if clause.main_verb.classes.verb == "develop" and is_person(clause.subject) and not is_negated(clause.tokens):
        return not says(clause.rest, "normally", "well", "appropriately")
    is_of_thing = clause.is_passive and not (is_person(clause.subject) or names_complaint(clause.subject))
    return tells_trouble(clause.subject + clause.verb + clause.rest) and not is_of_thing


def _tells_care(clause: Clause) -> bool:
    """Whether it tells of a test or a treatment, and names a trouble only as the reason for it."""
    verb = clause.main_verb
    # "He started coughing" starts no treatment.
    goes_on = any(token.tag == "to" or token.can_be("ing") for token in without_adverbs(clause.rest)[:1])
    if verb.classes.verb in ("find", "evaluate", "see") or (goes_on and not verb.cued("finding")):
        return False
    is_result = verb.cued("finding") and not is_person(clause.subject)
    return is_result or verb.cued("providing") or (clause.is_passive and verb.cued("care", "testing"))


def _untied(tokens: Tokens) -> Tokens:
    """Without an "also" or a "for example" before the verb."""
    ties = cues(CUES, "ties")
    if " ".join(token.word for token in tokens[:2]) in ties:
        tokens = tokens[2:]
    tie = next((at for at, token in enumerate(tokens[:4]) if token.word in ties), None)
    if tie is None:
        return trimmed(tokens)
    # "The patient, however, coughs" loses its commas too.
    commas = int(tie > 0 and has(tokens[tie - 1 : tie], ",") and has(tokens[tie + 1 : tie + 2], ","))
    return _untied(tokens[: tie - commas] + tokens[tie + 1 + commas :])
