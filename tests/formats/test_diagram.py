from dataclasses import replace
from itertools import combinations

import pygraphviz
import pytest
from lxml import etree

from orepipe.formats.diagram import dot, svg
from orepipe.formats.diagram.drawing import LARGEST
from orepipe.formats.diagram.labels import Labelling
from orepipe.formats.diagram.layout import Box, layered
from orepipe.miners.concepts import concepts
from orepipe.miners.concepts.context import Context
from orepipe.miners.concepts.diagram import Size, diagram_of
from orepipe.miners.concepts.pruning import Pruning
from orepipe.miners.core.errors import LimitError
from orepipe.miners.core.transactions import Transactions
from orepipe.miners.parallel.tasks import Runner

AWKWARD = ["</script>", '"]; x -> y', "[red]", "<!--", "a&amp;b", "\\N\\", "$data", "形式概念①"]


def diagram(objects, most=LARGEST["svg"], labels=None, titles=None, **pruning):
    context = Context.of(Transactions.from_sets(objects.values(), list(objects)))
    context = replace(context, titles=titles or {})
    found = diagram_of(context, Pruning(**pruning), Runner(1), most, stability=True)
    return Labelling(found, labels)


def awkward_diagram():
    return diagram({f"{name} o": [name] for name in AWKWARD})


def texts(picture, path="//*[local-name()='text']"):
    return [each.text for each in etree.fromstring(picture).xpath(path)]


def test_names_stay_text_in_svg():
    picture = svg.svg_of(awkward_diagram())
    assert sorted(texts(picture, "//*[@class='attribute']")) == sorted(AWKWARD)
    assert len(texts(picture, "//*[@class='legend']/*[local-name()='text']")) == 6


def test_names_stay_text_when_graphviz_draws_the_dot():
    graph = pygraphviz.AGraph(string=dot.dot_of(awkward_diagram()))
    assert (len(graph.nodes()), len(graph.edges())) == (len(AWKWARD) + 2, 2 * len(AWKWARD))
    assert set(AWKWARD) <= set(texts(graph.draw(format="svg", prog="dot")))


def test_names_that_xml_cannot_hold():
    drawn = diagram({"": ["a\x00\x1b\n\uffff"], " ": []})
    assert "a\\u0000\\u001b\\u000a\\uffff" in texts(svg.svg_of(drawn))
    picture = pygraphviz.AGraph(string=dot.dot_of(drawn)).draw(format="svg", prog="dot")
    assert "a\\u0000\\u001b\\u000a\\uffff" in texts(picture)


def test_long_labels_are_shortened_and_whole_in_the_tooltip():
    long = "src/" + "very/" * 40 + "deep.c"
    picture = svg.svg_of(diagram({long: [f"m{number}" for number in range(20)]}))
    assert texts(picture, "//*[@class='attribute']") == ["m0", "m1", "m10", "+ 17 more"]
    [shown] = texts(picture, "//*[@class='object']")
    assert shown.startswith("src/") and shown.endswith("deep.c") and len(shown) < 70
    [tooltip] = texts(picture, "//*[local-name()='title']")
    assert long in tooltip and "m19" in tooltip


def test_prunia_is_labelled_as_on_the_slides():
    files = {"a.c": "12349", "b.c": "12567", "c.h": "34"}
    drawn = diagram(files, min_attributes=2, min_introduced=1)
    assert sorted(drawn.label(node).objects for node in drawn.diagram.nodes) == [
        ["a.c (1/5)"],
        ["a.c (2/2)", "b.c (2/2)"],  # lower survivors have both, so its extent is shown
        ["b.c (3/5)"],
        ["c.h (2/2)"],
    ]


def test_layers_lead_down_and_boxes_do_not_overlap():
    boxes = {at: Box(30 + 40 * at, 20 + 9 * (at % 3), at % 4 == 0) for at in range(16)}
    edges = [(0, 3), (0, 4), (1, 2), (1, 3), (2, 5), (0, 5), (6, 7)]
    layout = layered(boxes, edges)
    assert all(layout.centres[upper][1] < layout.centres[lower][1] for upper, lower in edges)
    for one, other in combinations(boxes, 2):
        assert any(
            abs(layout.centres[one][axis] - layout.centres[other][axis])
            > (boxes[one][axis] + boxes[other][axis]) / 2
            for axis in (0, 1)
        )
    assert all(0 < x < layout.width and 0 < y < layout.height for x, y in layout.centres.values())


