"""Pareto dominance among finished results. Larger is better in every column."""

import numpy as np

from miner.compiled import kernel


def undominated(points: np.ndarray, depth: int = 1) -> np.ndarray:
    """A flag per point, set where fewer than `depth` points dominate it. Ties are all kept.

    >>> undominated(np.array([[1, 2], [2, 1], [1, 1], [1, 2]])).tolist()
    [True, True, False, True]
    """
    order = np.lexsort(points.T)[::-1]
    kept = np.empty(len(points), bool)
    kept[order] = _sweep(np.ascontiguousarray(points[order], dtype=np.float64), depth)
    return kept


@kernel
def _sweep(points: np.ndarray, depth: int) -> np.ndarray:
    """In descending order a point's dominators all precede it, and its ties are next to it."""
    count, width = points.shape
    kept = np.zeros(count, np.bool_)
    members = np.empty(count, np.int64)
    ties = np.empty(count, np.int64)
    size = 0
    for point in range(count):
        same = point > 0
        for column in range(width):
            same = same and points[point, column] == points[point - 1, column]
        if same:
            kept[point] = kept[point - 1]
            if kept[point]:
                ties[size - 1] += 1
            continue
        dominators = 0
        for member in range(size - 1, -1, -1):
            column = 0
            while column < width and points[members[member], column] >= points[point, column]:
                column += 1
            if column == width:
                dominators += ties[member]
                if dominators >= depth:
                    break
        if dominators < depth:
            kept[point] = True
            members[size] = point
            ties[size] = 1
            size += 1
    return kept
