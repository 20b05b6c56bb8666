"""Puts a wider word in place of the name of a growth or a germ, so that its size, site or culture can be told."""

import re
from collections.abc import Iterator
from itertools import takewhile

from convert.diagnoses.disease_names import DiseaseName
from convert.grammar.word_classes import word_classes
from convert.reports.acts import read_statement
from convert.reports.joints import BRACKETS, LINK, SHOWS, SIZE, GivesAway, diseases_in
from convert.reports.role_cues import cues_in
from convert.text.lexicon import cues
from convert.text.words import plain_words
from convert.verification.wording import CULTURED_GERM, SIZED_ABBREVIATION

_AFTER_NOUN = re.compile(
    r"$|[,;.]| (?:\(|\w+(?:ed|ing)\b|(?:in|of|at|on|from|with|within|was|were|and|that|which|be\w+)\b)"
)
_PLACE = re.compile(r"(?: w(?:as|ere) \w+(?:, the largest)?)?(?: \w+(?:ed|ing))? (?:in|at|from|within|between|behind) ")
_IN_PLACE = re.compile(r" (?:in|of|at|within) the(?: (?!and |with |which )[\w-]+){1,6}")
_PLACED = re.compile(r"(?:supra|infra|extra|epi|sub|peri|retro)\w{3,}(?:al|ar)")
_PLAIN_GROWTHS = ("cyst", "abscess", "aneurysm")


def with_place(text: str, name: DiseaseName) -> str:
    """An "abscess" gives nothing away, and an "abscess in the liver" may."""
    place = _IN_PLACE.match(text, name.start + len(name.core))
    return name.core + (place[0] if place else "")


def renamed(text: str, gives_away: GivesAway, plain_name: str | None) -> Iterator[str]:
    """ "A 4-cm lesion in the liver", for "a 4-cm angiosarcoma in the liver". A hydatid cyst may stay "a cyst"."""
    for name in diseases_in(text):
        kept = takewhile(_is_plain_modifier, name.core.split()[:-1])
        before, after = text[: name.start] + "".join(f"{word} " for word in kept), text[name.start + len(name.core) :]
        after = re.sub("^ (?:sac|cavity)\\b", "", after)
        head = plain_words(BRACKETS.sub("", name.core))[-1]
        is_growth = head.endswith(("cyst", "abscess", "aneurysm", "oma"))
        is_seen = read_statement(text).source == "imaging" and "negated" not in cues_in(before)
        is_located = is_seen and _PLACE.match(after)
        is_described = SIZE.search(text) or is_located or (plain_name and re.search(r"\b[Tt]he $", before))
        # The name may have taken the second word of "supra- and infratentorial" with it.
        is_noun = _AFTER_NOUN.match(after) and not before.endswith(("- and ", "- or "))
        is_verdict = LINK.search(f" {before}"[-30:]) or "diagnos" in before
        if is_growth and is_described and is_noun and not is_verdict and gives_away(with_place(text, name)):
            is_plural = bool(re.search(r"[^si]s$", name.core))
            as_kind = _joined(before, head, after, is_plural=is_plural)
            is_harmless = head in _PLAIN_GROWTHS and f"-{head}" not in name.core and not gives_away(as_kind)
            # A widened vessel is no mass, though one may have been felt over it.
            wider_name = plain_name if plain_name and not head.endswith("aneurysm") else "lesion"
            yield as_kind if is_harmless else _joined(before, wider_name, after, is_plural=is_plural)


def unnamed(text: str, gives_away: GivesAway) -> Iterator[str]:
    """That a culture grew something is evidence, and so is the size of what an abbreviation names."""
    if read_statement(text).names_drug:
        return
    for pattern, wider_name in ((CULTURED_GERM, "an organism"), (SIZED_ABBREVIATION, "lesion")):
        if (found := pattern.search(text)) and gives_away(found["name"]):
            yield text[: found.start("name")] + wider_name + text[found.end("name") :]


def _joined(before: str, noun: str, after: str, *, is_plural: bool) -> str:
    before = f"{before[:-2]} " if _ends_in_modifier(before) else before
    before += "a " if not is_plural and re.search(rf"\b(?:of|with|{SHOWS}) $", before) else ""
    before = re.sub(r"\b([Aa])n? $", r"\1n " if noun[0] in "aeiou" else r"\1 ", before)
    return before + noun + (("es" if noun.endswith("s") else "s") if is_plural else "") + after


def _ends_in_modifier(before: str) -> bool:
    """The comma of "a large, hydatid cyst" goes with the word that is dropped."""
    return before.endswith(", ") and _is_plain_modifier(before[:-2].rpartition(" ")[2] or ",")


def _is_plain_modifier(word: str) -> bool:
    """A size, a shape or a site, which says nothing of a growth's nature."""
    last = word.lower().rpartition("-")[2]
    is_site = not word_classes(last).groups.isdisjoint(("sites", "positions")) or bool(_PLACED.fullmatch(last))
    return is_site or word[0].isdigit() or last in cues("reports/parting", "kept modifiers")
