"""Kinds of file that are easy to misread: the shared example of each, and others of the same kind."""

import csv
import inspect
import io
import json
import pickle
import random
import tarfile
from dataclasses import fields

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet
from test_load import noted, read, rows, upload, workbook

from miner.engine.errors import MinerError
from miner.io import OPTIONS, AmbiguousLayout, Reading, load, preview

GOODS = ["milk", "white bread", "ham", "rye flour", "pears", "cocoa", "brie", "leeks", "cod", "salt", "kale"]
SIZES = (12, 150)


def baskets(count, least=1, most=5):
    rng = random.Random(count)
    return [rng.sample(GOODS, rng.randint(least, most)) for _ in range(count)]


def as_csv(lines, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(lines)
    return text.getvalue().encode()


def long(header, line, bought):
    """`line` makes a line from the basket's number, the item's place in it and the item."""
    return [
        header.split(","),
        *(line(n, i, item) for n, basket in enumerate(bought) for i, item in enumerate(basket)),
    ]


def day(n):
    return f"{13 + n // 25}/05/2024"


def padded(lines):
    return [[*line, *[""] * (max(map(len, lines)) - len(line))] for line in lines]


def pivot(bought, total):
    body = [[f"R{n}", *(1 if item in b else "" for item in GOODS), len(b)] for n, b in enumerate(bought)]
    sums = [sum(item in basket for basket in bought) or "" for item in GOODS]
    return [["Bon", *GOODS, total], *body, [total, *sums, sum(map(len, bought))]]


KINDS = {
    "one cell": lambda bought: [[", ".join(basket)] for basket in bought],
    "one cell, bars": lambda bought: [["Basket"], *(["|".join(basket)] for basket in bought)],
    "one cell, as Python prints it": lambda bought: [["products"], *([basket] for basket in bought)],
    "an id and one cell": lambda bought: [[f"B-{n * 7}", ";".join(b)] for n, b in enumerate(bought)],
    "a header, an id and one cell": lambda bought: [
        ["who", "stuff"],
        *([f"u{n}", "|".join(b)] for n, b in enumerate(bought)),
    ],
    "an order, a date and one cell": lambda bought: [
        ["Order", "Date", "Contents"],
        *([n, day(n), ", ".join(b)] for n, b in enumerate(bought)),
    ],
    "a buyer, a date and one cell": lambda bought: [
        ["Customer", "Date", "Items"],
        *([f"c{n % 5}", day(n), ", ".join(b)] for n, b in enumerate(bought)),
    ],
    "ids first": lambda bought: [[f"{n * 7919 % 10007:04x}-k", *b] for n, b in enumerate(bought)],
    "names first": lambda bought: [
        [f"{chr(65 + n % 26)}o{chr(97 + n // 26)}", *b] for n, b in enumerate(bought)
    ],
    "times first": lambda bought: [[f"{day(n)} 9:{n % 60:02}", *b] for n, b in enumerate(bought)],
    "an id, a date and a count first": lambda bought: [
        [n + 1, day(n), len(b), *b] for n, b in enumerate(bought)
    ],
    "a header over leading columns": lambda bought: [
        ["Bon", "Tag", "Waren"],
        *([n, day(n), *b] for n, b in enumerate(bought)),
    ],
    "the same, padded": lambda bought: padded(
        [["Ticket", "Date", "Items"], *([n, day(n), *b] for n, b in enumerate(bought))]
    ),
    "a shop before the items": lambda bought: [
        ["Receipt", "Store", "Products"],
        *([n, "Leeds", *b] for n, b in enumerate(bought)),
    ],
    "numbered slots": lambda bought: padded(
        [
            ["Order ID", "Date", *(f"Product {i}" for i in range(1, 6))],
            *([n, day(n), *b] for n, b in enumerate(bought)),
        ]
    ),
    "slots in words": lambda bought: padded(
        [[f"{th} product" for th in ("1st", "2nd", "3rd", "4th", "5th")], *bought]
    ),
    "line numbers": lambda bought: long(
        "Invoice,Item,Description", lambda n, i, item: [n, 10 * i + 10, item], bought
    ),
    "a remark beside the item": lambda bought: long(
        "Order,SKU,Description", lambda n, i, item: [n, item, f"{i} of order {n}, wrapped"], bought
    ),
    "a line's own id": lambda bought: long(
        "Transaction ID,Order ID,Product", lambda n, i, item: [f"{n}-{i}", n, item], bought
    ),
    "an amount called Sale": lambda bought: long(
        "Sale,Receipt,Item", lambda n, i, item: [f"{i}.99", n, item], bought
    ),
    "a receipt column that is hardly used": lambda bought: long(
        "Ref,Date,Item name,Receipt No",
        lambda n, i, item: [f"#{n}", day(n), item, "" if n or i else "X"],
        bought,
    ),
    "returns": lambda bought: [
        *long("Bill,Article,Qty Invoiced,Qty on hand", lambda n, i, item: [n, item, 1 + i, 0], bought),
        [0, "tofu", -1, 5],
    ],
    "free samples": lambda bought: long("Order,Item,Free qty", lambda n, i, item: [n, item, 0], bought),
    "comments and a header": lambda bought: [["# Exported in May"], ["Items"], *bought],
    "totals": lambda bought: pivot(bought, "Gesamtergebnis"),
    "totals by another name": lambda bought: pivot(bought, "All"),
}


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("kind", KINDS)
def test_baskets_in_every_guise(kind, size):
    bought = baskets(size)
    data = read(as_csv(KINDS[kind](bought), ",\t"[size > min(SIZES)]))
    assert rows(data) == list(map(sorted, bought))


QUESTIONS = {
    "a header in other words": lambda bought: [["Erste Wahl", "Zweite", "Dritte"], *bought],
    "no header over a long table": lambda bought: long("", lambda n, i, item: [n, item, i + 1], bought)[1:],
    "numbers that start again each day": lambda bought: long(
        "Date,Receipt,Item", lambda n, i, item: [day(n), n % 25, item], bought
    ),
    "a basket column with another name": lambda bought: long(
        "Nota,Item,Weight", lambda n, i, item: [n, item, 2], bought
    ),
    "a quantity with another name": lambda bought: [
        *long("Order,Item,Antal", lambda n, i, item: [n, item, 2], bought),
        [1, "tofu", -2],
    ],
    "line numbers and an unknown header": lambda bought: long(
        "Order,Item,Vara", lambda n, i, item: [n, i + 1, item], bought
    ),
}


@pytest.mark.parametrize("kind", QUESTIONS)
def test_close_readings_are_a_question_whose_first_answer_is_right(kind):
    bought = baskets(60, 3, 3)
    text = as_csv(QUESTIONS[kind](bought))
    with pytest.raises(AmbiguousLayout) as caught:
        load(upload(text))
    choices = pickle.loads(pickle.dumps(caught.value)).choices
    assert rows(read(text, **choices[0][1])) == list(map(sorted, bought))
    assert len(preview(upload(text)).head) == 20


def test_a_sale_per_line_is_a_question_and_its_names_stay_whole():
    sales = [[n, f"c{n % 9}", f"{GOODS[n % 11]}, {['large', 'small'][n % 2]}"] for n in range(40)]
    text = as_csv([["Order ID", "Customer", "Product"], *sales])
    with pytest.raises(AmbiguousLayout) as caught:
        load(upload(text))
    data = read(text, **caught.value.choices[0][1])
    assert (len(data), set(data.items)) == (9, {sale[2] for sale in sales})


def test_a_header_whose_names_are_values_too():
    data = read(
        as_csv([["Ann", "Bo", "winner"], *([n + 2, 9 - n, "Ann" if n > 3 else "Bo"] for n in range(8))])
    )
    assert "winner=Ann" in data.items


def test_ids_that_repeat_do_not_fall_into_ranges():
    data = load(pd.DataFrame({"ward_id": list(range(30)) * 2, "sex": ["f", "m"] * 30}))
    assert "ward_id=7" in data.items


def test_tables_that_were_joined_repeat_their_header():
    part = "age,town,pet / 31,Leeds,cat / 45,York,dog / 31,York,cat"
    assert rows(read(f"{part} / {part}")) == rows(read(part)) * 2


def test_a_table_with_no_header_is_a_question():
    text = as_csv([f"{n}.5", n % 3, "ab"[n % 2]] for n in range(20))
    with pytest.raises(AmbiguousLayout, match="no header") as caught:
        load(upload(text))
    assert rows(read(text, **caught.value.choices[0][1]))[0] == [
        "column 1=0.5 to 4.5",
        "column 2=0",
        "column 3=a",
    ]


def test_the_shared_cases(shared):
    cases = json.loads((shared / "expected/cases.json").read_text())
    for case in (case for case in cases if case["call"] == "load"):
        path = shared / "data/cases" / case["file"]
        if case.get("refused"):
            with pytest.raises(MinerError, match=r"no data|Genes page"):
                load(path)
            continue
        data = load(path)
        assert sorted(rows(data)) == case["rows"], case["file"]
        assert load(path, **json.loads(json.dumps(data.reading))).reading == data.reading


def test_every_keyword_is_an_option_and_a_part_of_the_reading():
    names = {option.name for option in OPTIONS}
    assert names == set(inspect.signature(load).parameters) - {"source"}
    assert names - {"values", "names"} == {field.name for field in fields(Reading)}


@pytest.mark.parametrize("mark", [";", "|", ", "])
def test_a_table_splits_lists_but_not_names_or_sentences(mark):
    bought, towns = baskets(40), ["Leeds, UK", "Lyon, FR", "York, UK", "Leeds"]
    lines = [[towns[n % 4], mark.join(b), f"Fine, thanks, says no. {n}"] for n, b in enumerate(bought)]
    data = read(as_csv([["town", "likes", "remark"], *lines]))
    assert rows(data) == [
        sorted([f"town={towns[n % 4]}", *(f"likes={i}" for i in b)]) for n, b in enumerate(bought)
    ]
    assert "remark" in data.row_table


def test_unique_text_gives_items_only_on_request():
    text = as_csv([["id", "mail", "plan"], *([n, f"u{n}@x.org", "ab"[n % 2]] for n in range(20))])
    assert (len(read(text).items), len(read(text, details=[]).items)) == (2, 22)
    assert len(read(text, ignore="plan", details=[]).items) == 20


@pytest.mark.parametrize(
    ("text", "merged"),
    [
        ("Tea,jam / tea,JAM / tea,jam", ("jam", "tea")),
        ("order,item / 1,TEA / 1,Tea / 2,Tea", ("Tea",)),
        ("Tea,tea,jam / 1,0,1 / 0,1,1 / 0,1,0", ("jam", "tea")),
        ("id,side,n / 1,North,a / 2,north,A / 3,north,a", ("n=A", "n=a", "side=north")),
    ],
)
def test_letter_cases_merge_under_the_commonest(text, merged):
    assert read(text).items == merged and noted(read(text), "only in capitals")
    assert len(read(text, keep_case=True).items) > len(merged)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("GO:0005737,Wall / GO:0005737,wall", 3),
        ("@ITEM=1=Tea / @ITEM=2=tea / 1 2 / 1", 2),
        ("@relation r / @attribute a {Tea,tea} / @data / Tea / tea", 2),
        ("id,locus,sex / 1,AA,m / 2,Aa,m / 3,aa,m", 4),
    ],
)
def test_letter_cases_that_mean_something_stay(text, count):
    assert len(read(text).items) == count


