"""The sidebar's row filter and level. They change the data for every page."""

from functools import partial

import streamlit as st

from miner.dashboard import controls, results, state
from miner.dashboard.segment_picker import pending, pick_segment, set_pending, subjects
from miner.dashboard.text import aside
from miner.model.categories import levels
from miner.model.dataset import Dataset
from miner.model.segments import Segment

SINGLE_ITEMS = "Single items"


def show_narrowing(data: Dataset) -> None:
    """The controls that the named `data` has a use for, and the filters that are in force."""
    filters, choices = state.analysis()["where"], _levels()
    can_filter = bool(filters or subjects(data))
    if not can_filter and not choices:
        return
    with st.container(horizontal=True, gap="xsmall"):
        if can_filter:
            _filter_menu(data, filters)
        if choices:
            _level_menu(choices)
    if filters:
        aside(f"Only where {', and '.join(map(str, filters))}.")


def _levels() -> list[str]:
    """Those of the items before any roll-up, so that one can go back to a finer level."""
    analysis = state.analysis()
    offered = results.remembered("levels", single := results.unrolled(), lambda: levels(single.data))
    return list(dict.fromkeys([*offered, *filter(None, [analysis["level"]])]))


def _level_menu(choices: list[str]) -> None:
    titles = {SINGLE_ITEMS: None} | {f"By {level}": level for level in choices}
    current = next(title for title, level in titles.items() if level == state.analysis()["level"])
    st.selectbox(
        "Level",
        titles,
        label_visibility="collapsed",
        **controls.showing("level", current, lambda title: state.change(level=titles[title])),
    )


def _filter_menu(data: Dataset, filters: tuple[Segment, ...]) -> None:
    with st.popover(f"Which {data.row_noun}", key="row filter", on_change="rerun") as menu:
        if not menu.open:
            return
        with st.container(width=280):
            for place, segment in enumerate((*filters, None)):
                label = "And by" if place else f"Filter the {data.row_noun} by"
                pick_segment(label, data, segment, partial(_change_filter, place), f"where {place}")
            if filters:
                st.button(f"Use all {data.row_noun}", on_click=_clear_filters)


def _change_filter(place: int, segment: Segment | None) -> None:
    filters = list(state.analysis()["where"])
    filters[place : place + 1] = [segment] if segment else []
    unfinished = pending(f"where {place}")
    set_pending(f"where {place}", None)
    set_pending(f"where {len(filters)}", unfinished)  # a column with no value yet is always the last control
    state.change(where=filters)


def _clear_filters() -> None:
    set_pending("where 0", None)
    state.change(where=None)
