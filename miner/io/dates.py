"""Columns of dates as people save them: as text or as numbers, with a time of day in them or beside them."""

import datetime
import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from miner.engine.errors import quoted
from miner.io.cells import Column, is_missing
from miner.io.days import NO_DAY, Doubt, looks_like_a_day, read_days
from miner.model.words import counted

DATE_HEADER = re.compile(r"(?i)date|datum|fecha|time(stamp)?$|created|(^|[\W_])(day|at)$")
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
    if DATE_HEADER.search(name) and sample.is_numeric:
        return _numbered(name, column, notes)
    filled = [text for text in sample.cells if not is_missing(text)]
    if (
        sum(bool(re.search(r"\d\D+\d", text) and looks_like_a_day(text)) for text in filled)
        <= len(filled) / 2
    ):
        return None
    days, clocks = _split(column.texts)
    lines = np.bincount(days.codes[column.codes], minlength=len(days.texts))
    decided: list[str] = []
    moments = read_days(name, days.texts, lines, dayfirst, decided)[days.codes]
    times, zones = _clocks(clocks.texts)
    moments = moments + np.where(clocks.texts == "", np.timedelta64(0, "s"), times)[clocks.codes]
    _check_dirt(name, column, np.isnat(moments), decided)
    if zones:
        decided.append(f"The times in {name!r} are taken as written, in their own zone: {quoted(zones, 3)}.")
    notes += decided
    return moments


def _split(texts: np.ndarray) -> tuple[Column, Column]:
    """Each text's day and its clock. There are few of either, however many moments they make."""
    # C's "Fri Apr 01 10:00:00 2011" has its year after the clock.
    cells = pa.array(texts, pa.string())
    if re.search(r":\d\d (\w+ )?\d{4}$", texts[len(texts) // 2]):
        cells = pc.replace_substring_regex(cells, r"( \d\d?:\d\d.*)( \d{4})$", r"\2\1")
    halves = pc.extract_regex(cells, r"^(?P<day>.*?)(?:(?:T|,? )(?P<clock>\d\d?:\d\d.*))?$")
    days, clocks = (pc.struct_field(halves, half).dictionary_encode() for half in ("day", "clock"))
    return _as_column(days), _as_column(clocks)


def _as_column(coded: pa.DictionaryArray) -> Column:
    return Column(coded.indices.to_numpy(), coded.dictionary.to_numpy(zero_copy_only=False))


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
