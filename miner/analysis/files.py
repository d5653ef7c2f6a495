"""A file that an analysis reads, known by its name and its content."""

import hashlib
import os
import tempfile
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import Any

from miner.engine.errors import MinerError


@dataclass(frozen=True, eq=False)
class InputFile:
    """It lies at `path`, or is held as `content`. With neither, it was left out of a saved analysis."""

    name: str
    path: Path | None = None
    content: bytes | None = None
    recorded_checksum: str | None = None

    @classmethod
    def of(cls, source: Any) -> "InputFile":
        """From a path, or from an open binary file such as an upload."""
        if isinstance(source, InputFile):
            return source
        if isinstance(source, str | os.PathLike):
            return cls(Path(source).name, path=Path(source).expanduser())
        if not hasattr(source, "read"):
            raise MinerError(f"An analysis reads a path or an open file, not a {type(source).__name__}.")
        content = source.getvalue() if isinstance(source, BytesIO) else source.read()
        return cls(base_name(str(getattr(source, "name", "data"))), content=content)

    def __repr__(self) -> str:
        """In the Python lines, a file is its name."""
        return repr(self.name)

    @property
    def is_at_hand(self) -> bool:
        return self.path is not None or self.content is not None

    @cached_property
    def checksum(self) -> str:
        """SHA-256, in hexadecimal."""
        return self.recorded_checksum or hashlib.sha256(self.read()).hexdigest()

    def read(self) -> bytes:
        if self.content is not None:
            return self.content
        if self.path is None:
            raise MinerError(
                f"This analysis was saved without its files. It needs {self.name}: upload it, or keep "
                "it beside "
                "the saved analysis. Another export of the main file can be uploaded, or given with --data."
            )
        try:
            return self.path.read_bytes()
        except OSError as error:
            raise MinerError(f"{self.path} cannot be read ({error.strerror}).") from None

    def open(self) -> Path | BytesIO:
        """What the readers take."""
        if self.path is not None:
            return self.path
        stream = BytesIO(self.read())
        stream.name = self.name
        return stream


def base_name(name: str) -> str:
    """Without folders, whichever system wrote them."""
    return PureWindowsPath(name).name


def write_atomically(path: Path, content: bytes) -> None:
    """Whatever happens, `path` holds all its old content or all the new. Only its owner can read it."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".draft-")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
