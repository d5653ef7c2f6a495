"""A grid of cells, by row or by column, whichever format it came in."""

import csv
import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import count, islice
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv

from miner.engine.errors import MinerError
from miner.io import limits
from miner.io.cells import Column, clean
from miner.io.files import File

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
UNCLEAN = "^ | $|[^ -~]"  # all that `clean` might change
HEAD_ROWS, HEAD_CELLS = 1000, 50_000


class Sheet:
    """Rows of raw text. A blank line is a row without cells."""

    separator = ""
    suffix = ""
    has_header = False  # true where the format says so; elsewhere it has to be worked out
    sheet: str | None = None
    sheets: Sequence[str] = ()

    def __init__(self, name: str, rows: Iterable[Sequence[str]] = ()) -> None:
        self.name = name
        self._rows = rows

    def rows(self) -> Iterator[Sequence[str]]:
        return iter(self._rows)

    @cached_property
    def head(self) -> list[list[str]]:
        """The first rows, cleaned: enough to tell the layout."""
        head: list[list[str]] = []
        cells = 0
        for row in islice(self.rows(), HEAD_ROWS):
            head.append([clean(cell) for cell in row])
            cells += len(row)
            if cells > HEAD_CELLS and len(head) > 30:
                break
        return head

    def columns(self, start: int) -> list[Column]:
        """The columns from row `start` down, without blank lines. Short rows end in empty cells."""
        cells, lengths = self.flatten(row for row in islice(self.rows(), start, None) if row)
        width = int(lengths.max(initial=0))
        limits.check_size(self.name, cells=width * len(lengths))
        texts = cells.texts if "" in cells.texts else np.append(cells.texts, "")
        grid = np.full((len(lengths), width), np.argmax(texts == ""), np.int32)
        grid[np.arange(width) < lengths[:, None]] = cells.codes
        return [Column(codes, texts, self.separator == ";").take(slice(None)) for codes in grid.T]

    def flatten(self, rows: Iterable[Sequence[str]]) -> tuple[Column, np.ndarray]:
        """All the cells of these rows as one column, and each row's length."""
        number: dict[str, int] = defaultdict(count().__next__)
        codes, lengths = array("i"), array("i")
        most = limits.MOST_CELLS
        for row in rows:
            codes.extend(map(number.__getitem__, row))
            lengths.append(len(row))
            if len(codes) > most:
                limits.check_size(self.name, cells=len(codes))
        return Column.coded(np.asarray(codes), list(number)), np.asarray(lengths)

    def line(self, start: int, position: int) -> int:
        """The line number of a position in `columns(start)`."""
        filled = (line for line, row in enumerate(self.rows(), 1) if row and line > start)
        return next(islice(filled, position, None))


