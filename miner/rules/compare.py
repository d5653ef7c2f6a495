"""What differs between two sets of rows, beyond what chance would give: their items, and their rules."""

from dataclasses import dataclass, replace
from threading import Event
from typing import Self

import numpy as np
import pandas as pd

from miner.engine.checks import Names, as_list, check_kind
from miner.engine.control import Control, Progress, TooLarge
from miner.engine.errors import MinerError, quoted
from miner.engine.itemsets import Itemsets
from miner.model.aligning import items_from, new_numbers, unlike_columns, with_items_of
from miner.model.chance import ALPHA, as_probability, log_alpha, log_ways
from miner.model.covers import supports
from miner.model.dataset import Dataset
from miner.model.fisher import log_two_sided
from miner.model.results import Result, Spelling
from miner.model.statistics import lift, ratio
from miner.rules.doubts import few_shared_items, separate_customers
from miner.rules.significant.partners import strongest_pairs
from miner.rules.significant.search import MOST_RULES
from miner.rules.significant.space import Space

SEARCH_SHARE = 0.4  # of the progress, for the search of each side


@dataclass(frozen=True, eq=False, repr=False)
class Differences(Result):
    """Lines that were each tested for a difference. `data` is side a, with the items of both sides."""

    table: pd.DataFrame  # the numeric columns of the frame
    items: np.ndarray  # the item numbers of each line
    log_p_adjusted: np.ndarray

    def __len__(self) -> int:
        return len(self.table)

    def take(self, positions: np.ndarray) -> Self:
        table = self.table.take(positions).reset_index(drop=True)
        return replace(
            self, table=table, items=self.items[positions], log_p_adjusted=self.log_p_adjusted[positions]
        )

    def statistics(self) -> pd.DataFrame:
        """The numeric columns of `to_frame`."""
        return self.table.copy(deep=False)

    def real(self) -> Self:
        """The lines whose difference beats chance."""
        return self.take(np.flatnonzero(self.table["differs"]))


class ItemDifferences(Differences):
    """A line per item: the share of each side's rows that hold it."""

    noun = "items"

    def _frame(self, spell: Spelling) -> pd.DataFrame:
        names = self.data.item_table.index[self.items[:, 0]]
        labels = {"label": [self.data.label(name) for name in names]} if self.data.labels else {}
        return pd.DataFrame({"item": names, **labels}).join(self.table)


class RuleDifferences(Differences):
    """A line per rule with one condition: how often it comes true on each side."""

    noun = "rules"

    def _frame(self, spell: Spelling) -> pd.DataFrame:
        sides = (spell(Itemsets.from_matrices([self.items[:, [side]]]), self.data.items) for side in (0, 1))
        return pd.DataFrame(dict(zip(("antecedents", "consequents"), sides, strict=True))).join(self.table)


@dataclass(frozen=True, eq=False)
class Difference:
    """The result of `compare`. Both tables come in the order of `p_adjusted`."""

    a: Dataset
    b: Dataset
    items: ItemDifferences
    rules: RuleDifferences
    notes: tuple[str, ...]  # what was left out, and what casts doubt on the comparison

    @property
    def complete(self) -> bool:
        """False after Stop or a time limit, when some rules are missing. The items are always whole."""
        return self.rules.complete


