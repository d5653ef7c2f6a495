"""Cells as clean text and as numbers. Every format ends up here, so all read alike."""

import datetime
import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from miner.engine.checks import as_name

BLANK = frozenset({"", "?"})
NO_NUMBER = BLANK | {"na", "n/a", "nan", "null", "none", "-", "–", "."}

INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\u200b\ufeff]")
NUMBER = re.compile(r"(?P<before>[-+(]?)(?P<digits>[\d.,]*\d\.?(?:[eE][-+]?\d+)?)(?P<after>[-)]?)")
UNIT = re.compile(r"(?<=\d) [^\W\d]{1,8}\.?$")
DECIMAL_COMMA = re.compile(r"\d,(?:\d\d?|\d{4,})(?!\d)|(?<![\d.,])0,\d|\.\d{3}[.,]\d")
DECIMAL_POINT = re.compile(r"\d\.(?:\d\d?|\d{4,})(?!\d)|(?<![\d.,])0\.\d|,\d{3}[.,]\d")


def clean(cell: Any) -> str:
    """A cell as text, whether it was typed as text or stored as a number, a date or a gap."""
    if isinstance(cell, str):
        if cell.isascii() and cell.isprintable():
            return cell.strip()
        return re.sub(r"\s", " ", unicodedata.normalize("NFC", INVISIBLE.sub("", cell))).strip()

    if isinstance(cell, datetime.datetime) and cell is not pd.NaT:
        return str(cell).removesuffix(" 00:00:00")
    return clean(cell.decode(errors="replace") if isinstance(cell, bytes) else as_name(cell))


def numbers(texts: Iterable[str], semicolons: bool = False) -> np.ndarray:
    """One column's texts as numbers, NaN where they are none.

    Whether 1,234 has a decimal comma follows from the other cells, or else from a file's `semicolons`.
    """
    cells = list(texts)
    units = {unit[0] for cell in cells if " " in cell and (unit := UNIT.search(cell))}
    if len(units) == 1:
        cells = [cell.removesuffix(*units) for cell in cells]
    joined = "\n".join(cells)
    points = "," not in joined or bool(DECIMAL_POINT.search(joined))
    commas = "," in joined and (bool(DECIMAL_COMMA.search(joined)) or (semicolons and not points))
    return np.array([_number(cell, commas, points) for cell in cells], float)


def _number(text: str, commas: bool, points: bool) -> float:
    if points and "_" not in text:
        try:
            return float(text)
        except ValueError:
            pass
    plain = re.sub(r"[ '’$€£¥₹%]", "", unicodedata.normalize("NFKC", text)).replace("−", "-")
    parts = NUMBER.fullmatch(plain)
    if not parts:
        return math.nan
    digits = parts["digits"]
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", digits) and (not commas or "." in digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(r"[1-9]\d{0,2}(\.\d{3})+(,\d*)?", digits) and (commas or digits.count(".") > 1):
        digits = digits.replace(".", "")
    try:
        value = float(digits.replace(",", "."))
    except ValueError:
        return math.nan
    return -value if parts["before"] in ("-", "(") or parts["after"] == "-" else value


def is_missing(text: str) -> bool:
    """Whether the text stands for a missing number. Spreadsheet errors such as #N/A do."""
    return text.lower() in NO_NUMBER or text.startswith("#")


@dataclass(frozen=True, eq=False)
class Column:
    """Line i holds `texts[codes[i]]`. Work on the few different texts, then spread it over the lines."""

    codes: np.ndarray
    texts: np.ndarray
    semicolons: bool = False

    @classmethod
    def coded(cls, codes: np.ndarray, cells: list[Any], semicolons: bool = False) -> "Column":
        """From numbered raw cells. Those that are the same once cleaned merge."""
        texts = [clean(cell) for cell in cells]
        if texts == cells:
            return cls(codes, np.array(texts, object), semicolons)
        merged, distinct = pd.factorize(np.array(texts, object))
        return cls(merged.astype(np.int32)[codes], distinct, semicolons)

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def cells(self) -> np.ndarray:
        return self.texts[self.codes]

    def at(self, line: int) -> str:
        return str(self.texts[self.codes[line]])

    def take(self, lines: np.ndarray | slice) -> "Column":
        codes = self.codes[lines]
        used = np.zeros(len(self.texts), bool)
        used[codes] = True
        if not used.all():
            codes = (np.cumsum(used, dtype=np.int32) - 1)[codes]
        return Column(codes, self.texts[used], self.semicolons)

    def holds(self, text: str) -> np.ndarray:
        """A flag per line."""
        found = np.flatnonzero(self.texts == text)
        return self.codes == found[0] if len(found) else np.zeros(len(self), bool)

    @cached_property
    def numbers(self) -> np.ndarray:
        """A number per text."""
        return numbers(self.texts, self.semicolons)

    @cached_property
    def words(self) -> np.ndarray:
        """A flag per text, set where it is neither a number nor a missing one."""
        words = np.isnan(self.numbers)
        words[words] = [not is_missing(text) for text in self.texts[words]]
        return words

    @property
    def is_numeric(self) -> bool:
        """A few stray words do not change what a column is."""
        return bool((~np.isnan(self.numbers)).sum() > 2 * self.words.sum())

    @property
    def is_unique(self) -> bool:
        return len(self.texts) == len(self) and "" not in self.texts

    def as_classes(self) -> pd.Categorical:
        named = sorted(set(self.texts) - BLANK)
        return pd.Categorical.from_codes(pd.Index(named).get_indexer(self.texts)[self.codes], named)
