"""Dates as people save them, and the columns that describe rows and items."""

import datetime
import io

import numpy as np
import pandas as pd
import pytest

import miner

MOMENTS = pd.Series(pd.date_range("2023-12-20 00:05", periods=40, freq="31h"))


def csv(**columns):
    return io.BytesIO(pd.DataFrame(columns).to_csv(index=False).encode())


def orders(dayfirst=None, **columns):
    """An order file with two lines for each of the given cells."""
    count = len(next(iter(columns.values())))
    lines = {name: np.repeat(list(cells), 2) for name, cells in columns.items()}
    source = csv(order=np.repeat(range(count), 2), item=["tea", "jam"] * count, **lines)
    return miner.load(source, dayfirst=dayfirst)


def noted(data, words):
    return any(words in note for note in data.notes)


@pytest.mark.parametrize(
    "shape",
    [
        *("%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S.%fZ", "%Y-%m-%d %H:%M:%S -0500", "%Y-%m-%dT%H:%M+01:00"),
        *(
            "%d/%m/%Y %H:%M",
            "%m/%d/%Y %I:%M:%S %p",
            "%d.%m.%y, %H:%M",
            "%m-%d-%y %I:%M%p EST",
            "%Y/%m/%d %H:%M",
        ),
        *("%d-%b-%y %H:%M", "%B %d, %Y %I:%M %p", "%a, %d %b %Y %H:%M:%S GMT", "%a %b %d %H:%M:%S %Y"),
        *("%Y年%m月%d日 %H:%M", "%Y%m%d%H%M%S", "%Y-%m-%d", "%d/%m/%Y", "%Y%m%d", "%d %B %Y", "%a %d/%m/%Y"),
    ],
)
def test_dates_read_back_as_they_were_written(shape):
    expected = MOMENTS if "%M" in shape else MOMENTS.dt.normalize()
    data = orders(date=[moment.strftime(shape) for moment in MOMENTS])
    assert data.row_table["date"].tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("origin", "unit"), [("1899-12-30", "1D"), ("1970-01-01", "1s"), ("1970-01-01", "1ms")]
)
def test_counted_dates_need_a_header_that_says_so(origin, unit):
    counts = (MOMENTS - pd.Timestamp(origin)) / pd.Timedelta(unit)
    table = orders(created_at=counts, turnover=counts).row_table
    assert table["created_at"].tolist() == MOMENTS.tolist()
    assert table["turnover"].tolist() == pytest.approx(counts.tolist())


@pytest.mark.parametrize(
    ("header", "first"), [("candidates", 40000), ("sales to date", 40000), ("date", 202411)]
)
def test_numbers_that_only_resemble_dates(header, first):
    assert orders(**{header: [first, first + 1]}).row_table[header].tolist() == [first, first + 1]


def test_a_value_in_other_capitals_is_the_same_value_unless_it_is_an_id():
    table = orders(country=["France", "FRANCE", "France"], customer=["a1X", "a1x", "b2"]).row_table
    assert table["country"].tolist() == ["France"] * 3
    assert table["customer"].nunique() == 3


def test_a_workbook_with_a_date_and_a_time_column():
    frame = pd.DataFrame(
        {"order": range(40), "item": "tea", "Date": MOMENTS.dt.date, "Time": MOMENTS.dt.time}
    )
    book = io.BytesIO()
    pd.concat([frame, frame.assign(item="jam")]).to_excel(book, index=False, engine="xlsxwriter")
    table = miner.load(io.BytesIO(book.getvalue())).row_table
    assert table["Date"].tolist() == MOMENTS.tolist()
    assert "Time" not in table


def test_a_duration_is_no_time_of_day():
    table = orders(date=MOMENTS.dt.date, wait=["1:30", "2:45"] * 20).row_table
    assert table["date"].tolist() == MOMENTS.dt.normalize().tolist()


