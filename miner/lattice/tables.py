"""The lattice's generators, classes, edges and border as results."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from miner.engine.itemsets import Itemsets
from miner.lattice.structure import Structure
from miner.model.results import Result, Spelling


@dataclass(frozen=True, eq=False, repr=False)
class ItemsetTable(Result):
    """Itemsets with their supports: the generators, or the negative border."""

    itemsets: Itemsets
    counts: np.ndarray
    noun = "itemsets"

    def __len__(self) -> int:
        return len(self.counts)

    def take(self, positions: np.ndarray) -> "ItemsetTable":
        return replace(self, itemsets=self.itemsets.take(positions), counts=self.counts[positions])

    def _item_total(self) -> int:
        return len(self.itemsets.items)

    def _frame(self, spell: Spelling) -> pd.DataFrame:
        return self._itemset_frame(spell, self.itemsets, self.counts)


@dataclass(frozen=True, eq=False, repr=False)
class ClassTable(Result):
    """The classes at these `positions` of a lattice."""

    structure: Structure
    positions: np.ndarray
    noun = "classes"

    def __len__(self) -> int:
        return len(self.positions)

    def take(self, positions: np.ndarray) -> "ClassTable":
        return replace(self, positions=self.positions[positions])

    def _item_total(self) -> int:
        return int(self.structure.classes.closed.lengths[self.positions].sum())

    def _frame(self, spell: Spelling) -> pd.DataFrame:
        classes = self.structure.classes
        frame = self._itemset_frame(
            spell, classes.closed.take(self.positions), classes.counts[self.positions]
        )
        members = classes.members.take(self.positions)
        named = spell(self.structure.generators.take(members.items), self.data.items).tolist()
        lists = [named[start:stop] for start, stop in pairwise(members.offsets.tolist())]
        frame.insert(1, "generators", pd.Series(lists, dtype=object))
        return frame


@dataclass(frozen=True, eq=False, repr=False)
class EdgeTable(Result):
    """Edges, each from the class at position `lower` to that at `upper`."""

    class_counts: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    noun = "edges"

    def __len__(self) -> int:
        return len(self.lower)

    def take(self, positions: np.ndarray) -> "EdgeTable":
        return replace(self, lower=self.lower[positions], upper=self.upper[positions])

    def _frame(self, spell: Spelling) -> pd.DataFrame:
        confidence = self.class_counts[self.upper] / self.class_counts[self.lower]
        return pd.DataFrame({"lower": self.lower, "upper": self.upper, "confidence": confidence})
