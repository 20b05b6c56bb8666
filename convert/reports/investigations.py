"""Parts a statement of the work-up into the test and what it showed."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from convert.reports.concision import capitalised
from convert.text.lexicon import any_of, cue_pattern, cues
from convert.text.spelling import spelt_cues
from convert.text.words import lower_case, plain_words

_CUES = "reports/summary"
_DONE = (
    r"(?:(?:was|were|is|are|had been|has been) (?:\w+ly |then |also |therefore |thus |all"
    rf" )?)?{any_of(cues(_CUES, 'done'))}\b"
)
_WAS_DONE = re.compile(rf"{_DONE}|\bunderwent\b")
_FOUND_NO = r"d(?:id|oes) not (?:show|reveal|find|detect|identify|demonstrate|isolate)"
# Between a test and its finding: " showed ", or the " was " of "was normal".
_SHOWED = re.compile(
    rf"(?<!was)(?<!were)(?<!been)(?<! not)(?<! be)(?: also| again| further| only)? {any_of(cues(_CUES, 'showing'))}"
    r"(?: that| the presence of| the following(?: \w+)?(?=:))?[:,]? "
    r"| (?:was|were|is|are|came back|returned|remained)(?: (?:found|reported|noted) to be)? "
    rf"(?=(?:all |both |also |very |otherwise |\w+ly ){{0,2}}(?i:{any_of(cues(_CUES, 'verdicts'))})\b)"
    r"| (?:was|were): "
    rf"| (?=(?:suggested|confirmed|grew|{_FOUND_NO})\b)"
)
_ON_TEST = re.compile(r"(?:On|In|Upon|At|During) (?P<name>[^,]{2,70}), ")
_HEADED = re.compile(r"(?P<name>[^,:]{2,70}): ")
_PURPOSE = (
    r"(?:(?:in order )?to (?:\w+ly |further |better )?(?:evaluate|assess|investigate|characteri[sz]e"
    r"|clarify|determine|confirm|establish|identify|explore|analy[sz]e|define|obtain|achieve)"
    r"|for (?:further"
    r"|better|a definitive|definitive))\b[^,]*"
)
_AIM = re.compile(r" to (?:rule out|exclude|look for|confirm the absence of) [^,]*?(?=,| which| and (?:it )?$|$)")
_LINK_TO_FINDING = re.compile(
    r",? (?:(?:all of |both of )?which|that|and|and (?:it|this|they|decided|detected|supported|the results?)"
    r"|the results of which|with results)$|,$|[.;] (?:[Ii]t|This \w+)$"
)
_WHY_DONE = re.compile(rf"^{_PURPOSE}, |,? {_PURPOSE}", re.IGNORECASE)
# Taken off in this order, they leave the "CT" of "She then underwent a CT, which" or "The results of the CT".
_AROUND_NAME = (
    _LINK_TO_FINDING,
    _WHY_DONE,
    re.compile(rf"^[^,]*? (?:{any_of(cues(_CUES, 'done'))}|underwent)(?<!was \w{{4}})(?<!was \w{{9}}) (?=an? )"),
    re.compile(rf",? (?:which |that )?{_DONE}"),
    re.compile(
        r"\b(?:(?:the |our )?patient|he|she|we) (?:\w+ly |then |also )?(?:underwent|was subjected to|was sent"
        r" for|performed|had|obtained"
        r"|conducted|ordered) (?:an? )?",
        re.IGNORECASE,
    ),
    re.compile(
        r"^(?:the )?(?:results?|findings) (?:of|from|on) |^(?:using|undergone|analy[sz]ing) |^(?:an?|the|his"
        r"|her)(?: patient['’]s)? ",
        re.IGNORECASE,
    ),
    re.compile(r"^(?:\w+ly )?(?:an?|the|his|her)(?: patient['’]s)? | (?:\w+ly|then|also|and|prepared)$", re.IGNORECASE),
    re.compile(r"(?<!ic)(?<!al)(?<!ory) (?:results?|findings)$"),
)
_LOOSE_END = re.compile(r"(?:,| (?:and|with|there|for the same))+$")
_CLAUSE = re.compile(
    r"\b(?:was|were|is|are|had|has|he|she|we|they|patient(?!['’]s)|who|which|no|not|but|although|while"
    r"|because|due|given|revealed|showed)\b|[:;]",
    re.I,
)
_LEAD = re.compile(r"(?P<lead>(?!(?:An?|The) (?!\w+ later))[^,]{3,90}), (?P<name>(?:an?|the|his|her) .+|[^,]+)")
_IS_LEAD = re.compile(
    r"(?:on|in|at|after|upon|during|following|given|due|because|considering|based|as|with|before|prior"
    r"|when|once|finally|then|next|to|despite|otherwise)\b|.*(?:later|ly|after|ago)$",
    re.I,
)
_OUTCOME = re.compile(
    rf"\b(?:{any_of(cues(_CUES, 'verdicts'))}|without(?! (?:\w+ )?contrast| complications))\b|, with "
)
_UNLISTED_TEST = re.compile(
    r"(?:The |An? )?(?P<name>[A-Z]{3,5}|(?:[\w-]+ )?\w+metry|\w+ological (?:examination|evaluation)(?<![Nn]eurological"
    r" examination)(?: of(?: [\w-]+){1,8})?) (?:revealed|showed|demonstrated) "
)
_LONGEST_NAME = 18


class Result(NamedTuple):
    test: str
    # Empty where the statement only says that the test was done.
    finding: str
    # What stood before the test's name: its time or its reason.
    lead: str = ""


@lru_cache(maxsize=256)
def read_result(text: str) -> Result | None:
    """None unless the statement is about one test: "A CT scan, done to assess it, showed a cyst." """
    if showed := _SHOWED.search(text):
        if named := _named(text[: showed.start()]) or _unlisted(text[: showed.end()]):
            finding = re.sub(rf"^{_FOUND_NO} (?:any |an? )?", "no ", text[showed.end() :])
            return named._replace(finding=capitalised(finding))
    elif _WAS_DONE.search(text) and not _OUTCOME.search(text) and (named := _named(text.removesuffix("."))):
        return named
    on = _ON_TEST.match(text) or _HEADED.match(text)
    # "In 2019 after a mammogram, ..." gives a time.
    named = _named(on["name"]) if on and not re.search(r" (?:after|before) (?:an?|the) ", on["name"]) else None
    return named._replace(finding=capitalised(text[on.end() :])) if on and named else None


def by_test(text: str) -> list[str]:
    """Parts "The X-ray was normal, but a CT showed a mass", so that the mass is not filed under the X-ray."""
    for joint in re.finditer(r"(?:,? (?:but|while|whereas)|, and|; however,|;) ", text):
        first, second = text[: joint.start()], text[joint.end() :]
        one, other = read_result(first), read_result(second)
        if one and other and one.finding and other.finding and view_in(other.test):
            return [f"{first}.", *by_test(capitalised(second))]
    return [text]


def _named(phrase: str) -> Result | None:
    """The test that the phrase names and its lead, with no finding yet."""
    aim = _AIM.search(phrase)
    phrase = _AIM.sub("", phrase)
    phrase = _WHY_DONE.sub("", _LINK_TO_FINDING.sub("", phrase))
    lead = ""
    if (found := _LEAD.fullmatch(phrase)) and _IS_LEAD.match(found["lead"]):
        lead, phrase = found["lead"], found["name"]
    lead = ", ".join(filter(None, (lead, aim and aim[0].strip()))) if not lead or is_reason(lead) else lead
    for words in _AROUND_NAME:
        phrase = words.sub("", phrase).strip()
    phrase = _LOOSE_END.sub("", phrase)
    return Result(capitalised(phrase), "", lead) if _is_test_name(phrase) else None


def _unlisted(opening: str) -> Result | None:
    """What "revealed" something is a test, if it has the shape of one's name."""
    found = _UNLISTED_TEST.fullmatch(opening)
    return Result(capitalised(found["name"]), "") if found else None


