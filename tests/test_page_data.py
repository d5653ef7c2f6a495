"""The Data page in Chromium: every guess can be corrected, and an error costs nothing."""

import re

import openpyxl
from playwright.sync_api import expect

# Each header misleads: the roles belong to the columns whose names say nothing.
MISLEADING = "Order,Product,Qty,Price,Category,visit,thing,taken,cost,shelf,shop\n" + "".join(
    f"{line // 4},p{line % 4},1,9,c,v{line // 2},{['tea', 'jam', 'oat'][line % 3]},{int(line != 23)},"
    f"{1 + line % 3},{['wet', 'dry', 'dry'][line % 3]},{'NS'[line // 12]}\n"
    for line in range(24)
)


def written(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def clear(tab, label):
    menu = tab.main.locator("[class*=st-key-reading]").filter(has=tab.page.get_by_text(label, exact=True))
    menu.get_by_role("button", name=re.compile("^Clear")).click()
    menu.get_by_role("combobox").blur()
    return tab.settle()


def scrolled(tab):
    """To the folded controls. A menu closes if the page scrolls while it is open."""
    tab.main.get_by_text("Decimal mark").evaluate("label => label.scrollIntoView({block: 'center'})")
    return tab.settle()


def first_rows(tab):
    return tab.lines("first-rows")


def test_a_wrong_guess_of_each_role_in_an_order_table(tab, tmp_path):
    tab.open("data").upload("data", written(tmp_path, "orders.csv", MISLEADING)).shows(
        "6 baskets and 4 items"
    )
    tab.choose("Item", "thing").shows("6 baskets and 3 items")
    clear(tab, "Basket").shows("not clear which column is the basket")
    tab.choose("Basket", "visit").shows("12 baskets and 3 items")
    tab.choose("Quantity", "taken").shows("Left out 1 line with a quantity of zero")
    tab.choose("Price", "cost").shows("'cost' gives each item's value")
    tab.choose("Category", "shelf").shows("'shelf' gives each item's group")
    tab.choose("Class", "shop")
    expect(first_rows(tab).first).to_have_text("v0Njam + tea")
    tab.choose("Ignored columns", "cost")  # which takes it from the price
    expect(tab.main).not_to_contain_text("'cost' gives")
    tab.page.reload()
    tab.settle().shows("the basket is 'visit', and the item is 'thing'")
    tab.press("Forget my corrections").shows("6 baskets and 4 items")


def test_a_wrong_guess_of_each_role_in_a_table(tab, tmp_path):
    lines = (f"{n},k{n},{10 + n},{n % 2},{'a+b' if n % 2 else 'a'},{'NS'[n // 6]}\n" for n in range(12))
    tab.open("data").upload(
        "data", written(tmp_path, "people.csv", "id,key,ward,sex,tags,side\n" + "".join(lines))
    )
    expect(first_rows(tab).first).to_have_text("0side=N + tags=a + ward=10 to 12")
    clear(tab, "Numbers in ranges")
    clear(tab, "Flags")
    expect(first_rows(tab).first).to_have_text("0sex=0 + side=N + tags=a + ward=10")
    tab.choose("Row name", "key").choose("Details", "ward").choose("Lists", "tags")
    scrolled(tab.press("Encoding, separator, header and more")).choose("Mark inside a cell", "+")
    expect(first_rows(tab).nth(1)).to_have_text("1 / k1sex=1 + side=N + tags=a + tags=b")
    tab.choose("Layout", "One basket a line").shows("Read as one basket a line")


def test_the_format_can_be_corrected(tab, tmp_path):
    text = "чай:сыр\nЧай:хлеб\nчай:сыр:хлеб\n"  # noqa: RUF001
    tab.open("data").upload("data", written(tmp_path, "shop.csv", text, "cp1251"))
    tab.shows("has more than one item").shows("the data in use is unchanged")
    scrolled(tab).choose("Separator", ":").shows("read as Windows-1252")
    scrolled(tab).choose("Encoding", "Cyrillic").shows("3 baskets and 3 items").shows("'чай / Чай'")
    tab.press("Keep letter cases apart").shows("3 baskets and 4 items")
    scrolled(tab).choose("Separator", "--").shows("must be one plain character").press("Cancel")
    tab.type("Header line", 1).shows("2 baskets and 4 items")


def test_an_error_takes_away_neither_the_controls_nor_the_last_file(tab, tmp_path):
    book = openpyxl.Workbook()
    for row in (["order", "item", "note"], [1, "tea", "a"], [1, "jam", "b"], [2, "tea", "a"]):
        book.active.append(row)
    book.create_sheet("Blank")
    book.save(tmp_path / "book.xlsx")
    tab.open("data").upload("data", tmp_path / "book.xlsx").choose("Item", "note").shows("the item is 'note'")
    tab.choose("Sheet", "Blank").shows("The sheet 'Blank' is empty")
    expect(tab.page.get_by_role("combobox", name=re.compile("Sheet$"))).to_be_visible()
    (tmp_path / "cat.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    tab.upload("data", tmp_path / "cat.png").shows("cat.png is a picture")
    tab.upload("data", written(tmp_path, "go.gaf", "!gaf-version: 2.2\nDB\tg\n")).shows(
        "Go to the Genes page"
    )
    tab.press("Cancel").shows("the item is 'note'")


def test_files_come_one_after_another_and_doubts_are_asked(tab, tmp_path):
    tab.open("data").upload("data", written(tmp_path, "a.dat", "1 2\n1 2 3\n"))
    tab.upload("data", written(tmp_path, "a.names", "tea\njam\noat\n"))
    expect(first_rows(tab).first).to_contain_text("jam + tea")
    tab.upload("data", written(tmp_path, "b.dat", "1 3\n1 2 3\n"))
    expect(first_rows(tab).first).to_contain_text("1 + 3")

    sales = "member,date,item\n1,mon,tea\n1,mon,jam\n1,tue,tea\n2,mon,tea\n"
    tab.upload("data", written(tmp_path, "sales.csv", sales)).press("Read it this way").shows("3 baskets")
    tab.upload("data", written(tmp_path, "lone.csv", "a\nb\nc\n")).shows("has more than one item")
    expect(tab.sidebar).to_contain_text("3 baskets, 2 items")
    expect(tab.press("Use it anyway").sidebar).to_contain_text("3 baskets, 3 items")
