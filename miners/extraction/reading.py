"""Tags documents and finds their occurrences. This is the work that is spread over the cores."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from orepipe.miners.extraction.anchors import Anchors
from orepipe.miners.extraction.mentions import Sentence, sentences_with_pairs
from orepipe.miners.extraction.occurrences import Occurrences
from orepipe.miners.extraction.records import Pair
from orepipe.miners.extraction.repository import Repository, Stored, packed, unpacked
from orepipe.miners.parallel.tasks import Runner, grouped
from orepipe.miners.text import spacy_models
from orepipe.miners.text.document import BATCH_CHARACTERS, Document
from orepipe.miners.text.tagging import Tagger, tag
from orepipe.miners.text.tokens import tokenise
from orepipe.miners.text.word_lists import WordLists

Result = TypeVar("Result")


class Sighting(NamedTuple):
    """What a document shows of the seeds: `Anchors.types`, and every entity type that it has."""

    names: dict[tuple[int, str], Counter[str]]
    types: set[str]


class _Task(NamedTuple):
    number: int
    stored: Stored
    tags: bytes | None
    seeds: Sequence[Pair]


class Reader:
    """`seeds_in` gives, for a document, the seeds that a search has found in it."""

    def __init__(
        self,
        index: Repository,
        tagger: Tagger,
        runner: Runner,
        seeds_in: Mapping[int, Sequence[Pair]],
        lists: WordLists,
    ) -> None:
        self._lists = lists
        self._index = index
        self._tagger = tagger
        self._runner = runner
        self._seeds_in = seeds_in

    def sightings(self, documents: Sequence[int]) -> list[Sighting]:
        return [each for _, batch in self._map(_sightings, None, documents) for each in batch]

    def occurrences(
        self, documents: Sequence[int], types: Pair
    ) -> Iterator[tuple[int, Occurrences]]:
        """Batch by batch, each with its number of documents."""
        return self._map(_occurrences, types, documents)

    def _map(
        self, work: Callable[..., Result], argument: Any, documents: Sequence[int]
    ) -> Iterator[tuple[int, Result]]:
        job = self._tagger, self._lists, work, argument
        outcomes = self._runner.map(_run, job, self._batches(documents), holds_gil=True)
        for size, new_tags, result in outcomes:
            if new_tags:
                self._index.save_tags(new_tags, self._version)
            yield size, result

    def _batches(self, documents: Sequence[int]) -> Iterator[list[_Task]]:
        limit = spacy_models.BATCH_CHARACTERS if self._tagger.model else BATCH_CHARACTERS
        return grouped(map(self._task, documents), lambda task: len(task.stored.text) + 1, limit)

    def _task(self, number: int) -> _Task:
        stored = self._index.stored(number)
        tags = None if _is_given(self._tagger, stored) else self._index.tags(stored, self._version)
        return _Task(number, stored, tags, self._seeds_in.get(number, ()))

    @cached_property
    def _version(self) -> str:
        """Asking for it loads the model, which the workers then share."""
        return self._tagger.version


def _is_given(tagger: Tagger, stored: Stored) -> bool:
    return stored.has_entities and tagger.takes_given


def _run(
    job: tuple[Tagger, WordLists, Callable[..., Result], Any], batch: list[_Task]
) -> tuple[int, dict[bytes, bytes], Result]:
    tagger, lists, work, argument = job
    documents = [task.stored.document() for task in batch]
    untagged = [each for each, task in zip(documents, batch, strict=True) if task.tags is None]
    fresh = iter(tag(tagger, untagged))
    new_tags, tagged = {}, []
    for task, document in zip(batch, documents, strict=True):
        entities = sorted(next(fresh)) if task.tags is None else unpacked(task.tags)
        if task.tags is None and not _is_given(tagger, task.stored):
            new_tags[task.stored.digest] = packed(entities)
        tagged.append((task, replace(document, entities=lists.added(document, entities))))
    return len(batch), new_tags, work(argument, tagged)


def _sightings(_: None, tagged: list[tuple[_Task, Document]]) -> list[Sighting]:
    sightings = []
    for task, document in tagged:
        tokens, entities = tokenise(document.text, document.sentences), document.entities or ()
        names = Anchors(document.text, tokens, entities, task.seeds).types()
        sightings.append(Sighting(names, {entity.type for entity in entities}))
    return sightings


def _occurrences(types: Pair, tagged: list[tuple[_Task, Document]]) -> Occurrences:
    sentences = (
        (task.number, sentence)
        for task, document in tagged
        for sentence in _sentences(document, task.seeds, types)
    )
    return Occurrences.find(sentences, types)


def _sentences(document: Document, seeds: Sequence[Pair], types: Pair) -> Iterator[Sentence]:
    text, entities = document.text, document.entities or ()
    if seeds or {entity.type for entity in entities}.issuperset(types):
        tokens = tokenise(text, document.sentences)
        anchored = Anchors(text, tokens, entities, seeds).entities(types) if seeds else {}
        yield from sentences_with_pairs(text, tokens, entities, anchored, types)
