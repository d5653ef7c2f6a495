"""A grid of cells, by row or by column, whichever format it came in."""

import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count, islice
from typing import Literal

import numpy as np

from miner.engine.errors import quoted
from miner.io import delimited, limits
from miner.io.cells import Column, clean
from miner.io.files import File, encoding_note
from miner.io.numerals import decimal_votes

# The head is what the guess looks at. In a very wide sheet it has fewer rows, but never too few to judge.
HEAD_ROWS, HEAD_CELLS, LEAST_HEAD_ROWS = 1000, 50_000, 30

# What a format may say about a column. "codes" are values from a fixed set, even if they look like numbers.
Declared = Literal["codes", "list", "detail", "class"]


class Sheet:
    """Rows of raw text. A blank line is a row without cells."""

    separator = ""
    encoding = ""
    suffix = ""
    sheet: str | None = None
    sheets: Sequence[str] = ()
    skipped: Sequence[str] = ()  # notes on lines of the file that are not among the rows

    # What the format declares. Elsewhere it has to be worked out.
    has_header = False
    has_baskets = False
    has_exact_names = False  # Tea and tea were declared as two
    declared: Mapping[str, Declared] = {}
    item_names: Mapping[str, str] = {}  # by the items' numbers

    def __init__(self, name: str, rows: Iterable[Sequence[str]] = ()) -> None:
        self.name = name
        self._rows = rows
        self._columns: dict[int, list[Column]] = {}

    def rows(self) -> Iterator[Sequence[str]]:
        return iter(self._rows)

    def notes(self, names: Iterable[str] = ()) -> list[str]:
        """How the file was opened. `names` were read from it, and may show a wrong encoding."""
        chosen = [f"Read the sheet {self.sheet!r}, one of {quoted(self.sheets)}."] if self.sheets[1:] else []
        return [*chosen, *encoding_note(self.name, self.encoding, names), *self.skipped]

    @cached_property
    def head(self) -> list[list[str]]:
        """The first rows, cleaned."""
        head: list[list[str]] = []
        cells = 0
        for row in islice(self.rows(), HEAD_ROWS):
            head.append([clean(cell) for cell in row])
            cells += len(row)
            if cells > HEAD_CELLS and len(head) > LEAST_HEAD_ROWS:
                break
        return head

    @cached_property
    def decimal(self) -> str:
        """The decimal mark. Files with semicolons come from countries that write a comma."""
        points, commas = decimal_votes(cell for row in self.head for cell in row)
        if points and self.separator in ("", ","):  # stored numbers have a point, and so has such a CSV
            return "."
        return "," if commas > points or (commas == points and self.separator == ";") else "."

    @property
    def comment_marks(self) -> tuple[str, ...]:
        """How a line starts that is no basket. In a CSV, "#2 pencil" and "@home" can be items."""
        return ("#", "%", "@") if self.separator == " " or self.suffix == ".dat" else ("# ",)

    def columns(self, start: int) -> list[Column]:
        """The columns from row `start` down, without blank lines. Short rows end in empty cells."""
        if start not in self._columns:  # the guess and the reader ask for the same
            self._columns = {start: self._read_columns(start)}
        return self._columns[start]

    def _read_columns(self, start: int) -> list[Column]:
        cells, lengths = self.flatten(row for row in islice(self.rows(), start, None) if row)
        width = int(lengths.max(initial=0))
        limits.check_size(self.name, cells=width * len(lengths))
        texts = cells.texts if cells.has("") else np.append(cells.texts, "")
        grid = np.full((len(lengths), width), np.argmax(texts == ""), np.int32)
        grid[np.arange(width) < lengths[:, None]] = cells.codes
        every = Column(grid.T.ravel(), texts, self.decimal)
        return [every.take(slice(i * len(grid), (i + 1) * len(grid))) for i in range(width)]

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
        return Column.coded(np.asarray(codes), list(number), self.decimal), np.asarray(lengths)

    def line(self, start: int, position: int) -> int:
        """The line number of a position in `columns(start)`."""
        filled = (line for line, row in enumerate(self.rows(), 1) if row and line > start)
        return next(islice(filled, position, None), start + position + 1)


class TextSheet(Sheet):
    """Delimited text."""

    def __init__(self, file: File, text: bytes, separator: str | None = None) -> None:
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
        self.separator = separator or (
            told[1].decode() if told else delimited.likeliest_separator(self.lines(), file.suffix)
        )

    def lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.text), encoding="utf-8")

    @property
    def is_gaf(self) -> bool:
        return self.suffix == ".gaf" or self.text.startswith((b"!gaf-version", b"!gpa"))

    def rows(self) -> Iterator[Sequence[str]]:
        if self.separator == "\t" and self.is_gaf:  # which has no quoting
            return (line.rstrip("\n").split("\t") if line.strip() else [] for line in self.lines())
        if self.separator == " " and b'"' not in self.text:
            return (line.split() for line in self.lines())
        return delimited.rows(self.name, self.lines(), self.separator)

    def _read_columns(self, start: int) -> list[Column]:
        """Arrow is many times faster than reading by row, but it cannot skip spaces between cells."""
        top = [row for row in self.head[start:] if row[1:]]
        if not top or self.is_gaf or delimited.is_spaced(self.lines(), self.separator):
            return super()._read_columns(start)
        return delimited.columns(self.name, self.text, self.separator, start, top, self.decimal)
