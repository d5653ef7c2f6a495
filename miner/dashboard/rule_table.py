"""Rules as a table whose columns read without a glossary."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from miner.analysis.glossary import describe, rule_lines
from miner.dashboard import rule_choice, widgets
from miner.dashboard.callbacks import latest
from miner.rules.ranking import Ranking

ROW_PIXELS, HEADER_PIXELS = 30, 38
LETTER_PIXELS, PADDING_PIXELS, NARROWEST_PIXELS = 5.9, 20, 62
CAPITAL_EXTRA = 0.2  # a capital is this much wider
MEASURED_LINES = 12
MAIN_COLUMNS = {"count", "confidence", "usual_rate", "lift", "verdict", "role", "takings", "extra_count"}
TABLE_PIXELS = 855  # for its columns, in a window 1280 wide
SHARES = ("confidence", "usual_rate", "reverse_confidence")
FORMATS = {
    "count": "%,d",
    "lift": "%.1f×",
    "extra_count": "%+,.0f",
    "extra_worth": "%+,.0f",
    "takings": "%,.0f",
    "share": "percent",
    "leverage": "%.4f",
    "conviction": "%.2f",
    "p_value": "%.1e",
    "p_adjusted": "%.1e",
} | dict.fromkeys(SHARES, "%.1f%%")


def show_rules(
    ranking: Ranking,
    key: str | None = None,
    chosen: Ranking | None = None,
    *,
    expert: bool = False,
    rows: int = 6,
    hide: Sequence[str] = (),
) -> None:
    """The first lines of the `ranking`.

    key: with one, a click on a line chooses its rule, and the `chosen` rule is ticked.
    expert: add support, leverage, conviction and the p-values.
    rows: how many lines to show without scrolling.
    hide: columns that the words above the table already give.
    """
    first = ranking.head(widgets.MOST_LINES)
    lines = rule_lines(first, expert).drop(columns=list(hide))
    shares = lines.columns.intersection(SHARES)
    lines[shares] *= 100
    in_view = max(1, len(lines)) if len(lines) <= rows else rows + 0.5  # half a line shows that more follow
    st.dataframe(
        lines,
        hide_index=True,
        column_config=_columns(first, lines),
        placeholder="",
        row_height=ROW_PIXELS,
        height=HEADER_PIXELS + int(ROW_PIXELS * in_view),
        **({} if key is None else selecting(first, key, chosen)),
    )
    widgets.say_if_cut(len(first), len(ranking), "rules")


def _columns(ranking: Ranking, lines: pd.DataFrame) -> dict[str, Any]:
    sides = [side for side in ("if", "then") if side in lines]
    columns: dict[str, Any] = {}
    for name in lines.columns.drop(sides):
        title, meaning = describe(name, ranking.data)
        width = max(NARROWEST_PIXELS, _width([title]))
        if name in FORMATS:
            columns[name] = st.column_config.NumberColumn(
                title, help=meaning, format=FORMATS[name], width=width
            )
        else:
            columns[name] = st.column_config.TextColumn(title, help=meaning, width=width)
    # The sides share what the main columns leave. Long names push the further ones out of view.
    wanted = np.array([_width(lines[side].head(MEASURED_LINES)) for side in sides])
    room = TABLE_PIXELS - sum(columns[name]["width"] for name in columns.keys() & MAIN_COLUMNS)
    widths = np.minimum(wanted, np.maximum(room / len(sides), room - (wanted.sum() - wanted)))
    return columns | {
        side: st.column_config.TextColumn(side.capitalize(), width=max(NARROWEST_PIXELS, int(width)))
        for side, width in zip(sides, widths, strict=True)
    }


def _width(texts: Iterable[str]) -> int:
    """The pixels that the longest of these takes in a cell."""
    letters = (len(text) + CAPITAL_EXTRA * sum(map(str.isupper, text)) for text in texts)
    return int(LETTER_PIXELS * max(letters, default=0)) + PADDING_PIXELS


def selecting(ranking: Ranking, key: str, chosen: Ranking | None) -> dict[str, Any]:
    """The keywords for the table of a `ranking` under this `key`: it ticks `chosen`, and a click chooses."""
    ticked = np.flatnonzero(ranking.positions == rule_choice.position_in(ranking, chosen)).tolist()

    def choose() -> None:
        selection = st.session_state[key]["selection"]
        for line in [line for line, _ in selection["cells"]] or selection["rows"]:
            rule_choice.choose(ranking.rules, int(ranking.positions[line]))

    st.session_state[key] = {"selection": {"rows": ticked, "cells": []}}
    return {"key": key, "on_select": latest(key, choose), "selection_mode": ("single-row", "single-cell")}
