"""Cuts sentences into chunks, the runs of words within which a term may lie.

English is cut at grammar words and punctuation, and Japanese at whatever is no noun.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from orepipe.miners.text import function_words
from orepipe.miners.text.document import Document
from orepipe.miners.text.tokens import Tokens, tokenise

# What a verb follows, and what begins its object.
SUBJECTS_AND_MODALS = frozenset(
    """can cannot could did do does may might must should will would
    he it she they we who you""".split()
)
BEFORE_VERBS = SUBJECTS_AND_MODALS | frozenset("am are be been being is not to was were".split())
AFTER_VERBS = frozenset("a an her him his its me my our the their them these us your".split())
_NO_PART_OF_TERMS = frozenset(
    """across almost already always around away behind beyond called certain different eight else
    etc ever fewer five four just known least less like near never nine no off often one out per
    rather same seven six sometimes still ten three throughout together too toward towards two up
    various versus very via whereas whom""".split()
).union(function_words.ENGLISH, BEFORE_VERBS, AFTER_VERBS)


class Chunk(NamedTuple):
    """`before` and `after` are the neighbouring tokens, or "" at the ends of the sentence."""

    before: str
    words: tuple[str, ...]
    after: str
    japanese: bool


def chunks_of(_: None, documents: Sequence[Document]) -> set[Chunk]:
    chunks: set[Chunk] = set()
    for document in documents:
        tokens = tokenise(document.text, document.sentences)
        japanese = tokens.japanese
        for first, last in tokens.sentences:
            units = (_japanese if japanese else _english)(tokens, first, last)
            # The runs alternate, and those at odd places are the chunks.
            grouped = groupby([("", False), *units, ("", False)], itemgetter(1))
            runs = [tuple(map(itemgetter(0), run)) for _, run in grouped]
            chunks.update(
                Chunk(runs[at - 1][-1], runs[at], runs[at + 1][0], japanese)
                for at in range(1, len(runs), 2)
            )
    return chunks


def _english(tokens: Tokens, first: int, last: int) -> Iterator[tuple[str, bool]]:
    """Each word, and whether a term may hold it. `x-linked` and `crohn's` are one word each."""
    words = [tokens.words[first]]
    for at in range(first + 1, last):
        word = tokens.words[at]
        joins = word in ("-", "'s") or tokens.words[at - 1] == "-"
        if joins and tokens.starts[at] == tokens.ends[at - 1] and words[-1][0].isalnum():
            words[-1] += word
        else:
            words.append(word)
    for word in words:
        is_whole = word[0].isalnum() and not word.endswith(("n't", "-"))
        yield word, is_whole and word.removesuffix("'s") not in _NO_PART_OF_TERMS


def _japanese(tokens: Tokens, first: int, last: int) -> Iterator[tuple[str, bool]]:
    """Each morpheme, and whether it can be part of a compound noun. 第 and 年 go with a number."""
    kinds = [each.part_of_speech for each in tokens.morphemes[first:last]]
    numbers = [False, *(kind[1] == "数詞" for kind in kinds), False]
    for at, (major, minor, use, *_) in enumerate(kinds):
        is_noun = major in ("名詞", "接頭辞") or (major, minor) == ("接尾辞", "名詞的")
        is_counted = numbers[at] or numbers[at + 1] or (major == "接頭辞" and numbers[at + 2])
        word = tokens.words[first + at]
        is_grammar = use == "副詞可能" or word in function_words.JAPANESE
        yield word, is_noun and not is_counted and not is_grammar