def _is_test_name(phrase: str) -> bool:
    if len(phrase.split()) > _LONGEST_NAME or _CLAUSE.search(phrase) or phrase.count("(") != phrase.count(")"):
        return False
    # "To assess its depth, extent, and spread, CT was done" has been cut in the middle of its list.
    before_test = phrase.partition(next(iter(tests_in(phrase)), " "))[0]
    if re.search(r", and [^,]+, ", before_test):
        return False
    head = re.split(r", and (?:an?|the) | (?:of|in|on|at|with|for|from) ", phrase)[0]
    return bool(tests_in(head)) and (bool(telling_words(phrase)) or "imaging" in phrase.lower())


@cache
def _tests() -> frozenset[str]:
    names = cues(_CUES, "tests") | cues("context/tests", "views", "specimens")
    return frozenset(" ".join(plain_words(name)) for name in names)


@lru_cache(maxsize=256)
def tests_in(text: str) -> tuple[str, ...]:
    """The words and pairs of words that name a test."""
    words = [word for word in plain_words(text) if word != "us" or "US" in text]
    names, endings = _tests(), tuple(cues("context/tests", "view endings"))
    views = (
        word for word in words if len(word) > 8 and word.endswith(endings) and word not in ("kilogram", "milligram")
    )
    pairs = map(" ".join, pairwise(words))
    return (*(one for one in (*words, *pairs) if one in names), *views)


def telling_words(name: str) -> set[str]:
    return set(plain_words(name)) - spelt_cues(_CUES, "any test")


def is_routine_blood_test(name: str) -> bool:
    return telling_words(name) <= spelt_cues(_CUES, "blood tests")


def specimen_in(text: str) -> str | None:
    """As the text writes it: "CSF"."""
    found = cue_pattern("context/tests", "specimens").search(lower_case(text))
    return text[found.start() : found.end()] if found else None


def is_reason(lead: str) -> bool:
    return bool(re.match(r"(?i)(?:given|due|because|considering|based|as|with|in view|in light|to)\b", lead))


@cache
def _noun_phrases() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """A run of nouns, and the "of the ..." after one. They are slow to compile, and only a summary needs them."""
    no_noun = any_of(cues("text/words") | cues(_CUES, "showing", "done", "verdicts"))
    noun = rf"\b(?!(?i:{no_noun})\b|\w+ed\b|underwent|perform|patient)[\w/-]+"
    return (
        re.compile(rf"(?<![\w-]){noun}(?: {noun}){{0,5}}"),
        re.compile(rf" of (?:the )?{noun}(?: {noun}){{0,2}}(?= |,|\.)"),
    )


def view_in(text: str) -> str | None:
    """The first picture or tracing that the text names, with its site: "CT scan of the abdomen"."""
    nouns, of_site = _noun_phrases()
    for found in nouns.finditer(text):
        words = found[0].split()
        last = max((at for at, word in enumerate(words) if _is_view(word)), default=None)
        if last is not None and telling_words(name := " ".join(words[: last + 1])):
            site = of_site.match(text, found.end()) if last == len(words) - 1 else None
            return f"{name}{site[0] if site else ''}"
    return None


def _is_view(word: str) -> bool:
    return bool(tests_in(word)) and not word.endswith(("ic", "al")) and word.lower() not in cues(_CUES, "tests")
