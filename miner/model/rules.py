"""Rules as a result: each joins a generator to a closed itemset."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from miner.engine.compiled import kernel
from miner.engine.itemsets import Itemsets
from miner.engine.pareto import undominated
from miner.model.covers import supports
from miner.model.results import Result, Spelling
from miner.model.statistics import lift, rule_statistics


@dataclass(frozen=True, eq=False, repr=False)
class Rules(Result):
    """Rule i is X ⇒ Z ∖ X, for X = `generators[left[i]]` and Z = `closed[right[i]]`.

    With an ontology, the consequent also loses the ancestors of X's terms.
    """

    generators: Itemsets
    generator_counts: np.ndarray
    closed: Itemsets
    closed_counts: np.ndarray
    left: np.ndarray
    right: np.ndarray
    target: str | None = None  # for class rules, the class that stands as every consequent
    noun = "rules"

    def __len__(self) -> int:
        return len(self.left)

    def take(self, positions: np.ndarray) -> "Rules":
        part = replace(self, left=self.left[positions], right=self.right[positions])
        if "consequent_counts" in vars(self):
            vars(part)["consequent_counts"] = self.consequent_counts[positions]
        return part

    @property
    def antecedents(self) -> Itemsets:
        return self.generators.take(self.left)

    @property
    def consequents(self) -> Itemsets:
        """Empty sets for class rules, whose consequent is no item."""
        stated, closed = self.data.with_ancestors(self.antecedents), self.closed.take(self.right)
        return Itemsets(*_subtract(closed.offsets, closed.items, stated.offsets, stated.items))

    def marked_per_side(self, marked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How many marked items each antecedent and each consequent holds, without writing them out."""
        stated = self.data.with_ancestors(self.generators).count(marked)[self.left]
        right = np.maximum(0, self.closed.count(marked)[self.right] - stated)
        return self.generators.count(marked)[self.left], right

    @property
    def counts(self) -> np.ndarray:
        return self.closed_counts[self.right]

    @property
    def antecedent_counts(self) -> np.ndarray:
        return self.generator_counts[self.left]

    @cached_property
    def consequent_counts(self) -> np.ndarray:
        if self.target is not None:
            return np.full(len(self), self.data.in_class(self.target).sum())
        return np.concatenate([supports(self.data, batch.consequents) for batch in self.batches()])

    def statistics(self) -> pd.DataFrame:
        """The numeric columns of `to_frame`, which are cheap even where the itemsets are not."""
        return rule_statistics(self.counts, self.antecedent_counts, self.consequent_counts, len(self.data))

    def points(self, optimistic: bool = False) -> np.ndarray:
        """Each rule's count, confidence and lift. `optimistic` gives a ceiling on the lift, at no cost."""
        both, left = self.counts, self.antecedent_counts
        right = both if optimistic else self.consequent_counts
        return np.column_stack([both, both / left, lift(both, left, right, len(self.data))])

    def front(self) -> "Rules":
        """The rules that no other dominates on support, confidence and lift."""
        return self.take(np.flatnonzero(undominated(self.points())))

    def _item_total(self) -> int:
        return int((self.closed.offsets[self.right + 1] - self.closed.offsets[self.right]).sum())

    def _frame(self, spell: Spelling) -> pd.DataFrame:
        frame = self.statistics()
        frame.insert(0, "antecedents", self.spell_antecedents(spell))
        frame.insert(1, "consequents", self.spell_consequents(spell))
        return frame

    def spell_antecedents(self, spell: Spelling) -> pd.Series:
        used, position = np.unique(self.left, return_inverse=True)
        return spell(self.generators.take(used), self.data.items).take(position).reset_index(drop=True)

    def spell_consequents(self, spell: Spelling) -> pd.Series:
        if self.target is None:
            return spell(self.consequents, self.data.items)
        return spell(Itemsets.from_matrices([np.zeros((len(self), 1), np.int32)]), [self.target])


@kernel
def _subtract(
    offsets: np.ndarray, items: np.ndarray, other_offsets: np.ndarray, other_items: np.ndarray
) -> tuple:
    """Each of the first itemsets less its counterpart among the second."""
    ends, left = np.zeros(len(offsets), np.int64), np.empty(len(items), np.int32)
    size = 0
    for position in range(len(offsets) - 1):
        other, stop = other_offsets[position], other_offsets[position + 1]
        for entry in range(offsets[position], offsets[position + 1]):
            while other < stop and other_items[other] < items[entry]:
                other += 1
            if other == stop or other_items[other] != items[entry]:
                left[size] = items[entry]
                size += 1
        ends[position + 1] = size
    return ends, left[:size]
