"""Tables, plots and buttons that several pages show."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from miner.dashboard import state
from miner.dashboard.callbacks import latest
from miner.export import tables
from miner.model.dataset import Dataset
from miner.model.words import counted
from miner.rules.evidence import rows_in_words

MOST_ROWS = 200  # of the data, to read on a page
MOST_LINES = 1_000
DEPTHS = (1, 3, 5, 10, 20, 50, 100)
MEDIA = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "graphml": "application/xml",
    "html": "text/html",
    "skyminer": "application/zip",
}


def plot(figure: go.Figure, key: str, on_pick: Callable[[list[int]], None] | None = None) -> None:
    """`on_pick` gets the `customdata` of the point that was clicked. The figure must mark the choice."""
    config = {"displaylogo": False, "modeBarButtons": [["toImage", "zoom2d", "pan2d", "resetScale2d"]]}
    if on_pick is None:
        st.plotly_chart(figure, key=key, config=config)
        return
    # Plotly would keep a selection of its own, and take a second click on it for none. A new key clears that.
    clicks = st.session_state.get(f"{key} clicks", 0)

    def picked() -> None:
        points = st.session_state[f"{key}-{clicks}"]["selection"]["points"]
        st.session_state[f"{key} clicks"] = clicks + 1
        on_pick([int(np.ravel(point["customdata"])[0]) for point in points if "customdata" in point])

    st.plotly_chart(
        figure, key=f"{key}-{clicks}", config=config, on_select=latest(key, picked), selection_mode="points"
    )


def download(label: str, name: str, make: Callable[[], bytes], **options: Any) -> None:
    """The file is made on the click."""
    media = MEDIA[name.rpartition(".")[2]]
    st.download_button(label, make, name, media, on_click="ignore", icon=":material/download:", **options)


def download_csv(label: str, name: str, result: tables.Exportable, **options: Any) -> None:
    complete = result.attrs.get("complete", True) if isinstance(result, pd.DataFrame) else result.complete
    name += ".csv" if complete else "-incomplete.csv"
    download(label, name, lambda: tables.as_bytes(tables.write_csv, result), **options)


def say_if_cut(shown: int, total: int, noun: str) -> None:
    if shown < total:
        st.caption(f"Showing the first {shown:,} of {total:,} {noun}. The download has them all.")


def depth_buttons() -> None:
    depth = state.analysis()["depth"]
    more = min((each for each in DEPTHS if each > depth), default=depth)
    fewer = max((each for each in DEPTHS if each < depth), default=1)
    runners_up = "Also take the runners-up: patterns that only a few others beat."
    st.button(
        "Show more", on_click=state.change, kwargs={"depth": more}, disabled=more == depth, help=runners_up
    )
    if depth > 1:
        st.button("Show fewer", on_click=state.change, kwargs={"depth": fewer})


def show_rows(data: Dataset, rows: np.ndarray) -> None:
    wide = st.column_config.TextColumn(width=560, help="Double-click a cell to read all of it.")
    height = min(260, 38 + 35 * len(rows))
    st.dataframe(rows_in_words(data, rows), hide_index=True, column_config={"items": wide}, height=height)


def rows_to_read(data: Dataset, rows: np.ndarray, name: str) -> None:
    """The first of these `rows`, and all of them as a download of this `name`."""
    if not len(rows):
        st.caption(f"There are no such {data.row_noun}.")
        return
    show_rows(data, rows[:MOST_ROWS])
    say_if_cut(MOST_ROWS, len(rows), data.row_noun)
    label = f"{counted(len(rows), data.row_noun)} (CSV)"
    download(
        label, f"{name}.csv", lambda: tables.as_bytes(tables.write_csv, rows_in_words(data, rows)), key=name
    )
