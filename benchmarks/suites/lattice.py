"""fca-lattice beside fca4j, FCbO, concepts and caspailleur.

The peers folder holds `fcbo`, and `fca4j`: a script that starts fca4j with its native library.
"""

import csv
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from statistics import geometric_mean

import orjson

from benchmarks.harness import OREPIPE, SCRIPTS, Bench, Missing, count_lines, ratio, table
from orepipe.formats.io.source import Source
from orepipe.formats.sets.reader import read_sets

LARGE = ("mushroom", "nursery", "votes")
LATTICE = [OREPIPE, "fca-lattice"]


def records(path: Path):
    with path.open("rb") as file:
        yield from map(orjson.loads, file)


def peer(bench: Bench, name: str) -> Path:
    if program := bench.program(name):
        return program
    raise Missing(f"{name} is not in the peers folder")


def expected_counts(bench: Bench) -> None:
    """Every context whose concepts, edges and implications are on record."""
    listing, output = bench.data("contexts/expected.tsv"), bench.scratch("lattice.jsonl")

    def written(*arguments):
        subprocess.run([*LATTICE, *arguments, "-o", output], check=True)
        return output

    def matches(row):
        path = listing.parent / row["file"]
        covers = [len(concept["upper"]) for concept in records(written(path))]
        ours = len(covers), sum(covers), count_lines(written(path, "--emit", "implications"))
        theirs = tuple(int(row[key]) for key in ("concepts", "cover_edges", "canonical_basis"))
        return bench.agree(row["file"], ours, theirs)

    with listing.open() as file:
        verdicts = Counter(map(matches, csv.DictReader(file, delimiter="\t")))
    mushrooms = count_lines(written(bench.data("contexts/tables/mushroom.csv"), "--from", "table"))
    bench.agree("mushroom.csv", mushrooms, 238_710)
    table(
        ["Contexts", "Same counts of concepts, edges and implications", "Concepts of mushroom.csv"],
        [(verdicts.total(), verdicts["same"], mushrooms)],
    )


def edges_against_fca4j(bench: Bench) -> None:
    """fca4j is timed writing nothing. A further run writes its lattice, for the check."""
    fca4j, theirs, speeds = peer(bench, "fca4j"), bench.scratch("fca4j.json"), []

    def rows():
        for name in LARGE:
            path = bench.data(f"contexts/large/{name}.cxt")
            ours = bench.time("lattice", [*LATTICE, path])
            other = bench.time("fca4j", [fca4j, "lattice", path, "-native"])
            writing = [fca4j, "lattice", path, theirs, "-o", "JSON", "-native"]
            subprocess.run(writing, check=True, capture_output=True)
            shape = Counter(
                (len(each["upper"]), *sorted(each["own_attributes"]), *sorted(each["own_objects"]))
                for each in records(ours.output)
            )
            their_shape = Counter(
                (len(each["parents"]), *sorted(each["attributes"]), *sorted(each["objects"]))
                for each in orjson.loads(theirs.read_bytes())["concepts"]
            )
            speeds.append(other.seconds / ours.seconds)
            edges = sum(key[0] * count for key, count in shape.items())
            memory = f"{ours.megabytes / other.megabytes:.0%}"
            same = bench.agree(f"lattice of {name}", shape, their_shape)
            yield name, shape.total(), edges, ours, other, ratio(other, ours), memory, same
        yield "geometric mean", "", "", "", "", f"{geometric_mean(speeds):.1f}x", "", ""

    header = ["Context", "Concepts", "Edges", "orepipe", "fca4j", "Speed", "Memory"]
    table([*header, "Labels, cover counts"], rows())


