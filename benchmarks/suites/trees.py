"""treemine beside Zaki's vertical TreeMiner, and on real pages."""

import json
import sys
from collections import Counter
from pathlib import Path
from statistics import geometric_mean

from benchmarks.harness import OREPIPE, Bench, count_lines, ratio, table

ROWS = [("cslogs", 30), ("cslogs", 25), ("D10", 500), ("T1M", 10000)]
SITE = "book-booksamillion"


def shape(tokens: list[str]) -> tuple[tuple[str, ...], tuple[int, ...]]:
    labels, parents, current = [], [], -1
    for token in tokens:
        if token == "-1":
            current = parents[current]
        else:
            parents.append(current)
            current = len(labels)
            labels.append(token)
    return tuple(labels), tuple(parents)


def comparable(patterns) -> Counter:
    """TreeMiner prints wrong labels for single nodes, so of those only the supports are kept."""
    return Counter((labels if parents[1:] else (), parents, n) for labels, parents, n in patterns)


def our_patterns(path: Path):
    for record in map(json.loads, path.read_text().splitlines()):
        yield tuple(record["labels"]), tuple(record["parents"]), record["support"]


def peer_patterns(path: Path):
    for line in path.read_text().splitlines():
        tokens, dash, support = line.partition(" - ")
        if dash and line[0].isdigit():
            yield *shape(tokens.split()), int(support)


def against_treeminer(bench: Bench) -> None:
    program = bench.program("vtreeminer")
    ratios = []

    def rows():
        for name, count in ROWS:
            data = bench.data(f"trees/{name}.zaki")
            ours = bench.time("treemine", [OREPIPE, "treemine", data, "--min-count", count])
            cells = ["not found", "", ""]
            if program:
                peer = bench.time("vtreeminer", [program, "-i", data, "-S", count, "-o"])
                answers = our_patterns(ours.output), peer_patterns(peer.output)
                cells = [peer, ratio(peer, ours), bench.agree(name, *map(comparable, answers))]
                ratios.append(peer.seconds / ours.seconds)
            yield name, count, count_lines(ours.output), ours, *cells

    table(["Data", "`--min-count`", "Patterns", "orepipe", "TreeMiner", "Speed", "Answers"], rows())
    if ratios:
        print(f"Geometric mean: {geometric_mean(ratios):.1f}x")


def interfaces(bench: Bench) -> None:
    million, cslogs = bench.data("trees/T1M.zaki"), bench.data("trees/cslogs.zaki")
    as_jsonl, tiny = bench.scratch("T1M.jsonl"), bench.scratch("tiny.jsonl")
    with million.open() as lines, as_jsonl.open("w") as out:
        for tokens in map(str.split, lines):
            labels, parents = shape(tokens[3:])
            print(json.dumps({"id": tokens[0], "labels": labels, "parents": parents}), file=out)
    tiny.write_text('{"labels":["a","b"],"parents":[-1,0]}\n')
    tenfold = bench.scratch("T10M.zaki")
    tenfold.write_bytes(million.read_bytes() * 10)
    mine, patterns = f"'{OREPIPE}' treemine", bench.scratch("patterns.jsonl")
    commands = {
        "T1M at 1%, Zaki's format": f"{mine} '{million}' --min-support 1%",
        "the same as JSONL": f"{mine} '{as_jsonl}' --min-support 1%",
        "the same through a pipe": f"cat '{as_jsonl}' | {mine} --min-support 1%",
        "T1M ten times over": f"{mine} '{tenfold}' --min-support 1%",
        **{
            f"cslogs at 30, `{options}`": f"{mine} '{cslogs}' --min-count 30 {options}"
            for options in ("--to zaki", "--to tree", "--induced", "--closed", "--maximal")
        },
        "cslogs, `--top 100 --min-size 5`": f"{mine} '{cslogs}' --top 100 --min-size 5",
        "cslogs at 129, where that ends": f"{mine} '{cslogs}' --min-count 129 --min-size 5",
        "cslogs at 100": f"{mine} '{cslogs}' --min-count 100 | tee '{patterns}'",
        "the same with `--where`": f"{mine} '{cslogs}' --min-count 100 --where",
        "its patterns with `--count`": f"{mine} '{cslogs}' --count '{patterns}'",
        "one tiny tree": [OREPIPE, "treemine", tiny, "--min-count", 1],
        '`python -c "import click, orjson"`': [sys.executable, "-c", "import click, orjson"],
    }
    table(["Run", "Time"], ((name, bench.time("run", each)) for name, each in commands.items()))


def real_pages(bench: Bench) -> None:
    site = bench.data("pages") / SITE
    examples = bench.scratch("title-author.jsonl")
    with examples.open("w") as out:
        for truth in map(json.loads, (site / "truth.jsonl").read_text().splitlines()):
            fields = {name: truth["fields"][name] for name in ("title", "author")}
            print(json.dumps({"id": str(site / truth["id"]), "fields": fields}), file=out)
    plain = bench.time("plain-trees", [OREPIPE, "dom2trees", site]).output
    marked = bench.time("marked-trees", [OREPIPE, "dom2trees", site, "--examples", examples]).output

    # The same trees with the marks as ordinary labels, for mining without the constraint.
    relabelled = bench.scratch("relabelled.jsonl")
    with relabelled.open("w") as out:
        for tree in map(json.loads, marked.read_text().splitlines()):
            for name, node in tree.pop("marks").items():
                tree["labels"][node] = f"@{name}"
            print(json.dumps(tree), file=out)

    mine = f"'{OREPIPE}' treemine --min-support 90%"
    piped = bench.time("piped", f"'{OREPIPE}' dom2trees '{site}' | {mine} --max-size 4")
    pruned = bench.time("pruned", f"{mine} --max-size 3 '{marked}'")
    filtered = bench.time(
        "filtered", f"{mine} --max-size 5 '{relabelled}' | grep @title | grep @author"
    )
    same = bench.agree(
        "marks", set(our_patterns(pruned.output)), set(our_patterns(filtered.output))
    )
    table(
        [f"{count_lines(plain)} pages at 90%", "Patterns", "Time"],
        (
            (name, count_lines(timing.output), timing)
            for name, timing in {
                "`dom2trees` piped into `--max-size 4`": piped,
                "title and author marked, `--max-size 3`": pruned,
                "no marks, `--max-size 5`, then filtered": filtered,
            }.items()
        ),
    )
    print(f"Marks against filtering: {ratio(filtered, pruned)}, answers {same}\n")

    def templates():
        for pages in (60, 120, 250, 500):
            some = bench.scratch("some-pages.jsonl")
            some.write_text("".join(plain.read_text().splitlines(keepends=True)[:pages]))
            options = ["--greedy", 1, "--min-support", "100%"]
            timing = bench.time("greedy", [OREPIPE, "treemine", some, *options])
            yield pages, len(json.loads(timing.output.read_text())["labels"]), timing

    table(["Pages", "Nodes of `--greedy 1` at 100%", "Time"], templates())


CASES = [against_treeminer, interfaces, real_pages]
