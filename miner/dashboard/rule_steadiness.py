"""The evidence's tab "Is it steady?"."""

import streamlit as st

from miner.dashboard import widgets
from miner.dashboard.segment_picker import subject_title
from miner.dashboard.text import aside
from miner.plots.steadiness import MOST_LINES, segment_plot, time_plot
from miner.rules.steadiness import Steadiness, segmentings


def show_steadiness(steadiness: Steadiness) -> None:
    data = steadiness.data
    aside(steadiness.summary())
    titles = {subject_title(data, subject): subject for subject in segmentings(data)}
    has_periods = steadiness.over_time is not None and len(steadiness.over_time) > 1
    if not titles and not has_periods:
        st.caption(f"These {data.row_noun} do not differ in any date or segment.")
        return
    places = st.columns([3, 2] if has_periods and titles else 1, gap="medium")
    if has_periods:
        with places[0]:
            widgets.plot(time_plot(steadiness), "steady-time")
    if titles:
        with places[-1]:
            chosen = st.selectbox("By", titles, key="steady by", persist_state="session", width=320)
            table = steadiness.by_segment(*titles[chosen])
            widgets.plot(segment_plot(table, data.row_noun), "steady-segments")
            if (shown := (table["given"] > 0).sum()) > MOST_LINES:
                st.caption(f"The first {MOST_LINES} of {shown:,}.")
    st.caption(
        "A steady rule keeps its blue points clear of the grey usual rate. Their lines are 95% intervals, "
        f"which are long where there are few {data.row_noun}."
    )
