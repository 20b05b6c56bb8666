"""Shortens a statement as a clinician's note would, by leaving words out."""

import re

from convert.text.lexicon import any_of, cue_pattern, cues
from convert.text.words import written_words

_CUES = "reports/summary"
_CONNECTIVE = re.compile(
    rf"^(?:{any_of(cues(_CUES, 'connectives'))},? |(?:further|finally|lastly), )+(?!to\b|of\b|that\b|far\b)",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r" ?\(([^()]*)\)")
_TRANSCRIPT = re.compile(r"\(?\b(?:N[MPCG]_|ENST)\d+(?:\.\d+)?\)?[:,;]? ?|[®™]")
_ON_A_MACHINE = re.compile(
    r",? (?:using|on|with) (?:an?|the) [^,;()]{0,50}?\b(?:scanner|machine|analy[sz]er|platform|kit)\b"
)
_PATIENT = (
    r"(?:(?:The|Our|This) (?:patient|child|boy|girl|infant|baby|man|woman)|Patient|He|She)(?: also| additionally)?"
)
_PARTICIPLE = (
    r"(?:\w+ly |not |never |also |already |since )?(?:\w+ed|been|had|undergone|taken|lost|seen|become"
    r"|begun|gone|felt|given|to|\w+wn)\b"
)
_HISTORY = re.compile(
    rf"^(?:The patient['’]s |His |Her |The )?(?:(?:[Pp]ast|[Mm]edical|[Ss]ocial|and|surgical) )+history "
    rf"(?:{any_of(cues(_CUES, 'showing'))}(?: that)? |(?:was|is) (?:(?:significant|notable|positive) for "
    r"|(?=un|neg|non)))"
)
_INTRODUCTION = re.compile(
    r"^(?:(?:The patient|The proband|He|She) (?:is|was)|(?:Here,? w|W)e (?:present|report|describe)(?:"
    r" (?:a|the) case of)?)"
    r" an? (?=\d|\w+-\w+-old)"
    r"|^An? \d+[- ]\w+[- ]old (?:\w+ ){1,2}with (?=no |an? (?:\w+ ){0,2}history)"
    r"|^(?:(?:The patient|He|She) (?:initially )?(?:present(?:ed|s)|was (?:admitted|referred|brought)|came"
    r"|complain(?:ed|s))"
    r"(?: to (?:[^.\d]|\d{4}){3,90}?(?= with))? (?:with|for|of|due to|because of) )?(?:(?:an? |the"
    r" )?(?:chief |main )?complain[ts]+ of )?"
)
_DID_NOT = re.compile(
    rf"^(?:{_PATIENT}|(?:Physical |Clinical )?[Ee]xamination) d(?:id|oes) not"
    r" (?:have|exhibit|experience|reveal|show) (?:any |an? )?(?!to )"
)
_FRAMES = (
    re.compile(rf"^{_PATIENT} (?:had|has) (?!{_PARTICIPLE}|not\b|never\b)(?:an? (?=(?:\w+ ){{0,3}}history))?"),
    re.compile(rf"^{_PATIENT} (?:exhibited|showed|displayed|(?:reported|stated|reports|states|says) that) "),
    re.compile(rf"^{_PATIENT} (?:was|is) (?=\w)(?!the )"),
    re.compile(rf"^{_PATIENT} (?=[a-z]+ed\b|denies|reports|underwent|took|takes)"),
    re.compile(
        rf"^(?:There (?:was|were|is|are)|(?:These|This|It|They|The tests) {any_of(cues(_CUES, 'showing'))})(?:"
        r" also)? (?!that|to)"
    ),
    re.compile(
        r"^(?:His|Her|The patient['’]s) (?!(?:\w+ )?(?:mother|father|parents|sister|brother|son|daughter|wife|husband))"
    ),
)
_EXAMINED = re.compile(
    r"^(?:(?:On|Upon|During|At) (?:the |her |his )?(?:initial )?(?:(?:physical|clinical) )?exam(?:ination)?,"
    r"|(?:The |An? |Her |His )?(?:(?:physical|clinical) )?exam(?:ination)? (?:also"
    rf" )?{any_of(cues(_CUES, 'showing'))}(?: that|:)?) ",
    re.IGNORECASE,
)
_SEEN = re.compile(rf" (?:was|were|is|are) (?:also )?{any_of(cues(_CUES, 'seen'))}(?=\.$)")
_TELLS_FINDING = re.compile(rf"\b(?:{any_of(cues(_CUES, 'showing', 'verdicts', 'seen'))}(?<!included)|confirm\w+)\b")
_GROUNDS = re.compile(
    r"\d|\b(?:given|due to|because|despite|but|as (?:he|she|the)|with|refused|declined|for (?!further))\b|;"
)
_IN_A_STATE = re.compile(r"[A-Z][\w .&-]+, [A-Z][a-z][\w .-]+, [A-Z]{2}")
_FINITE = re.compile(r"\b(?:was|were|is|are|had|has|which|that|but|when|while)\b|^(?:By|Under|On|In|At|After|During)\b")


