"""The commands and their flags, made from the analysis's options."""

import argparse
from collections.abc import Iterable
from typing import Any, NamedTuple

from miner.analysis import options
from miner.analysis.options import OPTIONS
from miner.engine.errors import MinerError
from miner.engine.options import Option
from miner.engine.version import VERSION

MANY: dict[str, Any] = {"nargs": "+", "action": "extend"}


def _column(text: str) -> str | int | bool:
    """As in Python, -1 is a position and False turns a guess down."""
    if text.lower() == "false":
        return False
    return int(text) if text.removeprefix("-").isdecimal() and str(int(text)) == text else text


FLAG_SHAPES: dict[str, dict[str, Any]] = {
    "flag": {"action": argparse.BooleanOptionalAction},
    "whole": {"type": int, "metavar": "N"},
    "number": {"type": float, "metavar": "X"},
    "share": {"metavar": "X"},
    "text": {"metavar": "TEXT"},
    "texts": {**MANY, "metavar": "TEXT"},
    "column": {"type": _column, "metavar": "COLUMN"},
    "columns": {**MANY, "type": _column, "metavar": "COLUMN"},
    "items": {**MANY, "metavar": "ITEM"},
    "item sets": {"nargs": "+", "action": "append", "metavar": "ITEM"},
    "mapping": {**MANY, "metavar": "NAME=VALUE"},
    "segment": {"metavar": "ROWS"},
    "segments": {**MANY, "metavar": "ROWS"},
    "file": {"metavar": "FILE"},
    "files": {**MANY, "metavar": "FILE"},
}
RENAMED = {"lattice_support": "min_support"}  # an analysis has two supports, but each command has one
EPILOG = (
    "An ITEM is a name, a glob such as 'PMID:*', or group:NAME. ROWS is a choice such as "
    "Country=France,Germany, Date:weekend=weekend or Date=2011-04-01..2011-06-30."
)


class Command(NamedTuple):
    summary: str
    settings: dict[str, Any]  # what it sets before its flags are read
    options: tuple[Option, ...]


def _named(*names: str) -> tuple[Option, ...]:
    return tuple(OPTIONS[name] for name in names)


CONSTRAINTS = _named("shape", "include", "include_any", "forbid", "time_limit")
SKYLINE = options.SKYLINE + CONSTRAINTS + options.GROUP
SEARCHED = CONSTRAINTS + _named("antecedent", "consequent", "alpha")
COMMANDS = {
    "findings": Command(
        "print what the dashboard's Rules page lists",
        {"table": "findings"},
        _named("question") + SKYLINE + options.SIDES + options.RULES + options.VIEW,
    ),
    "patterns": Command("print the skypatterns", {"question": "own", "table": "patterns"}, SKYLINE),
    "rules": Command(
        "print the skypatterns' rules",
        {"question": "own", "table": "rules"},
        SKYLINE + options.SIDES + _named("class_rules"),
    ),
    "significant": Command(
        "print every productive rule that beats chance",
        {"question": "significant", "table": "rules", "max_antecedent": 2, "shape": "any"},
        SEARCHED + _named("max_antecedent") + options.GROUP,
    ),
    "partners": Command(
        "print what goes with each item",
        {"question": "partners", "table": "rules", "shape": "any"},
        SEARCHED + _named("top", "avoid"),
    ),
    "lattice": Command(
        "print a table of the minimal-generator lattice",
        {"question": "own", "table": "classes"},
        options.LATTICE + _named("time_limit") + options.GROUP,
    ),
    "compare": Command(
        "print what differs between two segments or two files",
        {"table": "differing_items"},
        options.COMPARISON,
    ),
}
TABLES = {"lattice": options.LATTICE_TABLES, "compare": options.DIFFERENCE_TABLES}


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="skyminer",
        description="Association rules without thresholds. With no command, it starts the dashboard "
        "(Streamlit's --server.port and the like are passed on).",
    )
    top.add_argument("--version", action="version", version=VERSION)
    commands = top.add_subparsers(dest="command", required=True)
    for name, command in COMMANDS.items():
        flags = commands.add_parser(name, help=command.summary, epilog=EPILOG)
        flags.add_argument("file", nargs="?", metavar="FILE")
        if name in TABLES:
            flags.add_argument("--table", type=lambda text: text.replace("-", "_"), choices=TABLES[name])
        _add_output(flags)
        _add_flags(flags.add_argument_group(name), command.options)
        _add_flags(flags.add_argument_group("changes to the data"), options.ITEMS + options.CHANGES)
        _add_flags(
            flags.add_argument_group("reading"), (each for each in options.SOURCE if each.name != "file")
        )
    run = commands.add_parser("run", help="run a saved analysis")
    run.add_argument("saved", metavar="FILE", help="a .skyminer file")
    run.add_argument("--data", metavar="FILE", help="Run it on another export of the same kind.")
    _add_output(run)
    return top


def _add_output(flags: argparse.ArgumentParser) -> None:
    _add_flags(flags, _named("format"))
    flags.add_argument("--save", metavar="FILE", help="Also save the analysis, as a .skyminer file.")
    flags.add_argument("--no-data", action="store_true", help="Save it without the source files.")
    flags.add_argument("--report", metavar="FILE", help="Also write the report, as one HTML page.")
    flags.add_argument("--threads", type=int, metavar="N", help="All cores by default.")


def _add_flags(group: Any, declared: Iterable[Option]) -> None:
    for option in declared:
        shape = FLAG_SHAPES[option.kind]
        if option.choices and option.kind == "text":
            shape = {"metavar": "|".join(option.choices)}
        flag = RENAMED.get(option.name, option.name).replace("_", "-")
        group.add_argument(f"--{flag}", dest=option.name, help=option.help.replace("%", "%%"), **shape)


def settings_of(arguments: argparse.Namespace) -> dict[str, Any]:
    """The settings that the command and its flags give."""
    given = {name: value for name, value in vars(arguments).items() if name in OPTIONS and value is not None}
    for name in given.keys() & {option.name for option in OPTIONS.values() if option.kind == "mapping"}:
        given[name] = _mapping(name, given[name])
    if "measures" in given:
        given["measures"] = [name.strip() for word in given["measures"] for name in word.split(",")]
        given.setdefault("question", "own")
    if arguments.command == "significant" and given.keys() & {option.name for option in options.GROUP}:
        given["question"] = "group"
    return (COMMANDS[arguments.command].settings if arguments.command in COMMANDS else {}) | given


def _mapping(name: str, words: list[str]) -> dict[str, str]:
    if unnamed := [word for word in words if "=" not in word]:
        raise MinerError(f"Write each of the {name} as NAME=VALUE, not {unnamed[0]!r}. {OPTIONS[name].help}")
    return {key: value for key, _, value in (word.rpartition("=") for word in words)}
