"""The data as index arrays in the search's own numbering, and lists of items with their supports."""

from typing import Any, NamedTuple

import numpy as np

from miner.engine.compiled import step, view
from miner.engine.intrinsics import part, prefetch
from miner.sky.scoring import INSIDE, NO_CLASS, OUTSIDE

# An item beside a pattern, and the pattern's rows that hold it: all, in the target class, in the others.
ENTRY = np.dtype([("item", np.int32), ("count", np.int32), ("inside", np.int32), ("outside", np.int32)])
SHORT_LIST = 64  # up to this length an insertion sort is quickest, the more so as most are nearly in order
AHEAD = 8  # rows are fetched from memory this many turns before they are read


class Indexes(NamedTuple):
    column_offsets: np.ndarray
    column_rows: np.ndarray
    row_offsets: np.ndarray
    row_items: np.ndarray
    row_kind: np.ndarray


class Counter(NamedTuple):
    """One thread's scratch for counting and sorting items."""

    counts: np.ndarray  # [kind of row, item]; zero between uses
    met: np.ndarray
    spare: np.ndarray  # room for an ENTRY per item
    starts: np.ndarray  # for each value of a byte, where its entries go


def new_counter(items: int) -> Counter:
    counts, met = np.zeros((3, items), np.int32), np.zeros(3 * items + 1, np.int32)
    return Counter(counts, met, np.zeros(items, ENTRY), np.zeros(256, np.int32))


@view
def rows_of(indexes: Indexes, item: int) -> np.ndarray:
    start = indexes.column_offsets[item]
    return part(indexes.column_rows, start, indexes.column_offsets[item + 1] - start)


@view
def items_of(indexes: Indexes, row: int) -> np.ndarray:
    start = indexes.row_offsets[row]
    return part(indexes.row_items, start, indexes.row_offsets[row + 1] - start)


@step
def count_earlier_items(
    indexes: Indexes, rows: np.ndarray, before: int, least: int, counter: Counter, entries: np.ndarray
) -> int:
    """List the items numbered below `before` that at least `least` of these rows hold. Returns how many."""
    met = 0
    for position in range(len(rows)):
        prefetch(indexes.row_offsets, rows[min(position + 2 * AHEAD, len(rows) - 1)])
        coming = rows[min(position + AHEAD, len(rows) - 1)]
        prefetch(indexes.row_items, indexes.row_offsets[coming])
        prefetch(indexes.row_kind, coming)
        counts = counter.counts[indexes.row_kind[rows[position]]]
        for item in items_of(indexes, rows[position]):
            if item >= before:
                break
            counter.met[np.uint32(met)] = item
            met += counts[np.uint32(item)] == 0
            counts[np.uint32(item)] += 1

    kept, counts = 0, counter.counts
    for position in range(met):  # an item may be listed for each kind of row, but counts once
        number, entry = np.uint32(counter.met[position]), entries[np.uint32(kept)]
        entry.item, entry.inside, entry.outside = number, counts[INSIDE, number], counts[OUTSIDE, number]
        entry.count = entry.inside + entry.outside + counts[NO_CLASS, number]
        counts[INSIDE, number] = counts[OUTSIDE, number] = counts[NO_CLASS, number] = 0
        kept += entry.count >= least
    return kept


@step
def sort_entries(entries: np.ndarray, counter: Counter) -> None:
    """Most frequent first, and of those that tie, the later item first."""
    if len(entries) > SHORT_LIST:
        _sort_by_bytes(entries, counter.spare, counter.starts)
        return
    for position in range(1, len(entries)):
        counter.spare[0], place = entries[np.uint64(position)], position
        key = _sort_key(counter.spare[0])
        while place > 0 and _sort_key(entries[np.uint64(place - 1)]) < key:
            entries[np.uint64(place)] = entries[np.uint64(place - 1)]
            place -= 1
        entries[np.uint64(place)] = counter.spare[0]


@step
def _sort_by_bytes(entries: np.ndarray, spare: np.ndarray, starts: np.ndarray) -> None:
    """A radix sort, from the key's lowest byte up. It passes over the bytes in which no two keys differ."""
    differing = 0
    for position in range(len(entries)):
        differing |= _sort_key(entries[position]) ^ _sort_key(entries[0])
    for shift in range(0, 64, 8):
        if differing >> shift & 255 == 0:
            continue
        for byte in range(256):
            starts[byte] = 0
        for position in range(len(entries)):
            spare[position] = entries[position]
            starts[_sort_key(entries[position]) >> shift & 255] += 1
        end = len(entries)
        for byte in range(256):
            end = starts[byte] = end - starts[byte]
        for position in range(len(entries)):
            byte = _sort_key(spare[position]) >> shift & 255
            entries[np.uint32(starts[byte])] = spare[position]
            starts[byte] += 1


@step
def _sort_key(entry: Any) -> int:
    return entry.count << 32 | entry.item
