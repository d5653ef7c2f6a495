"""Rules as a result: each joins a generator to a closed itemset."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from miner.compiled import kernel
from miner.covers import supports
from miner.dataset import Dataset
from miner.itemsets import Itemsets
from miner.pareto import undominated
from miner.rules.statistics import lift, rule_statistics

BATCH = 50_000  # rules whose consequents are written out at once


@dataclass(frozen=True, eq=False, repr=False)
class Rules:
    """Rule i is X ⇒ Z ∖ X, for X = `generators[left[i]]` and Z = `closed[right[i]]`.

    Consequents and statistics are worked out when they are asked for.
    """

    data: Dataset
    generators: Itemsets
    generator_counts: np.ndarray
    closed: Itemsets
    closed_counts: np.ndarray
    left: np.ndarray
    right: np.ndarray
    complete: bool = True
    implied: Itemsets | None = None  # per generator, what to take from Z in place of X: X and its ancestors
    target: str | None = None  # for class rules, the class that stands as every consequent

    def __len__(self) -> int:
        return len(self.left)

    def __repr__(self) -> str:
        return f"<{len(self):,} rules{'' if self.complete else ', incomplete'}>"

    def take(self, positions: np.ndarray | slice) -> "Rules":
        return replace(self, left=self.left[positions], right=self.right[positions])

    def batches(self) -> list["Rules"]:
        """The same rules in at least one part, each small enough to write out."""
        return [self.take(slice(start, start + BATCH)) for start in range(0, len(self) or 1, BATCH)]

    @property
    def antecedents(self) -> Itemsets:
        return self.generators.take(self.left)

    @property
    def consequents(self) -> Itemsets:
        """Empty sets for class rules, whose consequent is no item."""
        taken = self.generators if self.implied is None else self.implied
        left, right = self.left.astype(np.int64), self.right.astype(np.int64)
        return Itemsets(
            *_subtract(self.closed.offsets, self.closed.items, right, taken.offsets, taken.items, left)
        )

    @cached_property
    def counts(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each rule: sup(X ∪ Y), sup(X) and sup(Y)."""
        if self.target is None:
            right = np.concatenate([supports(self.data, batch.consequents) for batch in self.batches()])
        else:
            right = np.full(len(self), self.data.in_class(self.target).sum())
        return self.closed_counts[self.right], self.generator_counts[self.left], right

    def statistics(self) -> pd.DataFrame:
        """The numeric columns of `to_frame`, which are cheap even where the itemsets are not."""
        return rule_statistics(*self.counts, len(self.data))

    def on_front(self) -> np.ndarray:
        """A flag per rule, set where no other is at least as good on support, confidence and lift."""
        both, left, right = self.counts
        return undominated(np.column_stack([both, both / left, lift(both, left, right, len(self.data))]))

    def front(self) -> "Rules":
        return self.take(np.flatnonzero(self.on_front()))

    def to_frame(self) -> pd.DataFrame:
        used, position = np.unique(self.left, return_inverse=True)
        antecedents = pd.Series(self.generators.take(used).named(self.data.items), dtype=object)
        if self.target is None:
            consequents = self.consequents.named(self.data.items)
        else:
            consequents = [frozenset([self.target])] * len(self)
        frame = self.statistics()
        frame.insert(0, "antecedents", antecedents.to_numpy()[position])
        frame.insert(1, "consequents", pd.Series(consequents, dtype=object))
        frame.attrs["complete"] = self.complete
        return frame


@kernel
def _subtract(
    offsets: np.ndarray,
    items: np.ndarray,
    which: np.ndarray,
    taken_offsets: np.ndarray,
    taken_items: np.ndarray,
    taken_which: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Set `which[i]` of the first itemsets less set `taken_which[i]` of the second, for each i."""
    room = 0
    for position in which:
        room += offsets[position + 1] - offsets[position]
    left_offsets = np.zeros(len(which) + 1, np.int64)
    left_items = np.empty(room, np.int32)
    size = 0
    for i in range(len(which)):
        taken, stop = taken_offsets[taken_which[i]], taken_offsets[taken_which[i] + 1]
        for entry in range(offsets[which[i]], offsets[which[i] + 1]):
            while taken < stop and taken_items[taken] < items[entry]:
                taken += 1
            if taken == stop or taken_items[taken] != items[entry]:
                left_items[size] = items[entry]
                size += 1
        left_offsets[i + 1] = size
    return left_offsets, left_items[:size]
