"""Reads a list of itemsets: any file of sets, or what `itemsets` wrote in one of its formats."""

import re
from collections.abc import Iterator

import orjson

from orepipe.formats.csv.csv_input import below_title, read_rows
from orepipe.formats.io.source import Source
from orepipe.formats.sets.reader import read_sets
from orepipe.miners.core.transactions import Transactions

_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-f]{4})*"'


def read_listed(source: Source) -> Transactions:
    """The figures of an earlier result are passed over."""
    if source.format == "fimi":
        lines = (line for data, _ in source.chunks() for line in data.decode().split("\n"))
        sets = (re.sub(r" \(\d+(, \d+)?\)\s*$", "", line) for line in lines if line.strip())
        return Transactions.from_sets(_items(text, r"\S+") for text in sets)
    if source.format == "csv":  # a set to a row: in one cell under `items`, or an item to a cell
        rows = [cells for _, cells in below_title(read_rows(source))]
        if rows and rows[0][0].lower() == "items":
            return Transactions.from_sets(_items(row[0], r"[^,\s][^,]*") for row in rows[1:])
        return Transactions.from_sets(filter(None, cells) for cells in rows)
    return read_sets([source], items_key="items" if source.format == "parquet" else None)


def _items(text: str, plain: str) -> Iterator[str]:
    for quoted, bare in re.findall(f"({_STRING})|({plain})", text):
        yield orjson.loads(quoted) if quoted else bare.strip()
