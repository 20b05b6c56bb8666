"""The abbreviations and other names that an article gives to diseases."""

import re
from collections.abc import Iterator

from convert.diagnoses.disease_names import disease_names, is_germ, is_kind, is_specific
from convert.text.acronyms import BRACKETED, own_acronyms
from convert.text.lexicon import cues
from convert.text.words import plain_words

_WITHIN_NAME = re.compile(r"(?<!\S)(\S+) \([A-Z]+\) (?=[a-z])")
_SHORTENED_SPECIES = re.compile(r"\b([A-Z][a-z]+) ([a-z]+) \(([A-Z][a-z])\)")
_ALIAS = re.compile(r"(?:also|formerly|previously|otherwise|commonly) (?:known as|called|termed|named|referred to as) ")


def own_abbreviations(name: str) -> set[str]:
    """Those that the name gives for itself. The "PV" of "portal vein (PV) anomaly" shortens only the site."""

    def unless_site(found: re.Match[str]) -> str:
        word = "".join(plain_words(found[1])[-1:])
        return found[0] if is_specific(word) or is_kind(word) or is_germ(word) else f"{found[1]} "

    return set(own_acronyms(_WITHIN_NAME.sub(unless_site, name)))


def initialisms(text: str) -> dict[str, str]:
    """The initials that the text's diseases may go by without being defined: "MCC" for "Merkel cell carcinoma"."""
    found = {}
    for name in disease_names(text):
        words = re.findall(r"[^\W\d_]+(?:['’]s)?", BRACKETED.sub("", name.core))
        for start in range(len(words) - 1):
            short = "".join(word[0] for word in words[start:])
            # "CCL syndrome" leaves the last word out of the initials.
            for form in (short, short[:-1]) if len(short) > 3 else (short,):
                if form.lower() not in cues("diagnoses/disease_words", "everyday abbreviations"):
                    found[form.upper()] = " ".join(words[start:])
    return found


def contractions(diagnosis: str, text: str) -> dict[str, str]:
    """The text's capitals that shorten a disease by more than its initials: "MDS" for "myelodysplastic syndrome"."""
    found: dict[str, str] = {}
    shorts = set(re.findall(r"\b[A-Z]{3,5}\b", text))
    shorts -= {short.upper() for short in cues("diagnoses/disease_words", "everyday abbreviations")}
    for name in disease_names(diagnosis):
        words = re.findall(r"[^\W\d_]+", BRACKETED.sub("", name.core).lower())
        for start in range(len(words) - 1):
            # Each word gives its first letter, and one of them a later letter too.
            letters = "".join(f"{word[0]}[{word[2:] or word}]?" for word in words[start:])
            fitting = (one for one in shorts if len(one) == len(words) - start + 1)
            found |= {one: " ".join(words[start:]) for one in fitting if re.fullmatch(letters, one.lower())}
    return found


def germ_initials(article: str) -> dict[str, str]:
    """The "Sa" of "Staphylococcus aureus (Sa)", which has too few capitals to be read as an acronym."""
    found = (one for one in _SHORTENED_SPECIES.finditer(article) if one[3] == one[1][0] + one[2][0])
    return {one[3]: f"{one[1]} {one[2]}" for one in found}


def aliases(article: str) -> Iterator[tuple[str, str]]:
    """The X and Y of each "X, also known as Y"."""
    for found in _ALIAS.finditer(article):
        before = re.split(r"[.\n] ?", article[max(0, found.start() - 100) : found.start()])[-1]
        first = next(disease_names(before), None)
        second = next(disease_names(article[found.end() : found.end() + 80]), None)
        if first and second and second.start < 5:
            yield first.core, second.core
