"""A tab's one piece of state: its analysis. Every widget shows it, and changes it only through here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakSet

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from miner.analysis.analysis import Analysis
from miner.analysis.carrying import fitted, no_longer_applies
from miner.analysis.options import MINED, READ
from miner.analysis.preparing import Stage, name_items, read
from miner.analysis.samples import SAMPLES
from miner.analysis.sources import with_source
from miner.dashboard import workspaces
from miner.dashboard.presets import FIRST_SAMPLE, sample_analysis, starting_settings
from miner.dashboard.runs import Runs
from miner.dashboard.workspaces import Workspace
from miner.engine.errors import MinerError
from miner.model.dataset import Dataset

ADDRESS = "analysis"  # the parameter of the address


@dataclass(eq=False)
class Tab:
    workspace: Workspace
    analysis: Analysis  # the workspace's, unless another tab has just changed that
    message: tuple[str, str] | None = None  # its text and kind, shown until the next change
    session: str = ""  # Streamlit's id for it
    page: str | None = None  # the one that it showed last
    visited: dict[str, str] = field(default_factory=dict)  # the titles of the analyses that it has had, by id


_tabs: WeakSet[Tab] = WeakSet()


def tab() -> Tab:
    return st.session_state["tab"]


def analysis() -> Analysis:
    return tab().analysis


def runs() -> Runs:
    return tab().workspace.runs


def message_on(page: str) -> tuple[str, str] | None:
    """An error stays on the page where it came. What became of the settings is said on every page."""
    current = tab()
    if current.page not in (None, page) and current.message and current.message[1] == "error":
        current.message = None
    current.page = page
    return current.message


def forget_run(purpose: str) -> None:
    runs().forget(purpose)


def begin() -> None:
    """Before anything is drawn. A new tab, or one that the server has forgotten, goes by its address."""
    if "tab" not in st.session_state:
        first = Workspace(sample_analysis(FIRST_SAMPLE))
        st.session_state["tab"] = Tab(
            first, first.analysis, session=getattr(get_script_run_ctx(), "session_id", "")
        )
        if name := st.query_params.get(ADDRESS):
            _open_address(name)
    _tabs.add(tab())
    if tab().workspace.analysis is not analysis():  # it was changed elsewhere, while this tab was cut off
        _branch()


def _open_address(name: str) -> None:
    if name not in SAMPLES:
        open_kept(name)
    elif SAMPLES[name].remote:  # following a link must not start a download
        tab().message = "A link opens only a bundled sample. Pick this one in the Data menu.", "error"
    else:
        open_sample(name)


def _branch() -> None:
    current = tab()
    current.workspace = Workspace(current.analysis, runs=current.workspace.runs.finished())
    _keep(current.analysis)


def _branch_if_shared() -> None:
    """A tab that changes an analysis which another has open takes a new address."""
    current = tab()
    sharers = (
        other for other in list(_tabs) if other is not current and other.workspace is current.workspace
    )
    is_open_elsewhere = any(runtime.get_instance().is_active_session(other.session) for other in sharers)
    if is_open_elsewhere or current.workspace.analysis is not current.analysis:
        _branch()


def _keep(changed: Analysis) -> None:
    current = tab()
    current.analysis = changed
    current.workspace.keep(changed)
    _visit()


def _visit() -> None:
    current = tab()
    current.visited.pop(current.workspace.id, None)
    current.visited[current.workspace.id] = current.analysis.title


def change(**settings: Any) -> None:
    """Give these options new values. None is an option's default. For the source, use `open_data`."""
    _branch_if_shared()
    before = analysis()
    try:
        changed, dropped = before.replace(**settings), list[str]()
        if settings.keys() & {"level", "item_table"}:  # other items, which other settings may not fit
            name_items(changed.replace(level=settings.get("level")), loaded())  # the new choice must work
            changed, dropped = _at_other_items(before, changed)
    except MinerError as error:
        tab().message = str(error), "error"
        return
    tab().message = (no_longer_applies(dropped), "warning") if dropped else None
    if changed.key(MINED) != before.key(MINED):
        runs().abandon_unfinished()
    _keep(changed)


