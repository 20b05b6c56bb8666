"""MedR-Bench's Reasoning Evaluator. Each task takes one request for all the steps of a case."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import BeforeValidator

from convert.consultation.doctor import parsing
from convert.consultation.judging.judge import Judge, Numbered, by_id, texts_in
from convert.consultation.judging.steps import MOST_STEPS, reasoning_in, reference_steps_of, seems_found, steps_of
from convert.consultation.judging.verdicts import Item, ReasoningVerdicts, Step, StepKind
from convert.consultation.transcript import Transcript
from convert.llm.tasks import Shape, with_ids

_FURTHER_SEARCHES = 4
_ANY_CASE = BeforeValidator(lambda word: str(word).lower())

_CLASSIFY = """You assess how a doctor reasoned about a case. You get the patient's `record`, the `correct_answer` \
and the doctor's `steps`. Give each step one kind, going by the record and by the steps before it:
- "citation": it only restates or sums up the record, and infers nothing.
- "repetition": it only says again what an earlier step said.
- "redundancy": it says something new, which is of no help in reaching the correct answer.
- "reasoning": it infers, interprets, rules out or concludes something new that helps towards the correct answer, \
directly or indirectly. One such inference is enough, even if the step also restates findings. Weighing a plausible \
alternative helps.
Don't judge whether a step is true, or whether the doctor ends at the correct answer.
Reply with JSON only, with an entry for every step: {"steps": [{"id": 1, "kind": "reasoning"}, ...]}"""

_CHECK = """You check a doctor's reasoning for errors of fact. You get the patient's `record` and some of the \
doctor's `steps`. For each step, decide whether the medical knowledge that it relies on holds:
- "right": its claims agree with established medicine and with the record. A reasonable suspicion is right even if \
it might prove mistaken, and so is a step that is merely incomplete.
- "wrong": a claim that matters to the step goes against established medicine, or misstates the record.
"""
_CHECK_BY_KNOWLEDGE = f"""{_CHECK}\
Reply with JSON only, with an entry for every step: {{"steps": [{{"id": 1, "verdict": "right"}}, ...]}}"""
_CHECK_BY_EVIDENCE = f"""{_CHECK}\
- "search": you can't tell. Give a few words to look up in `search`, which is otherwise "".
Each step comes with `passages` from reference texts, which may be beside the point. Where they bear on the step, go \
by them. Where they don't, go by your own knowledge if you are sure of it.
Reply with JSON only, with an entry for every step: {{"steps": [{{"id": 1, "verdict": "right", "search": ""}}, ...]}}"""

_CUT = f"""You get the `reasoning` of a medical case and the `answer` that it leads to. Rewrite them as at most \
{MOST_STEPS} steps, in their order. Each step is a sentence or two that stands alone and reaches one conclusion, with \
the grounds given for it. Add nothing and drop nothing; join neighbouring points if there are too many. The last step \
states the answer.
Reply with JSON only: {{"steps": ["...", ...]}}"""

_FIND = """You get the `reference_steps` of a medical case and a `doctor_reasoning` about the same case. For each \
reference step, decide whether the doctor's reasoning covers it, anywhere and in any words. Be lenient: it is covered \
if the doctor makes the same point or a closely related one, or follows its core logic, even with less detail or with \
only some of the items that it lists. It is not covered if the doctor never touches on its point, or concludes the \
opposite.
Reply with JSON only, with an entry for every reference step: {"steps": [{"id": 1, "covered": true}, ...]}"""


class StepClass(Numbered):
    kind: Annotated[StepKind, _ANY_CASE]


class StepClasses(Shape):
    steps: list[StepClass]


class StepCheck(Numbered):
    verdict: Annotated[Literal["right", "wrong"], _ANY_CASE]


class StepChecks(Shape):
    steps: list[StepCheck]


class EvidenceCheck(Numbered):
    verdict: Annotated[Literal["right", "wrong", "search"], _ANY_CASE]
    search: str


class EvidenceChecks(Shape):
    steps: list[EvidenceCheck]


class ReferenceSteps(Shape):
    steps: list[str]


class StepCover(Numbered):
    covered: bool


class StepCovers(Shape):
    steps: list[StepCover]


def judge_reasoning(transcript: Transcript, reference: str | None, judge: Judge | None) -> ReasoningVerdicts | None:
    """Null for a doctor who gave no reasoning and was asked for none."""
    steps = steps_of(transcript.reasoning) if transcript.reasoning else _final_steps(transcript)
    if transcript.failure or not (steps or transcript.conditions.steps):
        return None
    answer = transcript.options.get(transcript.expected or "", transcript.expected)
    if judge is None:
        wanted = reference_steps_of(reference, answer) if reference else []
        estimated = tuple(Item(step, seems_found(step, steps)) for step in wanted)
        return ReasoningVerdicts(judge=None, steps=tuple(map(Step, steps)), reference_steps=estimated)
    return ReasoningVerdicts(
        judge=judge.model,
        evidence=judge.evidence.name if judge.evidence else None,
        steps=judge_steps(judge, transcript.record, answer, steps),
        reference_steps=_completeness(judge, reference, answer, steps) if reference else (),
        order_steps=judge_steps(judge, transcript.context, answer, _order_steps(transcript)),
    )


def judge_steps(judge: Judge, record: str, answer: str | None, texts: Sequence[str]) -> tuple[Step, ...]:
    return check_steps(judge, record, classify_steps(judge, record, answer, texts)) if texts else ()


def classify_steps(judge: Judge, record: str, answer: str | None, texts: Sequence[str]) -> list[Step]:
    data = {"record": record, "correct_answer": answer or "Not known: go by the record.", "steps": with_ids(texts)}
    kinds = by_id(judge.ask(_CLASSIFY, data, StepClasses).get("steps"), StepClass)
    return [Step(text, kinds[key].kind if key in kinds else None) for key, text in enumerate(texts, 1)]


def check_steps(judge: Judge, record: str, classified: Sequence[Step]) -> tuple[Step, ...]:
    """The judge isn't shown the answer: a true step may lead to a wrong one."""
    steps = dict(enumerate(classified, 1))
    if effective := {key: step for key, step in steps.items() if step.kind == "reasoning"}:
        steps |= (_checked_by_evidence if judge.evidence else _checked_by_knowledge)(judge, record, effective)
    return tuple(steps.values())


