"""Chooses each column's scale from its values, once, and says what was chosen."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from math import isfinite
from typing import Any

from orepipe.miners.tables import cells
from orepipe.miners.tables.gather import value_counts
from orepipe.miners.tables.layouts import Part, Plan, is_id_name
from orepipe.miners.tables.reading import Reading
from orepipe.miners.tables.scales import Scale, equal_count_cuts, spelt
from orepipe.miners.tables.table import Column, Nested, Table, Value, quoted

MAX_NOMINAL_NUMBERS = 10
DEFAULT_BINS = 3
# A column of numbers may have this many words, such as "?" and "unknown". They stay items.
MAX_STRAY_WORDS = 2
NEARLY_ALL = 0.9
# In fewer rows, values may all differ by chance.
ROWS_FOR_NAMES, ROWS_FOR_FIRST_NAMES, ROWS_FOR_NAMES_IN_A_STREAM = 6, 3, 100

NOMINAL, FLAG, NAME = Scale("nominal"), Scale("flag"), Scale("name")

# What `Reading.fitted` says of a column that has no scale. Only a scale and "name" bind.
ROLES = {
    "name": "names the rows",
    "id": "the id",
    "items": "the items",
    "time": "the time",
    "unused": "left out",
}


class Fitter:
    """Fills `reading.fitted`, and never changes a scale that is there."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._decimal_marks: dict[str, str] = {}

    def scale(self, name: str, plan: Plan) -> Scale | None:
        """None while it is open, as it is for a column that has had no value yet."""
        asked = plan.scales.get(name, None if name in plan.items else plan.scales.get(None))
        how = self._reading.fitted.get(name, "unused")
        if name in plan.items and not asked:
            return NOMINAL
        if how == "name" or how not in ROLES:
            return restored(how)
        if name not in plan.scales and asked and asked.is_numeric:
            return None  # it applies only if the column holds numbers
        if not asked and plan.layout == "cross":
            return FLAG
        return asked if asked and asked.kind != "bins" else None

    def lacks(self, table: Table, plan: Plan) -> bool:
        return any(self.scale(column.name, plan) is None for column in plan.giving(table))

    def fit(self, parts: Sequence[Part], rows: int, is_whole: bool) -> None:
        """To the first `rows` rows. `is_whole` says that no more will ever come."""
        fitted = self._reading.fitted
        counts: dict[str, dict[Value, int]] = {}
        places: dict[str, Part] = {}
        seen = 0
        for table, plan in parts:
            taken = min(len(table), rows - seen) or len(table) * (not counts)
            for column in plan.giving(table):
                if self.scale(column.name, plan) is None and (taken or column.name not in counts):
                    places.setdefault(column.name, (table, plan))
                    merged = counts.setdefault(column.name, {})
                    found = value_counts(column, taken or len(table))
                    for value, count in zip(column.values, found, strict=True):
                        if count and value not in self._reading.gaps:
                            merged[value] = merged.get(value, 0) + count
            seen += taken
        chosen = {
            name: self._chosen(name, counts[name], seen, *places[name], is_whole)
            for name in counts
            if counts[name]
        }
        for table, plan in parts:
            giving = {column.name for column in plan.giving(table)}
            for name in table.names:
                scale = name in giving and (chosen.get(name) or self.scale(name, plan))
                if scale and (name not in plan.items or name in plan.scales):
                    self._check(name, scale, table, plan)
                    fitted[name] = stored(scale)
                else:
                    roles = {plan.time or "\0": "time", **dict.fromkeys(plan.ids, "id")}
                    fitted.setdefault(
                        name, "items" if name in plan.items else roles.get(name, "unused")
                    )
        asked = self._reading.scale.get(None, NOMINAL)
        if chosen and asked.is_numeric and not any(":" in how for how in fitted.values()):
            cause = f"`scale` {asked} is for numbers, and no column holds only those"
            raise parts[0][0].origin.error(cause, "choose nominal or flag for text")

    def _check(self, name: str, scale: Scale, table: Table, plan: Plan) -> None:
        """A scale that is asked for now must be the one that the earlier rows had."""
        asked = plan.scales.get(name, plan.scales.get(None))
        if asked is None or asked in (scale, Scale("bins", bins=scale.bins)):
            return
        if name in plan.scales or not asked.is_numeric or scale.cuts:
            raise table.origin.error(
                f"the earlier rows of {quoted([name])} were read as {stored(scale)}, not {asked}",
                "keep to that `scale`, or start afresh",
            )

    def _chosen(
        self,
        name: str,
        counts: dict[Value, int],
        rows: int,
        table: Table,
        plan: Plan,
        is_whole: bool,
    ) -> Scale:
        values = [value for value in counts if value not in cells.UNKNOWN]
        pairs = list(map(cells.readings, values))
        words = pairs.count((None, None))
        numbers = len(values) - words
        asked = plan.scales.get(name)
        if not asked:
            is_listed = any(
                each.name == name and each.offsets is not None for each in table.columns
            )
            if self._reading.split and any(self._reading.split in spelt(each) for each in values):
                pieces = Counter(it for each in values for it in self._reading.listed(spelt(each)))
                if len(pieces) < NEARLY_ALL * pieces.total() or len(counts) < NEARLY_ALL * rows:
                    return NOMINAL
            if is_listed or Nested in set(map(type, values)):
                return NOMINAL
            if words > min(MAX_STRAY_WORDS, numbers - 1) or any(map(cells.is_code, values)):
                numbers = 0
            is_first = name == table.names[0] and len(table.names) > 1
            least = ROWS_FOR_FIRST_NAMES if is_first and not plan.ids else ROWS_FOR_NAMES
            least = least if is_whole else ROWS_FOR_NAMES_IN_A_STREAM
            may_name = not numbers or (is_first and is_id_name(name))
            if may_name and rows >= least and len(counts) >= NEARLY_ALL * rows:
                return NAME
            asked = plan.scales.get(None) if numbers else None
            if not asked and numbers <= MAX_NOMINAL_NUMBERS:
                return NOMINAL
        scale = asked or Scale("bins", bins=DEFAULT_BINS)
        if scale.kind != "bins":
            return scale
        if words and name in plan.scales and not numbers:
            raise table.origin.error(*cells.not_a_number(values[0], name))
        found = self._resolved(name, values, pairs, table)
        return with_cuts(scale, found, [counts[value] for value in values])

    def numbers(self, name: str, values: Sequence[Value], table: Table) -> list[float | None]:
        """None is no number."""
        return self._resolved(name, values, list(map(cells.readings, values)), table)

    def _resolved(
        self, name: str, values: Sequence[Value], pairs: list[Any], table: Table
    ) -> list[float | None]:
        """Such a cell as 1,500 is read with the decimal mark that the other cells show."""
        mark = self._reading.decimal or cells.decimal_mark(pairs) or self._decimal_marks.get(name)
        if mark:
            self._decimal_marks[name] = mark
        for value, (point, comma) in () if mark else zip(values, pairs, strict=True):
            if point != comma and None not in (point, comma):
                mark = mark or _mark_of_table(table)
                if not mark and ("," in spelt(value) or table.may_have_decimal_commas):
                    raise table.origin.error(
                        f"{quoted([value])} under {quoted([name])} could be "
                        f"{spelt(point)} or {spelt(comma)}",
                        "give `decimal` . or `decimal` , for the sign before a fraction",
                    )
                mark = mark or "."
        first = mark == ","
        return [pair[not first] if pair[first] is None else pair[first] for pair in pairs]

    def has_decimal_commas(self, column: Column, table: Table) -> bool:
        """Whether it holds numbers like 1,5, which are to give the same items as 1.5."""
        reading = self._reading
        expected = reading.decimal == "," if reading.decimal else table.may_have_decimal_commas
        return (
            expected
            and not (reading.is_literal or reading.split)
            and all(
                value in cells.UNKNOWN or cells.readings(value)[1] is not None
                for value in column.values
            )
        )


