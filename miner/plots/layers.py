"""A layered layout for a small part of the lattice, in pixels. No edge passes behind a box."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

SWEEPS = 8
LEAST_GAP, WIDEST_GAP = 12, 70  # between the boxes of a line
LAYER_GAP = (44, 90)  # between layers: the least has room for a label, and a low diagram gets more
USUAL_HEIGHT = 500  # what a laptop shows of a diagram without scrolling
FOLD_GAP = 28  # between the lines of a layer that is too wide for one


class Boxes(NamedTuple):
    """Each box's centre and size, with y upward."""

    x: np.ndarray
    y: np.ndarray
    width: np.ndarray
    height: np.ndarray


def ordered_layers(nodes: int, edges: np.ndarray) -> list[np.ndarray]:
    """The nodes of each layer from the bottom up, in an order with few crossings.

    nodes: how many there are.
    edges: a line (lower, upper) for each, with lower < upper.
    """
    layer = np.zeros(nodes, int)
    for lower, upper in edges[np.argsort(edges[:, 1])]:
        layer[upper] = max(layer[upper], layer[lower] + 1)
    layers = [np.flatnonzero(layer == level) for level in range(layer.max() + 1)]
    linked = np.zeros((nodes, nodes))
    linked[edges[:, 0], edges[:, 1]] = linked[edges[:, 1], edges[:, 0]] = 1
    linked += 0.01 * np.eye(nodes)  # so that a node with no edge stays where it is

    place = np.zeros(nodes)
    for members in layers:
        place[members] = _spread(len(members))
    best = (crossings(place, layer, edges), place.copy())
    for sweep in range(SWEEPS):
        for members in layers[:: -1 if sweep % 2 else 1]:  # move each node to its neighbours' barycentre
            centre = linked[members] @ place / linked[members].sum(axis=1)
            place[members[np.argsort(centre, kind="stable")]] = _spread(len(members))
        best = min(best, (crossings(place, layer, edges), place.copy()), key=lambda scored: scored[0])
    return [members[np.argsort(best[1][members])] for members in layers]


def _spread(count: int) -> np.ndarray:
    return (np.arange(count) + 0.5) / count


