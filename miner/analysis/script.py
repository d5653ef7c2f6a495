"""Library calls, written down as they are made. So the Python lines cannot drift from what ran."""

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from miner.analysis.files import InputFile
from miner.model.dataset import Dataset
from miner.model.segments import Segment
from miner.sky.skyline import Skyline

T = TypeVar("T")
WIDTH = 88
UNWRITTEN = ("progress", "stop", "threads", "best_so_far")  # they do not change a result


class Written(list):
    """A list that is shorter to write as the expression that made it."""

    def __init__(self, values: Iterable[Any], expression: str) -> None:
        super().__init__(values)
        self.expression = expression


class Script:
    def __init__(self, lines: Iterable[str] = ()) -> None:
        self.lines = list(lines)

    def call(self, variable: str, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> T:
        """Call a function or a dataset's method, and write it down as `variable = function(...)`."""
        result = function(
            *map(_opened, arguments), **{name: _opened(value) for name, value in keywords.items()}
        )
        parameters = inspect.signature(function).parameters
        written = [_code(value) for value in arguments] + [
            f"{name}={_code(value)}"
            for name, value in keywords.items()
            if name not in UNWRITTEN and not _is_default(value, parameters.get(name))
        ]
        start = f"{variable} = {self.name(function)}("
        line = f"{start}{', '.join(written)})"
        self.lines.append(
            line if len(line) <= WIDTH else "".join([start, *(f"\n    {each}," for each in written), "\n)"])
        )
        return result

    def name(self, function: Callable[..., Any]) -> str:
        """What the lines call it, importing it if need be."""
        if inspect.ismethod(function):
            return f"data.{function.__name__}"
        if getattr(sys.modules["miner"], function.__name__, None) is function:
            return f"miner.{function.__name__}"
        if (line := f"from {function.__module__} import {function.__name__}") not in self.lines:
            self.lines.insert(0, line)
        return function.__name__

    def __str__(self) -> str:
        imports = sorted(line for line in self.lines if line.startswith("from "))
        return "\n".join(
            ["import miner", *imports, "", *(line for line in self.lines if line not in imports), ""]
        )


def _opened(value: Any) -> Any:
    if isinstance(value, tuple) and value and isinstance(value[0], InputFile):
        return [file.open() for file in value]
    return value.open() if isinstance(value, InputFile) else value


def _is_default(value: Any, parameter: inspect.Parameter | None) -> bool:
    default = None if parameter is None else parameter.default
    if isinstance(value, list | tuple | Mapping) and not value:
        return default == () or (default is None and isinstance(value, Mapping))
    return type(value) is type(default) and value == default


def _code(value: Any) -> str:
    if isinstance(value, Written):
        return value.expression
    if isinstance(value, Dataset | Skyline):
        return "data" if isinstance(value, Dataset) else "sky"
    if isinstance(value, Segment):
        return f"miner.Segment.from_json({value.to_json()!r})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_code, value))}]"
    return repr(dict(value) if isinstance(value, Mapping) else value)
