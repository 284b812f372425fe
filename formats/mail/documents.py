"""Document records, such as a project's issues or its chat, as mails."""

from collections.abc import Iterator
from typing import Any

from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.formats.json.kinds import wrong_kind
from orepipe.miners.core.errors import DataError
from orepipe.miners.mail.message import Mail

# Our own key comes first, and then those of GitHub, GitLab, Jira and chat exports.
_TEXTS = ("text", "body", "description")
_IDS = ("id", "number")
_SUBJECTS = ("title", "subject", "summary")
_SENDERS = ("sender", "from", "author", "user")
_NAMES = ("login", "username", "name")


def document_mails(
    source: Source, id_key: str | None = None, text_key: str | None = None
) -> Iterator[tuple[int, Mail]]:
    """Each with its line. The id is empty if the record has none."""
    texts = (text_key,) if text_key else _TEXTS

    def parse(record: Any, line: int) -> tuple[int, Mail]:
        if not isinstance(record, dict):
            raise wrong_kind(record, "document")
        for key, option in ((id_key, "--id-key"), (text_key, "--text-key")):
            if key and key not in record:
                raise jsonl.no_key(record, key, option)
        if not record.keys() & texts:
            raise wrong_kind(record, "document")
        id = _first(record, (id_key,) if id_key else _IDS)
        comments = record["comments"] if isinstance(record.get("comments"), list) else []
        parts = [_text(each, (*texts, *_TEXTS)) for each in comments]
        sender = _first(record, _SENDERS)
        return line, Mail(
            "" if id is None else jsonl.as_text(id, "the id"),
            _text(record, _SUBJECTS),
            "\n".join([_text(record, texts), *parts]),
            sender=str((_first(sender, _NAMES) if isinstance(sender, dict) else sender) or ""),
        )

    return jsonl.read(source, parse)


def _first(record: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((record[key] for key in keys if record.get(key) is not None), None)


def _text(value: Any, keys: tuple[str, ...]) -> str:
    """An issue with no description has null."""
    text = _first(value, keys) if isinstance(value, dict) else value
    if not isinstance(text, str | None):
        raise DataError(f"a text is {jsonl.brief(text)}", "it must be a string")
    return text or ""
