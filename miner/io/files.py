"""From a path or an upload to its bytes, unzipped, and to its text."""

import codecs
import gzip
import io
import logging
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any

from bs4 import UnicodeDammit

from miner.engine.errors import MinerError, quoted
from miner.io import limits

Source = str | os.PathLike[str] | IO[bytes]

GZIP, ZIP, OLD_EXCEL, PARQUET = b"\x1f\x8b", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
TAR = re.compile(rb"(?s).{257}ustar(\x00| {2}\x00)")
SYSTEM_FILE = re.compile(r"(^|/)(__MACOSX/|\.[^/]*$|Thumbs\.db$|desktop\.ini$)|/$")
OFFICE_PARTS = {"[Content_Types].xml", "content.xml"}  # a zip with one of these is a document

EXPORT = "Give a table or a list of baskets, as CSV or xlsx."
# Files that people pick by mistake, by their first bytes.
NO_TEXT = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF.{4}WEBP|.{4}ftyp": f"a picture. {EXPORT}",
    rb"%PDF": "a PDF. Export its table as CSV or xlsx from the program that made it.",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "an archive, but no zip. Unpack it first.",
    rb"SQLite format": "a database. Export one of its tables as CSV.",
}
CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
MOST_CONTROL_SHARE = 0.01  # text has hardly any such bytes, and other files about 8%
START_BYTES = 4096  # enough to tell text from anything else
USUAL_ENCODINGS = ("utf-8", "cp1252")

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # our own error says it better


class UnclearText(MinerError):
    """The file is text, and another encoding or separator may make sense of it."""


@dataclass(frozen=True)
class File:
    name: str  # without folders or .gz
    content: bytes

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def decoded(self, encoding: str | None = None) -> tuple[bytes, str]:
        """The text as UTF-8 with plain line ends, and the encoding that it had.

        encoding: None leaves it to the library, which tries a byte-order mark and the usual ones first.
        """
        for signature, kind in NO_TEXT.items():
            if re.match(signature, self.content, re.DOTALL):
                raise MinerError(f"{self.name} is {kind}")
        decoded = UnicodeDammit(self.content, [encoding] if encoding else [], user_encodings=USUAL_ENCODINGS)
        found = codecs.lookup(decoded.original_encoding or "utf-8").name
        text = decoded.markup if found == "utf-8" else (decoded.unicode_markup or "").encode(errors="replace")
        text = text.replace(b"\0", b"")
        if len(CONTROL.findall(start := text[:START_BYTES])) > MOST_CONTROL_SHARE * len(start):
            raise MinerError(f"{self.name} is not text, a workbook or Parquet. {EXPORT}")
        if text and (decoded.contains_replacement_characters or encoding not in (None, found)):
            raise UnclearText(
                f"{self.name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
                "Choose its encoding, or save it as CSV UTF-8."
            )
        return text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text, found


def encoding_note(name: str, encoding: str, texts: Iterable[str]) -> list[str]:
    """A note if the file `name` was read in an `encoding` other than UTF-8, with `texts` to check it by."""
    if encoding in ("", "utf-8"):
        return []
    examples = list(dict.fromkeys(text for text in texts if not text.isascii()))
    check = f" If {quoted(examples[:2])} looks wrong, choose another encoding." if examples else ""
    title = encoding.upper().replace("CP125", "Windows-125")
    return [f"{name} is not UTF-8, and was read as {title}.{check}"]


def read_file(source: Source, enough: int | None = None) -> File:
    """A file's bytes, unpacked.

    source: a path or an open file.
    enough: if given, a text file is cut to the whole lines within this many bytes.
    """
    name = PurePath(str(source if is_path(source) else getattr(source, "name", "The file"))).name
    try:
        with _opened(source, name) as stream:
            return _unzipped(name, stream, enough)
    except FileNotFoundError:
        raise MinerError(f"There is no file {str(source)!r}. Check its name and folder.") from None
    except (gzip.BadGzipFile, tarfile.TarError, *ZIP_ERRORS) as error:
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
    if _start(stream).startswith(GZIP):
        stream.seek(max(size - 4, 0))
        claimed = int.from_bytes(stream.read(4), "little")
        stream.seek(0)
        name, stream = re.sub(r"(?i)\.gz$", "", name), gzip.GzipFile(fileobj=stream, mode="rb")
        most = limits.MOST_UNZIPPED_MB * limits.MB
        # Where the last four bytes claim too much, measure it without holding it. They are not reliable.
        size = stream.seek(most + 1) if claimed > most and enough is None else most
    limits.check_unzipped(name, size)
    if TAR.match(_start(stream)):
        tar = tarfile.TarFile(fileobj=stream)
        entry = tar.getmember(_only_file(name, [member.name for member in tar if member.isfile()]))
        name, size, stream = PurePath(entry.name).name, entry.size, tar.extractfile(entry)
    elif _start(stream).startswith(ZIP):
        archive = zipfile.ZipFile(stream)
        limits.check_unzipped(name, sum(member.file_size for member in archive.infolist()))
        if OFFICE_PARTS.isdisjoint(archive.namelist()):
            inside = archive.getinfo(_only_file(name, archive.namelist()))
            name, size, stream = PurePath(inside.filename).name, inside.file_size, archive.open(inside)
    limits.check_unzipped(name, size)
    whole = _start(stream).startswith((ZIP, OLD_EXCEL, PARQUET)) or enough is None
    content = stream.read(size + 1 if whole else enough)
    limits.check_unzipped(name, len(content))
    if not whole and len(content) == enough:
        end = content.rfind(b"\n") + 1
        content = content[: end + end % 2 * content.startswith(codecs.BOM_UTF16_LE) or None]
    return File(name, content)


def _start(stream: IO[bytes]) -> bytes:
    """The bytes that tell a format. The stream is left at its start."""
    stream.seek(0)
    start = stream.read(tarfile.BLOCKSIZE)
    stream.seek(0)
    return start


def _only_file(name: str, entries: list[str]) -> str:
    inside = [entry for entry in entries if not SYSTEM_FILE.search(entry)]
    if len(inside) > 1:
        raise MinerError(f"{name} holds several files ({quoted(inside)}). Unzip it and give one of them.")
    if not inside:
        raise MinerError(f"{name} is an archive with no file in it. Pack it again.")
    return inside[0]
