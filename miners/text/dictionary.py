"""English word forms, from the dictionary that comes with simplemma. Words are folded."""

from collections.abc import Mapping
from functools import cache, lru_cache


@lru_cache(maxsize=1 << 18)
def english_lemma(word: str) -> str:
    """
    >>> [english_lemma(word) for word in ("mice", "sang", "paris", "u.s.")]
    ['mouse', 'sing', 'paris', 'u.s.']
    """
    return _lemmas().get(word, word).lower() if word.isalpha() else word


@lru_cache(maxsize=1 << 17)
def is_common(word: str) -> bool:
    """Whether the dictionary has it in small letters only.

    >>> is_common("prices"), is_common("smith"), is_common("xqzt")
    (True, False, False)
    """
    return is_ordinary(word) and word.title() not in _lemmas()


def is_ordinary(word: str) -> bool:
    """Whether the dictionary has it in small letters, and perhaps as a name too."""
    return _lemmas().get(word, "").islower()


def is_english(word: str) -> bool:
    return word in _lemmas()


@cache
def _lemmas() -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("en")
