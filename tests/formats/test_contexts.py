import os
from pathlib import Path

import pytest

from orepipe.formats.io.source import Source
from orepipe.formats.sets.reader import SET_FORMATS, read_sets
from tests.formats.reading import read, refusal

CXT = "B\n\n2\n3\n\nduck\nfly\nfly\nswim\nswim\nXX.\n..X\n"
CEX = """<?xml version="1.0" encoding="UTF-8"?>
<ConceptualSystem><Contexts><Context Identifier="0" Type="Binary"><Attributes>
<Attribute Identifier="4"><Name>fly</Name></Attribute>
<Attribute Identifier="2"><Name>swim</Name></Attribute>
<Attribute Identifier="0"><Name>swim</Name></Attribute>
</Attributes><Objects>
<Object><Name>duck</Name><Intent>
<HasAttribute AttributeIdentifier="4"/><HasAttribute AttributeIdentifier="2"/></Intent></Object>
<Object><Name>fly</Name><Intent><HasAttribute AttributeIdentifier="0"/></Intent></Object>
</Objects></Context></Contexts></ConceptualSystem>
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.cxt", CXT),
        ("a.cxt", CXT.replace("B\n", "B\nBirds", 1)),
        ("a.cxt", CXT.replace("B\n", "B\n1999", 1)),
        ("a.cxt", CXT.replace("\n\n", "\n")),
        ("a.cxt", CXT.replace("X", "x").replace("\n", " \r\n\r\n")),
        ("a.cxt", CEX),
        ("a.cex", CEX),
    ],
)
def test_a_context_keeps_namesakes_apart(tmp_path, name, content):
    sets = read(tmp_path, name, content, ids=True)
    assert (sets.ids, sets.names) == (["duck", "fly"], ["fly", "swim", "swim"])
    assert list(sets.rows) == [[0, 1], [2]]


@pytest.mark.parametrize(
    ("content", "ids", "names"),
    [
        ("B\n\n2\n0\n\na\nb\n\n\n", ["a", "b"], []),
        ("B\n\n0\n2\n\na\nb\n", [], ["a", "b"]),
        ("B\n\n2\n1\n\n\nb\nc\nX\n.\n", ["", "b"], ["c"]),
        ("B\n1\n1\n7\n8\nX\n", ["7"], ["8"]),
    ],
)
def test_empty_sides_and_odd_names(tmp_path, content, ids, names):
    sets = read(tmp_path, "a.cxt", content, ids=True)
    assert (sets.ids, sets.names) == (ids, names)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CXT.replace("2\n3", "1\n3"), ":10: the counts say 1 objects"),
        (CXT.replace("2\n3", "2000000000\n3"), ":12: the counts say 2000000000"),
        (CXT.replace("XX.", "XX"), ":11: the counts say 2 objects and 3 attributes, but this row"),
        (CXT + "...\n", ":13: "),
        (CXT.replace("3", "three"), ":4: expected the numbers"),
        ("a,b\n", ":1: a .cxt file starts with B"),
        (CEX.replace('AttributeIdentifier="0"', 'AttributeIdentifier="9"'), ":9: no attribute"),
        ("<html/>", "expected one ConExp context"),
    ],
)
def test_a_faulty_context_names_the_line(tmp_path, content, message):
    assert message in refusal(tmp_path, "a.cxt", content)


@pytest.mark.skipif("OREPIPE_DATA" not in os.environ, reason="needs the public data")
def test_public_contexts_have_their_published_sizes():
    folder = Path(os.environ["OREPIPE_DATA"], "contexts")
    for line in (folder / "expected.tsv").read_text().splitlines()[1:]:
        file, objects, attributes, *_ = line.split("\t")
        sets = read_sets([Source(str(folder / file), SET_FORMATS.of(file))])
        assert (len(sets), len(sets.names)) == (int(objects), int(attributes)), file


@pytest.mark.parametrize("name", ["", "\n", "1\n", "1984\n", "1984\n\n"])
@pytest.mark.parametrize("gap", ["", "\n"])
@pytest.mark.parametrize("first", ["duck", "2"])
def test_numbers_as_the_names_of_a_context_and_its_objects(tmp_path, name, gap, first):
    sets = read(tmp_path, "a.cxt", f"B\n{name}2\n1\n{gap}{first}\nhen\nswims\nX\n.\n", ids=True)
    assert dict(zip(sets.ids, sets.sets(), strict=True)) == {first: ["swims"], "hen": []}
