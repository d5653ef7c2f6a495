"""Layouts, options and errors, on small files."""

import gzip
import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest

from miner.engine.errors import MinerError
from miner.io import AmbiguousLayout, limits, load, preview


def upload(text, name="data.csv"):
    """A file as the dashboard gets it. A / separates lines."""
    stream = io.BytesIO(text if isinstance(text, bytes) else text.replace(" / ", "\n").encode())
    stream.name = name
    return stream


def rows(data):
    return [sorted(row) for row in data.transactions()]


def read(text, name="data.csv", **options):
    source = upload(text, name)
    data = load(source, **options)
    again = load(source, **data.reading)
    assert (rows(again), again.row_names, again.reading) == (rows(data), data.row_names, data.reading)
    return data


def noted(data, words):
    return any(words in note for note in data.notes)


def workbook(**sheets):
    book, stream = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    book.save(stream)
    return upload(stream.getvalue(), "data.xlsx")


def test_real_files_read_as_listed(shared):
    for entry in json.loads((shared / "expected/files.json").read_text()):
        options = dict(entry["load"])
        path = shared / "data" / options.pop("path")
        data = load(path, **options)
        assert (len(data), len(data.items), data.counts.sum()) == (
            entry["rows"],
            entry["items"],
            entry["pairs"],
        )
        if "commonest" in entry:
            assert [data.items[data.counts.argmax()], data.counts.max()] == entry["commonest"]
        assert preview(path, **options).reading.layout == data.reading["layout"]


def test_the_data_of_every_skyline_case_has_its_patterns(shared):
    loaded = {}
    for file in (shared / "expected/skyline").glob("*.json"):
        case = json.loads(file.read_text())
        options = {key: value for key, value in case["load"].items() if key != "without"}
        if (key := str(options)) not in loaded:
            values = shared / "data" / options.pop("values") if "values" in options else None
            loaded[key] = load(shared / "data" / options.pop("path"), values=values, **options)
            assert values is None or set(loaded[key].values["val0"]) == set(loaded[key].items)
        count, items = case["patterns"][-1]
        assert loaded[key].cover(items).count() == count, file.name


def test_eisen_has_groups_and_words(shared):
    data = load(shared / "data/benchmarks/eisen.dat")
    assert data.row_noun == "genes"
    sizes = {
        "publication": 7623,
        "phenotype": 1776,
        "expression": 158,
        "regulator": 109,
        "pathway": 97,
        "GO": 76,
    }
    assert pd.Series(data.groups).value_counts().to_dict() == sizes
    assert len(data.labels) == 76
    assert data.label("GO:0005737") == "cytoplasm"


def test_a_placeholder_is_kept_with_a_note(shared):
    data = load(shared / "data/files/BreadBasket_DMS.csv")
    assert "NONE" in data.items and noted(data, "'NONE'")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("tea,jam,oat / tea,, / jam,,", [["jam", "oat", "tea"], ["tea"], ["jam"]]),
        ("tea,jam,jam / tea,jam,jam / tea", [["jam", "tea"], ["jam", "tea"], ["tea"]]),
        ("a / b / c", [["a"], ["b"], ["c"]]),
        ('"nuts, salted",tea / tea,jam', [["nuts, salted", "tea"], ["jam", "tea"]]),
        ("007,7 / 7", [["007", "7"], ["7"]]),
        ("nan,NA / NA,null", [["NA", "nan"], ["NA", "null"]]),
        ("<b>x</b>,![a](b),=1+1 / =1+1", [["![a](b)", "<b>x</b>", "=1+1"], ["=1+1"]]),
        ("tea,£5 / tea", [["tea", "£5"], ["tea"]]),
        ('#2 pencil,12" pizza / @home,#2 pencil', [["#2 pencil", '12" pizza'], ["#2 pencil", "@home"]]),
        ("nuts, salted;tea / tea;jam", [["nuts, salted", "tea"], ["jam", "tea"]]),
        ("tea,jam / oat,egg / ham,rye", [["jam", "tea"], ["egg", "oat"], ["ham", "rye"]]),
        (
            "fig,kale / tea,jam / jam,oat / oat,tea",
            [["fig", "kale"], ["jam", "tea"], ["jam", "oat"], ["oat", "tea"]],
        ),
        ("Item 1,Item 2 / tea,jam / tea,", [["jam", "tea"], ["tea"]]),
        ("Item(s),Item 1,Item 2 / 2,tea,jam / 1,tea,", [["jam", "tea"], ["tea"]]),
        ("0,1 / tea,jam / tea,", [["jam", "tea"], ["tea"]]),
        ("id,items / 1,tea,jam / 2,tea", [["jam", "tea"], ["tea"]]),
        ("T1,tea,jam / T2,tea / T3,oat", [["jam", "tea"], ["tea"], ["oat"]]),
        ("item1,item2 / item2,item3 / item1", [["item1", "item2"], ["item2", "item3"], ["item1"]]),
        ("1,2,3 / 2,3 / 3,4", [["1", "2", "3"], ["2", "3"], ["3", "4"]]),
        ("0,1 / 1 / 0,1", [["0", "1"], ["1"], ["0", "1"]]),
        ("x,y / y,x / z,x", [["x", "y"], ["x", "y"], ["x", "z"]]),
    ],
)
def test_baskets(text, expected):
    data = read(text)
    assert (data.reading["layout"], data.row_noun, rows(data)) == ("baskets", "baskets", expected)


