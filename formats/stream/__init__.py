"""What `streamcompress` saves between runs, and which rows of its logs it has counted."""

from orepipe.formats.sets.reader import SET_FORMATS

LOG_FORMATS = SET_FORMATS._replace(
    are_logs=True,
    in_log_files=("jsonl", "fimi", "csv", "baskets", "long", "cross", "table", "git-log"),
)
