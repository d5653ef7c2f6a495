"""The thresholds at which a classical miner would find the same patterns or rules."""

from fractions import Fraction

import numpy as np

from miner.engine.errors import MinerError
from miner.model.rules import Rules
from miner.sky.skyline import Skyline


def implied_thresholds(sky: Skyline) -> tuple[int, Fraction]:
    """The least support and the least all-confidence among the skypatterns of `sky`."""
    if not len(sky):
        raise MinerError("There are no skypatterns, so they imply no thresholds.")
    commonest = np.maximum.reduceat(sky.data.counts[sky.patterns.items], sky.patterns.offsets[:-1])
    return int(sky.counts.min()), min(map(Fraction, sky.counts.tolist(), commonest.tolist()))


def rule_thresholds(rules: Rules) -> tuple[int, Fraction]:
    """The least support and the least confidence among the `rules`, of which there must be some."""
    counts = rules.counts.tolist()
    return min(counts), min(map(Fraction, counts, rules.antecedent_counts.tolist()))
