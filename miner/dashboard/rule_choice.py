"""The rule whose evidence is shown. The tables and plots show this choice, and keep none of their own."""

from weakref import ref

import streamlit as st

from miner.analysis.answer import Answer
from miner.model.rules import Rules
from miner.rules.ranking import Ranking


def choose(rules: Rules, position: int) -> None:
    st.session_state["chosen rule"] = ref(rules), position


def chosen(answer: Answer) -> Ranking | None:
    """A ranking of one line: the rule that was clicked if it is still on show, or else the first."""
    clicked, position = st.session_state.get("chosen rule", (lambda: None, None))
    shown = [ranking for ranking in (answer.listed, answer.combinations, answer.filtered) if ranking]
    for ranking in shown:
        if ranking.rules is clicked() and position in ranking.table.index:
            return ranking.where(ranking.positions == position)
    return shown[0].head(1) if shown else None


def position_in(ranking: Ranking, rule: Ranking | None) -> int | None:
    """The chosen `rule`'s position among the `ranking`'s rules, if it is one of its lines."""
    if rule is None or rule.rules is not ranking.rules or rule.positions[0] not in ranking.table.index:
        return None
    return int(rule.positions[0])
