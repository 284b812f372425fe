import pytest

from orepipe.miners.text import word_features
from tests.cli.contract import Contract
from tests.miners.text.test_phrases import corpus
from tests.support import SAMPLES, jsonl, orepipe

TEXTS = SAMPLES / "texts"

CONTRACT = Contract(
    options=[],
    input=jsonl([{"id": "a", "text": "Robins sing."}, {"id": "b", "text": "Wrens sing, café."}]),
)


def by_word(outcome):
    return {record["id"]: record["items"] for record in outcome.records}


def test_writes_sets_with_counts():
    assert orepipe("word-features", stdin=[{"text": "Robins sing. Wrens sing."}]).text == (
        '{"id":"robins","items":{"_ sing":1}}\n'
        '{"id":"sing","items":{"_ .":2,"robins _":1,"wrens _":1}}\n'
        '{"id":"wrens","items":{"_ sing":1}}\n'
    )


@pytest.mark.parametrize("language", ["en", "ja"])
def test_a_folder_gives_what_the_library_gives(language):
    options = "--lemma --content-words --ngram 3 --min-count 3 --min-feature-count 2".split()
    outcome = orepipe("word-features", TEXTS / language, *options, "--terms", TEXTS / "terms.txt")
    assert outcome.records
    assert by_word(outcome) == word_features(
        [path.read_text() for path in sorted((TEXTS / language).iterdir())],
        lemma=True,
        content_words=True,
        ngram=3,
        min_count=3,
        min_feature_count=2,
        terms=(TEXTS / "terms.txt").read_text().splitlines(),
    )


def test_many_batches_give_the_same_bytes_on_any_number_of_cores():
    documents = [{"text": f'w{n % 997} "q{n % 31}\\ é{n}. ' * 10} for n in range(5000)]
    one, three = (orepipe("word-features", "-j", jobs, stdin=documents) for jobs in (1, 3))
    assert one.stdout == three.stdout
    assert by_word(one)["é7"] == {"\\ _": 10, "_ .": 10}


def test_other_keys_and_lines():
    expected = {"a": {"_ b": 1}, "b": {"a _": 1}}
    records = [{"url": "u", "body": "a b"}]
    options = ["--id-key", "url", "--text-key", "body"]
    assert by_word(orepipe("word-features", *options, stdin=records)) == expected
    assert by_word(orepipe("word-features", "--from", "lines", stdin="a b\nc\n")) == expected


def test_plain_text_in_a_pipe_is_told_of_from():
    assert "--from" in orepipe("word-features", stdin="Robins sing.", status=1).stderr


def test_pages_through_dom2trees_keep_their_blocks_apart():
    page = "<h1>Robins</h1><p>wrens sing</p>"
    documents = orepipe("dom2trees", "--from", "html", "--to", "docs", stdin=page).stdout
    assert list(by_word(orepipe("word-features", stdin=documents))) == ["sing", "wrens"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--features case-frame", "need a --parser"),
        ("--parser en_core_web_sm", "spacy:en_core_web_sm"),
        ("--features ngram --parser spacy:x", "serves only"),
    ],
)
def test_features_and_parser_must_fit(options, message):
    assert message in orepipe("word-features", *options.split(), status=2).stderr


@pytest.mark.parametrize(
    ("module", "extra", "arguments"),
    [("sudachipy", "ja", [TEXTS / "ja"]), ("spacy", "spacy", ["--parser", "spacy:x"])],
)
def test_a_missing_extra_is_named(tmp_path, module, extra, arguments):
    (tmp_path / "sitecustomize.py").write_text(f"import sys; sys.modules[{module!r}] = None")
    outcome = orepipe("word-features", *arguments, env={"PYTHONPATH": str(tmp_path)}, status=1)
    assert f"needs the {extra} extra" in outcome.stderr


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms", "\n Barn_Owl \n"),
        ("terms.txt", "Barn Owl\tbird\r\n"),
        ("terms.csv", "word;label\nBarn Owl;bird\n"),
        ("terms.jsonl", '{"id":"Barn Owl","labels":[]}\n'),
        (
            "terms.ttl",
            "@prefix skos: <http://www.w3.org/2004/02/skos/core#> .\n"
            '<urn:owl> a skos:Concept; skos:prefLabel "Barn Owl"@en .\n',
        ),
    ],
)
def test_terms_come_from_a_list_or_a_thesaurus(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    outcome = orepipe("word-features", "--terms", tmp_path / name, stdin=[{"text": "a barn owl"}])
    assert by_word(outcome) == {"Barn Owl": {"a _": 1}, "a": {"_ Barn Owl": 1}}


def test_acronyms_and_names_leave_ordinary_words_alone():
    text = ["The IT team likes it. Open a window on Windows. We sell Birds and dna."]
    found = word_features(text, lemma=True, terms=["IT", "Windows", "birds", "DNA"])
    assert {"IT", "it", "Windows", "window", "birds", "DNA"} <= found.keys()
    assert found["Windows"] == {"on _": 1, "_ .": 1}
    for styled in ["Windows", "Birds"], ["WINDOW", "BIRD"]:
        assert "window" not in word_features(text, lemma=True, terms=styled)


def test_a_folder_that_is_mostly_passed_over_is_told_of(tmp_path):
    for name in "a.rst", "b.rst":
        (tmp_path / name).write_text("Owls fly.")
    assert "--from" not in orepipe("word-features", tmp_path, status=1).stderr
    (tmp_path / "c.txt").write_text("Owls fly.")
    assert "2 files that end in .rst are not read" in orepipe("word-features", tmp_path).stderr
    (tmp_path / "d.txt").write_text("Owls fly.")
    assert not orepipe("word-features", tmp_path).stderr


def test_phrases_are_found_in_a_pipe_as_by_the_library():
    outcome = orepipe("word-features", "--phrases", stdin=[{"text": text} for text in corpus()])
    assert "bone marrow" in by_word(outcome)
    assert by_word(outcome) == word_features(corpus(), phrases=True)
