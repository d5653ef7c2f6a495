"""The Data page's upload: read the file, show how, and let the user correct that."""

from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

import miner
from miner.dashboard.text import notice
from miner.dashboard.uploads import Upload, at_most_one, read_and_adopt, uploader
from miner.io import AmbiguousLayout, Preview, preview

LAYOUTS = {
    None: "Work it out",
    "baskets": "One basket a line",
    "long": "One line per basket and item",
    "onehot": "A column per item",
    "table": "A column per attribute",
}


@dataclass
class Attempt:
    options: dict[str, Any] = field(default_factory=dict)
    tried: bool = False
    error: miner.MinerError | None = None
    top: Preview | None = None
    id: str = field(default_factory=lambda: uuid4().hex)


def _try(options: dict[str, Any]) -> None:
    st.session_state["attempt"] = Attempt(options)


def show_upload() -> None:
    attempt = st.session_state.setdefault("attempt", Attempt())
    left, right = st.columns([3, 2])
    with left:
        files = uploader(
            "Baskets, an order table or a spreadsheet",
            "data-upload",
            on_change=lambda: _try({}),
            help="CSV, TSV, Excel, Parquet, ARFF, .cxt or .dat, zipped or not. Drop a .dat and its .names "
            "together.",
        )
    with right:
        values = uploader(
            "Item values (optional)",
            "values-upload",
            on_change=lambda: _try(attempt.options),
            help="A table with the item in its first column, and numbers such as price or margin in the "
            "others.",
        )
    if not files:
        return
    if not attempt.tried:
        _read(attempt, files, values)
        st.rerun()
    if isinstance(attempt.error, AmbiguousLayout):
        notice(attempt.error.problem, "warning")
        readings = dict(attempt.error.choices)
        reading = st.selectbox("How should it be read?", readings)
        st.button(
            "Read it this way", type="primary", on_click=_try, args=[attempt.options | readings[reading]]
        )
    elif attempt.error:
        hint = " If the item values belong to other data, remove them." if values else ""
        notice(f"{attempt.error}{hint} The data that you had is unchanged.", "error")
    if attempt.top:
        with st.expander("Preview the file, and correct how it is read", expanded=attempt.error is not None):
            st.dataframe(attempt.top.head.iloc[:, :100], hide_index=True, height=220)
            _corrections(attempt, attempt.top)


def _read(attempt: Attempt, files: list[Upload], values: list[Upload]) -> None:
    attempt.tried = True
    names = [file for file in files if file.name.lower().endswith((".names", ".head"))]
    try:
        source = at_most_one([file for file in files if file not in names], "data file")
        if source is None:
            raise miner.MinerError("A .names file only names items. Drop it together with its .dat file.")
        extras = {"names": at_most_one(names, "names file"), "values": at_most_one(values, "table of values")}
        attempt.top = preview(source, attempt.options.get("sheet"))
        keywords = {"source": source, **attempt.options, **extras}
        given = {name: value for name, value in keywords.items() if value not in (None, [])}
        attempt.options = dict(read_and_adopt(miner.load, source.name, given).reading)
    except miner.MinerError as error:
        attempt.error = error.with_traceback(None)


def _corrections(attempt: Attempt, top: Preview) -> None:
    now, columns = attempt.options, top.columns
    cells = iter([cell for _ in range(3) for cell in st.columns(4)])

    def one(label: str, name: str, choices: dict[Any, str], **options: Any) -> Any:
        index = list(choices).index(now.get(name)) if now.get(name) in choices else 0
        return next(cells).selectbox(
            label, choices, index, choices.__getitem__, key=f"{attempt.id} {name}", **options
        )

    def several(label: str, name: str, **options: Any) -> list[str]:
        default = [column for column in now.get(name) or [] if column in columns]
        return next(cells).multiselect(
            label, columns, default, key=f"{attempt.id} {name}", select_all=False, **options
        )

    named = {column: column for column in columns}
    chosen: dict[str, Any] = {"sheet": None}
    if len(top.sheets) > 1:
        key = f"{attempt.id} sheet"  # another sheet has other columns, so it is read afresh
        chosen["sheet"] = one(
            "Sheet",
            "sheet",
            {name: name for name in top.sheets},
            on_change=lambda: _try({"sheet": st.session_state[key]}),
        )
    chosen["layout"] = layout = one("Layout", "layout", LAYOUTS)
    if layout == "baskets":
        chosen["class_column"] = one(
            "Class", "class_column", {None: "None", 0: "The first item", -1: "The last item"}
        )
    elif layout:
        chosen["basket"] = several(
            "Basket" if layout == "long" else "Row name", "basket", placeholder="Work it out"
        )
        chosen["class_column"] = one(
            "Class",
            "class_column",
            {None: "None", **named},
            help="The column whose values you want to tell apart.",
        )
    if layout == "long":
        chosen["item"] = one("Item", "item", {None: "Work it out", **named})
        for name, use in (
            ("quantity", "Lines with 0 or less are no purchase."),
            ("price", "Gives each item a value."),
            ("category", "Puts the items in groups."),
        ):
            chosen[name] = one(
                name.capitalize(), name, {None: "Work it out", False: "None", **named}, help=use
            )
    elif layout in ("onehot", "table"):
        chosen["ignore"] = several("Columns to ignore", "ignore", placeholder="None")
    if layout == "table":
        chosen["ranges"] = next(cells).number_input(
            "Ranges for numbers", 2, 1000, now.get("ranges", 4), key=f"{attempt.id} ranges"
        )
    st.button("Read it again", on_click=_try, args=[chosen])
