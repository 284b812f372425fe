"""Turns a batch of documents into one stream of symbols, in which runs end with the symbol 0."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.text import spacy_models
from orepipe.miners.text.document import Document
from orepipe.miners.text.features.parses import parse_runs
from orepipe.miners.text.features.terms import Terms
from orepipe.miners.text.folding import fold_word
from orepipe.miners.text.tokens import Tokens, tokenise

KINDS = ("ngram", "dependency", "case-frame")
NUMBER = "<num>"


@dataclass(frozen=True)
class Recipe:
    """`ngram` is the length of the longest n-gram, the word included. `model` is spaCy's.

    With `phrases`, the corpus's own multi-word terms are to be added to `terms`.
    """

    kind: str
    ngram: int
    model: str
    lemma: bool
    terms: Terms
    phrases: bool

    @classmethod
    def of(
        cls,
        kind: str | None,
        ngram: int,
        parser: str | None,
        lemma: bool,
        terms: Iterable[str],
        phrases: bool,
    ) -> Recipe:
        checks.flags(lemma=lemma, phrases=phrases)
        ngram = checks.NGRAM(ngram, "ngram")
        model = (
            "" if parser is None else spacy_models.model_of(checks.instance(parser, "parser", str))
        )
        kind = checks.choice(kind or ("dependency" if parser else "ngram"), "features", KINDS)
        if kind == "ngram" and parser:
            raise ArgumentError("a `parser` serves only dependency and case-frame features")
        if kind != "ngram" and not model:
            raise ArgumentError(f"{kind} features need a `parser`, such as spacy:en_core_web_sm")
        return cls(kind, ngram, model, lemma, Terms(terms, lemma), phrases)


class Stream(NamedTuple):
    symbols: array[int]
    names: list[str]


def stream_of(recipe: Recipe, documents: Sequence[Document]) -> Stream:
    """A run is a sentence; or, with a parser, a word on its own or a relation between two."""
    numbers: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
    symbols = array("i")
    if recipe.model:
        by_case = recipe.kind == "case-frame"
        parts = parse_runs(recipe.model, documents, by_case, recipe.lemma, recipe.terms)
    else:
        parts = (_sentences(recipe, document) for document in documents)
    for words in parts:
        symbols.fromlist(list(map(numbers.__getitem__, words)))
    return Stream(symbols, list(numbers))


def final_name(word: str, terms: Terms) -> str:
    """Numbers are one symbol, and only the blank is spelt as one underscore."""
    if word == "_":
        return "__"
    if any(map(str.isalpha, word)):
        return terms.spelt(word)
    return NUMBER if any(map(str.isdigit, word)) else word


def _sentences(recipe: Recipe, document: Document) -> list[str]:
    tokens = tokenise(document.text, document.sentences)
    words = comparable = recipe.terms.comparable(_with_ends(tokens.words, tokens), tokens.japanese)
    if recipe.lemma and tokens.japanese:
        words = _with_ends([fold_word(each.lemma) for each in tokens.morphemes], tokens)
    if cased := recipe.terms.cased:
        spelt = [document.text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)]
        both = zip(_with_ends(spelt, tokens), words, strict=True)
        words = [its if its in cased else word for its, word in both]
    return _joined(words, recipe.terms.find(comparable, tokens.japanese))


def _with_ends(words: list[str], tokens: Tokens) -> list[str]:
    ended: list[str] = []
    for first, last in tokens.sentences:
        ended += words[first:last]
        ended.append("")
    return ended


def _joined(words: list[str], terms: Iterator[tuple[int, int, str]]) -> list[str]:
    joined: list[str] = []
    done = 0
    for first, last, term in terms:
        joined += words[done:first]
        joined.append(term)
        done = last
    return joined + words[done:] if done else words
