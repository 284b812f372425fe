"""J. Zhang, S. Kurokawa, Y. Ishikawa and H. Kitagawa, "Record Extraction Based on User Feedback and
Document Selection" (in Japanese): the loop of its figure 1.

Each round reads more documents, scores every occurrence found so far (so new patterns meet old
documents), asks about the records in most documents, and learns the queries for the next round.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from orepipe.miners.core.checks import exact_share
from orepipe.miners.core.errors import DataError
from orepipe.miners.extraction import seeding
from orepipe.miners.extraction.bags import BagMaker
from orepipe.miners.extraction.extractor import tabulate
from orepipe.miners.extraction.occurrences import Occurrences
from orepipe.miners.extraction.reading import Reader
from orepipe.miners.extraction.records import (
    Extraction,
    Pair,
    Pattern,
    Record,
    Round,
    listed,
    pair_key,
)
from orepipe.miners.extraction.repository import Repository, all_of
from orepipe.miners.extraction.selection import Selector
from orepipe.miners.extraction.settings import Settings
from orepipe.miners.extraction.table import Table
from orepipe.miners.extraction.training import Training, classify
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.text.tagging import Tagger

# The first round reads this share of the allowance at random, as a fair sample for D3.
RANDOM_SHARE = 0.12
# A sample of n documents may each stand for at most this many times n unread ones.
SAMPLE_TRUST = 0.5


@dataclass(frozen=True)
class User:
    """How a run talks to whoever started it. `judge` may answer None, for no opinion."""

    judge: Callable[[Record], bool | None] | None = None
    warn: Callable[[str], None] = lambda message: None
    count: Callable[[str, int], None] = lambda noun, number: None


class Loop:
    def __init__(
        self,
        index: Repository,
        seeds: Sequence[Pair],
        feedback: Mapping[Pair, bool],
        settings: Settings,
        runner: Runner,
        user: User,
    ) -> None:
        self._index, self._settings, self._user = index, settings, user
        self._feedback = dict(feedback)
        self._verdicts = {pair_key(pair): ok for pair, ok in feedback.items()}
        self._seeds = [pair for pair in seeds if self._verdicts.get(pair_key(pair), True)]
        self._allowed = min(settings.documents_allowed(index.total), len(index))
        self._seed_documents = seeding.search(index, self._seeds)
        seeds_in = seeding.by_document(self._seed_documents)
        self._reader = Reader(index, Tagger(settings.tagger), runner, seeds_in)
        self._bags = BagMaker(lambda document: index.stored(document).text)
        self._selector = Selector(index, self._bags, settings.select)
        self._read: set[int] = set()
        self._sample: list[int] = []
        self._asked: set[Pair] = set()
        self._found = Occurrences.find((), ("", ""))

    def run(self) -> Extraction:
        if not len(self._index):
            return Extraction([], self._settings.entity_types, 0, 0, [])
        documents, types = self._start()
        queries = [query for seed in self._seeds if (query := all_of(seed))]
        rounds = []
        for rounds_left in reversed(range(self._settings.rounds)):
            if documents:
                self._read_documents(documents, types)
                table, patterns = self._extract()
            if answers := self._ask(table):
                table, patterns = self._extract()
            training = self._classify(table)
            sizes = map(len, (training.d1, training.presumed, training.d2, training.d3))
            rounds.append(Round(len(self._read), queries, patterns, len(table), answers, *sizes))
            room = self._allowed - len(self._read)
            if not rounds_left or not (room or answers):
                break
            documents, queries = self._selector.choose(
                training, -(-room // rounds_left), self._read
            )
        records = table.records(self._index)
        self._check_examples()
        return Extraction(records, types, len(self._read), self._index.total, rounds)

    def _start(self) -> tuple[list[int], Pair]:
        """The first round's documents, and the entity types."""
        half = max(self._allowed // 2, min(self._allowed, len(self._seeds)))
        documents = seeding.first_documents(self._seed_documents)[:half]
        sightings = dict(zip(documents, self._reader.sightings(documents), strict=True))
        absent = seeding.absent(self._seed_documents, sightings)
        if not self._seeds:
            raise DataError("there is no seed that the feedback does not reject", "add some")
        if len(absent) == len(self._seed_documents):
            raise DataError(
                f"no document holds both names of any seed: {listed(absent)}",
                "spell the seeds as the documents do, or choose others",
            )
        if absent:
            self._user.warn(f"no document holds both names of the seeds {listed(absent)}")
        types = seeding.entity_types(
            self._seeds, list(sightings.values()), self._settings.entity_types
        )
        if self._allowed == len(self._index):
            return list(range(len(self._index))), types
        judged = seeding.first_documents(seeding.search(self._index, self._feedback))
        documents = list(dict.fromkeys(documents + judged))[:half]
        share = RANDOM_SHARE if self._settings.rounds > 1 else 1
        count = min(self._allowed - len(documents), int(share * self._allowed) + 1)
        self._sample = self._selector.at_random(count, set(documents))
        return documents + self._sample, types

    def _read_documents(self, documents: list[int], types: Pair) -> None:
        parts = [self._found]
        for count, part in self._reader.occurrences(documents, types):
            self._user.count("read", count)
            parts.append(part)
        self._found = Occurrences.joined(parts)
        self._read.update(documents)

    def _extract(self) -> tuple[Table, list[Pattern]]:
        # Chosen documents are full of the very wording that is rare in the corpus. Those read at
        # random stand for the unread ones too, as far as so small a sample can be trusted.
        sample, unread = self._sample, len(self._index) - len(self._read)
        extra = min(unread / max(len(sample), 1), len(sample) * SAMPLE_TRUST)
        weights = 1 + extra * np.isin(self._found.documents, sample)
        seeds = set(map(pair_key, self._seeds))
        return tabulate(
            self._found, weights / weights.sum(), seeds, self._verdicts, self._bags, self._settings
        )

    def _ask(self, table: Table) -> int:
        """Returns the number of answers."""
        if self._user.judge is None:
            return 0
        fresh = (q for q in table.questions(self._index) if q.record not in self._asked)
        answers = 0
        for question in islice(fresh, self._settings.ask):
            self._asked.add(question.record)
            if (ok := self._user.judge(question)) is not None:
                self._verdicts[pair_key(question.record)] = ok
                answers += 1
        return answers

    def _classify(self, table: Table) -> Training:
        taus = map(exact_share, (self._settings.tau1, self._settings.tau2))
        return classify(sorted(self._read), table.verdicts(), *taus)

    def _check_examples(self) -> None:
        right = {*map(pair_key, self._seeds), *(key for key, ok in self._verdicts.items() if ok)}
        if not self._found.stating(right).any():
            self._user.warn(
                f"no sentence links the two names of any seed: {listed(self._seeds)}; "
                "with no wording to learn from, the results are guesses"
            )
