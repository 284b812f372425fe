import copy
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from orepipe.miners.core.errors import ArgumentError, LimitError
from orepipe.miners.stream import Stream


@pytest.mark.parametrize(
    "options",
    [
        {"min_support": 0},
        {"min_support": None},
        {"delta": 1},
        {"delta": float("nan")},
        {"block_size": 0},
        {"block_size": 2.5},
        {"budget": -1},
        {"limit": "many"},
        {"jobs": 0},
    ],
)
def test_impossible_settings(options):
    with pytest.raises(ArgumentError, match=f"`{next(iter(options))}` must be"):
        Stream(**{"min_support": 0.1, **options})


@pytest.mark.parametrize("sets", ["tea", ["tea"], [[None]], [[float("nan")]], [{"jam": False}]])
def test_rows_that_could_be_misread_are_refused(sets):
    stream = Stream(0.5)
    with pytest.raises(ArgumentError, match="`sets"):
        stream.update(sets)
    assert stream.seen == 0


def test_records_and_numbers_are_read_as_the_command_reads_them():
    stream = Stream(1)
    stream.update([{"id": "t1", "items": ["tea", 7]}, ["7", "tea"]])
    assert stream.patterns() == [(("7", "tea"), 2, 2, False)]


def test_too_many_patterns_meet_the_limit():
    stream = Stream(0.1, limit=2)
    stream.update([["a"], ["b"], ["c"]])
    with pytest.raises(LimitError, match="more than 2 patterns"):
        stream.patterns()


def test_threads_lose_no_rows_and_see_whole_snapshots():
    stream = Stream(1, block_size=300, jobs=1)

    def feed(_):
        for _ in range(100):
            stream.update([["tea"]] * 50)
            (pattern,) = stream.patterns()
            assert not pattern.below_threshold

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(feed, range(3)))
    finally:
        sys.setswitchinterval(interval)
    assert stream.patterns() == [(("tea",), 15_000, 15_000, False)]


def test_a_copy_goes_on_by_itself():
    stream = Stream(0.5)
    stream.update([["tea"]])
    other = copy.deepcopy(stream)
    other.update([["tea"]])
    assert (stream.seen, other.seen) == (1, 2)
