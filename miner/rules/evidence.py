"""One rule, and the rows behind it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from miner.model.dataset import Dataset
from miner.model.rules import Rules
from miner.model.words import class_text, counted, in_words, listing


@dataclass(frozen=True, eq=False)
class Evidence:
    data: Dataset
    antecedent: list[str]
    consequent: list[str]  # empty for a class rule
    target: str | None
    left: np.ndarray  # a flag per row
    right: np.ndarray

    @classmethod
    def of(cls, rules: Rules, position: int) -> "Evidence":
        data, rule = rules.data, rules.take(np.array([position]))
        left, right = (sorted(side.named(data.items)[0]) for side in (rule.antecedents, rule.consequents))
        holds = data.holds(right) if rules.target is None else data.in_class(rules.target)
        return cls(data, left, right, rules.target, data.holds(left), holds)

    @property
    def items(self) -> list[str]:
        return self.antecedent + self.consequent

    def then(self, most: int) -> str:
        return (
            listing(self.data, self.consequent, most)
            if self.target is None
            else class_text(self.data, self.target)
        )

    @property
    def following(self) -> np.ndarray:
        return np.flatnonzero(self.left & self.right)

    @property
    def breaking(self) -> np.ndarray:
        return np.flatnonzero(self.left & ~self.right)

    @property
    def lift(self) -> float:
        return len(self.following) / self.left.sum() / self.right.mean()

    def sentence(self) -> str:
        """Of the 256 baskets with ham, 50 also have white bread: 4.6 times the usual rate."""
        data, both, given = self.data, len(self.following), int(self.left.sum())
        times = f"{self.lift:,.{0 if self.lift >= 100 else 2 if abs(self.lift - 1) < 0.1 else 1}f}"
        return (
            f"Of the {counted(given, data.row_noun)} with {listing(data, self.antecedent, 6)}, "
            f"{both:,} also {'has' if both == 1 else 'have'} {self.then(6)}: {times} times the usual rate."
        )

    def two_by_two(self) -> pd.DataFrame:
        counts = np.bincount(2 * ~self.left + ~self.right, minlength=4).reshape(2, 2)
        table = pd.DataFrame(counts, ["with the “if”", "without it"], ["with the “then”", "without it"])
        table["all"] = table.sum(axis=1)
        table.loc["all"] = table.sum()
        return table


def row_table(data: Dataset, rows: np.ndarray) -> pd.DataFrame:
    """These rows' names, classes and items."""
    table = pd.DataFrame({"name": data.row_table.index[rows].astype("str")})
    if data.genes and data.genes.symbols is not None:
        table["symbol"] = data.genes.symbols[rows]
    if data.classes is not None:
        table["class"] = data.classes[rows].astype("str")
    table["items"] = in_words(data, len(data.items))(data.rows.take(rows), data.items)
    return table
