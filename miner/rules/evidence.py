"""One rule, and the rows behind it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from miner.model.chance import ALPHA
from miner.model.dataset import Dataset
from miner.model.rules import Rules
from miner.model.words import class_text, counted, in_words, listing, percent, times
from miner.rules.steadiness import Steadiness

MOST_COLUMNS = 6  # of the row table, beside a row's items


@dataclass(frozen=True, eq=False)
class Evidence:
    """The rows that follow one rule and those that break it, with sentences and tables about them."""

    data: Dataset  # the rows that the rule is counted on
    antecedent: list[str]
    consequent: list[str]  # empty for a class rule
    target: str | None
    left: np.ndarray  # a flag per row, set where it holds the antecedent
    right: np.ndarray  # the same for the consequent, or the class
    avoid: bool = False  # whether the finding is that the sides meet less often than by chance

    @classmethod
    def of(cls, rules: Rules, position: int) -> "Evidence":
        """The evidence for the rule at this `position` among the `rules`."""
        data = rules.counted_on
        rule = rules.take(np.array([position]))
        left, right = (sorted(side.named(data.items)[0]) for side in (rule.antecedents, rule.consequents))
        holds = data.holds(right) if rules.target is None else data.in_class(rules.target)
        return cls(data, left, right, rules.target, data.holds(left), holds, rules.avoid)

    @property
    def items(self) -> list[str]:
        """The antecedent's items, then the consequent's."""
        return self.antecedent + self.consequent

    def then(self, most: int) -> str:
        """The consequent in words, naming up to `most` items."""
        if self.target is None:
            return listing(self.data, self.consequent, most)
        return class_text(self.data, self.target)

    @property
    def following(self) -> np.ndarray:
        """The positions of the rows that hold both sides."""
        return np.flatnonzero(self.left & self.right)

    @property
    def breaking(self) -> np.ndarray:
        """The positions of the rows that hold the antecedent, but not the consequent."""
        return np.flatnonzero(self.left & ~self.right)

    @property
    def confidence(self) -> float:
        """The share of the rows with the antecedent that follow the rule."""
        return len(self.following) / self.left.sum()

    @cached_property
    def steadiness(self) -> Steadiness:
        """The rule over time and by segment."""
        return Steadiness(self.data, self.left, self.right, self.avoid)

    def sentence(self) -> str:
        """The rule as a sentence, such as “Of the 256 baskets with ham, 50 also have white bread: …”."""
        data, both, given = self.data, len(self.following), int(self.left.sum())
        if [data.groups.get(item) for item in self.consequent] == ["expression"] and data.genes:
            condition, _, side = self.consequent[0].rpartition("_")
            outcome = f"{'is' if both == 1 else 'are'} {side}-expressed in {condition}"
        elif self.target is None:
            outcome = f"also {'has' if both == 1 else 'have'} {self.then(6)}"
        else:
            outcome = f"{'is' if both == 1 else 'are'} in the group ({self.then(6)})"
        return (
            f"Of the {counted(given, data.row_noun)} with {listing(data, self.antecedent, 6)}, {both:,} "
            f"{outcome}: {times(self.confidence / self.right.mean())} times the usual rate."
        )

    def interval(self) -> tuple[float, float]:
        """The 95% interval of the confidence. It does not allow for the search."""
        low, high = share_interval(len(self.following), len(self.breaking))
        return float(low), float(high)

    def rates(self) -> str:
        """A sentence with the confidence, its interval, and the consequent's usual rate."""
        low, high = map(percent, self.interval())
        return (
            f"It holds {percent(self.confidence)} of the time (95% interval: {low} to {high}), against "
            f"{percent(self.right.mean())} of all {self.data.row_noun}."
        )

    def two_by_two(self) -> pd.DataFrame:
        """The rows with and without each side, with totals."""
        counts = np.bincount(2 * ~self.left + ~self.right, minlength=4).reshape(2, 2)
        table = pd.DataFrame(counts, ["with the “if”", "without it"], ["with the “then”", "without it"])
        table["all"] = table.sum(axis=1)
        table.loc["all"] = table.sum()
        return table

    def conditions(self) -> pd.DataFrame:
        """What each condition adds: among the rows with the others, how often the rule holds without it."""
        lines = []
        for item in self.antecedent:
            others = self.data.holds([other for other in self.antecedent if other != item])
            lacking = self.right[others & ~self.left]
            lines.append((self.data.label(item), self.confidence, lacking.mean(), len(lacking)))
        return pd.DataFrame(lines, columns=["condition", "with", "without", "count_without"])


def share_interval(hits: ArrayLike, misses: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """The ends of Clopper and Pearson's 95% interval for the share of `hits` among them and the `misses`."""
    low = betaincinv(hits, np.add(misses, 1), ALPHA / 2)
    high = betaincinv(np.add(hits, 1), misses, 1 - ALPHA / 2)
    return np.where(hits, low, 0.0), np.where(misses, high, 1.0)


def share_covered(rules: Rules) -> tuple[float, float]:
    """The shares of the target class, and of the other rows, that hold an antecedent of the `rules`."""
    assert rules.target is not None
    data = rules.counted_on
    covered = np.any([data.holds(items) for items in rules.antecedents.named(data.items)], axis=0)
    inside = data.in_class(rules.target)
    return covered[inside].mean(), covered[~inside].mean()


def rows_in_words(data: Dataset, rows: np.ndarray) -> pd.DataFrame:
    """The names, classes and items of the `rows` at these positions, and a few columns that describe them."""
    table = pd.DataFrame({"name": data.row_table.index[rows].astype("str")})
    if data.genes and data.genes.symbols is not None:
        table["symbol"] = data.genes.symbols[rows]
    if data.classes is not None:
        table["class"] = data.classes[rows].astype("str")
    table["items"] = in_words(data, len(data.items))(data.rows.take(rows), data.items)
    if data.roles.attribute is None:  # a table's columns are its items already
        described = data.row_table.iloc[rows, :MOST_COLUMNS].reset_index(drop=True)
        table = table.join(described, rsuffix=" (in the file)")
    return table
