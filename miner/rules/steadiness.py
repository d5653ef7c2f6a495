"""Whether a rule is steady over time and across customers.

The tests of chance take each basket as fresh evidence, but one busy day or one customer can supply them all.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from miner.io import headers
from miner.model.dataset import Dataset
from miner.model.row_columns import find_column, kind_of, named_values, offered_columns, offered_parts
from miner.model.statistics import ratio
from miner.model.words import counted, singular

CUSTOMER = (f"({headers.PERSON}|household|buyer|loyalty(card)?)({headers.NUMBER}|name|email)?", "email")
# For dates that span up to so many days: the periods to count by, as pandas and as people call them.
PERIODS = ((31, "D", "days"), (120, "W", "weeks"), (1100, "M", "months"), (3700, "Q", "quarters"))
STRAY_DATES = 0.01  # the share at each end that does not decide the length of a period
LEAST_ROWS = 5  # with the antecedent, for a period to speak for or against a rule
MOST_SEGMENTS = 100  # a column with more values is about single customers or rows


class Spread(NamedTuple):
    """How the rows behind a rule are shared among days, or among customers."""

    noun: str
    behind: int  # how many have such a row
    total: int  # how many the data has
    largest: str  # the one with the most such rows
    largest_rows: int
    dominates: bool  # it has over half of the rule's rows, and over twice its share of the data


@dataclass(frozen=True, eq=False)
class Steadiness:
    """A rule over time and by segment.

    data: the rule's data.
    left, right: a flag per row, set where it holds the antecedent, and the consequent.
    avoid: whether the finding is that the two meet less often than by chance.
    """

    data: Dataset
    left: np.ndarray
    right: np.ndarray
    avoid: bool = False

    @cached_property
    def _both(self) -> np.ndarray:
        return self.left & self.right

    @cached_property
    def dates(self) -> pd.Series | None:
        """The first column of dates, which is when a row happened in nearly every export."""
        dated = (column for _, column in self.data.row_table.items() if kind_of(column) == "date")
        return next((column for column in dated if column.notna().any()), None)

    @cached_property
    def days(self) -> Spread | None:
        """How the rows with both sides are spread over days. None with no dates, or no such rows."""
        return None if self.dates is None else self._spread("days", self.dates)

    @cached_property
    def customers(self) -> Spread | None:
        """The same for customers."""
        column = customer_column(self.data)
        return None if column is None else self._spread("customers", column)

    def _spread(self, noun: str, column: pd.Series) -> Spread | None:
        named = named_values(column)
        known = named.codes >= 0
        rows = np.bincount(named.codes[known])
        behind = np.bincount(named.codes[known & self._both], minlength=len(rows))
        if not behind.any():
            return None
        top = behind.argmax()
        share, usual = behind[top] / self._both.sum(), rows[top] / len(self.data)
        dominates = bool(share > 1 / 2 and share > 2 * usual)
        return Spread(noun, (behind > 0).sum(), len(rows), named.categories[top], behind[top], dominates)

    @cached_property
    def period(self) -> tuple[str, str]:
        """pandas' code and the plural word for periods of which the dates span a few dozen at most."""
        assert self.dates is not None
        first, last = self.dates.quantile([STRAY_DATES, 1 - STRAY_DATES])
        fitting = ((code, noun) for most, code, noun in PERIODS if (last - first).days <= most)
        return next(fitting, ("Y", "years"))

    @cached_property
    def over_time(self) -> pd.DataFrame | None:
        """The columns of `by_segment` for each period, indexed by its first day. None with no dates."""
        if self.dates is None:
            return None
        codes, periods = pd.factorize(self.dates.dt.to_period(self.period[0]), sort=True)
        return self._counted(codes, periods.start_time)

    def by_segment(self, column: str, part: str | None = None) -> pd.DataFrame:
        """A line for each value of a `column` of the row table, or of a `part` of its dates.

        It has the `rows`, those with the antecedent (`given`), those with both sides (`count`), the
        `confidence`, and the consequent's `usual` rate in that segment. What is undefined is NaN.
        """
        cells = find_column(self.data, column)
        named = named_values(cells, part)
        table = self._counted(named.codes, named.categories)
        if kind_of(cells) == "text":
            return table.sort_values("given", ascending=False, kind="stable")
        return table

    def _counted(self, codes: np.ndarray, names: pd.Index) -> pd.DataFrame:
        known = codes >= 0
        rows, given, then, count = (
            np.bincount(codes[known & flags], minlength=len(names))
            for flags in (known, self.left, self.right, self._both)
        )
        rates = {"confidence": ratio(count, given), "usual": ratio(then, rows)}
        return pd.DataFrame({"rows": rows, "given": given, "count": count, **rates}, names)

    @property
    def _spreads(self) -> list[Spread]:
        if self.avoid:  # the rows with both sides are then the exceptions, and nothing rests on them
            return []
        return [spread for spread in (self.days, self.customers) if spread]

    def warnings(self) -> list[str]:
        """A sentence for the day, and for the customer, that supplies most of the rule's rows, if any."""
        count, noun = self._both.sum(), self.data.row_noun
        sentences = []
        for spread in self._spreads:
            if spread.dominates and count > 1:
                share = "All" if spread.largest_rows == count else f"{spread.largest_rows:,} of the"
                source = f"one {singular(spread.noun)}, {spread.largest}"
                sentences.append(f"{share} {count:,} {noun} behind it come from {source}.")
        return sentences

    def summary(self) -> str:
        """How many days and customers stand behind the rule, and in how many periods it holds."""
        spreads = [f"{spread.behind:,} of {counted(spread.total, spread.noun)}" for spread in self._spreads]
        sentences = [f"It rests on {' and '.join(spreads)}."] if spreads else []
        if self.over_time is not None:
            table = self.over_time
            # Where all rows or none have the consequent, as on a Sunday for "weekend", no rule can beat that.
            telling = table[(table["given"] >= LEAST_ROWS) & table["usual"].between(0, 1, "neither")]
            if len(telling) > 1:
                gaps = telling["confidence"] - telling["usual"]
                verb, holding = ("stays below", gaps < 0) if self.avoid else ("beats", gaps > 0)
                which = "" if len(telling) == len(table) else f" with enough {self.data.row_noun} to tell"
                periods = f"{holding.sum()} of the {len(telling)} {self.period[1]}"
                sentences.append(f"It {verb} the usual rate in {periods}{which}.")
        return " ".join(sentences)


def customer_column(data: Dataset) -> pd.Series | None:
    """The column of `data` that says whose each row is. None too where each row is a customer of its own."""
    columns = [data.row_table[name] for name in headers.named(CUSTOMER, data.row_table)]
    return next((column for column in columns if 2 < column.nunique() < column.count()), None)


def segmentings(data: Dataset) -> list[tuple[str, str | None]]:
    """The columns of `data`, each with a part or None, that split its rows into a few segments."""
    found: list[tuple[str, str | None]] = []
    for name in offered_columns(data):
        column = data.row_table[name]
        if kind_of(column) == "date":
            found += [(name, part) for part in offered_parts(data, name) if part in ("weekday", "daypart")]
        elif column.nunique() <= MOST_SEGMENTS:
            found.append((name, None))
    return found
