"""A dashboard server on loopback and a quiet Chromium, for the tests and the benchmark."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, sync_playwright

from benchmarks.reference import SHARED

ROOT = Path(__file__).parent.parent
STREAMLIT = [sys.executable, "-m", "streamlit", "run", "app.py"]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def open_chromium() -> Iterator[Browser]:
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@contextmanager
def serve(
    command: list, folder: Path, log: Path, port: int = 0, **environment: Any
) -> Iterator[tuple[str, int]]:
    """Yields the server's address and process id, and fails afterwards if it logged a traceback."""
    if not port:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
    command = [*command, "--server.port", str(port), "--server.headless", "true"]
    with log.open("w") as output:
        environment.setdefault("SKYMINER_STORE", str(log.parent / "store"))  # never the user's own
        environment.setdefault("SKYMINER_DATA", str(SHARED / "data"))  # so that no sample is downloaded
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | environment, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + 120
        while not _listens(port):
            assert process.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}", process.pid
    finally:
        process.kill()
        process.wait()
    assert "Traceback" not in log.read_text(), log.read_text()


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
