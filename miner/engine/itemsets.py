"""Many itemsets in two flat arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import ArrayLike
from scipy import sparse

from miner.engine.compiled import kernel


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
    def from_pairs(cls, owners: np.ndarray, items: np.ndarray, count: int, width: int) -> "Itemsets":
        """`count` sets over `width` items, where set `owners[i]` holds `items[i]`, in any order."""
        return cls._from_matrix(
            sparse.csr_array((np.ones(len(items), bool), (owners, items)), (count, width))
        )

    @classmethod
    def from_matrices(cls, matrices: Sequence[np.ndarray]) -> "Itemsets":
        """A set for each line of each matrix."""
        lengths = np.repeat([lines.shape[1] for lines in matrices], [len(lines) for lines in matrices])
        return cls.from_lengths(lengths, np.concatenate([np.zeros(0, np.int32), *map(np.ravel, matrices)]))

    @classmethod
    def grouping(cls, keys: np.ndarray, count: int) -> "Itemsets":
        """For each key below `count`, the positions at which it occurs."""
        return cls(np.arange(len(keys) + 1), keys.astype(np.int32)).transposed(count)

    @classmethod
    def _from_matrix(cls, matrix: Any) -> "Itemsets":
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False))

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
        return Itemsets(*_take(self.offsets, self.items, positions.astype(np.int64)))

    def count(self, marked: np.ndarray) -> np.ndarray:
        """How many items of each set are marked; `marked` has a flag per item number."""
        return np.bincount(self.owners[marked[self.items]], minlength=len(self))

    def only(self, marked: np.ndarray) -> "Itemsets":
        """The same sets, cut down to the marked items."""
        return Itemsets.from_lengths(self.count(marked), self.items[marked[self.items]])

    def with_items(self, extra: np.ndarray, width: int) -> "Itemsets":
        """Each set, put in order, with these items added."""
        owners = np.concatenate([self.owners, np.repeat(np.arange(len(self)), len(extra))])
        return Itemsets.from_pairs(
            owners, np.concatenate([self.items, np.tile(extra, len(self))]), len(self), width
        )

    def transposed(self, width: int) -> "Itemsets":
        """For each of `width` items, the positions of the sets that hold it."""
        return Itemsets._from_matrix(self._matrix(width).tocsc())

    def unions(self, parts: "Itemsets", width: int) -> "Itemsets":
        """For each set, the union of the `parts` at its item numbers."""
        return Itemsets._from_matrix((self._matrix(len(parts)) @ parts._matrix(width)).sorted_indices())

    def _matrix(self, width: int) -> Any:
        offsets = self.offsets.astype(np.int32)  # or scipy widens the items to match
        return sparse.csr_array((np.ones(len(self.items), bool), self.items, offsets), (len(self), width))

    def ranks(self) -> np.ndarray:
        """Each set's place in dictionary order. Equal sets share a place."""
        text = self.items.astype(">i4").tobytes()
        keys = [text[start:stop] for start, stop in pairwise((4 * self.offsets).tolist())]
        place = {key: rank for rank, key in enumerate(sorted(set(keys)))}
        return np.array([place[key] for key in keys], np.int64)

    def named(self, names: Sequence[str]) -> pd.Series:
        """A frozenset of names for each set."""
        flat = np.array(names, dtype=object)[self.items].tolist()
        sets = [frozenset(flat[start:stop]) for start, stop in pairwise(self.offsets.tolist())]
        return pd.Series(sets, dtype=object)

    def joined(self, names: Sequence[str], separator: str) -> pd.Series:
        """Each set's names as one text."""
        text = pa.large_string()
        lists = pa.LargeListArray.from_arrays(self.offsets, pa.array(names, text).take(self.items))
        return pd.Series(pc.binary_join(lists, pa.scalar(separator, text)), dtype="str")

    def first(self, most: int) -> "Itemsets":
        """Each set cut to its first items."""
        place = np.arange(len(self.items)) - self.offsets[self.owners]
        return Itemsets.from_lengths(np.minimum(self.lengths, most), self.items[place < most])


@kernel
def _take(offsets: np.ndarray, items: np.ndarray, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ends = np.zeros(len(positions) + 1, np.int64)
    for i, position in enumerate(positions):
        ends[i + 1] = ends[i] + offsets[position + 1] - offsets[position]
    taken = np.empty(ends[-1], np.int32)
    for i, position in enumerate(positions):
        for place in range(ends[i + 1] - ends[i]):
            taken[ends[i] + place] = items[offsets[position] + place]
    return ends, taken
