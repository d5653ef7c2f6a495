"""The minimal-generator lattice as a diagram. It is laid out in pixels, so that its text keeps its size."""

from collections import Counter
from collections.abc import Mapping
from html import escape
from typing import NamedTuple

import numpy as np
import plotly.graph_objects as go

from miner.lattice.prince import Lattice
from miner.model.dataset import Dataset
from miner.model.words import NOTHING, counted, in_words, percent
from miner.plots.box_labels import FONT, FONT_PIXELS, ITEM_PIXELS, label_lines, shortened, text_pixels
from miner.plots.layers import LEAST_GAP, Boxes, label_spots, ordered_layers, placed, routes
from miner.plots.style import BLUE, FAINT, GREY, ORANGE, figure, plain
from miner.rules.focus import Star

COLUMN_PIXELS = 600  # the diagram's width when a class's details stand beside it on a laptop
NARROWEST_BOX, WIDEST_BOX = 40, 270  # even a box of one letter must be easy to click
LINE_PIXELS = 1.3 * FONT_PIXELS  # plotly's line height
PADDING = 10  # within a box, both sides together
MOST_LABELLED_EDGES = 30  # with more, only the chosen class's are labelled; the rest show on hover
MOST_NAMED_GENERATORS = 3
# Light boxes with dark text read the same on a light and a dark page.
PLAIN_BOX, NEIGHBOUR_BOX, CHOSEN_BOX, INK = "#EEF1F5", "#BFE0F5", "#FFD780", "#1B2330"


class Diagram(NamedTuple):
    labels: list[list[str]]  # per box, its lines of plain text; the last is its count
    boxes: Boxes
    edges: np.ndarray  # a line (lower box, upper box) for each
    paths: list[np.ndarray]


def diagram(lattice: Lattice, shown: np.ndarray, stars: Mapping[int, Star], width: int) -> Diagram:
    """Where the boxes and edges go. The parameters are those of `lattice_plot`."""
    edges = _steps(lattice, shown)
    layers = ordered_layers(len(shown), edges)
    room = np.zeros(len(shown))
    for members in layers:
        room[members] = min(width / len(members) - LEAST_GAP, WIDEST_BOX) - PADDING
    names = _item_names(lattice)
    labels = shortened(
        [
            _label(lattice, position, names, stars.get(position), pixels)
            for position, pixels in zip(shown.tolist(), room, strict=True)
        ]
    )
    for lines, position in zip(labels, shown.tolist(), strict=True):
        lines.append(f"{'★ ' * (position in stars)}{lattice.structure.classes.counts[position]:,}")
    sizes = [(max(map(text_pixels, lines)) + PADDING, len(lines) * LINE_PIXELS + PADDING) for lines in labels]
    boxes = placed(layers, edges, np.maximum(sizes, (NARROWEST_BOX, 0)), width)
    return Diagram(labels, boxes, edges, routes(boxes, edges, width))


def _steps(lattice: Lattice, shown: np.ndarray) -> np.ndarray:
    """The pairs of boxes of which the upper has all the lower's items, with no box in between."""
    closed = [set(lattice.structure.classes.closed[position].tolist()) for position in shown]
    below = np.array([[lower < upper for upper in closed] for lower in closed])
    return np.argwhere(below & ~(below @ below))


def _item_names(lattice: Lattice) -> list[str]:
    """Each item's label, with its name too where several items share that label."""
    data = lattice.data
    uses = Counter(map(data.label, data.items))
    return [data.label(item) + f" ({item})" * (uses[data.label(item)] > 1) for item in data.items]


def _label(lattice: Lattice, position: int, names: list[str], star: Star | None, room: float) -> list[str]:
    """A finding's items; or else the class's generators, or the first of them if they are long."""

    def joined(items: list[int], end: str = "") -> list[str]:
        words = [names[item] for item in items] or [f"{NOTHING} all {lattice.data.row_noun}"]
        return [*(f"{word} +" for word in words[:-1]), words[-1] + end]

    if star:
        return label_lines(joined([int(lattice.data.numbers([item])[0]) for item in star.items]), room)
    members = lattice.structure.classes.members[position]
    generators = [lattice.structure.generators[member].tolist() for member in members[:MOST_NAMED_GENERATORS]]
    each = [" ".join(joined(items)) for items in generators]
    if 1 < len(members) <= MOST_NAMED_GENERATORS and max(map(text_pixels, each)) < ITEM_PIXELS:
        return label_lines([*(f"{text} |" for text in each[:-1]), each[-1]], room)
    return label_lines(joined(generators[0], " |…" * (len(members) > 1)), room)


