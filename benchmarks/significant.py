"""Significant rules, partners, bundles and comparisons.

Kingfisher and pysubgroup rank a top k and correct nothing for the search, so their rules differ from ours.
"""

import json
import os
import subprocess
import tempfile
import venv
from pathlib import Path

import numpy as np
import pandas as pd
from platformdirs import user_cache_path
from scipy import sparse

import miner
from benchmarks import shapes
from benchmarks.measuring import against, as_lists, best_time, fresh, peak_mb, verify, yardstick
from benchmarks.reference import SHARED
from miner.rules.worth import bundles

BASKETS = {"groceries.csv": 2, "fruithut.txt.gz": 1}  # each with its most conditions
CLASSES = {"telco_churn.csv.gz": 3, "mushrooms.csv": 3}
ORDERS = {"Online Retail": shapes.online_retail, "Complete Journey": shapes.complete_journey}
PYSUBGROUP = "pysubgroup==0.9.0"


def _checked_case(name: str, longest: int) -> tuple[miner.Dataset, dict]:
    """A file's data and keywords, once the search has given its reference result on it."""
    cases = json.loads((SHARED / "expected" / "significant.json").read_text())
    case = [case for case in cases if case["load"]["path"] == f"files/{name}"][-1]
    data = miner.load(SHARED / "data" / case["load"].pop("path"), **case["load"])
    rules = miner.significant_rules(data, **case["significant_rules"])
    verify((len(rules), rules.driver.sum()) == (case["rules"], case["drivers"]), name)
    return data, case["significant_rules"] | {"max_antecedent": longest}


def _ours(name: str, data: miner.Dataset, keywords: dict) -> dict:
    seconds, rules = best_time(lambda: miner.significant_rules(fresh(data), **keywords), runs=15)
    return {
        "data": name,
        "conditions": keywords["max_antecedent"],
        "rules": len(rules),
        "Skyminer, s": seconds,
    }


def versus_kingfisher(name: str) -> dict:
    from kingfisher_bnb import find_rules_from_data  # only this case needs it

    data, keywords = _checked_case(name, BASKETS[name])
    line, rows = _ours(name, data, keywords), as_lists(data)
    sizes = {"k": len(data.items) - 1, "q": line["rules"], "l_max": BASKETS[name] + 1}
    peer, _ = best_time(
        lambda: find_rules_from_data(rows, **sizes, t_type=1, m_threshold=1e-7, measure_type=1)
    )
    return line | {"Kingfisher's uncorrected top k, s": peer, **against(peer / line["Skyminer, s"], 100)}


def _pysubgroup_python() -> Path:
    """The Python of pysubgroup's own environment, which is made in the user's cache on first use."""
    folder = user_cache_path("skyminer-benchmarks") / "pysubgroup"
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not (folder / PYSUBGROUP).exists():
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", PYSUBGROUP], check=True)
        (folder / PYSUBGROUP).touch()
    return python


def versus_pysubgroup(name: str) -> dict:
    data, keywords = _checked_case(name, CLASSES[name])
    python, line = _pysubgroup_python(), _ours(name, data, keywords)
    with tempfile.TemporaryDirectory() as folder:
        held = np.column_stack([data.holds([item]) for item in data.items])
        np.savez(arrays := Path(folder) / "data.npz", held=held, inside=data.in_class(keywords["target"]))
        printed = subprocess.check_output([python, "-I", Path(__file__).with_name("subgroups.py"), arrays])
    peer = float(printed.split()[-1])
    return line | {"pysubgroup's uncorrected top 500, s": peer, **against(peer / line["Skyminer, s"], 20)}


def partners_versus_scipy(name: str) -> dict:
    data = ORDERS[name]()
    ours, rules = best_time(lambda: miner.partners(fresh(data)))
    peak, rows = peak_mb(), data.rows
    matrix = sparse.csr_array((np.ones(len(rows.items), np.int32), rows.items, rows.offsets.astype(np.int32)))
    peer, counts = best_time(lambda: matrix.T @ matrix)
    verify((counts[rules.antecedents.items, rules.consequents.items] == rules.counts).all(), name)
    times = {"Skyminer, s": ours, "scipy's X.T @ X, s": peer, **against(ours / peer, 2, at_most=True)}
    return {"data": name, "partners": f"{len(rules):,}", **times, "peak MB": peak}


def _eisen() -> tuple[float, str]:
    genes = SHARED / "data" / "genes"
    data = miner.load_genes(genes / "eisen-expression.txt", [genes / "sgd.gaf.gz"], genes / "go-basic.obo.gz")
    expression = data.match("*_over") + data.match("*_under")
    verify(len(expression) == 158, "Eisen's expression items")
    seconds, rules = best_time(lambda: miner.significant_rules(fresh(data), consequent=expression))
    return seconds, f"{len(rules):,} rules"


def _half_years() -> tuple[float, str]:
    data = shapes.complete_journey()
    early = data.row_table["transaction_timestamp"] < pd.Timestamp("2017-07-01")
    first, second = data.where(early), data.where(~early)
    seconds, difference = best_time(lambda: miner.compare(fresh(first), fresh(second)))
    return (
        seconds,
        f"{len(difference.items.real()):,} items and {len(difference.rules.real()):,} rules differ",
    )


def _bundles() -> tuple[float, str]:
    data = shapes.online_retail()
    seconds, rules = best_time(lambda: bundles(fresh(data)))
    return seconds, f"{len(rules):,} bundles"


WAITS = {
    "Eisen's 158 expression items, two conditions, full GO": _eisen,
    "Complete Journey, one half-year against the other": _half_years,
    "Online Retail's bundles": _bundles,
}


def in_yardsticks(name: str) -> dict:
    seconds, result = WAITS[name]()
    return {"work": name, "result": result, "s": seconds, **against(seconds / yardstick(), 10, at_most=True)}
