"""Gives every subcommand the same files, formats, output, workers and reporting."""

import functools
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Any

import click

from orepipe.cli.options import Checked, usage_error
from orepipe.cli.outputs import OUTPUT_FILE, checked_outputs, open_output, output_format
from orepipe.cli.progress import Progress
from orepipe.cli.run import Run
from orepipe.cli.usage import Rule, StrictCommand, check_usage, never
from orepipe.formats.io.discovery import Formats
from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError, DataError
from orepipe.miners.parallel.tasks import Runner

_SHARED_USAGE = [never("--jobs", "--cluster", "the cluster's workers set the number of jobs")]


def subcommand(
    *,
    reads: Formats,
    writes: Sequence[str] = ("jsonl",),
    usage: Sequence[Rule] = (),
    results: bytes = b"",
    example: str,
    files: str = "[FILE]...",
) -> Callable[[Callable[..., None]], click.Command]:
    """Make a command of `function(run, **its_own_options)`. The first of `writes` is the default.

    `usage` says which options go together. `results` is a regular expression for the start of the
    command's own output, which tells an earlier result in an input folder from a real input.
    The example ends the help, and the tests run it from the project's root.
    """

    def decorate(function: Callable[..., None]) -> click.Command:
        name = function.__name__.replace("_", "-")

        @functools.wraps(function)
        def invoke(**options: Any) -> None:
            options["to"] = output_format(options["output"], options["to"], writes)
            options["paths"] = options["paths"] or ("-",)
            outputs = checked_outputs(reads, results)
            _check_options(reads, usage, options)
            with ExitStack() as stack:
                run = _start(stack, name, reads, outputs, options)
                try:
                    function(run, **options)
                except ArgumentError as error:
                    raise usage_error(error) from None
                except Exception as error:
                    if isinstance(error, DataError):
                        run.reworded(error)
                    with suppress(OSError):
                        run.out.flush()
                    raise
                run.flush()
            if skipped := run.progress.counts["skipped"]:
                run.note(f"{skipped:,} skipped in all")
            run.progress.summarise()

        lines = "".join(f"\n  {line}" for line in example.splitlines())
        summary = (function.__doc__ or "").partition("\n")[0]
        epilog = f"\b\nExample:{lines}"
        command = click.command(name, StrictCommand, short_help=summary, epilog=epilog)(invoke)
        command.params += _shared_parameters(reads, writes, files)
        return command

    return decorate


def _check_options(reads: Formats, usage: Sequence[Rule], options: dict[str, Any]) -> None:
    def input_formats() -> Iterator[str]:
        for path in options["paths"]:
            yield from (format for _, format in reads.find(path, options["from_format"]))

    facts = {"--from": input_formats, "--to": lambda: [options["to"]]}
    check_usage([*_SHARED_USAGE, *usage], facts)


def _start(
    stack: ExitStack, name: str, reads: Formats, outputs: Sequence[str], options: dict[str, Any]
) -> Run:
    """Take the shared options out of `options`, and open what they name."""
    output, jobs, cluster = options.pop("output"), options.pop("jobs"), options.pop("cluster")
    progress = Progress(name, options.pop("quiet"))
    stack.callback(progress.stop)
    runner = Runner(jobs)
    if cluster:
        import logging

        from orepipe.miners.parallel.cluster import ClusterRunner

        runner = stack.enter_context(ClusterRunner(cluster))
        logging.disable(logging.ERROR)  # Dask would add its tracebacks to our one message
    return Run(
        paths=options.pop("paths"),
        reads=reads,
        from_format=options.pop("from_format"),
        encoding=options.pop("encoding"),
        skip_bad=options.pop("skip_bad"),
        to=options.pop("to"),
        outputs=outputs,
        out=stack.enter_context(open_output(output)),
        runner=runner,
        progress=progress,
    )


def _text_encoding(ctx: click.Context, param: click.Parameter, name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise click.BadParameter(f"{name!r} is not a text encoding; try cp1252 or cp932") from None
    return name


def _shared_parameters(reads: Formats, writes: Sequence[str], files: str) -> list[click.Parameter]:
    return [
        # A path is checked when it is read, so only its completion is that of click's paths.
        click.Argument(
            ["paths"], nargs=-1, metavar=files, shell_complete=click.Path().shell_complete
        ),
        click.Option(
            ["--from", "from_format"],
            type=click.Choice(list(reads.extensions), case_sensitive=False),
            help=f"Input format.  [default: by extension; {reads.piped} for stdin]",
        ),
        click.Option(
            ["--to"],
            type=click.Choice(writes, case_sensitive=False),
            help=f"Output format.  [default: by the extension of -o, or {writes[0]}]",
        ),
        click.Option(
            ["-o", "--output"],
            default="-",
            type=OUTPUT_FILE,
            help="Write to this file, which appears whole or not at all.",
        ),
        click.Option(
            ["--encoding"],
            metavar="NAME",
            callback=_text_encoding,
            help="Encoding of text input.  [default: UTF-8, or what the file declares]",
        ),
        click.Option(["--skip-bad"], is_flag=True, help="Report bad records, and go on."),
        click.Option(
            ["-j", "--jobs"],
            type=Checked(checks.jobs),
            metavar="N",
            help="Cores to use.  [default: all]",
        ),
        click.Option(["--cluster"], metavar="ADDRESS", help="Run on this Dask scheduler."),
        click.Option(["-q", "--quiet"], is_flag=True, help="No progress and no summary."),
    ]
