import math
from dataclasses import replace
from threading import Event

import streamlit as st
from miner.dashboard.query import Search, Sides

import miner
from miner.dashboard import runs, shell, widgets
from miner.dashboard.lattice_browser import offer_support
from miner.dashboard.text import aside, notice
from miner.engine.checks import Share
from miner.engine.control import Progress
from miner.model.words import counted
from miner.plots.rules import MOST_POINTS, comparison_plot
from miner.rules.implied import implied_thresholds
from miner.rules.ranking import Ranking

asked, pick = shell.asked(), shell.pickers()
data = asked.data
headline = st.empty()
headline.title("Against mining with thresholds", anchor=False)
aside(
    "A classical miner needs a least support and a least confidence, and lists every non-redundant rule "
    "above them. They start at the values that the skypatterns imply, so that it finds all of Skyminer's "
    "rules too."
)
choices = ["Mr, as in the paper", "My question"]
choice = st.segmented_control("Skyminer's rules", choices, required=True, **pick.kept("compared", choices[0]))
if choice == choices[0]:
    st.caption(
        "This leaves the sidebar's question and constraints aside, except for items that are left out."
    )
    paper = replace(asked.query, search=Search(miner.MR), sides=Sides())
    answer = runs.wait_for(
        runs.start("paper", (), lambda *control: paper.answer(data, *control)), "Searching"
    )
    if not answer.complete:
        runs.flag_incomplete("paper", "The search was stopped early.")
else:
    answer = shell.answer()
rules = answer.item_rules.rules
if not len(rules):
    widgets.nothing_found("rules between items to compare", len(answer.sky))
    st.stop()
widgets.say_if_capped(answer.item_rules)

least_support, least_confidence = implied_thresholds(answer.sky)
rounded = math.floor(least_confidence * 10_000) / 100
support_key = f"compared support {least_support}"
with st.container(horizontal=True):
    support = st.number_input(
        f"Least support, in {data.row_noun}", 1, len(data), width=220, **pick.kept(support_key, least_support)
    )
    typed = st.number_input(
        "Least confidence, %",
        0.0,
        100.0,
        step=5.0,
        width=220,
        **pick.kept(f"compared confidence {rounded}", rounded),
    )
confidence: Share = least_confidence if typed == rounded else f"{typed}%"


def mine(progress: Progress, stop: Event) -> tuple[miner.ThresholdRules, miner.Rules]:
    rivals = miner.threshold_rules(
        data, support, confidence, progress=lambda done: progress(done / 4), stop=stop
    )
    return rivals, rivals.front(
        progress=lambda done: progress((1 + 3 * done) / 4), stop=stop if rivals.complete else None
    )


try:
    rivals, front = runs.wait_for(
        runs.start("threshold", (support, confidence), mine), "Mining with thresholds"
    )
except miner.LimitError as error:
    st.text("These thresholds are out of reach for a classical miner.")
    offer_support(error, support_key)
    st.stop()

total = f"{len(rivals):,}" if rivals.complete else f"over {len(rivals):,}"
as_many = rivals.complete and len(rivals) == len(rules)
headline.title(
    f"{counted(len(rules), 'rules')} {'either way' if as_many else f'instead of {total}'}", anchor=False
)
if not front.complete:
    runs.flag_incomplete(
        "threshold", "It was stopped, so the plots have only the best threshold rules found by then."
    )
if support > least_support or typed > rounded:
    notice("With thresholds this high, the classical miner may miss some of Skyminer's rules.")
elif len(rivals) <= len(rules) and choice == choices[0]:
    notice(
        "Under Mr this data has only very common patterns, which thresholds find as well. Choose “My "
        "question” to compare on rarer ones."
    )
best, theirs = Ranking.of(rules.front()), Ranking.of(front)
for column, measure in zip(st.columns(2), ("confidence", "lift"), strict=True):
    with column:
        widgets.plot(
            comparison_plot(answer.item_rules.ranking, best, theirs, measure), f"comparison-{measure}"
        )
st.caption(
    f"“Best” rules are those that no other beats on support, confidence and lift together: {len(front):,} of "
    f"the threshold rules, and {len(best):,} of Skyminer's. A diamond inside a square is among the "
    "best of both."
    + (f" Each kind shows up to {MOST_POINTS:,} points." if max(len(rules), len(front)) > MOST_POINTS else "")
)
widgets.download_csv("The best threshold rules (CSV)", "threshold-front", front)
