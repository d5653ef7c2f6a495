"""From a path or an upload to its bytes, unzipped, and to its text."""

import codecs
import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from bs4 import UnicodeDammit

from miner.engine.errors import MinerError, quoted
from miner.io import limits

Source = str | os.PathLike[str] | IO[bytes]

GZIP, ZIP, OLD_EXCEL, PARQUET = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
KNOWN = re.compile("utf-|cp1252")  # any other encoding would be a guess
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)


@dataclass(frozen=True)
class File:
    name: str  # without folders or .gz
    content: bytes

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def utf8(self) -> bytes:
        """The text as UTF-8, with plain line ends."""
        text = self.content
        if not text.isascii():  # copies of a large file take time, so UTF-8 stays as it is
            decoded = UnicodeDammit(text, user_encodings=["utf-8", "cp1252"])
            if decoded.contains_replacement_characters or not KNOWN.match(decoded.original_encoding or ""):
                raise MinerError(
                    f"{self.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8."
                )
            same = decoded.original_encoding == "utf-8"
            text = decoded.markup if same else (decoded.unicode_markup or "").encode()
        text = text.replace(b"\0", b"")
        start = text[:4096]
        if start.startswith(b"%PDF") or len(re.findall(rb"[\x01-\x08\x0e-\x19]", start)) > len(start) / 100:
            raise MinerError(f"{self.name} is not text, a workbook or Parquet. Export it as CSV or xlsx.")
        return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text


def read_file(source: Source, enough: int | None = None) -> File:
    """Of a text file, only the whole lines within `enough` bytes, if that is given."""
    name = PurePath(str(source if is_path(source) else getattr(source, "name", "The file"))).name
    try:
        with _opened(source, name) as stream:
            return _unzipped(name, stream, enough)
    except FileNotFoundError:
        raise MinerError(f"There is no file {str(source)!r}. Check its name and folder.") from None
    except (gzip.BadGzipFile, *ZIP_ERRORS) as error:
        raise MinerError(f"{name} cannot be unzipped ({error}). Save or download it again.") from None
    except (OSError, ValueError) as error:
        raise MinerError(f"{name} cannot be read ({error}). Give a file that you can open.") from None


def is_path(source: object) -> bool:
    return isinstance(source, str | os.PathLike)


@contextmanager
def _opened(source: Any, name: str) -> Iterator[IO[bytes]]:
    if is_path(source):
        with Path(source).expanduser().open("rb") as stream:
            yield _rewound(stream)
    elif isinstance(source, io.StringIO):
        yield io.BytesIO(source.getvalue().encode())
    elif hasattr(source, "read"):
        stream = _rewound(getattr(source, "buffer", source))
        limits.check(name, _size(stream) / limits.MB, limits.MOST_UPLOAD_MB, "MB for an upload")
        yield stream
    else:
        raise MinerError(f"A {type(source).__name__} cannot be read. Give a path or an open file.")


def _rewound(stream: Any) -> Any:
    return stream if stream.seekable() else io.BytesIO(stream.read(limits.MOST_UNZIPPED_MB * limits.MB + 1))


def _size(stream: IO[bytes]) -> int:
    size = stream.seek(0, os.SEEK_END)
    stream.seek(0)
    return size


def _unzipped(name: str, stream: Any, enough: int | None) -> File:
    size = _size(stream)
    magic = stream.read(4)
    if magic.startswith(GZIP):
        stream.seek(max(size - 4, 0))
        claimed = int.from_bytes(stream.read(4), "little")
        stream.seek(0)
        name, stream = re.sub(r"(?i)\.gz$", "", name), gzip.GzipFile(fileobj=stream, mode="rb")
        most = limits.MOST_UNZIPPED_MB * limits.MB
        # Where the last four bytes claim too much, measure it without holding it. They are not reliable.
        size = stream.seek(most + 1) if claimed > most and enough is None else most
    elif magic == ZIP:
        archive = zipfile.ZipFile(stream)
        limits.check_unzipped(name, sum(entry.file_size for entry in archive.infolist()))
        inside = [entry for entry in archive.namelist() if not re.search("^__MACOSX/|/$", entry)]
        if len(inside) == 1:
            name, size = PurePath(inside[0]).name, archive.getinfo(inside[0]).file_size
            stream = archive.open(inside[0])
        elif not {"[Content_Types].xml", "content.xml"} & set(inside):
            raise MinerError(f"{name} holds several files ({quoted(inside)}). Unzip it and give one of them.")
    limits.check_unzipped(name, size)
    stream.seek(0)
    whole = enough is None or stream.read(4) in (ZIP, OLD_EXCEL, PARQUET)
    stream.seek(0)
    content = stream.read(size + 1 if whole else enough)
    limits.check_unzipped(name, len(content))
    if not whole and len(content) == enough:
        end = content.rfind(b"\n") + 1
        content = content[: end + end % 2 * content.startswith(codecs.BOM_UTF16_LE) or None]
    return File(name, content)
