"""The upload of a lookup table."""

import streamlit as st

from miner.dashboard import results, state, uploads
from miner.dashboard.text import aside, notice
from miner.engine.errors import quoted
from miner.model.categories import levels

HELP = "A line per item, with the item in the first column, as CSV, xlsx or Parquet."


def show_lookup_upload() -> None:
    """The upload, and what the present table gives the items. It needs data that can be read."""
    table = state.analysis()["item_table"]
    label = (
        "Add names, categories or prices from a lookup table" if table is None else "Use another lookup table"
    )
    files = uploads.uploader(label, "lookup-upload", help=HELP)
    if len(files) > 1:
        notice("Give one lookup table. If you have several, join them first.", "error")
    elif files:
        state.change(item_table=files[0])
        st.rerun()  # the sidebar is already drawn
    if table is None:
        return
    st.button("Remove the lookup table", on_click=state.change, kwargs={"item_table": None})
    data = results.unrolled().data
    parts = {
        "Names": [data.roles.label] if data.roles.label else [],
        "Levels": levels(data),
        "Values": data.values,
    }
    gains = " ".join(f"{title}: {quoted(columns)}." for title, columns in parts.items() if columns)
    notice(f"Joined {table.name}. {gains}")
    aside(*data.notes[len(state.loaded().data.notes) :])
