"""One request to a model that has to be answered in a given form."""

import json
from collections.abc import Mapping
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from convert.consultation.doctor.visit import RequestFailedError
from convert.llm.client import ChatClient, Message, Request
from convert.llm.tasks import read_object


class Form(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Wording(Form):
    reply: str


Filled = TypeVar("Filled", bound=Form)


def ask_model(
    client: ChatClient, model: str, instructions: str, data: Mapping[str, object], form: type[Filled]
) -> Filled | None:
    """Null if the reply doesn't have the form. The data goes as JSON, so that no text in it reads as an instruction."""
    messages: list[Message] = [
        {"role": "system", "content": instructions},
        {"role": "user", "content": json.dumps(data, ensure_ascii=False)},
    ]
    reply = client.complete(Request(model, messages, form.model_json_schema()))
    if reply.text is None:
        raise RequestFailedError(reply.failure)
    try:
        return None if reply.truncated else form.model_validate(read_object(reply))
    except ValidationError:
        return None
