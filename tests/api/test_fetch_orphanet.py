import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from convert.api import fetch_orphanet as fetching
from convert.api.fetch_orphanet import fetch_orphanet
from convert.diagnoses.rare import orphanet
from convert.errors import ConvertError
from tests.nomenclature import disorder, nomenclature

FILE = nomenclature(disorder(7, "Quill disease"))


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        body = {"/file": FILE, "/cut": FILE, "/page": b"<html>Maintenance</html>"}.get(self.path, b"")
        self.send_response(302 if self.path == "/moved" else 200 if body else 404)
        self.send_header("Location", "/file")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:50] if self.path == "/cut" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setattr(orphanet, "user_cache_path", lambda name: tmp_path / "cache")
    with HTTPServer(("127.0.0.1", 0), Mirror) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_conversions_use_the_fetched_copy(mirror):
    summary = fetch_orphanet(url=f"{mirror}/moved")
    info = orphanet.load_vocabulary(None)[1]
    assert (summary.release, summary.diseases) == (info.release, info.diseases) == ("2031-07-01", 1)
    assert not info.embedded


@pytest.mark.parametrize(
    ("path", "cause"), [("/gone", "answered 404"), ("/cut", "Cannot download"), ("/page", "did not send")]
)
def test_a_failure_keeps_the_earlier_copy(mirror, path, cause):
    fetch_orphanet(url=f"{mirror}/file")
    before = sorted(orphanet.fetched_path().parent.iterdir())
    with pytest.raises(ConvertError, match=f"{cause}.*--orphanet"):
        fetch_orphanet(url=mirror + path)
    assert orphanet.fetched_path().read_bytes() == FILE
    assert sorted(orphanet.fetched_path().parent.iterdir()) == before


def test_an_oversized_download_is_stopped(mirror, monkeypatch):
    monkeypatch.setattr(fetching, "_MOST_BYTES", 100)
    with pytest.raises(ConvertError, match="far more"):
        fetch_orphanet(url=f"{mirror}/file")


def test_an_unwritable_cache_is_named(mirror, tmp_path):
    (tmp_path / "cache").write_text("a file in the folder's place")
    with pytest.raises(ConvertError, match="Cannot write to"):
        fetch_orphanet(url=f"{mirror}/file")
