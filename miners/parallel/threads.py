"""Runs a search on threads, of which the caller's is one.

Each thread takes the first task that nobody has begun. So no thread waits for another to hand it
work, and the caller, which also consumes the results, has a core of its own.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from threading import Condition, Thread
from typing import Any

# A helper ends after this long without work, so that a search that is given up delays no exit.
IDLE_SECONDS = 0.05


class _Slot:
    is_begun = is_done = False
    result: Any = None
    error: BaseException | None = None

    def __init__(self, task: Any) -> None:
        self.task = task


class Crew:
    """Only the first `window` tasks of the queue may be begun."""

    def __init__(
        self, work: Callable[[Any], tuple[Any, Sequence[Any]]], jobs: int, window: int
    ) -> None:
        self._work, self._vacancies, self._window = work, jobs - 1, window
        self._queue: deque[_Slot] = deque()
        self._change = Condition()
        self._is_over = False

    def results(self, tasks: Iterator[Any]) -> Iterator[Any]:
        slot: _Slot | None
        try:
            while self._has_more(tasks):
                with self._change:
                    if self._queue[0].is_done:
                        slot = self._queue.popleft()
                        self._change.notify_all()
                    elif not (slot := self._begun()):
                        self._change.wait()
                        continue
                    waiting = sum(not it.is_begun for it in islice(self._queue, self._window))
                    for _ in range(min(self._vacancies, waiting)):
                        self._vacancies -= 1
                        Thread(target=self._help).start()
                if not slot.is_done:
                    self._run(slot, Exception)
                elif slot.error:
                    raise slot.error
                else:
                    yield slot.result
        finally:
            with self._change:
                self._is_over = True
                self._change.notify_all()

    def _has_more(self, tasks: Iterator[Any]) -> bool:
        while len(self._queue) < self._window and (new := list(islice(tasks, 1))):
            with self._change:
                self._queue.append(_Slot(*new))
                self._change.notify_all()
        return bool(self._queue)

    def _waiting(self) -> _Slot | None:
        return next((it for it in islice(self._queue, self._window) if not it.is_begun), None)

    def _begun(self) -> _Slot | None:
        if slot := self._waiting():
            slot.is_begun = True
        return slot

    def _run(self, slot: _Slot, errors: type[BaseException]) -> None:
        """The `errors` are raised in their turn."""
        rest: Sequence[Any] = ()
        try:
            slot.result, rest = self._work(slot.task)
        except errors as error:
            slot.error = error
        with self._change:
            after, slot.is_done = self._queue.index(slot) + 1, True
            for task in reversed(rest):
                self._queue.insert(after, _Slot(task))
            self._change.notify_all()

    def _help(self) -> None:
        while True:
            with self._change:
                self._change.wait_for(lambda: self._is_over or self._waiting(), IDLE_SECONDS)
                if self._is_over or not (slot := self._begun()):
                    self._vacancies += 1
                    return
            self._run(slot, BaseException)
