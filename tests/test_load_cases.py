"""Kinds of file that are easy to misread: the shared example of each, and others of the same kind."""

import json

import pytest
from test_load import rows

from miner.engine.errors import MinerError
from miner.io import load


def test_the_shared_cases(shared):
    cases = [
        case for case in json.loads((shared / "expected/cases.json").read_text()) if case["call"] == "load"
    ]
    assert cases
    for case in cases:
        path = shared / "data/cases" / case["file"]
        if case.get("refused"):
            with pytest.raises(MinerError, match=r"no data|Genes page"):
                load(path)
            continue
        data = load(path)
        assert sorted(rows(data)) == case["rows"], case["file"]
        assert load(path, **json.loads(json.dumps(data.reading))).reading == data.reading
