"""Prince's first step: the frequent generators and their negative border, level by level.

A candidate joins two generators that differ in their last item. It is counted only if all its other
immediate subsets are generators too, and is one itself if it is rarer than each of them.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from miner.engine.compiled import find_sorted, grown, kernel, step
from miner.engine.control import EFFORT, Control, TooLarge
from miner.engine.intrinsics import BLOCK, count_common, lowest_bit
from miner.engine.itemsets import Itemsets
from miner.lattice.scopes import Scope, Scopes, find_scope, is_in_scope, new_scope, scopes_of
from miner.model.covers import Covers, Prefixes, blocks_at, covers_of, items_of, line, new_prefixes, seek
from miner.model.dataset import Dataset


class Level(NamedTuple):
    """The itemsets of one length. Items go rarest first, and the itemsets in dictionary order by that."""

    items: np.ndarray  # [itemset, place]
    subsets: np.ndarray  # [itemset, place]: the itemset without that item, as a position in the level below
    counts: np.ndarray


class _Join(NamedTuple):
    level: Level
    last: np.ndarray  # per generator, the rank of its last item
    children: np.ndarray  # per generator of the level below, where those that extend it begin
    rank: np.ndarray  # per item
    scopes: Scopes
    scoped: bool
    min_support: int
    border: bool
    row_length: float


class _Scratch(NamedTuple):
    prefixes: Prefixes
    tally: np.ndarray  # per item
    cursors: np.ndarray  # per place in the itemset
    scope: Scope
    siblings: np.ndarray  # the generators to join one with


def generator_levels(
    data: Dataset,
    min_support: int,
    control: Control,
    most: int,
    *,
    scopes: Scopes | None = None,
    border: bool = False,
) -> Iterator[Level]:
    """The non-empty frequent generators of length 1, 2, ...; `TooLarge` once they number over `most`.

    With `border`, a level also holds its part of the negative border. With `scopes`, generators are kept
    to subsets of those itemsets.
    """
    scoped = scopes is not None
    scopes = scopes or scopes_of(Itemsets.from_lists([]), len(data.items))
    order = np.argsort(data.counts, kind="stable").astype(np.int32)
    rank = np.argsort(order).astype(np.int32)
    wanted = (data.counts < len(data)) & (border | (data.counts >= min_support))
    if scoped:
        wanted &= np.diff(scopes.offsets) > 0
    singles = order[wanted[order]]
    level = Level(singles.reshape(-1, 1), np.zeros((len(singles), 1), np.int32), data.counts[singles])
    below = 1
    lengths = data.rows.lengths
    row_length = float(lengths @ lengths / max(1, lengths.sum()))  # of the row that a random pair is in
    while len(level.counts):
        most -= len(level.counts)
        if most < 0:
            raise TooLarge
        yield level
        if border:
            level = Level(*(array[level.counts >= min_support] for array in level))
        children = np.concatenate([[0], np.bincount(level.subsets[:, -1], minlength=below).cumsum()])
        last = rank[level.items[:, -1]]
        join = _Join(level, last, children, rank, scopes, scoped, min_support, border, row_length)
        below, level = len(level.counts), _next_level(data, join, control, most)


def _next_level(data: Dataset, join: _Join, control: Control, most: int) -> Level:
    covers, length = covers_of(data), join.level.items.shape[1]

    def new_scratch() -> _Scratch:
        tally, cursors = np.zeros(len(data.items), np.int64), np.zeros(length, np.int64)
        siblings = np.zeros(len(data.items), np.int64)
        return _Scratch(new_prefixes(data, length), tally, cursors, new_scope(join.scopes), siblings)

    def extend(scratch: _Scratch, start: int, stop: int) -> tuple[int, np.ndarray, int]:
        reached, records = _extend(covers, join, scratch, start, stop)
        return reached, records, len(records) // (length + 2)

    parts = control.in_slices(len(join.last), new_scratch, extend, most)
    records = np.concatenate([np.zeros(0, np.int32), *parts]).reshape(-1, length + 2)
    subsets = np.ascontiguousarray(records[:, :-1])
    # The last two subsets are the generators that were joined.
    items = np.column_stack([join.level.items[subsets[:, -1]], join.level.items[subsets[:, -2], -1]])
    return Level(items, subsets, records[:, -1].astype(np.int64))


@kernel
def _extend(covers: Covers, join: _Join, scratch: _Scratch, start: int, stop: int) -> tuple[int, np.ndarray]:
    """Extend generators until the effort is spent. Each new itemset is recorded as its subsets and count."""
    width = join.level.items.shape[1] + 2
    records = np.empty(1024, np.int32)
    size, effort = 0, EFFORT
    while start < stop and effort > 0:
        end = join.children[join.level.subsets[start, -1] + 1]
        if size + (end - start) * width > len(records):
            records = grown(records, size + (end - start) * width)
        size, spent = _extend_one(covers, join, scratch, start, end, records, size)
        start, effort = start + 1, effort - spent
    return start, records[:size].copy()


@step
def _extend_one(
    covers: Covers, join: _Join, scratch: _Scratch, first: int, end: int, records: np.ndarray, size: int
) -> tuple[int, int]:
    """Join generator `first` with each after it up to `end`. Returns the new size and the effort spent."""
    level, prefixes, siblings = join.level, scratch.prefixes, end - first - 1
    has_rows_to_lose = join.border or level.counts[first] > join.min_support
    if siblings == 0 or not has_rows_to_lose:
        return size, 4
    itemset = level.items[first]
    length = len(itemset)
    seek(covers, prefixes, itemset)
    cover, blocks = prefixes.covers[length], blocks_at(prefixes, length)
    scope_size = find_scope(join.scopes, itemset, scratch.scope) if join.scoped else 0
    for place in range(length - 1):
        scratch.cursors[place] = join.children[level.subsets[first, place]]

    # With few rows and many siblings, one pass over the rows beats a pass over the bits for each sibling.
    # With very few, it pays to list the siblings that those rows hold, and never look at the others.
    by_rows = int(level.counts[first] * (join.row_length + 8))
    listed = by_rows * by_rows < siblings * 8 and not join.border
    if listed:
        siblings = _list_siblings(covers, join, cover, blocks, first + 1, end, scratch.siblings)
    by_bits = siblings * (len(blocks) + 4)
    tallied = by_rows < by_bits and not listed
    if tallied:
        for second in range(first + 1, end):
            scratch.tally[level.items[second, -1]] = 0
        _tally_rows(covers, cover, blocks, scratch.tally)

    for turn in range(siblings):
        second = scratch.siblings[turn] if listed else first + 1 + turn
        item = level.items[second, -1]
        if tallied and scratch.tally[item] < join.min_support and not join.border:
            continue
        if join.scoped and not is_in_scope(join.scopes, scratch.scope, scope_size, item):
            continue
        rarest = _rarest_subset(join, scratch.cursors, first, second)
        if rarest == 0:
            continue
        count = scratch.tally[item]
        if not tallied:
            count = count_common(cover, line(covers, prefixes, item), blocks)
        if count < rarest and (join.border or count >= join.min_support):
            for place in range(length - 1):
                records[size + place] = scratch.cursors[place]
            records[size + length - 1], records[size + length] = second, first
            records[size + length + 1] = count
            size += length + 2
    return size, min(by_rows, by_bits) + length * (siblings + len(blocks))


@step
def _rarest_subset(join: _Join, cursors: np.ndarray, first: int, second: int) -> int:
    """The least support among the candidate's immediate subsets, or 0 if one is no frequent generator.

    Siblings come in order, so each cursor only moves forward, and ends on its subset.
    """
    level, last = join.level, join.last[second]
    rarest = min(level.counts[first], level.counts[second])
    for place in range(len(cursors) - 1):
        cursor, end = cursors[place], join.children[level.subsets[first, place] + 1]
        while cursor < end and join.last[cursor] < last:
            cursor += 1 + 7 * (cursor + 8 < end and join.last[cursor + 8] <= last)
        cursors[place] = cursor
        if cursor == end or join.last[cursor] != last:
            return 0
        rarest = min(rarest, level.counts[cursor])
    return rarest


@step
def _list_siblings(
    covers: Covers,
    join: _Join,
    cover: np.ndarray,
    blocks: np.ndarray,
    start: int,
    stop: int,
    into: np.ndarray,
) -> int:
    """List in order the generators from `start` to `stop` whose last item is in a row of the cover."""
    size = 0
    for block in blocks:
        for word in range(block, block + BLOCK):
            bits = cover[word]
            while bits:
                for item in items_of(covers, 64 * word + lowest_bit(bits)):
                    sibling = find_sorted(join.last, start, stop, join.rank[item])
                    if sibling < 0 or find_sorted(into, 0, size, sibling) >= 0:
                        continue
                    place, size = size, size + 1
                    while place > 0 and into[place - 1] > sibling:
                        into[place], place = into[place - 1], place - 1
                    into[place] = sibling
                bits &= bits - np.uint64(1)
    return size


@step
def _tally_rows(covers: Covers, cover: np.ndarray, blocks: np.ndarray, tally: np.ndarray) -> None:
    for start in blocks:
        for word in range(start, start + BLOCK):
            bits = cover[word]
            while bits:
                for item in items_of(covers, 64 * word + lowest_bit(bits)):
                    tally[np.uint32(item)] += 1
                bits &= bits - np.uint64(1)