def _mark_of_table(table: Table) -> str | None:
    columns = (
        [cells.readings(value) for value in column.values if value not in cells.UNKNOWN]
        for column in table.columns
    )
    return cells.decimal_mark(it for pairs in columns if (None, None) not in pairs for it in pairs)


def with_cuts(scale: Scale, numbers: Sequence[float | None], counts: Sequence[int]) -> Scale:
    """Bins as cuts, with `bins` kept. Where all numbers are equal, there is nothing to cut."""
    merged: dict[float, int] = {}
    for number, count in zip(numbers, counts, strict=True):
        if number is not None and isfinite(number):
            merged[number] = merged.get(number, 0) + count
    cuts = equal_count_cuts(merged, scale.bins)
    return Scale("cuts" if cuts else "nominal", cuts, scale.bins)


def stored(scale: Scale) -> str:
    """
    >>> stored(Scale("cuts", (2.0, 3.5), 3)), restored("cuts:2,3.5 from bins:3").cuts
    ('cuts:2,3.5 from bins:3', (2.0, 3.5))
    """
    return str(scale._replace(bins=0)) + f" from bins:{scale.bins}" * bool(scale.bins)


@lru_cache
def restored(text: str) -> Scale:
    how, _, bins = text.partition(" from bins:")
    return NAME if how == "name" else Scale.of(how, "scale")._replace(bins=int(bins or 0))


def summary(fitted: Mapping[str, str]) -> list[str]:
    """One line for each thing that was done, with the columns that it was done to.

    >>> summary({"who": "name", "sex": "nominal", "age": "cuts:18", "deck": "nominal"})
    ['who: names the rows', 'sex, deck: nominal', 'age: age<18, age>=18']
    """
    groups: dict[str, list[str]] = {}
    seen = Counter[str]()
    for name, how in fitted.items():
        seen[how] += 1
        if how == "name" and (seen[how] > 1 or "id" in fitted.values()):
            done = "left out, since nearly all values differ"
        elif how in ROLES:
            done = ROLES[how]
        else:
            scale = restored(how)
            done = _some(scale.items(name)[0]) if scale.cuts else scale.kind
        groups.setdefault(done, []).append(name or "1")
    return [f"{_some(names)}: {done}" for done, names in groups.items()]


def _some(names: list[str], most: int = 30) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)
