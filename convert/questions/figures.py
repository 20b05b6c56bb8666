"""Tells when a text points at a picture that it cannot hold."""

import re

_PICTURE = (
    r"(?:figures?|fig\.?|images?|pictures?|photo(?:graph)?s?|photomicrographs?|micrographs?|exhibits?|illustrations?"
    r"|diagrams?|graphs?|pedigrees?|videos?|tracings?|slides?|curves?|plots?)"
)
# "The curve shows" need not mean one on the page, so these are fewer.
_SEEN = r"(?:figures?|images?|pictures?|photo(?:graph)?s?|photomicrographs?|micrographs?|illustrations?|diagrams?)"
_STUDY = (
    r"(?:ecg|ekg|electrocardiogram|x-ray|radiograph|scan|mri|ct|smear|biopsy|(?:rhythm )?strip|ultrasound|specimen)"
)
_IN_WORDS = (
    rf"{_PICTURE} (?:[a-f]|\d{{1,2}}[a-f]?)\b(?! [a-z]+ (?:of|is)\b)"
    rf"|(?:see|refer to|in|on) (?:the )?(?:accompanying |attached |following |given |provided |above )?"
    rf"(?:figures?|images?|pictures?|photo(?:graph)?s?|exhibits?|illustrations?|diagrams?|graphs?)\b(?! of)"
    rf"|{_PICTURE} (?:below|above|shown|provided|attached)\b"
    rf"|(?:following|accompanying|attached|given) {_PICTURE}\b|(?:pictured|depicted)\b"
    r"|following (?:lesions?|features?|appearance)\. |(?:white|black|red|yellow|blue) arrow(?:head)?s?\b"
    rf"|(?:the|this|these) (?:microscopic |histologic |gross )?{_SEEN} "
    r"(?:shows?|demonstrates?|depicts?|illustrates?|(?:is|was|were|are) (?:from|taken))\b"
    rf"|(?:the|this|his|her|an?) (?:[\w-]+ ){{0,2}}?{_STUDY} (?:below|above|here)\b(?! the| his| her| an? |\s?\d)"
    rf"|(?:following|accompanying|attached) (?:chest |abdominal |12-lead )?{_STUDY}\b"
    r"(?! (?:finding|result|report|of the))"
    rf"|(?:in|on) this {_SEEN}|fig(?:ure|\.)\d"
    r"|(?:indicated|marked|shown|pointed to) \(?(?:by|with) (?:the |an? )?(?:\w+ )?(?:arrow|asterisk)"
    rf"|{_STUDY}\b[^.\n]{{0,100}}\((?:top |bottom |upper |lower )?(?:left|right|top|bottom|above|below)"
    r"(?:\)(?=\.|$)|[,;] [^()]{0,30}(?:stain|magnif|h&e|\d ?[x×]|[x×] ?\d)| panel| image)"
)
_IN_MARKS = (
    rf"\({_PICTURE}\)|[\[<]{_PICTURE}(?: ?\w{{1,2}})?[\]>]|\.(?:png|jpe?g|gif)\b"
    r"|\((?:arrows?|arrowheads?|asterisks?|inset|shown|panels? [a-f]|see (?:above|below|attached|arrow))\)"
)
_POINTER = re.compile(rf"\b(?=[a-z])(?:{_IN_WORDS})|{_IN_MARKS}")
# Every pointer has one of these, and they are far quicker to look for.
_POINTER_SIGNS = (
    *("fig", "image", "picture", "photo", "graph", "exhibit", "illustration", "diagram", "pedigree", "video"),
    *("tracing", "slide", "curve", "plot", "depicted", "arrow", "asterisk", "(inset", "panel ", ".png", ".jp", ".gif"),
    *("following ", "accompanying", "attached", "below", "above", " here", "shown", "(left", "(right"),
    *("(top", "(bottom", "(upper", "(lower"),
)
_SHOWN = re.compile(
    r"\b(?:(?:is|are|as|was|were|findings?|pattern|lesions?|rash|results?|the case) (?:also )?"
    r"|(?=shown (?:below|here)))"
    r"(?:shown|displayed|illustrated|(?:seen|given|provided|presented) (?:below|here|above))\b(?! to\b| by\b| that\b)"
    r"[^.\n?]{0,80}[.:?]?(\n*)"
)
_SHOWN_SIGNS = ("shown", "displayed", "illustrated", " below", " here", " above")


def cites_missing_figure(text: str) -> bool:
    lowered = text.lower()
    # Nearly every exam question has "of the following", which points at its options.
    telling = lowered.replace("of the following ", "")
    if any(sign in telling for sign in _POINTER_SIGNS) and _POINTER.search(lowered):
        return True
    if not any(sign in lowered for sign in _SHOWN_SIGNS):
        return False
    # "Results are shown below" is fine where a table follows.
    return any(not _has_table_at(lowered, shown) for shown in _SHOWN.finditer(lowered))


def _has_table_at(text: str, shown: re.Match[str]) -> bool:
    next_line = text[shown.end() : shown.end() + 200].partition("\n")[0]
    return ":" in shown[0] or (bool(shown[1]) and len(next_line) < 100 and "?" not in next_line)
