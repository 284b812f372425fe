"""The rules for arguments, which the command line and the Python API both go through.

A rule takes a value and the name of its keyword, and returns the value as the miners want it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from fractions import Fraction
from functools import partial
from math import inf
from numbers import Number
from reprlib import repr as brief
from typing import Any, TypeVar

from orepipe.miners.core.errors import ArgumentError

Kind = TypeVar("Kind")
Rule = Callable[[Any, str], Any]

DEFAULT_LIMIT = 20_000_000

_DECIMAL = r"(\d{1,99}(\.\d{0,99})?|\.\d{1,99})([eE][+-]?\d\d?)?"
_FRACTION = r"\d{1,999}/0{0,99}[1-9]\d{0,999}"
_SHARE = rf"\s*({_DECIMAL}\s*%?|{_FRACTION})\s*"
_NUMBER = rf"\s*[+-]?({_DECIMAL}|{_FRACTION})\s*"


def wrong(name: str, wanted: str, value: object, fix: str = "") -> ArgumentError:
    return ArgumentError(f"`{name}` must be {wanted}, not {brief(value)}{fix and '; '}{fix}")


def is_number(value: Any) -> bool:
    """Whether it is finite and real. NumPy's numbers count, and booleans do not."""
    if type(value) is int:
        return True
    if not isinstance(value, Number) or isinstance(value, bool | complex):
        return False
    number: Any = value
    return bool(number == number and -inf < number < inf)


class Whole:
    """A whole number in a range. A minimum may have a fraction, and is rounded up.

    >>> COUNT(3.0, "max_size"), COUNT(2.5, "min_size")
    (3, 3)
    """

    def __init__(self, least: int, most: int | None = None) -> None:
        self.least, self.most = least, most

    def __call__(self, value: Any, name: str) -> int:
        if not is_number(value) or (value % 1 and not name.startswith("min_")):
            raise wrong(name, "a whole number", value)
        if value < self.least:
            raise wrong(name, f"at least {self.least}", value)
        if self.most is not None and value > self.most:
            raise wrong(name, f"at most {self.most:,}", value)
        return int(value) + bool(value % 1)


def exact_share(value: str | float | Fraction) -> Fraction:
    """A share as it was written, not as its nearest float.

    >>> exact_share("5%"), exact_share(0.28)
    (Fraction(1, 20), Fraction(7, 25))
    """
    text = str(value).strip()
    return Fraction(text[:-1].strip()) / 100 if text.endswith("%") else Fraction(text)


class Share:
    """`0.05`, `"5%"` or `"1/20"`, exactly. `counted` is the keyword for a count instead."""

    def __init__(self, *, zero: bool = True, one: bool = True, counted: str = "") -> None:
        self.zero, self.one, self.counted = zero, one, counted

    def __call__(self, value: Any, name: str) -> Fraction:
        if not (re.fullmatch(_SHARE, value) if isinstance(value, str) else is_number(value)):
            raise wrong(name, "a share such as 0.05 or 5%", value)
        share = exact_share(value)
        if 0 < share < 1 or (share == 0 and self.zero) or (share == 1 and self.one):
            return share
        offers = []
        if share > 1 and "%" not in str(value):
            offers += [f"{value}%"] if share <= 100 else []
            offers += [f"`{self.counted}` {share}"] if self.counted and share % 1 == 0 else []
        low, high = "at least" if self.zero else "above", "at most" if self.one else "below"
        wanted = "from 0 to 1" if self.zero and self.one else f"{low} 0 and {high} 1"
        offer = f"; did you mean {' or '.join(offers)}?" if offers else ""
        raise ArgumentError(f"`{name}` must be {wanted}, not {value}{offer}")


COUNT = Whole(0, 2**31 - 1)  # the kernels count in C integers
POSITIVE_COUNT = Whole(1, 2**31 - 1)
MIN_COUNT = Whole(1)
LIMIT = Whole(0)
NGRAM = Whole(2, 5)
ROUNDS = Whole(1, 1000)
FOLDS = Whole(2, 100)
SEARCH_LIMIT = Whole(1, 2**62)
SHARE = Share()
MIN_SUPPORT = Share(zero=False, counted="min_count")
DELTA = Share(one=False)


def jobs(value: Any, name: str = "jobs") -> int:
    """A number of cores. As in scikit-learn, -1 stands for all, -2 for all but one, and so on."""
    if count := Whole(-1024, 1024)(value, name):
        return count
    raise wrong(name, "at least 1, or -1 for all cores", value)


