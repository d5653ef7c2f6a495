"""Filters and roll-ups on the whole of Complete Journey, in yardsticks."""

from collections.abc import Callable

import miner
from benchmarks.measuring import against, best_time, fresh, verify, yardstick
from benchmarks.shapes import complete_journey, complete_journey_lines

TARGET = 10


def _timed(title: str, work: Callable[[], miner.Dataset], size: Callable[[miner.Dataset], bool]) -> dict:
    seconds, result = best_time(work)
    verify(size(result), title)
    return {"work": title, "Skyminer, s": seconds, **against(seconds / yardstick(), TARGET, at_most=True)}


def _filter(text: str) -> dict:
    data, segment = complete_journey(), miner.Segment.parse(text)
    lines = complete_journey_lines()
    expected = lines["basket_id"][FILTERS[text](lines)].nunique()
    return _timed(f"only {text}", lambda: fresh(data).where(segment), lambda part: len(part) == expected)


def _roll_up(level: str) -> dict:
    data, expected = complete_journey(), complete_journey_lines()[level].nunique()
    return _timed(
        f"roll up to {level}",
        lambda: fresh(data).roll_up(level),
        lambda rolled: len(rolled.items) == expected,
    )


# Each filter, and how pandas finds its lines.
FILTERS: dict[str, Callable] = {
    "transaction_timestamp:weekend=weekend": lambda lines: lines["transaction_timestamp"].dt.day_of_week >= 5,
    "store_id!=367": lambda lines: lines["store_id"] != 367,
}
CASES = [*FILTERS, "product_category", "department"]


def in_yardsticks(case: str) -> dict:
    return _filter(case) if case in FILTERS else _roll_up(case)
