"""Confidence as the doctor's model states it, when asked in each of four ways."""

import re

from convert.consultation.confidence.consistency import is_same_answer
from convert.consultation.confidence.respondent import Respondent
from convert.consultation.confidence.tokens import chance_of_yes
from convert.consultation.doctor import parsing
from convert.consultation.doctor.claim import TOP_LOGPROBS, Claim
from convert.consultation.measurement import Measurement

_HOW_LIKELY = "How likely is it that this answer is right? Reply with:\nCONFIDENCE: <a probability from 0 to 1>"
_IS_RIGHT = "Is this answer right? Reply with one word, yes or no."
_RANK = (
    "Give up to 4 different answers, the likeliest first. The probabilities may add up to less than 1, but not to "
    "more. Reply with one line for each:\nGUESS: <{answer}> | <the probability, from 0 to 1, that it is right>"
)
_GUESS = re.compile(r"^\W*(?:\d[.)] )?(?:guess ?\d?:)?([^|\n]+)\|([^|\n]+)", re.IGNORECASE | re.MULTILINE)


def as_stated(claim: Claim, respondent: Respondent | None) -> Measurement:
    """The figure that came with the answer. A model that gave none is asked for one."""
    if claim.stated is not None or respondent is None:
        return _measurement("stated", claim.stated)
    reply = respondent.reply(claim, _about(claim, _HOW_LIKELY))
    return _measurement("stated", parsing.read_confidence(parsing.whole_lines(reply)))


def after_reasoning(claim: Claim, respondent: Respondent) -> Measurement:
    reply = respondent.reply(claim, _about(claim, _HOW_LIKELY), rationale=True)
    return _measurement("reasoned", parsing.read_confidence(parsing.whole_lines(reply)))


def among_guesses(claim: Claim, respondent: Respondent) -> Measurement:
    """The probability that the answer gets in a fresh ranking, which is 0 if it is left out."""
    options = claim.visit.options
    task = _RANK.format(answer="the letter of one option" if options else "one answer, by its name alone")
    lines = _GUESS.findall(parsing.plain(parsing.whole_lines(respondent.reply(claim, task))))
    read = ((parsing.read_answer(name, options), parsing.read_confidence(figure)) for name, figure in lines)
    guesses = [(name, chance) for name, chance in read if name and chance is not None]
    own = (chance for name, chance in guesses if is_same_answer(claim, claim.answer, name))
    return _measurement("ranked", next(own, 0.0) if guesses else None)


def by_self_check(claim: Claim, respondent: Respondent) -> Measurement:
    chance = chance_of_yes(respondent.reply(claim, _about(claim, _IS_RIGHT), top_logprobs=TOP_LOGPROBS).tokens)
    return Measurement(gap="the reply was neither yes nor no") if chance is None else _measurement("p_true", chance)


def _about(claim: Claim, task: str) -> str:
    answer = f"{claim.answer}. {claim.name}" if claim.visit.options else claim.name
    return f'The proposed answer is "{answer}". {task}'


def _measurement(name: str, value: float | None) -> Measurement:
    return Measurement(gap="no probability could be read") if value is None else Measurement(scores={name: value})
