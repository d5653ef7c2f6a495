"""`prince`, and its result."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from threading import Event
from typing import TypeVar

import numpy as np
import pandas as pd

from miner.engine.checks import Names, Share, Support, confidence_share, support_rows
from miner.engine.control import Control, Halted, Progress, TooLarge
from miner.lattice import structure as limits
from miner.lattice.bases import approximate_basis, exact_basis
from miner.lattice.border import negative_border
from miner.lattice.structure import Limits, Structure, build, drawable_support, refusal
from miner.lattice.tables import ClassTable, EdgeTable, ItemsetTable
from miner.model.dataset import Dataset, check_dataset
from miner.model.rules import Rules

T = TypeVar("T")


@dataclass(frozen=True, eq=False, repr=False)
class Lattice:
    """The minimal-generator lattice and its rule bases. Classes come most frequent first."""

    structure: Structure
    min_confidence: Fraction
    exact_rules: Rules
    approximate_rules: Rules
    complete: bool  # if not, this is the top of what was asked for: the whole lattice at `min_support`

    def __len__(self) -> int:
        return len(self.structure.predecessors)

    def __repr__(self) -> str:
        state = "" if self.complete else ", incomplete"
        return f"<Lattice: {len(self):,} classes at support {self.min_support:,}{state}>"

    @property
    def data(self) -> Dataset:
        """The rows that were mined."""
        return self.structure.data

    @property
    def min_support(self) -> int:
        """The support that was used, in rows."""
        return self.structure.min_support

    @property
    def generators(self) -> ItemsetTable:
        """The frequent minimal generators, shortest first."""
        return ItemsetTable(self.data, self.complete, self.structure.generators, self.structure.counts)

    @property
    def classes(self) -> ClassTable:
        """Each class's closed itemset, generators and support."""
        return ClassTable(self.data, self.complete, self.structure, np.arange(len(self)))

    @property
    def edges(self) -> EdgeTable:
        """Each step from a class to an immediate successor, with its confidence."""
        upward = self.structure.successors
        return EdgeTable(self.data, self.complete, self.structure.classes.counts, upward.owners, upward.items)

    @cached_property
    def negative_border(self) -> ItemsetTable:
        """The infrequent itemsets whose immediate subsets are all frequent generators.

        It is built when first asked for, since on sparse data it is far larger than the lattice.
        """
        return self.find_negative_border()

    def find_negative_border(
        self,
        *,
        time_limit: float | None = None,
        threads: int | None = None,
        progress: Progress | None = None,
        stop: Event | None = None,
    ) -> ItemsetTable:
        """`negative_border`, as a call that can be watched and stopped. Stop gives its shorter itemsets.

        time_limit, threads, progress, stop: as for `prince`.
        """
        control = Control(progress=progress, stop=stop, time_limit=time_limit, threads=threads)
        return negative_border(self.structure, control, self.complete)

    def below(self, position: int) -> np.ndarray:
        """The immediate predecessors of the class at `position`, most frequent first."""
        return np.sort(self.structure.predecessors[position])

    def above(self, position: int) -> np.ndarray:
        """The immediate successors of the class at `position`, most frequent first."""
        return self.structure.successors[position]

    def holding(self, items: Names) -> np.ndarray:
        """The classes whose closed itemset holds these `items`. The first is their own class."""
        marked = self.data.mask(items)
        return np.flatnonzero(self.structure.classes.closed.count(marked) == marked.sum())

    def rules_from(self, position: int) -> tuple[Rules, Rules]:
        """The exact and the approximate rules whose antecedent is in the class at `position`."""
        inside = self.structure.classes.class_of == position
        bases = self.exact_rules, self.approximate_rules
        exact, approximate = (rules.take(np.flatnonzero(inside[rules.left])) for rules in bases)
        return exact, approximate

    def to_frame(self) -> pd.DataFrame:
        """The `classes` as a pandas frame."""
        return self.classes.to_frame()


def prince(
    data: Dataset,
    min_support: Support | None = None,
    min_confidence: Share = 0.5,
    *,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: Progress | None = None,
    stop: Event | None = None,
) -> Lattice:
    """The lattice of the frequent generators' classes.

    data: the rows to mine.
    min_support: rows, or a share such as "5%". None takes the lowest at which the lattice can be drawn.
    min_confidence: the least confidence of an approximate rule.
    time_limit: in seconds. Past it, or once the event `stop` is set, the result is the lattice's top.
    threads: how many to use; None for every core.
    progress: called now and then with the share that is done.

    >>> lattice = prince(Dataset.from_transactions(["ACDEFG", "ABCDEF", "BDE", "BCEG", "ACDEFG"]), 2)
    >>> len(lattice.classes), len(lattice.edges), len(lattice.exact_rules), len(lattice.approximate_rules)
    (9, 12, 13, 14)
    """
    control = Control(progress=progress, stop=stop, time_limit=time_limit, threads=threads)
    confidence = confidence_share(min_confidence)

    def read_bases(structure: Structure, control: Control, most: Limits, complete: bool) -> Lattice:
        approximate = approximate_basis(structure, confidence, complete, most.basis_rules)
        return Lattice(structure, confidence, exact_basis(structure, complete), approximate, complete)

    return from_structure(data, min_support, control, read_bases, "basis_rules")


def from_structure(
    data: Dataset,
    min_support: Support | None,
    control: Control,
    finish: Callable[[Structure, Control, Limits, bool], T],
    limit: str,
) -> T:
    """Build the lattice's structure and make a result of it. Handle Stop, and too low a support.

    A half-built lattice would have wrong edges, so Stop gives its drawable top, which is right throughout.

    data, min_support: as for `prince`.
    control: reports progress, and halts the work.
    finish: makes the result from the structure, the control, the limits and whether it is complete.
    limit: the field of `Limits` that bounds the result's rules, for the error message.
    """
    check_dataset(data)

    def attempt(support: int, most: Limits, control: Control, complete: bool = True) -> T:
        return finish(build(data, support, control, most), control, most, complete)

    support = drawable_support(data) if min_support is None else support_rows(min_support, len(data))
    most = limits.LIMITS
    try:
        try:
            result = attempt(support, most, control)
        except TooLarge:
            what = (
                f"the result would pass the limit of {most.generators:,} generators, "
                f"{most.edges:,} edges or {getattr(most, limit):,} rules"
            )
        else:
            control.report(1.0)
            return result
        raise refusal(data, support, what, lambda higher, less: attempt(higher, less, control))
    except Halted:
        return attempt(max(support, drawable_support(data)), most, Control(), complete=False)
