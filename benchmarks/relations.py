"""Labelled relations for bootstrap-extract: their documents, seeds and gold records."""

import random
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks.harness import Bench, read_records
from orepipe.formats.extraction.index import Index
from orepipe.formats.io.source import Source
from orepipe.formats.text.documents import read_documents
from orepipe.miners.extraction import seeding
from orepipe.miners.extraction.loop import Loop, User
from orepipe.miners.extraction.occurrences import Occurrences
from orepipe.miners.extraction.reading import Reader
from orepipe.miners.extraction.settings import Settings
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.text.tagging import Tagger
from orepipe.miners.text.word_lists import WordLists

# The soft method is fitted on the relations of `for_fitting`. HELD_OUT has no part in that.
TUNING = {
    "conll04": "Live_In Kill",
    "knowledgenet": "FOUNDED_BY DATE_FOUNDED SUBSIDIARY_OF DATE_OF_BIRTH PLACE_OF_RESIDENCE",
    "jacred": "P27 P170 P26 P463 P40 P6 P123 P276",
}
HELD_OUT = {
    "conll04": "Located_In",
    "redocred": "P571 P50 P54 P20 P27 P175",
    "knowledgenet": "EDUCATED_AT SPOUSE DATE_OF_DEATH EMPLOYEE_OR_MEMBER_OF CHILD_OF",
    "jacred": "P570 P108 P112",
}
# A larger relation of Re-DocRED has so many records.
LARGER = 100
# KnowledgeNet's gold records carry no types.
UNTYPED = {
    ("ORG", "PER"): "FOUNDED_BY",
    ("ORG", "DATE"): "DATE_FOUNDED",
    ("ORG", "ORG"): "SUBSIDIARY_OF",
    ("PER", "DATE"): "DATE_OF_BIRTH DATE_OF_DEATH",
    ("PER", "LOC"): "PLACE_OF_RESIDENCE",
    ("PER", "ORG"): "EDUCATED_AT EMPLOYEE_OR_MEMBER_OF",
    ("PER", "PER"): "SPOUSE CHILD_OF",
}


def read(path: Path):
    return read_documents(Source(str(path)))


def index_of(documents) -> Index:
    index = Index()
    index.update(documents)
    return index


def run(index: Index, seeds, judge=None, **settings):
    return Loop(index, seeds, {}, Settings(**settings), Runner(1), User(judge)).run()


def occurrences(index: Index, seeds, types) -> Occurrences:
    seeds_in = seeding.by_document(seeding.search(index, seeds))
    reader = Reader(index, Tagger(), Runner(1), seeds_in, WordLists({}, {}))
    parts = reader.occurrences(range(len(index)), Settings(types).entity_types)
    return Occurrences.joined(part for _, part in parts)


@dataclass
class Relation:
    corpus: str
    name: str
    types: tuple[str, str]
    draws: list[list[tuple[str, str]]]
    documents_file: Path | None
    gold: list[dict]
    derived: list | None = None  # the documents of a corpus that has no file

    def documents(self) -> list:
        if self.derived:
            return self.derived
        marks = (
            each.get("annotated_for", [self.name]) for each in read_records(self.documents_file)
        )
        documents = read(self.documents_file)
        return [each for each, mark in zip(documents, marks, strict=True) if self.name in mark]

    def index(self) -> Index:
        return index_of(self.documents())

    def matches(self, pair) -> set[int]:
        """The gold records that a pair spells, under any alias."""
        return self._spellings.get(tuple(pair), set())

    def right(self, seeds, pairs) -> list[set[int]]:
        """`matches` of each pair that is not an alias of a seed."""
        known = set().union(*map(self.matches, seeds))
        return [found for found in map(self.matches, pairs) if not found & known]

    def score(self, seeds, pairs) -> tuple[float, float]:
        """F1, and the precision of the first 20."""
        right = self.right(seeds, pairs)
        if not any(right):
            return 0, 0
        others = len(self.gold) - len(set().union(*map(self.matches, seeds)))
        precision, recall = sum(map(bool, right)) / len(right), len(set().union(*right)) / others
        return 2 * precision * recall / (precision + recall), sum(map(bool, right[:20])) / 20

    @cached_property
    def _spellings(self) -> dict[tuple[str, str], set[int]]:
        spellings = defaultdict(set)
        for number, gold in enumerate(self.gold):
            (left, right), (lefts, rights) = gold["record"], gold.get("aliases", ([], []))
            for pair in ((a, b) for a in {left, *lefts} for b in {right, *rights}):
                spellings[pair].add(number)
        return spellings


def tasks(bench: Bench) -> list[Relation]:
    """The relations of `tasks.jsonl`, with their ten draws of five seeds."""
    found = []
    for task in read_records(bench.data("corpora/tasks.jsonl")):
        draws = [list(map(tuple, draw)) for draw in task["seed_draws"]]
        documents, gold = files(bench, task["corpus"])
        records = [each for each in gold if each["relation"] == task["relation"]]
        types = tuple(task["types"])
        found.append(Relation(task["corpus"], task["relation"], types, draws, documents, records))
    return found


def for_fitting(bench: Bench) -> list[Relation]:
    found = tasks(bench) + others(bench, TUNING)
    taken = {each.name for each in found if each.corpus == "redocred"}
    taken.update(HELD_OUT["redocred"].split())
    sizes = Counter(each["relation"] for each in files(bench, "redocred")[1])
    larger = sorted(name for name, size in sizes.items() if size >= LARGER and name not in taken)
    return found + others(bench, {"redocred": " ".join(larger)})


def others(bench: Bench, names: dict[str, str], draws: int = 4) -> list[Relation]:
    """Seeds are drawn from the records of the usual types that one sentence states."""
    found = []
    for corpus in names:
        documents, gold = files(bench, corpus)
        for name in names[corpus].split():
            records = [each for each in gold if each["relation"] == name]
            given = [types for types, untyped in UNTYPED.items() if name in untyped.split()]
            typed = [tuple(each.get("types") or given[0]) for each in records]
            types = Counter(typed).most_common(1)[0][0]
            pool = [
                tuple(each["record"])
                for each, its_types in zip(records, typed, strict=True)
                if each["same_sentence"] and its_types == types
            ]
            chance = random.Random(1)
            seeds = [chance.sample(pool, 5) for _ in range(draws)]
            found.append(Relation(corpus, name, types, seeds, documents, records))
    return found


def files(bench: Bench, corpus: str) -> tuple[Path, list[dict]]:
    documents, gold = (bench.data(f"corpora/{corpus}.{kind}.jsonl") for kind in ("docs", "gold"))
    return documents, read_records(gold)
