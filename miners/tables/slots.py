"""Baskets in a table, with one item in each cell."""

import re
from collections.abc import Sequence

from orepipe.miners.tables.cells import is_number

ITEM_WORDS = "item items product sku article".split()
_ITEM_SLOT = re.compile(rf"((?:{'|'.join(ITEM_WORDS)})[ _.#-]*)\d+", re.IGNORECASE)


def item_slots(names: Sequence[str]) -> tuple[str, list[str]]:
    """The stem and the names of two or more columns such as `Item 1`.

    >>> item_slots(["Order", "Item 1", "Item 2", "Total"]), item_slots(["item1", "sku2"])
    (('Item ', ['Item 1', 'Item 2']), ('item', []))
    """
    found = list(filter(None, map(_ITEM_SLOT.fullmatch, names)))
    stem = found[0][1] if found else ""
    alike = [each[0] for each in found if each[1] == stem]
    return stem, alike * (len(alike) > 1)


def slots(names: list[str], body: list[list[str]]) -> tuple[str, ...]:
    """Columns such as `Item 1,Item 2,...` that baskets fill from the left. One may precede."""
    for first in (0, 1):
        stem, rows = names[-1].rstrip("0123456789"), [row[first:] for row in body]
        numbers = range(start := int(f"{stem}0" not in names), start + len(names) - first)
        is_enough = len(numbers) > 2 or bool(item_slots(names[first:])[1])
        if is_enough and names[first:] == [f"{stem}{number}" for number in numbers]:
            is_data = set(names).isdisjoint(cell for row in rows for cell in row if cell)
            if is_data and _are_drawn(rows) and _are_ragged(rows) and _are_words(rows):
                return tuple(names[first:])
    return ()


def may_be_baskets(rows: list[list[str]]) -> bool:
    """Unlike the scores for the items of a test, which are small numbers in every column."""
    are_codes = all(len(it) > 3 and it.isdecimal() for row in rows for it in row if it)
    return _are_drawn(rows) and (_are_words(rows) or _are_ragged(rows) or are_codes)


def _are_drawn(rows: list[list[str]]) -> bool:
    """From one stock: an item stands in several columns, but seldom twice in a row."""
    baskets = [list(filter(None, row)) for row in rows]
    places = {it for basket in baskets for it in enumerate(basket)}
    repeats = sum(len(set(basket)) < len(basket) for basket in baskets)
    return len(places) > len({item for _, item in places}) and 10 * repeats < len(rows)


def _are_ragged(rows: list[list[str]]) -> bool:
    sizes = [sum(map(bool, row)) for row in rows]
    return len(set(sizes)) > 1 and all(all(row[:it]) for row, it in zip(rows, sizes, strict=True))


def _are_words(rows: list[list[str]]) -> bool:
    items = {item for row in rows for item in row if item}
    return 2 * sum(map(is_number, items)) < len(items)
