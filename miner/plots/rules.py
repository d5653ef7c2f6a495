"""Rules as points: support against confidence, or against lift."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from miner.model.words import percent, times
from miner.plots.style import BLUE, FAINT, GREY, ORANGE, PALE_BLUE, SELECTION, figure, log_axis, plain
from miner.rules.ranking import Ranking

MOST_POINTS = 2_000
TITLES = {"confidence": "How often (confidence)", "lift": "Times the usual (lift)"}


def rule_plot(
    ranking: Ranking, measure: str, chosen: int | None = None, leading: np.ndarray | None = None
) -> go.Figure:
    """A point for each spot that rules fall on, up to `MOST_POINTS`.

    A point's `customdata` is the position of its first rule.

    ranking: the rules, from `Ranking.of`.
    measure: "confidence" or "lift", to set against the support.
    chosen: the position of a rule to ring.
    leading: the positions of rules to draw darker than the others that beat chance.
    """
    is_leading = np.isin(ranking.positions, ranking.positions if leading is None else leading)
    points = _points(ranking.take(np.argsort(~is_leading, kind="stable")), measure)
    sound = points["beats_chance"]
    dark = sound & points.index.isin(ranking.positions[is_leading])
    traces = [
        _trace(
            points[~sound],
            measure,
            "could be chance",
            color=GREY,
            symbol="x-thin",
            line={"width": 1.6, "color": GREY},
        ),
        _trace(points[sound & ~dark], measure, "also beats chance", color=PALE_BLUE, size=6),
        _trace(
            points[dark], measure, "beats chance" if leading is None else "finding", color=BLUE, opacity=0.85
        ),
    ]
    if chosen is not None:
        rule = ranking.table.loc[[chosen]]
        ring = {"symbol": "circle-open", "size": 20, "color": ORANGE, "line": {"width": 3}}
        traces.append(
            go.Scatter(
                x=rule["support"],
                y=rule[measure],
                marker=ring,
                meta=SELECTION,
                mode="markers",
                showlegend=False,
                hoverinfo="skip",
            )
        )
        points = pd.concat([points, rule])
    return _figure(traces, points, measure, ranking.data.row_noun, 250)


def comparison_plot(rules: Ranking, best: Ranking, rivals: Ranking, measure: str) -> go.Figure:
    """Skyminer's `rules` with the `best` of them marked, beside the best threshold rules, the `rivals`.

    measure: "confidence" or "lift", to set against the support.
    """
    own, front, theirs = (_points(each, measure) for each in (rules, best, rivals))
    traces = [
        _trace(
            theirs,
            measure,
            "best by thresholds",
            color=ORANGE,
            symbol="square-open",
            size=13,
            line={"width": 2},
        ),
        _trace(own, measure, "Skyminer's", color=GREY, size=6),
        _trace(front, measure, "Skyminer's best", color=BLUE, symbol="diamond", size=9),
    ]
    return _figure(traces, pd.concat([own, theirs]), measure, rules.rules.data.row_noun, 420)


def _points(ranking: Ranking, measure: str) -> pd.DataFrame:
    """The first rule on each spot, with how many rules share it. A log axis has no place for a count of 0."""
    ranking = ranking.where(ranking.table["count"] > 0)
    table, noun = ranking.table, ranking.data.row_noun
    first = table.index.to_series().groupby([table["count"], table[measure]], sort=False).transform("first")
    points = ranking.where(first == first.index).head(MOST_POINTS).in_words(items=6)
    points["rules"] = first.value_counts().reindex(points.index)
    points["hover"] = [
        f"<b>{plain(f'{left} ⇒ {right}', 50, 5)}</b><br>"
        f"{count:,} {noun}; holds {percent(confidence)} of the time, {times(lift)} times the usual"
        + (f"<br>and {rules - 1:,} more on this spot" if rules > 1 else "")
        for left, right, count, confidence, lift, rules in points[
            ["if", "then", "count", "confidence", "lift", "rules"]
        ].itertuples(index=False)
    ]
    return points


def _trace(points: pd.DataFrame, measure: str, name: str, **marker: Any) -> go.Scatter:
    return go.Scatter(
        x=points["support"],
        y=points[measure],
        customdata=points.index.tolist(),
        hovertext=points["hover"],
        hoverinfo="text",
        mode="markers",
        marker={"size": np.minimum(9 + 2 * np.log2(points["rules"].to_numpy(float)), 18), **marker},
        unselected={"marker": {"opacity": 0.8}},
        name=name,
    )


def _figure(traces: list, points: pd.DataFrame, measure: str, noun: str, height: int) -> go.Figure:
    share = {"range": [-0.04, 1.07], "tickformat": ".0%", "dtick": 0.25}
    y = log_axis(pd.concat([points["lift"], pd.Series([1.0])])) if measure == "lift" else share
    plot = figure(
        traces,
        height,
        xaxis={"title": f"Share of {noun} (support)", **log_axis(points["support"], percent)},
        yaxis={"title": TITLES[measure], **y},
        showlegend=True,
    )
    if measure == "lift":
        plot.add_shape(
            type="line", xref="paper", x0=0, x1=1, y0=1, y1=1, line={"color": FAINT, "dash": "dash"}
        )
    return plot
