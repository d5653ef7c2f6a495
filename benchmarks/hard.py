"""Skylines on the hard shapes, in yardsticks. Counts are checked against the data before a time is shown."""

from collections.abc import Callable
from functools import partial

import miner
from benchmarks import shapes
from benchmarks.measuring import against, best_time, fresh, peak_mb, verify, verify_counts, yardstick
from miner.rules.ranking import Ranking

QUICK, PATIENT = 10, 300  # yardsticks: for the default question and an early answer; for an exact Mr
MEASURES = {"Mr": miner.MR, "Mr + lift": miner.MR_LIFT}
# Yardsticks that version 0.1.0 took on two threads. The target is a tenth of each.
NOISE_BEFORE = {
    ("DNA-like noise", "Mr"): 66,
    ("long rows of noise", "Mr"): 24,
    ("long rows of noise", "Mr + lift"): 108,
}
MILLIONS: dict[str, Callable[[], miner.Dataset]] = {
    "a million flat baskets": shapes.flat_baskets,
    "the same with companions": partial(shapes.flat_baskets, companions=True),
}


def _findings(data: miner.Dataset) -> tuple[miner.Skyline, Ranking]:
    sky = miner.skypatterns(fresh(data), miner.SURPRISE)
    ranking = Ranking.of(miner.sky_rules(sky))
    ranking.findings()
    return sky, ranking


def default_question(name: str) -> dict:
    """Surprise, its rules and their ranking."""
    data = shapes.HARD_SHAPES[name]()
    seconds, (sky, ranking) = best_time(lambda: _findings(data), runs=3)
    verify_counts(sky, name)
    sizes = {"patterns": f"{len(sky):,}", "rules": f"{len(ranking):,}"}
    return {"data": name, **sizes, "s": seconds, **against(seconds / yardstick(), QUICK, at_most=True)}


def many_ties(rows: int) -> dict:
    """The default question where each row is a skypattern. Time and memory should grow with the rows."""
    data = shapes.unique_text(rows)
    seconds, (sky, ranking) = best_time(lambda: _findings(data), runs=2)
    verify(len(sky) >= rows, "the table of unique text")
    return {"rows": f"{rows:,}", "rules": f"{len(ranking):,}", "s": seconds, "peak MB": peak_mb()}


def exact(name: str) -> list[dict]:
    """Mr and Mr + lift to their end, and how many of the final pairs an early stop has."""
    data, unit = (shapes.HARD_SHAPES | MILLIONS)[name](), yardstick()
    lines = []
    for title in ["Mr + lift"] if name in MILLIONS else MEASURES:

        def search(yardsticks: float, measures: tuple[str, ...] = MEASURES[title]) -> miner.Skyline:
            return miner.skypatterns(fresh(data), measures, time_limit=yardsticks * unit)

        early = search(QUICK)  # first, so that it is the one to compile
        seconds, sky = best_time(partial(search, PATIENT), runs=2)
        verify_counts(sky, name)
        pairs = {pattern for pattern in sky.to_frame().itemsets if len(pattern) == 2}
        before = NOISE_BEFORE.get((name, title))
        target = before / 10 if before else 20 if name in MILLIONS else PATIENT
        lines.append(
            {
                "data": name,
                "measures": title,
                "patterns": f"{len(sky):,}{'' if sky.complete else ', stopped'}",
                "s": seconds,
                **against(seconds / unit, target, at_most=True),
                "pairs found early": f"{len(pairs & set(early.to_frame().itemsets))} of {len(pairs)}",
                "peak MB": peak_mb(),
            }
        )
    return lines
