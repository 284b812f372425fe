"""`orepipe rules`: the best association rules, found without a threshold."""

from typing import Any

import click

from orepipe.cli.baskets import advise_if_slow, item_option, query_options, write_answer
from orepipe.cli.command import subcommand
from orepipe.cli.options import POSITIVE_COUNT, SHARE
from orepipe.cli.reading import READING_USAGE, read_input, reading_options
from orepipe.cli.run import Run
from orepipe.formats.sets.answers import ANSWER_OUTPUTS
from orepipe.formats.sets.reader import SET_FORMATS
from orepipe.miners.itemsets.defaults import RULE_SIZE, SORTS
from orepipe.miners.itemsets.rule_query import RuleQuery
from orepipe.miners.tables.reading import Reading


@subcommand(
    reads=SET_FORMATS,
    writes=ANSWER_OUTPUTS,
    usage=READING_USAGE,
    results=rb'\{"if":.*"support":\d|if,then,support\b| +support +confidence |PAR1|'
    rb"(.* => .* \(\d+, [^()]+\)\n)++.*\Z",
    example="orepipe rules samples/orders.jsonl --top 10 --distinct --to table\n"
    "orepipe rules samples/orders.jsonl --if soup --sort lift",
)
@click.option(
    "--sort",
    type=click.Choice(SORTS, case_sensitive=False),
    help=f"The measure by which a rule is best.  [default: {SORTS[0]}]",
)
@item_option("if", "Only rules with this item on the `if` side.")
@item_option("then", "Only rules with this item on the `then` side.")
@query_options(max_size=RULE_SIZE)
@click.option(
    "--max-then",
    type=POSITIVE_COUNT,
    default=1,
    show_default=True,
    metavar="N",
    help="Greatest number of items on the `then` side.",
)
@click.option("--min-confidence", type=SHARE, default="0", help="Least confidence: 0.8 or 80%.")
@click.option("--min-lift", default="0", metavar="NUMBER", help="Least lift.")
@click.option(
    "--redundant",
    is_flag=True,
    help="Keep a rule even if a part of its `if` side has at least its confidence.",
)
@click.option(
    "--distinct", is_flag=True, help="Drop a rule if its rows are much the same as a better one's."
)
@reading_options()
def rules(run: Run, reading: Reading, **options: Any) -> None:
    """Find association rules: rows that hold these items tend to hold that one too.

    With no option, it writes the 100 best by leverage. With --min-support or --min-count, it writes
    all that reach the threshold, as they are found. The whole input is in memory.
    """
    from orepipe.miners.itemsets.rules import find_rules

    query = RuleQuery(**options)
    rows = read_input(run, reading)
    run.count("rows", len(rows))
    advise_if_slow(run, query)
    write_answer(run, find_rules(rows, query, run.runner), query.limit)
