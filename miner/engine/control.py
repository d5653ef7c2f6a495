"""Progress, Stop, time limits and threads for long calls."""

import math
import os
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, wait
from threading import Event
from typing import TypeVar

from miner.engine.checks import whole_number
from miner.engine.compiled import is_compiling, running_time, start_aside
from miner.engine.errors import MinerError

S = TypeVar("S")
T = TypeVar("T")
Progress = Callable[[float], object]
MOST_THREADS = 256
POLL = 0.1  # seconds between reports of progress
EFFORT = 1 << 21  # the simple steps that a kernel takes before it pauses: a few milliseconds


class Halted(Exception):
    """Stop or the time limit cut a step short."""


class TooLarge(Exception):
    """A step passed its limit."""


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
        if time_limit is not None and not (isinstance(time_limit, int | float) and time_limit >= 0):
            raise MinerError(f"time_limit must be a number of seconds, 0 or more, not {time_limit!r}.")
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        self.threads = min(cores if threads is None else whole_number("threads", threads), MOST_THREADS)
        self.done = 0.0  # the share of the work that is finished; any thread may set it
        self._progress = progress
        self._stop = stop or Event()
        self._deadline = running_time() + (float("inf") if time_limit is None else time_limit)
        self._abandoned = False
        self._stage = (0.0, 1.0)

    @property
    def halted(self) -> bool:
        return self._abandoned or self._stop.is_set() or running_time() >= self._deadline

    def check(self) -> None:
        if self.halted:
            raise Halted

    def enter(self, first: float, last: float) -> None:
        """Begin the stage that takes the progress from `first` to `last`."""
        self._stage = (first, last)
        self.report(max(self.done, first))

    def report(self, done: float) -> None:
        self.done = done
        if self._progress:
            self._progress(done)

    def in_parallel(self, work: Callable[[int], T], meanwhile: Callable[[], object] | None = None) -> list[T]:
        """Run `work(thread number)` on each thread, and return the results.

        The calling thread stays free for Ctrl-C, for progress, and for calling `meanwhile` now and then.
        """
        futures = []
        try:
            for number in range(self.threads):
                futures.append(start_aside(work, number))
            while True:
                finished, running = wait(futures, POLL, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                if not running:
                    return [future.result() for future in futures]
                self.report(self.done)
                if meanwhile:
                    meanwhile()
        except BaseException as error:
            self._abandoned = True
            # Threads see that at their next pause. Ctrl-C does not wait for one that is still compiling.
            if not (isinstance(error, KeyboardInterrupt) and is_compiling()):
                wait(futures)
                self._abandoned = False
            raise

    def in_slices(
        self,
        total: int,
        new_scratch: Callable[[], S],
        work: Callable[[S, int, int], tuple[int, T, int]],
        most: float = math.inf,
    ) -> list[T]:
        """Share the positions up to `total` among the threads, and return the results in order.

        `work(scratch, start, stop)` gives the position that it reached, a result, and that result's size.
        Raises `Halted`, or `TooLarge` if the sizes add up to over `most`.
        """
        results: dict[int, T] = {}
        done, sizes = [0] * self.threads, [0] * self.threads
        scratches = {0: new_scratch()}

        def advance(thread: int, start: int, stop: int) -> int:
            self.check()
            reached, results[start], size = work(scratches[thread], start, stop)
            done[thread] += reached - start
            sizes[thread] += size
            if sum(sizes) > most:
                raise TooLarge
            self.done = max(self.done, self._stage[0] + (self._stage[1] - self._stage[0]) * sum(done) / total)
            return reached

        def run(thread: int) -> None:
            if thread:
                scratches[thread] = new_scratch()
            for start in chunks:
                stop = min(start + chunk, total)
                while start < stop:
                    start = advance(thread, start, stop)

        # A small job ends in its first slice, before any thread is started.
        first = advance(0, 0, total) if total else 0
        if first < total:
            chunk = (total - first) // (16 * self.threads) + 1
            chunks = iter(range(first, total, chunk))
            self.in_parallel(run)
        return [results[start] for start in sorted(results)]
