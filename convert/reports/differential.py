"""Finds the diagnoses that a report says were weighed."""

import re
from collections.abc import Iterable, Iterator, Mapping

from convert.case import TEST_SECTIONS, Case
from convert.diagnoses.disease_names import disease_names, is_germ, is_specific, is_tumor, is_unspecific, leading_phrase
from convert.diagnoses.mentions import Mentions, is_site, mentions_of, searchable, stem, telling_stems
from convert.reports.clues import mimicked_in
from convert.reports.prose import about_patient, defined_in, diagnosis_in, is_teaching, sentences_with
from convert.reports.wording import without_title_case
from convert.text.acronyms import BRACKETED
from convert.text.lexicon import any_of, cue_pattern, cues
from convert.text.words import lower_case, plain_words

_CUES = "reports/weighing"
_WEIGHS = re.compile(rf"\b{any_of(cues(_CUES, 'before') | cues('reports/diagnosis_statements', 'differential'))}(?!\w)")
_WAS_WEIGHED = re.compile(
    r" (?:was|were|(?:had|have|has) been|(?:could|can)(?: ?not|n?['’]t) be|(?:needed|had) to be|seemed|appeared)"
    rf" (?:(?:\w+ly|also|then|thus|all|both|first|deemed|considered|thought) ){{0,2}}{any_of(cues(_CUES, 'after'))}\b"
    r"(?! (?:to (?!be the (?:\w+ ){0,2}(?:cause|diagnosis))|normal|positive|negative|for\b))"
)
_DIFFERENTIAL_INCLUDES = re.compile(rf"\bdifferentials?\b[^.;:]{{0,120}}?(?::| {any_of(cues(_CUES, 'listing'))}\b:?) ")
# "The differential for X includes" doesn't weigh X, as "a differential of X" does.
_LIST_FOR = re.compile(r"(?<!\ba )differentials?(?: diagnos[ei]s)? (?:for|of) ")
# "Telling it from X" and "tumors that can be confused with it include X".
_TO_TELL_FROM = re.compile(
    r"\b(?:distinguish|differentiat)\w* (?:[\w-]+ ){0,5}?from |\b(?:confused with|mimic) (?:[\w-]+ ){1,4}include "
)
_OF_OTHERS = re.compile(r"\bet al\b|\breported (?:an?|the) (?:case|patient)")
_BEFORE_CLAUSE = re.compile(
    r"^(?:based on|given|because of|due to|considering|in view of|with|as|since|although|after)\b[^,]*,|;"
    r"|, and [^,]*,(?= (?!and |or |such |like |incl)\w)|, (?:and |so )(?=an? |the )"
    r"|\b(?:but|therefore|thus|hence|so|because|whereas|while)\b,?",
    re.IGNORECASE,
)
_REASON = re.compile(
    r"\b(?:because|due to|given|based on|owing to|since|but|however|as the|in view of|which|who|although)\b"
    r"| on account of |[;:] (?=the )"
)
_JOINT = re.compile(
    r"[,;] (?:and |or |as well as )?| (?:or|versus|vs\.?|and/or|as well as|such as|like|including|with underlying) "
    r"|(?<=oma|nia|tis|sis)/"
)
_AND = re.compile(" and ")
_ASIDE = re.compile(r" ?[(\[][^()\[\]]*[)\]]")
_FILLING = re.compile(rf"^\W*(?:{any_of(cues(_CUES, 'between'))}[ :]+)*", re.IGNORECASE)
_DENIED = re.compile(r"\b(?:(?:no|without)(?: \w+){0,2}|history of(?: \w+){0,3}) $")
_MALIGNANT = re.compile(
    r"carcino|sarcoma|blastoma|lymphoma|melanoma|seminoma|mesothelioma|leukemia|cancer|malignant|metasta"
)
COURSE = frozenset({"treatment", "outcome"})
_ENOUGH_DISEASES = 3
_MOST_DISEASES = 10
_WORDS_OF_AN_ITEM = 3


def differential_of(case: Case) -> tuple[str, ...]:
    """The wrong options of a diagnosis question, or the other diseases that a report considers."""
    if case.report is None:
        is_choice = case.question_type == "diagnosis" and case.diagnosis is not None
        return tuple(option.text for option in case.options if is_choice and option.key != case.answer_key)
    defined = defined_in(case.title, case.vignette, case.report)
    discussion, final = case.report.discussion, diagnosis_in(case, case.report)
    own = [*_before_the_course(case, final, defined), *about_patient(discussion), *_ruled_out_in(discussion)]
    mimics = (without_title_case(name, case.vignette, case.title) for name in mimicked_in(case.title))
    names = [*(name for text in own for name in weighed_in(text, defined)), *_other_growths(case, defined), *mimics]
    diagnosis = case.diagnosis or ""
    found = _rivals(_others(names, diagnosis, final, defined), diagnosis)
    if len(found) < _ENOUGH_DISEASES:
        names += _look_alikes(discussion, final, defined)
        found = _rivals(_others(names, diagnosis, final, defined), diagnosis)
    return found[:_MOST_DISEASES]


