"""Entities from the user's own word lists and regular expressions, for what no tagger knows."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from orepipe.miners.text.dictionary import english_lemma
from orepipe.miners.text.document import Document, Entity
from orepipe.miners.text.entity_types import entity_type
from orepipe.miners.text.tokens import Tokens, tokenise


def is_acronym(term: str) -> bool:
    return term.isupper() and term.isascii() and len(term) <= 5


class WordLists:
    """Terms match in any letter case and in the plural, but `ALL` only in capitals.

    >>> lists = WordLists({"sign": ["night sweat", "ALL"]}, {"code": [r"E\\d+"]})
    >>> lists.added(Document("1", "All had night sweats: E11"), [Entity(8, 13, "DATE")])
    [Entity(start=8, end=20, type='SIGN'), Entity(start=22, end=25, type='CODE')]
    """

    def __init__(
        self, terms: Mapping[str, Iterable[str]], patterns: Mapping[str, Iterable[str]]
    ) -> None:
        self.types = {*map(entity_type, terms), *map(entity_type, patterns)}
        self._patterns = [
            (re.compile(each), entity_type(type)) for type in patterns for each in patterns[type]
        ]
        # Tokens are joined without spaces, since those of a Japanese term depend on its context.
        self._terms: dict[str, tuple[str, bool]] = {}
        for type in terms:
            for term in terms[type]:
                key = "".join(tokenise(term).words)
                self._terms.setdefault(key, (entity_type(type), is_acronym(term)))
        self._prefixes = {key[:size] for key in self._terms for size in range(1, len(key))}

    def added(self, document: Document, tagged: Sequence[Entity]) -> Sequence[Entity]:
        """The longer of two matches wins, and a match replaces the tagger's entities there."""
        if not self.types:
            return tagged
        text = document.text
        own = list(self._listed(text, tokenise(text, document.sentences))) if self._terms else []
        for pattern, type in self._patterns:
            own += (
                Entity(*each.span(), type) for each in pattern.finditer(text) if each[0].strip()
            )
        own.sort(key=lambda entity: entity.start - entity.end)
        taken, kept = bytearray(len(text)), []
        for start, end, type in own:
            if taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                kept.append(Entity(start, end, type))
        return sorted(kept + [each for each in tagged if taken.find(1, each.start, each.end) < 0])

    def _listed(self, text: str, tokens: Tokens) -> Iterator[Entity]:
        for first, stop in tokens.sentences:
            for start in range(first, stop):
                key = ""
                for at in range(start, stop):
                    word = tokens.words[at]
                    term = self._terms.get(key + word)
                    if term is None and word.endswith("s"):
                        term = self._terms.get(key + english_lemma(word))
                    if term:
                        span = tokens.starts[start], tokens.ends[at]
                        if not term[1] or text[slice(*span)].removesuffix("s").isupper():
                            yield Entity(*span, term[0])
                    if (key := key + word) not in self._prefixes:
                        break
