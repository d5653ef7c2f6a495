"""A file and the user's corrections, on their way to being the data in use.

What reads well goes straight into the analysis. What does not waits here to be mended, and the data in use
stays as it was.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from miner.analysis import saving
from miner.analysis.files import InputFile
from miner.analysis.options import READ
from miner.dashboard import results, state
from miner.engine.errors import MinerError, quoted
from miner.io import Preview, preview
from miner.io.doubts import objection
from miner.io.reading import ROLES, Reading
from miner.model.dataset import Dataset

Source = dict[str, Any]  # the files, and the keywords of `miner.load`

FILES = ("file", "names", "values")
NAMES_SUFFIXES = (".names", ".head")
# Changing one of these can give the columns other names.
NAMING = {"separator", "encoding", "header_row"}


class Doubtful(MinerError):
    """The file can be read in this way, but what comes of it is hardly what was meant."""

    def __init__(self, reason: str, data: Dataset) -> None:
        super().__init__(reason)
        self.data = data


@dataclass(frozen=True)
class Draft:
    source: Source
    error: MinerError
    beside: str  # the key of the data that was in use; once that changes, the draft is out of date


def draft() -> Draft | None:
    waiting = st.session_state.get("file draft")
    return waiting if waiting and waiting.beside == state.analysis().key(READ) else None


def discard() -> None:
    st.session_state.pop("file draft", None)


def source() -> Source:
    """What the controls show: the draft, or else the analysis's own file."""
    if waiting := draft():
        return waiting.source
    own = state.analysis().source
    return own if "file" in own and own["file"].is_at_hand else {}


def _hold(wanted: Source, error: MinerError) -> None:
    st.session_state["file draft"] = Draft(wanted, error.with_traceback(None), state.analysis().key(READ))


def read(wanted: Source, despite_doubts: bool = False) -> None:
    def check(data: Dataset) -> None:
        if not despite_doubts and (reason := objection(data)):
            raise Doubtful(reason, data)

    try:
        state.open_data(check, **wanted)
        discard()
    except MinerError as error:
        _hold(wanted, error)


def take(files: list[InputFile]) -> None:
    """Open these uploads: a data file, its names file, both, or a saved analysis."""
    names = [file for file in files if file.name.lower().endswith(NAMES_SUFFIXES)]
    others = [file for file in files if file not in names]
    before = source()
    try:
        if len(names) > 1 or len(others) > 1:
            raise MinerError(
                f"Open one data file at a time, not {quoted(file.name for file in files)}. "
                "Prices and categories go under “Names, categories and prices”, below."
            )
        if others and others[0].name.lower().endswith(saving.SUFFIX):
            state.open_saved(others[0])
            discard()
            return
    except MinerError as error:
        _hold({}, error)
        return
    # A names file joins the file on the page, or waits for the next.
    is_next_file = bool(others) and "file" in before
    wanted = {} if is_next_file else dict(before)
    wanted |= {role: given[0] for role, given in (("file", others), ("names", names)) if given}
    if "file" in wanted:
        read(wanted)
    else:
        _hold(wanted, MinerError(f"{names[0].name} only names numbered items. Now add their .dat file."))


def correct(**changes: Any) -> None:
    """Read the file again with these keywords. None leaves one to the guess."""
    wanted = source()
    try:
        taken = Reading.from_keywords(changes).columns_of(*ROLES)
    except MinerError as error:  # such as a separator of two characters, which no control could show
        _hold(wanted, error)
        return
    if "sheet" in changes:  # another sheet is another table
        wanted = {name: wanted[name] for name in (*FILES, "keep_case") if name in wanted}
    if "layout" in changes and changes.keys().isdisjoint(ROLES):
        wanted = {name: value for name, value in wanted.items() if name not in (*ROLES, "split", "fill_down")}
    # A column has one role, so the one that it is given now takes it from any other.
    wanted = _without_columns(wanted, lambda column: column in taken) | changes
    if NAMING & changes.keys():
        wanted.pop("first_row", None)
        columns = shown.columns if (shown := top(wanted)) else []
        wanted = _without_columns(wanted, lambda column: column not in columns)
    read({name: value for name, value in wanted.items() if value is not None})


def _without_columns(wanted: Source, is_gone: Callable[[str], bool]) -> Source:
    """A role that loses all its columns is left to the guess again."""
    kept = dict(wanted)
    for role in wanted.keys() & ROLES:
        value = wanted[role]
        if isinstance(value, list | tuple) and value:
            kept[role] = [column for column in value if not is_gone(column)] or None
        elif isinstance(value, str) and is_gone(value):
            kept[role] = None
    return kept


def start_again() -> None:
    read({name: value for name, value in source().items() if name in FILES})


def top(wanted: Source) -> Preview | None:
    """The first lines of the file, if it has any that can be shown."""
    file, keywords = wanted["file"], {name: value for name, value in wanted.items() if name not in FILES}
    try:
        return results.remembered(
            "preview", (file.checksum, file.name, repr(keywords)), lambda: preview(file.open(), **keywords)
        )
    except MinerError:
        return None
