"""Work in the background. It belongs to an analysis and not to a tab, so a lost connection loses nothing."""

import time
from collections.abc import Callable, Hashable
from threading import Event, Thread
from typing import Any, Generic, TypeVar

T = TypeVar("T")
UNWATCHED_SECONDS = 300  # after which a run is given up, so that a closed tab does not keep the cores busy


class Run(Generic[T]):
    """`work` is given the run, for its `report`, `stop` and `show_early`."""

    def __init__(self, key: Hashable, work: Callable[["Run[T]"], T]) -> None:
        self.key = key
        self.done = 0.0  # the share
        self.early: T | None = None  # the best so far
        self.stop, self.finished = Event(), Event()
        self.abandoned = False  # stopped because nobody wanted it, so its result is not one to show
        self.started = self.watched = time.monotonic()
        self._result: Any = None
        Thread(target=self._work, args=[work], daemon=True).start()

    def _work(self, work: Callable[["Run[T]"], T]) -> None:
        try:
            self._result = work(self)
        except Exception as error:
            self._result = error  # raised again on the page that asks for the result
        self.finished.set()
        self.early = None

    def report(self, done: float) -> None:
        self.done = done
        if time.monotonic() > self.watched + UNWATCHED_SECONDS:
            self.abandon()

    def show_early(self, result: T) -> None:
        self.early = result

    def abandon(self) -> None:
        if not self.finished.is_set():
            self.abandoned = True
            self.stop.set()

    def wait(self, seconds: float | None) -> bool:
        """Whether it has finished, after at most this long."""
        self.watched = time.monotonic()
        return self.finished.wait(seconds)

    def result(self) -> T:
        self.wait(None)
        if isinstance(self._result, Exception):
            raise self._result
        return self._result


class Runs:
    """One run for each purpose, so memory holds one result each."""

    def __init__(self) -> None:
        self._runs: dict[str, Run] = {}

    def start(self, purpose: str, key: Hashable, work: Callable[[Run[T]], T]) -> Run[T]:
        """The run for this `key`. It stops and replaces one with another key."""
        run = self._runs.get(purpose)
        if run is None or run.key != key or run.abandoned:
            self.forget(purpose)
            run = self._runs[purpose] = Run(key, work)
        return run

    def forget(self, purpose: str) -> None:
        if run := self._runs.pop(purpose, None):
            run.abandon()

    def abandon_unfinished(self) -> None:
        for run in list(self._runs.values()):
            run.abandon()

    def finished(self) -> "Runs":
        """A copy with the finished runs, for an analysis that branches off this one."""
        copy = Runs()
        copy._runs = {purpose: run for purpose, run in list(self._runs.items()) if run.finished.is_set()}
        return copy
