"""The measures' formulas, as the search kernel computes them.

A pattern is summed up in a *tally*: a line of numbers, each the greatest or the sum of something
over its items. A least value is kept as the greatest of the negated values.
"""

from typing import Any, NamedTuple

import numpy as np

from miner.engine.compiled import step

SUPPORT, LENGTH, AREA, ALL_CONFIDENCE, ALL_LIFT, GROWTH_RATE, MIN, MAX, MEAN, SUM, WEIGHTED_AREA = range(11)
S1, S2 = 0, 1  # the tally's first columns: the two largest item supports. Its last is the length.
INSIDE, OUTSIDE, NO_CLASS = range(3)  # kinds of row: in the target class, in another, in none
ROUNDING = 2.0**-32  # more than the relative error of any score

FORMULA = np.dtype(
    [
        ("kind", np.int64),
        ("low", np.int64),  # the tally's column for the least value
        ("high", np.int64),  # and for the greatest, or the sum
        ("table", np.int64),  # for a mean that is looked up, its place in `Scoring.means`; else -1
        ("times", np.float64),  # a stepped score is floor(times × numerator / (over × denominator))
        ("over", np.float64),  # 0 if it has no step
        ("error", np.float64),  # 0 if floats order the scores exactly, else ROUNDING
    ]
)


class Scoring(NamedTuple):
    formulas: np.ndarray  # a FORMULA per measure
    gains: np.ndarray  # per item, what it brings to a tally
    first_sum: int  # columns before this one hold maxima
    kept: np.ndarray  # the columns that M′ keeps
    needed: np.ndarray  # the columns that must reach 1: a set of include_any each
    means: np.ndarray  # [table, rank of the least value, rank of the greatest]: the rank of their mean
    growth: int  # the position of growth_rate among the measures, or -1
    area: int  # and that of area


def ratio(
    kind: int, count: Any, inside: Any, outside: Any, length: Any, s1: Any, s2: Any, low: Any, high: Any
) -> Any:
    """A measure as (numerator, denominator), up to a constant factor.

    The kernel runs it on floats, and results on whole numbers of any size. `inside` and `outside`
    count the covered rows in the target class and in the other classes.
    """
    if kind == SUPPORT:
        return count, 1
    if kind == LENGTH:
        return length, 1
    if kind == AREA:
        return count * length, 1
    if kind == ALL_CONFIDENCE:
        return count, s1
    if kind == ALL_LIFT:
        return count, s1 * s2
    if kind == GROWTH_RATE:
        return inside, outside + (inside == 0)  # 0 out of 0 is no growth
    if kind == MIN:
        return low, 1
    if kind == MEAN:
        return low + high, 1
    if kind == WEIGHTED_AREA:
        return count * high, 1
    return high, 1


_ratio = step(ratio)


@step
def add_item(scoring: Scoring, tally: np.ndarray, item: int, result: np.ndarray) -> None:
    gains = scoring.gains[item]
    result[S2] = max(tally[S2], min(tally[S1], gains[S1]))
    result[S1] = max(tally[S1], gains[S1])
    for column in range(S2 + 1, scoring.first_sum):
        result[column] = max(tally[column], gains[column])
    for column in range(scoring.first_sum, len(tally)):
        result[column] = tally[column] + gains[column]


@step
def is_neutral(scoring: Scoring, tally: np.ndarray, item: int) -> bool:
    """Whether the item leaves M′ as it is, the support aside."""
    neutral = True
    for column in scoring.kept:
        neutral &= scoring.gains[item, column] <= tally[column]
    return neutral


@step
def meets_every_set(scoring: Scoring, tally: np.ndarray) -> bool:
    met = True
    for column in scoring.needed:
        met &= tally[column] >= 1
    return met


@step
def score(
    scoring: Scoring,
    measure: int,
    count: int,
    inside: int,
    outside: int,
    length: float,
    least: np.ndarray,
    most: np.ndarray,
    lean: float,
) -> float:
    """The best score of any pattern between the tallies `least` and `most` with at most these rows.

    Where floats may misorder scores, `lean` 1 gives an upper limit and -1 a lower one.
    """
    formula = scoring.formulas[measure]
    if formula.table >= 0:
        return scoring.means[formula.table, int(-least[formula.low]), int(most[formula.high])]
    numerator, denominator = _ratio(
        formula.kind,
        float(count),
        float(inside),
        float(outside),
        length,
        least[S1],
        least[S2],
        -least[formula.low],
        most[formula.high],
    )
    if formula.error:
        size = abs(least[formula.low]) + abs(most[formula.high]) if formula.kind == MEAN else numerator
        numerator += lean * formula.error * size
    if formula.over:
        return np.floor(numerator * formula.times / (denominator * formula.over))
    return numerator / denominator


@step
def fewest_outside(formula: Any, inside: int, growth: float) -> float:
    """The inverse of the growth rate's score: about the fewest outside rows that score no more."""
    if formula.over:
        return np.floor(inside * formula.times / ((growth + 1) * formula.over)) + (growth < np.inf)
    return np.ceil(inside / growth) if inside else 0.0


@step
def score_all(
    scoring: Scoring,
    count: int,
    inside: int,
    outside: int,
    length: float,
    least: Any,
    most: Any,
    lean: float,
    point: Any,
) -> None:
    for measure in range(len(point)):
        point[measure] = score(scoring, measure, count, inside, outside, length, least, most, lean)
