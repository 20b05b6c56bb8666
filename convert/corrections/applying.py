"""Applies a reviewer's corrections, holding new facts and openings against the vignette."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from convert.case import Case, Departure, Fact, Rejected, Review, Verdict
from convert.corrections.combining import Corrections
from convert.corrections.edits import edited_facts
from convert.corrections.file import CHANGES, Correction
from convert.corrections.following import with_facts, with_opening
from convert.diagnoses.naming import names_diagnosis
from convert.errors import CheckFailedError, ConvertError
from convert.labelling.facts import label_facts
from convert.openings.stated import content_words, says_no_more
from convert.verification.cases import case_faults
from convert.verification.record import RecordCheck

_PROBLEMS_SHOWN = 8


@dataclass(frozen=True)
class CorrectCase:
    """Drops a case, or sets its answer. It comes early, since the answer decides what is withheld."""

    corrections: Corrections
    # The options are about to be removed, and so the reviewer saw none.
    open_ended: bool = False

    def __call__(self, case: Case) -> Case | Rejected:
        correction = self.corrections.cases.get(case.id)
        if correction is None:
            return case
        if correction.drop:
            return case.rejected(
                "corrections", "dropped", f"dropped by a correction: {correction.reason or 'no reason given.'}"
            )
        place = _place(self.corrections, case)
        keys = ", ".join(option.key for option in case.options)
        if correction.answer_key:
            option = next((one for one in case.options if one.key.upper() == correction.answer_key.upper()), None)
            if option is None:
                remedy = f"Choose from {keys}." if keys else "The case has none: give its `answer` instead."
                raise ConvertError(f'{place}: the key "{correction.answer_key}" is not among the options. {remedy}')
            return replace(case, answer_key=option.key, answer=option.text, answer_origin="correction")
        if correction.answer:
            if keys and not self.open_ended:
                raise ConvertError(
                    f"{place}: the case has options, so give its `answer_key` ({keys}), not an `answer`."
                )
            return replace(case, answer=correction.answer, answer_origin="correction")
        return case


@dataclass(frozen=True)
class ReplaceFacts:
    """Replaces all of a case's facts. It comes before withholding, of which such a list says nothing."""

    corrections: Corrections

    def __call__(self, case: Case) -> Case:
        correction = self.corrections.cases.get(case.id)
        if correction is None or not correction.facts:
            return case
        return with_facts(case, _replacing_facts(case, correction.facts))


def _replacing_facts(case: Case, texts: Sequence[str]) -> tuple[Fact, ...]:
    """A text that the case has already keeps its spans, labels and method."""
    record = RecordCheck(case.vignette)
    known: dict[str, list[Fact]] = {}
    for fact in reversed(case.facts):
        known.setdefault(fact.text, []).append(fact)
    located = tuple(Fact(-at, text, record.locate(text), method="correction") for at, text in enumerate(texts, 1))
    labelled = label_facts(replace(case, facts=located)).facts
    return tuple(known[new.text].pop() if known.get(new.text) else new for new in labelled)


