"""Template clustering: sorts pages by template, and finds the landmarks of each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence, Set
from itertools import chain

from orepipe.miners.trees.packed import packed
from orepipe.miners.trees.tree import TEXT, Tree
from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.learn.example_page import ExamplePage
from orepipe.miners.wrappers.learn.examples import Example
from orepipe.miners.wrappers.model import Template

MAX_LANDMARKS = 40
# Beside those, so many that tell a list page from a detail page in the same frame.
MAX_TELLING = 10
_CLASS = re.compile(r"\.\D+")


def subjects_of(examples: Sequence[Example], others: Sequence[Tree]) -> list[int]:
    """A number for each. Examples differ in it if both their layout and most of their fields do.

    Layouts are those of wrapper-suggest, whose names mean nothing outside their own layout.
    """
    names = [{*each.fields, *chain(*each.records or ())} for each in examples]
    if all(each == names[0] for each in names):
        return [0] * len(examples)
    from orepipe.miners.wrappers.suggest.signature import signature_of
    from orepipe.miners.wrappers.suggest.templates import Templates

    sorter: Templates[None] = Templates()
    for page in (*(each.page for each in examples), *others):
        sorter.add(None, signature_of(packed(page) if isinstance(page, Tree) else page))
    layouts = sorter.numbers()[: len(examples)]
    named: dict[int, set[str]] = defaultdict(set)
    for layout, own in zip(layouts, names, strict=True):
        named[layout] |= own
    subjects: dict[int, int] = {}
    for layout, own in named.items():
        alike = (subjects[e] for e in subjects if 2 * len(own & named[e]) >= len(own | named[e]))
        subjects[layout] = next(alike, layout)
    return [subjects[each] for each in layouts]


def cluster_by_template(
    examples: Sequence[ExamplePage],
    others: Sequence[ExamplePage],
    rivals: Sequence[ExamplePage] = (),
) -> list[list[ExamplePage]]:
    """Each is the `cluster` of its pages. Other pages that are like no example are left out.

    So are those more like one of `rivals`, the examples of another kind: list or detail, or
    of another subject.
    """
    if rivals:
        others = [page for page in others if _likeness(page, examples) >= _likeness(page, rivals)]
    clusters: list[tuple[_Signature, list[ExamplePage]]] = []
    for page in (*examples, *others):
        own = _Signature(page)
        similarity, cluster = max(
            ((own.to(first), cluster) for first, cluster in clusters),
            key=lambda each: each[0],
            default=(0.0, []),
        )
        if similarity >= 1:
            page.cluster = cluster
            cluster.append(page)
        elif page in examples:
            clusters.append((own, page.cluster))
    return [cluster for _, cluster in clusters]


def template_of(cluster: Sequence[ExamplePage], rivals: Sequence[ExamplePage] = ()) -> Template:
    """Its landmarks, as yet without rules."""
    spelling = cluster[0].spellings.__getitem__
    texts, names = (sorted(map(spelling, words)) for words in _landmarks(cluster, rivals))
    return Template(texts, names)


def classes_of(pages: Iterable[ExamplePage]) -> list[list[str]]:
    """Each different set of them. A class with a digit, such as `.post-7`, is data."""
    spelt = (map(page.spellings.__getitem__, page.index.attributes) for page in pages)
    sets = {frozenset(filter(_CLASS.fullmatch, each)) for each in spelt}
    return sorted(map(sorted, sets))


class _Signature:
    def __init__(self, page: ExamplePage) -> None:
        self._page = page
        self._words = {word for words in _landmarks([page]) for word in words}
        self._paths = {
            path for path, label in zip(page.paths, page.tree.labels, strict=True) if label != TEXT
        }

    def to(self, other: "_Signature") -> float:
        """1 or more for pages of one template."""
        landmarks = max(_share(self._words, other._page), _share(other._words, self._page))
        paths = _jaccard(self._paths, other._paths)
        return max(landmarks / tuned.SAME_LANDMARKS, paths / tuned.SAME_PATHS)


def _likeness(page: ExamplePage, examples: Sequence[ExamplePage]) -> float:
    paths = set(page.paths)
    return max(
        _jaccard(paths, set(each.paths)) + _jaccard(page.words.keys(), each.words.keys())
        for each in examples
    )


def _jaccard(one: Set[int], other: Set[int]) -> float:
    return len(one & other) / max(1, len(one | other))


def _share(words: set[int], page: ExamplePage) -> float:
    return len(words & page.words.keys()) / len(words) if words else 0.0


def _landmarks(
    cluster: Sequence[ExamplePage], rivals: Sequence[ExamplePage] = ()
) -> tuple[list[int], list[int]]:
    first = cluster[0]
    texts = {word: first.spellings[word] for word in first.index.phrases}
    phrases = [
        word
        for word, text in texts.items()
        if any(map(str.isalpha, text)) and not first.is_in_a_value(text)
    ]
    names = [w for w in first.index.attributes if first.spellings[w].startswith((".", "#"))]
    return _common(phrases, cluster, rivals), _common(names, cluster, rivals)


def _common(
    words: Sequence[int], cluster: Sequence[ExamplePage], rivals: Sequence[ExamplePage]
) -> list[int]:
    shared = [
        word
        for word in dict.fromkeys(words)
        if all(word in page.words for page in cluster if page.is_example)
        and sum(word in page.words for page in cluster) >= tuned.LANDMARK_SHARE * len(cluster)
    ]
    if len(shared) <= MAX_LANDMARKS:
        return shared
    if len(cluster) > 1:
        spread = [shared[at * len(shared) // MAX_LANDMARKS] for at in range(MAX_LANDMARKS)]
        telling = [w for w in shared if rivals and not any(w in page.words for page in rivals)]
        return list(dict.fromkeys(spread + telling[:MAX_TELLING]))
    # One page cannot tell template from data, but its header and footer are mostly template.
    return shared[: MAX_LANDMARKS // 2] + shared[-MAX_LANDMARKS // 2 :]