def basis_against_fca4j(bench: Bench) -> None:
    fca4j, theirs, speeds = peer(bench, "fca4j"), bench.scratch("fca4j.txt"), []

    def rows():
        for name in LARGE:
            path = bench.data(f"contexts/large/{name}.cxt")
            ours = bench.time("basis", [*LATTICE, path, "--emit", "implications"])
            other = bench.time("fca4j", [fca4j, "dg_basis", path, theirs, "-native"])
            found = {(frozenset(each["if"]), each["support"]) for each in records(ours.output)}
            their_found = {
                (frozenset(filter(None, premise.strip().split(", "))), int(support))
                for support, premise in re.findall(r"^<(\d+)>(.*)=> ", theirs.read_text(), re.M)
            }
            speeds.append(other.seconds / ours.seconds)
            same = bench.agree(f"basis of {name}", found, their_found)
            yield name, len(found), ours, other, ratio(other, ours), same
        yield "geometric mean", "", "", "", f"{geometric_mean(speeds):.1f}x", ""

    table(["Context", "Implications", "orepipe", "fca4j", "Speed", "Premises"], rows())


def concepts_against_fcbo(bench: Bench) -> None:
    """Both read the same file of numbers, and write every intent."""
    fcbo = peer(bench, "fcbo")

    def rows():
        for name in LARGE:
            sets = read_sets([Source(str(bench.data(f"contexts/large/{name}.cxt")), "cxt")])
            path = bench.scratch(f"{name}-context.dat")
            path.write_text("".join(" ".join(map(str, row)) + "\n" for row in sets.rows))
            ours = bench.time("concepts", [*LATTICE, path, "--no-edges"])
            other = bench.time("fcbo", [fcbo, path])
            intents = {frozenset(each["intent"]) for each in records(ours.output)}
            theirs = {frozenset(line.split()) for line in other.output.read_text().splitlines()}
            same = bench.agree(f"intents of {name}", intents, theirs)
            yield name, len(intents), ours, other, ratio(other, ours), same

    table(["Context", "Concepts", "orepipe --no-edges", "FCbO", "Speed", "Intents"], rows())


def against_python(bench: Bench) -> None:
    """One script asks each library for the lattice with its edges."""
    pythons = {
        "concepts": bench.python_with("concepts", "concepts==0.9.2"),
        "caspailleur": bench.python_with("caspailleur", "caspailleur==0.2.2", "scikit-learn<1.6"),
    }
    script = SCRIPTS / "python_lattice.py"

    def rows():
        for name in (
            "fcatools-contexts/music_en",
            "conexp-clj/Booth",
            "concepts-examples/bob-ross",
        ):
            path = bench.data(f"contexts/{name}.cxt")
            ours = bench.time("library", [sys.executable, script, "orepipe", path])
            lines = sorted(ours.output.read_bytes().splitlines())
            for library, python in pythons.items():
                other = bench.time(library, [python, script, library, path], timeout=20)
                theirs = sorted(other.output.read_bytes().splitlines())
                same = bench.agree(f"{library}, {name}", lines, theirs) if other.finished else ""
                yield path.stem, len(lines), ours, library, other, ratio(other, ours), same

    table(["Context", "Concepts", "orepipe", "Peer", "Its time", "Speed", "Edges"], rows())


def options_and_sizes(bench: Bench) -> None:
    mushroom = bench.data("contexts/large/mushroom.cxt")
    bob_ross = bench.data("contexts/concepts-examples/bob-ross.cxt")
    draw, tall = random.Random(1), bench.scratch("random-100000x200.dat")
    tall.write_text(
        "".join(" ".join(map(str, draw.sample(range(200), 7))) + "\n" for _ in range(100_000))
    )
    runs = [
        (mushroom, "--extents"),
        (mushroom, "--stability"),
        (mushroom, "--aoc"),
        (mushroom, "--emit rules --min-confidence 50%"),
        (bench.data("contexts/large/votes.cxt"), "--transpose"),
        (bench.data("baskets/chess.dat"), "--min-support 50%"),
        (bench.data("baskets/retail.dat"), "--min-count 2"),
        (tall, ""),
        (bob_ross, "--aoc --to html"),
    ]

    def rows():
        for path, options in runs:
            ours = bench.time("options", [*LATTICE, path, *options.split()])
            output = ours.output.read_bytes()
            results = output.count(b'class="node"' if "html" in options else b"\n")
            yield path.name, options and f"`{options}`", results, ours

    table(["Context", "Options", "Results", "orepipe"], rows())


CASES = [
    expected_counts,
    edges_against_fca4j,
    basis_against_fca4j,
    concepts_against_fcbo,
    against_python,
    options_and_sizes,
]
