"""An analysis gets another source: the same files read in another way, next week's export, or other data."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from miner.analysis.analysis import Analysis
from miner.analysis.carrying import fitted
from miner.analysis.options import GROUP, OPTIONS
from miner.analysis.preparing import Stage, read
from miner.analysis.settings import MAIN_FILES
from miner.engine.errors import MinerError
from miner.model.dataset import Dataset


@dataclass(frozen=True)
class Opened:
    settings: Analysis
    loaded: Stage
    has_same_files: bool  # and maybe more, as when an annotation file is added
    is_carried: bool  # whether it took over the earlier settings
    dropped: list[str]  # those of them that no longer apply


def with_source(before: Analysis, old_data: Dataset | None, source: Mapping[str, Any]) -> Opened:
    """Read the `source`, and keep the settings from `before` if it is the same kind of data.

    old_data: what `before` read; None if it was saved without its files.
    source: the files, and all that is said about reading them.
    """
    fresh = Analysis(**source)
    old_files, files = ({file.checksum for file in each.files(MAIN_FILES)} for each in (before, fresh))
    has_same_files = bool(old_files) and old_files <= files
    corrections = {
        name: value for name, value in before.source.items() if name not in (*MAIN_FILES, "sample")
    }
    is_upload = not set(before.files(MAIN_FILES)) & set(fresh.files(MAIN_FILES))  # and not a correction

    # An upload that comes with no word on its reading is first tried as the last file was read.
    # A names file would make any numbered items look like the last ones, so it stays with its file's name.
    fits_names = before["names"] is None or before.title == fresh.title
    if is_upload and corrections and fits_names and fresh.source.keys() <= set(MAIN_FILES):
        with suppress(MinerError):
            loaded = read(alike := before.replace(**dict.fromkeys(MAIN_FILES) | fresh.source))
            if has_same_files or _is_same_kind(before, old_data, loaded.data):
                return _carried(before, alike, loaded, has_same_files, [])
        lost = [OPTIONS[name].title for name in corrections]
    else:
        lost = []
    loaded = read(fresh)
    if has_same_files or _is_same_kind(before, old_data, loaded.data):
        return _carried(
            before,
            before.replace(**dict.fromkeys(before.source) | fresh.source),
            loaded,
            has_same_files,
            lost,
        )
    return Opened(fresh, loaded, has_same_files=False, is_carried=False, dropped=[])


def _carried(
    before: Analysis, changed: Analysis, loaded: Stage, has_same_files: bool, lost: list[str]
) -> Opened:
    settings, _, dropped = fitted(_asking_about_new_class(before, changed), loaded)
    return Opened(settings, loaded, has_same_files, is_carried=True, dropped=lost + dropped)


def _is_same_kind(before: Analysis, old: Dataset | None, new: Dataset) -> bool:
    """Whether most items of the smaller dataset are in the larger. A sample's settings are not the user's."""
    if old is None:
        return True
    shared = len(old.item_table.index.intersection(new.item_table.index))
    return before["sample"] is None and 2 * shared > min(len(old.items), len(new.items))


def _asking_about_new_class(before: Analysis, changed: Analysis) -> Analysis:
    """Whoever chooses a class column wants to know what sets that class apart."""
    if changed["class_column"] is None or changed["class_column"] == before["class_column"]:
        return changed
    return changed.replace(question=None, **dict.fromkeys(option.name for option in GROUP))
