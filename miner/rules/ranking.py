"""Rules in the order in which to read them, with the doubtful ones marked and last."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from miner.engine.checks import Names
from miner.model.rules import Rules
from miner.model.words import class_text, in_words

HANDFUL = 10  # a rule that fewer rows follow may well be chance


@dataclass(frozen=True, eq=False)
class Ranking:
    rules: Rules
    table: pd.DataFrame  # statistics, `length` and `doubt`; its index is the position in `rules`

    @classmethod
    def of(cls, rules: Rules) -> "Ranking":
        table = rules.statistics()
        table["length"] = sum(rules.marked_per_side(np.ones(len(rules.data.items), bool)))
        doubts = ["", f"under {HANDFUL} {rules.data.row_noun}", "lift ≤ 1"]
        kind = np.select([table["lift"] <= 1, table["count"] < HANDFUL], [2, 1])
        table["doubt"] = pd.Categorical.from_codes(kind, doubts)
        return cls(rules, table).sorted_by("lift")

    def __len__(self) -> int:
        return len(self.table)

    def sorted_by(self, measure: str) -> "Ranking":
        table = self.table
        keys = table.index, table["length"], -table["confidence"], -table["count"], -table[measure]
        return replace(self, table=table.iloc[np.lexsort((*keys, table["doubt"] != ""))])

    def where(self, kept: np.ndarray | pd.Series) -> "Ranking":
        return replace(self, table=self.table[kept])

    def with_items(self, items: Names, left: bool = True, right: bool = True) -> "Ranking":
        """The rules with any of these items on the chosen sides."""
        on_left, on_right = self.rules.marked_per_side(self.rules.data.mask(items))
        return self.where((left * on_left + right * on_right > 0)[self.table.index])

    def closed_itemsets(self) -> pd.Series:
        """Per line, a number that rules with the same closed itemset share."""
        rules = self.rules
        closed = rules.closed.ranks() if rules.target is None else np.arange(len(rules.closed))
        return pd.Series(closed[rules.right[self.table.index]], self.table.index)

    def head(self, most: int, items: int = 12) -> pd.DataFrame:
        """The first lines, with their sides in words as the columns `if` and `then`."""
        table = self.table.head(most)
        rules, spell = self.rules.take(table.index.to_numpy()), in_words(self.rules.data, items)
        then = (
            rules.spell_consequents(spell) if rules.target is None else class_text(rules.data, rules.target)
        )
        sides = pd.DataFrame({"if": rules.spell_antecedents(spell), "then": then}).set_index(table.index)
        return sides.join(table)
