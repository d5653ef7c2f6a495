"""Turn measures and constraints into the tables that the kernel scores with."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from miner.dataset import Dataset
from miner.sky import scoring
from miner.sky.constraints import Constraints
from miner.sky.measures import Measure, ranks
from miner.sky.scoring import FORMULA, S1, S2, Scoring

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
    kept = set()
    formulas = np.zeros(len(measures), FORMULA)

    def column(values: np.ndarray) -> int:
        maxima.append(values)
        return len(maxima) - 1

    for formula, measure in zip(formulas, measures, strict=True):
        formula["kind"] = kind = measure.kind
        formula["times"], formula["over"], formula["error"] = _precision(data, measure)
        if kind == scoring.ALL_CONFIDENCE:
            kept.add(S1)
        if kind == scoring.ALL_LIFT:
            kept.update((S1, S2))
        if kind in (scoring.MIN, scoring.MEAN):
            formula["low"] = column(-measure.item_scores)
            # M′ keeps the minimum itself, where the score may keep only its step.
            kept.add(column(-ranks(measure.units)) if kind == scoring.MIN else int(formula["low"]))
        if kind in (scoring.MAX, scoring.MEAN):
            formula["high"] = column(measure.item_scores)
        if kind in (scoring.SUM, scoring.WEIGHTED_AREA):
            sums.append((formula, measure.item_scores))
    needed = [column(members) for members in constraints.include_any]
    first_sum = len(maxima)
    for formula, values in sums:
        formula["high"] = column(values)
    gains = np.column_stack([*maxima, np.ones(len(data.items))])
    kinds = [measure.kind for measure in measures]
    growth = kinds.index(scoring.GROWTH_RATE) if scoring.GROWTH_RATE in kinds else -1
    return Scoring(
        formulas, gains, first_sum, np.array(sorted(kept), np.int64), np.array(needed, np.int64), growth
    )


def _precision(data: Dataset, measure: Measure) -> tuple[float, float, float]:
    """A formula's `times`, `over` and `error`."""
    if measure.kind in (scoring.MIN, scoring.MAX):
        return 0, 0, 0
    top, length = int(data.counts.max(initial=1)), int(data.rows.lengths.max())
    value = int(np.abs(measure.item_scores).max(initial=0))
    high = value if measure.kind == scoring.MEAN else value * length
    numerator, denominator = scoring.ratio(measure.kind, top, top, length, top, top, value, high)
    if not measure.step:
        return 0, 0, 0 if numerator * denominator <= EXACT else scoring.ROUNDING
    per_step: Fraction = measure.factor / measure.step
    exact = max(numerator * per_step.numerator, denominator * per_step.denominator) <= EXACT
    if exact:
        return per_step.numerator, per_step.denominator, 0
    return float(per_step), 1, scoring.ROUNDING
