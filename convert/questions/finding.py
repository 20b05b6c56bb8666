"""Separates the ask from the patient's record, and says what kind of ask it is."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from convert.case import OPEN_DIAGNOSIS_QUESTION, QuestionType, Sentence, Span
from convert.layout.headings import is_kind, part_named, part_of
from convert.layout.sentences import find_sentences
from convert.layout.tables import cells
from convert.questions.asks import (
    QUESTION_LABEL,
    QUOTED,
    first_word,
    is_doubt,
    is_left_open,
    is_marked_ask,
    is_plain_ask,
    opens_as_ask,
)
from convert.questions.open_ended import open_question
from convert.text.lexicon import any_of, cue_pattern, cues

_GLUED_ASK = re.compile(
    r"(?<=[\w%)+.]) ?(?=(?:Which|What|How|Where|Why|Most likely)\b)|(?<=\w\.) (?=(?:the )?most likely\b|what\b|which\b)"
)
_SPLICED_ASK = re.compile(
    r"[,;] (?:and |so |then )?(?=which (?:one )?of the|what\b|(?:the )?(?:most likely|best|next)\b|diagnosis is)"
)
_LETTERED = re.compile(r"\(?(?:[A-J]|[IVX]{1,4})[.):] ")
_LIKELY_DIAGNOSIS = re.compile(
    r"(?:likely|probable|correct|best|underlying) diagnosis(?: in| for| of|\W*$| is| at| based)"
)
_ABOUT_DIAGNOSIS = re.compile(
    r"(?<!which)(?<!what) (?:of|for|with|confirms?|supports?|describes) (?:\S+ ){1,4}diagnosis"
)
_PAST_TREATMENT = re.compile(r"\b(?:was|been|before|without)\b|following (?:conditions|diseases|disorders|infections)")
_PROCESS = re.compile(r"\w{3}(?:tion|sion|ment|sis) (?:of|in|by|to)\b|\b(?:production|synthesis|secretion|activity)\b")
_FINITE = re.compile(r"\b(?:is|are|was|were|has|have|had|\w{3,}(?:ed|s))\b")


@dataclass(frozen=True)
class Question:
    text: str
    # Where it stands in the vignette; empty where the open diagnosis question was supplied.
    spans: tuple[Span, ...]
    # Everything else.
    record: tuple[Sentence, ...]


def find_question(text: str, *, has_options: bool = True) -> Question:
    sentences = find_sentences(text)
    last = _last_ask(text, sentences, has_options)
    if last is None:
        # A last heading with nothing under it is no finding.
        is_heading = bool(sentences) and (words := sentences[-1].span.of(text)).endswith(":") and part_named(words)
        return Question(OPEN_DIAGNOSIS_QUESTION, (), tuple(sentences[:-1] if is_heading else sentences))
    first = last
    while first > 0 and (_is_part_of_ask(sentences[first - 1].span.of(text))):
        first -= 1
    data, ask = _cut_case_data(text, sentences[first])
    spans = [ask, *(sentence.span for sentence in sentences[first + 1 : last + 1])]
    record = [*sentences[:first], *data]
    for sentence in sentences[last + 1 :]:
        is_headed = sentence.section_heading not in (None, sentences[last].section_heading)
        if not is_headed and _belongs_to_ask(sentence.span.of(text), is_only_line=len(sentences) == last + 2):
            spans.append(sentence.span)
        else:
            record.append(sentence)
    governing = {heading for sentence in record for heading in sentence.headings}
    own_headings = {heading for sentence in sentences[first:] for heading in sentence.headings} - governing
    wording = QUESTION_LABEL.sub("", " ".join(_as_asked(span.of(text)) for span in spans), count=1)
    return Question(wording[0].upper() + wording[1:], tuple(sorted({*spans, *own_headings})), tuple(record))


def _is_part_of_ask(sentence: str) -> bool:
    return (is_marked_ask(sentence) and not is_doubt(sentence)) or sentence.startswith("Please ")


def _last_ask(text: str, sentences: Sequence[Sentence], has_options: bool) -> int | None:
    wordings = [sentence.span.of(text) for sentence in sentences]
    last = len(wordings) - 1
    # A closing "Diagnosis: croup" is the answer, and asks nothing.
    ends_in_ask = (
        last >= 0
        and not is_kind(part_of(text, sentences[last]), "verdict")
        and _is_unmarked_ask(sentences[last], wordings[last], has_options)
    )
    for asks in (is_marked_ask, opens_as_ask):
        places = (at for at in range(last, -1, -1) if asks(wordings[at]))
        found = next((at for at in places if (has_options and at == last) or not is_doubt(wordings[at])), None)
        if found is not None:
            # A question in mid-record is somebody's words, if a real ask comes after it.
            return last if ends_in_ask and not opens_as_ask(wordings[found]) else found
    return last if ends_in_ask else None


def _is_unmarked_ask(sentence: Sentence, wording: str, has_options: bool) -> bool:
    if is_plain_ask(wording) or wording.lower().rstrip(":") in ("diagnosis", "dx"):
        return True
    has_cue = cue_pattern("questions/asks", "asks").search(QUOTED.sub("", wording).lower())
    is_instruction = first_word(wording) in cues("questions/asks", "instructions")
    return has_options and ((not sentence.is_row and is_left_open(wording)) or bool(has_cue) or is_instruction)


def _cut_case_data(text: str, sentence: Sentence) -> tuple[list[Sentence], Span]:
    """Cut off a statement or table row that runs into the ask with no full stop."""
    span = sentence.span
    if QUESTION_LABEL.match(span.of(text)):
        return [], span
    wording = QUOTED.sub(lambda quoted: "x" * len(quoted[0]), span.of(text))
    cut = _GLUED_ASK.search(wording)
    if not cut and (cut := _SPLICED_ASK.search(wording)):
        openers = cues("text/words", "prepositions", "subordinators", "interrogatives") | cues(
            "questions/asks", "preambles"
        )
        if first_word(wording) in openers or not _FINITE.search(wording[: cut.start()]):
            cut = None
    if not cut or not cut.start():
        return [], span
    data = replace(sentence, span=Span(span.start, span.start + cut.start()), is_row=False)
    return [data], Span(span.start + cut.end(), span.end)


def _belongs_to_ask(sentence: str, *, is_only_line: bool) -> bool:
    """Instructions, lettered items and the options' column headings follow an ask; anything else is case data."""
    is_aside = sentence[0] in "([" and sentence.rstrip(".")[-1:] in ")]"
    is_column_headings = is_only_line and not sentence.endswith(".") and not re.search(r" [<>]?\d", sentence)
    is_instruction = first_word(sentence) in cues("questions/asks", "instructions")
    return is_aside or is_column_headings or is_instruction or bool(_LETTERED.match(sentence))


