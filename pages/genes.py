import pandas as pd
import streamlit as st

from miner.dashboard import shell, widgets
from miner.dashboard.gene_reader import show_upload
from miner.dashboard.overview import show_summary
from miner.plots.data import cutoff_plot

pick = shell.pickers()
data = pick.data
st.title("Open gene data", anchor=False)
st.caption(
    "Each gene becomes a row. Its items are its annotations, and the conditions in which it is over- or "
    "under-expressed. Give a matrix, annotations, or both."
)
show_upload()
if data.row_noun != "genes":
    st.info(
        "The data in use is not about genes. Read your files above, or pick Yeast in the sidebar's Data menu."
    )
    st.stop()

show_summary()
if unmatched := data.reading.get("unmatched"):
    with st.expander(f"Genes that found no match ({len(unmatched):,})"):
        st.dataframe(pd.DataFrame({"gene": unmatched}), hide_index=True)
if data.expression is not None and data.cutoffs is not None:
    st.header("Cut-offs", anchor=False)
    conditions = list(data.expression)
    label = f"Conditions to draw, of {len(conditions):,}"
    if drawn := st.multiselect(
        label, conditions, max_selections=24, select_all=False, **pick.kept("conditions", conditions[:8])
    ):
        widgets.plot(cutoff_plot(data.expression, data.cutoffs, drawn), "cutoffs")
        st.caption("Each histogram counts genes by their value. A gene gets an item only beyond a line.")
