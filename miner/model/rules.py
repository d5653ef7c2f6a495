"""Rules as a result: each joins a generator to a closed itemset."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from miner.engine.compiled import kernel
from miner.engine.errors import MinerError
from miner.engine.itemsets import Itemsets
from miner.engine.pareto import undominated
from miner.model.aligning import renumbered, with_items_of, with_ontology_of
from miner.model.chance import ALPHA, as_probability, classed_rows, log_ways, supports_among
from miner.model.covers import supports
from miner.model.dataset import Dataset, check_dataset
from miner.model.fisher import log_lower_tails, log_upper_tails
from miner.model.needed import supports_and_needs
from miner.model.results import Result, Spelling
from miner.model.statistics import lift, ratio, rule_measures


@dataclass(frozen=True, eq=False, repr=False)
class Rules(Result):
    """Rule i is X ⇒ Z ∖ X, for X = `generators[left[i]]` and Z = `closed[right[i]]`.

    With an ontology, the consequent also loses the ancestors of X's terms.
    """

    generators: Itemsets
    generator_counts: np.ndarray
    closed: Itemsets
    closed_counts: np.ndarray
    left: np.ndarray
    right: np.ndarray
    target: str | None = None  # for class rules, the class that stands as every consequent
    allowed_left: int | None = None  # how many items an antecedent was chosen from; None for all of them
    allowed_right: int | None = None  # the same for a consequent
    avoid: bool = False  # whether the finding is that the sides meet less often than by chance
    noun = "rules"
    per_rule: ClassVar[tuple[str, ...]] = ("left", "right")  # the fields that have an entry for each rule

    def __len__(self) -> int:
        return len(self.left)

    def take(self, positions: np.ndarray) -> Self:
        """The rules at these `positions`, in that order."""
        part = replace(self, **{name: getattr(self, name)[positions] for name in self.per_rule})
        # What was costly to work out, and is cached already, is carried over.
        for costly in vars(self).keys() & {"_consequent_sizes", "log_p_value"}:
            vars(part)[costly] = vars(self)[costly][positions]
        return part

    @property
    def antecedents(self) -> Itemsets:
        """Each rule's left side, as item numbers."""
        return self.generators.take(self.left)

    @property
    def consequents(self) -> Itemsets:
        """Each rule's right side, as item numbers. It is empty for a class rule: a class is not an item."""
        stated, closed = self.data.with_ancestors(self.antecedents), self.closed.take(self.right)
        return Itemsets(*_subtract(closed.offsets, closed.items, stated.offsets, stated.items))

    def marked_per_side(self, marked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Per rule, how many items of its antecedent, and of its consequent, are set in `marked`."""
        stated = self.data.with_ancestors(self.generators).count(marked)[self.left]
        right = np.maximum(0, self.closed.count(marked)[self.right] - stated)
        return self.generators.count(marked)[self.left], right

    @property
    def counts(self) -> np.ndarray:
        """Per rule, how many rows hold both sides."""
        return self.closed_counts[self.right]

    @property
    def antecedent_counts(self) -> np.ndarray:
        """Per rule, how many rows hold its antecedent."""
        return self.generator_counts[self.left]

    @cached_property
    def _consequent_sizes(self) -> np.ndarray:
        """A line per rule: its consequent's support, and how many items that consequent needs."""
        if self.target is not None:
            return np.tile([self.data.in_class(self.target).sum(), 0], (len(self), 1))
        sizes = (supports_and_needs(self.data, batch.consequents) for batch in self.batches())
        return np.concatenate([np.column_stack(pair) for pair in sizes])

    @property
    def consequent_counts(self) -> np.ndarray:
        """Per rule, how many rows hold its consequent, or are in its class."""
        return self._consequent_sizes[:, 0]

    @property
    def counted_on(self) -> Dataset:
        """The rows that the rules are counted on. A row with no class takes no part in a class rule."""
        return self.data if self.target is None else classed_rows(self.data)

    @cached_property
    def row_count(self) -> int:
        """How many rows `counted_on` has."""
        if self.target is None or self.data.classes is None:
            return len(self.data)
        return int(self.data.classes.notna().sum())

    @cached_property
    def log_p_value(self) -> np.ndarray:
        """The logarithm of each rule's one-sided Fisher p."""
        tails = log_lower_tails if self.avoid else log_upper_tails
        return tails(self.counts, self.antecedent_counts, self.consequent_counts, self.row_count)

    @property
    def log_ways(self) -> np.ndarray:
        """The logarithm of what each rule's p is multiplied by, to pay for the search that found it."""
        left, right = (
            len(self.data.items) if allowed is None else allowed
            for allowed in (self.allowed_left, self.allowed_right)
        )
        conditions = self.generators.offsets[self.left + 1] - self.generators.offsets[self.left]
        return log_ways(left, conditions) + log_ways(right, self._consequent_sizes[:, 1])

    @property
    def log_p_adjusted(self) -> np.ndarray:
        """The logarithm of `p_adjusted`, for ordering: it neither underflows nor stops at 0."""
        return self.log_p_value + self.log_ways

    def statistics(self) -> pd.DataFrame:
        """The numeric columns of `to_frame`, which are cheap even where the itemsets are not."""
        left, right = self.antecedent_counts, self.consequent_counts
        p_adjusted = as_probability(self.log_p_adjusted)
        return pd.DataFrame(
            {
                **rule_measures(self.counts, left, right, self.row_count),
                "p_value": np.exp(self.log_p_value),
                "p_adjusted": p_adjusted,
                "beats_chance": p_adjusted <= ALPHA,
                "antecedent_count": left,
                "consequent_count": right,
            }
        )

    def points(self, optimistic: bool = False) -> np.ndarray:
        """A line per rule: its count, confidence and lift.

        optimistic: give an upper bound on the lift, which saves counting the consequents.
        """
        both, left = self.counts, self.antecedent_counts
        right = both if optimistic else self.consequent_counts
        return np.column_stack([both, ratio(both, left), lift(both, left, right, self.row_count)])

    def front(self) -> Self:
        """The rules that no other dominates on support, confidence and lift."""
        return self.take(np.flatnonzero(undominated(self.points())))

    def on(self, other: Dataset) -> "Rules":
        """The same rules, counted on the rows of `other`, which may be another segment or a later file.

        Items are matched by name. One that `other` lacks has no rows, and what is then undefined is NaN.

        >>> import miner
        >>> rules = miner.partners(Dataset.from_transactions(["ab"] * 9 + ["c"] * 9))
        >>> rules.on(Dataset.from_transactions(["ac", "a"])).statistics()["confidence"].tolist()
        [0.0, nan]
        """
        check_dataset(other)
        data = with_ontology_of(with_items_of(other, self.data), self.data)
        antecedents, consequents, closed = (
            renumbered(itemsets, self.data, data)
            for itemsets in (self.antecedents, self.consequents, self.closed.take(self.right))
        )
        if self.target is None:
            whole = joined_sides(antecedents, consequents, len(data.items))
            left, both = supports(data, antecedents), supports(data, whole)
        elif data.classes is None:
            raise MinerError(
                f"These rules are about the class {self.target!r}, but that data has no classes."
            )
        else:
            classes = data.classes.set_categories(data.classes.categories.union([self.target]))
            data = replace(data, classes=classes)
            left, both = (
                supports_among(data, rows, antecedents) for rows in (classes.notna(), classes == self.target)
            )
        each = np.arange(len(self))
        return Rules(
            data,
            self.complete,
            generators=antecedents,
            generator_counts=left,
            closed=closed,
            closed_counts=both,
            left=each,
            right=each,
            target=self.target,
            allowed_left=self.allowed_left,
            allowed_right=self.allowed_right,
            avoid=self.avoid,
        )

    def _item_total(self) -> int:
        return int((self.closed.offsets[self.right + 1] - self.closed.offsets[self.right]).sum())

    def _frame(self, spell: Spelling) -> pd.DataFrame:
        return self.with_sides(self.statistics(), spell)

    def with_sides(self, table: pd.DataFrame, spell: Spelling) -> pd.DataFrame:
        """A `table` with a line per rule, led by the rules' two sides as `spell` writes them."""
        sides = {"antecedents": self.spell_antecedents(spell), "consequents": self.spell_consequents(spell)}
        return pd.concat([pd.DataFrame(sides), table.reset_index(drop=True)], axis=1)

    def spell_antecedents(self, spell: Spelling) -> pd.Series:
        """Each antecedent as `spell` writes it."""
        used, position = np.unique(self.left, return_inverse=True)
        return spell(self.generators.take(used), self.data.items).take(position).reset_index(drop=True)

    def spell_consequents(self, spell: Spelling, class_item: str | None = None) -> pd.Series:
        """Each consequent as `spell` writes it. A class is the one item `class_item`, or else its label."""
        if self.target is None:
            return spell(self.consequents, self.data.items)
        one_item = Itemsets.from_matrices([np.zeros((len(self), 1), np.int32)])
        return spell(one_item, [class_item or self.target])


def joined_sides(first: Itemsets, second: Itemsets, width: int) -> Itemsets:
    """Each of the `first` itemsets joined with its counterpart in `second`. There are `width` items."""
    owners, items = np.append(first.owners, second.owners), np.append(first.items, second.items)
    return Itemsets.from_pairs(owners, items, len(first), width)


@kernel
def _subtract(
    offsets: np.ndarray, items: np.ndarray, other_offsets: np.ndarray, other_items: np.ndarray
) -> tuple:
    """Each of the first itemsets less its counterpart among the second."""
    ends, left = np.zeros(len(offsets), np.int64), np.empty(len(items), np.int32)
    size = 0
    for position in range(len(offsets) - 1):
        other, stop = other_offsets[position], other_offsets[position + 1]
        for entry in range(offsets[position], offsets[position + 1]):
            while other < stop and other_items[other] < items[entry]:
                other += 1
            if other == stop or other_items[other] != items[entry]:
                left[size] = items[entry]
                size += 1
        ends[position + 1] = size
    return ends, left[:size]
