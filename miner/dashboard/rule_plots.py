"""The Rules page's pictures: the two scatter plots, or the network."""

import streamlit as st

from miner.analysis.answer import Answer
from miner.dashboard import rule_choice, widgets
from miner.dashboard.figure_files import figure_buttons
from miner.plots.network import network_plot
from miner.plots.rules import MOST_POINTS, rule_plot
from miner.rules.ranking import Ranking


def show_pictures(answer: Answer, chosen: Ranking) -> None:
    picture = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        caption = st.empty()
        as_network = st.toggle("Network", key="network view", persist_state="session")
    with picture:
        caption.caption(_network(answer) if as_network else _plots(answer, chosen))


def _plots(answer: Answer, chosen: Ranking) -> str:
    rules = answer.filtered
    ringed = rule_choice.position_in(rules, chosen)
    # Where the findings are a few of many sound rules, they stand out from the others.
    leading = answer.findings.positions if "driver" in rules.table else None

    def choose(positions: list[int]) -> None:
        for position in positions[:1]:
            rule_choice.choose(rules.rules, position)

    for column, measure in zip(st.columns(2), ("confidence", "lift"), strict=True):
        with column:
            widgets.plot(rule_plot(rules, measure, ringed, leading), f"{measure}-plot", choose)
            if answer.data.genes:
                figure_buttons(f"{measure}-plot")
    cut = f" They show the first {MOST_POINTS:,} points; filter to see others." * (len(rules) > MOST_POINTS)
    return f"Each point is a rule. Click one, or a line of the table, to see its evidence.{cut}"


def _network(answer: Answer) -> str:
    rules = answer.listed or answer.filtered
    sound = rules.where(rules.table["beats_chance"])
    figure, shown = network_plot(sound or rules)
    widgets.plot(figure, "network")
    kind = "that beat chance" if sound else "that could all be chance"
    return (
        f"The table's first {shown:,} rules {kind}. Arrows lead from the “if” items to a rule, and "
        "on to its “then”."
    )
