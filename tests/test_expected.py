"""The published and exhaustively computed results on real data."""

import json

import pytest

import miner
from benchmarks.reference import SHARED, differences, load_case

CASES = sorted(path.stem for path in SHARED.glob("expected/skyline/*.json")) or ["missing"]


@pytest.mark.parametrize("name", CASES)
def test_skyline(shared, name):
    case, data, search, sides = load_case(name)
    for threads, lookahead in ((1, False), (2, False), (2, True)):
        sky = miner.skypatterns(data, **search, threads=threads, lookahead=lookahead)
        rules = miner.sky_rules(sky, **sides, threads=threads) if "sky_rules" in case else None
        assert sky.complete
        assert differences(case, sky, rules) == []


def test_prince(shared):
    for case in json.loads((shared / "expected" / "prince.json").read_text()):
        lattice = miner.prince(
            miner.load(shared / "data" / case["path"]), case["min_support"], case["min_confidence"]
        )
        for table in ("generators", "classes", "edges", "exact_rules", "approximate_rules"):
            assert len(getattr(lattice, table)) == case[table], (case, table)


def test_threshold_rules(shared):
    for case in json.loads((shared / "expected" / "threshold.json").read_text()):
        data = miner.load(shared / "data" / case["path"])
        assert (
            len(miner.threshold_rules(data, case["min_support"], case["min_confidence"])) == case["rules"]
        ), case
