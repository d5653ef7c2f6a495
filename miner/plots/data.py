"""Figures of the data itself: item frequencies and gene expression."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from miner.model.dataset import Dataset
from miner.plots.style import BLUE, GREY, ORANGE, figure, plain

MOST_GENES = 60


def frequency_plot(data: Dataset, most: int = 20) -> go.Figure:
    top = data.commonest(most)
    names = [plain(data.label(data.items[item]), 36, 1) for item in top]
    bars = go.Bar(
        x=data.counts[top],
        orientation="h",
        marker_color=BLUE,
        hovertext=names,
        hovertemplate="%{hovertext}: %{x:,}<extra></extra>",
    )
    rows = {"tickvals": list(range(len(top))), "ticktext": names, "autorange": "reversed"}
    return figure(
        [bars], 80 + 20 * len(top), yaxis=rows, xaxis={"title": f"{data.row_noun.capitalize()} with the item"}
    )


def cutoff_plot(expression: pd.DataFrame, cutoffs: pd.DataFrame, conditions: list[str]) -> go.Figure:
    """Each condition's histogram, with its two cut-offs."""
    columns = min(4, len(conditions))
    lines = -(-len(conditions) // columns)
    titles = [plain(condition, 24, 1) for condition in conditions]
    plot = make_subplots(lines, columns, subplot_titles=titles, vertical_spacing=0.3 / lines)
    for position, condition in enumerate(conditions):
        counts, bounds = np.histogram(expression[condition].dropna(), 40)
        cell = {"row": position // columns + 1, "col": position % columns + 1}
        plot.add_bar(x=(bounds[1:] + bounds[:-1]) / 2, y=counts, marker_color=GREY, hoverinfo="x+y", **cell)
        for side, colour in (("under", BLUE), ("over", ORANGE)):
            line = {
                "mode": "lines",
                "line_color": colour,
                "name": f"{side}-expressed beyond here",
                "hoverinfo": "x",
            }
            plot.add_scatter(
                x=[cutoffs.at[condition, side]] * 2,
                y=[0, counts.max()],
                showlegend=position == 0,
                **line,
                **cell,
            )
    plot.update_traces(showlegend=False, selector={"type": "bar"}).update_annotations(font_size=13)
    legend = {"orientation": "h", "y": 0, "yref": "container", "yanchor": "bottom"}
    return plot.update_layout(
        height=70 + 170 * lines, bargap=0, legend=legend, margin={"l": 8, "r": 8, "t": 28, "b": 8}
    )


def heat_map(data: Dataset, rows: np.ndarray) -> go.Figure:
    """The expression of the first `MOST_GENES` of these rows."""
    assert data.expression is not None and data.genes and data.genes.symbols is not None
    rows = rows[:MOST_GENES]
    values = data.expression.iloc[rows]
    genes = [plain(data.genes.symbols[row], 20, 1) for row in rows]
    conditions = [plain(condition, 24, 1) for condition in values]
    cells = go.Heatmap(
        z=values.to_numpy(),
        zmid=0,
        colorscale=[[0, "#0072B2"], [0.5, "#F7F7F7"], [1, "#D55E00"]],
        colorbar={
            "title": {"text": "expression", "side": "right"},
            "thickness": 12,
            "len": 200,
            "lenmode": "pixels",
        },
        hovertext=[[f"{gene}, {condition}" for condition in conditions] for gene in genes],
        hovertemplate="%{hovertext}: %{z:.2f}<extra></extra>",
    )
    return figure(
        [cells],
        max(260, 110 + 13 * len(rows)),
        xaxis={
            "tickvals": list(range(len(conditions))),
            "ticktext": conditions,
            "side": "top",
            "tickfont_size": 10 if len(conditions) <= 50 else 8,
            "tickangle": -90 if len(conditions) > 10 else 0,
        },
        yaxis={
            "tickvals": list(range(len(genes))),
            "ticktext": genes,
            "autorange": "reversed",
            "tickfont_size": 10,
        },
    )