def test_repeated_pairs_are_baskets_not_a_table():
    data = read(" / ".join(f"a{i},b{i}" for i in [*range(50), *range(50)]))
    assert (len(data), len(data.items)) == (100, 100)


def test_fimi_comments_names_class_and_values(tmp_path):
    (tmp_path / "a.dat").write_text("# one, two\n% three\n1 3 4 \n\n2 4\n1\n")
    (tmp_path / "a.names").write_text("good\nbad\ntea\noat milk\n")
    data = load(tmp_path / "a.dat", class_column=0, values=upload("item,price / 3,1.5 / oat milk,2"))
    assert rows(data) == [["oat milk", "tea"], ["oat milk"]]
    assert list(data.classes) == ["good", "bad"]
    assert data.values == {"price": {"tea": 1.5, "oat milk": 2}}
    assert list(load(tmp_path / "a.dat", class_column="-1").classes) == ["oat milk", "oat milk"]
    with pytest.raises(MinerError, match=r"'3'.*1 to 2"):
        load(tmp_path / "a.dat", names=upload("a / b"))


def test_spmf_and_orange():
    assert rows(read("@CONVERTED / @ITEM=1=oat milk / 1 2 / 1", "a.txt")) == [["2", "oat milk"], ["oat milk"]]
    with pytest.raises(MinerError, match="sequences"):
        load(upload("1 2 -1 3 -1 -2 / 2 -1 -2", "a.txt"))
    assert rows(read("tea=2, jam / tea", "a.basket")) == [["jam", "tea"], ["tea"]]


@pytest.mark.parametrize(
    "values",
    [
        {"value": {7: 1.5, "tea": 2}},
        pd.DataFrame({"item": ["7", "tea"], "value": [1.5, 2]}),
        upload("7;1,5 / tea;2"),
        upload("value,item,remark / 1.5,7,new / 1,tea, / 3,tea,"),
    ],
)
def test_values(values):
    assert load(upload("7,tea / tea"), values=values).values == {"value": {"7": 1.5, "tea": 2}}


ORDERS = (
    "Order ID,Product,Qty,Unit Price,Category,Shop / 9,tea,1,0.1,drinks,N / 9,jam,2,3,spreads,N / "
    "4,tea,1,0.2,drinks,S / 4,tea,0,9,drinks,S / 5,jam,-1,3,spreads,S / 4,,1,1,,S"
)


def test_long_with_quantity_price_category_and_class():
    data = read(ORDERS, class_column="shop")
    assert (data.row_names, rows(data)) == (["9", "4"], [["jam", "tea"], ["tea"]])
    assert data.values == {"Unit Price": {"tea": 0.15, "jam": 3}}
    assert data.groups == {"tea": "drinks", "jam": "spreads"}
    assert (data.class_name, list(data.classes)) == ("Shop", ["N", "S"])
    assert noted(data, "1 return")


def test_guessed_columns_can_be_turned_down():
    data = read(ORDERS, quantity=False, price=False, ignore=["Category"])
    assert (len(data), data.values, data.groups) == (3, {}, {})


@pytest.mark.parametrize(
    "text",
    [
        "1,tea / 1,jam / 2,tea",
        "user,item / u,tea / u,jam / v,tea",
        "order_id,thing / 1,tea / 1,jam / 2,tea",
        "order,item / 1,tea / ,jam / 2,tea",
        'TID,Items / 1,"tea, jam" / 2,tea',
        "TID,Items / 1,\"['tea', 'jam']\" / 2,['tea']",
        "order,item / 1,tea / 1,jam / order,item / 2,tea",
        'order,item,remark / 1,tea,"two\nlines" / 1,jam / 2,tea,',
        "Bestellnummer;Artikel;Menge / 1;tea;0,5 / 1;jam;1 / 2;tea;1 / 2;jam;1-",
    ],
)
def test_other_long_tables(text):
    data = read(text)
    assert (data.reading["layout"], rows(data)) == ("long", [["jam", "tea"], ["tea"]])


