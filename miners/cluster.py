"""Runs the tasks of `tasks.Runner` on a Dask cluster."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Self
from warnings import catch_warnings

from orepipe.miners.errors import OrepipeError
from orepipe.miners.extras import import_extra
from orepipe.miners.tasks import Runner, Step, Submit

CONNECT_SECONDS = 3
WORKER_SECONDS = 10


class _Sealed:
    """Keeps Dask from reading lists, tuples and strings as parts of its task graph."""

    def __init__(self, content: Any) -> None:
        self.content = content


def _run_sealed(work: Callable[[Any], Any], task: _Sealed) -> Any:
    return work(task.content)


class ClusterRunner(Runner):
    """A context manager. The scheduler and the workers need this version of orepipe too."""

    is_local = False

    def __init__(self, address: str) -> None:
        distributed = import_extra("distributed", "cluster")
        try:
            self._client = distributed.Client(
                address, timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise OrepipeError(
                f"cannot reach a Dask scheduler at {address} ({error})",
                "start one with `dask scheduler`, and give the address that it prints",
            ) from None
        try:
            self._client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError:
            self._client.close()
            raise OrepipeError(
                f"the scheduler at {address} has no workers",
                f"start some with `dask worker {address}`",
            ) from None
        super().__init__(sum(self._client.nthreads().values()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def _runs_inline(self, waiting_tasks: int) -> bool:
        return False

    @contextmanager
    def _workers(self, work: Step, shared: Any, holds_gil: bool) -> Iterator[Submit]:
        # Scattered data is lost with its last holder, but the scheduler can rerun a task.
        with catch_warnings(action="ignore"):  # that the graph is large
            bound = self._client.submit(
                pickle.loads, pickle.dumps(partial(work, shared)), pure=False
            )
        self._client.replicate([bound])
        pool = self._client.get_executor(pure=False)
        try:
            yield lambda task: pool.submit(_run_sealed, bound, _Sealed(task))
        finally:
            pool.shutdown(wait=False)