@dataclass(frozen=True)
class ApplyReview:
    """Changes single facts and the opening, verifies the result and records the review.

    It comes after every stage that writes facts, so it meets the case that the reviewer saw and nothing undoes it.
    """

    corrections: Corrections

    def __call__(self, case: Case) -> Case:
        correction = self.corrections.cases.get(case.id)
        if correction is None:
            return case
        record = RecordCheck(case.vignette)
        edited = edited_facts(case, correction.edits, record)
        changed = with_opening(with_facts(case, edited.facts), correction.opening)
        if correction.accepted_answers is not None:
            changed = replace(changed, accepted_answers=correction.accepted_answers)
        departures = tuple(_departures(case, changed, correction, record))
        if not correction.reviewed:
            self._require_waived(case, correction, departures)
        if any(one.check not in ("lost_finding", "answer_leak") for one in departures):
            changed = changed.flagged("unverified_fact")
        unapplied = (*edited.unapplied, *_still_told(case, changed))
        review = replace(self._review(case, changed, correction), unapplied=unapplied)
        standing = _standing(case.review.departures if case.review else (), changed, correction)
        return replace(changed, review=replace(review, departures=tuple(dict.fromkeys((*standing, *departures)))))

    def _review(self, case: Case, changed: Case, correction: Correction) -> Review:
        """Adds to the review that a stored case may have."""
        earlier = case.review or Review()
        is_vouched_for = earlier.verdict is not None and not earlier.outdated
        was_read = self.corrections.seen[case.id] <= {case.facts_digest, changed.facts_digest}
        is_changed = any(map(correction.changes, CHANGES)) or earlier.verdict == "corrected"
        verdict: Verdict = "corrected" if is_changed else "accepted"
        if correction.reviewed:
            outdated = not (was_read or is_vouched_for)
        else:
            outdated = earlier.outdated or (is_vouched_for and changed.facts_digest != case.facts_digest)
        return Review(
            verdict=verdict if correction.reviewed or earlier.verdict else None,
            reviewers=tuple(sorted({*earlier.reviewers, *self.corrections.reviewers.get(case.id, ())})),
            note="\n".join(dict.fromkeys(filter(None, (earlier.note, correction.reason)))) or None,
            outdated=outdated,
        )

    def _require_waived(self, case: Case, correction: Correction, departures: Sequence[Departure]) -> None:
        meant = {*correction.waive, *(["lost_finding"] if any(edit.remove for edit in correction.edits) else ())}
        if standing := [f"\n  {one.check}: {one.message}" for one in departures if one.check not in meant]:
            hint = " (`facts` replaces all of a case's facts, `edits` changes single ones)" if correction.facts else ""
            raise CheckFailedError(
                f"{_place(self.corrections, case)}: the correction fails verification."
                f"{''.join(standing[:_PROBLEMS_SHOWN])}\n"
                f"Reword it{hint}, or if it is meant, add `waive: {{CHECK: why}}`."
            )


def _place(corrections: Corrections, case: Case) -> str:
    return f"{' or '.join(file.name for file in corrections.files)}, case {case.id}"


def _departures(before: Case, after: Case, correction: Correction, record: RecordCheck) -> Iterator[Departure]:
    """How the correction leaves the source. Faults that the case had before an edit are not the edit's."""
    if correction.facts:
        yield from _fact_faults(after)
    elif after.facts_digest != before.facts_digest:
        earlier = set(_fact_faults(before))
        yield from (fault for fault in _fact_faults(after) if fault not in earlier)
    if correction.opening:
        for fault in record.summary_faults(correction.opening):
            yield Departure("opening_unsupported", f"the opening {fault.message}")
    is_new = correction.opening or correction.answer or correction.answer_key
    if is_new and names_diagnosis(after.initial_presentation, after.answer):
        yield Departure("answer_leak", f'the opening names the answer, "{after.answer}"')


def _standing(earlier: Sequence[Departure], case: Case, correction: Correction) -> list[Departure]:
    """Those of an earlier review that this one has not mended."""
    faults = set(_fact_faults(case)) if earlier else set()
    of_opening = () if correction.opening else ("opening_unsupported", "answer_leak")
    return [one for one in earlier if one in faults or one.check in of_opening]


def _fact_faults(case: Case) -> Iterator[Departure]:
    for fault in case_faults(case):
        if fault.statement is None:
            yield Departure(fault.kind, f'{fault.message}, from "{fault.source}"')
        else:
            yield Departure(fault.kind, f'"{case.facts[fault.statement].text}" {fault.message}')


def _still_told(before: Case, after: Case) -> Iterator[str]:
    """Withholding or removing a fact hides nothing while the opening states it."""
    if after.initial_presentation == before.initial_presentation:
        known, stated = after.known_facts, content_words(after.initial_presentation)
        for fact in (fact for fact in before.known_facts if says_no_more(fact.text, stated)):
            if not any(one.text == fact.text or (one.method == "correction" and _overlap(one, fact)) for one in known):
                yield f'the opening still tells the doctor "{fact.text}" Change the opening too.'


def _overlap(one: Fact, other: Fact) -> bool:
    return any(span.overlaps(theirs) for span in one.spans for theirs in other.spans)
