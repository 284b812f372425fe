"""A mail, reduced to what can refer to a source file."""

from collections.abc import Sequence
from typing import NamedTuple


class Mail(NamedTuple):
    """`attachments` are the names and texts of attached files, all of which count as code."""

    id: str
    subject: str = ""
    body: str = ""
    attachments: Sequence[str] = ()
