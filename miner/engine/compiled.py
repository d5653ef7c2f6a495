"""Decorators for compiled code."""

import hashlib
import inspect
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import event
from platformdirs import user_cache_path

_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (miner[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


@cache
def _imported_by(file: Path) -> list[Path]:
    """The package's files that this one imports, as `from miner.a import b` or `from miner.a.b import c`."""
    modules = [
        _ROOT.joinpath(*module.split("."), name).with_suffix(".py")
        for module, names in _IMPORT.findall(file.read_text(encoding="utf-8"))
        for name in ("", *re.findall(r"\w+", names))
    ]
    return [path for path in modules if path.is_file()]


def sources_of(file: Path) -> list[Path]:
    """The file and all that it imports, however indirectly: where a step, type or constant may come from."""
    found = [file]
    for path in found:
        found += [imported for imported in dict.fromkeys(_imported_by(path)) if imported not in found]
    return sorted(found)


@cache
def _cache_folder(file: Path) -> str:
    """A cache named after the kernels' sources, because numba only notices a change in their own file."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources_of(file))).hexdigest()[:16]
    return str(Path(numba.config.CACHE_DIR or user_cache_path("skyminer")) / f"kernels-{digest}")


def _compiler(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    def decorate(function: Callable[..., Any]) -> Any:
        folder = _cache_folder(Path(inspect.getfile(function)))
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
