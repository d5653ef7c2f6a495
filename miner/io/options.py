"""The keywords of `miner.load`. Where the default is None, the reader works the value out."""

from miner.engine.options import Option

LAYOUTS = {
    "baskets": "One basket a line",
    "long": "One line per item",
    "onehot": "A column per item",
    "table": "A column per attribute",
}

ENCODING = Option(
    "encoding", "text", "Encoding", "How a file stores letters, such as utf-8, cp1251 or cp932."
)

OPTIONS = (
    Option("layout", "text", "Layout", "How the file holds its rows and items.", choices=LAYOUTS),
    Option(
        "basket",
        "columns",
        "Basket",
        "The columns that say which basket a line belongs to, or that name each row.",
    ),
    Option("item", "column", "Item", "The column that names the item, with one line per basket and item."),
    Option("quantity", "column", "Quantity", "A line with zero or less in this column is no purchase."),
    Option(
        "class_column",
        "column",
        "Class",
        "The column whose values you want to tell apart. For baskets, 0 or -1 is the first or last item.",
    ),
    Option(
        "values",
        "file",
        "Item values",
        "A table with the item in its first column, and prices or categories in the others.",
    ),
    Option("sheet", "text", "Sheet", "The sheet of a workbook."),
    Option("names", "file", "Item names", "A file whose line n names item n, such as NAME.names."),
    Option("price", "column", "Price", "The column that gives each item a value: its median."),
    Option("category", "column", "Category", "The column that puts the items in groups."),
    Option("ignore", "columns", "Ignored columns", "Columns to leave out."),
    Option(
        "details",
        "columns",
        "Details",
        "Columns that describe a row but give no items, such as a date or an address.",
    ),
    Option("flags", "columns", "Flags", "A table's columns that give just their name, where they are set."),
    Option("lists", "columns", "Lists", "A table's columns that list several values in a cell."),
    Option("ranged", "columns", "Numbers in ranges", "A table's columns whose numbers fall into ranges."),
    Option(
        "ranges",
        "whole",
        "Number of ranges",
        "How many ranges of like size a column's numbers fall into.",
        default=4,
        least=2,
        most=1000,
    ),
    Option("split", "text", "Mark inside a cell", "The mark between the items of one cell; empty for none."),
    Option("separator", "text", "Separator", "The character between cells, or the word tab or space."),
    ENCODING,
    Option("decimal", "text", "Decimal mark", "What 1,250 means.", choices={".": "Point", ",": "Comma"}),
    Option(
        "header_row",
        "whole",
        "Header line",
        "The line that names the columns, counted from 1; 0 for none.",
        least=0,
    ),
    Option("first_row", "whole", "First line of data", "Where the data starts, counted from 1.", least=1),
    Option("totals", "flag", "Last line is a total", "Leave out the totals or remarks at the table's foot."),
    Option("fill_down", "flag", "Fill baskets down", "A line that names no basket belongs to the one above."),
    Option(
        "keep_case",
        "flag",
        "Keep letter cases apart",
        "Take Tea and tea for two items.",
        default=False,
    ),
    Option("dayfirst", "flag", "Day before month", "Whether 01/02/2024 is the first of February."),
)
