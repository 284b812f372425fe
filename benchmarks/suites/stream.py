"""streamcompress: the size of its summaries, its speed beside PARASOL and CICLAD, and its memory.

Those are the programs `parasol` and `ciclad` in the peers folder.
"""

import json
import random
import re
from collections import Counter
from itertools import accumulate, combinations
from pathlib import Path

from benchmarks.harness import OREPIPE, Bench, Missing, count_lines, ratio, read_records, table

COMMAND = [OREPIPE, "streamcompress"]


def the_papers_experiment(bench: Bench) -> None:
    rng = random.Random(0)
    rows = [rng.sample(range(12), rng.randint(1, 10)) for _ in range(10_000)]
    path = _written(bench, "paper.dat", (" ".join(map(str, row)) for row in rows))
    counts = Counter(subset for row in rows for subset in _subsets(row))
    frequent = [subset for subset, count in counts.items() if count >= 500]

    def cells(block_size, *options):
        settings = ["--min-support", "5%", "--delta", "0.4", "--block-size", block_size]
        written = read_records(bench.time("paper", [*COMMAND, path, *settings, *options]).output)
        best = Counter()
        for record in written:
            items = tuple(sorted(map(int, record["items"])))
            for subset in _subsets(items):
                best[subset] = max(best[subset], counts[items])
        covered = sum(5 * best[subset] >= 3 * counts[subset] for subset in frequent)
        return len(written), f"{covered / len(frequent):.1%}"

    reported = {500: 786, 1000: 878, 5000: 897, 10_000: 896}
    table(
        [
            "Block size",
            "Frequent sets",
            "The paper",
            "Patterns",
            "Covered",
            "--budget 0",
            "Covered",
        ],
        (
            (size, len(frequent), theirs, *cells(size), *cells(size, "--budget", 0))
            for size, theirs in reported.items()
        ),
    )


