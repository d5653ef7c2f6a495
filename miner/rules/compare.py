"""What differs between two sets of rows, beyond what chance would give: their items, and their rules."""

from dataclasses import dataclass
from threading import Event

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
from miner.model.statistics import lift, ratio
from miner.model.words import counted
from miner.rules.by_customer import are_different_customers, log_p_by_customer
from miner.rules.difference import Difference, ItemDifferences, RuleDifferences
from miner.rules.significant.partners import strongest_pairs
from miner.rules.significant.search import MOST_RULES
from miner.rules.significant.space import Space

Counts = np.ndarray | int
SEARCH_SHARE = 0.4  # of the progress, for the search of each side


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

    Where the sides are mostly different customers, a line must also differ when each customer counts once.

    a, b: two sets of rows with none in common, such as two segments or two files. Items match by name.
    alpha: the largest `p_adjusted` that beats chance. It sets the column `differs`.
    include: keep only these items, and the rules that hold all of them. It changes no p-value.
    time_limit, threads, progress, stop: as for `significant_rules`.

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
    tests = _Tests(*sides, limit, are_different_customers(a, b))
    items = tests.items()
    if as_list(include):
        items = items.take(np.flatnonzero(included[items.items[:, 0]]))
    rules = tests.rules(pairs[included[pairs].sum(axis=1) == included.sum()], complete)
    return Difference(a, b, items, rules, _notes(a, b, unlike, items, alpha))


@dataclass(frozen=True)
class _Tests:
    a: Dataset  # the sides, each with the items of both
    b: Dataset
    limit: float  # the logarithm of alpha
    by_customer: bool  # whether a difference must also hold when each customer counts once

    def items(self) -> ItemDifferences:
        a, b = self.a, self.b
        columns = {
            "count_a": a.counts,
            "count_b": b.counts,
            "share_a": a.counts / len(a),
            "share_b": b.counts / len(b),
        }
        lines, ways = np.arange(len(a.items))[:, None], np.log(max(1, len(a.items)))
        return ItemDifferences(a, True, *self._judged(lines, columns, len(a), len(b), ways))

    def rules(self, pairs: np.ndarray, complete: bool) -> RuleDifferences:
        columns: dict[str, np.ndarray] = {}
        for name, side in (("a", self.a), ("b", self.b)):
            both, (left, right) = supports(side, Itemsets.from_matrices([pairs])), side.counts[pairs].T
            columns |= {
                f"count_{name}": both,
                f"antecedent_count_{name}": left,
                f"confidence_{name}": ratio(both, left),
                f"lift_{name}": lift(both, left, right, len(side)),
            }
        given = columns["antecedent_count_a"], columns["antecedent_count_b"]
        ways = 2 * log_ways(max(1, len(self.a.items)), 1)
        return RuleDifferences(self.a, complete, *self._judged(pairs, columns, *given, ways))

    def _judged(
        self, lines: np.ndarray, columns: dict, given_a: Counts, given_b: Counts, ways: np.ndarray
    ) -> tuple[pd.DataFrame, np.ndarray]:
        """Test `count_a` of `given_a` rows against `count_b` of `given_b`, and put the lines in order."""
        count_a, count_b = columns["count_a"], columns["count_b"]
        log_p = log_two_sided(count_a, count_a + count_b, given_a, given_a + given_b)
        differs = log_p + ways <= self.limit
        table = pd.DataFrame(columns).assign(p_value=np.exp(log_p), p_adjusted=as_probability(log_p + ways))
        if self.by_customer:
            higher_in_a, second = count_a * given_b > count_b * given_a, np.full(len(lines), np.nan)
            second[differs] = log_p_by_customer(self.a, self.b, lines[differs], higher_in_a[differs]) + ways
            table["p_by_customer"], differs = as_probability(second), second <= self.limit
        order = np.argsort(log_p, kind="stable")
        return table.assign(differs=differs).take(order).reset_index(drop=True), lines[order]


def _notes(
    a: Dataset, b: Dataset, unlike: list[str], items: ItemDifferences, alpha: float
) -> tuple[str, ...]:
    notes = []
    if unlike:
        notes.append(
            f"Left out {quoted(unlike)}: one side lacks the column, or each cuts it into ranges of its own. "
            "To compare numbers, put both sides in one file, with a column that tells them apart."
        )
    shared = len(a.item_table.index.intersection(b.item_table.index))
    if 2 * shared < min(len(a.items), len(b.items)):
        notes.append(
            f"The sides have only {counted(shared, 'items')} in common. An item that is spelt in two ways "
            "counts as two, and so differs."
        )
    if "p_by_customer" in items.table and (failed := (items.table["p_by_customer"] > alpha).sum()):
        notes.append(
            "The sides are mostly different customers, so a difference must also hold when each counts once. "
            f"That rules out {counted(failed, 'items')}, whose gap could be the habits of a few."
        )
    return tuple(notes)
