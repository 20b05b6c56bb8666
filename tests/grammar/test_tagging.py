import pytest

from convert.grammar.rendering import render, with_article
from convert.grammar.tagging import tag
from convert.grammar.tokens import supplied, tokenise
from scripts.check_guards import TAGS, read_examples

EXAMPLES = read_examples(TAGS)


@pytest.mark.parametrize("sentence", EXAMPLES)
def test_each_word_gets_its_tag(sentence):
    tokens = tag(tokenise(sentence))
    assert [" ".join(token.tag for token in tokens)] == EXAMPLES[sentence]


@pytest.mark.parametrize(
    "phrase", ["An ulcer.", "An unsteady.", "An unidentified.", "A unilateral.", "A urinary.", "A one-sided.", "An 80."]
)
def test_the_article_goes_by_sound(phrase):
    assert render(with_article([supplied(phrase.split()[1], "noun")])) == phrase
