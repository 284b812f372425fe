"""A second row of a header, which gives units, or the names under cells that were merged."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from orepipe.formats.csv.csv_input import columns_of, filled_width
from orepipe.miners.tables.cells import TOTALS, UNKNOWN, is_mark, is_number
from orepipe.miners.tables.reading import folded

_UNIT = re.compile(
    r"[(\[].*[)\]]|in \S+|[%‰$€£¥]|°[CF]?|EUR|USD|GBP|CHF|JPY|pcs|units?|years?|days?|min|ppm"
    r"|[kcmµMG]?(?:[mgslLtWVAJNBh]|Pa|Hz|Wh|mol|cal|bar)[23²³]?(?:/\w{1,3})?"
)
_RULE = re.compile("--+|==+|")
_ALIGNMENT = re.compile(":?-+:?|")
_OBJECT = re.compile(r'\{".*\}')
# What SurveyMonkey writes under a question that has only one column.
_ONE_COLUMN = ("Response", "Open-Ended Response")
CHOICES = "the choices of a survey"


class SecondRow(NamedTuple):
    """`names` are those of the columns, given that the row is part of the header."""

    names: list[str]
    is_sure: bool
    rows: int = 1
    noun: str = "a second row of the header"


def plainly_no_data(names: list[str], body: Sequence[list[str]]) -> SecondRow | None:
    """Markdown's rule, a pivot table's blank, or a survey's questions and their row of objects."""
    if len(body) < 2:
        return None
    are_objects = [len(it) > 2 and all(map(_OBJECT.fullmatch, it[1:])) for it in body[:3]]
    if are_objects == [False, True, False]:
        return SecondRow(names, True, 2)
    is_pivot = names[-1].lower().rpartition(" ")[2] in TOTALS
    if is_pivot and not body[0][0] and set(body[0]) == {"", "0"}:
        return SecondRow(names, True, noun="an empty row")  # which stood in the table's source
    signs = (
        _describes(name, cell) and not any(_describes(name, it) for it in below)
        for name, (cell, *below) in zip(names, columns_of(body), strict=False)
    )
    is_rule = all(map(_ALIGNMENT.fullmatch, body[0])) and ":" in "".join(body[0])
    are_questions = len(body) > 5 and all(body[0]) and sum(signs) > 2
    return SecondRow(names, True) if is_rule or are_questions else None


def survey_choices(names: list[str], body: Sequence[list[str]]) -> SecondRow | None:
    """Under a survey's questions, the choices that have columns of their own. It has no id.

    >>> answers = [[str(id), "yes", "Cat", ""] for id in range(5)]
    >>> survey_choices(["id", "Fan?", "Pets", ""], [["", "Response", "Cat", "Dog"], *answers]).names
    ['id', 'Fan?', 'Pets - Cat', 'Pets - Dog']
    """
    if len(body) < 3 or body[0][0] or not names[0] or not all(row[0] for row in body[1:]):
        return None
    columns = columns_of([names, *body])
    is_marked = False
    for (name, choice, *cells), following in zip_longest(columns, columns[1:]):
        is_grouped = not name or bool(following and following[1] and not following[0])
        if (choice and choice in cells and not is_grouped) or (any(cells) and not name + choice):
            return None
        is_ticked = not name and any(cells) and set(cells) == {choice, ""}
        is_marked |= is_ticked or choice in _ONE_COLUMN
    if not is_marked:
        return None
    joined, question = [], ""
    for name, choice, *_ in columns:
        question = name or question
        joined.append(name if choice in ("", *_ONE_COLUMN) else f"{question} - {choice}")
    return SecondRow(joined, True, noun=CHOICES)


def _describes(name: str, cell: str) -> bool:
    return bool(cell) and (folded(cell) == folded(name) or (cell[-1] == "?" and " " in cell))


def second_row(names: list[str], body: Sequence[list[str]]) -> SecondRow | None:
    """None if the first row of the body is data.

    >>> second_row(["boat", "size", ""], [["", "long", "wide"], ["Ada", "6", "2"]])[:2]
    (['boat', 'long', 'wide'], True)
    >>> second_row(["boat", "size"], [["", "m"], ["Ada", "6"]])[:2]
    (['boat', 'size'], True)
    >>> second_row(["boat", "size"], [["Bee", "L"], ["Ada", "6"]])
    """
    if len(body) < 2 or any(map(is_number, body[0])):
        return None
    upper, second = zip(*columns_of([names, body[0]]), strict=True)
    lower = ["" if it in UNKNOWN or it == upper[at] else it for at, it in enumerate(second)]
    filled = [at for at, cell in enumerate(lower) if cell]
    columns = columns_of(body[1:], len(lower))[: len(lower)]
    # Data would have something where all other rows have text, such as a name.
    texts = [at for at, it in enumerate(columns) if all(it) and not _holds_numbers(it)]
    texts = [at for at in texts if not all(map(is_mark, columns[at]))]
    if texts and set(second) == {"", "-"} and not any(second[at] for at in texts):
        return SecondRow(names, True)  # dashes for no unit
    if not filled or any(lower[at] in columns[at] for at in filled):
        return None
    if all(map(_RULE.fullmatch, second)):
        return SecondRow(names, True)
    # Neither "yes" nor "<0.5" is a name, though they are not numbers.
    named = [at for at in filled if not is_mark(lower[at]) and not lower[at].startswith(("<", ">"))]
    over_numbers = [lower[at] for at in named if _holds_numbers(columns[at])]
    units = list(filter(_UNIT.fullmatch, over_numbers))
    is_bare = len(over_numbers) == len(filled) < len(lower) or not all(lower[at] for at in texts)
    only_units = all(_UNIT.fullmatch(lower[at]) for at in filled if at or not is_bare)
    if units and (only_units or len(set(units)) > 1) and all(upper[at] for at in filled if at):
        return SecondRow(names, True)
    is_grouped = any(at and upper[at] in ("", upper[at - 1]) for at in filled)
    repetitive = sum(2 * len(set(columns[at]) - {""}) <= len(body) for at in filled)
    is_inside = filled_width(body[0]) <= max(map(filled_width, body[1:]))
    if is_grouped and is_inside and (over_numbers or (repetitive > 1 and len(names) == len(lower))):
        return SecondRow(_merged(upper, lower, over_numbers), is_bare or len(set(over_numbers)) > 1)
    # One word among numbers, in a row that has other text, is an answer such as "unknown".
    words = {it for it in over_numbers if not any(map(str.isdigit, it))}
    return SecondRow(names, False) if len(words) > 1 or (words and is_bare) else None


def _holds_numbers(column: Sequence[str]) -> bool:
    values = [cell for cell in column if cell not in UNKNOWN]
    return 10 * sum(map(is_number, values)) > 9 * len(values)


def _merged(upper: Sequence[str], lower: list[str], over_numbers: list[str]) -> list[str]:
    """A unit, or a name that stands twice, follows the name of its group."""
    names, group = [], ""
    vague = {name for name, count in Counter(lower).items() if name and count > 1}
    vague.update(filter(_UNIT.fullmatch, over_numbers))
    for above, name in zip(upper, lower, strict=True):
        group = above or group
        names.append(f"{group} {name}".strip() if name in vague else name or above)
    return names
