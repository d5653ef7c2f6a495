"""A rule's measures, all derived from four counts."""

import numpy as np


def rule_measures(both: np.ndarray, left: np.ndarray, right: np.ndarray, rows: int) -> dict[str, np.ndarray]:
    """The measures of X ⇒ Y from sup(X ∪ Y), sup(X), sup(Y) and the number of rows.

    Each is one division of exact products, so equal ratios come out equal. One that is undefined, because a
    side has no rows, is NaN.
    """
    both, left, right = (np.asarray(counts, np.int64) for counts in (both, left, right))
    exceptions = left - both
    conviction = np.where(left > 0, np.inf, np.nan)
    np.divide(left * (rows - right), rows * exceptions, out=conviction, where=exceptions > 0)
    return {
        "count": both,
        "support": ratio(both, rows),
        "confidence": ratio(both, left),
        "lift": lift(both, left, right, rows),
        "leverage": ratio(both * rows - left * right, float(rows) ** 2),
        "conviction": conviction,
    }


def lift(both: np.ndarray, left: np.ndarray, right: np.ndarray, rows: int) -> np.ndarray:
    """The lift, from the rows with `both` sides, with the `left`, with the `right`, and all the `rows`."""
    return ratio(both * float(rows), left * right.astype(float))


def ratio(part: np.ndarray, whole: np.ndarray | float) -> np.ndarray:
    """A quotient in which 0 of 0 is NaN, without a warning."""
    with np.errstate(invalid="ignore"):
        return part / whole
