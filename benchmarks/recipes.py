"""Recipe sites as a sample of today's web. A wrapper from one page reads the site's others."""

import json
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

LISTS = ("ingredients", "steps")
_SCRIPT = re.compile(rb"<script\b.*?</script\s*>", re.IGNORECASE | re.DOTALL)


@dataclass
class RecipeSite:
    name: str
    truth: dict  # by path, with the example first
    is_held_out: bool  # then it has no part in fitting, and nobody studies its errors


def recipe_sites(folder: Path) -> list[RecipeSite]:
    sites = []
    for number, file in enumerate(sorted(folder.glob("*/truth.jsonl"))):
        lines = sorted(map(json.loads, file.read_text().splitlines()), key=lambda each: each["id"])
        truth = {file.parent / line["id"]: line["fields"] for line in lines}
        sites.append(RecipeSite(file.parent.name, truth, number % 3 == 2))
    return sites


def without_scripts(markup: bytes) -> bytes:
    return _SCRIPT.sub(b"", markup)


def retyped(fields: dict) -> dict:
    """As a careless typist would give them: in lower case, and words without their punctuation."""

    def typed(value):
        return value if "://" in value else re.sub(r"[^\w\s]", "", value.lower())

    return {name: list(map(typed, values)) for name, values in fields.items()}


def letters(values) -> list[str]:
    return ["".join(filter(str.isalnum, value.lower())) for value in values]


def f1(found, wanted) -> float:
    shared = Counter(letters(found)) & Counter(letters(wanted))
    return 2 * shared.total() / (len(found) + len(wanted)) if found or wanted else 1.0


@dataclass
class Outcome:
    """One field of one page."""

    field: str
    wanted: list
    found: list
    score: float

    @property
    def is_right(self) -> bool:
        return letters(self.found) == letters(self.wanted)


def summary(outcomes) -> tuple[str, str]:
    """F1, and the share of the lists that are wholly right."""
    mean = fmean(f1(each.found, each.wanted) for each in outcomes)
    return f"{mean:.3f}", f"{fmean(each.is_right for each in outcomes if each.field in LISTS):.0%}"
