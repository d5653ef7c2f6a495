"""Dates as people save them. The whole column tells day from month, and nothing is guessed in silence."""

import datetime
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from miner.engine.errors import quoted
from miner.io.cells import Column, is_missing
from miner.model.words import counted

DATE_HEADER = re.compile(r"(?i)date|datum|fecha|time(stamp)?$|created|(^|[\W_])(day|at)$")
TIME_HEADER = re.compile(r"(?i)time|zeit|heure|hora|hour|^column \d+$")

DAY_IN_DIGITS = re.compile(
    r"(?:[^\W\d]+\.?,? )?(\d{1,4})(?:([-/.]) ?(\d\d?)\2 ?|[年년] ?(\d\d?)[月월] ?)(\d{1,4})[.日일]?"
)
DAY_IN_WORDS = re.compile(r"(?i)(?=.*\d\D+\d)(?=.*(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)).{6,30}")
CLOCK = re.compile(
    r"(?i)(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?(?:[.,]\d+)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)?"
    r" ?(?:uhr)?(?P<zone>[a-z]{0,5} ?(?:[-+]\d\d?:?(?:\d\d)?)?(?: [a-z]{3,5})?)"
)

LEAST_READABLE = 0.8  # of the filled cells; the others are dirty
CLEAR_MAJORITY = 20  # so many cells must show one order of day and month for each that shows the other
SAMPLE = 50  # cells that are looked at before a whole column is
YEARS = range(1800, 2200)  # beyond these lie placeholders such as 9999-12-31
CENTURY_TURNS = 69  # as in POSIX: 68 is 2068, and 69 is 1969
NO_DAY = np.datetime64("NaT", "s")
SECONDS_A_DAY = 86_400


class Count(NamedTuple):
    """A way to write a moment as a number."""

    title: str
    origin: str
    seconds: float  # in each unit


COUNTS = (
    Count("Excel's day numbers", "1899-12-30", SECONDS_A_DAY),
    Count("Unix seconds, in UTC", "1970-01-01", 1),
    Count("Unix milliseconds, in UTC", "1970-01-01", 0.001),
)
# A number is only taken for a date if that date is a likely one.
LIKELY_DAYS = np.array(["1980-01-01", "2080-01-01"], "datetime64[s]")


class Doubt(Exception):
    """Why a column that looks like dates stays text."""


def read_dates(
    columns: Mapping[str, Column], dayfirst: bool | None, notes: list[str]
) -> tuple[dict[str, np.ndarray], list[str]]:
    """A datetime per line for each column that holds dates, and the columns of times that went into them.

    columns: any columns, in the order of the file.
    dayfirst: whether 01/02/2024 is 1 February, where the column cannot tell.
    notes: gets what was decided or doubted.
    """
    dates = {}
    for name, column in columns.items():
        try:
            if (moments := _moments(name, column, dayfirst, notes)) is not None:
                dates[name] = moments[column.codes].astype("datetime64[us]")
        except Doubt as doubt:
            notes.append(f"{name!r} stays text, and is not read as dates: {doubt}")
    places = {name: place for place, name in enumerate(columns)}
    used = []
    for name in (name for name in columns if name not in dates and TIME_HEADER.search(name)):
        bare = [other for other, days in dates.items() if not (days > days.astype("datetime64[D]")).any()]
        if bare and (times := _times_of_day(name, columns[name], notes)) is not None:
            nearest = min(bare, key=lambda other: abs(places[other] - places[name]))
            dates[nearest] = dates[nearest] + times
            notes.append(f"{nearest!r} takes its time of day from {name!r}.")
            used.append(name)
    return dates, used


