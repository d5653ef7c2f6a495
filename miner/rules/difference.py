"""The result of a comparison."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from miner.engine.itemsets import Itemsets
from miner.model.dataset import Dataset
from miner.model.results import Result, Spelling


@dataclass(frozen=True, eq=False, repr=False)
class Differences(Result):
    """Lines that were each tested for a difference. `data` is side a, with the items of both sides."""

    table: pd.DataFrame  # the numeric columns of the frame
    items: np.ndarray  # the item numbers of each line

    def __len__(self) -> int:
        return len(self.table)

    def take(self, positions: np.ndarray) -> Self:
        """The lines at these `positions`, in that order."""
        table = self.table.take(positions).reset_index(drop=True)
        return replace(self, table=table, items=self.items[positions])

    def statistics(self) -> pd.DataFrame:
        """The numeric columns of `to_frame`."""
        return self.table.copy(deep=False)

    def real(self) -> Self:
        """The lines whose difference beats chance."""
        return self.take(np.flatnonzero(self.table["differs"]))


class ItemDifferences(Differences):
    """A line per item: the share of each side's rows that hold it."""

    noun = "items"

    def _frame(self, spell: Spelling) -> pd.DataFrame:
        names = self.data.item_table.index[self.items[:, 0]]
        labels = {"label": [self.data.label(name) for name in names]} if self.data.labels else {}
        return pd.DataFrame({"item": names, **labels}).join(self.table)


class RuleDifferences(Differences):
    """A line per rule with one condition: how often it comes true on each side."""

    noun = "rules"

    def _frame(self, spell: Spelling) -> pd.DataFrame:
        sides = (spell(Itemsets.from_matrices([self.items[:, [side]]]), self.data.items) for side in (0, 1))
        return pd.DataFrame(dict(zip(("antecedents", "consequents"), sides, strict=True))).join(self.table)


@dataclass(frozen=True, eq=False)
class Difference:
    """The result of `compare`. Both tables come in the order of `p_adjusted`.

    a, b: the two sides, without the columns that could not be compared.
    items: a line per item, with the share of each side's rows that hold it.
    rules: a line per rule with one condition, with its confidence on each side.
    notes: what was left out, and what casts doubt on the comparison.
    """

    a: Dataset
    b: Dataset
    items: ItemDifferences
    rules: RuleDifferences
    notes: tuple[str, ...]

    @property
    def complete(self) -> bool:
        """False after Stop or a time limit, when some rules are missing. The items are always whole."""
        return self.rules.complete
