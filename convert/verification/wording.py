"""The exact checks of one sentence's facts: every word is kept, none is added, and none changes partners."""

import re
from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from itertools import pairwise

from convert.text.lexicon import cues
from convert.verification.binding import anchors_of, paired_value
from convert.verification.pairing import Fault, SourceText, Statement
from convert.verification.passage import Passage
from convert.verification.people import other_people
from convert.verification.words import ABNORMAL, keys

_GROWTHS = ("cyst", "absces", "aneurysm", "oma")
CULTURED_GERM = re.compile(
    r"(?:\b(?:[Cc]ulture|[Ss]ample|[Ss]wab)s?\b[^.;]{0,80}? "
    r"(?:positive for|identified|yielded|presence of|growth of)|\bgrew) "
    r"(?P<name>[A-Z](?:[a-z]+|\.) [a-z]{4,}(?: complex)?)"
)
SIZED_ABBREVIATION = re.compile(
    r"\d ?-?[cm]m (?:of )?(?:(?:left|right)\S* )?(?P<name>[A-Z]{2,5})(?=$|[,.]| \(| (?:in|at|on) )"
)


def added_words(statement: Statement) -> list[int]:
    """The content words that the source lacks, but for sides and people, which have checks of their own."""
    if not statement.new_keys:
        return []
    sides, people = keys("verification/words", "side"), other_people()
    places = (statement.places[key][0] for key in statement.new_keys if key not in sides and key not in people)
    added = (at for at in places if statement.words[at].role in ("word", "unit"))
    new_words = (at for at in added if statement.words[at].text not in statement.source.phrase_words)
    return sorted(at for at in new_words if not _shared_phrase(statement, at) and not _is_wider_name(statement, at))


def _is_wider_name(statement: Statement, at: int) -> bool:
    """To call the source's cyst a lesion, or what its culture grew an organism, says less and invents nothing."""
    name, source = statement.words[at].text, statement.source
    if name == "organism":
        return not source.has_negation and bool(CULTURED_GERM.search(source.text))
    if name not in ("lesion", "lesions"):
        return False
    growths = (word for word in source.words if word.text.removesuffix("s").endswith(_GROWTHS))
    return any(not word.negated for word in growths) or bool(SIZED_ABBREVIATION.search(source.text))


def _shared_phrase(statement: Statement, at: int) -> set[str]:
    """The keys of a phrase's words, if a cut put it together: "joint pain" from "joint stiffness and pain"."""
    parts = statement.words[at].text.split()
    if len(parts) != 2:
        return set()
    words = statement.source.words
    for first, _, joint, last in zip(words, words[1:], words[2:], words[3:], strict=False):
        if [first.text, last.text] == parts and joint.role == "break":
            return {first.key, last.key}
    # "Muscle pain" from "muscle and joint pain", where "joint pain" is one term too.
    for first, joint, last in zip(words, words[1:], words[2:], strict=False):
        if first.text == parts[0] and joint.role == "break" and last.text.endswith(f" {parts[1]}"):
            return {first.key}
    return set()


def invention(statement: Statement, context: SourceText | None) -> Fault | None:
    if statement.places and not statement.new_keys:
        return None
    added = added_words(statement)
    if added and context and _refers_back(statement.source):
        # "The pain" may stand for "it", but what was said of the pain may not come along.
        subject_end = next(
            (at for at, word in enumerate(statement.words) if word.text in cues("verification/words", "verbs")),
            4,
        )
        is_object = any(word.text in ("it", "them") for word in statement.source.words[1:200])
        borrowed = [at for at in added if statement.words[at].key in context.places and (at < subject_end or is_object)]
        if len(borrowed) <= 3 and statement.pairs:
            added = [at for at in added if at not in borrowed]
    labels = set(statement.new_keys)
    if any(segment.content or segment.numbers for segment in statement.segments):
        labels &= keys("verification/words", "claims")
    added += [at for key in sorted(labels) if statement.words[at := statement.places[key][0]].role == "label"]
    if added:
        return Fault("invented_fact", f"adds {quoted(statement, added)}, which the source doesn't have")
    if not statement.places and not _is_frame_of(statement):
        return Fault("invented_fact", "states nothing that the source does")
    return None


def _is_frame_of(statement: Statement) -> bool:
    """Whether a statement without terms, such as "Tests are ordered", is at least in the source's words."""
    frames = {word.key for word in statement.words if word.role in ("frame", "negation")}
    return bool(frames or not statement.source.places) and frames <= statement.source.all_keys


def broken_off(statement: str, source: str) -> bool:
    """Whether it stops in mid-sentence, at a word that its source goes on from."""
    last = statement.rstrip(". ").rpartition(" ")[2]
    return (
        last in cues("verification/words", "open ends")
        and not source.rstrip(".:? ").endswith(last)
        and f" {last}," not in source
    )


def _refers_back(source: SourceText) -> bool:
    return source.has_any(cues("verification/words", "back references"))


