"""Decorators for compiled code, and what a caller needs to know while it compiles."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from threading import Lock, Thread, current_thread, main_thread
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event

from miner.engine.cache import KernelCache
from miner.engine.pipelines import KernelCompiler, SearchCompiler, StepCompiler
from miner.engine.references import as_passed

T = TypeVar("T")
COMPILING = "Compiling the engine for this computer. This happens once, and takes up to a minute."


def start_aside(work: Callable[..., T], *arguments: Any) -> Future[T]:
    """Start the work on a thread of its own. Unlike a pool's, it does not keep Python from exiting."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work(*arguments))
        except BaseException as error:
            future.set_exception(error)

    Thread(target=run, daemon=True).start()
    return future


def _kernel_compiler(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    def decorate(function: Callable[..., Any]) -> Any:
        compiled = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
        compile_here = compiled._compile_for_args

        def compile_for(*arguments: Any) -> Any:
            """Ctrl-C goes to the main thread, where the compiler would delay or swallow it."""
            if current_thread() is main_thread():
                return start_aside(compile_here, *arguments).result()
            return compile_here(*arguments)

        compiled._cache, compiled._compile_for_args = KernelCache(function), compile_for
        return compiled

    return decorate


def step(function: Callable[..., Any]) -> Any:
    """A part of a kernel: it allocates nothing, is inlined, and is never called from Python."""
    compiled = numba.njit(
        error_model="numpy",
        _nrt=False,
        forceinline=True,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
        pipeline_class=StepCompiler,
    )(function)
    template = compiled.get_call_template
    compiled.get_call_template = lambda types, named: template(tuple(map(as_passed, types)), named)
    return compiled


# Called from Python. Cached on disk, and free of the interpreter's lock.
kernel = _kernel_compiler(pipeline_class=KernelCompiler)
# The same, for code that allocates nothing. Skipping reference counts makes tuples of arrays free to pass.
lean_kernel = _kernel_compiler(pipeline_class=KernelCompiler, _nrt=False)
# The same, for a large kernel of many short loops.
search_kernel = _kernel_compiler(pipeline_class=SearchCompiler, _nrt=False)
# A step that returns a slice, which numba allows only if it is pasted into its caller.
view: Callable[[Callable[..., Any]], Any] = numba.njit(error_model="numpy", inline="always")


class _Stopwatch(event.Listener):
    """Runs while any thread is within one kind of numba's events."""

    def __init__(self, kind: str) -> None:
        self.running = 0
        self._total = self._since = 0.0
        self._lock = Lock()
        event.register(kind, self)

    def on_start(self, _: object) -> None:
        self._change(+1)

    def on_end(self, _: object) -> None:
        self._change(-1)

    def seconds(self) -> float:
        self._change(0)
        return self._total

    def _change(self, running: int) -> None:
        with self._lock:
            now = time.monotonic()
            if self.running:
                self._total += now - self._since
            self._since = now
            self.running += running


_compiling = _Stopwatch("numba:compile")
_compiling_or_loading = _Stopwatch("numba:compiler_lock")


def is_compiling() -> bool:
    return _compiling.running > 0


def running_time() -> float:
    """A clock for time limits, in seconds. It stands still while kernels are compiled or loaded."""
    return time.monotonic() - _compiling_or_loading.seconds()


@kernel
def grown(array: np.ndarray, size: int) -> np.ndarray:
    """A copy with room for twice this size."""
    larger = np.empty(2 * size, array.dtype)
    for position in range(len(array)):
        larger[position] = array[position]
    return larger


@step
def copy_into(source: Any, target: Any) -> None:
    """Slice assignment would allocate."""
    for position in range(len(source)):
        target[position] = source[position]


@step
def find_sorted(values: np.ndarray, start: int, stop: int, value: int) -> int:
    """The position of the value within this ascending stretch, or -1."""
    if start >= stop:
        return -1
    last = stop - 1
    while start < last:
        middle = (start + last) >> 1
        start, last = (middle + 1, last) if values[middle] < value else (start, middle)
    return start if values[start] == value else -1
