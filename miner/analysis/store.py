"""The analyses that the dashboard keeps by itself: `ID.json` for each, and their uploads under `files/`.

A manifest here is the same as in a saved analysis, so it lasts as long.
"""

import os
import re
import secrets
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from threading import RLock
from typing import NamedTuple

from platformdirs import user_data_path

from miner.analysis import saving
from miner.analysis.analysis import Analysis
from miner.analysis.files import write_atomically
from miner.engine.errors import MinerError

MOST_ANALYSES = 100
MOST_BYTES = 2 * 2**30
ID = re.compile("[0-9a-f]{32}")
_writing = RLock()  # or one tab's tidying could delete the file that another has just written


class Kept(NamedTuple):
    id: str
    changed: datetime
    analysis: Analysis  # without its files' contents


def new_id() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True)
class Store:
    folder: Path

    @classmethod
    def of_user(cls) -> "Store":
        """In the user's data folder, or in the one that SKYMINER_STORE names."""
        return cls(Path(os.environ.get("SKYMINER_STORE") or user_data_path("skyminer") / "analyses"))

    @property
    def is_on(self) -> bool:
        return not os.path.exists(self.folder / "off")

    def turn(self, on: bool) -> None:
        """While it is off nothing more is written. What it holds stays until it is deleted."""
        if on:
            (self.folder / "off").unlink(missing_ok=True)
        else:
            self._make_folders()
            (self.folder / "off").touch()

    def keep(self, id: str, analysis: Analysis) -> None:
        """Raises `OSError` if the disk is full or read-only. What the `id` held is then unharmed."""
        with _writing:
            self._make_folders()
            for file in analysis.files():
                if file.is_at_hand and not (path := self._file(file.checksum)).exists():
                    write_atomically(path, file.read())
            write_atomically(self._manifest(id), saving.manifest(analysis))
            self._tidy(sparing=id)

    def open(self, id: str) -> Analysis | None:
        """None if there is no such analysis."""

        def find_content(_: str, checksum: str) -> bytes | None:
            return self._file(checksum).read_bytes() if self._file(checksum).exists() else None

        try:
            text = self._manifest(id).read_bytes() if ID.fullmatch(id) else None
        except OSError:
            return None
        return None if text is None else Analysis(**saving.from_manifest(text, "This analysis", find_content))

    def recent(self, most: int = MOST_ANALYSES) -> list[Kept]:
        """The latest first. One that this release cannot open is left where it is, and not listed."""
        kept = []
        for path, changed in self._manifests()[:most]:
            try:
                settings = saving.from_manifest(path.read_bytes(), path.name, lambda *_: None)
                kept.append(Kept(path.stem, datetime.fromtimestamp(changed), Analysis(**settings)))
            except (MinerError, OSError):
                continue
        return kept

    def delete(self, id: str) -> None:
        """With the uploads that no other analysis uses."""
        with _writing:
            self._manifest(id).unlink(missing_ok=True)
            self._delete_unused_files()

    def size(self) -> int:
        """Of the uploads, in bytes."""
        return sum(path.stat().st_size for path in self.folder.glob("files/*"))

    def _manifest(self, id: str) -> Path:
        return self.folder / f"{id}.json"

    def _file(self, checksum: str) -> Path:
        return self.folder / "files" / checksum

    def _make_folders(self) -> None:
        for folder in (self.folder, self.folder / "files"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def _manifests(self) -> list[tuple[Path, float]]:
        with _writing:
            found = [
                (path, path.stat().st_mtime) for path in self.folder.glob("*.json") if ID.fullmatch(path.stem)
            ]
        return sorted(found, key=lambda entry: -entry[1])

    def _tidy(self, sparing: str) -> None:
        """Keep within the bounds by deleting the analyses that were changed longest ago."""
        others = [path.stem for path, _ in self._manifests() if path.stem != sparing]
        self._delete_unused_files()
        while others and (len(others) >= MOST_ANALYSES or self.size() > MOST_BYTES):
            self.delete(others.pop())

    def _delete_unused_files(self) -> None:
        """Checksums are searched for as text, so that an analysis from a later release keeps its files."""
        used = " ".join(path.read_text(errors="replace") for path, _ in self._manifests())
        for path in self.folder.glob("files/*"):
            if saving.CHECKSUM.fullmatch(path.name) and path.name not in used:
                path.unlink()
