"""One side of a comparison against the other: whatever is as common on both lies on the diagonal."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from miner.model.words import percent
from miner.plots.style import BLUE, FAINT, GREY, ORANGE, figure, log_axis, plain

MOST_POINTS = 2_000
NONE_AT = 0.4  # a log axis has no 0, so that is drawn at this multiple of the least share


def difference_plot(lines: pd.DataFrame, title: str, logarithmic: bool) -> go.Figure:
    """A point for each of the `lines`, which have a `name`, the shares `a` and `b`, and `differs`.

    title: what the shares are, for the axes.
    logarithmic: whether the axes are, for shares of which most are small.
    """
    lines = lines.dropna(subset=["a", "b"])
    places = lines[["a", "b"]]
    axis: dict[str, Any] = {"range": [-0.03, 1.03], "tickformat": ".0%", "dtick": 0.25}
    ends = [0.0, 1.0]
    if logarithmic and (places > 0).any(axis=None):
        places, axis = _on_log_axes(places)
        ends = (10 ** np.array(axis["range"])).tolist()
    higher_in_a = lines["a"] > lines["b"]
    kinds: dict[str, tuple[pd.Series, dict]] = {
        "could be chance": (~lines["differs"], {"color": GREY, "size": 5, "opacity": 0.5}),
        "more in A": (lines["differs"] & higher_in_a, {"color": BLUE, "symbol": "triangle-up"}),
        "more in B": (lines["differs"] & ~higher_in_a, {"color": ORANGE, "symbol": "triangle-down"}),
    }
    traces = [
        go.Scatter(
            x=places["b"][chosen],
            y=places["a"][chosen],
            hovertext=[_hover(line) for line in lines[chosen].itertuples()],
            hoverinfo="text",
            mode="markers",
            marker={"size": 10, "opacity": 0.85} | marker,
            name=name,
        )
        for name, (chosen, marker) in kinds.items()
    ]
    diagonal = go.Scatter(
        x=ends,
        y=ends,
        mode="lines",
        line={"color": FAINT, "dash": "dash"},
        showlegend=False,
        hoverinfo="skip",
    )
    axes = {"xaxis": {"title": f"{title} in B", **axis}, "yaxis": {"title": f"{title} in A", **axis}}
    return figure([diagonal, *traces], 300, showlegend=True, **axes)


def _on_log_axes(shares: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Any]]:
    least = shares[shares > 0].min(axis=None)
    places = shares.clip(lower=NONE_AT * least)
    axis = log_axis(places.stack(), percent)
    if (shares == 0).any(axis=None):
        marks = [mark for mark in axis["tickvals"] if mark >= least]
        axis |= {"tickvals": [NONE_AT * least, *marks], "ticktext": ["none", *map(percent, marks)]}
    return places, axis


def _hover(line: Any) -> str:
    return f"<b>{plain(line.name, 50, 4)}</b><br>A: {percent(line.a)}<br>B: {percent(line.b)}"
