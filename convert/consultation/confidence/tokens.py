"""Confidence from the log-probabilities of the answer's own tokens."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate
from statistics import fmean

from convert.consultation.confidence.consistency import is_same_answer
from convert.consultation.confidence.respondent import Respondent
from convert.consultation.doctor import prompts
from convert.consultation.doctor.claim import TOP_LOGPROBS, Claim
from convert.consultation.measurement import Measurement
from convert.llm.exchange import ScoredToken

_LABEL = re.compile(r"\b(?:answer|choice|diagnosis)[*` ]{0,4}(?:[:=]|is\b)", re.IGNORECASE)


def by_tokens(claim: Claim, respondent: Respondent) -> Measurement:
    tokens, answer = claim.tokens, claim.answer
    if not tokens:
        # The answer was saved without them, so it is asked for again.
        task = prompts.answer_task(claim.visit)
        reply = respondent.reply(claim, task, rationale=claim.briefing.rationale, top_logprobs=TOP_LOGPROBS)
        again = claim.answer_in(reply)
        if again is None or not is_same_answer(claim, answer, again):
            return Measurement(gap="asked again for log-probabilities, the model gave another answer")
        tokens, answer = reply.tokens, again
    own = tokens_of(tokens, [answer, claim.visit.options.get(answer, answer)])
    return Measurement(scores=token_scores(own)) if own else Measurement(gap="the answer is not among the tokens")


def token_scores(tokens: Sequence[ScoredToken]) -> dict[str, float]:
    logprobs = [token.logprob for token in tokens]
    scores = {
        "token": math.exp(fmean(logprobs)),
        "token_sequence": math.exp(math.fsum(logprobs)),
        "token_mean": fmean(map(math.exp, logprobs)),
        "token_least": math.exp(min(logprobs)),
    }
    if all(token.alternatives for token in tokens):
        scores["token_entropy"] = -fmean(map(_entropy, tokens))
    return scores


def tokens_of(tokens: Sequence[ScoredToken], wordings: Sequence[str]) -> list[ScoredToken]:
    """Those that spell the answer where it is given: not its label, the reasoning before it or the confidence."""
    text = "".join(token.text for token in tokens)
    patterns = (r"[\W_]*".join(map(re.escape, re.findall(r"[^\W_]+", each) or [each])) for each in wordings)
    spelt = re.compile(rf"(?<![^\W_])(?:{'|'.join(patterns)})(?![^\W_])", re.IGNORECASE)
    labels = list(_LABEL.finditer(text))
    # A line that starts "ANSWER:" outranks "the diagnosis is" in prose, and of two alike the later one does.
    labels.sort(key=lambda label: (label[0][-1] in ":=", label.end()), reverse=True)
    found = next(filter(None, (spelt.search(text, at) for at in (*(label.end() for label in labels), 0))), None)
    ends = accumulate(len(token.text) for token in tokens)
    return [
        token
        for token, end in zip(tokens, ends, strict=True)
        if found and end >= found.start() + bool(token.text) and end - len(token.text) < found.end()
    ]


def chance_of_yes(tokens: Sequence[ScoredToken]) -> float | None:
    """At the reply's first yes or no, the probability of yes among the two."""
    for token in tokens:
        if _word(token.text) in ("yes", "no"):
            chances = {text: math.exp(logprob) for text, logprob in (*token.alternatives, (token.text, token.logprob))}
            yes, no = (sum(chances[text] for text in chances if _word(text) == word) for word in ("yes", "no"))
            if yes and no:
                return yes / (yes + no)
            # The other word is not among the alternatives, so it has at most what is left.
            return min(1.0, yes) if _word(token.text) == "yes" else max(0.0, 1 - no)
    return None


def _entropy(token: ScoredToken) -> float:
    most = max(logprob for _, logprob in token.alternatives)
    weights = [math.exp(logprob - most) for _, logprob in token.alternatives]
    shares = [weight / sum(weights) for weight in weights]
    return -sum(share * math.log(share) for share in shares if share)


def _word(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
