"""Looks words up in LemmInflect's tables.

Its own functions parse every line before the first answer and copy each entry, which costs a short run half a second.
Here a line is parsed only when its word is asked for.
"""

import gzip
from bisect import bisect_left
from functools import cache
from pathlib import Path

from lemminflect import config
from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec
from lemminflect.codecs.LemmaLUCodec import LemmaLUCodec
from lemminflect.codecs.OverridesCodec import OverridesCodec
from lemminflect.core.LexicalUtils import categoryToUPos

Spellings = dict[str, tuple[str, ...]]


def lemmas_of(word: str) -> Spellings:
    """The base forms of a lower-case word, by part of speech: "NOUN", "VERB", "ADJ", "ADV" or "AUX"."""
    rows = map(LemmaLUCodec.fromString, _lines_for(word, config.lemma_lu_fn))
    lemmas = {categoryToUPos(category): forms for _, category, forms in rows}
    return _in_lower_case(lemmas | _overrides(config.lemma_overrides_fn).get(word, {}))


@cache
def inflections_of(verb: str) -> Spellings:
    """The forms of a lower-case verb, by Penn tag: "VBD", "VBZ" and so on."""
    forms: Spellings = {}
    for line in _lines_for(verb, config.inflection_lu_fn):
        forms |= InflectionLUCodec.fromString(line)[2]
    forms = InflectionLUCodec.updateForAuxMod({verb: forms})[verb] | _overrides(config.infl_overrides_fn).get(verb, {})
    return _in_lower_case({tag: spellings for tag, spellings in forms.items() if tag.startswith("VB")})


def _in_lower_case(entry: Spellings) -> Spellings:
    return {name: tuple(map(str.lower, spellings)) for name, spellings in entry.items()}


def _lines_for(word: str, table: str) -> list[str]:
    lines = _lines(table)
    # A line starts with its word and a comma, and "-" is the character after ",".
    return lines[bisect_left(lines, f"{word},") : bisect_left(lines, f"{word}-")]


@cache
def _lines(table: str) -> list[str]:
    return sorted(gzip.decompress(Path(table).read_bytes()).decode().splitlines())


@cache
def _overrides(table: str) -> dict[str, Spellings]:
    return dict(OverridesCodec.load(table))
