"""The roles that the user or the format gave to columns."""

from dataclasses import replace
from typing import Any

from miner.engine.errors import MinerError
from miner.io.reading import ROLES, Reading
from miner.io.sheets import Sheet
from miner.io.table import Table, find_column


def with_exact_names(sheet: Sheet, reading: Reading, names: list[str]) -> Reading:
    """`reading` with its columns spelled as in `names`, and with the class that the format declares."""
    exact: dict[str, Any] = {}
    for role in ROLES:
        wanted = getattr(reading, role)
        if isinstance(wanted, tuple):
            exact[role] = tuple(find_column(name, names) for name in wanted)
        elif isinstance(wanted, str):
            exact[role] = find_column(wanted, names)
    reading = replace(reading, **exact)
    for name in reading.columns_of("item"):
        if name in reading.columns_of("basket"):
            raise MinerError(f"{name!r} cannot be both the basket and the item. Choose two columns.")
    declared = [name for name in names if sheet.declared.get(name) == "class"]
    if reading.class_column is None and declared and declared[0] not in reading.columns_of(*ROLES):
        return replace(reading, class_column=declared[0])
    return reading


def without_role(table: Table, reading: Reading) -> list[str]:
    taken = set(reading.columns_of(*ROLES))
    return [name for name in table.columns if name not in taken]
