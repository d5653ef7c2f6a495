"""Choosing rows, against pandas."""

import io
import json
import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import miner
from miner import MinerError, Segment
from miner.model.row_columns import offered_columns, offered_parts, offered_values
from miner.plots.steadiness import segment_plot, time_plot
from miner.rules.evidence import Evidence
from miner.rules.steadiness import Steadiness, segmentings

COUNTRIES = ["France", "Germany", "Korea, South", 'The "Isles"', "1..2"]


def as_typed(segment):
    quoted = ('"{}"'.format(value.replace('"', '""')) for value in segment.values)
    plain = not any(mark in value for value in segment.values for mark in (",", '"', ".."))
    ends = ("" if end is None else str(end) for end in (segment.low, segment.high))
    choice = ",".join(segment.values if plain else quoted) or "..".join(ends)
    subject = ":".join(filter(None, (segment.column, segment.part)))
    return f"{subject}{'!=' if segment.negated else '='}{choice}"


def shop(seed, count=300):
    """A frame with a line per basket, and the dataset that its order file gives."""
    rng = np.random.default_rng(seed)
    seconds = pd.to_timedelta(rng.integers(0, 800 * 86400, count), "s")
    frame = pd.DataFrame(
        {
            "Date": pd.Timestamp("2022-03-01") + seconds,
            "Country": rng.choice(COUNTRIES, count),
            "Total": rng.integers(0, 20, count) / 2,
            "Customer": rng.integers(40, size=count).astype(str),
        }
    ).mask(rng.random((count, 4)) < 0.05)
    frame["item"] = [sorted(rng.choice(list("abcdef"), 3, replace=False)) for _ in range(count)]
    text = frame.explode("item").to_csv(index_label="order")
    return frame, miner.load(io.BytesIO(text.encode()))


def cases(frame, rng):
    """Segments, each with the rows that pandas finds."""
    date, one = frame["Date"].dt, frame["Date"].dropna().iloc[rng.randrange(100)]
    countries, low = rng.sample(COUNTRIES, 2), rng.randrange(10) / 2
    day, later = one.date(), (one + pd.Timedelta(days=90)).date()
    yield Segment("Country", values=countries), frame["Country"].isin(countries)
    yield Segment("Total", values=[low]), frame["Total"] == low
    yield Segment("Total", low=low, high=low + 2), frame["Total"].between(low, low + 2)
    yield Segment("Total", high=low), frame["Total"] <= low
    yield Segment("Customer", low=30), frame["Customer"].astype(float) >= 30
    yield Segment("Date", values=[day]), date.date == day
    yield Segment("Date", low=day, high=later), date.normalize().between(str(day), str(later))
    yield Segment("Date", high=day), date.normalize() <= str(day)
    yield Segment("Date", high=one), frame["Date"] <= one
    yield Segment("Date", "weekday", [one.day_name()]), date.day_of_week == one.day_of_week
    yield Segment("Date", "weekend", ["weekend"]), date.day_of_week >= 5
    yield Segment("Date", "daypart", ["morning"]), date.hour.between(5, 11)
    yield Segment("Date", "daypart", ["evening", "night"]), ~date.hour.between(5, 16)
    yield Segment("Date", "month", [one.month_name()]), date.month == one.month
    yield Segment("Date", "month", [f"{one:%Y-%m}"]), date.to_period("M") == one.to_period("M")
    yield (
        Segment("Date", "quarter", ["Q2", "2022 Q4"]),
        (date.quarter == 2) | (date.to_period("Q") == "2022Q4"),
    )
    yield Segment("Date", "year", [one.year]), date.year == one.year
    yield Segment("Date", "year", low=2023), date.year >= 2023


@pytest.mark.parametrize("seed", range(3))
def test_segments_agree_with_pandas(seed):
    frame, data = shop(seed)
    for segment, inside in cases(frame, random.Random(seed)):
        known = frame[segment.column].notna()
        assert segment.flags(data).tolist() == (inside & known).tolist(), segment
        assert segment.opposite().flags(data).tolist() == (~inside & known).tolist(), segment
        assert data.where(segment).transactions() == list(map(set, frame["item"][inside & known]))
        classes = pd.Series(data.with_class(segment=segment).classes)
        assert (classes == "yes").tolist() == (inside & known).tolist()
        assert classes.notna().tolist() == known.tolist()
        for same in (segment, segment.opposite()):
            assert Segment.from_json(json.loads(json.dumps(same.to_json()))) == same
            assert Segment.parse(as_typed(same)) == same


FRAME, DATA = shop(9)


@pytest.mark.parametrize(
    ("text", "stored", "words"),
    [
        ("Country = France, Germany", {"values": ["France", "Germany"]}, "Country is France or Germany"),
        ("Country!=France", {"values": ["France"], "negated": True}, "Country is not France"),
        ("Date:weekend=weekend", {"part": "weekend", "values": ["weekend"]}, "Date is on a weekend"),
        ("Date=2011-04-01..", {"low": "2011-04-01"}, "Date is 2011-04-01 or later"),
        ("Total=-1..2.5", {"low": -1, "high": 2.5}, "Total is from -1 to 2.5"),
        ("Total<=3", {"high": 3}, "Total is 3 or less"),
    ],
)
def test_the_written_and_stored_forms(text, stored, words):
    segment = Segment.parse(text)
    assert segment.to_json() == {"column": segment.column, **stored}
    assert str(segment) == words


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("France", "Write it like"),
        ("Land=France", "'Land'.*'Country'"),
        ("Country=Frnace", "'Frnace'.*'France'"),
        ("Country!=Frnace", "'Frnace'"),
        ("Country:year=2023", "does not hold dates"),
        ("Date:season=winter", "season"),
        ("Country=3..4", "does not hold numbers"),
        ("Date=01/02/2023..", "such as 2011-06-30"),
        ("Date=2023-02-30..", "2023-02-30"),
        ("Total=5..1", "backwards"),
        ("Total>=99", "no baskets where Total is 99 or more"),
    ],
)
def test_a_bad_choice_is_named(text, message):
    with pytest.raises(MinerError, match=message):
        DATA.where(Segment.parse(text))