def ten_blocks_against_one(bench: Bench) -> None:
    def rows():
        for name, support in (("mushroom", "5%"), ("chess", "70%"), ("retail", "0.1%")):
            lines = bench.data(f"baskets/{name}.dat").read_text().splitlines()
            random.Random(0).shuffle(lines)
            command = [*COMMAND, _written(bench, "shuffled.dat", lines), "--min-support", support]
            closed = count_lines(bench.time("closed", [*command, "--emit", "closed"]).output)
            for delta in ("0.1", "0.2"):
                one, ten = (
                    count_lines(
                        bench.time(
                            "blocks", [*command, "--delta", delta, "--block-size", size]
                        ).output
                    )
                    for size in (len(lines), -(-len(lines) // 10))
                )
                yield (
                    name,
                    support,
                    delta,
                    closed,
                    one,
                    ten,
                    f"{ten / one:.3f}",
                    f"{closed / ten:.1f}x",
                )

    header = [
        "Data",
        "σ",
        "δ",
        "Closed sets",
        "One block",
        "Ten blocks",
        "Ten / one",
        "Compression",
    ]
    table(header, rows())


def a_million_closed_sets(bench: Bench) -> None:
    def rows():
        for name, count in (("chess", 1279), ("connect", 13512), ("retail", 2)):
            command = [*COMMAND, bench.data(f"baskets/{name}.dat"), "--min-count", count]
            closed = count_lines(bench.time("closed", [*command, "--emit", "closed"]).output)
            timing = bench.time("cover", command)
            yield name, count, closed, count_lines(timing.output), timing

    table(["Data", "--min-count", "Closed sets", "Patterns at δ 0.1", "Whole run"], rows())


def bursts(bench: Bench) -> None:
    """A burst is 3,000 rows that hold each of its items with chance 0.9."""
    rng = random.Random(0)
    zipf = list(accumulate(1 / rank for rank in range(1, 301)))
    usual = [
        " ".join(map(str, rng.choices(range(300), cum_weights=zipf, k=rng.randint(1, 6))))
        for _ in range(360_000)
    ]

    def with_burst(items, at):
        burst = [" ".join(str(item) for item in items if rng.random() < 0.9) for _ in range(3000)]
        return usual[:at] + burst + usual[at:]

    def streams():
        yield "24 new items at the end", with_burst(range(300, 324), len(usual))
        for place, at in (("at the end", len(usual)), ("midway", 150_000), ("at the start", 0)):
            yield f"40 new items {place}", with_burst(range(300, 340), at)
        yield "the 24 rarest items at the end", with_burst(range(276, 300), len(usual))
        yield "the 24 commonest items at the end", with_burst(range(24), len(usual))
        retail, chess = (
            bench.data(f"baskets/{name}.dat").read_text().splitlines()
            for name in ("retail", "chess")
        )
        renamed = [" ".join(str(10**6 + int(item)) for item in row.split()) for row in chess]
        yield "chess, after retail four times", retail * 4 + renamed

    def rows():
        for name, lines in streams():
            command = [*COMMAND, _written(bench, "burst.dat", lines), "--min-support", "1%"]
            one = count_lines(bench.time("one", [*command, "--block-size", len(lines)]).output)
            timing = bench.time("burst", command)
            yield name, one, count_lines(timing.output), timing

    table(["Burst", "Patterns in one block", "In blocks of 100,000", "Whole run"], rows())


def against_parasol(bench: Bench) -> None:
    """PARASOL's `-e` is its error. A tenth of σ is usual; 0.4% is about as loose as our ceiling."""
    if not (parasol := bench.program("parasol")):
        raise Missing("put `parasol` in the peers folder")
    retail = bench.data("baskets/retail.dat").read_text().splitlines()

    def rows():
        for error, size in ((0.0005, 10_000), (0.004, len(retail))):
            lines, answer = retail[:size], bench.scratch("parasol")
            as_json = _written(bench, "retail.jsonl", map(_as_json, lines))
            ours = bench.time("piped", _piped(f"cat '{as_json}'"))
            # It sets up its whole table first, at 30 KB an entry, so -k keeps that small.
            options = ["-s", 0.005, "-e", error, "-k", 50_000 if error < 0.001 else 10_000]
            path = _written(bench, "retail.dat", lines)
            peer = bench.time("parasol", [parasol, "-i", path, *options, "-o", answer])
            found = re.findall(r"^<([\d.]+)\.>", Path(f"{answer}.ans").read_text(), re.MULTILINE)
            missed = _not_contained(read_records(ours.output), [each.split(".") for each in found])
            same = bench.agree("frequent sets that PARASOL lacks", missed, 0)
            speeds = (round(size / timing.seconds) for timing in (ours, peer))
            yield size, f"{error:.2%}", *speeds, ratio(peer, ours), same

    header = ["Rows", "PARASOL's error", "orepipe, rows/s", "PARASOL, rows/s", "Speed", "Answers"]
    table(header, rows())


def memory_on_a_long_pipe(bench: Bench) -> None:
    retail = bench.data("baskets/retail.dat").read_text().splitlines()
    rng = random.Random(0)
    million = _written(bench, "million.jsonl", map(_as_json, rng.choices(retail, k=1_000_000)))
    with_new_name = r"""| awk '{ print substr($0, 1, length - 2) ",\"new" NR "\"]}" }'"""

    def rows():
        for name, stage in (("retail", ""), ("retail, and a new item in each row", with_new_name)):
            short, long = (
                bench.time("memory", _piped("cat " + f"'{million}' " * copies + stage))
                for copies in (1, 10)
            )
            yield name, short, long, f"{long.megabytes / short.megabytes:.2f}"

    table(["Rows drawn from", "1 million", "10 million", "Memory ratio"], rows())


def a_sliding_window(bench: Bench) -> None:
    retail = bench.data("baskets/retail.dat").read_text().splitlines()
    window = ["--window", 100_000, "--block-size", 10_000, "--every", 1]

    def rows():
        for copies, *options in (
            (6, "1%"),
            (18, "1%"),
            (6, "1%", "--emit", "closed"),
            (6, "1%", "--changes"),
            (6, "0.1%"),
            (6, "0.1%", "--changes"),
        ):
            path, size = _written(bench, "window.dat", retail * copies), copies * len(retail)
            timing = bench.time("window", [*COMMAND, path, *window, "--min-support", *options])
            yield " ".join(options), size, round(size / timing.seconds), timing

    table(["--min-support", "Rows", "Rows/s", "Whole run"], rows())


def against_ciclad(bench: Bench) -> None:
    """CICLAD has no threshold and writes no sets. We write all closed sets ten times a window."""
    if not (ciclad := bench.program("ciclad")):
        raise Missing("put `ciclad` in the peers folder")
    retail = bench.data("baskets/retail.dat").read_text().splitlines()

    def rows():
        for size in (1000, 5000):
            path = _written(bench, "window.dat", retail[: 3 * size])
            window = ["--window", size, "--block-size", size // 10, "--every", 1]
            command = [*COMMAND, path, *window, "--emit", "closed", "--min-count", 1]
            ours, peer = (
                bench.time("ours", command),
                bench.time("ciclad", [ciclad, path, 16470, size]),
            )
            last = ours.output.read_text().count(f'"seen":{3 * size},')
            theirs = int(re.findall(r"number of ci : (\d+)", peer.output.read_text())[-1])
            yield size, 3 * size, ours, peer, ratio(peer, ours), last, theirs

    header = ["Window", "Rows", "orepipe", "CICLAD", "Speed", "Closed sets", "CICLAD's count"]
    table(header, rows())


def _piped(producer: str) -> str:
    return f"{producer} | '{OREPIPE}' streamcompress --min-support 0.5%"


def _as_json(line: str) -> str:
    return json.dumps({"items": line.split()}, separators=(",", ":"))


def _written(bench: Bench, name: str, lines) -> Path:
    path = bench.scratch(name)
    path.write_text("".join(f"{line}\n" for line in lines))
    return path


def _subsets(items):
    return (each for size in range(len(items)) for each in combinations(sorted(items), size + 1))


def _not_contained(records: list[dict], theirs: list[list[str]]) -> int:
    """How many of our surely frequent patterns lie within none of the peer's."""
    held = {subset for items in theirs for subset in _subsets(items)}
    frequent = (each for each in records if 200 * each["support"] >= each["seen"])
    return sum(tuple(each["items"]) not in held for each in frequent)


CASES = [
    the_papers_experiment,
    ten_blocks_against_one,
    a_million_closed_sets,
    bursts,
    against_parasol,
    memory_on_a_long_pipe,
    a_sliding_window,
    against_ciclad,
]
