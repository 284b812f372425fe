"""What `fca-lattice` writes: concepts, implications, rules or a diagram."""

from fractions import Fraction
from functools import partial

from orepipe.cli.run import LimitedWriter, Run
from orepipe.formats.sets.concepts import ConceptWriter
from orepipe.formats.sets.itemsets import RULE_FIGURES, RuleWriter, rule_lines
from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.details import Describer
from orepipe.miners.concepts.lattice import Concepts, ordered, unordered
from orepipe.miners.concepts.pruning import ADVICE, Pruning


def write_concepts(
    run: Run,
    context: Context,
    pruning: Pruning,
    limit: int,
    *,
    edges: bool,
    extents: bool,
    stability: bool,
) -> None:
    if edges:
        found = ordered(context, pruning, run.runner, limit)
    else:
        found = unordered(context, pruning, run.runner)
    describer = Describer(context, extents=extents, stability=stability)
    writer = ConceptWriter(context, run.to)
    run.write(writer.header(edges=edges, extents=extents, stability=stability))
    output = LimitedWriter(run, "concepts", limit, ADVICE)
    for lines, count in run.runner.map(_concept_lines, (describer, writer), describer.tasks(found)):
        output.write(lines, count)


def _concept_lines(job: tuple[Describer, ConceptWriter], batch: Concepts) -> tuple[bytearray, int]:
    describer, writer = job
    return writer.lines(describer.describe(batch)), len(batch)


def write_implications(run: Run, context: Context, min_count: int, limit: int) -> None:
    from orepipe.miners.concepts import bases

    writer = RuleWriter(context.attributes, run.to)
    run.write(writer.header(["support"]))
    output = LimitedWriter(run, "implications", limit, bases.ADVICE)
    for batch in bases.implications(context, min_count, limit):
        output.write(writer.lines(batch.ifs, batch.thens, {"support": batch.supports}), len(batch))


def write_rules(
    run: Run, context: Context, min_count: int, min_confidence: Fraction, limit: int
) -> None:
    from orepipe.miners.concepts.bases import edge_rules

    writer = RuleWriter(context.attributes, run.to)
    finish = partial(rule_lines, writer)
    batches = edge_rules(context, min_count, min_confidence, run.runner, limit, finish)
    run.write(writer.header(RULE_FIGURES))
    output = LimitedWriter(run, "rules", limit, "raise --min-confidence or --min-support")
    for lines, count in batches:
        output.write(lines, count)


def draw(run: Run, context: Context, pruning: Pruning, limit: int, *, stability: bool) -> None:
    from orepipe.formats.diagram import dot, page, svg
    from orepipe.miners.concepts.diagram import TooLargeError, diagram_of

    write, most = {
        "dot": (dot.dot_of, dot.LARGEST),
        "svg": (svg.svg_of, svg.LARGEST),
        "html": (page.page_of, page.LARGEST),
    }[run.to]
    try:
        diagram = diagram_of(context, pruning, run.runner, most, limit, stability)
    except TooLargeError as error:
        if run.to == "svg":
            error.fix += f"; --to html has room for {page.LARGEST.concepts:,}"
        raise
    if not diagram.nodes:
        run.note("no concept is left to draw; lower the thresholds")
    run.write(write(diagram).encode())
    run.count("concepts", len(diagram.nodes))
