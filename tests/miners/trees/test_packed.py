import pickle
import random

import pytest

from orepipe.miners.core.errors import DataError
from orepipe.miners.trees import Tree
from orepipe.miners.trees.packed import packed


def random_page(rng):
    tree = Tree(["html"], [-1], "page", {}, [None], [None])
    path = [0]
    for node in range(1, rng.randint(2, 25)):
        del path[rng.randint(1, len(path)) :]
        text = rng.choice([None, None, "", "a", "é 😀", "\ud800"])
        names = rng.sample(["id", "class", "p", "ü"], rng.randrange(3) * (text is None))
        tree.labels.append(rng.choice(["p", "b", "漢"]) if text is None else "#text")
        tree.parents.append(path[-1])
        tree.texts.append(text)
        tree.attrs.append({name: rng.choice(["", "x", "字"]) for name in names} or None)
        path += [node] * (text is None)
    return tree


@pytest.mark.parametrize("seed", range(40))
def test_a_packed_tree_and_its_parts_hold_what_the_tree_holds(seed):
    rng = random.Random(seed)
    tree = random_page(rng)
    page = packed(tree)
    assert pickle.loads(pickle.dumps(page)).unpacked() == page.unpacked() == tree
    for node in range(1, len(tree)):
        parent = tree.parents[node]
        assert (page.label(node), page.parent(node)) == (tree.labels[node], parent)
        assert page.text(node) == (tree.texts[node] or "")
        assert page.attribute(node, "ü") == (tree.attrs[node] or {}).get("ü", "")
        end = rng.randint(node, tree.ends()[parent])
        assert page.part(parent, node, end).unpacked() == tree.restricted(
            [parent, *range(node, end)]
        )


@pytest.mark.parametrize("parents", [[], [0, 0], [-1, 1], [-1, -1], [-1, 5]])
def test_a_malformed_tree_is_refused(parents):
    with pytest.raises(DataError):
        packed(Tree(["a"] * len(parents), parents, texts=[None] * len(parents)))


@pytest.mark.parametrize("node", [-1, 1])
def test_there_is_nothing_outside_the_tree(node):
    with pytest.raises(IndexError):
        packed(Tree(["a"], [-1], texts=[None])).text(node)
