"""The two sides of an analysis's comparison."""

from miner.analysis.answer import Answer
from miner.analysis.carrying import fitted
from miner.analysis.mining import Controls
from miner.analysis.preparing import Prepared, prepare, read
from miner.analysis.script import Script
from miner.analysis.settings import Settings
from miner.engine.errors import MinerError
from miner.model.dataset import Dataset
from miner.rules.compare import compare


def plain(settings: Settings) -> Settings:
    """The `settings` with a question that leaves the data as it is: no group, and no random values."""
    return settings.replace(question="surprising")


def side_names(settings: Settings) -> tuple[str, str]:
    if settings["earlier"] is not None:
        return settings.title, settings["earlier"].name
    return str(settings["segment"]), str(settings["against"] or "the rest")


def compare_sides(settings: Settings, prepared: Prepared, controls: Controls) -> Answer:
    """What differs between the sides. `prepared` comes from the `plain` settings."""
    difference = compare(
        *_sides(settings, prepared.data), progress=controls.get("progress"), stop=controls.get("stop")
    )
    return Answer(
        settings, prepared.data, prepared.question, tuple(Script(prepared.lines).lines), difference=difference
    )


def _sides(settings: Settings, data: Dataset) -> tuple[Dataset, Dataset]:
    if settings["earlier"] is not None:
        return data, _earlier(settings)
    first = settings["segment"]
    if first is None:
        raise MinerError("Say what to compare: a segment of the rows, or an earlier file.")
    second = settings["against"] or first.opposite()
    if (first.flags(data) & second.flags(data)).any():
        raise MinerError(f"Some {data.row_noun} are on both sides. Choose two segments that do not overlap.")
    # Items that come from the segments' own columns would differ by construction.
    data = second.without_own_items(first.without_own_items(data))
    return data.where(first), data.where(second)


def _earlier(settings: Settings) -> Dataset:
    """The earlier file, read and changed as the main one is."""
    if settings["sample"] is not None:
        settings = settings.replace(sample=None)
    role = "expression" if settings["expression"] else "file"
    earlier = plain(settings).replace(**{role: settings["earlier"]})
    fitting, named, _ = fitted(earlier, read(earlier))
    # Were a filter or the level dropped on one side only, the sides would not be alike.
    if fitting["where"] != settings["where"] or fitting["level"] != settings["level"]:
        raise MinerError(
            f"The row filter or the level does not apply to {settings['earlier'].name}. Remove it."
        )
    return prepare(fitting, named).data
