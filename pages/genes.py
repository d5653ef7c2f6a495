from collections.abc import Callable
from functools import partial

import streamlit as st

from miner.dashboard import gene_draft, gene_reading, state
from miner.dashboard.gene_list import show_list_form
from miner.dashboard.gene_reader import show_uploads
from miner.dashboard.gene_summary import show_summary
from miner.dashboard.text import aside
from miner.engine.errors import MinerError
from miner.model.dataset import Dataset

st.title("Open gene data", anchor=False)
st.caption(
    "Give expression and annotations to see which terms explain each condition. "
    "For a list of genes, annotations are enough."
)
show_uploads()

in_use: Dataset | None
try:
    in_use = state.loaded().data
except MinerError:  # it was saved without its files, which can be given here
    in_use = None
source, is_read = gene_draft.source(), gene_draft.pending() is None
data = in_use if in_use is not None and in_use.genes and is_read else None
# The menus list what the files held when they last could be read.
reading = in_use.reading if in_use is not None and gene_draft.source_in_use() else {}
if data is None and not source:
    st.button("Try it on yeast under heat shock", on_click=state.open_sample, args=("yeast",))
    st.stop()
with st.container():
    if data is not None:
        show_summary(data)


def show_expression() -> None:
    if source.get("expression"):
        gene_reading.show_expression_options(reading)
    if data is not None:
        gene_reading.show_cutoffs(data)


tabs: dict[str, Callable[[], None]] = {}
if source.get("expression") or (data is not None and data.expression is not None):
    tabs["Cut-offs and columns"] = show_expression
if source.get("expression") and ("scale" in reading or not reading.get("expression")):
    tabs["Sample groups"] = partial(gene_reading.show_groups, reading)
if data is not None and data.reading.get("annotations"):
    tabs["Gene list"] = partial(show_list_form, data)
if source:
    tabs["Gene names"] = partial(gene_reading.show_matching, reading if is_read else {})
if source.get("annotations"):
    tabs["GO filters"] = partial(gene_reading.show_annotation_options, reading)
if data is not None:
    tabs["What was done"] = partial(aside, *data.notes, state.analysis().credit)
# Tabs come and go with the files, which would send Streamlit back to the first.
last_open = st.session_state.get("gene tab")
shown = st.tabs(
    list(tabs), default=last_open if last_open in tabs else None, key="gene tab", on_change="rerun"
)
for tab, show in zip(shown, tabs.values(), strict=True):
    if tab.open:
        with tab:
            show()
