"""Cells as clean text, and columns of them. Every format ends up here, so all read alike."""

import datetime
import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from miner.engine.checks import as_name
from miner.io.numerals import as_arrow, fitting, numbers

BLANK = frozenset({"", "?"})
NO_NUMBER = BLANK | {"na", "n/a", "nan", "null", "none", "-", "–", "."}
TRUE = frozenset({"1", "1.0", "1,0", "true", "wahr", "vrai"})
FALSE = frozenset({"0", "0.0", "0,0", "false", "falsch", "faux"})
MARKS = frozenset({"yes", "ja", "oui", "t", "x", "y", "*", "✓", "✔"})  # each says yes, and a blank no
MOST_FLAG_TEXTS = 20  # yes, no and gaps, in all their spellings
SPREADSHEET_ERROR = r"#[A-Z#]"  # how #N/A, #DIV/0! and ##### start
INVISIBLE = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\u200b\ufeff\ud800-\udfff]")
SAMPLE_LINES = 1000  # where a habit of the whole column shows in its first lines
LEAST_DECIMALS = 50  # with more different ones in its first lines, a column holds `Measurements`
NUMBERS_PER_STRAY_WORD = 2  # with more numbers than this for each word, a column still holds numbers


def clean(cell: Any) -> str:
    """A cell as text, whether it was typed as text or stored as a number, a date or a gap."""
    if isinstance(cell, str):
        if cell.isascii() and cell.isprintable():
            return cell.strip()
        return re.sub(r"\s", " ", unicodedata.normalize("NFC", INVISIBLE.sub("", cell))).strip()
    if isinstance(cell, datetime.datetime) and cell is not pd.NaT:
        return str(cell).removesuffix(" 00:00:00")
    return clean(cell.decode(errors="replace") if isinstance(cell, bytes) else as_name(cell))


def is_missing(text: str) -> bool:
    """Whether the text stands for a missing number."""
    return text.lower() in NO_NUMBER or bool(re.match(SPREADSHEET_ERROR, text))


