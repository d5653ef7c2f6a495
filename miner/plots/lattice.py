"""The minimal-generator lattice as a diagram."""

from collections.abc import Collection

import numpy as np
import plotly.graph_objects as go

from miner.engine.control import Control
from miner.engine.itemsets import Itemsets
from miner.lattice.prince import Lattice
from miner.model.covers import closures
from miner.model.words import counted, in_words, percent
from miner.plots.layers import layered
from miner.plots.style import BLUE, FAINT, GREY, ORANGE, figure, plain
from miner.sky.skyline import Skyline

MOST_LABELLED_EDGES = 24  # with more, only the chosen class's are labelled; the rest show on hover
BOX = 0.62  # lines
TEXT_PIXELS = 17  # per line of a label
LETTERS = 150  # that fit across the diagram
# Light boxes with dark text read the same on a light and a dark page.
PLAIN_BOX, NEIGHBOUR_BOX, CHOSEN_BOX, INK = "#EEF1F5", "#BFE0F5", "#FFD780", "#1B2330"


def sky_classes(lattice: Lattice, sky: Skyline) -> set[frozenset[str]]:
    """The closed itemsets of the classes that hold a skypattern. The lattice may be of fewer items."""
    data, known = lattice.data, set(lattice.data.items)
    patterns = sky.take(np.flatnonzero(sky.counts >= lattice.min_support)).patterns.named(sky.data.items)
    numbered = Itemsets.from_lists(data.numbers(pattern) for pattern in patterns if pattern <= known)
    return set(closures(data, numbered, Control()).named(data.items))


def lattice_plot(
    lattice: Lattice, shown: np.ndarray, chosen: int | None = None, starred: Collection[frozenset[str]] = ()
) -> go.Figure:
    """The classes at these ascending positions. A box's `customdata` is its class's position."""
    data, classes = lattice.data, lattice.classes.take(shown)
    words, closed = classes.to_frame(in_words(data, 20)), classes.to_frame()["itemsets"]
    counts = words["count"].to_numpy()
    pairs = [(lower, upper) for upper in shown for lower in np.intersect1d(lattice.below(upper), shown)]
    edges = np.searchsorted(shown, np.array(pairs, int).reshape(-1, 2))
    x, y, width = layered(len(shown), edges)
    lit = (shown[edges] == chosen).any(axis=1)

    labels, hovers = [], []
    for generators, itemset, count, items, room in zip(
        words["generators"], words["itemsets"], counts, closed, width, strict=True
    ):
        star = "★ " if items in starred else ""
        labels.append(f"{_label(generators, int(LETTERS * room))}<br><b>{star}{count:,}</b>")
        hovers.append(
            f"<b>{counted(count, data.row_noun)}</b>{' ★ holds a skypattern' if star else ''}<br>"
            f"{counted(len(generators), 'generators')}: {plain(' | '.join(generators[:8]), 60, 4)}<br>"
            f"Closed itemset: {plain(itemset, 60, 6)}"
        )
    fills = np.full(len(shown), PLAIN_BOX)
    fills[edges[lit].ravel()] = NEIGHBOUR_BOX
    fills[shown == chosen] = CHOSEN_BOX
    stars = closed.map(starred.__contains__).to_numpy(bool)
    boxes = go.Bar(
        x=x,
        y=np.full(len(shown), BOX),
        base=y - BOX / 2,
        width=width,
        customdata=shown.tolist(),
        text=labels,
        textposition="inside",
        insidetextanchor="middle",
        textangle=0,
        textfont={"color": INK, "size": 12},
        hovertext=hovers,
        hoverinfo="text",
        marker={
            "color": fills,
            "cornerradius": 6,
            "line": {"color": np.where(stars, ORANGE, GREY), "width": 1 + 2 * stars},
        },
        selected={"textfont": {"color": INK}},
        unselected={"marker": {"opacity": 1}, "textfont": {"color": INK}},
        zorder=2,
    )

    def lines(part: np.ndarray, colour: str, width: float) -> go.Scatter:
        gaps = np.full(len(part), np.nan)
        across = np.column_stack([x[part], gaps]).ravel()
        up = np.column_stack([y[part] + [BOX / 2, -BOX / 2], gaps]).ravel()
        return go.Scatter(
            x=across, y=up, mode="lines", line={"color": colour, "width": width}, hoverinfo="skip"
        )

    confidence = np.array([percent(counts[upper] / counts[lower]) for lower, upper in edges], str)
    written = (lit & (lit.sum() <= MOST_LABELLED_EDGES)) | (len(edges) <= MOST_LABELLED_EDGES)
    (spot_x, spot_y), written = _label_spots(x, y, width, edges, written)
    marks = go.Scatter(
        x=spot_x,
        y=spot_y,
        mode="markers",
        marker={"opacity": 0},
        hovertext=[f"Confidence {text}" for text in confidence],
        hoverinfo="text",
    )
    notes = [
        {
            "x": across,
            "y": up,
            "text": text,
            "showarrow": False,
            "bgcolor": PLAIN_BOX,
            "font": {"size": 10, "color": INK},
            "borderpad": 0,
        }
        for across, up, text in zip(spot_x[written], spot_y[written], confidence[written], strict=True)
    ]

    return figure(
        [lines(edges[~lit], FAINT, 1), lines(edges[lit], BLUE, 2), marks, boxes],
        int(TEXT_PIXELS * max(3, *(label.count("<br>") + 1 for label in labels)) / BOX * (y.max() + 0.8))
        + 16,
        xaxis={"visible": False, "range": [-0.5, 0.5]},
        yaxis={"visible": False, "range": [-0.4, y.max() + 0.4]},
        margin={"l": 0, "r": 0, "t": 8, "b": 8},
        annotations=notes,
        barmode="overlay",
        showlegend=False,
    )


