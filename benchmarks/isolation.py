"""Each case runs in a process of its own, so that its memory can be read and its time limited."""

from collections.abc import Callable
from contextlib import suppress
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any

import psutil


def _measure_and_send(measure: Callable[[Any], Any], case: Any, parent: Connection) -> None:
    result = measure(case)
    parent.send(result if isinstance(result, list) else [result])


def in_own_process(measure: Callable[[Any], Any], case: Any, seconds: float) -> list[dict]:
    """The case's lines. Raises `TimeoutError`, or `EOFError` if its process failed."""
    context = get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_measure_and_send, args=(measure, case, sender))
    process.start()
    sender.close()
    try:
        if receiver.poll(seconds):
            return receiver.recv()
        raise TimeoutError
    finally:
        with suppress(psutil.NoSuchProcess):  # it may have started a server or a browser
            for child in psutil.Process(process.pid).children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        process.kill()
        process.join()
