"""Ends a run promptly on Ctrl-C, SIGTERM or a closed pipe, even from inside a kernel.

Python runs a signal handler only between bytecodes. So a thread also hears of each signal, gives
the main thread a moment to unwind, and then ends the process itself.
"""

import os
import signal
import threading
import time
from typing import NoReturn

from orepipe.formats.io.atomic import discard_drafts

GRACE_SECONDS = 0.5

# Not an Event, since a handler that interrupts another would wait for its lock for ever.
_first_signal = iter([True])


class Interrupted(BaseException):
    def __init__(self, signal_number: int) -> None:
        self.number = signal_number


def exit_now(status: int) -> NoReturn:
    """Exit without waiting for threads that are still in a kernel."""
    discard_drafts()
    os._exit(status)


def die_by(number: int) -> NoReturn:
    """A shell stops its loop or script only if the signal itself has ended the command."""
    discard_drafts()
    if number != signal.SIGPIPE:
        import ctypes

        # Restores the default action, as signal.signal can in the main thread only.
        ctypes.CDLL(None).signal(number, None)
        signal.raise_signal(number)
    os._exit(128 + number)  # also reached by a container's first process, which no signal ends


def watch_for_signals() -> None:
    """A subcommand that sets its own handler for a signal takes that signal over."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:  # as under nohup, or in the background
            signal.signal(number, _interrupt)
    heard, tell = os.pipe()
    os.set_blocking(tell, False)
    signal.set_wakeup_fd(tell, warn_on_full_buffer=False)
    threading.Thread(target=_watch, args=(heard,), daemon=True).start()


def _interrupt(number: int, frame: object) -> None:
    # A second signal, such as `timeout` sends, must not break the unwinding.
    if next(_first_signal, False):
        raise Interrupted(number)


def _watch(heard: int) -> None:
    while True:
        number = os.read(heard, 1)[0]
        if signal.getsignal(number) is _interrupt:
            time.sleep(GRACE_SECONDS)
            die_by(number)
