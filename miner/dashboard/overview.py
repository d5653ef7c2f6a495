"""What was read."""

import numpy as np
import pandas as pd
import streamlit as st

from miner.dashboard import results, state, widgets
from miner.dashboard.text import aside, notice
from miner.genes.links import item_url
from miner.model.words import counted, number, singular
from miner.plots.data import frequency_plot

MOST_ITEMS = 20_000


def show_summary() -> None:
    data = state.loaded().data
    size = f"{counted(len(data), data.row_noun)} and {counted(len(data.items), 'items')}"
    average = f"{number(len(data.rows.items) / len(data))} per {singular(data.row_noun)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(f"In use: {state.analysis().title}. {size}, with an average of {average}.")
        if st.button("See the rules", type="primary"):
            st.switch_page("pages/rules.py")


def show_notes() -> None:
    """What reading decided, dropped or doubted."""
    aside(*state.loaded().data.notes, state.analysis().credit)


def show_contents() -> None:
    data = results.named().data
    commonest, every, rows = st.tabs(["Commonest items", "All items", f"First {data.row_noun}"])
    with commonest:
        widgets.plot(frequency_plot(data), "frequencies")
        first = int(data.counts.argmax())
        aside(
            f"{data.label(data.items[first])} is in {counted(data.counts[first], data.row_noun)}. Items this "
            "common turn up in many rules; exclude them to see past them."
        )
    with every:
        top = data.commonest(MOST_ITEMS)
        names = pd.Series([data.items[item] for item in top], dtype=object)
        columns = {
            "item": names,
            "label": names.map(data.labels.get),
            "group": names.map(data.groups.get),
            data.row_noun: data.counts[top],
            **{f"value: {column}": names.map(values.get) for column, values in data.values.items()},
            "page": names.map(item_url),
        }
        link = {"page": st.column_config.LinkColumn(display_text="open")}
        st.dataframe(
            pd.DataFrame(columns).dropna(axis=1, how="all"),
            hide_index=True,
            column_config=link,
            placeholder="",
        )
        if len(top) < len(data.items):
            st.caption(f"Showing the {len(top):,} commonest of {len(data.items):,} items.")
    with rows:
        widgets.show_rows(data, np.arange(min(len(data), 100)))
