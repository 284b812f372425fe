"""Frequent subtrees by listing every subset of every tree. A pattern is `(labels, parents)`."""

from collections import Counter
from functools import cache
from itertools import combinations

from orepipe.miners.trees import Tree


def random_tree(rng, size, alphabet, marks=()):
    parents, path = [-1], [0]
    for node in range(1, size):
        del path[rng.randint(max(1, len(path) - 2), len(path)) :]
        parents.append(path[-1])
        path.append(node)
    labels = rng.choices(alphabet, k=size)
    return Tree(labels, parents, marks={name: rng.randrange(size) for name in marks})


def mutated(rng, tree, alphabet):
    """Similar trees share large patterns, and make the pruning rules fire."""
    labels = [rng.choice(alphabet) if rng.random() < 0.15 else label for label in tree.labels]
    kept = [
        node
        for node in range(len(tree))
        if not node or node in tree.marks.values() or rng.random() < 0.85
    ]
    labels, parents = shape_of(labels, tree.parents, kept, induced=False)
    marks = {name: kept.index(node) for name, node in tree.marks.items()}
    return Tree(list(labels), list(parents), marks=marks)


def random_forest(rng, marks=(), largest=8):
    alphabet = "abcdefgh"[: rng.choice([1, 2, 2, 3, 8])]
    count = rng.randint(1, 6)
    if rng.random() < 0.4:
        return [random_tree(rng, rng.randint(1, largest), alphabet, marks) for _ in range(count)]
    model = random_tree(rng, rng.randint(3, largest), alphabet, marks)
    return [mutated(rng, model, alphabet) for _ in range(count)]


def shape_of(labels, parents, nodes, induced):
    """The tree that these nodes form, or None if they form none."""
    shape = [-1]
    for node in nodes[1:]:
        parent = parents[node]
        while parent >= 0 and parent not in nodes and not induced:
            parent = parents[parent]
        if parent not in nodes:
            return None
        shape.append(nodes.index(parent))
    return tuple(labels[node] for node in nodes), tuple(shape)


def embeddings(labels, parents, induced):
    for size in range(1, len(labels) + 1):
        for nodes in combinations(range(len(labels)), size):
            if pattern := shape_of(labels, parents, nodes, induced):
                yield pattern, nodes


@cache
def subtrees(tree, induced, by_root):
    return {pattern for pattern, nodes in embeddings(*tree, induced) if not (by_root and nodes[0])}


def relabelled(tree):
    labels = list(tree.labels)
    for node in set(tree.marks.values()):
        labels[node] = "@" + "+".join(
            sorted(name for name in tree.marks if tree.marks[name] == node)
        )
    return tuple(labels), tuple(tree.parents)


def frequent(
    trees,
    min_count,
    min_size=0,
    max_size=None,
    closed=False,
    maximal=False,
    induced=False,
    by_root=False,
    without=(),
):
    supports = Counter()
    for tree in map(relabelled, trees):
        marks = {label for label in tree[0] if label.startswith("@")}
        for pattern in subtrees(tree, induced, by_root):
            size = len(pattern[0]) - len(marks)
            if (
                marks <= set(pattern[0])
                and set(without).isdisjoint(pattern[0])
                and min_size <= size
                and (max_size is None or size <= max_size)
            ):
                supports[pattern] += 1
    found = {pattern: support for pattern, support in supports.items() if support >= min_count}
    if not (closed or maximal):
        return found
    outdone = {
        smaller
        for larger, support in found.items()
        for smaller in subtrees(larger, induced, by_root)
        if smaller != larger and (maximal or found.get(smaller) == support)
    }
    return {pattern: support for pattern, support in found.items() if pattern not in outdone}
