"""A scriptable stand-in for an OpenAI-compatible server, on loopback.

    with serving(lambda call: "Hello", tmp_path) as (server, client): ...

The script gets each `Call` and returns the model's text, a dict or list (sent as JSON text), or a whole `Response`.
It runs in the request's own thread, so it may sleep or wait.
"""

import json
import math
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from convert.llm.client import ChatClient
from convert.settings import EndpointSettings

# The real server that `make llama` starts, for the tests marked `llama`.
LLAMA_URL = f"http://127.0.0.1:{os.environ.get('LLAMA_PORT', '8472')}/v1"
PROMPT_TOKENS = 100
COMPLETION_TOKENS = 10


@dataclass(frozen=True)
class Call:
    number: int
    body: dict
    authorization: str | None
    time: float

    @property
    def model(self) -> str:
        return self.body["model"]

    @property
    def messages(self) -> list[dict]:
        return self.body["messages"]

    @property
    def prompt(self) -> str:
        return self.messages[-1]["content"]

    @property
    def task(self) -> str | None:
        """The name of the reply's schema."""
        return self.body.get("response_format", {}).get("json_schema", {}).get("name")

    @property
    def data(self) -> dict:
        """The case, as the conversion stages send it."""
        return json.loads(self.prompt)


@dataclass(frozen=True)
class Response:
    status: int
    body: dict | list | str
    headers: dict[str, str] = field(default_factory=dict)


HANG_UP = Response(0, "")


def completion(text: str | None, *, finish_reason: str = "stop", refusal: str | None = None) -> Response:
    message = {"role": "assistant", "content": text, "refusal": refusal}
    usage = {"prompt_tokens": PROMPT_TOKENS, "completion_tokens": COMPLETION_TOKENS}
    return Response(
        200, {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}], "usage": usage}
    )


def with_logprobs(*tokens: tuple[str, float] | tuple[str, float, dict[str, float]]) -> Response:
    """A reply from its tokens, each with its probability and perhaps those of its alternatives."""
    response = completion("".join(token[0] for token in tokens))
    content = [
        {
            "token": text,
            "logprob": math.log(chance),
            "top_logprobs": [
                {"token": other, "logprob": math.log(its)} for other, its in ({text: chance} | dict(*others)).items()
            ],
        }
        for text, chance, *others in tokens
    ]
    response.body["choices"][0]["logprobs"] = {"content": content}
    return response


def error(status: int, message: str = "Failed.", *, code: str | None = None, retry_after: object = None) -> Response:
    headers = {} if retry_after is None else {"Retry-After": str(retry_after)}
    return Response(status, {"error": {"message": message, "type": code, "code": code}}, headers)


Script = Callable[[Call], str | dict | list | Response]


class ModelServer(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, script: Script) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script = script
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.calls: list[Call] = []
        self.most_in_flight = 0
        self._in_flight = 0
        self._lock = threading.Lock()

    def __enter__(self) -> "ModelServer":
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def endpoint(self, cache_dir: Path, **settings) -> EndpointSettings:
        return EndpointSettings(base_url=self.url, cache_dir=cache_dir, **settings)

    def answer(self, body: dict, authorization: str | None) -> Response:
        with self._lock:
            call = Call(len(self.calls), body, authorization, time.monotonic())
            self.calls.append(call)
            self._in_flight += 1
            self.most_in_flight = max(self.most_in_flight, self._in_flight)
        try:
            answer = self.script(call)
        finally:
            with self._lock:
                self._in_flight -= 1
        if isinstance(answer, Response):
            return answer
        return completion(answer if isinstance(answer, str) else json.dumps(answer))


@contextmanager
def serving(script: Script, cache_dir: Path, **settings) -> Iterator[tuple[ModelServer, ChatClient]]:
    """A server, and a real client for it."""
    with ModelServer(script) as server, ChatClient(server.endpoint(cache_dir, **settings)) as client:
        yield server, client


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: ModelServer

    def handle(self) -> None:
        # Clients that time out or are killed leave in mid-request.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        known = self.path == "/v1/chat/completions"
        response = self.server.answer(body, self.headers["Authorization"]) if known else error(404, "No such route.")
        if response is HANG_UP:
            self.close_connection = True
            return
        is_text = isinstance(response.body, str)
        content = (response.body if is_text else json.dumps(response.body)).encode()
        headers = {"Content-Type": "text/html" if is_text else "application/json", "Content-Length": str(len(content))}
        self.send_response(response.status)
        for name, value in (headers | response.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_: object) -> None:
        pass
