"""Run a search kernel on several threads, which pass their finds to each other whenever it pauses."""

from collections.abc import Callable

import numpy as np

from miner.engine.compiled import running_time
from miner.engine.control import Control
from miner.engine.errors import MinerError
from miner.engine.pareto import Archive, Front
from miner.sky.finds import FINDS, Batch, Finds, collect, joined, new_finds
from miner.sky.problem import Layout

# One thread's search. A call goes on for a few milliseconds, and returns True when nothing is left to do.
Search = Callable[[Archive, Finds], bool]

MOST_PATTERNS = 1_000_000
FIRST_PREVIEW = 0.5  # seconds
PREVIEW_SLOWING = 1.5  # each pause between previews is this much longer than the last
LONGEST_PREVIEW_PAUSE = 30.0
PREVIEW_SHARE = 0.05  # of the time, at most, goes to making and showing previews


class Team:
    """The threads of one call of `skypatterns`, and what they have found. It runs one stage at a time."""

    def __init__(
        self, layout: Layout, depth: int, control: Control, show: Callable[[Batch], object] | None
    ) -> None:
        self.layout, self.depth, self.control, self.show = layout, depth, control, show
        self.measures = len(layout.problem.scoring.formulas)
        self.found = collect(new_finds(self.measures, 0))  # in the stages so far
        self.workers: list[Worker] = []
        self._pause = FIRST_PREVIEW
        self._due = running_time() + self._pause
        self._shown: set[bytes] = set()

    def run(self, new_search: Callable[[int], Search], done: Callable[[], float]) -> bool:
        """Run a stage, seeded with all that was found before. Returns whether it ran to its end.

        new_search: makes the search for the thread of this number.
        done: tells the share of the whole work that is finished.
        """
        if self.workers and self.control.halted:  # only the first stage runs a moment whatever happens
            return False
        news: list[tuple[Worker, np.ndarray]] = []
        self.workers = [Worker(self, news) for _ in range(self.control.threads)]

        def work(thread: int) -> bool:
            search = new_search(thread)
            while not self.workers[thread].advance(search):
                if self.control.halted:
                    return False
                self.control.done = max(self.control.done, done())
            return True

        finished = self.control.in_parallel(work, meanwhile=self._preview)
        self.found = self._best()
        _check_size(self.found)
        return all(finished)

    def _best(self) -> Batch:
        """The finds that no `depth` others dominate, each once."""
        found = joined([self.found, *(batch for worker in self.workers for batch in worker.batches)])
        if len(self.found.patterns):  # a seed may have been found again
            ordered = found.patterns.with_items(np.zeros(0, np.int32), len(self.layout.order))
            found = found.take(np.unique(ordered.ranks(), return_index=True)[1])
        front = Front(self.measures, self.depth)
        front.add(found.lower[::-1])  # the latest are the strongest, which keeps the front small
        return found.undominated(front)

    def _preview(self) -> None:
        """Show the best so far if it has changed, and ever more seldom."""
        start = running_time()
        if not self.show or start < self._due:
            return
        best = self._best()
        patterns = {np.sort(best.patterns[position]).tobytes() for position in range(len(best.patterns))}
        if patterns != self._shown:
            self._shown = patterns
            self.show(best)
        self._pause = min(self._pause * PREVIEW_SLOWING, LONGEST_PREVIEW_PAUSE)
        self._due = running_time() + max(self._pause, (running_time() - start) / PREVIEW_SHARE)


class Worker:
    """One thread's archive and finds. `news` is shared: it lists who found which scores."""

    def __init__(self, team: Team, news: list[tuple["Worker", np.ndarray]]) -> None:
        self.front = Front(team.measures, team.depth)
        self.front.seed(team.found.lower)
        self.finds = new_finds(team.measures, team.layout.levels)
        self.batches: list[Batch] = []
        self.held = 0
        self.news, self.read = news, 0

    def advance(self, search: Search) -> bool:
        """Take in the others' finds, and search until the next pause."""
        fresh = self.news[self.read :]
        self.read += len(fresh)
        for finder, points in fresh:
            if finder is not self:
                self.front.add(points)
        self.front.make_room(FINDS)
        finished = search(self.front.archive, self.finds)
        if self.finds.used.any():
            batch = collect(self.finds)
            self.batches.append(batch)
            self.news.append((self, batch.lower))
            self.held += len(batch.patterns)
        if self.held > 2 * MOST_PATTERNS:
            self.batches = [joined(self.batches).undominated(self.front)]
            self.held = len(self.batches[0].patterns)
            _check_size(self.batches[0])
        return finished


def _check_size(found: Batch) -> None:
    if len(found.patterns) > MOST_PATTERNS:
        raise MinerError(
            f"More than {MOST_PATTERNS:,} patterns are equally good on these measures. Add a measure that "
            "tells them apart (support or area), raise min_support, or use a lower depth or smaller steps."
        )
