"""Rules as a network: items around the rim, where their names have room, and rules between them."""

from typing import Any

import networkx as nx
import numpy as np
import plotly.graph_objects as go

from miner.model.words import class_text, number
from miner.plots.style import BLUE, GREY, ORANGE, figure, plain
from miner.rules.ranking import Ranking

MOST_RULES = 30
MOST_ITEMS = 50


def network_plot(ranking: Ranking) -> tuple[go.Figure, int]:
    """The first rules of the `ranking` as a network, and how many of them fitted.

    Arrows run from the antecedent's items to a rule, and on to the consequent's.
    """
    lines, data = ranking.head(MOST_RULES).in_words(items=6), ranking.rules.data
    graph = _graph(ranking, lines.index.to_numpy())
    items = [node for node in nx.dfs_preorder_nodes(graph.to_undirected()) if isinstance(node, str)]
    rules = list(range(len(graph) - len(items)))

    # Evenly spaced in height, down the right and up the left, so that no two names meet.
    half = (len(items) + 1) // 2
    place: dict[Any, np.ndarray] = {}
    for position, item in enumerate(items):
        side, height = 1 if position < half else -1, 1 - (2 * (position % half) + 1) / half
        place[item] = side * np.array([np.sqrt(1 - 0.7 * height**2), height])
    for rule in rules:
        left, right = (
            np.mean([place[item] for item in side[rule]], axis=0) for side in (graph.pred, graph.succ)
        )
        place[rule] = (0.6 * left + 0.4 * right) * [0.8 - 0.1 * (rule % 4), 1]

    def points(nodes: list, **options: Any) -> go.Scatter:
        x, y = np.array([place.get(node, [np.nan] * 2) for node in nodes]).reshape(-1, 2).T
        return go.Scatter(x=x, y=y, **{"hoverinfo": "skip", **options})

    arrows = points(
        [node for edge in graph.edges for node in (*edge, None)],
        mode="lines+markers",
        line={"color": GREY, "width": 1},
        marker={
            "symbol": "arrow",
            "angleref": "previous",
            "size": [0, 9, 0] * len(graph.edges),
            "standoff": 6,
        },
        showlegend=False,
    )
    hover = [
        f"{plain(f'{left} ⇒ {right}', 50, 5)}<br>lift {number(lift)}"
        for left, right, lift in lines[["if", "then", "lift"]].head(len(rules)).itertuples(index=False)
    ]
    diamonds = {"color": ORANGE, "size": 10, "symbol": "diamond"}
    names = points(
        items,
        name="item",
        mode="markers+text",
        marker={"color": BLUE, "size": 11},
        text=[plain(data.label(item), 34, 1) for item in items],
        textposition=["middle right" if place[item][0] > 0 else "middle left" for item in items],
    )
    traces = [
        arrows,
        points(rules, name="rule", mode="markers", marker=diamonds, hovertext=hover, hoverinfo="text"),
        names,
    ]
    axes = {
        "xaxis": {"visible": False, "range": [-1.9, 1.9]},
        "yaxis": {"visible": False, "range": [-1.05, 1.05]},
    }
    return figure(traces, max(320, 60 + 26 * half), **axes), len(rules)


def _graph(ranking: Ranking, positions: np.ndarray) -> nx.DiGraph:
    """Items go by name and rules by number. Rules are added while their items fit."""
    rules, graph = ranking.rules.take(positions), nx.DiGraph()
    items: set[str] = set()
    frame = rules.to_frame()
    for rule, (left, right) in enumerate(zip(frame["antecedents"], frame["consequents"], strict=True)):
        right = right if rules.target is None else {class_text(rules.data, rules.target)}
        items |= left | right
        if len(items) > MOST_ITEMS:
            break
        graph.add_edges_from(
            [*((item, rule) for item in sorted(left)), *((rule, item) for item in sorted(right))]
        )
    return graph
