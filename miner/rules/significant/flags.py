"""Which of a consequent's rules to read first: the best, and the drivers."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from miner.engine.blocks import intersect
from miner.engine.compiled import lean_kernel, step
from miner.engine.control import EFFORT, Control
from miner.engine.intrinsics import BLOCK, count_common
from miner.model.covers import Covers, Prefixes, blocks_at, covers_of, line, new_prefixes, seek
from miner.model.fisher import is_unlikely, log_factorials, log_upper_tail
from miner.rules.significant.space import Found, Space


def best_flags(found: Found) -> np.ndarray:
    """Per rule, whether no rule of the same consequent dominates it on count, confidence and shortness.

    One sort serves all the consequents at once, which is faster than a Pareto front for each.
    """
    lengths = found.lengths
    order = np.lexsort((lengths, found.antecedent_counts, -found.counts, found.consequents))
    rules, lengths = found.take(order), lengths[order]
    # Whatever beats a rule now comes before it and its ties. Scores rise from one consequent to the next.
    confidence_rank = np.unique(rules.counts / rules.antecedent_counts, return_inverse=True)[1]
    scores = rules.consequents.astype(np.int64) * len(order) + confidence_rank
    starts_tie = _changes(scores) | _changes(rules.counts) | _changes(lengths)
    first_tie = np.maximum.accumulate(np.where(starts_tie, np.arange(len(order)), 0))
    best = np.zeros(len(order), bool)
    for length in range(1, lengths.max(initial=0) + 1):
        surest_before = np.maximum.accumulate(np.append(-1, np.where(lengths <= length, scores, -1)))
        best[order[(lengths == length) & (scores > surest_before[first_tie])]] = True
    return best


def _changes(values: np.ndarray) -> np.ndarray:
    """A flag for each value that differs from the one before it."""
    return np.diff(values, prepend=-1) != 0


class _Round(NamedTuple):
    """The rules to test again, once each consequent's drivers so far have set their rows aside."""

    factorials: np.ndarray
    offsets: np.ndarray  # of all the rules' antecedents
    conditions: np.ndarray
    consequents: np.ndarray
    limits: np.ndarray  # per rule, the log of the largest p-value that beats chance
    earlier_driver: np.ndarray  # per driver, the one picked before it for its consequent, or -1
    last_driver: np.ndarray  # per item
    open_rules: np.ndarray  # positions, in the order of their consequents
    log_p: np.ndarray  # the answer, per open rule: 0 if it fails now, and inf if it always will


def driver_rounds(space: Space, found: Found, log_p: np.ndarray, control: Control) -> Iterator[np.ndarray]:
    """The positions of each consequent's first driver, then of each one's second, and so on.

    found: the rules, in the order that settles ties. log_p: the logarithms of their p-values.
    """
    data, antecedents = space.searched, found.antecedents
    ways, covers = space.log_ways(antecedents.lengths), covers_of(data)
    open_rules = np.argsort(found.consequents, kind="stable")
    state = _Round(
        log_factorials(len(data)),
        antecedents.offsets,
        antecedents.items,
        np.ascontiguousarray(found.consequents),
        space.log_alpha - ways,
        np.full(len(ways), -1),
        np.full(len(data.items), -1),
        open_rules,
        log_p[open_rules],
    )

    def new_scratch() -> tuple[Prefixes, ...]:
        return tuple(new_prefixes(data, found.items.shape[1]) for _ in range(3))

    def retest(scratch: tuple[Prefixes, ...], start: int, stop: int) -> tuple[int, None, int]:
        return _retest(covers, state, *scratch, start, stop), None, 0

    while (state.log_p < 0).any():
        scores = np.where(state.log_p < 0, state.log_p + ways[state.open_rules], np.inf)
        starts = _changes(state.consequents[state.open_rules])
        group = starts.cumsum() - 1
        least = np.minimum.reduceat(scores, np.flatnonzero(starts))[group]
        winners = np.flatnonzero((scores == least) & (least < np.inf))
        drivers = state.open_rules[winners[_changes(group[winners])]]
        yield drivers
        state.earlier_driver[drivers] = state.last_driver[state.consequents[drivers]]
        state.last_driver[state.consequents[drivers]] = drivers
        open_rules = state.open_rules[(least < np.inf) & (state.log_p < np.inf)]
        state = state._replace(open_rules=open_rules, log_p=np.empty(len(open_rules)))
        control.in_slices(len(open_rules), new_scratch, retest)


@step
def _set_aside(
    covers: Covers, state: _Round, everywhere: Prefixes, holding: Prefixes, following: Prefixes, item: int
) -> int:
    """Start `holding` from the rows that the item's drivers leave, and `following` from those that hold it.

    Return the effort.
    """
    left_over, effort = holding.covers[0], 0
    for word in range(len(left_over)):
        left_over[word] = everywhere.covers[0, word]
    driver = state.last_driver[item]
    while driver >= 0:
        antecedent = state.conditions[state.offsets[driver] : state.offsets[driver + 1]]
        seek(covers, everywhere, antecedent)
        for block in blocks_at(everywhere, len(antecedent)):
            for word in range(block, block + BLOCK):
                left_over[word] &= ~everywhere.covers[len(antecedent), word]
        driver, effort = state.earlier_driver[driver], effort + len(left_over)
    following.sizes[0] = intersect(
        left_over,
        blocks_at(holding, 0),
        line(covers, holding, item),
        following.covers[0],
        following.blocks[0],
    )
    holding.items[0] = following.items[0] = -1
    return effort


@step
def _count(covers: Covers, prefixes: Prefixes, itemset: np.ndarray) -> int:
    last = len(itemset) - 1
    seek(covers, prefixes, itemset[:last])
    return count_common(
        prefixes.covers[last], line(covers, prefixes, itemset[last]), blocks_at(prefixes, last)
    )


@lean_kernel
def _retest(
    covers: Covers,
    state: _Round,
    everywhere: Prefixes,
    holding: Prefixes,
    following: Prefixes,
    start: int,
    stop: int,
) -> int:
    consequent, rows, right, effort = -1, 0, 0, 0
    for place in range(start, stop):
        if effort >= EFFORT:
            return place
        rule = state.open_rules[place]
        if state.consequents[rule] != consequent:
            consequent = state.consequents[rule]
            effort += _set_aside(covers, state, everywhere, holding, following, consequent)
            rows = count_common(holding.covers[0], holding.covers[0], blocks_at(holding, 0))
            right = count_common(following.covers[0], following.covers[0], blocks_at(following, 0))
        antecedent = state.conditions[state.offsets[rule] : state.offsets[rule + 1]]
        both = _count(covers, following, antecedent)
        state.log_p[place] = 0.0 if both else np.inf
        if is_unlikely(state.factorials, both, both, right, rows, state.limits[rule]):
            left = _count(covers, holding, antecedent)
            if is_unlikely(state.factorials, both, left, right, rows, state.limits[rule]):
                state.log_p[place] = log_upper_tail(state.factorials, both, left, right, rows)
        effort += 2 * len(antecedent) * (holding.sizes[0] + BLOCK)
    return stop
