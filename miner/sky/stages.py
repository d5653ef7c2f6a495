"""The order of a search. What each stage finds seeds the archive of the next.

1. ClosedSky. Most searches end here. One that does not end quickly goes on with pairs alone, and
   postpones the roots that may hold more. So a search that is stopped early has the best pairs.
2. With `area`, the patterns that occur in a single row: the longest of all.
3. The postponed roots: by ClosedSky, and then as bicliques those where `area` may be won with few rows.
"""

from collections.abc import Callable
from functools import cached_property, partial
from itertools import count

import numpy as np

from miner.engine.control import EFFORT, Control
from miner.engine.pareto import Archive
from miner.sky import scoring
from miner.sky.bicliques.graph import Tasks, matrix_words, new_graph
from miner.sky.bicliques.search import search_bicliques
from miner.sky.closedsky import has_room_for_entries, search
from miner.sky.finds import Batch, Finds
from miner.sky.indexes import Indexes
from miner.sky.problem import PROJECTION_WORDS, Layout, indexes_for
from miner.sky.state import Problem, new_queue
from miner.sky.workers import Search, Team

QUICK_EFFORT = 32 * EFFORT  # that ClosedSky spends before it turns to pairs alone
FEW_ROWS = 128  # where a useful pattern needs more rows than this, counting row by row costs too much
# The measures that depend on nothing but a biclique's two sizes and its two commonest items.
BICLIQUE_MEASURES = {scoring.SUPPORT, scoring.LENGTH, scoring.AREA, scoring.ALL_CONFIDENCE, scoring.ALL_LIFT}


def find_candidates(
    layout: Layout, depth: int, control: Control, show: Callable[[Batch], object] | None
) -> tuple[Batch, bool]:
    """The candidates that the merged archive does not dominate, and whether the search ran to its end."""
    stages = _Stages(layout, Team(layout, depth, control, show))
    complete = stages.first() and stages.single_rows() and stages.postponed_roots()
    return stages.team.found, complete


class _Stages:
    """Each public method runs a stage, and tells whether it ran to its end."""

    def __init__(self, layout: Layout, team: Team) -> None:
        self.layout, self.problem, self.team = layout, layout.problem, team
        self.threads = team.control.threads
        formulas, area = self.problem.scoring.formulas, self.problem.scoring.area
        has_exact_area = area >= 0 and not formulas[area]["error"]
        measures_fit = has_exact_area and set(formulas["kind"]) <= BICLIQUE_MEASURES
        self.as_bicliques = measures_fit and not self.problem.lookahead
        self.single_rows_left = False

    def first(self) -> bool:
        problem, slices = self._with_queue(np.arange(self.problem.roots)), count()

        def before_slice(cursor: np.ndarray) -> None:
            if next(slices) * EFFORT >= QUICK_EFFORT:
                cursor["pairs_only"] = 1
                if self.as_bicliques and problem.min_support == 1:
                    cursor["least_floor"], self.single_rows_left = 2, True

        new_search = partial(self._closedsky, problem, before_slice)
        roots, turns = problem.queue.roots, problem.queue.turns
        return self.team.run(new_search, lambda: self._done(roots, turns, int((problem.postponed > 0).sum())))

    def single_rows(self) -> bool:
        if not self.single_rows_left:
            return True
        lengths = np.diff(self._indexes.row_offsets)
        tasks = self._tasks(np.flatnonzero(lengths), single_rows=True)
        new_search = partial(self._bicliques, tasks, np.ones(1, int), lengths.max(keepdims=True))
        return self.team.run(new_search, lambda: 0.0)

    def postponed_roots(self) -> bool:
        roots = np.flatnonzero(self.problem.postponed)
        rows, items = self.problem.items["count"][roots].astype(int), self.layout.neighbours[roots]
        fits_memory = matrix_words(rows, items) <= PROJECTION_WORDS
        chosen = self.as_bicliques & fits_memory & (self.problem.postponed[roots] < FEW_ROWS)
        if not chosen.all():
            problem, later = self._with_queue(roots[~chosen]), int(chosen.sum())
            done = partial(self._done, problem.queue.roots, problem.queue.turns, later)
            if not self.team.run(partial(self._closedsky, problem, None), done):
                return False
        if not chosen.any():
            return True
        tasks = self._tasks(roots[chosen], single_rows=False)
        new_search = partial(self._bicliques, tasks, rows[chosen], items[chosen])
        return self.team.run(new_search, partial(self._done, tasks.queue, tasks.turns, 0))

    def _done(self, queue: np.ndarray, turns: np.ndarray, later: int) -> float:
        """The share of the roots that are not in the queue, in hand or left for later."""
        waiting = max(0, len(queue) - int(turns[0])) + self.threads + later
        return max(0.0, 1 - waiting / self.problem.roots)

    @cached_property
    def _indexes(self) -> Indexes:
        if self.problem.projected:
            return self.problem.indexes
        return indexes_for(self.layout.data, self.layout.order, self.problem.indexes.row_kind)

    def _with_queue(self, roots: np.ndarray) -> Problem:
        return self.problem._replace(queue=new_queue(roots, self.threads))

    def _tasks(self, queue: np.ndarray, single_rows: bool) -> Tasks:
        return Tasks(
            scoring=self.problem.scoring,
            indexes=self._indexes,
            base=self.layout.base,
            allowed=self.problem.roots,
            min_length=self.problem.min_length,
            single_rows=single_rows,
            queue=queue.astype(np.int32),
            floors=self.problem.postponed,
            turns=np.zeros(1, np.int64),
        )

    def _closedsky(
        self, problem: Problem, before_slice: Callable[[np.ndarray], None] | None, thread: int
    ) -> Search:
        path = self.layout.new_path()

        def advance(archive: Archive, finds: Finds) -> bool:
            nonlocal path
            if before_slice:
                before_slice(path.cursor)
            path.cursor["effort"] = EFFORT
            if not has_room_for_entries.py_func(problem, path):
                path = path._replace(entries=np.concatenate([path.entries, path.entries]))
            return search(problem, path, archive, finds, thread)

        return advance

    def _bicliques(self, tasks: Tasks, rows: np.ndarray, items: np.ndarray, thread: int) -> Search:
        graph = new_graph(tasks, rows, items, self.layout.levels)

        def advance(archive: Archive, finds: Finds) -> bool:
            graph.cursor["effort"] = EFFORT
            return search_bicliques(tasks, graph, archive, finds)

        return advance
