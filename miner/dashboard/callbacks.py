"""Widget callbacks that do not keep old results in memory."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st


def latest(slot: str, callback: Callable[..., None]) -> Callable[..., None]:
    """A stand-in, because Streamlit keeps a gone widget's callback, and all the data that it refers to."""
    st.session_state[f"callback {slot}"] = callback
    return partial(_call, slot)


def _call(slot: str, *arguments: Any) -> None:
    st.session_state[f"callback {slot}"](*arguments)
