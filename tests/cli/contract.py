"""What the contract tests need to know of a subcommand.

Each `tests/cli/test_<subcommand>.py` defines one as `CONTRACT`.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Contract:
    # With `input`, these give at least one result. A function is given a scratch folder.
    options: Sequence[str | Path] | Callable[[Path], Sequence[str | Path]]
    input: bytes
    # The input's format. Only JSONL is tried with bad lines and other spellings.
    format: str = "jsonl"
    extension: str = ".jsonl"
    # Some jobs have no meaning without input, and some have a result even then.
    empty_status: int = 0
    empty_results: int = 0
