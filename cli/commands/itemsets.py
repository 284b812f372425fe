"""`orepipe itemsets`: the sets of items that come together most often, or that changed most."""

from typing import Any

import click

from orepipe.cli.baskets import advise_if_slow, query_options, write_answer
from orepipe.cli.command import subcommand
from orepipe.cli.options import EXISTING_FILE
from orepipe.cli.reading import READING_USAGE, read_inputs, reading_options
from orepipe.cli.run import Run
from orepipe.cli.usage import never
from orepipe.formats.sets.answers import ANSWER_OUTPUTS
from orepipe.formats.sets.reader import SET_FORMATS
from orepipe.miners.itemsets.defaults import KINDS
from orepipe.miners.itemsets.query import ItemsetQuery
from orepipe.miners.tables.reading import Reading


@subcommand(
    reads=SET_FORMATS,
    writes=ANSWER_OUTPUTS,
    usage=[
        *READING_USAGE,
        never("--kind", "--count", "the sets of that file are counted as they are"),
    ],
    results=rb'\{"items":.*"support":\d|items,support\b| +support +share |PAR1|'
    rb"(.* \(\d+(, \d+)?\)\n)++.*\Z",
    example="orepipe itemsets samples/orders.jsonl --min-size 2 --top 10 --to table",
)
@query_options()
@click.option(
    "--kind",
    type=click.Choice(KINDS, case_sensitive=False),
    default=KINDS[0],
    show_default=True,
    help="A closed set has no superset of equal support, and a maximal one no frequent superset.",
)
@click.option(
    "--count", type=EXISTING_FILE, help="Count the sets of this file, in place of mining."
)
@click.option(
    "--against",
    type=click.Path(exists=True),
    help="Rank the sets by how much their share differs from that in these earlier rows.",
)
@reading_options()
def itemsets(
    run: Run, reading: Reading, count: str | None, against: str | None, **options: Any
) -> None:
    """Find the sets of items that come together most often, or that changed most.

    With no option, it writes the 100 commonest closed sets. With --min-support or --min-count, it
    writes all that reach the threshold, as they are found. The whole input is in memory.
    """
    from dataclasses import replace

    from orepipe.miners.itemsets.sets import count_itemsets, find_changes, find_itemsets

    query = ItemsetQuery(**options)
    if count is not None:
        from orepipe.formats.sets.listed import read_listed

        sets = read_listed(run.side_source(count, SET_FORMATS))
        reading.counted = sets.names
    runs = [run] if against is None else [run, replace(run, paths=[against])]
    rows, before, *_ = *read_inputs(runs, reading), None
    run.count("rows", len(rows))
    advise_if_slow(run, query)
    if count is not None:
        answer = count_itemsets(rows, sets, query, run.runner, before)
    elif before is not None:
        answer = find_changes(rows, before, query, run.runner)
    else:
        answer = find_itemsets(rows, query, run.runner)
    write_answer(run, answer, query.limit)
