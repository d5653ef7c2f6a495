"""Supports and closures of many itemsets, from the items' covers."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from miner.engine.blocks import BLOCK_BITS, blank_matrix, cover_matrix, intersect, is_subset, words_for
from miner.engine.compiled import grown, kernel, lean_kernel, step, view
from miner.engine.control import EFFORT, Control
from miner.engine.intrinsics import BLOCK, count_common, lowest_bit
from miner.engine.itemsets import Itemsets
from miner.model.dataset import Dataset

MATRIX_BYTES = 1 << 25  # or 8 for each (row, item) pair, if that is more


class Covers(NamedTuple):
    """A dataset for compiled code. The commonest items have a line of bits; the rest get one when needed."""

    matrix: np.ndarray
    line_of: np.ndarray  # per item, or -1
    column_offsets: np.ndarray
    column_rows: np.ndarray
    row_offsets: np.ndarray
    row_items: np.ndarray


class Prefixes(NamedTuple):
    """One thread's covers of the first 0, 1, 2, ... items of the last itemset, for the next to reuse."""

    items: np.ndarray
    covers: np.ndarray
    blocks: np.ndarray
    sizes: np.ndarray  # how many blocks each cover fills
    spare: np.ndarray  # the line of one rare item
    spare_item: np.ndarray


_covers: WeakKeyDictionary[Dataset, Covers] = WeakKeyDictionary()


def covers_of(data: Dataset) -> Covers:
    if data not in _covers:
        lines = max(MATRIX_BYTES, 8 * len(data.rows.items)) // (8 * words_for(len(data)))
        common = data.commonest(lines)
        line_of = np.full(len(data.items), -1)
        line_of[common] = np.arange(len(common))
        columns, rows = data.columns, data.rows
        matrix = cover_matrix(columns, common, np.arange(len(data)))
        _covers[data] = Covers(matrix, line_of, columns.offsets, columns.items, rows.offsets, rows.items)
    return _covers[data]


