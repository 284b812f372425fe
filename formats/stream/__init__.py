"""What `streamcompress` saves between runs, and which rows of its logs it has counted."""

from orepipe.formats.io.discovery import JSONL_EXTENSIONS
from orepipe.formats.sets.reader import BINARY_TABLES, SET_FORMATS
from orepipe.miners.tables.reading import LAYOUTS

# Beside files of the format's own kind, a .log file is more likely something else. Other tables
# come last, so that a saved state meets no file that it passed over before.
LOG_FORMATS = SET_FORMATS._replace(
    are_logs=True,
    when_named={
        name: [SET_FORMATS.extensions[name], (".log",)]
        + [BINARY_TABLES, JSONL_EXTENSIONS] * (name in LAYOUTS)
        for name in ("jsonl", "fimi", "csv", "baskets", *LAYOUTS, "git-log", "access-log")
    },
)
