"""Numbers as people write them: 1,234.50 and 1.234,5 and $3 and (3) and 2 kg."""

import math
import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

PLAIN = {".": r"-?\d+(\.\d+)?([eE][-+]?\d+)?", ",": r"-?\d+(,\d+)?([eE][-+]?\d+)?"}
AROUND = r"[^A-Za-z\d:/]*"  # signs, brackets and currencies
DRESSED = rf"{AROUND}[\d\x{{ff10}}-\x{{ff19}}][^A-Za-z:/]*([eE][-+]?\d+)?( \D+)?|[-+]?(?i:inf(inity)?)"
SIGNED = re.compile(r"(?P<before>[-+(]?)(?P<digits>[\d.,]*\d\.?(?:[eE][-+]?\d+)?)(?P<after>[-)]?)")
UNIT = re.compile(r"(?<=\d) [^\W\d]{1,8}\.?$")
# Numbers that can be read in one way only, unlike 1,234 and 1.234.
SURELY = {
    mark: rf"{AROUND}([\d ']*\d\{mark}(\d\d?|\d{{4,}})|0\{mark}\d+|\d+(\{other}\d{{3}})+[.,]\d+)[^\d.,:/]*"
    for mark, other in (".,", ",.")
}


def as_arrow(texts: Iterable[str] | pa.Array) -> pa.Array:
    if isinstance(texts, pa.Array):
        return texts
    return pa.array(texts if isinstance(texts, np.ndarray) else list(texts), pa.large_string())


def fitting(texts: pa.Array, pattern: str) -> np.ndarray:
    """A flag per text, set where all of it fits the regular expression."""
    return pc.match_substring_regex(texts, f"^(?:{pattern})$").to_numpy(zero_copy_only=False)


def decimal_votes(texts: Iterable[str] | pa.Array) -> tuple[int, int]:
    """How many of the texts are numbers that surely have a decimal point, and how many a decimal comma."""
    cells = as_arrow(texts)
    return int(fitting(cells, SURELY["."]).sum()), int(fitting(cells, SURELY[","]).sum())


def numbers(texts: Iterable[str] | pa.Array, decimal: str | None = None) -> np.ndarray:
    """One column's texts as numbers, NaN where they are none.

    decimal: "." or ",", which settles what 1,234 means. With None, the other texts settle it.
    """
    cells = as_arrow(texts)
    if decimal is None:
        points, commas = decimal_votes(cells)
        decimal = "," if commas > points else "."
    values = np.full(len(cells), np.nan)
    plain = fitting(cells, PLAIN[decimal])
    figures = cells if plain.all() else cells.filter(plain)
    values[plain] = pc.cast(figures if decimal == "." else pc.replace_substring(figures, ",", "."), "double")
    if not plain.all():
        others = np.flatnonzero(~plain)
        dressed = others[fitting(cells.take(others), DRESSED)]
        values[dressed] = [_number(text, decimal) for text in _without_unit(cells.take(dressed).to_pylist())]
    return values


def _without_unit(texts: list[str]) -> list[str]:
    """2 kg and 3 kg are numbers, but 2 kg and 500 g cannot be compared."""
    units = {unit[0] for text in texts if (unit := UNIT.search(text))}
    return [text.removesuffix(*units) for text in texts] if len(units) == 1 else texts


def _number(text: str, decimal: str) -> float:
    if text.lstrip("+-").isalpha():
        return -math.inf if text.startswith("-") else math.inf
    bare = re.sub(r"[ '’$€£¥₹%]", "", unicodedata.normalize("NFKC", text)).replace("−", "-")
    parts = SIGNED.fullmatch(bare)
    if not parts:
        return math.nan
    digits = parts["digits"]
    for grouping, mark in (",.", ".,"):
        is_grouped = re.fullmatch(rf"[1-9]\d{{0,2}}(\{grouping}\d{{3}})+(\{mark}\d*)?", digits)
        if is_grouped and (decimal == mark or mark in digits or digits.count(grouping) > 1):
            digits = digits.replace(grouping, "")
            break
    try:
        value = float(digits.replace(",", "."))
    except ValueError:
        return math.nan
    return -value if parts["before"] in ("-", "(") or parts["after"] == "-" else value
