"""Itemsets and numbers as people read them. All of it is plain text, which its user must escape."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from miner.engine.itemsets import Itemsets
from miner.model.dataset import Dataset
from miner.model.results import Spelling

NOTHING = "∅"


def in_words(data: Dataset, most: int = 12) -> Spelling:
    """A spelling that joins `data`'s labels with +. After `most` items, it says how many more there are."""
    return partial(_in_words, data, most)


def _in_words(data: Dataset, most: int, itemsets: Itemsets, names: Sequence[str]) -> pd.Series:
    labels = [data.label(name) for name in names] if data.labels else names
    text = itemsets.first(most).joined(labels, " + ").mask(itemsets.lengths == 0, NOTHING)
    rest = pd.Series(itemsets.lengths - most)
    return text.mask(rest > 0, text + " + " + rest.astype("str") + " more")


def listing(data: Dataset, items: Sequence[str] | frozenset[str], most: int = 12) -> str:
    """These `items` of `data` in words, as `in_words` writes them with this `most`."""
    names = sorted(items)
    return _in_words(data, most, Itemsets.from_lists([range(len(names))]), names)[0]


def class_text(data: Dataset, label: str) -> str:
    """A class `label` of `data` in words: "survived = yes", or just the name of a group from `with_class`."""
    is_column = data.class_name == "class" or data.class_name in data.row_table
    return data.class_name if label == "yes" and not is_column else f"{data.class_name} = {label}"


def counted(count: int | np.integer, plural: str) -> str:
    """A `count` with its noun, which is given in the `plural`.

    >>> counted(1, "classes"), counted(1, "genes"), counted(1200, "rules")
    ('1 class', '1 gene', '1,200 rules')
    """
    return f"{count:,} {singular(plural) if count == 1 else plural}"


def singular(plural: str) -> str:
    """The singular of one of Skyminer's own `plural` nouns."""
    return plural.removesuffix("es" if plural.endswith("sses") else "s")


def number(value: float) -> str:
    """A `value` with three significant digits, and no exponent.

    >>> number(4.6427), number(12345.6), number(0.000012345), number(float("inf"))
    ('4.64', '12,346', '0.0000123', '∞')
    """
    if np.isinf(value):
        return "∞"
    if abs(value) >= 100:
        return f"{value:,.0f}"
    return np.format_float_positional(value, 3, fractional=False, trim="-")


def times(lift: float) -> str:
    """A lift as one says it, with a second decimal only where that tells it from 1, or from 0.

    >>> times(4.64), times(1.04), times(0.031), times(1234.5)
    ('4.6', '1.04', '0.03', '1,234')
    """
    decimals = 0 if lift >= 100 else 2 if abs(lift - 1) < 0.1 or lift < 0.1 else 1
    return f"{lift:,.{decimals}f}"


def percent(share: float) -> str:
    """A `share` as a percentage. One below 1 is never rounded up to 100%."""
    return f"{number(min(100 * share, 99.9) if share < 1 else 100 * share)}%"


def p_text(p: float) -> str:
    """A p-value `p` with two significant digits. One that is too small for a float arrives as 0.

    >>> p_text(0.0462), p_text(3.21e-12), p_text(0.0)
    ('0.046', '3.2e-12', '< 1e-300')
    """
    return f"{p:.2g}" if p else "< 1e-300"
