"""Finds a column by the name that a user gives, and says what a name suggests."""

from __future__ import annotations

import re
from collections.abc import Sequence

from orepipe.miners.tables.reading import folded
from orepipe.miners.tables.slots import ITEM_WORDS
from orepipe.miners.tables.table import Origin, quoted

BASKET_WORDS = frozenset("tid order invoice invoiceno transaction basket receipt".split())
_ID_WORDS = BASKET_WORDS | {"id", "session", "visit"}
_OWNER_WORDS = "member customer client user account card".split()
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def is_id_name(name: str) -> bool:
    """Such as `order`, `PassengerId` or `Invoice No`, and unlike `order_status`."""
    words = words_of(name)
    if words[1:] and words[-1] in ("no", "nr", "num", "number"):
        words[-2:] = ["id" if words[-2] in _OWNER_WORDS else words[-2]]
    return (
        name in ("", "index")
        or name.startswith("Unnamed: 0")
        or (bool(words) and words[-1] in _ID_WORDS)
    )


def is_item_name(name: str) -> bool:
    """Such as `item` or `productName`, and unlike `item_count`."""
    first, *rest = words_of(name) or [""]
    return first in ITEM_WORDS and set(rest) <= {"name", "description", "id", "code"}


def find_column(names: Sequence[str], key: str, keyword: str, origin: Origin) -> str:
    """The column of that name, or one that differs only in case and spacing, or of that number."""
    if key in names:
        return key
    alike = [name for name in names if folded(name) == folded(key)]
    if len(set(alike)) == 1:
        return alike[0]
    if key.isdecimal() and len(key) < 9 and 0 < int(key) <= len(names):
        return names[int(key) - 1]
    from difflib import get_close_matches

    near = get_close_matches(key, names, 3)
    offered = quoted(dict.fromkeys([*near, *names]), 30)
    raise origin.error(f"no column is named {quoted([key])}", f"give `{keyword}` one of {offered}")


def expanded(key: str, names: list[str]) -> list[str]:
    """`Item *` stands for all columns that start so and end in a number."""
    if key in names or not key.endswith("*"):
        return [key]
    stem = folded(key[:-1])
    return [it for it in names if folded(it).rstrip("0123456789") == stem != folded(it)] or [key]
