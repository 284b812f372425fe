"""The entry point: finds the subcommands, and turns errors into one message and an exit code."""

import os
import sys
from importlib import import_module

import click

from orepipe.cli import commands
from orepipe.cli.interrupts import Interrupted, die_by, exit_now, watch_for_signals
from orepipe.cli.progress import say
from orepipe.miners.core.errors import OrepipeError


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
        name = cmd_name.replace("-", "_")
        return getattr(import_module(f"{commands.__name__}.{name}"), name)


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
    try:
        orepipe(prog_name="orepipe")
    except Interrupted as interruption:
        die_by(interruption.number)
    except Exception as error:
        if os.environ.get("OREPIPE_TRACEBACK"):
            raise
        say(f"orepipe: {_message(error)}")
        exit_now(1)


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
