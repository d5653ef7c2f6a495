"""A layered layout with few crossings, for a small part of the lattice."""

import numpy as np

SWEEPS = 8
PER_LINE = 8  # a wider layer is folded onto several lines, so that its labels keep their size


def layered(nodes: int, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each node's x, in box widths, and its y, in lines. An edge is (lower, upper), with lower < upper."""
    layer = np.zeros(nodes, int)
    for lower, upper in edges[np.argsort(edges[:, 1])]:
        layer[upper] = max(layer[upper], layer[lower] + 1)
    layers = [np.flatnonzero(layer == level) for level in range(layer.max() + 1)]
    linked = np.zeros((nodes, nodes))
    linked[edges[:, 0], edges[:, 1]] = linked[edges[:, 1], edges[:, 0]] = 1

    def spread(members: np.ndarray) -> np.ndarray:
        return (np.arange(len(members)) + 0.5) / len(members)

    place = np.zeros(nodes)
    for members in layers:
        place[members] = spread(members)
    best = (crossings(place, layer, edges), place.copy())
    for sweep in range(SWEEPS):
        for members in layers[:: -1 if sweep % 2 else 1]:  # move each node to its neighbours' barycentre
            centre = (linked[members] @ place + 0.01 * place[members]) / (linked[members].sum(axis=1) + 0.01)
            place[members[np.argsort(centre, kind="stable")]] = spread(members)
        best = min(best, (crossings(place, layer, edges), place.copy()), key=lambda scored: scored[0])

    place, y, floor = best[1], np.zeros(nodes), 0.0
    for members in layers:
        lines = -(-len(members) // PER_LINE)
        y[members[np.argsort(place[members])]] = floor + 0.75 * (np.arange(len(members)) % lines)
        floor += 0.75 * (lines - 1) + 1.25
    return (place - 0.5) * min(PER_LINE, max(4, *map(len, layers))), y


def crossings(x: np.ndarray, y: np.ndarray, edges: np.ndarray) -> int:
    """How many pairs of edges cross when drawn straight."""
    start, end = (np.column_stack([x, y])[edges[:, side]] for side in (0, 1))

    def side_of(points: np.ndarray) -> np.ndarray:
        along, towards = (end - start)[:, None], points[None] - start[:, None]
        return along[..., 0] * towards[..., 1] - along[..., 1] * towards[..., 0]

    straddles = side_of(start) * side_of(end) < -1e-12
    return int((straddles & straddles.T).sum() // 2)
