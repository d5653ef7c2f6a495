"""A layered layout with few crossings, for a small part of the lattice."""

import numpy as np

SWEEPS = 8
FEWEST_PER_LINE = 4  # a line with fewer nodes is spaced as if it had this many
PER_LINE = 8  # a wider layer is folded onto several lines, so that its labels keep their size


def layered(nodes: int, edges: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each node's x (within ±0.5), y (in lines) and width. An edge is (lower, upper), with lower < upper."""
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

    place, x, y, width, floor = best[1], np.zeros(nodes), np.zeros(nodes), np.zeros(nodes), 0.0
    leads_on = np.bincount(edges[:, 0], minlength=nodes)
    for members in layers:
        # In a folded layer, the nodes with most edges upward take the top line, where those are in the open.
        lines = np.array_split(
            members[np.argsort(leads_on[members], kind="stable")], -(-len(members) // PER_LINE)
        )
        for line in lines:
            line = line[np.argsort(place[line])]
            width[line] = 1 / max(len(line), FEWEST_PER_LINE)
            x[line], y[line] = (spread(line) - 0.5) * len(line) * width[line], floor
            floor += 0.75
        floor += 0.55
    return x, y, 0.92 * np.minimum(width, 1 / (FEWEST_PER_LINE + 1))


def crossings(x: np.ndarray, y: np.ndarray, edges: np.ndarray) -> int:
    """How many pairs of edges cross when drawn straight."""
    start, end = (np.column_stack([x, y])[edges[:, side]] for side in (0, 1))

    def side_of(points: np.ndarray) -> np.ndarray:
        along, towards = (end - start)[:, None], points[None] - start[:, None]
        return along[..., 0] * towards[..., 1] - along[..., 1] * towards[..., 0]

    straddles = side_of(start) * side_of(end) < -1e-12
    return int((straddles & straddles.T).sum() // 2)