def test_day_and_month_are_never_swapped_in_silence():
    cells = ["01/02/2024", "03/02/2024", "04/05/2024"]
    data = orders(date=cells)
    assert data.row_table["date"].tolist() == cells
    assert noted(data, "dayfirst")
    assert orders(True, date=cells).row_table["date"].dt.month.tolist() == [2, 2, 5]
    assert orders(False, date=cells).row_table["date"].dt.month.tolist() == [1, 3, 4]
    told = orders(False, date=[*cells, "13/05/2024"])
    assert told.row_table["date"].dt.month.tolist() == [2, 2, 5, 5]
    assert noted(told, "whatever dayfirst says")


@pytest.mark.parametrize(
    ("cells", "why"),
    [
        (["13/01/2024", "01/14/2024", "02/01/2024"], "others the month"),
        (["2024-11-01", "2024-12-01", "13/01/2024", "14/01/2024"], "spreadsheet"),
        (["24-03-01", "24-03-09", "24-03-17"], "start with the year"),
        (["2024-01-01", "2024-01-02", "2024-01-03", "soon", "later"], "'soon'"),
    ],
)
def test_doubtful_dates_stay_text_and_say_why(cells, why):
    data = orders(date=cells)
    assert data.row_table["date"].tolist() == cells
    assert noted(data, why)


def test_a_few_dirty_cells_are_missing_dates():
    cells = MOMENTS.dt.strftime("%d/%m/%Y").tolist()
    cells[3:7] = ["31/02/2024", "", "tbc", "31/12/9999"]
    data = orders(date=cells)
    assert np.flatnonzero(data.row_table["date"].isna()).tolist() == [3, 4, 5, 6]
    assert data.row_table["date"].iloc[20].date() == datetime.date(2024, 1, 14)
    assert noted(data, "3 cells")


def test_amounts_are_numbers_and_ids_are_text():
    table = orders(
        total=["1,5", "2"], store=[3, 4], CustomerID=["17850.0", "NULL"], area=["01", "12"]
    ).row_table
    assert table["total"].tolist() == [1.5, 2]
    assert table[["order", "store", "area"]].to_numpy().tolist() == [["0", "3", "01"], ["1", "4", "12"]]
    assert table["CustomerID"].dropna().tolist() == ["17850"]


def test_columns_go_to_the_basket_or_the_item_that_they_describe():
    rng = np.random.default_rng(0)
    order, item = np.repeat(range(200), 5), rng.integers(30, size=1000)
    aisle = np.array([f"aisle {number % 4}" for number in item], object)
    aisle[0] = "typo"
    data = miner.load(
        csv(
            order=order,
            item=[f"p{number}" for number in item],
            town=[f"town {number % 7}" for number in order],
            channel=np.where(np.arange(1000) % 5, "", np.where(order % 2, "web", "till")),
            shelf=aisle,
            cost=item / 4,
            supplier=item % 3,
            coupon=(rng.random(1000) < 0.01).astype(int),
            returned=np.where(rng.random(1000) < 0.02, "yes", ""),
        )
    )
    assert set(data.row_table) == {"order", "town", "channel"}
    assert set(data.item_table) == {"shelf", "cost", "supplier"}
    assert data.row_table["channel"].tolist() == ["till", "web"] * 100
    assert data.item_table["shelf"][f"p{item[0]}"] == f"aisle {item[0] % 4}"
    assert list(data.values) == ["cost"]


def test_one_stray_cell_does_not_cost_a_short_file_its_column():
    town = [f"town {line // 2}" for line in range(19)]
    data = miner.load(csv(order=np.repeat(range(10), 2), item=["tea", "jam"] * 10, town=[*town, "typo"]))
    assert data.row_table["town"].tolist() == town[::2]


def test_lone_lines_are_no_evidence():
    order = np.array([*range(1000), *range(20)])
    item = [f"p{number}" for number in (*range(1000), *range(100, 120))]
    data = miner.load(csv(order=order, item=item, amount=np.arange(1020) / 2, town=order % 7), layout="long")
    assert set(data.row_table) == {"order", "town"}
    assert not set(data.item_table)
