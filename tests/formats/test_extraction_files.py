"""Seeds, feedback and the index file."""

import sqlite3
from contextlib import closing

import pytest

from orepipe.formats.extraction.feedback import append_feedback, read_feedback
from orepipe.formats.extraction.index import open_index
from orepipe.formats.extraction.pairs import SEED_FORMATS, csv_row, read_seeds
from orepipe.formats.extraction.terms import read_terms
from orepipe.formats.io.source import Source
from orepipe.miners.core.errors import OrepipeError
from orepipe.miners.extraction import Document, Record
from orepipe.miners.extraction.loop import Loop, User
from orepipe.miners.extraction.settings import Settings
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.text.tagging import Tagger

PAIRS = [("Ax, Inc", "Oslo"), ("Bo", "1999")]


def seeds(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    return read_seeds(Source(str(tmp_path / name), SEED_FORMATS.of(name)))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", '{"record":["Ax, Inc","Oslo"],"docs":[]}\n["Bo",1999]\n["Bo","1999"]'),
        ("a.csv", '"Ax, Inc",Oslo\nBo,1999\n'),
        ("a.csv", "My seeds;;\n\nCompany;Home town;\nAx, Inc;Oslo;\n;;\n Bo ;1999;\n"),
        ("a.csv", ',Name,Seat,Note\n,"Ax, Inc",Oslo,new\n,Bo,1999,\n'),
        ("a.tsv", "firm\tseat\nAx, Inc\tOslo\nBo\t1999"),
        ("a.csv", '会社名,所在地\n"Ax, Inc",Oslo\nBo,1999\n'),
    ],
)
def test_seeds_as_people_write_them(tmp_path, name, text):
    assert seeds(tmp_path, name, text) == PAIRS


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "Bo,Lima\nAx, Inc,Oslo\nCy,Rome\n", "a.csv:2: .*quotes around a name"),
        ("a.csv", "Bo,Lima\n,Oslo\n", "a.csv:2: .*has an empty name"),
        ("a.jsonl", '\n{"record":["Ax"]}', "a.jsonl:2: .*it must be two names"),
        ("a.jsonl", '{"text":"a"}', "a.jsonl:1: .*but got a document"),
        ("a.jsonl", "\n", "there are no seeds"),
    ],
)
def test_bad_seeds(tmp_path, name, text, message):
    with pytest.raises(OrepipeError, match=message):
        seeds(tmp_path, name, text)


def test_a_result_is_no_formula():
    assert csv_row(Record(("=A1", "b"), 0.5, ["1", "2"], "x, y")) == b'\'=A1,b,0.5,1|2,"x, y"\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_answer_is_added_to_any_file_and_the_last_one_wins(tmp_path, encoding):
    path = tmp_path / "answers"
    path.write_text('{"record":["é","b"],"ok":true}\n{"record":["c","d"],"ok":true}', encoding)
    append_feedback(str(path), {("é", "b"): False})
    assert list(read_feedback(str(path)).items()) == [(("c", "d"), True), (("é", "b"), False)]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"record":["a","b"],"ok":"false"}', "answers:1: the line has no verdict"),
        ('{"version":3}', "answers:1: this is feedback of version 3; upgrade"),
    ],
)
def test_bad_feedback(tmp_path, line, message):
    (tmp_path / "answers").write_text(line)
    with pytest.raises(OrepipeError, match=message):
        read_feedback(str(tmp_path / "answers"))


def test_a_file_that_is_not_our_index_is_left_alone(tmp_path):
    text, other, newer = tmp_path / "text", tmp_path / "other", tmp_path / "newer"
    text.write_text("documents, not an index\n" * 50)
    with open_index(str(newer)):
        pass
    for path, statement in ((other, "CREATE TABLE t(a)"), (newer, "PRAGMA user_version = 3")):
        with closing(sqlite3.connect(path)) as database:
            database.execute(statement)
    for path, message in ((text, "not an index"), (other, "not an index"), (newer, "version 3")):
        before = path.read_bytes()
        with pytest.raises(OrepipeError, match=message), open_index(str(path)):
            pass
        assert path.read_bytes() == before


def test_a_model_that_is_retrained_in_place_tags_again(tmp_path):
    spacy = pytest.importorskip("spacy")
    homes = [("Ax", "Oslo"), ("Bo", "Lima"), ("Cy", "Rome"), ("Di", "Bern")]
    settings = Settings(tagger=f"spacy:{tmp_path / 'model'}")

    def train(known):
        nlp = spacy.blank("en")
        nlp.add_pipe("entity_ruler").add_patterns(
            [{"label": "ORG", "pattern": firm} for firm, _ in known]
            + [{"label": "LOC", "pattern": city} for _, city in known]
        )
        nlp.to_disk(tmp_path / "model")
        return Tagger(settings.tagger).version

    def found():
        with open_index(str(tmp_path / "index")) as index:
            index.update(Document(firm, f"{firm} is based in {city}.") for firm, city in homes)
            extraction = Loop(index, homes[:2], {}, settings, Runner(1), User()).run()
        return [each.record for each in extraction.records]

    version = train(homes[:3])
    assert found() == [("Cy", "Rome")]
    assert train(homes[:3]) == version
    train([*homes[:2], homes[3]])
    assert found() == [("Di", "Bern")]


@pytest.mark.parametrize(
    "text",
    [
        "Ax,Oslo,yes\nBo,,no\n",
        "My answers;;;\n\n;Firm;Seat;Keep\n;Ax;Oslo;TRUE\n;Cy;Rome;\n;Bo;;0\n",
        "ok,right,left,note\ny,Oslo,Ax,fine\nn,,Bo,\n",
    ],
)
def test_feedback_as_csv_is_read_and_added_to(tmp_path, text):
    path = tmp_path / "answers.csv"
    path.write_text(text)
    append_feedback(str(path), {("=D, u", "Nice"): False})
    expected = {("Ax", "Oslo"): True, "Bo": False, ("=D, u", "Nice"): False}
    assert read_feedback(str(path)) == expected


@pytest.mark.parametrize("text", ["Ax,Oslo,yes\nBo,Lima,maybe\n", "Ax,Oslo\nBo,Lima\n"])
def test_csv_feedback_needs_verdicts(tmp_path, text):
    (tmp_path / "answers.csv").write_text(text)
    with pytest.raises(OrepipeError, match=r"answers.csv:2: the verdict is"):
        read_feedback(str(tmp_path / "answers.csv"))


@pytest.mark.parametrize(
    "table",
    [
        "fever,symptom\nrash,symptom\n",
        "code,Term\nR50,fever\nR21,rash\nR00,\n",
        "name,Symptoms\nAda,fever\nBo,rash\n",
    ],
)
def test_the_column_of_a_word_list(tmp_path, table):
    (path := tmp_path / "terms.csv").write_text(table)
    assert read_terms(Source(str(path), "csv"), "symptom") == ["fever", "rash"]
