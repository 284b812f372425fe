"""What `fca-lattice` writes: concepts, implications, rules, a diagram or the context."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction

from orepipe.cli.run import LimitedWriter, Run
from orepipe.formats.sets.concepts import ConceptWriter
from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.details import Describer
from orepipe.miners.concepts.lattice import Concepts, ordered, unordered
from orepipe.miners.concepts.pruning import ADVICE, Pruning
from orepipe.miners.core.errors import LimitError


@contextmanager
def naming_the_cause(run: Run, context: Context, pruning: Pruning) -> Iterator[None]:
    """Adds the columns that are to blame to the message for a limit."""
    try:
        yield
    except LimitError as error:
        from orepipe.miners.concepts.advice import cause
        from orepipe.miners.concepts.diagram import TooLargeError

        if not isinstance(error, TooLargeError) and (why := cause(context, pruning, run.runner)):
            error.fix = f"{why}; or {error.fix}"
        raise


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
        found = unordered(context, pruning, run.runner, limit)
    describer = Describer(context, extents=extents, stability=stability)
    writer = ConceptWriter(context, run.to)
    run.write(writer.header(edges=edges, extents=extents, stability=stability))
    output = LimitedWriter(run, "concepts", limit, ADVICE)
    for lines, count in run.runner.map(_concept_lines, (describer, writer), describer.tasks(found)):
        output.write(lines, count)


def _concept_lines(job: tuple[Describer, ConceptWriter], batch: Concepts) -> tuple[bytearray, int]:
    describer, writer = job
    return writer.lines(describer.describe(batch)), len(batch)


def write_implications(
    run: Run, context: Context, pruning: Pruning, limit: int, top: int | None
) -> None:
    from orepipe.cli.baskets import write_answer
    from orepipe.miners.concepts.bases import Batch, canonical

    answer = canonical(context, pruning, limit, top)

    def counted(batch: Batch) -> Batch:
        if unmet := batch[2].count(0):
            run.count("of them with a support of 0 (--min-count 1 leaves those out)", unmet)
        return batch

    run.count(answer.noun, 0)  # it comes first in the summary
    noted = answer._replace(batches=lambda finish: map(finish, answer.batches(counted)))
    write_answer(run, noted, limit)


def write_rules(
    run: Run, context: Context, pruning: Pruning, confidence: Fraction, limit: int, top: int | None
) -> None:
    from orepipe.cli.baskets import write_answer
    from orepipe.miners.concepts.bases import luxenburger

    write_answer(run, luxenburger(context, pruning, confidence, run.runner, limit, top), limit)


def write_context(run: Run, context: Context) -> None:
    from orepipe.formats.sets.cxt_output import cxt_lines, cxt_names

    names = cxt_names(context)
    changed = [
        pair
        for pair in zip([*context.objects, *context.attributes], names, strict=True)
        if pair[0] != pair[1]
    ]
    if changed:
        run.note(
            f"a cxt file needs distinct names of one line, so {len(changed):,} had to change: "
            "{!r} is now {!r}".format(*changed[0])
        )
    for line in cxt_lines(context, names):
        run.write(line)
    run.count("attributes", len(context.attributes))


def draw(
    run: Run, context: Context, pruning: Pruning, limit: int, labels: str | None, *, stability: bool
) -> None:
    from orepipe.formats.diagram.drawing import LARGEST, drawn
    from orepipe.miners.concepts.advice import READABLE, advice, some_supports
    from orepipe.miners.concepts.diagram import TooLargeError, diagram_of

    most, page = LARGEST[run.to], LARGEST["html"]
    try:
        diagram = diagram_of(context, pruning, run.runner, most, limit, stability)
    except TooLargeError as error:
        supports = some_supports(context, pruning, run.runner, page.concepts) if most < page else ()
        if 0 < len(supports) <= page.concepts:
            error.fix += f"; --to html has room for {page.concepts:,}"
        raise
    if not diagram.nodes:
        run.note("no concept is left to draw; lower the thresholds")
    elif len(diagram.nodes) > 2 * READABLE and run.to != "dot" and run.progress.is_shown:
        run.note(f"the diagram is crowded; {advice(context, pruning, run.runner, most.concepts)}")
    files = (
        os.path.basename(source.name) for source in run.sources() if os.path.isfile(source.path)
    )
    run.write(drawn(diagram, run.to, labels, ", ".join(files)))
    run.count("concepts", len(diagram.nodes))
