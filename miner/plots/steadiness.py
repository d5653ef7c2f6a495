"""A rule over time and by segment."""

import pandas as pd
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from miner.model.words import singular
from miner.plots.style import BLUE, FAINT, GREY, figure, named_ticks, plain
from miner.rules.evidence import share_interval
from miner.rules.steadiness import Steadiness

MOST_LINES = 12
DATE_FORMATS = {
    "days": "%-d %b %Y",
    "weeks": "%-d %b %Y",
    "months": "%b %Y",
    "quarters": "%b %Y",
    "years": "%Y",
}
GIVEN, USUAL = "with the “if”", "usual rate"


def time_plot(steadiness: Steadiness) -> go.Figure:
    """For each period of a rule's `steadiness`: how often it holds, and below that on how many rows."""
    table, period, noun = steadiness.over_time, steadiness.period[1], steadiness.data.row_noun
    assert table is not None
    hover = _hover(table, [f"{singular(period)} from {day.date()}" for day in table.index], noun)
    shared = {"x": table.index, "hovertext": hover, "hoverinfo": "text"}
    rates = [
        go.Scatter(y=table["usual"], name=USUAL, mode="lines", line={"color": GREY, "dash": "dot"}, **shared),
        go.Scatter(y=table["confidence"], name=GIVEN, mode="markers", **_points(table, "y"), **shared),
    ]
    bars = go.Bar(y=table["count"], marker_color=FAINT, showlegend=False, **shared)
    plot = make_subplots(
        2, 1, shared_xaxes=True, row_heights=[2, 1], vertical_spacing=0.08, figure=figure([], 300)
    )
    plot.add_traces([*rates, bars], rows=[1, 1, 2], cols=1)
    plot.update_yaxes(title="have the “then”", tickformat=".0%", rangemode="tozero", row=1)
    plot.update_yaxes(title=f"{noun}<br>with both", nticks=3, row=2)
    return plot.update_xaxes(tickformat=DATE_FORMATS[period])


def segment_plot(table: pd.DataFrame, noun: str) -> go.Figure:
    """How often a rule holds in each segment.

    table: from `Steadiness.by_segment`. Its first `MOST_LINES` with the antecedent are drawn.
    noun: what the rows are called.
    """
    table = table[table["given"] > 0].head(MOST_LINES)
    places = list(range(len(table)))
    shared = {"y": places, "hovertext": _hover(table, list(table.index), noun), "hoverinfo": "text"}
    usual = {"color": GREY, "symbol": "line-ns", "size": 14, "line": {"color": GREY, "width": 2}}
    traces = [
        go.Scatter(x=table["usual"], name=USUAL, mode="markers", marker=usual, **shared),
        go.Scatter(x=table["confidence"], name=GIVEN, mode="markers", **_points(table, "x"), **shared),
    ]
    names = [plain(name, 24, 1) for name in table.index]
    return figure(
        traces,
        110 + 26 * len(table),
        xaxis={"title": "have the “then”", "tickformat": ".0%", "rangemode": "tozero"},
        yaxis=named_ticks(names) | {"range": [len(table) - 0.5, -0.5], "zeroline": False},
    )


def _points(table: pd.DataFrame, axis: str) -> dict:
    """Markers with their intervals, so that 1 of 2 does not look like 500 of 1,000."""
    low, high = share_interval(table["count"], table["given"] - table["count"])
    lengths = {"array": high - table["confidence"], "arrayminus": table["confidence"] - low}
    return {"marker": {"color": BLUE, "size": 8}, f"error_{axis}": lengths | {"color": FAINT, "width": 0}}


def _hover(table: pd.DataFrame, names: list[str], noun: str) -> list[str]:
    return [
        f"{plain(name)}<br>{count:,} of the {given:,} {noun} with the “if” have the “then”"
        f"<br>{USUAL}: {usual:.1%}"
        for name, count, given, usual in zip(
            names, table["count"], table["given"], table["usual"], strict=True
        )
    ]
