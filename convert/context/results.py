"""Tracks which test or specimen is being reported, and names it in the facts that go on with its report."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from convert.case import Sentence
from convert.context.reading import Quote, Reading, mid_sentence
from convert.grammar.clauses import Clause, has_time
from convert.grammar.rendering import render
from convert.grammar.tokens import Tokens, cued, has, index_of, says
from convert.labelling.sections import cued_sections
from convert.questions.figures import cites_missing_figure
from convert.text.lexicon import cue_pattern, cues
from convert.text.phrases import Phrasebook
from convert.text.spelling import spelt_cues
from convert.text.words import plain_words

TestKind = Literal["views", "specimens"]

_LONGEST_NAME = 10
_FLUID_HEADING = re.compile(r"(?im)^(?:\w+ fluid|CSF)(?: analysis| studies)?:? *$")
_AFTER_NAME = ("participle", "gerund", "relative", "subordinator", ",", ":", "finite", "to", "adverb")


@dataclass(frozen=True)
class Test:
    name: Quote
    kind: TestKind
    is_past: bool | None


@cache
def _cues() -> Phrasebook[str]:
    groups = ("views", "specimens", "of specimens", "other specimens", "bedside")
    return Phrasebook((plain_words(cue), group) for group in groups for cue in spelt_cues("context/tests", group))


def _groups_in(text: str) -> set[str]:
    # "US" is an ultrasound, and "us" is not.
    words = [word for word in plain_words(text) if word != "us" or "US" in text]
    found = {group for phrase in _cues().find(words) for group in phrase.meanings}
    is_view = any(map(_has_view_ending, words))
    return found | {"views"} if is_view and "kilogram" not in words and "milligram" not in words else found


def _has_view_ending(word: str) -> bool:
    return len(word) > 8 and word.endswith(tuple(cues("context/tests", "view endings")))


@cache
def _last_words_of_names() -> frozenset[str]:
    return frozenset(plain_words(cue)[-1] for cue in spelt_cues("context/tests", "views", "specimens"))


@lru_cache(maxsize=20_000)
def _may_end_name(word: str) -> bool:
    """Most facts have no such word, and need not be searched for a test."""
    return word in _last_words_of_names() or _has_view_ending(word)


def _kind_of(text: str) -> TestKind | None:
    groups = _groups_in(text)
    return "specimens" if "specimens" in groups else "views" if "views" in groups else None


class Reports:
    """Feed it each fact of a case in turn."""

    def __init__(self) -> None:
        self._test: Test | None = None
        self._end = 0
        # The last fact said only that the test was done.
        self._is_announced = False
        # The sentence that gave the announced test's result.
        self._answering: Sentence | None = None

    def attribute(self, reading: Reading) -> Reading:
        is_new_paragraph = "\n" in reading.vignette[self._end : reading.sentence.span.start]
        self._end = reading.sentence.span.end
        is_answering = self._is_announced or self._answering == reading.sentence
        own, announced = named_test(reading), self._test if is_answering else None
        self._is_announced = False
        if reading.sentence.is_row and self._test and _has_own_rows_later(self._test, reading):
            return reading.noting(test=own.name if own else _specimen_heading(reading))
        if announced and _gives_result(announced, own, reading):
            self._answering = reading.sentence
            return _under(announced, reading)
        if own and _is_sequence(own):
            self._test = None if is_new_paragraph else self._test
            return reading.noting(test=own.name)
        if own:
            is_over = cue_pattern("context/tests", "nothing found").search(reading.fact.text)
            # What follows a look into the eye or the ear is the rest of the examination.
            is_bedside = cued_sections(own.name.text) == {"physical_exam"}
            self._test = None if is_over or is_bedside else own
            named = reading.noting(test=own.name)
            self._is_announced = only_announces_test(named)
            return named
        test = self._test
        if test and (reading.sentence.is_row or not is_new_paragraph) and _goes_on(test, reading):
            return _under(test, reading)
        if test and not reading.sentence.span.overlaps(test.name.span):
            # A remark on the findings interrupts their report, and doesn't end it.
            self._test = test if _is_remark(reading) and not is_new_paragraph else None
        return reading.noting(test=_specimen_heading(reading))


def _under(test: Test, reading: Reading) -> Reading:
    name = mid_sentence(test.name.text, reading.vignette)
    return reading.led_by(name if name.lower().endswith("ically") else f"on {name}", test.name).noting(test=test.name)


def _has_own_rows_later(test: Test, reading: Reading) -> bool:
    """Where a table has a heading such as "Pleural fluid:" further down, the rows above it are not the fluid's."""
    below = reading.vignette[reading.sentence.span.end :]
    return test.kind == "specimens" and bool(_FLUID_HEADING.search(below))


