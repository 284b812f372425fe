"""The names that the tagger knows, whatever their case or accents."""

from functools import cache
from importlib.resources import files
from unicodedata import combining

from orepipe.miners.core.normal_forms import normalize
from orepipe.miners.text.folding import fold


def key(name: str) -> str:
    """
    >>> key("São  Paulo")
    'sao paulo'
    """
    folded = fold(name)
    if folded.isascii():
        return folded
    return "".join(letter for letter in normalize("NFD", folded) if not combining(letter))


@cache
def listed(kind: str) -> frozenset[str]:
    """The keys of the "places", the "given_names" or the "organisations"."""
    text = files(__package__).joinpath(f"{kind}.txt").read_text(encoding="utf-8")
    lines = (line for line in text.splitlines() if not line.startswith("#"))
    return frozenset(key(name) for line in lines for name in line.split(",") if name)
