"""Gives a transcript its outcome: by option key, by the rules for names, or by a model's judgement."""

from collections.abc import Sequence
from dataclasses import replace

from convert.consultation.doctor.parsing import read_answer
from convert.consultation.judging.judge import Judge
from convert.consultation.judging.rubrics import mark_diagnosis, mark_name, mark_plan
from convert.consultation.scoring.answers import GRADES, Grade, Match, best_match
from convert.consultation.transcript import Transcript

# Names with no word in common may still be synonyms, so a judge looks at those again.
_FOR_THE_JUDGE: frozenset[Match] = frozenset({"unclear", "unrelated"})


def grade(transcript: Transcript, judge: Judge | None) -> Transcript:
    """Afresh, unless this judge has already decided it by the same rubric."""
    answer, expected = transcript.answer, transcript.expected
    if transcript.failure:
        return replace(transcript, outcome="failed", judge=None, rubric=None)
    if answer is None or expected is None:
        return replace(transcript, outcome="unparsable" if answer is None else "ungraded", judge=None, rubric=None)
    rubric = _rubric(transcript, judge) if judge else None
    is_decided = "ungraded" not in (transcript.outcome, transcript.top_k_outcome)
    if judge and (transcript.judge, transcript.rubric) == (judge.model, rubric) and is_decided:
        return transcript
    keys = (expected, *transcript.accepted_answers)
    grades: list[Grade] = []
    judged_by = None
    for guess in (answer,) if transcript.asks_plan else (answer, *transcript.differential):
        match = _match(keys, guess, transcript, by_rubric=bool(rubric))
        if judge and match in _FOR_THE_JUDGE:
            judged_by = judge.model
            grades.append(_best([_mark(judge, transcript, key, guess) for key in keys]))
        else:
            grades.append(GRADES[match])
        if grades[-1] == "correct":
            break
    top_k_outcome = _best(grades) if transcript.conditions.top_k else None
    return replace(
        transcript, outcome=grades[0], top_k_outcome=top_k_outcome, judge=judged_by, rubric=judged_by and rubric
    )


def _rubric(transcript: Transcript, judge: Judge) -> str | None:
    if transcript.asks_plan:
        return f"treatment, with evidence from {judge.evidence.name}" if judge.evidence else "treatment"
    is_diagnosis = not transcript.options and transcript.columns.get("question_type") == ("diagnosis",)
    return "medrbench" if judge.rubric == "medrbench" and is_diagnosis else None


def _match(keys: Sequence[str], guess: str, transcript: Transcript, *, by_rubric: bool) -> Match:
    if transcript.options:
        return _option_match(keys, guess, transcript)
    if transcript.asks_plan or by_rubric:
        # The rules for names know nothing of plans, and draw the line elsewhere than MedR-Bench does.
        return "same" if guess.casefold().strip(" .") in {key.casefold().strip(" .") for key in keys} else "unclear"
    return best_match(keys, [guess])


def _mark(judge: Judge, transcript: Transcript, key: str, guess: str) -> Grade:
    if transcript.asks_plan:
        return mark_plan(judge, transcript.record, key, guess)
    if _rubric(transcript, judge):
        return mark_diagnosis(judge, key, guess)
    return mark_name(judge, transcript.question, key, guess)


def _option_match(keys: Sequence[str], chosen: str, transcript: Transcript) -> Match:
    """An accepted answer may be an option's key or its text."""
    right = {keys[0], *(read_answer(accepted, transcript.options) for accepted in keys[1:])}
    return "same" if chosen in right else "opposed"


def _best(grades: Sequence[Grade]) -> Grade:
    return "correct" if "correct" in grades else "ungraded" if "ungraded" in grades else "wrong"
