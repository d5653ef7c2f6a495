"""Items as people choose them: by name, by a glob such as `PMID:*`, by `group:NAME`, or by label."""

from collections.abc import Iterable
from fnmatch import fnmatchcase

from miner.analysis.script import Written
from miner.engine.errors import unknown
from miner.genes.choosing import EXPRESSION
from miner.model.dataset import Dataset

GROUP = "group:"


def select(data: Dataset, choices: Iterable[str]) -> Written:
    """The data's items that these choices mean. A choice that means none is passed over."""
    names: list[str] = []
    expanded: list[Written] = []
    for choice in choices:
        if choice in data.item_table.index:
            names.append(choice)
        elif choice.startswith(GROUP) and (members := data.group(choice.removeprefix(GROUP))):
            expanded.append(Written(members, f"data.group({choice.removeprefix(GROUP)!r})"))
        elif matches := data.match(choice):
            expanded.append(Written(matches, f"data.match({choice!r})"))
        else:
            names += [item for item in data.items if fnmatchcase(data.label(item).lower(), choice.lower())]
    parts = [Written(names, repr(names)), *expanded] if names or not expanded else expanded
    return Written((item for part in parts for item in part), " + ".join(part.expression for part in parts))


def check_choices(data: Dataset, choices: Iterable[str]) -> None:
    """A choice that means no item is most likely mistyped."""
    for choice in choices:
        if not select(data, [choice]):
            raise unknown("item", choice, data.items)


def other_than(data: Dataset, items: Written | None, unwanted: Written) -> Written:
    """The `items`, or else all the data's, without the `unwanted`."""
    kept, expression = (data.items, "data.items") if items is None else (items, items.expression)
    return Written(
        sorted(set(kept) - set(unwanted)), f"sorted(set({expression}) - set({unwanted.expression}))"
    )


def gene_kinds(data: Dataset) -> tuple[Written, Written]:
    """The annotation items, and the expression items."""
    expression = Written(data.group(EXPRESSION), f"data.group({EXPRESSION!r})")
    return other_than(data, None, expression), expression
