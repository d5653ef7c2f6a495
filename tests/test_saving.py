"""Saved analyses, and the dashboard's store of them."""

import json
import os
import random
import zipfile
from io import BytesIO

import pytest

from benchmarks.server import ROOT
from miner import Analysis, MinerError, Segment
from miner.analysis import store as stores
from miner.analysis.store import Store, new_id
from miner.cli import main

STORED = ROOT / "tests" / "stored"
BASKETS = b"tea,jam\n" * 30 + b"oat\n" * 30


def upload(content=BASKETS, name="baskets.csv"):
    file = BytesIO(content)
    file.name = name
    return file


def rewritten(change):
    """A saved analysis whose manifest has been through `change`."""
    with zipfile.ZipFile(BytesIO(Analysis(file=upload()).to_bytes())) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(manifest := json.loads(members["analysis.json"]), members)
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        for name, content in (members | {"analysis.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return upload(file.getvalue(), "a.skyminer")


def test_format_1_opens_whole_and_gives_what_it_gave():
    """Release 0.2.0 wrote these files. Never write them again: every later release must open them."""
    orders = Analysis.load(STORED / "format-1-orders.skyminer")
    assert [file.name for file in orders.files()] == ["orders.csv", "products.csv"]
    assert {name: value for name, value in orders.given().items() if name not in ("file", "item_table")} == {
        "basket": ("Beleg",),
        "item": "Ware",
        "quantity": False,
        "separator": ";",
        "dayfirst": True,
        "where": (Segment("Filiale", values=["Süd"], negated=True), Segment("Datum", low="2024-01-03")),
        "without": ("Pfand*",),
        "class_segment": Segment("Datum", "weekend", ["weekend"]),
        "question": "group",
        "include_any": (("group:Backwaren", "Tee"),),
        "min_support": "5%",
        "steps": {"support": "10"},
        "max_antecedent": 2,
        "least_lift": 1.5,
    }
    (finding,) = orders.run().to_frame().itertuples()
    assert (finding.antecedents, finding.count, finding.antecedent_count) == ({"Kuchen"}, 56, 56)

    genes = Analysis.load(STORED / "format-1-genes-without-data.skyminer")
    assert [file.name for file in genes.files()] == [
        "yeast_heat_shock.tsv",
        "yeast.gaf.gz",
        "yeast_go.obo.gz",
    ]
    assert (genes["discretise"], genes["fold"], genes["exclude_evidence"]) == ("fold", 1.5, ("ND", "IEA"))
    assert (genes["question"], genes["class_rows"], genes["max_term_size"]) == (
        "conditions",
        ("HSP104", "SSA1"),
        500,
    )


def test_the_store_opens_format_1_too(tmp_path):
    zipfile.ZipFile(STORED / "format-1-orders.skyminer").extractall(tmp_path)
    (tmp_path / "analysis.json").rename(tmp_path / f"{'a' * 32}.json")
    assert Store(tmp_path).open("a" * 32) == Analysis.load(STORED / "format-1-orders.skyminer")


def test_without_its_data_it_holds_none_and_finds_it_beside_or_is_given_another(tmp_path, capsysbinary):
    saved = tmp_path / "a.skyminer"
    Analysis(file=upload(), without="oat").save(saved, with_data=False)
    assert zipfile.ZipFile(saved).namelist() == ["analysis.json"]
    (tmp_path / "baskets.csv").write_bytes(b"tea,jam\n" * 40 + b"egg\n" * 40)  # the name, but another export
    with pytest.raises(MinerError, match=r"needs baskets\.csv"):
        Analysis.load(saved).run()

    assert main(["run", str(saved), "--data", str(tmp_path / "baskets.csv")]) == 0
    output, errors = capsysbinary.readouterr()
    assert b'"{jam}","{tea}",40,' in output and b"Exclude: oat" in errors

    (tmp_path / "baskets.csv").write_bytes(BASKETS)
    assert Analysis.load(saved).run().to_frame()["count"].tolist() == [30]


def test_a_names_file_beside_the_data_is_saved_with_it(tmp_path):
    (tmp_path / "a.dat").write_text("1 2\n3\n")
    (tmp_path / "a.names").write_text("tea\njam\noat\n")
    saved = upload(Analysis(file=tmp_path / "a.dat").to_bytes())
    assert Analysis.load(saved).run().data.items == ("jam", "oat", "tea")


def test_the_report_from_the_command(tmp_path, capsysbinary):
    Analysis(file=upload()).save(tmp_path / "a.skyminer")
    assert main(["run", str(tmp_path / "a.skyminer"), "--report", str(tmp_path / "a.html")]) == 0
    assert "1 finding that beats chance" in (tmp_path / "a.html").read_text()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest, _: manifest.update(format=2, skyminer="9.0"), r"later version of Skyminer \(9\.0"),
        (lambda manifest, _: manifest["settings"].update(colour="red"), "later version"),
        (lambda manifest, _: manifest.pop("settings"), "damaged"),
        (lambda manifest, _: manifest["settings"].update(file="/etc/hosts"), "damaged"),
        (lambda manifest, _: manifest["settings"]["file"].update(sha256="../a"), "damaged"),
        (lambda manifest, _: manifest["settings"].update(depth="deep"), "depth must be a whole number"),
        (lambda _, members: members.update({max(members): b"tea"}), r"copy of baskets\.csv has changed"),
    ],
)
def test_a_later_or_damaged_file_says_so(change, message):
    with pytest.raises(MinerError, match=message):
        Analysis.load(rewritten(change))


