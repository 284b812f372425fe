"""The set readers beside a plain script over the standard library, and frames beside rusket."""

import json
import random
import sys

from benchmarks.harness import OREPIPE, SCRIPTS, Bench, ratio, table

OURS = """
import sys
from orepipe.formats.sets.reader import read_sets
from orepipe.formats.io.source import Source

format, path, *keys = sys.argv[1:]
sets = read_sets([Source(path, format)], **dict(zip(("id_key", "items_key"), keys)))
print(len(sets), len(sets.names), len(sets.rows.values))
"""
FRAME_INPUTS = {"mushroom": 813, "T10I4D100K": 100, "onlineretail": 100, "retail": 20}
RECORD_LINES = {"orient": "records", "lines": True}
SPELLINGS = {
    "fimi": " ".join,
    "jsonl": lambda items: json.dumps({"items": items}),
    "baskets": ",".join,
}


def reading(bench: Bench) -> None:
    retail = [line.split() for line in bench.data("baskets/retail.dat").read_text().splitlines()]
    inputs = []
    for format, spell in SPELLINGS.items():
        path = bench.scratch(f"retail-tenfold.{format}")
        path.write_text("".join(f"{spell(items)}\n" for items in retail) * 10)
        inputs.append(("retail, ten times", format, path))
    orders = bench.data("baskets/onlineretail.csv")
    inputs.append(("onlineretail", "long", orders, "InvoiceNo", "Description"))

    def rows():
        for name, format, path, *keys in inputs:
            arguments = [format, path, *keys]
            ours = bench.time("read-sets", [sys.executable, "-c", OURS, *arguments])
            peer = bench.time("plain-sets", [sys.executable, SCRIPTS / "plain_sets.py", *arguments])
            same = bench.agree(f"{name} {format}", ours.output.read_text(), peer.output.read_text())
            size = f"{path.stat().st_size / 1e6:.0f} MB"
            yield name, format, size, ours, peer, ratio(peer, ours), same

    table(["Input", "Format", "Size", "orepipe", "Standard library", "Speed", "Counts"], rows())


def formats(bench: Bench) -> None:
    """Each kind of table at a usual size and at ten times that. The threshold leaves no search."""
    import pandas as pd

    rng = random.Random(0)
    log = pd.DataFrame(
        {
            "status": rng.choices([200, 200, 200, 404, 500], k=1_000_000),
            "path": rng.choices([f"/p/{at}" for at in range(300)], k=1_000_000),
            "method": rng.choices(["GET", "POST", "PUT"], k=1_000_000),
            "ms": rng.choices(range(3000), k=1_000_000),
            "price": [cents / 100 for cents in rng.choices(range(100_000), k=1_000_000)],
        }
    )
    marks = pd.DataFrame([rng.choices([0, 1], [97, 3], k=1000) for _ in range(2000)])
    retail = bench.data("baskets/retail.dat").read_text().splitlines()
    baskets = pd.Series(retail * 10, name="item").str.split().rename_axis("id")
    writers = {
        "table.csv": (100_000, lambda size, path: log[:size].to_csv(path, index=False)),
        "flat.jsonl": (100_000, lambda size, path: log[:size].to_json(path, **RECORD_LINES)),
        "table.parquet": (100_000, lambda size, path: log[:size].to_parquet(path)),
        "table.xlsx": (10_000, lambda size, path: log[:size].to_excel(path, index=False)),
        "cross.csv": (
            len(marks),
            lambda size, path: (
                marks.iloc[[at % len(marks) for at in range(size)]]
                .add_prefix("c")
                .to_csv(path, index=False)
            ),
        ),
        "long.csv": (len(retail), lambda size, path: baskets[:size].explode().to_csv(path)),
    }

    def cells(name, size, write):
        if not (path := bench.scratch(f"{size}-{name}")).exists():
            write(size, path)
        timing = bench.time("format", [OREPIPE, "itemsets", path, "--min-support", "50%"])
        return f"{path.stat().st_size / 1e6:.1f} MB", timing

    table(
        ["File", "Sets", "Size", "Whole run", "Ten times the size", "Whole run"],
        (
            (name, size, *cells(name, size, write), *cells(name, 10 * size, write))
            for name, (size, write) in writers.items()
        ),
    )


def frames(bench: Bench) -> None:
    rusket = bench.python_with("rusket", "rusket==0.1.101", "pandas", "polars", "pyarrow", "scipy")

    def timed(python, tool, name, count):
        path = bench.data(f"baskets/{name}.dat")
        run = bench.time(
            f"frame-{tool}", [python, SCRIPTS / "frame_itemsets.py", tool, path, count]
        )
        seconds, sets = run.output.read_text().split()
        return float(seconds), int(sets)

    def rows():
        for name, count in FRAME_INPUTS.items():
            ours, sets = timed(sys.executable, "orepipe", name, count)
            peer, peer_sets = timed(rusket, "rusket", name, count)
            times = f"{ours:.3f} s", f"{peer:.3f} s", f"{peer / ours:.1f}x"
            yield name, count, f"{sets:,}", *times, bench.agree(name, sets, peer_sets)

    table(["Input", "Count", "Itemsets", "orepipe", "rusket", "Speed", "Counts"], rows())


CASES = [reading, formats, frames]
