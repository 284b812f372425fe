"""A clue as the wrapper spells it, `follows: isbn`, and as the key that the kernels use."""

from collections.abc import Mapping

from orepipe.miners.wrappers.kinds import KINDS, NUMBERS, Kind
from orepipe.miners.wrappers.words import KIND_BITS, word_of

_KIND_MASK = 2**KIND_BITS - 1


def key_of(clue: str) -> int:
    kind, _, word = clue.partition(": ")
    return word_of(word) + NUMBERS[kind]


def spelt(key: int, spellings: Mapping[int, str]) -> str:
    return f"{kind_of(key).name}: {spellings[word_in(key)]}"


def kind_of(key: int) -> Kind:
    return KINDS[key & _KIND_MASK]


def word_in(key: int) -> int:
    return key & ~_KIND_MASK
