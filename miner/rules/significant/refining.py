"""Rules with one more condition: each stem is joined with the later stems that differ in their last item.

A stem is a rule, significant or not, that could grow into a significant one. The bounds are those of
Hämäläinen's Kingfisher (2012), with further ones for the test that each condition must pass.
"""

from typing import NamedTuple

import numpy as np

from miner.engine.compiled import lean_kernel, step
from miner.engine.control import EFFORT
from miner.engine.intrinsics import BLOCK, count_common, lowest_bit
from miner.model.covers import Covers, Prefixes, blocks_at, covers_of, items_of, line, new_prefixes, seek
from miner.model.dataset import Dataset
from miner.model.fisher import is_unlikely, log_probability
from miner.rules.significant.pairs import (
    ANTECEDENT_COUNT,
    COUNT,
    GROWS,
    IS_RULE,
    ITEM,
    LINES_PER_SLICE,
    PARENT,
    new_lines,
)
from miner.rules.significant.space import Found, Tests, can_grow, holds_required

CALL_COST = 4  # starting to count one item's bits takes about as long as this many blocks, or tally marks


class _Scratch(NamedTuple):
    following: Prefixes  # the rows that hold a stem's consequent and its conditions
    holding: Prefixes  # the rows that hold its conditions
    others: Prefixes  # the rows that hold all of a rule's conditions but one
    itemset: np.ndarray
    tally: np.ndarray  # per item, how many of the `following` rows hold it
    lines: np.ndarray


class Refinement:
    """Finds the rules that are one condition longer than these stems.

    families: per stem, an ascending number that stems share if they differ only in their last item.
    """

    def __init__(self, data: Dataset, stems: Found, families: np.ndarray) -> None:
        self._data, self._stems, self._covers = data, stems, covers_of(data)
        self._ends = np.bincount(families).cumsum()[families]

    def new_scratch(self) -> _Scratch:
        width, items = self._stems.items.shape[1], len(self._data.items)
        following, holding, others = (new_prefixes(self._data, width) for _ in range(3))
        itemset, tally = np.zeros(width - 1, np.int32), np.zeros(items, np.int64)
        return _Scratch(following, holding, others, itemset, tally, new_lines(items))

    def __len__(self) -> int:
        return len(self._ends)

    def run(self, tests: Tests, scratch: _Scratch, start: int, stop: int) -> tuple[int, np.ndarray]:
        """Work on these stems for a moment. Return the one reached, and lines whose PARENT is a stem."""
        reached, size = _refine(self._covers, tests, self._stems, self._ends, scratch, start, stop)
        return reached, scratch.lines[:size].copy()


@step
def _least_count(tests: Tests, right: int, most: int) -> int:
    """The fewest rows with which a rule of this length or more could beat chance; past `most` if none."""
    limit, count = max(tests.rule_limit, tests.longer_limit), 1
    while count <= most and log_probability(tests.factorials, count, count, right, tests.rows) > limit:
        count += 1
    return count


