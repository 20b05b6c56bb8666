"""Says whether a statement gives a report's diagnosis away."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Literal

from convert.case import Case, ReportContext
from convert.diagnoses.abbreviations import aliases, contractions, germ_initials, initialisms
from convert.diagnoses.disease_names import disease_names, is_specific, is_tumor
from convert.diagnoses.mentions import Mentions, mentions_of, searchable, telling_stems
from convert.diagnoses.naming import names_diagnosis
from convert.reports.diagnosis import weigh_diagnosis
from convert.reports.prose import defined_in, whole_article
from convert.reports.role_cues import cues_in
from convert.text.lexicon import cue_pattern, cues
from convert.text.words import plain_words

Naming = Literal["none", "part", "whole"]

_STATEMENTS = "reports/diagnosis_statements"
_SETTLES = re.compile(
    r"\b(?:was|is|be) (?:responsible for|classified as|the (?:most )?(?:likely )?(?:cause|a?etiology) of)\b"
    r"|\b(?:(?:suggest|support|confirm|favou?r|indicat)\w*|consistent with) (?:an?|the) "
    r"[^,;]{3,40} (?:origin|primary\.)"
    r"|made the diagnoses of|\bdiagnosis (?:\w+ ){1,2}was (?!\w+ed\b)"
)
_STAGE = re.compile(r"\b(?:y?[cp])?T(?:[0-4][a-d]?|is|[xX]),? ?[cp]?N[0-3xX]|\by?pT[0-4]")
# A verdict, though the same sentence rules other diseases out.
_UPHOLDS = re.compile(r"\b(?:and|thus|thereby) (?:support|confirm|establish)(?:ed|ing) (?:the|a) diagnosis of\b")
_WAS_DIAGNOSED = re.compile(r", (?:\w+ ){1,2}was (?:\w+ly )?diagnosed with [^,]*$")
# These words are the name of a test, a clinic or a likeness, and say nothing of what the patient has.
_OF_A_TEST = re.compile(
    r"\b[\w/]{1,80}(?:-like|-sero\w+| [Pp]anel| prophylaxis| vaccin\w+| antigen(?=:| level| was \d)"
    r"| (?:[Cc]ent(?:er|re)|[Cc]linic|[Uu]nit))\b"
)
_CLAUSE_END = re.compile(
    r"(?<![A-Z])\. |; |,? (?:but|which|whereas|while|except|other than) |, (?=\w+ing |s?he |we |the |an? |consistent)"
    r"| and (?=(?:an?|the|s?he|was|were) )| (?=(?:support|confirm|favou?r|establish|point)(?:ed|s) |led to |due to )"
)
_DENIAL = re.compile(r"(?i)\b(?:no|not(?! only| be)|without|neither|negative for|free of|denied|absence of)\b.*")
_DENIAL_AFTER = re.compile(
    r" (?:was|were|proved|demonstrated) (?:\w+ )?(?:negative|absent|excluded|ruled out|unlikely)\b(?! for)"
)
# Only a result can conclude without one of these.
_CONCLUDING = re.compile(r"diagnos|responsible|classified|cause|etiology")
_ANY_CANCER = re.compile(r"\b(?:cancer|(?:adeno)?carcinoma)s?\b")
_SPREAD = re.compile(r"(?i)metasta")
_OF_FAMILY = re.compile(r"(?i)\bfamil(?:y|ial) history\b")
_SIGN_ENDINGS = ("emia", "penia", "uria", "megaly", "algia", "plegia", "paresis", "opia", "rrhea", "ptosis")


class Giveaways:
    """A case that asks for the treatment takes its diagnosis as given, so nothing gives that away."""

    def __init__(self, case: Case, report: ReportContext) -> None:
        self._is_asked = case.question_type != "treatment"
        self._diagnosis = case.diagnosis
        names = (case.diagnosis,) if case.diagnosis else weigh_diagnosis(case.title, case.vignette, report).suspects
        article = whole_article(case.title, case.vignette, report)
        other_names = list(aliases(article))
        # Where two spell out one abbreviation, the article's own definition wins.
        defined = {
            **germ_initials(article),
            **contractions(case.diagnosis or "", case.vignette),
            **_undefined(names, (one.with_headings(case.vignette) for one in case.sentences)),
            **defined_in(case.title, case.vignette, report),
        }
        opening = " ".join(sentence.span.of(case.vignette) for sentence in case.sentences[:2])
        signs = _presenting_signs(opening) | _signs_in_name(case.diagnosis or "")
        self._mentions = [
            mentions_of(name, defined, other_names).with_species(article).without(signs).beyond(searchable(opening))
            for name in names
        ]
        self._case, self._report, self._defined, self._signs = case, report, defined, signs
        self._named: dict[tuple[str, bool], bool] = {}
        self._title = " ".join(plain_words(case.title))
        self._may_be_tumor = not case.diagnosis or any(map(_is_growth, plain_words(f"{case.diagnosis} {case.title}")))

    @cached_property
    def is_ever_named(self) -> bool:
        return any(self.names(one.with_headings(self._case.vignette)) for one in self._case.sentences)

    @cached_property
    def _other_names(self) -> list[Mentions]:
        """The narrative's own name for what the title or the answer calls otherwise."""
        if not self._diagnosis or self._report.is_summary or (self.is_ever_named and not self._may_be_tumor):
            return []
        stated = weigh_diagnosis("", self._case.vignette, ReportContext()).suspects[:1]
        if self.is_ever_named:
            stated = tuple(name for name in stated if any(map(is_tumor, plain_words(name))))
        return [mentions_of(name, self._defined).without(self._signs) for name in stated]

    @cached_property
    def _subjects(self) -> list[Mentions]:
        names = disease_names(". ".join([self._case.title, *self._report.keywords]))
        return [mentions_of(name.text, self._defined) for name in names]

    def names(self, text: str, *, fully: bool = False) -> bool:
        """With `fully`, another illness of the same kind doesn't count. A denied one counts only if it is a tumor."""
        if (text, fully) not in self._named:
            self._named[text, fully] = self._is_asked and self._names(text, fully=fully)
        return self._named[text, fully]

    def _names(self, text: str, *, fully: bool) -> bool:
        text = _OF_A_TEST.sub("", text)
        if not self._is_in(text):
            return names_diagnosis(text, self._diagnosis)
        if self._is_in(text, fully=True) or names_diagnosis(text, self._diagnosis):
            return True
        return self._denies_tumor(text) or (not fully and self._is_in(_affirmed(text)))

    def _denies_tumor(self, text: str) -> bool:
        """Nobody says "no myxoma" in passing, as one says "no cancer" or "no contact with tuberculosis"."""
        denied = set(plain_words(_ANY_CANCER.sub("", text))) - set(plain_words(_affirmed(text)))
        return any(is_tumor(word) and self._is_in(word) for word in denied)

    def is_only_risk(self, history: str) -> bool:
        """A relative's cancer is a clue, and so is the earlier tumor whose spread is the diagnosis."""
        if names_diagnosis(history, self._diagnosis):
            return False
        if _SPREAD.match(self._diagnosis or "") and not _SPREAD.search(history):
            return "earlier" in cues_in(history)
        return bool(_OF_FAMILY.search(history)) and not self.names(_ANY_CANCER.sub("illness", history), fully=True)

    def naming(self, text: str) -> Naming:
        """How much of the diagnosis the text affirms."""
        if not self.names(text):
            return "none"
        told = _affirmed(_OF_A_TEST.sub("", text))
        return "whole" if self._is_in(told, fully=True) else "part" if self._is_in(told) else "none"

    def _is_in(self, text: str, *, fully: bool = False) -> bool:
        passage = searchable(text)
        return any(one.names_fully(passage) if fully else one.names(passage) for one in self._mentions)

    def concludes(self, text: str, *, is_of_specimen: bool) -> bool:
        """Whether it settles on a disease in other words than the diagnosis's, as a pathologist's synonym does."""
        own = cues_in(text)
        may_conclude = is_of_specimen or "result" in own or _CONCLUDING.search(text.lower())
        if not (self._is_asked and may_conclude):
            return False
        if _UPHOLDS.search(text):
            return True
        # What was suspected earlier takes nothing from the diagnosis that the sentence ends with.
        last_clause = cues_in(text.rpartition(", ")[2])
        if "weighing" in (last_clause if _WAS_DIAGNOSED.search(text) else own):
            return False
        told = _affirmed(text).lower()
        if "result" in own and any(one.names(searchable(told)) for one in self._other_names):
            return True
        if _SETTLES.search(told):
            return True
        if "diagnosing" in own and cue_pattern(_STATEMENTS, "stated").search(told):
            return True
        if not is_of_specimen:
            return False
        verdict = cue_pattern(_STATEMENTS, "stated", "suggested").search(told)
        names_tumor = self._may_be_tumor and any(map(is_tumor, plain_words(told)))
        return names_tumor or bool(verdict and next(disease_names(told[verdict.end() :]), None))

    def stages(self, text: str) -> bool:
        """Whether it gives a TNM stage, which only a cancer has."""
        return self._is_asked and bool(_STAGE.search(text))

    def hints(self, text: str) -> bool:
        """Whether it reads a finding as one of the diseases that the article is about, which may be the diagnosis."""
        link = cue_pattern(_STATEMENTS, "stated", "suggested", "differential").search(text.lower())
        if not self._is_asked or link is None or "negated" in cues_in(text[: link.start()][-30:]):
            return False
        return self.names_subject(text[link.end() :])

    def names_subject(self, text: str) -> bool:
        """Whether it names a disease of the title or the keywords, or any at all where the diagnosis is unknown."""
        diseases = [word for word in plain_words(text) if is_specific(word) or is_tumor(word)]
        if diseases and (not self._diagnosis or any(word in self._title for word in diseases)):
            return True
        passage = searchable(text)
        return any(one.names(passage) for one in (*self._subjects, *self._other_names))


