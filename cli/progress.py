"""Everything on stderr: messages always, live counts and a summary only on a terminal."""

import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from orepipe.formats.output.terminal import printable

# A shorter run shows no live counts, and never pays for importing rich.
LIVE_AFTER_SECONDS = 0.4
REFRESH_SECONDS = 0.1
BAR_WIDTH = 16

_screen = threading.RLock()
# A worker forked in the middle of a redraw would inherit locks that nobody releases.
os.register_at_fork(
    before=_screen.acquire, after_in_parent=_screen.release, after_in_child=_screen.release
)


def say(message: str) -> None:
    with suppress(OSError):  # the results are still wanted when nobody reads the messages
        sys.stderr.buffer.write(printable(message).encode() + b"\n")
        sys.stderr.buffer.flush()


class Progress:
    def __init__(self, command: str, quiet: bool) -> None:
        self.counts: Counter[str] = Counter()
        self.totals: dict[str, int] = {}  # a count with a known end gets a bar
        self._command = command
        self.is_shown = not quiet and sys.stderr.isatty()
        self._started = time.monotonic()
        self._ended = threading.Event()
        self._live: Any = None
        if self.is_shown and os.environ.get("TERM") != "dumb":
            threading.Thread(target=self._animate, daemon=True).start()

    def say(self, message: str) -> None:
        with self.paused():
            say(f"orepipe {self._command}: {message}")

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Clear the live line, and keep it away while the terminal is used for something else."""
        with _screen:
            if self._live is not None:
                self._live.stop()
            yield

    def stop(self) -> None:
        with self.paused():
            self._ended.set()

    def summarise(self) -> None:
        if self.is_shown:
            self.say(self._status())

    def _status(self) -> str:
        counts = ", ".join(f"{count:,} {noun}" for noun, count in list(self.counts.items()))
        return f"{counts or 'ran'} in {time.monotonic() - self._started:.1f} s"

    def _bars(self) -> str:
        shares = (min(1, self.counts[noun] / total) for noun, total in list(self.totals.items()))
        return "".join(f"{'━' * int(BAR_WIDTH * share):·<{BAR_WIDTH}} " for share in shares)

    def _animate(self) -> None:
        if self._ended.wait(LIVE_AFTER_SECONDS):
            return
        with _screen:
            from rich.console import Console
            from rich.live import Live
            from rich.spinner import Spinner
            from rich.text import Text

            console = Console(stderr=True)
            spinner = Spinner("dots", style="green")
            self._live = Live(
                spinner,
                console=console,
                auto_refresh=False,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
        while not self._ended.wait(REFRESH_SECONDS):
            with _screen:
                if not self._ended.is_set():
                    spinner.update(text=Text(f"{self._command}: {self._bars()}{self._status()}"))
                    self._live.start()
                    console.show_cursor()  # a killed run must not leave it hidden
                    self._live.refresh()
