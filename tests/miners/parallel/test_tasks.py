import os
import threading
from itertools import count, islice

import pytest

from orepipe.miners.core.errors import DataError
from orepipe.miners.parallel.tasks import TASKS_AHEAD_PER_JOB, Runner


def branch(depth, path):
    return path, [(*path, child) for child in range(3)] if len(path) < depth else []


def fail_at(bad, number):
    if number == bad:
        raise DataError("bad", "mend it", file="f", line=number)
    return number


def process_id(shared, task):
    return os.getpid()


@pytest.mark.parametrize(("jobs", "holds_gil"), [(1, False), (3, False), (2, True)])
def test_a_search_comes_back_depth_first(jobs, holds_gil):
    paths = list(Runner(jobs).search(branch, 4, [()], holds_gil=holds_gil))
    assert paths == sorted(set(paths))
    assert len(paths) == 1 + 3 + 9 + 27 + 81


@pytest.mark.parametrize("holds_gil", [False, True])
def test_an_error_is_raised_in_its_turn(holds_gil):
    results = Runner(2).map(fail_at, 5, range(99), holds_gil=holds_gil)
    assert list(islice(results, 5)) == [0, 1, 2, 3, 4]
    with pytest.raises(DataError, match="f:5: bad; mend it"):
        next(results)


def test_tasks_before_a_failing_source_still_run():
    results = Runner(2).map(pow, 2, (fail_at(3, number) for number in range(9)))
    assert list(islice(results, 3)) == [1, 2, 4]
    with pytest.raises(DataError):
        next(results)


def test_an_endless_source_is_read_only_a_little_ahead():
    source = count()
    assert list(islice(Runner(2).map(pow, 1, source), 10)) == [1] * 10
    assert next(source) <= 10 + 2 * TASKS_AHEAD_PER_JOB


def test_work_that_holds_the_gil_leaves_the_process():
    assert os.getpid() not in Runner(2).map(process_id, None, range(9), holds_gil=True)


def test_all_jobs_run_at_once_and_the_caller_is_one():
    def meet(barrier, task):
        barrier.wait(20)
        return threading.current_thread()

    met = set(Runner(3).map(meet, threading.Barrier(3), range(3)))
    assert len(met) == 3
    assert threading.current_thread() in met


def test_a_search_that_is_left_unfinished_leaves_no_thread():
    before = set(threading.enumerate())
    results = Runner(3).search(branch, 50, [()])
    assert len(list(islice(results, 100))) == 100
    for thread in set(threading.enumerate()) - before:
        thread.join(20)
        assert not thread.is_alive()
    assert len(list(islice(results, 100))) == 100
