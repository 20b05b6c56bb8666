"""Makes one set of corrections out of several reviewers' files, and names what they disagree on."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from convert.case import Review
from convert.corrections.file import CHANGES, Correction, Edit, read_corrections
from convert.dataset.hashing import named_hash
from convert.dataset.manifest import CorrectedCase, CorrectionsUse, NamedFile
from convert.errors import ConvertError


@dataclass(frozen=True)
class Corrections:
    files: tuple[NamedFile, ...]
    cases: Mapping[str, Correction]
    # By case id: who reviewed it, and the digests of the facts that they saw.
    reviewers: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    seen: Mapping[str, frozenset[str]] = field(default_factory=dict)

    @property
    def keyed_ids(self) -> frozenset[str]:
        """The cases whose answer in the source no longer matters, and so needn't be readable."""
        return frozenset(case_id for case_id, one in self.cases.items() if one.drop or one.answer_key)

    def use(self, read_ids: Container[str], reviews: Mapping[str, Review]) -> CorrectionsUse:
        """The manifest's record, given the ids of the rows that were read and the reviews of those that were kept."""
        matched = {
            name: _record(one, reviews.get(name)) for name, one in sorted(self.cases.items()) if name in read_ids
        }
        unmatched = tuple(sorted(self.cases.keys() - matched.keys()))
        return CorrectionsUse(file=self.files[0], cases=matched, unmatched=unmatched, more_files=self.files[1:])


def _record(correction: Correction, review: Review | None) -> CorrectedCase:
    departures = review.departures if review else ()
    # A leak stays a warning of the audit, since it is seldom what a reviewer meant.
    meant = {one.check: f"A correction, after which {one.message}" for one in departures if one.check != "answer_leak"}
    return CorrectedCase(
        reason=correction.reason,
        changes=tuple(name for name in CHANGES if correction.changes(name)),
        waivers=meant | correction.waive,
        reviewed=correction.reviewed,
        unapplied=review.unapplied if review else (),
        departures=tuple(one.message for one in departures if one.check not in correction.waive),
    )


def load_corrections(*paths: Path) -> Corrections:
    by_case: dict[str, list[tuple[Path, Correction]]] = {}
    reviewers: dict[str, set[str]] = {}
    for path in paths:
        file = read_corrections(path)
        for case_id, correction in file.cases.items():
            by_case.setdefault(case_id, []).append((path, correction))
            if file.reviewer and correction.reviewed:
                reviewers.setdefault(case_id, set()).add(file.reviewer)
    names = [path.name for path in paths]
    shared = {name for name in names if names.count(name) > 1}
    conflicts = [
        f"\n  {case_id}: {topic}: {_named(first, shared)} {said}, but {_named(second, shared)} {other_said}"
        for case_id, entries in by_case.items()
        for (first, one), (second, other) in combinations(entries, 2)
        for topic, said, other_said in _disagreements(one, other)
    ]
    if conflicts:
        raise ConvertError(
            f"The corrections files conflict, so none was applied.{''.join(conflicts)}\n"
            "Settle each by changing or deleting one side, in its file or in the report that it came from."
        )
    return Corrections(
        tuple(named_hash(path) for path in paths),
        {case_id: _combined([one for _, one in entries]) for case_id, entries in by_case.items()},
        {case_id: tuple(sorted(names)) for case_id, names in reviewers.items()},
        {case_id: frozenset(one.seen for _, one in entries if one.seen) for case_id, entries in by_case.items()},
    )


def _named(path: Path, shared_names: Container[str]) -> str:
    return str(path) if path.name in shared_names else path.name


def _disagreements(one: Correction, other: Correction) -> Iterator[tuple[str, str, str]]:
    if one.drop != other.drop:
        dropping, keeping = (one, other) if one.drop else (other, one)
        # A case may be sound and still be dropped for another cause, such as being too easy.
        if "drop" in keeping.model_fields_set or (keeping.reviewed and dropping.reviewed):
            yield "the case", *(("drops it", "keeps it") if one.drop else ("keeps it", "drops it"))
    if one.drop or other.drop:
        return
    theirs = _choices(other)
    for topic, choice in _choices(one).items():
        if theirs.get(topic, choice) != choice:
            yield topic[0], choice, theirs[topic]


def _choices(correction: Correction) -> dict[tuple[str, str], str]:
    """What a correction decides, by the thing and the aspect of it."""
    answer = f'gives "{correction.answer}"' if correction.answer else f"gives {(correction.answer_key or '').upper()}"
    choices = {
        ("the answer", ""): (correction.answer or correction.answer_key) and answer,
        ("the opening", ""): correction.opening and f'gives "{correction.opening}"',
        ("the facts", ""): correction.facts and f"gives {' / '.join(correction.facts)}",
    }
    for edit in correction.edits:
        name = f'the fact "{edit.key[0]}"' + (f" (occurrence {edit.key[1]})" if edit.key[1] > 1 else "")
        removal = edit.remove and "removes it"
        choices[name, "text"] = removal or (edit.to and f'makes it "{edit.to}"') or None
        hiding = "withholds it" if edit.withhold else "lets it be asked for"
        choices[name, "visibility"] = None if edit.remove or edit.withhold is None else hiding
    return {topic: choice for topic, choice in choices.items() if choice}


def _combined(corrections: Sequence[Correction]) -> Correction:
    if len(corrections) == 1:
        return corrections[0]
    values = {name: value for one in corrections for name, value in one if value}
    edits: dict[tuple[str, int], Edit] = {}
    for edit in (edit for one in corrections for edit in one.edits):
        edits[edit.key] = edits.get(edit.key, edit).model_copy(update=edit.model_dump(exclude_defaults=True))
    accepted = [one.accepted_answers for one in corrections if one.accepted_answers is not None]
    values |= {
        "reason": "\n".join(dict.fromkeys(one.reason for one in corrections if one.reason)) or None,
        "edits": tuple(edits.values()),
        "waive": {check: why for one in corrections for check, why in one.waive.items()},
        "accepted_answers": tuple(dict.fromkeys(text for texts in accepted for text in texts)) if accepted else None,
    }
    return Correction().model_copy(update=values)
