"""Dot plots of enriched terms. A dot's `customdata` is its rule's position."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from miner.genes.choosing import EXPRESSION, conditions_of
from miner.model.words import counted, p_text, times
from miner.plots.genes import MANY_CONDITIONS, SIDES
from miner.plots.style import BLUE, FAINT, GREY, LEGEND_BELOW, SELECTION, figure, named_ticks, plain
from miner.rules.ranking import Ranking

MOST_TERMS, MOST_RULES = 50, 20  # lines of the plot by condition, and of the one by enrichment
LARGEST_DOT, SMALLEST_DOT = 16, 4  # pixels across; a legend cannot show a larger one
MOST_LEVEL_LABELS = 4  # more conditions than this are labelled at a slant
LEGEND = LEGEND_BELOW | {"x": 1, "xanchor": "right", "itemclick": False, "itemdoubleclick": False}


def dot_plot(leading: Ranking, rules: Ranking, ringed: int | None = None) -> tuple[go.Figure, int]:
    """The terms of the `leading` rules, by condition if the data has several. Also, how many are left out.

    rules: all that beat chance. A leading term's other conditions get hollow dots.
    ringed: the position of the chosen rule.
    """
    lines = _lines(leading)
    conditions = conditions_of(leading.data, lines["item"])
    if len(conditions) < 2:
        return _by_enrichment(lines.head(MOST_RULES), conditions, ringed), max(0, len(lines) - MOST_RULES)
    terms = lines["term"][lines["side"] != ""].unique()
    drawn = _lines(rules.where(np.isin(_term_numbers(rules), terms[:MOST_TERMS])))
    drawn = drawn[drawn["side"] != ""]
    plot = _by_condition(drawn, list(terms[:MOST_TERMS]), conditions_of(rules.data, drawn["item"]), ringed)
    return plot, max(0, len(terms) - MOST_TERMS)


def _term_numbers(ranking: Ranking) -> np.ndarray:
    """Per line, a number that the rules with the same antecedent share."""
    return ranking.rules.antecedents.ranks()[ranking.positions]


def _lines(ranking: Ranking) -> pd.DataFrame:
    """The ranking in words, with each rule's consequent item and, if that is over or under, its side."""
    lines = ranking.in_words(3).assign(term=_term_numbers(ranking), item="")
    if ranking.rules.target is None:
        lines["item"] = [ranking.data.items[item] for item in ranking.in_order().consequents.items]
    is_call = lines["item"].map(ranking.data.groups.get) == EXPRESSION
    return lines.assign(side=lines["item"].str.rpartition("_")[2].where(is_call, ""))


def _by_condition(
    lines: pd.DataFrame, terms: list[int], conditions: list[str], ringed: int | None
) -> go.Figure:
    column = {name: position for position, name in enumerate(conditions)}
    lines["x"] = [float(column[item.rpartition("_")[0]]) for item in lines["item"]]
    lines["y"] = pd.Index(terms).get_indexer(lines["term"])
    # Some of a term's genes may go up while others go down. Those two dots stand side by side.
    lines["x"] += lines.duplicated(["x", "y"], keep=False) * np.where(lines["side"] == "over", 0.2, -0.2)
    crowded = len(conditions) > MANY_CONDITIONS
    largest, line_height = (LARGEST_DOT * 0.7, 14) if crowded else (LARGEST_DOT, 21)
    names = lines.drop_duplicates("y").sort_values("y")["if"]
    across = _categories([plain(name, 24, 1) for name in conditions], 9 if crowded else 12)
    slant = -90 if crowded else -35 if len(conditions) > MOST_LEVEL_LABELS else 0
    return figure(
        _dots(lines, largest, ringed),
        130 + line_height * len(terms),
        xaxis=across | {"side": "top", "tickangle": slant, "range": [-0.6, len(conditions) - 0.4]},
        yaxis=_categories([plain(name, 48, 1) for name in names], 10 if crowded else 12)
        | {"range": [len(terms) - 0.4, -0.6]},
        legend=LEGEND,
    )


def _by_enrichment(lines: pd.DataFrame, conditions: list[str], ringed: int | None) -> go.Figure:
    lines = lines.assign(x=lines["lift"], y=np.arange(len(lines)))
    title = " in ".join(["Fold enrichment", *(plain(name, 50, 1) for name in conditions)])
    return figure(
        _dots(lines, LARGEST_DOT, ringed),
        140 + 24 * len(lines),
        xaxis={"title": title, "range": [0, 1.08 * lines["x"].max()], "showgrid": True, "automargin": True},
        yaxis=_categories([plain(name, 64, 1) for name in lines["if"]], 12)
        | {"range": [len(lines) - 0.4, -0.6]},
        legend=LEGEND,
    )


def _categories(labels: list[str], size: int) -> dict:
    grid = {"showgrid": True, "gridcolor": "rgba(140, 147, 157, 0.18)", "zeroline": False}
    return named_ticks(labels) | grid | {"tickfont_size": size, "automargin": True}


def _dots(lines: pd.DataFrame, largest: float, ringed: int | None) -> list[go.Scatter]:
    """Colour is the direction, area is the number of genes, and a driver is filled."""
    most = lines["count"].max()

    def size(count: np.ndarray) -> np.ndarray:
        return np.maximum(SMALLEST_DOT, largest * np.sqrt(count / most))

    traces = []
    for (side, is_driver), part in lines.groupby(["side", "driver"]):
        colour = SIDES.get(side, BLUE)
        marker = {
            "size": size(part["count"]),
            "color": colour if is_driver else "rgba(0, 0, 0, 0)",
            "line": {"color": colour, "width": 1.2},
            "opacity": 1,
        }
        words = [_hover(line) for _, line in part.iterrows()]
        dots = {
            "customdata": part.index.tolist(),
            "hovertext": words,
            "hoverinfo": "text",
            "showlegend": False,
        }
        traces.append(go.Scatter(x=part["x"], y=part["y"], mode="markers", marker=marker, **dots))
    keys = [_key(f"{side}-expressed", color=SIDES[side]) for side in SIDES if side in set(lines["side"])]
    if not lines["driver"].all():
        keys += [_key("driver", color=GREY), _key("also enriched", color=GREY, symbol="circle-open")]
    counts = np.unique([lines["count"].min(), most])
    keys += [
        _key(counted(count, "genes"), color=FAINT, size=across)
        for count, across in zip(counts, size(counts), strict=True)
    ]
    chosen = lines[lines.index == ringed]
    ring = {"symbol": "circle-open", "size": size(chosen["count"]) + 9, "color": GREY, "line_width": 2.5}
    unlisted = {"hoverinfo": "skip", "showlegend": False, "meta": SELECTION}
    return [*traces, *keys, go.Scatter(x=chosen["x"], y=chosen["y"], mode="markers", marker=ring, **unlisted)]


def _key(name: str, **marker: object) -> go.Scatter:
    """An entry of the legend alone."""
    return go.Scatter(x=[None], y=[None], mode="markers", name=name, marker={"size": 10} | marker)


def _hover(line: pd.Series) -> str:
    p = p_text(line["p_adjusted"])
    return (
        f"<b>{plain(line['if'], 50, 3)}</b><br>{plain(line['then'], 50, 1)}: {line['count']:,} of "
        f"{line['antecedent_count']:,} genes<br>{times(line['lift'])} times the usual, adjusted p {p}"
    )
