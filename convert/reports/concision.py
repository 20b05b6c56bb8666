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
    r"|^(?:(?:(?:The patient|He|She) )?(?:initially )?(?:present(?:ed|s)|was (?:admitted|referred|brought)"
    r"|came|consulted|complain(?:ed|s))"
    r"(?: to (?:[^.\d]|\d{4}){3,90}?(?= with))? (?:with|for|of|due to|because of) )?(?:(?:an? |the"
    r" )?(?:chief |main )?complain[ts]+ of )?"
    r"(?:(?:further )?(?:evaluation|treatment|management|assessment) of )?",
    re.IGNORECASE,
)
_DID_NOT = re.compile(
    rf"^(?:{_PATIENT}|(?:Physical |Clinical )?[Ee]xamination) d(?:id|oes) not"
    r" (?:have|exhibit|experience|reveal|show) (?:any |an? )?(?!to )"
)
_FRAMES = (
    re.compile(rf"^{_PATIENT} (?:had|has) (?!{_PARTICIPLE}|not\b|never\b)(?:an? (?=(?:\w+ ){{0,3}}history))?"),
    re.compile(
        rf"^{_PATIENT} (?:exhibited|showed|displayed|ha[sd] been experiencing"
        r"|(?:reported|stated|reports|states|says) that) "
    ),
    re.compile(rf"^{_PATIENT} (?:was|is) (?:(?:noted|found|observed) to have |(?=\w)(?!the ))"),
    re.compile(rf"^{_PATIENT} (?=[a-z]+ed\b|denies|reports|underwent|took|takes|had (?:\w+ly )?been|did not)"),
    re.compile(
        rf"^(?:There (?:was|were|is|are)|(?:These|This|It|They|The tests|(?:The )?(?:[Rr]esults|[Ff]indings))"
        rf" {any_of(cues(_CUES, 'showing'))})(?:"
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
_SEEN = re.compile(rf" (?:was|were|is|are) (?:also )?{any_of(cues(_CUES, 'seen'))}(?=\.$| (?:in|on|at|over|within) )")
_ON_EXAMINATION = re.compile(r",? (?:as noted )?(?:on|upon) (?:physical |clinical )?exam(?:ination)?(?=\.$)")
# "Sodium was 139" in a list of values.
_VALUE_VERB = re.compile(
    r"(?<=[\w)]) (?:was|were|of)"
    r"(?= [<>≤≥]? ?\d[\d.,/ ×^]*(?:%|°|[^\s\d]*/|mm ?Hg|bpm|beats|breaths))"
)
_NORMAL_RANGE = re.compile(
    r"(?<=\()(?:(?:normal|reference)(?: (?:range|values?|interval))?|range values?) ?[:=,]? ?(?=[<>≤≥\d])",
    re.IGNORECASE,
)
_MONTH = r"(?:January|February|March|April|May|June|July|August|September|October|November|December)"
_DATE = re.compile(rf"(?i:\b(?:on|in)) (?:(?:\d+ )?{_MONTH}[ \d,]*\d|day 0|\d{{4}}\b),?")
_SPELT_OUT = re.compile(rf"(?<![\w-])(?i:{any_of(cues(_CUES, 'long forms'))}) \(([A-Z]{{2,5}}s?)\)")
_ARRIVAL = re.compile(
    rf"(?i:(?:{_PATIENT} )?(?:was )?(?:\w+ly |then |first )?"
    r"(?:(?:presented|arrived|came|referred|brought|admitted) (?:to|at|from)|visited) (?:our|an?|the|another) "
    r".*\b(?:hospital|clinic|department|cent(?:er|re)|service|room|unit|ED|OPD))(?: (?:in|of)(?: [A-Z]\w+)+)? ?\.$"
)
_WHY_OR_WHEN = re.compile(
    r"\b(?:with|for|because|due|after|following|where|when|who|in (?![A-Z])|as|by"
    r"|gestation|ago|later|earlier|prior|before"
    r"|and \w+ed|and was|(?!nursing)[a-z]{3,}ing)\b"
)
# A figure, a reason or a result.
_SAYS_MORE = re.compile(
    r"[\d;]|\b(?:not?|without|with|which|but|due|because|given|grew)\b"
    r"|\b(?:suggest|rul|exclu|suspect)|, (?:and )?\w+ing\b"
)
_ANNOUNCED = re.compile(
    rf"\b(?:was|were) (?:\w+ly |then |also )?(?:{any_of(cues(_CUES, 'done'))}|submitted|measured|monitored)\b"
)
_TELLS_FINDING = re.compile(rf"\b(?:{any_of(cues(_CUES, 'showing', 'verdicts', 'seen'))}(?<!included)|confirm\w+)\b")
_GROUNDS = re.compile(
    r"\d|\b(?:given|due to|because|despite|but|as (?:he|she|the)|with|refused|declined|for (?!further))\b|;"
)
_IN_A_STATE = re.compile(r"[A-Z][\w .&-]+, [A-Z][a-z][\w .-]+, [A-Z]{2}")
_FINITE = re.compile(r"\b(?:was|were|is|are|had|has|which|that|but|when|while)\b|^(?:By|Under|On|In|At|After|During)\b")


def without_apparatus(text: str) -> str:
    """Without makers, models and accession numbers."""
    text = _BRACKETS.sub(lambda found: "" if _names_maker(found[1]) else found[0], text)
    return re.sub(
        r" ?\(\)| (?=[.,;)])(?!\.\d)|,(?=\.$)", "", _TRANSCRIPT.sub(_open_bracket, _ON_A_MACHINE.sub("", text))
    )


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
    text = _DATE.sub("", text).strip()
    if _ARRIVAL.match(text) and not _WHY_OR_WHEN.search(text):
        return True
    # The names of hospitals, towns and departments.
    unnamed = re.sub(r"(?<=\w )(?:[A-Z][a-z][\w’'-]*,? ?)+|\b\w+(?:olog(?:y|ist)|iatrics?|surgery|edics?)\b", " ", text)
    ends_in_name = re.search(r"\b(?:with|for) [A-Z][\w’'-]+ ?(?:\.|$)", text)
    is_move = (
        re.search(r"(?i)\b(?:to|at|by|in|from|consulted|presented|admitted|for further)\b", text) and not ends_in_name
    )
    return bool(is_move) and cues(_CUES, "moving").issuperset(word.lower() for word in written_words(unnamed))


def is_operative_step(text: str) -> bool:
    lowered = text.lower()
    is_operation = cue_pattern(_CUES, "operations").search(lowered) or re.search(r"ectomy|plasty|otomy", lowered)
    return bool(cue_pattern(_CUES, "steps").search(lowered)) and not is_operation


def is_commentary(text: str) -> bool:
    """Whether it explains care at large, and tells nothing that was done: "Early surgery is essential."."""
    is_of_patient = re.search(r"\d|\b(?:was|were|had|he|she|his|her|underwent|received)\b", text.lower())
    return bool(cue_pattern(_CUES, "commentary").search(text.lower())) and not is_of_patient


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
            rest = text[seen.end() :]
            # "The cyst was seen in the liver" and "A was seen in one and B was seen in the other" need their verbs.
            needs_verb = rest != "." and (text.startswith("The ") or _FINITE.search(rest))
            text = text if needs_verb else f"{text[: seen.start()].removesuffix(',')}{rest}"
    return capitalised(re.sub(r"^(?:[Tt]he presence|[Ee]vidence) of ", "", _as_values(_ON_EXAMINATION.sub("", text))))


def _as_values(text: str) -> str:
    """ "A sodium of 139 mmol/L and potassium was 3.1 mmol/L" gives "Sodium 139 mmol/L and potassium 3.1 mmol/L"."""
    text = _NORMAL_RANGE.sub("normal ", text)
    listed, count = _VALUE_VERB.subn("", text)
    return (
        re.sub(r"(?:^|(?<=, )|(?<=and ))(?:[Aa]n?|[Tt]he) (?=[^,\d]{2,40} [<>]?\d)", "", listed) if count > 1 else text
    )


def abbreviated(text: str) -> str:
    """ "Computed tomography (CT)" gives "CT". Only abbreviations that every clinician knows stand alone."""
    return _SPELT_OUT.sub(r"\1", text) if "(" in text else text


def only_announces(text: str) -> bool:
    """Whether it says that tests were done, and neither why nor what they showed."""
    lowered = text.lower()
    is_one_clause = len(re.findall(r"\b(?:was|were|had|is|are)\b", lowered)) == 1
    says_more = _TELLS_FINDING.search(lowered) or _SAYS_MORE.search(lowered)
    return bool(_ANNOUNCED.search(text)) and is_one_clause and not says_more


def capitalised(text: str) -> str:
    """ "pH" and "p53" stay as they are."""
    first = text.partition(" ")[0]
    is_plain = first.isascii() and first.islower() and not re.search(r"\d|\.\w", first)
    return text[0].upper() + text[1:] if is_plain else text