def _undefined(names: Iterable[str], sentences: Iterable[str]) -> dict[str, str]:
    """The initials of the narrative's diseases. Only a sentence with a word of the diagnosis can have its kin."""
    stems = {stem for name in names for stem in telling_stems(name)}
    return initialisms(" ".join(one for one in sentences if not stems.isdisjoint(searchable(one).stems)))


def _presenting_signs(opening: str) -> set[str]:
    """The "hypoglycemia" that a patient comes with is no verdict, though "hyperinsulinemic hypoglycemia" is."""
    words = (re.sub("emic$", "emia", word) for word in plain_words(opening))
    return {word for word in words if word.endswith(_SIGN_ENDINGS) and not is_tumor(word)}


def _signs_in_name(diagnosis: str) -> set[str]:
    """A disease that is named after a sign, as Bell's palsy is, is found by it and not given away by it."""
    words = set(plain_words(diagnosis))
    if "syndrome" in words:
        return words & cues(_STATEMENTS, "signs", "signs of any disease")
    return words & cues(_STATEMENTS, "signs of any disease") if len(telling_stems(diagnosis)) > 1 else set()


def _is_growth(word: str) -> bool:
    return is_tumor(word) or word in ("tumor", "cancer", "neoplasm", "metastasis", "malignancy")


def _affirmed(text: str) -> str:
    """What is denied in another clause unsettles nothing: "As there was no rash, she was diagnosed with ..."."""
    return ", ".join(_DENIAL.sub("", _DENIAL_AFTER.split(clause)[-1]) for clause in _CLAUSE_END.split(text))
