"""Turn measures and constraints into the tables that the kernel scores with."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from miner.model.dataset import Dataset
from miner.sky import scoring
from miner.sky.constraints import Constraints
from miner.sky.measures import Measure, ranks
from miner.sky.scoring import FORMULA, S1, S2, Scoring

TABLE_VALUES = 1_000  # the most different values for which means are ranked in advance
EXACT = 2**52  # floats hold whole numbers up to here, and tell their ratios apart


def tally_of(rules: Scoring, items: Iterable[int]) -> np.ndarray:
    tally = np.where(np.arange(rules.gains.shape[1]) < rules.first_sum, -np.inf, 0)
    tally[[S1, S2]] = 0
    for item in items:
        scoring.add_item.py_func(rules, tally, item, tally)
    return tally


def scoring_for(data: Dataset, measures: Sequence[Measure], constraints: Constraints) -> Scoring:
    """The tally's columns and the formulas that read them. M′ follows from the measures here."""
    maxima, sums = [data.counts, data.counts], []
    kept: set[int] = set()
    tables: list[np.ndarray] = []
    formulas = np.zeros(len(measures), FORMULA)

    def column(values: np.ndarray) -> int:
        maxima.append(values)
        return len(maxima) - 1

    for formula, measure in zip(formulas, measures, strict=True):
        formula["kind"] = kind = measure.kind
        formula["times"], formula["over"], formula["error"] = _precision(data, measure)
        formula["table"], item_scores = -1, measure.item_scores
        if kind == scoring.MEAN and formula["error"] and len(set(measure.units)) <= TABLE_VALUES:
            formula["table"], formula["error"], item_scores = len(tables), 0, ranks(measure.units)
            tables.append(_mean_ranks(measure))
        if kind == scoring.ALL_CONFIDENCE:
            kept.add(S1)
        if kind == scoring.ALL_LIFT:
            kept.update((S1, S2))
        if kind in (scoring.MIN, scoring.MEAN):
            formula["low"] = column(-item_scores)
            # M′ keeps the minimum itself, where the score may keep only its step, or its rounding.
            kept.add(column(-ranks(measure.units)))
        if kind in (scoring.MAX, scoring.MEAN):
            formula["high"] = column(item_scores)
        if kind in (scoring.SUM, scoring.WEIGHTED_AREA):
            sums.append((formula, item_scores))
    needed = [column(members) for members in constraints.include_any]
    first_sum = len(maxima)
    for formula, values in sums:
        formula["high"] = column(values)
    gains = np.column_stack([*maxima, np.ones(len(data.items))])
    kinds = [measure.kind for measure in measures]
    growth, area = (
        kinds.index(kind) if kind in kinds else -1 for kind in (scoring.GROWTH_RATE, scoring.AREA)
    )
    size = max(map(len, tables), default=0)
    means = np.array([np.pad(table, (0, size - len(table))) for table in tables]).reshape(
        len(tables), size, size
    )
    return Scoring(
        formulas,
        gains,
        first_sum,
        np.array(sorted(kept), np.int64),
        np.array(needed, np.int64),
        means,
        growth,
        area,
    )


def _mean_ranks(measure: Measure) -> np.ndarray:
    """The exact order of all means of two values, for values with more digits than floats can add.

    Rounding up and down is exact too, but then equal means cannot prune, and Ms is full of those.
    """
    values = np.unique(measure.units)
    low, high = np.triu_indices(len(values))
    table = np.zeros((len(values), len(values)))
    table[low, high] = table[high, low] = ranks(measure.in_steps(values[low] + values[high]))
    return table


def _precision(data: Dataset, measure: Measure) -> tuple[float, float, float]:
    """A formula's `times`, `over` and `error`."""
    if measure.kind in (scoring.MIN, scoring.MAX):
        return 0, 0, 0
    top, length = int(data.counts.max(initial=1)), int(data.rows.lengths.max())
    value = int(np.abs(measure.item_scores).max(initial=0))
    high = value if measure.kind == scoring.MEAN else value * length
    numerator, denominator = scoring.ratio(measure.kind, top, top, top, length, top, top, value, high)
    if not measure.step:
        return 0, 0, 0 if numerator * denominator <= EXACT else scoring.ROUNDING
    per_step: Fraction = measure.factor / measure.step
    exact = max(numerator * per_step.numerator, denominator * per_step.denominator) <= EXACT
    if exact:
        return per_step.numerator, per_step.denominator, 0
    return float(per_step), 1, scoring.ROUNDING
