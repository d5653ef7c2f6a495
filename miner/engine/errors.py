"""Errors that the user can mend. Each says what is wrong, where, and what to try."""

from collections.abc import Iterable
from difflib import get_close_matches


class MinerError(Exception):
    """A file, an option or a result that cannot be used as it is."""


class LimitError(MinerError):
    """A result would pass a stated limit. Setting the keyword `option` to `fits` keeps within it."""

    def __init__(self, message: str, option: str, fits: int) -> None:
        super().__init__(message)
        self.option = option
        self.fits = fits

    def __reduce__(self) -> tuple:
        """Process pools pickle errors, and by default would call `__init__` with the message alone."""
        return type(self), (str(self), self.option, self.fits)


def unknown(kind: str, name: object, known: Iterable[str]) -> MinerError:
    """The error for a name that is not among `known`, with the likeliest intended ones."""
    choices = list(known)
    if not choices:
        hint = "This data has none."
    elif len(choices) <= 12:
        hint = f"Choose from {quoted(choices, 12)}."
    elif close := get_close_matches(str(name), choices):
        hint = f"Did you mean {quoted(close)}?"
    else:
        hint = f"Names look like {quoted(choices[:3])}."
    return MinerError(f"There is no {kind} {name!r}. {hint}")


def quoted(names: Iterable[object], most: int = 5) -> str:
    """A few names for a message: 'a', 'b' and 7 more."""
    texts = [repr(str(name)) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest
