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

DIAGRAMS = ("dot", "svg", "png", "pdf", "html")
_DRAWN = f"--to {'|'.join(DIAGRAMS)}"


@subcommand(
    reads=SET_FORMATS,
    writes=("jsonl", "csv", *DIAGRAMS, "cxt", "table", "parquet"),
    usage=[
        only("--min-confidence", "--emit rules"),
        only("--sort, --top, --to table|parquet", "--emit implications|rules"),
        only("--min-attributes, --min-introduced, --aoc, --min-stability", "--emit concepts"),
        only(f"--extents, --stability, --no-edges, {_DRAWN}|cxt", "--emit concepts"),
        only("--labels", _DRAWN),
        never("--extents, --no-edges", f"{_DRAWN}|cxt"),
        never("--stability", "--to dot|png|pdf|cxt"),
        never(
            "--min-support, --min-count, --with, --min-stability, --min-attributes, "
            "--min-introduced, --aoc, --limit",
            "--to cxt",
            "that writes the context, and not its lattice",
        ),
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
    "--with",
    "required",
    multiple=True,
    metavar="ATTRIBUTE",
    help="Keep the part of the lattice at and below this attribute. Repeatable.",
)
@click.option(
    "--min-stability",
    type=SHARE,
    metavar="S",
    help="Keep concepts whose lower bound on stability reaches S.",
)
@click.option(
    "--min-size",
    "--min-attributes",
    "min_attributes",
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
@click.option(
    "--sort",
    type=click.Choice(["support"], case_sensitive=False),
    help="Write implications or rules by support, highest first.",
)
@click.option(
    "--top",
    type=COUNT,
    metavar="K",
    help="Only the K implications or rules of highest support; 0 is all.",
)
@click.option(
    "--labels",
    type=click.Choice(["reduced", "intents"], case_sensitive=False),
    help="In a diagram, write each name once, or all the attributes on each concept."
    "  [default: intents if objects are unnamed or many]",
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
    required: tuple[str, ...],
    min_stability: Fraction | None,
    min_attributes: int,
    min_introduced: int,
    aoc: bool,
    min_confidence: Fraction | None,
    sort: str | None,
    top: int | None,
    labels: str | None,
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

    if run.to in ("png", "pdf") and run.out.isatty():
        raise click.UsageError(f"--to {run.to} is not text; name a file with -o")
    sets = read_input(run, reading, ids=True)
    context = Context.of(sets, transpose)
    run.count("objects", len(context.objects))
    min_count = threshold.rows_needed(len(context.objects)) if threshold else 0
    pruning = Pruning(
        min_count,
        min_attributes,
        min_introduced,
        aoc,
        min_stability or Fraction(0),
        context.numbers(required),
    )
    top = 0 if sort and top is None else top
    with lattice_output.naming_the_cause(run, context, pruning):
        if run.to == "cxt":
            lattice_output.write_context(run, context)
        elif emit == "implications":
            lattice_output.write_implications(run, context, pruning, limit, top)
        elif emit == "rules":
            confidence = MIN_CONFIDENCE if min_confidence is None else min_confidence
            lattice_output.write_rules(run, context, pruning, confidence, limit, top)
        elif run.to in DIAGRAMS:
            lattice_output.draw(run, context, pruning, limit, labels, stability=stability)
        else:
            lattice_output.write_concepts(
                run,
                context,
                pruning,
                limit,
                edges=not no_edges,
                extents=extents,
                stability=stability,
            )
