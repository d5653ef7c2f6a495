"""What the figures share. Blue and orange stay apart under colour blindness."""

import html
import math
import textwrap
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from miner.model.words import number

BLUE, ORANGE, GREY = "#2B8CCB", "#E69F00", "#8C939D"
PALE_BLUE = "rgba(43, 140, 203, 0.3)"
FAINT = "rgba(140, 147, 157, 0.4)"
SELECTION = "selection"  # the `meta` of a trace that marks the reader's choice; a saved figure lacks it
LEGEND_BELOW = {"orientation": "h", "y": 0, "yref": "container", "yanchor": "bottom"}


def plain(text: str, width: int = 70, lines: int | None = None) -> str:
    """Users' `text` in a form that plotly shows as typed: `width` letters wide, in up to so many `lines`."""
    if lines == 1 and len(text) > width:  # keep the end too: it often holds the value that tells names apart
        text = f"{text[: width // 2]}…{text[1 - width // 2 :]}"
    wrapped = textwrap.wrap(text, width, break_on_hyphens=False)
    if lines and len(wrapped) > lines:
        wrapped[lines - 1 :] = [wrapped[lines - 1] + "…"]
    return "<br>".join(html.escape(line, quote=False) for line in wrapped)


def figure(traces: list, height: int, **layout: Any) -> go.Figure:
    """A figure of these `traces`, `height` pixels high. The `layout` adds to, or replaces, the usual one."""
    defaults = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hovermode": "closest",
        "hoverlabel": {"align": "left"},
    }
    return go.Figure(traces, defaults | layout)


def named_ticks(labels: list[str]) -> dict[str, Any]:
    """An axis with these `labels` at 0, 1, 2 and so on. Unlike plotly's categories, two may read the same."""
    return {"tickvals": list(range(len(labels))), "ticktext": labels}


class Scale(NamedTuple):
    """Values placed on an axis by hand, because plotly's log axis can hold neither 0 nor ∞."""

    positions: np.ndarray
    ticks: dict[str, list]
    logarithmic: bool


def scale(values: np.ndarray) -> Scale:
    """Place the `values` on an axis. It is logarithmic if none is negative and they span a wide range."""
    values = np.asarray(values, float)
    finite = values[np.isfinite(values)]
    positive = finite[finite > 0]
    logarithmic = len(positive) > 0 and finite.min() >= 0 and positive.max() > 30 * positive.min()
    if logarithmic:
        marks = np.array(_log_ticks(positive.min(), positive.max()))
        place, low, high = np.log10(marks), math.log10(positive.min()), math.log10(positive.max())
        positions = np.log10(np.where(values > 0, values, 1))
    else:
        low, high = (finite.min(), finite.max()) if len(finite) else (0, 0)
        place = marks = _round_ticks(low, high) if len(finite) else finite
        positions = values.copy()
    ticks, gap = dict(zip(place.tolist(), map(number, marks), strict=True)), 0.12 * (high - low) or 1
    for extreme, position, text in (
        (values == np.inf, high + gap, "∞"),
        (logarithmic & (values == 0), low - gap, "0"),
    ):
        if extreme.any():
            positions[extreme], ticks[position] = position, text
    return Scale(positions, {"tickvals": list(ticks), "ticktext": list(ticks.values())}, logarithmic)


def log_axis(values: pd.Series, write: Callable[[float], str] = number) -> dict[str, Any]:
    """A log axis that spans the `values`, with its ticks written out in full by `write`."""
    low, high = (values.min() / 1.3, values.max() * 1.3) if len(values) else (1, 10)
    marks = _log_ticks(low, high)
    return {
        "type": "log",
        "range": np.log10([low, high]),
        "tickvals": marks,
        "ticktext": list(map(write, marks)),
    }


def _log_ticks(low: float, high: float) -> list[float]:
    span = math.log10(high / low)
    digits = (
        (1,) if span > 3.3 else (1, 3) if span > 2.2 else (1, 2, 5) if span > 0.8 else (1, 1.5, 2, 3, 5, 7)
    )
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    marks = [
        digit * 10.0**power for power in powers for digit in digits if low <= digit * 10.0**power <= high
    ]
    return marks if len(marks) > 2 else _round_ticks(low, high).tolist()


def _round_ticks(low: float, high: float) -> np.ndarray:
    if low == high:
        return np.array([low])
    unit = 10 ** math.floor(math.log10((high - low) / 5))
    step = next(unit * digit for digit in (1, 2, 5, 10) if (high - low) / (unit * digit) <= 6)
    return np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step
