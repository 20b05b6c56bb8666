"""What every harness's exporter has in common."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, TextIO

from convert.case import Case, Section
from convert.stages.open_ended import why_options_are_needed

Record = dict[str, Any]


class Reason(NamedTuple):
    """Why a case is skipped or needs care, as the export's summary gives it."""

    name: str
    meaning: str


_NO_ANSWER = Reason("no_answer", "there is no answer to score against")


@dataclass(frozen=True)
class Harness:
    # The name under which the harness looks for the file, or else one that suits it.
    file_name: str
    # Why the harness can't take a case, if it can't.
    refusal: Callable[[Case], Reason | None]
    record: Callable[[Case], Record]
    write: Callable[[Iterable[Record], TextIO], None]
    # What the harness will handle badly in a case that it does take.
    cautions: Callable[[Case], Iterable[Reason]] = lambda _: ()
    # The type of question, where the harness reads one file for each.
    task: str | None = None
    # Whether the harness reads only files that end as `file_name` does.
    needs_suffix: bool = False


def texts_in(case: Case, sections: Collection[Section]) -> list[str]:
    return [fact.text for fact in case.known_facts if fact.section in sections]


def opening_and_facts(case: Case) -> list[str]:
    return [case.initial_presentation, *(fact.text for fact in case.facts if fact.visibility == "on_request")]


def choice_refusal(case: Case, *key_sets: str) -> Reason | None:
    """For a harness that takes only these sets of option keys, such as "ABCD"."""
    if not case.options:
        return Reason("no_options", "the harness needs options, and the question is open-ended")
    if len(case.options) > max(map(len, key_sets)):
        return Reason("too_many_options", "more options than the harness shows")
    if len(case.options) not in map(len, key_sets):
        return Reason("too_few_options", "fewer options than the harness needs")
    if "".join(option.key for option in case.options) not in key_sets:
        return Reason("option_keys", "the options are not lettered from A")
    return None if case.answer_key else _NO_ANSWER


def open_answer_refusal(case: Case, task: str) -> Reason | None:
    """For a harness that asks for the diagnosis, or the treatment, in its own words and without options."""
    if case.question_type != task:
        return Reason(f"not_{task}", f"the harness asks for the {task}, and the question asks something else")
    if not case.answer:
        return _NO_ANSWER
    if case.options and why_options_are_needed(case):
        return Reason("needs_options", "the harness shows no options, and the question or its answer depends on them")
    return None