class TextSheet(Sheet):
    """Delimited text."""

    def __init__(self, file: File, text: bytes) -> None:
        super().__init__(file.name)
        self.suffix = file.suffix
        first_line = text.find(b"\n") % (len(text) + 1)
        limits.check(file.name, first_line / limits.MB, limits.MOST_LINE_MB, "MB in a line")
        if len(text) > 2 * limits.MOST_PAIRS:  # a smaller file cannot have too many lines
            limits.check(file.name, text.count(b"\n"), limits.MOST_PAIRS, "lines")
        told = re.match(rb'"?sep=([\t;,|])"?\n', text)  # Excel's way to name the separator
        self.text = text[told.end() - 1 :] if told else text
        if self.text.startswith(b"```"):  # copied from a web page with its code fence
            self.text = re.sub(rb"(?m)^```.*", b"", self.text)
        self.separator = told[1].decode() if told else _separator(islice(self.lines(), 300), file.suffix)

    def lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.text), encoding="utf-8")

    def rows(self) -> Iterator[Sequence[str]]:
        if self.separator == "\t" and (self.suffix == ".gaf" or self.text.startswith(b"!gaf-version")):
            return (
                line.rstrip("\n").split("\t") if line.strip() else [] for line in self.lines()
            )  # no quoting
        if self.separator == " " and b'"' not in self.text:
            return (line.split() for line in self.lines())
        return self._parsed()

    def _parsed(self) -> Iterator[list[str]]:
        held: list[str] = []  # the lines of the current row

        def lines() -> Iterator[str]:
            for line in self.lines():
                held.append(line)
                yield line
            held.append("")  # so that a quote left open on the last line spans lines too

        reader = csv.reader(lines(), delimiter=self.separator, skipinitialspace=True)
        try:
            for row in reader:
                if len(held) > 1:  # a quote that is never closed would swallow the lines after it
                    list(csv.reader(held, delimiter=self.separator, skipinitialspace=True, strict=True))
                held.clear()
                yield row if len(row) != 1 or row[0].strip() else []
        except csv.Error:
            line = reader.line_num - sum(map(bool, held)) + 1
            raise MinerError(
                f'{self.name}, line {line:,}: a quotation mark (") is never closed, or a cell is far too '
                "long. Close or remove the mark."
            ) from None

    def columns(self, start: int) -> list[Column]:
        """Arrow reads an even table many times faster. It leaves uneven ones to the reader of rows."""
        width = next((len(row) for row in self.head[start:] if row), 0)
        if width < 2 or self.separator == " " or f'{self.separator} "'.encode() in self.text[: limits.MB]:
            return super().columns(start)
        names = [str(number) for number in range(width)]
        as_codes = pa.dictionary(pa.int32(), pa.string())
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(self.text),
                pyarrow.csv.ReadOptions(column_names=names, skip_rows=start, block_size=8 * limits.MB),
                pyarrow.csv.ParseOptions(delimiter=self.separator, newlines_in_values=b'"' in self.text),
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, as_codes), check_utf8=False),
            )
        except pa.ArrowInvalid:
            return super().columns(start)
        if "".join(islice(self.lines(), start)).count('"') % 2:
            return super().columns(start)
        columns = []
        for chunks in table.columns:
            coded = chunks.combine_chunks()
            codes, cells = coded.indices.to_numpy(), coded.dictionary.to_numpy(zero_copy_only=False)
            unclean = coded.dictionary.filter(
                pyarrow.compute.match_substring_regex(coded.dictionary, UNCLEAN)
            )
            if "\n" in "".join(unclean.to_pylist()):  # cells that span lines need their quotes checked
                return super().columns(start)
            if not len(unclean):
                columns.append(Column(codes, cells, self.separator == ";"))
            else:
                columns.append(Column.coded(codes, cells.tolist(), self.separator == ";"))
        return columns


class FrameSheet(Sheet):
    """A table whose header is known: a pandas frame, Parquet, ARFF or a formal context."""

    has_header = True

    def __init__(self, name: str, frame: pd.DataFrame) -> None:
        super().__init__(name)
        if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
            names = [name or "" for name in frame.index.names]
            frame = frame.reset_index(names=names, allow_duplicates=True)
        self._header = [_heading(label) for label in frame.columns]
        self._columns = [_column(name, values) for _, values in frame.items()]

    def rows(self) -> Iterator[Sequence[str]]:
        yield self._header
        for start in range(0, len(self._columns[0]) if self._columns else 0, HEAD_ROWS):
            part = [column.texts[column.codes[start : start + HEAD_ROWS]] for column in self._columns]
            yield from zip(*part, strict=True)

    def columns(self, start: int) -> list[Column]:
        return self._columns


def _heading(label: Any) -> str:
    return " ".join(map(clean, label)).strip() if isinstance(label, tuple) else clean(label)


def _column(name: str, values: pd.Series) -> Column:
    try:
        codes, cells = pd.factorize(values, use_na_sentinel=False)
    except (TypeError, NotImplementedError):
        raise MinerError(
            f"{name}: the cells of column {values.name!r} hold several values each. Give one value a cell."
        ) from None
    return Column.coded(codes.astype(np.int32), list(cells))


def _separator(lines: Iterable[str], suffix: str) -> str:
    """The one that splits the most lines. (csv.Sniffer needs lines of equal length; baskets are ragged.)"""
    filled = [line for line in lines if line.strip()]
    data = [line for line in filled if line[0] not in "#%@!"] or filled
    if all(re.fullmatch(r"[\d\s]*", line) for line in data) and any(re.search(r"\d +\d", x) for x in data):
        return " "
    # Quoted text and decimal commas split nothing.
    bare = [re.sub(r'"[^"]*"|(?<=[;\t])[-\d. ]*\d,\d+', "0", line) for line in data]

    def splits(separator: str) -> tuple[int, int]:
        between = sum(separator in line.strip(f"{separator} \n") for line in bare)
        return between, sum(separator in line for line in bare)

    best = max("\t;,|", key=splits)
    spaced = suffix not in (".csv", ".tsv", ".basket")
    if spaced and splits(best)[1] * 10 < splits(" ")[0] and (suffix == ".dat" or not splits(best)[1]):
        return " "
    return best if splits(best)[1] else ","
