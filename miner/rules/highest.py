"""The highest few of millions of rules on one measure, without holding every rule's statistics."""

from dataclasses import replace
from threading import Event
from typing import Literal

import numpy as np

from miner.engine.control import Control, Halted, Progress
from miner.model.covers import supports
from miner.model.results import BATCH
from miner.model.rules import Rules
from miner.model.statistics import lift

Measure = Literal["lift", "confidence", "count"]


def highest(
    rules: Rules, measure: Measure, most: int, *, progress: Progress | None = None, stop: Event | None = None
) -> Rules:
    """The `rules` that are highest on a `measure`, highest first, and up to `most` of them.

    Ties go to the higher count, then the higher confidence, then the earlier rule. It is not for class rules.

    progress, stop: as for `prince`. Stop gives the highest of the rules seen by then, marked incomplete.
    """
    kept = [np.zeros((0, 4))]  # a line per rule: its measure, count, confidence and position
    floors = [0.0]  # values of the measure that `most` rules are known to reach

    def sift(_: None, start: int, stop: int) -> tuple[int, None, int]:
        positions = np.arange(start, min(start + BATCH, stop))
        batch = rules.take(positions)
        both, left = batch.counts, batch.antecedent_counts
        # A consequent's support is the costly part of a lift. It is at least the rule's own count.
        ceilings = {"lift": lift(both, left, both, len(rules.data)), "confidence": both / left, "count": both}
        hopeful = np.flatnonzero(ceilings[measure] >= max(floors))
        values, both, left = ceilings[measure][hopeful], both[hopeful], left[hopeful]
        if measure == "lift":
            values = lift(both, left, supports(rules.data, batch.take(hopeful).consequents), len(rules.data))
        best = _first(np.column_stack([values, both, both / left, positions[hopeful]]), most)
        kept.append(best)
        if len(best) == most:
            floors.append(best[-1, 0])
        return start + len(positions), None, 0

    try:
        Control(progress=progress, stop=stop).in_slices(len(rules), lambda: None, sift)
    except Halted:
        rules = replace(rules, complete=False)
    return rules.take(_first(np.concatenate(kept), most)[:, -1].astype(np.int64))


def _first(lines: np.ndarray, most: int) -> np.ndarray:
    if len(lines) > most:  # sorting is slow, so drop those below the last place first
        lines = lines[lines[:, 0] >= np.partition(lines[:, 0], -most)[-most]]
    values, counts, confidences, positions = lines.T
    return lines[np.lexsort((positions, -confidences, -counts, -values))[:most]]
