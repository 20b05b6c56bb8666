import json
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import pairwise
from urllib.parse import parse_qsl

import pytest

from convert.api.fetch_pmc import fetch_pmc
from convert.cli.main import run
from convert.errors import ConvertError
from tests.articles import NARRATIVE, jats, read

ABSTRACT_ONLY, UNKNOWN = 900, 901


class EUtilities(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.requests.append((time.monotonic(), form))
        status, body = self.server.faults.pop(len(self.server.requests), None) or (200, self.answer(form))
        self.send_response(status)
        self.end_headers()
        self.wfile.write(body.encode())

    def answer(self, form):
        if self.path == "/esearch.fcgi":
            listed = [str(number + 1) for number in range(min(self.server.matches, int(form["retmax"])))]
            return json.dumps({"esearchresult": {"count": str(self.server.matches), "idlist": listed}})
        special = {ABSTRACT_ONLY: jats("", number=ABSTRACT_ONLY), UNKNOWN: f'<error id="{UNKNOWN}">No such id</error>'}
        articles = (special.get(number) or jats(number=number) for number in map(int, form["id"].split(",")))
        return f"<pmc-articleset>{''.join(articles)}</pmc-articleset>"

    def log_message(self, *_):
        pass


@pytest.fixture
def ncbi(monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", "test-key")
    with HTTPServer(("127.0.0.1", 0), EUtilities) as server:
        server.requests, server.faults, server.matches = [], {}, 45
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_downloads_ids_as_people_write_them(ncbi, tmp_path):
    (tmp_path / "ids.csv").write_bytes("PMCID\r\n3\r\nhttps://example.org/articles/PMC4/\r\n".encode("utf-8-sig"))
    summary = fetch_pmc(["PMC1,pmc2", "PMC1"], ids_file=tmp_path / "ids.csv", out=tmp_path / "out", base_url=ncbi.url)
    assert summary.downloaded == 4
    assert [(case.source_id, case.vignette) for case in read(tmp_path / "out")] == [
        (f"PMC{n}", NARRATIVE) for n in "1234"
    ]
    assert ncbi.requests[0][1]["api_key"] == "test-key"


def test_a_query_keeps_to_three_requests_a_second_without_a_key(ncbi, tmp_path, monkeypatch):
    monkeypatch.delenv("NCBI_API_KEY")
    summary = fetch_pmc(query="sarcoidosis", limit=30, out=tmp_path, base_url=ncbi.url)
    assert (summary.downloaded, summary.matches, len(ncbi.requests)) == (30, 45, 3)
    assert all(later - earlier >= 1 / 3 for (earlier, _), (later, _) in pairwise(ncbi.requests))


def test_resumes_after_an_answer_that_was_cut_short(ncbi, tmp_path):
    ncbi.faults[3] = (200, f"<pmc-articleset>{jats(number=21)}{jats(number=22)[:-40]}")
    with pytest.raises(ConvertError, match="goes on where it stopped"):
        fetch_pmc(query="sarcoidosis", out=tmp_path, base_url=ncbi.url)
    summary = fetch_pmc(query="sarcoidosis", out=tmp_path, base_url=ncbi.url)
    assert (summary.already_there, summary.downloaded) == (21, 24)
    assert ncbi.requests[4][1]["id"].startswith("22,")


def test_tries_again_when_the_server_is_busy(ncbi, tmp_path):
    ncbi.faults = {1: (429, ""), 2: (502, "")}
    assert fetch_pmc(["PMC1"], out=tmp_path, base_url=ncbi.url).downloaded == 1


@pytest.mark.parametrize(
    ("arguments", "fault", "message"),
    [
        ({}, None, "Nothing to fetch"),
        ({"pmcids": ["10.5555/1"]}, None, "is not a PMCID"),
        ({"pmcids": ["PMC1"]}, (400, ""), "400 Bad Request"),
        ({"pmcids": ["PMC1"]}, (200, "<html>Down for maintenance</html>"), "did not send"),
        ({"query": "("}, (200, '{"esearchresult": {"ERROR": "Bad syntax"}}'), "Bad syntax"),
        ({"query": "case"}, (200, '{"esearchresult": {"count": "50000", "idlist": ["1"]}}'), "at most 9,999"),
    ],
)
def test_faults_name_their_cause(ncbi, tmp_path, arguments, fault, message):
    ncbi.faults[1] = fault
    with pytest.raises(ConvertError, match=message):
        fetch_pmc(**arguments, out=tmp_path, base_url=ncbi.url)
    assert not list(tmp_path.iterdir())


def test_the_command_names_what_is_not_to_be_had(ncbi, tmp_path, capsys):
    with pytest.raises(SystemExit) as stopped:
        run(["fetch", "pmc", f"1,{ABSTRACT_ONLY},{UNKNOWN}", "--out", str(tmp_path), "--base-url", ncbi.url])
    assert stopped.value.code == 1
    assert "2 unknown or without an open full text: PMC900, PMC901." in capsys.readouterr().out
    assert [path.name for path in tmp_path.iterdir()] == ["PMC1.xml"]


@pytest.mark.parametrize(
    ("number", "fault", "cause"),
    [
        (1, (200, '{"esearchresult": {"ERROR": "Search Backend failed: read timed out"}}'), "Search Backend failed"),
        (
            2,
            (400, "<eFetchResult><ERROR>Error: External viewer error: Empty Response</ERROR>"),
            "External viewer error",
        ),
    ],
)
def test_ncbis_own_failures_are_retried_and_not_blamed_on_the_query(ncbi, tmp_path, number, fault, cause):
    ncbi.faults = dict.fromkeys(range(number, number + 5), fault)
    with pytest.raises(ConvertError, match=rf"NCBI's side \({cause}\). Run the command again"):
        fetch_pmc(query="gout", limit=1, out=tmp_path, base_url=ncbi.url)
    ncbi.requests, ncbi.faults = [], {number: fault}
    assert fetch_pmc(query="gout", limit=1, out=tmp_path, base_url=ncbi.url).downloaded == 1


def test_what_the_search_left_out_of_the_query_is_told(ncbi, tmp_path, caplog):
    def answer(**errors):
        return 200, json.dumps({"esearchresult": {"count": "1", "idlist": ["1"], "errorlist": errors}})

    ncbi.faults = {1: answer(fieldsnotfound=["titel"]), 2: answer(phrasesnotfound=["gowt"], fieldsnotfound=[])}
    with pytest.raises(ConvertError, match="no search field 'titel'"):
        fetch_pmc(query="gout[titel]", out=tmp_path, base_url=ncbi.url)
    assert fetch_pmc(query="gout OR gowt", out=tmp_path, base_url=ncbi.url).downloaded == 1
    assert "does not know 'gowt'" in caplog.text
