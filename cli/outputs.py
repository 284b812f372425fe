"""Where results go: the format that a file's name asks for, and the files that must be spared."""

import os
import re
import signal
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO, NamedTuple

import click

from orepipe.cli.interrupts import Interrupted
from orepipe.formats.io.atomic import atomic_file, descriptor_of
from orepipe.formats.io.discovery import Formats, extension, walk
from orepipe.formats.io.source import READ_SIZE, Source
from orepipe.miners.core.errors import OrepipeError

# The types of options that name a file which the run replaces, or one which it reads and updates.
OUTPUT_FILE = click.Path(dir_okay=False, readable=False, allow_dash=True)
KEPT_FILE = click.Path(dir_okay=False)

# Text in a file with one of these extensions is of no use, even if --to asks for it.
_BINARY = (
    "7z arrow avro bmp br db doc docx feather gif h5 jpeg jpg lz4 npy npz ods odt orc parquet pdf "
    "pickle pkl png pptx rar sqlite tar tgz tif tiff webp xls xlsx zip"
)
_TEXT = "arff cex csv cxt dot eps fimi gexf gml graphml html md ps sql svg tex toml tsv yaml zaki"
_FORMATS = {
    **{name: name for name in f"{_BINARY} {_TEXT}".split()},
    "dat": "fimi",
    "gv": "dot",
    "htm": "html",
    "tab": "tsv",
    "ttl": "turtle",
    "yml": "yaml",
    **dict.fromkeys(("owl", "rdf", "skos", "xml"), "skos"),
}


def output_format(path: str, to: str | None, writes: Sequence[str]) -> str:
    """
    >>> [output_format(path, None, ["jsonl", "svg"]) for path in ("-", "a.out", "a.SVG.gz")]
    ['jsonl', 'jsonl', 'svg']
    """
    suffix = extension(path)[1:]
    implied = _FORMATS.get(suffix)
    if implied is None or (to and suffix not in _BINARY.split()):
        return to or writes[0]
    if implied not in writes:
        raise click.UsageError(
            f"this command cannot write .{suffix} files; its formats (--to) are {', '.join(writes)}"
        )
    if to not in (None, implied):
        raise click.UsageError(f"--to {to} does not go with a .{suffix} file")
    return implied


@contextmanager
def open_output(path: str) -> Iterator[BinaryIO]:
    if sys.stdout is None and _descriptor(path) == 1:
        raise OrepipeError("stdout is closed", "name a file with -o")
    if path == "-":
        # Our own buffer: under PYTHONUNBUFFERED, sys.stdout may write only part of what it gets.
        yield open(1, "wb", 1 << 16, closefd=False)  # noqa: SIM115
        return
    try:
        with atomic_file(path) as file:
            yield file
    except BrokenPipeError:
        raise Interrupted(signal.SIGPIPE) from None


class _Named(NamedTuple):
    """A path on the command line. `option` is None for the main input."""

    option: str | None
    path: str
    type: click.ParamType[str]

    @property
    def is_written(self) -> bool:
        return self.type in (OUTPUT_FILE, KEPT_FILE)

    @property
    def is_stream(self) -> bool:
        return self.type is OUTPUT_FILE and _descriptor(self.path) is not None

    @property
    def file(self) -> str:
        if self.path != "-":
            return self.path
        return "/dev/stdout" if self.type is OUTPUT_FILE else "/dev/stdin"

    def __str__(self) -> str:
        if self.path == "-":
            return self.file.removeprefix("/dev/")
        return f"{self.option or 'the input'} {self.path}"


def checked_outputs(reads: Formats, results: bytes) -> list[str]:
    """The files that the command writes, none of which is another file that it uses.

    A file in an input folder may be replaced if its start matches `results`, as it then holds what
    an earlier run wrote.
    """
    ctx = click.get_current_context()
    named = list(_named_paths(ctx))
    outputs = [each for each in named if each.is_written]
    for output in outputs:
        if not os.path.basename(output.path):
            ctx.fail(f"{output.option} needs the name of a file, not {output.path!r}")
        if (identity := _identity(output.file)) is None:
            continue
        for other in named:
            if other is output or (output.is_stream and other.is_stream):
                continue
            if _identity(other.file) == identity:
                ctx.fail(f"{output} is the same file as {other}; write to another file")
        folders = [each for each in named if not each.is_written and os.path.isdir(each.path)]
        if output.type is not OUTPUT_FILE or not folders or _holds_results(output.file, results):
            continue
        for folder in folders:
            if folder.option is None:
                files = (file for file, _ in reads.find(folder.path, ctx.params["from_format"]))
            elif output.is_stream:  # such as nohup.out in a source tree
                continue
            else:
                files = (file for file in walk(folder.path))
            if identity in map(_identity, files):
                ctx.fail(
                    f"{output} is one of the input files in {folder.path}; "
                    "write to another file, or delete this one first"
                )
    return [output.file for output in outputs if _identity(output.file)]


def _named_paths(ctx: click.Context) -> Iterator[_Named]:
    for path in ctx.params["paths"] or ("-",):
        yield _Named(None, path, click.STRING)
    for option in ctx.command.params:
        given: Any = ctx.params.get(str(option.name))
        if isinstance(option.type, click.Path) and given is not None:
            for path in given if option.multiple else [given]:
                yield _Named(option.opts[0], path, option.type)


def _descriptor(path: str) -> int | None:
    return 1 if path == "-" else descriptor_of(path)


def _identity(path: str) -> tuple[int, int] | str | None:
    """Equal for all the names of one file. None for a pipe or a device, which can be shared."""
    try:
        status = os.stat(path)
    except OSError:
        return os.path.realpath(path)
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _holds_results(path: str, results: bytes) -> bool:
    """Also true where there is nothing to lose."""
    if not os.path.exists(path) or not os.path.getsize(path):
        return True
    try:
        with Source(path).open() as file:
            start = file.read(READ_SIZE)
    except OrepipeError:
        return False
    return not start or bool(results and re.match(results, start))
