"""Reads a list of itemsets: any file of sets, or what `itemsets` wrote in one of its formats."""

import re
from collections.abc import Iterable, Iterator

import orjson

from orepipe.formats.csv.csv_input import read_rows
from orepipe.formats.io.source import Source
from orepipe.formats.sets.reader import read_sets
from orepipe.miners.core.errors import DataError
from orepipe.miners.core.transactions import Transactions

_HEADER_WITHIN = 10
_STRING = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-f]{4})*"'


def read_listed(source: Source) -> Transactions:
    """The figures of an earlier result are passed over."""
    if source.format == "fimi":
        lines = (line for data, _ in source.chunks() for line in data.decode().split("\n"))
        sets = (re.sub(r" \(\d+(, \d+)?\)\s*$", "", line) for line in lines if line.strip())
        return Transactions.from_sets(_items(text, r"\S+") for text in sets)
    if source.format == "csv":
        rows = [cells for _, cells in read_rows(source)]
        if rows and rows[0][:3] == ["if", "then", "support"]:
            raise source.error("these are rules, not sets", "give the result of `itemsets`", 1)
        return Transactions.from_sets(_csv_sets(rows))
    try:
        return read_sets([source], items_key="items" if source.format == "parquet" else None)
    except DataError as error:
        if "--from" in error.fix:  # which is for the main input
            error.fix = "name the file .csv if commas separate its items, or .dat if spaces do"
        raise


def _csv_sets(rows: list[list[str]]) -> Iterable[Iterable[str]]:
    """A set to a row: in one cell under the heading `items`, or else with an item in each cell."""
    for number, cells in enumerate(rows[:_HEADER_WITHIN]):
        if "items" in (headings := [cell.lower() for cell in cells]):
            at = headings.index("items")
            listed = (row[at] for row in rows[number + 1 :] if any(row[at : at + 1]))
            return (_items(cell, r"[^,\s][^,]*") for cell in listed)
    return (filter(None, cells) for cells in rows)


def _items(text: str, plain: str) -> Iterator[str]:
    for quoted, bare in re.findall(f"({_STRING})|({plain})", text):
        yield orjson.loads(quoted) if quoted else bare.strip()
