"""The compile cache, and what a caller sees while kernels compile."""

import os
import pickle
import shutil
import sys
import time
from pathlib import Path
from types import ModuleType

import numba
import pytest
from interrupting import interrupted
from numba.core import event
from numba.extending import is_jitted

import miner
from miner.engine import cache
from miner.engine.compiled import kernel
from miner.engine.control import Control


def double(number):
    return 2 * number


def compiles():
    """Whether a new process would have to compile `double`. It must work either way."""
    compiled = kernel(double)
    assert compiled(21) == 42
    return bool(compiled.stats.cache_misses)


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "_folder_for", cache._folder_for.__wrapped__)
    return tmp_path / "cache"


@pytest.mark.parametrize(
    "damage", [lambda saved: saved[:100], lambda saved: saved[:-99] + b"x" + saved[-98:]]
)
def test_a_damaged_cache_is_replaced(home, damage):
    assert [compiles(), compiles()] == [True, False]
    (file,) = home.glob("*/*")
    file.write_bytes(damage(file.read_bytes()))
    assert [compiles(), compiles()] == [True, False]


def test_a_cache_that_cannot_be_made(home):
    home.write_text("a file in the folder's place")
    assert [compiles(), compiles()] == [True, True]


def test_a_full_disk_leaves_nothing_behind(home, monkeypatch):
    def fail(path, _):
        path.touch()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fail)
    assert compiles()
    assert list(home.glob("*/*")) == []


def test_old_folders_go_and_strangers_stay(home, monkeypatch):
    monkeypatch.setattr(cache, "MOST_FOLDERS", 2)
    for age, name in enumerate(["kernels-" + "a" * 16, "kernels-" + "b" * 16, "kernels-of-mine"], 1):
        (home / name).mkdir(parents=True)
        os.utime(home / name, (1000 - age, 1000 - age))
    compiles()
    assert {folder.name for folder in home.iterdir()} == {
        cache.KernelCache(double).folder.name,
        "kernels-" + "a" * 16,
        "kernels-of-mine",
    }


def files_used_by(function, seen):
    """The package's files that define a name which this compiled function uses, found without the imports."""
    if function in seen:
        return set()
    seen.add(function)
    files = {Path(function.__code__.co_filename)}
    modules = [module for name, module in sys.modules.items() if name.startswith("miner.")]
    used = {
        name: function.__globals__[name]
        for name in function.__code__.co_names
        if name in function.__globals__
    }
    for name, value in [*used.items(), *function.__annotations__.items()]:
        if is_jitted(value):
            files |= files_used_by(value.py_func, seen)
        elif isinstance(value, ModuleType):
            files |= {Path(value.__file__)} if value in modules else set()
        elif getattr(value, "__module__", "").startswith("miner."):
            files.add(Path(sys.modules[value.__module__].__file__))
        elif name.isupper():
            holders = [Path(module.__file__) for module in modules if vars(module).get(name) is value]
            defining = [file for file in holders if f"\n{name} = " in file.read_text(encoding="utf-8")]
            files |= set(defining) if len(defining) == 1 else set()
    return files


def test_the_key_changes_with_every_file_that_a_kernel_uses(tmp_path, monkeypatch):
    uses = {}
    for module in [module for name, module in sys.modules.items() if name.startswith("miner.")]:
        for value in vars(module).values():
            if is_jitted(value) and isinstance(value._cache, cache.KernelCache):
                file = Path(value.py_func.__code__.co_filename)
                uses.setdefault(file, set()).update(files_used_by(value.py_func, set()))
    assert {"state.py", "pareto.py", "intrinsics.py"} < {
        file.name for file in uses[Path(miner.sky.closedsky.__file__)]
    }
    package = Path(miner.__file__).parent
    shutil.copytree(package, tmp_path / "miner", ignore=shutil.ignore_patterns("__pycache__"))
    monkeypatch.setattr(cache, "_ROOT", tmp_path)
    for file, used in uses.items():
        copy, *sources = (tmp_path / "miner" / path.relative_to(package) for path in (file, *used))
        for source in sources:
            before = cache._folder_for.__wrapped__(copy)
            source.write_bytes(source.read_bytes() + b"\n")
            assert cache._folder_for.__wrapped__(copy) != before, (file, source)


def test_compiling_does_not_count_against_a_time_limit(home, monkeypatch):
    late, clock = [0], time.monotonic

    class SlowCompiler(event.Listener):
        def on_start(self, _):
            late[0] += 1000

        def on_end(self, _):
            pass

    monkeypatch.setattr(time, "monotonic", lambda: clock() + late[0])
    control = Control(time_limit=500)
    with event.install_listener("numba:compile", SlowCompiler()):
        assert compiles()
    assert late[0] and not control.halted
    late[0] += 1000
    assert control.halted


def test_ctrl_c_does_not_wait_for_the_compiler(tmp_path):
    script = """
import threading
from numba.core import event
from miner.engine.compiled import grown, np
from miner.engine.control import Control

class EndlessCompiler(event.Listener):
    def on_start(self, _):
        print("compiling", flush=True)
        threading.Event().wait()
    def on_end(self, _): pass

event.register("numba:compile", EndlessCompiler())
Control().in_parallel(lambda thread: grown(np.zeros(1), 1))
"""
    assert "KeyboardInterrupt" in interrupted(script, "compiling", NUMBA_CACHE_DIR=str(tmp_path))


def test_a_limit_error_can_be_pickled():
    error = pickle.loads(pickle.dumps(miner.LimitError("Too many.", "min_support", 7)))
    assert (type(error), str(error), error.option, error.fits) == (
        miner.LimitError,
        "Too many.",
        "min_support",
        7,
    )
