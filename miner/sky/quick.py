"""A least support at which a slow search becomes quick."""

from bisect import bisect_left
from threading import Event
from typing import Any

from miner.engine.checks import support_rows
from miner.model.dataset import Dataset
from miner.sky.skyline import skypatterns

QUICK = 1.5  # seconds that each trial may take
# Two digits, since on dense data only a narrow band of supports both finishes and finds something.
ROUND_NUMBERS = sorted({digits * 10**power for power in range(9) for digits in range(1, 100)})


def quick_support(data: Dataset, stop: Event | None = None, **search: Any) -> int | None:
    """A low, round `min_support`, in rows, at which the search was seen to finish quickly and find patterns.

    It bisects with a few short trials. None means that no trial did both, or that `stop` was set.

    data: the rows to search.
    stop: an event that ends the trials.
    search: the keywords of `skypatterns`. Only supports above its `min_support` are tried.
    """
    least, most = support_rows(search.get("min_support", 1), len(data)), data.counts.max(initial=0)
    trial = {**search, "time_limit": QUICK, "stop": stop, "progress": None, "best_so_far": None}
    useful = []

    def finishes(support: int) -> bool:
        if stop and stop.is_set():
            return False
        sky = skypatterns(data, **{**trial, "min_support": support})
        if sky.complete and len(sky):
            useful.append(support)
        return sky.complete

    bisect_left([support for support in ROUND_NUMBERS if least < support <= most], True, key=finishes)
    return None if stop and stop.is_set() else min(useful, default=None)
