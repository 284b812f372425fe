from array import array
from functools import partial

import pytest

from orepipe.miners.core.errors import DataError
from orepipe.miners.parallel import bundles
from orepipe.miners.parallel.bundles import Bundler, run_bundle
from orepipe.miners.parallel.cluster import _Parcel, _Unopened
from orepipe.miners.parallel.cluster_watch import VERSION
from orepipe.miners.parallel.tasks import Runner
from tests.miners.parallel.test_tasks import branch, fail_at


def bundled(work, shared, tasks, sizes):
    bundler = Bundler()
    for results in Runner(1).search(partial(run_bundle, work), shared, bundler.bundles(tasks)):
        sizes.append(len(results.pickled))
        yield from bundler.unpacked(results)


def test_a_search_keeps_its_order_when_bundles_overflow(monkeypatch):
    monkeypatch.setattr(bundles, "BUNDLE_BYTES", 100)
    sizes = []
    assert list(bundled(branch, 4, [()], sizes)) == list(Runner(1).search(branch, 4, [()]))
    assert len(sizes) > 5
    assert max(sizes) > 5


def test_quick_tasks_share_bundles_and_an_error_keeps_its_turn():
    sizes, results = [], []
    with pytest.raises(DataError):
        results.extend(bundled(lambda bad, n: (fail_at(bad, n), ()), 900, range(1000), sizes))
    assert results == list(range(900))
    assert len(sizes) < 100


def item(numbers, index):
    return numbers[index]


def test_a_large_array_travels_apart_under_the_name_of_its_content():
    first, again = (_Parcel(partial(item, array("i", range(100_000)))) for _ in range(2))
    assert len(first.rest) < 1000
    assert (
        list(first.arrays)
        == list(again.arrays)
        != list(_Parcel(array("i", range(1, 100_001))).arrays)
    )
    assert (
        _Unopened(again.rest, " ".join(again.arrays)).run(VERSION, 7, *first.arrays.values()) == 7
    )
