"""Why an itemset is, or is not, among the skypatterns."""

from dataclasses import dataclass, replace

import numpy as np

from miner.engine.checks import Names
from miner.engine.errors import MinerError
from miner.engine.itemsets import Itemsets
from miner.model.words import counted, listing, singular
from miner.sky.measures import row_kinds
from miner.sky.scoring import INSIDE, OUTSIDE, is_neutral
from miner.sky.skyline import Skyline
from miner.sky.tallies import scoring_for, tally_of


@dataclass(frozen=True)
class Verdict:
    reason: str
    itemset: Skyline  # the itemset with its measures, or empty where it has none
    rivals: Skyline  # the skypatterns that dominate it


def why_not(sky: Skyline, items: Names) -> Verdict:
    """The itemset's measures, and the constraint that it fails or the skypatterns that dominate it.

    sky: the result to ask about.
    items: the names of the itemset's items.
    """
    data, numbers = sky.data, sky.data.numbers(items)
    if not len(numbers):
        raise MinerError("Name at least one item.")
    names = [data.items[item] for item in numbers]
    rows, nothing = data.holds(names), sky.head(0)
    if not rows.any():
        return Verdict(f"No {singular(data.row_noun)} holds all of these items.", nothing, nothing)
    kinds = row_kinds(data, sky.target)[rows]
    together = replace(
        sky,
        patterns=Itemsets.concatenate([Itemsets.from_lists([numbers]), sky.patterns]),
        counts=np.append(rows.sum(), sky.counts),
        inside=np.append((kinds == INSIDE).sum(), sky.inside),
        outside=np.append((kinds == OUTSIDE).sum(), sky.outside),
    )
    itemset = together.head(1)
    if failure := _failed_constraint(sky, names, int(rows.sum())):
        unmeasurable = len(names) < 2 and any(measure.name == "all_lift" for measure in sky.measures)
        return Verdict(failure, nothing if unmeasurable else itemset, nothing)

    own, others = np.split(together.standings(), [1])
    rivals = sky.take(np.flatnonzero((others >= own).all(axis=1) & (others > own).any(axis=1)))
    better = f"{counted(len(rivals), 'skypatterns')} at least as good on every measure, and better on one"
    if len(rivals) >= sky.depth:
        reason = f"It is beaten: there {'is' if len(rivals) == 1 else 'are'} {better}.{_about_steps(sky)}"
    elif (sky.patterns.named(data.items) == frozenset(names)).any():
        reason = "It is here: it is one of the skypatterns."
    elif companions := _companions(sky, numbers, rows):
        reason = (
            f"Every {singular(data.row_noun)} with these items also has {listing(data, companions)}, "
            "so only the longer pattern is considered."
        )
    else:
        reason = "The search was stopped before it reached this pattern."
    return Verdict(reason, itemset, rivals)


def _about_steps(sky: Skyline) -> str:
    """Without this, a rival whose exact value is a little lower would seem wrongly called as good."""
    steps = [
        f"{measure.name} in steps of {float(measure.step):g}" for measure in sky.measures if measure.step
    ]
    if not steps:
        return ""
    return f" Measures are compared in steps, so values within one step count as equal: {', '.join(steps)}."


def _failed_constraint(sky: Skyline, names: list[str], count: int) -> str | None:
    data, limits = sky.data, sky.constraints
    held, items = data.mask(names), np.array(data.items, dtype=object)
    if len(forbidden := items[held & limits.forbid]):
        return f"It holds {listing(data, list(forbidden))}, which is forbidden."
    if len(lacking := items[~held & limits.include]):
        return f"It lacks {listing(data, list(lacking))}, which every pattern must include."
    for members in limits.include_any:
        if not (held & members).any():
            return f"It needs at least one of these, and has none: {listing(data, list(items[members]), 4)}."
    if len(names) < limits.min_length:
        return f"It is too short: a pattern needs at least {limits.min_length} items."
    if count < limits.min_support:
        return f"It is in {counted(count, data.row_noun)}, and the least support is {limits.min_support:,}."
    return None


def _companions(sky: Skyline, numbers: np.ndarray, rows: np.ndarray) -> list[str]:
    """The items that keep the itemset from being M′-closed."""
    data = sky.data
    rules = scoring_for(data, sky.measures, sky.constraints)
    tally = tally_of(rules, numbers)
    closure = np.flatnonzero(data.columns.count(rows) == rows.sum())
    return [
        data.items[item] for item in np.setdiff1d(closure, numbers) if is_neutral.py_func(rules, tally, item)
    ]
