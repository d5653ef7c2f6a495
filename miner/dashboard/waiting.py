"""What a page shows while a run is on its way."""

from collections.abc import Callable, Hashable, Iterator
from itertools import count
from typing import TypeVar

import streamlit as st

from miner.dashboard import state
from miner.dashboard.runs import Run
from miner.dashboard.text import notice
from miner.engine.compiled import COMPILING, is_compiling

T = TypeVar("T")
PATIENCE = 1.0  # seconds that a page waits before it shows progress in place of results
PULSE = 0.5  # seconds between looks at a run


def wait_for(run: Run[T], doing: str, news: Callable[[], Hashable] = lambda: None) -> T:
    """The run's result or, under its progress, its best so far. With neither, the page ends here.

    doing: a word for the progress bar, such as "Searching".
    news: the page is drawn again when this gives something else.
    """
    if run.wait(PATIENCE if run.early is None else 0):
        return run.result()
    early, known = run.early, news()

    def is_outdated() -> bool:
        return run.early is not early or run.abandoned or news() != known

    with st.container(horizontal=True, vertical_alignment="center", key=f"progress {doing}"):
        _watch(run, doing, is_outdated, count())
        st.button(
            "Stop",
            on_click=run.stop.set,
            key=f"stop {doing}",
            help="Keep the best that has been found so far.",
        )
    if early is None:
        st.stop()
    return early


@st.fragment(run_every=PULSE)
def _watch(run: Run, doing: str, is_outdated: Callable[[], bool], calls: Iterator[int]) -> None:
    """Within the page's run it draws the bar once. In a run of its own it stays, and keeps the bar current.

    Staying is what makes waiting cheap. Each time that a run ends, Streamlit tidies up after every tab, and
    may delete a download that another tab has just asked for.
    """
    bar = st.progress(run.done, _status(run, doing))
    if next(calls) == 0:
        return
    while not (run.wait(PULSE) or is_outdated()):
        bar.progress(run.done, _status(run, doing))
    st.rerun()


def _status(run: Run, doing: str) -> str:
    if is_compiling():
        return COMPILING
    if run.stop.is_set():
        return "Stopping…"
    return f"{doing}… {run.done:.0%}" + (
        ". Still running: this is the best so far." if run.early is not None else ""
    )


def flag_incomplete(purpose: str, text: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(f"Incomplete. {text}", "warning")
        st.button("Run again", on_click=state.forget_run, args=[purpose], key=f"again {purpose}")
