"""Text and queries for an SQLite FTS5 index.

FTS5 splits at spaces, which Japanese lacks. Indexing it by character, and searching by phrase,
finds a name however a tokeniser would have cut its surroundings.
"""

import re

from orepipe.miners.text import english
from orepipe.miners.text.folding import fold
from orepipe.miners.text.japanese import LETTERS

FTS5_TOKENIZER = "unicode61 remove_diacritics 2"

_JAPANESE_RUN = re.compile(f"[{LETTERS}]+")
_STRETCH = re.compile(r"(?<!\S)[!-~]*+[^\0-\x7f\s]\S*")
_WORD = re.compile(r"[^\W_]+")


def searchable(text: str) -> str:
    """
    >>> searchable("東京のＮＨＫ").split()
    ['東', '京', 'の', 'nhk']
    >>> searchable("Kobe™")
    'kobe tm'
    """
    if text.isascii():
        return text
    # Folding makes letters of some signs, so they are first cut off as the tokeniser cuts them.
    spaced = _STRETCH.sub(_tokens, text)
    return _JAPANESE_RUN.sub(lambda run: f" {' '.join(run[0])} ", fold(spaced))


def _tokens(stretch: re.Match[str]) -> str:
    text = stretch[0]
    if text.isascii() or text.isalpha():
        return text
    starts, ends = english.token_spans(text, [(0, len(text))])
    return " ".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def phrase(text: str) -> str | None:
    """A query for these words in this order, whatever they mean to FTS5. None if there is no word.

    >>> phrase('AND "x*'), phrase("*")
    ('"AND ""x*"', None)
    """
    words = searchable(text).replace("\0", " ")
    return '"' + words.replace('"', '""') + '"' if _WORD.search(words) else None
