"""A thesaurus as it was read, whatever its format."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Thesaurus:
    """`labels` maps a word to its labels. The rest is what SKOS needs to write proposals back."""

    labels: dict[str, list[str]] = field(default_factory=dict)
    iris: dict[str, str] = field(default_factory=dict)  # of a label
    languages: dict[str, str] = field(default_factory=dict)  # of a word
    labels_are_broader: bool = False

    @classmethod
    def of(cls, entries: Iterable[tuple[str, Iterable[str]]]) -> "Thesaurus":
        """
        >>> Thesaurus.of([("bat", ["mammal"]), ("bat", ["club"])]).labels
        {'bat': ['mammal', 'club']}
        """
        labels: dict[str, list[str]] = {}
        for word, more in entries:
            labels.setdefault(word, []).extend(more)
        return cls(labels)
