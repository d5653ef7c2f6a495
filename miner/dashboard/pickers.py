"""Widgets whose choices belong to the current data and outlast a page switch."""

from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

import streamlit as st

from miner.dashboard.query import Selection
from miner.dashboard.source import Source
from miner.engine.errors import unknown

MOST_OPTIONS = 2_000  # rarer items are typed; a longer menu would slow every click
GROUP = "All of: "


class Pickers:
    def __init__(self, source: Source) -> None:
        self.source, self.data = source, source.data

    def key(self, name: str) -> str:
        return f"{self.source.id} {name}"

    def kept(self, name: str, default: Any) -> dict[str, Any]:
        """A widget's keywords. Its value starts as the sample's preset, or else the default."""
        st.session_state.setdefault(self.key(name), self.source.preset.get(name, default))
        return {"key": self.key(name), "persist_state": "session"}

    def get(self, name: str, default: Any = None) -> Any:
        return st.session_state.get(self.key(name), default)

    def set(self, name: str, value: Any) -> None:
        st.session_state[self.key(name)] = value

    @cached_property
    def _items(self) -> dict[str, str]:
        """The commonest items, by the text that the menu shows."""
        data = self.data
        names = [data.items[item] for item in data.commonest(MOST_OPTIONS)]
        return {f"{data.labels[name]} ({name})" if name in data.labels else name: name for name in names}

    @cached_property
    def _groups(self) -> dict[str, str]:
        return {GROUP + group: group for group in sorted(set(self.data.groups.values()))[:MOST_OPTIONS]}

    def items(self, label: str, name: str, *, groups: bool = True, **options: Any) -> list[str]:
        """A menu of items that also takes typed names and patterns. Pass what it gives to `selection`."""
        options.setdefault("placeholder", "Items, groups or a pattern" if groups else "Choose items")
        menu = [*(self._groups if groups else []), *self._items]
        keywords = {"accept_new_options": True, "select_all": False, **options}
        return st.multiselect(label, menu, **keywords, **self.kept(name, []))

    def item(self, label: str, name: str, **options: Any) -> list[str]:
        menu = list(self._items)
        chosen = st.selectbox(
            label,
            menu,
            accept_new_options=True,
            **options,
            **self.kept(name, menu[0]),
        )
        return [chosen] if chosen else []

    def selection(self, chosen: list[str]) -> Selection:
        return sum(map(self._meaning, chosen), Selection())

    def _meaning(self, text: str) -> Selection:
        data = self.data
        if text in self._items or text in data.items:
            return Selection(items=(self._items.get(text, text),))
        if text in self._groups:
            return Selection(groups=(self._groups[text],))
        if data.match(text):
            return Selection(globs=(text,))
        if alike := tuple(item for item in data.items if fnmatchcase(data.label(item).lower(), text.lower())):
            return Selection(items=alike)
        raise unknown("item that fits", text, data.items)
