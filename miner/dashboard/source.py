"""The data that a browser tab works on, and how each sample opens."""

from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import streamlit as st

import miner
from miner.analysis.samples import SAMPLES
from miner.dashboard.text import notice

OWN = "own"  # the menu's entry for uploaded data
# The settings that outlast reading the same files in another way. The others may no longer be valid choices.
CARRIED = (
    "question",
    "shape",
    "include",
    "any",
    "exclude",
    "how",
    "depth",
    "length",
    "antecedent",
    "consequent",
)
_opened: set[str] = set()  # samples that this server has read, so that a link to one downloads nothing

# What to look for, and the settings that show it.
PRESETS: dict[str, tuple[str, dict[str, Any]]] = {
    "groceries": (
        "Look for pairs that shoppers buy together: ham and white bread, flour and sugar, berries and cream.",
        {"lattice confidence": 10},
    ),
    "mushroom": (
        "What gives a poisonous mushroom away? Press “Show more” twice, and look for a foul odour.",
        {"question": "class", "target": "poisonous"},
    ),
    "yeast": (
        "The textbook heat-shock response: ribosome genes go down (under), and carbohydrate metabolism goes "
        "up (over).",
        {},
    ),
    "titanic": (
        "Women, and children of the second class, were the likeliest to survive.",
        {"target": "yes", "depth": 3},
    ),
    "prince": (
        "Five rows, small enough to check by hand. The Lattice page uses them to explain its diagram.",
        {"lattice support": 2},
    ),
    "eisen": (
        "The ClosedSky paper's 13 skypatterns and 63 rules. Forbid PMID:* and 23 rules are left.",
        {"question": "strong"},
    ),
}


@dataclass(frozen=True, eq=False)
class Source:
    data: miner.Dataset
    title: str
    code: str  # the Python expression that reads it
    hint: str = ""
    credit: str = ""
    preset: dict[str, Any] = field(default_factory=dict)
    id: str = field(default_factory=lambda: uuid4().hex[:8])


@st.cache_resource(show_spinner="Opening the sample…")
def sample_source(name: str) -> Source:
    hint, preset = PRESETS.get(name, ("", {"question": "strong"}))
    sample, data = SAMPLES[name], miner.sample(name)
    _opened.add(name)
    return Source(data, sample.title, f"miner.sample({name!r})", hint, sample.credit, preset, name)


def adopt(source: Source) -> None:
    """Make uploaded data current. It stays on the menu while the user looks at samples."""
    state = st.session_state
    if before := state.get(OWN):
        for key in [key for key in state if str(key).startswith(f"{before.id} ")]:
            value, name = state.pop(key), str(key).removeprefix(f"{before.id} ")
            if before.title == source.title and name.startswith(CARRIED):
                state[f"{source.id} {name}"] = value
    state[OWN], state["source name"] = source, OWN


def _open_chosen() -> None:
    state = st.session_state
    try:
        if state["source menu"] != OWN:
            sample_source(state["source menu"])
        state["source name"] = state["source menu"]
    except miner.MinerError as error:
        state["source error"] = str(error)


def choose_source() -> Source:
    """The data menu. A sample is named in the address, so that a reload or a link returns to it."""
    state = st.session_state
    if "source name" not in state:
        linked = st.query_params.get("sample", "")
        at_hand = linked in _opened or (linked in SAMPLES and not SAMPLES[linked].remote)
        state["source name"] = linked if at_hand else "groceries"
        if linked and not at_hand:
            state["source error"] = "The linked sample is not on this computer. Pick it in the Data menu."
    titles = {OWN: f"Yours: {state[OWN].title}"} if OWN in state else {}
    titles |= {
        name: sample.title + (" (download)" if sample.remote else "") for name, sample in SAMPLES.items()
    }
    state["source menu"] = name = state["source name"]
    st.selectbox("Data", titles, format_func=titles.__getitem__, key="source menu", on_change=_open_chosen)
    if error := state.pop("source error", None):
        notice(error, "error")
    st.query_params.from_dict({} if name in (OWN, "groceries") else {"sample": name})
    return state[OWN] if name == OWN else sample_source(name)
