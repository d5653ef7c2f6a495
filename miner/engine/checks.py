"""The names and numbers that callers give, checked and put in one form."""

import math
from collections.abc import Iterable
from fractions import Fraction
from numbers import Integral

import numpy as np
import pandas as pd

from miner.engine.errors import MinerError

Names = str | Iterable[str]
Support = int | float | str
Share = float | str | Fraction


def as_name(value: object) -> str:
    """The text that a value stands for: 1.0 is "1", as pandas makes of 1 beside a gap, and a gap is ""."""
    if isinstance(value, str):
        return str(value)
    if pd.isna(value) is True:
        return ""
    return str(int(value)) if isinstance(value, float | np.floating) and value.is_integer() else str(value)


def as_list(names: Names | None) -> list[str]:
    """A lone name means that name, not its letters."""
    many = isinstance(names, Iterable) and not isinstance(names, str)
    return [] if names is None else list(map(as_name, names if many else [names]))


def check_kind(name: str, value: object, kind: type, source: str) -> None:
    if not isinstance(value, kind):
        raise MinerError(f"{name} must be {source}, not a {type(value).__name__}.")


def row_flags(flags: object, rows: int) -> np.ndarray:
    """A plain flag per row. A missing flag, as a comparison with a gap gives, is false."""
    given = pd.Series(flags).convert_dtypes() if np.ndim(flags) == 1 else None  # type: ignore[arg-type]
    if given is None or len(given) != rows or not pd.api.types.is_bool_dtype(given):
        raise MinerError(f"Give true or false for each of the {rows:,} rows, in their order.")
    return given.to_numpy(bool, na_value=False)


def whole_number(name: str, value: object, least: int = 1) -> int:
    if not isinstance(value, Integral) or int(value) < least:
        raise MinerError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def decimal(name: str, value: object) -> Fraction:
    """The number as it is written, so that 0.07 is exactly 7/100. `7%` is too."""
    text = str(value).strip()
    try:
        return Fraction(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        raise MinerError(f"{name} must be a number, not {value!r}.") from None


def support_rows(value: Support, row_count: int) -> int:
    """A support threshold in rows. A whole number is rows already; anything else is a share.

    >>> support_rows(0.07, 100), support_rows("5%", 30), support_rows(1, 30), support_rows(1.0, 30)
    (7, 2, 1, 30)
    """
    number = decimal("min_support", value)
    is_rows = isinstance(value, Integral) or str(value).strip().lstrip("+").isdigit()
    rows = math.ceil(number if is_rows else number * row_count)
    if not 1 <= rows <= row_count:
        raise MinerError(
            f"min_support {value} means {rows:,} rows, but it must be from 1 to {row_count:,}. "
            "Give a whole number of rows, or a share such as 0.05 or '5%'."
        )
    return rows


def confidence_share(value: Share) -> Fraction:
    share = decimal("min_confidence", value)
    if not 0 <= share <= 1:
        raise MinerError(f"min_confidence must be from 0 to 1 (or '0%' to '100%'), not {value}.")
    return share
