"""Lines thesauri up with the words, and runs a method on all of them at once."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from itertools import compress, islice

from orepipe.miners.core.errors import DataError
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.text.folding import fold
from orepipe.miners.thesaurus.evaluation import Evaluation, Found, folds_of, label_folds, measure
from orepipe.miners.thesaurus.problem import Batches, Problem, Proposal, Words
from orepipe.miners.thesaurus.settings import Settings

Entries = Mapping[str, Sequence[str]]

_FOLD = "ignore letter case and Unicode form with --fold"

_MODULES = {"concept": "concept.propose", "knn": "knn", "vote": "vote.propose"}


class Extension:
    """`thesauri` maps a name to entries. With `folded`, case and Unicode form are ignored."""

    def __init__(
        self, sets: Transactions, thesauri: Mapping[str, Entries], runner: Runner, folded: bool
    ) -> None:
        self._words = Words.of(sets)
        self._runner = runner
        self._thesauri = thesauri
        self._is_folded = folded
        self._names = list(thesauri)
        self._keys = [fold(word) for word in self._words.ids] if folded else self._words.ids
        self._problems = []
        for name, entries in thesauri.items():
            problem = Problem.of(self._keys, _folded(entries) if folded else entries)
            if self._keys and not problem.known:
                raise _nothing_shared(name, entries, self._words.ids)
            self._problems.append(problem)

    def add_vectors(self, model: str, on_embedded: Callable[[int], None] = lambda _: None) -> None:
        """Add the words' embeddings to the evidence of vote. "" is the default model."""
        from orepipe.miners.thesaurus.embedding import embeddings

        if self._keys:
            vectors = embeddings(self._words.ids, model, self._runner.jobs, on_embedded)
            self._words = replace(self._words, vectors=vectors)

    def hints(self) -> Iterator[str]:
        """Name each thesaurus that seems to be laid out wrongly, or that has many of its words only
        in another case or Unicode form."""
        for (name, entries), problem in zip(self._thesauri.items(), self._problems, strict=True):
            known = len(problem.known)
            if doubt := _wrong_layout(entries, self._words.ids):
                yield f"{name} {doubt[0]}; {doubt[1]}"
            elif not self._is_folded:
                near = _near_matches(entries, (self._keys[word] for word in problem.targets))
                if 5 * len(near) >= known > 0:
                    example = _example(*near[0])
                    yield f"{name} matches only {known:,} of the words: {example}; {_FOLD}"

    def proposals(self, settings: Settings, min_score: float = 0) -> Iterator[tuple[str, Proposal]]:
        """The name of each thesaurus in turn, with a proposal for each word that it lacks."""
        waiting: list[list[Proposal]] = [[] for _ in self._names]
        for index, batch in self._run(self._problems, settings, min_score):
            if index:
                waiting[index] += batch
            else:
                yield from ((self._names[0], proposal) for proposal in batch)
        for name, batch in zip(self._names, waiting, strict=True):
            yield from ((name, proposal) for proposal in batch)

    def evaluations(
        self, folds: int, methods: Sequence[Settings], min_score: float = 0
    ) -> Iterator[tuple[str, Evaluation]]:
        """Each fold is a thesaurus of its own, which tunes itself without the hidden words."""
        if folds < 2:
            raise ValueError("cross-validation needs two folds or more")
        if not self._keys:
            raise DataError("there are no words to evaluate on", "give sets of features")
        tests = [
            [folds_of(self._keys, problem, folds), label_folds(problem, folds)]
            for problem in self._problems
        ]
        for settings in methods:
            # Only the scores of vote are chances, from which a precision can be expected.
            groups = [
                group
                for problem, hidden in zip(self._problems, tests, strict=True)
                for group in (*hidden, [problem] if settings.method == "vote" else [])
            ]
            found = self._grouped(groups, replace(settings, explain=0), min_score)
            for name, problem in zip(self._names, self._problems, strict=True):
                yield name, measure(settings, problem, *islice(found, 3))

    def glossaries(self) -> list[str]:
        """The names of the thesauri that lack most of the words."""
        return list(compress(self._names, (problem.is_glossary for problem in self._problems)))

    def _grouped(
        self, groups: Sequence[Sequence[Problem]], settings: Settings, min_score: float
    ) -> Iterator[Found]:
        """The proposals of each group of problems. All are solved in one run."""
        problems = [problem for group in groups for problem in group]
        owners = [owner for owner, group in enumerate(groups) for _ in group]
        targets = [iter(problem.targets) for problem in problems]
        found: list[list[tuple[int, Proposal]]] = [[] for _ in groups]
        for index, batch in self._run(problems, settings, min_score):
            found[owners[index]] += ((next(targets[index]), each) for each in batch)
        return iter(found)

    def _run(self, problems: Sequence[Problem], settings: Settings, min_score: float) -> Batches:
        if not any(problem.targets for problem in problems):
            return
        caps = {} if settings.method == "vote" else self._caps(problems)
        # Only vote needs NumPy, so a method is imported when it is chosen.
        method = import_module(f"{__package__}.{_MODULES[settings.method]}")
        for index, batch in method.propose(self._words, problems, settings, self._runner):
            if index in caps:
                batch = [each.capped(caps[index].popleft()) for each in batch]
            yield index, [each.above(min_score) for each in batch] if min_score else batch

    def _caps(self, problems: Sequence[Problem]) -> dict[int, deque[Proposal]]:
        """What vote proposes for the glossaries. The other methods take every word to belong."""
        indexes = [index for index, problem in enumerate(problems) if problem.is_glossary]
        caps: dict[int, deque[Proposal]] = {index: deque() for index in indexes}
        for at, batch in self._run([problems[index] for index in indexes], Settings(explain=0), 0):
            caps[indexes[at]] += batch
        return caps


