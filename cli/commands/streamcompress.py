"""`orepipe streamcompress`: a short summary of the frequent itemsets of an endless stream."""

import os
from fractions import Fraction
from typing import Any

import click
from click.core import ParameterSource

from orepipe.cli.baskets import top_option
from orepipe.cli.command import subcommand
from orepipe.cli.options import (
    COUNT,
    POSITIVE_COUNT,
    SHARE,
    Checked,
    limit_option,
    threshold_options,
)
from orepipe.cli.outputs import KEPT_FILE
from orepipe.cli.reading import READING_USAGE, reading_options, report_columns
from orepipe.cli.run import Run
from orepipe.cli.usage import never, only
from orepipe.formats.stream import LOG_FORMATS
from orepipe.miners.core import checks
from orepipe.miners.core.threshold import Threshold
from orepipe.miners.itemsets import MIN_CONFIDENCE
from orepipe.miners.stream.settings import BLOCK_SIZE, BUDGET, DELTA, ONE_BLOCK, Settings
from orepipe.miners.tables.reading import DATE_ORDERS, Reading


@subcommand(
    reads=LOG_FORMATS,
    writes=("jsonl", "table", "csv", "fimi"),
    usage=[
        *READING_USAGE,
        only("--min-confidence", "--emit rules"),
        only("--changes, --time-key", "--window"),
        only("--date-order", "--time-key"),
        only("--time-key", "--from jsonl|csv|long|cross|table|parquet|xlsx|access-log"),
        never("--budget, --exact", "--window", "a window is exact already"),
        never("--budget", "--emit, --min-count", "the whole input is then one block"),
        never("--changes", "--emit rules, --delta", "it compares exact itemsets"),
        never("--changes", "--to fimi", "that format has only one support"),
    ],
    results=rb'\{"(items|if)":.*"support":\d|(items|if,then),support\b|'
    rb"After [\d,]+ rows:| +support +(share|support max|confidence) |"
    rb"(.* \(\d+(, [^()]+)?\)\n)++.*\Z",
    example="orepipe streamcompress samples/orders.jsonl --min-support 10% --delta 0.2",
)
@threshold_options(required=False)
@top_option
@click.option(
    "--delta",
    type=Checked(checks.DELTA),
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
    type=SHARE,
    help="Least confidence, for --emit rules.  "
    f"[default: {float(MIN_CONFIDENCE)} with a threshold, else 0]",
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
    type=KEPT_FILE,
    help="Resume from this file and save to it. A named file's rows are counted only once.",
)
@click.option(
    "--skip-rows",
    type=COUNT,
    default=0,
    metavar="N",
    help="Pass over the first N rows.",
)
@click.option("--exact", is_flag=True, help="Read the files twice, for exact supports.")
@limit_option
@click.option(
    "--window",
    metavar="N|TIME",
    help="Only the last N rows, or with --time-key those of the last 90s, 15m, 24h or 7d.",
)
@click.option("--time-key", metavar="KEY", help="The key or column that holds a row's time.")
@click.option(
    "--date-order",
    type=click.Choice(DATE_ORDERS, case_sensitive=False),
    help="Whether 1/2/2027 has the day or the month first.  [default: as the first rows show]",
)
@click.option("--changes", is_flag=True, help="Compare the window with the one before it.")
@reading_options()
def streamcompress(
    run: Run,
    threshold: Threshold | None,
    top: int | None,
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
    window: str | None,
    changes: bool,
    reading: Reading,
) -> None:
    """Summarise the frequent itemsets of a file or an endless stream.

    The default output is a summary, not every frequent itemset: each of those has a superset in
    it that is at most --delta rarer. For exact itemsets or association rules, use --emit.

    A block and a half of rows and the tracked patterns are in memory. With --emit or --min-count
    the whole input is one block. With --window, the rows of two windows are in memory.
    """
    from orepipe.cli.stream.snapshots import Question, SnapshotWriter
    from orepipe.cli.stream.stream_run import StreamRun
    from orepipe.miners.stream.summary import Summary

    _check(click.get_current_context())
    if exact and not all(source.is_file for source in run.sources()):
        raise click.UsageError("--exact reads its input twice, so it needs files and not a pipe")
    size = ONE_BLOCK if emit or not (threshold and threshold.share) else block_size
    settings = Settings(threshold or Threshold(), DELTA if delta is None else delta, size, budget)
    kept: Any = Summary(settings)
    if window is not None:
        from orepipe.miners.stream.recent import RecentRows, Span

        kept = RecentRows(Span.of(window, reading.time_key))
    question = Question(threshold, top, emit, min_confidence, changes, limit)
    writer = SnapshotWriter(run, settings, question)
    plan = run, kept, writer, reading, every and every * block_size, skip_rows
    if state is not None:
        from orepipe.cli.stream.resumed_run import ResumedRun

        ResumedRun(*plan).resume(state)
    elif exact:
        StreamRun(*plan).summarise_exactly()
    else:
        StreamRun(*plan).summarise()
    report_columns(run, reading)


def _check(ctx: click.Context) -> None:
    """The rules that `usage` cannot say."""
    given = ctx.params
    if given["min_support"] is None and given["min_count"] is None:
        if given["top"] is None and not (given["emit"] or given["changes"]):
            ctx.fail(
                "give either --min-support (such as 5%) or --min-count, or ask for the --top K"
            )
        for name in ("delta", "exact", "budget") + ("state", "every", "block_size") * (
            given["window"] is None
        ):
            if ctx.get_parameter_source(name) is ParameterSource.COMMANDLINE:
                offer = " or --window" * (name in ("state", "every"))
                ctx.fail(f"--{name.replace('_', '-')} needs --min-support{offer}")
    for whole in ("min_count", "emit", "exact") if given["window"] is None else ():
        for ongoing in ("state", "every"):
            if given[whole] and given[ongoing]:
                option = "--" + whole.replace("_", "-")
                offers = {"min_count": "; use --min-support or --window", "emit": "; use --window"}
                ctx.fail(
                    f"{option} needs the whole input, so it cannot go with --{ongoing}"
                    + offers.get(whole, "")
                )
    has_block_size = ctx.get_parameter_source("block_size") is ParameterSource.COMMANDLINE
    for whole in ("window", "min_count", "emit"):
        if given[whole] and has_block_size and not given["every"]:
            option = "--" + whole.replace("_", "-")
            ctx.fail(f"--block-size has no effect with {option}, except to space out --every")
    if given["emit"] and given["delta"]:
        ctx.fail("--emit is exact, so it takes no --delta")
    state = given["state"]
    if state == "-" or (state and os.path.exists(state) and not os.path.isfile(state)):
        ctx.fail("--state needs a file of its own")
