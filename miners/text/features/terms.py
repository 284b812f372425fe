"""Finds a thesaurus's entries in text, and spells them as it does."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress, count, pairwise

from orepipe.miners.text import english
from orepipe.miners.text.dictionary import english_lemma, is_ordinary
from orepipe.miners.text.folding import fold
from orepipe.miners.text.word_lists import is_acronym


class Terms:
    """With `lemma`, English terms match in any inflection. The `cased` ones match as spelt.

    >>> terms = Terms(["New York", "interest rate", "rate"], lemma=True)
    >>> list(terms.find(terms.comparable("new york interest rates".split())))
    [(0, 2, 'New York'), (2, 4, 'interest rate')]
    """

    def __init__(self, terms: Iterable[str], lemma: bool = False) -> None:
        self._terms = list(terms)
        self._lemma = lemma
        self.cased = _cased(self._terms)
        caseless = [term for term in self._terms if term not in self.cased]
        tokens = list(map(self._tokens, caseless))
        self._openings = {(words[0], words[1]) for words in tokens if len(words) > 1}
        spellings = _spellings(zip(map(" ".join, tokens), caseless, strict=True))
        self._spaced = spellings, sorted(key for key in spellings if " " in key)

    def including(self, others: Iterable[str]) -> Terms:
        """These terms, and those of the others that match differently."""
        spellings = self._spaced[0]
        new = (
            term
            for term in others
            if " ".join(self._tokens(term)) not in spellings and term not in self._unspaced[0]
        )
        return Terms([*self._terms, *new], self._lemma)

    def comparable(self, words: list[str], japanese: bool = False) -> list[str]:
        """Folded words, as `find` takes them."""
        return list(map(english_lemma, words)) if self._lemma and not japanese else words

    def find(self, words: Sequence[str], japanese: bool = False) -> Iterator[tuple[int, int, str]]:
        """The longest terms of several tokens, from left to right, each with its range."""
        if not self._terms:
            return
        spellings, keys = self._unspaced if japanese else self._spaced
        glue = "" if japanese else " "
        free = 0
        may_open = words if japanese else map(self._openings.__contains__, pairwise(words))
        for first in compress(count(), may_open):
            if first < free:
                continue
            key, term = words[first], None
            for last in range(first + 1, len(words)):
                key += glue + words[last]
                at = bisect_left(keys, key)
                if at == len(keys) or not keys[at].startswith(key) or not words[last]:
                    break
                if key in spellings:
                    free, term = last + 1, spellings[key]
            if term:
                yield first, free, term

    def spelt(self, word: str) -> str:
        """A word of one token as the terms spell it."""
        return self._spaced[0].get(word, word)

    @cached_property
    def _unspaced(self) -> tuple[dict[str, str], list[str]]:
        """Japanese is matched by its characters, since a term's tokens depend on its context."""
        spellings = _spellings((fold(term).replace(" ", ""), term) for term in self._terms)
        return spellings, sorted(spellings)

    def _tokens(self, term: str) -> list[str]:
        if term.isascii() and term.replace(" ", "").isalnum():
            words = term.lower().split()
        else:
            words = english.folded_words(term, *english.token_spans(term, [(0, len(term))]))
        return self.comparable(words)


def _cased(terms: list[str]) -> set[str]:
    """Those that only their capitals tell from an ordinary word: acronyms, and names that look
    inflected. Capitals say nothing where they are the style of the whole list.

    >>> sorted(_cased(["WHO", "DNA", "Windows", "Norwich", "birds", "owl"]))
    ['WHO', 'Windows']
    """
    words = [term for term in terms if term.isalpha() and term.isascii() and len(term) > 1]
    acronyms = [] if all(map(str.isupper, words)) else filter(is_acronym, words)
    names = list(filter(str.istitle, words))
    inflected = (name for name in names if english_lemma(name.lower()) != name.lower())
    chosen = {*acronyms, *(inflected if 2 * len(names) < len(words) else ())}
    return {term for term in chosen if is_ordinary(term.lower())}


def _spellings(keyed: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Of terms that match alike, such as "Turkey", "turkeys" and "turkey", the plainest wins."""
    spellings: dict[str, str] = {}
    for key, term in keyed:
        if key not in spellings or _plainness(key, term) > _plainness(key, spellings[key]):
            spellings[key] = term
    return spellings


def _plainness(key: str, term: str) -> tuple[bool, bool]:
    return term == key, fold(term) == key
