"""Runs the command, and turns errors into one message and an exit code."""

import atexit
import os
import sys
from threading import Event

from orepipe.cli.group import orepipe
from orepipe.cli.interrupts import Interrupted, die_by, exit_now, watch_for_signals
from orepipe.cli.progress import say
from orepipe.miners.core.errors import OrepipeError


def run_command() -> None:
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
