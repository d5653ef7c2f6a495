"""Pasting a list of genes, and the background that it was drawn from."""

import streamlit as st

from miner.dashboard import state
from miner.dashboard.group import NO_GROUP, split_names
from miner.dashboard.text import notice
from miner.engine.errors import MinerError
from miner.genes.choosing import with_background
from miner.model.dataset import Dataset


def show_list_form(data: Dataset) -> None:
    """A list that does not match the `data` stays here, to be mended."""
    analysis = state.analysis()
    with st.form("gene list", border=False):
        left, right = st.columns(2)
        listed = left.text_area(
            "Your genes",
            "\n".join(analysis["class_rows"] or ()),
            placeholder="Symbols, ids or synonyms: one a line, or with commas",
        )
        background = right.text_area(
            "Background (optional)",
            "\n".join(analysis["background"] or ()),
            placeholder=f"All the genes that could have been in your list. Left empty, all {len(data):,}.",
        )
        if not st.form_submit_button("Find what they have in common", type="primary"):
            return
    genes, others = split_names(listed, data), split_names(background, data)
    try:
        (with_background(data, others) if others else data).with_class(rows=genes)
    except MinerError as error:
        return notice(str(error), "error")
    state.change(**NO_GROUP | {"question": "group", "class_rows": genes, "background": others or None})
    st.switch_page("pages/rules.py")
