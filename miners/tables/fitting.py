"""Chooses each column's scale from its values, once."""

from __future__ import annotations

from array import array
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from math import isnan
from unicodedata import category

from orepipe.miners.core.normal_forms import FEW_WORDS, two_spellings
from orepipe.miners.tables import cells, former, times
from orepipe.miners.tables.column_names import is_id_name
from orepipe.miners.tables.fitted import LATE, ROLES, SO_FAR, has_cuts, restored, stored
from orepipe.miners.tables.gather import add_counts
from orepipe.miners.tables.guessing import (
    BINS,
    FEW_ROWS,
    MAX_NOMINAL_NUMBERS,
    NEARLY_ALL,
    count_numbers,
    guessed,
    is_measure,
)
from orepipe.miners.tables.layouts import refuse_baskets
from orepipe.miners.tables.numbers import Numbers, tallied
from orepipe.miners.tables.plan import Part, Plan
from orepipe.miners.tables.reading import DATE_ORDERS, Reading
from orepipe.miners.tables.scales import (
    FLAG,
    NAME,
    NOMINAL,
    WITH_NA,
    Scale,
    equal_count_cuts,
    scale_with,
    spelt,
)
from orepipe.miners.tables.table import Column, Table, Value, quoted
from orepipe.miners.tables.units import (
    are_measures,
    are_multiples,
    factor,
    rounded_down,
    units_of,
    without_unit,
)


