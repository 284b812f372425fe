"""Runs independent tasks in parallel and hands their results back in order.

A task is `work(shared, task)`. The same tasks run on threads, processes or a cluster, so `work` is
a top-level function, and `shared`, the tasks and their results can all be pickled. How work is cut
into tasks must not change the result, and should not depend on the number of jobs.
"""

from __future__ import annotations

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from orepipe.miners.core import checks
from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.parallel.threads import Crew

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")
Tool = TypeVar("Tool")

Step = Callable[[Any, Any], tuple[Any, Sequence[Any]]]
Submit = Callable[[Any], "Future[Any]"]

# How far the workers may run ahead of the consumer. This bounds the results held in memory.
TASKS_AHEAD_PER_JOB = 4

# Once a block this large has been freed, glibc keeps one task's memory for the next. The first
# such block costs nothing, but a later one would be cleared.
bytes(30 << 20)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def grouped(
    records: Iterable[Task], size_of: Callable[[Task], float], size: int, most: int | None = None
) -> Iterator[list[Task]]:
    """Tasks of several records, each closed once it reaches `size` or holds `most`."""
    batch: list[Task] = []
    filled = 0.0
    try:
        for record in records:
            batch.append(record)
            filled += size_of(record)
            if filled >= size or len(batch) == most:
                yield batch
                batch, filled = [], 0
    except OrepipeError:
        yield batch  # the records before a bad one are not lost
        raise
    if batch:
        yield batch


class Idle(Generic[Tool]):
    """Working state that a task leaves for the next one in its process. It is pickled as empty."""

    def __init__(self) -> None:
        self._tools: list[Tool] = []

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Idle, ()

    @contextmanager
    def borrow(self, make: Callable[[], Tool]) -> Iterator[Tool]:
        try:
            tool = self._tools.pop()
        except IndexError:
            tool = make()
        yield tool
        self._tools.append(tool)


class _Slot:
    def __init__(self, task: Any) -> None:
        self.task = task
        self.future: Future[Any] | None = None
        self.expanded = False


class Runner:
    """Runs tasks on this machine, on `jobs` cores (by default all; -2 is all but one).

    >>> list(Runner(jobs=2).map(pow, 2, range(5)))
    [1, 2, 4, 8, 16]
    """

    is_local = True  # the workers see this machine's files

    def __init__(self, jobs: int | None = None) -> None:
        count = -1 if jobs is None else checks.jobs(jobs)
        self.jobs = count if count > 0 else max(1, usable_cores() + 1 + count)

    def map(
        self,
        work: Callable[[Shared, Task], Result],
        shared: Shared,
        tasks: Iterable[Task],
        *,
        holds_gil: bool = False,
    ) -> Iterator[Result]:
        """Each task's result, in order. Work that holds the GIL gets processes, not threads."""
        return self.search(partial(_without_rest, work), shared, tasks, holds_gil=holds_gil)

    def search(
        self,
        work: Callable[[Shared, Task], tuple[Result, Sequence[Task]]],
        shared: Shared,
        tasks: Iterable[Task],
        *,
        holds_gil: bool = False,
    ) -> Iterator[Result]:
        """Like `map`, for a depth-first search whose branches can have any size.

        A task does a bounded share of its branch, and returns its result with the tasks that
        remain. Those take its place in the order. Load balance, bounded memory and prompt
        interruption all follow from that bound.
        """
        failures: list[Exception] = []

        def source() -> Iterator[Task]:
            try:
                for task in tasks:  # noqa: UP028 (`yield from` would close the caller's iterator)
                    yield task
            except Exception as error:
                # Raised in its turn, so that what precedes it does not depend on the window.
                failures.append(error)

        window = self.jobs * TASKS_AHEAD_PER_JOB
        if self.is_local and not holds_gil:
            yield from Crew(partial(work, shared), self.jobs, window).results(source())
        else:
            yield from self._elsewhere(work, shared, source(), window)
        if failures:
            raise failures[0]

    def _elsewhere(
        self, work: Step, shared: Any, tasks: Iterator[Any], window: int
    ) -> Iterator[Any]:
        """In other processes."""
        queue: deque[_Slot] = deque()
        with ExitStack() as stack:
            submit: Submit | None = None
            while True:
                queue.extend(map(_Slot, islice(tasks, max(0, window - len(queue)))))
                if not queue:
                    break
                if submit is None and self._runs_inline(len(queue)):
                    result, rest = work(shared, queue.popleft().task)
                    queue.extendleft(map(_Slot, reversed(rest)))
                    yield result
                    continue
                submit = submit or stack.enter_context(self._workers(work, shared))
                if (first := _advance(queue, window, submit)) is not None:
                    yield first.result()[0]

    def _runs_inline(self, waiting_tasks: int) -> bool:
        return self.jobs == 1 or waiting_tasks == 1 or not _may_start_processes()

    @contextmanager
    def _workers(self, work: Step, shared: Any) -> Iterator[Submit]:
        pool = _process_pool(self.jobs, work, shared)
        try:
            yield lambda task: pool.submit(_run_adopted, task)
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            raise
        pool.shutdown()


def _without_rest(work: Callable[[Any, Any], Any], shared: Any, task: Any) -> tuple[Any, tuple[()]]:
    return work(shared, task), ()


def _advance(queue: deque[_Slot], window: int, submit: Submit) -> Future[Any] | None:
    """Keep the first `window` tasks going. Take the first off the queue if it has finished."""
    from concurrent.futures import FIRST_COMPLETED, wait

    running = []
    position = 0
    while position < min(window, len(queue)):
        slot = queue[position]
        position += 1
        if slot.future is None:
            slot.future = submit(slot.task)
        if not slot.future.done():
            running.append(slot.future)
        elif not slot.expanded:
            slot.expanded = True
            rest = () if slot.future.exception() else slot.future.result()[1]
            for task in reversed(rest):
                queue.insert(position, _Slot(task))
    if queue[0].expanded:
        return queue.popleft().future
    wait(running, return_when=FIRST_COMPLETED)
    return None


def _may_start_processes() -> bool:
    """Not in a daemonic process, such as a worker of `multiprocessing.Pool`, which may have none.

    Nor from a caller's own threads: a fork copies the locks that the others hold, for good.
    """
    from multiprocessing import current_process
    from threading import current_thread, main_thread

    return not current_process().daemon and current_thread() is main_thread()


def _process_pool(jobs: int, work: Step, shared: Any) -> Executor:
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    # Forked workers start at once and share the parent's memory, but fork is safe on Linux only.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    return ProcessPoolExecutor(jobs, context, _adopt, (work, shared))


_adopted: Callable[[Any], Any]


def _adopt(work: Step, shared: Any) -> None:
    """Set a worker process up: the parent handles signals, and the worker ends with it."""
    import multiprocessing
    import signal
    import threading

    def exit_with_parent() -> None:
        if (parent := multiprocessing.parent_process()) is not None:
            parent.join()
            os._exit(1)

    global _adopted
    _adopted = partial(work, shared)
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
    if signal.getsignal(signal.SIGTERM) != signal.SIG_IGN:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _run_adopted(task: Any) -> Any:
    return _adopted(task)
