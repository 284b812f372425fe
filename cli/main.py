"""The entry point: finds the subcommands, and turns errors into one message and an exit code."""

import atexit
import gc
import os
import sys
from importlib import import_module
from threading import Event
from typing import Any

import click

from orepipe.cli import commands
from orepipe.cli.interrupts import Interrupted, die_by, exit_now, watch_for_signals
from orepipe.cli.progress import say
from orepipe.miners.core.errors import OrepipeError

JOBS = {
    "Extract data from web pages": ("wrapper-suggest", "wrapper-learn", "wrapper-apply"),
    "Find the structure that trees share": ("dom2trees", "treemine"),
    "Find what goes together in baskets, tables and logs": (
        "rules",
        "itemsets",
        "streamcompress",
        "fca-lattice",
    ),
    "Learn from mail and text": (
        "mail-links",
        "bootstrap-extract",
        "word-features",
        "thesaurus-extend",
    ),
}


class Subcommands(click.Group):
    """Imports only the subcommand that is run."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(
            file.removesuffix(".py").replace("_", "-")
            for file in os.listdir(commands.__path__[0])
            if file.endswith(".py") and not file.startswith("_")
        )

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return _command(cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand:
            from difflib import get_close_matches

            given, names = args[0], self.list_commands(ctx)
            near = [name for name in names if given.lower() in name]
            near = near or get_close_matches(given.lower(), names, cutoff=0.5, n=1)
            offer = f" Did you mean {' or '.join(near)}?" if near else ""
            raise click.UsageError(f"No such command {given!r}.{offer}", ctx) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(width), _command(name).get_short_help_str()) for name in names]
                )


def _command(name: str) -> click.Command:
    function = name.replace("-", "_")
    gc.disable()  # imports make many objects and no garbage
    module = import_module(f"{commands.__name__}.{function}")
    gc.freeze()
    gc.enable()
    return getattr(module, function)


@click.group(
    cls=Subcommands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="\b\nExample:\n  orepipe dom2trees samples/reviews | "
    "orepipe treemine --min-support 100% --max-size 3",
)
@click.version_option(package_name="orepipe")
def orepipe() -> None:
    """Find structure in web pages, transactions, tables, mail and text.

    The subcommands read and write JSONL, so they chain in pipelines.
    """


def main() -> None:
    _reserve_closed_streams()
    watch_for_signals()
    succeeded = Event()
    atexit.register(_skip_teardown, succeeded)  # runs last, when the libraries have cleaned up
    try:
        orepipe(prog_name="orepipe")
    except SystemExit as end:
        if not end.code:
            succeeded.set()
        raise
    except Interrupted as interruption:
        die_by(interruption.number)
    except Exception as error:
        if os.environ.get("OREPIPE_TRACEBACK"):
            raise
        say(f"orepipe: {_message(error)}")
        exit_now(1)


def _skip_teardown(succeeded: Event) -> None:
    """Freeing every module and object one by one would add a sixth to a short run."""
    if succeeded.is_set():
        if sys.stdout is not None:
            sys.stdout.flush()
        exit_now(0)


def _reserve_closed_streams() -> None:
    """Or the next file to be opened would take a closed stream's number, and be used as it."""
    for stream in (sys.stdin, sys.stdout):
        if stream is None:
            import socket

            socket.socket(socket.AF_UNIX).detach()  # unconnected, so that any use of it fails
    if sys.stderr is None:
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115


def _message(error: Exception) -> str:
    if isinstance(error, OrepipeError):
        return str(error)
    if isinstance(error, MemoryError):
        return "out of memory; use a higher threshold, less input or fewer --jobs"
    if type(error).__name__ in ("BrokenProcessPool", "KilledWorker"):  # both are slow to import
        return "a worker process died; if it ran out of memory, use fewer --jobs"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return (
        f"internal error ({type(error).__name__}: {error}); "
        "please report it, with the output under OREPIPE_TRACEBACK=1"
    )