def test_only_gene_data_has_genes():
    assert read("age_65_over,age_18_under / 1,0 / 0,1 / 0,0").genes is None
    assert read("age_65_over,age_65_under / 1,0 / 0,1").genes is None
    assert read("heat_over,x / heat_under,x / x / x", layout="baskets").row_noun == "genes"


@pytest.mark.parametrize(("encoding", "item"), [("cp1251", "молоко"), ("cp932", "パン"), ("cp1250", "řepa")])
def test_another_encoding_is_never_silent_and_can_be_named(encoding, item):
    text = f"{item},tea\n{item}\n".encode(encoding)
    assert noted(read(text), "read as Windows-1252")
    assert set(read(text, encoding=encoding).items) == {item, "tea"}
    with pytest.raises(MinerError, match="not text in utf-8"):
        load(upload(text), encoding="UTF8")


@pytest.mark.parametrize("title", ["Plants", "Plants of 2024\t\t / \t\t", "# exported / Plants / "])
def test_a_title_above_an_orange_header(title):
    table = "leaf\tsize\tkind / d\td\td / \t\tclass / oval\t1\toak / long\t2\telm"
    data = read(f"{title} / {table}", "plants.tab")
    assert (rows(data), data.class_name) == ([["leaf=oval", "size=1"], ["leaf=long", "size=2"]], "kind")
    assert noted(data, "what stands above the table")


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("groups", [["Details", "", "Values"], ["", "Fresh", "", "Dry"], ["Dairy", "Bakery"]])
def test_group_names_above_baskets_are_a_question(groups, size):
    bought = baskets(size)
    with pytest.raises(AmbiguousLayout, match="unlike the others") as question:
        read(as_csv([groups, *bought]))
    as_header, *_, as_basket = (keywords for _, keywords in question.value.choices)
    assert rows(read(as_csv([groups, *bought]), **as_header)) == list(map(sorted, bought))
    assert len(read(as_csv([groups, *bought]), **as_basket)) == size + 1


