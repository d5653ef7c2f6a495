"""Run a command: read, mine, write."""

import argparse
import os
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

import miner
from miner.analysis.samples import FOLDER
from miner.cli import arguments
from miner.engine.compiled import COMPILING, is_compiling
from miner.engine.control import Progress
from miner.engine.errors import unknown
from miner.export import tables as export

WRITERS: dict[str, Any] = {
    "csv": export.write_csv,
    "json": export.write_json,
    "graphml": export.write_graphml,
}
MEASURE_SETS = {"mr": miner.MR, "mr+lift": miner.MR_LIFT, "mr_lift": miner.MR_LIFT}


def main(argv: Sequence[str] | None = None) -> int:
    argv = list(sys.argv[1:] if argv is None else argv)
    if not argv or argv[0].startswith("--server."):
        return _start_dashboard(argv)
    options = arguments.parser().parse_args(argv)
    try:
        with _status() as progress:
            data = _read(options)
            for note in data.notes:
                _say(note)
            result = (_lattice if options.command == "lattice" else _search)(data, options, progress)
        if not result.complete:
            _say("Incomplete: the time limit ended the run, so this is only what was found by then.")
        _write(result, options)
    except miner.MinerError as error:
        _say(f"skyminer: {error}")
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as after `| head`; point the output elsewhere, or Python complains on exit
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0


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


def _given(options: argparse.Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(options, name) for name in names if getattr(options, name) is not None}


def _items(data: miner.Dataset, patterns: Sequence[str]) -> list[str]:
    """Each is an item's name, or else a glob."""
    found: list[str] = []
    for pattern in patterns:
        if not (matches := [pattern] if pattern in data.items else data.match(pattern)):
            raise unknown("item", pattern, data.items)
        found += matches
    return found


def _read(options: argparse.Namespace) -> miner.Dataset:
    genes, file = _given(options, arguments.GENE_KEYWORDS), _given(options, arguments.FILE_KEYWORDS)
    if options.annotations or options.expression:
        if unused := file.keys() - {"sheet"}:
            raise miner.MinerError(f"--{min(unused).replace('_', '-')} does not apply to gene files.")
        if options.file and options.expression:
            raise miner.MinerError("Give the matrix as FILE or with --expression, not both.")
        data = miner.load_genes(**{"expression": options.file, **genes, **file})
    elif genes:
        raise miner.MinerError(f"--{min(genes).replace('_', '-')} needs --expression or --annotations.")
    elif options.file:
        data = miner.load(options.file, **file)
    else:
        raise miner.MinerError(
            "Name a FILE to read, before the flags; or gene files with --expression and --annotations."
        )
    data = data.without(_items(data, options.without))
    if options.class_item or options.class_rows:
        data = data.with_class(options.class_item, options.class_rows)
    return data if options.random_values is None else data.with_random_values(options.random_values)


def _measures(data: miner.Dataset, words: list[str]) -> Sequence[str]:
    columns = list(data.values) or ["val0", "val1"]
    sets = {**MEASURE_SETS, "ms": miner.ms(columns[0], columns[:2][-1])}
    parts = [sets.get(name.strip().lower(), [name.strip()]) for word in words for name in word.split(",")]
    return parts[0] if len(parts) == 1 else [measure for part in parts for measure in part]


def _search(data: miner.Dataset, options: argparse.Namespace, progress: Progress) -> Any:
    target = options.target or ("yes" if options.class_item or options.class_rows else None)
    measures = _measures(data, options.measures)
    if not data.values and any(measure.endswith((":val0", ":val1")) for measure in measures):
        data = data.with_random_values(0)
        _say(data.notes[-1])
    if unnamed := [step for step in options.steps if "=" not in step]:
        raise miner.MinerError(f"Write a step as MEASURE=STEP, such as area=10, not {unnamed[0]!r}.")
    sky = miner.skypatterns(
        data,
        measures,
        target,
        include=_items(data, options.include),
        include_any=[_items(data, members) for members in options.include_any],
        forbid=_items(data, options.forbid),
        steps={name: size for name, _, size in (step.rpartition("=") for step in options.steps)},
        progress=progress,
        **_given(options, ["min_length", "min_support", "depth", "lookahead", "time_limit", "threads"]),
    )
    if options.command == "patterns":
        return sky
    limits = _given(options, ["max_antecedent", "threads"])
    for side, names in _given(options, ["antecedent", "consequent"]).items():
        limits[side] = _items(data, names)
    if options.class_rules and options.consequent:
        raise miner.MinerError("With --class-rules the consequent is the class. Leave --consequent out.")
    return miner.class_rules(sky, **limits) if options.class_rules else miner.sky_rules(sky, **limits)


def _lattice(data: miner.Dataset, options: argparse.Namespace, progress: Progress) -> Any:
    keywords = _given(options, ["min_support", "min_confidence", "time_limit", "threads"])
    lattice = miner.prince(data, **keywords, progress=progress)
    _say(f"{len(lattice):,} classes at a support of {lattice.min_support:,} or more.")
    return lattice if options.format == "graphml" else getattr(lattice, options.table)


def _write(result: Any, options: argparse.Namespace) -> None:
    if options.format == "xlsx":
        sys.stdout.buffer.write(export.as_bytes(export.write_xlsx, {result.noun: result}))
    else:
        WRITERS[options.format](result, sys.stdout.buffer)
    sys.stdout.buffer.flush()