@pytest.mark.parametrize(
    "change",
    [
        {"column": 3},
        {"values": "a"},
        {"values": [1]},
        {"values": []},
        {"part": []},
        {"negated": 1},
        {"low": 1},
        {"x": 1},
    ],
)
def test_a_damaged_saved_segment_is_refused(change):
    with pytest.raises(MinerError):
        Segment.from_json({"column": "Country", "values": ["France"]} | change)


def test_a_value_that_is_absent_beside_others_gets_a_note():
    assert "'Spain'" in " ".join(DATA.where(Segment.parse("country=france,Spain")).notes)


def test_a_group_is_not_explained_by_its_own_column():
    data = miner.sample("titanic").with_class(segment=Segment.parse("status=first"))
    assert data.in_class("yes").sum() == 325
    assert not data.match("status=*")
    assert (
        DATA.with_class(flags=FRAME["Total"] > 5, name="big").in_class("yes").sum()
        == (FRAME["Total"] > 5).sum()
    )


def test_a_filters_own_item_goes_only_if_it_is_in_every_row():
    data = miner.sample("titanic")
    assert data.where(Segment.parse("status=first")).match("status=*") == []
    assert len(data.where(Segment.parse("status=first,crew")).match("status=*")) == 2


def test_what_is_offered():
    assert offered_columns(DATA) == ["Date", "Country", "Customer", "Total"]
    assert offered_parts(DATA.where(Segment.parse("Date:weekend=weekend")), "Date")[0] == "weekday"
    assert offered_values(DATA, "Country") == FRAME["Country"].value_counts().to_dict()
    for value, rows in offered_values(DATA, "Date", "quarter").items():
        assert Segment("Date", "quarter", [value]).flags(DATA).sum() == rows


def test_steadiness_agrees_with_pandas():
    frame = FRAME.assign(left=DATA.holds("a"), right=DATA.holds("b"))
    both = frame[frame["left"] & frame["right"]]
    steadiness = Steadiness(DATA, DATA.holds("a"), DATA.holds("b"))
    assert steadiness.days.behind == both["Date"].dt.date.nunique()
    assert steadiness.customers.behind == both["Customer"].nunique()
    assert steadiness.warnings() == []
    months = frame["Date"].dt.to_period("M").dt.start_time
    for table, keys in ((steadiness.over_time, months), (steadiness.by_segment("Country"), frame["Country"])):
        assert table["usual"].to_dict() == pytest.approx(frame.groupby(keys)["right"].mean().to_dict())
        confidence = frame[frame["left"]].groupby(keys)["right"].mean()
        assert table["confidence"].dropna().to_dict() == pytest.approx(confidence.to_dict())
    assert sum(time_plot(steadiness).data[2].y) == both["Date"].count()
    assert len(segment_plot(steadiness.by_segment("Country"), "baskets").data[1].x) == len(COUNTRIES)
    assert ("Date", "weekday") in segmentings(DATA)


def test_one_customers_habit_is_called_that():
    habit = Segment.parse("Customer=7").flags(DATA)
    assert Steadiness(DATA, habit, habit).warnings() == [
        f"All {habit.sum()} baskets behind it come from one customer, 7."
    ]


def test_a_pair_that_avoids_each_other_does_not_rest_on_the_rows_where_it_meets():
    days = [*["2024-01-05"] * 2, *np.repeat(["2024-01-06", "2024-01-07", "2024-01-08"], 40)]
    data = miner.Dataset.from_transactions(["ab"] * 2 + ["a", "b"] * 60)
    data = replace(data, row_table=pd.DataFrame({"Date": pd.to_datetime(days)}))
    steadiness = Evidence.of(miner.partners(data, avoid=True), 0).steadiness
    assert steadiness.warnings() == []
    assert (
        steadiness.summary() == "It stays below the usual rate in 3 of the 3 days with enough rows to tell."
    )


def test_online_retail(shared):
    data = miner.load(shared / "data/files/online_retail.csv.gz")
    choices = ("Country=Germany", "Country=France", "InvoiceDate:quarter=2011 Q2")
    assert [len(data.where(Segment.parse(text))) for text in choices] == [457, 392, 4482]


def test_the_bread_basket_sold_its_t_shirts_on_one_day(shared):
    data = miner.load(shared / "data/files/BreadBasket_DMS.csv")
    weekend = Segment.parse("Date:weekend=weekend").flags(data)
    assert weekend.sum() == 3332
    steadiness = Steadiness(data, data.holds("Tshirt"), weekend)
    assert steadiness.warnings() == ["All 21 baskets behind it come from one day, 2017-02-04."]
