"""What the tagger knows of single words and whole names."""

from functools import cache, lru_cache
from importlib.resources import files
from unicodedata import combining, normalize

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


@lru_cache(maxsize=1 << 17)
def is_common(word: str) -> bool:
    """Whether the dictionary has it in small letters only.

    >>> is_common("prices"), is_common("smith"), is_common("xqzt")
    (True, False, False)
    """
    import simplemma

    return simplemma.is_known(word, "en") and simplemma.lemmatize(word.title(), "en").islower()
