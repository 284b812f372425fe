"""English word forms, from the dictionary that comes with simplemma. Words are folded."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache

from orepipe.miners.text.front_coding import HEADER, FrontCoded

_FILE = "strategies/dictionaries/data/en.plzma"


@lru_cache(maxsize=1 << 18)
def english_lemma(word: str) -> str:
    """
    >>> [english_lemma(word) for word in ("mice", "sang", "paris", "u.s.")]
    ['mouse', 'sing', 'paris', 'u.s.']
    """
    return (_lemmas().get(word) or word).lower() if word.isalpha() else word


@lru_cache(maxsize=1 << 17)
def is_common(word: str) -> bool:
    """Whether the dictionary has it in small letters only.

    >>> is_common("prices"), is_common("smith"), is_common("xqzt")
    (True, False, False)
    """
    return is_ordinary(word) and not is_english(word.title())


def is_ordinary(word: str) -> bool:
    """Whether the dictionary has it in small letters, and perhaps as a name too."""
    return (_lemmas().get(word) or "").islower()


def is_english(word: str) -> bool:
    return _lemmas().get(word) is not None


@cache
def _lemmas() -> FrontCoded | Mapping[str, str]:
    """simplemma takes several times as long to load it, so it is asked only if its file changes."""
    import lzma
    from importlib.util import find_spec
    from pathlib import Path

    if (package := find_spec("simplemma")) and package.origin:
        with suppress(OSError, lzma.LZMAError):
            data = lzma.decompress((Path(package.origin).parent / _FILE).read_bytes())
            if data.startswith(HEADER):
                return FrontCoded(data)
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("en")