class Fitter:
    """Fills `reading.fitted`, and never changes a scale that is there."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._decimal_marks: dict[str, str] = {}
        self._last_table: tuple[Table | None, str | None] = None, None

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

    def _lacks_unit(self, column: Column, plan: Plan) -> bool:
        """Cuts that are given without a unit take that of the first cells."""
        asked = plan.scales.get(column.name, NOMINAL)
        is_new = self._reading.fitted.get(column.name, "unused") == "unused"
        return is_new and bool(asked.cuts) and not asked.unit

    def lacks(self, table: Table, plan: Plan) -> bool:
        if not self._reading.date_order and times.leave_order_open(self._new_times(table, plan)):
            return True
        return any(self.scale(column.name, plan) is None for column in plan.giving(table))

    def _new_times(self, table: Table, plan: Plan) -> Sequence[Value]:
        is_new = plan.time not in self._reading.fitted and self._reading.begun_in >= 5
        return next((it.values for it in table.columns if is_new and it.name == plan.time), ())

    def _fit_times(self, parts: Sequence[Part]) -> None:
        if values := [value for part in parts for value in self._new_times(*part)]:
            table, plan = parts[0]
            times.refuse_unclear_numbers(values, table.origin)
            if plan.time and not self._reading.date_order and times.leave_order_open(values):
                self._reading.fitted[plan.time] = times.date_order(values, table.origin)

    def date_orders(self, name: str) -> dict[str, str]:
        """By the sign between the parts of a date."""
        if given := self._reading.date_order:
            return dict.fromkeys((*"./-", times.SHORT_YEARS), given)
        found = self._reading.fitted.get(name, "")
        orders = {".": "dmy"} if self._reading.begun_in >= 7 else {}
        return orders | dict.fromkeys("/-" if found in DATE_ORDERS else "", found)

    def fit(self, parts: Sequence[Part], rows: int, is_whole: bool) -> None:
        """To the first `rows` rows. `is_whole` says that no more will ever come."""
        fitted = self._reading.fitted
        counts: dict[str, dict[Value, int]] = {}
        places: dict[str, tuple[Column, Table, Plan]] = {}
        seen, met_before = 0, set(fitted)
        is_late = any(how not in ROLES for how in fitted.values())
        self._fit_times(parts)
        for table, plan in parts:
            fitted |= {name: "unused" for name in table.names if name not in fitted}
            taken = min(len(table), rows - seen) or len(table) * (not counts)
            for column in plan.giving(table):
                name = column.name
                is_open = self.scale(name, plan) is None or fitted.get(name, "").startswith(SO_FAR)
                if (is_open or self._lacks_unit(column, plan)) and (taken or name not in counts):
                    places.setdefault(name, (column, table, plan))
                    add_counts(counts.setdefault(name, {}), column, taken or len(table))
            seen += taken
        goes_on = self._reading.is_stream or not is_whole
        has_chosen = False
        for name, found in counts.items():
            (column, table, plan), found = places[name], _of_one_type(found)
            if fitted.get(name, "unused") in ROLES and not found.keys() <= self._reading.gaps:
                scale, has_chosen = self._chosen(found, seen, column, table, plan, is_whole), True
                if scale == WITH_NA and name in met_before:
                    scale = NOMINAL  # the earlier rows had NA as a gap
                fitted[name] = stored(scale)
                is_early = goes_on and (sum(found.values()) if is_late else seen) < FEW_ROWS
                if is_early and scale.kind == "nominal" and is_measure(name):
                    numbers = count_numbers(_bare(found)[0], column)
                    if numbers is not None and numbers <= MAX_NOMINAL_NUMBERS:
                        fitted[name] = SO_FAR + (LATE if is_late else "0")
            if fitted.get(name, "").startswith(SO_FAR):
                self._watch(list(_bare(found)[0]), seen, column, table, plan)
        for part in {(*it.names, id(plan)): (it, plan) for it, plan in parts}.values():
            self._note_roles(*part)
        asked = self._reading.scale.get(None, NOMINAL)
        if has_chosen and asked.is_numeric and not any(map(has_cuts, fitted.values())):
            cause = f"`scale` {asked} is for numbers, and no column holds only those"
            raise parts[0][0].origin.error(cause, "choose nominal or flag for text")

    def _note_roles(self, table: Table, plan: Plan) -> None:
        fitted, giving = self._reading.fitted, {column.name for column in plan.giving(table)}
        for name in table.marks[0] if table.marks else ():
            if fitted.get(name, "unused") == "unused":
                fitted[name] = "flag"
            elif fitted[name] not in ("flag", "id"):
                cause = f"{quoted([name])} holds only marks here, but other values elsewhere"
                raise table.origin.error(cause, "choose `layout` table or `layout` cross")
        roles = {**dict.fromkeys(plan.ids, "id"), **dict.fromkeys(plan.items, "items")}
        for name in table.names:
            scale = name in giving and self.scale(name, plan)
            if scale and (name not in plan.items or name in plan.scales):
                self._check(name, scale, table, plan)
                fitted[name] = stored(scale) if fitted[name] in ROLES else fitted[name]
            elif fitted[name] == "unused":
                fitted[name] = roles.get(name, "time" if name == plan.time else "unused")

    def _watch(
        self, values: list[Value], rows: int, column: Column, table: Table, plan: Plan
    ) -> None:
        """The earlier rows cannot be scaled again, so the user must know if they misled us.

        A young stream stops, since little is lost by starting afresh. An older one goes on.
        """
        fitted, name = self._reading.fitted, column.name
        earlier, *known = fitted[name].removeprefix(SO_FAR).split()
        numbers = {*known, *(repr(it) for it in Numbers(values).under(".") if not isnan(it))}
        total = LATE if earlier == LATE else rows + int(earlier)
        if plan.scales.get(name) == NOMINAL:
            fitted[name] = "nominal"
        elif len(numbers) > MAX_NOMINAL_NUMBERS:
            cause = (
                f"the first rows had so few numbers under {quoted([name])} that each became an "
                "item, but now there are many"
            )
            fix = f"to bin them, start afresh with `scale` {name}=cuts:A,B"
            if earlier != LATE:
                fix = f"to go on so, give `scale` {name}=nominal; {fix} or with more rows"
                raise table.origin.error(cause, fix)
            fitted[name] = "nominal"
            self._reading.warnings[name] = str(table.origin.error(cause, fix))
        elif isinstance(total, int) and total >= FEW_ROWS:
            fitted[name] = "nominal"
        else:
            fitted[name] = f"{SO_FAR}{total} {' '.join(sorted(numbers))}"

    def _check(self, name: str, scale: Scale, table: Table, plan: Plan) -> None:
        """A scale that is asked for now must be the one that the earlier rows had."""
        asked = plan.scales.get(name, plan.scales.get(None))
        is_open = self._reading.fitted.get(name, "").startswith(SO_FAR)
        alike = scale, scale._replace(unit=""), Scale("bins", bins=scale.bins)
        if asked is None or is_open or asked in alike:
            return
        if name in plan.scales or not asked.is_numeric or scale.cuts:
            raise table.origin.error(
                f"the earlier rows of {quoted([name])} were read as {stored(scale)}, not {asked}",
                "keep to that `scale`, or start afresh",
            )

    def warn_of_case(self, name: str, values: Collection[Value], what: str) -> None:
        if len(values) <= FEW_WORDS and (both := two_spellings(list(map(spelt, values)))):
            said = f"{quoted(both)} under {quoted([name])} count as two {what}"
            self._reading.warnings[name] = said

    def _chosen(
        self,
        counts: dict[Value, int],
        rows: int,
        column: Column,
        table: Table,
        plan: Plan,
        is_whole: bool,
    ) -> Scale:
        name = column.name
        is_first = name == table.names[0] and len(table.names) > 1
        if is_first and len(counts) < NEARLY_ALL * rows:
            refuse_baskets(plan, table)
        bare, units = _bare(counts, is_asked=name in plan.scales)
        is_text = are_multiples(counts, units) and self._reading.begun_in < 6
        if units and name not in plan.scales and (is_text or count_numbers(bare, column) is None):
            bare, units = counts, []
        scale = plan.scales.get(name) or guessed(
            bare,
            column,
            rows,
            numeric=plan.scales.get(None),
            split=self._reading.split,
            is_first=is_first and (not plan.ids or is_id_name(name)),
            is_whole=is_whole,
        )
        asked = plan.scales.get(name, plan.scales.get(None))
        needed = None if asked and not asked.bins else scale_with(self._reading.counted, name)
        if needed and (needed.cuts or scale.kind in ("bins", NAME.kind)):
            return needed._replace(bins=asked.bins if asked else 0)
        if scale == NOMINAL != asked and len(counts) <= FEW_WORDS:
            are_joined = is_whole and not self._reading.is_stream  # see `Scaler.whole`
            apart = [it for it in map(spelt, counts) if not (are_joined and cells.meaning(it))]
            fix = "spell them alike, or give the column the scale nominal"
            self.warn_of_case(name, apart, f"items; {fix}")
        unit = units[0] if units else ""
        if scale.cuts and not scale.unit:
            if others := [it for it in units if factor(it, unit) != 1]:
                raise table.origin.error(
                    f"the cells under {quoted([name])} are in {unit} and in {others[0]}",
                    f"say which the cuts are in, as in `scale` {name}={scale}{unit}",
                )
            return scale._replace(unit=unit)
        if scale.kind != "bins":
            return scale
        if scale is BINS and self._reading.begun_in >= 4:
            _refuse_several_currencies(name, counts, table)
        numbers = self.numbers(name, list(counts), unit, table)
        if all(map(isnan, numbers)) and (texts := [it for it in counts if it not in cells.UNKNOWN]):
            raise table.origin.error(*cells.not_a_number(texts[0], name))
        # Where all numbers are equal, there is nothing to cut.
        cuts = equal_count_cuts(*tallied(numbers, array("q", counts.values())), scale.bins)
        if len(units) > 1 or are_multiples(counts, units):
            cuts = tuple(dict.fromkeys(map(rounded_down, cuts)))
        return Scale("cuts", cuts, scale.bins, unit) if cuts else Scale("nominal", (), scale.bins)

    def numbers(self, name: str, values: Sequence[Value], unit: str, table: Table) -> array[float]:
        """Such a cell as 1,500 is read with the decimal mark that the other cells show."""
        values, factors = without_unit(values, unit, self._reading.begun_in)
        found = Numbers(values)
        mark = self._reading.decimal or found.mark or self._decimal_marks.get(name)
        if mark:
            self._decimal_marks[name] = mark
        elif found.unclear >= 0 and not (mark := self._mark_of_table(table)):
            value = values[found.unclear]
            if "," in spelt(value) or table.may_have_decimal_commas:
                raise table.origin.error(
                    f"{quoted([value])} under {quoted([name])} could be "
                    + " or ".join(map(spelt, cells.readings(value))),
                    "give `decimal` . or `decimal` , for the sign before a fraction",
                )
        numbers = found.under(mark or ".")
        for place, size in factors.items():
            numbers[place] = float(f"{numbers[place] * size:.12g}")  # so that 1100 g is 1.1 kg
        return numbers

    def _mark_of_table(self, table: Table) -> str | None:
        if self._last_table[0] is not table:
            columns = (Numbers(column.values, 0) for column in table.columns)
            marks = {each.mark for each in columns if each.mark and not each.words}
            self._last_table = table, marks.pop() if len(marks) == 1 else None
        return self._last_table[1]

    def has_decimal_commas(self, column: Column, table: Table) -> bool:
        """Whether it holds numbers like 1,5, which are to give the same items as 1.5."""
        reading = self._reading
        expected = reading.decimal == "," if reading.decimal else table.may_have_decimal_commas
        return (
            expected
            and not (reading.is_literal or reading.split)
            and not former.words(column.values, reading.begun_in)
            and all(
                value in cells.UNKNOWN or cells.readings(value)[1] is not None
                for value in column.values
            )
        )


def _refuse_several_currencies(name: str, values: Iterable[Value], table: Table) -> None:
    letters = set("".join([it for it in values if type(it) is str]))
    if len(signs := sorted(it for it in letters if category(it) == "Sc")) > 1:
        raise table.origin.error(
            f"the amounts under {quoted([name])} are in {' and '.join(signs)}",
            "convert them to one currency, or `ignore` the column",
        )


def _of_one_type(counts: dict[Value, int]) -> dict[Value, int]:
    """The 1 of a Parquet file is the "1" of a CSV file."""
    kinds = set(map(type, counts))
    if str not in kinds or kinds.isdisjoint((int, float)):
        return counts
    texts = Counter[Value]()
    for value, rows in counts.items():
        texts[value if isinstance(value, str) else spelt(value)] += rows
    return texts


def _bare(counts: dict[Value, int], is_asked: bool = False) -> tuple[dict[Value, int], list[str]]:
    """The values without their units, and those units."""
    if not (units := units_of(counts)) or not (is_asked or are_measures(list(counts), units)):
        return counts, []
    bare = Counter[Value]()
    for value, rows in zip(without_unit(list(counts), units[0])[0], counts.values(), strict=True):
        bare[value] += rows
    return bare, units
