"""Itemsets and listed rules beside LCM, Borgelt's Eclat and FP-growth, and mlxtend.

The peers folder needs `lcm` (5.3), `eclat` and `fpgrowth`.
"""

import csv
import math
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from random import Random
from statistics import geometric_mean

from benchmarks.harness import OREPIPE, SCRIPTS, Bench, Missing, Timing, count_lines, ratio, table

LARGE = {"chess": 1279, "connect": 13512, "retail": 2, "T10I4D100K": 2, "onlineretail": 45}
OTHER_KINDS = {
    "maximal": {"chess": 1000, "connect": 13512, "retail": 2},
    "all": {"chess": 1279, "mushroom": 400, "retail": 4, "T10I4D100K": 4, "onlineretail": 45},
}
CLICKS = {"bms1": (32, 20, 10, 2), "bms2": (10, 5, 2), "kosarak70k": (60, 40, 30)}
C_PEERS = {"lcm": "LCM", "eclat": "Eclat", "fpgrowth": "FP-growth"}
LCM_MODES = {"closed": "Cf_", "maximal": "Mf_", "all": "Ff_"}
BORGELT_MODES = {"closed": "-tc", "maximal": "-tm", "all": "-ts"}
PEER_SECONDS = 6
PEER_GIGABYTES = 4

LIBRARY = """
import sys
from orepipe.miners.itemsets import association_rules, frequent_itemsets
path, kind, count, confidence = sys.argv[1:]
rows, least = [line.split() for line in open(path)], int(count)
if kind == "rules":
    print(len(list(association_rules(rows, min_count=least, min_confidence=confidence))))
else:
    print(len(list(frequent_itemsets(rows, min_count=least, kind=kind))))
"""


def mine(path: Path, count: int, *options: object) -> list[object]:
    return [OREPIPE, "streamcompress", path, "--min-count", count, *options]


def sets(path: Path, count: int, kind: str, to: str) -> list[object]:
    return [OREPIPE, "itemsets", path, "--min-count", count, "--kind", kind, "--to", to]


def fingerprint(output: Path, rows: int = 0) -> int:
    """Of LCM's lines in any order, with their items in any order. LCM's empty set is left out.

    So are the sets that all of the `rows` hold, if those are given: Borgelt's programs omit them.
    """
    everywhere = b"(%d)" % rows
    with output.open("rb") as file:
        lines = (words for words in map(bytes.split, file) if len(words) > 1)
        return sum(hash(frozenset(words)) for words in lines if words[-1] != everywhere)


def limited(command: list[object]) -> str:
    return f"ulimit -v {PEER_GIGABYTES * 2**20}; {shlex.join(map(str, command))}"


def time_c_peer(bench: Bench, name: str, path: Path, count: int, kind: str) -> Timing | None:
    """None if it runs out of memory."""
    if not (program := bench.program(name)):
        raise Missing(f"{name} is not in the peers folder")
    if name == "lcm":
        command = [program, LCM_MODES[kind], path, count, "-"]
    else:
        command = [program, BORGELT_MODES[kind], f"-s-{count}", "-v (%a)", path, "-"]
    try:
        return bench.time(name, limited(command), timeout=PEER_SECONDS)
    except RuntimeError:
        if "not enough memory" in bench.scratch(f"{name}.err").read_text():
            return None
        raise


def against_c(bench: Bench, path: Path, count: int, kind: str, ours: Timing) -> tuple[list, float]:
    """The cells for the peers, and the speed against the fastest, whose sets are compared."""
    peers = [time_c_peer(bench, name, path, count, kind) for name in C_PEERS]
    fastest = min(filter(None, peers), key=lambda peer: peer.seconds)
    same = "no peer finished"
    if fastest.finished:
        rows = count_lines(path)
        prints = (fingerprint(each.output, rows) for each in (ours, fastest))
        same = bench.agree(f"{kind} of {path.name}", *prints)
    cells = [peer or f"over {PEER_GIGABYTES} GiB" for peer in peers]
    return [*cells, ratio(fastest, ours), same], fastest.seconds / ours.seconds


def closed(bench: Bench) -> None:
    speeds = []

    def rows():
        for name, count in LARGE.items():
            path = bench.data(f"baskets/{name}.dat")
            ours = bench.time("closed", sets(path, count, "closed", "fimi"))
            jsonl = bench.time("closed-jsonl", sets(path, count, "closed", "jsonl"))
            cells, speed = against_c(bench, path, count, "closed", ours)
            speeds.append(speed)
            as_jsonl = f"{jsonl} ({jsonl.seconds / ours.seconds - 1:+.0%})"
            yield name, count, count_lines(ours.output), ours, as_jsonl, *cells

    ours = ["Data", "Min count", "Closed sets", "orepipe", "as JSONL"]
    table([*ours, *C_PEERS.values(), "Speed", "Sets"], rows())
    print(f"Geometric mean of the speeds: {geometric_mean(speeds):.1f}x")


def write_rows(path: Path, rows: Iterable[Iterable[object]]) -> Path:
    path.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows))
    return path


def other_shapes(bench: Bench) -> None:
    def tenfold(name):
        path = bench.scratch(f"{name}-tenfold.dat")
        path.write_bytes(bench.data(f"baskets/{name}.dat").read_bytes() * 10)
        return f"{name}, ten times over", path, "closed", LARGE[name] * 10

    def drawn(rows, items, density, count):
        chance = Random(0).random
        drawn = ([item for item in range(items) if chance() < density] for _ in range(rows))
        path = write_rows(bench.scratch("drawn.dat"), drawn)
        return f"random, {rows:,} × {items:,}, {density:.0%} full", path, "closed", count

    def transposed(name, count):
        columns = defaultdict(list)
        for number, row in enumerate(bench.data(f"baskets/{name}.dat").read_text().splitlines()):
            for item in row.split():
                columns[item].append(number)
        path = write_rows(bench.scratch(f"{name}-transposed.dat"), columns.values())
        return f"{name}, transposed", path, "closed", count

    def inputs():
        yield tenfold("retail")
        yield tenfold("connect")
        yield transposed("mushroom", 8)
        yield drawn(100_000, 50, 0.2, 100)
        yield drawn(100, 5000, 0.1, 3)

    beside_c(bench, inputs())


