"""The chosen rule's evidence."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from miner.analysis.answer import Answer
from miner.analysis.glossary import describe
from miner.analysis.summary import verdict
from miner.dashboard import gene_views, widgets
from miner.dashboard.rule_steadiness import show_steadiness
from miner.dashboard.rule_table import show_rules
from miner.dashboard.segment_picker import subjects
from miner.dashboard.text import aside, links
from miner.genes.links import item_url
from miner.model.words import listing, number
from miner.rules.evidence import Evidence
from miner.rules.ranking import Ranking

MOST_NAMED_ITEMS = 200
MOST_LINKS = 30


def show_evidence(answer: Answer, rule: Ranking, evidence: Evidence) -> None:
    """`rule` is a ranking of the one rule."""
    data, noun = evidence.data, evidence.data.row_noun.capitalize()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.header("The evidence", anchor=False)
        if st.button("Open its lattice", icon=":material/account_tree:"):
            st.session_state["lattice of"] = "rule"
            st.switch_page("pages/lattice.py")
    st.text(
        f"If {listing(data, evidence.antecedent, MOST_NAMED_ITEMS)}, then {evidence.then(MOST_NAMED_ITEMS)}."
    )
    aside(evidence.rates(), verdict(rule), _origin(answer, rule))
    if pages := {data.label(item): url for item in evidence.items[:MOST_LINKS] if (url := item_url(item))}:
        links(pages)

    # A tab's title must not change with the rule, or choosing another would close the tab.
    tabs: dict[str, Callable[[], None]] = {
        "Counts": lambda: _counts(evidence),
        f"{noun} that follow it": lambda: widgets.rows_to_read(data, evidence.following, "following"),
        f"{noun} that break it": lambda: widgets.rows_to_read(data, evidence.breaking, "breaking"),
    }
    if subjects(data):
        tabs["Is it steady?"] = lambda: show_steadiness(evidence.steadiness)
    if data.expression is not None and not answer.is_enrichment:  # which shows it higher up
        tabs["Expression"] = lambda: gene_views.show_genes(evidence)
    if answer.sky is not None:
        tabs[f"Rules on the same {data.row_noun}"] = lambda: _kin(answer, rule)
    for tab, show in zip(
        st.tabs(list(tabs), key="evidence tab", on_change="rerun"), tabs.values(), strict=True
    ):
        if tab.open:
            with tab:
                show()


def _origin(answer: Answer, rule: Ranking) -> str:
    if answer.sky is None:
        return ""
    pattern = answer.sky.take(rule.in_order().right)
    items = pattern.patterns.named(answer.data.items)[0]
    values = (
        f"{describe(name, answer.data)[0].lower()} {number(value)}"
        for name, value in pattern.values().iloc[0].items()
    )
    return f"It comes from the skypattern {listing(answer.data, items)} ({', '.join(values)})."


def _counts(evidence: Evidence) -> None:
    noun = evidence.data.row_noun
    left, right = st.columns([2, 3])
    counts = evidence.two_by_two()
    left.dataframe(counts, column_config=dict.fromkeys(counts, st.column_config.NumberColumn(format="%,d")))
    left.caption(f"{noun.capitalize()}, by what they have.")
    if len(evidence.antecedent) > 1:
        conditions = evidence.conditions()
        conditions[["with", "without"]] *= 100
        columns: dict[str, Any] = {
            "condition": "Condition",
            "with": st.column_config.NumberColumn("With it", format="%.1f%%"),
            "without": st.column_config.NumberColumn("Without it", format="%.1f%%"),
            "count_without": st.column_config.NumberColumn(f"{noun.capitalize()} without", format="%,d"),
        }
        right.dataframe(conditions, hide_index=True, column_config=columns)
        right.caption(
            f"What each condition adds: how often the rule holds among the {noun} with all the others."
        )


def _kin(answer: Answer, rule: Ranking) -> None:
    assert answer.ranking is not None
    closed = answer.ranking.closed_itemsets()
    position = rule.positions[0]
    kin = answer.ranking.where((closed == closed[position]) & (closed.index != position))
    st.caption(f"Other rules that exactly the same {answer.data.row_noun} follow: {len(kin):,}.")
    if kin:
        show_rules(kin)
