"""Tasks in bundles, since a trip through a cluster's scheduler takes as long as a usual task."""

from __future__ import annotations

import pickle
import time
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from orepipe.miners.parallel.tasks import Step, grouped

# A bundle is about this much work, or this much data, whichever it reaches first.
BUNDLE_SECONDS = 0.2
BUNDLE_BYTES = 4 << 20
# What a bundle leaves undone is cut into this many new ones at most.
PARTS = 4

Bundle = list[bytes]  # pickled tasks


class Results(NamedTuple):
    pickled: list[bytes]
    seconds: float


class Bundler:
    """Sizes each bundle by what the tasks before it took."""

    def __init__(self) -> None:
        self._share = 1.0  # of a bundle, that one task fills

    def bundles(self, tasks: Iterable[Any]) -> Iterator[Bundle]:
        pickled = map(pickle.dumps, tasks)
        return grouped(pickled, lambda task: max(self._share, len(task) / BUNDLE_BYTES), 1)

    def unpacked(self, results: Results) -> Iterator[Any]:
        if results.pickled:
            filled = max(
                results.seconds / BUNDLE_SECONDS, sum(map(len, results.pickled)) / BUNDLE_BYTES
            )
            # Bundles grow slowly, as one quick task says little of the next.
            self._share = max(filled / len(results.pickled), self._share / 2)
        return map(pickle.loads, results.pickled)


def run_bundle(work: Step, shared: Any, bundle: Bundle) -> tuple[Results, list[Bundle]]:
    """Runs the tasks, and those that they leave, depth first, until the bundle is well overfull."""
    waiting = deque(bundle)
    results: list[bytes] = []
    started = time.perf_counter()
    seconds = size = 0.0
    while waiting and seconds < 2 * BUNDLE_SECONDS and size < 2 * BUNDLE_BYTES:
        try:
            result, rest = work(shared, pickle.loads(waiting[0]))
        except Exception:
            if not results:
                raise
            break  # it fails again in its turn, after the results before it
        waiting.popleft()
        waiting.extendleft(map(pickle.dumps, reversed(rest)))
        results.append(pickle.dumps(result))
        seconds, size = time.perf_counter() - started, size + len(results[-1])
    left = list(waiting)
    cuts = [len(left) * part // PARTS for part in range(PARTS + 1)]
    parts = [left[start:stop] for start, stop in pairwise(cuts) if start < stop]
    return Results(results, seconds), parts
