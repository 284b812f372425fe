"""Finds an example's value in a text, although it may be typed otherwise than the page has it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate
from unicodedata import normalize

from orepipe.miners.wrappers.apply.cuts import NUMBER, SIGN, squeezed

Range = tuple[int, int]

_NOT_LETTERS = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if not chr(code).isalnum())
_AMOUNT = re.compile(rf"(?P<sign>{SIGN})(?P<unit>[^\w\s.,(\[-]? ?)(?P<digits>{NUMBER})")
_LONE_AMOUNT = re.compile(rf"{_AMOUNT.pattern}(?P<after> ?[^\w\s]?)")
# With fewer digits, a code such as 1-2 is too easily some number.
_SHORTEST_CODE = 5


def letters(text: str) -> str:
    """
    >>> letters("Küchen\\u00admaschine, ½ PRICE!")
    'kuchenmaschine12price'
    """
    if text.isascii():
        return text.encode().lower().translate(None, _ASCII_MARKS).decode()
    return _NOT_LETTERS.sub("", normalize("NFKD", text).casefold())


def same(found: str, wanted: str) -> bool:
    """Whether they differ only in case, punctuation or the way that a number is written.

    >>> same("1 150,00", "1150"), same("1.5", "15"), same("-5", "5"), same("A-b!", "ab")
    (True, False, False, True)
    """
    if found == wanted:
        return True
    if amounts(found) and amounts(wanted):
        return bool(amounts(found) & amounts(wanted))
    return match_key(found) == match_key(wanted)


def same_values(found: Sequence[str], wanted: Sequence[str]) -> bool:
    return len(found) == len(wanted) and all(map(same, found, wanted))


def same_in_any_order(found: Sequence[str], wanted: Sequence[str]) -> bool:
    return same_values(found, wanted) or same_values(
        *(sorted(e, key=match_key) for e in (found, wanted))
    )


@lru_cache(maxsize=4096)
def amounts(text: str) -> frozenset[Decimal]:
    """What a lone number may stand for: `1.150` is 1.15 in English and 1150 in German."""
    match = _LONE_AMOUNT.fullmatch(text)
    return _amounts(match) if match else frozenset()


def search_keys(value: str) -> set[str]:
    """The `letters` of any text that holds the value have one of these in them."""
    digits = (letters(f"{amount.normalize():f}") for amount in amounts(value))
    return {letters(value), *digits} - {""}


def occurrences(text: str, value: str, start: int) -> Iterator[Range]:
    """From the closest way of writing it to the loosest."""
    if amounts(value):
        yield from _equal_amounts(text, value, start)
    yield from _occurrences(text, value, start, squeezed)
    yield from _occurrences(text, value, start, _caseless)
    if amounts(value) and len(letters(value)) < _SHORTEST_CODE:
        return
    for first, end in _occurrences(text, value, start, letters):
        if same(text[first:end], value):
            yield _with_punctuation(text, first, end)


def _occurrences(text: str, value: str, start: int, form: Callable[[str], str]) -> Iterator[Range]:
    """`form` gives the same for a text as for its characters one by one."""
    wanted, joined = form(value), form(text)
    if not wanted or wanted not in joined:
        return
    sizes = {letter: len(form(letter)) for letter in set(text)}
    ends = list(accumulate(map(sizes.__getitem__, text)))
    at = joined.find(wanted, ends[start - 1] if start else 0)
    while at >= 0:
        yield bisect_right(ends, at), bisect_right(ends, at + len(wanted) - 1) + 1
        at = joined.find(wanted, at + len(wanted))


def _caseless(text: str) -> str:
    return squeezed(text).casefold()


def _with_punctuation(text: str, first: int, end: int) -> Range:
    """An example without punctuation also lacks the marks at its ends. A bullet stays outside."""
    if not letters(text[:first]):
        first = text.rfind(" ", 0, first) + 1
    if not letters(text[end:]):
        end = len(text)
    elif text[end] == ")" and "(" in text[first:end]:
        end += 1
    return first, end


def _equal_amounts(text: str, value: str, start: int) -> Iterator[Range]:
    """With its unit only if the value has one, and those spelt like the value first."""
    given = _LONE_AMOUNT.fullmatch(value)
    assert given
    found = []
    for match in _AMOUNT.finditer(text, start):
        if _amounts(match) & amounts(value):
            first = match.start() if match["sign"] else match.start("digits")
            if given["unit"].strip() and match["unit"].strip():
                first = match.start()
            unit = re.compile(rf" ?{re.escape(given['after'].strip())}").match(text, match.end())
            found.append((first, unit.end() if unit and given["after"].strip() else match.end()))
    exact = [each for each in found if text[slice(*each)] == value]
    yield from exact or found


def _amounts(match: re.Match[str]) -> frozenset[Decimal]:
    sign = "-" if match["sign"] in ("-", "−") else ""
    digits = re.sub("[ '’]", "", match["digits"])
    readings = (
        digits.replace(group, "").replace(point, ".")
        for point, group in (".,", ",.")
        if re.fullmatch(rf"(\d+|\d{{1,3}}(\{group}\d\d\d?)*\{group}\d{{3}})(\{point}\d+)?", digits)
    )
    # A leading zero makes a code, such as the 02886 of an address.
    return frozenset(Decimal(sign + each) for each in readings if not re.match(r"0\d", each))


@lru_cache(maxsize=4096)
def match_key(value: str) -> str:
    """Equal for values that are the `same`, and for a few more."""
    if amounts(value):
        return min(search_keys(value), key=len)
    return letters(value) or squeezed(value)
