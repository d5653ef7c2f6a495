"""The data files of the ClosedSky paper, fetched once from the authors' site and then kept."""

import hashlib
import os
from pathlib import Path

import platformdirs

from miner.engine.errors import MinerError

PAPER_URL = (
    "https://raw.githubusercontent.com/ChaVer/skypattern/ca0db390cc70c9f585471b7a077e001e57b6f6cf/data/"
)
CHECKSUMS = {
    "eisen.dat": "096b4d35561fe5dd788d2388bc7ebd63e43d7d605b6af5c144a2817bc9c43efd",
    "eisen.head": "1723f72f9659b8385609064e933a16cad3f061208bb75802ba6b2ebd4f068db1",
    "anneal.dat": "94304bfe0c6030a4b9d5b079651ac869552db820df5b4255ffdc641096c14d3a",
    "chess.dat": "a12ea887df58a396709430af5bf0a9a32d1f6eba8e7c13dd41f28b98572c5db2",
    "connect.dat": "4af29e7a6e3dc9da6698ddd6440d619a76450623ee2166c011e317c58291fd8a",
    "heart-cleveland.dat": "b1c39ed6ed1acbc3eba370edce4e71e59cb2b7ceeb486f9dbb21c7919035f34d",
    "mushroom.dat": "9fe0b3ef8a4f364514196eb101993b4d9ca2e0d6f750e2669189f453b36cfc60",
}
# Seconds of silence after which the site is given up on.
PATIENCE = 15


def fetch(file: str) -> Path:
    """The path of one of the paper's files, with its checksum verified.

    `file` is a name in `CHECKSUMS`. It is taken from the folder in the environment variable
    SKYMINER_DATA if that has it, else from the cache, else from the authors' site.
    """
    return _from_folder(file) or _download(file)


def _from_folder(file: str) -> Path | None:
    folder = os.environ.get("SKYMINER_DATA")
    if not folder:
        return None
    places = (Path(folder), Path(folder, "benchmarks"))
    paths = (place / name for place in places for name in (file, file.replace(".head", ".names")))
    path = next((path for path in paths if path.is_file()), None)
    if path and hashlib.sha256(path.read_bytes()).hexdigest() != CHECKSUMS[file]:
        raise MinerError(
            f"{path} is not the paper's file: its checksum differs. Replace it with {PAPER_URL}{file}, "
            "or load it as a file of your own."
        )
    return path


def _download(file: str) -> Path:
    import pooch  # slow to import, and seldom needed

    cache = platformdirs.user_cache_path("skyminer")
    downloader = pooch.HTTPDownloader(timeout=PATIENCE)
    try:
        return Path(pooch.retrieve(PAPER_URL + file, CHECKSUMS[file], file, cache, downloader=downloader))
    except (OSError, ValueError) as error:
        raise MinerError(
            f"{file} could not be downloaded: {_cause(error, cache)} You can also save {PAPER_URL}{file} "
            "in a folder, and set the environment variable SKYMINER_DATA to that folder."
        ) from None


def _cause(error: OSError | ValueError, cache: Path) -> str:
    """What went wrong, and what to do about it."""
    import requests
    from urllib3.exceptions import ReadTimeoutError

    # Silence in the middle of a file is reported as a connection error that holds a timeout.
    fell_silent = any(isinstance(reason, ReadTimeoutError) for reason in error.args)
    if isinstance(error, requests.Timeout) or fell_silent:
        return f"the site did not answer for {PATIENCE:g} seconds. Try again later."
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        if status == requests.codes.not_found:
            return "the site no longer has it (HTTP 404)."
        return f"the site refused to send it (HTTP {status}). Try again later."
    if isinstance(error, requests.exceptions.SSLError):
        return "no secure connection to the site could be made. Check your proxy and its certificates."
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the connection broke before the end of the file. Try again."
    if isinstance(error, requests.RequestException):
        return "the site cannot be reached. Try again when you are online."
    if isinstance(error, ValueError):
        return "what the site sent failed its checksum, so it is not the paper's file."
    reason = error.strerror or "Permission denied"  # pooch's own error has no such text
    return f"it cannot be saved in {cache} ({reason}). Make that folder writable."
