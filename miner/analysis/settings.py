"""A value for every option, which never changes."""

import json
from collections.abc import Collection, Iterable
from typing import Any, Self

from miner.analysis import values
from miner.analysis.files import InputFile
from miner.analysis.options import OPTIONS, SOURCE
from miner.analysis.samples import SAMPLES
from miner.engine.errors import unknown
from miner.engine.options import Option

DEFAULTS = {name: values.checked(option, None) for name, option in OPTIONS.items()}
MAIN_FILES = ("file", "expression", "annotations")


class Settings:
    """`settings["depth"]` is an option's value. Files are compared by name and content."""

    def __init__(self, **given: Any) -> None:
        if strange := given.keys() - OPTIONS.keys():
            raise unknown("setting", min(strange), OPTIONS)
        self._values = DEFAULTS | {
            name: values.checked(OPTIONS[name], value) for name, value in given.items()
        }

    def __getitem__(self, name: str) -> Any:
        return self._values[name]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Settings) and self.key() == other.key()

    def __hash__(self) -> int:
        return hash(self.key())

    def __repr__(self) -> str:
        return f"Analysis({', '.join(f'{name}={value!r}' for name, value in self.given().items())})"

    def __reduce__(self) -> tuple:
        plain = {
            name: dict(value) if OPTIONS[name].kind == "mapping" else value
            for name, value in self.given().items()
        }
        return _rebuild, (type(self), plain)

    def replace(self, **changes: Any) -> Self:
        """The same but for the options in `changes`. None gives an option its default."""
        return type(self)(**self.given() | changes)

    def given(self, options: Iterable[Option] = OPTIONS.values()) -> dict[str, Any]:
        """Those of these options that are not at their default."""
        return {
            option.name: self[option.name] for option in options if self[option.name] != DEFAULTS[option.name]
        }

    def to_json(self, options: Iterable[Option] = OPTIONS.values()) -> dict[str, Any]:
        """The values of these `options`, as a saved file holds them."""
        return {option.name: values.to_json(self[option.name]) for option in options}

    def key(self, options: Collection[Option] = OPTIONS.values()) -> str:
        """Text that is the same wherever these options are, so that a result can be kept under it."""
        missing = [file.name for file in self.files(option.name for option in options) if not file.is_at_hand]
        return json.dumps([self.to_json(options), missing])

    def files(self, names: Iterable[str] = OPTIONS) -> list[InputFile]:
        """The files that the options of these `names` hold; all of them by default."""
        held = (self[name] if isinstance(self[name], tuple) else [self[name]] for name in names)
        return [value for several in held for value in several if isinstance(value, InputFile)]

    def in_words(self) -> list[tuple[str, str]]:
        """The title and the value of each option that is not at its default."""
        return [
            (OPTIONS[name].title, values.in_words(OPTIONS[name], value))
            for name, value in self.given().items()
        ]

    @property
    def source(self) -> dict[str, Any]:
        """The files or the sample, and what was said about how to read them."""
        return self.given(SOURCE)

    @property
    def title(self) -> str:
        """What the data is called."""
        if self["sample"] in SAMPLES:
            return SAMPLES[self["sample"]].title
        return ", ".join(file.name for file in self.files(MAIN_FILES))

    @property
    def credit(self) -> str:
        """Whose data a sample is; empty for other data."""
        return SAMPLES[self["sample"]].credit if self["sample"] in SAMPLES else ""


def _rebuild(kind: type[Settings], given: dict[str, Any]) -> Settings:
    return kind(**given)
