"""The source's own first sentences, as far as the one that tells what is wrong.

They are the opening wherever the rules can't reword a case. Notes, letters and stories name their complaint in words
that no list holds, but they do name it first, so nothing is passed over except titles and background.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from convert.case import TEST_SECTIONS
from convert.grammar.tokens import Tokens, has, index_of, says
from convert.labelling.persons import is_about_relative
from convert.openings.lines import EarlySentence
from convert.openings.trouble import CUES, names_symptom, tells_trouble, voices_complaint
from convert.text.lexicon import cues

_MOST_SENTENCES = 3
# Where none of them names a known symptom.
_SENTENCES_WHEN_UNSURE = 2
_MOST_TOKENS = 80
_LONGEST_TITLE = 6
# Titles and instructions may stand between the patient's introduction and the story.
_LONGEST_GAP = 2
_ASIDES = ("medications", "allergies", "family_history", "past_history", "vital_signs", *TEST_SECTIONS)


def first_passage(lines: Sequence[EarlySentence]) -> list[EarlySentence]:
    """`lines` start where the story does."""
    story = list(islice(_story(lines), _MOST_SENTENCES))
    telling = [at for at, line in enumerate(story) if _tells_complaint(line)]
    telling = telling or [at for at, line in enumerate(story) if _gives_reason(line.tokens)]
    is_led_up_to = len(story) > 1 and story[0] is lines[0] and _leads_up(story[0].tokens)
    if is_led_up_to and (1 in telling or turns_after(story[0].tokens, story[1].tokens)):
        telling = [1]
    passage = story[: telling[0] + 1 if telling else _SENTENCES_WHEN_UNSURE]
    while sum(len(line.tokens) for line in passage) > _MOST_TOKENS:
        passage.pop()
    return passage


def turns_after(first: Tokens, second: Tokens) -> bool:
    """As in "A man is in traction for a fracture that he had 2 days ago. He is now confused"."""
    return _leads_up(first) and says(second, *cues(CUES, "turning"))


def _story(lines: Sequence[EarlySentence]) -> Iterator[EarlySentence]:
    """It ends where the record moves on: at the examination, or after a run of lines that are no part of it."""
    told = passed_over = 0
    for line in lines:
        if (told and passed_over > _LONGEST_GAP) or (told > 1 and (passed_over > 1 or line.is_in("physical_exam"))):
            return
        is_passed_over = not line.facts or _is_title(line.tokens) or (line is not lines[0] and _is_aside(line))
        if is_passed_over and not _is_labelled_complaint(line):
            passed_over += 1
            continue
        told, passed_over = told + 1, 0
        yield line


def _tells_complaint(line: EarlySentence) -> bool:
    return names_symptom(line.tokens) or _is_labelled_complaint(line)


def _is_labelled_complaint(line: EarlySentence) -> bool:
    """As "Problem: no periods" is, whatever its words."""
    label = line.tokens[: index_of(line.tokens, ":")]
    return bool(line.facts) and len(label) < min(len(line.tokens), 4) and says(label, *cues(CUES, "complaint labels"))


def _gives_reason(tokens: Tokens) -> bool:
    return says(tokens, "because", "because of", "presents", "presented") or voices_complaint(tokens)


def _leads_up(tokens: Tokens) -> bool:
    """As "The nurse is caring for a man who had a fall" does, though it names a trouble."""
    return says(tokens, *cues(CUES, "leading up")) and not _gives_reason(tokens)


def _is_title(tokens: Tokens) -> bool:
    """As "Background" and "Re: Mr Roe, aged 70" are."""
    words = [token for token in tokens if token.text[0].isalpha()]
    return len(words) <= _LONGEST_TITLE and not has(tokens, "finite") and not tells_trouble(tokens)


def _is_aside(line: EarlySentence) -> bool:
    if says(line.tokens[:2], *cues(CUES, "instructions")):
        return True
    if all(fact.assertion == "absent" or is_about_relative(fact.text) for fact in line.facts):
        return not names_symptom(line.tokens) or line.facts[0].section == "family_history"
    # "For a month, she has been taking water to bed" tells how the illness began.
    if says(line.tokens[:1], "for", "over", "since") or not all(fact.section in _ASIDES for fact in line.facts):
        return False
    # A row, and what follows one, is easily taken for a result: "Fever: 6 days".
    is_result = line.is_in(*TEST_SECTIONS) and (not line.is_verbless or any(fact.test for fact in line.facts))
    return is_result or not names_symptom(line.tokens)
