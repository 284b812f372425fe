"""How each tool's work falls into tasks, and its time on a Dask cluster on this machine."""

import json
import sys
from filecmp import cmp

from benchmarks.harness import HERE, OREPIPE, Bench, table
from benchmarks.suites.extraction import REUTERS, REUTERS_SEEDS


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
    lexnames = bench.scratch("two-thirds.jsonl")
    entries = bench.data("words/en-bigram.lexname.jsonl").read_text().splitlines(keepends=True)
    lexnames.write_text("".join(entries[::3] + entries[1::3]))
    return {
        "5,000 pages": ["dom2trees", *[site] * 10],
        "the same pages": ["wrapper-apply", "--wrapper", wrapper, *[site] * 10],
        "500 pages, size 5": ["treemine", trees, "--min-support", "100%", "--max-size", 5],
        "connect, `--delta 0`": ["streamcompress", connect, "--min-count", 13512, "--delta", 0],
        "connect, `--delta 0.1`": ["streamcompress", connect, "--min-count", 13512],
        "mushroom": ["fca-lattice", bench.data("contexts/large/mushroom.cxt")],
        "English, `concept`": [
            "thesaurus-extend",
            words,
            "--thesaurus",
            lexnames,
            "--method",
            "concept",
        ],
        "English, `vote`": [
            "thesaurus-extend",
            words,
            "--thesaurus",
            lexnames,
        ],
        "Reuters, built-in tagger": ["bootstrap-extract", bench.data(REUTERS), "--seeds", seeds],
    }


def task_sizes(bench: Bench) -> None:
    from distributed import LocalCluster

    def rows(address):
        for name, arguments in runs(bench).items():
            timing = bench.time("task-sizes", [sys.executable, HERE / "task_sizes.py", *arguments])
            totals = json.loads(timing.output.read_text())
            tasks, in_tasks, seconds = totals["tasks"], totals["task_seconds"], totals["seconds"]
            local = bench.time("local", [OREPIPE, *arguments, "--jobs", 2])
            remote = bench.time("remote", [OREPIPE, *arguments, "--cluster", address])
            yield (
                f"`{arguments[0]}`",
                name,
                f"{tasks:,} of {1000 * in_tasks / tasks:,.0f} ms",
                f"{totals['task_bytes'] / 1e6 / in_tasks:,.0f} MB",
                f"{in_tasks / seconds:.1%}",
                f"{min(tasks, seconds / (seconds - in_tasks)):.0f}x",
                f"{local.seconds:.1f} s",
                f"{remote.seconds:.1f} s",
                bench.agree(name, cmp(local.output, remote.output, shallow=False), True),
            )

    header = ["Tool", "Input", "Tasks", "Data per second of work", "Time in tasks", "Ceiling"]
    settings = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **settings) as cluster:
        table([*header, "`-j 2`", "Two workers", "Output"], rows(cluster.scheduler_address))


CASES = [task_sizes]
