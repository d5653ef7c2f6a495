"""Every decision about a file, as one value."""

import codecs
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from numbers import Integral
from typing import Any, Literal

import numpy as np

from miner.engine.errors import MinerError, unknown
from miner.engine.options import Option
from miner.io import limits
from miner.io.options import OPTIONS
from miner.model.dataset import Dataset

Choice = str | Literal[False] | None  # a column; False for none; None to work it out
Columns = tuple[str, ...] | None

SEPARATOR_WORDS = {"tab": "\t", r"\t": "\t", "space": " "}
# The keywords that only some layouts use.
LAYOUTS_USING = {
    **dict.fromkeys(["item", "quantity", "price", "category", "fill_down"], ("long",)),
    **dict.fromkeys(["flags", "lists", "ranged"], ("table",)),
    "details": ("baskets", "onehot", "table"),
    "totals": ("long", "onehot", "table"),
    "split": ("baskets", "long", "table"),
}
ROLES = (
    "basket",
    "item",
    "quantity",
    "price",
    "category",
    "class_column",
    "ignore",
    "details",
    "flags",
    "lists",
    "ranged",
)


@dataclass(frozen=True)
class Reading:
    """The keywords of `miner.load` but its files, as `OPTIONS` explains them.

    As the user gives it, None means "work it out". After the guess, it is left only where nothing applies.
    """

    layout: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    first_row: int | None = None
    totals: bool | None = None
    basket: Columns = None
    item: Choice = None
    quantity: Choice = None
    price: Choice = None
    category: Choice = None
    class_column: str | int | None = None
    ignore: Columns = None
    details: Columns = None
    flags: Columns = None
    lists: Columns = None
    ranged: Columns = None
    ranges: int = 4
    split: str | None = None
    fill_down: bool | None = None
    keep_case: bool = False
    dayfirst: bool | None = None

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> "Reading":
        """Check the keywords of `miner.load`, and put each in one form. Others are passed over."""
        given = [
            option for option in OPTIONS if option.kind != "file" and keywords.get(option.name) is not None
        ]
        return cls(**{option.name: _checked(option, keywords[option.name]) for option in given})

    def keywords(self) -> dict[str, Any]:
        """As plain JSON, and as `miner.load` takes them."""
        return {
            name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()
        }

    def columns_of(self, *roles: str) -> list[str]:
        """The columns that have any of these roles."""
        values = (getattr(self, role) for role in roles)
        each = (name for value in values for name in (value if isinstance(value, tuple) else [value]))
        return [name for name in each if isinstance(name, str)]

    def unused_by(self, layout: str | None) -> list[str]:
        """The keywords that are set, but mean nothing in that layout."""
        return [name for name, using in LAYOUTS_USING.items() if layout not in using and getattr(self, name)]


def _checked(option: Option, value: Any) -> Any:
    if option.choices and not (isinstance(value, str) and value in option.choices):
        raise unknown(option.title.lower(), value, option.choices)
    if option.kind == "columns":
        many = isinstance(value, Iterable) and not isinstance(value, str)
        return () if value is False else tuple(dict.fromkeys(map(str, value if many else [value])))
    if option.kind == "column":
        return False if value is False else str(value)
    if option.kind == "flag":
        if not isinstance(value, bool | np.bool_):
            raise MinerError(f"{option.name} must be true or false, not {value!r}.")
        return bool(value)
    if option.kind == "whole":
        if not (
            isinstance(value, Integral)
            and (option.least or 0) <= int(value) <= (option.most or limits.MOST_ROWS)
        ):
            bounds = f"from {option.least} to {option.most or limits.MOST_ROWS:,}"
            raise MinerError(f"{option.name} must be a whole number {bounds}, not {value!r}.")
        return int(value)
    if option.name in ("separator", "split"):
        return _mark(option, SEPARATOR_WORDS.get(str(value).lower(), str(value)))
    return codec_name(str(value)) if option.name == "encoding" else value


def _mark(option: Option, mark: str) -> str:
    if len(mark) > 1 or not mark.isascii() or mark in ('"', "\n", "\r", "\0"):
        raise MinerError(f"{option.name} must be one plain character, such as a comma, not {mark!r}.")
    return mark


def codec_name(name: str) -> str:
    """Python's own spelling of the encoding `name`."""
    try:
        "text".encode(name)
        return codecs.lookup(name).name.removesuffix("-sig")
    except (LookupError, ValueError):
        raise MinerError(f"There is no encoding {name!r}. Names look like utf-8, cp1251 or cp932.") from None


def dataset(
    name: str, row: np.ndarray, item: np.ndarray, row_count: int, names: Any, **fields: Any
) -> Dataset:
    """`Dataset.from_pairs`, within the limits."""
    if not len(row):
        raise MinerError(f"No item is left in {name}. Check the layout and the columns that were chosen.")
    limits.check_size(name, rows=row_count, items=len(names), pairs=len(row))
    return Dataset.from_pairs(row, item, row_count, names, **fields)


def supports(data: Dataset) -> np.ndarray:
    """`data.counts`, without building the index of rows by item, which reading has no room for."""
    counts = np.zeros(len(data.items), np.int64)
    np.add.at(counts, data.rows.items, 1)
    return counts
