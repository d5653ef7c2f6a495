"""Columns of dates as people save them: as text or as numbers, with a time of day in them or beside them."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from miner.engine.errors import quoted
from miner.io import headers
from miner.io.cells import Column, is_missing
from miner.io.days import NO_DAY, Doubt, looks_like_a_day, read_days
from miner.io.numerals import fitting
from miner.model.words import counted

# Only under such a header is a number taken for a date.
DATE_HEADERS = (*headers.TIME, "(date|fecha).*|.*(?<!to)(date|datum|timestamp)|created")
TIME_HEADER = re.compile(r"(?i)time|zeit|heure|hora|hour|^column \d+$")

CLOCK = re.compile(
    r"(?i)(?P<hour>\d\d?):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?(?:[.,]\d+)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)?"
    r" ?(?:uhr)?(?P<zone>[a-z]{0,5} ?(?:[-+]\d\d?:?(?:\d\d)?)?(?: [a-z]{3,5})?)"
)

LEAST_READABLE = 0.8  # of the filled cells; the others are dirty
SAMPLE = 50  # cells that are looked at before a whole column is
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
    if sample.is_numeric:
        return _numbered(name, column, notes) if headers.fits(DATE_HEADERS, name) else None
    filled = [text for text in sample.cells if not is_missing(text)]
    if sum(map(looks_like_a_day, filled)) <= len(filled) / 2:
        return None
    days, clocks = _split(column)
    lines = np.bincount(days.codes[column.codes], minlength=len(days.texts))
    decided: list[str] = []
    moments = read_days(name, days.texts, lines, dayfirst, decided)[days.codes]
    times, zones = _clocks(clocks.distinct)
    moments = moments + np.where(clocks.holds(""), np.timedelta64(0, "s"), times[clocks.codes])
    _check_dirt(name, column, np.isnat(moments), decided)
    if zones:
        decided.append(f"The times in {name!r} are taken as written, in their own zone: {quoted(zones, 3)}.")
    notes += decided
    return moments


def _split(column: Column) -> tuple[Column, Column]:
    """Each text's day and its clock. There are few of either, however many moments they make."""
    texts = column.distinct
    if any(re.search(r":\d\d (\w+ )?\d{4}$", text) for text in column.first_texts(SAMPLE)):
        # C's "Fri Apr 01 10:00:00 2011" has its year after the clock.
        texts = pc.replace_substring_regex(texts, r"( \d\d?:\d\d.*)( \d{4})$", r"\2\1")
    halves = pc.extract_regex(texts, r"^(?P<day>.*?)(?:(?:T|,? )(?P<clock>\d\d?:\d\d.*))?$")
    return Column.from_arrow(pc.struct_field(halves, "day")), Column.from_arrow(
        pc.struct_field(halves, "clock")
    )


def _clocks(texts: pa.Array) -> tuple[np.ndarray, list[str]]:
    """The time since midnight that each text names, and the zones that were seen.

    A shop's morning is the morning on its own clock, so a zone moves nothing.
    """
    parts = pc.extract_regex(texts, "^(?:" + CLOCK.pattern + ")$")

    def number(name: str) -> np.ndarray:
        digits = pc.utf8_lpad(pc.struct_field(parts, name), 1, "0")  # seconds may be left out
        return digits.cast(pa.float64()).to_numpy(zero_copy_only=False)

    half = pd.Series(pc.struct_field(parts, "half"), dtype="str").str.lower()
    hour = np.where(half.isin(["a", "p"]), number("hour") % 12 + 12 * (half == "p"), number("hour"))
    seconds = np.where(hour < 24, (hour * 60 + number("minute")) * 60 + number("second"), np.nan)
    zones = pc.struct_field(parts, "zone").drop_null().unique().to_pylist()
    return seconds.astype("timedelta64[s]"), sorted(zone.strip() for zone in zones if zone.strip())


def _times_of_day(name: str, column: Column, notes: list[str]) -> np.ndarray | None:
    """For a column of clock times, or of Excel's fractions of a day: each line's time since midnight."""
    times = _clocks(column.distinct)[0]
    are_fractions = column.is_numeric and 0 <= np.nanmin(column.numbers) < np.nanmax(column.numbers) < 1
    if are_fractions:
        times = np.round(column.numbers * SECONDS_A_DAY).astype("timedelta64[s]")
    unknown = np.isnat(times)[column.codes]
    if unknown.mean() > 1 - LEAST_READABLE:
        return None
    if unknown.any():
        notes.append(f"Took midnight for {counted(unknown.sum(), 'cells')} of {name!r} with no time of day.")
    return np.where(unknown, np.timedelta64(0, "s"), times[column.codes])


def _numbered(name: str, column: Column, notes: list[str]) -> np.ndarray | None:
    """Dates written as one number each: 20240301, or a count since some day."""
    for title, moments in _readings(column):
        likely = (moments >= LIKELY_DAYS[0]) & (moments < LIKELY_DAYS[1])
        if likely[column.codes].sum() >= LEAST_READABLE * np.isfinite(column.numbers)[column.codes].sum():
            decided = [f"Read the numbers in {name!r} as dates: {title}."]
            _check_dirt(name, column, ~likely, decided)
            notes += decided
            return np.where(likely, moments, NO_DAY)
    return None


def _readings(column: Column) -> Iterator[tuple[str, np.ndarray]]:
    """Each way to read the column's numbers, with the moment that it makes of each."""
    for count in COUNTS:
        seconds = column.numbers * count.seconds
        seconds = np.where(np.abs(seconds) < 2**53, np.round(seconds), np.nan)
        yield count.title, np.datetime64(count.origin, "s") + seconds.astype("timedelta64[s]")
    for shape, digits in (("%Y%m%d", 8), ("%Y%m%d%H%M%S", 14)):
        texts = np.where(fitting(column.distinct, rf"\d{{{digits}}}"), column.texts, "")
        yield "year, month and day", pd.to_datetime(texts, format=shape, errors="coerce").to_numpy("M8[s]")


def _check_dirt(name: str, column: Column, unread: np.ndarray, notes: list[str]) -> None:
    """Note the few cells that could not be read, or give up on many. `unread` has a flag per text."""
    if not unread.any():
        return
    dirty = unread.copy()
    dirty[unread] = [not is_missing(text) for text in column.texts[unread]]
    lines, read = dirty[column.codes].sum(), (~unread)[column.codes].sum()
    examples = quoted(column.texts[dirty], 3)
    if read < LEAST_READABLE * (read + lines):
        raise Doubt(f"too many of its cells cannot be read, such as {examples}.")
    if lines:
        notes.append(f"{name!r} has no date in {counted(lines, 'cells')} that could not be read: {examples}.")
