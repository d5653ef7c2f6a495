"""The manual's examples run, and its links lead somewhere."""

import re
import shlex

import pytest

from benchmarks.server import ROOT
from miner.cli import main

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "sample_data" / "README.md"]


def found(pattern):
    matches = [
        (page, text)
        for page in PAGES
        for text in re.findall(pattern, page.read_text(), re.DOTALL | re.MULTILINE)
    ]
    return [
        pytest.param(page, text, id=f"{page.stem}-{number}") for number, (page, text) in enumerate(matches)
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """It has the samples, as a checkout does, and takes the files that examples write."""
    folder = tmp_path_factory.mktemp("examples")
    (folder / "sample_data").symlink_to(ROOT / "sample_data")
    return folder


@pytest.fixture(autouse=True)
def in_the_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


@pytest.mark.parametrize(("page", "code"), found(r"^```python\n(.*?)^```"))
def test_python_examples(page, code):
    exec(compile(code, str(page), "exec"), {})


@pytest.mark.parametrize(("page", "line"), found(r"^skyminer ([a-z]+ [^\n]*)"))
def test_command_examples(page, line, capsysbinary):
    assert main(shlex.split(line, comments=True)) == 0
    assert capsysbinary.readouterr().out.count(b"\n") > 1


@pytest.mark.parametrize(("page", "link"), found(r"\]\((?!http)([^)\n]+)\)"))
def test_links(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    assert target.exists()
    if anchor:
        assert re.search(f"(?im)^#+ {anchor.replace('-', '.')}$", target.read_text())
