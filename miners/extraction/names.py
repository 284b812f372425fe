"""What the two names of an occurrence say by themselves, whatever the words between them."""

import re
from itertools import chain

import numpy as np

from orepipe.miners.extraction.mentions import Form
from orepipe.miners.extraction.network import Signals
from orepipe.miners.extraction.occurrences import (
    Floats,
    Integers,
    Mask,
    Occurrences,
    largest_by,
    numbering,
)
from orepipe.miners.extraction.views import GroupView, View

_NEIGHBOURS = np.array([-2, -1, 1, 2, 3])
_WORD = re.compile(r"\w+")
_YEAR = re.compile(r"\d{4}")
_REPEATS = re.compile(r"(.)(?=\1)")
_SHAPES = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", "A" * 26 + "a" * 26 + "0" * 10
)


def spelling(found: Occurrences, population: Floats, side: int) -> View:
    """How a side is spelt. Of a name's spellings the last in the alphabet stands for all."""
    numbers, names = numbering(), np.unique(found.sides[:, side], return_inverse=True)[1]
    spellings = map(found.spellings.__getitem__, found.column("name")[:, side].tolist())
    spelt = dict(sorted(set(zip(names.tolist(), spellings, strict=True))))
    features = [[numbers[each] for each in _features(name)] for name in spelt.values()]
    rows = np.repeat(np.arange(len(features)), list(map(len, features)))
    return GroupView(names, population, rows, np.fromiter(chain(*features), np.int32))


def company(found: Occurrences, population: Floats, side: int, stems: Integers) -> View:
    """The words next to any mention of a side's name, which tell a band from a school."""
    names = np.unique(found.sides[:, side], return_inverse=True)[1]
    row_of = np.full(len(found.keys), -1)
    row_of[found.column("name")[:, side]] = names
    mentions = found.mentions
    mentions = mentions[(row_of[mentions["name"]] >= 0) & (mentions["form"] == Form.NAMED)]
    words = stems[mentions["position"][:, None] + _NEIGHBOURS] * 2 + (_NEIGHBOURS > 0)
    rows = np.repeat(row_of[mentions["name"]], len(_NEIGHBOURS))
    return GroupView(names, population, rows, words.ravel())


def years(found: Occurrences) -> Signals:
    """Of the years that a document pairs with a name, one that starts it is mostly the earliest."""
    names = found.column("name")
    in_names = (_YEAR.search(name) for name in found.spellings)
    year = np.array([float(each[0]) if each else 0 for each in in_names])[names].max(axis=1)

    def is_largest(values: Floats) -> Mask:
        return (year > 0) & (values == largest_by(names[:, 0], values * (year > 0))[names[:, 0]])

    return {"earliest year": is_largest(1e4 - year), "latest year": is_largest(year)}


def _features(name: str) -> list[str]:
    """
    >>> _features("13 March")
    ['13', 'march', '<13 M', '>rch', '>ch', '=0 Aa', '#1']
    """
    shape = _REPEATS.sub("", name.translate(_SHAPES))[:6]
    ending = name[-3:] if name.isascii() else name[-1:]
    marked = f"<{name[:4]}", f">{ending}", f">{name[-2:]}", f"={shape}", f"#{name.count(' ')}"
    return [*_WORD.findall(name.lower()), *marked]