@pytest.mark.parametrize(
    ("text", "first_size"),
    [
        ("Member_number,Date,itemDescription / 1,mon,tea / 1,mon,jam / 1,tue,tea / 2,mon,tea", 3),
        ("kvitto,vara / 1,tea / 1,jam / 2,tea / 2,oat / 3,jam / 3,oat", 3),
        ("tea,jam,oat,shop / 2,0,0,N / 0,3,1,S / 1,0,2,N / 0,2,0,N", 4),
    ],
)
def test_an_unclear_table_names_its_readings(text, first_size):
    with pytest.raises(AmbiguousLayout) as caught:
        load(upload(text))
    readings = [read(text, **options) for _, options in caught.value.choices]
    assert len(readings[0]) == first_size
    assert readings[-1].reading["layout"] == "table"
    assert preview(upload(text)).columns == text.split(" / ")[0].split(",")


@pytest.mark.parametrize(
    "text",
    [
        "tea,jam / 1,1 / 0,0 / 1,0",
        "tea,jam / 3,1 / 0,-1 / 1,0",
        "tea,jam / Yes,YES / no,No / yes,no",
        "tea,jam / True,True / False,False / True,False",
        "tea,jam / x,X / , / x,",
        ",tea,jam / 0,1.0,1.0 / 1,0.0,0.0 / 2,1.0,0.0",
        "who,tea,jam / ann,x,x / bob,, / cy,x,",
        "Transaction,tea,jam / 7,2,1 / 8,0,0 / 12,1,0",
    ],
)
def test_onehot(text):
    data = read(text)
    assert (data.reading["layout"], rows(data)) == ("onehot", [["jam", "tea"], [], ["tea"]])
    assert noted(data, "1 return") == ("-1" in text)


def test_table():
    data = read(
        "id,colour,member,bruises,tea,region,fate / "
        "a,red,yes,t,t,NA,won / b,?,no,f,,EU,lost / c,red,yes,t,t,,",
        class_column="fate",
    )
    assert rows(data) == [
        ["bruises=t", "colour=red", "member=yes", "region=NA", "tea"],
        ["bruises=f", "member=no", "region=EU"],
        ["bruises=t", "colour=red", "member=yes", "tea"],
    ]
    assert (data.row_names, data.groups["colour=red"]) == (["a", "b", "c"], "colour")
    assert list(data.classes.codes) == [1, 0, -1]


def test_a_table_with_numbered_columns_or_no_header():
    assert rows(read("x1,x2 / a,a / b,b / a,a"))[0] == ["x1=a", "x2=a"]
    assert rows(read("a,u / b,u / a,v", layout="table"))[0] == ["column 1=a", "column 2=u"]
    assert rows(read("1,10 / 1,11 / 2,10", layout="long")) == [["10", "11"], ["10"]]
    assert preview(upload("1,10 / 1,11 / 2,10")).columns == ["column 1", "column 2"]


def test_a_frame_whose_header_is_a_basket():
    with pytest.raises(MinerError, match="header=None"):
        load(pd.read_csv(upload("tea,jam / jam,tea / oat,tea / oat,")))


def test_a_cover_sheet_is_passed_over():
    data = load(workbook(About=[["Exported in May"]], Empty=[], Sales=[["tea", "jam"], ["tea"]]))
    assert (data.reading["sheet"], len(data)) == ("Sales", 2)


def test_numbers_fall_into_ranges():
    frame = pd.DataFrame(
        {"age": range(99, 19, -1), "debt": [0] * 68 + list(range(1, 13)), "kids": [1, 2] * 40}
    )
    data = load(frame.assign(sex=["f", "m"] * 40), ranges=2)
    assert dict(zip(data.items, data.counts, strict=True)) == {
        "age=20 to 59": 40,
        "age=60 to 99": 40,
        "debt=0": 68,
        "debt=1 to 12": 12,
        **dict.fromkeys(["kids=1", "kids=2", "sex=f", "sex=m"], 40),
    }


def test_arff_dense_and_sparse():
    top = "% c / @RELATION r / @attribute 'a b' {no, yes} / @attribute c {red,'dark, blue'} % d / @data / "
    expected = [["a b=yes", "c=dark, blue"], ["a b=no", "c=red"], ["a b=yes"]]
    assert rows(read(top + "yes, 'dark, blue' / no,red / yes,?", "a.arff")) == expected
    assert rows(read(top + "{0 yes, 1 'dark, blue'} / {} / {0 yes,1 ?}", "a.arff")) == expected


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"order": [1.0, 1.0, 2.0], "item": pd.Categorical(["7", "8", "7"])}),
        pd.DataFrame({7: [True, True], 8: [True, False]}, index=["a", "b"]),
        pd.DataFrame({7: [1, 1], 8: [1, 0]}).astype(pd.SparseDtype(int, 0)),
        pd.DataFrame({"basket": [[7, 8], [7]]}),
        pd.DataFrame([["7", "8"], ["7", None]]),
    ],
)
def test_frames(frame):
    assert rows(load(frame)) == [["7", "8"], ["7"]]


