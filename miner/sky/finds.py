"""The candidates that a search keeps: as a kernel writes them, and as Python collects them."""

from typing import Any, NamedTuple

import numpy as np

from miner.engine.compiled import copy_into, step
from miner.engine.itemsets import Itemsets
from miner.engine.pareto import Archive, Front, admit, is_dominated
from miner.sky.scoring import Scoring, meets_every_set, score_all

FINDS = 256  # between pauses, at most
# A pattern's rows (all, in the target class, in the others) and its number of items.
FIND = np.dtype([("count", np.int64), ("inside", np.int64), ("outside", np.int64), ("length", np.int64)])
PATTERNS, ITEMS = 0, 1


class Finds(NamedTuple):
    """The candidates admitted since the last pause."""

    used: np.ndarray  # how many PATTERNS and ITEMS there are
    patterns: np.ndarray  # a FIND each
    items: np.ndarray
    lower: np.ndarray  # their scores, rounded down and up where floats are not exact
    upper: np.ndarray


class Batch(NamedTuple):
    """Candidates, with their items in the problem's numbering and in no order."""

    patterns: Itemsets
    counts: np.ndarray
    inside: np.ndarray
    outside: np.ndarray
    lower: np.ndarray
    upper: np.ndarray

    def take(self, positions: np.ndarray) -> "Batch":
        return Batch(self.patterns.take(positions), *(column[positions] for column in self[1:]))

    def undominated(self, front: Front) -> "Batch":
        return self.take(np.flatnonzero(~front.dominates(self.upper)))


def new_finds(measures: int, longest: int) -> Finds:
    scores = np.zeros((2, FINDS, measures))
    items = np.zeros(16 * FINDS + longest, np.int32)
    return Finds(np.zeros(2, np.int64), np.zeros(FINDS, FIND), items, *scores)


def collect(finds: Finds) -> Batch:
    """Empty the finds into a batch."""
    (size, items), finds.used[:] = finds.used.tolist(), 0
    found = finds.patterns[:size].copy()
    patterns = Itemsets.from_lengths(found["length"], finds.items[:items].copy())
    scores = finds.lower[:size].copy(), finds.upper[:size].copy()
    return Batch(patterns, found["count"], found["inside"], found["outside"], *scores)


def joined(batches: list[Batch]) -> Batch:
    patterns, *columns = zip(*batches, strict=True)
    return Batch(Itemsets.concatenate(patterns), *map(np.concatenate, columns))


@step
def has_room(finds: Finds, longest: int) -> bool:
    return finds.used[PATTERNS] < len(finds.patterns) and finds.used[ITEMS] + longest <= len(finds.items)


@step
def is_promising(scoring: Scoring, archive: Archive, finds: Finds, pattern: Any, tally: np.ndarray) -> bool:
    """Whether the pattern meets `include_any` and the archive does not dominate it."""
    if not meets_every_set(scoring, tally):
        return False
    upper = finds.upper[finds.used[PATTERNS]]
    score_all(scoring, pattern.count, pattern.inside, pattern.outside, tally[-1], tally, tally, 1.0, upper)
    return not is_dominated(archive, upper)


@step
def keep(
    scoring: Scoring, archive: Archive, finds: Finds, pattern: Any, tally: np.ndarray, items: np.ndarray
) -> None:
    """Add to the archive and to the finds the pattern that was just found promising."""
    lower, find = finds.lower[finds.used[PATTERNS]], finds.patterns[finds.used[PATTERNS]]
    score_all(scoring, pattern.count, pattern.inside, pattern.outside, tally[-1], tally, tally, -1.0, lower)
    admit(archive, lower)
    find.count, find.inside, find.outside = pattern.count, pattern.inside, pattern.outside
    find.length = pattern.length
    copy_into(items[: pattern.length], finds.items[finds.used[ITEMS] :])
    finds.used[PATTERNS] += 1
    finds.used[ITEMS] += pattern.length
