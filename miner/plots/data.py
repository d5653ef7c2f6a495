"""A figure of the data itself: its commonest items."""

import plotly.graph_objects as go

from miner.model.dataset import Dataset
from miner.plots.style import BLUE, figure, named_ticks, plain


def frequency_plot(data: Dataset, most: int = 20) -> go.Figure:
    """A bar for each of the commonest items of `data`, up to `most` of them."""
    top = data.commonest(most)
    names = [plain(data.label(data.items[item]), 36, 1) for item in top]
    bars = go.Bar(
        x=data.counts[top],
        orientation="h",
        marker_color=BLUE,
        hovertext=names,
        hovertemplate="%{hovertext}: %{x:,}<extra></extra>",
    )
    rows = named_ticks(names) | {"autorange": "reversed"}
    return figure(
        [bars], 80 + 20 * len(top), yaxis=rows, xaxis={"title": f"{data.row_noun.capitalize()} with the item"}
    )
