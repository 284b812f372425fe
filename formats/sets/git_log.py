"""The output of `git log` with the names of files: each commit is the set of its files."""

import re
from collections.abc import Iterator

from orepipe.formats.io.source import Source
from orepipe.formats.mail.git_log import commits, unquoted
from orepipe.formats.sets.builder import SetBuilder

_FIX = "give the output of git log --name-only"
# Messages and notes are indented.
_LISTED = re.compile(r"\n(?!Notes(?: \(.*\))?:$)(\S.*)", re.MULTILINE)
_NUMSTAT = re.compile(r"(\d+\t\d+|-\t-)\t")
_COMMITS_AT_A_TIME = 5_000


def read_git_log(source: Source, is_new: bool, builder: SetBuilder) -> Iterator[None]:
    """A commit that lists no file, as a merge does, is no row."""
    count, has_files = 0, False
    for count, (line, id, text) in enumerate(commits(source), 1):
        # The headers end at the first blank line.
        listed = _LISTED.findall("\n" + text.partition("\n\n")[2])
        listing = "\n".join(listed)
        if "diff --" in listing and any(each.startswith("diff --") for each in listed):
            raise source.error("this log has patches", _FIX, line)
        if is_new and "\0" in listing:
            raise source.error("this log has NULs between its names", "leave out git's -z", line)
        if is_new and " => " in listing:
            listed = [_new_name(it) if " => " in it and _NUMSTAT.match(it) else it for it in listed]
        if "\t" in listing:
            listed = [each.rpartition("\t")[2] for each in listed]
        if listed:
            has_files = True
            builder.add_set(list(map(unquoted, listed)) if '"' in listing else listed, id)
        if not count % _COMMITS_AT_A_TIME:
            yield
    if count and not has_files:
        raise source.error("this log lists no files", _FIX)


def _new_name(line: str) -> str:
    r"""Of a file that --numstat shows as renamed.

    >>> _new_name("0\t0\ta/{b => }/c"), _new_name("0\t0\ta => b")
    ('a/c', 'b')
    """
    path = re.sub(r"\{[^{}]* => ([^{}]*)\}", r"\1", line.rpartition("\t")[2]).replace("//", "/")
    return path.rpartition(" => ")[2]