def _as_asked(wording: str) -> str:
    return f"({', '.join(cells(wording))})" if "|" in wording and "?" not in wording else wording.replace("\n", " ")


def question_type(question: str, option_texts: Sequence[str] = ()) -> QuestionType:
    wording = question.lower().replace("enzyme-linked", "")
    # "In addition to treatment with fluids, which ..." asks nothing about that treatment.
    if (ask := re.search(r", (?=which|what)", wording)) and first_word(wording) not in ("which", "what"):
        wording = wording[ask.end() :]

    def mentions(group: str) -> bool:
        return bool(cue_pattern("questions/asks", group).search(wording))

    if _LIKELY_DIAGNOSIS.search(wording) and not _ABOUT_DIAGNOSIS.search(wording):
        return "diagnosis"
    if mentions("next_step"):
        return "next_step"
    if mentions("mechanism"):
        return "mechanism"
    if mentions("asides"):
        return "other"
    # "What could be used to culture the most likely cause?" names the cause, and asks for something else.
    asks_what_is_wrong = (mentions("diagnosis") or mentions("cause")) and open_question(question) is not None
    if mentions("treatment") and not (mentions("cause") and asks_what_is_wrong):
        return "other" if _PAST_TREATMENT.search(wording) else "treatment"
    if mentions("cause") and 2 * sum(map(_names_process, option_texts)) > len(option_texts):
        return "mechanism"
    return "diagnosis" if asks_what_is_wrong else "other"


def _names_process(option: str) -> bool:
    """As "Decreased insulin secretion" and "Inhibition of protein synthesis" do."""
    return first_word(option) in cues("questions/asks", "processes") or bool(_PROCESS.search(option.lower()))


@cache
def _pointer_pattern() -> re.Pattern[str]:
    referent = any_of(cues("questions/asks", "referents"))
    return re.compile(
        rf"\b(?:this|these|that|such an?)(?! patient| (?:wo)?man| child| infant| boy| girl) (?:[\w-]+ )?({referent})\b"
        rf"|\bthe (?:prescribed|administered|given|isolated|new|added|above|described) ({referent})\b"
        rf"|\bthe ({referent}) (?:\w+ ){{0,3}}(?:given|prescribed|administered|added|started|described|performed)\b"
    )


def leans_on(question: str, opening: str) -> bool:
    """Whether the question points back ("this drug") at something that the opening does not introduce."""
    nouns = [found[found.lastindex or 0] for found in _pointer_pattern().finditer(question.lower())]
    return any(noun not in opening.lower() for noun in nouns)
