import csv

import pytest

from tests.cli.contract import Contract
from tests.miners.text.test_models import ENGLISH, needs_extra
from tests.support import SAMPLES, jsonl, orepipe

FEATURES = SAMPLES / "wildlife" / "features.jsonl"
KINDS = SAMPLES / "wildlife" / "thesaurus.csv"
HABITATS = SAMPLES / "wildlife" / "habitats.ttl"
CONTRACT = Contract(["--thesaurus", KINDS], FEATURES.read_bytes())
EXPECTED = {
    "sparrow": ["bird"],
    "rowan": ["tree"],
    "pike": ["fish"],
    "stoat": ["mammal"],
    "alder": ["tree"],
    "kingfisher": ["bird"],
    "tawny owl": ["bird"],
    "granite": [],
}


def extend(*arguments, thesaurus=KINDS, features=FEATURES, **options):
    return orepipe("thesaurus-extend", "--thesaurus", thesaurus, features, *arguments, **options)


def labels(outcome):
    return {record["id"]: record["labels"] for record in outcome.records}


@pytest.mark.parametrize("options", [[], ["--method", "concept"], ["--method", "knn", "-k", "1"]])
def test_labels_the_words_that_the_thesaurus_lacks(options):
    outcome = extend(*options, "--explain", "2")
    assert labels(outcome) == EXPECTED
    assert list(outcome.records[0]) == ["id", "labels", "scores", "neighbours", "because"]
    assert all(1 <= len(record["because"]) <= 2 for record in outcome.records[:-1])


def test_several_thesauri_are_named_in_turn():
    alone = [
        {**record, "thesaurus": str(path)}
        for path in (KINDS, HABITATS)
        for record in extend(thesaurus=path).records
    ]
    assert extend("--thesaurus", HABITATS).records == alone


@pytest.mark.parametrize("to", ["csv", "tsv", "jsonl"])
def test_reviewed_output_can_be_appended(to, tmp_path):
    path = tmp_path / f"thesaurus.{to}"
    rows = list(csv.reader(KINDS.read_text().splitlines()))[1:]
    if to == "jsonl":
        path.write_bytes(jsonl({"id": word, "labels": [label]} for word, label in rows))
    else:
        path.write_text("".join({"csv": ",", "tsv": "\t"}[to].join(row) + "\n" for row in rows))
    odd = {"id": '=odd, "word"', "items": {"_ grows": 9, "_ bark": 9, "_ wood": 9, "_ sheds": 9}}
    given = {"features": "-", "stdin": FEATURES.read_bytes() + jsonl([odd]), "thesaurus": path}
    unsure = [each["id"] for each in extend(**given).records if max([0, *each["scores"]]) < 0.87]
    assert 1 < len(unsure) < len(EXPECTED) and odd["id"] not in unsure
    reviewed = extend("--min-score", "0.87", "--to", to, **given).stdout
    assert (b"'=odd" in reviewed) == (to != "jsonl")
    path.write_bytes(path.read_bytes() + reviewed)
    assert list(labels(extend(**given))) == unsure


@pytest.mark.parametrize("name", ["out.rdf", "out.ttl"])
def test_skos_output_reads_back(name, tmp_path):
    from pyoxigraph import parse

    from orepipe.formats.thesauri.skos_graph import SKOS

    extend("-o", tmp_path / name, "--thesaurus", HABITATS, "--base-iri", "urn:new:")
    triples = {tuple(part.value for part in quad.triple) for quad in parse(path=tmp_path / name)}
    assert ("urn:new:bird", SKOS + "altLabel", "tawny owl") in triples
    assert ("urn:new:carp", SKOS + "broader", "https://example.org/habitats/river") in triples
    assert not any("granite" in part for triple in triples for part in triple)


def test_markup_in_a_word_stays_text_in_skos():
    from lxml import etree

    sets = [{"id": "robin", "items": ["x"]}, {"id": '</a>&"', "items": ["x"]}]
    root = etree.fromstring(extend("--to", "skos", features="-", stdin=sets).stdout)
    assert [each.text for each in root.iter("{*}altLabel")] == ['</a>&"']
    sets[1]["id"] = "bell\a"
    assert "--to turtle" in extend("--to", "skos", features="-", stdin=sets, status=1).stderr


