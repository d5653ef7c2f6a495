"""Where a condition's values count as under- or over-expressed."""

import math

import numpy as np
import pandas as pd

GRUBBS_LEVEL = 0.01


def cutoffs(expression: pd.DataFrame, method: str, z: float, fold: float) -> pd.DataFrame:
    """A line per condition, with the columns "under" and "over"."""
    lines = []
    for column in expression.to_numpy().T:
        values = column[np.isfinite(column)]
        if method == "fold":
            lines.append((-fold, fold))
        elif len(values) < 2:
            lines.append((math.nan, math.nan))
        else:
            usual = without_outliers(values) if method == "nordi" else values
            reach = z * usual.std(ddof=1)
            lines.append((usual.mean() - reach, usual.mean() + reach))
    return pd.DataFrame(lines, index=expression.columns, columns=["under", "over"])


def without_outliers(values: np.ndarray) -> np.ndarray:
    """NorDi (Martinez, Pasquier and Pasquier's GenMiner).

    Remove the value farthest from the mean while Grubbs' test rejects it and the rest is no less normal
    by the Jarque-Bera statistic. That value is at an end of the sorted ones, so what is left is a slice.
    """
    ordered = np.sort(values)
    middle = len(ordered) // 2
    centred = ordered - ordered[middle]
    # Sums of powers run outward from the median, so a huge outlier leaves no rounding error in the rest.
    sums = np.zeros((len(ordered) + 1, 5), order="F")
    power = np.ones(len(ordered))
    for column in sums.T:
        np.cumsum(power[middle:], out=column[middle + 1 :])
        np.cumsum(-power[:middle][::-1], out=column[:middle][::-1])
        power *= centred
    low, high = 0, len(ordered)
    mean, deviation, statistic = describe(sums[high] - sums[low])
    while high - low > 2 and deviation > 0:
        under, over = mean - centred[low], centred[high - 1] - mean
        if max(under, over) / deviation <= grubbs_critical(high - low):
            break
        start, stop = (low + 1, high) if under > over else (low, high - 1)
        mean, deviation, after = describe(sums[stop] - sums[start])
        if after > statistic:
            break
        low, high, statistic = start, stop, after
    return ordered[low:high]


def describe(power_sums: np.ndarray) -> tuple[float, float, float]:
    """The mean, sample standard deviation and Jarque-Bera statistic, from the sums of x⁰ to x⁴."""
    n = power_sums[0]
    mean, squares, cubes, fourths = (power_sums[1:] / n).tolist()
    variance = squares - mean**2
    if variance <= 0:
        return mean, 0.0, 0.0
    skewness = (cubes - 3 * mean * squares + 2 * mean**3) / variance**1.5
    kurtosis = (fourths - 4 * mean * cubes + 6 * mean**2 * squares - 3 * mean**4) / variance**2
    return mean, math.sqrt(variance * n / (n - 1)), n / 6 * (skewness**2 + (kurtosis - 3) ** 2 / 4)


def grubbs_critical(n: int) -> float:
    """The one-sided critical value of |x − mean| / s among n values."""
    from scipy.special import stdtrit

    t = stdtrit(n - 2, GRUBBS_LEVEL / n)
    return (n - 1) / math.sqrt(n) * math.sqrt(t**2 / (n - 2 + t**2))