def number(value: Any, name: str) -> Fraction:
    """Any real number, exactly as it was written."""
    if not (re.fullmatch(_NUMBER, value) if isinstance(value, str) else is_number(value)):
        raise wrong(name, "a number such as 0.25 or -1/4", value)
    return Fraction(str(value))


def url(value: Any, name: str) -> str:
    if not isinstance(value, str) or "://" not in value:
        raise wrong(name, "an address such as https://shop.example/", value)
    return value


def fields(settings: object, **rules: Rule) -> None:
    """Hold each named field of a frozen dataclass to its rule."""
    for name, rule in rules.items():
        object.__setattr__(settings, name, rule(getattr(settings, name), name))


def optional(rule: Rule) -> Rule:
    return lambda value, name: None if value is None else rule(value, name)


def choice(value: Any, name: str, choices: Sequence[str]) -> str:
    """One of the choices, in any letter case."""
    if not isinstance(value, str) or value.lower() not in choices:
        raise wrong(name, f"one of {', '.join(choices)}", value)
    return value.lower()


def flag(value: Any, name: str) -> bool:
    """True or false. As a condition, the text "false" would count as true."""
    if str(value) not in ("True", "False", "1", "0", "1.0", "0.0") or isinstance(value, str):
        raise wrong(name, "True or False", value)
    return bool(value)


def flags(**values: Any) -> None:
    """Each may also be None, which leaves it off."""
    for name, value in values.items():
        optional(flag)(value, name)


def instance(value: Any, name: str, kind: type[Kind]) -> Kind:
    if not isinstance(value, kind):
        raise wrong(name, f"of the type {kind.__name__}", value)
    return value


def string(value: Any, name: str) -> str:
    """The kernels take no subclass, such as NumPy's strings."""
    return str(instance(value, name, str))


def is_table(value: object) -> bool:
    """Whether it is a data frame of any library, or a sparse matrix."""
    return hasattr(type(value), "columns") or hasattr(type(value), "nnz")


def collection(values: Any, name: str, of: str) -> Iterable[Any]:
    """Anything to loop over, unless the loop would give letters, keys or the names of columns."""
    if is_table(values):
        raise ArgumentError(f"`{name}` must be a list of {of}, not a data frame or a sparse matrix")
    is_iterable = isinstance(values, Iterable) or hasattr(values, "__getitem__")
    is_scalar = getattr(values, "ndim", None) == 0  # NumPy's can be indexed
    if not is_iterable or is_scalar or isinstance(values, str | bytes | bytearray | Mapping):
        raise wrong(name, f"a list of {of}", values)
    return values


def each(values: Any, name: str, of: str, rule: Callable[[Any, str], Kind]) -> Iterable[Kind]:
    """A collection's members, held to a rule: at once, or from an iterator as they are read."""
    checked = (rule(one, f"{name}[{at}]") for at, one in enumerate(collection(values, name, of)))
    return list(checked) if isinstance(values, Sized) else checked


def instances(values: Any, name: str, kind: type[Kind]) -> Iterable[Kind]:
    return each(values, name, f"{kind.__name__} values", partial(instance, kind=kind))


def mapping(value: Any, name: str, of: str) -> Mapping[Any, Any]:
    """A dictionary, or what has the `items()` of one, as a pandas Series has."""
    if isinstance(value, Mapping):
        return value
    if is_table(value) or not callable(getattr(value, "items", None)):
        raise wrong(name, f"a dictionary from {of}", type(value) if is_table(value) else value)
    if len(found := dict(value.items())) < len(value):
        raise ArgumentError(f"`{name}` has a key twice; it must be a dictionary from {of}")
    return found


def text(value: Any, name: str) -> str:
    """An item, a word or a label. These are text, so 7 and "7" are one."""
    if isinstance(value, str):
        return str(value)
    spelt = str(value)
    # No two libraries share a type for missing values or for booleans.
    is_blank = spelt in ("None", "nan", "NaN", "NaT", "<NA>", "--")
    if is_blank or spelt in ("True", "False"):
        fix = "leave out what is missing" if is_blank else "list the names that are true"
        raise ArgumentError(f"`{name}` holds {spelt} where a name is expected; {fix}")
    if isinstance(value, Iterable) and not isinstance(value, tuple | frozenset):
        raise ArgumentError(f"`{name}` holds {brief(value)} where a name is expected")
    return spelt


def texts(values: Any, name: str) -> list[str]:
    """Several of them, or one on its own."""
    if type(values) is list and {str}.issuperset(map(type, values)):
        return values
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        return [text(values, name)]
    return [text(value, name) for value in collection(values, name, "names")]
