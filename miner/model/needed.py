"""The items that an itemset needs to single out its rows. Only these count in the correction for chance.

They are picked one by one, each time the item that leaves the fewest rows, until the rest change nothing.
"""

from typing import NamedTuple

import numpy as np

from miner.engine.checks import Names
from miner.engine.compiled import lean_kernel, step
from miner.engine.intrinsics import count_common
from miner.engine.itemsets import Itemsets
from miner.model.covers import Covers, Prefixes, blocks_at, covers_of, line, new_prefixes, seek
from miner.model.dataset import Dataset

MEMO_LINES = 8  # few itemsets need more picks than this, and later picks share these lines


class _Memo(NamedTuple):
    """Neighbouring itemsets mostly start with the same picks, so what each item leaves is remembered."""

    picks: np.ndarray
    stamps: np.ndarray  # per number of picks, a number that changes when those picks do
    rows_left: np.ndarray  # [number of picks % MEMO_LINES, item]
    stamped: np.ndarray  # the stamp for which each entry of `rows_left` holds


def supports_and_needs(data: Dataset, itemsets: Itemsets) -> tuple[np.ndarray, np.ndarray]:
    """For each of the `itemsets`, its support in `data` and how many of its items it needs.

    >>> data = Dataset.from_transactions(["abc", "ab", "bc", "c"])
    >>> [found.tolist() for found in supports_and_needs(data, Itemsets.from_lists([[0, 1], [0, 1, 2]]))]
    [[2, 1], [1, 2]]
    """
    lengths = itemsets.lengths
    if (lengths == 1).all():
        return data.counts[itemsets.items], lengths
    counts, needs, _ = _pick_all(data, itemsets)
    return counts, needs


def needed_items(data: Dataset, items: Names) -> list[str]:
    """The picks among these `items`, in order: a few that the same rows of `data` hold as hold them all.

    >>> needed_items(Dataset.from_transactions(["abc", "ab", "bc", "c"]), ["a", "b", "c"])
    ['a', 'c']
    """
    _, needs, picks = _pick_all(data, Itemsets.from_lists([data.numbers(items).tolist()]))
    return [data.items[item] for item in picks[: needs[0]]]


def _pick_all(data: Dataset, itemsets: Itemsets) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each itemset's support and number of picks, and an array that starts with the last one's picks."""
    longest = int(itemsets.lengths.max())
    counts, needs = np.full(len(itemsets), len(data)), np.zeros(len(itemsets), np.int64)
    memo = _Memo(
        np.zeros(longest, np.int32),
        np.zeros(longest + 1, np.int64),
        np.zeros((MEMO_LINES, len(data.items)), np.int64),
        np.zeros((MEMO_LINES, len(data.items)), np.int64),
    )
    prefixes = new_prefixes(data, longest)
    _pick(covers_of(data), prefixes, memo, itemsets.offsets, itemsets.items, counts, needs)
    return counts, needs, memo.picks


@step
def _rows_left(covers: Covers, prefixes: Prefixes, memo: _Memo, picked: int, item: int) -> int:
    if picked == 0:
        return covers.column_offsets[item + 1] - covers.column_offsets[item]
    slot = picked % MEMO_LINES
    if memo.stamped[slot, item] != memo.stamps[picked]:
        memo.stamped[slot, item] = memo.stamps[picked]
        memo.rows_left[slot, item] = count_common(
            prefixes.covers[picked], line(covers, prefixes, item), blocks_at(prefixes, picked)
        )
    return memo.rows_left[slot, item]


@lean_kernel
def _pick(
    covers: Covers,
    prefixes: Prefixes,
    memo: _Memo,
    offsets: np.ndarray,
    items: np.ndarray,
    counts: np.ndarray,
    needs: np.ndarray,
) -> None:
    stamp = 0
    for position in range(len(counts)):
        itemset = items[offsets[position] : offsets[position + 1]]
        for picked in range(len(itemset)):
            pick, fewest = -1, counts[position] + (picked == 0)  # even an item of every row is one pick
            for item in itemset:
                left = _rows_left(covers, prefixes, memo, picked, item)
                if left < fewest:
                    pick, fewest = item, left
            if pick < 0:
                break
            counts[position], needs[position], memo.picks[picked] = fewest, picked + 1, pick
            if picked + 1 < len(itemset) and prefixes.items[picked] != pick:
                stamp += 1
                memo.stamps[picked + 1] = stamp
                seek(covers, prefixes, memo.picks[: picked + 1])
