"""The scale of a column that the user has given none, from its name and its values."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping

from orepipe.miners.tables.cells import LIST_SEPARATORS, UNKNOWN, is_code, listed
from orepipe.miners.tables.column_names import is_id_name, words_of
from orepipe.miners.tables.numbers import Numbers
from orepipe.miners.tables.plan import FITTED_ROWS
from orepipe.miners.tables.scales import MISSING, NAME, NOMINAL, SPLIT_AT, WITH_NA, Scale, spelt
from orepipe.miners.tables.table import Column, Nested, Value

MAX_NOMINAL_NUMBERS = 10
BINS = Scale("bins", bins=3)
# A column of numbers may have so many words, such as "unknown", or one for so many of its values.
# They stay items.
MAX_STRAY_WORDS, VALUES_PER_STRAY_WORD = 2, 20
NEARLY_ALL = 0.9
# In fewer rows, values may all differ by chance.
ROWS_FOR_NAMES, ROWS_FOR_FIRST_NAMES = 6, 3
# Fewer rows than this say little about a stream that goes on.
FEW_ROWS = 100
# So many of a column's values are looked at for lists.
_VALUES_FOR_LISTS = 500

_CODE_WORDS = frozenset("id code status statuscode zip zipcode postcode port sku".split())
_HTTP_STATUS = re.compile(r"(?:[123]0|22|4\d|5[0-3])\d")
_GRADE = re.compile("[1-6][+-]?")
# Beside one of these, NA is North America.
_REGIONS = frozenset("EU EMEA APAC APJ LATAM".split())


def count_numbers(counts: Mapping[Value, int], column: Column) -> int | None:
    """How many of the values are numbers, or None for a column of text, codes or lists."""
    values = [value for value in counts if value not in UNKNOWN]
    allowed = max(MAX_STRAY_WORDS, len(values) // VALUES_PER_STRAY_WORD)
    words = Numbers(values, allowed).words
    zeros = (it for it in values if type(it) is str and it[0] == "0")
    is_text = words > min(allowed, max(0, len(values) - words - 1)) or any(map(is_code, zeros))
    return None if is_text or column.offsets is not None else len(values) - words


def guessed(
    counts: Mapping[Value, int],
    column: Column,
    rows: int,
    *,
    numeric: Scale | None,
    split: str | None,
    is_first: bool,
    is_whole: bool,
) -> Scale:
    """`counts` are those in `rows` rows. `numeric` is the scale that is asked for all numbers."""
    name, distinct = column.name, len(counts) - len(MISSING & counts.keys())
    if column.offsets is not None or Nested in set(map(type, counts)):
        return NOMINAL
    if split and any(split in it and listed(it, split) != [it] for it in map(spelt, counts)):
        pieces = Counter(it for each in counts for it in listed(spelt(each), split))
        if len(pieces) < NEARLY_ALL * pieces.total() or distinct < NEARLY_ALL * rows:
            return NOMINAL
    numbers = count_numbers(counts, column)
    if not (numbers or split) and (separator := _list_separator(counts)):
        return Scale(SPLIT_AT + separator)
    is_id = is_id_name(name) and (is_first or name.startswith("Unnamed: "))
    is_id = is_id or (is_first and numbers == rows > MAX_NOMINAL_NUMBERS and _counts_rows(counts))
    holds_codes = column.is_categorical or not is_measure(name) or _are_codes(counts)
    least = ROWS_FOR_FIRST_NAMES if is_first else ROWS_FOR_NAMES
    if not is_whole and name:  # an address may differ in every row so far, and then in none
        least = MAX_NOMINAL_NUMBERS + 1 if is_id else FITTED_ROWS
    if (is_id or holds_codes or not numbers) and rows >= least and distinct >= NEARLY_ALL * rows:
        return NAME
    if not numbers:
        return WITH_NA if "NA" in counts and not _REGIONS.isdisjoint(counts) else NOMINAL
    return numeric or (NOMINAL if is_id or holds_codes or numbers <= MAX_NOMINAL_NUMBERS else BINS)


def is_measure(name: str) -> bool:
    """Whether many numbers under this name would be binned."""
    words = words_of(name)
    return _CODE_WORDS.isdisjoint(words[-1:]) or words[-2:-1] == ["of"]  # as in lines of code


def _counts_rows(counts: Mapping[Value, int]) -> bool:
    start = int(spelt(next(iter(counts))) != "0")
    return all(spelt(value) == str(number) for number, value in enumerate(counts, start))


def _are_codes(counts: Mapping[Value, int]) -> bool:
    def all_match(pattern: re.Pattern[str]) -> bool:
        return all(pattern.fullmatch(spelt(value)) for value in counts if value not in UNKNOWN)

    is_http = all_match(_HTTP_STATUS) and {"200", "404"} <= set(map(spelt, counts))
    return is_http or (all_match(_GRADE) and len(counts) > MAX_NOMINAL_NUMBERS)


def _list_separator(counts: Mapping[Value, int]) -> str | None:
    texts = [spelt(value) for value, _ in zip(counts, range(_VALUES_FOR_LISTS), strict=False)]
    for separator in LIST_SEPARATORS:
        if joined := sum(separator in text for text in texts):
            lists = [listed(text, separator) for text in texts]
            is_common = 3 * joined > len(texts)
            if _are_options(lists) or _list_codes(lists) or (is_common and _are_mixed(lists)):
                return separator
    return None


def _are_options(lists: list[list[str]]) -> bool:
    """A form keeps its options in their order, but each of them is also some answer by itself."""
    alone, longer = {it[0] for it in lists if len(it) == 1}, [it for it in lists if it[1:]]
    members = {member for each in longer for member in each}
    has_no_roles = len(members) == 2 or bool(_in_several_places(longer))  # unlike town and country
    return has_no_roles and 2 * sum(map(alone.issuperset, longer)) > len(longer)


def _list_codes(lists: list[list[str]]) -> bool:
    """Such as `CH,DE,LI` among `FR` and `IT`: every member has the same few letters."""
    members = {member for each in lists for member in each}
    is_short = set(map(len, members)) in ({2}, {3}) and all(map(str.isalpha, members))
    sizes = Counter(map(len, lists))
    return is_short and sizes[1] > 2 and max(sizes) > 1


def _are_mixed(lists: list[list[str]]) -> bool:
    """Lists differ in length. Unlike `Lyon, France`, members keep no place from either end."""
    moving = _in_several_places(lists) & _in_several_places([it[::-1] for it in lists])
    members = [member for each in lists for member in each]
    is_mixed = len(moving) > 1 and 3 * sum(it in moving for it in members) > len(members)
    return is_mixed and len(set(map(len, lists))) > 1


def _in_several_places(lists: list[list[str]]) -> set[str]:
    places = Counter(member for _, member in {it for each in lists for it in enumerate(each)})
    return {member for member, count in places.items() if count > 1}
