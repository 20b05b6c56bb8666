"""Finds what a record says and no paraphrase of it does."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise

from convert.case import Span
from convert.text.lexicon import cues
from convert.verification.coverage import Coverage
from convert.verification.inventions import is_telling
from convert.verification.pairing import Fault, FaultKind, SourceText, Statement
from convert.verification.passage import NOUN_SEX, Segment
from convert.verification.people import other_people
from convert.verification.values import rival_sets
from convert.verification.wording import is_idle, quoted
from convert.verification.words import ABNORMAL, key_of, keys


def omissions(
    source: SourceText, statements: Sequence[Statement], excused: Sequence[Span], changed: Collection[int]
) -> Iterator[Fault]:
    """One fault for each sentence that loses something. `changed` holds places that other faults already name."""
    coverage = Coverage(source, statements, {*changed, *source.places_in(excused)})
    for sentence, segments in groupby(source.segments, key=lambda segment: segment.sentence):
        if lost := _lost(coverage, sentence, list(segments)):
            is_side = {source.words[at].key for at in lost} - {key_of("side")} <= keys("verification/words", "side")
            kind: FaultKind = "changed_side" if is_side else "lost_finding"
            is_sex = len(lost) == 1 and source.words[lost[0]].key in NOUN_SEX
            message = f"no fact has {quoted(source, lost)}" + (", or gives that sex in any other way" if is_sex else "")
            yield Fault(kind, message, source=source.quote_sentence(sentence))


def _lost(coverage: Coverage, sentence: int, segments: Sequence[Segment]) -> list[int]:
    """The missing words of a sentence, if they amount to a finding."""
    source = coverage.source
    gaps = ((segment, coverage.missing(segment)) for segment in segments)
    missing = [at for segment, gap in gaps if not _is_aside(source, segment, gap) for at in gap]
    if _is_heading(source, segments):
        specimens = keys("text/tables", "specimens") - keys("verification/words", "default specimens")
        return [at for at in missing if source.words[at].key in specimens - coverage.holders.keys()]
    if sentence not in coverage.stated and not coverage.reworded[sentence]:
        # A sentence that no fact draws on is lost even if its words are plain.
        is_item_number = len(source.words_of(sentence)) == 1 and bool(segments[0].numbers)
        is_slight = len(missing) == 1 and source.words[missing[0]].key in keys("verification/words", "everyday")
        return [] if is_item_number or is_slight else missing
    telling = [at for at in missing if is_telling(source, at)]
    if any(at in source.units or source.words[at].key in keys("verification/words", "side") for at in missing):
        return missing
    gone = set(missing)
    if not coverage.reworded[sentence] and any(_is_lost_item(source, *pair, gone) for pair in pairwise(segments)):
        return missing
    if not coverage.reworded[sentence] and any(_is_lost_clause(source, segment, gone) for segment in segments):
        return missing
    spare = len(telling) - coverage.reworded[sentence]
    # Two plain words out of a long clause that is otherwise kept are wording.
    is_large = spare > 2 or (spare == 2 and any(_is_mostly_lost(source, source.segment_at[at], gone) for at in telling))
    return missing if is_large or (spare > 0 and any(_is_finding(source, at) for at in telling)) else []


def _is_mostly_lost(source: SourceText, segment: Segment, missing: set[int]) -> bool:
    telling = [at for at in segment.content if is_telling(source, at) and source.words[at].key not in NOUN_SEX]
    return 3 * sum(at in missing for at in telling) > len(telling)


def _is_lost_item(source: SourceText, segment: Segment, following: Segment, missing: set[int]) -> bool:
    """Whether an item is gone from the middle of a list, if only the "place" of "person, place, and time"."""
    words = source.words[segment.start : segment.end]
    is_item = segment.openers == (",",) and following.openers[-1:] in (("and",), ("or",)) and len(words) <= 3
    return (
        is_item and words[0].role == "word" and bool(segment.content) and all(at in missing for at in segment.content)
    )


def _is_lost_clause(source: SourceText, segment: Segment, missing: set[int]) -> bool:
    """Whether a clause of its own is gone, though its words are plain: "she does not want another child"."""
    terms = [at for at in segment.content if not is_idle(source, source.words[at].key)]
    has_verb = any(
        word.text in cues("verification/words", "verbs") for word in source.words[segment.start : segment.end]
    )
    lost = sum(at in missing and source.words[at].key not in other_people() for at in terms)
    return has_verb and lost > 1 and (lost > 2 or lost == len(terms)) and 2 * lost > len(terms)


def _is_finding(source: SourceText, at: int) -> bool:
    """Whether one word alone is a loss: it is clinical, or an item of its own."""
    word, segment = source.words[at], source.segment_at[at]
    first = source.words[segment.start]
    is_alone = not any(
        is_telling(source, other) and source.words[other].key not in NOUN_SEX
        for other in segment.content[:9]
        if other != at
    )
    is_verb = word.text.endswith("ed") and "," not in segment.openers
    is_item = is_alone and not is_verb and first.text not in cues("text/words", "prepositions")
    return is_item or _is_clinical(source, at)


def _is_clinical(source: SourceText, at: int) -> bool:
    word = source.words[at]
    groups = (NOUN_SEX, keys("text/findings", "whole", "local"), keys("text/body"), rival_sets())
    if at in source.units or (word.key != ABNORMAL and any(word.key in group for group in groups)):
        return True
    return word.text in source.capitals or word.text.endswith(tuple(cues("text/findings", "endings")))


def _is_aside(source: SourceText, segment: Segment, missing: list[int]) -> bool:
    """Whether all that is missing is a setting, as in "On morning rounds," and no finding."""
    words = source.words[segment.start : segment.end]
    is_lead_in = words[0].text in ("on", "in", "at", "upon", "based", "according") and len(words) < 6
    has_verb = any(word.text in cues("verification/words", "verbs") for word in words)
    names_examination = words[-1].role == "label" and words[-1].text.startswith("exam")
    return is_lead_in and not has_verb and (names_examination or not any(_is_clinical(source, at) for at in missing))


def _is_heading(source: SourceText, segments: Sequence[Segment]) -> bool:
    """Whether a line only introduces a table, names its columns or explains an acronym."""
    words = source.words[segments[0].start : segments[-1].end]
    if len(words) > 15 or any(segment.numbers for segment in segments):
        return False
    if words[-1].text in (":", "below", "follows", "following", "shown"):
        return True
    if len(words) > 2 and words[1].text == ":":
        return words[0].text == "".join(word.text[:1] for word in words[2:])
    ending = source.words[segments[-1].end : segments[-1].end + 1]
    is_line = [word.text for word in ending] in (["\n"], ["|"])
    has_result = any(
        word.negated or word.role == "negation" or word.text in cues("text/tables", "results") for word in words
    )
    titles = source.quote_sentence(segments[0].sentence).split()
    if len(titles) > 2:
        return is_line and not has_result and all(title[0].isupper() for title in titles)
    terms = [at for at in segments[0].content if source.words[at].key not in keys("text/tables", "specimens")]
    is_title = all(title[0].isupper() for title in titles) or words[0].key in keys("text/tables", "specimens")
    return is_line and is_title and not has_result and not any(_is_clinical(source, at) for at in terms)
