import json

import pytest

from orepipe.formats.io.source import Source
from orepipe.formats.json import jsonl
from orepipe.miners.core.errors import DataError
from tests.support import orepipe

RECORDS = [{"a": "x ] y"}, {"a": [[1], {"b": "{\n"}]}, {"a": "é"}]


def read(tmp_path, text, **options):
    path = tmp_path / "a.json"
    path.write_text(text)
    return list(jsonl.read(Source(path, **options), lambda value, line: (line, value)))


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        (json.dumps(RECORDS), [1, 2, 3]),
        (json.dumps(RECORDS, indent=1), [2, 5, 15]),
        ("\n".join(json.dumps(each, indent=1) for each in RECORDS), [1, 4, 14]),
        ("\n\n[" + ",\n".join(map(json.dumps, RECORDS)) + "]", [3, 4, 5]),
        (json.dumps(RECORDS[:2]) + json.dumps(RECORDS[2:]), [1, 2, 3]),
    ],
)
def test_records_that_are_not_in_lines(tmp_path, text, lines):
    assert read(tmp_path, text) == list(zip(lines, RECORDS, strict=True))


@pytest.mark.parametrize("indent", [None, 2])
def test_a_long_array_of_lists(tmp_path, indent):
    baskets = [[f"item {number}", "tea"] for number in range(100_000)]
    assert [each for _, each in read(tmp_path, json.dumps(baskets, indent=indent))] == baskets


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[\n{"a": 1},\n{"a": 2},\n', "a.json:3: the array is not closed"),
        ('[\n{"a": 1},\n{"a":\n nope}\n]', "a.json:4: not valid JSON"),
        ('[\n{"a": 1},\n{"a": NaN}\n]', "a.json:3: not valid JSON"),
    ],
)
def test_a_faulty_array_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(DataError, match=message):
        read(tmp_path, text)


def test_skipping_a_bad_record_of_an_array_keeps_the_others(tmp_path):
    skipped = []
    text = '[\n  {"a": 1},\n  {"a": nope},\n  {"a": 3}\n]'
    assert read(tmp_path, text, skip=skipped.append) == [(2, {"a": 1}), (4, {"a": 3})]
    assert [error.line for error in skipped] == [3]


def test_a_followed_log_must_be_in_lines(tmp_path):
    (tmp_path / "a.json").write_text('[["a"],["b"]]\n')
    arguments = tmp_path / "a.json", "--min-support", "1", "--state", tmp_path / "state"
    assert "jq -c" in orepipe("streamcompress", *arguments, status=1).stderr
