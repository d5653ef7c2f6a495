"""The analyses that this server has open, each with its runs. Tabs at one address share one."""

import ipaddress
from collections import deque
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from miner.analysis.analysis import Analysis
from miner.analysis.store import Store, new_id
from miner.dashboard.runs import Runs

STORE = Store.of_user()
LINGERING = 3  # workspaces that stay in memory, results and all, when no tab holds them


@dataclass(eq=False)
class Workspace:
    analysis: Analysis
    id: str = field(default_factory=new_id)
    runs: Runs = field(default_factory=Runs)
    is_kept: bool = False  # whether it has an address of its own; an untouched sample needs none
    set_aside: dict[str | None, dict[str, Any]] = field(default_factory=dict)  # settings, by their level
    trouble: str = ""  # why it could not be written to the store

    def keep(self, analysis: Analysis) -> None:
        self.analysis, self.is_kept, self.trouble = analysis, True, ""
        _hold(self)
        try:
            if STORE.is_on:
                STORE.keep(self.id, analysis)
        except OSError as error:
            self.trouble = error.strerror or str(error)


_open: WeakValueDictionary[str, Workspace] = WeakValueDictionary()
_lingering: deque[Workspace] = deque(maxlen=LINGERING)


def _hold(workspace: Workspace) -> None:
    _open[workspace.id] = workspace
    if workspace in _lingering:
        _lingering.remove(workspace)
    _lingering.append(workspace)


def find(id: str) -> Workspace | None:
    """From memory, or else from the store."""
    workspace = _open.get(id)
    if workspace is None and (analysis := STORE.open(id)) is not None:
        workspace = Workspace(analysis, id, is_kept=True)
    if workspace is not None:
        _hold(workspace)
    return workspace


def delete(id: str) -> None:
    STORE.delete(id)
    if (workspace := _open.pop(id, None)) and workspace in _lingering:
        _lingering.remove(workspace)


def is_private() -> bool:
    """Whether only this computer can reach the server. Another host's name points to a proxy."""
    hosts = [st.get_option("server.address"), *(st.get_option("server.allowedHosts") or [None])]
    return all(map(_is_loopback, hosts)) and "X-Forwarded-For" not in st.context.headers


def _is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False
