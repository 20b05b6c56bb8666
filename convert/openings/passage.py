"""The source's own first sentences, as far as the one that tells what is wrong.

They are the opening wherever the rules can't reword a case. Notes, letters and stories name their complaint in words
that no list holds, but they do name it first, so nothing is passed over except titles and background.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from convert.case import TEST_SECTIONS
from convert.grammar.rendering import render
from convert.grammar.tokens import Tokens, index_of, says
from convert.labelling.persons import is_about_relative
from convert.openings.lines import EarlySentence
from convert.openings.trouble import CUES, names_symptom, tells_trouble, voices_complaint
from convert.openings.visits import visits_in
from convert.text.demographics import age_in
from convert.text.lexicon import cues

_MOST_SENTENCES = 3
# Where none of them names a known symptom.
_SENTENCES_WHEN_UNSURE = 2
_MOST_TOKENS = 80
_LONGEST_TITLE = 6
# Titles and instructions may stand between the patient's introduction and the story.
_MOST_TITLES = 2
_ASIDES = ("medications", "allergies", "family_history", "past_history", "vital_signs", *TEST_SECTIONS)


def first_passage(lines: Sequence[EarlySentence]) -> list[EarlySentence]:
    """`lines` start where the story does."""
    story = list(islice(_story(lines), _MOST_SENTENCES))
    telling = [at for at, line in enumerate(story) if _tells_complaint(line)]
    telling = telling or [at for at, line in enumerate(story[:_SENTENCES_WHEN_UNSURE]) if _gives_reason(line.tokens)]
    if len(story) > 1 and story[0] is lines[0] and _goes_on(story[0], story[1]):
        telling = [1]
    passage = story[: telling[0] + 1 if telling else _SENTENCES_WHEN_UNSURE]
    while sum(len(line.tokens) for line in passage) > _MOST_TOKENS:
        passage.pop()
    return passage


def turns_after(first: Tokens, second: Tokens) -> bool:
    """As in "A man is in traction for a fracture that he had 2 days ago. He is now confused"."""
    return _leads_up(first) and says(second, *cues(CUES, "turning"))


def _goes_on(first: EarlySentence, second: EarlySentence) -> bool:
    """Whether the second sentence has the complaint, whatever trouble the first names."""
    is_new = _leads_up(first.tokens) or says(second.tokens, "develops")
    return (is_new and _tells_complaint(second)) or turns_after(first.tokens, second.tokens)


def _story(lines: Sequence[EarlySentence]) -> Iterator[EarlySentence]:
    """It ends where the record moves on: at the examination, at a run of titles, or at the background that follows."""
    told = titles = asides = 0
    has_begun = False
    for line in lines:
        is_examined = told > 1 and line.is_in("physical_exam")
        if is_examined or (has_begun and titles + asides > 1) or (told and titles > _MOST_TITLES):
            return
        if _is_title(line):
            titles += 1
        elif not line.facts or (line is not lines[0] and _is_aside(line)):
            asides += 1
        else:
            told, titles, asides = told + 1, 0, 0
            has_begun = line is not lines[0]
            yield line


def _tells_complaint(line: EarlySentence) -> bool:
    return names_symptom(line.tokens) or _is_labelled_complaint(line)


def _is_labelled_complaint(line: EarlySentence) -> bool:
    """As "Problem: no periods" is, whatever its words."""
    label = line.tokens[: index_of(line.tokens, ":")]
    return bool(line.facts) and len(label) < min(len(line.tokens), 4) and says(label, *cues(CUES, "complaint labels"))


def _gives_reason(tokens: Tokens) -> bool:
    is_stated = says(tokens, "because", "because of") or any(visit.reason for visit in visits_in(tokens))
    return is_stated or voices_complaint(tokens)


def _leads_up(tokens: Tokens) -> bool:
    """As "The nurse is caring for a man who had a fall" does, though it names a trouble."""
    return says(tokens, *cues(CUES, "leading up")) and not (says(tokens, "presents") or _gives_reason(tokens))


def _is_title(line: EarlySentence) -> bool:
    """As "Background", "Re: Mr Roe, aged 70" and "Please examine him" are."""
    tokens = line.tokens
    if not tokens or says(tokens[:2], *cues(CUES, "instructions")):
        return True
    if tells_trouble(tokens) or _is_labelled_complaint(line):
        return False
    words = [token for token in tokens if token.text[0].isalpha()]
    if age_in(render(tokens)):
        # "He is 70."
        return len(words) <= (_LONGEST_TITLE if line.is_verbless else 2)
    return len(words) <= _LONGEST_TITLE and line.is_verbless and not (line.is_prose and line.sentence.headings)


def _is_aside(line: EarlySentence) -> bool:
    if _is_labelled_complaint(line):
        return False
    if all(fact.assertion == "absent" or is_about_relative(fact.text) for fact in line.facts):
        return not names_symptom(line.tokens) or line.facts[0].section == "family_history"
    # "She works as a vet." A longer sentence may go on to the complaint.
    if len(line.tokens) <= _LONGEST_TITLE and line.is_in("social_history"):
        return not (names_symptom(line.tokens) or says(line.tokens, "it"))
    # "For a month, she has been taking water to bed" tells how the illness began.
    if says(line.tokens[:1], "for", "over", "since") or not all(fact.section in _ASIDES for fact in line.facts):
        return False
    # A row, and what follows one, is easily taken for a result: "Fever: 6 days".
    is_result = line.is_in(*TEST_SECTIONS) and (not line.is_verbless or any(fact.test for fact in line.facts))
    return is_result or not names_symptom(line.tokens)
