"""The output of `git log --name-only` or `--name-status`: each commit is the set of its files."""

import re
from collections.abc import Iterator

from orepipe.formats.io.source import Source
from orepipe.formats.mail.git_log import commits, unquoted
from orepipe.formats.sets.builder import SetBuilder

_FIX = "give the output of git log --name-only"
_NOTES = re.compile(r"Notes( \(.*\))?:")


def read_git_log(source: Source, builder: SetBuilder) -> Iterator[None]:
    """A commit that lists no file, as a merge does, is no row."""
    has_commits = has_files = False
    for line, id, lines in commits(source):
        # The headers end at the first blank line, and messages and notes are indented.
        below = "".join(lines).partition("\n\n")[2].split("\n")
        listed = [each for each in below if each[:1].strip() and not _NOTES.fullmatch(each)]
        if any(each.startswith("diff --") for each in listed):
            raise source.error("this log has patches", _FIX, line)
        has_commits, has_files = True, has_files or bool(listed)
        if listed:
            builder.add_set([unquoted(each.rpartition("\t")[2]) for each in listed], id)
            yield
    if has_commits and not has_files:
        raise source.error("this log lists no files", _FIX)
