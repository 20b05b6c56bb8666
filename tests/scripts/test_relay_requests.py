import sys
import threading
import time

import pytest

from scripts.relay_requests import main, waiting

ASK = """
import json, sys
from convert.llm.client import ChatClient, Request
from convert.settings import EndpointSettings
with ChatClient(EndpointSettings(cache_dir=sys.argv[1] + ".cache")) as client:
    first = client.complete(Request("doctor", [{"role": "user", "content": json.dumps({"signs": ["rash", "fever"]})}]))
    open(sys.argv[1], "w").write(str(first.text))
"""


@pytest.fixture
def relayed(tmp_path, monkeypatch):
    def run(*options):
        command = [sys.executable, "-c", ASK, str(tmp_path / "heard")]
        monkeypatch.setattr("sys.argv", ["relay_requests.py", *options, str(tmp_path / "relay"), "--", *command])
        assert main() == 0
        return (tmp_path / "heard").read_text()

    return run


def answer(prompt, text):
    prompt.with_name(prompt.name.replace("prompt", "reply")).write_text(text)


def test_a_request_waits_as_a_file_until_its_reply_is_written(relayed, tmp_path):
    assert relayed() == "None"
    (prompt,) = waiting(tmp_path / "relay")
    assert '"rash",\n  "fever"' in prompt.read_text()
    answer(prompt, "Measles\n")
    assert relayed() == "Measles"
    assert waiting(tmp_path / "relay") == []


def test_a_request_can_be_held(relayed, tmp_path):
    def reply():
        while not (prompts := waiting(tmp_path / "relay")):
            time.sleep(0.05)
        answer(prompts[0], "Rubella")

    threading.Thread(target=reply, daemon=True).start()
    assert relayed("--wait", "30") == "Rubella"
