import os
import re

import pytest
from browser import Tab

from benchmarks.reference import SHARED
from benchmarks.server import CHROMIUM, ROOT, STREAMLIT, open_chromium, serve


def pytest_collection_modifyitems(items):
    for item in items:
        if {"chromium", "installed"} & set(getattr(item, "fixturenames", ())):
            item.add_marker("browser")


def require(present, reason):
    """Skip where something outside the repository is missing, except in CI."""
    if not present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def shared():
    """The folder with the public data sets (`data/`) and the right results on them (`expected/`)."""
    require((SHARED / "expected").is_dir(), "needs the reference data in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def chromium():
    require(CHROMIUM, "needs Chromium on the PATH")
    with open_chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(chromium, tmp_path_factory):
    """One dashboard for all tests: its address and its process id."""
    with serve(STREAMLIT, ROOT, tmp_path_factory.mktemp("server") / "log") as running:
        yield running


@pytest.fixture
def own_server(chromium, tmp_path):
    """Starts a server with these flags, for this test alone. Its store is `tmp_path / "store"`."""
    return lambda *flags, **keywords: serve([*STREAMLIT, *flags], ROOT, tmp_path / "log", **keywords)


@pytest.fixture
def tab(context, server):
    return Tab(context, server[0])


@pytest.fixture
def context(chromium):
    """A browser window that fails the test if a page asks an outside host for anything, or throws."""
    window, outside = chromium.new_context(viewport={"width": 1280, "height": 800}), []
    window.route(
        re.compile(r"^https?://(?!127\.0\.0\.1)"),
        lambda route: (outside.append(route.request.url), route.abort()),
    )
    errors = []
    window.on("weberror", lambda event: errors.append(event.error))
    yield window
    window.close()
    assert outside == errors == []
