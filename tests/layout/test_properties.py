import textwrap

from hypothesis import given, settings
from hypothesis import strategies as st

from convert import ConvertError, split_facts
from convert.layout.plain import plain_form
from convert.layout.sentences import find_sentences
from convert.layout.statements import as_stated

PIECES = (
    *(
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        " ",
        " ",
        "\t",
        "   ",
        ". ",
        ":",
        ": ",
        ",",
        "?",
        "? ",
        "(",
        ")",
        '"',
        "-",
        "- ",
        "-\n",
    ),
    *("\n- ", "\n  - ", "\n• ", "\n1. ", "\n+", "\n# ", "\n## ", "|", "\n| ", " |\n", "\n---\n", "**", "_", "\\", "İ"),
    *("<p>", "</p>", "<br>", "<li>", "<ul>", "<table>", "<tr>", "<td>", "</td>", "<sup>", "<", "&amp;", "\x00"),
    *(
        "He denies",
        "Denies:",
        "PMH:",
        "EXAM",
        "Serum",
        "Tests show:",
        "the following",
        "Diagnosis:",
        "Answer: ",
        "A. ",
        "B) ",
    ),
    *(
        "65M",
        "c/o",
        "x2d",
        "w/",
        "A 9-year-old boy ",
        "has ",
        "no ",
        "fever",
        "Urea 5",
        "12",
        "negative",
        "Which",
        "EXCEPT",
    ),
)
SENTENCES = (
    "She has had no fever, chills or weight loss.",
    "There is no ST elevation in leads II, III and aVF.",
    "Her vital signs are: pulse 104/min, blood pressure 96/58 mm Hg and temperature 38.4 C (101.1 F).",
    'She says, "It hurts. I cannot sleep."',
    "She is gravida 3, para 2.",
    "Dr. Okafor started vitamin B12 and NSAIDs 6 weeks ago.",
    "A urine culture grows E. coli.",
    "The abdomen is non-tender, with a well-healed 4-cm scar.",
    "Her mother has Crohn disease and type 2 diabetes.",
    "Serum sodium is 128 mEq/L (normal 135-145).",
)
any_text = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)


@seeded
@given(any_text)
def test_sentences_lie_in_the_text_in_order_and_after_their_headings(typed):
    for text in (typed, plain_form(typed)):
        end = 0
        for sentence in find_sentences(text):
            assert end <= sentence.span.start < sentence.span.end <= len(text)
            assert all(0 <= heading.start < heading.end <= sentence.span.start for heading in sentence.headings)
            assert {sentence.section_heading, sentence.lead_in} <= {None, *sentence.headings}
            stated = as_stated(text, sentence)
            assert len(stated.text) == len(stated.starts) == len(stated.ends)
            end = sentence.span.end


@seeded
@given(any_text)
def test_any_text_gives_facts_within_it_or_a_clear_error(typed):
    try:
        facts = split_facts(typed)
    except ConvertError:
        return
    assert all(0 <= span.start < span.end <= len(plain_form(typed)) for fact in facts for span in fact.spans)


@settings(seeded, max_examples=100)
@given(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=6, unique=True), st.integers(50, 120))
def test_wrapping_changes_no_fact(sentences, width):
    text = " ".join(["A 33-year-old woman presents with flank pain for 2 days.", *sentences])
    assert [fact.text for fact in split_facts(textwrap.fill(text, width))] == [fact.text for fact in split_facts(text)]


def test_a_wrapped_line_with_many_values_is_no_row_of_a_table():
    wrapped = (
        "Her pulse is fine. On physical examination, there is\n"
        "tenderness over the epigastrium with no guarding. Vital\n"
        "signs include blood pressure 110/68 mm Hg, pulse 98/min,\n"
        "and temperature 37.2°C."
    )
    assert plain_form(wrapped) == wrapped.replace("\n", " ")
