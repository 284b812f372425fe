import pytest

from orepipe.formats.io.source import Source
from orepipe.formats.thesauri.reader import THESAURUS_FORMATS, read_thesaurus
from orepipe.formats.thesauri.skos_output import skos_document
from orepipe.miners.core.errors import DataError
from orepipe.miners.thesaurus.problem import Proposal

ENTRIES = {"robin": ["bird"], "bat": ["mammal", "club"]}
PREFIXES = "@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .\n"


@pytest.fixture
def read(tmp_path):
    def read(name, content=None, **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_thesaurus(Source(str(path), THESAURUS_FORMATS.of(str(path))), **options)

    return read


def test_jsonl_merges_a_repeated_word(read):
    lines = '{"id":"bat","labels":["mammal"]}\n{"id":7,"labels":[1]}\n{"id":"x","labels":[]}\n'
    lines += '{"id":"bat","labels":"club"}'
    assert read("t.jsonl", lines).labels == {"bat": ["mammal", "club"], "7": ["1"], "x": []}


@pytest.mark.parametrize(
    "text",
    [
        "robin,bird\nbat,mammal\nbat,club",
        "\ufeffWord;Label\r\n\r\n robin ; bird\r\nbat;mammal\r\n;\r\nbat;club\r\n",
        "robin\tbird\nbat\tmammal\nbat\tclub\n",
        "My thesaurus,\n\nterm,category\nrobin,bird\nbat,mammal\nbat,club\n",
        "Exported by,me\nword,label\nrobin,bird\nbat,mammal\nbat,club\n",
        "label,word\nbird,robin\nmammal,bat\nclub,bat\n",
        "id,word,label,note\n1,robin,bird,red\n2,bat,mammal,\n3,bat,club,\n",
        "word,label 1,label 2\nrobin,bird\nbat,mammal,club\n",
        "id,labels\nrobin,bird\nbat,mammal; club\n",
        ",robin,bird,\n,bat,mammal,\n,bat,club,\n",
        "robin,bird\nbat,mammal\nid,label,score,neighbours,because,exact\nbat,club,0.5,a,b,true\n",
        "label,word\nbird,robin\nmammal,bat\nbat,club,0.5,a | b,c,true\n",
    ],
)
def test_tables_as_people_save_them(read, text):
    assert read("t.csv", text).labels == ENTRIES


def test_a_comma_in_a_list_parts_labels_that_also_stand_alone(read):
    rows = 'owl,bird\nhen,"bird, food"\ntea,"Drinks, hot"\n'
    labels = {"owl": ["bird"], "hen": ["bird", "food"], "tea": ["Drinks, hot"]}
    assert read("t.csv", "Term,Categories\n" + rows).labels == labels
    assert read("t.csv", "Term,Category\n" + rows).labels == labels | {"hen": ["bird, food"]}


def test_any_cell_holds_several_labels_if_each_also_stands_alone(read):
    rows = "Term,Category\nowl,bird\ntea,food\nhen,bird; food\negg,food; fresh\n"
    labels = read("t.csv", rows).labels
    assert (labels["hen"], labels["egg"]) == (["bird", "food"], ["food; fresh"])


def test_a_later_row_that_looks_like_a_header_is_an_entry(read):
    assert read("t.csv", "robin,bird\nword,category\nx\n").labels == {
        "robin": ["bird"],
        "word": ["category"],
        "x": [],
    }


@pytest.mark.parametrize(
    "name, text, message",
    [
        ("t.csv", "robin,bird\nbat,mammal,club\n", "t.csv:2: the row has 3 cells"),
        ("t.csv", "bat,mammal\n,club\n", "t.csv:2: the row has no word"),
        ("t.tsv", "a\tb\nc\td\nid,label,score,neighbours\n", "t.tsv:3: the row has another sep"),
        ("t.csv", "a;b\nid,label,score\nc,d,0.5\n", "t.csv:1: the row has another separator"),
        pytest.param("t.ttl", "<a> <b> " + "<<( <a> <b> " * 3000, "triple terms", id="nested"),
        ("t.jsonl", '{"id":"a","items":[]}', "t.jsonl:1: expected a thesaurus entry"),
        ("t.jsonl", '{"labels":["a"]}', 't.jsonl:1: the entry has no "id"'),
        ("t.jsonl", '{"id":"a","labels":[null]}', "t.jsonl:1: a label is null"),
        ("t.dat", "robin,bird", "--thesaurus-from"),
        ("t.ttl", PREFIXES + ':a s:prefLabel "a"\n:b', "t.ttl:3: not readable as Turtle"),
        ("t.ttl", PREFIXES, "no SKOS concept has a label"),
        ("t.rdf", "<a>\n<b></a>", "t.rdf:2: not readable as XML"),
        ("data.noun", "00000001 05 n 03 dog 0\n", "data.noun:1: not a line of a WordNet"),
        (".", None, "the folder is not WordNet's"),
    ],
)
def test_bad_input_names_its_place_and_cause(read, name, text, message):
    with pytest.raises(DataError, match=message):
        read(name, text)


def test_skos_synonyms_in_either_syntax(read):
    turtle = read(
        "t.ttl",
        PREFIXES
        + """:s a s:ConceptScheme ; s:prefLabel "Scheme" .
        :c1 s:prefLabel "Vogel"@de, "bird"@en-GB ; s:altLabel "robin"@en ;
            s:hiddenLabel "brid" .""",
    )
    xml = """<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE r [<!ENTITY x "urn:x:">]>
        <r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xml:lang="en"
            xmlns="http://www.w3.org/2004/02/skos/core#"><Concept r:about="&x;c1">
        <prefLabel xml:lang="de">Vogel</prefLabel><prefLabel xml:lang="en-GB">bird</prefLabel>
        <altLabel> robin </altLabel><hiddenLabel xml:lang="en">brid</hiddenLabel>
        </Concept></r:RDF>"""
    for thesaurus in turtle, read("t.rdf", xml.encode("utf-16")):
        assert thesaurus.labels == {word: ["bird"] for word in ("Vogel", "bird", "robin", "brid")}
        assert thesaurus.iris == {"bird": "urn:x:c1"}
    assert read("t.ttl", language="de").labels == {"Vogel": ["Vogel"], "brid": ["Vogel"]}


def test_skos_hierarchy(read):
    text = """:bird s:prefLabel "bird" ; s:narrower :wren . :wren s:prefLabel "wren" .
        :robin <http://www.w3.org/2008/05/skos-xl#prefLabel> :l ; s:broader :bird, :unnamed .
        :l <http://www.w3.org/2008/05/skos-xl#literalForm> "robin" ."""
    assert read("t.ttl", PREFIXES + text).labels == {
        "bird": ["bird"],
        "wren": ["bird"],
        "robin": ["bird", "<urn:x:unnamed>"],
    }
    assert read("t.ttl", skos_labels="concept").labels["wren"] == ["wren"]


def test_concepts_with_one_name_stay_apart(read):
    text = ':a s:prefLabel "bat" . :b s:prefLabel "bat" . [] s:prefLabel "bat" .'
    assert read("t.ttl", PREFIXES + text).labels == {
        "bat": ["bat <urn:x:a>", "bat <urn:x:b>", "bat #3"]
    }


def test_odd_iris_and_language_tags_are_read_and_written_back(read):
    xml = """<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xml:lang="en_GB"
        xmlns="http://www.w3.org/2004/02/skos/core#"><Concept r:about="urn:x:sea bird">
        <prefLabel>gull</prefLabel><altLabel xml:lang="">mew</altLabel></Concept></r:RDF>"""
    thesaurus = read("t.rdf", xml, language="en")
    assert thesaurus.labels == {"gull": ["gull"], "mew": ["gull"]}
    proposals = [("t", Proposal("tern", ["gull"], [1.0]))]
    turtle = skos_document(proposals, {"t": thesaurus}, ["gull"], "urn:new:", turtle=True)
    assert b'<urn:x:sea%20bird> skos:altLabel "tern"@en-gb' in turtle


def test_only_concepts_give_words(read):
    text = """@prefix owl: <http://www.w3.org/2002/07/owl#> .
        :Taxon <http://www.w3.org/2000/01/rdf-schema#subClassOf> s:Concept .
        :a a s:Concept, owl:NamedIndividual ; s:prefLabel "plain" .
        :b a :Taxon ; s:prefLabel "subclass" . :c s:prefLabel "untyped" .
        :d a :Foreign ; s:broader :a ; s:prefLabel "child" . :e a :Foreign ; s:prefLabel "alike" .
        :f a :Publisher, owl:NamedIndividual ; s:prefLabel "no" ."""
    words = {"plain", "subclass", "untyped", "child", "alike"}
    assert read("t.ttl", PREFIXES + text).labels.keys() == words
    assert read("t.ttl", PREFIXES + ':a a :Term ; s:prefLabel "a" .').labels == {"a": ["a"]}


def test_no_word_is_labelled_with_a_deprecated_concept(read):
    text = """@prefix o: <http://www.w3.org/2002/07/owl#> . @prefix d: <http://purl.org/dc/terms/> .
        :tool s:prefLabel "tool" ; d:replaces :old ; o:deprecated false .
        :older s:prefLabel "utensil" ; o:deprecated true ; d:isReplacedBy :old .
        :old s:prefLabel "tool" ; o:deprecated "1" .
        :blade s:prefLabel "blade" ; o:deprecated true ; s:broader :tool .
        :loop s:prefLabel "loop" ; o:deprecated true ; d:isReplacedBy :loop .
        :saw s:prefLabel "saw" ; s:broader :blade . :awl s:prefLabel "awl" ; s:broader :older .
        :knot s:prefLabel "knot" ; s:broader :loop ."""

    def labels(mode):
        found = read("t.ttl", PREFIXES + text, skos_labels=mode).labels
        return {word: set(each) for word, each in found.items() if each}

    tools = ("tool", "utensil", "blade", "saw", "awl")
    assert labels("broader") == {word: {"tool"} for word in tools} | {"knot": {"knot"}}
    own = {word: {word} for word in ("tool", "saw", "awl", "knot")}
    assert labels("concept") == own | {"utensil": {"tool"}}


def test_skos_reads_no_external_entity(read, tmp_path):
    (tmp_path / "private").write_text("hidden")
    xml = f"""<!DOCTYPE r [<!ENTITY x SYSTEM "{(tmp_path / "private").as_uri()}">]>
        <Concept xmlns="http://www.w3.org/2004/02/skos/core#"><prefLabel>&x;</prefLabel></Concept>"""
    with pytest.raises(DataError, match="not readable as XML"):
        read("t.rdf", xml)


def test_wordnet(read, tmp_path):
    files = {
        "data.noun": "  1 A licence\n00000010 05 n 02 Crane 0 wading_bird 0 000 | a bird\n"
        "00000020 06 n 01 crane 1 001 @ 00000010 n 0000 | a hoist\n",
        "index.noun": "  1 A licence\ncrane n 2 1 @ 2 0 00000020 00000010  \n",
        "data.adj": "00000010 00 s 01 awake(p) 0 000 | up\n",
        "index.adj": "awake a 1 0 1 0 00000010  \n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert read(".").labels == {
        "crane": ["noun.animal", "noun.artifact"],
        "wading bird": ["noun.animal"],
        "awake": ["adj.all"],
    }
    assert read(".", wordnet_labels="synset").labels == {
        "crane": ["crane.n.02", "crane.n.01"],
        "wading bird": ["crane.n.02"],
        "awake": ["awake.s.01"],
    }
    assert read("data.adj").labels == {"awake": ["adj.all"]}


@pytest.mark.parametrize("typed", ["CAFÉ", "café.", "cafe\u0301", "ｃａｆé"])
def test_a_label_that_is_typed_in_another_way_is_the_same(read, typed):
    labels = read("t.csv", f"word,label\nmocha,{typed}\nlatte,café\ntea,café\nale,pub\n").labels
    assert labels == {"mocha": ["café"], "latte": ["café"], "tea": ["café"], "ale": ["pub"]}
