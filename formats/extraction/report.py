"""The report of `bootstrap-extract`: one JSON object, with each round's queries and patterns."""

import orjson

from orepipe.miners.extraction.records import Extraction

VERSION = 1


def report_bytes(extraction: Extraction) -> bytes:
    report = {
        "version": VERSION,
        "types": extraction.types,
        "docs_read": extraction.docs_read,
        "docs_total": extraction.docs_total,
        "records": len(extraction.records),
        "rounds": extraction.rounds,
    }
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps(report, lambda named_tuple: named_tuple._asdict(), options)