def without_apparatus(text: str) -> str:
    """Without makers, models and accession numbers."""
    text = _BRACKETS.sub(lambda found: "" if _names_maker(found[1]) else found[0], text)
    return re.sub(r" ?\(\)| (?=[.,;)])(?!\.\d)", "", _TRANSCRIPT.sub(_open_bracket, _ON_A_MACHINE.sub("", text)))


def _open_bracket(transcript: re.Match[str]) -> str:
    """A bracket that holds more than the transcript's number stays."""
    return "(" * (transcript[0].count("(") > transcript[0].count(")")) + ")" * (
        transcript[0].count(")") > transcript[0].count("(")
    )


def _names_maker(bracketed: str) -> bool:
    """Countries alone may be where the patient has been."""
    lowered = bracketed.lower()
    *before, last = lowered.split(", ")
    is_address = last in cues(_CUES, "countries") and before and before[0] not in cues(_CUES, "countries")
    return bool(cue_pattern(_CUES, "makers").search(lowered) or is_address or _IN_A_STATE.fullmatch(bracketed))


def is_filler(text: str) -> bool:
    """Whether it only tells where the patient went, how a test was run or what was to be done."""
    lowered = text.lower()
    if cue_pattern(_CUES, "technique").search(lowered):
        return not _TELLS_FINDING.search(lowered)
    if cue_pattern(_CUES, "planning").search(lowered):
        return not _TELLS_FINDING.search(lowered) and not _GROUNDS.search(lowered)
    # The names of hospitals, towns and departments.
    unnamed = re.sub(r"(?<=\w )(?:[A-Z][a-z][\w’'-]*,? ?)+|\b\w+(?:olog(?:y|ist)|iatrics?|surgery|edics?)\b", " ", text)
    ends_in_name = re.search(r"\b(?:with|for) [A-Z][\w’'-]+ ?(?:\.|$)", text)
    is_move = re.search(r"\b(?:to|at|by|in|consulted|for further)\b", text) and not ends_in_name
    return bool(is_move) and cues(_CUES, "moving").issuperset(word.lower() for word in written_words(unnamed))


def is_operative_step(text: str) -> bool:
    lowered = text.lower()
    is_operation = cue_pattern(_CUES, "operations").search(lowered) or re.search(r"ectomy|plasty|otomy", lowered)
    return bool(cue_pattern(_CUES, "steps").search(lowered)) and not is_operation


def without_connective(text: str) -> str:
    return capitalised(_CONNECTIVE.sub("", text))


def without_introduction(text: str) -> str:
    """Without "We report a case of", "She presented with" and the like, which a heading says."""
    return capitalised(_INTRODUCTION.sub("", text))


def concise(text: str, *, is_of_family: bool = False) -> str:
    """ "On examination, there was a rash." gives "A rash." """
    text = _DID_NOT.sub("no ", without_connective(text))
    text = capitalised(_EXAMINED.sub("", text)).replace(" were as follows: ", ": ")
    # Only under the family's heading is it plain whose history it is.
    unowned = re.sub(r"^((?:\S+ ){0,2}?)[Ff]amily history ", r"\1medical history ", text) if is_of_family else text
    if found := _HISTORY.match(unowned):
        return capitalised(unowned[found.end() :])
    for frame in _FRAMES:
        if found := frame.match(text):
            text = text[found.end() :]
            break
    else:
        if (seen := _SEEN.search(text)) and not _FINITE.search(text[: seen.start()]):
            text = f"{text[: seen.start()].removesuffix(',')}."
    return capitalised(re.sub(r"^(?:[Tt]he presence|[Ee]vidence) of ", "", text))


def capitalised(text: str) -> str:
    """ "pH" and "p53" stay as they are."""
    first = text.partition(" ")[0]
    is_plain = first.isascii() and first.islower() and not re.search(r"\d|\.\w", first)
    return text[0].upper() + text[1:] if is_plain else text