def test_crossings_that_can_be_avoided_are():
    edges = [(0, 1), (0, 2), (0, 3), (1, 6), (2, 4), (3, 5), (1, 5)]
    centres = layered(dict.fromkeys(range(7), Box(30, 20, False)), edges).centres
    for (a, b), (c, d) in combinations(edges[3:], 2):
        assert (centres[a][0] - centres[c][0]) * (centres[b][0] - centres[d][0]) >= 0


@pytest.mark.parametrize("limit", [0, 20_000_000])
def test_one_concept_too_many_is_refused_under_any_limit(limit):
    context = Context.of(Transactions.from_sets([[str(each)] for each in range(299)]))
    with pytest.raises(LimitError, match="more than 300 concepts"):
        diagram_of(context, Pruning(), Runner(1), Size(concepts=300, edges=1200), limit)


def test_too_many_edges_are_refused():
    with pytest.raises(LimitError, match="more than 3 edges"):
        diagram({"x": "a", "y": "b"}, Size(concepts=10, edges=3))


def labels_of(drawn):
    return sorted((len(node.extent), *drawn.label(node)) for node in drawn.diagram.nodes)


def test_intent_labels_show_every_attribute_and_no_object():
    assert labels_of(diagram({"x": "ab", "y": "a", "z": "c"}, labels="intents")) == [
        (0, [], ["all attributes"], []),
        (1, ["b"], ["a"], []),
        (1, ["c"], [], []),
        (2, ["a"], [], []),
        (3, [], [], []),
    ]


@pytest.mark.parametrize(
    ("names", "style"),
    [("123", "intents"), ("xyz", "reduced"), (map(chr, range(65, 120)), "intents")],
)
def test_unnamed_or_many_objects_get_intent_labels(names, style):
    assert diagram(dict.fromkeys(names, "a")).style == style


def test_a_pruned_diagram_says_so_and_loses_no_attribute_of_a_card():
    drawn = diagram({"x": "abc", "y": "ab", "z": "a", "w": "b"}, required=(1,), min_count=2)
    assert labels_of(drawn) == [(2, ["a"], [], ["y"]), (3, ["b"], [], ["w"])]
    caption = "Pruned: only concepts with b and at least 2 objects are drawn."
    assert caption in texts(svg.svg_of(drawn)) and caption in dot.dot_of(drawn)


def test_a_map_shows_the_commonest_titles():
    titles = {"1": "Crash", "2": "Leak", "3": "Re: Leak", "4": "Typo"}
    drawn = diagram({"a.c": "1234", "b.c": "4"}, titles=titles, min_attributes=2)
    assert labels_of(drawn) == [(1, ["Leak", "Crash"], [], ["a.c (3/4)"])]


def test_a_lattice_draws_itself_in_a_notebook():
    lattice = concepts({"duck": ["flies", "swims"], "carp": ["swims"]})
    assert len(list(lattice)) == 2
    picture = lattice._repr_mimebundle_(include=None)["image/svg+xml"]
    assert texts(picture, "//*[@class='object']") == ["carp", "duck"]
    assert texts(lattice.draw(labels="intents"), "//*[@class='inherited']") == ["swims"]


def test_a_notebook_gets_advice_in_keywords():
    lattice = concepts([set(range(12)) - {at} for at in range(12)])
    [advice] = lattice._repr_mimebundle_().values()
    assert "min_count=11 leaves 13, aoc=True leaves 24" in advice


def test_a_frame_goes_in_and_comes_out():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"km": [3, 12, 15], "wet": ["no", "no", "yes"]})
    lattice = concepts(frame, scale={"km": "cuts:10"}, with_attributes="km>=10", min_count=2)
    assert texts(lattice.draw(), "//*[@class='attribute']") == ["km>=10"]
    found = lattice.to_frame()
    assert (list(found["intent"][0]), list(found["support"])) == (["km>=10"], [2])