def test_sheets():
    book = workbook(First=[["order", "item"], [1, 101], [1, "007"]], Second=[["tea", "jam"], ["tea"]])
    assert rows(load(book)) == [["007", "101"]]
    assert rows(load(book, sheet="second")) == [["jam", "tea"], ["tea"]]
    assert (preview(book).sheets, preview(book).columns) == (["First", "Second"], ["order", "item"])
    with pytest.raises(MinerError, match="'First', 'Second'"):
        load(book, sheet="Third")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_preview_reads_only_the_top(encoding):
    packed = gzip.compress(("order,item\n" + "1,crème\n" * 1_000_000).encode(encoding), 1)
    head = preview(upload(packed[:-20], "cut.csv.gz")).head
    assert head.to_dict("list") == {"order": ["1"] * 20, "item": ["crème"] * 20}


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("", {}, "is empty"),
        (" / ,, / ", {}, "is empty"),
        ("# only a comment", {}, "No item"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}, "is a picture"),
        (bytes(range(256)), {}, "not text, a workbook"),
        (b"PK\x03\x04 broken", {}, "unzipped"),
        (gzip.compress(b"tea,jam\n" * 99, mtime=0)[:-9], {}, "unzipped"),
        (b"\xd0\xcf\x11\xe0 broken", {}, "workbook"),
        (b"PAR1 broken PAR1", {}, "Parquet"),
        ('[{"a": 1}]', {}, "JSON"),
        ("@relation r / @attribute a {x} / @data / x,x", {}, "line 4"),
        (b"tea,\x81\xff", {"encoding": "cp1252"}, "not text in cp1252"),
        ("order,item", {}, "no data"),
        ('tea,jam / "oat,tea / tea,jam', {}, "line 2.*never closed"),
        ('order,item / 1,"tea / 2,jam / 3,"oat" / 4,jam', {}, "line 2.*never closed"),
        ("order,item / 1,tea /  / 1,nuts, salted", {}, "line 4 has more cells"),
        ("order,item,qty / 1,tea,1 / 1,jam,two", {}, "line 3: 'two'"),
        ("order,item,qty / 1,tea,0", {}, "quantity of zero"),
        ("order,item / 1,tea", {"item": "thing"}, "no column 'thing'"),
        ("order,item / 1,tea", {"item": "item", "basket": "item"}, "both"),
        (ORDERS, {"class_column": "Category"}, "basket '9' has more than one"),
        ("tea,jam / 1,0 / 0,maybe", {"layout": "onehot"}, "line 3: 'maybe'"),
        ("tea,jam / 1,0", {"ignore": ["tea", "jam"]}, "No column"),
        ("tea,jam / tea", {"layout": "wide"}, "no layout 'wide'"),
        ("tea,jam / tea", {"class_column": 2, "layout": "baskets"}, "0 for the first"),
        ("tea,jam / tea", {"ranges": 1}, "ranges"),
        ("tea,jam / tea", {"values": {"price": {"oat": 1}}}, "'oat'.*'jam'"),
        ("tea,jam / tea", {"values": {"tea": 1}}, "named columns"),
    ],
)
def test_bad_input_names_its_cause(text, options, words):
    with pytest.raises(MinerError, match=words):
        load(upload(text), **options)


def test_what_is_no_file(tmp_path):
    for source, words in [(tmp_path / "no.csv", "no file"), (tmp_path, "cannot be read"), ([["a"]], "list")]:
        with pytest.raises(MinerError, match=words):
            load(source)


@pytest.mark.parametrize(
    "limit", ["MOST_ROWS", "MOST_ITEMS", "MOST_PAIRS", "MOST_CELLS", "MOST_UPLOAD_MB", "MOST_LINE_MB"]
)
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 0)
    with pytest.raises(MinerError, match="too large"):
        load(upload("tea,jam / tea"))


def test_files_that_unzip_past_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MOST_UNZIPPED_MB", 1)
    text = b"tea,jam\n" * 200_000
    book = workbook(First=[["tea"]])
    with zipfile.ZipFile(book, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/media/large", text)
    for source in (upload(gzip.compress(text)), book):
        with pytest.raises(MinerError, match="1 MB after unzipping"):
            load(source)


def test_a_cell_in_the_far_corner_of_a_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["ZZ200000"] = "tea", "jam"
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(MinerError, match="cells"):
        load(tmp_path / "far.xlsx")
