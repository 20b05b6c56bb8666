"""Finds the test or specimen that a fact itself names as the source of its finding."""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import dropwhile
from typing import Literal

from convert.context.reading import Quote, Reading
from convert.context.things import noun_phrases
from convert.grammar.clauses import Clause, has_time
from convert.grammar.noun_phrases import may_name_place
from convert.grammar.rendering import render
from convert.grammar.tokens import Tokens, cued, has, index_of, says
from convert.text.lexicon import cue_pattern, cues
from convert.text.phrases import Phrasebook
from convert.text.spelling import spelt_cues
from convert.text.word_cache import word_cache
from convert.text.words import plain_words

TestKind = Literal["views", "specimens"]

_CUES = "context/tests"
_VIEW_ENDINGS = tuple(cues(_CUES, "view endings"))
_LONGEST_NAME = 10
_AFTER_NAME = ("participle", "gerund", "relative", "subordinator", ",", ":", "finite", "to", "adverb")


@dataclass(frozen=True)
class Test:
    name: Quote
    kind: TestKind
    is_past: bool | None

    def is_a(self, group: str) -> bool:
        return bool(cue_pattern(_CUES, group).search(self.name.text.lower()))

    @property
    def is_adverb(self) -> bool:
        """As "Microscopically" is."""
        return self.name.text.lower().endswith(("ically", "ssly", "ively"))


@cache
def _cues() -> Phrasebook[str]:
    groups = ("views", "specimens", "of specimens", "other specimens", "bedside")
    return Phrasebook((plain_words(cue), group) for group in groups for cue in spelt_cues(_CUES, group))


def groups_in(text: str) -> set[str]:
    # "US" is an ultrasound, and "us" is not.
    words = [word for word in plain_words(text) if word != "us" or "US" in text]
    found = {group for phrase in _cues().find(words) for group in phrase.meanings}
    return found | {"views"} if any(map(_has_view_ending, words)) else found


def _has_view_ending(word: str) -> bool:
    return len(word) > 8 and word.endswith(_VIEW_ENDINGS) and not word.startswith(("kilo", "milli", "microgram"))


@cache
def _last_words_of_names() -> frozenset[str]:
    return frozenset(plain_words(cue)[-1] for cue in spelt_cues(_CUES, "views", "specimens"))


@word_cache
def _may_end_name(word: str) -> bool:
    """Most facts have no such word, and need not be searched for a test."""
    return word in _last_words_of_names() or _has_view_ending(word) or _is_operation(word)


@lru_cache(maxsize=2048)
def _may_name_test(text: str) -> bool:
    return any(map(_may_end_name, plain_words(text)))


def kind_of_test(text: str) -> TestKind | None:
    groups = groups_in(text)
    return "specimens" if "specimens" in groups else "views" if "views" in groups else None


def is_part_of_scan(name: str) -> bool:
    """ "Diffusion-weighted imaging" is a part of the MRI, whose report goes on after it."""
    is_part, is_whole = (cue_pattern(_CUES, group).search(name.lower()) for group in ("parts of a test", "scans"))
    return bool(is_part) and not is_whole


def named_test(reading: Reading) -> Test | None:
    """The test that a fact itself gives as the source of its finding, or says was done."""
    if not _may_name_test(reading.fact.text) or ((clause := reading.clause) and _is_not_done(clause)):
        return None
    for phrase in filter(None, _places_for_name(reading)):
        name = _name_in(phrase) or (_short_name_in(phrase) if _is_source(phrase, clause) else [])
        if name and (quote := reading.quote(name)) and (kind := kind_of_test(quote.text)):
            return Test(quote, kind, reading.is_past)
    return None


def mentioned_test(reading: Reading) -> Test | None:
    """The one look inside that a fact tells of in passing: "He was sent for a CT, which showed", "at craniotomy"."""
    if reading.sentence.is_row or not _may_name_test(reading.fact.text):
        return None
    tokens, clause = reading.tokens, reading.clause
    is_carried_out = clause is None or (reading.is_care and not says(clause.verb, "sent", "referred"))
    is_done = is_carried_out or cued(tokens, "finding", "perceiving")
    if not is_done or says(tokens, *cues(_CUES, "not now")):
        return None
    phrases = [tokens[start:end] for start, end in noun_phrases(tokens) if _ends_in_view(tokens[start:end])]
    phrases += [[token] for token in tokens if token.word in ("intraoperatively", "histologically", "microscopically")]
    if len(phrases) != 1:
        return None
    name = [token for token in phrases[0] if token.tag != "determiner"]
    quote = reading.quote(name[-1:] if _is_operation(name[-1].word) else name)
    return Test(quote, "views", reading.is_past) if quote else None


