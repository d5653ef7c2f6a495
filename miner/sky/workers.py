"""Run the search kernel on several threads, which pass their finds to each other whenever it pauses."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from miner.engine.compiled import running_time
from miner.engine.control import EFFORT, Control
from miner.engine.errors import MinerError
from miner.engine.itemsets import Itemsets
from miner.engine.pareto import Front
from miner.sky.closedsky import search
from miner.sky.problem import Layout
from miner.sky.state import NODE, Finds

MOST_PATTERNS = 1_000_000
FINDS = 256  # between pauses, at most
FIRST_PREVIEW = 0.5  # seconds
PREVIEW_SLOWING = 1.5  # each pause between previews is this much longer than the last
LONGEST_PREVIEW_PAUSE = 30.0
PREVIEW_SHARE = 0.05  # of the time, at most, goes to making and showing previews


class Batch(NamedTuple):
    """Candidates, with their items in the problem's numbering and in no order."""

    patterns: Itemsets
    counts: np.ndarray
    inside: np.ndarray
    outside: np.ndarray
    lower: np.ndarray  # their scores, rounded down and up where floats are not exact
    upper: np.ndarray


class Worker:
    def __init__(self, layout: Layout, depth: int, thread: int) -> None:
        self.problem, self.thread = layout.problem, thread
        self.path = layout.new_path()
        measures = len(self.path.point)
        self.front = Front(measures, depth)
        self.finds = Finds(
            np.zeros(FINDS, NODE),
            np.zeros(16 * FINDS + len(self.path.items), np.int32),
            np.zeros((FINDS, measures)),
            np.zeros((FINDS, measures)),
        )
        self.batches: list[Batch] = []
        self.held = 0
        self.read = 0  # how much of the shared news is in the archive
        self.finished = False

    def advance(self) -> np.ndarray:
        """Search until the next pause, and return the new candidates' scores."""
        cursor, entries = self.path.cursor[0], self.path.entries
        cursor["effort"], cursor["found"], cursor["found_items"] = EFFORT, 0, 0
        if self.path.nodes[cursor["depth"]]["stop"] + 2 * len(self.problem.items) >= len(entries):
            self.path = self.path._replace(entries=np.concatenate([entries, entries]))
        self.front.make_room(FINDS)
        self.finished = search(self.problem, self.path, self.front.archive, self.finds, self.thread)
        found = cursor["found"]
        if found or not self.batches:
            nodes = self.finds.nodes[:found].copy()
            patterns = Itemsets.from_lengths(
                nodes["length"], self.finds.items[: cursor["found_items"]].copy()
            )
            scores = self.finds.lower[:found].copy(), self.finds.upper[:found].copy()
            self.batches.append(Batch(patterns, nodes["count"], nodes["inside"], nodes["outside"], *scores))
            self.held += found
        return self.finds.lower[:found].copy()

    def catch_up(self, news: list[tuple[int, np.ndarray]]) -> None:
        fresh = news[self.read :]
        self.read += len(fresh)
        for thread, points in fresh:
            if thread != self.thread:
                self.front.add(points)

    def sift(self) -> None:
        """Forget the finds that later ones dominate."""
        self.batches = [_undominated(_join(self.batches), self.front)]
        self.held = len(self.batches[0].patterns)


class Preview:
    """Shows the best so far while the workers search: when it has changed, and ever more seldom."""

    def __init__(self, workers: list[Worker], show: Callable[[Batch], object]) -> None:
        self.workers, self.show = workers, show
        self.pause = FIRST_PREVIEW
        self.due = running_time() + self.pause
        self.shown: set[bytes] = set()

    def update(self) -> None:
        start = running_time()
        batches = [batch for worker in self.workers for batch in worker.batches] if start >= self.due else []
        if not batches:
            return
        found = _join(batches)
        front = Front(found.lower.shape[1], self.workers[0].front.archive.depth)
        front.add(found.lower)
        best = _undominated(found, front)
        patterns = {best.patterns[position].tobytes() for position in range(len(best.patterns))}
        if patterns != self.shown:
            self.shown = patterns
            self.show(best)
        self.pause = min(self.pause * PREVIEW_SLOWING, LONGEST_PREVIEW_PAUSE)
        self.due = running_time() + max(self.pause, (running_time() - start) / PREVIEW_SHARE)


def find_candidates(
    layout: Layout, depth: int, control: Control, show: Callable[[Batch], object] | None
) -> tuple[Batch, bool]:
    """The candidates that the merged archive does not dominate, and whether the search ran to its end."""
    news: list[tuple[int, np.ndarray]] = []
    workers = [Worker(layout, depth, thread) for thread in range(control.threads)]
    problem = layout.problem

    def work(thread: int) -> None:
        worker = workers[thread]
        while True:
            points = worker.advance()
            if len(points):
                news.append((thread, points))
            if worker.finished or control.halted:
                return
            worker.catch_up(news)
            if worker.held > 2 * MOST_PATTERNS:
                worker.sift()
                _check_size(worker.held)
            control.done = max(0, min(int(problem.claims[-1]), problem.roots) - len(workers)) / problem.roots

    control.in_parallel(work, meanwhile=Preview(workers, show).update if show else None)
    for worker in workers:
        worker.catch_up(news)
        worker.sift()
    _check_size(sum(worker.held for worker in workers))
    return _join([worker.batches[0] for worker in workers]), all(worker.finished for worker in workers)


def _undominated(found: Batch, front: Front) -> Batch:
    kept = np.flatnonzero(~front.dominates(found.upper))
    return Batch(found.patterns.take(kept), *(column[kept] for column in found[1:]))


def _join(batches: list[Batch]) -> Batch:
    patterns, *columns = zip(*batches, strict=True)
    return Batch(Itemsets.concatenate(patterns), *map(np.concatenate, columns))


def _check_size(patterns: int) -> None:
    if patterns > MOST_PATTERNS:
        raise MinerError(
            f"More than {MOST_PATTERNS:,} patterns are equally good on these measures. Add a measure that "
            "tells them apart (support or area), raise min_support, or use a lower depth or smaller steps."
        )
