"""An option's value: checked and put in one form, and written as JSON."""

import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from types import MappingProxyType
from typing import Any

from miner.analysis.files import InputFile
from miner.engine.errors import MinerError, unknown
from miner.engine.options import Option
from miner.model.segments import Segment

LISTS = {"texts": "text", "items": "text", "item sets": "items", "columns": "column", "segments": "segment"}
LISTS |= {"files": "file"}
EXPECTED = {
    "flag": "true or false",
    "whole": "a whole number",
    "number": "a number",
    "share": "a number or a percentage",
    "text": "text",
    "column": "a column's name or position",
    "mapping": "a value for each name",
    "segment": "a Segment",
}


def checked(option: Option, value: Any) -> Any:
    """The value in a form that cannot change. None is the default."""
    value = option.default if value is None else value
    if value is None:
        return None
    value = _of_kind(option, option.kind, value)
    if option.choices and isinstance(value, str) and value not in option.choices:
        raise unknown(option.name, value, option.choices)
    if option.kind in ("whole", "number"):
        least = -math.inf if option.least is None else option.least
        most = math.inf if option.most is None else option.most
        if not least <= value <= most:
            bound = f"{least:,} or more" if value < least else f"{most:,} or less"
            raise MinerError(f"{option.name} must be {bound}, not {value}.")
    return value


def _of_kind(option: Option, kind: str, value: Any) -> Any:
    if kind in LISTS:
        is_several = isinstance(value, Iterable) and not (isinstance(value, str | Mapping) or _is_open(value))
        return tuple(_of_kind(option, LISTS[kind], each) for each in (value if is_several else [value]))
    if kind == "file":
        return InputFile.of(value)
    if isinstance(value, bool):
        if kind in ("flag", "column"):
            return value
    elif isinstance(value, Integral):
        if kind in ("whole", "number", "share", "column"):
            return float(value) if kind == "number" else int(value)
    elif isinstance(value, Real):
        if kind in ("number", "share") and math.isfinite(value):
            return float(value)
    elif isinstance(value, str):
        if kind in ("text", "share", "column", "segment"):
            return Segment.parse(value) if kind == "segment" else str(value)
    elif isinstance(value, Mapping) and kind == "mapping":
        return MappingProxyType({str(name): str(text) for name, text in value.items()})
    elif isinstance(value, Segment) and kind == "segment":
        return value
    raise MinerError(f"{option.name} must be {EXPECTED[kind]}, not {value!r}.")


def _is_open(value: object) -> bool:
    """An open file can be iterated, but is one file."""
    return hasattr(value, "read")


def to_json(value: Any) -> Any:
    if isinstance(value, InputFile):
        return {"name": value.name, "sha256": value.checksum}
    if isinstance(value, Segment):
        return value.to_json()
    if isinstance(value, tuple):
        return [to_json(each) for each in value]
    return dict(value) if isinstance(value, Mapping) else value


def from_json(kind: str, value: Any, find_file: Callable[[str, str], InputFile]) -> Any:
    """`find_file` takes a file's name and checksum."""
    if value is None:
        return None
    if kind in ("files", "segments"):
        return [from_json(LISTS[kind], each, find_file) for each in value]
    if kind == "file":
        return find_file(value["name"], value["sha256"])
    return Segment.from_json(value) if kind == "segment" else value


def in_words(option: Option, value: Any) -> str:
    """As the report and the page's notes give it."""
    if isinstance(value, tuple):
        return ("; " if option.kind == "item sets" else ", ").join(
            _one_in_words(option, each) for each in value
        )
    return _one_in_words(option, value)


def _one_in_words(option: Option, value: Any) -> str:
    if isinstance(value, InputFile):
        return value.name
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Mapping):
        return ", ".join(f"{name} = {text}" for name, text in value.items())
    return ", ".join(value) if isinstance(value, tuple) else option.choices.get(value, str(value))
