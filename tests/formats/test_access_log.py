import gzip
import re
from collections import Counter
from random import Random

import pytest

from orepipe.formats.io.source import Source
from orepipe.formats.sets.reader import read_sets
from orepipe.formats.tables.request_scan import COLUMNS, RequestScanner
from tests.support import orepipe

START = "10.0.0.1 - - [10/Oct/2026:13:55:36 +0200] "


def line(second, path):
    return f'::1 - - [10/Oct/2026:13:55:{second:02} +0200] "GET {path} HTTP/1.1" 200 5 "-" "curl"\n'


@pytest.mark.parametrize(
    ("text", "items"),
    [
        (START + '"GET /a HTTP/1.0" 304 -', "method=GET|path=/a|protocol=HTTP/1.0|status=304"),
        (
            START + r'"PUT /a?b=1 HTTP/2" 200 7 "/from" "An \"agent\"" 0.02',
            "method=PUT|path=/a|query=b=1|protocol=HTTP/2|status=200|bytes=7|referrer=/from|"
            r"agent=An \"agent\"|extra=0.02",
        ),
        ("shop:443 " + START + r'"\x16\x03" 400 0 "-" "-"', "site=shop:443|status=400|bytes=0"),
        (START.replace("- [", "ann [") + '"-" 408 -', "user=ann|status=408"),
        (START.replace("- [", "ann b [") + '"-" 408 -', "user=ann b|status=408"),
    ],
)
def test_a_request_is_a_row(tmp_path, text, items):
    (path := tmp_path / "access.log").write_text(text + "\r\n\n")
    (row,) = read_sets(Source(path, "access-log"), ignore="time", scale="nominal").sets()
    assert set(row) == {"client=10.0.0.1", *items.split("|")}


def test_a_list_of_proxies_is_no_virtual_host(tmp_path):
    (path := tmp_path / "access.log").write_text("::1, " + START + '"-" 408 -')
    found = read_sets(Source(path, "access-log"), ignore="time", scale="nominal").sets()
    assert list(found) == [["client=::1, 10.0.0.1", "status=408"]]


def test_another_line_is_refused_with_its_number():
    text = line(1, "/a") + "\nrestarted\nagain\n" + line(2, "/a")
    command = ["itemsets", "--from", "access-log", "--columns", "path"]
    assert "<stdin>:3: this is no request" in orepipe(*command, stdin=text, status=1).stderr
    outcome = orepipe(*command, "--skip-bad", stdin=text)
    assert outcome.records == [{"items": ["path=/a"], "support": 2, "rows": 2}]
    assert "<stdin>:4:" in outcome.stderr


def test_a_folder_yields_its_rotated_logs(tmp_path):
    (tmp_path / "access.log").write_text(line(2, "/a"))
    (tmp_path / "error.log.1").write_text("[notice] started\n")
    (tmp_path / "access.log.1.gz").write_bytes(gzip.compress(line(1, "/a").encode()))
    found = orepipe("itemsets", tmp_path, "--from", "access-log", "--columns", "path").records
    assert found == [{"items": ["path=/a"], "support": 2, "rows": 2}]


def test_a_window_follows_a_folder_of_logs_through_half_a_line(tmp_path):
    (logs := tmp_path / "logs").mkdir()
    command = ["streamcompress", logs, "--from", "access-log", "--columns", "path", "--top", 1]
    command += ["--window", "10s", "--time-key", "time", "--state", tmp_path / "state"]
    whole = "".join(line(at, "/a" if at < 20 else "/b") for at in range(30))
    for cut in (len(whole) // 2 + 20, len(whole) - 3):
        (logs / "access.log").write_text(whole[:cut])
        orepipe(*command)
    (logs / "access.log").unlink()
    (logs / "access.log.1").write_text(whole)
    (found,) = orepipe(*command).records
    assert (found["items"], found["support"], found["seen"]) == (["path=/b"], 10, 30)


@pytest.mark.parametrize(
    ("content", "cause", "format"),
    [
        (line(1, "/a,b").encode() * 2, "a web server's access log", "access-log"),
        ("a\tb\tc\r\nx\t1\t2\r\ny\t3\t4\r\n".encode("utf-16"), "separated by tabs", "csv"),
        (b"Sales\n\na;b;c\nx;1,5;2\ny;3;4\n", "separated by semicolons", "csv"),
        (b"tea,jam\ntea\njam\negg,jam,tea\n", "separated by commas", "csv"),
        (b"1 2 3\n2\n", "separated by spaces", "fimi"),
        (b"commit abcdef0\nAuthor: A\n\n    Fix\n\nio.c\n", "git log", "git-log"),
        (b"B\n\n1\n1\n\nhen\negg\nX\n", "a formal context", "cxt"),
    ],
)
def test_what_is_not_json_is_named_with_a_format_that_reads_it(tmp_path, content, cause, format):
    (path := tmp_path / "input.txt").write_bytes(content)
    for given, stdin in (([path], b""), ([], content)):
        said = orepipe("itemsets", *given, stdin=stdin, status=1).stderr
        assert said.endswith(f"{cause}; give --from {format}\n")
        assert orepipe("itemsets", *given, "--from", format, "--min-count", 1, stdin=stdin).records


def escaped(ends=""):
    return rf'[^"\\{ends}]*+(?:\\.[^"\\{ends}]*+)*+'


# What earlier releases read, and saved streams have counted.
GRAMMAR = re.compile(
    r"(?:([^ ,]++) )??([^ ,]++(?:, ?[^ ,]++)*+) "
    r"(?:- |[^ ]++ (?=[^ ]++ \[))(?:-|([^\[]+?)) \[(\d\d/\w+/[\d:]+ [-+]\d{4})\] "
    rf'"(?:([A-Z-]+) ({escaped(" ?")})(?:\?({escaped(" ")}))?(?: (HTTP/[\d.]+))?"|{escaped()}") '
    rf'(\d{{3}}) (?:-|(\d+))(?: "(?:-|({escaped()}))" "(?:-|({escaped()}))")?(?: (.*\S))?\s*'
)


def test_the_scanner_reads_damaged_lines_as_the_grammar_does():
    random = Random(0)
    lines = [
        line(1, "/a?b=1")[:-1],
        'shop ::1, ::2 me ann [01/Oct/2026:13:55:36 -0200] "GET /\\" HTTP/2" 404 - "/é" "a b" 1 ',
        START + '"\\x16" 400 0',
    ]
    outcomes = Counter()
    for _ in range(20_000):
        letters = list(random.choice(lines))
        for _ in range(random.randrange(4)):
            at = random.randrange(len(letters))
            letters[at : at + random.randrange(3)] = random.choices(' ,"\\[]?-1A\t', k=at % 2)
        text, scanner = "".join(letters), RequestScanner()
        scanner.scan(f"{text}\n".encode(), 0, 1)
        expected = GRAMMAR.fullmatch(text)
        found = [
            cell for name in COLUMNS for cell in scanner.column(name).texts(range(len(scanner)))
        ]
        assert found == list(expected.groups("") if expected else ()), text
        outcomes[bool(expected)] += 1
    assert min(outcomes[True], outcomes[False]) > 5_000
