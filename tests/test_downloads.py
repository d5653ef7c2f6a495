"""Fetching the paper's files, from a loopback server in place of the authors' site."""

import hashlib
import http.server
import threading

import platformdirs
import pooch
import pytest

from miner.analysis import downloads
from miner.analysis.samples import SAMPLES, sample
from miner.engine.errors import MinerError

CHESS = b"1 2\n2 3\n"


class Site(http.server.BaseHTTPRequestHandler):
    """Answers with its server's `status` and `body`, and falls silent at its `hangs`, if that is set."""

    def do_GET(self):
        site = self.server
        if site.hangs != "at once":
            self.send_response(site.status)
            self.send_header("Content-Length", len(CHESS))
            self.end_headers()
            self.wfile.write(site.body)
        if site.hangs:
            site.over.wait()

    def log_message(self, *_):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    with http.server.HTTPServer(("127.0.0.1", 0), Site) as server:
        server.status, server.body, server.hangs, server.over = 200, CHESS, None, threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(downloads, "PAPER_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setitem(downloads.CHECKSUMS, "chess.dat", hashlib.sha256(CHESS).hexdigest())
        monkeypatch.setattr(platformdirs, "user_cache_path", lambda _: tmp_path / "cache" / "skyminer")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("SKYMINER_DATA", raising=False)
        yield server
        server.over.set()
        server.shutdown()


def test_a_download_is_cached(site):
    assert sample("chess").items == ("1", "2", "3")
    site.status = 404
    assert len(sample("chess")) == 2


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 404}, r"no longer has it \(HTTP 404\)"),
        ({"status": 403}, r"refused to send it \(HTTP 403\)"),
        ({"hangs": "at once"}, "did not answer for 0.1 seconds"),
        ({"hangs": "halfway", "body": CHESS[:4]}, "did not answer for 0.1 seconds"),
        ({"body": CHESS[:4]}, "broke before the end"),
        ({"body": b"4 5\n5 6\n"}, "failed its checksum"),
    ],
)
def test_each_fault_names_its_cause_and_leaves_nothing_behind(site, monkeypatch, tmp_path, fault, cause):
    vars(site).update(fault)
    if site.hangs:
        monkeypatch.setattr(downloads, "PATIENCE", 0.1)
    with pytest.raises(MinerError, match=cause + ".*SKYMINER_DATA"):
        sample("chess")
    assert list((tmp_path / "cache" / "skyminer").iterdir()) == []


def test_a_refused_connection(site):
    site.shutdown()
    site.server_close()
    with pytest.raises(MinerError, match="cannot be reached"):
        sample("chess")


def test_a_cache_that_cannot_be_written(site, tmp_path):
    (tmp_path / "cache").write_text("a file, where a folder should be")
    with pytest.raises(MinerError, match=r"cannot be saved in .*cache.*Not a directory"):
        sample("chess")


def test_a_changed_file_in_the_users_folder_is_refused(site, tmp_path, monkeypatch):
    (tmp_path / "chess.dat").write_text("4 5\n")
    monkeypatch.setenv("SKYMINER_DATA", str(tmp_path))
    with pytest.raises(MinerError, match="checksum differs"):
        sample("chess")


def test_the_papers_sets_from_a_folder(shared, monkeypatch):
    monkeypatch.setattr(pooch, "retrieve", lambda *_, **__: pytest.fail("tried to download"))
    monkeypatch.setenv("SKYMINER_DATA", str(shared / "data"))
    sets = {name: sample(name) for name, about in SAMPLES.items() if about.remote}
    assert {name: len(data) for name, data in sets.items()} == {
        "eisen": 2464,
        "anneal": 812,
        "chess": 3196,
        "connect": 67557,
        "heart-cleveland": 296,
        "mushroom-uci": 8124,
    }
    assert sets["eisen"].label("GO:0005840") == "ribosome"