class Column:
    """Line i holds `texts[codes[i]]`. Work on the few different texts, then spread it over the lines.

    A column of measurements has millions of different texts. `distinct` holds them compactly, and they
    become Python strings only if `texts` or `cells` is asked for.
    """

    def __init__(self, codes: np.ndarray, texts: np.ndarray | pa.Array, decimal: str | None = None) -> None:
        self.codes = codes
        self.distinct = as_arrow(texts)
        self.decimal = decimal  # None goes by the column's own numbers

    @classmethod
    def coded(cls, codes: np.ndarray, cells: Sequence[Any], decimal: str | None = None) -> "Column":
        """From numbered raw cells. Those that are the same once cleaned merge."""
        return cls._merging(codes, as_arrow([clean(cell) for cell in cells]), decimal)

    @classmethod
    def from_arrow(cls, cells: pa.Array | pa.ChunkedArray, decimal: str | None = None) -> "Column":
        """From a raw text per line. Only the texts that need it are cleaned in Python."""
        coded = pc.dictionary_encode(cells)
        coded = coded.combine_chunks() if isinstance(coded, pa.ChunkedArray) else coded
        codes, texts = coded.indices.to_numpy(), coded.dictionary
        unclean = pc.or_(
            pc.invert(pc.ascii_is_printable(texts)), pc.not_equal(pc.ascii_trim(texts, " "), texts)
        )
        if not unclean.true_count:
            return cls(codes, texts, decimal)
        cleaned = pa.array([clean(text) for text in texts.filter(unclean).to_pylist()], texts.type)
        return cls._merging(codes, pc.replace_with_mask(texts, unclean, cleaned), decimal)

    @classmethod
    def _merging(cls, codes: np.ndarray, texts: pa.Array, decimal: str | None) -> "Column":
        merged = texts.dictionary_encode()
        if len(merged.dictionary) < len(texts):
            codes = merged.indices.to_numpy()[codes]
        return cls(codes, merged.dictionary, decimal)

    def __len__(self) -> int:
        return len(self.codes)

    @cached_property
    def texts(self) -> np.ndarray:
        return self.distinct.to_numpy(zero_copy_only=False)

    @property
    def cells(self) -> np.ndarray:
        return self.texts[self.codes]

    def first_texts(self, most: int) -> list[str]:
        """Some of the different texts, or all if there are no more than `most`."""
        return self.distinct[:most].to_pylist()

    def at(self, line: int) -> str:
        return self.distinct[int(self.codes[line])].as_py()

    def take(self, lines: np.ndarray | slice) -> "Column":
        codes = self.codes[lines]
        used = np.zeros(len(self.distinct), bool)
        used[codes] = True
        if used.all():
            return Column(codes, self.distinct, self.decimal)
        return Column((np.cumsum(used, dtype=np.int32) - 1)[codes], self.distinct.filter(used), self.decimal)

    def has(self, text: str) -> bool:
        return pc.index(self.distinct, text).as_py() >= 0

    def holds(self, text: str) -> np.ndarray:
        """A flag per line."""
        return self.codes == pc.index(self.distinct, text).as_py()

    def share(self, flags: np.ndarray) -> float:
        """The share of the lines whose text is flagged."""
        return np.count_nonzero(flags[self.codes]) / max(len(self), 1)

    @cached_property
    def numbers(self) -> np.ndarray:
        """A number per text."""
        return numbers(self.distinct, self.decimal)

    @property
    def values(self) -> np.ndarray:
        """A number per line."""
        return self.numbers[self.codes]

    @cached_property
    def words(self) -> np.ndarray:
        """A flag per text, set where it is neither a number nor a missing one."""
        words = np.isnan(self.numbers)
        if words.any():
            texts = self.distinct.filter(words)
            gaps = pc.is_in(pc.utf8_lower(texts), pa.array(NO_NUMBER)).to_numpy(zero_copy_only=False)
            words[words] = ~gaps & ~fitting(texts, f"{SPREADSHEET_ERROR}.*")
        return words

    @property
    def is_numeric(self) -> bool:
        return bool((~np.isnan(self.numbers)).sum() > NUMBERS_PER_STRAY_WORD * self.words.sum())

    @property
    def is_unique(self) -> bool:
        return len(self.distinct) == len(self) and not self.has("")

    def as_classes(self) -> pd.Categorical:
        named = sorted(set(self.texts) - BLANK)
        return pd.Categorical.from_codes(pd.Index(named).get_indexer(self.texts)[self.codes], named)


class Measurements(Column):
    """A column of decimals and gaps, held as a number per line.

    Nearly all its cells differ, so finding the different texts would take most of the time and the room
    of reading a file. That is put off until something asks for them, which reading seldom does.
    """

    is_numeric, is_unique, decimal = True, False, "."

    def __init__(self, values: np.ndarray) -> None:
        self._values = values

    @cached_property
    def _coded(self) -> Column:
        return Column.from_arrow(pa.array(self._values, from_pandas=True).cast("string").fill_null(""), ".")

    def __getattr__(self, name: str) -> Any:
        if name in ("codes", "distinct"):
            return getattr(self._coded, name)
        raise AttributeError(name)

    def __len__(self) -> int:
        return len(self._values)

    @property
    def values(self) -> np.ndarray:
        return self._values

    def first_texts(self, most: int) -> list[str]:
        return [as_name(value) for value in pd.unique(self._values[:SAMPLE_LINES])[:most]]

    def at(self, line: int) -> str:
        return as_name(self._values[line])

    def take(self, lines: np.ndarray | slice) -> "Measurements":
        return Measurements(self._values[lines])

    def has(self, text: str) -> bool:
        return bool(self.holds(text).any())

    def holds(self, text: str) -> np.ndarray:
        return self._values == numbers([text])[0] if text else np.isnan(self._values)
