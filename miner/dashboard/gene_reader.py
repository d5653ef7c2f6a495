"""The Genes page's uploads and their options."""

from typing import Any

import streamlit as st

import miner
from miner.dashboard.text import notice
from miner.dashboard.uploads import at_most_one, read_and_adopt, uploader

CUTOFFS = {
    "nordi": "NorDi: spread without outliers",
    "zscore": "z-score: spread of all values",
    "fold": "Fold: a fixed log-ratio",
}
ASPECTS = {"P": "Biological process", "F": "Molecular function", "C": "Cellular component"}


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"genes {name}", "persist_state": "session"}


def show_upload() -> None:
    left, middle, right = st.columns(3)
    with left:
        matrix = uploader(
            "Expression matrix",
            "expression-upload",
            help="A line per gene, and a column of log-ratios per condition.",
        )
    with middle:
        annotations = uploader(
            "Annotations",
            "annotation-upload",
            many=True,
            help="Any number of GAF, GMT and two-column (gene, annotation) files.",
        )
    with right:
        ontology = uploader(
            "Ontology (optional)",
            "ontology-upload",
            help="An OBO file such as go-basic.obo. It names the terms and knows their ancestors.",
        )
    with st.expander("Cut-offs and GO options"):
        options = _options(bool(ontology))
    if not st.button("Read the gene files", type="primary", disabled=not (matrix or annotations)):
        if st.session_state.get("genes read") not in (None, (matrix, annotations, ontology, options)):
            notice("The files or options have changed. Press “Read the gene files” to use them.", "warning")
        return
    try:
        files = {
            "expression": at_most_one(matrix, "matrix"),
            "annotations": annotations,
            "ontology": at_most_one(ontology, "ontology"),
        }
        title = ", ".join(file.name for file in matrix + annotations)
        data = read_and_adopt(
            miner.load_genes, title, {name: value for name, value in files.items() if value} | options
        )

    except miner.MinerError as error:
        return notice(f"{error} The data that you had is unchanged.", "error")
    st.session_state["genes read"] = (matrix, annotations, ontology, options)
    st.session_state["genes menus"] = data.reading
    st.rerun()


def _options(has_ontology: bool) -> dict[str, Any]:
    known = st.session_state.get("genes menus", {})  # what the files held when they were last read
    left, middle, right = st.columns(3)
    method = left.selectbox(
        "Cut-offs",
        CUTOFFS,
        format_func=CUTOFFS.__getitem__,
        help="Where a gene starts to count as over- or under-expressed.",
        **_kept("method"),
    )
    options: dict[str, Any] = {"discretise": method}
    if method == "fold":
        options["fold"] = left.number_input("Log-ratio", 0.0, value=1.0, step=0.25, **_kept("fold"))
    else:
        options["z"] = left.number_input("Standard deviations", 0.0, value=1.96, step=0.1, **_kept("z"))
    if sheet := left.text_input("Sheet of the matrix", placeholder="The first", **_kept("sheet")):
        options["sheet"] = sheet
    codes = sorted({"ND", "IEA", *known.get("evidence_codes", [])})
    typed: dict[str, Any] = {"accept_new_options": True, "select_all": False}
    options["exclude_evidence"] = middle.multiselect(
        "Drop evidence codes",
        codes,
        ["ND"],
        help="ND is no data; IEA is inferred by a program.",
        **typed,
        **_kept("drop"),
    )
    if evidence := middle.multiselect(
        "Keep only evidence codes", codes, placeholder="All", **typed, **_kept("keep")
    ):
        options["evidence"] = evidence
    if aspects := middle.multiselect(
        "Aspects",
        ASPECTS,
        format_func=ASPECTS.__getitem__,
        placeholder="All",
        select_all=False,
        **_kept("aspects"),
    ):
        options["aspects"] = aspects
    slims = known.get("slims") or ["goslim_generic", "goslim_yeast"]
    slim = right.selectbox(
        "GO slim",
        slims,
        None,
        placeholder="All terms",
        accept_new_options=True,
        disabled=not has_ontology,
        help="A short list of broad terms. It gives fewer, plainer rules.",
        **_kept("slim"),
    )
    propagate = right.checkbox(
        "Give genes their terms' ancestors", True, disabled=not has_ontology, **_kept("propagate")
    )
    return options | ({"slim": slim, "propagate": propagate} if has_ontology else {})
