"""`orepipe streamcompress`: a short summary of the frequent itemsets of an endless stream."""

import os
from fractions import Fraction
from typing import Any

import click

from orepipe.cli.command import subcommand
from orepipe.cli.options import (
    COUNT,
    POSITIVE_COUNT,
    Share,
    Whole,
    key_option,
    limit_option,
    threshold_options,
)
from orepipe.cli.run import Run
from orepipe.formats.sets.itemsets import ITEMSET_OUTPUTS
from orepipe.formats.sets.reader import SET_FORMATS
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.itemsets import MIN_CONFIDENCE
from orepipe.miners.stream.settings import BLOCK_SIZE, BUDGET, DELTA, ONE_BLOCK, Settings


@subcommand(
    reads=SET_FORMATS,
    writes=ITEMSET_OUTPUTS,
    results=rb'\{"(items|if)":.*"support":\d|(items|if,then),support\b|'
    rb"(.* \(\d+(, [^()]+)?\)\n)++.*\Z",
    example="orepipe streamcompress samples/orders.jsonl --min-support 10% --delta 0.2",
)
@threshold_options(required=True)
@click.option(
    "--delta",
    type=Share(),
    help="How much rarer than an itemset its representative may be; 0 gives the closed itemsets."
    f"  [default: {float(DELTA)}]",
)
@click.option(
    "--emit",
    type=click.Choice(["closed", "maximal", "all", "rules"], case_sensitive=False),
    help="Write these, exactly, in place of the summary.",
)
@click.option(
    "--min-confidence",
    type=Share(),
    help=f"Least confidence, for --emit rules.  [default: {float(MIN_CONFIDENCE)}]",
)
@click.option(
    "--block-size",
    type=POSITIVE_COUNT,
    default=BLOCK_SIZE,
    metavar="N",
    help=f"Rows to a block.  [default: {BLOCK_SIZE:,}]",
)
@click.option(
    "--budget",
    type=COUNT,
    default=BUDGET,
    metavar="N",
    help=f"Patterns carried between blocks before they are compressed.  [default: {BUDGET:,}]",
)
@click.option(
    "--every",
    type=POSITIVE_COUNT,
    metavar="N",
    help="Write the results so far after every N blocks. SIGUSR1 asks for them at any time.",
)
@click.option(
    "--state",
    type=click.Path(dir_okay=False),
    help="Resume from this file and save to it. A named file's rows are counted only once.",
)
@click.option(
    "--skip-rows",
    type=Whole(0),
    default=0,
    metavar="N",
    help="Pass over the first N rows.",
)
@click.option("--exact", is_flag=True, help="Read the files twice, for exact supports.")
@limit_option
@key_option("id", "a row's id (in long CSV, its basket)")
@key_option("items", "the items")
def streamcompress(
    run: Run,
    threshold: Threshold,
    delta: Fraction | None,
    emit: str | None,
    min_confidence: Fraction | None,
    block_size: int,
    budget: int,
    every: int | None,
    state: str | None,
    skip_rows: int,
    exact: bool,
    limit: int,
    **keys: Any,
) -> None:
    """Summarise the frequent itemsets of a file or an endless stream.

    The default output is a summary, not every frequent itemset: each of those has a superset in
    it that is at most --delta rarer. For exact itemsets or association rules, use --emit.

    A block and a half of rows and the tracked patterns are in memory. With --emit or --min-count
    the whole input is one block.
    """
    from orepipe.cli.stream.snapshots import SnapshotWriter
    from orepipe.cli.stream.stream_run import StreamRun, is_file

    _check(click.get_current_context().params)
    if exact and not all(map(is_file, run.sources())):
        raise click.UsageError("--exact reads its input twice, so it needs files and not a pipe")
    size = ONE_BLOCK if emit or threshold.count else block_size
    settings = Settings(threshold, DELTA if delta is None else delta, size, budget)
    plan = run, settings, SnapshotWriter(run, limit, emit, min_confidence), keys, every, skip_rows
    if state is not None:
        from orepipe.cli.stream.resumed_run import ResumedRun

        ResumedRun(*plan).resume(state)
    elif exact:
        StreamRun(*plan).summarise_exactly()
    else:
        StreamRun(*plan).summarise()


def _check(given: dict[str, Any]) -> None:
    for whole in ("min_count", "emit", "exact"):
        for ongoing in ("state", "every"):
            if given[whole] and given[ongoing]:
                option = "--" + whole.replace("_", "-")
                offer = "; use --min-support" if whole == "min_count" else ""
                raise click.UsageError(
                    f"{option} needs the whole input, so it cannot go with --{ongoing}{offer}"
                )
    if given["delta"] == 1:
        raise click.UsageError("--delta must be below 1, such as 0.1 or 10%")
    if given["emit"] and given["delta"]:
        raise click.UsageError("--emit is exact, so it takes no --delta")
    if given["min_confidence"] is not None and given["emit"] != "rules":
        raise click.UsageError("--min-confidence is for --emit rules")
    if (state := given["state"]) is not None:
        others = map(os.path.realpath, (given["output"], *given["paths"]))
        is_special = os.path.exists(state) and not os.path.isfile(state)
        if state in ("", "-") or is_special or os.path.realpath(state) in others:
            raise click.UsageError("--state needs a file of its own")
