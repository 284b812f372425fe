"""Baskets in a table, with one item in each cell."""

from orepipe.miners.tables.cells import is_number
from orepipe.miners.tables.layouts import is_item_name


def slots(names: list[str], body: list[list[str]]) -> tuple[str, ...]:
    """Columns such as `Item 1,Item 2,...` that baskets fill from the left. One may precede."""
    for first in (0, 1):
        stem, rows = names[-1].rstrip("0123456789"), [row[first:] for row in body]
        numbers = range(start := int(f"{stem}0" not in names), start + len(names) - first)
        is_enough = len(numbers) > 2 or (len(numbers) == 2 and is_item_name(stem))
        if is_enough and names[first:] == [f"{stem}{number}" for number in numbers]:
            baskets = [list(filter(None, row)) for row in rows]
            items = {item for basket in baskets for item in basket}
            is_packed = all(row[: len(it)] == it for row, it in zip(rows, baskets, strict=True))
            is_ragged = len(set(map(len, baskets))) > 1
            is_shared = len({it for basket in baskets for it in enumerate(basket)}) > len(items)
            repeats = sum(len(set(basket)) < len(basket) for basket in baskets)
            is_words = 2 * sum(map(is_number, items)) < len(items) and items.isdisjoint(names)
            if is_packed and is_ragged and is_shared and is_words and 10 * repeats < len(baskets):
                return tuple(names[first:])
    return ()
