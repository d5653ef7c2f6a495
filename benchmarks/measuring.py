"""Timing, memory and the yardstick."""

import resource
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import fim

import miner
from benchmarks.reference import SHARED

RECORDED_YARDSTICK = 0.21  # seconds, on the machine that timed the authors' Java


def best_time(work: Callable[[], Any], runs: int = 5) -> tuple[float, Any]:
    """The best wall time, and the last result. Slow work runs twice, or past ten seconds once."""
    times: list[float] = []
    while not times or len(times) < (1 if min(times) > 10 else min(2, runs) if min(times) > 1.5 else runs):
        result = None  # so that two results are never in memory together
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def fresh(data: miner.Dataset) -> miner.Dataset:
    """A copy with none of the indexes that a run leaves behind, so that each run pays for its own."""
    return replace(data)


def peak_mb() -> str:
    """The process's peak so far. Each case has a process of its own, and reads this before the peer runs."""
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return f"{peak / 2 ** (20 if sys.platform == 'darwin' else 10):,.0f}"


def benchmark_set(name: str) -> miner.Dataset:
    return miner.load(SHARED / "data" / "benchmarks" / f"{name}.dat")


def as_lists(data: miner.Dataset) -> list[list[int]]:
    return [data.rows[row].tolist() for row in range(len(data))]


def yardstick() -> float:
    chess = as_lists(benchmark_set("chess"))
    return best_time(lambda: fim.fpgrowth(chess, target="c", supp=-1598, report="#"))[0]


def verify(right: object, what: str) -> None:
    if not right:
        raise SystemExit(f"Wrong result: {what}. No time is reported.")


def verify_counts(sky: miner.Skyline, what: str) -> None:
    """Where there is no reference result, the first patterns are at least counted again."""
    frame = sky.head(200).to_frame()
    verify([sky.data.cover(items).count() for items in frame.itemsets] == frame["count"].tolist(), what)


def against(ratio: float, target: float, at_most: bool = False) -> dict[str, str]:
    met = ratio <= target if at_most else ratio >= target
    shown = f"{ratio:,.0f}" if ratio >= 20 else f"{ratio:.2g}" if ratio < 10 else f"{ratio:.1f}"
    return {
        "ratio": f"{shown}×",
        "target": f"{'≤ ' if at_most else ''}{target:,}× {'met' if met else 'MISSED'}",
    }
