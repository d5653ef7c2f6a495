"""Progress, Stop, time limits and threads for long calls."""

import os
import time
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

from miner.errors import MinerError
from miner.options import whole_number

T = TypeVar("T")
Progress = Callable[[float], object]
MOST_THREADS = 256


class Control:
    """One call's link to its caller. Kernels run in short slices, and check `halted` between them."""

    def __init__(
        self,
        *,
        progress: Progress | None = None,
        stop: Event | None = None,
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> None:
        if time_limit is not None and not time_limit >= 0:
            raise MinerError(f"time_limit must be a number of seconds, 0 or more, not {time_limit!r}.")
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.threads = min(cores if threads is None else whole_number("threads", threads), MOST_THREADS)
        self.done = 0.0  # the share of the work that is finished; any thread may set it
        self._progress = progress
        self._stop = stop or Event()
        self._deadline = time.monotonic() + (float("inf") if time_limit is None else time_limit)
        self._abandoned = False

    @property
    def halted(self) -> bool:
        return self._abandoned or self._stop.is_set() or time.monotonic() >= self._deadline

    def report(self, done: float) -> None:
        self.done = done
        if self._progress:
            self._progress(done)

    def in_parallel(self, work: Callable[[int], T]) -> list[T]:
        """Run `work(thread number)` on each thread. The calling thread stays free for progress and Ctrl-C."""
        with ThreadPoolExecutor(self.threads) as pool:
            try:
                futures = [pool.submit(work, number) for number in range(self.threads)]
                while True:
                    finished, running = wait(futures, 0.1, FIRST_EXCEPTION)
                    for future in finished:
                        future.result()
                    if not running:
                        return [future.result() for future in futures]
                    self.report(self.done)
            except BaseException:
                self._abandoned = True
                raise
