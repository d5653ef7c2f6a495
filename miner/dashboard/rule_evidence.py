"""The selected rule's evidence."""

import numpy as np
import streamlit as st

from miner.dashboard import shell, widgets
from miner.dashboard.glossary import describe
from miner.dashboard.query import Answer
from miner.dashboard.text import aside, links
from miner.genes.links import item_url
from miner.model.words import listing, number, percent
from miner.plots.data import MOST_GENES, heat_map
from miner.rules.evidence import Evidence
from miner.rules.ranking import Ranking


def show_evidence(answer: Answer, ranking: Ranking, rule: int, evidence: Evidence) -> None:
    data, following, breaking = evidence.data, evidence.following, evidence.breaking
    st.header("The evidence", anchor=False)
    aside(f"If {listing(data, evidence.antecedent, 200)}, then {evidence.then(200)}.")
    if pages := {data.label(item): url for item in evidence.items[:30] if (url := item_url(item))}:
        links(pages)
    left, right = st.columns(2)
    with left:
        counts = evidence.two_by_two()
        st.dataframe(counts, column_config=dict.fromkeys(counts, st.column_config.NumberColumn(format="%,d")))
        st.caption(
            f"{data.row_noun.capitalize()}, by what they have. The “then” is in "
            f"{percent(len(following) / evidence.left.sum())} of those with the “if”, and in "
            f"{percent(evidence.right.mean())} of all."
        )
    with right:
        pattern = ranking.rules.right[rule]
        items = [data.items[item] for item in answer.sky.patterns[pattern]]
        values = answer.values.iloc[pattern]
        st.text(f"It comes from the skypattern {listing(data, items)}.")
        aside(" · ".join(f"{describe(name, data)[0]} {number(value)}" for name, value in values.items()))
        if st.button("Open the lattice of these items", icon=":material/account_tree:"):
            focus = tuple(evidence.items), tuple(evidence.antecedent), len(following)
            shell.pickers().set("lattice focus", focus)
            st.switch_page("pages/lattice.py")

    closed = ranking.closed_itemsets()
    kin = ranking.where((closed == closed[rule]) & (closed.index != rule))
    noun = data.row_noun.capitalize()
    titles = [
        f"{noun} that follow it ({len(following):,})",
        f"{noun} that break it ({len(breaking):,})",
        f"Rules on the same {data.row_noun} ({len(kin):,})",
    ]
    tabs = st.tabs(titles + ["Expression"] * (data.expression is not None))
    with tabs[0]:
        widgets.rows_to_read(data, following, "following")
    with tabs[1]:
        widgets.rows_to_read(data, breaking, "breaking")
    with tabs[2]:
        st.caption("These rules share this one's closed itemset: the same rows follow them all.")
        widgets.rule_table(kin.head(200), data)
        widgets.say_if_cut(200, len(kin), "rules")
    if data.expression is not None:
        with tabs[3]:
            shown = np.minimum(MOST_GENES, len(following))
            st.caption(
                f"{shown:,} of the {len(following):,} genes that follow the rule. Blue is down, and orange "
                "is up."
            )
            widgets.plot(heat_map(data, following), "heat-map")
