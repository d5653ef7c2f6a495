"""Uploads. The analysis holds the files, so the widget hands each over and empties itself."""

from typing import Any

import streamlit as st
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx

from miner.analysis.files import InputFile


def uploader(label: str, key: str, **keywords: Any) -> list[InputFile]:
    """The files that were just put here, on this run only."""
    turn = st.session_state.setdefault(f"{key} turn", 0)

    def take() -> None:
        uploads: list[Any] = st.session_state[f"{key}-{turn}"]
        st.session_state[f"{key} files"] = [InputFile.of(upload) for upload in uploads]
        st.session_state[f"{key} turn"] = turn + 1  # a new key empties the widget
        session = get_script_run_ctx()
        if session and isinstance(session.uploaded_file_mgr, MemoryUploadedFileManager):
            for upload in uploads:  # or Streamlit would hold every file until the tab closes
                session.uploaded_file_mgr.remove_file(session.session_id, upload.file_id)

    st.file_uploader(label, accept_multiple_files=True, key=f"{key}-{turn}", on_change=take, **keywords)
    return st.session_state.pop(f"{key} files", [])
