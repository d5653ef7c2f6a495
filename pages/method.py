from threading import Event

import plotly.graph_objects as go
import streamlit as st

import miner
from miner.dashboard import runs, shell, widgets
from miner.dashboard.glossary import PATTERN_MEASURES, RULE_MEASURES, describe
from miner.dashboard.source import sample_source
from miner.engine.control import Progress
from miner.engine.pareto import undominated
from miner.model.words import in_words
from miner.plots.front import lesson_plot

groceries = sample_source("groceries").data


def picture(progress: Progress, stop: Event) -> go.Figure:
    sky = miner.skypatterns(groceries, ["support", "all_lift"], min_support=20, depth=400)
    pairs = sky.to_frame(in_words(groceries))
    named = pairs["itemsets"].isin(
        ["flour + sugar", "berries + whipped/sour cream", "other vegetables + whole milk"]
    )
    return lesson_plot(pairs, undominated(sky.standings()), named.to_numpy())


st.title("How it works", anchor=False)
st.markdown(
    """
Most rule miners ask how common and how reliable a rule must be. Guess high and you miss the surprises;
guess low and you get millions of rules. Skyminer asks only **what you value**, and keeps the patterns that
nothing beats.
"""
)
widgets.plot(runs.wait_for(runs.start("lesson", (), picture), "Drawing"), "lesson")
st.caption(
    "Sets of items in the Groceries sample. Berries and cream beat everything in the shaded corner: they are "
    "both more common and more surprising."
)
st.markdown(
    """
1. **Your question picks the measures.** The picture uses two; the questions use two to five.
2. **The search keeps the skypatterns**: the sets of items that no other matches on every measure and beats
   on one. It is exact: it skips only what it has proved to be beaten. *Show more* adds the runners-up.
3. **Each skypattern gives rules**, with as little as possible in the “if” and as much as possible in the
   “then”, so that no rule repeats another.
4. **You judge the evidence.** A rule says that items occur together, not that one causes the other. Rules
   that rest on a handful of rows are marked, because among so many patterns some are bound to be chance.

The search is ClosedSky and the rules are SKY4MNR (Vernerey, Loudni, Aribi and Lebbah, IJCAI 2022). The
lattice is Prince (Hamrouni, Ben Yahia and Slimani, DaWaK 2005).
"""
)
for column, title, names in zip(
    st.columns(2),
    ("Measures of a pattern", "Measures of a rule"),
    (PATTERN_MEASURES, RULE_MEASURES),
    strict=True,
):
    column.header(title, anchor=False)
    column.markdown(
        "\n".join("- **{}.** {}".format(*describe(f"{name}:value", shell.pickers().data)) for name in names)
    )
