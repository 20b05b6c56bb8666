"""Let somebody answer a command's model requests through files, where no model can be served.

    python scripts/relay_requests.py FOLDER -- convert medqa --sample --to interactive --llm reader

The command runs with OPENAI_BASE_URL set to a server on loopback. Each request that has no reply yet is written to
FOLDER/NAME.prompt.txt, and fails. Write the reply, and nothing else, to FOLDER/NAME.reply.txt and run the same line
again, until no prompt is waiting. With --wait a request is held until its reply is there, which suits a dialogue.
Requests that are alike in model, messages and seed share one reply.
"""

import argparse
import hashlib
import json
import math
import os
import re
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from convert.llm.client import CHARACTERS_PER_TOKEN

PROMPT, REPLY = ".prompt.txt", ".reply.txt"
_POLL_SECONDS = 0.2


class Relay(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, folder: Path, port: int, wait_seconds: float) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.folder, self.wait_seconds = folder, wait_seconds
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._lock = threading.Lock()

    def completion(self, request: dict[str, Any]) -> dict[str, Any] | None:
        task, prompt = task_of(request), readable(request)
        digest = hashlib.sha256(json.dumps([request["model"], request.get("seed"), prompt]).encode()).hexdigest()
        name = f"{task}-{digest[:10]}"
        with self._lock:
            (self.folder / f"{name}{PROMPT}").write_text(prompt, encoding="utf-8")
        file, deadline = self.folder / f"{name}{REPLY}", time.monotonic() + self.wait_seconds
        while not is_written(file):
            if time.monotonic() >= deadline:
                return None
            time.sleep(_POLL_SECONDS)
        reply = file.read_text(encoding="utf-8-sig").strip()
        sent = "".join(message["content"] for message in request["messages"])
        usage = {"prompt_tokens": _tokens(sent), "completion_tokens": _tokens(reply)}
        with self._lock:
            self.counts[task].update(usage, answered=1)
        choice = {"index": 0, "message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
        return {"choices": [choice], "usage": usage}


class _Handler(BaseHTTPRequestHandler):
    server: Relay

    def do_POST(self) -> None:
        completion = self.server.completion(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        content = json.dumps(completion or {"error": {"message": "the reply is not written yet"}}).encode()
        with suppress(ConnectionError):
            # The one status at which the client neither tries again nor stops the run.
            self.send_response(HTTPStatus.OK if completion else HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_: object) -> None:
        pass


def task_of(request: dict[str, Any]) -> str:
    """The name of the reply's schema, or else of the model."""
    schema = request.get("response_format", {}).get("json_schema", {})
    return re.sub(r"\W+", "_", schema.get("name") or request["model"]).lower()


def readable(request: dict[str, Any]) -> str:
    return "\n".join(f"=== {one['role']} ===\n{_in_lines(one['content'])}\n" for one in request["messages"])


def _in_lines(content: str) -> str:
    """A JSON object with each member, and each item of a member's list, on a line of its own."""
    try:
        members = json.loads(content).items()
    except (ValueError, AttributeError):
        return content
    lines = []
    for name, value in members:
        is_long = isinstance(value, list) and value
        shown = "[\n  " + ",\n  ".join(map(_json, value)) + "\n]" if is_long else _json(value)
        lines.append(f"{_json(name)}: {shown}")
    return "{\n" + ",\n".join(lines) + "\n}"


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _tokens(text: str) -> int:
    return math.ceil(len(text) / CHARACTERS_PER_TOKEN)


def is_written(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0


def waiting(folder: Path) -> list[Path]:
    prompts = sorted(folder.glob(f"*{PROMPT}"))
    return [one for one in prompts if not is_written(one.with_name(one.name.removesuffix(PROMPT) + REPLY))]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("command", nargs="+")
    parser.add_argument("--port", type=int, default=0, help="by default, any that is free")
    parser.add_argument("--wait", type=float, default=0, metavar="SECONDS", help="hold each request so long")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    # The command writes again those that it still needs.
    for prompt in waiting(options.folder):
        prompt.unlink()
    with Relay(options.folder, options.port, options.wait) as relay:
        threading.Thread(target=relay.serve_forever, daemon=True).start()
        variables = {"OPENAI_BASE_URL": f"http://127.0.0.1:{relay.server_port}/v1"}
        code = subprocess.run(options.command, env=os.environ | variables, check=False).returncode
        relay.shutdown()
    for task, counts in sorted(relay.counts.items()):
        print(
            f"{task}: {counts['answered']:,} answered, about {counts['prompt_tokens']:,} prompt and "
            f"{counts['completion_tokens']:,} completion tokens"
        )
    print(f"Prompts waiting in {options.folder}: {len(left := waiting(options.folder)):,}", *left, sep="\n")
    return code


if __name__ == "__main__":
    sys.exit(main())
