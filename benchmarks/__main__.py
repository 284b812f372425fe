import argparse
import os
import pkgutil
import sys
from importlib import import_module
from pathlib import Path

from benchmarks import suites
from benchmarks.harness import Bench, Missing


def main() -> None:
    cases = {
        f"{module.name}.{case.__name__}": case
        for module in pkgutil.iter_modules(suites.__path__)
        for case in import_module(f"benchmarks.suites.{module.name}").CASES
    }
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", help=f"suites or cases, of: {', '.join(cases)}")
    parser.add_argument("--data", type=Path, default=os.environ.get("OREPIPE_DATA"))
    parser.add_argument("--peers", type=Path, default=os.environ.get("OREPIPE_PEERS"))
    parser.add_argument("--runs", type=int, default=5, help="the most runs of each program")
    options = parser.parse_args()
    chosen = [
        name
        for name in cases
        if not options.names or {name, name.partition(".")[0]} & set(options.names)
    ]
    if not chosen:
        parser.error("no such suite or case")
    bench = Bench(options.data, options.peers, options.runs)
    for name in chosen:
        print(f"\n## {name}\n", flush=True)
        try:
            cases[name](bench)
        except Missing as missing:
            print(f"Not run: {missing}")
    if bench.disagreements:
        sys.exit("The answers differ: " + ", ".join(bench.disagreements))


if __name__ == "__main__":
    main()
