"""Uploaded files. An uploader forgets its files on a page switch, so they are kept here."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from miner import Dataset, MinerError
from miner.dashboard.callbacks import latest
from miner.dashboard.query import call
from miner.dashboard.source import Source, adopt
from miner.dashboard.text import aside


class Upload(BytesIO):
    def __init__(self, name: str, content: bytes) -> None:
        super().__init__(content)
        self.name = name

    def __repr__(self) -> str:
        """In the Python lines, an upload is its file's name."""
        return repr(self.name)


def uploader(
    label: str, key: str, *, many: bool = False, on_change: Callable[[], None] = lambda: None, **options: Any
) -> list[Upload]:
    """The files that were last put here. New ones replace them, unless `many` lets them add up."""
    state = st.session_state
    kept: list[Upload] = state.setdefault(f"{key} files", [])
    turn = state.setdefault(f"{key} turn", 0)

    def replace(files: list[Upload]) -> None:
        state[f"{key} files"], state[f"{key} turn"] = files, turn + 1  # a new key empties the widget
        on_change()

    def remove(names: list[str]) -> None:
        replace([file for file in kept if file.name not in names])

    def take() -> None:
        new, session = [], get_script_run_ctx()
        for file in state[f"{key}-{turn}"]:
            new.append(Upload(file.name, file.getvalue()))
            # Or Streamlit would hold every file until the tab closes.
            if session and isinstance(session.uploaded_file_mgr, MemoryUploadedFileManager):
                session.uploaded_file_mgr.remove_file(session.session_id, file.file_id)
        replace(list({file.name: file for file in (kept if many else []) + new}.values()))

    st.file_uploader(
        label, accept_multiple_files=True, key=f"{key}-{turn}", on_change=latest(key, take), **options
    )
    for group in [[file] for file in kept] if many else [kept] * bool(kept):
        with st.container(horizontal=True, vertical_alignment="center"):
            aside(", ".join(file.name for file in group))

            st.button(
                "Remove",
                key=f"{key} remove {group[0].name}",
                on_click=latest(f"{key} remove", remove),
                args=[[file.name for file in group]],
                type="tertiary",
            )
    return kept


def read_and_adopt(read: Callable[..., Dataset], title: str, keywords: dict[str, Any]) -> Dataset:
    """The data, now current. If reading fails, the current data stays as it is."""
    with st.spinner("Reading…"):
        data = read(**keywords)
    arguments = [f"{name}={value!r}" for name, value in keywords.items()]
    adopt(Source(data, title, call(f"miner.{read.__name__}", arguments)))
    return data


def at_most_one(files: list[Upload], what: str) -> Upload | None:
    if len(files) > 1:
        raise MinerError(f"Give one {what} at a time, not {len(files)}.")
    return files[0] if files else None
