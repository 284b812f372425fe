"""`orepipe wrapper-apply`: the fields of every page."""

import gc
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import click

from orepipe.cli.command import subcommand
from orepipe.cli.options import SHARE, key_option
from orepipe.cli.run import Run
from orepipe.cli.usage import only
from orepipe.formats.io.batches import batches
from orepipe.formats.pages.reader import PAGE_FORMATS, Page, read_ahead
from orepipe.formats.wrappers.field_output import FieldLines
from orepipe.formats.wrappers.page_input import Line, packed_of, read_inputs
from orepipe.miners.core.errors import DataError
from orepipe.miners.parallel.tasks import grouped
from orepipe.miners.trees.packed import PackedTree

if TYPE_CHECKING:
    from orepipe.miners.wrappers import Extraction, Extractor
    from orepipe.miners.wrappers.apply.dead_fields import Gaps, StandIns
    from orepipe.miners.wrappers.apply.typed import Doubt

_RELEARN = "if the site has changed, run wrapper-learn on new examples"
_PAGES, _NODES = 32, 50_000  # that are held parsed at a time


class _Written(NamedTuple):
    id: str
    lines: bytes
    is_low: bool
    gaps: "Gaps"
    stand_ins: "StandIns"
    doubts: list["Doubt"]


@subcommand(
    reads=PAGE_FORMATS,
    writes=("jsonl", "csv"),
    files="[PAGE]...",
    usage=[
        only("--max-low", "--min-confidence"),
        only("--id-key", "--from jsonl"),
        only("--explain", "--to jsonl"),
    ],
    results=rb'\{"id":.*"fields":.*"confidence":[\d.e-]+(\}\n|,"explain":)',
    example="orepipe wrapper-learn --examples samples/shop/products.jsonl samples/shop/products |\n"
    "  orepipe wrapper-apply --wrapper - samples/shop/products --to csv",
)
@click.option(
    "--wrapper",
    "wrapper_file",
    type=click.Path(exists=True, dir_okay=False, allow_dash=True),
    required=True,
    help="What wrapper-learn wrote.",
)
@click.option(
    "--min-confidence",
    type=SHARE,
    default="0",
    help="A page below this gets empty fields and is counted. A dead or stuck field fails the run.",
)
@click.option(
    "--max-low",
    type=SHARE,
    default="20%",
    help="Fail if more of the pages are below --min-confidence.  [default: 20%]",
)
@click.option("--base-url", metavar="URL", help="Make links absolute.")
@click.option("--flat", is_flag=True, help="Typed values, and one where the examples had one.")
@click.option("--explain", is_flag=True, help="Add where each field was read, and why.")
@key_option("id", "a JSONL page's id", "id")
def wrapper_apply(
    run: Run,
    wrapper_file: str,
    min_confidence: Fraction,
    max_low: Fraction,
    base_url: str | None,
    flat: bool,
    explain: bool,
    id_key: str,
) -> None:
    """Read the fields of each page, or of each item on a list page.

    Reads pages as dom2trees does, or the trees of dom2trees --text --attrs. Only a few pages are
    in memory at a time.
    """
    gc.set_threshold(50_000)  # the imports and the pages make many objects and little garbage
    from orepipe.formats.wrappers.wrapper_file import read_wrapper
    from orepipe.miners.wrappers.apply.dead_fields import FieldWatch
    from orepipe.miners.wrappers.apply.extraction import Extractor

    if wrapper_file == "-" and "-" in run.paths:
        raise click.UsageError("stdin cannot hold both the wrapper and the pages")
    wrapper = read_wrapper(run.side_source(wrapper_file))
    extractor = Extractor(wrapper, min_confidence, base_url, explain=explain)
    output = FieldLines(wrapper.field_names, wrapper.has_lists, run.to == "csv")
    run.write(output.header())
    lazily = run.runner.is_local
    inputs = (
        each for source in run.sources() for each in read_inputs(source, id_key, lazily=lazily)
    )
    pages = low = 0
    watch = FieldWatch()
    doubts: dict[str, tuple[str, int]] = {}  # by field: the first, and how many there are
    job = extractor, output, flat
    for outcomes in run.runner.map(_extract, job, batches(inputs), holds_gil=True):
        for outcome in outcomes:
            if isinstance(outcome, DataError):
                run.reject(outcome)
                continue
            run.write(outcome.lines)
            run.count("pages")
            pages, low = pages + 1, low + outcome.is_low
            watch.add(outcome.gaps, outcome.stand_ins)
            for doubt in outcome.doubts:
                first, count = doubts.get(doubt.field, (f"on {outcome.id}, {doubt}", 0))
                doubts[doubt.field] = first, count + 1
    for name, (first, count) in doubts.items():
        run.note(
            f"warning: {count:,} of the values of {name} could not be typed, and are null: {first}"
        )
    faults = [str(each) for each in (*watch.dead(), *watch.stuck())]
    _judge(run, faults, pages, low, min_confidence, max_low)


def _judge(
    run: Run, faults: list[str], pages: int, low: int, least: Fraction, max_low: Fraction
) -> None:
    if least and not pages and max_low < 1:
        raise DataError("there is no page to read", "if that may happen, give --max-low 1")
    if low > max_low * pages:
        faults.append(
            f"{low:,} of {pages:,} pages are below --min-confidence {float(least):g}, "
            f"more than the {float(100 * max_low):g}% that --max-low allows "
            "(--explain shows the score of each field)"
        )
    for fault in faults[:-1] if least else faults:
        run.note(f"warning: {fault}")
    if least and faults:
        raise DataError(faults[-1], _RELEARN)
    if low:
        run.count("below --min-confidence", low)


def _extract(
    job: tuple["Extractor", FieldLines, bool], inputs: list[Page | Line]
) -> list[_Written | DataError]:
    from orepipe.miners.wrappers.apply.dead_fields import gaps_in

    extractor, output, is_flat = job

    def parsed(given: Page | Line) -> PackedTree | DataError:
        try:
            return packed_of(given, extractor.attributes)
        except DataError as error:
            return error

    def read(page: PackedTree | DataError) -> tuple[str, "Extraction"] | DataError:
        try:
            return page if isinstance(page, DataError) else (page.id, extractor.extract(page))
        except DataError as error:
            return error

    # Each step is done for a run of pages, which keeps its code in the processor's caches.
    pages = map(parsed, read_ahead(inputs))
    runs = grouped(pages, lambda e: 0 if isinstance(e, DataError) else len(e), _NODES, _PAGES)
    outcomes = [read(page) for run in runs for page in run]

    def written(page_id: str, extraction: "Extraction") -> _Written:
        doubts: list[Doubt] = []
        records, gaps = extraction.records, extraction.gaps
        flats = [extractor.flat(each, doubts.append) if is_flat else None for each in records]
        if doubts:  # a value that cannot be typed is as good as missing
            gaps = gaps_in([each for each in flats if each], gaps)
        lines = map(partial(output.line, page_id), records, flats)
        is_low = extraction.confidence < extractor.min_confidence
        return _Written(page_id, b"".join(lines), is_low, gaps, extraction.stand_ins, doubts)

    return [each if isinstance(each, DataError) else written(*each) for each in outcomes]
