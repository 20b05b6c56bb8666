"""A Hugging Face Hub on loopback, for the real clients to talk to, with faults on demand.

    def test_something(hub):
        hub.add("owner/name", {"test.json": b"..."}, tag="v1")
        hub.fail("download", 503)

`python -m tests.hub_server` serves one for trying things by hand, and prints the environment to use.
"""

import re
import sys
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from tests.hub_repository import Repository
from tests.hub_routes import ROUTES, WRITE_TOKEN, Hub, Refusal, Request, Response

# Wraps the true answer to one request. Returning None hangs up on the client.
Fault = Callable[[Callable[[], Response]], Response | None]


class HubServer(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self._hub = Hub(self.url)
        self._lock = threading.Lock()
        self._faults: dict[str, list[Fault]] = defaultdict(list)
        self.repositories = self._hub.repositories
        # The route of every request so far.
        self.requests: list[str] = []
        self.environment = {
            "HF_ENDPOINT": self.url,
            "HF_TOKEN": WRITE_TOKEN,
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
        }

    def add(self, name: str, files: Mapping[str, bytes], *, tag: str | None = None, private: bool = False) -> str:
        """Commit files as somebody else would, creating the repository if need be. Returns the commit."""
        repository = self.repositories.setdefault(name, Repository(private=private))
        sha = repository.commit(files)
        if tag:
            repository.tags[tag] = sha
        return sha

    def fail(self, route: str, status: int | None, *, times: int = 1, headers: dict[str, str] | None = None) -> None:
        """Refuse the next requests to a route; with no status, hang up on them."""
        response = Refusal(status, "Injected fault", headers).response if status else None
        self._faults[route] += [lambda _answer: response] * times

    def lose_reply(self, route: str) -> None:
        """Carry out the next request to a route, then hang up."""
        self._faults[route].append(lambda answer: answer() and None)

    def before(self, route: str, action: Callable[[], object]) -> None:
        """Let something happen just ahead of the next request to a route."""
        self._faults[route].append(lambda answer: (action(), answer())[1])

    def respond(self, method: str, path: str, request: Request) -> Response | None:
        for route, (expected, pattern) in ROUTES.items():
            if method == expected and (match := re.fullmatch(pattern, path)):
                arguments = {name: unquote(value) for name, value in match.groupdict().items() if value}
                return self._dispatch(route, request, arguments)
        status = 403 if re.match(r"/(v\d|shards)\b", path) else 404
        return Refusal(status, f"The stand-in has no route for {method} {path}").response

    def _dispatch(self, route: str, request: Request, arguments: dict[str, str]) -> Response | None:
        def answer() -> Response:
            try:
                return getattr(self._hub, route)(request, **arguments)
            except Refusal as refusal:
                return refusal.response

        with self._lock:
            self.requests.append(route)
            return self._faults[route].pop(0)(answer) if self._faults[route] else answer()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        method = "GET" if self.command == "HEAD" else self.command
        response = self.server.respond(method, url.path, Request(self.headers, parse_qs(url.query), body))
        if response is None:
            return
        self.send_response(response.status)
        for name, value in {**response.headers, "Content-Length": str(len(response.body))}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(response.body)

    do_HEAD = do_POST = do_PUT = do_GET

    def log_message(self, *_arguments: object) -> None:
        pass


@pytest.fixture
def hub(monkeypatch, tmp_path_factory):
    """An empty Hub that this process and its children are pointed at, with a write token and empty caches."""
    from huggingface_hub import constants, hf_api

    home = tmp_path_factory.mktemp("huggingface")
    with HubServer() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name, value in {**server.environment, "HF_HOME": str(home)}.items():
            monkeypatch.setenv(name, value)
        # The clients read the environment once, on import.
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", server.url + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(home / "hub"))
        monkeypatch.setattr(hf_api.api, "endpoint", server.url)
        yield server
        server.shutdown()


@pytest.fixture
def load_from_hub(hub, monkeypatch, tmp_path_factory):
    """`datasets.load_dataset`, pointed at the stand-in."""
    import datasets

    monkeypatch.setattr(datasets.config, "HF_ENDPOINT", hub.url)
    monkeypatch.setattr(datasets.config, "HUB_DATASETS_URL", hub.url + "/datasets/{repo_id}/resolve/{revision}/{path}")
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path_factory.mktemp("datasets"))
    # Loading `main` would otherwise ask the viewer's own host.
    monkeypatch.setattr(datasets.config, "USE_PARQUET_EXPORT", False)
    return datasets.load_dataset


if __name__ == "__main__":
    with HubServer() as standalone:
        sys.stdout.writelines(f"export {name}={value}\n" for name, value in standalone.environment.items())
        sys.stdout.flush()
        standalone.serve_forever()
