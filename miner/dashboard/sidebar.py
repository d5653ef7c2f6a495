"""The question and its constraints, in the sidebar of every page."""

import streamlit as st

from miner.analysis.glossary import describe
from miner.analysis.options import SHAPES
from miner.analysis.preparing import RANDOM_COLUMNS, measures_of, shape_of
from miner.analysis.questions import BY_MEASURES, QUESTIONS, has_conditions, is_answerable
from miner.dashboard import controls, results, state
from miner.dashboard.expert import show_expert_options
from miner.dashboard.group import choose_group
from miner.dashboard.narrowing import show_narrowing
from miner.dashboard.text import aside
from miner.engine.errors import MinerError
from miner.model.dataset import Dataset
from miner.model.words import counted
from miner.sky.measures import PLAIN, VALUED

FORBID = (
    "As in the paper, the items stay in the data but out of patterns: a pattern that always comes "
    "with one is lost, and a rule's “then” may still show one."
)


def show_size(data: Dataset) -> None:
    try:
        left = results.prepared().data
    except MinerError:  # the page reports it
        left = data
    rows = counted(len(data), data.row_noun)
    aside(
        f"{f'{len(left):,} of ' if len(left) < len(data) else ''}{rows}, {counted(len(left.items), 'items')}"
    )


def show_settings(data: Dataset) -> None:
    """Each widget needs only the named `data`, so a mistake in one hides no other."""
    show_narrowing(data)
    question = results.question()
    _choose_question(data, question)
    measures = measures_of(state.analysis(), question, data)
    if question == "own":
        _choose_measures(data, measures)
    if not data.values and any(":" in measure for measure in measures):
        st.caption("This data has no item values, so they are drawn at random, as in the paper.")
        controls.control("random_values", placeholder="0")
    if QUESTIONS[question].takes_group:
        choose_group(data, is_optional=question != "group")
    if data.genes:
        _gene_settings(data, question)
    controls.items("include", groups=False)
    _exclusions()
    with st.expander("Expert options", key="expert options", on_change="rerun") as expert:
        if expert.open:
            show_expert_options(data, question)


def _ask(question: str | None) -> None:
    """Each question opens on its findings, in its own order."""
    state.change(question=question, all_rules=None, order=None)


def _choose_question(data: Dataset, question: str) -> None:
    # "significant" has no group or condition to lead with, so only the command asks it.
    offered = [
        name for name in QUESTIONS if name not in (*BY_MEASURES, "significant") and is_answerable(name, data)
    ]
    is_plain = question not in BY_MEASURES
    st.radio(
        "Your question",
        list(dict.fromkeys([*offered, question] if is_plain else offered)),
        index=None,
        format_func=lambda name: QUESTIONS[name].title,
        **controls.showing("question", question if is_plain else None, _ask),
    )
    st.pills(
        "Or choose the measures",
        BY_MEASURES,
        format_func=lambda name: QUESTIONS[name].title,
        help="You get the patterns that no other beats on all the measures, with their rules. The paper's Mr "
        "finds large, tight groups; lift adds the surprising ones; Ms weighs item values and a group.",
        **controls.showing("measure set", None if is_plain else question, _ask),
    )


def _choose_measures(data: Dataset, chosen: list[str]) -> None:
    valued = (f"{kind}:{column}" for column in data.values or RANDOM_COLUMNS for kind in VALUED)
    titles = {name: describe(name, data)[0] for name in (*PLAIN, *valued)}

    def take(measures: list[str]) -> None:
        steps = {name: step for name, step in state.analysis()["steps"].items() if name in measures}
        state.change(measures=measures, steps=steps)

    st.multiselect(
        "Measures",
        list(dict.fromkeys([*titles, *chosen])),
        format_func=lambda name: titles.get(name, name),
        select_all=False,
        **controls.showing("measures", chosen, take),
    )


def _gene_settings(data: Dataset, question: str) -> None:
    if has_conditions(data) and question != "conditions":
        shape = shape_of(state.analysis(), question, data)
        st.selectbox(
            options=SHAPES,
            format_func=SHAPES.__getitem__,
            **controls.described("shape"),
            **controls.showing("shape", shape, lambda chosen: state.change(shape=chosen)),
        )
    if data.genes and data.genes.from_files:
        with st.container(horizontal=True):
            controls.control("min_term_size", label="Terms of", help=None, placeholder="1")
            controls.control("max_term_size", label="to … genes", help=None)
    shows_background = QUESTIONS[question].takes_group and state.analysis()["class_rows"] is not None
    if state.analysis()["background"] and not shows_background:
        st.button("Drop the background list", on_click=state.change, kwargs={"background": None})


def _exclusions() -> None:
    """One menu, and a switch that moves its items between the two ways to exclude."""
    without, forbid = state.analysis()["without"], state.analysis()["forbid"]
    is_forbidding = bool(forbid) and not without
    help = "A pattern such as `PMID:*` stands for every name that fits."
    controls.items("forbid" if is_forbidding else "without", label="Exclude", help=help)
    if without and forbid:
        controls.items("forbid")
    elif without or forbid:
        swap = controls.showing(
            "forbidding", is_forbidding, lambda _: state.change(without=forbid, forbid=without)
        )
        st.checkbox("Forbid them instead", help=FORBID, **swap)
