"""J. Zhang, S. Kurokawa, Y. Ishikawa and H. Kitagawa, "Record Extraction Based on User Feedback and
Document Selection" (in Japanese): the loop of its figure 1.

Each round reads more documents, scores every occurrence found so far (so new patterns meet old
documents), asks about the records in most documents, and learns the queries for the next round.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

import numpy as np

from orepipe.miners.core.checks import exact_share
from orepipe.miners.core.errors import DataError
from orepipe.miners.extraction import seeding
from orepipe.miners.extraction.bags import BagMaker
from orepipe.miners.extraction.checking import Checks
from orepipe.miners.extraction.claims import Checker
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
    name_key,
    pair_key,
)
from orepipe.miners.extraction.repository import Repository, all_of
from orepipe.miners.extraction.selection import Selector
from orepipe.miners.extraction.settings import Settings
from orepipe.miners.extraction.table import Table
from orepipe.miners.extraction.training import Training, classify
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.text.models import Model
from orepipe.miners.text.tagging import Tagger
from orepipe.miners.text.word_lists import WordLists

# The first round reads this share of the allowance at random, as a fair sample for D3.
RANDOM_SHARE = 0.12
# A sample of n documents may each stand for at most this many times n unread ones.
SAMPLE_TRUST = 0.5
# Without seeds, so many documents show which entity types there are.
TYPE_SAMPLE = 200


@dataclass(frozen=True)
class User:
    """How a run talks to whoever started it. `judge` may answer None, for no opinion."""

    judge: Callable[[Record], bool | None] | None = None
    warn: Callable[[str], None] = lambda message: None
    count: Callable[[str, int], None] = lambda noun, number: None


class Loop:
    """A key of `feedback` is a record, or a name to ban. With `headed`, the first seed is a row
    of a table, and may be its header."""

    def __init__(
        self,
        index: Repository,
        seeds: Sequence[Pair],
        feedback: Mapping[Pair | str, bool],
        settings: Settings,
        runner: Runner,
        user: User,
        headed: bool = False,
    ) -> None:
        self._index, self._settings, self._user = index, settings, user
        names = {name_key(key): ok for key, ok in feedback.items() if isinstance(key, str)}
        self._banned = {name for name, ok in names.items() if not ok}
        self._feedback = {key: ok for key, ok in feedback.items() if not isinstance(key, str)}
        self._verdicts = {pair_key(pair): ok for pair, ok in self._feedback.items()}
        self._seeds = [
            pair
            for pair in seeds
            if self._verdicts.get(pair_key(pair), True) and self._banned.isdisjoint(pair_key(pair))
        ]
        self._heading = seeds[0] if headed else None
        self._checks = None
        if settings.claim:
            count = partial(user.count, "checks")
            checker = Checker(settings.claim, Model(settings.model), index, runner.jobs, count)
            self._checks = Checks(checker)
        self._allowed = min(settings.documents_allowed(index.total), len(index))
        self._seed_documents = seeding.search(index, self._seeds)
        self._lists = WordLists(settings.terms, settings.patterns)
        self._reader_of = partial(Reader, index, Tagger(settings.tagger), runner, lists=self._lists)
        self._reader = self._reader_of(seeding.by_document(self._seed_documents))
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
                training, -(-room // rounds_left), self._read, table.surroundings() if room else {}
            )
        records = table.records(self._index)
        self._check_examples()
        return Extraction(records, types, len(self._read), self._index.total, rounds)

    def _start(self) -> tuple[list[int], Pair]:
        """The first round's documents, and the entity types."""
        half = max(self._allowed // 2, min(self._allowed, len(self._seeds)))
        documents = seeding.first_documents(self._seed_documents)[:half]
        types = self._types(documents or self._selector.at_random(min(half, TYPE_SAMPLE), ()))
        if self._allowed == len(self._index):
            return list(range(len(self._index))), types
        judged = seeding.first_documents(seeding.search(self._index, self._feedback))
        documents = list(dict.fromkeys(documents + judged))[:half]
        share = RANDOM_SHARE if self._settings.rounds > 1 else 1
        count = min(self._allowed - len(documents), int(share * self._allowed) + 1)
        self._sample = self._selector.at_random(count, set(documents))
        return documents + self._sample, types

    def _types(self, documents: list[int]) -> Pair:
        """Also checks the seeds against these documents."""
        sightings = dict(zip(documents, self._reader.sightings(documents), strict=True))
        seen, given = list(sightings.values()), self._settings.entity_types
        if self._heading in self._seeds and seeding.is_heading(
            self._seeds[0], self._seeds[1:], seen
        ):
            del self._seed_documents[self._seeds.pop(0)]
            self._reader = self._reader_of(seeding.by_document(self._seed_documents))
        absent = seeding.absent(self._seed_documents, sightings)
        if not self._seeds and not (self._checks and given):
            raise DataError("there is no seed that the feedback does not reject", "add some")
        if absent and len(absent) == len(self._seed_documents):
            raise DataError(
                f"no document holds both names of any seed: {listed(absent)}",
                "spell the seeds as the documents do, or choose others",
            )
        if absent:
            self._user.warn(f"no document holds both names of the seeds {listed(absent)}")
        return seeding.entity_types(self._seeds, seen, given, self._lists.types)

    def _read_documents(self, documents: list[int], types: Pair) -> None:
        parts = [self._found]
        for count, part in self._reader.occurrences(documents, types):
            self._user.count("read", count)
            parts.append(part)
        self._found = Occurrences.joined(parts).without(self._banned)
        self._read.update(documents)

    def _extract(self) -> tuple[Table, list[Pattern]]:
        # Chosen documents are full of the very wording that is rare in the corpus. Those read at
        # random stand for the unread ones too, as far as so small a sample can be trusted.
        sample, unread = self._sample, len(self._index) - len(self._read)
        extra = min(unread / max(len(sample), 1), len(sample) * SAMPLE_TRUST)
        weights = 1 + extra * np.isin(self._found.documents, sample)
        seeds = set(map(pair_key, self._seeds))
        check = None
        if self._checks:
            # The checks are spent in step with the documents.
            allowed = self._settings.max_checks * len(self._read) // self._allowed
            check = partial(self._checks.applied, allowed=allowed)
        population = weights / weights.sum()
        return tabulate(
            self._found, population, seeds, self._verdicts, self._bags, self._settings, check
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
        if not self._checks and not self._found.stating(right).any():
            self._user.warn(
                f"no sentence links the two names of any seed: {listed(self._seeds)}; "
                "with no wording to learn from, the results are guesses"
            )
