"""The options that say how a table becomes sets. Commands and Python functions share them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypedDict

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.tables.scales import MISSING, Scale, separator

LAYOUTS = ("long", "cross", "table")
DATE_ORDERS = ("dmy", "mdy")
LATEST_RULES = 8

Names = str | int | Iterable[str | int] | None


class ReadingOptions(TypedDict, total=False):
    """For `**reading: Unpack[ReadingOptions]`. `layout` is the command's `--from`."""

    columns: Names
    ignore: Names
    id_key: Names
    items_key: Names
    split: str | None
    scale: str | Iterable[str] | Mapping[Any, str] | None
    layout: str | None
    decimal: str | None
    all_rows: bool


@dataclass
class Reading:
    """`scale` has None for the scale of all columns that are not named.

    `fitted` gains what was decided for each column when it was first met, as text that can be
    stored. A column that is in it is not judged again, so the batches of a stream read alike.
    `notes` gains what else the user may like to know, and `warnings` what they must know, such as
    a row that was taken for no data. A saved stream goes on reading cells by the rules of the state
    version that it was `begun_in`, since its rows are known by their items and times.
    `is_stream` says that more tables may follow even one that is given whole, and `wants_ids` that
    the names of the rows will be shown. The scales have to give the items that are to be `counted`.
    Whole tables go to `set_aside`, if there is one, and give no sets yet.

    >>> Reading.of(id_key="order", scale="age=cuts:18").scale
    {'age': Scale(kind='cuts', cuts=(18.0,), bins=0, unit='')}
    """

    columns: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    id_key: tuple[str, ...] = ()
    items_key: tuple[str, ...] = ()
    split: str | None = None
    scale: Mapping[str | None, Scale] = field(default_factory=dict)
    layout: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    time_key: str | None = None
    date_order: str | None = None
    all_rows: bool = False
    fitted: dict[str, str] = field(default_factory=dict, compare=False)
    notes: dict[str, str] = field(default_factory=dict, compare=False)
    warnings: dict[str, str] = field(default_factory=dict, compare=False)
    spellings: dict[str, str] = field(default_factory=dict, compare=False)  # of columns' names
    headers: dict[str, list[str]] = field(default_factory=dict, compare=False)  # first, by layout
    counted: Sequence[str] = ()
    set_aside: list[Any] | None = None
    unmet: dict[str, Exception | None] | None = None
    begun_in: int = LATEST_RULES
    is_stream: bool = False
    wants_ids: bool = False

    @classmethod
    def of(cls, **options: Any) -> Reading:
        """From keywords as a user gives them."""
        for name in options.keys() - _RULES.keys():
            raise ArgumentError(f"there is no keyword `{name}`")
        given = {name: value for name, value in options.items() if value is not None}
        return cls(**{name: _RULES[name](value, name) for name, value in given.items()})

    @contextmanager
    def of_several(self, inputs: int) -> Iterator[Reading]:
        """A column that is picked, ignored or scaled has to be in one of the inputs at least."""
        reading = replace(self, unmet={} if inputs > 1 else None)
        yield reading
        for error in filter(None, (reading.unmet or {}).values()):
            raise error

    def given(self) -> list[str]:
        """The keywords that are set."""
        return [name for name in _RULES if getattr(self, name)]

    def spelt(self) -> dict[str, list[str]]:
        """The keywords that are set, as text that does not depend on the order they came in.

        >>> Reading.of(ignore=["c, a", "b"], scale={"age": "CUTS:18.0"}).spelt()
        {'ignore': ['a', 'b', 'c'], 'scale': ['age=cuts:18']}
        """
        spelt = {}
        for name in self.given():
            values = getattr(self, name)
            if name == "scale":
                values = [f"{key}={how}" if key else str(how) for key, how in values.items()]
            elif name in ("columns", "ignore"):
                values = {part.strip() for each in values for part in each.split(",")} - {""}
            elif values is True:
                values = []
            spelt[name] = [values] if isinstance(values, str) else sorted(values)
        return spelt

    def namers(self) -> dict[str, str]:
        """What is `fitted` for the rows' names. Over several inputs, those may well repeat."""
        return {name: how for name, how in self.fitted.items() if how == "name"}

    def as_spelt_before(self, names: list[str]) -> list[str]:
        """The column `Item` of this file is the `item` of an earlier one, unless it has both."""
        if self.begun_in < 4 or len(set(map(folded, names))) < len(names):
            return names
        names = list(map(self._as_counted, names))
        known = self.spellings
        known |= {folded(name): name for name in reversed(self.fitted)}
        return [it if it in self.fitted else known.setdefault(folded(it), it) for it in names]

    def _as_counted(self, name: str) -> str:
        spellings = self._counted_columns.get(name.casefold(), [name])
        return name if name in spellings else spellings[0]

    @cached_property
    def _counted_columns(self) -> dict[str, list[str]]:
        """By their lower case, the parts of the counted items that could be a column's name."""
        found: dict[str, list[str]] = {}
        for item in self.counted:
            rest = re.sub(r"^-?\d[^=]*<=", "", item)
            for end in re.finditer("[=<>]|$", rest):
                found.setdefault(rest[: end.start()].casefold(), []).append(rest[: end.start()])
        return found

    @property
    def picks_columns(self) -> bool:
        return bool(self.columns or self.ignore or self.scale)

    @property
    def leaves_layout_open(self) -> bool:
        return not (self.layout or self.items_key or self.picks_columns or self.time_key)

    @property
    def is_old(self) -> bool:
        return self.begun_in < 3

    @property
    def keeps_all_rows(self) -> bool:
        return self.all_rows or self.is_old

    @cached_property
    def is_literal(self) -> bool:
        """Whether every cell is taken as it is written, even NA."""
        return self.scale.get(None) == Scale("nominal")

    @property
    def gaps(self) -> frozenset[str]:
        """The cells that give no item."""
        return frozenset(("",)) if self.is_literal else MISSING


def members(cell: Mapping[Any, Any]) -> list[Any]:
    """The items of an object such as `{"tea": 2, "jam": 0, "new": false}`."""
    return [key for key, value in cell.items() if value not in (0, None)]


def folded(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").split())


def _names(value: Any, name: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(checks.texts(value, name)))


def _separator(value: Any, name: str) -> str:
    if not checks.string(value, name):
        raise checks.wrong(name, "a separator such as ','", value)
    return separator(value)


def _scales(value: Any, name: str) -> dict[str | None, Scale]:
    pairs: Iterable[tuple[str | None, Any]]
    if isinstance(value, Mapping):
        pairs = [(checks.text(column, name), how) for column, how in value.items()]
    else:
        parts = (each.rpartition("=") for each in checks.texts(value, name))
        pairs = [(column.strip() if equals else None, how) for column, equals, how in parts]
    scales: dict[str | None, Scale] = {}
    for column, how in pairs:
        if column in scales:
            raise ArgumentError(f"`{name}` is given twice for {column or 'all columns'}")
        scales[column] = Scale.of(how, name)
    return scales


_RULES: dict[str, checks.Rule] = {
    **dict.fromkeys(("columns", "ignore", "id_key", "items_key"), _names),
    "split": _separator,
    "scale": _scales,
    "layout": lambda value, name: checks.choice(value, name, LAYOUTS),
    "decimal": lambda value, name: checks.choice(value, name, (".", ",")),
    "sheet": checks.text,
    "time_key": checks.text,
    "date_order": lambda value, name: checks.choice(value, name, DATE_ORDERS),
    "all_rows": checks.flag,
}
