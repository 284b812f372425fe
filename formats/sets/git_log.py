"""The output of `git log` with the names of files: each commit is the set of its files."""

import re
from collections.abc import Iterator

from orepipe.formats.io.source import Source
from orepipe.formats.mail.git_log import commits, unquoted
from orepipe.formats.sets.builder import SetBuilder

_FIX = "give the output of git log --name-only"
_NOTES = re.compile(r"Notes( \(.*\))?:")
_NUMSTAT = re.compile(r"(\d+\t\d+|-\t-)\t")


def read_git_log(source: Source, is_new: bool, builder: SetBuilder) -> Iterator[None]:
    """A commit that lists no file, as a merge does, is no row."""
    has_commits = has_files = False
    for line, id, lines in commits(source):
        # The headers end at the first blank line, and messages and notes are indented.
        below = "".join(lines).partition("\n\n")[2].split("\n")
        listed = [each for each in below if each[:1].strip() and not _NOTES.fullmatch(each)]
        if any(each.startswith("diff --") for each in listed):
            raise source.error("this log has patches", _FIX, line)
        if is_new and any("\0" in each for each in listed):
            raise source.error("this log has NULs between its names", "leave out git's -z", line)
        if is_new:
            listed = [_new_name(it) if " => " in it and _NUMSTAT.match(it) else it for it in listed]
        has_commits, has_files = True, has_files or bool(listed)
        if listed:
            builder.add_set([unquoted(each.rpartition("\t")[2]) for each in listed], id)
            yield
    if has_commits and not has_files:
        raise source.error("this log lists no files", _FIX)


def _new_name(line: str) -> str:
    r"""Of a file that --numstat shows as renamed.

    >>> _new_name("0\t0\ta/{b => }/c"), _new_name("0\t0\ta => b")
    ('a/c', 'b')
    """
    path = re.sub(r"\{[^{}]* => ([^{}]*)\}", r"\1", line.rpartition("\t")[2]).replace("//", "/")
    return path.rpartition(" => ")[2]
