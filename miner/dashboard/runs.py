"""Long work in the background, one run for each purpose in each browser tab."""

from collections.abc import Callable, Hashable
from threading import Event, Thread
from typing import Any, Generic, TypeVar

import streamlit as st

from miner.dashboard.text import notice
from miner.engine.compiled import COMPILING, is_compiling
from miner.engine.control import Progress

T = TypeVar("T")
PATIENCE = 0.8  # seconds that a page waits before it shows progress in place of results


class Run(Generic[T]):
    def __init__(self, key: Hashable, work: Callable[[Progress, Event], T]) -> None:
        self.key, self.done = key, 0.0
        self.stop, self.finished = Event(), Event()
        self._result: Any = None
        Thread(target=self._work, args=[work], daemon=True).start()

    def _work(self, work: Callable[[Progress, Event], T]) -> None:
        try:
            self._result = work(lambda done: setattr(self, "done", done), self.stop)
        except Exception as error:
            self._result = error  # raised again on the page that asks for the result
        self.finished.set()

    @property
    def failed(self) -> bool:
        return isinstance(self._result, Exception)

    def result(self) -> T:
        if self.failed:
            raise self._result
        return self._result


def _stop_all(runs: dict[str, Run]) -> None:
    for run in runs.values():
        run.stop.set()


# Streamlit releases a session's resources when its tab closes.
@st.cache_resource(scope="session", on_release=_stop_all, show_spinner=False)
def _runs() -> dict[str, Run]:
    return {}


def start(purpose: str, key: Hashable, work: Callable[[Progress, Event], T]) -> Run[T]:
    """The run for this key. It stops and replaces one with another key, so memory holds one result each."""
    if purpose not in _runs() or _runs()[purpose].key != key:
        forget(purpose)
        _runs()[purpose] = Run(key, work)
    return _runs()[purpose]


def forget(purpose: str) -> None:
    if run := _runs().pop(purpose, None):
        run.stop.set()


def forget_all(but: str | None = None) -> None:
    for purpose in _runs().keys() - {but}:
        forget(purpose)


def wait_for(run: Run[T], doing: str) -> T:
    """The run's result. While there is none, the page ends here, with progress and a Stop button."""
    if not run.finished.wait(PATIENCE):
        _show_progress(run, doing)
        st.stop()
    return run.result()


@st.fragment(run_every=0.25)
def _show_progress(run: Run, doing: str) -> None:
    if run.finished.is_set():
        st.rerun()
    text = COMPILING if is_compiling() else "Stopping…" if run.stop.is_set() else f"{doing}… {run.done:.0%}"
    st.progress(run.done, text)
    if st.button("Stop and show the best so far", disabled=run.stop.is_set()):
        run.stop.set()
        st.rerun()


def flag_incomplete(purpose: str, text: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        notice(f"Incomplete. {text}", "warning")
        st.button("Run again", on_click=forget, args=[purpose], key=f"again {purpose}")
