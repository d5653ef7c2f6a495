"""Measures by name: what each needs from the data, its exact value, and its tables for the search."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

import numpy as np
import pandas as pd

from miner.engine.checks import Names, as_list, check_kind, decimal
from miner.engine.errors import MinerError, quoted, unknown
from miner.engine.itemsets import Itemsets
from miner.model.dataset import Dataset
from miner.sky import scoring

PLAIN = {
    "support": scoring.SUPPORT,
    "length": scoring.LENGTH,
    "area": scoring.AREA,
    "all_confidence": scoring.ALL_CONFIDENCE,
    "all_lift": scoring.ALL_LIFT,
    "growth_rate": scoring.GROWTH_RATE,
}
VALUED = {
    "min": scoring.MIN,
    "max": scoring.MAX,
    "mean": scoring.MEAN,
    "sum": scoring.SUM,
    "weighted_area": scoring.WEIGHTED_AREA,
}
LARGEST = 1e100  # of a step, and of a value that is added to others, so that floats never overflow

MR = ("support", "area", "all_confidence")
MR_LIFT = (*MR, "all_lift")
SURPRISE = ("support", "all_confidence", "all_lift")


def ms(mean: str = "val0", max: str = "val1") -> tuple[str, ...]:
    """The paper's Ms. On data with no class, a search with these measures leaves the growth rate out.

    mean: the column of item values for `mean`.
    max: the column for `max`, which may be the same.
    """
    return ("support", "area", "growth_rate", f"mean:{mean}", f"max:{max}")


def _holds_ms(names: Sequence[str]) -> bool:
    """Whether the measures include all of Ms, on whichever columns."""
    return {name.partition(":")[0] for name in names} >= {name.partition(":")[0] for name in ms()}


@dataclass(frozen=True, eq=False)
class Measure:
    """A measure on one dataset. Its value is `factor` times the kernel's `ratio`."""

    name: str
    kind: int
    factor: Fraction
    step: Fraction | None
    units: np.ndarray  # per item, its value as a whole number of any size; zeros if it takes none

    def fractions(
        self, data: Dataset, patterns: Itemsets, counts: np.ndarray, inside: np.ndarray, outside: np.ndarray
    ) -> list:
        """Each pattern's exact value as (numerator, denominator). ∞ has the denominator 0."""
        if not len(patterns):
            return []
        starts = patterns.offsets[:-1]
        supports = data.counts[patterns.items]
        supports = supports[np.lexsort((-supports, patterns.owners))].astype(object)
        second = np.minimum(starts + 1, patterns.offsets[1:] - 1)
        units = self.units[patterns.items]
        summed = self.kind in (scoring.SUM, scoring.WEIGHTED_AREA)
        numerators, denominators = scoring.ratio(
            self.kind,
            counts.astype(object),
            inside.astype(object),
            outside.astype(object),
            patterns.lengths.astype(object),
            supports[starts],
            supports[second],
            np.minimum.reduceat(units, starts),
            (np.add if summed else np.maximum).reduceat(units, starts),
        )
        denominators = np.broadcast_to(np.array(denominators, dtype=object), len(patterns))
        return list(
            zip(numerators * self.factor.numerator, denominators * self.factor.denominator, strict=True)
        )

    def compared(self, numerator: int, denominator: int) -> Fraction | float:
        """What dominance compares: the value, or the number of whole steps in it."""
        if denominator == 0:
            return math.inf
        if self.step:
            return numerator * self.step.denominator // (denominator * self.step.numerator)
        return Fraction(numerator, denominator)

    @cached_property
    def item_scores(self) -> np.ndarray:
        """The items' values as the kernel sees them. For min and max, only their order matters."""
        if self.kind not in (scoring.MIN, scoring.MAX):
            return self.units.astype(float)
        return ranks(self.in_steps(self.units))

    def in_steps(self, units: np.ndarray) -> np.ndarray:
        per_step = self.factor / self.step if self.step else Fraction(1)
        return units * per_step.numerator // per_step.denominator


def ranks(values: Sequence | np.ndarray) -> np.ndarray:
    """Floats in the same order as these exact numbers."""
    return np.unique(np.array(values, dtype=object), return_inverse=True)[1].astype(float)


