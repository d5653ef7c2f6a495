"""What a candidate pattern must and must not hold."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from miner.engine.checks import Names, Support, as_list, support_rows, whole_number
from miner.engine.errors import MinerError, quoted
from miner.model.dataset import Dataset


@dataclass(frozen=True, eq=False)
class Constraints:
    """Sets of items are held as a flag per item."""

    include: np.ndarray
    include_any: tuple[np.ndarray, ...]
    forbid: np.ndarray
    min_length: int
    min_support: int


def resolve_constraints(
    data: Dataset,
    include: Names,
    include_any: Iterable[Names],
    forbid: Names,
    min_length: int,
    min_support: Support,
) -> Constraints:
    required, forbidden = data.mask(include), data.mask(forbid)
    if (clash := required & forbidden).any():
        names = quoted(data.items[item] for item in np.flatnonzero(clash))
        raise MinerError(f"{names} cannot be both included and forbidden. Take it off one list.")
    sets = []
    for names_of_set in [include_any] if isinstance(include_any, str | int) else include_any or ():
        if isinstance(names_of_set, str | int):
            raise MinerError(
                f"include_any takes a list of lists, one for each set of items: [[{names_of_set!r}, ...]]."
            )
        members = as_list(names_of_set)
        if not members:
            raise MinerError("A pattern cannot hold at least one item of an empty set. Add items to the set.")
        sets.append(data.mask(members))
        if not (sets[-1] & ~forbidden).any():
            raise MinerError(f"A pattern must hold one of {quoted(members)}, but all of them are forbidden.")
    return Constraints(
        required,
        tuple(sets),
        forbidden,
        whole_number("min_length", min_length),
        support_rows(min_support, len(data)),
    )
