"""Which columns of an item table have a special meaning."""

from typing import NamedTuple


class Roles(NamedTuple):
    """Each field names a column of the item table, or is None if the data has no such column."""

    label: str | None = None  # the words to show for an item
    group: str | None = None
    price: str | None = None
    attribute: str | None = None  # the column of a table that the item is a value of
    random: tuple[str, ...] = ()  # the columns that hold random numbers, which are not part of the data
