"""The doctor's model, asked further about an answer that it has given."""

from dataclasses import dataclass, replace

from convert.consultation.doctor.claim import Claim
from convert.consultation.doctor.visit import RequestFailedError
from convert.llm.client import ChatClient, Reply, Request


@dataclass(frozen=True)
class Respondent:
    client: ChatClient
    model: str

    def reply(
        self,
        claim: Claim,
        task: str,
        *,
        rationale: bool = False,
        top_logprobs: int = 0,
        temperature: float | None = None,
        sample: int = 0,
    ) -> Reply:
        """It sees the case as it did for the answer."""
        messages = replace(claim.briefing, rationale=rationale).messages(claim.visit, task)
        request = Request(self.model, messages, sample=sample, top_logprobs=top_logprobs, temperature=temperature)
        reply = self.client.complete(request)
        if reply.text is None:
            raise RequestFailedError(reply.failure)
        return reply
