"""What an English name says of itself: "Lake Biwa" is a place wherever it stands."""

import re
from functools import lru_cache

from orepipe.miners.text.rules import cues
from orepipe.miners.text.rules.lexicon import key, listed

_HEADS = {
    **dict.fromkeys(cues.OTHER_HEADS, "MISC"),
    **dict.fromkeys(cues.PLACE_HEADS, "LOC"),
    **dict.fromkeys(cues.ORGANISATION_HEADS, "ORG"),
}
_INITIALS = re.compile(r"(?:\w\.){1,3}")


@lru_cache(maxsize=1 << 16)
def own_type(spelling: str) -> str | None:
    """
    >>> [own_type(name) for name in ("Bank of Kobe", "Lake Biwa", "J. Ito", "Zenith")]
    ['ORG', 'LOC', 'PER', None]
    """
    name = key(spelling)
    words = name.split()
    if name in listed("places") or "-upon-" in name:
        return "LOC"
    if name in listed("organisations"):
        return "ORG"
    if all(word.removesuffix("s") in cues.ADJECTIVES or word in cues.ADJECTIVES for word in words):
        return "MISC"
    if len(words) == 1:
        return "ORG" if name in cues.SOLE_BODIES else None
    if words[-1].rstrip(".") in cues.LEGAL_FORMS:
        return "ORG"
    head = next((words[at - 1] for at in range(1, len(words)) if words[at] in ("of", "for")), None)
    is_given = words[0].partition("-")[0] in listed("given_names")
    if is_given and len(words) == 2 and words[1] in cues.ALSO_SURNAMES:
        return "PER"
    if type := _HEADS.get(head or words[-1].rstrip(".")):
        return type
    if words[0].rstrip(".") in cues.PLACE_PREFIXES:
        return "LOC"
    if words[0] in cues.DIRECTIONS and (inner := own_type(" ".join(words[1:]))):
        return inner
    has_initial = any(
        _INITIALS.fullmatch(word) and word not in listed("places") for word in words[:-1]
    )
    return "PER" if is_given or has_initial or is_person_suffix(words[-1]) else None


def is_person_suffix(word: str) -> bool:
    return word.rstrip(".") in cues.PERSON_SUFFIXES
