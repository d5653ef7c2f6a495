"""A choice of rows, as a value that can be saved and applied to another export of the same kind."""

from __future__ import annotations

import csv
import datetime
import io
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from miner.engine.checks import as_list, as_name
from miner.engine.errors import MinerError, quoted, unknown
from miner.model.row_columns import PARTS, find_column, kind_of, named_values

if TYPE_CHECKING:
    from miner.model.dataset import Dataset

Bound = float | str | None  # a number, an ISO date with or without a time, or None for no bound

WRITTEN = re.compile(r"(?P<subject>.+?)\s*(?P<sign>!=|>=|<=|=)\s*(?P<choice>.+)", re.DOTALL)
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?P<time>[T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?")
EXAMPLES = "Country=France,Germany or Country!=France or Date:weekday=Monday or Date=2011-04-01..2011-06-30"
MOST_SPELT_VALUES = 4  # more would not fit a heading


@dataclass(frozen=True)
class Segment:
    """The rows whose value in a column of `data.row_table` is one of `values`, or lies in a range.

    column: the column's name.
    part: for dates, what to look at: "weekday" (Monday to Sunday), "weekend" (weekend or weekday),
        "daypart" (morning, afternoon, evening or night), "month" (2011-04, or April of any year),
        "quarter" (2011 Q2, or Q2 of any year) or "year".
    values: the values to keep. Without a part, a date's value is its day.
    low, high: the ends of a range, both included: numbers, or dates such as "2011-06-30". One may be None.
    negated: keep the other rows instead. A row with no value is in neither.

    >>> print(Segment.parse("Country!=France,Germany"))
    Country is not France or Germany
    """

    column: str
    part: str | None = None
    values: tuple[str, ...] = ()
    low: Bound = None
    high: Bound = None
    negated: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.column, str) or not self.column:
            raise MinerError(f"A segment needs the name of a column, not {self.column!r}.")
        if self.part not in (None, *PARTS):
            raise unknown("part of a date", self.part, PARTS)
        if not isinstance(self.negated, bool):
            raise MinerError(f"A segment's 'negated' must be true or false, not {self.negated!r}.")
        object.__setattr__(self, "values", tuple(dict.fromkeys(as_list(self.values))))
        object.__setattr__(self, "low", _bound(self.low))
        object.__setattr__(self, "high", _bound(self.high))
        if bool(self.values) == bool(self._ends):
            raise MinerError(f"A segment of {self.column!r} needs either values or a range, and not both.")
        if len({isinstance(end, str) for end in self._ends}) > 1:
            raise MinerError(f"The range of {self.column!r} has a date at one end and a number at the other.")
        if self.low is not None and self.high is not None and _first(self.low) > _last(self.high):
            raise MinerError(f"The range of {self.column!r} runs backwards, from {self.low} to {self.high}.")

    @property
    def _ends(self) -> list[float | str]:
        return [end for end in (self.low, self.high) if end is not None]

    def opposite(self) -> Segment:
        """The other rows that have a value."""
        return replace(self, negated=not self.negated)

    def flags(self, data: Dataset) -> np.ndarray:
        """A flag per row of `data`, set where the row is in the segment."""
        column = find_column(data, self.column)
        inside, known = self._among_values(column) if self.values else self._in_range(column)
        return known & (inside != self.negated)

    def rows_of(self, data: Dataset) -> Dataset:
        """What `data.where(segment)` gives: the segment's rows, with its notes."""
        flags = self.flags(data)
        if not flags.any():
            raise MinerError(f"There are no {data.row_noun} where {self}. Loosen the filter.")
        part = data.where(flags).with_note(*self.notes(data))
        # In a table, the rows where Contract is "Two year" all hold that item, which would join every rule.
        own = self._own_items(part)
        restating = part.item_table.index[own & (part.counts == len(part))] if own.any() else []
        if not len(restating):
            return part
        return part.without(restating).with_note(f"Left out {quoted(restating)}, which restates the filter.")

    def without_own_items(self, data: Dataset) -> Dataset:
        """`data` less the items that came from this segment's column, which would only restate it."""
        return data.without(data.item_table.index[self._own_items(data)])

    def _own_items(self, data: Dataset) -> np.ndarray:
        name = find_column(data, self.column).name
        own = data.item_table.index == name
        if data.roles.attribute:
            own |= (data.item_table[data.roles.attribute] == name).to_numpy(bool, na_value=False)
        return own

    def notes(self, data: Dataset) -> list[str]:
        """What a reader should know about this segment of `data`: values that are absent, rows with none."""
        column = find_column(data, self.column)
        notes = []
        if absent := [value for value, flags in self._matches(column).items() if not flags.any()]:
            notes.append(f"No {data.row_noun} have {quoted(absent)} in {self._subject!r}.")
        if gaps := int(column.isna().sum()):
            notes.append(f"{gaps:,} of the {data.row_noun} have no {column.name!r}, and take no part.")
        return notes

    def _matches(self, column: pd.Series) -> dict[str, np.ndarray]:
        """For each of the segment's values, a flag per category of `_namings`, set where the two match."""
        names = [name for naming in self._namings(column) for name in naming.categories]
        exact, folded = pd.Index(names, dtype="str"), pd.Index(names, dtype="str").str.lower()
        found = {}
        for value in self.values:
            text = as_name(pd.to_numeric(value, errors="coerce")) if kind_of(column) == "number" else value
            same = exact == text
            found[value] = same if same.any() else folded == text.lower()
        return found

    def _namings(self, column: pd.Series) -> list[pd.Categorical]:
        """The column under each way of naming its values: a month is both "2011-04" and "April"."""
        years = (False, True) if self.part in ("month", "quarter") else (False,)
        return [named_values(column, self.part, any_year) for any_year in years]

    def _among_values(self, column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        """Two flags per row: whether it has one of the values, and whether it has any value."""
        namings = self._namings(column)
        chosen = np.any(list(self._matches(column).values()), axis=0)
        if not chosen.any():
            names = [name for naming in namings for name in naming.categories]
            raise unknown(f"value of {self._subject!r} called", self.values[0], names)
        shares = np.split(chosen, np.cumsum([len(naming.categories) for naming in namings])[:-1])
        inside = [share[naming.codes] for share, naming in zip(shares, namings, strict=True)]
        return np.any(inside, axis=0), namings[0].codes >= 0

    def _in_range(self, column: pd.Series) -> tuple[np.ndarray, np.ndarray]:
        """Two flags per row: whether its value is in the range, and whether it has any value."""
        wanted = "date" if isinstance(self._ends[0], str) else "number"
        if wanted == "number" and (self.part or kind_of(column) == "text"):  # years, or ids
            named = named_values(column, self.part)
            numbers = np.append(pd.to_numeric(named.categories, errors="coerce"), np.nan)
            column = pd.Series(numbers[named.codes])
        if kind_of(column) != wanted or column.isna().all() or (wanted == "date" and self.part):
            raise MinerError(
                f"{self._subject!r} does not hold {wanted}s, so it cannot be {self._range}. "
                "Choose its values instead, or a range of what it does hold."
            )
        inside = np.ones(len(column), bool)
        if self.low is not None:
            inside &= column >= _first(self.low)
        if self.high is not None:
            inside &= column <= _last(self.high)
        return np.asarray(inside), column.notna().to_numpy()

    @property
    def _subject(self) -> str:
        return self.column if self.part is None else f"{self.column}:{self.part}"

    @property
    def _range(self) -> str:
        low, high = (as_name(end).replace("T", " ") for end in (self.low, self.high))
        if low and high:
            return f"from {low} to {high}"
        if isinstance(self._ends[0], str):
            return f"{low} or later" if low else f"{high} or earlier"
        return f"{low} or more" if low else f"{high} or less"

    def __str__(self) -> str:
        verb = "is not" if self.negated else "is"
        if not self.values:
            return f"{self.column}{f' ({self.part})' if self.part else ''} {verb} {self._range}"
        *first, last = self.values[:MOST_SPELT_VALUES]
        if len(self.values) > MOST_SPELT_VALUES:
            last = f"{len(self.values) - len(first):,} others"
        leads = {None: "", "weekday": "a ", "weekend": "on a ", "daypart": "in the "}
        listed = f"{', '.join(first)} or {last}" if first else last
        return f"{self.column} {verb} {leads.get(self.part, 'in ')}{listed}"

    def to_json(self) -> dict[str, Any]:
        """Plain JSON with the fields that are set, under their own names."""
        stored = {field.name: getattr(self, field.name) for field in fields(self)}
        stored |= {"values": list(self.values) or None, "negated": self.negated or None}
        return {name: value for name, value in stored.items() if value is not None}

    @classmethod
    def from_json(cls, stored: object) -> Segment:
        """The segment that `to_json` turned into `stored`."""
        if not isinstance(stored, Mapping) or "column" not in stored:
            raise MinerError(f"A saved segment must name its column, but this is {stored!r}.")
        names = [field.name for field in fields(cls)]
        if strange := [name for name in stored if name not in names]:
            raise unknown("field of a segment called", strange[0], names)
        values = stored.get("values", [])
        if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
            raise MinerError(f"A saved segment's values must be a list of texts, not {values!r}.")
        return cls(**stored)

    @classmethod
    def parse(cls, text: str) -> Segment:
        """Read a segment from the way in which it is typed.

        text: such as `Country=France,Germany`, `Country!=France`, `Date:quarter=2011 Q2`,
            `Date=2011-04-01..2011-06-30` or `Age>=65`. A value that holds a comma goes in double quotes.
        """
        written = WRITTEN.fullmatch(text.strip()) if isinstance(text, str) else None
        if not written:
            raise MinerError(f"{text!r} is no choice of rows. Write it like {EXAMPLES}.")
        subject, sign, choice = written.groups()
        column, _, part = (word.strip() for word in subject.rpartition(":"))
        where: dict[str, Any] = {"column": subject, "negated": sign == "!="}
        if column and part.lower() in PARTS:
            where |= {"column": column, "part": part.lower()}
        ends = {">=": [choice, ""], "<=": ["", choice]}.get(sign) or choice.split("..")
        is_range = len(ends) == 2 and any(re.match(r"\s*[-+.]?\d", end) for end in ends) and '"' not in choice
        if is_range or sign in (">=", "<="):
            return cls(**where, low=_typed_bound(ends[0]), high=_typed_bound(ends[1]))
        values = [value for line in csv.reader(io.StringIO(choice), skipinitialspace=True) for value in line]
        return cls(
            **where, values=tuple(value if '"' in choice else value.strip() for value in values if value)
        )


def _typed_bound(text: str) -> Bound:
    try:
        return float(text)
    except ValueError:
        return text.strip() or None


def _bound(end: object) -> Bound:
    """An end of a range in the one form that is stored."""
    if end is None:
        return None
    if isinstance(end, Real) and not isinstance(end, bool) and math.isfinite(end):
        return int(float(end)) if float(end).is_integer() else float(end)
    text = end.isoformat() if isinstance(end, datetime.date) else end
    if isinstance(text, str) and ISO_DATE.fullmatch(text) and pd.notna(pd.to_datetime(text, errors="coerce")):
        return text.replace(" ", "T")
    raise MinerError(f"The end of a range must be a number, or a date such as 2011-06-30, not {end!r}.")


def _first(low: float | str) -> Any:
    return pd.Timestamp(low) if isinstance(low, str) else low


def _last(high: float | str) -> Any:
    """The last moment within the upper end of a range. A day with no time lasts until its midnight."""
    if isinstance(high, str) and "T" not in high:
        return pd.Timestamp(f"{high}T23:59:59.999999")
    return _first(high)
