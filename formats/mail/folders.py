"""Which files of a folder hold mail."""

import os
from collections.abc import Iterator

from orepipe.formats.discovery import Formats, extension, walk

_MAILDIR_PARTS = ("cur", "new")


class MailFormats(Formats):
    """A Maildir's files have no extension, and its sub-folders are hidden."""

    def find(self, path: str, named: str | None = None) -> Iterator[tuple[str, str]]:
        if path == "-" or not os.path.isdir(path):
            yield path, named or self.of(path)
            return
        hidden = (os.path.join(path, name) for name in sorted(os.listdir(path)) if name[0] == ".")
        folders = [path, *filter(_is_maildir, hidden)]
        files = [file for folder in folders for file in walk(folder)]
        mailboxes = [(file, format) for file in files if (format := self._in_folder(file))]
        if mailboxes or _is_maildir(path):
            yield from mailboxes
        else:
            yield from super().find(path, named)

    def _in_folder(self, file: str) -> str | None:
        folder, name = os.path.split(os.path.abspath(file))
        if os.path.basename(folder) == "tmp" and _is_maildir(os.path.dirname(folder)):
            return None
        if name == "mbox" or any(extension(name) in known for known in self.extensions.values()):
            return self.of(file)
        return "maildir" if os.path.basename(folder) in _MAILDIR_PARTS else None


MAIL_FORMATS = MailFormats(
    {"mbox": (".mbox", ".mbx", ".txt"), "maildir": (".eml",)}, other_files="mbox", piped="mbox"
)


def _is_maildir(folder: str) -> bool:
    return any(os.path.isdir(os.path.join(folder, part)) for part in _MAILDIR_PARTS)
