"""The sidebar's expert options."""

from typing import Any

import streamlit as st

from miner.dashboard.glossary import describe
from miner.dashboard.pickers import Pickers

STEPS = {"support": 10.0, "area": 10.0, "length": 2.0, "all_lift": 1.0, "growth_rate": 1.0}


def limits(pick: Pickers, measures: tuple[str, ...], length: int) -> dict[str, Any]:
    """Keywords of the search. `length` is the question's own least length."""
    data = pick.data
    options = {
        "depth": st.number_input(
            "Depth",
            1,
            100_000,
            help="Keep the patterns that fewer than this many others beat.",
            **pick.kept("depth", 1),
        ),
        "min_length": st.number_input(
            "Least length",
            1,
            100_000,
            help="The fewest items in a pattern.",
            **pick.kept(f"length {length}", length),
        ),
        "min_support": st.number_input(
            f"Least support, in {data.row_noun}",
            1,
            len(data),
            help="1 is no threshold.",
            **pick.kept("support", 1),
        ),
        "time_limit": st.number_input(
            "Time limit, in seconds", 1, 1_000_000, placeholder="None", **pick.kept("time", None)
        ),
        "lookahead": st.checkbox(
            "Look ahead",
            help="ClosedSky's second filtering rule. The results are the same.",
            **pick.kept("lookahead", False),
        ),
    }
    titles = {measure: describe(measure, data)[0] for measure in measures}
    stepped = st.multiselect(
        "Compare in steps",
        titles,
        format_func=titles.__getitem__,
        placeholder="Exactly",
        select_all=False,
        help="Values within one step tie, which usually leaves fewer patterns.",
        **pick.kept(f"stepped {measures}", []),
    )
    steps = []
    for measure in stepped:
        st.text(f"Step of {titles[measure]}")
        size = st.number_input(
            "Step",
            1e-9,
            format="%g",
            label_visibility="collapsed",
            **pick.kept(f"step {measure}", STEPS.get(measure, 0.01)),
        )
        steps.append((measure, size))
    return options | {"steps": tuple(steps)}


def sides(pick: Pickers) -> tuple[list[str], list[str], int | None]:
    left = pick.items("Allowed in “if”", "antecedent", placeholder="Anything")
    right = pick.items("Allowed in “then”", "consequent", placeholder="Anything")
    longest = st.number_input("Most items in “if”", 1, placeholder="No limit", **pick.kept("longest", None))
    return left, right, longest
