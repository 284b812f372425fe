"""A mail, reduced to what can refer to a source file."""

from collections.abc import Sequence
from typing import NamedTuple


class Mail(NamedTuple):
    """`attachments` are the names and texts of attached files, all of which count as code.

    `sender` and `is_reply` serve to recognise a recurring automatic post.
    """

    id: str
    subject: str = ""
    body: str = ""
    attachments: Sequence[str] = ()
    sender: str = ""
    is_reply: bool = False
