"""Runs the tasks of `tasks.Runner` on a Dask cluster."""

from __future__ import annotations

import io
import pickle
from array import array
from collections import ChainMap, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import sha256
from typing import Any, Self
from warnings import catch_warnings

from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.core.extras import import_extra
from orepipe.miners.parallel.bundles import Bundle, Bundler, run_bundle
from orepipe.miners.parallel.cluster_watch import VERSION, Watch, check_version
from orepipe.miners.parallel.tasks import Runner, Step, Submit

CONNECT_SECONDS = 3
# The large arrays of the last few steps stay on the workers, where the next step may want them.
LARGE_ARRAY_BYTES = 1 << 18
STEPS_KEPT = 4


class _Parcel(pickle.Pickler):
    """A pickle that leaves out its large arrays, and lists them by their content."""

    def __init__(self, value: Any) -> None:
        self.arrays: dict[str, array[Any]] = {}
        file = io.BytesIO()
        super().__init__(file)
        self.dump(value)
        self.rest = file.getvalue()

    def persistent_id(self, value: Any) -> str | None:
        if not isinstance(value, array) or len(value) * value.itemsize < LARGE_ARRAY_BYTES:
            return None
        key = value.typecode + sha256(value).hexdigest()
        self.arrays[key] = value
        return key


class _Unopened:
    """On a worker: a parcel's function, which is unpickled once, when its arrays are there."""

    def __init__(self, rest: bytes, keys: str) -> None:
        self._rest, self._keys = rest, keys
        self._work: Any = None

    def __reduce__(self) -> tuple[type, tuple[bytes, str]]:
        return _Unopened, (self._rest, self._keys)

    def run(self, wanted: str, bundle: Bundle, *arrays: array[Any]) -> Any:
        check_version("a worker that has just joined", VERSION, wanted)
        by_key = dict(zip(self._keys.split(), arrays, strict=True))

        class Opener(pickle.Unpickler):
            def persistent_load(self, key: str) -> array[Any]:
                return by_key[key]

        self._work = self._work or Opener(io.BytesIO(self._rest)).load()
        return self._work(bundle)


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
        self._watch = Watch(self._client, address)
        try:
            super().__init__(self._watch.start())
        except OrepipeError:
            self.__exit__()
            raise
        self._sent: deque[dict[str, Any]] = deque(maxlen=STEPS_KEPT)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._watch.stop()
        with suppress(OSError):  # the scheduler may be gone
            self._client.close()

    def search(
        self, work: Step, shared: Any, tasks: Iterable[Any], *, holds_gil: bool = False
    ) -> Iterator[Any]:
        bundler = Bundler()
        bundles = bundler.bundles(tasks)
        with self._watch.explaining():
            for results in super().search(partial(run_bundle, work), shared, bundles):
                yield from bundler.unpacked(results)

    def _runs_inline(self, waiting_tasks: int) -> bool:
        return False

    @contextmanager
    def _workers(self, work: Step, shared: Any) -> Iterator[Submit]:
        work_there, *arrays = self._on_every_worker(partial(work, shared))
        pool = self._client.get_executor(pure=False)
        submit = partial(pool.submit, _Unopened.run, work_there, VERSION)
        try:
            yield lambda bundle: self._watch.guarded(submit(bundle, *arrays))
        finally:
            with suppress(Exception):  # with the cluster gone, there is nothing left to cancel
                self._watch.call(partial(pool.shutdown, wait=False))

    def _on_every_worker(self, value: Any) -> list[Any]:
        """Sent as tasks: scattered data is lost with its last holder, but a task can be rerun."""
        parcel, there = _Parcel(value), ChainMap(*self._sent)
        submit = partial(self._client.submit, pure=False)
        with catch_warnings(action="ignore"):  # that the graph is large
            arrays = {
                key: there[key] if key in there else submit(pickle.loads, pickle.dumps(content))
                for key, content in parcel.arrays.items()
            }
            parts = [submit(_Unopened, parcel.rest, " ".join(arrays)), *arrays.values()]
        self._sent.append(arrays)
        self._watch.call(partial(self._client.replicate, parts))
        return parts
