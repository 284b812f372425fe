"""Gives every subcommand the same files, formats, output, workers and reporting."""

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO

import click

from orepipe.cli.options import Whole
from orepipe.cli.progress import Progress
from orepipe.cli.run import Run
from orepipe.cli.usage import Rule, StrictCommand, check_usage, never
from orepipe.formats.atomic import atomic_file
from orepipe.formats.discovery import Formats, extension
from orepipe.miners.tasks import Runner

# `-o lattice.svg` needs no `--to svg`.
_IMPLIED_FORMATS = {
    **{f".{name}": name for name in ("csv", "dot", "html", "svg", "tsv", "zaki")},
    ".rdf": "skos",
    ".ttl": "turtle",
}
_SHARED_USAGE = [never("--jobs", "--cluster", "the cluster's workers set the number of jobs")]


def subcommand(
    *,
    reads: Formats,
    writes: Sequence[str] = ("jsonl",),
    usage: Sequence[Rule] = (),
    example: str,
    files: str = "[FILE]...",
) -> Callable[[Callable[..., None]], click.Command]:
    """Make a command of `function(run, **its_own_options)`. The first of `writes` is the default.

    The example ends the help, and the tests run it from the project's root.
    """

    def decorate(function: Callable[..., None]) -> click.Command:
        name = function.__name__.replace("_", "-")

        @functools.wraps(function)
        def invoke(**options: Any) -> None:
            with ExitStack() as stack:
                run = _start(stack, name, reads, writes, usage, options)
                try:
                    function(run, **options)
                except Exception:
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


def _start(
    stack: ExitStack,
    name: str,
    reads: Formats,
    writes: Sequence[str],
    usage: Sequence[Rule],
    options: dict[str, Any],
) -> Run:
    """Take the shared options out of `options`, and open what they name."""
    output, jobs, cluster = options.pop("output"), options.pop("jobs"), options.pop("cluster")
    implied = _IMPLIED_FORMATS.get(extension(output), "")
    to = options.pop("to") or (implied if implied in writes else writes[0])
    paths, from_format = options.pop("paths") or ("-",), options.pop("from_format")

    def input_formats() -> Iterator[str]:
        return (format for path in paths for _, format in reads.find(path, from_format))

    check_usage([*_SHARED_USAGE, *usage], {"--from": input_formats, "--to": lambda: [to]})
    progress = Progress(name, options.pop("quiet"))
    stack.callback(progress.stop)
    runner = Runner(jobs)
    if cluster:
        from orepipe.miners.cluster import ClusterRunner

        runner = stack.enter_context(ClusterRunner(cluster))
    return Run(
        paths=paths,
        reads=reads,
        from_format=from_format,
        encoding=options.pop("encoding"),
        skip_bad=options.pop("skip_bad"),
        to=to,
        output=output,
        out=_stdout()
        if output in ("-", "/dev/stdout")
        else stack.enter_context(atomic_file(output)),
        runner=runner,
        progress=progress,
    )


def _stdout() -> BinaryIO:
    # Our own buffer: under PYTHONUNBUFFERED, sys.stdout may write only part of what it is given.
    return open(sys.stdout.fileno(), "wb", 1 << 16, closefd=False)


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
            help=f"Output format.  [default: {writes[0]}]",
        ),
        click.Option(
            ["-o", "--output"],
            default="-",
            type=click.Path(dir_okay=False, readable=False, allow_dash=True),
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
            type=Whole(1, 1024),
            metavar="N",
            help="Cores to use.  [default: all]",
        ),
        click.Option(["--cluster"], metavar="ADDRESS", help="Run on this Dask scheduler."),
        click.Option(["-q", "--quiet"], is_flag=True, help="No progress and no summary."),
    ]
