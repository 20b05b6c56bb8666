"""Tells when a text points at a picture that it cannot hold."""

import re

_PICTURE = (
    r"(?:figures?|fig\.?|images?|pictures?|photo(?:graph)?s?|photomicrographs?|micrographs?|exhibits?|illustrations?"
    r"|diagrams?|graphs?|pedigrees?|videos?|tracings?|slides?|curves?|plots?)"
)
_POINTER = re.compile(
    rf"\b{_PICTURE} (?:[a-f]|\d{{1,2}}[a-f]?)\b(?! [a-z]+ (?:of|is)\b)"
    rf"|\b(?:see|refer to|in|on) (?:the )?(?:accompanying |attached |following |given |provided |above )?"
    rf"(?:figures?|images?|pictures?|photo(?:graph)?s?|exhibits?|illustrations?|diagrams?|graphs?)\b(?! of)"
    rf"|\b{_PICTURE} (?:below|above|shown|provided|attached)\b|\({_PICTURE}\)"
    rf"|\b(?:following|accompanying|attached|given) {_PICTURE}\b|\b(?:pictured|depicted)\b"
    r"|\bfollowing (?:lesions?|features?|appearance)\. |\b(?:white|black|red) arrows?\b"
)
# Every pointer has one of these, and they are far quicker to look for.
_POINTER_SIGNS = (
    *("fig", "image", "picture", "photo", "graph", "exhibit", "illustration", "diagram", "pedigree", "video"),
    *("tracing", "slide", "curve", "plot", "depicted", " arrow"),
    *("following lesion", "following feature", "following appearance"),
)
_SHOWN = re.compile(
    r"\b(?:is|are|as|was|were|findings?|pattern|lesions?|rash|results?) (?:also )?"
    r"(?:shown|displayed|illustrated|(?:seen|given|provided|presented) (?:below|here|above))\b(?! to\b| by\b| that\b)"
    r"[^.\n?]{0,80}[.:?]?(\n*)"
)
_SHOWN_SIGNS = ("shown", "displayed", "illustrated", " below", " here", " above")


def cites_missing_figure(text: str) -> bool:
    lowered = text.lower()
    if any(sign in lowered for sign in _POINTER_SIGNS) and _POINTER.search(lowered):
        return True
    if not any(sign in lowered for sign in _SHOWN_SIGNS):
        return False
    # "Results are shown below" is fine where a table follows.
    return any(not _has_table_at(lowered, shown) for shown in _SHOWN.finditer(lowered))


def _has_table_at(text: str, shown: re.Match[str]) -> bool:
    next_line = text[shown.end() : shown.end() + 200].partition("\n")[0]
    return ":" in shown[0] or (bool(shown[1]) and len(next_line) < 100 and "?" not in next_line)
