"""Proxies named in the environment. They, and the servers behind them, are all on loopback."""

import socket
import socketserver
import subprocess
import sys
import threading
from contextlib import suppress

import pytest

from convert import web
from convert.errors import ConvertError
from convert.hub.download import HubRepository
from tests.llm.test_client import ask, short_waits  # noqa: F401
from tests.model_server import ModelServer, serving
from tests.source_files import RECORDS, as_lines


class Socks(socketserver.BaseRequestHandler):
    """SOCKS 5 without a password, to any port of this machine."""

    def handle(self):
        self.request.recv(256)
        self.request.sendall(b"\x05\x00")
        port = int.from_bytes(self.request.recv(512)[-2:])
        self.server.ports.append(port)
        with socket.create_connection(("127.0.0.1", port)) as target:
            self.request.sendall(b"\x05\x00\x00\x01" + bytes(6))
            threading.Thread(target=relay, args=(self.request, target), daemon=True).start()
            relay(target, self.request)


def relay(source, target):
    with suppress(OSError):
        while chunk := source.recv(65536):
            target.sendall(chunk)
        target.shutdown(socket.SHUT_WR)


@pytest.fixture(autouse=True)
def no_other_proxies(monkeypatch):
    for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.lower(), raising=False)


@pytest.fixture
def as_if_remote(monkeypatch):
    monkeypatch.setattr(web, "_is_local", lambda url: False)


@pytest.fixture
def socks(monkeypatch):
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Socks) as server:
        server.ports, server.daemon_threads = [], True
        monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{server.server_address[1]}")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "ALL_PROXY"])
def test_cases_for_a_local_model_go_to_no_proxy(tmp_path, monkeypatch, variable):
    with ModelServer(lambda call: "Proxy.") as proxy:
        monkeypatch.setenv(variable, proxy.url.removesuffix("/v1"))
        with serving(lambda call: "No.", tmp_path) as (_, client):
            assert client.complete(ask()).text == "No."


@pytest.mark.parametrize(
    ("host", "is_local"),
    [("localhost", True), ("[::1]", True), ("0.0.0.0", True), ("127.0.0.2", True), ("localhost.example.org", False)],
)
def test_what_counts_as_this_machine(host, is_local):
    assert bool(web.proxy_options(f"http://{host}:8080/v1")) is is_local


def test_a_dead_proxy_is_named_without_its_password(tmp_path, monkeypatch, as_if_remote):
    with ModelServer(lambda call: "Proxy.") as proxy:
        monkeypatch.setenv("HTTP_PROXY", f"http://me:hunter2@127.0.0.1:{proxy.server_port}")
    with serving(lambda call: "No.", tmp_path) as (_, client), pytest.raises(ConvertError, match="NO_PROXY") as raised:
        client.complete(ask())
    assert "hunter2" not in str(raised.value)


def test_a_remote_model_is_reached_through_socks(tmp_path, socks, as_if_remote):
    with serving(lambda call: "No.", tmp_path) as (server, client):
        assert client.complete(ask()).text == "No."
    assert socks.ports == [server.server_port]


def test_a_dead_socks_proxy_stops_the_run(tmp_path, socks, as_if_remote):
    socks.shutdown()
    socks.server_close()
    with serving(lambda call: "No.", tmp_path) as (_, client), pytest.raises(ConvertError, match="Cannot reach"):
        client.complete(ask())


def test_a_data_set_is_downloaded_through_socks(tmp_path, hub, socks):
    hub.add("lab/source", {"test.jsonl": as_lines(RECORDS).encode()})
    command = [sys.executable, "-m", "convert", "hf:lab/source", "--to", "interactive", "--out", str(tmp_path / "out")]
    subprocess.run(command, check=True, capture_output=True)
    assert set(socks.ports) == {hub.server_port}


def test_a_proxy_of_an_unknown_kind_is_named_unless_the_model_is_local(tmp_path, hub, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", hub.url.replace("http", "socks"))
    with serving(lambda call: "No.", tmp_path) as (_, client):
        assert client.complete(ask()).text == "No."
    with pytest.raises(ConvertError, match=r"ALL_PROXY starts with socks://.*socks5://"):
        HubRepository("lab/source", None, "")
