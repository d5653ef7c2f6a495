"""A comparison's items, or its rules, side by side in a table and on a plot."""

import math
from typing import Any

import pandas as pd
import streamlit as st

from miner.analysis import differences
from miner.dashboard import results, widgets
from miner.dashboard.rule_table import HEADER_PIXELS, LETTER_PIXELS, ROW_PIXELS
from miner.dashboard.text import aside, notice
from miner.plots.compare import MOST_POINTS, difference_plot
from miner.rules.difference import Difference, Differences, ItemDifferences

NARROW_NAME_PIXELS = 165
SHOWN_LINES = 6.5  # half a line shows that more follow


def show_differences(difference: Difference, table: Differences) -> None:
    """One `table` of the `difference`: the lines that differ, or on request all, with their download."""
    real = table.real()
    notice(differences.lead(table), "rule" if len(real) else "info")
    if not len(table):
        return
    key = f"all {table.noun}"
    listed = table if st.session_state.get(key) else real
    is_narrow = listed is real and _leaves_room_for_plot(listed)
    for_table, for_plot = st.columns([3, 2]) if is_narrow else (st.container(), st.container())
    with for_table:
        if len(listed):
            _show_table(listed, NARROW_NAME_PIXELS if is_narrow else 2 * NARROW_NAME_PIXELS)
        with st.container(horizontal=True, vertical_alignment="center"):
            if len(real) < len(table):
                label = f"Also list the {len(table) - len(real):,} that could be chance"
                st.toggle(label, key=key, persist_state="session")
            if len(listed):
                name = f"{'differing' if listed is real else 'compared'}-{table.noun}"
                widgets.download_csv("Download", name, listed)
        aside(*results.remembered("one-offs", table, lambda: differences.one_offs(difference, table)))
    with for_plot:
        _show_plot(table)


def _leaves_room_for_plot(table: Differences) -> bool:
    """Items have few columns, so the plot fits beside them if the names in view are short."""
    if not (isinstance(table, ItemDifferences) and len(table)):
        return False
    names = differences.in_words(table.head(math.ceil(SHOWN_LINES)))["name"]
    return bool(names.str.len().max() * LETTER_PIXELS <= NARROW_NAME_PIXELS)


def _show_plot(table: Differences) -> None:
    """The lines with the least p-values, and the commonest, which show what is usual."""
    counts = table.table["count_a"] + table.table["count_b"]
    clearest = counts.index[: MOST_POINTS // 2]
    plotted = table.take(clearest.union(counts.drop(clearest).nlargest(MOST_POINTS // 2).index).to_numpy())
    is_items = isinstance(table, ItemDifferences)
    title = f"Share of {table.data.row_noun}" if is_items else "How often it holds"
    figure = difference_plot(differences.in_words(plotted), title, logarithmic=is_items)
    widgets.plot(figure, f"difference-{table.noun}")
    if len(plotted) < len(table):
        st.caption(f"The clearest and the commonest {len(plotted):,} of the {len(table):,} {table.noun}.")


def _show_table(table: Differences, name_pixels: int) -> None:
    lines = differences.in_words(table.head(widgets.MOST_LINES))
    lines = lines.assign(times=lines["a"] / lines["b"], a=100 * lines["a"], b=100 * lines["b"])
    lines["verdict"] = lines["differs"].map({True: "yes", False: "no"})
    noun = table.data.row_noun
    columns = _item_columns(noun, name_pixels) if isinstance(table, ItemDifferences) else _rule_columns(noun)
    if not lines["differs"].all():
        meaning = "Whether the gap is too wide to be luck, allowing for all that were tested."
        columns = {"verdict": st.column_config.TextColumn("Differs", help=meaning, width=56), **columns}
    st.dataframe(
        lines[list(columns)].replace(float("inf"), pd.NA),
        hide_index=True,
        column_config=columns,
        placeholder="",
        row_height=ROW_PIXELS,
        height=HEADER_PIXELS + int(ROW_PIXELS * min(SHOWN_LINES, len(lines))),
    )
    widgets.say_if_cut(len(lines), len(table), table.noun)


def _pair(column: str, title: str, meaning: str, format: str, width: int) -> dict[str, Any]:
    """The same column for each side. `{}` stands for the side's letter."""
    return {
        column.format(side.lower()): st.column_config.NumberColumn(
            title.format(side), help=meaning.format(side), format=format, width=width
        )
        for side in "AB"
    }


def _item_columns(noun: str, name_pixels: int) -> dict[str, Any]:
    meaning = "The share in A against the share in B. It is empty if B has none."
    return {
        "name": st.column_config.TextColumn("Item", width=name_pixels),
        **_pair("{}", "In {}", f"The share of {{}}'s {noun} that hold the item.", "%.2f%%", 62),
        "times": st.column_config.NumberColumn("A ÷ B", help=meaning, format="%.2f×", width=60),
        **_pair("count_{}", f"{noun.capitalize()}, {{}}", f"How many of {{}}'s {noun} hold it.", "%,d", 78),
    }


def _rule_columns(noun: str) -> dict[str, Any]:
    often = f"Of {{}}'s {noun} with the “if”, the share that have the “then”: the confidence."
    usual = f"How many times as common the “then” is with the “if” as in all {{}}'s {noun}."
    return {
        **{side: st.column_config.TextColumn(side.capitalize(), width=236) for side in ("if", "then")},
        **_pair("{}", "Holds, {}", often, "%.1f%%", 64),
        **_pair("lift_{}", "Lift, {}", usual, "%.1f×", 54),
        **_pair("count_{}", f"{noun.capitalize()}, {{}}", f"How many of {{}}'s {noun} have both.", "%,d", 74),
    }