FEET = {
    "no label": lambda sums: [["", *sums]],
    "two totals": lambda sums: [["Subtotal", *sums], ["Total", *sums]],
    "two without labels": lambda sums: [["", *sums], ["", *sums]],
    "a total and shares": lambda sums: [["All", *sums], ["Share", *(f"{n}%" for n in sums)]],
    "a mean and a total": lambda sums: [["Mean", *(n / 30 for n in sums)], ["Total", *sums]],
    "a total and a remark": lambda sums: [["Total", *sums], [], ["Source: till 3"]],
}


@pytest.mark.parametrize(("yes", "no"), [(1, 0), ("x", "")])
@pytest.mark.parametrize("foot", FEET)
def test_the_foot_of_a_onehot_file(foot, yes, no):
    bought = baskets(30)
    body = [[f"R{n}", *(yes if item in basket else no for item in GOODS)] for n, basket in enumerate(bought)]
    sums = [sum(item in basket for basket in bought) for item in GOODS]
    data = read(as_csv([["id", *GOODS], *body, *FEET[foot](sums)]))
    assert rows(data) == list(map(sorted, bought)) and noted(data, "of totals")


@pytest.mark.parametrize(
    "foot", [[["", "", 465]], [["", "Total", 465], ["", "Tax", 9]], [[], ["Exported on Monday"]]]
)
def test_the_foot_of_a_table(foot):
    table = [["town", "size", "spend"], *([GOODS[n % 3], f"{n % 2} kids", n] for n in range(1, 31))]
    assert rows(read(as_csv([*table, *foot]))) == rows(read(as_csv(table)))
    assert len(read(as_csv([*table, *foot]), totals=False)) > 30


