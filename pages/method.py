import plotly.graph_objects as go
import streamlit as st

from miner.analysis.glossary import EXPERT_COLUMNS, PATTERN_MEASURES, RULE_COLUMNS, describe
from miner.analysis.samples import sample
from miner.dashboard import state, waiting, widgets
from miner.dashboard.runs import Run
from miner.engine.pareto import undominated
from miner.model.dataset import Dataset
from miner.model.words import in_words
from miner.plots.front import lesson_plot
from miner.sky.skyline import skypatterns

ANY_DATA = Dataset.from_transactions([["item"]])  # the glossary here speaks of rows in general


def picture(run: Run) -> go.Figure:
    groceries = sample("groceries")
    sky = skypatterns(groceries, ["support", "all_lift"], min_support=20, depth=400)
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
widgets.plot(waiting.wait_for(state.runs().start("lesson", (), picture), "Drawing"), "lesson")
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
4. **Each rule is tested against chance.** Among millions of possible rules, some look strong by luck. A rule
   *beats chance* only if it is too strong for that: on data with no real links, fewer than 1 search in 20
   would give any such rule. The questions about a group, each item or each condition skip steps 1 to 3, and
   give every rule that passes this test.
5. **You judge the evidence.** A rule says that items occur together, not that one causes the other.

The search is ClosedSky and the rules are SKY4MNR (Vernerey, Loudni, Aribi and Lebbah, IJCAI 2022). The
lattice is Prince (Hamrouni, Ben Yahia and Slimani, DaWaK 2005).
"""
)
for column, title, names in zip(
    st.columns(2),
    ("Measures of a pattern", "Columns of a rule"),
    (PATTERN_MEASURES, RULE_COLUMNS | EXPERT_COLUMNS),
    strict=True,
):
    column.header(title, anchor=False)
    column.markdown("\n".join("- **{}.** {}".format(*describe(f"{name}:value", ANY_DATA)) for name in names))