def _ruled_out_in(discussion: str) -> Iterator[str]:
    """A discussion may tell what "was ruled out" with no word for the patient."""
    return (text for text in sentences_with("set aside", discussion) if not is_teaching(text))


def _other_growths(case: Case, defined: Mapping[str, str]) -> Iterator[str]:
    """A tumor that a test suggested is a rival to the one that it proved to be. Other suggestions are findings."""
    if not _names_growth(case.diagnosis or ""):
        return
    for fact in case.facts:
        is_earlier_guess = fact.section in ("diagnosis", "present_illness") and fact.visibility != "withheld"
        if fact.assertion != "absent" and (fact.section in TEST_SECTIONS or is_earlier_guess):
            for cue in cue_pattern(_CUES, "suggesting").finditer(lower_case(fact.text)):
                yield from filter(_names_growth, _run_of_diseases(fact.text[cue.end() :], defined))


def _names_growth(name: str) -> bool:
    return any(is_tumor(word) or word in ("tumor", "cyst", "cancer") for word in plain_words(name))


def _before_the_course(case: Case, final: Mentions, defined: Mapping[str, str]) -> Iterator[str]:
    """What is suspected while the diagnosis is being treated is a complication and no rival to it."""
    is_made = False
    for sentence, facts in zip(case.sentences, case.facts_by_sentence(), strict=True):
        text = sentence.span.of(case.vignette)
        sections = {fact.section for fact in facts}
        if not (is_made and sections <= COURSE) or "differential" in text.lower():
            yield text
        if not is_made and "diagnosis" in sections:
            is_made = final.names(searchable(text)) and not weighed_in(text, defined)


def weighed_in(sentence: str, defined: Mapping[str, str] | None = None) -> list[str]:
    """The diseases after "the differential included" and the like, or before "was ruled out"."""
    lowered, defined = lower_case(sentence), defined or {}
    names: list[str] = []
    if listing := _DIFFERENTIAL_INCLUDES.search(lowered):
        names += _run_of_diseases(sentence[listing.end() :], defined, is_list=True)
    for cue in _WEIGHS.finditer(lowered):
        is_subject_of_list = listing and _LIST_FOR.match(lowered, cue.start())
        if not is_subject_of_list and not _DENIED.search(lowered[: cue.start()]):
            names += _run_of_diseases(sentence[cue.end() :], defined)
    for passive in _WAS_WEIGHED.finditer(lowered):
        names += _subject_diseases(sentence[: passive.start()], defined)
    return list(dict.fromkeys(names))


def _subject_diseases(before_verb: str, defined: Mapping[str, str]) -> list[str]:
    """The run of diseases with which the text ends."""
    names: list[str] = []
    for number, item in enumerate(reversed(_items(_BEFORE_CLAUSE.split(before_verb)[-1]))):
        if name := _disease_in(_WEIGHS.split(item)[-1], defined):
            names.insert(0, name)
        # The last of several choices may have no disease's shape: "gout or a crystal deposit".
        # So may one word within a list.
        elif not (before_verb.endswith(f" or {item}") if number == 0 else names and " " not in item):
            break
    return names


def _items(text: str) -> list[str]:
    """An "and" may also stand inside a name: "hand and foot syndrome"."""
    items = []
    for item in _JOINT.split(_ASIDE.sub("", text).strip(" .")):
        is_one_name = any(" and " in name.text for name in disease_names(item))
        items += [item] if is_one_name else _AND.split(item)
    return items


def _run_of_diseases(text: str, defined: Mapping[str, str], *, is_list: bool = False) -> Iterator[str]:
    """The diseases with which the text begins, up to where the sentence goes on to something else."""
    for number, item in enumerate(_items(_REASON.split(text)[0])):
        name = _disease_in(item, defined)
        goes_on = re.search(r"\b(?:was|were|is|are|had|he|she|we|patient)\b", _FILLING.sub("", item))
        # In "gout, and cellulitis was treated" the second disease begins another clause.
        if name and (is_list or number == 0 or not goes_on):
            yield name
        # A list may hold an item with no disease's shape: "scarring, degenerative changes or gout".
        if goes_on or not (name or is_list or len(item.split()) <= _WORDS_OF_AN_ITEM):
            return