def cut_reference(judge: Judge, reference: str, answer: str | None) -> list[str]:
    """The request doesn't depend on the doctor, so the cache gives every doctor the same steps."""
    return texts_in(judge.ask(_CUT, {"reasoning": reference, "answer": answer}, ReferenceSteps).get("steps"))


def find_steps(judge: Judge, wanted: Sequence[str], steps: Sequence[str]) -> tuple[Item, ...]:
    if not steps:
        return tuple(Item(text, False) for text in wanted)
    data = {"reference_steps": with_ids(wanted), "doctor_reasoning": "\n".join(steps)}
    found = by_id(judge.ask(_FIND, data, StepCovers).get("steps"), StepCover)
    return tuple(Item(text, found[key].covered if key in found else None) for key, text in enumerate(wanted, 1))


def _completeness(judge: Judge, reference: str, answer: str | None, steps: Sequence[str]) -> tuple[Item, ...]:
    wanted = cut_reference(judge, reference, answer)
    return find_steps(judge, wanted, steps) if wanted else (Item(reference),)


def _checked_by_knowledge(judge: Judge, record: str, steps: dict[int, Step]) -> dict[int, Step]:
    data = {"record": record, "steps": [{"id": key, "text": step.text} for key, step in steps.items()]}
    checks = by_id(judge.ask(_CHECK_BY_KNOWLEDGE, data, StepChecks).get("steps"), StepCheck)
    return {key: replace(steps[key], factual=checks[key].verdict == "right") for key in steps.keys() & checks}


def _checked_by_evidence(judge: Judge, record: str, steps: dict[int, Step]) -> dict[int, Step]:
    """The first search is for the step itself. A step that the last search leaves undecided counts as wrong."""
    checked: dict[int, Step] = {}
    passages = {key: list(judge.passages(step.text)) for key, step in steps.items()}
    searched: dict[int, list[str]] = {key: [] for key in steps}
    waiting = list(steps)
    for searches_left in range(_FURTHER_SEARCHES, -1, -1):
        listed = [
            {"id": key, "text": steps[key].text, "passages": [each.text for each in passages[key]]}
            | ({"already_searched": searched[key]} if searched[key] else {})
            for key in waiting
        ]
        reply = judge.ask(_CHECK_BY_EVIDENCE, {"record": record, "steps": listed}, EvidenceChecks)
        checks = by_id(_with_search(reply.get("steps")), EvidenceCheck)
        answered, waiting = [key for key in waiting if key in checks], []
        for key in answered:
            if checks[key].verdict == "search" and searches_left:
                searched[key].append(checks[key].search)
                passages[key] += [each for each in judge.passages(checks[key].search) if each not in passages[key]]
                waiting.append(key)
            else:
                sources = tuple(dict.fromkeys(each.source for each in passages[key]))
                checked[key] = replace(steps[key], factual=checks[key].verdict == "right", sources=sources)
        if not waiting:
            break
    return checked


def _with_search(listed: object) -> list[object]:
    """A server that doesn't enforce the schema lets the model leave an empty `search` out."""
    entries = listed if isinstance(listed, list) else []
    return [entry | {"search": entry.get("search") or ""} for entry in entries if isinstance(entry, dict)]


def _final_steps(transcript: Transcript) -> list[str]:
    """Of the last reply that gave the doctor's answer: with several draws, others gave another."""
    for reply in reversed(transcript.doctor_replies):
        answer = parsing.read_plan(reply) if transcript.asks_plan else parsing.read_answer(reply, transcript.options)
        if (answer or "").lower() == (transcript.answer or "").lower():
            return steps_of(reasoning_in(reply))
    return []


def _order_steps(transcript: Transcript) -> list[str]:
    orders = (reply for reply in transcript.doctor_replies if parsing.labelled(reply, "tests?"))
    is_ordered = transcript.conditions.setting == "one-turn" and len(transcript.doctor_replies) > 1
    return steps_of(reasoning_in(next(orders, ""))) if is_ordered else []
