"""The behaviour that every subcommand shares."""

import bz2
import gzip
import json
import lzma
import os
import pty
import signal
import subprocess
import time

import pytest

from orepipe.cli.main import orepipe as group
from orepipe.formats.compression import through_codec
from tests.cli.contract import COMMANDS, Subject
from tests.support import ROOT, orepipe, shell


@pytest.fixture(scope="module", params=COMMANDS)
def subject(request, tmp_path_factory):
    return Subject(request.param, tmp_path_factory.mktemp("contract"))


@pytest.fixture
def jsonl_subject(subject):
    if subject.contract.format != "jsonl":
        pytest.skip("reads no JSONL")
    return subject


def test_writes_jsonl_and_nothing_on_stderr(subject):
    outcome = subject.run("-", stdin=subject.input)
    assert outcome.stdout == subject.expected
    records = outcome.records if subject.contract.writes_lines else [json.loads(outcome.stdout)]
    assert all(isinstance(record, dict) for record in records)
    assert outcome.stderr == ""


def test_reads_plain_and_compressed_files(subject):
    paths = [subject.file(subject.input)]
    for suffix, codec in {".gz": gzip, ".bz2": bz2, ".xz": lzma}.items():
        paths.append(subject.file(codec.compress(subject.input), suffix))
    paths.append(subject.file(b"", ".zst"))
    with paths[-1].open("wb") as file, through_codec(file, ".zst", "wb") as packed:
        packed.write(subject.input)
    for path in paths:
        assert subject.run(path).stdout == subject.expected


def test_refuses_a_truncated_archive(subject):
    path = subject.file(gzip.compress(subject.input)[:-12], ".gz")
    assert f"{path}: cannot be unpacked" in subject.run(path, status=1).stderr


def test_names_a_missing_file(subject):
    assert "nowhere.jsonl" in subject.run("nowhere.jsonl", status=1).stderr


def test_empty_input(subject):
    outcome = subject.run(status=subject.contract.empty_status)
    assert len(outcome.records) == subject.contract.empty_results


def test_output_depends_on_neither_jobs_nor_hash_seed_nor_locale(subject):
    for jobs, locale in (("1", "C"), ("3", "C.UTF-8")):
        env = {"PYTHONHASHSEED": jobs, "LC_ALL": locale, "PYTHONUTF8": "0"}
        assert subject.run("-j", jobs, stdin=subject.input, env=env).stdout == subject.expected


def test_output_file_appears_whole_or_not_at_all(subject, tmp_path):
    target = tmp_path / "out.jsonl"
    assert subject.run("-o", target, stdin=subject.input).stdout == b""
    assert target.read_bytes() == subject.expected
    target.write_text("old")
    subject.run("-o", target, "-", "nowhere.jsonl", stdin=subject.input, status=1)
    assert target.read_text() == "old"
    assert os.listdir(tmp_path) == ["out.jsonl"]


def test_a_full_disk_is_one_message(subject):
    outcome = subject.run("-o", "/dev/full", stdin=subject.input, status=1)
    assert outcome.stderr == "orepipe: No space left on device\n"


def test_a_closed_pipe_ends_the_run_silently(subject):
    reader, writer = os.pipe()
    os.close(reader)
    process = subject.start(stdin=subprocess.PIPE, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert process.communicate(subject.input)[1] == b""
    assert process.returncode == 141


def test_ctrl_c_exits_130_and_leaves_no_file(subject, tmp_path):
    process = subject.start("-o", tmp_path / "out", stdin=subprocess.PIPE, stderr=subprocess.PIPE)
    while not os.listdir(tmp_path) and process.poll() is None:
        time.sleep(0.01)
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 130
    assert process.communicate()[1] == b""
    assert os.listdir(tmp_path) == []


@pytest.mark.parametrize("quiet", [False, True])
def test_a_terminal_gets_a_summary_unless_quiet(subject, quiet):
    screen, terminal = pty.openpty()
    flags = ["--quiet"] if quiet else []
    process = subject.start(*flags, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=terminal)
    assert process.communicate(subject.input)[0] == subject.expected
    os.write(terminal, b"<end>")
    shown = b""
    while not shown.endswith(b"<end>"):
        shown += os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    assert shown == b"<end>" if quiet else f"orepipe {subject.name}: ".encode() in shown


def test_a_usage_error_exits_2(subject):
    assert "--jobs" in subject.run("--jobs", "0", status=2).stderr


def test_help_ends_with_an_example_that_runs(subject):
    example = orepipe(subject.name, "--help").text.rpartition("Example:")[2]
    assert f"orepipe {subject.name}" in example
    assert shell(example).stdout


def test_has_a_page_in_the_manual(subject):
    page = (ROOT / "docs" / f"{subject.name}.md").read_text()
    shared = (ROOT / "docs" / "commands.md").read_text()
    for option in group.get_command(None, subject.name).params:
        name = max(option.opts, key=len)
        assert not name.startswith("--") or name in page or name in shared


SPELLINGS = {
    "utf-8 mark": lambda data: b"\xef\xbb\xbf" + data,
    "utf-16": lambda data: data.decode().encode("utf-16"),
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "blank lines": lambda data: b"\n" + data.replace(b"\n", b"\n \n"),
    "no final newline": lambda data: data.rstrip(b"\n"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_jsonl_as_people_save_it(jsonl_subject, spelling):
    respelt = SPELLINGS[spelling](jsonl_subject.input)
    assert jsonl_subject.run(stdin=respelt).stdout == jsonl_subject.expected


def test_json_that_is_not_lines_names_jq(jsonl_subject):
    records = [json.loads(line) for line in jsonl_subject.input.splitlines()]
    for text in (
        json.dumps(records),
        json.dumps(records, indent=2),
        json.dumps(records[0], indent=2),
    ):
        assert "jq -c" in jsonl_subject.run(stdin=text, status=1).stderr


@pytest.mark.parametrize("bad", [b'{"id":"x","', b'{"id":NaN}', b'["\\ud800"]', b"\x00\xff\x01"])
def test_a_bad_line_is_named_or_skipped(jsonl_subject, bad):
    first, rest = jsonl_subject.input.split(b"\n", 1)
    path = jsonl_subject.file(b"\n".join([first, bad, rest]))
    assert f"{path}:2: " in jsonl_subject.run(path, status=1).stderr
    outcome = jsonl_subject.run(path, "--skip-bad")
    assert outcome.stdout == jsonl_subject.expected
    assert f"{path}:2: " in outcome.stderr
    assert "1 skipped" in outcome.stderr


def test_the_wrong_kind_of_record_is_named(jsonl_subject):
    outcome = jsonl_subject.run(stdin=[{"intent": ["a"], "support": 1}], status=1)
    assert "but got a concept" in outcome.stderr
