"""Finds a corpus's multi-word terms: runs of words that hold together and stand as nouns do.

A chunk counts once for each pair of neighbours that it has, so boilerplate counts once. A part of
a chunk is a term if it is frequent, if its normalised pointwise mutual information is high wherever
it is split, and if it often begins and ends a noun phrase.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from math import log

from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.text.dictionary import english_lemma
from orepipe.miners.text.document import Document, batches
from orepipe.miners.text.features.chunks import (
    AFTER_VERBS,
    BEFORE_VERBS,
    SUBJECTS_AND_MODALS,
    Chunk,
    chunks_of,
)

LONGEST = 5
LEAST_COUNT = 3
LEAST_COHESION = 0.3
# A term begins a noun phrase in this share of its occurrences, or else so many times. It ends one
# as often.
EDGE_SHARE = 0.4
EDGE_COUNT = 20
# A word is taken for a verb if it stands where verbs do in this share of its occurrences.
VERB_SHARE = 0.25

Phrase = tuple[str, ...]


def find_phrases(documents: Iterable[Document], lemma: bool, runner: Runner) -> list[str]:
    """The terms, folded. With `lemma`, a term's inflections count together, and all are listed."""
    chunks: set[Chunk] = set()
    for found in runner.map(chunks_of, None, batches(documents), holds_gil=True):
        chunks |= found
    english = _Counts([each for each in chunks if not each.japanese], lemma)
    japanese = _Counts([each for each in chunks if each.japanese], False)
    return sorted([*map(" ".join, english.terms()), *map("".join, japanese.terms())])


class _Counts:
    """How often each part of a chunk occurs, begins a noun phrase, and ends one."""

    def __init__(self, chunks: list[Chunk], lemma: bool) -> None:
        self._lemma = lemma
        words = Counter(word for chunk in chunks for word in chunk.words)
        self._total = words.total()
        self._verbs = verbs = _verbs(chunks, words)
        self._counts: Counter[Phrase] = Counter()
        self._openings: Counter[Phrase] = Counter()
        self._closings: Counter[Phrase] = Counter()
        self._spellings: set[Phrase] = set()
        for before, chunk, after, _ in chunks:
            for first in range(len(chunk)):
                opens = chunk[first - 1] in verbs if first else before not in BEFORE_VERBS
                for last in range(first + 1, min(first + LONGEST, len(chunk)) + 1):
                    self._counts[phrase := self._key(chunk[first:last])] += 1
                    if opens and last > first + 1:
                        self._openings[phrase] += 1
                        self._spellings.add(chunk[first:last])
                    if chunk[last] in verbs if last < len(chunk) else after not in AFTER_VERBS:
                        self._closings[phrase] += 1
                    if words[chunk[last - 1]] < LEAST_COUNT:
                        break

    def terms(self) -> Iterator[Phrase]:
        for spelling in self._spellings:
            count = self._counts[phrase := self._key(spelling)]
            if count >= LEAST_COUNT and self._is_term(phrase, count) and self._is_noun(spelling):
                yield spelling

    def _key(self, words: Phrase) -> Phrase:
        return (*words[:-1], english_lemma(words[-1])) if self._lemma else words

    def _is_term(self, phrase: Phrase, count: int) -> bool:
        splits = [
            (self._counts[self._key(phrase[:at])], self._counts[phrase[at:]])
            for at in range(1, len(phrase))
        ]
        chance = max(left * right for left, right in splits) / self._total
        if log(count / chance) < LEAST_COHESION * log(self._total / count):
            return False
        often = min(EDGE_SHARE * count, EDGE_COUNT)
        # Two words that seldom occur apart are one term, whatever follows them.
        is_fixed = len(phrase) == 2 and 2 * count > max(splits[0])
        return self._openings[phrase] >= often and (is_fixed or self._closings[phrase] >= often)

    def _is_noun(self, words: Phrase) -> bool:
        first, last = words[0], words[-1]
        is_inflected = last.endswith(("ed", "est")) and english_lemma(last) != last
        is_inflected |= last.endswith("'s")
        has_letters = all(any(map(str.isalpha, word)) for word in (first, last))
        return has_letters and not is_inflected and self._verbs.isdisjoint((first, last))


def _verbs(chunks: list[Chunk], counts: Counter[str]) -> set[str]:
    """English verbs, with the adverbs and predicative adjectives that stand where they do."""
    signs: Counter[str] = Counter()
    for before, words, after, _ in chunks:
        if after in AFTER_VERBS:
            signs[words[-1]] += 1
        is_predicate = before in BEFORE_VERBS and before != "to" and len(words) == 1
        if before in SUBJECTS_AND_MODALS or is_predicate:
            signs[words[0]] += 1
    return {word for word, count in signs.items() if count >= VERB_SHARE * counts[word]}
