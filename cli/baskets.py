"""What `itemsets`, `rules` and `streamcompress --emit` share: options, and the output."""

import re
import threading
from collections.abc import Mapping, Sequence
from typing import Any

import click

from orepipe.cli.options import (
    COUNT,
    POSITIVE_COUNT,
    Function,
    limit_option,
    threshold_options,
)
from orepipe.cli.run import LimitedWriter, Run
from orepipe.formats.sets.answers import AnswerLines, AnswerTable
from orepipe.miners.core.errors import LimitError
from orepipe.miners.itemsets.defaults import FEW_ROWS, MIN_COUNT, MIN_COUNT_OF_FEW, TOP
from orepipe.miners.itemsets.query import Answer, Query

SLOW_SECONDS = 5

top_option = click.option(
    "--top",
    type=COUNT,
    metavar="K",
    help=f"The K best, best first; 0 for all.  [default: {TOP} if there is no threshold]",
)


def item_option(name: str, help: str) -> Any:
    return click.option(
        f"--{name}", f"{name}_items", multiple=True, metavar="ITEM", help=f"{help} Repeatable."
    )


def query_options(max_size: int | None = None) -> Any:
    """The options that are the fields of a `Query`."""
    options = [
        top_option,
        threshold_options(
            required=False, default=f"{MIN_COUNT}, or {MIN_COUNT_OF_FEW} under {FEW_ROWS} rows"
        ),
        click.option(
            "--min-size", type=COUNT, default=1, metavar="N", help="Least number of items."
        ),
        click.option(
            "--max-size",
            type=POSITIVE_COUNT,
            default=max_size,
            show_default=True,
            metavar="N",
            help="Greatest number of items.",
        ),
        item_option("with", "Only results that hold this item."),
        item_option("without", "Only results that lack this item."),
        limit_option,
    ]

    def decorate(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


def advise_if_slow(run: Run, query: Query) -> None:
    """A ranking writes nothing until its end, which on some data is out of reach."""

    def advise() -> None:
        if not run.progress.counts["itemsets"] + run.progress.counts["rules"]:
            run.note(
                "still searching among rare sets; for a quick answer, give --top with a higher "
                "--min-support or --min-count, or lower --max-size"
            )

    if query.is_ranked and run.progress.is_shown:
        timer = threading.Timer(SLOW_SECONDS, advise)
        timer.daemon = True
        timer.start()


def write_answer(
    run: Run,
    answer: Answer,
    limit: int,
    *,
    keys: Sequence[str] | None = None,
    extra: Mapping[str, int | str] | None = None,
    header: bool = True,
) -> None:
    """`keys` and `extra` are those of `AnswerLines`."""
    advice = re.sub(r"`(\w+)`", lambda word: "--" + word[1].replace("_", "-"), answer.advice)
    if run.to == "parquet":
        _write_parquet(run, answer, limit, advice)
        return
    writer: AnswerTable | AnswerLines
    if run.to == "table":
        batches = answer.batches(writer := AnswerTable(answer.fields))
    else:
        writer = AnswerLines(answer.fields, run.to, keys, extra)
        batches = (answer.packed or answer.batches)(writer)
    if header:
        run.write(writer.header())
    output = LimitedWriter(run, answer.noun, limit, advice)
    for lines, results in batches:
        output.write(lines, results)


def _write_parquet(run: Run, answer: Answer, limit: int, advice: str) -> None:
    from orepipe.formats.output.parquet import parquet_bytes

    if run.out.isatty():
        raise click.UsageError("Parquet is not text; name a file with -o")

    def counted() -> Any:
        for batch in answer.batches(tuple):
            run.count(answer.noun, len(batch[0]))
            if limit and run.progress.counts[answer.noun] > limit:
                raise LimitError(
                    f"more than {limit:,} {answer.noun}", f"{advice}, or raise --limit"
                )
            yield batch

    for data in parquet_bytes(answer.fields, counted()):
        run.write(data)
