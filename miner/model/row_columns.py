"""The columns of a row table as people choose from them: what each holds, its values, the parts of a date."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from miner.engine.checks import as_name
from miner.engine.errors import MinerError, unknown

if TYPE_CHECKING:
    from miner.model.dataset import Dataset

# Saved analyses hold these words, so they are spelt out here and never taken from the locale.
WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
DAYPARTS = {"night": 0, "morning": 5, "afternoon": 12, "evening": 17}  # the hour at which each starts
NIGHTFALL = 22
# The parts of a date, and their titles.
PARTS = {
    "weekend": "weekend or weekday",
    "weekday": "day of the week",
    "daypart": "part of the day",
    "month": "month",
    "quarter": "quarter",
    "year": "year",
}


def find_column(data: Dataset, wanted: str) -> pd.Series:
    """The column of `data`'s row table with the name `wanted`, or else with that name in other capitals."""
    names = list(data.row_table.columns)
    for name in (*(name for name in names if name == wanted), *names):
        if name.casefold() == wanted.casefold():
            return data.row_table[name]
    raise unknown(f"column that describes the {data.row_noun} called", wanted, names)


def kind_of(column: pd.Series) -> Literal["date", "number", "text"]:
    """What a `column` of a row table holds. True and false count as text."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date"
    is_number = pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column)
    return "number" if is_number else "text"


def has_times(dates: pd.Series) -> bool:
    """Whether any of the `dates` has a time of day."""
    return bool((dates.dt.normalize() < dates).any())


def named_values(column: pd.Series, part: str | None = None, any_year: bool = False) -> pd.Categorical:
    """Each row's value as text, with the values in their natural order.

    column: of a row table. A date is named by its day.
    part: one of `PARTS`, for a column of dates.
    any_year: name a month "April" and a quarter "Q2", in place of "2011-04" and "2011 Q2".
    """
    if kind_of(column) == "date":
        return _date_part(column, part, any_year)
    if part is not None:
        raise MinerError(
            f"{column.name!r} does not hold dates, so it has no {PARTS[part]}. "
            "If it should, the notes on the data say why it was not read as dates."
        )
    return _named(column, as_name)


def _named(keys: pd.Series, name: Callable[..., str]) -> pd.Categorical:
    codes, distinct = pd.factorize(keys, sort=True)
    return pd.Categorical.from_codes(codes, pd.Index([name(key) for key in distinct.tolist()], dtype="str"))


def _date_part(column: pd.Series, part: str | None, any_year: bool) -> pd.Categorical:
    dates = column.dt
    if part == "weekday":
        return _named(dates.day_of_week, lambda day: WEEKDAYS[int(day)])
    if part == "weekend":
        return _named(
            dates.day_of_week // WEEKDAYS.index("Saturday"), lambda late: "weekend" if late else "weekday"
        )
    if part == "daypart":
        if not has_times(column):
            raise MinerError(f"{column.name!r} has no times of day, so it has no {PARTS[part]}.")
        starts = np.searchsorted([*DAYPARTS.values(), NIGHTFALL], dates.hour, side="right") - 1
        morning_first = pd.Series((starts - 1) % len(DAYPARTS)).where(column.notna().to_numpy())
        return _named(morning_first, lambda place: list(DAYPARTS)[(int(place) + 1) % len(DAYPARTS)])
    if part == "month" and any_year:
        return _named(dates.month, lambda month: MONTHS[int(month) - 1])
    if part == "month":
        return _named(dates.year * 100 + dates.month, lambda key: f"{key // 100:.0f}-{key % 100:02.0f}")
    if part == "quarter" and any_year:
        return _named(dates.quarter, lambda quarter: f"Q{quarter:.0f}")
    if part == "quarter":
        return _named(dates.year * 10 + dates.quarter, lambda key: f"{key // 10:.0f} Q{key % 10:.0f}")
    if part == "year":
        return _named(dates.year, as_name)
    return _named(dates.normalize(), lambda day: day.date().isoformat())


def offered_columns(data: Dataset) -> list[str]:
    """The columns that can split `data`'s rows: dates, then text by how few values it has, then numbers."""
    places = {}
    for name, column in data.row_table.items():
        kind, distinct = kind_of(column), column.nunique()
        names_each_row = kind == "text" and distinct == len(data) > 2
        if distinct > 1 and not names_each_row:
            places[name] = (("date", "text", "number").index(kind), distinct if kind == "text" else 0)
    return sorted(places, key=places.__getitem__)


def offered_parts(data: Dataset, column: str) -> list[str]:
    """The parts of the dates in `column` on which `data`'s rows differ. Other columns have none."""
    dates = find_column(data, column)
    if kind_of(dates) != "date":
        return []
    parts = [part for part in PARTS if part != "daypart" or has_times(dates)]
    return [part for part in parts if len(named_values(dates, part).categories) > 1]


def offered_values(data: Dataset, column: str, part: str | None = None) -> dict[str, int]:
    """The values of a `column` of `data`, or of a `part` of its dates, each with its number of rows.

    Text comes commonest first. Where the dates span years, "Q2" and "April" follow "2011 Q2" and "2011-04".
    """
    cells = find_column(data, column)
    counts = named_values(cells, part).value_counts()
    if kind_of(cells) == "text":
        counts = counts.sort_values(ascending=False, kind="stable")
    values = counts.to_dict()
    if part in ("month", "quarter") and cells.dt.year.nunique() > 1:
        values |= named_values(cells, part, any_year=True).value_counts().to_dict()
    return values