def test_a_last_line_that_equals_the_sums_by_chance_is_data():
    assert len(read("tea,jam,oat / 1,0,0 / 0,1,0" + " / 0,0,0" * 12 + " / 1,1,0")) == 15
    assert len(read(as_csv([["town", "kind", "n"], *[["York", "a", 1]] * 12, ["", "", 11]]))) == 13


def test_a_qualtrics_export_has_three_header_lines():
    codes = ["Progress", "Duration", "Q1"]
    questions = [
        ["Progress", "Duration (in seconds)", "Do you like it?"],
        [f'{{"ImportId":"{c}"}}' for c in codes],
    ]
    answers = [[100 - n % 2, 30 + n, ["Agree", "Disagree"][n % 2]] for n in range(20)]
    data = read(as_csv([codes, *questions, *answers]))
    assert rows(data) == rows(read(as_csv([codes, *answers]))) and noted(data, "under the header")


def test_a_surveymonkey_export_has_two_header_lines():
    bought = baskets(30)
    header = [["Respondent ID", "What do you buy?", *[""] * (len(GOODS) - 1)], ["", *GOODS]]
    answers = [[1100 + 7 * n, *(g if g in basket else "" for g in GOODS)] for n, basket in enumerate(bought)]
    data = read(as_csv([*header, *answers]))
    assert rows(data) == list(map(sorted, bought))


def test_an_order_id_may_carry_the_name_of_the_shop():
    lines = long("amazon-order-id,product-name,sku", lambda n, i, item: [f"026-{n}-1", item, i], baskets(12))
    assert rows(read(as_csv(lines))) == list(map(sorted, baskets(12)))


def test_the_place_and_the_marks_of_a_table_can_be_given():
    text = "a:b:c / order:item:price / x:y:z / 1:tea:1,250 / 1:jam:2 / 2:oat:3"
    given = {"separator": ":", "header_row": 2, "first_row": 4}
    assert read(text, **given).values["price"] == {"tea": 1250, "jam": 2, "oat": 3}
    assert read(text, **given, decimal=",", totals=True).values["price"] == {"tea": 1.25, "jam": 2}
    assert rows(read("order,item / 1,tea / ,jam / 2,tea", fill_down=False)) == [["tea"], ["tea"]]
    assert rows(read("a b,c / b,c d", split="space")) == [["a", "b", "c"], ["b", "c", "d"]]


def test_leading_columns_describe_the_baskets():
    data = read("Receipt,Date,Items / 7,2024-03-01,tea,jam / 9,2024-03-02,tea / 4,2024-03-02,oat,tea,jam")
    assert (data.row_names, data.row_table["Date"].dt.day.tolist()) == (["7", "9", "4"], [1, 2, 2])


