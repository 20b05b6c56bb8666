"""Shortens a statement as a clinician's note would, by leaving words out."""

import re

from convert.text.lexicon import any_of, cue_pattern, cues

_CUES = "reports/summary"
_CONNECTIVE = re.compile(
    rf"^(?:{any_of(cues(_CUES, 'connectives'))},? |(?:further|finally|lastly|next), )+(?!to\b|of\b|that\b|far\b)",
    re.IGNORECASE,
)
_BRACKETS = re.compile(r" ?\(([^()]*)\)")
_ACCESSION = re.compile(r"\(?\b(?:N[MPCG]_|ENST)\d+(?:\.\d+)?\)?[:,;]? ?|[®™]")
_ON_A_MACHINE = re.compile(
    r",? (?:using|on|with) (?:an?|the) [^,;()]{0,50}?\b(?:scanner|machine|analy[sz]er|platform|kit)\b"
)
_LEFT_OVER_PUNCTUATION = re.compile(r" ?\(\)| (?=[.,;)])(?!\.\d)|,(?=\.$|,)|(?<=[a-z]\.)\.(?!\.)")
PATIENT = (
    r"(?:(?:The|Our|This) (?:patient|child|boy|girl|infant|baby|man|woman)|Patient|He|She)(?: also| additionally)?"
)
# After "had", these describe a finding: "had raised pressure".
_DESCRIBING = r"(?:in|de)creased|raised|elevated|reduced|marked|altered"
_PARTICIPLE = (
    rf"(?:\w+ly |not |never |also |already |since )?(?:(?!{_DESCRIBING})\w+ed|been|had|undergone|taken|lost"
    r"|seen|become|begun|gone|felt|given|to|\w+wn)\b"
)
# "His past medical history was notable for".
_HISTORY = re.compile(
    rf"^(?:The patient['’]s |His |Her |The )?(?:(?:[Pp]ast|[Mm]edical|[Ss]ocial|and|surgical) )+history "
    rf"(?:{any_of(cues(_CUES, 'showing'))}(?: that)? |(?:was|is) (?:(?:significant|notable|positive) for "
    r"|(?=un|neg|non)))"
)
_DID_NOT = re.compile(
    rf"^(?:{PATIENT}|(?:Physical |Clinical )?[Ee]xamination) (?:d(?:id|oes)(?: not|n['’]t)"
    r" (?:have|exhibit|experience|reveal|show|report) (?:any |an? )?(?!to )|reported no )"
)
# The openings that a note leaves out, such as "She had", "There was" and "His". The first that matches goes.
_FRAMES = (
    re.compile(rf"^{PATIENT} (?:had|has) (?!{_PARTICIPLE}|not\b|never\b)(?:an? (?=(?:\w+ ){{0,3}}history))?"),
    re.compile(
        rf"^{PATIENT} (?:exhibited|showed|displayed|(?:ha[sd] been|was) experiencing|has been(?= an? )"
        r"|(?:had )?experienced(?! (?:this|these|it)\b)|(?:reported|stated|reports|states|says) that) "
    ),
    re.compile(rf"^{PATIENT} (?:was|is) (?:(?:noted|found|observed) to have |(?=\w)(?!the ))"),
    re.compile(rf"^{PATIENT} (?=[a-z]+ed\b|denies|reports|underwent|took|takes|had (?:\w+ly )?been|did not)"),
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
# "Examination of the knee showed" and "On fundus examination, there was", which a note writes as a label.
_PART_EXAMINED = re.compile(
    r"^(?:On|Upon) (?P<part>(?:[\w-]+ ){1,2}exam(?:ination)?), there (?:was|were) "
    r"|^(?:The |An? )?(?P<subject>(?:[\w-]+ ){1,2}exam(?:ination)?|(?:Examination|Auscultation|Palpation)"
    r"(?: of(?: [a-z]+){1,4})?) (?:revealed|showed|demonstrated|found) (?!that)"
)
_SEEN = re.compile(rf" (?:was|were|is|are) (?:also )?{any_of(cues(_CUES, 'seen'))}(?=\.$| (?:in|on|at|over|within) )")
_ON_EXAMINATION = re.compile(r",? (?:as noted )?(?:on|upon) (?:physical |clinical )?exam(?:ination)?(?=\.$)")
# "Sodium was 139" in a list of values.
_VALUE_VERB = re.compile(
    r"(?<=[\w)]) (?:was|were|of)"
    r"(?= [<>≤≥]? ?\d[\d.,/ ×^]*(?:%|°|[^\s\d]*/|mm ?Hg|bpm|beats|breaths))"
)
_ARTICLE_OF_VALUE = re.compile(r"(?:^|(?<=, )|(?<=and ))(?:[Aa]n?|[Tt]he|his|her) (?=[^,\d]{2,40} [<>]?\d)")
_NORMAL_RANGE = re.compile(
    r"(?:(?<=\()|(?<=; ))(?:(?:normal|reference)(?: (?:range|values?|interval))?|range values?) ?[:=,]? ?(?=[<>≤≥\d])",
    re.IGNORECASE,
)
# The "CE" of "CECT" stands for words before the long form, which go with it.
_SPELT_OUT = re.compile(
    r"(?<![\w-])(?:(?i:contrast.enhanced) (?=[^()]{5,30}\(CE))?"
    rf"(?i:{any_of(cues(_CUES, 'long forms'))}) \(([A-Z]{{2,5}}s?)\)"
)
_MAKER_TOWN_STATE = re.compile(r"[A-Z][\w .&-]+, [A-Z][a-z][\w .-]+, [A-Z]{2}")
_CLAUSE_OR_LEAD_IN = re.compile(
    r"\b(?:was|were|is|are|had|has|which|that|but|when|while)\b|^(?:By|Under|On|In|At|After|During)\b"
)


def decluttered(text: str) -> str:
    """Without its connective, apparatus and long forms. Unlike what `concise` gives, it is still a sentence."""
    return abbreviated(without_connective(without_apparatus(text)))


def without_apparatus(text: str) -> str:
    """Without makers, models and accession numbers."""
    text = _BRACKETS.sub(lambda found: "" if _names_maker(found[1]) else found[0], text)
    text = _ACCESSION.sub(_unpaired_bracket, _ON_A_MACHINE.sub("", text))
    return _LEFT_OVER_PUNCTUATION.sub("", text)


def _unpaired_bracket(accession: re.Match[str]) -> str:
    """A bracket that holds more than the accession number stays."""
    opens, closes = "(" in accession[0], ")" in accession[0]
    return "" if opens == closes else "(" if opens else ")"


def _names_maker(bracketed: str) -> bool:
    """Countries alone may be where the patient has been."""
    lowered = bracketed.lower()
    *before, last = lowered.split(", ")
    is_address = last in cues(_CUES, "countries") and before and before[0] not in cues(_CUES, "countries")
    return bool(cue_pattern(_CUES, "makers").search(lowered) or is_address or _MAKER_TOWN_STATE.fullmatch(bracketed))


def without_connective(text: str) -> str:
    return capitalised(_CONNECTIVE.sub("", text))


def concise(text: str, *, is_of_family: bool = False) -> str:
    """ "On examination, there was a rash." gives "A rash." """
    text = _DID_NOT.sub("no ", without_connective(text))
    text = capitalised(_EXAMINED.sub("", text)).replace(" were as follows: ", ": ")
    text = capitalised(_PART_EXAMINED.sub(lambda found: f"{found['part'] or found['subject']}: ", text))
    # Only under the family's heading is it plain whose history it is.
    unowned = re.sub(r"^((?:\S+ ){0,2}?)[Ff]amily history ", r"\1medical history ", text) if is_of_family else text
    if found := _HISTORY.match(unowned):
        return capitalised(unowned[found.end() :])
    frame = next(filter(None, (pattern.match(text) for pattern in _FRAMES)), None)
    text = _ON_EXAMINATION.sub("", text[frame.end() :] if frame else _without_was_seen(text))
    return capitalised(re.sub(r"^(?:(?:[Tt]he presence|[Ee]vidence) of|also) ", "", _as_values(text)))


def _without_was_seen(text: str) -> str:
    """ "A cyst was seen in the liver" gives "A cyst in the liver"."""
    seen = _SEEN.search(text)
    if not seen or _CLAUSE_OR_LEAD_IN.search(text[: seen.start()]):
        return text
    rest = text[seen.end() :]
    # "The cyst was seen in the liver" and "A was seen in one and B was seen in the other" need their verbs.
    needs_verb = rest != "." and (text.startswith("The ") or _CLAUSE_OR_LEAD_IN.search(rest))
    return text if needs_verb else f"{text[: seen.start()].removesuffix(',')}{rest}"


def _as_values(text: str) -> str:
    """ "A sodium of 139 mmol/L and potassium was 3.1 mmol/L" gives "Sodium 139 mmol/L and potassium 3.1 mmol/L"."""
    text = _NORMAL_RANGE.sub("normal ", text)
    listed, count = _VALUE_VERB.subn("", text)
    return _ARTICLE_OF_VALUE.sub("", listed) if count > 1 else text


def abbreviated(text: str) -> str:
    """ "Computed tomography (CT)" gives "CT". Only abbreviations that every clinician knows stand alone."""
    return _SPELT_OUT.sub(r"\1", text) if "(" in text else text


def capitalised(text: str) -> str:
    """ "pH", "p53" and "β-thalassemia" stay as they are."""
    first = text.partition(" ")[0]
    is_plain = first[:1].isascii() and first.islower() and not re.search(r"\d|\.\w", first)
    return text[0].upper() + text[1:] if is_plain else text


def uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:]
