"""The form in which words and names are compared."""

from functools import lru_cache

from orepipe.miners.core.normal_forms import normalize

# Invisible characters go, and typographic quotes and hyphens become those of the keyboard.
_PLAIN = str.maketrans("‘’“”‐", "''\"\"-", "\u00ad\u200b\u200c\u200d\u2060\ufeff")


def fold(text: str) -> str:
    """
    >>> fold("ＩＢＭ’s  Head\\nOffice")
    "ibm's head office"
    """
    if not text.isascii():
        text = normalize("NFKC", text).translate(_PLAIN)
    return " ".join(text.lower().split())


@lru_cache(maxsize=1 << 17)
def fold_word(word: str) -> str:
    """A token that is wholly invisible stays as it is."""
    return fold(word) or word
