"""The columns that give no items describe rows or items: they become the row table and the item table."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from miner.io import headers
from miner.io.cells import BLANK, Column, Measurements
from miner.io.dates import read_dates
from miner.io.items import merged_cases
from miner.io.numerals import fitting
from miner.model.categories import NEARLY_ALL
from miner.model.dataset import Dataset, blank_rows

# Headers whose last word says that a number stands for something, and measures nothing.
CODE_HEADER = re.compile(
    r"(?i)(code|#|(^|[\W_]|(?-i:(?<=[a-z])(?=[A-Z])))(id|no|nr|number|key|ref|sku|ean|upc|zip|plz|phone|store|shop"
    r"|branch|till|household|region|supplier|vendor|manufacturer|brand|class|group|type|family|dept|section)\.?)$"
)
NAME_HEADERS = (f"{headers.PRODUCT}?(name|title|label)",)
DESCRIPTION_HEADERS = (f"{headers.PRODUCT}?(description|desc|bezeichnung)", headers.PRODUCT)
# A zero in front, or more digits than a float keeps.
CODE = re.compile(r"0\d|\d{16,}$")
SAMPLE = 2_000  # lines or texts that are looked at before a whole column is
# A column that nearly always says 0 agrees with itself by chance. It must differ far less than that.
MOST_OF_CHANCE = 0.25


def describe_rows(
    columns: Mapping[str, Column],
    names: Sequence[str] | None,
    count: int,
    dayfirst: bool | None,
    notes: list[str],
) -> pd.DataFrame:
    """The row table of a file with a line per row: dates as datetimes, amounts as numbers, the rest as text.

    columns: all that go into it.
    names, count: the rows' names, if they have any, and how many rows there are.
    dayfirst: whether 01/02/2024 is 1 February, where the column cannot tell.
    notes: gets what was decided or doubted.
    """
    dates, _ = read_dates(columns, dayfirst, notes)
    return _frame(columns, dates, blank_rows(count, names).index)


def describe_baskets(
    columns: Mapping[str, Column],
    basket_of_line: np.ndarray,
    names: Sequence[str],
    dayfirst: bool | None,
    notes: list[str],
) -> pd.DataFrame:
    """The row table of a long file: the columns that are the same on nearly all of a basket's lines.

    basket_of_line: each line's position in `names`. The other parameters are those of `describe_rows`.
    """
    baskets = _Owners(basket_of_line, len(names))
    constant = {
        name: one_spelling(baskets.first_values(column))
        for name, column in columns.items()
        if baskets.agree_on(column) or baskets.say_it_once(column)
    }
    dates, times = read_dates(constant, dayfirst, notes)
    kept = {name: column for name, column in constant.items() if name not in times}
    return _frame(kept, dates, blank_rows(len(names), names).index)


def describe_items(columns: Mapping[str, Column], items: Column) -> pd.DataFrame:
    """The `columns` of a long file that are the same on nearly all of an item's lines, by the item's name.

    items: each line's item.
    """
    owners = _Owners(items.codes, len(items.texts))
    constant = {
        name: one_spelling(owners.commonest_values(column))
        for name, column in columns.items()
        # Where no item recurs, or a column never changes, nothing shows that it is about the items.
        if len(owners.later) and owners.agree_on(column) and len(column.distinct) > 1
    }
    return _frame(constant, {}, pd.Index(items.texts, dtype="str"))


def with_labels(data: Dataset, columns: list[str]) -> Dataset:
    """`data` with labels, if one of these `columns` of its item table gives the items better names."""
    table = data.item_table[columns].select_dtypes(exclude="number")
    fitting = headers.named(NAME_HEADERS, table)
    if not table.empty and _are_mostly_ids(table.index):
        distinct = [name for name in table if table[name].nunique() >= NEARLY_ALL * table[name].count() > 0]
        fitting += headers.named(DESCRIPTION_HEADERS, table)
        fitting += [name for name in distinct if not (is_code_header(name) or _are_mostly_ids(table[name]))]
    if not fitting:
        return data
    labels = table[fitting[0]].astype("str")
    shared = labels.duplicated(keep=False) & labels.notna()  # two items must never read alike
    labels = labels.mask(shared, labels + " (" + table.index + ")")
    return data.with_item_columns({fitting[0]: labels}, label=fitting[0])


def _are_mostly_ids(texts: pd.Index | pd.Series) -> bool:
    return bool(texts.dropna()[:SAMPLE].astype("str").str.fullmatch(r"\S*\d\S*").mean() > 1 / 2)


class _Owners:
    """The lines of a long file, by the basket or the item that each belongs to."""

    def __init__(self, owner: np.ndarray, count: int) -> None:
        self.owner = owner
        lines = np.arange(len(owner), dtype=np.int32)
        self.first = np.zeros(count, np.int32)
        self.first[owner[::-1]] = lines[::-1]
        # A first line always agrees with itself, so only the later ones are evidence.
        leader = self.first[owner]
        self.later = np.flatnonzero(leader != lines)
        self.leader = leader[self.later]

    def agree_on(self, column: Column) -> bool:
        """Whether nearly all later lines repeat their owner's first, and not just by chance."""
        if not len(self.later):
            return True
        step = max(1, len(self.later) // SAMPLE)
        pairs = column.take(np.concatenate([self.later[::step], self.leader[::step]])).codes.reshape(2, -1)
        if np.mean(pairs[0] != pairs[1]) > MOST_OF_CHANCE:
            return False
        differing = np.mean(column.codes[self.later] != column.codes[self.leader])
        if not differing:
            return True
        shares = np.bincount(column.codes) / len(column)
        are_few = differing <= max(1 - NEARLY_ALL, 1 / len(self.later))  # a short file may have one stray too
        return bool(are_few and differing <= MOST_OF_CHANCE * (1 - shares @ shares))

    def say_it_once(self, column: Column) -> bool:
        """Whether only first lines are filled in, as in reports and in web shops' exports."""
        filled = ~column.holds("")
        return bool(filled[self.later].mean() < (1 - NEARLY_ALL) * filled[self.first].mean())

    def first_values(self, column: Column) -> Column:
        """A line per owner, with its first value that is not blank."""
        lines, blank = self.first.copy(), column.holds("")
        if blank[lines].any():
            filled = np.flatnonzero(~blank)[::-1]
            lines[self.owner[filled]] = filled
        return column.take(lines)

    def commonest_values(self, column: Column) -> Column:
        """A line per owner, with its commonest value that is not blank."""
        torn = np.zeros(len(self.first), bool)
        torn[self.owner[self.later[column.codes[self.later] != column.codes[self.leader]]]] = True
        lines = np.flatnonzero(torn[self.owner] & ~column.holds(""))
        pairs = self.owner[lines].astype(np.int64) * len(column.distinct) + column.codes[lines]
        _, example, count = np.unique(pairs, return_index=True, return_counts=True)
        rarest_first = lines[example[np.lexsort((-example, count))]]
        chosen = self.first.copy()
        chosen[self.owner[rarest_first]] = rarest_first
        return column.take(chosen)


def _frame(columns: Mapping[str, Column], dates: Mapping[str, np.ndarray], index: pd.Index) -> pd.DataFrame:
    typed = {name: _typed(name, column, index) for name, column in columns.items() if name not in dates}
    return pd.DataFrame({name: dates.get(name, typed.get(name)) for name in columns}, index, copy=False)


def _typed(name: str, column: Column, index: pd.Index) -> Any:
    if isinstance(column, Measurements):
        return column.values
    are_the_names = index[:SAMPLE].tolist() == column.distinct.take(column.codes[:SAMPLE]).to_pylist()
    if are_the_names or not holds_amounts(name, column):
        return as_categories(column)
    amounts = column.numbers
    are_whole = np.isfinite(amounts).all() and not (amounts % 1).any() and np.abs(amounts).max() < 2**53
    are_flags = are_whole and np.isin(amounts, (0, 1)).all()  # a one-hot file has thousands of such columns
    return amounts.astype(np.int8 if are_flags else np.int64 if are_whole else float)[column.codes]


def is_code_header(name: str) -> bool:
    """Whether a column with this `name` holds ids or categories, even if they are written as numbers."""
    roles = (*headers.CATEGORY, *headers.ITEM, *headers.BASKET[:1], *headers.BUYER)
    return bool(CODE_HEADER.search(name) or headers.named(roles, [name]))


def _some_texts(column: Column) -> Column:
    texts = column.distinct[:: max(1, len(column.distinct) // SAMPLE)]
    return (
        column if len(texts) == len(column.distinct) else Column(np.arange(len(texts)), texts, column.decimal)
    )


def holds_amounts(name: str, column: Column) -> bool:
    """Whether the `column` called `name` measures something, unlike text, ids and codes such as 007."""
    sample = _some_texts(column)
    if not sample.is_numeric or any(map(CODE.match, sample.texts)) or is_code_header(name):
        return False
    return not column.words.any() or column.share(column.words) <= 1 - NEARLY_ALL


def one_spelling(column: Column) -> Column:
    """The `column` with FRANCE and France as one value. Ids, which have digits, may differ by case alone."""
    has_digits = (
        isinstance(column, Measurements) or fitting(_some_texts(column).distinct, r".*\d.*").mean() > 1 / 2
    )
    return column if has_digits else merged_cases(column, [])


def as_categories(column: Column) -> pd.Categorical:
    """The `column` as text, with blanks missing."""
    texts, sample = pd.Series(column.distinct, dtype="str"), _some_texts(column)
    gaps = texts.isin(BLANK).to_numpy()
    if sample.is_numeric:  # among ids, NULL is a gap
        gaps = np.isnan(column.numbers) & ~column.words
        # pandas writes 17850.0 for 17850 in a column with gaps.
        if fitting(sample.distinct, r"\d+\.0").any() and fitting(column.distinct, r"\d+\.0")[~gaps].all():
            texts = texts.str.removesuffix(".0")
    codes = np.where(gaps, -1, np.cumsum(~gaps) - 1)
    return pd.Categorical.from_codes(codes[column.codes], pd.Index(texts[~gaps]))
