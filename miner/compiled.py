"""Decorators for compiled code."""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import event
from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parent


@cache
def _cache_folder(folder: Path) -> str:
    """A cache named after the kernels' source: numba alone misses a change to a callee in another file."""
    sources = [path.read_bytes() for path in sorted({*_PACKAGE.glob("*.py"), *folder.glob("*.py")})]
    digest = hashlib.sha256(
        b"".join(text for text in sources if b"numba" in text or b"compiled" in text)
    ).hexdigest()[:16]
    return str(Path(numba.config.CACHE_DIR or user_cache_path("skyminer")) / f"kernels-{digest}")


def _compiler(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    def decorate(function: Callable[..., Any]) -> Any:
        folder = _cache_folder(Path(inspect.getfile(function)).parent)
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        try:
            return numba.njit(nogil=True, error_model="numpy", **options)(function)
        finally:
            numba.config.CACHE_DIR = previous

    return decorate


# Called from Python. Cached on disk, and free of the interpreter's lock.
kernel = _compiler(cache=True)
# The same, for code that allocates nothing. Skipping reference counts makes tuples of arrays free to pass.
lean_kernel = _compiler(cache=True, _nrt=False)
# A part of a kernel: it allocates nothing, is inlined, and is never called from Python.
step = _compiler(_nrt=False, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
# A step that returns a slice, which numba allows only if it is pasted into its caller.
view = _compiler(inline="always")


class _CompileWatch(event.Listener):
    """Tells whoever waits that the wait is for compiling. numba sends nothing when its cache has the code."""

    running = 0

    def on_start(self, _: object) -> None:
        self.running += 1

    def on_end(self, _: object) -> None:
        self.running -= 1


_watch = _CompileWatch()
event.register("numba:compile", _watch)
COMPILING = "Compiling the engine for this computer. This happens once, and takes up to a minute."


def is_compiling() -> bool:
    return _watch.running > 0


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
