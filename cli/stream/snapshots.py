"""Writes the results of `streamcompress` for the rows seen so far, or for those of a window."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from fractions import Fraction
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from orepipe.cli.baskets import write_answer
from orepipe.cli.run import Run
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.itemsets.defaults import MIN_CONFIDENCE
from orepipe.miners.itemsets.query import Answer, ItemsetQuery
from orepipe.miners.itemsets.rule_query import RuleQuery
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.stream.settings import Settings, most_candidates
from orepipe.miners.stream.summary import Summary

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

    from orepipe.miners.stream.recent import RecentRows

# So many windows are mined at once if their rows are there, each for so many batches of results.
MOST_AT_ONCE, BATCHES_AHEAD = 4, 8
# While others are being mined, up to so many windows gather to have their changes found together.
MOST_SHARED = 16

_RAISE = "raise --min-support or --min-count"
_ADVICE = {
    "all": f"{_RAISE}, use --emit closed or --emit maximal",
    "closed": f"{_RAISE}, use --emit maximal or a --delta above 0",
    "maximal": _RAISE,
}


class Question(NamedTuple):
    """The options that say which results are wanted."""

    threshold: Threshold | None
    top: int | None
    emit: str | None
    min_confidence: Fraction | None
    changes: bool
    limit: int

    def about_changes(self) -> ItemsetQuery:
        return ItemsetQuery(self.threshold, self.top, kind=self.emit or "closed", limit=self.limit)


class _Snapshot(NamedTuple):
    """`keys` and `extra` are those of `write_answer`."""

    answer: Answer
    keys: list[str]
    extra: dict[str, int | str]
    seen: int


class SnapshotWriter:
    def __init__(self, run: Run, settings: Settings, question: Question) -> None:
        self._run, self._settings, self.question = run, settings, question
        self._has_started = False
        self._pool: ThreadPoolExecutor | None = None
        self._jobs = min(run.runner.jobs, MOST_AT_ONCE)
        self._gathered: list[RecentRows] = []
        self._shares = question.changes
        self._pending: deque[Future[Iterable[_Snapshot]]] = deque()

    def write(
        self,
        kept: Summary | RecentRows,
        *,
        is_last: bool,
        again: Iterable[Transactions] | None = None,
    ) -> None:
        """With `again`, the summary's rows once more, the supports are exact."""
        self.catch_up()
        needs_all_rows = self.question.emit or not self.question.threshold
        if is_last or not (needs_all_rows and isinstance(kept, Summary)):
            is_only = is_last and not self._has_started
            self._write(self._snapshot(kept, self._run.runner, is_only, again), is_only)

    def write_soon(self, kept: Summary | RecentRows) -> None:
        """A window is mined in a thread, so that the next one can be mined beside it."""
        if isinstance(kept, Summary) or self._jobs == 1 or not self._run.runner.is_local:
            self.write(kept, is_last=False)
            return
        if self._gathered and not self._can_share(self._gathered[0], kept):
            self._hand_over()
        self._gathered.append(kept)
        if len(self._gathered) == MOST_SHARED or not self._can_share(kept, kept):
            self._hand_over()
        self.catch_up(self._jobs)

    def catch_up(self, spared: int = 0) -> None:
        """Write the snapshots that are ready, and wait until at most `spared` tasks are left."""
        if self._gathered and (not spared or all(task.done() for task in self._pending)):
            self._hand_over()
        while self._pending and (len(self._pending) > spared or self._pending[0].done()):
            for snapshot in self._pending.popleft().result():
                self._write(snapshot, is_only=False)

    def _can_share(self, first: RecentRows, later: RecentRows) -> bool:
        if not self._shares:
            return False
        from orepipe.miners.stream.changes import can_share

        return can_share(first, later, self.question.about_changes())

    def _hand_over(self) -> None:
        from concurrent.futures import ThreadPoolExecutor

        self._pool = self._pool or ThreadPoolExecutor(self._jobs)
        self._pending.append(self._pool.submit(self._mined, self._gathered))
        self._gathered = []

    def _mined(self, windows: list[RecentRows]) -> Iterable[_Snapshot]:
        runner = Runner(max(1, self._run.runner.jobs // MOST_AT_ONCE))
        each_alone = (self._snapshot(kept, runner, is_only=False) for kept in windows)
        if len(windows) == 1:
            return list(map(_begun, each_alone))
        from orepipe.miners.stream.changes import shared_changes

        if answers := shared_changes(windows, self.question.about_changes()):
            return list(map(_begun, map(_of_changes, answers, windows)))
        self._shares = False
        return each_alone

    def _snapshot(
        self,
        kept: Summary | RecentRows,
        runner: Runner,
        is_only: bool,
        again: Iterable[Transactions] | None = None,
    ) -> _Snapshot:
        threshold, top, emit, _, compares, limit = self.question
        extra: dict[str, int | str] = {"seen": kept.seen}
        if isinstance(kept, Summary):
            summary = kept
        elif compares:
            from orepipe.miners.stream.changes import changes

            return _of_changes(changes(kept, self.question.about_changes()), kept)
        else:
            summary = Summary.of_one_block(self._settings, kept.window())
            extra["rows"] = summary.seen
        if emit:
            counts = {} if summary is kept else extra
            return _Snapshot(*self._exact(summary.waiting_rows(), emit, runner), counts, kept.seen)
        if not threshold or (is_only and not summary.merged and not summary.settings.delta):
            # Nothing has to be chosen, so the sets go out as they are found.
            extra = {"support_max": "support", **extra}
            return _Snapshot(
                *self._exact(summary.waiting_rows(), "closed", runner), extra, kept.seen
            )
        most = most_candidates(limit)
        if again is None:
            patterns = summary.representatives(runner, most)
        else:
            from orepipe.miners.stream.recount import exact_representatives

            patterns = exact_representatives(summary, again, runner, most)
        if summary.settings.delta:
            extra["below_threshold"] = "below_threshold"
        answer = patterns.best(top).answer(summary.least, summary.seen)
        return _Snapshot(answer, ["items", "support", "support_max"], extra, kept.seen)

    def _exact(self, rows: Transactions, emit: str, runner: Runner) -> tuple[Answer, list[str]]:
        threshold, top, _, confidence, _, limit = self.question
        if emit != "rules":
            from orepipe.miners.itemsets.sets import find_itemsets

            query = ItemsetQuery(threshold, top, kind=emit, limit=limit)
            answer = find_itemsets(rows, query, runner)
            return answer._replace(advice=_ADVICE[emit]), ["items", "support"]
        from orepipe.miners.itemsets.rules import find_rules

        if threshold:
            confidence = MIN_CONFIDENCE if confidence is None else confidence
            rules = RuleQuery.every_split(
                threshold, top=top, min_confidence=confidence, limit=limit
            )
        else:
            rules = RuleQuery(top=top, min_confidence=confidence or Fraction(0), limit=limit)
        keys = ["if", "then", "support", "confidence", "lift"]
        return find_rules(rows, rules, runner), keys

    def _write(self, snapshot: _Snapshot, is_only: bool) -> None:
        run, (answer, keys, extra, seen) = self._run, snapshot
        if run.to == "table" and not is_only:
            run.write(b"\n" * self._has_started + f"After {seen:,} rows:\n".encode())
        header = run.to == "table" or not self._has_started
        self._has_started = True
        write_answer(run, answer, self.question.limit, keys=keys, extra=extra, header=header)
        run.flush()


def _of_changes(answer: Answer, kept: RecentRows) -> _Snapshot:
    return _Snapshot(answer, list(answer.fields), {"seen": kept.seen}, kept.seen)


def _begun(snapshot: _Snapshot) -> _Snapshot:
    """With its first batches found."""
    rest = snapshot.answer.batches(tuple)
    batches = chain(list(islice(rest, BATCHES_AHEAD)), rest)
    answer = Answer(*snapshot.answer[:3], lambda finish: map(finish, batches))
    return snapshot._replace(answer=answer)
