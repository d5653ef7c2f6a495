"""`skypatterns`, and its result."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from threading import Event

import numpy as np
import pandas as pd

from miner.engine.checks import Names, Support, as_name, whole_number
from miner.engine.control import Control, Progress
from miner.engine.errors import MinerError
from miner.engine.itemsets import Itemsets
from miner.engine.pareto import undominated
from miner.model.dataset import Dataset, check_dataset
from miner.model.results import Result, Spelling
from miner.sky.constraints import Constraints, resolve_constraints
from miner.sky.finds import Batch
from miner.sky.measures import MR, Measure, ranks, resolve_measures
from miner.sky.problem import lay_out
from miner.sky.stages import find_candidates
from miner.sky.workers import MOST_PATTERNS


@dataclass(frozen=True, eq=False, repr=False)
class Skyline(Result):
    """Skypatterns, most frequent first."""

    measures: tuple[Measure, ...]
    constraints: Constraints
    target: str | None
    depth: int
    patterns: Itemsets
    counts: np.ndarray
    inside: np.ndarray  # per pattern, its rows in the target class
    outside: np.ndarray  # and those in another class; rows with no class are in neither
    noun = "skypatterns"

    def __len__(self) -> int:
        return len(self.patterns)

    def take(self, positions: np.ndarray) -> "Skyline":
        return replace(
            self,
            patterns=self.patterns.take(positions),
            counts=self.counts[positions],
            inside=self.inside[positions],
            outside=self.outside[positions],
        )

    def _fractions(self, measure: Measure) -> list[tuple[int, int]]:
        return measure.fractions(self.data, self.patterns, self.counts, self.inside, self.outside)

    def values(self, compared: bool = False) -> pd.DataFrame:
        """A column per measure, under its name. Support is in rows.

        compared: give the values as the search compared them, each rounded down to its measure's step.
        """
        columns = {}
        for measure in self.measures:
            fractions, step = self._fractions(measure), measure.step if compared else None
            if step:
                values = [float(measure.compared(*fraction) * step) for fraction in fractions]
            else:
                values = [top / bottom if bottom else math.inf for top, bottom in fractions]
            whole = measure.name in ("support", "length", "area") and (step or 1).denominator == 1
            columns[measure.name] = np.array(values, int if whole else float)
        return pd.DataFrame(columns)

    def standings(self) -> np.ndarray:
        """Per pattern and measure, a rank that orders the compared values exactly."""
        columns = [
            [measure.compared(*value) for value in self._fractions(measure)] for measure in self.measures
        ]
        return np.column_stack([ranks(column) for column in columns])

    def _frame(self, spell: Spelling) -> pd.DataFrame:
        frame = self._itemset_frame(spell, self.patterns, self.counts)
        return frame.join(self.values().drop(columns="support", errors="ignore"))


def skypatterns(
    data: Dataset,
    measures: Names = MR,
    target: str | None = None,
    include: Names = (),
    include_any: Iterable[Names] = (),
    forbid: Names = (),
    min_length: int = 2,
    min_support: Support = 1,
    depth: int = 1,
    steps: Mapping[str, float | str] | None = None,
    lookahead: bool = False,
    time_limit: float | None = None,
    threads: int | None = None,
    *,
    progress: Progress | None = None,
    stop: Event | None = None,
    best_so_far: Callable[[Skyline], object] | None = None,
) -> Skyline:
    """The patterns that fewer than `depth` others dominate on the measures, among those that fit the rest.

    data: the rows to search.
    measures: names such as "support" or "max:price", or a set: `MR`, `MR_LIFT`, `SURPRISE` or `ms()`.
    target: the class for the growth rate and for class rules.
    include: items that every pattern must hold.
    include_any: lists of items. A pattern must hold an item of each list.
    forbid: items that no pattern may hold. They stay in the data; `data.without` takes them out.
    min_length: the fewest items in a pattern.
    min_support: the fewest rows that hold a pattern: a whole number of rows, or a share such as "5%".
    depth: 1 gives the skyline, and more adds its runners-up.
    steps: for some measures, a step. Values within one step then count as equal.
    lookahead: also apply the paper's second filtering rule. The result is the same.
    time_limit: the seconds after which it returns the best so far, with `complete` false.
    threads: how many to search with; by default one per core.
    progress: called now and then with the share of the work that is done.
    stop: an event that ends the search as the time limit does.
    best_so_far: called with an incomplete skyline while a long search runs: first after half a second,
        then ever more seldom, and only if it has changed.

    >>> data = Dataset.from_transactions(["ab", "ab", "abc", "c"])
    >>> [sorted(pattern) for pattern in skypatterns(data).to_frame().itemsets]
    [['a', 'b']]
    """
    control = Control(progress=progress, stop=stop, time_limit=time_limit, threads=threads)
    check_dataset(data)
    target = None if target is None else as_name(target)
    chosen = resolve_measures(data, measures, target, steps)
    constraints = resolve_constraints(data, include, include_any, forbid, min_length, min_support)
    depth = min(whole_number("depth", depth), 2 * MOST_PATTERNS)
    if constraints.min_length < 2 and any(measure.name == "all_lift" for measure in chosen):
        raise MinerError("all_lift compares two items, so it needs a least length (min_length) of 2 or more.")

    layout = lay_out(data, chosen, constraints, target, lookahead)

    def skyline(found: Batch, complete: bool) -> Skyline:
        patterns = Itemsets(found.patterns.offsets, layout.order[found.patterns.items].astype(np.int32))
        patterns = patterns.with_items(np.flatnonzero(constraints.include), len(data.items))
        rows = found.counts, found.inside, found.outside
        sky = Skyline(data, complete, chosen, constraints, target, depth, patterns, *rows)
        if layout.problem.scoring.formulas["error"].any():  # the search left near-ties undecided
            sky = sky.take(np.flatnonzero(undominated(sky.standings(), depth)))
        return sky.take(np.lexsort((sky.patterns.ranks(), -sky.counts)))

    show = (lambda found: best_so_far(skyline(found, complete=False))) if best_so_far else None
    sky = skyline(*find_candidates(layout, depth, control, show))
    if sky.complete:
        control.report(1.0)
    return sky
