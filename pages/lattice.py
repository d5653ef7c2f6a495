from functools import partial

import streamlit as st

from miner.analysis.answer import Answer
from miner.dashboard import controls, results, rule_choice, state
from miner.dashboard.lattice_details import show_diagram
from miner.dashboard.text import aside, notice, title
from miner.dashboard.whole_lattice import show_whole_lattice
from miner.engine.errors import MinerError
from miner.plots.lattice import how_to_read
from miner.rules.focus import MOST_ITEMS, focus_on

VIEWS = {"findings": "Leading findings", "rule": "The chosen rule", "whole": "Whole lattice"}


def choose(view: str) -> None:
    st.session_state["lattice of"], st.session_state["lattice source"] = view, state.analysis().title


def answer_to_star() -> Answer | None:
    """The whole lattice needs no search, so it neither waits for one nor fails with one."""
    try:
        if not results.is_searching():
            return results.answer()
        aside("Nothing is starred, because the search for findings is still running.")
    except MinerError:
        aside("Nothing is starred, because the question has no answer. The Rules page says why.")
    return None


data, view = results.prepared().data, st.session_state.get("lattice of", "findings")
if view == "whole" and st.session_state["lattice source"] != state.analysis().title:
    view = "findings"  # other data opens on its own findings
with st.container(horizontal=True, vertical_alignment="center"):
    title(f"How the {data.row_noun} narrow down")
    st.segmented_control(
        "The lattice of",
        VIEWS,
        format_func=VIEWS.__getitem__,
        required=True,
        label_visibility="collapsed",
        **controls.showing("lattice view", view, choose),
    )
with st.container():
    answer = answer_to_star() if view == "whole" else results.answer()

focus = None
if answer is not None and view != "whole":
    ranking = answer.findings if view == "findings" else rule_choice.chosen(answer)
    if ranking:
        key = answer, view, int(ranking.positions[0])
        focus = results.remembered("focus", key, partial(focus_on, ranking.in_order()))
    if focus is None:
        too_long = f"A rule that needs over {MOST_ITEMS} items has too large a lattice of its own"
        nothing = (
            "There is no finding that beats chance" if view == "findings" else "There is no rule to draw"
        )
        if len(answer.filtered) < len(answer.rules):
            nothing = "The Rules page's filter leaves no finding"
        notice(f"{too_long if ranking else nothing}, so this is the whole lattice.")
    elif ranking and not ranking.table["beats_chance"].iloc[0]:
        notice("This rule could be chance.", "warning")

if focus is None:
    show_whole_lattice(data, answer)
else:
    aside(how_to_read(data, bool(focus.stars), "a leading finding" if view == "findings" else "the rule"))
    show_diagram(focus, view)
