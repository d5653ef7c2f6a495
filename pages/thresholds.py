from dataclasses import replace
from fractions import Fraction

import streamlit as st

from miner.analysis.answer import Answer
from miner.analysis.mining import Mining
from miner.analysis.options import MINED
from miner.analysis.versus import Versus, as_in_the_paper
from miner.dashboard import controls, results, state, waiting, widgets
from miner.dashboard.runs import Run
from miner.dashboard.text import aside, notice, title
from miner.dashboard.thresholds import confidence_control, offer_support
from miner.engine.errors import LimitError
from miner.model.words import counted
from miner.plots.rules import MOST_POINTS, comparison_plot
from miner.rules.ranking import Ranking
from miner.rules.threshold import ThresholdRules, threshold_rules

CHOICES = {"own": "Your question", "paper": "Mr, as in the paper"}


def choose(choice: str) -> None:
    """Thresholds that were typed for one set of rules say nothing about another."""
    st.session_state["versus"] = choice
    state.change(threshold_support=None, threshold_confidence=None)


def papers_answer() -> Answer:
    aside("This leaves the sidebar's question and constraints aside. Its filters and exclusions still apply.")
    settings = as_in_the_paper(state.analysis())
    data = results.prepared(settings, "prepared for Mr")
    run = state.runs().start(
        "paper", settings.key(MINED), lambda run: Mining(settings, data, results.controls(run)).rules()
    )
    answer = waiting.wait_for(run, "Searching under Mr")
    if not answer.complete:
        waiting.flag_incomplete("paper", "The search was stopped early, so better rules may exist.")
    for caveat in answer.caveats:
        notice(caveat, "warning")
    return answer


def own_answer() -> Answer:
    answer = results.answer()
    if not answer.complete and results.is_searching():
        notice("The comparison starts when the search ends, or when you stop it.")
        st.stop()
    return answer


def mine(versus: Versus, support: int, confidence: Fraction, may_raise: bool) -> ThresholdRules:
    """With `may_raise`, a support that gives too many rules to count is raised to one that does not."""

    def work(run: Run[ThresholdRules]) -> ThresholdRules:
        try:
            return threshold_rules(versus.data, support, confidence, **results.controls(run))
        except LimitError as error:
            if not may_raise:
                raise
            return threshold_rules(versus.data, error.fits, confidence, **results.controls(run))

    run = state.runs().start("thresholds", (versus, support, confidence, may_raise), work)
    return waiting.wait_for(run, "Mining with thresholds")


def show_controls(versus: Versus, usual_support: int) -> None:
    controls.support("threshold_support", versus.data, usual_support, width=200)
    confidence_control("threshold_confidence", versus.confidence, width=200)


def show_fronts(versus: Versus, rivals: ThresholdRules) -> None:
    run = state.runs().start("front", rivals, lambda run: Ranking.of(rivals.front(**results.controls(run))))
    theirs, best = (
        waiting.wait_for(run, "Picking the best of them"),
        Ranking.of(versus.own.in_order().front()),
    )
    if not rivals.complete:
        text = (
            f"It was stopped, so these are only the rules with a support of {rivals.min_support:,} or more."
        )
        waiting.flag_incomplete("thresholds", text)
    elif not theirs.complete:
        waiting.flag_incomplete("front", "It was stopped, so these are the best of the rules seen by then.")
    for column, measure in zip(st.columns(2), ("confidence", "lift"), strict=True):
        with column:
            widgets.plot(comparison_plot(versus.own, best, theirs, measure), f"comparison-{measure}")
    cut = f" Each kind shows up to {MOST_POINTS:,} points." * (
        max(len(versus.own), len(theirs)) > MOST_POINTS
    )
    st.caption(
        f"The “best” are those that no other beats on support, confidence and lift together: "
        f"{len(theirs):,} by thresholds, of which {theirs.table['beats_chance'].sum():,} beat chance, and "
        f"{len(best):,} of Skyminer's. A diamond inside a square is among the best of both.{cut}"
    )
    # Thresholds that came from an unfinished search make the file as partial as that search.
    marked = replace(theirs, complete=theirs.complete and versus.own.complete)
    widgets.download_csv("The best threshold rules (CSV)", "threshold-front", marked)


headline = st.empty()
with headline:
    title("Versus thresholds")
aside(
    "A classical miner needs a least support and a least confidence, and lists every non-redundant rule "
    "above them. Here they start at the values that it needs to find Skyminer's too."
)
choice = st.session_state.get("versus", "own")
bar = st.container(horizontal=True, vertical_alignment="bottom")
bar.segmented_control(
    "Skyminer's side",
    CHOICES,
    format_func=CHOICES.__getitem__,
    required=True,
    **controls.showing("versus choice", choice, choose),
)
with st.container():
    answer = own_answer() if choice == "own" else papers_answer()
versus = results.remembered("versus", answer, lambda: Versus.of(answer))
if versus is None:
    if answer.rules.avoid:
        notice(
            "Thresholds cannot find items that rarely meet: a classical miner lists only what is frequent."
        )
    else:
        notice(f"There is no {'finding' if choice == 'own' else 'rule'} to compare.")
    st.stop()

support, confidence = versus.thresholds(state.analysis())
is_typed = state.analysis()["threshold_support"] is not None
if is_typed:  # otherwise the support to show is only known after mining
    with bar:
        show_controls(versus, support)
try:
    with st.container():
        rivals = mine(versus, support, confidence, may_raise=not is_typed)
except LimitError as error:
    offer_support(error, "threshold_support")
    st.stop()
if not is_typed:
    with bar:
        show_controls(versus, rivals.min_support if rivals.complete else support)
if rivals.complete and rivals.min_support > support:
    notice(
        f"To find all {counted(len(versus.own), versus.noun)}, a classical miner needs a support of "
        f"{support:,}. That gives too much to count here, so this is at {rivals.min_support:,}."
    )
with headline:
    title(versus.headline(rivals))
if rivals.complete and len(rivals) <= len(versus.own) and answer.question == "mr":
    notice(
        "Under Mr this data may have only very common patterns. The default question also finds rare ones."
    )
show_fronts(versus, rivals)
