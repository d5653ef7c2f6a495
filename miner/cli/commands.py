"""Run a command: make its analysis, run it, and write what it gives."""

import argparse
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Event, Thread

from miner.analysis.analysis import Analysis
from miner.analysis.answer import Answer
from miner.analysis.options import DIFFERENCE_TABLES, unused_by
from miner.analysis.samples import FOLDER
from miner.cli import arguments
from miner.engine.compiled import COMPILING, is_compiling
from miner.engine.control import Progress
from miner.engine.errors import MinerError
from miner.export import tables
from miner.export.provenance import provenance


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line `argv`, without the program's name, and return the exit status."""
    argv = list(sys.argv[1:] if argv is None else argv)
    if not argv or argv[0].startswith("--server."):
        return _start_dashboard(argv)
    flags = arguments.parser().parse_args(argv)
    try:
        _run(_analysis(flags), flags)
    except MinerError as error:
        _say(f"skyminer: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # Point the output elsewhere, or Python tries to write the rest on exit and complains.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):  # which is what `| head` gives
            _say(f"skyminer: {error.filename or 'The output'} cannot be written ({error.strerror}).")
            return 2
    return 0


def _analysis(flags: argparse.Namespace) -> Analysis:
    settings = arguments.settings_of(flags)
    if flags.command != "run":
        return Analysis(**settings)
    saved = Analysis.load(flags.saved).replace(**settings)
    return saved.with_data(flags.data, _say) if flags.data else saved


def _check_outputs(analysis: Analysis, flags: argparse.Namespace) -> None:
    if flags.report and analysis["table"] in DIFFERENCE_TABLES:
        raise MinerError("The report is of rules, and not of a comparison. Leave --report out.")
    inputs = {file.path.resolve() for file in analysis.files() if file.path}
    if flags.command == "run" and flags.report:
        inputs.add(Path(flags.saved).expanduser().resolve())
    for output in filter(None, (flags.save, flags.report)):
        if Path(output).expanduser().resolve() in inputs:
            raise MinerError(
                f"{output} is read by this analysis, and would be overwritten. Choose another name."
            )


def _run(analysis: Analysis, flags: argparse.Namespace) -> None:
    _check_outputs(analysis, flags)
    with _status() as progress:
        answer = analysis.run(progress=progress, threads=flags.threads)
    for note in (*answer.data.notes, *answer.caveats):
        _say(note)
    if answer.ranking is not None and (unused := unused_by(answer.question) & analysis.given().keys()):
        _say(f"This question has no use for {', '.join(sorted(unused))}.")
    if answer.lattice is not None:
        _say(f"{len(answer.lattice):,} classes at a support of {answer.lattice.min_support:,} or more.")
    if not answer.complete:
        _say("Incomplete: the time limit ended the run, so this is only what was found by then.")
    if flags.save:
        analysis.save(flags.save, with_data=not flags.no_data)
    if flags.report:
        from miner.export.report import report  # plotly is slow to import, and only this needs it

        with_rules = (
            answer if answer.ranking is not None else analysis.replace(table=None).run(threads=flags.threads)
        )
        Path(flags.report).write_bytes(report(analysis, with_rules))
    _write(answer)


def _start_dashboard(streamlit_options: list[str]) -> int:
    from streamlit.web.cli import main as streamlit

    return streamlit(["run", str(FOLDER.parent / "app.py"), *streamlit_options], prog_name="streamlit")


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


@contextmanager
def _status() -> Iterator[Progress]:
    """Say once that the wait is for compiling, and every two seconds how far a long run is."""
    finished, last = Event(), time.monotonic()

    def watch() -> None:
        while not finished.wait(0.5):
            if is_compiling():
                return _say(COMPILING)

    def progress(done: float) -> None:
        nonlocal last
        if is_compiling():
            last = time.monotonic()
        elif time.monotonic() > last + 2 and done < 1:
            last = time.monotonic()
            _say(f"{done:.0%} searched")

    Thread(target=watch, daemon=True).start()
    try:
        yield progress
    finally:
        finished.set()


def _write(answer: Answer) -> None:
    output, form = sys.stdout.buffer, answer.settings["format"]
    if form == "xlsx":
        sheets = {answer.table.noun: answer.table, "about": provenance(answer.settings, answer)}
        output.write(tables.as_bytes(tables.write_xlsx, sheets))
    elif form != "graphml":
        (tables.write_csv if form == "csv" else tables.write_json)(answer.table, output)
    elif answer.lattice is None:
        raise MinerError("Only the lattice can be written as GraphML.")
    else:
        tables.write_graphml(answer.lattice, output)
    output.flush()
