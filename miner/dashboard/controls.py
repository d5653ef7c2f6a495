"""Widgets that show an option of the analysis, and change it. They keep no state of their own."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from miner.analysis.options import OPTIONS
from miner.analysis.selection import GROUP
from miner.dashboard import results, state
from miner.dashboard.callbacks import latest
from miner.engine.checks import support_rows
from miner.engine.errors import MinerError
from miner.model.dataset import Dataset

MOST_MENU_ITEMS = 2_000  # rarer items are typed; a longer menu would slow every click


def showing(key: str, value: Any, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """The keywords for a widget that shows `value`, and hands what the user chooses to `on_change`."""
    # A widget that must show something else is replaced. Were it only told the new value, a click that is
    # already on its way would bring the old one back, and that would pass for the user's choice.
    turn = st.session_state.get(f"{key} turn", 0)
    if st.session_state.get(f"{key} {turn}", value) != value:
        st.session_state[f"{key} turn"] = turn = turn + 1
    widget = f"{key} {turn}"
    st.session_state.setdefault(widget, value)
    return {"key": widget, "on_change": latest(key, lambda: on_change(st.session_state[widget]))}


def bound(name: str) -> dict[str, Any]:
    """The keywords for a widget whose value is the option of this `name`."""
    value = state.analysis()[name]
    return showing(
        name, list(value) if isinstance(value, tuple) else value, lambda new: state.change(**{name: new})
    )


def described(name: str) -> dict[str, Any]:
    """The option's label and tooltip."""
    return {"label": OPTIONS[name].title, "help": OPTIONS[name].help}


def control(name: str, **keywords: Any) -> Any:
    """The plain widget for an option that is a flag, a number or one of its choices."""
    option = OPTIONS[name]
    keywords = described(name) | bound(name) | keywords
    if option.kind == "flag":
        return st.checkbox(**keywords)
    if option.choices:
        return st.selectbox(
            options=option.choices, index=None, format_func=option.choices.__getitem__, **keywords
        )
    number = int if option.kind == "whole" else float
    least, most = (None if end is None else number(end) for end in (option.least, option.most))
    # With no value of its own, the widget can be emptied, which gives the option its default.
    keywords.setdefault("placeholder", "No limit")
    return st.number_input(min_value=least, max_value=most, value=None, **keywords)


def support(name: str, data: Dataset, usual: int | None = None, **keywords: Any) -> None:
    """A least support, in rows of `data`. While the option is open, `usual` is shown."""
    value = state.analysis()[name]
    try:
        rows = usual if value is None else support_rows(value, len(data))
    except MinerError:  # more than there are rows, which the page reports
        rows = value if isinstance(value, int) else None
    label = f"{OPTIONS[name].title}, in {data.row_noun}"
    keywords = {"label": label, "placeholder": "No limit"} | keywords
    st.number_input(
        min_value=1, value=None, **showing(name, rows, lambda new: state.change(**{name: new})), **keywords
    )


def item_menu(chosen: Sequence[str], groups: bool) -> dict[str, Any]:
    """The keywords for a menu of the commonest items, which also takes typed names and patterns."""
    stage = results.named()
    items, kinds = results.remembered("menu", stage, lambda: _menu_entries(stage.data))
    entries = {choice: choice for choice in chosen} | (kinds if groups else {}) | items
    order = [*(kinds if groups else ()), *items, *chosen]
    return {
        "options": list(dict.fromkeys(order)),
        "format_func": lambda choice: entries.get(choice, choice),
        "accept_new_options": True,
    }


def _menu_entries(data: Dataset) -> tuple[dict[str, str], dict[str, str]]:
    """The text that the menu shows for each item, and for each group."""
    names = [data.items[item] for item in data.commonest(MOST_MENU_ITEMS)]
    items = {name: f"{data.labels[name]} ({name})" if name in data.labels else name for name in names}
    groups = sorted(set(data.groups.values()))[:MOST_MENU_ITEMS]
    return items, {f"{GROUP}{group}": f"All of: {group}" for group in groups}


def items(name: str, groups: bool = True, **keywords: Any) -> list[str]:
    """The menu for an option that holds items."""
    placeholder = "Items, groups or a pattern" if groups else "Choose items"
    keywords = {**described(name), "placeholder": placeholder, "select_all": False, **keywords}
    return st.multiselect(**item_menu(state.analysis()[name], groups), **bound(name), **keywords)


def item(name: str, **keywords: Any) -> str | None:
    """The menu for an option that holds one item."""
    chosen = state.analysis()[name]
    menu = item_menu([] if chosen is None else [chosen], groups=False)
    return st.selectbox(**menu, index=None, **bound(name), **described(name) | keywords)
