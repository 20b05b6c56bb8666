"""Checks that the statements deny what the source denies, and nothing else."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from convert.text.lexicon import cues
from convert.verification.pairing import Fault, SourceText, Statement
from convert.verification.passage import Passage
from convert.verification.scope import Denial
from convert.verification.wording import is_idle
from convert.verification.words import Term, key_of, read_terms


def polarity_faults(source: SourceText, statements: Sequence[Statement]) -> Iterator[Fault]:
    for number, statement in enumerate(statements):
        if statement.has_negation:
            yield from (replace(fault, statement=number) for fault in _added_negations(statement))
    if source.has_negation:
        yield from _lost_negations(source, statements)


def _added_negations(statement: Statement) -> Iterator[Fault]:
    source = statement.source
    for denial in statement.negations.denials:
        terms = [at for at in _telling(statement, denial) if at in statement.pairs]
        polarities = {source.negations.polarity.get(statement.pairs[at]) for at in terms}
        if not terms:
            is_sound = not statement.pairs or _has_denial(source, statement.home)
            is_sound = is_sound or (statement.words[denial.cue].negated and not statement.exact)
        elif not statement.exact and all(statement.words[at].role == "label" for at in terms):
            # "Has no medical history" for "the medical history is unremarkable".
            is_sound = polarities != {None} or _has_denial(
                source, {source.segment_at[statement.pairs[terms[0]]].sentence}
            )
        elif statement.exact:
            is_sound = bool(polarities - {None, "unsure"}) or _fills_gap(statement, denial)
        else:
            is_sound = polarities != {None} or _denial_moved_within_clause(statement, denial, terms)
            is_sound = is_sound or _completes_negative_result(statement, denial, terms)
        if not is_sound or _doubles_negation(statement, denial):
            denied = statement.quote(min((denial.cue, *denial.terms)), max((denial.cue, *denial.terms)))
            # In a sentence that denies something, other words may well have moved the denial.
            is_doubt = _has_denial(source, statement.home)
            yield Fault("changed_negation", f'says "{denied}", which the source doesn\'t deny', is_doubt=is_doubt)


def _completes_negative_result(statement: Statement, denial: Denial, terms: list[int]) -> bool:
    """Whether it says what a bare "negative" was about: "the CSF was negative", "the results were negative"."""
    if statement.words[denial.cue].text != "negative":
        return False
    source = statement.source
    sentence = source.segment_at[statement.pairs[terms[0]]].sentence
    clauses = [segment for segment in source.segments if segment.sentence == sentence]
    texts = {at: source.words[at].text for at in range(clauses[0].start, clauses[-1].end)}
    for other in (one for one in source.negations.denials if texts.get(one.cue) == "negative"):
        following = texts.get(other.cue + 1)
        if not other.terms or following == "results":
            return "positive" not in texts.values()
        if following != "for" and all(source.words[at].key in statement.places for at in other.terms):
            return True
    return False


def _doubles_negation(statement: Statement, denial: Denial) -> bool:
    """Whether its clause has more negations than its source, as in "is not negative"."""
    segment = next((statement.segment_at[at] for at in denial.terms), None)
    if segment is None or not statement.home:
        return False
    ours = _count_negations(statement.words[segment.start : segment.end])
    source = statement.source
    return ours > 1 and ours > sum(_count_negations(source.words_of(sentence)) for sentence in statement.home) > 0


def _count_negations(words: Sequence[Term]) -> int:
    return sum(word.role == "negation" or word.negated for word in words)


def _fills_gap(statement: Statement, denial: Denial) -> bool:
    """Whether it supplies the subject that the source leaves out: "present on the left and absent on the right"."""
    source = statement.source
    tail = [at for at in statement.segment_at[denial.terms[0]].content if at > denial.cue and at in statement.pairs]
    segments = (source.segment_at[statement.pairs[at]] for at in tail)
    return denial.cue > denial.terms[-1] and any(
        source.words[s.start].text == statement.words[denial.cue].text for s in segments
    )


def _denial_moved_within_clause(statement: Statement, denial: Denial, terms: list[int]) -> bool:
    """Whether a paraphrase negates another word of one clause: "culture shows no growth", "culture is negative"."""
    source = statement.source
    segment = statement.segment_at[terms[0]]
    # "No drugs for gout or asthma": the second is not denied any more than the first.
    if denial.cue < segment.start and statement.negations.polarity.get(segment.start - 2) == "tail":
        return True
    if any(source.words_of(sentence)[-1].text == "not" for sentence in statement.home):
        return True
    # "Relieved by rest but not by heat", "It is not relieved by heat": the source leaves the verb out.
    tail = (at for at in segment.content if statement.negations.polarity.get(at) == "tail" and at in statement.pairs)
    if any(statement.pairs[at] in source.negations.polarity for at in tail):
        return True
    near = source.segment_at[statement.pairs[terms[0]]]
    others = {source.negations.denial_at[at] for at in range(near.start, near.end) if at in source.negations.denial_at}
    unstated = (other for other in others if all(source.words[at].key not in statement.places for at in other.terms))
    return statement.words[denial.cue].text != "without" and any(unstated)


def _has_denial(source: SourceText, sentences: set[int]) -> bool:
    return any(word.role == "negation" or word.negated for sentence in sentences for word in source.words_of(sentence))


def _lost_negations(source: SourceText, statements: Sequence[Statement]) -> Iterator[Fault]:
    # For each source word under a negation: the statements that hold it, and whether they negate it.
    holders: dict[int, list[tuple[int, str | None]]] = {}
    polarity = source.negations.polarity
    for number, statement in enumerate(statements):
        for at, place in statement.pairs.items():
            if place in polarity:
                holders.setdefault(place, []).append((number, statement.negations.polarity.get(at)))
    for denial in source.negations.denials:
        stated = [holder for place in _telling(source, denial) for holder in holders.get(place, ())]
        # "Can't walk with support" has "support" under a negation too, but doesn't say "without".
        is_firm = source.words[denial.cue].text == "without" and denial.terms[:1] <= (denial.cue + 3,)
        denying = {number for number, state in stated if state and not (is_firm and state == "tail")}
        for number in sorted({number for number, _ in stated} - denying):
            if denying and _is_about_other_place(statements[number], denial):
                continue
            if statements[number].exact or not (denying or _negates_clause(statements[number], denial)):
                fault = _affirmed(source, denial.terms[0], number, "denies it")
                yield replace(fault, is_doubt=statements[number].has_negation)
    unsure = ((place, holder) for place, stated in holders.items() if polarity[place] == "unsure" for holder in stated)
    doubts = (
        replace(_affirmed(source, place, number, "may deny it"), is_doubt=True)
        for place, (number, state) in unsure
        if not state and statements[number].exact
    )
    yield from islice(doubts, 1)
    if statements and not holders and all(one.exact and not one.has_negation for one in statements):
        yield Fault("changed_negation", "the source has a negation, and no fact does")


def _is_about_other_place(statement: Statement, denial: Denial) -> bool:
    """Whether it is the second half of "sounds are absent on the left and normal on the right"."""
    segment = statement.source.segment_at[denial.terms[-1]]
    place = {at for at in segment.content if at > denial.cue > denial.terms[-1]}
    paired = set(statement.pairs.values())
    return bool(place) and not place <= paired and sum(at >= segment.end for at in paired) > 1


def _negates_clause(statement: Statement, denial: Denial) -> bool:
    """Whether a paraphrase denies something that the source puts in other words."""
    unpaired = (other for other in statement.negations.denials if not any(at in statement.pairs for at in other.terms))
    cue = statement.source.words[denial.cue].text
    is_implied = cue in cues("text/negation", "inability") and any(
        key_of(word) in statement.places for word in ("prevent", "difficulty")
    )
    is_elliptic = denial.cue > denial.terms[-1] and cue == "not" and statement.has_negation
    # "The CSF was negative for antibodies" denies the antibodies, where "the CSF was negative" denies the CSF.
    is_completed = cue == "negative" and "negative for" in statement.text and "positive" not in statement.text
    # "Asks him not to tell" and "hopes it is not" deny nothing.
    around = {word.text for word in statement.source.words[max(0, denial.cue - 3) : denial.cue]}
    is_wish = not around.isdisjoint(("hope", "hopes")) or (
        cue == "not" and statement.source.words[denial.cue + 1 : denial.cue + 2] == read_terms("to")
    )
    return is_implied or is_elliptic or is_completed or is_wish or (cue != "without" and any(unpaired))


def _affirmed(source: SourceText, place: int, number: int, verdict: str) -> Fault:
    context = source.quote_segment(source.segment_at[place])
    return Fault("changed_negation", f'affirms "{source.quote(place)}", but the source {verdict}: "{context}"', number)


def _telling(passage: Passage, denial: Denial) -> Sequence[int]:
    """The words that say what is denied: in "no history of asthma", only the last."""
    return [at for at in denial.terms if not is_idle(passage, passage.words[at].key)] or denial.terms
