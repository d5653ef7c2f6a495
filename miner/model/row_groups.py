"""The four ways in which `Dataset.with_class` makes a group of rows the class "yes"."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from miner.engine.checks import Names, as_list, check_kind, row_flags
from miner.model.row_lists import find_rows
from miner.model.segments import Segment

if TYPE_CHECKING:
    from miner.model.dataset import Dataset


def class_of_item(data: Dataset, item: str) -> Dataset:
    """The group is the rows of `data` that hold the `item`, which is then no longer an item."""
    inside = data.holds([item])
    # Terms below it in the ontology would only give the rule child ⇒ parent.
    below = [term for term in data.items if item in data.ancestors.get(term, ())]
    rest = data.without([item, *below])
    if below:
        rest = rest.with_note(f"Left out the {len(below):,} terms that are kinds or parts of the class.")
    return _classed(rest, data.label(item), inside)


def class_of_list(data: Dataset, names: Names) -> Dataset:
    """The group is the rows of `data` with these `names`."""
    inside, notes = find_rows(data, as_list(names))
    return _classed(data.with_note(*notes), "in the list", inside)


def class_of_segment(data: Dataset, segment: Segment) -> Dataset:
    """The group is the rows of `data` in the `segment`. A row with no value in its column gets no class."""
    check_kind("segment", segment, Segment, "a miner.Segment")
    inside, outside = segment.flags(data), segment.opposite().flags(data)
    rest = segment.without_own_items(data).with_note(*segment.notes(data))
    return _classed(rest, str(segment), inside, known=inside | outside)


def class_of_flags(data: Dataset, flags: object) -> Dataset:
    """The group is the rows of `data` that are true in `flags`."""
    return _classed(data, "in the group", row_flags(flags, len(data)))


def _classed(data: Dataset, name: str, inside: np.ndarray, known: np.ndarray | bool = True) -> Dataset:
    classes = pd.Categorical.from_codes(np.where(known, inside, -1).astype(np.int8), ["no", "yes"])
    return replace(data, classes=classes, class_name=name)