def lattice_plot(
    lattice: Lattice,
    shown: np.ndarray,
    chosen: int | None = None,
    stars: Mapping[int, Star] | None = None,
    width: int = COLUMN_PIXELS,
) -> go.Figure:
    """Some classes of the `lattice` as boxes. A box's `customdata` is its class's position.

    shown: the ascending positions of the classes. An edge that skips a class is dashed.
    chosen: the position of a class to light up, with its edges.
    stars: the findings, by the position of their class.
    width: the least width, in pixels, that the figure will be given.
    """
    stars = stars or {}
    drawn = diagram(lattice, shown, stars, width)
    pairs = shown[drawn.edges]
    lit = (pairs == chosen).any(axis=1)
    direct = np.array([lower in lattice.structure.predecessors[upper] for lower, upper in pairs], bool)
    lines = [
        _lines(drawn, (lit == is_lit) & (direct == is_direct), is_lit, is_direct)
        for is_lit in (False, True)
        for is_direct in (False, True)
    ]
    counts = lattice.structure.classes.counts[pairs]
    shares = [percent(upper / lower) for lower, upper in counts]
    middles = np.array([path[-2:].mean(axis=0) for path in drawn.paths]).reshape(-1, 2)
    hovers = go.Scatter(
        x=middles[:, 0],
        y=middles[:, 1],
        mode="markers",
        marker={"opacity": 0},
        hovertext=[
            f"{upper:,} of {counted(lower, lattice.data.row_noun)}: {share}"
            for (lower, upper), share in zip(counts, shares, strict=True)
        ],
        hoverinfo="text",
    )
    fills = np.full(len(shown), PLAIN_BOX)
    fills[drawn.edges[lit].ravel()] = NEIGHBOUR_BOX
    fills[shown == chosen] = CHOSEN_BOX
    top = (drawn.boxes.y + drawn.boxes.height / 2).max()
    return figure(
        [*lines, hovers, _boxes(lattice, shown, drawn, fills, np.isin(shown, list(stars)))],
        int(top + 2 * PADDING),
        xaxis={"visible": False, "range": [0, width], "fixedrange": True},
        yaxis={"visible": False, "range": [-PADDING, top + PADDING], "fixedrange": True},
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        annotations=_edge_labels(drawn, shares, lit),
        barmode="overlay",
        showlegend=False,
    )


def how_to_read(data: Dataset, starred: bool, star: str = "a leading finding") -> str:
    """What a diagram of this `data` shows. If it is `starred`, that includes what a `star` marks."""
    boxes = f"Each box is a class: the {data.row_noun} with its items."
    lines = "A line up adds items, and says what share is left."
    return f"{boxes} {lines}" + (f" ★ marks {star}." if starred else "")


def _lines(drawn: Diagram, which: np.ndarray, lit: bool, direct: bool) -> go.Scatter:
    gap = np.full((1, 2), np.nan)
    points = np.concatenate([gap, *(np.vstack([drawn.paths[edge], gap]) for edge in np.flatnonzero(which))])
    style = {
        "color": BLUE if lit else FAINT,
        "width": 2 if lit else 1.2,
        "dash": "solid" if direct else "4px,3px",
    }
    return go.Scatter(
        x=points[:, 0],
        y=points[:, 1],
        mode="lines",
        line=style,
        name="joins" if direct else "skips",
        hoverinfo="skip",
    )


def _edge_labels(drawn: Diagram, shares: list[str], lit: np.ndarray) -> list[dict]:
    sizes = np.array([(text_pixels(share), LINE_PIXELS) for share in shares])
    wanted = np.argsort(~lit, kind="stable") if len(lit) <= MOST_LABELLED_EDGES else np.flatnonzero(lit)
    spots = label_spots(drawn.boxes, drawn.edges, drawn.paths, sizes, wanted[:MOST_LABELLED_EDGES])
    return [
        {
            "x": x,
            "y": y,
            "text": shares[edge],
            "showarrow": False,
            "bgcolor": NEIGHBOUR_BOX if lit[edge] else PLAIN_BOX,
            "font": {"size": FONT_PIXELS - 1, "color": INK, "family": FONT},
            "borderpad": 0,
        }
        for edge, (x, y) in spots.items()
    ]


def _boxes(
    lattice: Lattice, shown: np.ndarray, drawn: Diagram, fills: np.ndarray, starred: np.ndarray
) -> go.Bar:
    data, boxes = lattice.data, drawn.boxes
    classes = lattice.classes.take(shown).to_frame(in_words(data, 20))
    hovers = [
        f"<b>{counted(count, data.row_noun)}</b><br>"
        f"Picked out by: {plain(' | '.join(generators[:8]), 60, 4)}<br>"
        f"All have: {plain(closed, 60, 6)}"
        for closed, generators, count in classes[["itemsets", "generators", "count"]].itertuples(index=False)
    ]
    texts = [
        "".join(f"{escape(line, quote=False)}<br>" for line in lines) + f"<b>{count}</b>"
        for *lines, count in drawn.labels
    ]
    return go.Bar(
        x=boxes.x,
        y=boxes.height,
        base=boxes.y - boxes.height / 2,
        width=boxes.width,
        customdata=shown.tolist(),
        text=texts,
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        textfont={"color": INK, "size": FONT_PIXELS, "family": FONT},
        hovertext=hovers,
        hoverinfo="text",
        marker={
            "color": fills,
            "cornerradius": 5,
            "line": {"color": np.where(starred, ORANGE, GREY), "width": 1 + 1.5 * starred},
        },
        selected={"textfont": {"color": INK}},
        unselected={"marker": {"opacity": 1}, "textfont": {"color": INK}},
        zorder=2,
    )
