"""The controls for a least support and a least confidence, on the two pages that need thresholds."""

import math
from fractions import Fraction
from typing import Any

import streamlit as st

from miner.analysis.options import OPTIONS
from miner.dashboard import controls, state
from miner.dashboard.text import notice
from miner.engine.checks import confidence_share
from miner.engine.errors import LimitError


def confidence_control(name: str, usual: Fraction = Fraction(0), **keywords: Any) -> None:
    """The option of this `name`, which holds a share, as a percentage.

    usual: what is shown while the option is open.
    keywords: for the widget.
    """
    share = state.analysis()[name]
    # Rounded down, so that typing the same number again loses no rule.
    shown = math.floor(10_000 * usual) / 100 if share is None else float(100 * confidence_share(share))

    def change(typed: float | None) -> None:
        state.change(**{name: None if typed is None else f"{typed:g}%"})

    st.number_input(
        f"{OPTIONS[name].title}, %",
        0.0,
        100.0,
        None,
        step=5.0,
        format="%g",
        **controls.showing(name, shown, change),
        **keywords,
    )


def offer_support(error: LimitError, name: str) -> None:
    """The `error`, and a button that gives the option of this `name` a support that works."""
    notice(str(error).replace("min_support", "support"), "error")
    st.button(
        f"Use a support of {error.fits:,}", on_click=state.change, kwargs={name: error.fits}, type="primary"
    )
