"""What the contract tests need to know of a subcommand.

Each `tests/cli/test_<subcommand>.py` defines one as `CONTRACT`.
"""

import subprocess
from collections.abc import Callable, Sequence
from contextlib import chdir
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import click
import pytest

from orepipe.cli.group import orepipe as group
from tests.support import ENVIRONMENT, OREPIPE, ROOT, orepipe


@dataclass(frozen=True)
class Contract:
    # With `input`, these give at least one result. A function is given a scratch folder.
    options: Sequence[str | Path] | Callable[[Path], Sequence[str | Path]]
    input: bytes
    # The input's format. Only JSONL is tried with bad lines and other spellings.
    format: str = "jsonl"
    extension: str = ".jsonl"
    # Some jobs have no meaning without input, and some have a result even then.
    empty_status: int = 0
    empty_results: int = 0
    # False where the result is one JSON document, laid out for people.
    writes_lines: bool = True


COMMANDS = group.list_commands(None)


def usage_error(*arguments):
    """The message for a wrong command line. It comes before any work, so it needs no process."""
    with chdir(ROOT), pytest.raises(click.UsageError) as refusal:
        group.main(list(map(str, arguments)), standalone_mode=False)
    return refusal.value.format_message()


class Subject:
    def __init__(self, name, folder):
        self.name = name
        self.command = group.get_command(None, name)
        self.folder = folder
        self.contract = import_module(f"tests.cli.test_{name.replace('-', '_')}").CONTRACT
        options = self.contract.options
        self.arguments = [name, *map(str, options(folder) if callable(options) else options)]
        if self.contract.format != "jsonl":
            self.arguments += ["--from", self.contract.format]
        self.input = self.contract.input
        self.expected = self.run(stdin=self.input).stdout
        assert self.expected

    def run(self, *arguments, **options):
        return orepipe(*self.arguments, *arguments, **options)

    def without(self, option):
        """The arguments, less an option and its value."""
        at = [*self.arguments, option].index(option)
        return self.arguments[:at] + self.arguments[at + 2 :]

    def refusal(self, *arguments, instead_of=None):
        return usage_error(*self.without(instead_of), *arguments)

    def start(self, *arguments, **options):
        command = [OREPIPE, *self.arguments, *arguments]
        return subprocess.Popen(command, env=ENVIRONMENT, cwd=ROOT, **options)

    def file(self, content, suffix=""):
        path = self.folder / f"input{self.contract.extension}{suffix}"
        path.write_bytes(content)
        return path
