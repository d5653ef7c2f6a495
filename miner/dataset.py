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

from miner.errors import MinerError, quoted, unknown
from miner.itemsets import Itemsets
from miner.options import Names, as_list, as_name, check_kind, whole_number


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows that each hold a set of items. It never changes: its methods return new datasets."""

    items: tuple[str, ...]  # the names that occur, sorted; an item's number is its position
    rows: Itemsets
    row_ids: Sequence[str] | None = None
    row_labels: Sequence[str] | None = None  # a second name to show, such as a gene's symbol
    row_noun: str = "rows"  # or "baskets", or "genes"
    classes: pd.Categorical | None = None  # a label per row, missing where it has none
    class_name: str = "class"
    values: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # column, item, number
    labels: Mapping[str, str] = field(default_factory=dict)  # item: the words to show for it
    groups: Mapping[str, str] = field(default_factory=dict)  # item: its group
    ancestors: Mapping[str, frozenset[str]] = field(default_factory=dict)  # item: the terms it implies
    expression: pd.DataFrame | None = None  # a line per row, a column per condition
    cutoffs: pd.DataFrame | None = None  # a line per condition; columns "under" and "over"
    reading: Mapping[str, Any] = field(default_factory=dict)  # the reader's choices, guessed ones too
    notes: tuple[str, ...] = ()

    @classmethod
    def from_pairs(
        cls, row: np.ndarray, item: np.ndarray, row_count: int, names: Sequence[str], **fields: Any
    ) -> "Dataset":
        """Row `row[i]` holds `names[item[i]]`. Repeated pairs and names merge; unused names go."""
        used = np.flatnonzero(np.bincount(item, minlength=len(names)))
        codes, items = pd.factorize(pd.array(np.asarray(names, dtype=object)[used], dtype="str"), sort=True)
        number = np.zeros(len(names), np.int32)
        number[used] = codes
        return cls(
            tuple(items.to_numpy()), Itemsets.from_pairs(row, number[item], row_count, len(items)), **fields
        )

    @classmethod
    def from_transactions(
        cls,
        rows: Iterable[Iterable[object]],
        classes: Iterable[object] | None = None,
        values: Mapping[str, Mapping[Any, float]] | None = None,
    ) -> "Dataset":
        """Make a dataset from a collection of items per row.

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
        return cls.from_pairs(row, item, len(baskets), names, row_ids=ids, classes=labels, values=numbers)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, **options: Any) -> "Dataset":
        """Read a pandas frame. It takes the keywords of `miner.load`."""
        from miner.io import load  # the readers import this module

        return load(frame, **options)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Dataset: {len(self):,} {self.row_noun}, {len(self.items):,} items>"

    @cached_property
    def row_names(self) -> list[str]:
        """The rows' own names, or else their numbers from 1."""
        return list(map(str, range(1, len(self) + 1)) if self.row_ids is None else self.row_ids)

    @cached_property
    def columns(self) -> Itemsets:
        """For each item, the numbers of the rows that hold it."""
        return self.rows.transposed(len(self.items))

    @cached_property
    def counts(self) -> np.ndarray:
        """Each item's support."""
        return self.columns.lengths

    @cached_property
    def _number(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.items)}

    def numbers(self, items: Names) -> np.ndarray:
        """The ascending numbers of these item names."""
        try:
            return np.unique(np.array([self._number[name] for name in as_list(items)], np.int32))
        except KeyError as error:
            raise unknown("item", error.args[0], self.items) from None

    def mask(self, items: Names) -> np.ndarray:
        """A flag per item, set for these names."""
        marked = np.zeros(len(self.items), bool)
        marked[self.numbers(items)] = True
        return marked

    def commonest(self, most: int) -> np.ndarray:
        """The numbers of the most frequent items, in that order."""
        return np.argsort(-self.counts, kind="stable")[:most]

    def label(self, item: str) -> str:
        return self.labels.get(item, item)

    def match(self, pattern: str) -> list[str]:
        """The item names that fit a glob such as `PMID:*`."""
        return [name for name in self.items if name == pattern or fnmatchcase(name, pattern)]

    def group(self, name: str) -> list[str]:
        """The names of the items in a group."""
        return [item for item in self.items if self.groups.get(item) == name]

    def transactions(self) -> list[frozenset[str]]:
        return self.rows.named(self.items).tolist()

    def cover(self, items: Names) -> bitarray:
        """A bit per row, set where the row holds all these items."""
        cover = ones(len(self), "little")
        for number in self.numbers(items):
            held = np.zeros(len(self), bool)
            held[self.columns[number]] = True
            bits = bitarray(endian="little")
            bits.pack(held.tobytes())
            cover &= bits
        return cover

    @cached_property
    def _lineages(self) -> Itemsets:
        known = self._number
        terms = ([item, *self.ancestors.get(item, ())] for item in self.items)
        return Itemsets.from_lists({known[term] for term in lineage if term in known} for lineage in terms)

    def with_ancestors(self, itemsets: Itemsets) -> Itemsets:
        """The itemsets with all that the ontology says they imply."""
        return itemsets.unions(self._lineages, len(self.items)) if self.ancestors else itemsets

    def holds(self, items: Names) -> np.ndarray:
        """The cover as a flag per row."""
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

    def without(self, items: Names) -> "Dataset":
        """The same rows with these items taken out."""
        kept = ~self.mask(items)
        if kept.all():
            return self
        rows = self.rows.only(kept)
        renumbered = (np.cumsum(kept, dtype=np.int32) - 1)[rows.items]
        names = tuple(name for name, keep in zip(self.items, kept, strict=True) if keep)
        return replace(self, items=names, rows=Itemsets(rows.offsets, renumbered))

    def with_class(self, item: str | None = None, rows: Names | None = None) -> "Dataset":
        """Class "yes" for the rows that hold `item`, or for the named `rows`; "no" for the others."""
        if item is not None and rows is None:
            inside = self.holds([item])
            # Terms below it in the ontology would only give the rule child ⇒ parent.
            below = [name for name in self.items if item in self.ancestors.get(name, ())]
            note = f"Left out the {len(below):,} terms that are kinds or parts of the class."
            data = replace(self.without([item, *below]), class_name=self.label(item))
            data = replace(data, notes=(*self.notes, note)) if below else data
        elif rows is not None and item is None:
            inside, notes = self._find_rows(as_list(rows))
            data = replace(self, class_name="in the list", notes=self.notes + notes)
        else:
            raise MinerError("with_class needs either an item or a list of rows, and not both.")
        return replace(data, classes=pd.Categorical.from_codes(inside.astype(np.int8), ["no", "yes"]))

    def _find_rows(self, wanted: list[str]) -> tuple[np.ndarray, tuple[str, ...]]:
        """Match by name, then by label, then by either in any letter case."""
        names = [pd.Index(texts) for texts in (self.row_names, self.row_labels) if texts is not None]
        inside = np.zeros(len(self), bool)
        missing = pd.Index(wanted, dtype="str")
        for fold in (lambda texts: texts, lambda texts: texts.str.upper()):
            for known in map(fold, names):
                inside |= known.isin(fold(missing))
                missing = missing[~fold(missing).isin(known)]
        if not inside.any():
            raise MinerError(
                f"None of the listed {self.row_noun} ({quoted(wanted)}) is in the data, "
                f"whose names look like {quoted(self.row_names[:3])}."
            )
        note = f"{len(missing):,} of the listed {self.row_noun} are not in the data: {quoted(missing, 20)}."
        return inside, (note,) if len(missing) else ()

    def with_random_values(self, seed: int = 0) -> "Dataset":
        """Add the columns val0 and val1, drawn from 0.00 to 1.00 as in the ClosedSky paper."""
        drawn = (
            np.random.default_rng(whole_number("The seed", seed, 0)).integers(0, 101, (2, len(self.items)))
            / 100
        )
        columns = {f"val{i}": dict(zip(self.items, drawn[i].tolist(), strict=True)) for i in range(2)}
        note = f"The item values val0 and val1 are random (seed {seed}), not part of the data."
        return replace(self, values={**self.values, **columns}, notes=(*self.notes, note))


def check_dataset(data: object) -> None:
    check_kind("data", data, Dataset, "a Dataset, from miner.load or Dataset.from_frame")


def _basket(row: Any) -> list[str]:
    """A row's items, without the gaps that pad it."""
    unsplit = isinstance(row, str) and re.search(r"[\s,;]", row)
    if unsplit or not isinstance(row, Iterable):
        raise MinerError(f"Each row must be a collection of items, such as ['tea', 'jam'], not {row!r}.")
    return [name for name in map(as_name, row) if name]


def _numbers(column: str, table: Mapping[Any, float]) -> dict[str, float]:
    try:  # by way of its text, a float32 0.1 stays 0.1
        return {as_name(item): float(as_name(value) or "nan") for item, value in table.items()}
    except (AttributeError, ValueError):
        raise MinerError(
            f"The values in {column!r} must give items a number each, as in {{'price': {{'tea': 2.5}}}}."
        ) from None
