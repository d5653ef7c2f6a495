"""Many itemsets in two flat arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, eq=False)
class Itemsets:
    """Set i holds the ascending item numbers `items[offsets[i]:offsets[i + 1]]`."""

    offsets: np.ndarray  # int64
    items: np.ndarray  # int32

    @classmethod
    def from_lengths(cls, lengths: ArrayLike, items: ArrayLike) -> "Itemsets":
        offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
        return cls(offsets, np.ascontiguousarray(items, dtype=np.int32))

    @classmethod
    def from_lists(cls, sets: Iterable[Iterable[int]]) -> "Itemsets":
        lists = [sorted(numbers) for numbers in sets]
        return cls.from_lengths([len(numbers) for numbers in lists], list(chain.from_iterable(lists)))

    @classmethod
    def concatenate(cls, parts: Sequence["Itemsets"]) -> "Itemsets":
        if not parts:
            return cls.from_lists([])
        lengths = np.concatenate([part.lengths for part in parts])
        return cls.from_lengths(lengths, np.concatenate([part.items for part in parts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, position: int) -> np.ndarray:
        return self.items[self.offsets[position] : self.offsets[position + 1]]

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def owners(self) -> np.ndarray:
        """For each entry of `items`, the position of its set."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    def take(self, positions: np.ndarray) -> "Itemsets":
        starts = self.offsets[positions]
        lengths = self.offsets[positions + 1] - starts
        shift = np.repeat(starts - (np.cumsum(lengths) - lengths), lengths)
        return Itemsets.from_lengths(lengths, self.items[shift + np.arange(len(shift))])

    def count(self, marked: np.ndarray) -> np.ndarray:
        """How many items of each set are marked; `marked` has a flag per item number."""
        return np.bincount(self.owners[marked[self.items]], minlength=len(self))

    def only(self, marked: np.ndarray) -> "Itemsets":
        """The same sets, cut down to the marked items."""
        return Itemsets.from_lengths(self.count(marked), self.items[marked[self.items]])

    def named(self, names: Sequence[str]) -> list[frozenset[str]]:
        flat = np.array(names, dtype=object)[self.items].tolist()
        return [frozenset(flat[start:stop]) for start, stop in pairwise(self.offsets.tolist())]
