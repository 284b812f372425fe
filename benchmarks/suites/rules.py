"""The best rules with no threshold; one-to-one rules beside fastapriori; mlxtend's measures."""

import csv
import math
import sys
from collections import defaultdict
from random import Random

from benchmarks.harness import OREPIPE, SCRIPTS, Bench, read_records, table
from benchmarks.suites.itemsets import write_rows

SORTS = ("leverage", "lift", "confidence", "support")
MEASURES = ("confidence", "lift", "leverage", "conviction")
RARE = 60


def no_threshold(bench: Bench) -> None:
    sales = bench.data("baskets/onlineretail.csv")
    invoices = defaultdict(set)
    with sales.open(newline="") as file:
        for line in csv.DictReader(file):
            invoices[line["Description"].strip()].add(line["InvoiceNo"])
    rare = next(product for product, held in invoices.items() if len(held) == RARE)
    long = [sales, "--id-key", "InvoiceNo", "--items-key", "Description"]

    def tenfold(name):
        """Each copy of a row loses a tenth of its items, so that the copies do not merge."""
        chance, lines = Random(0).random, bench.data(f"baskets/{name}.dat").read_text().splitlines()
        copies = ([item for item in line.split() if chance() > 0.1] for line in lines * 10)
        return f"{name}, ten noisy copies", [write_rows(bench.scratch("tenfold.dat"), copies)]

    def questions():
        yield "onlineretail.csv", long
        yield f"the same, `--if` a product of {RARE} invoices", [*long, "--if", rare]
        yield "the same, `--then` that product", [*long, "--then", rare]
        yield "the same, `--distinct --top 20`", [*long, "--distinct", "--top", 20]
        for name in ("bms1", "retail", "T10I4D100K", "mushroom", "chess", "connect"):
            yield name, [bench.data(f"baskets/{name}.dat")]
        yield from map(tenfold, ("retail", "onlineretail", "mushroom", "chess"))

    def rows():
        for name, options in questions():
            commands = ([OREPIPE, "rules", *options, "--sort", sort] for sort in SORTS)
            yield name, *(bench.time("rules", command, timeout=20) for command in commands)

    table(["Question", *SORTS], rows())


def one_to_one(bench: Bench) -> None:
    peer = bench.python_with("fastapriori", "fastapriori==0.1.0.post1")

    def run(python, library, path):
        timing = bench.time(library, [python, SCRIPTS / "pair_rules.py", library, path, 5, 0.1])
        seconds, *answer = timing.output.read_text().split()
        return float(seconds), answer

    def rows():
        for name in ("retail", "onlineretail"):
            path = bench.data(f"baskets/{name}.dat")
            ours, found = run(sys.executable, "orepipe", path)
            theirs, expected = run(peer, "fastapriori", path)
            times = f"{ours:.3f} s", f"{theirs:.3f} s", f"{theirs / ours:.1f}x"
            yield name, int(found[0]), *times, bench.agree(f"pairs of {name}", found, expected)

    table(["Data", "Rules", "orepipe", "fastapriori", "Speed", "Number and total support"], rows())


def measures(bench: Bench) -> None:
    def figures(timing):
        return {
            (*rule["if"], "=>", *rule["then"], name): math.inf if rule[name] is None else rule[name]
            for rule in read_records(timing.output)
            for name in MEASURES
        }

    path, count = bench.data("baskets/groceries.csv"), 10
    every = ["--min-count", count, "--redundant", "--max-size", 20, "--max-then", 20]
    ours = figures(bench.time("measures", [OREPIPE, "rules", path, *every]))
    python = bench.python_with("mlxtend", "mlxtend==0.25.0")
    theirs = figures(bench.time("mlxtend", [python, SCRIPTS / "mlxtend_measures.py", path, count]))
    is_same = ours.keys() == theirs.keys() and all(
        math.isclose(value, theirs[key], abs_tol=1e-15) for key, value in ours.items()
    )
    same = bench.agree("measures of groceries", is_same, True)
    table(["Data", "Rules", "Measures"], [("groceries", len(ours) // len(MEASURES), same)])


CASES = [no_threshold, one_to_one, measures]
