"""Everything that decides a result, as one value."""

import os
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from threading import Event
from typing import Any

from miner.analysis import comparing, saving
from miner.analysis.answer import Answer
from miner.analysis.carrying import fitted, no_longer_applies
from miner.analysis.files import InputFile, write_atomically
from miner.analysis.mining import Controls, Mining
from miner.analysis.options import DIFFERENCE_TABLES, LATTICE_TABLES
from miner.analysis.preparing import name_items, prepare, read
from miner.analysis.script import Script
from miner.analysis.settings import Settings
from miner.engine.control import Progress
from miner.engine.errors import MinerError
from miner.io import names_beside
from miner.lattice.prince import prince


class Analysis(Settings):
    """The source and how it is read, the changes to the data, the question and its options.

    The keywords are the command's flags, with underscores for dashes. It never changes: `replace` gives
    another.

    >>> len(Analysis(sample="groceries").run().findings)
    15
    """

    def __init__(self, **settings: Any) -> None:
        # The names file is a source like any other, so it must be saved with the rest.
        if isinstance(settings.get("file"), str | os.PathLike) and settings.get("names") is None:
            settings["names"] = names_beside(settings["file"])
        super().__init__(**settings)

    @classmethod
    def load(cls, source: Any) -> "Analysis":
        """Open a saved analysis. `source` is the path of a .skyminer file, or the open file."""
        return cls(**saving.read_archive(InputFile.of(source)))

    def save(self, path: str | os.PathLike[str], with_data: bool = True) -> None:
        """Write a .skyminer file at `path`. `with_data=False` leaves the source files out."""
        try:
            write_atomically(Path(path).expanduser(), self.to_bytes(with_data))
        except OSError as error:
            raise MinerError(f"{path} cannot be written ({error.strerror}).") from None

    def to_bytes(self, with_data: bool = True) -> bytes:
        """What `save` writes. `with_data=False` leaves the source files out."""
        saving.write_archive(self, file := BytesIO(), with_data)
        return file.getvalue()

    def with_data(self, source: Any, note: Callable[[str], object] = print) -> "Analysis":
        """The same settings on another export of the same kind.

        source: a path or an open file, in place of the main file.
        note: is told which settings do not apply to it. Those are dropped.
        """
        role = "expression" if self["expression"] else "annotations" if self["annotations"] else "file"
        other = self.replace(sample=None, **{"file": None, role: source})
        other, _, dropped = fitted(other, read(other))
        if dropped:
            note(no_longer_applies(dropped))
        return other

    def run(
        self, *, progress: Progress | None = None, stop: Event | None = None, threads: int | None = None
    ) -> Answer:
        """Read, change and mine the data.

        progress: is called with the share that is done.
        stop: once this is set, the answer is what was found by then, marked as incomplete.
        threads: all cores by default.
        """
        controls = Controls(progress=progress, stop=stop, threads=threads)
        named, table = name_items(self, read(self)), self["table"]
        if table in DIFFERENCE_TABLES:
            return comparing.compare_sides(self, prepare(comparing.plain(self), named), controls)
        prepared = prepare(self, named)
        if table not in LATTICE_TABLES:
            mining = Mining(self, prepared, controls)
            return mining.patterns() if table == "patterns" else mining.rules()
        script = Script(prepared.lines)
        thresholds = self["lattice_support"], self["min_confidence"]
        lattice = script.call(
            "lattice", prince, prepared.data, *thresholds, time_limit=self["time_limit"], **controls
        )
        return Answer(self, prepared.data, prepared.question, tuple(script.lines), lattice=lattice)