def click_data(bench: Bench) -> None:
    inputs = (
        (name, bench.data(f"baskets/{name}.dat"), "closed", count)
        for name, counts in CLICKS.items()
        for count in counts
    )
    beside_c(bench, inputs)


def other_kinds(bench: Bench) -> None:
    inputs = (
        (name, bench.data(f"baskets/{name}.dat"), kind, count)
        for kind, counts in OTHER_KINDS.items()
        for name, count in counts.items()
    )
    beside_c(bench, inputs)


def beside_c(bench: Bench, inputs: Iterable[tuple[str, Path, str, int]]) -> None:
    def rows():
        for name, path, kind, count in inputs:
            ours = bench.time(kind, sets(path, count, kind, "fimi"))
            cells, _ = against_c(bench, path, count, kind, ours)
            yield name, kind, count, count_lines(ours.output), ours, *cells

    ours = ["Data", "Kind", "Min count", "Results", "orepipe"]
    table([*ours, *C_PEERS.values(), "Speed", "Sets"], rows())


def no_threshold(bench: Bench) -> None:
    """The best 100 sets. The changes are those from the first half of the rows to the second."""

    def rows():
        for name in ("bms1", "retail", "T10I4D100K", "onlineretail", "mushroom", "connect"):
            path = bench.data(f"baskets/{name}.dat")
            lines = [line.split() for line in path.read_text().splitlines()]
            before = write_rows(bench.scratch("before.dat"), lines[: len(lines) // 2])
            now = write_rows(bench.scratch("now.dat"), lines[len(lines) // 2 :])
            commands = (
                [OREPIPE, "itemsets", *files, "--kind", kind]
                for files in ([path], [now, "--against", before])
                for kind in ("closed", "maximal")
            )
            yield name, *(bench.time("best", each, timeout=PEER_SECONDS) for each in commands)

    table(["Data", "closed", "maximal", "closed changes", "maximal changes"], rows())


def rules_of(output: Path) -> dict[tuple[frozenset[str], ...], list[float]]:
    found = {}
    for line in output.read_text().splitlines():
        sides, _, figures = line.removesuffix(")").rpartition(" (")
        key = tuple(frozenset(side.split()) for side in sides.split(" => "))
        found[key] = [float(figure) for figure in figures.split(", ")]
    return found


def same_rules(ours: Path, theirs: Path) -> bool:
    one, other = rules_of(ours), rules_of(theirs)
    return one.keys() == other.keys() and all(
        all(map(math.isclose, figures, other[sides])) for sides, figures in one.items()
    )


def mlxtend_command(bench: Bench, *arguments: object) -> list[object]:
    python = bench.python_with("mlxtend", "mlxtend==0.25.0")
    return [python, SCRIPTS / "mlxtend_mine.py", *arguments]


def against_mlxtend(bench: Bench) -> None:
    mushroom = bench.data("baskets/mushroom.dat")
    with bench.data("baskets/groceries.csv").open(newline="") as file:
        baskets = (["_".join(item.split()) for item in row] for row in csv.reader(file))
        groceries = write_rows(bench.scratch("groceries.dat"), baskets)

    def rows():
        for path, kind, count, confidence in [
            (groceries, "all", 10, 0),
            (groceries, "maximal", 10, 0),
            (groceries, "rules", 10, 0.5),
            (mushroom, "all", 813, 0),
            (mushroom, "rules", 2031, 0.8),
        ]:
            options = [kind, *(["--min-confidence", confidence] if confidence else [])]
            ours = bench.time("exact", mine(path, count, "--to", "fimi", "--emit", *options))
            arguments = path, kind, count, confidence
            library = bench.time("library", [sys.executable, "-c", LIBRARY, *arguments])
            peer = bench.time("mlxtend", mlxtend_command(bench, *arguments))
            if kind == "rules":
                is_same = same_rules(ours.output, peer.output)
            else:
                is_same = fingerprint(ours.output) == fingerprint(peer.output)
            same = bench.agree(f"{kind} of {path.name}", is_same, True)
            mode = f"{kind}, confidence {confidence}" if confidence else kind
            results = count_lines(ours.output)
            yield path.stem, mode, count, results, ours, library, peer, ratio(peer, ours), same

    ours = ["Data", "--emit", "Min count", "Results", "orepipe", "as a library"]
    table([*ours, "mlxtend", "Speed", "Answers"], rows())


def many_rules(bench: Bench) -> None:
    """The rules of mushroom at 813 are too many to keep, so both sides have them counted."""
    path = bench.data("baskets/mushroom.dat")
    options = ["--emit", "rules", "--min-confidence", 1, "--to", "fimi", "--limit", 0]
    ours = bench.time("many-rules", limited(mine(path, 813, *options)) + " | wc -l")
    command = limited(mlxtend_command(bench, path, "rules", 813, 1))
    peer = bench.time("mlxtend", command + " | wc -l", ok=(0, 1))
    table(
        [f"Program, given {PEER_GIGABYTES} GiB", "Rules written", "Time and memory"],
        [
            ("orepipe", int(ours.output.read_text()), ours),
            ("mlxtend", int(peer.output.read_text()), peer),
        ],
    )


CASES = [closed, other_shapes, click_data, other_kinds, no_threshold, against_mlxtend, many_rules]
