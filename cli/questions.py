"""`bootstrap-extract --ask`: questions at the terminal, whatever stdin and stdout are."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import BinaryIO

from orepipe.cli.run import Run
from orepipe.formats.extraction.feedback import append_feedback
from orepipe.formats.output.terminal import printable
from orepipe.miners.extraction.records import Record

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "s": None, "skip": None, "": None}


class Questions:
    def __init__(self, run: Run, terminal: BinaryIO, feedback: str) -> None:
        self._run = run
        self._terminal = terminal
        self._feedback = feedback
        self._ended = False

    def __call__(self, record: Record) -> bool | None:
        """The answer is on disk before this returns."""
        if self._ended:
            return None
        with self._run.progress.paused():
            left, right = record.record
            documents = f"{len(record.docs):,} document{'s' * (len(record.docs) > 1)}"
            self._show(
                f"\n{left} | {right}  ({documents})\n  {' '.join(record.evidence.split())}\n"
            )
            ok = self._answer()
            if ok is not None:
                append_feedback(self._feedback, {record.record: ok})
                self._run.count("answers")
        return ok

    def _answer(self) -> bool | None:
        while True:
            self._show("Keep it? [y]es, [n]o, [s]kip, [q]uit asking: ")
            line = self._terminal.readline()
            word = line.decode(errors="replace").strip().lower()
            if not line or word in ("q", "quit"):
                self._ended = True
                return None
            if word in _ANSWERS:
                return _ANSWERS[word]

    def _show(self, text: str) -> None:
        self._terminal.write(printable(text).encode())


@contextmanager
def questions(run: Run, feedback: str) -> Iterator[Questions | None]:
    """None where nobody could answer: under cron, or in the background."""
    with ExitStack() as stack:
        try:
            terminal = stack.enter_context(open("/dev/tty", "r+b", 0))
            attended = os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
        except OSError:
            attended = False
        if attended:
            append_feedback(feedback, {})  # a file that cannot be written fails before any answer
        yield Questions(run, terminal, feedback) if attended else None