def views_named(text: str) -> set[str]:
    """The last word of each, as in "ct" and "angiogram". "Imaging" may be any."""
    words = {word for word in plain_words(text) if _may_end_name(word) and not word.endswith(("ic", "al", "ly"))}
    return {word for word in words - {"imaging", "scan", "us"} if kind_of_test(word) == "views"}


def _ends_in_view(phrase: Tokens) -> bool:
    noun = phrase[-1]
    if noun.word in ("examination", "analysis", "study"):
        return kind_of_test(render(phrase)) == "views"
    return _is_operation(noun.word) or (kind_of_test(noun.text) == "views" and not noun.word.endswith(("ic", "al")))


def _is_operation(word: str) -> bool:
    """A "craniotomy" only gives a view. What an "-ectomy" removes might give the diagnosis away."""
    return word in cues(_CUES, "operations")


def _is_not_done(clause: Clause) -> bool:
    is_denied = clause.main_verb.cued("testing") and says(clause.subject[:1] + clause.verb, "not", "no", "never")
    is_asked_for = clause.main_verb.classes.verb in cues(_CUES, "not done")
    return is_denied or is_asked_for or says(clause.rest[:1], "pending")


def _places_for_name(reading: Reading) -> list[Tokens]:
    tokens, clause = reading.tokens, reading.clause
    title = tokens[: index_of(tokens, ":")] if has(tokens, ":") else []
    if clause is None:
        return [title]
    lead = clause.lead[1:] if says(clause.lead[:1], "on", "upon", "in", "at", "during", "by") else clause.lead
    places = [title, [] if has(lead[:1], "preposition", "subordinator", "gerund") else lead, clause.subject]
    is_done = clause.main_verb.classes.verb in ("undergo", "receive", "perform", "obtain") and not clause.is_passive
    # "Her work-up included a CT, which showed".
    if is_done or (clause.main_verb.classes.verb == "include" and has(clause.rest, "relative")):
        places.append(clause.rest)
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
    # "Of the thorax" would narrow a CT "of the thorax, abdomen and pelvis".
    if has(phrase[end : end + 1], ",") and cued(phrase[end + 1 : end + 2], "sites"):
        name = name[: index_of(name, "preposition")]
    name = _without_analyte(name)
    head = name[: index_of(name, "preposition")]
    is_of_specimen = says(head, "analysis", "examination", "study", "studies", "evaluation", "specimen", "sample")
    is_test = is_of_specimen or kind_of_test(" ".join(token.text for token in head))
    is_name = (
        not has(head, "determiner", "pronoun")
        and not cued(head[-1:], "local", "lesions", "fluids")
        and not has(head, ",")
        and not says(head, "features", "patterns", "appearance", "enhancement")
    )
    return name if is_test and is_name and len(name) <= _LONGEST_NAME else []


def _is_source(phrase: Tokens, clause: Clause | None) -> bool:
    """Whether the words are the subject of "showed" or of "was performed"."""
    if clause is None or phrase != clause.subject or says(phrase[:1], "no"):
        return False
    return clause.main_verb.cued("testing" if clause.is_passive else "finding")


def _short_name_in(phrase: Tokens) -> Tokens:
    """ "Tomography scan", of "A thorax, abdomen, and pelvis tomography scan", which is too tangled to quote whole."""
    names = [phrase[start:end] for start, end in noun_phrases(phrase[: index_of(phrase, "preposition")])]
    names = [name for name in names if kind_of_test(render(name))]
    # Its last site alone would narrow it.
    return _name_in(list(dropwhile(may_name_place, names[0]))) if len(names) == 1 else []


def _without_analyte(name: Tokens) -> Tokens:
    """ "CSF", of "CSF glucose": the values that follow are the specimen's, and not the glucose's."""
    for end in range(1, len(name)):
        specimen, rest = (" ".join(token.text for token in part) for part in (name[:end], name[end:]))
        if name[end - 1].word in ("csf", "fluid") and kind_of_test(specimen) == "specimens":
            is_method = says(name[end:], "analysis", "analyses", "culture", "cultures", "stain", "staining")
            return name[:end] if groups_in(rest) == {"of specimens"} and not is_method else name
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
