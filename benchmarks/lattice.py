"""Prince against pyfim, and threshold rules against mlxtend."""

import os
import time
from functools import partial

import fim
import pandas as pd
import psutil

import miner
from benchmarks import synthetic
from benchmarks.measuring import (
    against,
    as_lists,
    benchmark_set,
    best_time,
    fresh,
    peak_mb,
    verify,
    yardstick,
)
from miner.export.tables import write_graphml

SUPPORTS = {"mushroom-119": 8, "chess": 1598, "eisen": 7, "retail": 18, "T10I4D100K": 20}


def versus_pyfim(name: str) -> dict:
    data, support = benchmark_set(name), SUPPORTS[name]
    ours, lattice = best_time(lambda: miner.prince(fresh(data), support))
    peak, rows, peer = peak_mb(), as_lists(data), 0.0
    for target, table in (("c", lattice.classes), ("g", lattice.generators)):
        runs = [
            partial(mine, rows, target=target, supp=-support, report="a")
            for mine in (fim.eclat, fim.fpgrowth)
        ]
        seconds, found = min((best_time(run, runs=3) for run in runs), key=lambda timed: timed[0])
        # pyfim leaves out ∅'s class, and any other set that every row holds.
        counts = sorted(count for _, count in found if count < len(data))
        verify(counts == sorted(table.to_frame()["count"])[:-1], f"{name}, {table.noun}")
        peer += seconds
    sizes = {"classes": f"{len(lattice):,}", "edges": f"{len(lattice.edges):,}"}
    times = {"Skyminer, s": ours, "pyfim, s": peer}
    return {"data": f"{name} at {support:,}", **sizes, **times, **against(peer / ours, 1.5), "peak MB": peak}


def worst_case(n: int) -> dict:
    seconds, lattice = best_time(lambda: miner.prince(synthetic.prince_worst_case(n), 1), runs=2)
    verify((len(lattice), len(lattice.edges)) == (2**n, n * 2 ** (n - 1)), "the worst case")
    return {
        "n": n,
        "classes": f"{len(lattice):,}",
        "edges": f"{len(lattice.edges):,}",
        "s": seconds,
        "peak MB": peak_mb(),
    }


def graphml(n: int) -> dict:
    lattice = miner.prince(synthetic.prince_worst_case(n), 1)
    before, start = psutil.Process().memory_info().rss / 2**20, time.perf_counter()
    with open(os.devnull, "wb") as file:
        write_graphml(lattice, file)
    seconds, more = time.perf_counter() - start, float(peak_mb().replace(",", "")) - before
    return {
        "edges": f"{len(lattice.edges):,}",
        "s": seconds,
        "more MB": more,
        **against(more / 200, 1, at_most=True),
    }


def _mlxtend_rules(rows: list[frozenset[str]]) -> pd.DataFrame:
    from mlxtend.frequent_patterns import association_rules, fpgrowth  # heavy, and only this case needs it
    from mlxtend.preprocessing import TransactionEncoder

    encoder = TransactionEncoder()
    table = pd.DataFrame(encoder.fit_transform(rows), columns=encoder.columns_)
    return association_rules(fpgrowth(table, 0.005, use_colnames=True), min_threshold=0.5)


def threshold(name: str) -> dict:
    data = benchmark_set(name)
    if name == "retail":
        ours, frame = best_time(lambda: miner.threshold_rules(fresh(data), 0.005, 0.5).to_frame())
        peak, rows = peak_mb(), data.transactions()
        peer, theirs = best_time(lambda: _mlxtend_rules(rows))
        sides = [set(zip(each.antecedents, each.consequents, strict=True)) for each in (frame, theirs)]
        verify(sides[0] == sides[1], "retail's rules")  # at this support, every itemset is closed
        work, ratio = "retail at 0.5% as a frame, against mlxtend", against(peer / ours, 50)
    else:
        ours, (rules, _) = best_time(
            lambda: (rules := miner.threshold_rules(fresh(data), 7, 0.5), rules.front())
        )
        verify(len(rules) == 1_337_479, "Eisen's rules")
        peak, peer = peak_mb(), yardstick()
        work, ratio = "eisen at 7, count and front, in yardsticks", against(ours / peer, 10, at_most=True)
    return {"work": work, "Skyminer, s": ours, "peer, s": peer, **ratio, "peak MB": peak}
