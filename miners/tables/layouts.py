"""What the first rows of a table say about its layout, and which column plays which part."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from orepipe.miners.tables.cells import TICKS, TOTALS, is_mark, is_number, readings, truth
from orepipe.miners.tables.reading import Reading, folded
from orepipe.miners.tables.scales import FLAG, MISSING, Scale
from orepipe.miners.tables.slots import ITEM_WORDS, item_slots, may_be_baskets
from orepipe.miners.tables.table import Column, Origin, Table, quoted

SAMPLE_ROWS = 200
# A stream's scales are fitted to this many rows, which are held back until then.
FITTED_ROWS = 100_000

COULD_BE_LONG = "may be one basket, or each may be its own"

_BASKET_WORDS = frozenset("tid order invoice invoiceno transaction basket receipt".split())
_ID_WORDS = _BASKET_WORDS | {"id", "session", "visit"}
_OWNER_WORDS = "member customer client user account card".split()
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


class Plan(NamedTuple):
    """Columns by the names that the table has. With `only` None, every other column is scaled.

    In `only` and `ignored`, a name that ends in `.*` stands for all columns of a nested object.
    """

    layout: str
    ids: tuple[str, ...]
    items: tuple[str, ...]
    time: str | None
    only: frozenset[str] | None
    ignored: frozenset[str]
    scales: dict[str | None, Scale]
    is_guessed: bool
    may_be_long: bool = False

    def is_scaled(self, name: str) -> bool:
        if not self.ignored and self.only is None:
            return True
        return not _is_among(name, self.ignored) and (
            self.only is None or _is_among(name, self.only)
        )

    def uses(self, name: str) -> bool:
        return self.is_scaled(name) or name in (*self.ids, *self.items, self.time)

    def giving(self, table: Table) -> Iterator[Column]:
        """The columns that hold items or are scaled. Of two with one name, the first is the id."""
        taken = {*self.ids, self.time}
        for column in table.columns:
            if column.name in self.items:
                yield column
            elif column.name in taken:
                taken.remove(column.name)
            elif self.is_scaled(column.name):
                yield column


def _is_among(name: str, names: frozenset[str]) -> bool:
    parents = (name[:at] for at, letter in enumerate(name) if letter == ".")
    return name in names or ("." in name and any(f"{each}.*" in names for each in parents))


# What a reader yields, beside None for a pipe that has fallen silent.
Part = tuple[Table, Plan]


def plan_of(sample: Table, reading: Reading, layout: str | None, has_keys: bool = False) -> Plan:
    """With no `layout`, it is the evident one. A table that `has_keys` is made of records."""
    origin = sample.origin
    # The keys of a log come and go, so one that an earlier run met is no mistake.
    present = set(sample.names)
    names = [*sample.names, *(name for name in reading.fitted if has_keys and name not in present)]

    def named(keys: Iterable[str], keyword: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(find_column(names, key, keyword, origin) for key in keys))

    def listed(keys: Sequence[str], keyword: str) -> frozenset[str]:
        parts = (part for key in keys for part in ([key] if key in names else key.split(",")))
        keys = list(filter(None, map(str.strip, parts)))
        groups = {
            key
            for key in keys
            if (has_keys and key in names)
            or (key not in names and any(name.startswith(key + ".") for name in names))
        }
        columns = named((key for key in keys if key not in groups), keyword)
        return frozenset((*columns, *groups, *(key + ".*" for key in groups)))

    plan = Plan(
        layout or "table",
        named(reading.id_key, "id_key"),
        named((it for key in reading.items_key for it in _expanded(key, names)), "items_key"),
        named([reading.time_key], "time_key")[0] if reading.time_key else None,
        listed(reading.columns, "columns") if reading.columns else None,
        listed(reading.ignore, "ignore"),
        {key and named([key], "scale")[0]: scale for key, scale in reading.scale.items()},
        not layout and None not in reading.scale,
    )
    is_id_and_item = sorted(map(folded, sample.names)) in (["id", "item"], ["id", "items"])
    has_items = any(each.name == "items" and each.offsets is not None for each in sample.columns)
    if has_items and not (plan.items or layout or reading.picks_columns):
        plan = plan._replace(items=("items",))
    if reading.wants_ids and plan.only and not (plan.ids or plan.items or layout == "long"):
        plan = _with_first_names(plan, sample)
    cross = plan if reading.keeps_all_rows else _without_totals(plan, sample)
    if reading.begun_in >= 5 and sample.names[:1] == [""] and not sample.columns[0].values:
        cross = cross._replace(ignored=cross.ignored | {""})  # a margin to the left of the table
    if not reading.is_old:
        cross = _without_last_names(cross, sample)
    is_all_flags = reading.begun_in >= 5 and plan.scales.get(None) == FLAG
    if plan.items or layout == "long" or (is_id_and_item and not layout):
        plan = _with_items(plan, sample, reading, layout)
    elif layout == "cross" or is_all_flags or (not layout and _is_cross(cross, sample, reading)):
        plan = _as_cross(cross, sample)
        if not reading.is_old:
            _refuse_crosses_beside_ticks(plan, sample, reading)
    elif not (layout or reading.picks_columns or plan.time or has_keys or reading.is_old):
        if id := basket_column(plan, sample):
            raise _could_be_long(id, origin)
        if _is_quantities(cross, sample, reading):
            raise origin.error(
                "many cells are 0 or empty, so the columns may be items with their quantities",
                "choose `layout` cross if so, or else `layout` table",
            )
        plan = plan._replace(may_be_long=not plan.ids)
    if plan.layout == "table" and plan.is_guessed and not plan.items and reading.begun_in >= 5:
        _refuse_slots(plan, sample)
    for name in plan.scales:
        if name is not None and (name in (*plan.ids, plan.time) or not plan.uses(name)):
            raise origin.error(f"{quoted([name])} has a `scale`, but gives no items", "drop one")
    for name, count in Counter(sample.names).items():
        if count > 1 and plan.layout != "cross" and plan.uses(name):
            raise origin.error(f"two columns are named {quoted([name])}", "rename one of them")
    return plan


def _expanded(key: str, names: list[str]) -> list[str]:
    """`Item *` stands for all columns that start so and end in a number."""
    if key in names or not key.endswith("*"):
        return [key]
    stem = folded(key[:-1])
    return [it for it in names if folded(it).rstrip("0123456789") == stem != folded(it)] or [key]


def _refuse_slots(plan: Plan, sample: Table) -> None:
    """As a table, each product would be another item in each of the columns."""
    columns = {each.name: each for each in _scaled(plan, sample)}
    stem, names = item_slots(list(columns))
    rows = range(min(len(sample), SAMPLE_ROWS))
    if names and may_be_baskets([[columns[name].text(row) for name in names] for row in rows]):
        raise sample.origin.error(
            f"the columns {quoted(names, 2)} may hold the items of baskets",
            f"if so, give `items_key` '{stem}*'; if not, choose `layout` table",
        )


def refuse_baskets(plan: Plan, table: Table) -> None:
    """For a first column whose cells repeat, though perhaps not within the first rows."""
    if plan.may_be_long and is_id_name(table.names[0]) and any(map(_is_item_name, table.names[1:])):
        raise _could_be_long(table.names[0], table.origin)


def _could_be_long(id: str, origin: Origin) -> Exception:
    return origin.error(
        f"the rows that share their {quoted([id])} {COULD_BE_LONG}",
        "name the columns of `layout` long with `id_key` and `items_key`, or choose `layout` table",
    )


def _is_quantities(plan: Plan, sample: Table, reading: Reading) -> bool:
    """Beside perhaps a first column of names, there are only quantities, and most are none."""
    columns = _scaled(plan, sample)[1:]
    rows, present = min(len(sample), SAMPLE_ROWS), 0
    for column in columns:
        numbers = (readings(it)[0] if it not in MISSING else 0 for it in column.values)
        if column.offsets is not None or any(it is None or it < 0 or it % 1 for it in numbers):
            return False
        present += sum(bool(truth(column.text(row))) for row in range(rows))
    counted = [column for column in columns if not all(map(is_mark, column.values))]
    # Products are mostly bought singly, whereas a count among flags is seldom 0 or 1.
    marks = (sum(is_mark(it.text(row)) for row in range(rows)) for it in counted)
    are_mostly_marks = (
        reading.begun_in >= 6 and bool(counted) and all(2 * it > rows for it in marks)
    )
    is_counted = 2 * len(counted) > len(columns) or are_mostly_marks
    return is_counted and len(columns) > 1 and present < 0.6 * rows * len(columns)


def words_of(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


def _is_item_name(name: str) -> bool:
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


def _with_items(plan: Plan, sample: Table, reading: Reading, layout: str | None) -> Plan:
    """Some columns hold the items themselves. Rows with equal ids are one set, unless they list."""
    if layout in ("cross", "table"):
        raise sample.origin.error(f"`items_key` does not go with `layout` {layout}", "drop one")
    by_name = {folded(name): name for name in sample.names}
    items = plan.items
    if not items and not plan.only:
        key = by_name.get("item", "items")
        items = (find_column(sample.names, key, "items_key", sample.origin),)
    has_lists = any(each.offsets is not None for each in sample.columns if each.name in items)
    ids = plan.ids
    if not ids and ("id" in by_name or not (has_lists or reading.split or len(items) > 1)):
        ids = (find_column(sample.names, "id", "id_key", sample.origin),)
    is_long = bool(ids) and (layout == "long" or not has_lists)
    only = plan.only or frozenset(name for name in plan.scales if name is not None)
    return plan._replace(layout="long" if is_long else "table", ids=ids, items=items, only=only)


def _scaled(plan: Plan, sample: Table) -> list[Column]:
    """The columns that the options leave to us."""
    taken = {*plan.ids, plan.time, *plan.scales}
    return [each for each in sample.columns if plan.is_scaled(each.name) and each.name not in taken]


def _without_totals(plan: Plan, sample: Table) -> Plan:
    """A pivot table ends in a column with the sum of each row."""
    columns = _scaled(plan, sample)
    name = columns[-1].name if len(columns) > 2 and not plan.only else ""
    if name.lower().removeprefix("grand ") not in {*TOTALS, "all"}:
        return plan
    if " " not in name and all(map(is_mark, columns[-1].values)):
        return plan  # such sums may be chance
    for row in range(min(len(sample), SAMPLE_ROWS)):
        cells = (column.text(row) for column in columns)
        *parts, total = (readings(it)[0] or bool(truth(it)) for it in cells)
        if total not in (sum(parts), sum(parts[1:])):
            return plan
    return plan._replace(ignored=plan.ignored | {name})


def _with_first_names(plan: Plan, sample: Table) -> Plan:
    """A first column names the rows even if it is not among those that are picked."""
    first = sample.columns[0]
    is_free = not plan.uses(first.name) and first.name not in plan.ignored
    is_distinct = first.offsets is None and len(first.values) >= max(3, 0.9 * len(sample))
    is_names = is_free and is_distinct and (is_id_name(first.name) or _is_text(first))
    return plan._replace(ids=(first.name,)) if is_names else plan


def _refuse_crosses_beside_ticks(plan: Plan, sample: Table, reading: Reading) -> None:
    columns = _scaled(plan, sample)
    values = {value for column in columns for value in column.values}
    crosses, ticks = values & {"x", "X", "×"}, values & {*TICKS, "○"}
    has_no = not all(map(truth, values)) or any(-1 in it.codes[:SAMPLE_ROWS] for it in columns)
    if not has_no and reading.begun_in >= 4:  # then any other mark for yes is like a tick
        ticks = values - crosses
    if crosses and ticks:
        raise sample.origin.error(
            f"{quoted([min(crosses)])} means yes, but beside {quoted([min(ticks)])} it may mean no",
            "write 0 or ✗ for no and one mark for yes, or choose `layout` table",
        )


def _without_last_names(plan: Plan, sample: Table) -> Plan:
    """The column that names the rows of a cross table may stand last."""
    columns = _scaled(plan, sample)
    if plan.ids or len(columns) < 3 or len(columns[-1].values) < max(6, 0.9 * len(sample)):
        return plan
    first, *_, last = columns
    is_names = all(map(is_mark, first.values)) and not any(map(is_number, last.values))
    return plan._replace(ids=(last.name,)) if is_names and last.offsets is None else plan


def _holds_names(column: Column, rows: int) -> bool:
    return 2 * len(column.values) > rows and not all(map(is_mark, column.values))


def _is_cross(plan: Plan, sample: Table, reading: Reading) -> bool:
    """All cells are marks, but for those of some first columns that name the rows."""
    if None in plan.scales:
        return plan.scales[None].kind == "flag"
    columns = _scaled(plan, sample)
    if reading.split or any(column.offsets is not None for column in columns):
        return False
    if reading.is_old and any(reading.fitted.get(it.name) == "nominal" for it in columns):
        return False
    for place, column in enumerate(columns):
        is_first = not place and not plan.ids
        is_words = len(column.values) >= 0.9 * len(sample) and _is_text(column)
        is_id = is_id_name(column.name) and not all(map(is_mark, column.values))
        is_name = _holds_names(column, len(sample)) and (
            _is_text(column) or _is_serial(column, len(sample))
        )
        if not (is_words or (is_first and (is_id or is_name))):
            values = [each.values for each in columns[place:]]
            return all(all(map(is_mark, each)) for each in values) and any(
                any(map(truth, each)) for each in values
            )
    return False


def _is_serial(column: Column, rows: int) -> bool:
    """Whole numbers that rise from row to row, unlike a measure such as an age."""
    numbers = [readings(value)[0] or 0 for value in column.values]
    is_whole = len(numbers) == rows and not any(number % 1 for number in numbers)
    return is_whole and all(a < b for a, b in pairwise(numbers))


def _is_text(column: Column) -> bool:
    return any(truth(value) is None for value in column.values)


def _as_cross(plan: Plan, sample: Table) -> Plan:
    """Of the first columns that name the rows, one is the id and the others are left out."""
    plan, rows = plan._replace(layout="cross"), len(sample)
    columns = _scaled(plan, sample)
    if columns and not plan.ids and _is_id_of_cross(columns, sample):
        plan = plan._replace(ids=(columns.pop(0).name,))
    for column in columns:
        if rows < 2 or len(column.values) < 0.9 * rows or any(map(is_mark, column.values)):
            break
        if _is_text(column):
            plan = plan._replace(ignored=plan.ignored | {column.name})
    return plan


def _is_id_of_cross(columns: list[Column], sample: Table) -> bool:
    first, *others = columns
    if folded(first.name) in ("", "id"):
        return True
    if not _holds_names(first, len(sample)):
        return is_id_name(first.name) and _is_text(first)
    values = {value for column in others for value in column.values}
    if is_id_name(first.name) or _is_text(first) or all(map(is_mark, values)):
        return True
    # Beside other quantities, these numbers may be one more.
    numbers = [readings(value)[0] or 0 for value in first.values]
    if len(numbers) < len(sample):
        return False
    largest = max(readings(value)[0] or 0 for value in values)
    counts_up = len(numbers) > 3 and all(a + 1 == b for a, b in pairwise(numbers))
    if counts_up or len(numbers) > 20 or min(numbers) > 5 * largest:
        return True
    if min(numbers) <= 0:
        return False
    raise sample.origin.error(
        f"the numbers under {quoted([first.name])} could be ids or quantities",
        f"name the column with `id_key`, or give `scale` {first.name}=flag",
    )


def basket_column(plan: Plan, sample: Table) -> str | None:
    """A column whose equal cells may tie rows into baskets, so that the table could be long."""
    rows = range(min(len(sample), SAMPLE_ROWS))
    cells = {
        column.name: [column.text(row) for row in rows]
        for column in sample.columns
        if column.offsets is None and column.name != plan.time
    }
    if len(cells) < 2:
        return None
    if plan.ids:
        keys = set(zip(*(cells.get(name, rows) for name in plan.ids), strict=True))
        return plan.ids[0] if len(keys) < 0.9 * len(rows) else None
    has_items = any(folded(name) in ITEM_WORDS for name in cells)
    has_row_ids = False
    for place, (name, column) in enumerate(cells.items()):
        if set(column) <= MISSING or len(set(column)) > 0.9 * len(rows):
            has_row_ids |= not place and is_id_name(name)
            continue
        if has_row_ids and _BASKET_WORDS.isdisjoint(words_of(name)):
            continue  # such as the customer of an order, unlike the order of a line
        if not place and (has_items or is_id_name(name)):
            return name
        if (is_id_name(name) and has_items) or (not place and _runs_like_baskets(column, cells)):
            return name
    return None


def _runs_like_baskets(ids: list[str], cells: dict[str, list[str]]) -> bool:
    """Equal ids stand together, and a column of words repeats between such runs but not within."""
    runs = sum(1 for _ in groupby(ids))
    if runs < 5 or runs > len(set(ids)):
        return False
    return any(
        len(set(zip(ids, column, strict=True))) >= 0.95 * len(ids) > len(set(column))
        and any(truth(cell) is None for cell in column)
        for column in cells.values()
    )
