"""Ends a run promptly on Ctrl-C, SIGTERM or a closed pipe, even from inside a kernel.

Python runs a signal handler only between bytecodes. So a thread also hears of each signal, gives
the main thread a moment to unwind, and then ends the process itself.
"""

import os
import signal
import threading
import time
from typing import NoReturn

from orepipe.formats.atomic import discard_drafts

GRACE_SECONDS = 0.5


class Interrupted(BaseException):
    """Carries the status that a shell reports for a process ended by this signal."""

    def __init__(self, signal_number: int) -> None:
        self.number = signal_number
        self.status = 128 + signal_number


def exit_now(status: int) -> NoReturn:
    """Exit without waiting for threads that are still in a kernel."""
    discard_drafts()
    os._exit(status)


def watch_for_signals() -> None:
    """A subcommand that sets its own handler for a signal takes that signal over."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
            signal.signal(number, _interrupt)
    heard, tell = os.pipe()
    os.set_blocking(tell, False)
    signal.set_wakeup_fd(tell, warn_on_full_buffer=False)
    threading.Thread(target=_watch, args=(heard,), daemon=True).start()


def _interrupt(number: int, frame: object) -> None:
    raise Interrupted(number)


def _watch(heard: int) -> None:
    while True:
        number = os.read(heard, 1)[0]
        if signal.getsignal(number) is _interrupt:
            time.sleep(GRACE_SECONDS)
            exit_now(Interrupted(number).status)
