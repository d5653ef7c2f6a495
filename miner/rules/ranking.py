"""Rules in the order in which to read them, each with the verdict on whether it beats chance."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from miner.engine.checks import Names
from miner.model.chance import ALPHA
from miner.model.results import Result, Spelling
from miner.model.rules import Rules
from miner.model.words import class_text, in_words
from miner.rules.by_customer import class_rules_by_customer

# Rules whose logarithms of p agree to this many decimals tie, as a pair's two directions do.
EVIDENCE_DECIMALS = 6
UNWRITTEN = ["evidence", "length"]  # columns that only serve to sort


@dataclass(frozen=True, eq=False, repr=False)
class Ranking(Result):
    """Some of the `rules`, in an order. `table` has a line for each, under its position in `rules`."""

    rules: Rules
    table: pd.DataFrame
    noun = "rules"

    @classmethod
    def of(cls, rules: Rules) -> "Ranking":
        """All of these `rules`, the strongest evidence first."""
        table = rules.statistics()
        table["usual_rate"] = table["consequent_count"] / rules.row_count
        table["evidence"] = -rules.log_p_adjusted.round(EVIDENCE_DECIMALS)
        table["length"] = sum(rules.marked_per_side(np.ones(len(rules.data.items), bool)))
        # Where a class is a set of customers, their habits would pass for what sets it apart.
        if rules.target is not None and (by_customer := class_rules_by_customer(rules)) is not None:
            table["p_by_customer"] = by_customer
            table["beats_chance"] &= by_customer <= ALPHA
        return cls(rules.data, rules.complete, rules, table).sorted_by("evidence")

    def __len__(self) -> int:
        return len(self.table)

    @property
    def positions(self) -> np.ndarray:
        """Each line's position in `rules`."""
        return self.table.index.to_numpy()

    def take(self, positions: np.ndarray) -> "Ranking":
        """The lines at these `positions` of this ranking, in that order."""
        return replace(self, table=self.table.iloc[positions])

    def where(self, kept: ArrayLike) -> "Ranking":
        """The lines whose flag in `kept` is set."""
        return self.take(np.flatnonzero(kept))

    def in_order(self) -> Rules:
        """The lines as plain rules."""
        return self.rules.take(self.positions)

    def sorted_by(self, column: str) -> "Ranking":
        """The greatest in this `column` first, but what could be chance always last."""
        table = self.table
        ties = self.positions, table["length"], -table["confidence"], -table["count"]
        return self.take(np.lexsort((*ties, -table[column], ~table["beats_chance"])))

    def as_mined(self) -> "Ranking":
        """In the order that the miner gave."""
        return self.take(np.argsort(self.positions))

    def with_items(self, items: Names, left: bool = True, right: bool = True) -> "Ranking":
        """The rules that hold any of these `items` on the `left`, or on the `right`."""
        on_left, on_right = self.rules.marked_per_side(self.data.mask(items))
        return self.where((left * on_left + right * on_right > 0)[self.positions])

    def closed_itemsets(self) -> pd.Series:
        """Per line, a number that the rules on the same rows share."""
        rules = self.rules
        closed = rules.closed.ranks() if rules.target is None else np.arange(len(rules.closed))
        return pd.Series(closed[rules.right[self.positions]], self.table.index)

    def findings(self) -> "Ranking":
        """A line for each closed itemset that beats chance: its first rule that does.

        A pair stands for both its directions, so where the other is among the rules, its confidence is
        in the column `reverse_confidence`.
        """
        sound = self.where(self.table["beats_chance"])
        table, closed = sound.table, sound.closed_itemsets()
        is_two_way = (table["length"] == 2) & closed.duplicated(keep=False) & (self.rules.target is None)
        reverse = (table["count"] / table["consequent_count"]).where(is_two_way)
        return replace(sound, table=table.assign(reverse_confidence=reverse)).where(~closed.duplicated())

    def with_extra_rows(self) -> "Ranking":
        """Add `extra_count`: how many more rows follow each rule than chance would give.

        With prices, also add `extra_worth`: those rows times the price of the consequent.
        """
        table, data = self.table, self.data
        extra = table["count"] - table["antecedent_count"] * table["usual_rate"]
        table = table.assign(extra_count=extra)
        if data.roles.price:
            consequents = self.in_order().consequents
            prices = data.item_table[data.roles.price].to_numpy(float)[consequents.items]
            table["extra_worth"] = extra * np.bincount(consequents.owners, prices, len(self))
        return replace(self, table=table)

    def in_words(self, items: int = 12) -> pd.DataFrame:
        """The table, with the sides as the columns `if` and `then`. Each names at most this many `items`."""
        rules, spell = self.in_order(), in_words(self.data, items)
        then = rules.spell_consequents(spell) if rules.target is None else class_text(self.data, rules.target)
        sides = pd.DataFrame({"if": rules.spell_antecedents(spell), "then": then})
        return sides.set_index(self.table.index).join(self.table)

    def _frame(self, spell: Spelling) -> pd.DataFrame:
        return self.in_order().with_sides(self.table.drop(columns=UNWRITTEN), spell)
