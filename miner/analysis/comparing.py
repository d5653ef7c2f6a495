"""The two sides of an analysis's comparison."""

from dataclasses import replace

from miner.analysis.answer import Answer
from miner.analysis.carrying import fitted
from miner.analysis.constraints import item_choices
from miner.analysis.mining import Controls
from miner.analysis.options import COMPARISON, OPTIONS
from miner.analysis.preparing import Prepared, prepare, read
from miner.analysis.script import Script
from miner.analysis.settings import Settings
from miner.engine.errors import MinerError
from miner.model.chance import ALPHA
from miner.model.dataset import Dataset
from miner.model.words import counted
from miner.rules.compare import compare

# What a comparison depends on, beside the prepared data.
COMPARED = (*COMPARISON, *(OPTIONS[name] for name in ("include", "alpha", "time_limit")))


def plain(settings: Settings) -> Settings:
    """The `settings` with a question that leaves the data as it is: no group, and no random values."""
    # A comparison has no patterns to keep an item out of, so forbidding it is excluding it.
    settings = settings.replace(
        question="surprising", without=settings["without"] + settings["forbid"], forbid=None
    )
    if settings["earlier"] is None:
        return settings
    # A term just inside the limits in one file, and just outside in the other, would seem to have vanished.
    return settings.replace(min_term_size=None, max_term_size=None)


def side_names(settings: Settings) -> tuple[str, str]:
    """What the two sides that the `settings` choose are, in words."""
    if settings["earlier"] is not None:
        return settings.title, settings["earlier"].name
    return str(settings["segment"]), str(settings["against"] or "the rest")


def compare_sides(settings: Settings, prepared: Prepared, controls: Controls) -> Answer:
    """What differs between the sides of the `settings`. `prepared` comes from the `plain` settings."""
    script, include = Script(prepared.lines), item_choices(settings, prepared).include
    sides = _two_segments if settings["earlier"] is None else _two_files
    a, b, notes = sides(settings, prepared.data, script)
    # A segment may lack an item that the data has.
    include = [
        item for item in include if item in a.item_table.index or item in b.item_table.index
    ] or include
    difference = compare(
        a, b, settings["alpha"], include=include, time_limit=settings["time_limit"], **controls
    )
    keywords = f", alpha={settings['alpha']!r}" * (settings["alpha"] != ALPHA)
    keywords += f", include={list(include)!r}" * bool(include)
    script.lines += [
        f"difference = miner.compare(a, b{keywords})",
        "print(difference.items.real().to_frame().head(50).to_string())",
        "print(difference.rules.real().to_frame().head(50).to_string())",
    ]
    answer = Answer(settings, prepared.data, prepared.question, tuple(script.lines), difference=difference)
    return replace(answer, caveats=(*notes, *difference.notes))


def _two_segments(settings: Settings, data: Dataset, script: Script) -> tuple[Dataset, Dataset, list[str]]:
    first = settings["segment"]
    if first is None:
        raise MinerError("Say what to compare: a segment of the rows, or an earlier file.")
    second = settings["against"] or first.opposite()
    in_first, in_second = first.flags(data), second.flags(data)
    for segment, flags in ((first, in_first), (second, in_second)):
        if not flags.any():
            advice = "Choose other sides" + (", or loosen the filter" if settings["where"] else "")
            raise MinerError(f"There are no {data.row_noun} where {segment}, so one side is empty. {advice}.")
    if shared := int((in_first & in_second).sum()):
        raise MinerError(
            f"The sides have {counted(shared, data.row_noun)} in common. Choose two that do not overlap."
        )
    # Items that come from the segments' own columns would differ by construction.
    if own := sorted({*data.items} - {*second.without_own_items(first.without_own_items(data)).items}):
        data = script.call("data", data.without, own)
    notes = list(dict.fromkeys([*first.notes(data), *second.notes(data)]))
    return script.call("a", data.where, first), script.call("b", data.where, second), notes


def _two_files(settings: Settings, data: Dataset, script: Script) -> tuple[Dataset, Dataset, list[str]]:
    earlier, name = _earlier(settings), settings["earlier"].name
    if data.item_table.index.intersection(earlier.data.item_table.index).empty:
        raise MinerError(
            f"{name} has no item in common with {settings.title}. Choose a file of the same kind."
        )
    script.lines += ["a = data", *earlier.lines, "b = data"]
    named_rows = [
        side.row_table.index for side in (data, earlier.data) if side.row_table.index.dtype == "str"
    ]
    shared = len(named_rows[0].intersection(named_rows[1])) if len(named_rows) == 2 else 0
    note = (
        f"The files have the names of {counted(shared, data.row_noun)} in common. If those are the same "
        f"{data.row_noun}, they count on both sides, and make the sides look more alike than they are."
    )
    return data, earlier.data, [note] if shared else []


def _earlier(settings: Settings) -> Prepared:
    """The earlier file, read and changed as the main one is."""
    file = settings["earlier"]
    role = "expression" if settings["expression"] else "annotations" if settings["annotations"] else "file"
    earlier = plain(settings).replace(sample=None, include=None, **{"file": None, role: file})
    try:
        fitting, named, _ = fitted(earlier, read(earlier))
        # Were a filter or the level dropped on one side only, the sides would not be alike.
        if fitting["where"] != settings["where"] or fitting["level"] != settings["level"]:
            raise MinerError("The row filter or the level does not apply to it.")
        return prepare(fitting, named)
    except MinerError as error:
        raise MinerError(f"{file.name} cannot be read as {settings.title} is. {error}") from None
