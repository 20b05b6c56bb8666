import pytest

from convert.text.acronyms import definitions, spelt_out
from convert.text.phrases import Phrasebook
from convert.text.spelling import american, spell
from convert.text.words import plain_words, read_words
from convert.verification.words import key_of

BRITISH = [
    ("tumour", "tumor"),
    ("coeliac", "celiac"),
    ("foetal", "fetal"),
    ("leucocyte", "leukocyte"),
    ("diarrhoea", "diarrhea"),
    ("discoloured", "discolored"),
    ("haemophilia", "hemophilia"),
    ("oesophagus", "esophagus"),
    ("lymphoedema", "lymphedema"),
    ("dyspnoea", "dyspnea"),
    ("generalised", "generalized"),
    ("goitre", "goiter"),
    ("Behçet", "behcet"),
]


@pytest.mark.parametrize(("british", "plain"), BRITISH)
def test_every_reader_takes_a_british_word_for_the_american_one(british, plain):
    assert american(british) == plain
    assert plain_words(british) == [word.spelling for word in read_words(british)] == [spell(plain)]
    assert key_of(british) == key_of(plain)


@pytest.mark.parametrize("word", ["toes", "hour", "four", "aerobic", "petechiae", "angioedema", "gastroenteritis"])
def test_an_american_word_stays_as_it_is(word):
    assert american(word) == word


@pytest.mark.parametrize(("many", "one"), [("rashes", "rash"), ("abscesses", "abscess"), ("biopsies", "biopsy")])
def test_a_plural_is_spelt_as_its_singular(many, one):
    assert spell(many) == spell(one) == one


def test_numerals_are_arabic_in_a_name():
    assert [word.spelling for word in read_words("MEN type IIb, factor eight")][2:] == ["2", "b", "factor", "8"]


def test_the_longest_phrase_wins_and_keeps_all_its_meanings():
    book = Phrasebook([(["chest"], "site"), (["chest", "pain"], "symptom"), (["chest", "pain"], "complaint")])
    words = ["no", "chest", "pain", "or", "chest", "wound"]
    assert book.find(words) == [(1, 3, ("symptom", "complaint")), (4, 5, ("site",))]
    assert [start for start, _, meanings in book.segments(words) if not meanings] == [0, 3, 5]


def test_a_phrase_that_breaks_off_hides_no_other_and_phrases_do_not_overlap():
    book = Phrasebook((phrase.split(), phrase) for phrase in ("low", "low back pain", "back ache", "ache at night"))
    assert book.find(["low", "back", "ache", "at", "night"]) == [(0, 1, ("low",)), (1, 3, ("back ache",))]
    assert book.find(["ache", "at"]) == []


def test_an_acronym_is_spelt_out_as_the_text_defines_it():
    defined = definitions("She had a known giant cell arteritis (GCA) and two urinary tract infections (UTIs).")
    assert defined == {"GCA": "giant cell arteritis", "UTI": "urinary tract infections"}
    assert spelt_out("GCA-related stroke", defined) == "giant cell arteritis-related stroke"
