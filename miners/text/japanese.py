"""Japanese sentences, by their punctuation, and words, by Sudachi.

K. Takaoka et al., "Sudachi: a Japanese Tokenizer for Business", LREC 2018.
"""

import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

from orepipe.miners.core.extras import import_extra
from orepipe.miners.text.english import breaks_line

LETTERS = "々〆ぁ-ゖゝゞァ-ヺー-ヾ\u3400-\u9fff\uf900-\ufaffｦ-ﾟ\U00020000-\U0003ffff"

# Sudachi refuses 64 KiB of normalised text at once, and a character can grow to 33 bytes.
LONGEST_PIECE = 1900

# So many letters are slow to compile, which English input is spared.
_RUN = f"[{LETTERS}]+"
_LATIN_WORD = re.compile("[A-Za-z]+")
_MARK = re.compile(r"[「『（(]|[」』）)]|(?:[。｡！？]|[.．!?](?<=[ぁ-ん].))[。！？!?]*|\s+")
_WRAP = f"(?<=[{LETTERS}])\r?\n[ \t]*(?=[{LETTERS}])"
_QUOTATION_LIMIT = 200

_this_thread = threading.local()


class Morpheme(NamedTuple):
    start: int
    end: int
    lemma: str
    part_of_speech: tuple[str, ...]


def is_japanese(text: str) -> bool:
    """Whether it has more Japanese letters than Latin words: a quoted name does not make it so.

    >>> is_japanese("NHK放送センター"), is_japanese("Tokyo (東京) is a city.")
    (True, False)
    """
    if text.isascii() or not re.search(_RUN, text):
        return False
    return sum(map(len, re.findall(_RUN, text))) > len(_LATIN_WORD.findall(text))


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """
    >>> list(sentence_spans("彼は「行く。」と言った。雨だ。"))
    [(0, 12), (12, 15)]
    """
    start = 0
    opened: list[int] = []
    for mark in _MARK.finditer(text):
        at, end = mark.span()
        if mark[0] in "「『（(":
            opened.append(at)
        elif mark[0] in "」』）)":
            del opened[-1:]
        elif mark[0].isspace():
            if end < len(text) and breaks_line(text, at, end, end + 1):
                yield start, at
                start, opened = end, []
        elif not opened or at - opened[-1] > _QUOTATION_LIMIT:
            yield start, end
            start, opened = end, []
    if start < len(text):
        yield start, len(text)


def analyse(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[list[Morpheme]]:
    """The morphemes of each span that has any. White space is left out."""
    for start, end in spans:
        morphemes = [
            morpheme
            for at in range(start, end, LONGEST_PIECE)
            for morpheme in _morphemes(text[at : min(at + LONGEST_PIECE, end)], at)
        ]
        if morphemes:
            yield morphemes


def unwrapped(text: str) -> str:
    """Without the line breaks that hard wrapping puts inside words."""
    return re.sub(_WRAP, "", text) if "\n" in text else text


def _morphemes(piece: str, offset: int) -> Iterator[Morpheme]:
    places: Sequence[int] = range(offset, offset + len(piece))
    if "\n" in piece:
        wraps = {offset + at for wrap in re.finditer(_WRAP, piece) for at in range(*wrap.span())}
        places, piece = [place for place in places if place not in wraps], unwrapped(piece)
    for each in _tokeniser().tokenize(piece):
        start, end = each.begin(), each.end()
        if piece[start:end].strip():
            yield Morpheme(
                places[start], places[end - 1] + 1, each.dictionary_form(), each.part_of_speech()
            )


def _tokeniser() -> Any:
    """Threads can share Sudachi's dictionary, but not a tokeniser."""
    if not hasattr(_this_thread, "tokeniser"):
        dictionary = _dictionary()
        # SudachiPy 0.7 renamed the method, and GiNZA still needs 0.6.
        _this_thread.tokeniser = (getattr(dictionary, "tokenizer", None) or dictionary.create)()
    return _this_thread.tokeniser


@cache
def _dictionary() -> Any:
    import_extra("sudachidict_core", "ja")
    return import_extra("sudachipy", "ja").Dictionary()
