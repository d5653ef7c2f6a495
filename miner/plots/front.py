"""The Pareto front of the skypatterns."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from miner.model.words import number
from miner.plots.style import BLUE, GREY, Scale, figure, log_axis, plain, scale

MOST_POINTS = 5_000
COLOURS = [[0, "#5B4BB5"], [0.5, "#1FA187"], [1, "#F0C419"]]  # visible on white and on black


def telling_first(measures: list[str]) -> list[str]:
    """The measures in the order in which to give them axes: the clearest trade-offs first."""
    order = ["support", "growth_rate", "all_lift", "all_confidence", "mean", "min"]
    kinds = {name: name.partition(":")[0] for name in measures}
    return sorted(measures, key=lambda name: order.index(kinds[name]) if kinds[name] in order else len(order))


def _title(name: str, axis: Scale) -> str:
    return plain(name, 40) + (" (log scale)" if axis.logarithmic else "")


def front_plot(
    names: pd.Series, values: pd.DataFrame, x: str, y: str, colour: str | None = None
) -> go.Figure:
    """A point per pattern.

    names: each pattern in words.
    values: a column per measure, named as it should read.
    x, y, colour: the columns of `values` to show in each way.
    """
    names, values = names.head(MOST_POINTS), values.head(MOST_POINTS)
    across, up = scale(values[x]), scale(values[y])
    marker: dict = {"color": BLUE, "size": 11 if len(values) < 200 else 6, "opacity": 0.85}
    if colour:
        shade = scale(values[colour])
        bar = {"title": {"text": plain(colour, 30), "side": "right"}, "thickness": 12, **shade.ticks}
        marker |= {"color": shade.positions, "colorscale": COLOURS, "colorbar": bar}
    columns = [plain(column) for column in values]
    hover = [
        "<br>".join(
            [
                f"<b>{plain(name, 50, 5)}</b>",
                *(f"{a}: {number(b)}" for a, b in zip(columns, row, strict=True)),
            ]
        )
        for name, row in zip(names, values.to_numpy(float).tolist(), strict=True)
    ]
    trace = go.Scatter(
        x=across.positions, y=up.positions, mode="markers", marker=marker, hovertext=hover, hoverinfo="text"
    )
    return figure(
        [trace],
        380,
        xaxis={"title": _title(x, across), "zeroline": False, **across.ticks},
        yaxis={"title": _title(y, up), "zeroline": False, **up.ticks},
    )


def parallel_plot(values: pd.DataFrame) -> go.Figure:
    """An axis for each column of `values`, and a line per pattern: every measure at once."""
    axes: Mapping[str, Scale] = {name: scale(column) for name, column in values.head(MOST_POINTS).items()}
    dimensions = [
        {"label": plain(name, 30, 1), "values": axis.positions, **axis.ticks} for name, axis in axes.items()
    ]
    line = {"color": next(iter(axes.values())).positions, "colorscale": COLOURS}
    hidden = {"color": "rgba(0,0,0,0)"}  # the ends of an axis would show positions, not values
    trace = go.Parcoords(
        dimensions=dimensions, line=line, rangefont=hidden, tickfont={"size": 12}, labelfont={"size": 13}
    )
    return figure([trace], 380, margin={"l": 70, "r": 70, "t": 56, "b": 20})


def lesson_plot(pairs: pd.DataFrame, best: np.ndarray, labelled: np.ndarray) -> go.Figure:
    """What a skyline is, shown on `pairs` with the columns `itemsets`, `count` and `all_lift`.

    best: a flag per pair, set for the skypatterns.
    labelled: a flag per pair, set for those to name. The area that the middle one dominates is shaded.
    """

    def trace(rows: pd.DataFrame, name: str, **marker: object) -> go.Scatter:
        hover = rows["itemsets"].map(plain)
        return go.Scatter(
            x=rows["count"],
            y=rows["all_lift"],
            mode="markers",
            marker=marker,
            name=name,
            hovertext=hover,
            hoverinfo="text",
        )

    plot = figure(
        [
            trace(pairs[~best], "beaten by some other pattern", color=GREY, size=5, opacity=0.5),
            trace(pairs[best], "skypatterns: nothing beats them on both", color=BLUE, size=11),
        ],
        400,
        xaxis={"title": "More common → (baskets)", **log_axis(pairs["count"])},
        yaxis={"title": "More surprising → (times the usual rate)", **log_axis(pairs["all_lift"])},
    )
    for row in pairs[labelled].itertuples():
        at = {"x": np.log10(row.count), "y": np.log10(row.all_lift)}
        plot.add_annotation(**at, text=plain(row.itemsets, 24), ax=24, ay=-32, arrowcolor=GREY)
    corner = pairs[labelled].iloc[labelled.sum() // 2]
    box = {
        "x0": pairs["count"].min(),
        "x1": corner["count"],
        "y0": pairs["all_lift"].min(),
        "y1": corner["all_lift"],
    }
    return plot.add_shape(type="rect", **box, fillcolor=BLUE, opacity=0.12, line_width=0, layer="below")