@step
def _count_last_items(covers: Covers, stems: Found, scratch: _Scratch, stem: int, end: int) -> int:
    """Tally the last items of the stems up to `end` among the rows that follow this one. Return the effort.

    Few rows are quicker to read one by one, and many are quicker as bits.
    """
    width = stems.items.shape[1]
    seek(covers, scratch.following, stems.items[stem])
    cover, blocks = scratch.following.covers[width], blocks_at(scratch.following, width)
    by_bits = (end - stem) * (len(blocks) + CALL_COST)
    by_rows = stems.counts[stem] * (len(covers.row_items) // (len(covers.row_offsets) - 1) + 1) * CALL_COST
    for sibling in range(stem + 1, end):
        item = stems.items[sibling, width - 1]
        scratch.tally[item] = 0
        if by_bits <= by_rows:
            scratch.tally[item] = count_common(cover, line(covers, scratch.following, item), blocks)
    if by_bits <= by_rows:
        return by_bits
    for block in blocks:
        for word in range(block, block + BLOCK):
            bits = cover[word]
            while bits:
                for item in items_of(covers, 64 * word + lowest_bit(bits)):
                    scratch.tally[np.uint32(item)] += 1
                bits &= bits - np.uint64(1)
    return by_rows + end - stem


@step
def _passes_known_tests(
    tests: Tests, stems: Found, stem: int, sibling: int, both: int, left: int, right: int
) -> bool:
    """Whether the rule beats chance, and its last two conditions earn their places."""
    for others in (stem, sibling):
        following, holding = stems.counts[others], stems.antecedent_counts[others]
        if not is_unlikely(tests.factorials, both, left, following, holding, tests.condition_limit):
            return False
    return is_unlikely(tests.factorials, both, left, right, tests.rows, tests.rule_limit)


@step
def _earlier_conditions_earn_places(
    covers: Covers, tests: Tests, scratch: _Scratch, items: np.ndarray, last: int, both: int, left: int
) -> bool:
    """Whether each condition before the last two passes, in the rule of a stem's `items` and `last`.

    The two stems that were joined do not have the counts for these tests, so they are counted here.
    """
    others, length = scratch.others, len(scratch.itemset)
    for dropped in range(1, length):
        for place in range(length - 1):
            scratch.itemset[place] = items[1 + place + (1 + place >= dropped)]
        scratch.itemset[length - 1] = last
        seek(covers, others, scratch.itemset)
        cover, blocks = others.covers[length], blocks_at(others, length)
        following = count_common(cover, line(covers, others, items[0]), blocks)
        holding = count_common(cover, cover, blocks)
        if not is_unlikely(tests.factorials, both, left, following, holding, tests.condition_limit):
            return False
    return True


@lean_kernel
def _refine(
    covers: Covers, tests: Tests, stems: Found, ends: np.ndarray, scratch: _Scratch, start: int, stop: int
) -> tuple[int, int]:
    length, lines, holding = stems.items.shape[1] - 1, scratch.lines, scratch.holding
    is_last = tests.longer_limit == -np.inf
    size = effort = 0
    for stem in range(start, stop):
        if effort >= EFFORT or size >= LINES_PER_SLICE:
            return stem, size
        items = stems.items[stem]
        right = covers.column_offsets[items[0] + 1] - covers.column_offsets[items[0]]
        least = _least_count(tests, right, stems.counts[stem])
        effort += CALL_COST * least
        if stem + 1 == ends[stem] or least > stems.counts[stem]:
            continue
        effort += _count_last_items(covers, stems, scratch, stem, ends[stem])
        for sibling in range(stem + 1, ends[stem]):
            item = stems.items[sibling, length]
            both = scratch.tally[item]
            if both < least:
                continue
            # Counting the antecedent is the costly part, so first try the rule as if it had no exception.
            is_rule = holds_required(tests, items, item)
            is_rule = is_rule and _passes_known_tests(tests, stems, stem, sibling, both, both, right)
            if is_last and not is_rule:
                continue
            seek(covers, holding, items[1:])
            blocks = blocks_at(holding, length)
            left = count_common(holding.covers[length], line(covers, holding, item), blocks)
            effort += len(blocks) + 8 * CALL_COST
            is_rule = is_rule and _passes_known_tests(tests, stems, stem, sibling, both, left, right)
            is_rule = is_rule and _earlier_conditions_earn_places(
                covers, tests, scratch, items, item, both, left
            )
            exceptions = min(
                stems.antecedent_counts[stem] - stems.counts[stem],
                stems.antecedent_counts[sibling] - stems.counts[sibling],
            )
            grows = not is_last and can_grow(tests, both, left, right, exceptions - (left - both))
            lines[size, PARENT], lines[size, ITEM] = stem, item
            lines[size, COUNT], lines[size, ANTECEDENT_COUNT] = both, left
            lines[size, IS_RULE], lines[size, GROWS] = is_rule, grows
            size += is_rule or grows
    return stop, size
