"""The Rules page's filters, plots and table, which share one selected rule."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from miner.dashboard import shell, widgets
from miner.dashboard.callbacks import latest
from miner.model.words import counted
from miner.plots.network import network_plot
from miner.plots.rules import MOST_POINTS, rule_plot, spots
from miner.rules.ranking import Ranking

SIDES = {"Either side": (True, True), "In “if”": (True, False), "In “then”": (False, True)}
ORDERS = {"lift": "Lift", "count": "Support", "confidence": "Confidence", "leverage": "Leverage"}


@dataclass
class Choice:
    """What was clicked, among the rules of one result under one filter."""

    among: tuple
    number: int  # part of the widgets' keys, so that they forget clicks on other rules
    rule: int | None = None
    picked: np.ndarray | None = None  # the rules under a click or box on a plot
    picks: int = 0
    clears: int = 0

    def narrow(self, rules: np.ndarray | None) -> None:
        self.picked, self.picks = rules, self.picks + 1
        if rules is None:
            self.clears += 1
        else:
            self.rule = int(rules[0])


def filtered(ranking: Ranking) -> tuple[Ranking, Choice]:
    """The filter menu, and the rules that pass it."""
    pick, table = shell.pickers(), ranking.table
    with st.popover("Filter and sort", icon=":material/filter_list:"):
        items = pick.items("With any of these items", "filter items")
        side = st.radio(
            "Where",
            SIDES,
            horizontal=True,
            label_visibility="collapsed",
            **pick.kept("filter side", "Either side"),
        )
        left, right = st.columns(2)
        count = left.number_input(
            f"Least support, in {pick.data.row_noun}", 1, **pick.kept("filter count", 1)
        )
        confidence = right.number_input(
            "Least confidence, %", 0, 100, step=5, **pick.kept("filter confidence", 0)
        )
        lift = left.number_input("Least lift", 0.0, step=0.5, **pick.kept("filter lift", 0.0))
        length = right.number_input(
            "Most items in a rule", 1, placeholder="No limit", **pick.kept("filter length", None)
        )
        order = st.radio(
            "Sort by", ORDERS, format_func=ORDERS.__getitem__, horizontal=True, **pick.kept("order", "lift")
        )
    among = (ranking, tuple(items), side, count, confidence, lift, length, order)
    choice = st.session_state.get("choice")
    if choice is None or choice.among != among:
        choice = st.session_state["choice"] = Choice(among, choice.number + 1 if choice else 0)

    kept = (table["count"] >= count) & (table["confidence"] >= confidence / 100) & (table["lift"] >= lift)
    ranking = ranking.where(kept & (table["length"] <= (length or np.inf)))
    if items:
        ranking = ranking.with_items(pick.selection(items).within(ranking.rules.data), *SIDES[side])
    if order != "lift":
        ranking = ranking.sorted_by(order)
    if choice.rule is None and len(ranking):
        choice.rule = int(ranking.table.index[0])
    return ranking, choice


def show_plots(ranking: Ranking, choice: Choice) -> None:
    def narrow(first: pd.Series, points: list[int]) -> None:
        choice.narrow(first.index[first.isin(points)].to_numpy() if points else None)

    for column, measure in zip(st.columns(2), ("confidence", "lift"), strict=True):
        first = spots(ranking, measure)

        with column:
            widgets.plot(
                rule_plot(ranking, measure, choice.rule),
                f"{measure}-plot-{choice.number}-{choice.clears}",
                partial(narrow, first),
            )
            if first.nunique() > MOST_POINTS:
                st.caption(
                    f"Showing the first {MOST_POINTS:,} of {first.nunique():,} points. Filter to see others."
                )


def show_network(ranking: Ranking) -> None:
    sound = ranking.where(ranking.table["doubt"] == "")
    ranking, kind = (sound, "well supported rules") if len(sound) else (ranking, "doubtful rules")
    figure, shown = network_plot(ranking)
    widgets.plot(figure, "network")
    st.caption(
        f"Showing the first {shown:,} of {counted(len(ranking), kind)}. Arrows lead from the “if” items "
        "to a rule, and on to its “then” items. Filter or sort to see others."
    )


def show_table(ranking: Ranking, choice: Choice, grouped: bool) -> None:
    if choice.picked is not None:
        ranking = ranking.where(ranking.table.index.isin(choice.picked))
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                f"The table has the {counted(len(ranking), 'rules')} that you picked on the plot.",
                width="content",
            )
            st.button("List all again", on_click=choice.narrow, args=[None], type="tertiary")
    if grouped:
        closed = ranking.closed_itemsets()
        ranking = ranking.where(~closed.duplicated())
    lines = ranking.head(widgets.MOST_LINES)
    if grouped:
        lines["rules"] = closed.map(closed.value_counts())
    key = f"rule-table-{choice.number}-{choice.picks}-{grouped}"

    def select() -> None:
        for line in st.session_state[key]["selection"]["rows"]:
            choice.rule = int(lines.index[line])

    default = {"selection": {"rows": np.flatnonzero(lines.index == choice.rule).tolist()}}
    height = min(290, 38 + 35 * len(lines))
    widgets.rule_table(
        lines,
        ranking.rules.data,
        key=key,
        on_select=latest("rule table", select),
        selection_mode="single-row-required",
        selection_default=default,
        height=height,
    )
    widgets.say_if_cut(len(lines), len(ranking), "groups" if grouped else "rules")
