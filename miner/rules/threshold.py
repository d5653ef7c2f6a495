"""Threshold rules: what a classical miner of minimal non-redundant rules gives, from Prince's classes."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from threading import Event
from typing import NamedTuple

import numpy as np
import pandas as pd

from miner.engine.checks import Share, Support, confidence_share
from miner.engine.compiled import lean_kernel, step
from miner.engine.control import EFFORT, Control, Halted, Progress
from miner.engine.pareto import Front, undominated
from miner.lattice.prince import from_structure
from miner.lattice.structure import Limits, Structure
from miner.model.dataset import Dataset
from miner.model.results import BATCH, check_frame_size
from miner.model.rules import Rules


class _Graph(NamedTuple):
    """The lattice as plain arrays, for compiled code."""

    successor_offsets: np.ndarray
    successors: np.ndarray
    member_offsets: np.ndarray
    members: np.ndarray
    informative: np.ndarray
    counts: np.ndarray
    least: np.ndarray  # per class, the least count of a rule from it that is confident enough


class _Walk(NamedTuple):
    reached_from: np.ndarray  # per class
    queue: np.ndarray


@dataclass(frozen=True, eq=False, repr=False)
class ThresholdRules:
    """The result of `threshold_rules`. Its rules are counted, and written out only a batch at a time."""

    structure: Structure
    min_confidence: Fraction
    complete: bool
    _graph: _Graph
    _ends: np.ndarray  # per class, the number of rules from it and the classes before it

    def __len__(self) -> int:
        return int(self._ends[-1])

    def __repr__(self) -> str:
        return f"<{len(self):,} threshold rules{'' if self.complete else ', incomplete'}>"

    @property
    def data(self) -> Dataset:
        """The rows that were mined."""
        return self.structure.data

    @property
    def min_support(self) -> int:
        """The support that was used, in rows."""
        return self.structure.min_support

    def _from_classes(self, walk: _Walk, start: int, stop: int) -> Rules:
        size = self._ends[stop - 1] - (self._ends[start - 1] if start else 0)
        generators, classes = np.empty(size, np.int32), np.empty(size, np.int32)
        _write(self._graph, walk, start, stop, generators, classes)
        return self.structure.rules(generators, classes, self.complete)

    def _batch_end(self, start: int, stop: int) -> int:
        return min(stop, max(start + 1, int(np.searchsorted(self._ends, self._ends[start] + BATCH))))

    def batches(self) -> Iterator[Rules]:
        """All the rules, in parts that are each small enough for a frame."""
        walk, start = _new_walk(self._graph), 0
        while start < len(self._ends):
            stop = self._batch_end(start, len(self._ends))
            yield from self._from_classes(walk, start, stop).batches()
            start = stop

    def to_frame(self) -> pd.DataFrame:
        """All the rules as one pandas frame. If they are too many for that, use `batches`."""
        check_frame_size(len(self), 2 * len(self), "rules")
        return self._from_classes(_new_walk(self._graph), 0, len(self._ends)).to_frame()

    def front(
        self, *, threads: int | None = None, progress: Progress | None = None, stop: Event | None = None
    ) -> Rules:
        """The rules that no other dominates on support, confidence and lift.

        threads, progress, stop: as for `prince`. Stop gives the front of the rules seen by then.
        """
        control = Control(progress=progress, stop=stop, threads=threads)
        kept = [np.zeros((0, 5))]  # generator, class and the three scores

        def sift(state: tuple[_Walk, Front], start: int, stop: int) -> tuple[int, None, int]:
            walk, front = state
            stop = self._batch_end(start, stop)
            rules = self._from_classes(walk, start, stop)
            # A consequent's support is the costly part, and most rules lose even at their best lift.
            rules = rules.take(np.flatnonzero(~front.dominates(rules.points(optimistic=True))))
            points = rules.points()
            front.add(points)
            kept.append(np.column_stack([rules.left, rules.right, points])[~front.dominates(points)])
            return stop, None, 0

        complete = self.complete
        try:
            control.in_slices(len(self._ends), lambda: (_new_walk(self._graph), Front(3)), sift)
        except Halted:
            complete = False
        found = np.concatenate(kept)
        generators, classes = found[undominated(found[:, 2:]), :2].astype(np.int32).T
        order = np.lexsort((generators, classes))
        return self.structure.rules(generators[order], classes[order], complete)


def threshold_rules(
    data: Dataset,
    min_support: Support,
    min_confidence: Share,
    *,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> ThresholdRules:
    """Every X ⇒ Z ∖ X with X a non-empty generator and Z a larger closed itemset, at these thresholds.

    data: the rows to mine.
    min_support: rows, or a share such as "5%".
    min_confidence: a share, such as 0.5 or "50%".
    time_limit, threads, progress, stop: as for `prince`. An early end leaves the rules of a higher support.

    >>> len(threshold_rules(Dataset.from_transactions(["ab", "ab", "ab", "a", "c"]), 1, 0.75))
    2
    """
    control = Control(progress=progress, stop=stop, time_limit=time_limit, threads=threads)
    confidence = confidence_share(min_confidence)

    def count_rules(structure: Structure, control: Control, most: Limits, complete: bool) -> ThresholdRules:
        upward, members = structure.successors, structure.classes.members
        limits = structure.classes.counts, structure.least_counts(confidence)
        graph = _Graph(
            upward.offsets, upward.items, members.offsets, members.items, structure.informative, *limits
        )
        sizes = np.zeros(len(members), np.int64)

        def count(walk: _Walk, start: int, stop: int) -> tuple[int, None, int]:
            reached = _count(graph, walk, start, stop, sizes)
            return reached, None, int(sizes[start:reached].sum())

        control.in_slices(len(sizes), lambda: _new_walk(graph), count, most.threshold_rules)
        return ThresholdRules(structure, confidence, complete, graph, sizes.cumsum())

    return from_structure(data, min_support, control, count_rules, "threshold_rules")


def _new_walk(graph: _Graph) -> _Walk:
    return _Walk(np.full(len(graph.counts), -1, np.int32), np.empty(len(graph.counts) + 1, np.int32))


@step
def _classes_above(graph: _Graph, walk: _Walk, lower: int) -> int:
    """Queue the class and all above it that are confident enough from it, and return how many.

    Class 0 gives no rules: its only generator is ∅.
    """
    walk.queue[0] = lower
    done, size = 0, int(lower > 0)
    while done < size:
        current = walk.queue[done]
        done += 1
        first, end = graph.successor_offsets[current], graph.successor_offsets[current + 1]
        for upper in graph.successors[first:end]:
            if graph.counts[upper] < graph.least[lower]:
                break
            walk.queue[size] = upper
            size += walk.reached_from[upper] != lower
            walk.reached_from[upper] = lower
    return size


@lean_kernel
def _count(graph: _Graph, walk: _Walk, start: int, stop: int, sizes: np.ndarray) -> int:
    effort = EFFORT
    while start < stop and effort > 0:
        classes = _classes_above(graph, walk, start)
        for generator in graph.members[graph.member_offsets[start] : graph.member_offsets[start + 1]]:
            sizes[start] += classes - 1 + graph.informative[generator] if classes else 0
        start, effort = start + 1, effort - 16 * (classes + 1)
    return start


@lean_kernel
def _write(
    graph: _Graph, walk: _Walk, start: int, stop: int, generators: np.ndarray, classes: np.ndarray
) -> None:
    size = 0
    for lower in range(start, stop):
        for upper in walk.queue[: _classes_above(graph, walk, lower)]:
            for generator in graph.members[graph.member_offsets[lower] : graph.member_offsets[lower + 1]]:
                if upper != lower or graph.informative[generator]:
                    generators[size], classes[size] = generator, upper
                    size += 1
