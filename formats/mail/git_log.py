"""The commits that `git log` prints, as mails."""

import codecs
import io
import re
from collections.abc import Iterator

from orepipe.formats.io.source import MAX_RECORD_BYTES, READ_SIZE, Source
from orepipe.miners.mail.message import Mail
from orepipe.miners.mail.names import TOP_FOLDER

# Git indents a message, and puts a mark before each line of a patch, so neither can match.
# A pattern that starts with a word is searched for faster than one that starts with ^.
COMMIT = re.compile(r"commit (?<![^\n]commit )([0-9a-f]{7,64})(?=\s|$)")
_AUTHOR = re.compile(r"^Author: *(.*)", re.MULTILINE)
_MESSAGE = re.compile(r"\n\n((?:    .*\n|\n(?=    ))*)")
_INDENT = re.compile(r"^    ", re.MULTILINE)
# Where a path starts, as --name-only, --name-status, --numstat and --stat list them.
_PATH_START = re.compile(r"(?:^ ?|\t| => )(?=\S)", re.MULTILINE)
# Of `src/{old => new}/io.c` and `src/{old.c => new.c}`, the new path counts.
_MOVED = re.compile(r"\{(?:(?<=/\{)|(?=[^{}\n]*\}/))[^{}\n]{0,400} => ([^{}\n]{0,400})\}")
_QUOTED = re.compile(r'"((?:[^"\\\n]|\\[abtnvfr"\\]|\\[0-3][0-7]{2}){1,4096}+)"')
_DIFF_OF_QUOTED = re.compile(r'diff --git .{1,2000}"$', re.MULTILINE)


def unquoted(text: str) -> str:
    r"""Git writes an unusual path as a C string of its bytes.

    >>> unquoted(r'"caf\303\251.py" | 2')
    'café.py | 2'
    """

    def path(quoted: re.Match[str]) -> str:
        escaped = codecs.decode(quoted[1].encode(), "unicode_escape")
        return escaped.encode("latin-1").decode(errors="replace")

    return _QUOTED.sub(path, text) if '"' in text else text


def with_plain_paths(mail: Mail) -> Mail:
    """The paths of its patches are unquoted, and written in full."""
    if not mail.attachments and "diff --git " not in mail.body:
        return mail

    def plain(text: str) -> str:
        return _MOVED.sub(r"\1", _DIFF_OF_QUOTED.sub(lambda line: unquoted(line[0]), text))

    return mail._replace(body=plain(mail.body), attachments=list(map(plain, mail.attachments)))


def commit_mails(source: Source) -> Iterator[tuple[int, Mail]]:
    """Each with its line. The files and the patch below a message are its attachment."""
    for line, id, text in commits(source):
        if "\0commit " in text:
            raise source.error("this log has NULs between its commits", "leave out git's -z", line)
        text += "\n\n"
        message = _MESSAGE.search(text)
        assert message
        subject, _, body = _INDENT.sub("", message[1]).partition("\n")
        listing, diff, patch = text[message.end() :].partition("diff --git ")
        listing = _MOVED.sub(r"\1", unquoted(listing))
        changes = _PATH_START.sub(lambda gap: gap[0] + TOP_FOLDER, listing) + diff + patch
        author = _AUTHOR.search(text, 0, message.start())
        # A commit answers the one before it, and so is never counted as a recurring post.
        yield (
            line,
            Mail(id, subject.strip(), body, [changes], author[1] if author else "", is_reply=True),
        )


def commits(source: Source) -> Iterator[tuple[int, str, str]]:
    """The line, the hash, and all that follows it. A patch is cut off at the limit for a record."""
    start, line, id, text = 0, 1, "", ""
    with source.open() as stream:
        buffered = io.BufferedReader(stream)  # type: ignore[type-var]
        # Git prints the files of a patch in whatever encodings they have.
        file = io.TextIOWrapper(buffered, source.encoding_of(buffered.peek(4)), "replace")
        while block := file.read(READ_SIZE) + file.readline(MAX_RECORD_BYTES):
            more, *rest = COMMIT.split(block)
            if not id and more.strip():
                line += more.removesuffix(more.lstrip()).count("\n")
                fix = "give the output of git log, without --oneline, --graph, --format or --color"
                raise source.error('expected a line "commit HASH"', fix, line)
            text += more * (len(text) < MAX_RECORD_BYTES)
            line += more.count("\n")
            for next_id, next_text in zip(rest[::2], rest[1::2], strict=True):
                if id:
                    yield start, id, text
                start, id, text = line, next_id, next_text
                line += text.count("\n")
    if id:
        yield start, id, text
