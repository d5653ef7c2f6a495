"""Plausible input that could be misread in silence, or fail with the wrong kind of error."""

from dataclasses import replace
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

import miner
from miner.io import AmbiguousLayout
from miner.model.gene_facts import GeneFacts

T = miner.Dataset.from_transactions
DATA = T([[1, 2], [1, 2], [3]])


def read(text, **options):
    return miner.load(BytesIO(text.replace(" / ", "\n").encode()), **options)


def readings(text):
    with pytest.raises(AmbiguousLayout) as question:
        read(text)
    return [read(text, **keywords) for _, keywords in question.value.choices]


def test_a_long_file_with_no_header():
    data = read("T1,milk / T1,bread / T2,milk / T2,eggs / T3,tea")
    assert data.transactions() == [{"milk", "bread"}, {"milk", "eggs"}, {"tea"}]
    assert [len(data) for data in readings("1,101 / 1,102 / 2,101 / 3,103")] == [3, 4]


@pytest.mark.parametrize("line", ["a{0},b{0}", "{0},1{0}0", "p{0},p1{0}0"])
def test_repeated_pairs_stay_baskets(line):
    assert len(read(" / ".join(line.format(i // 2) for i in range(100)))) == 100


def test_counts_beside_a_column_that_is_never_zero_are_a_question():
    counts, _, table = readings("site,sp1,sp2,sp3 / A,15,0,3 / B,22,4,0 / C,31,0,0 / D,14,2,1")
    assert counts.items == ("sp1", "sp2", "sp3")
    assert "sp2=0" in table.items


def test_two_columns_of_ids_are_a_question():
    lines = (f"{user},{film},{1 + film % 5}" for user in range(1, 9) for film in range(user, 30, 4))
    assert len(readings(" / ".join(["userId,movieId,rating", *lines]))[0]) == 8


def test_basket_ids_beside_a_class():
    data = read("T1,milk,bread,yes / T2,milk,eggs,tea,no / T3,bread,yes", class_column=-1)
    assert (data.row_names, data.items) == (["T1", "T2", "T3"], ("bread", "eggs", "milk", "tea"))


def test_a_column_of_lists():
    baskets = [["tea", "jam", "oat"], ["tea", "jam"], ["oat", "jam", "egg"]]
    for frame in (pd.DataFrame({"items": baskets}), pd.DataFrame({"order": [1, 2, 3], "items": baskets})):
        assert miner.Dataset.from_frame(frame).transactions() == list(map(set, baskets))


def test_transactions_as_pandas_gives_them():
    assert T(pd.DataFrame([[1, 2], [1, None]]).to_numpy().tolist()).transactions() == [{"1", "2"}, {"1"}]
    assert T({"first": ["tea"], "second": ["jam"]}).row_names == ["first", "second"]
    data = T(["ab", "ab", "c", "c"], classes=np.array([1, 0, 0, np.nan]))
    assert miner.skypatterns(data, ["growth_rate"], target=1).to_frame().growth_rate.tolist() == [2]


def test_float32_values_are_the_decimals_that_they_show():
    values = {"price": dict(zip("abcd", np.float32([0.1, 0.2, 0.3, 0]), strict=True))}
    assert len(miner.skypatterns(T(["ab", "cd"], values=values), ["sum:price"])) == 2


def test_numbers_name_numbered_items():
    assert DATA.without(1).items == ("2", "3")
    assert len(miner.skypatterns(DATA, include=1, forbid=None)) == 1


def test_a_term_as_the_class_takes_its_descendants_along():
    data = replace(
        T([["child", "parent", "up"], ["parent"], ["up"]]),
        genes=GeneFacts(ancestors={"child": frozenset(["parent"])}),
    )
    assert data.with_class("parent").items == ("up",)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: T(pd.DataFrame({"tea": [1]})), "from_frame"),
        (lambda: T(["milk,bread"]), "collection of items"),
        (lambda: T([1, 2]), "collection of items"),
        (lambda: T(["ab"], values={"a": 1.0}), "a number each"),
        (lambda: miner.skypatterns(pd.DataFrame()), "must be a Dataset"),
        (lambda: miner.prince(pd.DataFrame()), "must be a Dataset"),
        (lambda: miner.sky_rules(DATA), "result of miner.skypatterns"),
        (lambda: miner.skypatterns(DATA, steps=0.1), "a step for each"),
        (lambda: miner.skypatterns(DATA, steps={"area": "1e-400"}), "from 1e-100"),
        (lambda: miner.skypatterns(DATA, time_limit="5"), "time_limit"),
        (lambda: miner.skypatterns(DATA, include_any=[1, 2]), "list of lists"),
        (lambda: miner.skypatterns(T(["ab"], values={"v": {"a": 1e308, "b": 1}}), ["sum:v"]), "Rescale"),
    ],
)
def test_mistakes_get_a_sentence(mistake, message):
    with pytest.raises(miner.MinerError, match=message):
        mistake()
