"""Notices that a Dask cluster can no longer do the work. Dask itself would wait for ever."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from typing import Any

from orepipe.miners.core.errors import OrepipeError

VERSION = version("orepipe")
POLL_SECONDS = 0.25
# Long enough for Dask's nanny to replace a worker that has died.
WORKER_SECONDS = 10
SILENT_SECONDS = 120

# Runs on a machine that may lack orepipe, so it cannot be a function of ours.
_VERSION_THERE = (
    "__import__('orepipe.miners') and __import__('importlib.metadata').metadata.version('orepipe')"
)


def check_version(who: str, there: str | ImportError, wanted: str = VERSION) -> None:
    if there != wanted:
        has = f"orepipe {there}" if isinstance(there, str) else "no orepipe"
        raise OrepipeError(f"{who} has {has}", f"install orepipe {wanted} there, and restart it")


class Watch:
    """Checks the cluster at the start, and in a thread whenever the run is waiting for it."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._checked: set[str] = set()
        self._pending: set[Future[Any]] = set()
        self._fault: OrepipeError | None = None
        self._stopped = threading.Event()

    def start(self) -> int:
        """Returns the number of the workers' threads."""
        threads = self._check()
        there = self._ask(self._version_on_scheduler)
        check_version(f"the scheduler at {self._address}", there)
        threading.Thread(target=self._keep_checking, daemon=True).start()
        return threads

    def stop(self) -> None:
        self._stopped.set()

    def guarded(self, future: Future[Any]) -> Future[Any]:
        """A future with the same outcome, which also fails if the cluster does."""
        guarded: Future[Any] = Future()
        self._pending.add(guarded)
        guarded.add_done_callback(self._pending.discard)
        future.add_done_callback(lambda done: _settle(guarded, done.result))
        if self._fault:
            raise self._fault
        return guarded

    def call(self, function: Callable[[], Any]) -> Any:
        """For a method of the client that waits for the cluster."""
        return self.guarded(_in_thread(function)).result()

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Raise the cluster's own fault in place of the error that it has led to."""
        try:
            yield
        except OrepipeError:
            raise
        except Exception:
            self._check()
            raise

    def _keep_checking(self) -> None:
        try:
            while not self._stopped.wait(POLL_SECONDS):
                if self._pending:
                    self._check()
        except OrepipeError as fault:
            self._fault = fault
            for future in list(self._pending):
                with suppress(InvalidStateError):
                    future.set_exception(fault)

    def _check(self) -> int:
        deadline = time.monotonic() + WORKER_SECONDS
        while not (threads := self._ask(self._client.nthreads)):
            if time.monotonic() > deadline:
                left = " left" if self._checked else ""
                raise OrepipeError(
                    f"the scheduler at {self._address} has no workers{left}",
                    f"start some with `dask worker {self._address}`",
                )
            time.sleep(POLL_SECONDS)
        if new := sorted(threads.keys() - self._checked):
            ask = partial(self._client.run, eval, _VERSION_THERE, workers=new, on_error="return")
            for worker, there in self._ask(ask).items():
                if isinstance(there, str | ImportError):  # or else it has just died
                    check_version(f"the worker at {worker}", there)
                    self._checked.add(worker)
        return sum(threads.values())

    def _version_on_scheduler(self) -> str | ImportError:
        try:
            return self._client.run_on_scheduler(eval, _VERSION_THERE)
        except ImportError as error:
            return error

    def _ask(self, question: Callable[[], Any]) -> Any:
        answer = _in_thread(question)
        deadline = time.monotonic() + SILENT_SECONDS
        while self._client.status == "running" and not self._fault:
            try:
                return answer.result(POLL_SECONDS)
            except Exception:  # Dask has no one class for a lost connection
                if (answer.done() and answer.exception()) or time.monotonic() > deadline:
                    break
        raise self._fault or OrepipeError(
            f"lost the Dask scheduler at {self._address}", "restart it, and run this again"
        )


def _in_thread(function: Callable[[], Any]) -> Future[Any]:
    """Unlike a pool's thread, this one cannot keep the process from ending."""
    future: Future[Any] = Future()
    threading.Thread(target=_settle, args=(future, function), daemon=True).start()
    return future


def _settle(future: Future[Any], function: Callable[[], Any]) -> None:
    with suppress(InvalidStateError):  # the cluster's fault came first
        try:
            result = function()
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(result)
