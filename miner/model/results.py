"""What every result shares: a length, a frame, and a flag that says whether it is whole."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError
from miner.engine.itemsets import Itemsets
from miner.model.dataset import Dataset

Spelling = Callable[[Itemsets, Sequence[str]], pd.Series]
BATCH = 50_000
MOST_FRAME_ITEMS = 100_000_000  # about 5 GB of frozensets


@dataclass(frozen=True, eq=False, repr=False)
class Result(ABC):
    """Results are arrays. Names and statistics are made when a frame is asked for."""

    data: Dataset
    complete: bool  # False after Stop or a time limit
    noun: ClassVar[str]

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def take(self, positions: np.ndarray) -> Self:
        """The lines at these `positions`, in that order."""

    @abstractmethod
    def _frame(self, spell: Spelling) -> pd.DataFrame: ...

    def _item_total(self) -> int:
        """How many items all the itemsets hold together, which decides whether a frame fits in memory."""
        return 0

    def __repr__(self) -> str:
        return f"<{len(self):,} {self.noun}{'' if self.complete else ', incomplete'}>"

    def head(self, most: int) -> Self:
        """The first lines, up to `most` of them."""
        return self.take(np.arange(min(len(self), most)))

    def batches(self) -> Iterator[Self]:
        """The same result in one or more parts, each small enough for a frame."""
        for start in range(0, len(self) or 1, BATCH):
            yield self.take(np.arange(start, min(start + BATCH, len(self))))

    def to_frame(self, spell: Spelling = Itemsets.named) -> pd.DataFrame:
        """The result as a pandas frame. Its `attrs["complete"]` says whether the search ran to its end.

        spell: turns itemsets and the item names into a column. By default they become frozensets of names.
        """
        check_frame_size(len(self), self._item_total(), self.noun)
        frame = self._frame(spell)
        frame.attrs["complete"] = self.complete
        return frame

    def _itemset_frame(self, spell: Spelling, itemsets: Itemsets, counts: np.ndarray) -> pd.DataFrame:
        named = spell(itemsets, self.data.items)
        return pd.DataFrame({"itemsets": named, "count": counts, "support": counts / len(self.data)})


def check_frame_size(lines: int, items: int, noun: str) -> None:
    """Refuse a frame of so many `lines` and `items` if it is too large. The lines are called `noun`."""
    if lines + items > MOST_FRAME_ITEMS:
        raise MinerError(
            f"These {lines:,} {noun} are too many for one frame, which holds up to {MOST_FRAME_ITEMS:,} "
            "items. Go through .batches(), or ask for fewer."
        )
