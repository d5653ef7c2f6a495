import streamlit as st

from miner.analysis import comparing, differences
from miner.dashboard import results, sides, state, waiting
from miner.dashboard.difference_view import show_differences
from miner.dashboard.text import aside, notice, title

heading = st.empty()
with heading:
    title("What differs between two sides?")
analysis, named = state.analysis(), results.named().data
if not sides.choose_sides(named):
    sides.suggest_sides(named)
    st.stop()

with st.container():  # progress and notes come and go here, without shifting what follows
    prepared = results.prepared(comparing.plain(analysis), "compared")
    run = state.runs().start(
        "compare",
        (prepared, analysis.key(comparing.COMPARED)),
        lambda run: comparing.compare_sides(analysis, prepared, results.controls(run)),
    )
    answer = waiting.wait_for(run, "Comparing")
    difference = answer.difference
    assert difference is not None
    if not difference.complete:
        waiting.flag_incomplete("compare", "The search was stopped early, so some rules are missing.")
    for caveat in answer.caveats:
        notice(caveat, "warning")
with heading:
    title(differences.headline(difference))
aside(*differences.sides_in_words(difference, comparing.side_names(analysis)))

items, rules, python = st.tabs(["Items", "Rules", "Python"], key="compared table", on_change="rerun")
for tab, table in ((items, difference.items), (rules, difference.rules)):
    if tab.open:
        with tab:
            show_differences(difference, table)
if python.open:
    python.code(answer.code, language="python")
