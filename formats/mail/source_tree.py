"""A folder of source files, as their paths and their texts."""

import codecs
import os
import subprocess
from collections.abc import Collection, Iterator
from itertools import accumulate

from orepipe.formats.io.discovery import walk
from orepipe.formats.io.source import MAX_RECORD_BYTES, Source
from orepipe.miners.core.errors import DataError
from orepipe.miners.mail.history import Change, History
from orepipe.miners.mail.names import Checkout

_VERSION_CONTROL = frozenset(("CVS", "RCS"))
# This bounds the time that a long history takes.
LATEST_COMMITS = 10_000


def read_source_tree(
    folder: str, without: Collection[str] = ()
) -> tuple[list[str], Iterator[bytes]]:
    """A file is known by its path below the folder. A binary or huge one has only its name."""
    base = os.path.realpath(folder)
    left_out = {os.path.relpath(os.path.realpath(path), base) for path in without}
    prefix = len(os.path.join(folder, ""))
    ignored = _ignored_by_git(folder)
    files = {
        file: parts
        for file in walk(folder)
        if os.path.isfile(file)
        and file[prefix:] not in left_out
        and _VERSION_CONTROL.isdisjoint(parts := file[prefix:].split(os.sep))
        and ignored.isdisjoint(accumulate(parts, "{}/{}".format))
    }
    if not files:
        raise DataError("the folder has no files", "give --source a source tree", file=folder)
    paths = [Source("./" + "/".join(parts)).name[2:] for parts in files.values()]
    return paths, map(_text, files)


def _ignored_by_git(folder: str) -> set[str]:
    """Files and folders, such as `build`, whose copies of a file would make its name ambiguous."""
    listed = _git(folder, "ls-files -z --others --ignored --exclude-standard --directory")
    return {path.rstrip("/") for path in os.fsdecode(listed).split("\0")}


def checkout_of(folder: str) -> Checkout | None:
    """None where git tracks no file."""
    if not (prefix := _git(folder, "rev-parse --show-prefix")):
        return None
    prefix = prefix.removesuffix(b"\n")
    tracked = set(_git(folder, "ls-files -z --full-name :/").split(b"\0")[:-1])
    others = {path for path in tracked if not path.startswith(prefix)}
    if others == tracked:
        return None
    committed = _git(folder, "ls-tree -r -z --full-tree --name-only HEAD").split(b"\0")[:-1]
    return Checkout(prefix.split(b"/")[:-1], others, History(committed, _commits(folder)))


def _commits(folder: str) -> Iterator[list[Change]]:
    """Along first parents, so that the files which seem to have existed together really did."""
    log = _git(
        folder,
        f"log -{LATEST_COMMITS} --first-parent --diff-merges=first-parent --root"
        " --no-show-signature --format=tformat:/ -z --name-status --no-relative"
        " -M --no-rename-empty HEAD --",
    )
    for commit in (b"\0" + log).split(b"\0/")[1:]:  # no path starts with a slash
        fields, changes = filter(None, commit.removeprefix(b"\0\n").split(b"\0")), []
        for status in fields:
            path = next(fields, b"")
            if status.startswith(b"R"):
                changes.append((path, next(fields, b"")))
            elif status in (b"A", b"D"):
                changes.append((b"", path) if status == b"A" else (path, b""))
        yield changes


def _git(folder: str, arguments: str) -> bytes:
    # A repository's own settings could name a program for git to run as its file monitor.
    command = f"git -c core.fsmonitor= {arguments}"
    offline = os.environ | {"GIT_ALLOW_PROTOCOL": ""}  # a partial clone would fetch what it lacks
    try:
        return subprocess.run(command.split(), cwd=folder, env=offline, capture_output=True).stdout
    except OSError:  # git is not installed
        return b""


def _text(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        content = file.readall() if os.fstat(file.fileno()).st_size <= MAX_RECORD_BYTES else b""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = content.decode("utf-16", "replace").encode()
    return b"" if b"\0" in content else content
