"""Covers as bitarray memory, and the kernel steps that combine them.

Compiled code sees a cover as 64-bit words, with a list of the blocks that are not empty (each
given by its first word). Words outside those blocks are never read, so deep covers are cheap.
"""

from typing import Any

import numpy as np
from bitarray.util import zeros

from miner.engine.compiled import kernel, step
from miner.engine.intrinsics import BLOCK, and_block, block_exceeds
from miner.engine.itemsets import Itemsets

BLOCK_BITS = 64 * BLOCK


def words_for(bits: Any) -> Any:
    """The words that hold this many bits (or each of an array of counts), in whole blocks."""
    return -(-bits // BLOCK_BITS) * BLOCK


def blank_matrix(lines: int, words: int) -> np.ndarray:
    """Zeroed bitarray memory seen as lines of words, starting on a cache line."""
    memory = np.asarray(zeros(64 * (lines * words + BLOCK), "little"), copy=False).view(np.uint64)
    return _aligned(memory, lines, words)


def scratch_matrix(lines: int, words: int) -> np.ndarray:
    """The same, but not zeroed, so that the lines which are never written take no memory."""
    return _aligned(np.empty(lines * words + BLOCK, np.uint64), lines, words)


def _aligned(memory: np.ndarray, lines: int, words: int) -> np.ndarray:
    start = -memory.ctypes.data % 64 // 8
    return memory[start : start + lines * words].reshape(lines, words)


def cover_matrix(columns: Itemsets, items: np.ndarray, bit_of_row: np.ndarray) -> np.ndarray:
    """Line i is the cover of `items[i]`. `bit_of_row` places the rows, and leaves out those at -1."""
    matrix = blank_matrix(len(items), words_for(int(bit_of_row.max()) + 1))
    _set_bits(matrix, columns.offsets, columns.items, items, bit_of_row)
    return matrix


@kernel
def _set_bits(
    matrix: np.ndarray, offsets: np.ndarray, rows: np.ndarray, items: np.ndarray, bit_of_row: np.ndarray
) -> None:
    for line, item in enumerate(items):
        for row in rows[offsets[item] : offsets[item + 1]]:
            bit = bit_of_row[row]
            if bit >= 0:
                matrix[line, bit >> 6] |= np.uint64(1 << (bit & 63))


@step
def intersect(
    cover: np.ndarray, blocks: np.ndarray, line: np.ndarray, result: np.ndarray, result_blocks: np.ndarray
) -> int:
    """Write the rows of `cover` that are in `line`, and return how many blocks they fill."""
    filled = 0
    for start in blocks:
        result_blocks[filled] = start
        filled += and_block(cover, line, result, start)
    return filled


@step
def is_subset(cover: np.ndarray, blocks: np.ndarray, line: np.ndarray) -> bool:
    for start in blocks:  # noqa: SIM110 (numba has no generator expressions)
        if block_exceeds(cover, line, start):
            return False
    return True
