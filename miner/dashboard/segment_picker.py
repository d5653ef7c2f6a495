"""The control that picks a segment: first a column, then its values or a range."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd
import streamlit as st

from miner.dashboard import controls, state
from miner.engine.errors import MinerError
from miner.model.dataset import Dataset
from miner.model.row_columns import (
    PARTS,
    find_column,
    kind_of,
    offered_columns,
    offered_parts,
    offered_values,
)
from miner.model.segments import Segment

Subject = tuple[str, str | None]  # a column, and the part of its dates

FEW_NUMBERS = 12  # a column with no more is chosen from by value, and one with more by range
MOST_MENU_VALUES = 1_000  # rarer ones are typed

_subjects: WeakKeyDictionary[Dataset, list[Subject]] = WeakKeyDictionary()


def subjects(data: Dataset) -> list[Subject]:
    """What the rows of `data` can be chosen by. If there is nothing, do not offer the control."""
    if data not in _subjects:
        columns = offered_columns(data)
        _subjects[data] = [(name, part) for name in columns for part in (*offered_parts(data, name), None)]
    return _subjects[data]


def subject_title(data: Dataset, subject: Subject) -> str:
    column, part = subject
    if part:
        return f"{column}: {PARTS[part]}"
    is_date = column in data.row_table and kind_of(data.row_table[column]) == "date"
    return f"{column}: a range of days" if is_date else column


def first_segment(data: Dataset, subject: Subject | None = None) -> Segment:
    """A segment of `data` to start from, by this `subject` or by its first one."""
    column, part = subject or subjects(data)[0]
    cells = data.row_table[column]
    if _goes_by_range(cells, part):
        middle = cells[cells > cells.min()].quantile(0.5, interpolation="lower")
        return Segment(column, low=middle.date() if kind_of(cells) == "date" else middle)
    first = "weekend" if part == "weekend" else next(iter(offered_values(data, column, part)))
    return Segment(column, part, (first,))


def _goes_by_range(cells: pd.Series, part: str | None) -> bool:
    kind = kind_of(cells)
    return (kind == "date" and not part) or (kind == "number" and cells.nunique() > FEW_NUMBERS)


def pending(key: str) -> Subject | None:
    """The column that the control with this `key` shows while none of its values is chosen."""
    return st.session_state.get(f"{key} pending")


def set_pending(key: str, subject: Subject | None) -> None:
    st.session_state[f"{key} pending"] = subject


def pick_segment(
    label: str,
    data: Dataset,
    segment: Segment | None,
    on_change: Callable[[Segment | None], None],
    key: str,
    placeholder: str = "Choose a column",
    starts: bool = False,
) -> None:
    """Show a segment, and hand each change of it to `on_change`.

    label: of the menu of columns. The menu of values is labelled "`label`: values", out of sight.
    data: whose row table it chooses from.
    segment: the present choice. It is None too while a column is chosen but none of its values.
    key: tells this control from the others.
    placeholder: what the menu says while no column is chosen.
    starts: choosing a column also chooses its first value, so that there is something to show at once.
    """
    offered = subjects(data)
    subject = pending(key) if pending(key) in offered else None
    if segment is not None:
        subject = (segment.column, segment.part)
    titles = {subject_title(data, each): each for each in (*offered, *filter(None, [subject]))}

    def take(title: str | None) -> None:
        chosen = None if title is None else titles[title]
        set_pending(key, None if starts else chosen)
        if starts or segment is not None:
            on_change(first_segment(data, chosen) if starts and chosen else None)

    shown = controls.showing(f"{key} column", subject and subject_title(data, subject), take)
    st.selectbox(label, titles, index=None, placeholder=placeholder, **shown)
    if subject is not None:
        _Choice(label, data, subject, segment, on_change, key).show()


def pick_option(name: str, data: Dataset, **keywords: Any) -> None:
    """`pick_segment` for the option of this `name`, which holds a segment of `data`."""
    keywords = {"label": controls.described(name)["label"], "key": name, "starts": True} | keywords
    pick_segment(
        data=data,
        segment=state.analysis()[name],
        on_change=lambda new: state.change(**{name: new}),
        **keywords,
    )


@dataclass(frozen=True)
class _Choice:
    """The widgets under the menu of columns."""

    label: str
    data: Dataset
    subject: Subject
    segment: Segment | None
    on_change: Callable[[Segment | None], None]
    key: str

    def show(self) -> None:
        try:
            cells = find_column(self.data, self.subject[0])
            by_range = not self.segment.values if self.segment else _goes_by_range(cells, self.subject[1])
            if by_range:
                self._range(cells)
            else:
                self._values()
        except MinerError:  # a saved segment that does not fit this data, which the page reports
            return
        if self.segment:
            shown = self._showing("negated", self.segment.negated)
            st.checkbox(f"All but these {self.data.row_noun}", **shown)

    def _showing(self, field: str, value: Any) -> dict[str, Any]:
        key = f"{self.key} {field} {self.subject}"
        return controls.showing(key, value, lambda new: self._change(**{field: new}))

    def _change(self, **fields: Any) -> None:
        chosen = (self.segment.to_json() if self.segment else {}) | fields
        is_empty = not chosen.get("values") and chosen.get("low") is None and chosen.get("high") is None
        set_pending(self.key, self.subject if is_empty else None)
        try:
            if is_empty:
                self.on_change(None)
            else:
                self.on_change(
                    replace(self.segment, **fields) if self.segment else Segment(*self.subject, **fields)
                )
        except MinerError as error:
            state.tab().message = str(error), "error"

    def _values(self) -> None:
        counts = offered_values(self.data, *self.subject)
        chosen = list(self.segment.values) if self.segment else []
        st.multiselect(
            f"{self.label}: values",
            list(dict.fromkeys([*list(counts)[:MOST_MENU_VALUES], *chosen])),
            format_func=lambda value: f"{value} ({counts[value]:,})" if value in counts else value,
            placeholder="Choose one or more",
            label_visibility="collapsed",
            accept_new_options=len(counts) > MOST_MENU_VALUES,
            select_all=False,
            **self._showing("values", chosen),
        )

    def _range(self, cells: pd.Series) -> None:
        low, high = (self.segment.low, self.segment.high) if self.segment else (None, None)
        if kind_of(cells) == "date" and not self.subject[1]:
            self._day("From", "low", low or cells.min(), cells)
            self._day("To", "high", high or cells.max(), cells)
            return
        hints = [f"{end:g}" for end in cells.agg(["min", "max"])] if kind_of(cells) == "number" else ["", ""]
        with st.container(horizontal=True, gap="xsmall"):
            self._number("From", "low", low, hints[0])
            self._number("To", "high", high, hints[1])

    def _day(self, label: str, field: str, end: Any, cells: pd.Series) -> None:
        """An open end shows the data's own, so that the calendar opens where the dates are."""
        day = pd.Timestamp(end).date()
        limits = min(day, cells.min().date()), max(day, cells.max().date())
        st.date_input(label, None, *limits, format="YYYY-MM-DD", **self._showing(field, day))

    def _number(self, label: str, field: str, end: Any, hint: str) -> None:
        shown = self._showing(field, None if end is None else float(end))
        st.number_input(label, value=None, step=1.0, format="%g", placeholder=hint, width=125, **shown)
