"""The log-probabilities of a reply's tokens, as OpenAI-compatible servers send them."""

import codecs

from pydantic import BaseModel

from convert.llm.exchange import ScoredToken

# OpenAI's figure for a token that is all but impossible. llama.cpp sends null.
_IMPOSSIBLE = -9999.0


class _Candidate(BaseModel):
    token: str
    logprob: float | None

    @property
    def bounded(self) -> float:
        return _IMPOSSIBLE if self.logprob is None else min(0.0, max(_IMPOSSIBLE, self.logprob))


class _Position(_Candidate):
    bytes: list[int] | None = None
    top_logprobs: list[_Candidate] | None = None


class Logprobs(BaseModel):
    content: list[_Position] | None = None

    def tokens(self) -> tuple[ScoredToken, ...]:
        # A character such as "é" may be cut across two tokens.
        decoder = codecs.getincrementaldecoder("utf-8")("replace")
        return tuple(
            ScoredToken(
                decoder.decode(bytes(each.bytes)) if each.bytes else each.token,
                each.bounded,
                tuple((other.token, other.bounded) for other in each.top_logprobs or ()),
            )
            for each in self.content or ()
        )


def no_logprobs(url: str, model: str, said: str = "") -> str:
    return (
        f"{url} gives no log-probabilities for {model!r}{f' ({said})' if said else ''}, and the token and p_true "
        "measures of confidence need them. Use a server and model that have them, such as vLLM or llama.cpp, or choose "
        "another --confidence: stated, consistency and medconf need none."
    )
