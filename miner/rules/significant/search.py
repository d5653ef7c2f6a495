"""Significant rules: all that beat chance and in which each condition earns its place."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from threading import Event
from typing import Any

import numpy as np
import pandas as pd

from miner.engine.checks import Names, whole_number
from miner.engine.control import Control, Halted, Progress, TooLarge
from miner.engine.errors import LimitError, MinerError
from miner.model.chance import ALPHA
from miner.model.dataset import Dataset
from miner.model.fisher import log_upper_tails
from miner.model.rules import Rules
from miner.rules.significant.flags import best_flags, driver_rounds
from miner.rules.significant.pairs import (
    ANTECEDENT_COUNT,
    COUNT,
    GROWS,
    IS_RULE,
    ITEM,
    PARENT,
    PairSearch,
    new_lines,
)
from miner.rules.significant.refining import Refinement
from miner.rules.significant.space import NO_ITEM, Found, Space

MOST_RULES = 3_000_000
MOST_STEMS = 10_000_000  # rules of one length that are kept because they could grow into longer ones
SEARCH_SHARE = 0.9  # of the progress; the rest is for the drivers
GRACE = 0.2  # seconds in which to pick the drivers of a search that was cut short


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class SignificantRules(Rules):
    """Rules in the order of `p_adjusted`, with flags for those of each consequent to read first."""

    best: np.ndarray  # per rule: no other of its consequent dominates it on count, confidence and shortness
    driver_rank: np.ndarray  # per rule: 1 for its consequent's first driver, and so on; 0 for no driver
    tried: int  # how many rules the search ranged over
    per_rule = (*Rules.per_rule, "best", "driver_rank")

    @property
    def driver(self) -> np.ndarray:
        """Per rule, whether it was the strongest on the rows that the drivers before it left."""
        return self.driver_rank > 0

    def statistics(self) -> pd.DataFrame:
        return super().statistics().assign(best=self.best, driver=self.driver)


def significant_rules(
    data: Dataset,
    target: str | None = None,
    antecedent: Names | None = None,
    consequent: Names | None = None,
    max_antecedent: int = 2,
    alpha: float = ALPHA,
    *,
    include: Names = (),
    include_any: Iterable[Names] = (),
    time_limit: float | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> SignificantRules:
    """Every rule with one consequent that beats chance, and in which each condition earns its place.

    data: the rows to mine.
    target: the class to explain. Without one, each item is the consequent in turn.
    antecedent, consequent: the items allowed on each side; all by default. A target replaces `consequent`.
    max_antecedent: the most conditions in a rule.
    alpha: the largest `p_adjusted` that beats chance.
    include, include_any: a rule holds all of the first, and an item of each set of the second, on any side.
    time_limit, stop: seconds, and an event, that end the search early. The result is then not `complete`.
    threads: how many to use; one per core by default.
    progress: called with the share of the work that is done.

    >>> rules = significant_rules(Dataset.from_transactions(["ab"] * 9 + ["c"] * 9), consequent="b")
    >>> [(*rule.antecedents, rule.count, rule.driver) for rule in rules.to_frame().itertuples()]
    [('a', 9, True)]
    """
    control = Control(progress=progress, stop=stop, time_limit=time_limit, threads=threads)
    space = Space.of(data, alpha, target, antecedent, consequent, include, include_any)
    longest = max(1, min(whole_number("max_antecedent", max_antecedent), space.allowed_left))
    levels, complete = _search(space, longest, control)
    found = _in_order_of_names(levels)
    rights = space.searched.counts[found.consequents]
    log_p = log_upper_tails(found.counts, found.antecedent_counts, rights, len(space.searched))

    control = control if complete else Control(time_limit=GRACE, threads=threads)
    control.enter(SEARCH_SHARE, 1)
    ranks = np.zeros(len(log_p), np.int32)
    try:
        for rank, drivers in enumerate(driver_rounds(space, found, log_p, control), 1):
            ranks[drivers] = rank
    except Halted:
        complete = False
    order = np.argsort(log_p + space.log_ways(found.lengths), kind="stable")
    return SignificantRules(
        **space.rule_fields(found.take(order)),
        complete=complete,
        best=best_flags(found)[order],
        driver_rank=ranks[order],
        tried=space.size(longest),
    )


def _search(space: Space, longest: int, control: Control) -> tuple[list[Found], bool]:
    """The rules of each length, shortest first, and whether the search ran to its end."""
    data = space.searched
    levels: list[Found] = []
    search: PairSearch | Refinement = PairSearch(space, space.consequents, space.conditions)
    parents = np.arange(len(data.items), dtype=np.int32)[:, None]
    for length in range(1, longest + 1):
        # Each length takes far longer than the one before it.
        control.enter(*(SEARCH_SHARE * (done / longest) ** 3 for done in (length - 1, length)))
        level = _Level(space, search, length, longest)
        try:
            level.run(control, MOST_RULES - sum(len(found.counts) for found in levels))
        except TooLarge:
            raise _refusal(f"More than {MOST_RULES:,} rules beat chance", length - 1) from None
        levels.append(_extended(parents, level.lines(IS_RULE)))
        if not level.complete:
            return levels, False
        if level.stem_count > MOST_STEMS:
            raise _refusal(f"More than {MOST_STEMS:,} rules could grow into longer ones", length)
        if not level.stem_count:
            break
        lines = level.lines(GROWS)
        if length == 1:  # with the rarest condition first, covers shrink soonest
            lines = lines[np.argsort(lines[:, PARENT].astype(np.int64) << 32 | lines[:, ANTECEDENT_COUNT])]
        stems = _extended(parents, lines)
        search, parents = Refinement(data, stems, lines[:, PARENT]), stems.items
    return levels, True


class _Level:
    """The search for the rules of one length. It keeps what it has found if it is halted."""

    def __init__(self, space: Space, search: PairSearch | Refinement, length: int, longest: int) -> None:
        self.complete = False
        self._search = search
        self._tests, self._last_tests = space.tests(length, longest), space.tests(length, length)
        self._parts: dict[int, np.ndarray] = {-1: new_lines(0)[:0]}
        self._stem_counts: list[int] = []

    @property
    def stem_count(self) -> int:
        return sum(self._stem_counts)

    def run(self, control: Control, most_rules: int) -> None:
        with suppress(Halted):
            control.in_slices(len(self._search), self._search.new_scratch, self._advance, most_rules)
            self.complete = True

    def _advance(self, scratch: Any, start: int, stop: int) -> tuple[int, None, int]:
        # With too many stems the level still goes on, to learn whether its own rules fit.
        tests = self._tests if self.stem_count <= MOST_STEMS else self._last_tests
        reached, lines = self._search.run(tests, scratch, start, stop)
        self._parts[start] = lines
        if stems := np.count_nonzero(lines[:, GROWS]):
            self._stem_counts.append(int(stems))
        return reached, None, int(np.count_nonzero(lines[:, IS_RULE]))

    def lines(self, flag: int) -> np.ndarray:
        """The lines in which this column is set, in an order that does not depend on the threads."""
        parts = (self._parts[start] for start in sorted(self._parts))
        return np.concatenate([part.compress(part[:, flag], axis=0) for part in parts])


def _extended(parents: np.ndarray, lines: np.ndarray) -> Found:
    items = np.column_stack([parents.take(lines[:, PARENT], axis=0), lines[:, ITEM]])
    return Found(items, lines[:, COUNT].astype(np.int64), lines[:, ANTECEDENT_COUNT].astype(np.int64))


def _in_order_of_names(levels: list[Found]) -> Found:
    """All the rules in the order that settles ties: by length, then by their conditions and consequent."""
    parts = []
    for found in levels:
        items = np.full((len(found.counts), len(levels) + 1), NO_ITEM, np.int32)
        items[:, 0], conditions = found.consequents, np.sort(found.items[:, 1:])
        items[:, 1 : found.items.shape[1]] = conditions
        parts.append(found._replace(items=items).take(np.lexsort((found.consequents, *conditions.T[::-1]))))
    return Found(*map(np.concatenate, zip(*parts, strict=True)))


def _refusal(problem: str, fits: int) -> MinerError:
    if fits:
        return LimitError(
            f"{problem}. The largest max_antecedent that fits is {fits}.", "max_antecedent", fits
        )
    return MinerError(
        f"{problem}, even with one condition. Allow fewer items on a side, or ask for each item's partners."
    )
