"""One request to a model that has to be answered in a given form."""

from collections.abc import Mapping
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from convert.consultation.doctor.visit import RequestFailedError
from convert.llm.client import ChatClient, Request
from convert.llm.tasks import data_messages, read_object


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Wording(Form):
    reply: str


Filled = TypeVar("Filled", bound=Form)


def ask_model(
    client: ChatClient, model: str, instructions: str, data: Mapping[str, object], form: type[Filled]
) -> Filled | None:
    """Null if the reply doesn't have the form."""
    reply = client.complete(Request(model, data_messages(instructions, data), form.model_json_schema()))
    if reply.text is None:
        raise RequestFailedError(reply.failure)
    try:
        return None if reply.truncated else form.model_validate(read_object(reply))
    except ValidationError:
        return None
