"""Where results go. The contract tests try the main cases on every subcommand."""

import os

import click
import pytest

from orepipe.cli.outputs import output_format
from orepipe.formats.io.atomic import atomic_file
from tests.cli.contract import usage_error
from tests.support import SAMPLES, shell

ROWS = '{"items":["a"]}\n'
RESULT = '{"items":["a"],"support":1}\n'
MINE = "orepipe streamcompress --min-count 1 --emit all"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "rows.jsonl").write_text(ROWS)
    return tmp_path


@pytest.mark.parametrize(
    "script",
    [
        f"{MINE} rows.jsonl -o $PWD/./rows.jsonl",
        f"ln rows.jsonl other; {MINE} other -o rows.jsonl",
        f"{MINE} -o rows.jsonl <rows.jsonl",
        f"{MINE} /dev/stdin -o rows.jsonl <rows.jsonl",
        f"{MINE} rows.jsonl >>rows.jsonl",
        f"{MINE} . >>rows.jsonl",
        f"mkdir links; ln -s ../rows.jsonl links; {MINE} links -o rows.jsonl",
        "orepipe wrapper-apply --wrapper - page.html -o rows.jsonl <rows.jsonl",
        f"orepipe mail-links --source . {SAMPLES}/mail -o rows.jsonl",
        f"orepipe bootstrap-extract --seeds {SAMPLES}/companies/seeds.csv . --report rows.jsonl",
    ],
)
def test_an_input_is_spared(folder, script):
    assert "write to another file" in shell(script, status=2, cwd=folder).stderr
    assert (folder / "rows.jsonl").read_text() == ROWS


@pytest.mark.parametrize("path", ["", "nowhere/"])
def test_an_output_needs_a_name(path):
    assert usage_error("dom2trees", "-o", path) == f"-o needs the name of a file, not {path!r}"


def test_two_outputs_differ_before_either_exists(tmp_path):
    seeds, new = SAMPLES / "companies/seeds.csv", tmp_path / "new"
    refusal = usage_error("bootstrap-extract", "--seeds", seeds, "--index", new, "--report", new)
    assert refusal.startswith(f"--index {new} is the same file as --report {new}")


@pytest.mark.parametrize("output", ["-o out.csv", "-o out.dat", "-o out.jsonl.gz", ">>out.jsonl"])
def test_earlier_results_in_the_input_folder_are_not_read(folder, output):
    script = f"{MINE} . {output}; zcat -f out.* >.first; {MINE} . {output}; zcat -f out.*"
    second = shell(script, cwd=folder).text
    assert second == (folder / ".first").read_text() * (2 if ">>" in output else 1)


@pytest.mark.parametrize(
    "output", ["/dev/fd/1 >>log", "/dev/stderr 2>>log", "/dev/fd/7 7>>log", "link >>log"]
)
def test_an_open_file_is_appended_to(folder, output):
    shell(f"echo old >log; ln -s /dev/stdout link; {MINE} rows.jsonl -o {output}", cwd=folder)
    assert (folder / "log").read_text() == "old\n" + RESULT


def test_a_closed_pipe_is_silent_under_any_name():
    search = "seq -s ' ' 20 | orepipe streamcompress --from fimi --min-count 1 --emit all"
    assert shell(f"{search} -o /dev/fd/1 | head -1", status=141).stderr == ""


def test_messages_for_a_closed_stderr_go_nowhere(folder):
    shell(f"(echo bad; cat rows.jsonl) | {MINE} --skip-bad -o out 2>&-", cwd=folder)
    assert (folder / "out").read_text() == RESULT


def test_an_extension_implies_a_format():
    writes = ("jsonl", "csv", "png", "cxt")
    for name in writes:
        assert output_format(f"a.{name}", None, writes) == name
    assert output_format("a.tsv", "csv", writes) == "csv"
    for path, to in (("a.tsv", None), ("a.pdf", None), ("a.xlsx", "csv"), ("a.png", "cxt")):
        with pytest.raises(click.UsageError):
            output_format(path, to, writes)


@pytest.mark.parametrize("has_tmpfile", [True, False])
def test_a_draft_has_no_name_and_keeps_the_mode(folder, monkeypatch, has_tmpfile):
    if not has_tmpfile:
        monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    target = folder / "rows.jsonl"
    target.chmod(0o640)
    with atomic_file(str(target), durable=True) as file:
        file.write(b"new")
        assert os.listdir(folder) == ["rows.jsonl"]
        assert target.read_text() == ROWS
    assert os.listdir(folder) == ["rows.jsonl"]
    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o640)
