"""Compiled kernels on disk. The cache only saves time, so no fault in it ever stops the work.

numba's own cache misses a change in any file but the kernel's, and raises on a damaged file or a full disk.
"""

import hashlib
import inspect
import pickle
import re
import shutil
import sys
import uuid
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_path

MOST_FOLDERS = 200  # one per file of kernels and version of it: about ten versions of the package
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


def _digest(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()[:16]


@cache
def _folder_for(file: Path) -> Path:
    sources = b"".join(path.read_bytes() for path in sources_of(file))
    return Path(numba.config.CACHE_DIR or user_cache_path("skyminer")) / f"kernels-{_digest(sources)}"


class KernelCache(NullCache):
    """A file per signature of one kernel, in a folder named after the kernel's sources."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.name = function.__name__
        self.folder = _folder_for(Path(inspect.getfile(function)))

    def _file(self, signature: Any, codegen: Any) -> Path:
        versions = sys.version, numba.__version__, llvmlite.__version__
        key = signature, codegen.magic_tuple(), versions, numba.config.BOUNDSCHECK
        return self.folder / f"{self.name}-{_digest(repr(key).encode())}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:  # zlib's checksum keeps damaged machine code from being run
            saved = zlib.decompress(self._file(signature, context.codegen()).read_bytes())
        except (OSError, zlib.error):
            return None
        with suppress(OSError):
            self.folder.touch()  # so that it counts as recently used
        return CompileResult._rebuild(context, *pickle.loads(saved))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        draft = self.folder / f"draft-{uuid.uuid4().hex}"
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            _remove_old_folders(self.folder.parent)
            try:
                draft.write_bytes(zlib.compress(dumps(compiled._reduce()), 1))
                draft.replace(self._file(signature, compiled.codegen))
            finally:
                draft.unlink(missing_ok=True)


def _remove_old_folders(parent: Path) -> None:
    folders = sorted(parent.glob("kernels-" + "[0-9a-f]" * 16), key=lambda folder: folder.stat().st_mtime)
    for folder in folders[:-MOST_FOLDERS]:
        shutil.rmtree(folder, ignore_errors=True)