def _gives_result(announced: Test, own: Test | None, reading: Reading) -> bool:
    """As "The fluid is bloody" does after "Arthrocentesis is done", though it names a specimen of its own."""
    if _has_moved_on(announced, reading) or announced.name.text.lower() in reading.fact.text.lower():
        return False
    if own:
        return own.kind == announced.kind == "specimens" and says(reading.tokens, "fluid", "csf")
    return reading.sentence.span.overlaps(announced.name.span) and not reading.sections & {"physical_exam"}


def _is_sequence(test: Test) -> bool:
    """ "Diffusion-weighted imaging" is a part of the MRI, whose report goes on after it."""
    return bool(cue_pattern("context/tests", "parts of a test").search(test.name.text.lower()))


def named_test(reading: Reading) -> Test | None:
    """The test that a fact itself gives as the source of its finding, or says was done."""
    if not any(map(_may_end_name, plain_words(reading.fact.text))):
        return None
    clause = reading.clause
    if clause and _is_not_done(clause):
        return None
    for phrase in filter(None, _places_for_name(reading)):
        name = _name_in(phrase)
        if name and (quote := reading.quote(name)) and (kind := _kind_of(quote.text)):
            return Test(quote, kind, reading.is_past)
    return None


def _is_not_done(clause: Clause) -> bool:
    is_denied = clause.main_verb.cued("testing") and says(clause.subject[:1] + clause.verb, "not", "no", "never")
    is_asked_for = clause.main_verb.classes.verb in cues("context/tests", "not done")
    return is_denied or is_asked_for or says(clause.rest[:1], "pending")


def _places_for_name(reading: Reading) -> list[Tokens]:
    tokens, clause = reading.tokens, reading.clause
    title = tokens[: index_of(tokens, ":")] if has(tokens, ":") else []
    if clause is None:
        return [title]
    lead = clause.lead[1:] if says(clause.lead[:1], "on", "upon", "in", "at") else clause.lead
    places = [title, [] if has(lead[:1], "preposition", "subordinator", "gerund") else lead, clause.subject]
    if clause.main_verb.classes.verb in ("undergo", "receive", "perform", "obtain") and not clause.is_passive:
        places.append(clause.rest)
    # "Her work-up included a CT, which showed", "Confirmation by CT showed".
    if clause.main_verb.classes.verb == "include" and has(clause.rest, "relative") and cued(clause.rest, "finding"):
        places.append(clause.rest)
    if clause.main_verb.cued("finding") and says(
        clause.subject[:1] + clause.subject[1:2], *cues("context/tests", "inquiries")
    ):
        places.append(clause.subject[index_of(clause.subject, "preposition") + 1 :])
    # "A mass is seen on CT."
    last = max((at for at, token in enumerate(clause.rest) if token.word in ("on", "by")), default=None)
    return places if last is None else [*places, clause.rest[last + 1 :]]


