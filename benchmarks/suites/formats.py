"""The same job in each input format and each output format, to show one that lags."""

import shlex
from collections.abc import Iterable, Iterator
from importlib import import_module
from pathlib import Path

from benchmarks import converted, generated
from benchmarks.harness import OREPIPE, Bench, table

# Fewer rows, since nobody has a workbook or a ConExp file of 500,000.
SURVEY = generated.SURVEY._replace(file="short-survey.csv", usual=10_000)
APPLY = "wrapper-apply --wrapper wrapper.json"
BOOTSTRAP = "bootstrap-extract --seeds seeds.csv --terms PART=parts.txt --pattern CODE=E[0-9]+"
LATTICE = "fca-lattice --min-support 15%"
THESAURUS = "thesaurus-extend --thesaurus kinds.csv"

# The commands that share a reader are timed once.
READERS = [
    ("itemsets", SURVEY, converted.SETS),
    (APPLY, generated.PAGES, converted.PAGES),
    ("treemine --top 10", generated.TREES, converted.TREES),
    ("mail-links --source library", generated.ISSUES, converted.MAILS),
    ("word-features", generated.PROSE, converted.TEXTS),
]
WRITERS = [
    ("dom2trees", generated.PAGES),
    ("wrapper-suggest", generated.PAGES),
    ("wrapper-learn --examples examples.jsonl", generated.PAGES),
    (APPLY, generated.PAGES),
    ("treemine --induced --min-support 2% --max-size 8", generated.TREES),
    ("itemsets --min-count 5", SURVEY),
    ("rules --min-support 0.1%", SURVEY),
    ("streamcompress --min-support 1%", SURVEY),
    (LATTICE, SURVEY),
    ("mail-links --source library", generated.ISSUES),
    (BOOTSTRAP, generated.REPORTS),
    (THESAURUS, generated.WORDS),
]
# Formats that need other options.
INSTEAD = {
    (LATTICE, "cxt"): "fca-lattice",
    (LATTICE, "table"): f"{LATTICE} --emit rules",
    (LATTICE, "parquet"): f"{LATTICE} --emit rules",
    (THESAURUS, "table"): f"{THESAURUS} --evaluate 3",
    **{(THESAURUS, to): f"{THESAURUS} --base-iri urn:a:" for to in ("skos", "turtle")},
}
HEADER = "Command", "Usual input", "Seconds: usual / ten times that / through a pipe"


def _choices(command: str, option: str) -> list[str]:
    """From the command itself, so that no format is missed."""
    name = command.split()[0].replace("-", "_")
    params = getattr(import_module(f"orepipe.cli.commands.{name}"), name).params
    return next(list(each.type.choices) for each in params if option in each.opts)


def _seconds(bench: Bench, command: str, usual: Path, large: Path, piped: str = "") -> str:
    ours = f"'{OREPIPE}' {command}"
    runs = [f"{ours} {shlex.quote(str(path))}" for path in (usual, large)]
    if large.is_file() and large.suffix != ".wacz":  # a ZIP file cannot be piped
        runs.append(f"cat {shlex.quote(str(large))} | {ours} {piped}")
    return " / ".join(f"{bench.time('formats', each, timeout=60).seconds:.2f}" for each in runs)


def _row(command: str, input: generated.Input, cells: Iterable[str]) -> tuple[str, ...]:
    return f"`{command}`", f"{input.usual:,} {input.unit}", "<br>".join(cells)


def inputs(bench: Bench) -> None:
    generated.write_side_files(bench)

    def cells(command: str, input: generated.Input, formats: list) -> Iterator[str]:
        assert {name for name, *_ in formats} == set(_choices(command, "--from"))
        for name, extension, convert in formats:
            paths = [bench.scratch(f"{times}-{input.unit}-{name}{extension}") for times in (1, 10)]
            for times, path in zip((1, 10), paths, strict=True):
                convert(generated.written(bench, input, times).read_text().splitlines(), path)
            shown = "wacz" if extension == ".wacz" else name
            yield f"{shown} {_seconds(bench, f'{command} --from {name}', *paths)}"

    table(HEADER, (_row(*job[:2], cells(*job)) for job in READERS))


def outputs(bench: Bench) -> None:
    generated.write_side_files(bench)

    def cells(command: str, input: generated.Input) -> Iterator[str]:
        paths = [generated.written(bench, input, times) for times in (1, 10)]
        for name in _choices(command, "--to"):
            whole = f"{INSTEAD.get((command, name), command)} --to {name}"
            yield f"{name} {_seconds(bench, whole, *paths, '--from csv' * (input is SURVEY))}"

    table(HEADER, (_row(*job, cells(*job)) for job in WRITERS))


CASES = [inputs, outputs]
