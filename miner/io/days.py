"""Days as people write them. The whole column tells day from month, and nothing is guessed in silence."""

import datetime
import re

import numpy as np
import pandas as pd
from dateutil import parser

DAY_IN_DIGITS = re.compile(
    r"(?:[^\W\d]+\.?,? )?(\d{1,4})(?:([-/.]) ?(\d\d?)\2 ?|[年년] ?(\d\d?)[月월] ?)(\d{1,4})[.日일]?"
)
DAY_IN_WORDS = re.compile(r"(?i)(?=.*\d\D+\d)(?=.*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)).{6,30}")

CLEAR_MAJORITY = 20  # so many cells must show one order of day and month for each that shows the other
YEARS = range(1800, 2200)  # beyond these lie placeholders such as 9999-12-31
CENTURY_TURNS = 69  # as in POSIX: 68 is 2068, and 69 is 1969
NO_DAY = np.datetime64("NaT", "s")


class Doubt(Exception):
    """Why a column that looks like dates stays text."""


def looks_like_a_day(text: str) -> bool:
    """Whether `text` has the shape of a day, with or without a time."""
    day = re.sub(r"(T|,? )\d\d?:\d\d.*?( \d{4})?$", r"\2", text)
    return bool(DAY_IN_DIGITS.fullmatch(day)) or not np.isnat(_day_in_words(day))


def read_days(
    name: str, texts: np.ndarray, lines: np.ndarray, dayfirst: bool | None, notes: list[str]
) -> np.ndarray:
    """The day that each of the distinct `texts` names, or NaT.

    name: the column's, for the `notes`.
    lines: how often each text occurs.
    dayfirst: whether 01/02/2024 is 1 February, where no text tells.
    """
    sure, by_day, by_month, by_year = np.full((4, len(texts)), NO_DAY)
    for place, text in enumerate(texts):
        if not (digits := DAY_IN_DIGITS.fullmatch(text)):
            sure[place] = _day_in_words(text)
            continue
        first, second, third = digits[1], digits[3] or digits[4], digits[5]
        if len(first) > 2 or digits[4]:
            sure[place] = _day(first, second, third)
        else:
            by_day[place], by_month[place] = _day(third, second, first), _day(third, first, second)
            by_year[place] = _day(first, second, third) if len(first) == len(third) == 2 else NO_DAY
    fits_day, fits_month = ~np.isnat(by_day), ~np.isnat(by_month)
    undecided = fits_day | fits_month
    if not undecided.any():
        return sure
    _check_not_half_converted(texts, sure, fits_day != fits_month, fits_day & fits_month)
    if dayfirst is None:
        _check_year_is_last(
            texts[undecided], by_year[undecided], np.where(fits_day, by_day, by_month)[undecided]
        )
    differs = undecided & (by_day != by_month)
    if differs.any():
        shown = lines[fits_day & ~fits_month].sum(), lines[fits_month & ~fits_day].sum()
        order = _is_day_first(*shown, dayfirst, texts[differs])
        against = ", the only way that fits, whatever dayfirst says" if dayfirst not in (None, order) else ""
        notes.append(f"Read the dates in {name!r} with the {'day' if order else 'month'} first{against}.")
        by_day = by_day if order else by_month
    return np.where(np.isnat(sure), by_day, sure)


def _is_day_first(only_day_first: int, only_month_first: int, given: bool | None, texts: np.ndarray) -> bool:
    """From how many cells can be read in just one way, or else from what the user said."""
    fewer, more = sorted((only_day_first, only_month_first))
    if more and more >= CLEAR_MAJORITY * fewer:
        return bool(only_day_first > only_month_first)
    if more:
        raise Doubt("some cells have the day first and others the month. Save them all as 2024-12-31.")
    if given is None:
        raise Doubt(
            f"{texts[0]!r} may have the day or the month first, and no other cell tells. "
            "Set dayfirst to say which."
        )
    return given


def _check_not_half_converted(
    texts: np.ndarray, sure: np.ndarray, one_way: np.ndarray, both: np.ndarray
) -> None:
    """A spreadsheet set to another country turns 01/12 into 12 January, and leaves 13/12 as text."""
    converted = pd.DatetimeIndex(sure).dropna()
    if (
        one_way.any()
        and not both.any()
        and (converted.day <= 12).all()
        and (converted.day != converted.month).any()
    ):
        raise Doubt(
            f"it mixes {texts[~np.isnat(sure)][0]!r} with {texts[one_way][0]!r}, as when a spreadsheet "
            "has swapped day and month wherever it could. Export it again from its source."
        )


def _check_year_is_last(texts: np.ndarray, year_first: np.ndarray, year_last: np.ndarray) -> None:
    """24-03-01 to 24-03-31 could be one month, or a day in each of 31 years."""
    if not np.isnat(year_first).any() and np.ptp(year_first) < np.ptp(year_last):
        raise Doubt(f"{texts[0]!r} may start with the year. Save years with four digits, or set dayfirst.")


def _day(year: str, month: str, day: str) -> np.datetime64:
    century = 0 if len(year) != 2 else 2000 if int(year) < CENTURY_TURNS else 1900
    try:
        date = datetime.date(century + int(year), int(month), int(day))
    except ValueError:
        return NO_DAY
    return np.datetime64(date, "s") if date.year in YEARS else NO_DAY


def _day_in_words(text: str) -> np.datetime64:
    """A day whose month has its English name, such as 1-Apr-11."""
    if not DAY_IN_WORDS.fullmatch(text):
        return NO_DAY
    try:  # what the text leaves out comes from the default, so two defaults show whether it is whole
        one, other = (
            parser.parse(text, default=datetime.datetime(2000 + n, n, n), ignoretz=True) for n in (1, 3)
        )
    except (ValueError, OverflowError):
        return NO_DAY
    return np.datetime64(one, "s") if one == other and one.year in YEARS else NO_DAY
