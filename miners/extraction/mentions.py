"""A document as sentences in which each entity is one symbol, and knows whom it names.

The paper pairs names as they stand. Two steps go further, since prose seldom repeats a full name:
a short form (Alger) joins the full name before it (Ross Alger), and a sentence that does not name
the document's subject gets an implied mention of it, at a pronoun or else at its start.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from orepipe.miners.extraction.records import Pair, name_key
from orepipe.miners.text.document import Entity
from orepipe.miners.text.tokens import Tokens

# An entity's symbol is its type, this mark, and its key. No word holds a space.
TYPE_MARK = " "

_PERSON_PRONOUNS = frozenset("he she his her him 彼 彼女".split())
_THING_PRONOUNS = frozenset("it its they their 同社 同校".split())
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_NEVER_SUBJECTS = ("DATE", "NUM")
# A name opens its sentence if no more tokens than this precede it.
_OPENING = 1
# A subject lapses so many characters after its last naming. In the labelled corpora, fewer than
# one in ten of the pairs that reach further are right.
SUBJECT_REACH = 1000

TokenRange = tuple[int, int]


class Form(IntEnum):
    NAMED = 0
    PRONOUN = 1
    UNSAID = 2


@dataclass(eq=False)
class Name:
    """One thing within one document. `sentence` is where it last stood as `spelling`."""

    type: str
    spelling: str
    key: str
    aliases: set[str]
    sentence: TokenRange


class Mention(NamedTuple):
    position: int
    name: Name
    form: Form
    named_in: TokenRange
    span: TokenRange


class Sentence(NamedTuple):
    span: TokenRange
    symbols: list[str]
    mentions: list[Mention]


class _Placed(NamedTuple):
    first: int
    stop: int
    type: str
    key: str
    name: Name | None


def sentences_with_pairs(
    text: str,
    tokens: Tokens,
    entities: Sequence[Entity],
    anchored: Mapping[Entity, set[str]],
    types: Pair,
) -> Iterator[Sentence]:
    """Those that mention both types. `anchored` entities replace any that they overlap."""
    names = _Names()
    entities = _without_overlaps(entities, anchored, types)
    starts = [entity.start for entity in entities]
    subject: Name | None = None
    first_subject: Name | None = None
    named_until = done = 0
    for first, stop in _whole_sentences(tokens, entities, starts):
        span = tokens.starts[first], tokens.ends[stop - 1]
        begin, done = done, bisect_left(starts, span[1])
        placed = []
        for entity in entities[begin:done]:
            at = bisect_right(tokens.ends, entity.start, first, stop)
            after = bisect_left(tokens.starts, entity.end, first, stop)
            spelling = text[max(entity.start, span[0]) : min(entity.end, span[1])]
            key, name = name_key(spelling), None
            if at < after and key:
                if entity.type in types:
                    name = names.of(entity.type, spelling, key, tokens.words[at:after], span)
                    name.aliases.update(anchored.get(entity, ()))
                placed.append(_Placed(at, after, entity.type, key, name))
        if subject and (
            span[0] - named_until > SUBJECT_REACH
            or (subject is not first_subject and _BLANK_LINE.search(text, named_until, span[0]))
        ):
            subject = None
        if placed and (lead := placed[0].name) and lead.type not in _NEVER_SUBJECTS:
            opens = placed[0].first - first <= _OPENING
            if begin == 0:
                first_subject = lead
            if begin == 0 or (
                opens and (first_subject.type if first_subject else "PER") == lead.type
            ):
                subject = lead
        present = [each.name for each in placed if each.name]
        if first_subject in present:
            subject = subject or first_subject
        if subject in present:
            named_until = span[1]
        if present and subject and subject not in present:
            placed = _with_implied(placed, subject, tokens.words, first, stop)
            present.append(subject)
        if len(present) > 1 and len({name.type for name in present}) == len(set(types)):
            yield _sentence(span, tokens, first, stop, placed)


def _whole_sentences(
    tokens: Tokens, entities: Sequence[Entity], starts: list[int]
) -> Iterator[TokenRange]:
    """No sentence ends inside an entity, as the splitter thinks one does in Mtn. View."""
    first = 0
    for _, stop in tokens.sentences:
        last = bisect_left(starts, tokens.ends[stop - 1]) - 1
        if stop == len(tokens.words) or last < 0 or entities[last].end <= tokens.starts[stop]:
            yield first, stop
            first = stop


class _Names:
    def __init__(self) -> None:
        self._by_key: dict[tuple[str, str], Name] = {}
        self._by_short_form: dict[tuple[str, str], Name] = {}

    def of(
        self, type: str, spelling: str, key: str, words: list[str], sentence: TokenRange
    ) -> Name:
        name = self._by_key.get((type, key)) or self._by_short_form.get((type, key))
        if name is None:
            name = Name(type, " ".join(spelling.split()), key, set(), sentence)
            self._by_key[type, key] = name
            for short in _short_forms(type, words):
                self._by_short_form.setdefault((type, short), name)
        if key == name.key:
            name.sentence = sentence
        name.aliases.add(key)
        return name


def _short_forms(type: str, words: list[str]) -> list[str]:
    if type == "PER":
        return [words[0], words[-1], words[0] + words[-1]]
    if type == "ORG" and "of" not in words:
        return ["".join(words[:size]) for size in range(1, min(len(words), 6))]
    return []


def _without_overlaps(
    entities: Sequence[Entity], anchored: Mapping[Entity, set[str]], types: Pair
) -> Sequence[Entity]:
    """Seeds' names win, then the wanted types, then the longer."""
    if not anchored and all(a.end <= b.start for a, b in pairwise(entities)):
        return entities
    ranked = sorted(
        {*entities, *anchored},
        key=lambda e: (e not in anchored, e.type not in types, e.start - e.end, e),
    )
    taken = bytearray(max(entity.end for entity in ranked))
    kept = []
    for entity in ranked:
        if taken.find(1, entity.start, entity.end) < 0:
            taken[entity.start : entity.end] = b"\1" * (entity.end - entity.start)
            kept.append(entity)
    return sorted(kept)


def _with_implied(
    placed: list[_Placed], subject: Name, words: list[str], first: int, stop: int
) -> list[_Placed]:
    """An implied mention has no key of its own, and one that is unsaid covers no token."""
    pronouns = _PERSON_PRONOUNS if subject.type == "PER" else _THING_PRONOUNS
    at, after = first, first
    if not pronouns.isdisjoint(words[first:stop]):
        named = {index for each in placed for index in range(each.first, each.stop)}
        free = (i for i in range(first, stop) if words[i] in pronouns and i not in named)
        at, after = next(((i, i + 1) for i in free), (at, after))
    return sorted([_Placed(at, after, subject.type, "", subject), *placed], key=lambda p: p[:2])


def _sentence(
    span: TokenRange, tokens: Tokens, cursor: int, stop: int, placed: list[_Placed]
) -> Sentence:
    words = tokens.words
    symbols: list[str] = []
    mentions = []
    for first, after, type, key, name in placed:
        symbols += words[cursor:first]
        if name:
            form = Form.NAMED if key else Form.PRONOUN if first < after else Form.UNSAID
            spelt = tokens.starts[first], tokens.ends[after - 1]
            mentions.append(Mention(len(symbols), name, form, name.sentence, spelt))
        symbols.append(type + TYPE_MARK + key)
        cursor = after
    symbols += words[cursor:stop]
    return Sentence(span, symbols, mentions)
