"""ClosedSky and SKY4MNR against the authors' Java, the two-step baseline, and data of other shapes."""

from typing import Any

import fim
import numpy as np

import miner
from benchmarks import synthetic
from benchmarks.measuring import (
    RECORDED_YARDSTICK,
    against,
    as_lists,
    benchmark_set,
    best_time,
    fresh,
    peak_mb,
    verify,
    verify_counts,
    yardstick,
)
from benchmarks.reference import differences, load_case
from miner.engine.pareto import undominated

# Recorded CPU seconds of choco-mining 1.0.2 (ClosedSky-WC, one thread), and the ratio to reach.
JAVA = {
    "eisen-mr": (221.7, 8000),
    "chess-ms-steps": (68.3, 500),
    "heart-cleveland-ms-steps": (60.3, 500),
    "connect-ms-steps": (604.8, 500),
    "connect-mr-steps": (5.2, 100),
    "heart-cleveland-mr-steps": (2.5, 100),
    "mushroom-ms-steps": (2.5, 100),
    "chess-mr-steps": (1.3, 100),
}


def versus_java(name: str) -> dict:
    case, data, search, sides = load_case(name)

    def run(threads: int) -> tuple:
        sky = miner.skypatterns(fresh(data), **search, threads=threads)
        return sky, miner.sky_rules(sky, **sides, threads=threads) if "sky_rules" in case else None

    (one, _), (two, results) = best_time(lambda: run(1)), best_time(lambda: run(2))
    verify(not differences(case, *results), name)
    peak, (recorded, target) = peak_mb(), JAVA[name]
    java = recorded * yardstick() / RECORDED_YARDSTICK
    times = {"1 thread, s": one, "2 threads, s": two, "Java (recorded, scaled), s": java}
    return {"case": name, **times, **against(java / two, target), "peak MB": peak}


def versus_two_steps(name: str) -> dict:
    """All closed sets from pyfim, then a dominance filter, under Mr."""
    data = benchmark_set(name)
    ours, sky = best_time(lambda: miner.skypatterns(fresh(data)))
    peak, rows, supports = peak_mb(), as_lists(data), data.counts.tolist()

    def two_steps() -> np.ndarray:
        closed = fim.fpgrowth(rows, target="c", supp=-1, zmin=2, report="a")
        points = np.array(
            [(n, n * len(items), n / max(map(supports.__getitem__, items))) for items, n in closed]
        )
        return points[undominated(points)]

    peer, points = best_time(two_steps, runs=1)
    # A skypattern need not be closed, but the closed sets' front must be matched or beaten.
    together = np.concatenate([sky.values().to_numpy(), points])
    verify(undominated(together)[: len(sky)].all(), name)
    return {
        "data": name,
        "Skyminer, s": ours,
        "two steps, s": peer,
        "ratio": f"{peer / ours:,.0f}×",
        "peak MB": peak,
    }


def _with_class(data: miner.Dataset) -> miner.Dataset:
    return data.with_class(item=data.items[int(np.argsort(-data.counts)[3])]).with_random_values(0)


def _commonest(data: miner.Dataset, first: int, last: int) -> list[str]:
    return [data.items[item] for item in np.argsort(-data.counts)[first:last]]


MS: dict[str, Any] = {"measures": miner.ms(), "target": "yes", "min_length": 1}
LIFT: dict[str, Any] = {"measures": miner.MR_LIFT}
OTHERS: dict[str, Any] = {
    "retail, Mr + lift, depth 20": lambda: (benchmark_set("retail"), {**LIFT, "depth": 20}),
    "retail, Ms": lambda: (_with_class(benchmark_set("retail")), MS),
    "retail, support and weighted area": lambda: (
        _with_class(benchmark_set("retail")),
        {"measures": ["support", "weighted_area:val0"]},
    ),
    "retail, Mr + lift, constraints": lambda: (
        data := benchmark_set("retail"),
        {
            **LIFT,
            "forbid": _commonest(data, 0, 5),
            "include_any": [_commonest(data, 50, 500)],
            "min_length": 3,
        },
    ),
    "eisen, Ms": lambda: (_with_class(benchmark_set("eisen")), MS),
    "eisen, Mr + lift, depth 20": lambda: (benchmark_set("eisen"), {**LIFT, "depth": 20}),
    "BMS1, Mr + lift": lambda: (benchmark_set("BMS1"), LIFT),
    "T10I4D100K, Ms": lambda: (_with_class(benchmark_set("T10I4D100K")), MS),
    "chess, Mr + lift": lambda: (benchmark_set("chess"), LIFT),
    "connect, Mr + lift": lambda: (benchmark_set("connect"), LIFT),
    "DNA-like, 3,000 × 60, a motif of 4, Mr": lambda: (synthetic.dna_like(3000, 4), {}),
    "100,000 baskets, 50,000 items, Mr + lift": lambda: (synthetic.retail_like(100_000), LIFT),
    "1,000,000 baskets, 50,000 items, Mr + lift": lambda: (synthetic.retail_like(1_000_000), LIFT),
}


def other_search(name: str) -> dict:
    """These have no reference result: each count is checked against the data, and one thread against two."""
    data, search = OTHERS[name]()
    one, alone = best_time(lambda: miner.skypatterns(fresh(data), **search, threads=1, time_limit=20), runs=2)
    two, sky = best_time(lambda: miner.skypatterns(fresh(data), **search, threads=2, time_limit=20), runs=3)
    verify_counts(sky, name)
    verify(not (alone.complete and sky.complete) or sky.to_frame().equals(alone.to_frame()), name)
    found = f"{len(sky):,}{'' if sky.complete else ', stopped'}"
    return {"search": name, "patterns": found, "1 thread, s": one, "2 threads, s": two, "peak MB": peak_mb()}