def _label(generators: list[str], letters: int) -> str:
    """Every generator if each fits a line; else the first, an item a line."""
    letters = letters * 4 // 5 if generators[0].isupper() else letters  # capitals are wider
    if len(text := " | ".join(generators[:9])) <= letters and len(generators) <= 9:
        return plain(text)
    if 1 < len(generators) <= 3 and max(map(len, generators)) <= letters:
        return " |<br>".join(map(plain, generators))
    items, others = generators[0].split(" + "), " | …" * (len(generators) > 1)
    if len(items) == 1 and " " in items[0]:
        return plain(items[0], letters, 3) + others
    if len(items) > 3:
        items[2:] = ["…"]
    return " +<br>".join(plain(item, letters + 4, 1) for item in items) + others


def _label_spots(
    x: np.ndarray, y: np.ndarray, width: np.ndarray, edges: np.ndarray, wanted: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """For each edge, the point nearest its middle that neither a box nor an earlier label covers.

    Also which of the wanted labels found such a point; the others are left to the hover.
    """
    shares = np.array(sorted(np.linspace(0.05, 0.95, 37), key=lambda share: abs(share - 0.5)))
    taken = [
        (across, up, room / 2 + 0.02, BOX / 2 + 0.08) for across, up, room in zip(x, y, width, strict=True)
    ]
    spots, written = np.zeros((2, len(edges))), wanted.copy()
    for edge, (lower, upper) in enumerate(edges):
        across = x[lower] + shares * (x[upper] - x[lower])
        up = y[lower] + BOX / 2 + shares * (y[upper] - y[lower] - BOX)
        centre_x, centre_y, wide, high = np.array(taken).T[:, :, None]
        covered = ((abs(across - centre_x) < wide) & (abs(up - centre_y) < high)).any(axis=0)
        best = covered.argmin()
        written[edge] &= not covered[best]
        spots[:, edge] = across[best], up[best]
        if written[edge]:
            taken.append((across[best], up[best], 0.04, 0.18))
    return spots, written
