"""Numbers that are written with their unit, such as `1.24 kg`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from orepipe.miners.tables.cells import is_number
from orepipe.miners.tables.reading import LATEST_RULES
from orepipe.miners.tables.table import Value

# One or two short words, such as `km/h`, `°C`, `m²` or `sq ft`.
UNIT = r"(?![eE]\d)(?:[^\W\d_]|°)(?:[^\W\d_]|[/.]){0,11}[23]?(?: [^\W\d_]{1,6}\.?)?"
_WITH_UNIT = re.compile(rf"([-+−]?[\d.,][\d.,'’\s]*?)\s*({UNIT})")

# The units that convert into each other. From KB to MB a step may be 1000 or 1024, and the larger
# keeps the sizes in their order in both cases.
_SIZES: list[dict[str, float]] = [
    {"mg": 1e-3, "g": 1, "kg": 1e3, "t": 1e6, "oz": 28.349523125, "lb": 453.59237},
    {"mm": 1e-3, "cm": 1e-2, "m": 1, "km": 1e3, "in": 0.0254, "ft": 0.3048, "mi": 1609.344},
    {"ml": 1e-3, "cl": 1e-2, "dl": 0.1, "l": 1},
    {"ns": 1e-9, "μs": 1e-6, "us": 1e-6, "ms": 1e-3, "s": 1, "sec": 1, "second": 1}
    | {"min": 60, "minute": 60, "h": 3600, "hr": 3600, "hour": 3600, "day": 86_400},
    {"b": 1, "byte": 1, "kib": 2**10, "mib": 2**20, "gib": 2**30, "tib": 2**40}
    | {"kb": 2**10, "mb": 2**20, "gb": 2**30, "tb": 2**40},
]
# As `du -h` and `ls -lh` write sizes, and people write counts. These keep their case.
_MULTIPLES = {"k": 2**10, "K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40}
# A column is binned unasked only under a known unit, since 3rd, 9 pm and 12 Main are no measures.
_KNOWN = set().union(
    *_SIZES,
    "week month year yr °c °f ° km/h mph m/s m2 m² m3 m³ ha pc px kcal kj w kw kwh v "
    "mah hp cc hz khz mhz ghz db bar psi hpa mmhg bpm rpm".split(),
    ["sq ft"],
)
_LABEL = re.compile(r"(?:1[5-9]|20)\d0s|\d+B")  # a decade, or a seat


def are_measures(values: Sequence[Value], units: Sequence[str]) -> bool:
    """Whether the units are known, and fit every value that starts like a number."""
    numbers = [it for it in without_unit(values, units[0])[0] if str(it)[:1].isdigit()]
    is_labels = all(_LABEL.fullmatch(str(it)) for it in values)
    is_known = _folded(units[0]) in _KNOWN or are_multiples(values, units)
    return is_known and not is_labels and all(map(is_number, numbers))


def are_multiples(values: Iterable[Value], units: Collection[str]) -> bool:
    """Some have a fraction, and none has four digits, unlike seats or races such as 1500M."""
    if "K" not in units and not ("M" in units and {"k", "G"}.intersection(units)):
        return False
    texts = "\n".join(map(str, values))
    has_fraction = re.search(r"\d[.,]\d ?[kKMGT]$", texts, re.MULTILINE)
    return bool(has_fraction) and not re.search(r"(?:[2-9]\d|1[1-9])\d\d ?[KM]", texts)


def factor(unit: str, wanted: str) -> float | None:
    """How many of `wanted` one `unit` is, or None if they measure different things.

    >>> factor("g", "KG"), factor("year", "years"), factor("s", "kg")
    (0.001, 1.0, None)
    """
    if unit in _MULTIPLES and wanted in _MULTIPLES:
        return _MULTIPLES[unit] / _MULTIPLES[wanted]
    return _factor_of_measure(unit, wanted)


def _factor_of_measure(unit: str, wanted: str) -> float | None:
    one, other = map(_folded, (unit, wanted))
    if one == other:
        return 1.0
    return next((it[one] / it[other] for it in _SIZES if one in it and other in it), None)


def rounded_down(cut: float) -> float:
    """A converted number may have a fraction too long to read.

    >>> rounded_down(50 / 60), rounded_down(1100.25)
    (0.8333, 1100.25)
    """
    if len(repr(cut).partition(".")[2]) <= 4:
        return cut
    from decimal import ROUND_FLOOR, Context

    return float(Context(4, ROUND_FLOOR).create_decimal(repr(cut)))


def units_apart(value: Value, unit: str) -> set[str]:
    """The value's unit and the given one, if they differ."""
    match = _with_unit(value)
    return {_folded(match[2])} ^ {_folded(unit)} if match else set()


def _folded(unit: str) -> str:
    """In any case, and singular or plural, except that M is not m."""
    word = unit if unit in ("M", "Mg", "Ms", "Mm") else unit.casefold().removesuffix(".")
    return word.removesuffix("s") if len(word) > 2 else word


def units_of(counts: Mapping[Value, int]) -> list[str]:
    """The commonest unit and those that convert into it, if most values have one of them."""
    first = (it for it, _ in zip(counts, range(100), strict=False) if isinstance(it, str))
    if not any(_WITH_UNIT.fullmatch(it) and not is_number(it) for it in first):  # as 5 EUR is
        return []
    found = [(it[2], rows) for text, rows in counts.items() if (it := _with_unit(text))]
    tally = Counter[str]()
    for unit, rows in found:
        tally[unit] += rows
    commonest, *_ = ranked = sorted(tally, key=lambda unit: (-tally[unit], unit))
    units = dict.fromkeys(it for it in ranked if factor(it, commonest))
    is_most = 2 * sum(unit in units for unit, _ in found) > len(counts)
    return list(units) if is_most or are_multiples(counts, units) else []


def without_unit(
    values: Sequence[Value], unit: str, begun_in: int = LATEST_RULES
) -> tuple[list[Value], dict[int, float]]:
    """The bare numbers, and by their place the factors of those that had another unit.

    >>> without_unit(["1,5 kg", "250g", "2 m"], "kg")
    (['1,5', '250', '2 m'], {1: 0.001})
    >>> without_unit(["4.0K", "1.5M", "512"], "K")
    (['4.0', '1.5', '512'], {1: 1024.0, 2: 0.0009765625})
    """
    bare, factors = list(values), {}
    known: dict[str, float | None] = {}
    for place, match in enumerate(map(_with_unit, values if unit else ())):
        if match and match[2] not in known:
            is_read = begun_in >= 6 or match[2] not in _MULTIPLES or unit not in _MULTIPLES
            known[match[2]] = (factor if is_read else _factor_of_measure)(match[2], unit)
        if match and (size := known[match[2]]):
            bare[place] = match[1]
            if size != 1:
                factors[place] = size
    if begun_in >= 6 and unit in _MULTIPLES and not {"k", "K", "M"}.isdisjoint([unit, *known]):
        plain = (place for place, value in enumerate(values) if is_number(value))
        factors |= dict.fromkeys(plain, 1 / _MULTIPLES[unit])
    return bare, factors


def _with_unit(value: Value) -> re.Match[str] | None:
    return _WITH_UNIT.fullmatch(value) if isinstance(value, str) else None
