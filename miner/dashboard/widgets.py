"""Tables, plots and buttons that several pages show."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from miner import Dataset
from miner.dashboard import shell
from miner.dashboard.callbacks import latest
from miner.dashboard.glossary import RULE_MEASURES, describe
from miner.dashboard.query import RuleSet
from miner.dashboard.text import code_span, notice
from miner.export import tables as export
from miner.model.words import counted, number, percent
from miner.rules.evidence import row_table
from miner.rules.ranking import HANDFUL

MOST_LINES = 1_000
DEPTHS = (1, 3, 5, 10, 20, 50, 100)
MEDIA = {
    "csv": "text/csv",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "graphml": "application/xml",
    "html": "text/html",
}


def plot(figure: go.Figure, key: str, on_pick: Callable[[list[int]], None] | None = None) -> None:
    """`on_pick` gets the `customdata` of the points that were clicked or boxed.

    The key's first word names the plot; the rest may change to clear its selection.
    """
    tools = ["toImage", "zoom2d", "pan2d", *(["select2d"] if on_pick else []), "resetScale2d"]
    config = {"displaylogo": False, "modeBarButtons": [tools]}
    if on_pick is None:
        st.plotly_chart(figure, key=key, config=config)
        return

    def picked() -> None:
        points = st.session_state[key]["selection"]["points"]
        on_pick([int(np.ravel(point["customdata"])[0]) for point in points if "customdata" in point])

    st.plotly_chart(
        figure,
        key=key,
        config=config,
        on_select=latest(key.partition("-")[0], picked),
        selection_mode=("points", "box"),
    )


def download(label: str, name: str, make: Callable[[], bytes], **options: Any) -> None:
    """The file is made on the click."""
    media = MEDIA[name.rpartition(".")[2]]
    st.download_button(label, make, name, media, on_click="ignore", icon=":material/download:", **options)


def download_csv(label: str, name: str, result: export.Exportable, **options: Any) -> None:
    name += ".csv" if result.complete else "-incomplete.csv"
    download(label, name, lambda: export.as_bytes(export.write_csv, result), **options)


def say_if_cut(shown: int, total: int, noun: str) -> None:
    if shown < total:
        st.caption(f"Showing the first {shown:,} of {total:,} {noun}. The download has them all.")


def say_if_capped(*rule_sets: RuleSet | None) -> None:
    for found in rule_sets:
        if found and found.capped:
            notice(found.caveat, "warning")


def depth_buttons() -> None:
    pick = shell.pickers()
    depth = pick.get("depth", 1)
    more, fewer = (
        min((each for each in DEPTHS if each > depth), default=depth),
        max((each for each in DEPTHS if each < depth), default=1),
    )
    st.button(
        "Show more",
        on_click=pick.set,
        args=["depth", more],
        disabled=more == depth,
        help="Also take the runners-up: patterns that only a few others beat.",
    )
    if depth > 1:
        st.button("Show fewer", on_click=pick.set, args=["depth", fewer])


def rule_table(lines: pd.DataFrame, data: Dataset, **options: Any) -> None:
    """Lines from `Ranking.head`. Each column's tooltip explains it with the first rule."""
    left, right = _widths(lines)
    columns: dict[str, Any] = {
        "if": st.column_config.TextColumn("If", width=left),
        "then": st.column_config.TextColumn("Then", width=right),
    }
    formats = {"count": "%,d", "confidence": "percent", "leverage": "%.4f", "p_value": "%.1e"}
    for measure in RULE_MEASURES:
        title, meaning = describe(measure, data)
        if len(lines):
            first = lines.iloc[0]
            value = {"confidence": percent, "p_value": "{:.1e}".format}.get(measure, number)(first[measure])
            meaning += f" For {code_span(first['if'] + ' ⇒ ' + first['then'])} it is {value}."
        columns[measure] = st.column_config.NumberColumn(
            title, help=meaning, format=formats.get(measure, "%.2f")
        )
    doubt = f"These come last: under {HANDFUL} {data.row_noun} follow them, or they do no better than chance."
    columns |= {"doubt": st.column_config.TextColumn("Doubtful", help=doubt, width=125), "rules": "In group"}
    order = [
        "if",
        "then",
        "rules",
        "count",
        "confidence",
        "lift",
        "doubt",
        "leverage",
        "conviction",
        "p_value",
    ]
    shown = lines.filter(order).assign(doubt=lines["doubt"].map(lambda text: text and f"⚠ {text}"))
    st.dataframe(shown, hide_index=True, column_config=columns, **options)


def _widths(lines: pd.DataFrame) -> list[int]:
    """Room for the two sides of the first rules, leaving the main measures in view."""
    wanted = np.array([6 * max([14, *lines[side].head(20).str.len()]) + 24 for side in ("if", "then")])
    room = 460 if "rules" in lines else 540
    return np.minimum(wanted, np.maximum(room // 2, room - wanted[::-1])).tolist()


def show_rows(data: Dataset, rows: np.ndarray) -> None:
    table = row_table(data, rows)
    wide = st.column_config.TextColumn(width=760, help="Double-click a cell to read all of it.")
    st.dataframe(table, hide_index=True, column_config={"items": wide}, height=min(260, 38 + 35 * len(rows)))


def rows_to_read(data: Dataset, rows: np.ndarray, name: str) -> None:
    if not len(rows):
        st.caption(f"There are no such {data.row_noun}.")
        return
    show_rows(data, rows[:200])
    say_if_cut(200, len(rows), data.row_noun)
    label = f"{counted(len(rows), data.row_noun)} (CSV)"
    download(label, f"{name}.csv", lambda: export.as_bytes(export.write_csv, row_table(data, rows)), key=name)


def nothing_found(what: str, patterns: int = 0) -> None:
    if patterns:
        st.info(
            f"No {what}, although the search found {counted(patterns, 'patterns')}. Press “Show more”, allow "
            "more on each side of a rule, or raise the least length. An item that every row has gives no "
            "rule by itself."
        )
    else:
        st.info(
            f"No {what}: no items occur together under these settings. Loosen them in the sidebar: require "
            "or exclude fewer items, or lower the least length or support under Expert options."
        )
