"""Rules with one condition: one sparse pass counts each item against all that share a row with it."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from miner.engine.compiled import lean_kernel, step
from miner.engine.control import EFFORT
from miner.engine.itemsets import Itemsets
from miner.model.chance import ROUNDING
from miner.model.fisher import is_unlikely, log_probability, log_upper_tail
from miner.rules.significant.space import Space, Tests, can_grow, holds_required

# A kernel writes a line of these for each rule that it finds, and for each that may grow into one.
PARENT, ITEM, COUNT, ANTECEDENT_COUNT, IS_RULE, GROWS = range(6)
LINES_PER_SLICE = 1 << 16


def new_lines(items: int) -> np.ndarray:
    """Room for a slice's lines. A kernel pauses while there is still room for one line per item."""
    return np.empty((LINES_PER_SLICE + items, GROWS + 1), np.int32)


class _Pairing(NamedTuple):
    anchors: np.ndarray  # the items whose pairs are wanted
    allowed: np.ndarray  # per item, whether it may be the other of a pair
    commonest: np.ndarray  # with `avoid`, the items by falling support
    attributes: np.ndarray  # with `avoid`, a number per item that values of one table column share, or -1
    avoid: bool
    counts: np.ndarray
    column_offsets: np.ndarray
    column_rows: np.ndarray
    row_offsets: np.ndarray
    row_items: np.ndarray
    relative_offsets: np.ndarray
    relatives: np.ndarray


class _Scratch(NamedTuple):
    tally: np.ndarray  # per item, the rows that it shares with the anchor
    met: np.ndarray  # the items whose tally is not 0
    relative_of: np.ndarray  # per item, the last anchor that it was a relative of
    strongest: np.ndarray  # the least log p-values of the anchor so far; empty if all pairs are wanted
    lines: np.ndarray


class PairSearch:
    """Finds the pairs that beat chance, anchor by anchor. The test is the same for either direction.

    anchors, others: a flag per item, for each end of a pair.
    top: if given, pairs that are known not to be among an anchor's strongest so many are left out.
    avoid: look for pairs that meet too seldom.
    """

    def __init__(
        self, space: Space, anchors: np.ndarray, others: np.ndarray, top: int = 0, avoid: bool = False
    ) -> None:
        data = space.searched
        self.anchors = np.flatnonzero(anchors).astype(np.int32)
        self._top = top if top < len(others) else 0
        attributes = np.full(len(others), -1)
        if avoid and data.roles.attribute is not None:
            attributes = pd.factorize(data.item_table[data.roles.attribute])[0].astype(np.int64)
        commonest = data.commonest(len(others) if avoid else 0).astype(np.int32)
        lists = (array for sets in (data.columns, data.rows, space.relatives()) for array in _arrays(sets))
        self._pairing = _Pairing(self.anchors, others, commonest, attributes, avoid, data.counts, *lists)

    def new_scratch(self) -> _Scratch:
        items = len(self._pairing.counts)
        tally, met = np.zeros(items, np.int32), np.zeros(items + 1, np.int32)
        return _Scratch(tally, met, np.full(items, -1, np.int32), np.zeros(self._top), new_lines(items))

    def __len__(self) -> int:
        return len(self.anchors)

    def run(self, tests: Tests, scratch: _Scratch, start: int, stop: int) -> tuple[int, np.ndarray]:
        """Work on these anchors for a moment. Return the one reached, and lines whose PARENT is an anchor."""
        reached, size = _find_pairs(self._pairing, tests, scratch, start, stop)
        return reached, scratch.lines[:size].copy()


def _arrays(itemsets: Itemsets) -> tuple[np.ndarray, np.ndarray]:
    return itemsets.offsets, itemsets.items


@step
def _tally(pairing: _Pairing, scratch: _Scratch, anchor: int) -> tuple[int, int]:
    """Count the anchor's rows by item. Return how many items it met, and the effort."""
    met = effort = 0
    for row in pairing.column_rows[pairing.column_offsets[anchor] : pairing.column_offsets[anchor + 1]]:
        items = pairing.row_items[pairing.row_offsets[row] : pairing.row_offsets[row + 1]]
        effort += len(items)
        for item in items:
            place = np.uint32(item)  # numba checks a signed index for wrapping around
            scratch.met[np.uint64(met)] = item
            met += scratch.tally[place] == 0
            scratch.tally[place] += 1
    return met, effort


@step
def _could_be_avoided(pairing: _Pairing, tests: Tests, anchor: int) -> int:
    """How many of the commonest items are so common that it would be unlikely never to meet them."""
    own = pairing.counts[anchor]
    for place in range(len(pairing.commonest)):
        count = pairing.counts[pairing.commonest[place]]
        must_meet = own + count > tests.rows
        if not must_meet and log_probability(tests.factorials, 0, count, own, tests.rows) > tests.rule_limit:
            return place
    return len(pairing.commonest)


@step
def _keep_strongest(strongest: np.ndarray, log_p: float) -> float:
    """Put a value in place of the largest, which is kept first, and return the new largest."""
    strongest[0] = log_p
    for place in range(1, len(strongest)):
        if strongest[place] > strongest[0]:
            strongest[0], strongest[place] = strongest[place], strongest[0]
    return strongest[0]


@lean_kernel
def _find_pairs(pairing: _Pairing, tests: Tests, scratch: _Scratch, start: int, stop: int) -> tuple[int, int]:
    factorials, rows, lines = tests.factorials, tests.rows, scratch.lines
    size = effort = 0
    while start < stop and effort < EFFORT and size < LINES_PER_SLICE:
        anchor = pairing.anchors[start]
        own, limit = pairing.counts[anchor], tests.rule_limit
        met, spent = _tally(pairing, scratch, anchor)
        first, end = pairing.relative_offsets[anchor], pairing.relative_offsets[anchor + 1]
        for item in pairing.relatives[first:end]:
            scratch.relative_of[item] = anchor
        for place in range(len(scratch.strongest)):
            scratch.strongest[place] = limit
        others = scratch.met[:met]
        if pairing.avoid:
            others = pairing.commonest[: _could_be_avoided(pairing, tests, anchor)]
        # Meeting the anchor too seldom is tested as meeting its absence too often.
        right = rows - own if pairing.avoid else own
        for item in others:
            count, left = scratch.tally[item], pairing.counts[item]
            both = left - count if pairing.avoid else count
            is_rule = is_unlikely(factorials, both, left, right, rows, limit)
            grows = tests.longer_limit > -np.inf and can_grow(
                tests, both, left, own, rows - own - left + both
            )
            if not (is_rule or grows) or not pairing.allowed[item] or scratch.relative_of[item] == anchor:
                continue
            one_column = pairing.attributes[item] == pairing.attributes[anchor] >= 0
            is_rule &= not one_column and holds_required(tests, pairing.anchors[start : start + 1], item)
            if is_rule and len(scratch.strongest):
                weakest = _keep_strongest(
                    scratch.strongest, log_upper_tail(factorials, both, left, right, rows)
                )
                limit = min(limit, weakest + ROUNDING)
            lines[size, PARENT], lines[size, ITEM] = anchor, item
            lines[size, COUNT], lines[size, ANTECEDENT_COUNT] = count, left
            lines[size, IS_RULE], lines[size, GROWS] = is_rule, grows
            size += is_rule or grows
        for item in scratch.met[:met]:
            scratch.tally[item] = 0
        start, effort = start + 1, effort + spent + 8 * len(others)
    return start, size
