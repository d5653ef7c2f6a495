"""Text with a separator between cells: Python's parser reads it by row, and Arrow's by column."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice, zip_longest
from statistics import mode

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from miner.engine.errors import MinerError
from miner.io import limits
from miner.io.cells import LEAST_DECIMALS, Column, Measurements
from miner.io.files import UnclearText
from miner.io.items import BRACKETED

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
SAMPLE_LINES = 300
SPACED_LINES_PER_OTHER = 10  # in a .dat file, a stray comma in one line of so many does not separate
GAPS = ["", "?", "-", "NA", "N/A", "#N/A", "null", "NULL"]  # among measurements


def likeliest_separator(lines: Iterable[str], suffix: str) -> str:
    """The one that splits the most lines. (csv.Sniffer needs lines of equal length; baskets are ragged.)"""
    filled = list(islice(filter(str.strip, lines), SAMPLE_LINES))
    data = [line for line in filled if not re.match(r"[%@!]|#(?!\d)", line)] or filled
    only_numbers = all(re.fullmatch(r"[\d\s]*", line) for line in data)
    if only_numbers and any(re.search(r"\d +\d", line) for line in data):
        return " "
    if data[1:] and all(BRACKETED.fullmatch(line.strip()) for line in data[1:]):
        return "\t"  # each line is one list, whose commas are its own
    # Quoted text and decimal commas split nothing.
    bare = [re.sub(r'"[^"]*"|(?<=[;\t])[-\d. ]*\d,\d+', "0", line) for line in data]

    def lines_split(separator: str) -> tuple[int, int]:
        """With a cell on each side, and at all."""
        between = sum(separator in line.strip(f"{separator} \n") for line in bare)
        return between, sum(separator in line for line in bare)

    best = max("\t;," if suffix == ".basket" else "\t;,|", key=lines_split)
    split, spaced = lines_split(best)[1], lines_split(" ")[0]
    if suffix == ".dat" and spaced > SPACED_LINES_PER_OTHER * split:
        return " "
    if split:
        return best
    return " " if spaced and suffix not in (".csv", ".tsv", ".basket") else ","


def is_spaced(lines: Iterable[str], separator: str) -> bool:
    """Whether spaces stand between the cells, alone or before a quotation mark."""
    sample = list(islice(lines, SAMPLE_LINES))
    cells = (
        cell
        for line in sample
        if ' "' in line
        for cell in re.sub(r'(?<! )"[^"]*"', "", line).split(separator)
    )
    return separator == " " or any(re.match(' +"', cell) for cell in cells)


def rows(name: str, lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """Each row's cells. A quotation mark that is never closed would swallow lines, and is an error."""
    held: list[str] = []  # the lines of the current row

    def holding() -> Iterator[str]:
        for line in lines:
            held.append(line)
            yield line
        held.append("")  # so that a quote left open on the last line spans lines too

    reader = csv.reader(holding(), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            if len(held) > 1:
                list(csv.reader(held, delimiter=separator, skipinitialspace=True, strict=True))
            held.clear()
            yield row if len(row) != 1 or row[0].strip() else []
    except csv.Error:
        line = reader.line_num - sum(map(bool, held)) + 1
        raise UnclearText(
            f'{name}, line {line:,}: a quotation mark (") is never closed, or a cell is far too long. '
            "Close or remove the mark."
        ) from None


def columns(
    name: str, text: bytes, separator: str, start: int, top: list[list[str]], decimal: str
) -> list[Column]:
    """The columns from row `start` down. `top` are the first of those rows."""
    body = pa.py_buffer(text)[_offset(text, separator, start) :]
    width = mode(map(len, top))
    measured = _measured([row for row in top if len(row) == width], decimal)
    uneven: dict[int, str] = {}  # the rows that have more or fewer cells, by position

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        uneven[row.number - 1] = row.text
        return "skip"

    def check_quotes() -> None:
        deque(rows(name, io.TextIOWrapper(io.BytesIO(text), "utf-8"), separator), maxlen=0)

    def parsed(is_tidy: bool) -> list[pa.ChunkedArray]:
        """Only one thread can tell where an uneven row stood, and only text can hold a word among numbers."""
        types = {str(i): pa.float64() if is_tidy and i in measured else pa.string() for i in range(width)}
        block = limits.MB * (
            1 if is_tidy else limits.MOST_LINE_MB
        )  # small ones are quicker, but must hold a row
        return pyarrow.csv.read_csv(
            pa.BufferReader(body),
            pyarrow.csv.ReadOptions(column_names=list(types), block_size=block, use_threads=is_tidy),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=has_quotes,
                invalid_row_handler=None if is_tidy else set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=types, check_utf8=False, decimal_point=decimal, null_values=GAPS
            ),
        ).columns

    has_quotes = b'"' in text
    try:
        cells = parsed(is_tidy=True)
    except pa.ArrowInvalid:
        try:
            cells = parsed(is_tidy=False)
        except pa.ArrowInvalid:
            check_quotes()
            raise MinerError(
                f"{name} has a line that is too long for a table. Check its separator."
            ) from None
    if has_quotes and ("\n" in "".join(uneven.values()) or any(map(_spans_lines, cells))):
        check_quotes()
    if uneven:
        cells = _with_rows(
            name, cells, {at: next(rows(name, [line], separator)) for at, line in uneven.items()}
        )

    def coded(position: int) -> Column:
        column, cells[position] = cells[position], None  # the raw cells take more room than the file
        return (
            Column.from_arrow(column, decimal)
            if column.type == pa.string()
            else Measurements(column.to_numpy())
        )

    with ThreadPoolExecutor(pa.cpu_count()) as threads:
        found = list(threads.map(coded, range(len(cells))))
    pa.default_memory_pool().release_unused()
    return found


def _measured(top: list[list[str]], decimal: str) -> set[int]:
    """The columns of decimals, if most are. Among other columns, 250.10 and 250.1 may be two codes."""
    is_decimal = re.compile(rf"-?\d+\{decimal}\d+([eE][-+]?\d+)?").fullmatch
    by_column = enumerate(zip(*top[:SAMPLE_LINES], strict=True))
    found = {i for i, cells in by_column if len(set(filter(is_decimal, cells))) > LEAST_DECIMALS}
    return found if len(found) > len(top[0]) / 2 else set()


def _offset(text: bytes, separator: str, start: int) -> int:
    """Where row `start` begins. A row may span lines."""
    stream = io.BytesIO(text)
    deque(islice(csv.reader(map(bytes.decode, stream), delimiter=separator), start), maxlen=0)
    return stream.tell()


def _spans_lines(cells: pa.ChunkedArray) -> bool:
    return cells.type == pa.string() and any(
        b"\n" in chunk.buffers()[2].to_pybytes() for chunk in cells.chunks
    )


def _with_rows(
    name: str, cells: list[pa.ChunkedArray], others: dict[int, list[str]]
) -> list[pa.ChunkedArray]:
    """The columns with other rows put back at their positions, and as wide as the widest."""
    height = len(cells[0])
    is_other = np.zeros(height + len(others), bool)
    is_other[list(others)] = True
    order = np.argsort(np.argsort(is_other, kind="stable"))
    order = np.delete(order, [position for position, row in others.items() if not row])
    width = max(len(cells), *map(len, others.values()))
    limits.check_size(name, cells=width * len(order))
    blank = pa.chunked_array([pa.repeat("", height)])
    added = zip_longest(*others.values(), fillvalue="")
    return [
        pc.take(pa.chunked_array([*column.chunks, pa.array(next(added, [""] * len(others)))]), order)
        for column in cells + [blank] * (width - len(cells))
    ]