def _disease_in(item: str, defined: Mapping[str, str]) -> str | None:
    """The disease with which an item begins, with an abbreviation spelt out."""
    item = _FILLING.sub("", item)
    first, space, rest = item.partition(" ")
    item = f"{defined.get(first, defined.get(first.removesuffix('s'), first))}{space}{rest}"
    name = next(disease_names(item), None)
    if name and name.start == 0:
        return None if is_unspecific(name) and not _is_broad(name.core.split()[-1]) else name.text
    phrase = leading_phrase(item)
    return phrase.text if phrase and _is_broad(phrase.core) else None


def _is_broad(word: str) -> bool:
    return word.lower() in cues(_CUES, "broad")


def _look_alikes(discussion: str, final: Mentions, defined: Mapping[str, str]) -> Iterator[str]:
    """What the discussion says that this diagnosis has to be told from."""
    for sentence in sentences_with("look-alikes", discussion):
        lowered = lower_case(sentence)
        listing = _DIFFERENTIAL_INCLUDES.search(lowered) or _TO_TELL_FROM.search(lowered)
        if cue := listing or cue_pattern(_CUES, "look-alikes").search(lowered):
            subject = sentence[: cue.end()]
            is_of_it = final.names(searchable(subject)) or all(map(is_unspecific, disease_names(subject)))
            if is_of_it and not _OF_OTHERS.search(lowered):
                yield from _run_of_diseases(sentence[cue.end() :], defined, is_list=True)


def alternatives(
    names: Iterable[str], diagnosis: str | None, defined: Mapping[str, str] | None = None
) -> tuple[str, ...]:
    """Each disease once, and without the one that it turned out to be."""
    return _others(names, diagnosis or "", mentions_of(diagnosis or "", defined or {}), defined or {})


def _others(names: Iterable[str], diagnosis: str, final: Mentions, defined: Mapping[str, str]) -> tuple[str, ...]:
    own = telling_stems(" ".join([diagnosis, *(defined.get(word, "") for word in diagnosis.split())]))
    distinct: dict[frozenset[str], str] = {}
    for name in names:
        stems = telling_stems(BRACKETED.sub("", name))
        has_its_germ = any(is_germ(word) and word in final.words for word in plain_words(name))
        if not (final.names_fully(searchable(name)) or stems <= own or has_its_germ):
            distinct.setdefault(stems, name)
    return tuple(distinct.values())


def _rivals(names: Iterable[str], diagnosis: str) -> tuple[str, ...]:
    """Without "stroke" beside "ischemic stroke", or a name that is no rival to the diagnosis."""
    stems = {name: telling_stems(name) for name in names}
    narrowest = (name for name in stems if not any(stems[name] < other for other in stems.values()))
    return tuple(name for name in narrowest if _is_rival(name, diagnosis))


def _is_rival(name: str, diagnosis: str) -> bool:
    """Not so "liver disorders", or a class that the diagnosis falls under, or the diagnosis at some site."""
    if "giant cell" in name.lower():
        # Its words only qualify other diseases.
        return True
    unsited = {word for word in telling_stems(name) if not is_site(word)} - {"distant"}
    words = plain_words(diagnosis)
    classes = set(map(stem, cues(_CUES, "no disease")))
    if any(map(is_tumor, words)) or "tumor" in words:
        classes |= {"tumor"}
    if _MALIGNANT.search(" ".join(words)):
        classes |= {"malignancy", "cancer", "metastasis"}
    if any(map(is_germ, words)):
        classes |= {"infection"}
    if any(word.endswith("mycosis") for word in words):
        classes |= {"infection", stem("fungal")}
    is_elsewhere = any(map(is_specific, unsited)) and unsited <= telling_stems(diagnosis)
    is_other_organ = unsited & {"cancer", "tumor"} and not telling_stems(name) - unsited <= telling_stems(diagnosis)
    return bool(is_other_organ) or not (unsited <= classes or is_elsewhere)


def listed_in(reasoning: str) -> list[str]:
    """The diseases that head the items of a list, or that its prose says were weighed."""
    names = []
    for line in reasoning.splitlines():
        item = re.sub(r"^[\s-]*(?:\d+\. )?", "", line)
        label = re.split(r"[:.]| [-–—] | \((?:e\.g|such as)", item)[0]
        is_label = len(label.split()) <= 8 and not re.search(
            r"\b(?:was|were|is|of the diagnosis|no|absence)\b", label.lower()
        )
        names += [name.text for name in disease_names(label)] if is_label else weighed_in(item)
    return names