def _moments(name: str, column: Column, dayfirst: bool | None, notes: list[str]) -> np.ndarray | None:
    """A datetime for each of the column's texts, or None if it holds something else."""
    sample = column.take(slice(0, None, max(1, len(column) // SAMPLE)))
    if not any(sample.texts):  # a sparse column
        sample = Column(np.arange(len(column.texts[:SAMPLE])), column.texts[:SAMPLE])
    if DATE_HEADER.search(name) and sample.is_numeric:
        return _numbered(name, column, notes)
    filled = [text for text in sample.cells if not is_missing(text)]
    if (
        sum(bool(re.search(r"\d\D+\d", text) and _looks_like_a_day(text)) for text in filled)
        <= len(filled) / 2
    ):
        return None
    days, clocks = _split(column.texts)
    lines = np.bincount(days.codes[column.codes], minlength=len(days.texts))
    decided: list[str] = []
    moments = _days(name, days.texts, lines, dayfirst, decided)[days.codes]
    times, zones = _clocks(clocks.texts)
    moments = moments + np.where(clocks.texts == "", np.timedelta64(0, "s"), times)[clocks.codes]
    _check_dirt(name, column, np.isnat(moments), decided)
    if zones:
        decided.append(f"The times in {name!r} are taken as written, in their own zone: {quoted(zones, 3)}.")
    notes += decided
    return moments


def _looks_like_a_day(text: str) -> bool:
    day = re.sub(r"(T|,? )\d\d?:\d\d.*?( \d{4})?$", r"\2", text)
    return bool(DAY_IN_DIGITS.fullmatch(day)) or not np.isnat(_day_in_words(day))


def _split(texts: np.ndarray) -> tuple[Column, Column]:
    """Each text's day and its clock. There are few of either, however many moments they make."""
    # C's "Fri Apr 01 10:00:00 2011" has its year after the clock.
    cells = pa.array(texts, pa.string())
    if re.search(r":\d\d (\w+ )?\d{4}$", texts[len(texts) // 2]):
        cells = pc.replace_substring_regex(cells, r"( \d\d?:\d\d.*)( \d{4})$", r"\2\1")
    cells = pc.binary_join_element_wise(cells, " ", "")
    halves = pc.extract_regex(cells, r"^(?P<day>.*?)(?:(?:T|,? )(?P<clock>\d\d?:\d\d.*))? $")
    days, clocks = (pc.struct_field(halves, half).dictionary_encode() for half in ("day", "clock"))
    return _as_column(days), _as_column(clocks)


def _as_column(coded: pa.DictionaryArray) -> Column:
    return Column(coded.indices.to_numpy(), coded.dictionary.to_numpy(zero_copy_only=False))


def _days(
    name: str, texts: np.ndarray, lines: np.ndarray, dayfirst: bool | None, notes: list[str]
) -> np.ndarray:
    """The day that each text names. `lines` says how often each occurs."""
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


def _clocks(texts: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """The time since midnight that each text names, and the zones that were seen.

    A shop's morning is the morning on its own clock, so a zone moves nothing.
    """
    parts = pc.extract_regex(pa.array(texts, pa.string()), "^(?:" + CLOCK.pattern + ")$")

    def number(name: str) -> np.ndarray:
        return (
            pc.utf8_lpad(pc.struct_field(parts, name), 1, "0")
            .cast(pa.float64())
            .to_numpy(zero_copy_only=False)
        )

    half = pd.Series(pc.struct_field(parts, "half"), dtype="str").str.lower()
    hour = np.where(half.isin(["a", "p"]), number("hour") % 12 + 12 * (half == "p"), number("hour"))
    seconds = np.where(hour < 24, (hour * 60 + number("minute")) * 60 + number("second"), np.nan)
    zones = pc.struct_field(parts, "zone").drop_null().unique().to_pylist()
    return seconds.astype("timedelta64[s]"), sorted(zone.strip() for zone in zones if zone.strip())


def _times_of_day(name: str, column: Column, notes: list[str]) -> np.ndarray | None:
    """For a column of clock times, or of Excel's fractions of a day: each line's time since midnight."""
    times = _clocks(column.texts)[0]
    if (
        np.isnat(times).all()
        and column.is_numeric
        and 0 <= np.nanmin(column.numbers) < np.nanmax(column.numbers) < 1
    ):
        times = np.round(column.numbers * SECONDS_A_DAY).astype("timedelta64[s]")
    unknown = np.isnat(times)[column.codes]
    if unknown.mean() > 1 - LEAST_READABLE:
        return None
    if unknown.any():
        notes.append(f"Took midnight for {counted(unknown.sum(), 'cells')} of {name!r} with no time of day.")
    return np.where(unknown, np.timedelta64(0, "s"), times[column.codes])


def _numbered(name: str, column: Column, notes: list[str]) -> np.ndarray | None:
    """Dates written as one number each: 20240301, or a count since some day."""
    amounts = np.where(np.abs(column.numbers) < 2**53 / SECONDS_A_DAY * 1000, column.numbers, np.nan)
    readings = {}
    for count in COUNTS:
        seconds = np.round(amounts * count.seconds).astype("timedelta64[s]")
        readings[count.title] = np.datetime64(count.origin, "s") + seconds
    for title, shape in (("year, month and day", "%Y%m%d"), ("year, month, day and time", "%Y%m%d%H%M%S")):
        if len(column.at(len(column) // 2)) == len(datetime.datetime(2000, 1, 1).strftime(shape)):
            readings = {title: pd.to_datetime(column.texts, format=shape, errors="coerce").to_numpy("M8[s]")}
    for title, moments in readings.items():
        likely = (moments >= LIKELY_DAYS[0]) & (moments < LIKELY_DAYS[1])
        if likely[column.codes].sum() >= LEAST_READABLE * np.isfinite(column.numbers)[column.codes].sum():
            decided = [f"Read the numbers in {name!r} as dates: {title}."]
            _check_dirt(name, column, ~likely, decided)
            notes += decided
            return np.where(likely, moments, NO_DAY)
    return None


def _check_dirt(name: str, column: Column, unread: np.ndarray, notes: list[str]) -> None:
    """Note the few cells that could not be read, or give up on many. `unread` has a flag per text."""
    dirty = unread.copy()
    dirty[unread] = [not is_missing(text) for text in column.texts[unread]]
    lines, read = dirty[column.codes].sum(), (~unread)[column.codes].sum()
    examples = quoted(column.texts[dirty], 3)
    if read < LEAST_READABLE * (read + lines):
        raise Doubt(f"too many of its cells are none, such as {examples}.")
    if lines:
        notes.append(f"{name!r} has no date in {counted(lines, 'cells')} that could not be read: {examples}.")