def test_evaluate_compares_every_method():
    records = extend("--evaluate", "10").records
    rows = [(record["method"], record.get("k")) for record in records]
    assert rows == [("concept", None), ("knn", 1), ("knn", 5), ("knn", 10), ("vote", None)]
    assert {record["words"] for record in records} == {17}
    table = extend("--evaluate", "10", "--method", "knn", "-k", "5", "--to", "table").text
    keys = "precision", "recall", "f1", "top_tenth", "nowhere"
    figures = [f"{records[2][key]:.3f}" for key in keys]
    assert table.splitlines()[1].split() == ["5-NN", *figures, "-"]


def test_the_search_limit_flags_words():
    records = extend("--method", "concept", "--search-limit", "1").records
    assert [record.get("exact") for record in records] == [False] * 7 + [None]


def test_two_sets_with_one_id_stay_two():
    sets = [
        {"id": word, "items": [feature]}
        for word, feature in [("robin", "a"), ("trout", "b"), ("x", "a"), ("x", "b")]
    ]
    records = extend(features="-", stdin=sets).records
    assert [record["labels"] for record in records] == [["bird"], ["fish"]]


def test_letter_case_is_named_and_can_be_ignored(tmp_path):
    path = tmp_path / "upper.csv"
    path.write_text(KINDS.read_text().upper())
    assert "'ROBIN' where the features have 'robin'" in extend(thesaurus=path, status=1).stderr
    assert labels(extend("--fold", thesaurus=path))["pike"] == ["FISH"]
    path.write_text(KINDS.read_text().upper() + "pike,FISH\n")
    assert "matches only 1 of the words: it has 'ROBIN'" in extend(thesaurus=path).stderr
    rows = KINDS.read_text().splitlines(keepends=True)
    path.write_text("".join(row.title() if row.endswith(",bird\n") else row for row in rows))
    assert "it has 'Robin'" in extend(thesaurus=path).stderr


@pytest.mark.parametrize(
    ("table", "status", "message"),
    [
        ("Group,Keyword\nbird,a\nbird,b\nbird,c\n", 0, ""),
        ("bird,a\nbird,b\nbird,c\n", 1, "if its columns are swapped"),
        ("d,a\nd,b\nd,c\n", 0, "if its columns are swapped"),
        ("Category,Term\nbird,a\n,b\nfish,c\n,d\n", 0, "gives no label to 2 of its 4 words"),
    ],
)
def test_a_spreadsheets_layout_is_read_or_doubted(table, status, message, tmp_path):
    (tmp_path / "t.csv").write_text(table)
    sets = [{"id": word, "items": ["x"]} for word in "abcde"]
    outcome = orepipe(
        "thesaurus-extend", "--thesaurus", tmp_path / "t.csv", stdin=sets, status=status
    )
    assert message in outcome.stderr and bool(outcome.stderr) == bool(message)


def test_csv_has_no_row_for_a_word_with_no_label():
    assert len(extend("--to", "csv", "--min-score", "1").text.splitlines()) == 1


@needs_extra
def test_vectors_come_from_the_named_model_and_in_silence():
    outcome = extend("--vectors", ENGLISH)
    assert labels(outcome) | {"granite": []} == EXPECTED and not outcome.stderr
    assert outcome.records != extend().records


def test_a_file_after_vectors_is_no_model():
    assert "name it before --vectors" in extend("--vectors", FEATURES, status=2).stderr


def test_evaluate_warns_of_a_glossary():
    others = [{"id": f"w{n}", "items": [f"f{n % 9}"]} for n in range(120)]
    given = {"features": "-", "stdin": FEATURES.read_bytes() + jsonl(others)}
    assert "lacks most of the words" in extend("--evaluate", "3", **given).stderr
    assert not extend("--evaluate", "3").stderr


@pytest.mark.parametrize(
    "options", ["-k 3", "--to table", "--evaluate 5 --to skos", "--method knn --vectors x"]
)
def test_options_that_do_not_go_together(options):
    assert options.split()[-2] in extend(*options.split(), status=2).stderr