def _name_in(phrase: Tokens) -> Tokens:
    """ "CT of the chest", of "The results of a CT of the chest taken on arrival"."""
    if says(phrase[:3], "result", "results", "findings") and says(phrase[1:4], "of", "from", "on"):
        phrase = phrase[index_of(phrase, "preposition") + 1 :]
    phrase = phrase[1:] if has(phrase[:1], "determiner") and phrase[0].word != "no" else phrase
    end = next((at for at in range(1, len(phrase)) if _ends_name(phrase, at)), len(phrase))
    # "Histologic findings" are no "histologic".
    is_adjective = end > 1 and phrase[end - 2].word.endswith(("ic", "ical"))
    name = phrase[: end - (says(phrase[end - 1 : end], "result", "results", "findings") and not is_adjective)]
    name = _without_analyte(name)
    head = name[: index_of(name, "preposition")]
    is_of_specimen = says(head, "analysis", "examination", "study", "studies", "evaluation", "specimen", "sample")
    is_test = is_of_specimen or _kind_of(" ".join(token.text for token in head))
    is_name = not has(name[:1], "determiner", "pronoun") and not has(head, ",") and not says(head, "features")
    return name if is_test and is_name and len(name) <= _LONGEST_NAME else []


def _without_analyte(name: Tokens) -> Tokens:
    """ "CSF", of "CSF glucose": the values that follow are the specimen's, and not the glucose's."""
    for end in range(1, len(name)):
        specimen, rest = (" ".join(token.text for token in part) for part in (name[:end], name[end:]))
        if name[end - 1].word in ("csf", "fluid") and _kind_of(specimen) == "specimens":
            is_method = says(name[end:], "analysis", "analyses", "culture", "cultures", "stain", "staining")
            return name[:end] if _groups_in(rest) == {"of specimens"} and not is_method else name
    return name


def _ends_name(phrase: Tokens, at: int) -> bool:
    token = phrase[at]
    if token.tag in ("preposition", "number", "determiner") and token.word != "of" and has_time(phrase[at : at + 3]):
        return True
    if token.tag == "conjunction":
        return has(phrase[at + 1 : at + 2], "finite", "adverb")
    if token.tag == "preposition":
        return token.word not in ("of", "with", "without", "from") and not says(phrase[at + 1 : at + 2], "room")
    return token.tag in _AFTER_NAME and phrase[at - 1].tag not in ("adjective", "determiner", "preposition")


def _goes_on(test: Test, reading: Reading) -> bool:
    """Whether a fact that names no test reads as one more finding of this one."""
    clause, groups = reading.clause, _groups_in(reading.fact.text)
    is_inner = test.kind == "views" and not groups - {"of specimens", "bedside"} and _is_of_inner_part(reading)
    if _has_moved_on(test, reading, any_tense=is_inner) or (clause and _has_own_source(test, clause)):
        return False
    if test.kind == "specimens":
        return "of specimens" in groups and not groups & {"views", "specimens", "other specimens"}
    if is_inner or clause is None or _is_done_by_people(clause):
        return is_inner
    # A story in the past tense has done with the bedside before it comes to a scan. An exam item may go back to it.
    is_continued = test.is_past or " also " in reading.sentence.span.of(reading.vignette)
    if is_continued and not groups & {"specimens", "other specimens", "bedside"}:
        return not _is_at_bedside(reading, clause) and (_is_stained(test) or "laboratory" not in reading.sections)
    return not groups & {"views", "specimens", "other specimens"} and _is_seen_in_view(reading, clause, groups)


def _is_remark(reading: Reading) -> bool:
    return reading.clause is not None and says(reading.clause.subject, "findings", "features", "finding", "appearances")


def _has_own_source(test: Test, clause: Clause) -> bool:
    """As "The stool work-up was negative" has, whether or not the test is a listed one."""
    named = clause.lead + clause.subject
    if test.kind == "specimens" and "of specimens" in _groups_in(render(clause.subject)):
        return False
    if render(clause.subject).lower() in ("the result", "the results"):
        return False
    if any(token.classes.singular in cues("context/tests", "any test") for token in named) or _kind_of(render(named)):
        return True
    is_shown = clause.main_verb.cued("finding") and not clause.is_passive
    return is_shown and not says(clause.subject[:1], "the", "findings") and not _names_inner_part(clause)