def crossings(x: np.ndarray, y: np.ndarray, edges: np.ndarray) -> int:
    """How many pairs of `edges` cross when drawn straight between the nodes at `x` and `y`."""
    start, end = (np.column_stack([x, y])[edges[:, side]] for side in (0, 1))

    def side_of(points: np.ndarray) -> np.ndarray:
        along, towards = (end - start)[:, None], points[None] - start[:, None]
        return along[..., 0] * towards[..., 1] - along[..., 1] * towards[..., 0]

    straddles = side_of(start) * side_of(end) < -1e-12
    return int((straddles & straddles.T).sum() // 2)


def placed(layers: list[np.ndarray], edges: np.ndarray, sizes: np.ndarray, room: float) -> Boxes:
    """Put the boxes of the `layers` on lines `room` wide. Those of a line get the height of its tallest.

    edges: a line (lower, upper) for each.
    sizes: a line (width, height) for each box.
    """
    width, height = sizes.T.astype(float)
    x, y, floor = np.zeros(len(sizes)), np.zeros(len(sizes)), 0.0
    leads_on = np.bincount(edges[:, 0], minlength=len(sizes))
    folded = [_folded(members, width, leads_on, room) for members in layers]
    filled = sum(height[line].max() + FOLD_GAP for lines in folded for line in lines) - FOLD_GAP * len(layers)
    layer_gap = np.clip((USUAL_HEIGHT - filled) / max(1, len(layers) - 1), *LAYER_GAP)
    for lines in folded:
        for line in lines:
            gap = min(WIDEST_GAP, (room - width[line].sum()) / len(line))
            ends = np.cumsum(width[line] + gap)
            x[line] = (room - ends[-1]) / 2 + ends - (width[line] + gap) / 2
            height[line] = height[line].max()
            y[line] = floor + height[line] / 2
            floor += height[line[0]] + FOLD_GAP
        floor += layer_gap - FOLD_GAP
    return Boxes(x, y, width, height)


def _folded(members: np.ndarray, width: np.ndarray, leads_on: np.ndarray, room: float) -> list[np.ndarray]:
    """The fewest even lines that hold a layer. Boxes with most edges upward go on top, in the open."""
    upward = np.argsort(leads_on[members], kind="stable")
    needed = width[members[upward]] + LEAST_GAP
    middles = (np.cumsum(needed) - needed / 2) / needed.sum()
    for count in range(1, len(members) + 1):
        line_of = (middles * count).astype(int)
        if np.bincount(line_of, needed).max() <= room:
            break
    return [members[np.sort(upward[line_of == line])] for line in np.unique(line_of)]


def routes(boxes: Boxes, edges: np.ndarray, room: float) -> list[np.ndarray]:
    """For each of the `edges`, its corners from the lower box's top to the upper's bottom.

    On its way, an edge goes through the gaps between the `boxes`, on lines that are `room` wide.
    """
    paths = [[(boxes.x[end], boxes.y[end]) for end in edge] for edge in edges]
    for level in np.unique(boxes.y):
        half = boxes.height[boxes.y == level][0] / 2
        for edge, across in _lanes(boxes, edges, level, room):
            paths[edge][-1:-1] = [(across, level - half), (across, level + half)]
    corners = [np.array(path) for path in paths]
    for end, neighbour, side in ((0, 1, 1), (-1, -2, -1)):
        heading = np.array([path[neighbour][0] for path in paths])
        for box in np.unique(edges[:, end]):
            # Edges leave a box side by side, in the order of where they are heading.
            own = np.flatnonzero(edges[:, end] == box)
            ports = boxes.x[box] + 0.8 * boxes.width[box] * (_spread(len(own)) - 0.5)
            for edge, port in zip(own[np.argsort(heading[own], kind="stable")], ports, strict=True):
                corners[edge][end] = port, boxes.y[box] + side * boxes.height[box] / 2
    return corners


def _lanes(boxes: Boxes, edges: np.ndarray, level: float, room: float) -> Iterator[tuple[int, float]]:
    """Each edge that passes the line of boxes at this height, and where."""
    line = np.flatnonzero(boxes.y == level)
    sides = np.sort(np.concatenate([boxes.x[line] + side * boxes.width[line] / 2 for side in (-1, 1)]))
    gaps = np.concatenate([[max(0, sides[0] - WIDEST_GAP)], sides, [min(room, sides[-1] + WIDEST_GAP)]])
    gaps = gaps.reshape(-1, 2)
    passing = np.flatnonzero((boxes.y[edges[:, 0]] < level) & (level < boxes.y[edges[:, 1]]))
    straight = np.array([np.interp(level, boxes.y[edge], boxes.x[edge]) for edge in edges[passing]])
    nearest = np.abs(straight[:, None] - gaps.mean(axis=1)).argmin(axis=1)
    for gap in np.unique(nearest):
        sharing = passing[nearest == gap][np.argsort(straight[nearest == gap], kind="stable")]
        left, right = gaps[gap]
        yield from zip(sharing.tolist(), np.linspace(left, right, len(sharing) + 2)[1:-1], strict=True)


def label_spots(
    boxes: Boxes, edges: np.ndarray, paths: list[np.ndarray], sizes: np.ndarray, wanted: np.ndarray
) -> dict[int, np.ndarray]:
    """Where on its path each of the `wanted` edges can carry a label that belongs to nothing else.

    The label is clear of every box and label, is nearer to a box of its own edge than to any other, and
    no other wanted edge runs through it. An edge with no such spot is left out.

    boxes, edges, paths: as `routes` takes and gives them.
    sizes: a line (width, height) for each edge's label.
    wanted: the positions of the edges to label, the most important first.
    """
    centres, halves = np.column_stack([boxes.x, boxes.y]), np.column_stack([boxes.width, boxes.height]) / 2
    trails = {edge: _along(list(pairwise(paths[edge]))) for edge in wanted.tolist()}
    spots: dict[int, np.ndarray] = {}
    for edge in trails:
        path, half = paths[edge], sizes[edge] / 2
        points = _along([(path[-2], path[-1]), (path[0], path[1])])
        to_boxes = _distances(points, np.zeros(2), centres, halves)
        own = to_boxes[:, edges[edge]].min(axis=1)
        foreign = np.delete(to_boxes, edges[edge], axis=1).min(axis=1, initial=np.inf)
        rivals = np.concatenate([np.zeros((0, 2)), *(trails[other] for other in trails if other != edge)])
        labels = np.array(list(spots.values())).reshape(-1, 2)
        clearance = np.minimum(
            _distances(points, half, rivals, np.zeros(2)).min(axis=1, initial=np.inf),
            _distances(points, half, labels, sizes[list(spots)] / 2).min(axis=1, initial=np.inf),
        )
        off_boxes = _distances(points, half, centres, halves).min(axis=1) > 0
        fits = off_boxes & (foreign > own + LEAST_GAP / 2) & (clearance > LEAST_GAP / 4)
        if fits.any():  # of those, the one in the most open space
            spots[edge] = points[np.argmax(fits * (np.minimum(clearance, LEAST_GAP) + own))]
    return spots


def _along(segments: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """Points along the segments, about two pixels apart."""
    return np.concatenate([np.linspace(a, b, 2 + int(np.hypot(*(b - a)) / 2)) for a, b in segments])


def _distances(points: np.ndarray, half: np.ndarray, others: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """[point, other]: the space between rectangles, given their centres and half sizes. 0 if they touch."""
    apart = np.maximum(0, np.abs(points[:, None] - others[None]) - half - halves)
    return np.hypot(apart[..., 0], apart[..., 1])
