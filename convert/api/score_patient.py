"""Try a simulated patient with questions, and score its replies."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from convert.case import Case
from convert.consultation.patient.choosing import patient_for
from convert.consultation.patient_scoring.agreement import Agreement
from convert.consultation.patient_scoring.interview import ScoredReply, metrics_of
from convert.consultation.patient_scoring.probes import Probe, read_probes
from convert.consultation.patient_scoring.trial import CaseTrial, try_case
from convert.consultation.scoring.estimates import Estimate
from convert.consultation.settings import PatientSettings
from convert.dataset.folder import choose_split, read_manifest, read_rows
from convert.dataset.rows import case_of, fullest_target
from convert.errors import ConvertError, require_count
from convert.files import is_one_of, replacing
from convert.flags import explains_flags
from convert.llm.client import ChatClient, Usage
from convert.publishing.references import local_folder
from convert.settings import EndpointSettings
from convert.threads import map_in_threads

Played = tuple[Mapping[str, Any], Case]


@dataclass(frozen=True, kw_only=True)
class PatientSummary:
    cases: int
    questions: int
    agreement: str
    """What decided whether a statement agrees with a fact: "words", "judge" or "similarity"."""
    judge: str | None
    metrics: dict[str, Estimate]
    """Only those that the questions' labels allow."""
    unjudged: int
    """Replies for which the judge gave no verdict, and cases for which it wrote no questions."""
    patient_fallbacks: int
    failed: dict[str, str]
    """By case, why a request got no reply. Those cases are in no metric."""
    usage: Usage | None
    problems: tuple[str, ...] = ()
    """Each model that answered none of its requests. The command then exits with 1."""


@explains_flags
def score_patient(
    folder: str | Path,
    *,
    patient: PatientSettings | Callable[[Mapping[str, Any]], Any] | None = None,
    questions: str | Path | None = None,
    judge: str | None = None,
    similarity: Callable[[str, str], float] | None = None,
    split: str | None = None,
    limit: int | None = None,
    endpoint: EndpointSettings | None = None,
    out: str | Path | None = None,
) -> PatientSummary:
    """Score one of medconvert's patients, or your own: a callable that takes a row and returns something with `ask`.

    Without `questions`, the judge writes one for each fact. `out` names a file for the replies and their scores.
    """
    require_count("--limit", limit)
    if questions is None and not judge:
        raise ConvertError("There is nothing to ask. Give --questions FILE, or --judge MODEL to write the questions.")
    chosen = patient or PatientSettings()
    if not isinstance(chosen, PatientSettings) and not callable(chosen):
        raise ConvertError("The patient is neither PatientSettings nor callable. Give a class that takes one row.")
    source = None if questions is None else Path(questions).expanduser()
    place = None if out is None else Path(out).expanduser()
    probes = None if source is None else read_probes(source)
    if place and (place.is_dir() or (source and is_one_of(place, [source]))):
        raise ConvertError(f"--out {place} is a folder or the file of questions. Name a new file for the replies.")
    played = islice(_cases(local_folder(folder), split, probes), limit)
    endpoint = endpoint or EndpointSettings()
    is_ours = isinstance(chosen, PatientSettings)
    uses_model = bool(judge or (isinstance(chosen, PatientSettings) and chosen.llm))
    with ChatClient(endpoint) as client:
        agreement = Agreement(client, judge, similarity)
        make = partial(patient_for, settings=chosen, client=client) if isinstance(chosen, PatientSettings) else chosen

        def tried(each: Played) -> CaseTrial:
            row, case = each
            return try_case(row, case, make, None if probes is None else probes[case.id], agreement)

        # A patient or a similarity written in Python may not be thread-safe.
        is_parallel = uses_model and is_ours and not similarity
        trials = list(map_in_threads(tried, played, endpoint.concurrency) if is_parallel else map(tried, played))
        usage = client.usage if uses_model else None
    replies = [reply for trial in trials for reply in trial.replies]
    if place:
        place.parent.mkdir(parents=True, exist_ok=True)
        adapter = TypeAdapter(ScoredReply)
        with replacing(place) as draft:
            draft.write_bytes(b"".join(adapter.dump_json(reply) + b"\n" for reply in replies))
    return PatientSummary(
        cases=sum(bool(trial.replies) for trial in trials),
        questions=len(replies),
        agreement=agreement.name,
        judge=judge,
        metrics=metrics_of(replies),
        unjudged=sum(reply.statements is None for reply in replies)
        + sum(not (trial.replies or trial.failure) for trial in trials),
        patient_fallbacks=sum(trial.fallbacks for trial in trials),
        failed={trial.case_id: trial.failure for trial in trials if trial.failure},
        usage=usage,
        problems=client.silent_models(),
    )


def _cases(folder: Path, split: str | None, probes: Mapping[str, list[Probe]] | None) -> Iterator[Played]:
    target = fullest_target(read_manifest(folder).targets)
    if target == "gradient":
        raise ConvertError(f"{folder} has only a gradient config. Convert with --to interactive.")
    # Questions name their cases, whatever the split.
    name = choose_split(folder, split) if split or probes is None else None

    def played() -> Iterator[Played]:
        rows = (row for row in read_rows(folder, target, name) if probes is None or row["id"] in probes)
        return ((row, case_of(row, target, name or "")) for row in rows)

    if probes is None:
        return played()
    # The cases are read twice, so that a wrong question is refused at once and no case has to be held.
    asked = {case.id: tuple(fact.id for fact in case.known_facts) for _, case in played()}
    for case_id, questions in probes.items():
        if case_id not in asked:
            raise ConvertError(f"{folder} has no case {case_id}, which --questions names. Check the id, and --split.")
        if unknown := {key for probe in questions for key in probe.fact_ids or ()} - set(asked[case_id]):
            raise ConvertError(f"In case {case_id}, fact {min(unknown)} is missing or withheld. Correct --questions.")
    return played()
