"""The sidebar's expert options."""

from functools import partial

import streamlit as st

from miner.analysis.glossary import describe
from miner.analysis.options import unused_by
from miner.analysis.preparing import measures_of
from miner.analysis.questions import QUESTIONS
from miner.dashboard import controls, state
from miner.model.dataset import Dataset

FIRST_STEPS = {"support": "10", "area": "10", "length": "2", "all_lift": "1", "growth_rate": "1"}
FINE_STEP = "0.01"  # for shares and item values


def show_expert_options(data: Dataset, question: str) -> None:
    _sets_of_items()
    controls.items("antecedent", placeholder="Anything")
    unused = unused_by(question)
    if "consequent" not in unused:
        controls.items("consequent", placeholder="Anything")
    is_skyline = QUESTIONS[question].from_skyline
    if "max_antecedent" not in unused:
        controls.control("max_antecedent", placeholder="No limit" if is_skyline else "As many as is quick")
    controls.control("time_limit", step=1.0, format="%g")
    st.caption("For the skypatterns" + ("" if is_skyline else ", on the Patterns page"))
    controls.control("depth", placeholder="1")
    controls.control("min_length", placeholder=str(QUESTIONS[question].min_length))
    controls.support("min_support", data)
    _steps(data, measures_of(state.analysis(), question, data))
    controls.control("lookahead")


def _sets_of_items() -> None:
    sets = list(state.analysis()["include_any"]) or [()]

    def take(position: int, choices: list[str]) -> None:
        state.change(include_any=list(filter(None, [*sets[:position], choices, *sets[position + 1 :]])))

    for position, choices in enumerate(sets):
        st.multiselect(
            **controls.described("include_any"),
            **controls.item_menu(choices, groups=True),
            placeholder="Items, groups or a pattern",
            select_all=False,
            **controls.showing(f"include_any {position}", list(choices), partial(take, position)),
        )


def _steps(data: Dataset, measures: list[str]) -> None:
    steps = {measure: size for measure, size in state.analysis()["steps"].items() if measure in measures}
    titles = {measure: describe(measure, data)[0] for measure in measures}

    def choose(stepped: list[str]) -> None:
        state.change(steps={name: steps.get(name, FIRST_STEPS.get(name, FINE_STEP)) for name in stepped})

    def resize(measure: str, size: str) -> None:
        state.change(steps=steps | {measure: size})

    st.multiselect(
        "Compare in steps",
        titles,
        format_func=titles.__getitem__,
        placeholder="Exactly",
        select_all=False,
        help="Values within one step tie, which usually leaves fewer patterns.",
        **controls.showing("steps", list(steps), choose),
    )
    for measure, size in steps.items():
        st.text(f"Step of {titles[measure]}")  # a label would read a column's name as Markdown
        st.text_input(
            "Step",
            label_visibility="collapsed",
            **controls.showing(f"step {measure}", size, partial(resize, measure)),
        )