def test_a_csv_file_pasted_into_one_column():
    assert rows(load(workbook(Sales=[["order;item"], ["1;tea"], ["1;jam"], ["2;tea"]]))) == [
        ["jam", "tea"],
        ["tea"],
    ]


def test_a_workbook_is_read_as_it_shows():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["old", "stuff"])
    book.active.sheet_state = "veryHidden"
    sheet = book.create_sheet("Sales")
    for row in (["Sales in May"], [], ["order", "item", "shop"], [1, "tea", "N"], [None, "jam"], [2, "tea"]):
        sheet.append(row)
    for cells in ("A1:C1", "A4:A5", "C4:C6"):
        sheet.merge_cells(cells)
    book.active = 1
    book.save(stream)
    data = read(stream.getvalue(), class_column="shop")
    assert (rows(data), list(data.classes)) == ([["jam", "tea"], ["tea"]], ["N", "N"])


def test_what_other_tools_declare():
    assert rows(read('@ITEM=1=nuts, "salted / @ITEM=2=tea / 1 2 / 2', "a.txt")) == [
        ['nuts, "salted', "tea"],
        ["tea"],
    ]
    data = read("tea=2, jam=0, oat | good / tea | bad", "a.basket")
    assert (rows(data), list(data.classes)) == ([["oat", "tea"], ["tea"]], ["good", "bad"])
    data = read(
        "who\tlegs\tkind / string\td\tcat bird / meta\t\tclass / a\t4\tcat / b\t0\tbird / a\t2\tbird", "a.tab"
    )
    assert (data.items, list(data.classes)) == (("legs=0", "legs=2", "legs=4"), ["cat", "bird", "bird"])
    top = "@relation r / @attribute a {'it\\'s','x\\ty'} / @data / "
    assert read(top + "'it\\'s', {1} / {0 'x\\ty'}, {1.0}").items == ("a=it's", "a=x y")
    with pytest.raises(MinerError, match="line 4 has the weight 5"):
        load(upload(top + "'it\\'s', {5}"))


def test_parquet_of_every_type():
    columns = {
        "dose": pa.array([0.1, 0.2], pa.float32()),
        "due": pa.array(np.array(["12000-01-01", "2024-01-01"], "datetime64[D]")),
        "address": [{"town": "Leeds"}, {"town": "York"}],
        "visits": [[{"day": 1}], []],
        "tags": [["a", "b, c"], None],
    }
    parquet.write_table(pa.table(columns), stream := io.BytesIO())
    assert rows(read(stream.getvalue(), ignore="due")) == [["dose=0.1", "tags=a", "tags=b, c"], ["dose=0.2"]]
    assert "due=2024-01-01" in read(stream.getvalue()).items


def test_a_tar_file_with_one_file_in_it():
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w:gz") as tar:
        for name, content in (("sales/._a.dat", b"\0"), ("sales/a.dat", b"1 2\n2\n")):
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    assert rows(read(stream.getvalue(), "sales.tar.gz")) == [["1", "2"], ["2"]]


@pytest.mark.parametrize("stray", ["", "NA", "error"])
@pytest.mark.parametrize(("separator", "decimal"), [",.", ";,"])
def test_measurements_read_as_a_frame_of_them_does(separator, decimal, stray):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 3)).round(4), columns=list("abc"))
    lines = frame.to_csv(sep=separator, decimal=decimal, index=False) + separator.join([stray, "1", "2"])
    expected = load(pd.concat([frame, pd.DataFrame({"a": [stray], "b": [1], "c": [2]})], ignore_index=True))
    data = read(lines.encode())
    assert rows(data) == rows(expected)
    assert data.row_table["b"].tolist() == [*frame["b"], 1]


def test_uneven_lines_keep_their_places():
    rng = random.Random(1)
    lines = [[n // 3, GOODS[n % 3], *["x", "y"][: rng.choice([0, 1, 2, 2, 2])]] for n in range(90)]
    text = as_csv([["order", "item", "a", "b"], *lines]).replace(b"\n7,", b"\n\n  \n7,")
    data = read(text)
    assert (data.row_names, rows(data)) == (list(map(str, range(30))), [sorted(GOODS[:3])] * 30)


@pytest.mark.parametrize(
    ("text", "words"), [("a / b / a", "more than one item"), ("a,b / c,d / e,f", "Hardly any")]
)
def test_data_that_can_give_no_rule_says_so(text, words):
    assert noted(read(text), words)
