"""The rules that a search ranges over, and what they must reach to beat chance."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from miner.engine.checks import Names, as_list, as_name
from miner.engine.compiled import step
from miner.engine.errors import MinerError
from miner.engine.itemsets import Itemsets
from miner.model.chance import classed_rows, log_alpha, log_ways
from miner.model.dataset import Dataset, check_dataset
from miner.model.fisher import log_factorials, log_probability
from miner.model.rules import joined_sides

NO_ITEM = -1  # pads a line of conditions that is shorter than its neighbours


class Tests(NamedTuple):
    """What compiled code needs to judge the rules of one length. Limits are logarithms of p-values."""

    factorials: np.ndarray
    rows: int
    rule_limit: float  # for a rule of this length to beat chance
    longer_limit: float  # the easiest such limit of any longer rule; -inf if none is wanted
    condition_limit: float  # for a condition to earn its place
    required: np.ndarray  # [set, item]: a rule holds an item of each set


class Found(NamedTuple):
    """Rules with one consequent each, as arrays."""

    items: np.ndarray  # a line per rule: the consequent, then the conditions
    counts: np.ndarray
    antecedent_counts: np.ndarray

    def take(self, positions: np.ndarray) -> "Found":
        return Found(*(array.take(positions, axis=0) for array in self))

    @property
    def consequents(self) -> np.ndarray:
        return self.items[:, 0]

    @property
    def lengths(self) -> np.ndarray:
        return np.count_nonzero(self.items[:, 1:] != NO_ITEM, axis=1)

    @property
    def antecedents(self) -> Itemsets:
        conditions = self.items[:, 1:]
        return Itemsets.from_lengths(self.lengths, conditions[conditions != NO_ITEM])


@dataclass(frozen=True, eq=False)
class Space:
    """The rules that a search may try. A class becomes one more item, so the search knows only items."""

    data: Dataset  # as the caller gave it
    searched: Dataset  # the same, or for a target its rows that have a class, with the target as last item
    target: str | None
    conditions: np.ndarray  # a flag per item of `searched`
    consequents: np.ndarray  # the same
    required: np.ndarray
    log_alpha: float

    @classmethod
    def of(
        cls,
        data: Dataset,
        alpha: float,
        target: str | None = None,
        antecedent: Names | None = None,
        consequent: Names | None = None,
        include: Names = (),
        include_any: Iterable[Names] = (),
    ) -> "Space":
        """Check the keywords of `significant_rules`, and turn its names into flags."""
        check_dataset(data)
        searched = data if target is None else _with_class_as_item(data, target)

        def flags(names: Names | None) -> np.ndarray:
            marked = np.zeros(len(searched.items), bool)
            marked[: len(data.items)] = True if names is None else data.mask(names)
            return marked

        choices = [include_any] if isinstance(include_any, str) else list(include_any or ())
        sets = [flags(names) for names in (*as_list(include), *map(as_list, choices))]
        if not all(marked.any() for marked in sets):
            raise MinerError("One of the sets in include_any is empty, so no rule could hold an item of it.")
        return cls(
            data,
            searched,
            None if target is None else as_name(target),
            flags(antecedent),
            flags(consequent) if target is None else ~flags(None),
            np.array(sets, bool).reshape(len(sets), len(searched.items)),
            log_alpha(alpha),
        )

    @property
    def allowed_left(self) -> int:
        return int(self.conditions.sum())

    @property
    def allowed_right(self) -> int:
        return int(self.consequents.sum())

    def log_ways(self, lengths: np.ndarray) -> np.ndarray:
        """The logarithm of what the p-values of rules with so many conditions are multiplied by."""
        right = log_ways(max(1, self.allowed_right), int(self.target is None))
        return log_ways(max(1, self.allowed_left), lengths) + right

    def tests(self, length: int, longest: int) -> Tests:
        """For rules of `length` conditions, in a search that goes on to `longest`."""
        limits = self.log_alpha - self.log_ways(np.arange(length, longest + 1))
        return Tests(
            log_factorials(len(self.searched)),
            len(self.searched),
            limits[0],
            limits[1:].max(initial=-np.inf),
            self.log_alpha - math.log(max(1, self.allowed_left)),
            self.required,
        )

    def size(self, longest: int) -> int:
        """How many rules have up to `longest` conditions. A consequent is not one of its own conditions."""
        on_both = int(np.count_nonzero(self.conditions & self.consequents))
        left, only_right = self.allowed_left, self.allowed_right - on_both
        return sum(
            only_right * math.comb(left, length) + on_both * math.comb(max(0, left - 1), length)
            for length in range(1, longest + 1)
        )

    def relatives(self) -> Itemsets:
        """For each item: itself, and its ancestors and descendants in the ontology."""
        count = len(self.searched.items)
        alone = Itemsets(np.arange(count + 1), np.arange(count, dtype=np.int32))
        if self.target is not None or not self.data.ancestors:
            return alone
        above = self.data.with_ancestors(alone)
        pairs = np.array([above.owners, above.items])
        return Itemsets.from_pairs(pairs.ravel(), pairs[::-1].ravel(), count, count)

    def rule_fields(self, found: Found) -> dict[str, Any]:
        """The fields that make these into `Rules`, all but `complete`."""
        antecedents, each = found.antecedents, np.arange(len(found.counts))
        if self.target is None:
            consequents = Itemsets.from_matrices([found.items[:, :1]])
            closed = joined_sides(self.data.with_ancestors(antecedents), consequents, len(self.data.items))
        else:
            closed = Itemsets.from_lengths(np.zeros(len(each)), [])
        return {
            "data": self.data,
            "generators": antecedents,
            "generator_counts": found.antecedent_counts.astype(np.int64),
            "closed": closed,
            "closed_counts": found.counts.astype(np.int64),
            "left": each,
            "right": each,
            "target": self.target,
            "allowed_left": self.allowed_left,
            "allowed_right": self.allowed_right,
        }


def _with_class_as_item(data: Dataset, target: str) -> Dataset:
    if not data.in_class(target).any():
        raise MinerError(f"None of these {data.row_noun} has the class {target!r}. Loosen the filter.")
    data = classed_rows(data)
    inside, rows = data.in_class(target), data.rows
    items = np.insert(rows.items, rows.offsets[1:][inside], len(data.items))
    item_table = pd.DataFrame(index=pd.RangeIndex(len(data.items) + 1))
    return Dataset(Itemsets.from_lengths(rows.lengths + inside, items), data.row_table, item_table)


@step
def holds_required(tests: Tests, items: np.ndarray, extra: int) -> bool:
    """Whether these items, with one more, hold an item of each required set."""
    for number in range(len(tests.required)):
        held = tests.required[number, extra]
        for item in items:
            held |= tests.required[number, item]
        if not held:
            return False
    return True


@step
def can_grow(tests: Tests, both: int, left: int, right: int, spared: int) -> bool:
    """Whether a rule with further conditions could be significant, even in the best case.

    both, left, right: the rows with both sides of the present rule, with its left, and with its right.
    spared: how many exceptions one of the present conditions rules out that the others do not.
    """
    factorials = tests.factorials
    if log_probability(factorials, both, both, right, tests.rows) > tests.longer_limit:
        return False  # too few rows, even with no exception
    # A condition earns its place by ruling out exceptions. A new one can rule out at most those that are
    # left, and a present one at most `spared`. At best it does so and loses no row that follows the rule.
    exceptions = min(left - both, spared)
    return log_probability(factorials, both, both, both, both + exceptions) <= tests.condition_limit