def _at_other_items(before: Analysis, changed: Analysis) -> tuple[Analysis, list[str]]:
    """What does not fit a level is set aside, and comes back with the level that it was chosen at."""
    set_aside = tab().workspace.set_aside
    if changed["level"] != before["level"]:
        changed = changed.replace(**set_aside.pop(changed["level"], {}))
    fitting, _, dropped = fitted(changed, loaded())
    lost = {
        name: before[name] for name in before.given() if fitting[name] != changed[name] and name != "level"
    }
    set_aside[before["level"]] = lost
    return fitting, dropped


def loaded() -> Stage:
    """The data as it was read. Raises `MinerError` if the analysis lacks its files."""
    current = analysis()
    run = runs().start("read", current.key(READ), lambda _: read(current))
    if not run.wait(0.3):
        with st.spinner("Reading…"):
            run.wait(None)
    return run.result()


def _switch(workspace: Workspace, data: Stage | None = None) -> None:
    current = tab()
    if workspace is not current.workspace:
        runs().abandon_unfinished()
    current.workspace, current.analysis, current.message = workspace, workspace.analysis, None
    if data is not None:
        runs().start("read", workspace.analysis.key(READ), lambda _: data)


def open_sample(name: str) -> None:
    opening = sample_analysis(name)
    try:
        _switch(Workspace(opening), read(opening))
        if SAMPLES[name].remote:  # no link names it, so it needs an address of its own
            _keep(opening)
    except MinerError as error:
        tab().message = str(error), "error"


def open_kept(id: str) -> None:
    try:
        workspace = workspaces.find(id)
        if workspace is None:
            raise MinerError("The analysis at this address is no longer kept on this computer.")
    except MinerError as error:
        tab().message = f"{error} You are looking at {analysis().title} instead.", "error"
        return
    _switch(workspace)
    _visit()


def open_saved(file: Any) -> None:
    """Open an uploaded .skyminer `file`. If that raises `MinerError`, nothing has changed."""
    saved = Analysis.load(file)
    _switch(Workspace(saved))
    _keep(saved.replace(table=None, format=None))


def open_data(check: Callable[[Dataset], None] = lambda _: None, /, **source: Any) -> None:
    """Read other files, or the same ones in another way. If that raises `MinerError`, nothing has changed.

    check: sees the new data before it is used, and may refuse it with a `MinerError`.
    source: the files and all that is said about reading them. To correct, start from `analysis().source`.

    Data of the same kind takes over the settings. Other files begin a new analysis, and the present one
    stays among the recent ones.
    """
    _branch_if_shared()
    try:
        old_data = loaded().data
    except MinerError:
        old_data = None
    with st.spinner("Reading…"):
        opened = with_source(analysis(), old_data, source)
    check(opened.loaded.data)
    changed = (
        opened.settings
        if opened.is_carried
        else opened.settings.replace(**starting_settings(opened.loaded.data))
    )
    runs().abandon_unfinished()
    if not opened.has_same_files:
        tab().workspace = Workspace(changed)
    _keep(changed)
    _switch(tab().workspace, opened.loaded)
    if opened.dropped:
        tab().message = no_longer_applies(opened.dropped), "warning"
    elif opened.is_carried and not opened.has_same_files:
        tab().message = "This looks like the same kind of data, so your settings carry over.", "info"


def delete_kept(*ids: str) -> None:
    """Delete these analyses and their uploads. A tab that loses its own returns to the first sample."""
    try:
        for id in ids:
            workspaces.delete(id)
            tab().visited.pop(id, None)
    except OSError as error:
        tab().message = f"It cannot be deleted ({error.strerror}).", "error"
        return
    if tab().workspace.id in ids:
        open_sample(FIRST_SAMPLE)


def turn_store(on: bool) -> None:
    try:
        workspaces.STORE.turn(on)
    except OSError as error:
        tab().message = f"That cannot be changed ({error.strerror}).", "error"
    if tab().workspace.is_kept:
        _keep(analysis())
