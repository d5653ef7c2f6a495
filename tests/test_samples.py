import functools
import hashlib
import http.server
import threading

import pooch
import pytest

from miner.analysis import samples
from miner.analysis.samples import SAMPLES, sample
from miner.engine.errors import MinerError


def test_bundled_samples():
    sizes = {name: len(sample(name)) for name, about in SAMPLES.items() if not about.remote}
    assert sizes == {"groceries": 9835, "mushroom": 8124, "yeast": 988, "titanic": 2201, "prince": 5}
    assert sum(file.stat().st_size for file in samples.FOLDER.rglob("*")) < 3_000_000


def test_groups_and_classes():
    groceries = sample("groceries")
    assert set(groceries.groups) == set(groceries.items)
    assert groceries.groups["ham"] == "meat and sausage"
    assert sample("mushroom").in_class("poisonous").sum() == 3916
    assert sample("titanic").in_class("yes").sum() == 711


def test_yeast_shows_the_heat_shock_response():
    data = sample("yeast")
    term = {label: item for item, label in data.labels.items()}
    assert data.cover(term["ribosome"]).count() == 116
    assert data.cover([term["ribosome"], "heat 40 min_under"]).count() == 112
    assert data.cover([term["carbohydrate metabolic process"], "heat 10 min_over"]).count() == 29


def test_unknown_sample():
    with pytest.raises(MinerError, match="'groceries'"):
        sample("grocery")


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A loopback server in place of the authors' site, with a small chess.dat."""
    (tmp_path / "chess.dat").write_bytes(b"1 2\n2 3\n")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(samples, "PAPER_URL", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setitem(samples.CHECKSUMS, "chess.dat", hashlib.sha256(b"1 2\n2 3\n").hexdigest())
        monkeypatch.setattr(pooch, "os_cache", lambda _: tmp_path / "cache")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("SKYMINER_DATA", raising=False)
        yield server
        server.shutdown()


def test_a_download_is_cached(site, tmp_path):
    assert sample("chess").items == ("1", "2", "3")
    (tmp_path / "chess.dat").unlink()
    assert len(sample("chess")) == 2


def test_a_changed_file_is_refused(site, tmp_path, monkeypatch):
    (tmp_path / "chess.dat").write_text("4 5\n")
    with pytest.raises(MinerError, match="failed its checksum"):
        sample("chess")
    monkeypatch.setenv("SKYMINER_DATA", str(tmp_path))
    with pytest.raises(MinerError, match="checksum differs"):
        sample("chess")


def test_offline(site):
    site.shutdown()
    site.server_close()
    with pytest.raises(MinerError, match=r"cannot be reached.*SKYMINER_DATA"):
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