def _folded(entries: Entries) -> Entries:
    merged: dict[str, list[str]] = {}
    for word, labels in entries.items():
        merged.setdefault(fold(word), []).extend(labels)
    return merged


def _wrong_layout(entries: Entries, ids: Sequence[str]) -> tuple[str, str] | None:
    """A sign that a spreadsheet was misread, and its fix."""
    labels = {label for each in entries.values() for label in each}
    labelled = [word for word, each in entries.items() if each]
    if len(labels) > 2 * len(labelled) and len(labels.intersection(ids)) > 2 * len(labelled):
        sign = f"has only {len(labelled):,} words, and words of the input among its labels"
        return sign, "if its columns are swapped, head them label and word"
    if 1 < len(labels) == len(labelled) <= len(entries) / 2:
        sign = f"gives no label to {len(entries) - len(labelled):,} of its {len(entries):,} words"
        return sign, "if its cells are merged, repeat the label on each row"
    return None


def _near_matches(entries: Entries, words: Iterable[str]) -> list[tuple[str, str]]:
    """(entry, word) where the two are one once folded."""
    labelled = {fold(word): word for word, labels in entries.items() if labels}
    return [(labelled[key], word) for word in words if (key := fold(word)) in labelled]


def _example(entry: str, word: str) -> str:
    # Two Unicode forms may look the same, so their code points are shown.
    show = repr if entry.lower() == word.lower() else ascii
    return f"it has {show(entry)} where the features have {show(word)}"


def _nothing_shared(name: str, entries: Entries, ids: Sequence[str]) -> DataError:
    entry = next((word for word, labels in entries.items() if labels), None)
    if entry is None:
        fix = "give each word a label, in CSV in a second column"
        return DataError("the thesaurus has no word with a label", fix, file=name)
    if doubt := _wrong_layout(entries, ids):
        example, fix = f"it {doubt[0]}", doubt[1]
    elif near := _near_matches(entries, ids):
        example, fix = _example(*near[0]), _FOLD
    else:
        example = f"it has {entry!r}, and the features have {ids[0]!r}"
        fix = "the id of a set must be a word, spelt as in the thesaurus (see --id-key)"
    return DataError(f"the thesaurus shares no word with the features: {example}", fix, file=name)