def new_prefixes(data: Dataset, longest: int) -> Prefixes:
    words = words_for(len(data))
    covers = blank_matrix(longest + 1, words)
    covers[0] = np.frombuffer(data.cover([]).tobytes().ljust(8 * words, b"\0"), np.uint64)
    blocks = np.tile(np.arange(0, words, BLOCK, dtype=np.int32), (longest + 1, 1))
    sizes = np.full(longest + 1, words // BLOCK)
    return Prefixes(np.full(longest + 1, -1), covers, blocks, sizes, blank_matrix(1, words), np.full(1, -1))


def supports(data: Dataset, itemsets: Itemsets) -> np.ndarray:
    """The number of rows that hold each itemset."""
    counts = np.empty(len(itemsets), np.int64)
    prefixes = new_prefixes(data, int(itemsets.lengths.max(initial=0)))
    _count(covers_of(data), prefixes, itemsets.offsets, itemsets.items, counts)
    return counts


def closures(data: Dataset, itemsets: Itemsets, control: Control, most_items: float = np.inf) -> Itemsets:
    """The closure of each itemset, which must occur. Any order of items will do; rarest first is best."""
    covers, longest = covers_of(data), int(itemsets.lengths.max(initial=0))

    def close(prefixes: Prefixes, start: int, stop: int) -> tuple[int, Itemsets, int]:
        offsets, items = _close(covers, prefixes, itemsets.offsets[start : stop + 1], itemsets.items)
        return start + len(offsets) - 1, Itemsets(offsets, items), len(items)

    parts = control.in_slices(len(itemsets), lambda: new_prefixes(data, longest), close, most_items)
    return Itemsets.concatenate(parts)


@view
def line(covers: Covers, prefixes: Prefixes, item: int) -> np.ndarray:
    """The item's cover. A rare item's lasts until the next call."""
    number = covers.line_of[item]
    if number < 0:
        _fill_spare(covers, prefixes, item)
    return (prefixes.spare if number < 0 else covers.matrix)[max(number, 0)]


@step
def _fill_spare(covers: Covers, prefixes: Prefixes, item: int) -> None:
    previous = prefixes.spare_item[0]
    if previous >= 0:
        for row in covers.column_rows[covers.column_offsets[previous] : covers.column_offsets[previous + 1]]:
            prefixes.spare[0, row >> 6] = 0
    for row in covers.column_rows[covers.column_offsets[item] : covers.column_offsets[item + 1]]:
        prefixes.spare[0, row >> 6] |= np.uint64(1 << (row & 63))
    prefixes.spare_item[0] = item


@view
def blocks_at(prefixes: Prefixes, length: int) -> np.ndarray:
    return prefixes.blocks[length, : prefixes.sizes[length]]


@view
def items_of(covers: Covers, row: int) -> np.ndarray:
    return covers.row_items[covers.row_offsets[row] : covers.row_offsets[row + 1]]


@step
def _list_blocks(covers: Covers, item: int, blocks: np.ndarray) -> int:
    """List the blocks that hold a row of the item, and return their number."""
    size = 0
    for row in covers.column_rows[covers.column_offsets[item] : covers.column_offsets[item + 1]]:
        start = row // BLOCK_BITS * BLOCK
        if size == 0 or blocks[size - 1] != start:
            blocks[size] = start
            size += 1
    return size


@step
def seek(covers: Covers, prefixes: Prefixes, itemset: np.ndarray) -> None:
    """Make `prefixes.covers[len(itemset)]` the itemset's cover."""
    for length in range(len(itemset)):
        if prefixes.items[length] != itemset[length]:
            prefixes.items[length], prefixes.items[length + 1] = itemset[length], -1
            blocks = blocks_at(prefixes, length)
            if length == 0 and covers.line_of[itemset[0]] < 0:  # a rare item's few rows tell where to look
                blocks = prefixes.blocks[1, : _list_blocks(covers, itemset[0], prefixes.blocks[1])]
            prefixes.sizes[length + 1] = intersect(
                prefixes.covers[length],
                blocks,
                line(covers, prefixes, itemset[length]),
                prefixes.covers[length + 1],
                prefixes.blocks[length + 1],
            )


@lean_kernel
def _count(
    covers: Covers, prefixes: Prefixes, offsets: np.ndarray, items: np.ndarray, counts: np.ndarray
) -> None:
    for position in range(len(counts)):
        length = offsets[position + 1] - offsets[position]
        seek(covers, prefixes, items[offsets[position] : offsets[position + 1]])
        cover = prefixes.covers[length]
        counts[position] = count_common(cover, cover, blocks_at(prefixes, length))


@kernel
def _close(covers: Covers, prefixes: Prefixes, offsets: np.ndarray, items: np.ndarray) -> tuple:
    """The closures of as many itemsets as one effort allows."""
    ends = np.zeros(min(len(offsets), EFFORT // 64), np.int64)
    closed = np.empty(4 * len(ends), np.int32)
    effort, done = EFFORT, 0
    while done + 1 < len(ends) and effort > 0:
        if ends[done] + len(covers.line_of) > len(closed):
            closed = grown(closed, ends[done] + len(covers.line_of))
        size, spent = _close_one(covers, prefixes, offsets, items, done, closed, ends[done])
        done, effort = done + 1, effort - spent
        ends[done] = size
    return ends[: done + 1], closed[: ends[done]].copy()


@step
def _close_one(
    covers: Covers,
    prefixes: Prefixes,
    offsets: np.ndarray,
    items: np.ndarray,
    position: int,
    closed: np.ndarray,
    size: int,
) -> tuple[int, int]:
    """A closure lies within any one of its rows, so only the first row's items are tried."""
    length = offsets[position + 1] - offsets[position]
    seek(covers, prefixes, items[offsets[position] : offsets[position + 1]])
    cover, blocks = prefixes.covers[length], blocks_at(prefixes, length)
    count = count_common(cover, cover, blocks)
    word = blocks[0]
    while not cover[word]:
        word += 1
    first_row = items_of(covers, 64 * word + lowest_bit(cover[word]))
    for item in first_row:
        if covers.column_offsets[item + 1] - covers.column_offsets[item] >= count:
            closed[size] = item
            size += is_subset(cover, blocks, line(covers, prefixes, item))
    return size, 4 * len(first_row) + (length + 2) * len(blocks)
