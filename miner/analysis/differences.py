"""A comparison as people read it: a headline, a sentence, and lines in words. The sides are A and B."""

import numpy as np
import pandas as pd

from miner.model.words import counted, percent, singular
from miner.rules.difference import Difference, Differences, ItemDifferences
from miner.rules.steadiness import Steadiness

MOST_CHECKED = 25  # differences whose days and customers are looked at: each takes a pass over the rows
UNEVEN_SIZES = 1.1  # rows this many times as long on one side make most items commoner there


def headline(difference: Difference) -> str:
    real = [table.real() for table in (difference.items, difference.rules)]
    parts = [counted(len(table), table.noun) for table in real if len(table)]
    if not parts:
        return "No difference beats chance" + ("" if difference.complete else " so far")
    return f"{' and '.join(parts)} differ{'s' * (sum(map(len, real)) == 1)}"


def sides_in_words(difference: Difference, names: tuple[str, str]) -> list[str]:
    """A sentence on what the sides with these `names` are, and one more if their rows differ in length."""
    sides, noun = (difference.a, difference.b), difference.a.row_noun
    described = (
        f"{letter}: {name} ({counted(len(side), noun)})."
        for letter, name, side in zip("AB", names, sides, strict=True)
    )
    lengths = [len(side.rows.items) / len(side) for side in sides]
    if max(lengths) <= UNEVEN_SIZES * min(lengths) or not len(difference.items.real()):
        return [" ".join(described)]
    return [
        " ".join(described),
        f"On average, {noun} hold {lengths[0]:.1f} items in A and {lengths[1]:.1f} in B, which "
        f"by itself makes items commoner in {'AB'[int(np.argmax(lengths))]}.",
    ]


def in_words(table: Differences) -> pd.DataFrame:
    """The `table`'s numbers, with each line's `name`, and as `a` and `b` the two shares that were tested."""
    lines, data = table.statistics(), table.data
    sides = [[data.label(data.items[item]) for item in column] for column in table.items.T.tolist()]
    if isinstance(table, ItemDifferences):
        return lines.assign(name=sides[0], a=lines["share_a"], b=lines["share_b"])
    names = [f"{condition} ⇒ {then}" for condition, then in zip(*sides, strict=True)]
    words = {"if": sides[0], "then": sides[1], "name": names}
    return lines.assign(**words, a=lines["confidence_a"], b=lines["confidence_b"])


def lead(table: Differences) -> str:
    """The clearest difference in this `table`, or that it has none."""
    noun, real = table.data.row_noun, table.real()
    if not len(table):
        return f"There are no {table.noun} to compare. A rule is compared if it beats chance on either side."
    if not len(real):
        return (
            f"No {singular(table.noun)} differs by more than a random split of the {noun} would give, "
            f"among {len(table):,} tested. It would take more {noun} to show smaller gaps."
        )
    line = in_words(real.head(1)).iloc[0]
    if isinstance(table, ItemDifferences):
        return (
            f"{line['name']} is in {percent(line['a'])} of A's {noun} ({line['count_a']:,}), against "
            f"{percent(line['b'])} of B's ({line['count_b']:,})."
        )
    shares = []
    for side in "ab":
        part, whole = line[f"count_{side}"], line[f"antecedent_count_{side}"]
        shares.append(f"{percent(line[side])} in {side.upper()} ({part:,} of {whole:,})")
    return f"Of the {noun} with {line['if']}, the share with {line['then']} is {', against '.join(shares)}."


def one_offs(difference: Difference, table: Differences) -> list[str]:
    """A sentence for each of the `table`'s first real differences that rests on one day or one customer."""
    real, sentences = table.real().head(MOST_CHECKED), []
    for items, line in zip(real.items, in_words(real).itertuples(), strict=True):
        side = difference.a if line.a > line.b else difference.b
        holding = side.holds([table.data.items[item] for item in items])
        sentences += [f"{line.name}: {warning}" for warning in Steadiness(side, holding, holding).warnings()]
    return sentences
