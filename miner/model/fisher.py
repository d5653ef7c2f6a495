"""Fisher's exact test, in logarithms, so that the order of very small p-values survives.

A two-by-two table is given by four counts: the rows that hold `both` of two things, those that hold the
`left` one, those that hold the `right` one, and all the `rows`. scipy's test takes 0.1 ms a table on large
data, which is too slow for a search.
"""

import math
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaln

from miner.engine.compiled import lean_kernel, step

NEGLIGIBLE = 1e-16  # a term this much smaller than a sum no longer changes it
AS_LIKELY = 1e-7  # tables whose log probabilities are this close count as equally likely, as in R


def log_factorials(most: int) -> np.ndarray:
    """log(n!) for each n up to at least `most`."""
    return _log_factorials(int(most).bit_length())


@lru_cache(maxsize=4)
def _log_factorials(bits: int) -> np.ndarray:
    return gammaln(np.arange(2**bits) + 1.0)


def log_upper_tails(both: ArrayLike, left: ArrayLike, right: ArrayLike, rows: ArrayLike) -> np.ndarray:
    """Per table, the log of the probability that independent things meet in `both` rows or more."""
    return _per_table(_fill_upper_tails, both, left, right, rows)


def log_lower_tails(both: np.ndarray, left: np.ndarray, right: np.ndarray, rows: ArrayLike) -> np.ndarray:
    """The same for `both` rows or fewer: the left thing meets the absence of the right one that often."""
    return log_upper_tails(left - both, left, rows - right, rows)


def log_two_sided(both: ArrayLike, left: ArrayLike, right: ArrayLike, rows: ArrayLike) -> np.ndarray:
    """Per table, the log of the probability of all the tables with its totals that are no likelier."""
    return _per_table(_fill_two_sided, both, left, right, rows)


def _per_table(fill: Callable[..., None], *counts: ArrayLike) -> np.ndarray:
    tables = np.array(np.broadcast_arrays(*counts), np.int64)
    log_p = np.empty(tables.shape[1])
    fill(log_factorials(tables[3].max(initial=0)), tables, log_p)
    return log_p


@step
def log_probability(factorials: np.ndarray, both: int, left: int, right: int, rows: int) -> float:
    """The logarithm of the probability of exactly this table.

    The brackets fix the order of the sums, so that a table and its mirror images give the very same float.
    """
    neither = rows - left - right + both
    margins = (factorials[left] + factorials[rows - left]) + (factorials[right] + factorials[rows - right])
    cells = (factorials[both] + factorials[neither]) + (factorials[left - both] + factorials[right - both])
    return margins - factorials[rows] - cells


@step
def log_upper_tail(factorials: np.ndarray, both: int, left: int, right: int, rows: int) -> float:
    """The logarithm of the probability of `both` or more.

    Terms are summed away from the mean, so that they shrink. Below the mean, this sums the lower tail and
    takes it from 1.
    """
    if both <= max(0, left + right - rows):
        return 0.0
    below_mean = both * rows < left * right
    if below_mean:
        both, right = left - both + 1, rows - right
    first = log_probability(factorials, both, left, right, rows)
    only_left, only_right, neither = left - both, right - both, rows - left - right + both
    term = total = 1.0
    while term > NEGLIGIBLE * total:
        both, neither = both + 1, neither + 1
        term *= only_left * only_right / (both * neither)
        only_left, only_right = only_left - 1, only_right - 1
        total += term
    tail = min(0.0, first + math.log(total))
    return math.log1p(-math.exp(tail)) if below_mean else tail


@step
def is_unlikely(factorials: np.ndarray, both: int, left: int, right: int, rows: int, limit: float) -> bool:
    """Whether the log of the upper tail is at most `limit`, which must be below log(1/2).

    The tail lies between its first term and a geometric series, so it seldom has to be summed.
    """
    if both * rows <= left * right:
        return False
    first = log_probability(factorials, both, left, right, rows)
    if first > limit:
        return False
    shrink = (left - both) * (right - both) / ((both + 1) * (rows - left - right + both + 1))
    if first + shrink / (1 - shrink) <= limit:
        return True
    return log_upper_tail(factorials, both, left, right, rows) <= limit


@lean_kernel
def _fill_upper_tails(factorials: np.ndarray, tables: np.ndarray, tails: np.ndarray) -> None:
    for i in range(len(tails)):
        tails[i] = log_upper_tail(factorials, tables[0, i], tables[1, i], tables[2, i], tables[3, i])


@lean_kernel
def _fill_two_sided(factorials: np.ndarray, tables: np.ndarray, log_p: np.ndarray) -> None:
    for i in range(len(log_p)):
        both, left, right, rows = tables[0, i], tables[1, i], tables[2, i], tables[3, i]
        if both < (left + 1) * (right + 1) // (rows + 2):  # mirror a table that is below the mode
            both, right = left - both, rows - right
        seen = log_probability(factorials, both, left, right, rows) + AS_LIKELY
        # Bisect for the first count that is likelier than the one seen. Those below it are the other tail.
        least = max(0, left + right - rows)
        low, high = least, min(both, (left + 1) * (right + 1) // (rows + 2))
        while low < high:
            middle = (low + high) // 2
            if log_probability(factorials, middle, left, right, rows) <= seen:
                low = middle + 1
            else:
                high = middle
        total = log_upper_tail(factorials, both, left, right, rows)
        if low > least:
            total = np.logaddexp(total, log_upper_tail(factorials, left - low + 1, left, rows - right, rows))
        log_p[i] = min(0.0, total)
