"""`orepipe fca-lattice`: sets to a concept lattice, a diagram, or a basis of implications."""

from fractions import Fraction

import click

from orepipe.cli.command import subcommand
from orepipe.cli.options import COUNT, SHARE, limit_option, threshold_options
from orepipe.cli.reading import READING_USAGE, read_input, reading_options
from orepipe.cli.run import Run
from orepipe.cli.usage import never, only
from orepipe.formats.sets.reader import SET_FORMATS
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.itemsets import MIN_CONFIDENCE
from orepipe.miners.tables.reading import Reading

DIAGRAMS = ("dot", "svg", "html")


@subcommand(
    reads=SET_FORMATS,
    writes=("jsonl", "csv", *DIAGRAMS),
    usage=[
        only("--min-confidence", "--emit rules"),
        only("--min-attributes, --min-introduced, --aoc", "--emit concepts"),
        only("--extents, --stability, --no-edges, --to dot|svg|html", "--emit concepts"),
        never("--extents, --no-edges", "--to dot|svg|html"),
        never("--stability", "--to dot"),
        *READING_USAGE,
    ],
    results=rb'\{"id":\d+,"intent":|\{"if":.*"support":|id,intent,support|if,then,support',
    example="orepipe fca-lattice samples/lattice/drinks.csv --to svg",
)
@click.option(
    "--emit",
    type=click.Choice(["concepts", "implications", "rules"], case_sensitive=False),
    default="concepts",
    help="Concepts, the canonical basis, or the Luxenburger basis.  [default: concepts]",
)
@threshold_options(required=False, rows="objects")
@click.option(
    "--min-attributes",
    type=COUNT,
    default=0,
    metavar="N",
    help="PRUNIA: keep concepts with at least N attributes.",
)
@click.option(
    "--min-introduced",
    type=COUNT,
    default=0,
    metavar="N",
    help="PRUNIA: keep concepts with at least N attributes of their own.",
)
@click.option("--aoc", is_flag=True, help="Keep concepts that own an object or an attribute.")
@click.option(
    "--min-confidence", type=SHARE, help=f"For --emit rules.  [default: {MIN_CONFIDENCE * 100}%]"
)
@click.option("--extents", is_flag=True, help="Add each concept's objects, as `extent`.")
@click.option("--stability", is_flag=True, help="Add bounds on each concept's stability.")
@click.option("--no-edges", is_flag=True, help="Leave out `upper`, and stream the concepts.")
@click.option("--transpose", is_flag=True, help="Swap objects and attributes first.")
@limit_option
@reading_options("an object", "its attributes")
def fca_lattice(
    run: Run,
    emit: str,
    threshold: Threshold | None,
    min_attributes: int,
    min_introduced: int,
    aoc: bool,
    min_confidence: Fraction | None,
    extents: bool,
    stability: bool,
    no_edges: bool,
    transpose: bool,
    limit: int,
    reading: Reading,
) -> None:
    """Build the concept lattice of objects and their attributes, and write or draw it.

    Reads sets, tables, and cxt or cex contexts. A concept is a set of objects with the
    attributes that they share; `upper` names the concepts just above it. The context is held in
    memory, and so are all intents unless you give --no-edges.
    """
    from orepipe.cli import lattice_output
    from orepipe.miners.concepts.context import Context
    from orepipe.miners.concepts.pruning import Pruning

    sets = read_input(run, reading, ids=True)
    context = Context.of(sets, transpose)
    run.count("objects", len(context.objects))
    min_count = threshold.rows_needed(len(context.objects)) if threshold else 0
    pruning = Pruning(min_count, min_attributes, min_introduced, aoc)
    if emit == "implications":
        lattice_output.write_implications(run, context, min_count, limit)
    elif emit == "rules":
        confidence = MIN_CONFIDENCE if min_confidence is None else min_confidence
        lattice_output.write_rules(run, context, min_count, confidence, limit)
    elif run.to in DIAGRAMS:
        lattice_output.draw(run, context, pruning, limit, stability=stability)
    else:
        lattice_output.write_concepts(
            run, context, pruning, limit, edges=not no_edges, extents=extents, stability=stability
        )