def compare(
    a: Dataset,
    b: Dataset,
    alpha: float = ALPHA,
    *,
    include: Names = (),
    time_limit: float | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> Difference:
    """Test each item, and each rule with one condition that beats chance on either side, for a difference.

    a, b: two sets of rows with none in common, such as two segments or two files. Items match by name.
    alpha: the largest `p_adjusted` that beats chance. It sets the column `differs`.
    include: keep only these items, and the rules that hold all of them. It changes no p-value.
    The other keywords are those of `significant_rules`.

    >>> weekdays, weekends = (Dataset.from_transactions([row] * 9) for row in (["tea"], ["tea", "jam"]))
    >>> compare(weekdays, weekends).items.real().to_frame()["item"].tolist()
    ['jam']
    """
    for name, side in (("a", a), ("b", b)):
        check_kind(name, side, Dataset, "a Dataset, from miner.load or data.where")
    control = Control(progress=progress, stop=stop, time_limit=time_limit, threads=threads)
    limit = log_alpha(alpha)
    unlike = unlike_columns(a, b)
    a, b = (side.without(items_from(side, unlike)) for side in (a, b))
    sides = with_items_of(a, b), with_items_of(b, a)
    included = sides[0].mask(include)
    keys, complete = [], True
    for place, (side, aligned) in enumerate(zip((a, b), sides, strict=True)):
        control.enter(place * SEARCH_SHARE, (place + 1) * SEARCH_SHARE)
        try:
            found, whole = strongest_pairs(Space.of(side, alpha), len(side.items), False, control)
        except TooLarge:
            raise MinerError(
                f"More than {MOST_RULES:,} rules beat chance on one side, which is too many to compare. "
                "Roll the items up into categories, or leave some out."
            ) from None
        then, condition = new_numbers(side, aligned)[found.items].T
        keys.append(condition.astype(np.int64) * len(aligned.items) + then)
        complete &= whole
    control.enter(2 * SEARCH_SHARE, 1)
    pairs = np.column_stack(np.divmod(np.union1d(*keys), max(1, len(sides[0].items)))).astype(np.int32)
    pairs = pairs[included[pairs].sum(axis=1) == included.sum()]
    items = _items(*sides, limit)
    if as_list(include):
        items = items.take(np.flatnonzero(included[items.items[:, 0]]))
    notes = [_left_out(unlike)] if unlike else []
    notes += few_shared_items(a, b) + separate_customers(*sides, items.real().items[:, 0], limit)
    return Difference(a, b, items, _rules(*sides, pairs, limit, complete), tuple(notes))


def _left_out(columns: list[str]) -> str:
    return (
        f"Left out {quoted(columns)}: one side lacks the column, or each cuts it into ranges of its own. "
        "To compare numbers, put both sides in one file, with a column that tells them apart."
    )


def _items(a: Dataset, b: Dataset, limit: float) -> ItemDifferences:
    log_p = log_two_sided(a.counts, a.counts + b.counts, len(a), len(a) + len(b))
    log_p_adjusted = log_p + np.log(max(1, len(a.items)))
    columns = {
        "count_a": a.counts,
        "count_b": b.counts,
        "share_a": a.counts / len(a),
        "share_b": b.counts / len(b),
    }
    table = _with_verdict(columns, log_p, log_p_adjusted, limit)
    items = ItemDifferences(a, True, table, np.arange(len(a.items))[:, None], log_p_adjusted)
    return items.take(np.argsort(log_p_adjusted, kind="stable"))


def _rules(a: Dataset, b: Dataset, pairs: np.ndarray, limit: float, complete: bool) -> RuleDifferences:
    columns = {}
    for name, side in (("a", a), ("b", b)):
        both, (left, right) = supports(side, Itemsets.from_matrices([pairs])), side.counts[pairs].T
        columns |= {
            f"count_{name}": both,
            f"antecedent_count_{name}": left,
            f"confidence_{name}": ratio(both, left),
            f"lift_{name}": lift(both, left, right, len(side)),
        }
    # Among the rows that hold the condition: is the consequent as common on side a as on side b?
    both_a, left_a = columns["count_a"], columns["antecedent_count_a"]
    log_p = log_two_sided(both_a, both_a + columns["count_b"], left_a, left_a + columns["antecedent_count_b"])
    log_p_adjusted = log_p + 2 * log_ways(len(a.items), 1)
    table = _with_verdict(columns, log_p, log_p_adjusted, limit)
    rules = RuleDifferences(a, complete, table, pairs, log_p_adjusted)
    return rules.take(np.argsort(log_p_adjusted, kind="stable"))


def _with_verdict(columns: dict, log_p: np.ndarray, log_p_adjusted: np.ndarray, limit: float) -> pd.DataFrame:
    return pd.DataFrame(columns).assign(
        p_value=np.exp(log_p), p_adjusted=as_probability(log_p_adjusted), differs=log_p_adjusted <= limit
    )
