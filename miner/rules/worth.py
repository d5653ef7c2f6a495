"""Bundles: items that belong together, in the order of what they bring in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations
from threading import Event

import numpy as np
import pandas as pd

from miner.engine.checks import Names
from miner.engine.control import Control, Progress
from miner.engine.errors import MinerError, unknown
from miner.engine.itemsets import Itemsets
from miner.model.chance import ALPHA
from miner.model.covers import supports
from miner.model.dataset import Dataset
from miner.model.rules import Rules
from miner.rules.significant.partners import strongest_pairs
from miner.rules.significant.space import NO_ITEM, Found, Space

PARTNERS = 5  # a best seller goes with nearly everything, so only an item's closest partners may join it
# An item that costs over this many times another, such as a delivery fee, would be all of a bundle's value.
PRICE_SPREAD = 5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Bundles(Rules):
    """A rule for each bundle, the most valuable first. Its two sides together are the bundle."""

    takings: np.ndarray  # per rule: its count, times the price of one of each item
    per_rule = (*Rules.per_rule, "takings")

    def statistics(self) -> pd.DataFrame:
        return super().statistics().assign(takings=self.takings)


def bundles(
    data: Dataset,
    price: str | None = None,
    *,
    antecedent: Names | None = None,
    consequent: Names | None = None,
    alpha: float = ALPHA,
    include: Names = (),
    include_any: Iterable[Names] = (),
    time_limit: float | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> Bundles:
    """The bundles that beat chance, most valuable first.

    In a bundle, each item is among the five strongest partners of each other one, and none costs more than
    five times another. Its rule is the surest that beats chance, from all its items but one to that one.
    Of bundles that hold one another, the most valuable is kept.

    data: the rows to mine.
    price: a numeric column of the item table; the data's price by default. Items with none are left out.
    The other keywords are those of `significant_rules`.

    >>> data = Dataset.from_transactions(["ab"] * 9 + ["c"] * 9, values={"price": {"a": 2, "b": 3}})
    >>> bundles(data).takings.tolist()
    [45.0]
    """
    control = Control(progress=progress, stop=stop, time_limit=time_limit, threads=threads)
    space = Space.of(data, alpha, None, antecedent, consequent, include, include_any)
    prices = _prices(data, price)
    usable = (space.conditions | space.consequents) & np.isfinite(prices) & (prices > 0)
    among = replace(space, conditions=usable, consequents=usable, required=space.required[:0])
    pairs, complete = strongest_pairs(among, PARTNERS, False, control)
    groups = Itemsets.from_lists(_groups(pairs.items, prices))
    wanted = np.all([groups.count(flags) > 0 for flags in (usable, *space.required)], axis=0)
    groups = groups.take(np.flatnonzero(wanted))

    found, group = _splits(space, groups)
    worth = np.bincount(groups.owners, prices[groups.items], len(groups))[group] * found.counts
    takings = worth.round(8)  # prices are decimals, so 0.1 + 0.2 is 0.3
    rules = Bundles(**space.rule_fields(found), complete=complete, takings=takings)
    order = np.lexsort((found.consequents, found.antecedent_counts, group, -takings))
    order = order[rules.log_p_adjusted[order] <= space.log_alpha]
    return rules.take(order[_unlike_earlier(groups.take(group[order]))])


def _prices(data: Dataset, column: str | None) -> np.ndarray:
    column = data.roles.price if column is None else column
    if column is None:
        raise MinerError("Bundles need prices. Load a file with a price column, or join a table of prices.")
    numeric = data.item_table.select_dtypes("number")
    if column not in numeric:
        raise unknown("column of item values", column, numeric)
    return numeric[column].to_numpy(float, na_value=np.nan)


def _groups(pairs: np.ndarray, prices: np.ndarray) -> Iterator[tuple[int, ...]]:
    """Each set of two or more items that are all partners of one another, and have similar prices."""
    like_prices = prices[pairs].max(axis=1) <= PRICE_SPREAD * prices[pairs].min(axis=1)
    named = set(map(tuple, pairs[like_prices].tolist()))
    mutual = {(first, second) for first, second in named if first < second and (second, first) in named}
    later: dict[int, list[int]] = {}
    for first, second in sorted(mutual):
        later.setdefault(first, []).append(second)
    for first, others in later.items():
        for size in range(1, len(others) + 1):
            for rest in combinations(others, size):
                if mutual.issuperset(combinations(rest, 2)):
                    yield (first, *rest)


def _splits(space: Space, groups: Itemsets) -> tuple[Found, np.ndarray]:
    """The allowed rules from all items of a group but one to that one, and the group of each."""
    group, consequents = groups.owners, groups.items
    barred = groups.count(~space.conditions)[group] - ~space.conditions[consequents]
    allowed = space.consequents[consequents] & (barred == 0)
    group, consequents = group[allowed], consequents[allowed]
    whole = groups.take(group)
    antecedents = Itemsets.from_lengths(
        whole.lengths - 1, whole.items[whole.items != consequents[whole.owners]]
    )
    items = np.full((len(group), PARTNERS + 1), NO_ITEM, np.int32)
    items[:, 0] = consequents
    items[:, 1:][np.arange(PARTNERS) < antecedents.lengths[:, None]] = antecedents.items
    return Found(items, supports(space.data, groups)[group], supports(space.data, antecedents)), group


def _unlike_earlier(groups: Itemsets) -> np.ndarray:
    """A flag per group, set unless it holds, or lies within, an earlier one whose flag is set."""
    flags = np.zeros(len(groups), bool)
    kept_with: dict[int, list[set[int]]] = {}
    for position in range(len(groups)):
        group = set(groups[position].tolist())
        neighbours = (other for item in group for other in kept_with.get(item, ()))
        if not any(group <= other or other <= group for other in neighbours):
            flags[position] = True
            for item in group:
                kept_with.setdefault(item, []).append(group)
    return flags
