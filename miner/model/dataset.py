"""Rows, items and covers."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from bitarray import bitarray
from bitarray.util import ones
from numpy.typing import ArrayLike

from miner.engine.checks import Names, as_list, as_name, check_kind, row_flags, whole_number
from miner.engine.errors import MinerError, unknown
from miner.engine.itemsets import Itemsets
from miner.model.categories import roll_up
from miner.model.gene_facts import GeneFacts
from miner.model.roles import Roles
from miner.model.row_groups import class_of_flags, class_of_item, class_of_list, class_of_segment
from miner.model.segments import Segment


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows that each hold a set of items. It never changes: its methods return new datasets.

    Make one with `miner.load`, `from_frame` or `from_transactions`.
    """

    rows: Itemsets  # an item's number is its position in the item table
    row_table: pd.DataFrame  # a line per row, indexed by its name or else by its number from 1
    item_table: pd.DataFrame  # a line per item that occurs, indexed by its name, in sorted order
    roles: Roles = field(default_factory=Roles)
    classes: pd.Categorical | None = None  # a label per row, missing where it has none
    class_name: str = "class"
    genes: GeneFacts | None = None
    row_noun: str = "rows"  # or "baskets", or "genes"; for display only
    reading: Mapping[str, Any] = field(default_factory=dict)  # the reader's choices, guessed ones too
    notes: tuple[str, ...] = ()

    @classmethod
    def from_pairs(
        cls,
        row: np.ndarray,
        item: np.ndarray,
        row_count: int,
        names: Sequence[str],
        row_table: pd.DataFrame | None = None,
        **fields: Any,
    ) -> "Dataset":
        """Make a dataset in which row number `row[i]` holds the item `names[item[i]]`.

        Repeated pairs and repeated names are merged, and names that no row holds are dropped.

        row_count: how many rows there are, empty ones included.
        row_table: a line per row; by default it has no columns.
        fields: the dataset's other fields.
        """
        occurs = np.zeros(len(names), bool)
        occurs[item] = True
        used = np.flatnonzero(occurs)
        codes, items = pd.factorize(pd.array(np.asarray(names, dtype=object)[used], dtype="str"), sort=True)
        number = np.zeros(len(names), np.int32)
        number[used] = codes
        return cls(
            Itemsets.from_pairs(row, number[item], row_count, len(items)),
            blank_rows(row_count) if row_table is None else row_table,
            pd.DataFrame(index=pd.Index(items, name="item")),
            **fields,
        )

    @classmethod
    def from_transactions(
        cls,
        rows: Iterable[Iterable[object]],
        classes: Iterable[object] | None = None,
        values: Mapping[str, Mapping[Any, float]] | None = None,
    ) -> "Dataset":
        """Make a dataset from a collection of items per row.

        rows: the collections, or a mapping from each row's name to its collection.
        classes: a label per row.
        values: numbers for the items, as {column: {item: number}}.

        >>> Dataset.from_transactions([["tea", "jam"], ["tea"]]).items
        ('jam', 'tea')
        """
        if isinstance(rows, pd.DataFrame):
            raise MinerError("A frame has columns, whose meaning must be worked out: use Dataset.from_frame.")
        ids = as_list(rows) if isinstance(rows, Mapping) else None
        baskets = [_basket(row) for row in (rows.values() if isinstance(rows, Mapping) else rows)]
        if not baskets:
            raise MinerError("There are no rows. Give at least one collection of items.")
        labels = None if classes is None else pd.Categorical([as_name(label) or None for label in classes])
        if labels is not None and len(labels) != len(baskets):
            raise MinerError(f"There are {len(baskets):,} rows but {len(labels):,} classes. Give one each.")
        item, names = pd.factorize(np.array([name for row in baskets for name in row], dtype=object))
        row = np.repeat(np.arange(len(baskets)), [len(basket) for basket in baskets])
        numbers = {str(column): _numbers(column, table) for column, table in (values or {}).items()}
        data = cls.from_pairs(row, item, len(baskets), names, blank_rows(len(baskets), ids), classes=labels)
        return data.with_item_columns(numbers, price=next(iter(numbers), None))

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, **options: Any) -> "Dataset":
        """Read a pandas `frame`. The `options` are the keywords of `miner.load`."""
        from miner.io import load  # the readers import this module

        return load(frame, **options)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Dataset: {len(self):,} {self.row_noun}, {len(self.items):,} items>"

    # The items

    @cached_property
    def items(self) -> tuple[str, ...]:
        """The item names, sorted. An item's number is its position here."""
        return tuple(self.item_table.index.to_numpy())

    def _by_item(self, column: str | None) -> dict[str, Any]:
        return {} if column is None else self.item_table[column].dropna().to_dict()

    @cached_property
    def labels(self) -> Mapping[str, str]:
        """The words to show, for the items that have any."""
        return self._by_item(self.roles.label)

    @cached_property
    def groups(self) -> Mapping[str, str]:
        """The group of each item that is in one."""
        return self._by_item(self.roles.group)

    @cached_property
    def values(self) -> Mapping[str, Mapping[str, float]]:
        """For each numeric column of the item table, the items' numbers."""
        return {column: self._by_item(column) for column in self.item_table.select_dtypes("number")}

    @property
    def ancestors(self) -> Mapping[str, frozenset[str]]:
        """For each term of an ontology, the terms that it implies."""
        return self.genes.ancestors if self.genes else {}

    @cached_property
    def _number(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.items)}

    def numbers(self, items: Names) -> np.ndarray:
        """The numbers of the `items` with these names, in ascending order."""
        try:
            return np.unique(np.array([self._number[name] for name in as_list(items)], np.int32))
        except KeyError as error:
            raise unknown("item", error.args[0], self.items) from None

    def mask(self, items: Names) -> np.ndarray:
        """A flag per item of the data, set for the named `items`."""
        marked = np.zeros(len(self.items), bool)
        marked[self.numbers(items)] = True
        return marked

    @cached_property
    def counts(self) -> np.ndarray:
        """Each item's support."""
        return self.columns.lengths

    def commonest(self, most: int) -> np.ndarray:
        """The numbers of up to `most` items, the most frequent first."""
        return np.argsort(-self.counts, kind="stable")[:most]

    def label(self, item: str) -> str:
        """The words to show for an `item`: its label, or else its name."""
        return self.labels.get(item, item)

    def match(self, pattern: str) -> list[str]:
        """The item names that fit a glob `pattern`, such as `PMID:*`."""
        return [name for name in self.items if name == pattern or fnmatchcase(name, pattern)]

    def group(self, name: str) -> list[str]:
        """The names of the items in the group with this `name`, such as "GO"."""
        return [item for item in self.items if self.groups.get(item) == name]

    @cached_property
    def _lineages(self) -> Itemsets:
        known = self._number
        terms = ([item, *self.ancestors.get(item, ())] for item in self.items)
        return Itemsets.from_lists({known[term] for term in lineage if term in known} for lineage in terms)

    def with_ancestors(self, itemsets: Itemsets) -> Itemsets:
        """The `itemsets`, each with the ancestors of its terms in the ontology added."""
        return itemsets.unions(self._lineages, len(self.items)) if self.ancestors else itemsets

    # The rows

    @cached_property
    def row_names(self) -> list[str]:
        """The rows' own names, or else their numbers from 1."""
        return self.row_table.index.astype("str").tolist()

    @cached_property
    def columns(self) -> Itemsets:
        """For each item, the numbers of the rows that hold it."""
        return self.rows.transposed(len(self.items))

    @property
    def expression(self) -> pd.DataFrame | None:
        """For genes, the log-ratios: a line per row, and a column per condition."""
        return self.genes.expression if self.genes else None

    @property
    def cutoffs(self) -> pd.DataFrame | None:
        """For genes, each condition's cut-offs, in the columns `under` and `over`."""
        return self.genes.cutoffs if self.genes else None

    def transactions(self) -> list[frozenset[str]]:
        """Each row's item names."""
        return self.rows.named(self.items).tolist()

    def cover(self, items: Names) -> bitarray:
        """A bit per row, set where the row holds all these `items`."""
        cover = ones(len(self), "little")
        for number in self.numbers(items):
            held = np.zeros(len(self), bool)
            held[self.columns[number]] = True
            bits = bitarray(endian="little")
            bits.pack(held.tobytes())
            cover &= bits
        return cover

    def holds(self, items: Names) -> np.ndarray:
        """A flag per row, set where the row holds all these `items`."""
        return np.frombuffer(self.cover(items).unpack(), bool)

    def in_class(self, target: str) -> np.ndarray:
        """A flag per row, set where the row's class is `target`."""
        if self.classes is None:
            raise MinerError(
                f"The data has no classes, so {target!r} cannot be the target. "
                "Load it with a class column, or make an item the class (with_class)."
            )
        if (target := as_name(target)) not in self.classes.categories:
            raise unknown("class", target, self.classes.categories)
        return np.asarray(self.classes == target)

    # New datasets

    def without(self, items: Names) -> "Dataset":
        """The same rows with these `items` taken out."""
        return self._keeping_items(~self.mask(items))

    def _keeping_items(self, kept: np.ndarray) -> "Dataset":
        if kept.all():
            return self
        rows = self.rows.only(kept)
        renumbered = (np.cumsum(kept, dtype=np.int32) - 1)[rows.items]
        return replace(self, rows=Itemsets(rows.offsets, renumbered), item_table=self.item_table[kept])

    def where(self, flags: ArrayLike | Segment) -> "Dataset":
        """The rows whose flag is true. Items that no longer occur go.

        flags: true or false for each row, such as `data.row_table["Country"] == "France"`, or a `Segment`.
        """
        if isinstance(flags, Segment):
            return flags.rows_of(self)
        kept = np.flatnonzero(row_flags(flags, len(self)))
        if not len(kept):
            raise MinerError(f"None of the {len(self):,} {self.row_noun} is left. Loosen the filter.")
        part = self.rows_at(kept)
        return part._keeping_items(np.bincount(part.rows.items, minlength=len(self.items)) > 0)

    def rows_at(self, positions: np.ndarray) -> "Dataset":
        """The rows at these `positions`. Unlike `where`, it keeps every item, so items keep their numbers."""
        return replace(
            self,
            rows=self.rows.take(positions),
            row_table=self.row_table.iloc[positions],
            classes=None if self.classes is None else self.classes[positions],
            genes=self.genes and self.genes.take(positions),
        )

    def with_item_columns(self, columns: Mapping[str, Any] | pd.DataFrame, **roles: Any) -> "Dataset":
        """Add to the item table, or replace its columns.

        columns: for each, a mapping or series by item name. Names of unknown items are ignored.
        roles: the fields of `Roles` that change, such as `group="aisle"`.
        """
        table = self.item_table.copy(deep=False)
        for name, column in columns.items():
            table[name] = pd.Series(column).reindex(table.index)
        return replace(self, item_table=table, roles=self.roles._replace(**roles))

    def with_note(self, *notes: str) -> "Dataset":
        """The same data, with these sentences added to its `notes`."""
        return replace(self, notes=(*self.notes, *notes))

    def with_item_table(self, source: Any) -> "Dataset":
        """Join a lookup table: its numbers become item values, its text categories, and its names labels.

        source: a path, an open file or a frame, whose first column is the item.
        """
        from miner.io import join_item_table  # the readers import this module

        return join_item_table(self, source)

    def roll_up(self, column: str) -> "Dataset":
        """Each item becomes its category. Every row stays; an item with no category goes, with a note.

        column: a column of the item table, such as "department".
        """
        return roll_up(self, column)

    def with_class(
        self,
        item: str | None = None,
        rows: Names | None = None,
        *,
        segment: Segment | None = None,
        flags: ArrayLike | None = None,
        name: str | None = None,
    ) -> "Dataset":
        """Give a group of rows the class "yes", and the others "no". Give the group in one of four ways.

        item: the rows that hold this item, which is then taken out of the items.
        rows: the rows with these names.
        segment: the rows in this segment. A row with no value in its column gets no class.
        flags: true or false for each row.
        name: what to call the class.
        """
        if sum(group is not None for group in (item, rows, segment, flags)) != 1:
            raise MinerError("with_class needs exactly one of an item, a list of rows, a segment and flags.")
        if item is not None:
            data = class_of_item(self, item)
        elif rows is not None:
            data = class_of_list(self, rows)
        elif segment is not None:
            data = class_of_segment(self, segment)
        else:
            data = class_of_flags(self, flags)
        return replace(data, class_name=name or data.class_name)

    def with_random_values(self, seed: int = 0) -> "Dataset":
        """Add the columns val0 and val1, drawn from 0.00 to 1.00 as in the ClosedSky paper.

        seed: the same one gives the same values.
        """
        generator = np.random.default_rng(whole_number("The seed", seed, 0))
        drawn = generator.integers(0, 101, (2, len(self.items))) / 100
        columns = {f"val{i}": dict(zip(self.items, drawn[i].tolist(), strict=True)) for i in range(2)}
        note = f"The item values val0 and val1 are random (seed {seed}), not part of the data."
        return self.with_item_columns(columns, random=tuple(columns)).with_note(note)


def blank_rows(count: int, names: Sequence[str] | None = None) -> pd.DataFrame:
    """A row table with no columns."""
    return pd.DataFrame(index=pd.RangeIndex(1, count + 1) if names is None else pd.Index(names, dtype="str"))


def check_dataset(data: object) -> None:
    """Raise a `MinerError` unless `data` is a dataset."""
    check_kind("data", data, Dataset, "a Dataset, from miner.load or Dataset.from_frame")


def _basket(row: Any) -> list[str]:
    """A row's items, without the gaps that pad it."""
    unsplit = isinstance(row, str) and re.search(r"[\s,;]", row)
    if unsplit or not isinstance(row, Iterable):
        raise MinerError(f"Each row must be a collection of items, such as ['tea', 'jam'], not {row!r}.")
    return [name for name in map(as_name, row) if name]


def _numbers(column: str, table: Mapping[Any, float]) -> dict[str, float]:
    try:  # going through text keeps a float32 0.1 from becoming 0.10000000149
        return {as_name(item): float(as_name(value) or "nan") for item, value in table.items()}
    except (AttributeError, ValueError):
        raise MinerError(
            f"The values in {column!r} must give items a number each, as in {{'price': {{'tea': 2.5}}}}."
        ) from None
