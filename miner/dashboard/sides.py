"""The controls that choose the two sides of a comparison."""

from contextlib import suppress
from functools import partial

import streamlit as st

from miner.dashboard import controls, segment_picker, state, uploads
from miner.dashboard.text import aside, notice
from miner.engine.errors import MinerError
from miner.model.dataset import Dataset
from miner.model.row_columns import offered_values
from miner.model.segments import Segment

REST, SEGMENT, FILE = "The rest", "Another segment", "An earlier file"
WANTED = "compare against"  # the kind of side B that was asked for, while the analysis has none of that kind
MOST_SUGGESTIONS = 4


def choose_sides(data: Dataset) -> bool:
    """Show the controls for the named `data`, and return whether both sides have been chosen."""
    analysis, has_segments = state.analysis(), bool(segment_picker.subjects(data))
    kind = _kind_of_b() if has_segments else FILE
    side_a, side_b = st.columns(2, gap="medium")
    with side_a:
        if kind == FILE:
            aside("Side A", analysis.title)
        else:
            choose = partial(_choose_first, data)
            segment_picker.pick_segment("Side A", data, analysis["segment"], choose, "segment", starts=True)
    with side_b:
        if has_segments:
            shown = controls.showing("kind of side B", kind, lambda new: _compare_against(new, data))
            st.segmented_control("Side B", (REST, SEGMENT, FILE), required=True, **shown)
        if kind == SEGMENT:
            segment_picker.pick_option("against", data, label="Segment for side B")
        elif kind == FILE:
            _choose_file("Earlier file" if has_segments else "Side B: an earlier file")
    if kind == FILE:
        return analysis["earlier"] is not None
    return analysis["segment"] is not None and (kind == REST or analysis["against"] is not None)


def _kind_of_b() -> str:
    analysis = state.analysis()
    if analysis["earlier"] is not None:
        return FILE
    return SEGMENT if analysis["against"] is not None else st.session_state.get(WANTED, REST)


def _choose_first(data: Dataset, first: Segment | None) -> None:
    """Side B moves out of the way if the sides would overlap, as they do when side A takes another column."""
    second = state.analysis()["against"]
    if first and _kind_of_b() == SEGMENT:
        with suppress(MinerError):  # a typed value that the data lacks, which the page reports
            if second is None or (first.flags(data) & second.flags(data)).any():
                second = _counterpart(first, data)
    state.change(segment=first, against=second)


def _compare_against(kind: str, data: Dataset) -> None:
    st.session_state[WANTED] = kind
    first = state.analysis()["segment"]
    state.change(earlier=None, against=_counterpart(first, data) if first and kind == SEGMENT else None)


def _counterpart(first: Segment, data: Dataset) -> Segment:
    """A segment to start side B from: the first other value of the same column, or else all the others."""
    if first.values and not first.negated:
        taken = first.flags(data)
        for value in offered_values(data, first.column, first.part):
            other = Segment(first.column, first.part, (value,))
            if not (other.flags(data) & taken).any():
                return other
    return first.opposite()


def _choose_file(label: str) -> None:
    if (earlier := state.analysis()["earlier"]) is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            aside(f"{label}: {earlier.name}")
            st.button("Choose another", on_click=_forget_file)
        return
    files = uploads.uploader(label, "earlier-upload", help="It is read and filtered as the present file is.")
    if len(files) > 1:
        notice("Choose one file to compare with.", "error")
    elif files:
        state.change(earlier=files[0])
        st.rerun()


def _forget_file() -> None:
    st.session_state[WANTED] = FILE
    state.change(earlier=None)


def suggest_sides(data: Dataset) -> None:
    """What to do while the sides have not been chosen, with a few comparisons that take one click."""
    subjects = segment_picker.subjects(data)
    if not subjects:
        aside(
            "This data has no dates, stores or other columns to split it by, so it can only be compared with "
            "another file. The sample Complete Journey has them."
        )
    elif _kind_of_b() == REST:
        # One suggestion for each column, by its first part.
        firsts = list({column: (column, part) for column, part in reversed(subjects)}.values())[::-1]
        for place, subject in enumerate(firsts[:MOST_SUGGESTIONS]):
            segment = segment_picker.first_segment(data, subject)
            with st.container(horizontal=True, vertical_alignment="center"):
                st.button("Try", key=f"try {place}", on_click=state.change, kwargs={"segment": segment})
                aside(f"{segment}, against the rest")
