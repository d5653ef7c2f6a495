"""The Genes page's uploads."""

import streamlit as st

from miner.analysis.files import InputFile
from miner.analysis.options import OPTIONS
from miner.dashboard import gene_draft, state
from miner.dashboard.text import aside, notice
from miner.dashboard.uploads import uploader

LABELS = {
    "expression": "Expression: DESeq2 results or a matrix",
    "annotations": "Annotations: GAF, GMT or a table",
    "ontology": "Ontology (optional): go-basic.obo",
    "mapping": "Identifier mapping: a table with two names for each gene",
    "sample_sheet": "Sample sheet: a line per sample, with its group",
}


def show_uploads() -> None:
    """The three main kinds of file, and what is wrong with them."""
    for column, role in zip(st.columns(3), ("expression", "annotations", "ontology"), strict=True):
        with column:
            show_upload(role)
    gene_draft.read_changes()
    with st.container():  # always there, so that a message does not shift, and so reset, what follows
        if draft := gene_draft.pending():
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                in_use = f"Meanwhile, the data in use is {state.analysis().title}."
                if draft.error:
                    notice(f"{draft.error} {in_use}", "error")
                else:
                    notice(f"Add an expression file or annotations. {in_use}")
                st.button(
                    "Undo", on_click=gene_draft.discard, help="Go back to the files that were last read."
                )


def show_upload(role: str) -> None:
    """The upload for the option called `role`, above the files that it holds."""
    option = OPTIONS[role]
    if new := uploader(LABELS[role], f"{role}-upload", help=option.help):
        if option.kind == "files":  # a file replaces one of the same name
            gene_draft.change(**{role: list({file.name: file for file in (*_files(role), *new)}.values())})
        else:
            gene_draft.change(**{role: new[-1]})
        st.rerun()
    for position, file in enumerate(_files(role)):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            aside(file.name)
            st.button(
                "Remove",
                key=f"remove-{role}-{position}",
                type="tertiary",
                on_click=_remove,
                args=(role, file),
            )


def _files(role: str) -> list[InputFile]:
    held = gene_draft.value(role)
    return [held] if isinstance(held, InputFile) else list(held or ())


def _remove(role: str, file: InputFile) -> None:
    gene_draft.change(**{role: [other for other in _files(role) if other is not file] or None})
