"""How each tool's work falls into tasks, and what a task costs on a Dask cluster."""

import json
import sys
import time

from benchmarks.harness import HERE, OREPIPE, Bench, table
from benchmarks.suites.extraction import REUTERS, REUTERS_SEEDS

TRIVIAL_TASKS = 2000


def seconds_per_task() -> float:
    """With two workers on loopback and tasks that do nothing."""
    from distributed import LocalCluster

    from orepipe.miners.cluster import ClusterRunner

    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=2, **settings) as cluster,
        ClusterRunner(cluster.scheduler_address) as runner,
    ):
        started = time.perf_counter()
        assert sum(runner.map(pow, 1, range(TRIVIAL_TASKS))) == TRIVIAL_TASKS
        return (time.perf_counter() - started) / TRIVIAL_TASKS


def runs(bench: Bench) -> dict[str, list]:
    site = bench.data("pages") / "book-booksamillion"
    examples, seeds = bench.scratch("three-examples.jsonl"), bench.scratch("seeds.jsonl")
    truths = map(json.loads, (site / "truth.jsonl").read_text().splitlines()[:3])
    examples.write_text(
        "".join(json.dumps(each | {"id": str(site / each["id"])}) + "\n" for each in truths)
    )
    seeds.write_text("".join(json.dumps({"record": seed}) + "\n" for seed in REUTERS_SEEDS))
    wrapper = bench.time("wrapper", [OREPIPE, "wrapper-learn", "--examples", examples, site]).output
    trees = bench.time("trees", [OREPIPE, "dom2trees", site]).output
    connect, words = bench.data("baskets/connect.dat"), bench.data("words/en-bigram.features.jsonl")
    lexnames = bench.data("words/en-bigram.lexname.jsonl")
    return {
        "5,000 pages": ["dom2trees", *[site] * 10],
        "the same pages": ["wrapper-apply", "--wrapper", wrapper, *[site] * 10],
        "500 pages, size 5": ["treemine", trees, "--min-support", "90%", "--max-size", 5],
        "connect, `--delta 0`": ["streamcompress", connect, "--min-count", 13512, "--delta", 0],
        "connect, `--delta 0.1`": ["streamcompress", connect, "--min-count", 13512],
        "mushroom": ["fca-lattice", bench.data("contexts/large/mushroom.cxt")],
        "English, `concept`": [
            "thesaurus-extend",
            words,
            "--thesaurus",
            lexnames,
            "--evaluate",
            10,
            "--method",
            "concept",
        ],
        "English, `vote`": [
            "thesaurus-extend",
            words,
            "--thesaurus",
            lexnames,
            "--evaluate",
            10,
            "--method",
            "vote",
        ],
        "Reuters, built-in tagger": ["bootstrap-extract", bench.data(REUTERS), "--seeds", seeds],
    }


def task_sizes(bench: Bench) -> None:
    overhead = seconds_per_task()
    print(f"One task costs {overhead * 1000:.1f} ms on the cluster.\n")

    def rows():
        for name, arguments in runs(bench).items():
            timing = bench.time("task-sizes", [sys.executable, HERE / "task_sizes.py", *arguments])
            totals = json.loads(timing.output.read_text())
            tasks, in_tasks, seconds = totals["tasks"], totals["task_seconds"], totals["seconds"]
            # With any number of workers, the client still does the rest and hands out every task.
            ceiling = seconds / (seconds - in_tasks + tasks * overhead)
            yield (
                f"`{arguments[0]}`",
                name,
                tasks,
                f"{1000 * in_tasks / tasks:.0f} ms, {totals['task_bytes'] / tasks / 1000:,.0f} kB",
                f"{totals['shared_bytes'] / 1e6:.1f} MB",
                f"{in_tasks / seconds:.0%} of {seconds:.1f} s",
                f"{ceiling:.1f}x",
            )

    header = ["Tool", "Input", "Tasks", "Mean task", "Shared", "Time in tasks", "Ceiling"]
    table(header, rows())


CASES = [task_sizes]
