"""`orepipe wrapper-apply`: the fields of every page."""

from fractions import Fraction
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

if TYPE_CHECKING:
    from orepipe.miners.wrappers import Extraction, Extractor


class _Written(NamedTuple):
    lines: bytes
    is_low: bool


@subcommand(
    reads=PAGE_FORMATS,
    writes=("jsonl", "csv"),
    files="[PAGE]...",
    usage=[only("--max-low", "--min-confidence"), only("--id-key", "--from jsonl")],
    results=rb'\{"id":.*"fields":.*"confidence":[\d.e-]+\}\n',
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
    help="A page below this gets empty fields, and is counted.",
)
@click.option(
    "--max-low",
    type=SHARE,
    default="20%",
    help="Fail if more of the pages are below --min-confidence.  [default: 20%]",
)
@click.option("--base-url", metavar="URL", help="Make links absolute.")
@key_option("id", "a JSONL page's id", "id")
def wrapper_apply(
    run: Run,
    wrapper_file: str,
    min_confidence: Fraction,
    max_low: Fraction,
    base_url: str | None,
    id_key: str,
) -> None:
    """Read the fields of each page, or of each item on a list page.

    Reads pages as dom2trees does, or the trees of dom2trees --text --attrs. Only a few pages are
    in memory at a time.
    """
    from orepipe.formats.wrappers.wrapper_file import read_wrapper
    from orepipe.miners.wrappers.apply.extraction import Extractor

    if wrapper_file == "-" and "-" in run.paths:
        raise click.UsageError("stdin cannot hold both the wrapper and the pages")
    wrapper = read_wrapper(run.side_source(wrapper_file))
    extractor = Extractor(wrapper, min_confidence, base_url)
    output = FieldLines(wrapper.field_names, wrapper.has_lists, run.to == "csv")
    run.write(output.header())
    lazily = run.runner.is_local
    inputs = (
        each for source in run.sources() for each in read_inputs(source, id_key, lazily=lazily)
    )
    pages = low = 0
    for outcomes in run.runner.map(_extract, (extractor, output), batches(inputs), holds_gil=True):
        for outcome in outcomes:
            if isinstance(outcome, DataError):
                run.reject(outcome)
                continue
            run.write(outcome.lines)
            run.count("pages")
            pages, low = pages + 1, low + outcome.is_low
    if low > max_low * pages:
        raise DataError(
            f"{low:,} of {pages:,} pages are below --min-confidence {float(min_confidence):g}, "
            f"more than the {float(100 * max_low):g}% that --max-low allows",
            "if the site has changed, run wrapper-learn on new examples",
        )
    if low:
        run.count("below --min-confidence", low)


def _extract(
    job: tuple["Extractor", FieldLines], inputs: list[Page | Line]
) -> list[_Written | DataError]:
    extractor, output = job
    outcomes: list[tuple[str, Extraction] | DataError] = []
    for each in read_ahead(inputs):
        try:
            page = packed_of(each, extractor.attributes)
        except DataError as error:
            outcomes.append(error)
        else:
            outcomes.append((page.id, extractor.extract(page)))

    def written(page_id: str, extraction: "Extraction") -> _Written:
        lines = b"".join([output.line(page_id, record) for record in extraction.records])
        return _Written(lines, extraction.confidence < extractor.min_confidence)

    return [each if isinstance(each, DataError) else written(*each) for each in outcomes]
