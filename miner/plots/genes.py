"""Figures of gene expression: where the cut-offs fall, and the genes behind a rule."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from miner.genes.enrichment import symbols_of
from miner.model.dataset import Dataset
from miner.plots.style import BLUE, GREY, ORANGE, figure, plain

MOST_GENES = 60
SIDES = {"over": ORANGE, "under": BLUE}


def cutoff_plot(expression: pd.DataFrame, cutoffs: pd.DataFrame, conditions: list[str]) -> go.Figure:
    """A histogram of the `expression` in each of these `conditions`, with its two `cutoffs`."""
    columns = min(4, len(conditions))
    lines = -(-len(conditions) // columns)
    titles = [plain(condition, 96 // columns, 1) for condition in conditions]
    plot = make_subplots(lines, columns, subplot_titles=titles, vertical_spacing=0.3 / lines)
    for position, condition in enumerate(conditions):
        values = expression[condition].to_numpy()
        counts, bounds = np.histogram(values[np.isfinite(values)], 40)
        cell = {"row": position // columns + 1, "col": position % columns + 1}
        middles = (bounds[1:] + bounds[:-1]) / 2
        plot.add_bar(x=middles, y=counts, marker_color=GREY, hoverinfo="x+y", showlegend=False, **cell)
        for side, colour in reversed(SIDES.items()):
            plot.add_scatter(
                x=[cutoffs.at[condition, side]] * 2,
                y=[0, counts.max()],
                mode="lines",
                line_color=colour,
                name=f"cut-off for {side}",
                hoverinfo="x",
                showlegend=position == 0,
                **cell,
            )
    plot.update_annotations(font_size=13).update_xaxes(title="log-ratio", row=lines)
    plot.update_yaxes(title="genes", col=1)
    legend = {"orientation": "h", "y": 0, "yref": "container", "yanchor": "bottom"}
    return plot.update_layout(
        height=110 + 170 * lines, bargap=0, legend=legend, margin={"l": 8, "r": 8, "t": 28, "b": 8}
    )


def heat_map(data: Dataset, rows: np.ndarray, marked: list[str]) -> go.Figure:
    """The expression of these `rows` of `data`, with a frame around the `marked` conditions.

    Of many rows, it shows the `MOST_GENES` that change most in those conditions.
    """
    assert data.expression is not None
    change = data.expression.iloc[rows][marked or list(data.expression)].abs().mean(axis=1).to_numpy()
    rows = rows[np.argsort(-change, kind="stable")[:MOST_GENES]]
    values = data.expression.iloc[rows].T
    genes = [plain(symbol, 20, 1) for symbol in symbols_of(data)[rows]]
    conditions = [plain(condition, 24, 1) for condition in values.index]
    finite = np.abs(values.to_numpy()[np.isfinite(values.to_numpy())])
    reach = finite.max(initial=0) or 1
    cells = go.Heatmap(
        z=values.clip(-reach, reach).to_numpy(),
        zmin=-reach,
        zmax=reach,
        colorscale=[[0, "#0072B2"], [0.5, "#F7F7F7"], [1, "#D55E00"]],
        colorbar={
            "title": {"text": "log-ratio", "side": "right"},
            "thickness": 12,
            "len": 130,
            "lenmode": "pixels",
        },
        hovertext=[
            [f"{gene}, {name}: {value:.2f}" for gene, value in zip(genes, line, strict=True)]
            for name, line in zip(conditions, values.to_numpy(), strict=True)
        ],
        hoverinfo="text",
    )
    is_marked = values.index.isin(marked)
    labels = [f"<b>▸ {name}</b>" if mark else name for name, mark in zip(conditions, is_marked, strict=True)]
    line_height = 22 if len(conditions) <= 12 else 12
    plot = figure(
        [cells],
        max(170, 100 + line_height * len(conditions)),
        xaxis=_ticks(genes) | {"side": "top", "tickangle": -90, "range": [-0.5, max(len(genes), 12) - 0.5]},
        yaxis=_ticks(labels) | {"range": [len(labels) - 0.5, -0.5]},
    )
    for line in np.flatnonzero(is_marked):
        box = {"x0": -0.5, "x1": len(genes) - 0.5, "y0": line - 0.5, "y1": line + 0.5}
        plot.add_shape(type="rect", line={"color": "#222222", "width": 2}, **box)
    return plot


def _ticks(labels: list[str]) -> dict:
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "tickfont_size": 10,
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
    }
