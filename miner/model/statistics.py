"""A rule's measures, all derived from four counts."""

import math

import numpy as np
import pandas as pd

from miner.engine.compiled import kernel


def rule_statistics(both: np.ndarray, left: np.ndarray, right: np.ndarray, rows: int) -> pd.DataFrame:
    """The measures of X ⇒ Y from sup(X ∪ Y), sup(X), sup(Y) and the number of rows.

    Each is one division of exact products, so equal ratios come out equal.
    """
    both, left, right = (np.asarray(counts, np.int64) for counts in (both, left, right))
    exceptions = left - both
    conviction = np.full(len(both), np.inf)
    np.divide(left * (rows - right), rows * exceptions, out=conviction, where=exceptions > 0)
    return pd.DataFrame(
        {
            "count": both,
            "support": both / rows,
            "confidence": both / left,
            "lift": lift(both, left, right, rows),
            "leverage": (both * rows - left * right) / rows**2,
            "conviction": conviction,
            "p_value": _fisher(both, left, right, rows),
            "antecedent_count": left,
            "consequent_count": right,
        }
    )


def lift(both: np.ndarray, left: np.ndarray, right: np.ndarray, rows: int) -> np.ndarray:
    return both * float(rows) / (left * right.astype(float))


@kernel
def _fisher(both: np.ndarray, left: np.ndarray, right: np.ndarray, rows: int) -> np.ndarray:
    """The hypergeometric upper tail. scipy's, at 0.1 ms a rule on large data, is too slow for a table."""
    tails = np.empty(len(both))
    for rule in range(len(both)):
        # The two-by-two table. Sum away from the mean, where terms shrink, and complement if need be.
        a = both[rule]
        b, c = left[rule] - a, right[rule] - a
        d = rows - a - b - c
        below_mean = a * d < b * c
        if below_mean:
            a, b, c, d = b + 1, a - 1, d - 1, c + 1
        if b < 0 or c < 0:
            tails[rule] = 1.0
            continue
        first = _log_choose(a + b, a) + _log_choose(c + d, c) - _log_choose(rows, a + c)
        term = total = 1.0
        while term > 1e-16 * total:
            a, d = a + 1, d + 1
            term *= b * c / (a * d)
            b, c = b - 1, c - 1
            total += term
        tail = min(1.0, math.exp(first) * total)
        tails[rule] = 1 - tail if below_mean else tail
    return tails


@kernel
def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
