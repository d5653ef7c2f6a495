"""A control for every part of a reading. Each shows what was guessed, and a change applies at once."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import streamlit as st

from miner.dashboard import file_draft
from miner.dashboard.controls import showing
from miner.io import LAYOUTS, OPTIONS, Preview, Reading
from miner.io.reading import LAYOUTS_USING

OPTION = {option.name: option for option in OPTIONS}
ROLES_IN = {
    "long": ("basket", "item", "quantity", "price", "category", "class_column", "ignore"),
    "baskets": ("basket", "details", "class_column", "ignore"),
    "onehot": ("basket", "details", "class_column", "ignore"),
    "table": ("basket", "class_column", "details", "ignore", "ranged", "flags", "lists"),
}
ENDS = {"0": "The first item", "-1": "The last item"}
MARKS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Space"}
ENCODINGS = {
    "utf-8": "UTF-8",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese, simplified (GB)",
    "cp950": "Chinese, traditional (Big5)",
    "cp949": "Korean",
    "utf-16-le": "UTF-16",
    "mac-roman": "Western (old Mac)",
}
GUESS = "Work it out"
PER_LINE = 4


def role_title(role: str, layout: str | None) -> str:
    return "Row name" if role == "basket" and layout != "long" else OPTION[role].title


def show_roles(reading: Reading, top: Preview) -> None:
    """The sheet, the layout, and each role's columns."""
    roles = ROLES_IN.get(reading.layout or "", ()) if top.columns else ()
    places = _places(len(roles) + 1 + bool(top.sheets[1:]))
    if top.sheets[1:]:
        with next(places):
            _menu("sheet", reading.sheet, {name: name for name in top.sheets})
    with next(places):
        _menu("layout", reading.layout, LAYOUTS)
    for role in roles:
        with next(places):
            _role(role, reading, top.columns)


def show_format(reading: Reading, is_text: bool) -> None:
    """How the cells are found. `is_text` is false for a workbook or Parquet, which have no separator."""
    places = _places(2 * PER_LINE)
    if is_text:
        with next(places):
            _menu("encoding", reading.encoding, ENCODINGS)
        with next(places):
            _menu("separator", reading.separator, MARKS, accept_new_options=True)
    for name in ("header_row", "first_row"):
        with next(places):
            _number(name, getattr(reading, name))
    with next(places):
        _menu("decimal", reading.decimal, OPTION["decimal"].choices)
    with next(places):
        _menu("split", reading.split, {"": "None", **MARKS}, accept_new_options=True)
    with next(places):
        _menu("dayfirst", reading.dayfirst, {True: "Yes: 31/12/2024", False: "No: 12/31/2024"})
    if reading.layout == "table":
        with next(places):
            _number("ranges", reading.ranges)
    with st.container(horizontal=True):
        for name in ("keep_case", "totals", "fill_down"):
            if reading.layout in LAYOUTS_USING.get(name, LAYOUTS):
                st.checkbox(**_bound(name, bool(getattr(reading, name))))


def _places(count: int) -> Iterator[Any]:
    return iter([place for _ in range(0, count, PER_LINE) for place in st.columns(PER_LINE)])


def _bound(name: str, value: Any, change: Callable[[Any], None] | None = None) -> dict[str, Any]:
    change = change or (lambda new: file_draft.correct(**{name: new}))
    return {
        "label": OPTION[name].title,
        "help": OPTION[name].help,
        **showing(f"reading {name}", value, change),
    }


def _menu(
    name: str,
    value: Any,
    choices: Mapping[Any, str],
    change: Callable[[Any], None] | None = None,
    **keywords: Any,
) -> None:
    """It has no empty state, since Escape would empty it and so change the reading."""
    value = GUESS if value is None else value
    titles = {**choices, value: choices.get(value, str(value))}
    st.selectbox(
        options=titles,
        format_func=lambda key: titles.get(key, key),
        **_bound(name, value, change),
        **keywords,
    )


def _number(name: str, value: int | None) -> None:
    least, most = (None if end is None else int(end) for end in (OPTION[name].least, OPTION[name].most))
    st.number_input(min_value=least, max_value=most, value=None, placeholder=GUESS, **_bound(name, value))


def _role(role: str, reading: Reading, columns: list[str]) -> None:
    layout, value = reading.layout, getattr(reading, role)

    def change(new: Any) -> None:
        is_end = layout == "baskets" and isinstance(new, str) and new in ENDS
        # The layout on screen stays, whatever the guess would now be.
        file_draft.correct(**{role: int(new) if is_end else new, "layout": layout})

    if OPTION[role].kind == "columns":
        chosen = list(value or ())
        keywords: dict[str, Any] = _bound(role, chosen, change) | {"label": role_title(role, layout)}
        empty = "Choose" if (layout, role) == ("long", "basket") else "None"
        options = list(dict.fromkeys(columns + chosen))
        st.multiselect(options=options, placeholder=empty, select_all=False, wrap=True, **keywords)
        return
    choices: dict[Any, str] = {} if role == "item" else {False: "None"}
    if layout == "baskets":
        choices |= ENDS
    if layout != "baskets" or reading.header_row:
        choices |= {column: column for column in columns}
    if role == "class_column":  # which is never guessed
        value = False if value is None or value is False else str(value)
    _menu(role, value, choices, change)