def resolve_measures(
    data: Dataset, names: Names, target: str | None, steps: Mapping[str, float | str] | None
) -> tuple[Measure, ...]:
    chosen = list(dict.fromkeys(as_list(names)))
    if not chosen:
        raise MinerError("Choose at least one measure, such as 'support'.")
    check_kind("steps", steps or {}, Mapping, "a step for each measure, such as {'area': 10}")
    sizes = {name: decimal(f"The step of {name}", size) for name, size in (steps or {}).items()}
    for name, size in sizes.items():
        if name not in chosen:
            raise MinerError(f"There is a step for {name!r}, which is not among {quoted(chosen, 12)}.")
        if not 1 / LARGEST <= size <= LARGEST:
            raise MinerError(f"The step of {name} must be above 0, from {1 / LARGEST:g} to {LARGEST:g}.")
    if _holds_ms(chosen) and data.classes is None and target is None:
        chosen.remove("growth_rate")
    return tuple(_resolve(data, name, target, sizes.get(name)) for name in chosen)


def _resolve(data: Dataset, name: str, target: str | None, step: Fraction | None) -> Measure:
    prefix, colon, column = name.partition(":")
    if colon and prefix in VALUED:
        units, unit = _units(data, name, VALUED[prefix], column)
        return Measure(name, VALUED[prefix], unit / 2 if prefix == "mean" else unit, step, units)
    if name not in PLAIN:
        raise unknown("measure", name, [*PLAIN, *(f"{prefix}:COLUMN" for prefix in VALUED)])
    factor = Fraction(len(data) if name == "all_lift" else 1)
    if name == "growth_rate":
        factor = _class_odds(data, target)
    return Measure(name, PLAIN[name], factor, step, np.zeros(len(data.items), dtype=object))


def row_kinds(data: Dataset, target: str | None) -> np.ndarray:
    """Per row: in the target class, outside it, or with no class. With no target, none has a class."""
    kinds = np.full(len(data), scoring.NO_CLASS, np.int8)
    if target is not None:
        kinds[data.in_class(target)] = scoring.INSIDE
        kinds[(kinds != scoring.INSIDE) & pd.notna(data.classes)] = scoring.OUTSIDE
    return kinds


def _class_odds(data: Dataset, target: str | None) -> Fraction:
    if target is None:
        if data.classes is None:
            fix = "The data has no classes: load it with a class column, make an item the class, or drop it"
        else:
            fix = f"Choose a target from {quoted(data.classes.categories)}"
        raise MinerError(
            f"The growth rate (growth_rate) compares a target class with the other {data.row_noun}. {fix}."
        )
    kinds = row_kinds(data, target)
    inside, outside = int((kinds == scoring.INSIDE).sum()), int((kinds == scoring.OUTSIDE).sum())
    if not inside or not outside:
        raise MinerError(
            f"The growth rate needs {data.row_noun} both inside and outside the class {target!r}, "
            f"but {inside:,} of the {inside + outside:,} with a class are in it."
        )
    return Fraction(outside, inside)


def _units(data: Dataset, name: str, kind: int, column: str) -> tuple[np.ndarray, Fraction]:
    """The column's decimals as whole numbers, and what one of them is worth."""
    if column not in data.values:
        raise unknown("column of item values", column, data.values)
    values = np.array([data.values[column].get(item, math.nan) for item in data.items], float)
    items = np.array(data.items, dtype=object)
    if len(missing := items[~np.isfinite(values)]):
        raise MinerError(
            f"{name} needs a value for every item, but {column!r} has none for {quoted(missing)}. "
            "Add them, or leave those items out."
        )
    if kind in (scoring.SUM, scoring.WEIGHTED_AREA) and len(negative := items[values < 0]):
        raise MinerError(f"{name} needs values of 0 or more, but those of {quoted(negative)} are negative.")
    distinct, position = np.unique(values, return_inverse=True)
    decimals = [Decimal(repr(value)).normalize() for value in distinct.tolist()]
    places = max((-int(value.as_tuple().exponent) for value in decimals), default=0)
    if kind not in (scoring.MIN, scoring.MAX) and (places > 100 or np.abs(values).max(initial=0) > LARGEST):
        raise MinerError(
            f"{name} needs values up to {LARGEST:g}, with at most 100 decimals. Rescale {column!r}."
        )
    units = np.array([int(value.scaleb(places)) for value in decimals], dtype=object)
    return units[position], Fraction(10) ** -places
