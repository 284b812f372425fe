import pytest

from orepipe.formats.io.source import Source
from orepipe.formats.text import documents
from orepipe.formats.text.documents import read_documents
from orepipe.miners.core.errors import DataError
from orepipe.miners.text.document import Document, Entity
from tests.support import jsonl


def read(tmp_path, content, format="jsonl", **keys):
    path = tmp_path / "input"
    path.write_bytes(content if isinstance(content, bytes) else jsonl(content))
    return list(read_documents(Source(str(path), format), **keys))


def test_entities_come_sorted_once_each_and_with_our_types(tmp_path):
    given = [(5.0, 9.0, "Date"), (0, 3, "GPE"), (0, 3, "location"), (0, 1, "Gene")]
    entities = [dict(zip(("start", "end", "type"), each, strict=True)) for each in given]
    record = {"id": 7, "text": "𠮷野家, 1899", "entities": entities, "sentences": [[5, 9], [0, 4]]}
    assert read(tmp_path, [record]) == [
        Document(
            "7",
            record["text"],
            [Entity(0, 1, "GENE"), Entity(0, 3, "LOC"), Entity(5, 9, "DATE")],
            [(0, 4), (5, 9)],
        )
    ]


def test_no_entities_is_not_the_same_as_an_empty_list(tmp_path):
    records = [{"text": "a", "entities": None}, {"text": "b", "entities": [], "sentences": []}]
    assert read(tmp_path, records) == [Document("1", "a"), Document("2", "b", [])]


def test_other_keys(tmp_path):
    record = {"url": "u", "body": "b"}
    assert read(tmp_path, [record], id_key="url", text_key="body") == [Document("u", "b")]
    with pytest.raises(DataError, match=r'no key "Body" among \["url","body"\]; check --text-key'):
        read(tmp_path, [record], text_key="Body")
    with pytest.raises(DataError, match="check --id-key"):
        read(tmp_path, [record], id_key="link", text_key="body")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"text": None}, "it must be a string"),
        ({"entities": [{"start": 0, "end": 4, "type": "X"}]}, "outside the text, which has 3"),
        ({"entities": [{"start": -1, "end": 2, "type": "X"}]}, "outside the text"),
        ({"entities": [{"start": 2, "end": 1, "type": "X"}]}, "ends before it starts"),
        ({"entities": [{"start": 1, "end": 1, "type": "X"}]}, "is empty"),
        ({"entities": [{"start": "0", "end": 1, "type": "X"}]}, "not a whole number"),
        ({"entities": [{"start": 0.5, "end": 1, "type": "X"}]}, "not a whole number"),
        ({"entities": [{"start": False, "end": 1, "type": "X"}]}, "not a whole number"),
        ({"entities": [{"start": 0, "end": 1}]}, "write it as"),
        ({"entities": {"start": 0}}, "must be an array"),
        ({"sentences": [[0, 9]]}, "outside the text"),
        ({"sentences": [[0, 2], [1, 3]]}, "overlap"),
        ({"sentences": ["東京都"]}, r"write it as \[start,end\]"),
    ],
)
def test_a_fault_names_its_line(tmp_path, fault, message):
    with pytest.raises(DataError, match=message) as raised:
        read(tmp_path, [{"text": "fine"}, {"text": "東京都", **fault}])
    assert raised.value.line == 2


def test_a_text_file_is_one_document_however_it_was_saved(tmp_path):
    for content in (b"a\n\nb\n", b"\xef\xbb\xbfa\r\n\r\nb", "a\n\nb".encode("utf-16")):
        assert read(tmp_path, content, "text") == [Document(str(tmp_path / "input"), "a\n\nb\n")]


def test_one_document_on_each_line(tmp_path):
    path = tmp_path / "input"
    expected = [Document(f"{path}:1", "a"), Document(f"{path}:3", "b")]
    assert read(tmp_path, b"a\n \nb", "lines") == expected


def test_a_long_file_is_cut_at_paragraphs_and_loses_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "PART_BYTES", 20)
    text = "one two\nthree\n\nfour five six.\nab\n" + "x" * 30 + "\nend\n"
    parts = read(tmp_path, text.encode(), "text")
    assert [(part.id.partition(":")[2], part.text) for part in parts] == [
        ("", "one two\nthree\n\n"),
        ("4", "four five six.\n"),
        ("5", "ab\n" + "x" * 30 + "\n"),
        ("7", "end\n"),
    ]


def test_a_column_of_a_table(tmp_path):
    table = b'Survey\nID;Age;Comments\n7;30;"good; cheap"\n8;40;\n;50;slow\n'
    assert read(tmp_path, table, "csv", text_key="comments") == [
        Document("7", "good; cheap"),
        Document(f"{tmp_path / 'input'}:5", "slow"),
    ]
    with pytest.raises(DataError, match=r'no column "text" among "ID", "Age", "Comments"'):
        read(tmp_path, table, "csv")
    with pytest.raises(DataError, match="longer than the header"):
        read(tmp_path, b"id,text\n1,good\n2,fine\n3,good, cheap\n", "csv")


def test_a_web_page_is_sent_to_dom2trees(tmp_path):
    (path := tmp_path / "a.html").write_text("<p>Hello</p>")
    with pytest.raises(DataError, match="dom2trees --to docs"):
        read_documents(Source(str(path), "jsonl"))
