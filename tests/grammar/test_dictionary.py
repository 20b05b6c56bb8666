import gzip
from pathlib import Path

import lemminflect

from convert.grammar.dictionary import inflections_of, lemmas_of


def words_in(table: str, overrides: str) -> set[str]:
    lines = gzip.decompress(Path(table).read_bytes()).decode().splitlines()
    lines += Path(overrides).read_text(encoding="utf-8").splitlines()
    return {line.partition(",")[0].lower() for line in lines} | {"tachypneic"}


def test_every_word_has_the_lemmas_that_lemminflect_gives():
    words = words_in(lemminflect.config.lemma_lu_fn, lemminflect.config.lemma_overrides_fn)
    assert [word for word in words if lemmas_of(word) != lemminflect.getAllLemmas(word)] == []


def test_every_verb_has_the_forms_that_lemminflect_gives():
    words = words_in(lemminflect.config.inflection_lu_fn, lemminflect.config.infl_overrides_fn)
    assert [word for word in words if inflections_of(word) != lemminflect.getAllInflections(word, upos="VERB")] == []