def test_any_damage_gives_a_sentence_or_the_same_analysis():
    analysis, rng = Analysis(file=upload(), depth=2), random.Random(0)
    whole, refused = analysis.to_bytes(), 0
    for _ in range(300):
        damaged = bytearray(whole[: rng.choice([len(whole), len(whole), rng.randrange(1, len(whole))])])
        damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        try:
            assert Analysis.load(upload(bytes(damaged))) == analysis
        except MinerError:
            refused += 1
    assert refused > 200


@pytest.fixture
def store(tmp_path):
    return Store(tmp_path / "store")


def test_the_store_returns_what_it_kept_and_is_private(store):
    analysis, id = Analysis(file=upload(), without="oat"), new_id()
    store.keep(id, analysis)
    assert store.open(id) == analysis and store.open(id).run().data.items == ("jam", "tea")
    assert [store.open(other) for other in (new_id(), f"../store/{id}", "")] == [None] * 3
    assert not any(path.stat().st_mode & 0o077 for path in (store.folder, *store.folder.rglob("*")))


def test_an_upload_goes_with_the_last_analysis_that_uses_it(store):
    first, second = new_id(), new_id()
    for id in (first, second):
        store.keep(id, Analysis(file=upload()))
    store.delete(first)
    assert (store.size(), [kept.id for kept in store.recent()]) == (len(BASKETS), [second])
    store.delete(second)
    assert store.size() == 0


@pytest.mark.parametrize(("bound", "most"), [("MOST_ANALYSES", 3), ("MOST_BYTES", 3 * 1000)])
def test_the_oldest_go_first(store, monkeypatch, bound, most):
    monkeypatch.setattr(stores, bound, most)
    ids = [new_id() for _ in range(5)]
    for age, id in enumerate(ids):
        store.keep(id, Analysis(file=upload(bytes([age]) * 1000)))
        os.utime(store.folder / f"{id}.json", (age, age))
    assert [kept.id for kept in store.recent()] == ids[:1:-1]
    assert store.size() == 3000


def test_a_failed_write_leaves_the_last_version_whole(store, monkeypatch):
    analysis, id = Analysis(file=upload()), new_id()
    store.keep(id, analysis)

    def fill_the_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(OSError, match="No space"):
        store.keep(id, analysis.replace(depth=2))
    assert store.open(id) == analysis
    assert not list(store.folder.rglob(".draft*"))


def test_a_damaged_entry_hides_no_other(store):
    store.keep(id := new_id(), Analysis(sample="groceries", depth=2))
    (store.folder / f"{new_id()}.json").write_text("{")
    assert [kept.id for kept in store.recent()] == [id]
