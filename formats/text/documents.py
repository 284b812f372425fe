"""Documents from JSONL, from text files, and from files with one on each line or in each row."""

from collections.abc import Iterator
from typing import Any

from orepipe.formats.io.discovery import JSONL_EXTENSIONS, Formats, extension
from orepipe.formats.io.source import MIB, Source
from orepipe.formats.json import jsonl
from orepipe.formats.json.kinds import wrong_kind
from orepipe.miners.core.errors import DataError
from orepipe.miners.text.document import Document, Entity, entity_at, sentences_at, unmarked

DOCUMENT_FORMATS = Formats(
    {
        "jsonl": JSONL_EXTENSIONS,
        "text": (".txt", ".text", ".md"),
        "lines": (".txt", ".text"),
        "csv": (".csv", ".tsv"),
    },
    # A table among documents is more likely their seeds or their thesaurus.
    in_folders=("jsonl", "text"),
    is_plain_text=True,
)

# A longer text file is cut into documents, so that it takes little memory and all the cores.
PART_BYTES = MIB


def read_documents(
    source: Source, id_key: str = "id", text_key: str = "text"
) -> Iterator[Document]:
    return map(unmarked, _read(source, id_key, text_key))


def _read(source: Source, id_key: str, text_key: str) -> Iterator[Document]:
    if source.format == "csv":
        return _rows(source, id_key, text_key)
    if source.format == "jsonl":
        if extension(source.path) in (".html", ".htm", ".xhtml"):
            raise source.error("this is a web page", "get its text with dom2trees --to docs")
        return jsonl.read(source, lambda value, line: _parse(value, line, id_key, text_key))
    if source.format == "lines":
        return (
            Document(f"{source.name}:{number}", line.decode())
            for number, line in source.lines()
            if line.strip()
        )
    return _parts(source)


def _rows(source: Source, id_key: str, text_key: str) -> Iterator[Document]:
    """A document for each row that has a text. The keys are headings, in any letter case."""
    from orepipe.formats.csv.csv_input import below_title, read_rows

    rows = below_title(read_rows(source))
    line, header = next(rows, (0, []))
    columns = {heading.casefold(): at for at, heading in reversed(list(enumerate(header)))}
    id_at, text_at = (columns.get(key.casefold()) for key in (id_key, text_key))
    if header and (text_at is None or (id_at is None and id_key != "id")):
        key, option = (text_key, "--text-key") if text_at is None else (id_key, "--id-key")
        cause = f"no column {jsonl.brief(key)} among {', '.join(map(jsonl.brief, header))}"
        raise source.error(cause, f"name one with {option}", line)
    for line, row in rows:
        cells: dict[int | None, str] = dict(enumerate(row))
        if any(row[len(header) :]):
            source.reject("the row is longer than the header", "put its text in quotes", line)
        elif text := cells.get(text_at):
            yield Document(cells.get(id_at) or f"{source.name}:{line}", text)


def _parts(source: Source) -> Iterator[Document]:
    line = 1
    for part in _cut(source):
        yield Document(source.name if line == 1 else f"{source.name}:{line}", part.decode())
        line += part.count(b"\n")


def _cut(source: Source) -> Iterator[bytearray]:
    """Parts that end with a paragraph, or failing that with a sentence or a line."""
    waiting = bytearray()
    for chunk in source.chunks():
        waiting += chunk.data
        while len(waiting) > PART_BYTES:
            for ending in (b"\n\n", b".\n", "。\n".encode(), b"\n"):
                if (at := waiting.rfind(ending, PART_BYTES // 2, PART_BYTES)) >= 0:
                    break
            else:
                at = waiting.index(ending, PART_BYTES)
            yield waiting[: at + len(ending)]
            del waiting[: at + len(ending)]
    if waiting:
        yield waiting


def _parse(value: Any, line: int, id_key: str, text_key: str) -> Document:
    if not isinstance(value, dict) or text_key not in value:
        if text_key != "text" and isinstance(value, dict):
            raise jsonl.no_key(value, text_key, "--text-key")
        raise wrong_kind(value, "document")
    text = value[text_key]
    if not isinstance(text, str):
        raise DataError(f'"{text_key}" is {jsonl.brief(text)}', "it must be a string")
    entities, sentences = _list(value, "entities"), _list(value, "sentences")
    return Document(
        jsonl.id_of(value, id_key, line),
        text,
        None if entities is None else sorted({_entity(each, text) for each in entities}),
        sentences_at(sentences, text, jsonl.brief) if sentences else None,
    )


def _list(record: dict[str, Any], key: str) -> list[Any] | None:
    value = record.get(key)
    if value is not None and not isinstance(value, list):
        raise DataError(f'"{key}" is {jsonl.brief(value)}', "it must be an array")
    return value


def _entity(value: Any, text: str) -> Entity:
    match value:
        case {"start": start, "end": end, "type": str(name)} if name.strip():
            return entity_at(start, end, name, text, lambda: jsonl.brief(value))
    raise DataError(
        f"an entity is {jsonl.brief(value)}", 'write it as {"start":0,"end":5,"type":"ORG"}'
    )
