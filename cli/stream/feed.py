"""Reads input in a thread, so that signals are answered while a pipe is silent."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from orepipe.cli.interrupts import Interrupted

Batch = TypeVar("Batch")

BATCHES_AHEAD = 2
PAUSE_SECONDS = 0.02

_REQUEST, _WAKE, _END = object(), object(), object()


class Feed(Generic[Batch]):
    """SIGUSR1 calls `on_request` between two batches. `on_pause` is called when none is waiting.

    After `hold_sigterm`, SIGTERM raises `Interrupted` only between batches or within
    `interruptible`, so that what the caller has counted is in order when it does.
    """

    def __init__(self, on_request: Callable[[], None], on_pause: Callable[[], None]) -> None:
        self._on_request, self._on_pause = on_request, on_pause
        self._events: SimpleQueue[Any] = SimpleQueue()  # the one queue that a handler may use
        self._is_interruptible = False
        self._is_terminated = False
        signal.signal(signal.SIGUSR1, lambda number, frame: self._events.put(_REQUEST))

    def hold_sigterm(self) -> None:
        if signal.getsignal(signal.SIGTERM) is not signal.SIG_IGN:
            signal.signal(signal.SIGTERM, self._terminate)

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        self._is_interruptible = True
        try:
            self._stop_if_terminated()
            yield
        finally:
            self._is_interruptible = False

    def batches(self, source: Iterable[Batch]) -> Iterator[Batch]:
        room = threading.Semaphore(BATCHES_AHEAD)
        threading.Thread(target=self._read, args=(source, room), daemon=True).start()
        while (event := self._next_event()) is not _END:
            if isinstance(event, BaseException):
                raise event
            if event is _REQUEST:
                self._on_request()
            elif event is not _WAKE:
                room.release()
                yield event
            self._stop_if_terminated()

    def unclaimed(self) -> Iterator[Batch]:
        """The batches that were read ahead. A pipe will not give them again."""
        while not self._events.empty():
            event = self._events.get()
            if type(event) is not object and not isinstance(event, BaseException):
                yield event

    def _next_event(self) -> Any:
        try:
            event = self._events.get(timeout=PAUSE_SECONDS)
        except Empty:
            self._on_pause()
            return self._events.get()
        if event is _END or isinstance(event, BaseException):
            self._on_pause()
        return event

    def _read(self, source: Iterable[Batch], room: threading.Semaphore) -> None:
        try:
            for batch in source:
                self._events.put(batch)
                room.acquire()
        except BaseException as error:
            self._events.put(error)
        else:
            self._events.put(_END)

    def _terminate(self, number: int, frame: object) -> None:
        self._is_terminated = True
        self._events.put(_WAKE)
        if self._is_interruptible:
            self._stop_if_terminated()

    def _stop_if_terminated(self) -> None:
        if self._is_terminated:
            self._is_interruptible = False
            raise Interrupted(signal.SIGTERM)