def _is_stained(test: Test) -> bool:
    """The markers of a tissue are named as a laboratory's are."""
    return bool(cue_pattern("context/tests", "of tissue").search(test.name.text.lower()))


def _is_at_bedside(reading: Reading, clause: Clause) -> bool:
    is_felt = cue_pattern("context/tests", "felt or heard").search(reading.fact.text.lower())
    return bool(is_felt) or cued(clause.tokens, "examining") or says(clause.subject[:1], "his", "her", "we")


def _is_of_inner_part(reading: Reading) -> bool:
    """Whether it describes what no one sees at the bedside, as "The ostium was absent" does."""
    clause = reading.clause
    if clause is None or _is_done_by_people(clause):
        return False
    is_felt = cue_pattern("context/tests", "felt or heard").search(reading.fact.text.lower())
    return _names_inner_part(clause) and not is_felt


def _names_inner_part(clause: Clause) -> bool:
    return not cues("context/tests", "inner parts").isdisjoint(token.classes.singular for token in clause.subject)


def _has_moved_on(test: Test, reading: Reading, *, any_tense: bool = False) -> bool:
    """To another time, to the patient, or to what was concluded or done."""
    clause = reading.clause
    if not any_tense and None not in (reading.is_past, test.is_past) and reading.is_past != test.is_past:
        return True
    if clause and (has_time(clause.lead) or says(clause.lead[:1], "after", "following", "before", "during")):
        return True
    if clause and not cues("context/tests", "acts").isdisjoint(token.classes.singular for token in clause.subject):
        return True
    is_elsewhere = reading.is_about_person or reading.is_care or reading.is_background
    is_concluded = bool(reading.sections & {"vital_signs", "diagnosis", "outcome", "treatment"})
    is_earlier = says(reading.tokens, "prior", "previous", "ago")
    sides = {"left", "right"}.intersection(plain_words(test.name.text))
    is_elsewhere |= bool(sides and clause and says(clause.subject, *{"left", "right"} - sides))
    return is_elsewhere or is_concluded or is_earlier or cites_missing_figure(reading.fact.text)


def _is_seen_in_view(reading: Reading, clause: Clause, groups: set[str]) -> bool:
    if reading.sections & {"laboratory", "social_history", "medications"} or cued(clause.head, "examining"):
        return False
    if "bedside" in groups or says(clause.subject[:1], "his", "her", "we") or cued(clause.head, "speech"):
        # "Is noted" is a verb of speech, too.
        return clause.is_passive and clause.main_verb.cued("speech") and not groups
    if "physical_exam" in reading.sections and not says(reading.tokens, "appears", "lymphadenopathy"):
        return False
    return not _is_done_by_people(clause)


def _is_done_by_people(clause: Clause) -> bool:
    """ "Is thickened" and "was not seen" describe; "was discussed" and "was undertaken" tell what people did."""
    verb = clause.main_verb
    is_done = verb.cued("clinical", "opinion", "narrated", "aspect", "testing", "providing")
    return clause.is_passive and (is_done or verb.classes.verb in cues("context/tests", "acts"))


def _specimen_heading(reading: Reading) -> Quote | None:
    for heading in reversed(reading.sentence.headings):
        name = heading.of(reading.vignette).rstrip(": ")
        if name.lower() in cues("text/tables", "specimens") and name.lower() in reading.fact.text.lower():
            return Quote(name, heading)
    return None


def only_announces_test(reading: Reading) -> bool:
    """Whether it says no more than "A CT scan is performed"."""
    clause = reading.clause
    if not reading.fact.test or clause is None or clause.lead or says(clause.tokens, "not", "no"):
        return False
    named = clause.subject if clause.is_passive else clause.rest
    is_all = len(named) <= len(reading.fact.test.split()) + 1 and (not clause.is_passive or not clause.rest)
    return is_all and clause.main_verb.classes.verb in ("perform", "obtain", "do", "take", "conduct", "undergo")
