"""Rules as a network of their items."""

import networkx as nx
import numpy as np
import plotly.graph_objects as go

from miner.plots.style import BLUE, GREY, ORANGE, figure, plain
from miner.rules.ranking import Ranking
from miner.words import class_text, number

MOST_RULES = 30
MOST_ITEMS = 40


def network_plot(ranking: Ranking) -> tuple[go.Figure, int]:
    """Arrows run from items to a rule, and on to its consequent. Also gives how many rules fitted."""
    lines = ranking.head(MOST_RULES, items=6)
    rules = ranking.rules.take(lines.index.to_numpy())
    frame, data = rules.to_frame(), rules.data
    graph = nx.DiGraph()
    items: dict[str, None] = {}
    shown = 0
    for left, right in zip(frame["antecedents"], frame["consequents"], strict=True):
        right = sorted(right) if rules.target is None else [class_text(data, rules.target)]
        if len(items.keys() | left | set(right)) > MOST_ITEMS:
            break
        items |= dict.fromkeys([*sorted(left), *right])
        graph.add_edges_from([*((item, shown) for item in sorted(left)), *((shown, item) for item in right)])
        shown += 1
    place = _places(graph)

    def points(nodes: list, **options: object) -> go.Scatter:
        return go.Scatter(
            x=[place[node][0] for node in nodes], y=[place[node][1] for node in nodes], **options
        )

    ends = [
        place[node] if node is not None else (None, None) for edge in graph.edges for node in (*edge, None)
    ]
    head = {"symbol": "arrow", "angleref": "previous", "size": [0, 9, 0] * len(graph.edges), "standoff": 7}
    hover = [
        f"{plain(f'{left} ⇒ {right}', 50, 5)}<br>lift {number(lift)}"
        for left, right, lift in lines[["if", "then", "lift"]].head(shown).itertuples(index=False)
    ]
    labels = [plain(data.label(item), 18, 3) for item in items]
    traces = [
        go.Scatter(
            x=[x for x, _ in ends],
            y=[y for _, y in ends],
            mode="lines+markers",
            line={"color": GREY, "width": 1},
            marker=head,
            hoverinfo="skip",
            showlegend=False,
        ),
        points(
            list(range(shown)),
            name="rule",
            mode="markers",
            marker={"color": ORANGE, "size": 9, "symbol": "diamond"},
            hovertext=hover,
            hoverinfo="text",
        ),
        points(
            list(items),
            name="item",
            mode="markers+text",
            marker={"color": BLUE, "size": 12},
            text=labels,
            textposition="top center",
            hoverinfo="skip",
            cliponaxis=False,
        ),
    ]
    hidden = {"visible": False}
    margin = {"l": 50, "r": 50, "t": 50, "b": 8}
    return figure(
        traces, 520, xaxis=hidden, yaxis=hidden, margin=margin, legend={"orientation": "h", "y": 0}
    ), shown


def _places(graph: nx.DiGraph) -> dict:
    """Lay each connected part out by itself, and shelve the parts, largest first."""
    undirected = graph.to_undirected()
    width = 1.5 * np.sqrt(len(graph)) + 2
    place, x, y, shelf = {}, 0.0, 0.0, 0.0
    for nodes in sorted(nx.connected_components(undirected), key=len, reverse=True):
        part = nx.Graph([edge for edge in undirected.edges if edge[0] in nodes])
        side = np.sqrt(len(part))
        wide = min(1.5 * side, width)
        if x + wide > width:
            x, y, shelf = 0, y - shelf, 0
        for node, (across, up) in nx.kamada_kawai_layout(part).items():
            place[node] = (x + wide * (0.5 + 0.36 * across), y - side * (0.5 + 0.36 * up))
        x, shelf = x + wide, max(shelf, side)
    return place