def crossing(statement: Statement) -> Fault | None:
    """Whether it joins the start of one clause to the end of another, as in swapping two findings' descriptions.

    Sound facts share a lead-in or an ending among the items of a list, but always hold the item itself whole.
    """
    source = statement.source
    if statement.is_one_segment or len(source.segments) < 2:
        return None
    for segment in statement.segments:
        places = [statement.pairs[at] for at in segment.content if at in statement.pairs]
        for one, other in pairwise(places):
            first, second = source.segment_at[one], source.segment_at[other]
            if first is second or not first.content or not second.content:
                continue
            ends = (source.words[first.content[-1]].key, source.words[second.content[0]].key)
            if not any(key in statement.places for key in ends) and not _is_attached(source, one, other):
                joined = f'"{source.quote(one)}" to "{source.quote(other)}"'
                return Fault("invented_fact", f"joins {joined}, which the source says of different things")
    return None


def _is_attached(source: SourceText, subject: int, finding: int) -> bool:
    """Whether "with" gives the subject of one clause a further finding: "The wound is dry with no exudate"."""
    first = source.segment_at[subject]
    later = source.words[first.end : finding]
    has_verb = any(word.role == "frame" or word.text in cues("text/words", "be", "have") for word in later)
    is_same_sentence = first.sentence == source.segment_at[finding].sentence
    return is_same_sentence and not has_verb and any(word.text == "with" for word in source.words[subject:finding])


def losses(source: SourceText, statements: Sequence[Statement], headings: str, excused: Set[str]) -> Iterator[Fault]:
    idle = _idle_keys(headings) if headings else frozenset()
    if source.places.keys() - idle <= {ABNORMAL}:
        # "None" and "Unremarkable" mean nothing without their heading.
        idle = frozenset()
    if len(source.units) > 1 and len(statements) > 1:
        # Each reading says for itself that it is a vital sign.
        idle |= keys("verification/words", "panel") if "vital" in source.text.lower() else frozenset()
    if "all of which" in source.text and len(statements) > 1:
        idle |= {"all"}
    if len(statements) > 1 and "respectively" in source.text.lower():
        idle |= {word.key for word in source.words if word.text == "respectively"}
    kept = set[str]().union(idle, excused, *(statement.places for statement in statements))
    if source.places.keys() - kept:
        kept.update(*(_shared_phrase(one, at) for one in statements for at in range(len(one.words))))
    lost = sorted(source.places[key][0] for key in source.places.keys() - kept)
    if lost and not is_lead_in(source):
        yield Fault("lost_finding", f"no fact has {quoted(source, lost)}")
    elif not lost:
        if not statements or any(paired_value(statement) is None for statement in statements):
            yield from _detached_values(source, statements)
        yield from _split_alternatives(source, statements)


@lru_cache(maxsize=256)
def _idle_keys(headings: str) -> frozenset[str]:
    """The words of a heading that only name a part of the record."""
    passage = Passage(headings)
    empty = keys("text/tables", "generic", "introducing") | {"blood"}
    return frozenset(key for key in passage.places if key in empty or is_idle(passage, key))


def is_idle(passage: Passage, key: str) -> bool:
    return (
        key in keys("verification/words", "minor", "sections") or passage.words[passage.places[key][0]].role == "label"
    )


def _detached_values(source: SourceText, statements: Sequence[Statement]) -> Iterator[Fault]:
    """Numbers and sides that no fact states together with the words that they went with."""
    sides = [at for key in source.places.keys() & keys("verification/words", "side") for at in source.places[key]]
    values = [
        at for at in (*source.units, *sorted(sides)) if at not in source.units or source.units[at][0] != ("year",)
    ]
    if not values:
        return
    whole = {statement.signature(statement.segments[0]) for statement in statements if statement.is_one_segment}
    holders: dict[str, list[Statement]] = {}
    for statement in statements:
        for key in statement.places:
            holders.setdefault(key, []).append(statement)
    checked = None
    for at in values:
        segment = source.segment_at[at]
        if segment is not checked:
            checked, is_whole = segment, source.signature(segment) in whole
        anchors = {} if is_whole or not segment.content else anchors_of(source, at)
        if anchors and all(
            anchors.keys().isdisjoint(holder.places) for holder in holders.get(source.words[at].key, [])
        ):
            message = f'no fact says what "{source.quote_term(at)}" belongs to: "{source.quote_segment(segment)}"'
            yield Fault("changed_number" if at in source.units else "changed_side", message)


def _split_alternatives(source: SourceText, statements: Sequence[Statement]) -> Iterator[Fault]:
    """An "A or B" outside a negation asserts neither A nor B."""
    for segment in source.segments:
        if "or" in segment.openers and not source.has_negation:
            if not any("or" in other.openers for statement in statements for other in statement.segments):
                yield Fault(
                    "invented_fact", f'the source only offers "{source.quote_segment(segment)}" as an alternative'
                )
            return


def is_lead_in(passage: Passage) -> bool:
    """Whether it only announces what follows, as "Vital signs are as follows:" does."""
    is_empty = all(is_idle(passage, key) for key in passage.places)
    announces = passage.text.rstrip().endswith(":") or any(
        word.text in ("follows", "following", "below", "shown") for word in passage.words
    )
    return is_empty and not passage.has_negation and (announces or not passage.places)


def quoted(passage: Passage, places: Sequence[int]) -> str:
    return ", ".join(f'"{passage.quote_term(at)}"' for at in places[:8]) + (" and more" if len(places) > 8 else "")
