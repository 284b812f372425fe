"""Reads a thesaurus in any of its formats."""

import os
from dataclasses import replace
from typing import Any

from orepipe.formats.io.discovery import JSONL_EXTENSIONS, Formats
from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.formats.json.kinds import wrong_kind
from orepipe.formats.thesauri.table import read_table
from orepipe.formats.thesauri.thesaurus import Thesaurus
from orepipe.formats.thesauri.wordnet import DATA_FILES, read_wordnet
from orepipe.miners.core.errors import DataError

THESAURUS_FORMATS = Formats(
    {
        "jsonl": JSONL_EXTENSIONS,
        "csv": (".csv", ".tsv", ".tab", ".txt", ".md"),
        "skos": (".rdf", ".xml", ".skos", ".owl"),
        "turtle": (".ttl", ".nt", ".n3"),
        "wordnet": tuple(os.path.splitext(name)[1] for name in DATA_FILES),
    }
)


def read_thesaurus(
    source: Source,
    format: str | None = None,
    *,
    wordnet_labels: str = "lexname",
    skos_labels: str | None = None,
    language: str | None = None,
) -> Thesaurus:
    """A folder is WordNet. `format` overrides that of the source."""
    source = replace(source, format=format or source.format)
    if source.format == "wordnet" or os.path.isdir(source.path):
        return read_wordnet(source, wordnet_labels)
    if source.format == "csv":
        return Thesaurus.of(read_table(source))
    if source.format == "jsonl":
        try:
            return Thesaurus.of(jsonl.read(source, _entry))
        except DataError as error:
            error.fix = error.fix.replace("--from", "--thesaurus-from")
            error.fix = error.fix.removesuffix(", or pass over it with --skip-bad")
            raise
    from orepipe.formats.thesauri.skos import read_skos

    return read_skos(source, skos_labels, language)


def _entry(record: Any, line: int) -> tuple[str, list[str]]:
    if not isinstance(record, dict) or "labels" not in record or "parents" in record:
        raise wrong_kind(record, "entry")
    if "id" not in record:
        raise DataError('the entry has no "id"', 'write it as {"id":"robin","labels":["bird"]}')
    labels = record["labels"]
    if not isinstance(labels, list):
        labels = [] if labels is None else [labels]
    texts = (jsonl.as_text(label, "a label") for label in labels)
    return jsonl.as_text(record["id"], "the id"), [text for text in texts if text]
