import os
from pathlib import Path

import pytest

from benchmarks.reference import SHARED

ROOT = Path(__file__).parent.parent


def require(present, reason):
    """Skip where something outside the repository is missing, except in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder with the public data sets (`data/`) and the right results on them (`expected/`)."""
    require((SHARED / "expected").is_dir(), "needs the reference data in ../shared")
    return SHARED
