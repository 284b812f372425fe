"""Runs one orepipe command on one core, and prints as JSON how its work falls into tasks."""

import json
import pickle
import sys
import time

from orepipe.cli import command
from orepipe.cli.group import orepipe
from orepipe.miners.parallel.tasks import Runner

totals = {"tasks": 0, "task_seconds": 0.0, "task_bytes": 0, "weighing": 0.0}


def weigh(value: object) -> None:
    started = time.perf_counter()
    totals["task_bytes"] += len(pickle.dumps(value))
    totals["weighing"] += time.perf_counter() - started


class MeasuringRunner(Runner):
    is_local = False

    def _runs_inline(self, waiting_tasks: int) -> bool:
        return True

    def search(self, work, shared, tasks, *, holds_gil=False):
        def measured(shared, task):
            started = time.perf_counter()
            outcome = work(shared, task)
            totals["tasks"] += 1
            totals["task_seconds"] += time.perf_counter() - started
            weigh((task, outcome))
            return outcome

        return super().search(measured, shared, tasks)


command.Runner = MeasuringRunner
begun = time.perf_counter()
orepipe([*sys.argv[1:], "--output", "/dev/null"], standalone_mode=False)
print(json.dumps(totals | {"seconds": time.perf_counter() - begun - totals["weighing"]}))
