"""The gene data in use, in a few sentences."""

import streamlit as st

from miner.dashboard import state
from miner.dashboard.gene_reading import in_words
from miner.dashboard.text import aside, notice
from miner.genes.choosing import sides
from miner.model.dataset import Dataset
from miner.model.words import counted


def show_summary(data: Dataset) -> None:
    terms, calls = sides(data)
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        notice(" ".join([_sizes(data, terms, calls), _next_step(data, terms, calls)]))
        if terms and calls and st.button("Explain each condition", type="primary"):
            state.change(question="conditions")
            st.switch_page("pages/rules.py")
    background = (
        f"The background is the genes {data.genes.background}."
        if data.genes and data.genes.from_files
        else ""
    )
    aside(" ".join([*in_words(data.reading), background]))


def _sizes(data: Dataset, terms: list[str], calls: list[str]) -> str:
    sizes = counted(len(data), "genes") + (f" and {counted(len(terms), 'terms')}" if terms else "")
    if data.expression is None:
        return f"{sizes}."
    if data.expression.shape[1] > 1:
        return f"{sizes}, in {data.expression.shape[1]:,} conditions."
    over, under = (
        sum(data.cover(call).count() for call in calls if call.endswith(side)) for side in ("_over", "_under")
    )
    return f"{sizes}. {over:,} are over-expressed, and {under:,} under."


def _next_step(data: Dataset, terms: list[str], calls: list[str]) -> str:
    if not terms:
        return "Add annotations to explain them."
    if data.expression is None and not calls:
        return "Paste a list of genes below, or add expression."
    if not calls:
        return "No gene passes the cut-offs; loosen them below."
    holds_levels = data.reading.get("scale", "ratios") != "ratios"
    if holds_levels and state.analysis()["baseline"] is None:
        return "Each is compared with the mean of all. Name replicates and a baseline under “Sample groups”."
    return ""
