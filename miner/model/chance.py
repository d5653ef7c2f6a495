"""The price of searching: Bonferroni's correction, in layers by a rule's length.

A p-value is multiplied by the number of ways to choose each side. The layer of k items gets a share
1 / 2ᵏ of alpha, so that all layers together spend no more than alpha (Webb, Layered critical values, 2008).
"""

import math
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from miner.engine.errors import MinerError
from miner.engine.itemsets import Itemsets
from miner.model.covers import supports
from miner.model.dataset import Dataset

ALPHA = 0.05  # a rule beats chance if its p_adjusted is at most this
ROUNDING = 1e-10  # logarithms this close are equal, so that a p-value of exactly alpha passes


def log_ways(items: int, length: ArrayLike) -> np.ndarray:
    """The log of C(items, length) × 2^length: what a side of this length multiplies a p-value by.

    >>> np.exp(log_ways(10, [0, 1, 2])).round().tolist()
    [1.0, 20.0, 180.0]
    """
    lengths = np.arange(np.max(length, initial=0) + 1)
    choices = gammaln(items + 1) - gammaln(lengths + 1) - gammaln(items - lengths + 1)
    return (choices + lengths * math.log(2))[np.asarray(length, np.int64)]


def as_probability(log_p: np.ndarray) -> np.ndarray:
    """Adjusted p-values from their logarithms `log_p`, capped at 1."""
    return np.where(abs(log_p - math.log(ALPHA)) <= ROUNDING, ALPHA, np.exp(np.minimum(log_p, 0)))


def log_alpha(alpha: object) -> float:
    """Check a caller's `alpha`, and give the largest logarithm of a p-value that is within it."""
    if not (isinstance(alpha, Real) and 0 < float(alpha) < 1):
        raise MinerError(f"alpha must be a number above 0 and below 1, such as {ALPHA}, not {alpha!r}.")
    return math.log(alpha) + ROUNDING


def classed_rows(data: Dataset) -> Dataset:
    """The rows of `data` that take part in a class rule: those with a class. Items keep their numbers."""
    if data.classes is None or not data.classes.isna().any():
        return data
    return data.rows_at(np.flatnonzero(~data.classes.isna()))


def supports_among(data: Dataset, flags: np.ndarray, itemsets: Itemsets) -> np.ndarray:
    """For each of the `itemsets`, how many rows of `data` hold it and are set in `flags`."""
    if not flags.any():
        return np.zeros(len(itemsets), np.int64)
    return supports(data.rows_at(np.flatnonzero(flags)), itemsets)
