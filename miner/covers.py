"""Item covers as one bitarray that compiled code reads in place, and supports counted from it."""

from typing import Any

import numpy as np
from bitarray.util import zeros

from miner.compiled import BLOCK, kernel, popcount
from miner.dataset import Dataset
from miner.itemsets import Itemsets

MATRIX_BYTES = 1 << 27  # the most that `supports` holds at once


def words_for(bits: Any) -> Any:
    """The words that hold this many bits (or each of an array of counts), in whole blocks."""
    return -(-bits // (64 * BLOCK)) * BLOCK


def blank_matrix(lines: int, words: int) -> np.ndarray:
    """Zeroed bitarray memory seen as lines of words, starting on a cache line."""
    memory = np.asarray(zeros(64 * (lines * words + BLOCK), "little"), copy=False).view(np.uint64)
    start = -memory.ctypes.data % 64 // 8
    return memory[start : start + lines * words].reshape(lines, words)


def cover_matrix(data: Dataset, items: np.ndarray, bit_of_row: np.ndarray | None = None) -> np.ndarray:
    """Line i is the cover of `items[i]`. `bit_of_row` reorders the rows, and leaves out those at -1."""
    if bit_of_row is None:
        bit_of_row = np.arange(len(data))
    matrix = blank_matrix(len(items), words_for(int(bit_of_row.max()) + 1))
    _set_bits(matrix, data.columns.offsets, data.columns.items, items.astype(np.int64), bit_of_row)
    return matrix


def supports(data: Dataset, itemsets: Itemsets) -> np.ndarray:
    """The number of rows that hold each itemset."""
    used = np.bincount(itemsets.items, minlength=len(data.items)) > 0
    items = np.flatnonzero(used)
    lines = (np.cumsum(used, dtype=np.int32) - 1)[itemsets.items]
    counts = np.where(itemsets.lengths == 0, len(data), 0)
    stripe = max(512, 8 * MATRIX_BYTES // max(1, len(items)))
    for first in range(0, len(data), stripe):
        bit = np.arange(len(data)) - first
        bit[bit >= stripe] = -1
        _add_supports(cover_matrix(data, items, bit), itemsets.offsets, lines, counts)
    return counts


@kernel
def _set_bits(
    matrix: np.ndarray, offsets: np.ndarray, rows: np.ndarray, items: np.ndarray, bit_of_row: np.ndarray
) -> None:
    for line, item in enumerate(items):
        for row in rows[offsets[item] : offsets[item + 1]]:
            bit = bit_of_row[row]
            if bit >= 0:
                matrix[line, bit >> 6] |= np.uint64(1 << (bit & 63))


@kernel
def _add_supports(matrix: np.ndarray, offsets: np.ndarray, lines: np.ndarray, counts: np.ndarray) -> None:
    words = matrix.shape[1]
    cover = np.empty(words, np.uint64)
    for position in range(len(counts)):
        start, stop = offsets[position], offsets[position + 1]
        if start == stop:
            continue
        for word in range(words):
            cover[word] = matrix[lines[start], word]
        for entry in range(start + 1, stop):
            line = lines[entry]
            for word in range(words):
                cover[word] &= matrix[line, word]
        count = 0
        for word in range(words):
            count += popcount(cover[word])
        counts[position] += count
