"""Figures of gene expression: where the cut-offs fall, and the genes behind a rule."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from miner.genes.enrichment import symbols_of
from miner.model.dataset import Dataset
from miner.plots.style import BLUE, GREY, LEGEND_BELOW, ORANGE, figure, named_ticks, plain

MOST_GENES = 60
MANY_CONDITIONS = 30  # more than this need small marks, and upright labels
FEW_LINES = 12  # a heat map with up to so many lines gets taller cells; it is at least this many cells wide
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
    return plot.update_layout(
        height=110 + 170 * lines, bargap=0, legend=LEGEND_BELOW, margin={"l": 8, "r": 8, "t": 28, "b": 8}
    )


def heat_map(data: Dataset, rows: np.ndarray, marked: list[str]) -> go.Figure:
    """The expression of these `rows` of `data`, with a frame around the `marked` conditions.

    Of many rows, it shows the `MOST_GENES` that change most in those conditions.
    """
    assert data.expression is not None
    change = data.expression.iloc[rows][marked or list(data.expression)].abs().mean(axis=1).to_numpy()
    rows = rows[np.argsort(-change, kind="stable")[:MOST_GENES]]
    values = data.expression.iloc[rows].to_numpy()
    genes = [plain(symbol, 20, 1) for symbol in symbols_of(data)[rows]]
    conditions = [plain(condition, 24, 1) for condition in data.expression]
    words = np.array(
        [
            [f"{gene}, {name}: {value:.2f}" for name, value in zip(conditions, line, strict=True)]
            for gene, line in zip(genes, values, strict=True)
        ]
    )
    is_marked = data.expression.columns.isin(marked)
    conditions = [
        f"<b>{name}</b>" if mark else name for name, mark in zip(conditions, is_marked, strict=True)
    ]
    # The longer side lies across the page, so that the marked condition is in view.
    genes_across = len(conditions) <= MANY_CONDITIONS
    across, down = (genes, conditions) if genes_across else (conditions, genes)
    values, words = (values.T, words.T) if genes_across else (values, words)
    reach = np.abs(values[np.isfinite(values)]).max(initial=0) or 1
    cells = go.Heatmap(
        z=values.clip(-reach, reach),
        zmin=-reach,
        zmax=reach,
        colorscale=[[0, "#0072B2"], [0.5, "#F7F7F7"], [1, "#D55E00"]],
        colorbar={
            "title": {"text": "log-ratio", "side": "right"},
            "thickness": 12,
            "len": 110,
            "lenmode": "pixels",
        },
        hovertext=words.tolist(),
        hoverinfo="text",
    )
    plot = figure(
        [cells],
        max(170, 100 + (22 if len(down) <= FEW_LINES else 12) * len(down)),
        xaxis=_ticks(across)
        | {"side": "top", "tickangle": -90, "range": [-0.5, max(len(across), FEW_LINES) - 0.5]},
        yaxis=_ticks(down) | {"range": [len(down) - 0.5, -0.5]},
    )
    whole = {"x0": -0.5, "x1": len(across) - 0.5, "y0": -0.5, "y1": len(down) - 0.5}
    plot.add_shape(type="rect", layer="below", fillcolor=GREY, line_width=0, **whole)  # for missing values
    for condition in np.flatnonzero(is_marked):
        sides = (-0.5, len(genes) - 0.5), (condition - 0.5, condition + 0.5)
        (x0, x1), (y0, y1) = sides if genes_across else sides[::-1]
        plot.add_shape(type="rect", line={"color": "#222222", "width": 2}, x0=x0, x1=x1, y0=y0, y1=y1)
    return plot


def _ticks(labels: list[str]) -> dict:
    return named_ticks(labels) | {
        "tickfont_size": 10 if len(labels) <= MOST_GENES else 9,
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
    }
