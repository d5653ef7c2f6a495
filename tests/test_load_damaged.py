"""Files of every format, damaged at random: each is read, or refused with a `MinerError`."""

import gzip
import io
import os
import random
import tarfile
import zipfile
from contextlib import suppress

import pandas as pd
import pytest
from test_load import ORDERS, upload, workbook
from test_load_resaved import zipped

from miner.engine.errors import MinerError
from miner.io import LAYOUTS, load, preview

ROUNDS = int(os.environ.get("SKYMINER_MUTATIONS", 8))
TOKENS = [
    *(bytes([byte]) for byte in b"\"',;\t|\n {}[]%@#=?-.\\\0\xff0"),
    b"\n\n",
    b"1e999",
    b"Total",
    b"9" * 30,
]
KEYWORDS = {
    "layout": list(LAYOUTS),
    "basket": [0, [], [0, 1]],
    "item": [0, 1, False],
    "quantity": [1, 2],
    "price": [0, 3],
    "category": [0, 1],
    "class_column": [0, -1, 1],
    **{role: [0, [1, 2]] for role in ("ignore", "details", "flags", "lists", "ranged")},
    "split": [",", "", "]"],
    "separator": [";", " ", ","],
    "encoding": ["utf-16", "cp932"],
    "decimal": [","],
    "header_row": [0, 1, 3, 99],
    "first_row": [1, 3, 99],
    "totals": [True],
    "fill_down": [True],
}


def tarred(content):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w", format=tarfile.USTAR_FORMAT) as tar:
        entry = tarfile.TarInfo("a.csv")
        entry.size = len(content)
        tar.addfile(entry, io.BytesIO(content))
    return stream.getvalue()[:1536]


def lines(text):
    return text.replace(" / ", "\n").encode()


FILES = {
    "baskets.csv": lines('R1,2024-01-02,tea,jam / R2,2024-01-03,"nuts, salted" / R3,2024-01-03,oat,tea'),
    "cell.csv": lines('items / "{tea,jam}" / "{tea}"'),
    "orders.csv": lines(ORDERS),
    "onehot.tsv": lines("id\ttea\tjam\tTotal / a\t1\t0\t1 / b\t2\t1\t3 / Total\t3\t1\t4"),
    "table.csv": lines(
        "age;tags;ok / " + " / ".join(f"{n},5;{'a|b' if n % 2 else 'b|a'};yes" for n in range(12))
    ),
    "decimals.csv": lines("a,b / " + " / ".join(f"{n}.25,-{n}.5" for n in range(60))),
    "wide.txt": "order\titem\n1\tcrème\n1\ttea\n".encode("utf-16"),
    "a.dat": lines("# numbered / 1 2 3 / 2 3"),
    "spmf.txt": lines("@ITEM=1=tea / @ITEM=2=jam / 1 2 / 1"),
    "a.arff": lines(
        "@relation r / @attribute a {x,'y z'} / @attribute b numeric / @data / x,1 / {0 'y z'},{1}"
    ),
    "a.cxt": lines("B /  / 2 / 2 /  / a / b / x / y / X. / XX"),
    "a.basket": lines("tea=2, jam | good / tea | bad"),
    "a.tab": lines("a\tb / d\tc / class\t / x\t1 / y\t2"),
    "a.csv.gz": gzip.compress(lines(ORDERS), mtime=0),
    "a.zip": zipped(lines(ORDERS)),
    "a.tar": tarred(lines(ORDERS)),
    "a.xlsx": workbook(
        Sales=[["order", "item", "day"], [1, "tea", pd.Timestamp(0)], [1, 2.5, True]]
    ).getvalue(),
    "a.parquet": pd.DataFrame(
        {"order": [1, 2], "items": [["a", "b"], []], "day": pd.Timestamp(0)}
    ).to_parquet(),
}


def damaged(content, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(content) + 1)
        put = rng.choice([b"", rng.choice(TOKENS), rng.randbytes(1), content[at : at + 20]])
        content = content[:at] + put + content[at + rng.choice([0, 1, len(put), len(put), 9, len(content)]) :]
    return content


def damaged_inside(content, rng):
    """A workbook that is a sound zip file, with one of its parts damaged."""
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(stream := io.BytesIO(), "w") as new:
        target = rng.choice([name for name in old.namelist() if "sheet" in name or "workbook" in name])
        for name in old.namelist():
            new.writestr(name, damaged(old.read(name), rng) if name == target else old.read(name))
    return stream.getvalue()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", FILES)
def test_damage_and_odd_keywords_raise_only_miner_errors(name):
    assert len(load(upload(FILES[name], name)))
    for seed in range(ROUNDS):
        rng = random.Random(f"{name} {seed}")
        damage = damaged_inside if name.endswith(".xlsx") and seed % 2 else damaged
        source = upload(damage(FILES[name], rng) if seed % 4 else FILES[name], name)
        chosen = rng.sample(list(KEYWORDS), 0 if seed % 4 > 1 else rng.randint(1, 3))
        keywords = {keyword: rng.choice(KEYWORDS[keyword]) for keyword in chosen}
        with suppress(MinerError):
            preview(source, **keywords)
        try:
            data = load(source, **keywords)
        except MinerError:
            continue
        again = load(source, **data.reading)
        assert (again.transactions(), again.reading) == (data.transactions(), data.reading), (seed, keywords)
