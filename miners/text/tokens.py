"""The one tokeniser and sentence splitter. A text's script decides its language."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from orepipe.miners.text import english, japanese
from orepipe.miners.text.folding import fold_word

Spans = Sequence[tuple[int, int]]


class Tokens(NamedTuple):
    """Token `i` is spelt `text[starts[i]:ends[i]]`, and `words[i]` is its folded form.

    A sentence is a range of tokens, and is never empty. Japanese tokens have `morphemes`.
    """

    words: list[str]
    starts: Sequence[int]
    ends: Sequence[int]
    sentences: list[tuple[int, int]]
    morphemes: Sequence[japanese.Morpheme] = ()

    @property
    def japanese(self) -> bool:
        return bool(self.morphemes)


def tokenise(text: str, sentences: Spans | None = None) -> Tokens:
    """With `sentences`, which are offsets in order, only the text inside them is read.

    >>> tokens = tokenise("Dr. Ito's firm is Kobe-based. It grew 4.5%.")
    >>> [" ".join(tokens.words[first:last]) for first, last in tokens.sentences]
    ["dr. ito 's firm is kobe - based .", 'it grew 4.5 % .']
    """
    if sentences and min(start for start, _ in sentences) < 0:
        raise ValueError("a sentence starts before the text: offsets count from 0")
    if japanese.is_japanese(text):
        return _japanese(text, sentences)
    starts, ends = english.token_spans(text, sentences or [(0, len(text))])
    if sentences:
        cuts = sorted({0, *(bisect_left(starts, end) for _, end in sentences)})
        ranges = list(pairwise(cuts))
    else:
        ranges = english.sentence_ranges(text, starts, ends)
    return Tokens(english.folded_words(text, starts, ends), starts, ends, ranges)


def _japanese(text: str, sentences: Spans | None) -> Tokens:
    analysed = list(japanese.analyse(text, sentences or japanese.sentence_spans(text)))
    morphemes = [morpheme for sentence in analysed for morpheme in sentence]
    return Tokens(
        [fold_word(japanese.unwrapped(text[each.start : each.end])) for each in morphemes],
        [each.start for each in morphemes],
        [each.end for each in morphemes],
        list(pairwise(accumulate(map(len, analysed), initial=0))),
        morphemes,
    )
