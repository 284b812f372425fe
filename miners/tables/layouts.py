"""What the first rows of a table say about its layout."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from orepipe.miners.core.errors import ArgumentError, DataError
from orepipe.miners.tables.cells import truth
from orepipe.miners.tables.column_names import (
    BASKET_WORDS,
    expanded,
    find_column,
    is_id_name,
    is_item_name,
    words_of,
)
from orepipe.miners.tables.cross import (
    as_cross,
    is_cross,
    is_quantities,
    is_text,
    refuse_crosses_beside_ticks,
    without_last_names,
    without_totals,
)
from orepipe.miners.tables.plan import SAMPLE_ROWS, Plan, left_to_us
from orepipe.miners.tables.reading import Reading, folded
from orepipe.miners.tables.scales import FLAG, MISSING
from orepipe.miners.tables.slots import ITEM_WORDS, item_slots, may_be_baskets
from orepipe.miners.tables.table import Origin, Table, quoted

COULD_BE_LONG = "may be one basket, or each may be its own"


def plan_of(sample: Table, reading: Reading, layout: str | None, has_keys: bool = False) -> Plan:
    """With no `layout`, it is the evident one. A table that `has_keys` is made of records."""
    origin = sample.origin
    # The keys of a log come and go, so one that an earlier run met is no mistake.
    present = set(sample.names)
    names = [*sample.names, *(name for name in reading.fitted if has_keys and name not in present)]

    def named(keys: Iterable[str], keyword: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(find_column(names, key, keyword, origin) for key in keys))

    def optional(key: str, keyword: str) -> str:
        try:
            name, failure = find_column(names, key, keyword, origin), None
        except (DataError, ArgumentError) as error:
            if reading.unmet is None:
                raise
            name, failure = key, reading.unmet.get(key, error)
        if reading.unmet is not None:
            reading.unmet[key] = failure
        return name

    def listed(keys: Sequence[str], keyword: str) -> frozenset[str]:
        parts = (part for key in keys for part in ([key] if key in names else key.split(",")))
        keys = list(filter(None, map(str.strip, parts)))
        groups = {
            key
            for key in keys
            if (has_keys and key in names)
            or (key not in names and any(name.startswith(key + ".") for name in names))
        }
        columns = [optional(key, keyword) for key in keys if key not in groups]
        if reading.unmet is not None:
            reading.unmet.update(dict.fromkeys(groups))
        return frozenset((*columns, *groups, *(key + ".*" for key in groups)))

    plan = Plan(
        layout or "table",
        named(reading.id_key, "id_key"),
        named((it for key in reading.items_key for it in expanded(key, names)), "items_key"),
        named([reading.time_key], "time_key")[0] if reading.time_key else None,
        listed(reading.columns, "columns") if reading.columns else None,
        listed(reading.ignore, "ignore"),
        {key and optional(key, "scale"): scale for key, scale in reading.scale.items()},
        not layout and None not in reading.scale,
    )
    is_id_and_item = sorted(map(folded, sample.names)) in (["id", "item"], ["id", "items"])
    has_items = any(each.name == "items" and each.offsets is not None for each in sample.columns)
    if has_items and not (plan.items or layout or reading.picks_columns):
        plan = plan._replace(items=("items",))
    if reading.wants_ids and plan.only and not (plan.ids or plan.items or layout == "long"):
        plan = _with_first_names(plan, sample)
    cross = plan if reading.keeps_all_rows else without_totals(plan, sample)
    if reading.begun_in >= 5 and sample.names[:1] == [""] and not sample.columns[0].values:
        cross = cross._replace(ignored=cross.ignored | {""})  # a margin to the left of the table
    if not reading.is_old:
        cross = without_last_names(cross, sample)
    is_all_flags = reading.begun_in >= 5 and plan.scales.get(None) == FLAG
    if plan.items or layout == "long" or (is_id_and_item and not layout):
        plan = _with_items(plan, sample, reading, layout)
    elif layout == "cross" or is_all_flags or (not layout and is_cross(cross, sample, reading)):
        plan = as_cross(cross, sample)
        if not reading.is_old:
            refuse_crosses_beside_ticks(plan, sample, reading)
    elif not (layout or reading.picks_columns or plan.time or has_keys or reading.is_old):
        if id := basket_column(plan, sample):
            raise _could_be_long(id, origin)
        if is_quantities(cross, sample, reading):
            raise origin.error(
                "many cells are 0 or empty, so the columns may be items with their quantities",
                "choose `layout` cross if so, or else `layout` table",
            )
        plan = plan._replace(may_be_long=not plan.ids)
    elif plan.time and not (layout or reading.picks_columns or has_keys) and reading.begun_in >= 8:
        _refuse_order_lines(plan, plan.time, sample)
    if plan.layout == "table" and plan.is_guessed and not plan.items and reading.begun_in >= 5:
        _refuse_slots(plan, sample)
    for name in plan.scales:
        if name is not None and (name in (*plan.ids, plan.time) or not plan.uses(name)):
            raise origin.error(f"{quoted([name])} has a `scale`, but gives no items", "drop one")
    for name, count in Counter(sample.names).items():
        if count > 1 and plan.layout != "cross" and plan.uses(name):
            first, second, *_ = (at for at, it in enumerate(sample.names, 1) if it == name)
            cause = f"two columns are named {quoted([name])}: numbers {first} and {second}"
            raise origin.error(cause, f"rename one of them, or give `ignore` {first} to drop both")
    return plan


def _refuse_slots(plan: Plan, sample: Table) -> None:
    """As a table, each product would be another item in each of the columns."""
    columns = {each.name: each for each in left_to_us(plan, sample)}
    stem, names = item_slots(list(columns))
    rows = range(min(len(sample), SAMPLE_ROWS))
    if names and may_be_baskets([[columns[name].text(row) for name in names] for row in rows]):
        raise sample.origin.error(
            f"the columns {quoted(names, 2)} may hold the items of baskets",
            f"if so, give `items_key` '{stem}*'; if not, choose `layout` table",
        )


def _refuse_order_lines(plan: Plan, time: str, sample: Table) -> None:
    """Unlike the events of an order or a session, the lines of an order have one time."""
    if (id := basket_column(plan, sample)) and not BASKET_WORDS.isdisjoint(words_of(id)):
        rows = range(min(len(sample), SAMPLE_ROWS))
        ids, times = (sample.columns[sample.names.index(it)].texts(rows) for it in (id, time))
        if len({pair for pair in zip(ids, times, strict=True) if pair[1]}) <= 1.1 * len(set(ids)):
            raise _could_be_long(id, sample.origin)


def refuse_baskets(plan: Plan, table: Table) -> None:
    """For a first column whose cells repeat, though perhaps not within the first rows."""
    if plan.may_be_long and is_id_name(table.names[0]) and any(map(is_item_name, table.names[1:])):
        raise _could_be_long(table.names[0], table.origin)


def _could_be_long(id: str, origin: Origin) -> Exception:
    return origin.error(
        f"the rows that share their {quoted([id])} {COULD_BE_LONG}",
        "name the columns of `layout` long with `id_key` and `items_key`, or choose `layout` table",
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


def _with_first_names(plan: Plan, sample: Table) -> Plan:
    """A first column names the rows even if it is not among those that are picked."""
    first = sample.columns[0]
    is_free = not plan.uses(first.name) and first.name not in plan.ignored
    is_distinct = first.offsets is None and len(first.values) >= max(3, 0.9 * len(sample))
    is_names = is_free and is_distinct and (is_id_name(first.name) or is_text(first))
    return plan._replace(ids=(first.name,)) if is_names else plan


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
        if has_row_ids and BASKET_WORDS.isdisjoint(words_of(name)):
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
