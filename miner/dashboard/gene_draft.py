"""The files and options on the Genes page. They become the analysis's source once they can be read."""

from dataclasses import dataclass
from typing import Any

import streamlit as st

from miner.analysis.options import OPTIONS, READ
from miner.dashboard import controls, state
from miner.engine.errors import MinerError
from miner.genes.samples import controls_among

MAIN_ROLES = ("expression", "annotations")
# What was said about files of one role has no meaning once they are all gone.
DEPENDS_ON = {
    "expression": (
        "ignore",
        "gene_column",
        "sheet",
        "scale",
        "samples",
        "sample_sheet",
        "group_by",
        "baseline",
    ),
    "annotations": ("evidence",),
    "ontology": ("slim", "propagate"),
    "sample_sheet": ("group_by", "baseline"),
}


@dataclass
class Draft:
    """Changes that the analysis has not taken, so that a file which needs another is not lost meanwhile."""

    begun_on: Any  # the key of the analysis's source at the time
    source: dict[str, Any]
    is_regrouped: bool
    error: str | None = None  # set once it has been tried


def pending() -> Draft | None:
    draft = st.session_state.get("gene draft")
    return draft if draft and draft.begun_on == state.analysis().key(READ) else None


def source() -> dict[str, Any]:
    """The keywords for `load_genes` that the page shows."""
    draft = pending()
    return draft.source if draft else source_in_use()


def source_in_use() -> dict[str, Any]:
    """The keywords that were last read, or none if the data in use is not from gene files."""
    in_use = state.analysis().source
    return in_use if in_use.keys() & set(MAIN_ROLES) else {}


def value(name: str) -> Any:
    return source().get(name, OPTIONS[name].default)


def change(**options: Any) -> None:
    """Give these options new values. None is an option's default."""
    stale = [other for name, new in options.items() if not new for other in DEPENDS_ON.get(name, ())]
    if options.get("sample_sheet") or "group_by" in options:  # other groups
        stale += ["samples", "group_by", "baseline"]
    changed = source() | dict.fromkeys(stale) | options
    keywords = {name: new for name, new in changed.items() if new is not None}
    is_regrouped = any(options.get(name) for name in ("sample_sheet", "group_by", "samples"))
    st.session_state["gene draft"] = Draft(state.analysis().key(READ), keywords, is_regrouped)


def discard() -> None:
    st.session_state.pop("gene draft", None)


def read_changes() -> None:
    """Try what was changed. If it reads, the page is drawn again, so that the sidebar shows the new data."""
    draft = pending()
    if draft is None or draft.error or not any(draft.source.get(role) for role in MAIN_ROLES):
        return
    try:
        state.open_data(**draft.source)
    except MinerError as error:
        draft.error = str(error)
    else:
        discard()
        if draft.is_regrouped and value("baseline") is None:
            groups = set(state.loaded().data.reading.get("samples", {}).values())
            if len(groups) > 1 and len(named := controls_among(groups)) == 1:
                change(baseline=named[0])
        st.rerun()


def bound(name: str, shown: Any = None) -> dict[str, Any]:
    """The keywords for the widget of the option `name`. Where that is left open, `shown` is in force."""
    current = shown if value(name) is None else value(name)
    current = list(current) if isinstance(current, tuple) else current
    return controls.described(name) | controls.showing(
        f"genes {name}", current, lambda new: change(**{name: new})
    )


def number(name: str, step: float) -> None:
    option = OPTIONS[name]
    keywords = bound(name)
    most = None if option.most is None else float(option.most)
    st.number_input(min_value=0.0, max_value=most, value=None, step=step, format="%g", **keywords)


def menu(name: str, choices: list[str], shown: str | None = None, **keywords: Any) -> None:
    """A menu of one of these `choices`, or of the option's own. See `bound` for `shown`."""
    titles = OPTIONS[name].choices
    listed = [*(choices or titles), *filter(None, [value(name), shown])]
    st.selectbox(
        options=list(dict.fromkeys(listed)),
        index=None,
        format_func=lambda choice: titles.get(choice, str(choice)),
        accept_new_options=not (choices or titles),
        **bound(name, shown) | keywords,
    )


def multiple_menu(name: str, choices: list[str], placeholder: str) -> None:
    titles = OPTIONS[name].choices
    st.multiselect(
        options=list(dict.fromkeys([*(choices or titles), *(value(name) or ())])),
        format_func=lambda choice: titles.get(choice, str(choice)),
        accept_new_options=not titles,
        select_all=False,
        placeholder=placeholder,
        **bound(name, []),
    )
