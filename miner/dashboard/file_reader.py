"""The Data page's upload: take a file, show how it is read, and let the user correct that."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from miner.dashboard import file_controls, file_draft, state
from miner.dashboard.callbacks import latest
from miner.dashboard.file_draft import Doubtful, Draft
from miner.dashboard.text import aside, notice
from miner.dashboard.uploads import uploader
from miner.io import AmbiguousLayout, Preview, Reading
from miner.io.files import UnclearText
from miner.io.formats import GeneFile
from miner.model.dataset import Dataset
from miner.rules.evidence import rows_in_words

LABEL = (
    "Baskets, an order table or a spreadsheet. It stays on this computer. Gene files go on the Genes page."
)
FORMATS = (
    "CSV or other text, Excel, Parquet, ARFF, .cxt or .dat, zipped or not; a .dat file's .names; or a saved "
    ".skyminer analysis."
)
SHOWN_LINES, SHOWN_COLUMNS = 20, 60
ROW_HEIGHT, TABLE_HEIGHT = 28, 212  # pixels: two lines of headers, and five of data
# What a column does if it has no role of its own.
OTHERWISE = {"long": "Details", "baskets": "Items", "onehot": "Items", "table": "Values"}
WIDE_SPACE = "\u2007"
SHORT_TITLES = {"ignore": "Ignored", "ranged": "Ranges"}


def show_upload() -> None:
    if files := uploader(LABEL, "data-upload", help=FORMATS):
        file_draft.take(files)
        st.rerun()  # the sidebar is already drawn


def show_problem(draft: Draft) -> None:
    """Why the file is not in use yet, and the ways on."""
    error = draft.error
    if isinstance(error, AmbiguousLayout):
        notice(error.problem, "warning")
        answers = dict(error.choices)
        answer = st.selectbox("How should it be read?", answers)
    elif isinstance(error, Doubtful):
        notice(f"{error} Is the file read as you meant? You can correct that below.", "warning")
    else:
        notice(str(error), "error")
    with st.container(horizontal=True, vertical_alignment="center"):
        if isinstance(error, AmbiguousLayout):
            choose = latest("answer", lambda: file_draft.read(draft.source | answers[answer]))
            st.button("Read it this way", type="primary", on_click=choose)
        elif isinstance(error, Doubtful):
            st.button("Use it anyway", on_click=latest("anyway", lambda: file_draft.read(draft.source, True)))
        elif isinstance(error, GeneFile):
            st.page_link("pages/genes.py", label="Go to the Genes page", icon=":material/arrow_forward:")
        st.button("Cancel", on_click=file_draft.discard)
        aside(f"Meanwhile, the data in use is unchanged: {state.analysis().title}.")


def show_reading(data: Dataset | None) -> None:
    """The file's first lines beside the rows that come of them, and the controls.

    data: what the file gives, or None if it cannot be read yet.
    """
    source, draft = file_draft.source(), file_draft.draft()
    if "file" not in source or (draft and isinstance(draft.error, GeneFile)):
        return
    top = file_draft.top(source | dict(data.reading) if data else source)
    is_corrected = bool(source.keys() - file_draft.FILES)
    is_unclear_text = draft and isinstance(draft.error, UnclearText)
    if not (top or is_corrected or is_unclear_text):
        return  # no control would mend it
    reading = top.reading if top and not data else Reading.from_keywords(data.reading if data else source)
    if draft and isinstance(draft.error, AmbiguousLayout):
        reading = replace(reading, layout=reading.layout or draft.error.choices[0][1].get("layout"))
    with st.container():  # always there, so that what follows does not shift and fold up
        if top:
            _show_lines(top, reading, data)
            file_controls.show_roles(reading, top)
    needs_a_look = top is None or reading.encoding not in (None, "utf-8")
    with st.expander("Encoding, separator, header and more", expanded=needs_a_look):
        file_controls.show_format(reading, is_text=top is None or bool(reading.encoding))
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_corrected:
            st.button("Forget my corrections", on_click=file_draft.start_again)
        if "names" in source:
            st.button("Remove the names file", on_click=file_draft.correct, kwargs={"names": None})
            aside(f"The items are named by {source['names'].name}.")


def _show_lines(top: Preview, reading: Reading, data: Dataset | None) -> None:
    if top.head.empty:
        return
    left, right = st.columns([3, 2]) if data else (st.container(), None)
    lines = top.head.iloc[:, :SHOWN_COLUMNS]
    roles = {
        column: SHORT_TITLES.get(role) or file_controls.role_title(role, reading.layout)
        for role in file_controls.ROLES_IN.get(reading.layout or "", ())
        for column in reading.columns_of(role)
    }
    otherwise = OTHERWISE[reading.layout] if data and reading.layout else "Not settled"
    # A column is made as wide as its name, which must leave room for the role above it.
    titled = ((roles.get(column, otherwise), column) for column in lines)
    headers = pd.MultiIndex.from_tuples(
        [(role, column.ljust(len(role) + 1, WIDE_SPACE)) for role, column in titled]
    )
    with left:
        st.caption("The file's first lines, under each column's role")
        st.dataframe(
            lines.set_axis(headers, axis="columns"),
            height=TABLE_HEIGHT,
            row_height=ROW_HEIGHT,
        )
    if data and right:
        rows = rows_in_words(data, np.arange(min(len(data), SHOWN_LINES)))
        right.caption(f"The first {data.row_noun} that come of them")
        shown = rows[[name for name in ("name", "class", "items") if name in rows]]
        wide = {
            "items": st.column_config.TextColumn(width="large", help="Double-click a cell to read all of it.")
        }
        right.container(key="first-rows").dataframe(
            shown,
            hide_index=True,
            column_config=wide,
            height=TABLE_HEIGHT,
            row_height=ROW_HEIGHT,
        )
