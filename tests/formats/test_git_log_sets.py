import pytest

from orepipe.formats.sets.reader import read_sets
from orepipe.miners.core.errors import DataError

HEAD = "commit {}\nAuthor: A <a@example.org>\nDate:   Mon Jan 4 10:00:00 2027\n\n    Fix io.c\n\n"
FIRST, MERGE, LAST = (HEAD.format(digit * 40) for digit in "abc")


def read(tmp_path, text):
    path = tmp_path / "history.gitlog"
    path.write_text(text)
    return read_sets(path, ids=True)


@pytest.mark.parametrize(
    "files",
    [
        'src/a b.c\n"caf\\303\\251.c"\n',
        '1\t0\t{lib => src}/a b.c\n-\t-\told.c => "caf\\303\\251.c"\n',
        'M\tsrc/a b.c\nR100\told.c\t"caf\\303\\251.c"\n',
    ],
)
def test_a_commit_is_the_set_of_its_files(tmp_path, files):
    found = read(tmp_path, f"{FIRST}Notes:\n    seen\n\n{files}\n{MERGE}{LAST}gc.c\n")
    assert list(found.sets()) == [["src/a b.c", "café.c"], ["gc.c"]]
    assert list(found.ids) == ["a" * 40, "c" * 40]


def test_a_commit_may_span_blocks_and_errors_have_their_line(tmp_path):
    files = [f"src/{number:0100}.c" for number in range(25_000)]
    text = FIRST + "\n".join(files) + "\n\n" + LAST + "gc.c commit abcdef0\n"
    assert list(read(tmp_path, text).sets()) == [files, ["gc.c commit abcdef0"]]
    with pytest.raises(DataError) as raised:
        read(tmp_path, text + FIRST + "diff --git a b\n")
    assert raised.value.line == text.count("\n") + 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (FIRST + LAST, "lists no files"),
        (FIRST + " io.c | 2 +-\n", "lists no files"),
        (FIRST + "diff --git a/io.c b/io.c\n", "has patches"),
        (FIRST + "io.c\0\0" + LAST, "-z"),
        ("abc1234 Fix io.c\nio.c\n", "commit HASH"),
    ],
)
def test_another_kind_of_log_is_refused(tmp_path, text, cause):
    with pytest.raises(DataError, match=cause):
        read(tmp_path, text)
