"""Removes what points outside the narrative: citation marks, and pointers to figures and tables."""

import re

from convert.sources.articles.document import CITATION

_KIND = (
    r"(?:(?:[Ss]upplementa(?:ry|l)|[Oo]nline|[Ee]xtended [Dd]ata) )?"
    r"(?:(?i:fig(?:ure)?s?\.?|tables?|additional files?)|Videos?|Movies?|Appendix|Images?|Pictures?|Graphs?|Panels?)"
)
_PANEL = r"(?: ?\([a-zA-Z](?:[,–-] ?[a-zA-Z]){0,5}\)|[.-]?[A-Za-z]\d?\b| [A-HJ-Z]\b| [b-h]\b| a(?=[,)–-]| and))?['’]?"
_NUMBER = rf"(?:[SE]?\d{{1,2}}(?:\.\d\b)?(?!\d| ?(?:degrees|°|sutur|cm|mm|days|weeks|months))|[IVX]{{1,4}}\b){_PANEL}"
# The "and 3" of "Figures 2 and 3" and the ", B" of "Fig. 2A, B", but not the "3 days" or "a mass" that may follow.
_NEXT_NUMBER = rf"{_NUMBER}(?! ?(?:[a-z]{{2}}(?<!an)(?<!to)|%|\.\d))"
_NEXT_PANEL = r"\(?[A-Za-z]\b(?! [a-z]{4})(?:\)(?=[,)–]))?"
_MORE = rf"(?: ?(?:,? and|[,&–-]|to) ?(?:{_NEXT_NUMBER}|{_NEXT_PANEL}))"
_ONE = rf"\b{_KIND} ?{_NUMBER}{_MORE}{{0,8}}"
_POINTER = rf"{_ONE}(?: ?(?:,? and|[,;&]) ?{_ONE}){{0,6}}"
_SHOWN = (
    r"(?:shown|seen|presented|summari[sz]ed|listed|depicted|illustrated|displayed|detailed|given|provided|reported"
    r"|described|demonstrated|outlined|noted|included|found|indicated|documented|recorded|visuali[sz]ed|available)"
)

_ANY_POINTER = re.compile(_ONE)
_BRACKETS = re.compile(r" ?(?:\((?:[^()]|\([^()]{0,80}\)){0,800}\)|\[[^\[\]]{0,300}\])")
_ASIDE = re.compile(
    rf"(?:,? (?:as |which (?:is|are) )(?:can be |is |are )?{_SHOWN}(?: below)? (?:in|on|by) {_POINTER})"
)
_LEADING_ASIDE = re.compile(
    rf"^(?:As (?:it )?(?:is |was |has been |can be )?{_SHOWN} in|In|According to) {_POINTER},? (\w)"
)
_ONLY_POINTS = re.compile(
    rf"^{_POINTER}|\b(?:is|are|was|were|be|been) (?:\w+ly |also )?{_SHOWN}(?: \w+){{0,2}} in {_POINTER}"
)
_BARE = re.compile(rf"(?:,? (?:{_SHOWN} )?(?:in|on|see))? ?{_POINTER}")
_PICTURE_WORDS = re.compile(
    rf"{_SHOWN}|\b(?:see|also|as|in|and|panels?|left|right|upper|lower|top|bottom|red|blue|white|black|yellow|green"
    r"|arrows?|arrowheads?|asterisks?|circles?|inset|respectively|[a-z])\b|\W",
    re.IGNORECASE,
)
_WITH_CAPTION = re.compile(rf"{_POINTER} ?:|{_KIND}.{{1,12}}(?<=\w){_KIND} ?\d+\.? [A-Z]")
_ARROW = re.compile(r"\b(?:arrows?|arrowheads?|asterisks?)\b")
_CITATIONS = re.compile(
    rf" ?[\[(] ?(?:{CITATION}[ ,;–−-]{{0,3}}){{1,40}}[\])]| ?{CITATION}(?:[ ,–−-]{{0,3}}{CITATION}){{0,40}}"
)
# After a value or its unit, numbers in square brackets are a reference range.
_NUMBERED_CITATION = re.compile(r"(\S{0,30}) ?\[ ?\d{1,3}(?: ?[,–-] ?\d{1,3}){0,20} ?\]")
# Where the links were cut out of the text, as in PMC-Patients, "(Fig. 2A)" leaves "()", "(Fig. )" or "(Fig. A)".
_EMPTY_BRACKETS = re.compile(
    rf"[(\[](?:[ ,;&–]|and |see |{_KIND}(?: ?[A-Ha-h]\b(?:[,–-] ?[A-Ha-h]\b){{0,6}})?"
    r"|(?<=[ –-])-|-(?=[ ,-])){0,20}[)\]]"
)


def without_citations(text: str) -> str:
    if CITATION in text:
        text = _CITATIONS.sub("", text)
    if "[" in text:
        text = _NUMBERED_CITATION.sub(
            lambda found: found[0] if re.search(r"^[\d.]+$|[/%]|X[XY]$", found[1]) else found[1], text
        )
    # The space before them goes too. With it in the pattern, the search could not skip to the brackets.
    *before_brackets, rest = _EMPTY_BRACKETS.split(text)
    return "".join(part.removesuffix(" ") for part in before_brackets) + rest


def own_words(text: str) -> str:
    """Without the pointers and citations themselves. Unlike the functions below, it takes nothing with them."""
    return re.sub(rf"{_POINTER}|\([^()]{{0,60}}et al[^()]{{0,30}}\)", " ", without_citations(text))


def without_bracketed_pointers(text: str) -> str:
    return re.sub(r"(?<=[\w)]) (?=[.,] |[.]$)", "", _BRACKETS.sub(_cleaned_brackets, text))


def without_pointers(sentence: str) -> str:
    """The sentence without the pointers that are part of its grammar; nothing if it only says where to look."""
    if not _ANY_POINTER.search(sentence):
        return sentence
    sentence = _LEADING_ASIDE.sub(lambda found: found[1].upper(), _ASIDE.sub("", sentence))
    if pointing := _ONLY_POINTS.search(sentence):
        # "Sodium was low, and the other results are given in Table 1."
        clauses = re.split(r"; |, and ", sentence[: pointing.start()])
        return (
            f"{sentence[: pointing.start() - len(clauses[-1])].removesuffix(' and ').rstrip(',; ')}."
            if clauses[1:]
            else ""
        )
    sentence = re.sub(r" +(?=[.,;])", "", _BARE.sub("", sentence))
    # "The results were as shown in Table 1."
    return "" if re.search(r" (?:is|are|was|were)[.:]$", sentence) else sentence


def _cleaned_brackets(found: re.Match[str]) -> str:
    bracketed = found[0].lstrip()
    inside = bracketed[1:-1].strip()
    if " et al" in inside and len(inside) < 80:
        return ""
    if not _ANY_POINTER.search(inside) and not _ARROW.search(inside):
        return found[0]
    if _WITH_CAPTION.match(inside) or (len(inside) < 120 and _ONLY_POINTS.search(inside, 1)):
        return ""
    parts = re.split(r"([;,] )", _BARE.sub("", inside))
    kept = "".join(
        separator + part
        for separator, part in zip(["", *parts[1::2]], parts[::2], strict=True)
        if _PICTURE_WORDS.sub("", part)
    ).strip(" ,;")
    return f" {bracketed[0]}{kept}{bracketed[-1]}" if kept else ""
