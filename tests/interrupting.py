"""Ctrl-C, sent to a script in a process of its own."""

import os
import signal
import subprocess
import sys

from benchmarks.server import ROOT

# A process that is started in the background inherits a Ctrl-C that does nothing.
AS_IN_A_TERMINAL = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"


def interrupted(script, first_line, **environment):
    """What the script writes to standard error, if it gets Ctrl-C once it has printed this line."""
    environment = {**os.environ, "PYTHONPATH": f"{ROOT}{os.pathsep}{ROOT / 'tests'}", **environment}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", AS_IN_A_TERMINAL + script], env=environment, **pipes
    ) as process:
        try:
            assert process.stdout.readline() == f"{first_line}\n"
            process.send_signal(signal.SIGINT)
            return process.communicate(timeout=60)[1]
        finally:
            process.kill()
