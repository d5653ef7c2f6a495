"""Stored format 1: a zip of `analysis.json` and, under `files/`, each source file by its checksum.

Every later release must open these. docs/saving.md defines the format.
"""

import hashlib
import json
import re
import zipfile
from collections.abc import Callable
from io import BytesIO
from typing import IO, Any

from miner.analysis import values
from miner.analysis.files import InputFile, base_name
from miner.analysis.options import OPTIONS
from miner.analysis.settings import Settings
from miner.engine.errors import MinerError
from miner.engine.version import VERSION
from miner.io import limits
from miner.io.files import ZIP_ERRORS

FORMAT = 1
MANIFEST = "analysis.json"
SUFFIX = ".skyminer"
CHECKSUM = re.compile("[0-9a-f]{64}")
# What reading a damaged zip, or JSON of the wrong shape, can raise.
DAMAGE = (*ZIP_ERRORS, OSError, ValueError, KeyError, TypeError, AttributeError)


def manifest(settings: Settings) -> bytes:
    """Defaults are written out too, so that a later change of default leaves a saved analysis as it is."""
    return json.dumps(
        {"format": FORMAT, "skyminer": VERSION, "settings": settings.to_json()}, indent=1
    ).encode()


def from_manifest(text: bytes, name: str, find_content: Callable[[str, str], bytes | None]) -> dict[str, Any]:
    """The settings in a manifest called `name`. `find_content` takes a source file's name and checksum."""

    def find_file(file_name: str, checksum: str) -> InputFile:
        if not CHECKSUM.fullmatch(checksum):
            raise ValueError("a checksum is malformed")
        content = find_content(base_name(file_name), checksum)
        if content is not None and hashlib.sha256(content).hexdigest() != checksum:
            raise ValueError(f"its copy of {file_name} has changed")
        return InputFile(base_name(file_name), content=content, recorded_checksum=checksum)

    try:
        stored = json.loads(text)
        if stored["format"] > FORMAT or stored["settings"].keys() - OPTIONS.keys():
            raise MinerError(
                f"{name} was saved by a later version of Skyminer ({stored.get('skyminer')}; this is "
                f"{VERSION}). Upgrade Skyminer to open it."
            )
        return {
            key: values.from_json(OPTIONS[key].kind, value, find_file)
            for key, value in stored["settings"].items()
        }
    except DAMAGE as error:
        raise _damaged(name, error) from None


def write_archive(settings: Settings, file: IO[bytes], with_data: bool) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        sources = {source.checksum: source for source in settings.files() if with_data and source.is_at_hand}
        for checksum, source in sources.items():
            archive.writestr(f"files/{checksum}", source.read())
        # Last, so that a zip whose list of members is cut short cannot pass for one saved without its data.
        archive.writestr(MANIFEST, manifest(settings))


def read_archive(saved: InputFile) -> dict[str, Any]:
    """The settings in a saved analysis. A file that it lacks is looked for beside it."""

    def find_content(name: str, checksum: str) -> bytes | None:
        if f"files/{checksum}" in archive.namelist():
            return archive.read(f"files/{checksum}")
        beside = saved.path and saved.path.with_name(name)
        if beside and beside.is_file() and (found := InputFile.of(beside)).checksum == checksum:
            return found.read()
        return None

    try:
        with zipfile.ZipFile(BytesIO(saved.read())) as archive:
            limits.check_unzipped(saved.name, sum(entry.file_size for entry in archive.infolist()))
            text = archive.read(MANIFEST)
            settings = from_manifest(text, saved.name, find_content)
            for member in set(archive.namelist()) - {MANIFEST, "files/"}:
                if not (member.startswith("files/") and member.removeprefix("files/").encode() in text):
                    raise ValueError("it holds a file that its settings do not name")
            return settings
    except DAMAGE as error:
        raise _damaged(saved.name, error) from None


def _damaged(name: str, error: Exception) -> MinerError:
    return MinerError(f"{name} is damaged, or is not a saved analysis ({error}). Try another copy of it.")
