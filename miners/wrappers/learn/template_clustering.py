"""Template clustering: sorts pages by template, and finds the landmarks of each."""

from collections.abc import Sequence, Set

from orepipe.miners.trees.tree import TEXT
from orepipe.miners.wrappers import tuned
from orepipe.miners.wrappers.learn.example_page import ExamplePage
from orepipe.miners.wrappers.model import Template

MAX_LANDMARKS = 40
# Beside those, so many that tell a list page from a detail page in the same frame.
MAX_TELLING = 10


def cluster_by_template(
    examples: Sequence[ExamplePage],
    others: Sequence[ExamplePage],
    rivals: Sequence[ExamplePage] = (),
) -> list[list[ExamplePage]]:
    """Each is the `cluster` of its pages. Other pages that are like no example are left out.

    So are those more like one of `rivals`, the examples of the other kind (list or detail).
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
