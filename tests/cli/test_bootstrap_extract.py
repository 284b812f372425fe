import csv
import fcntl
import json
import os
import pty
import shutil
import signal
import sqlite3
import subprocess
import termios
import time
from contextlib import closing, contextmanager

import pytest

from tests.cli.contract import Contract
from tests.support import ENVIRONMENT, FIXTURES, OREPIPE, SAMPLES, jsonl, orepipe

FOLDER = SAMPLES / "companies"
NEWS, SEEDS = FOLDER / "news.jsonl", FOLDER / "seeds.csv"
SAVED = FIXTURES / "extraction"
CONTRACT = Contract(["--seeds", SEEDS], NEWS.read_bytes())


def extract(*arguments, seeds=SEEDS, **options):
    return orepipe("bootstrap-extract", "--seeds", seeds, *arguments, **options)


def found(outcome):
    return {tuple(each["record"]) for each in outcome.records}


def written(path, content):
    path.write_bytes(content if isinstance(content, bytes) else jsonl(content))
    return path


@pytest.fixture(scope="module")
def plain():
    return extract(NEWS)


def test_writes_new_records_best_first(plain):
    assert len(plain.records) >= 11
    assert {("Ondine Robotics Inc", "Boston"), ("Kestrel Data Inc", "Austin")} <= found(plain)
    assert not {right for _, right in found(plain)} & {"Seattle", "Rome", "Ottawa", "Madrid"}
    confidences = [each["confidence"] for each in plain.records]
    assert confidences == sorted(confidences, reverse=True)
    (record,) = (each for each in plain.records if each["record"][1] == "Munich")
    assert list(record) == ["record", "confidence", "docs", "evidence"]
    assert record["docs"] == ["n11", "n28"]
    assert all(name in record["evidence"] for name in record["record"])


def test_csv_output_serves_as_seeds(plain, tmp_path):
    extract(NEWS, "-o", tmp_path / "out.csv")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))
    assert [[row["left"], row["right"]] for row in rows] == [r["record"] for r in plain.records]
    assert ("Quillon Software Inc", "Seattle") in found(extract(NEWS, seeds=tmp_path / "out.csv"))


def test_japanese_with_learned_queries(tmp_path):
    outcome = extract(
        *(FOLDER / "news-ja.jsonl", "--max-docs", 11, "--report", tmp_path / "report"),
        seeds=FOLDER / "seeds-ja.jsonl",
    )
    assert {right for _, right in found(outcome)} == {
        "京都市",
        "名古屋市",
        "神戸市",
        "横浜市",
        "広島市",
    }
    queries = json.loads((tmp_path / "report").read_text())["rounds"][1]["queries"]
    assert '"本社"' in [query.replace(" ", "") for query in queries]


def test_a_folder_of_text_files_and_a_date_type_in_mixed_case(tmp_path):
    people = {"John Marsh": "4 May 1901", "Mary Reed": "9 June 1950", "Peter Hale": "1 March 1977"}
    (tmp_path / "docs").mkdir()
    for name, day in people.items():
        (tmp_path / "docs" / f"{name}.txt").write_text(f"{name} was born\non {day}.")
    seeds = written(tmp_path / "seeds.jsonl", list(people.items())[:2])
    (record,) = extract("docs", "--types", "Person, Date", seeds=seeds, cwd=tmp_path).records
    assert (record["record"], record["docs"]) == (
        ["Peter Hale", "1 March 1977"],
        ["docs/Peter Hale.txt"],
    )


def test_a_real_spacy_model():
    pytest.importorskip("en_core_web_sm")
    outcome = extract(NEWS, "--tagger", "spacy:en_core_web_sm")
    assert ("Varnel Systems Ltd", "Helsinki") in found(outcome)


def test_query_words_in_seeds_and_documents_are_text(tmp_path):
    names = ["AND", 'Say "When', "Star*", "NEAR(", "OR NOT"]
    documents = [
        {
            "text": f"{name} is based in Town{n}.",
            "entities": [
                {"start": 0, "end": len(name), "type": "ORG"},
                {"start": len(name) + 13, "end": len(name) + 18, "type": "LOC"},
            ],
        }
        for n, name in enumerate(names)
    ]
    seeds = written(
        tmp_path / "seeds.jsonl", [[name, f"Town{n}"] for n, name in enumerate(names[:4])]
    )
    outcome = extract(seeds=seeds, stdin=documents)
    assert (found(outcome), outcome.stderr) == ({("OR NOT", "Town4")}, "")


def test_seeds_that_occur_nowhere_are_named(tmp_path):
    lost = [["Nobody Inc", "Seattle"], ["*", '"']]
    error = extract(NEWS, seeds=written(tmp_path / "a.jsonl", lost), status=1).stderr
    assert 'no document holds both names of any seed: (Nobody Inc, Seattle), (*, ")' in error
    outcome = extract(
        NEWS, seeds=written(tmp_path / "a.csv", SEEDS.read_bytes() + b"Nobody,Oslo\n")
    )
    assert outcome.stderr.endswith("no document holds both names of the seeds (Nobody, Oslo)\n")
    assert outcome.records


def test_an_entity_outside_the_text_names_the_line():
    bad = {"text": "short", "entities": [{"start": 2, "end": 9, "type": "ORG"}]}
    assert "<stdin>:2: the entity" in extract(stdin=[{"text": "a"}, bad], status=1).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--max-docs 0.1", "--max-docs must be a count such as 500, or a share such as 10%"),
        ("--types ORG", "--types must be two entity types"),
        ("--max-docs 9 --tau1 0.1", "--tau2 must be at most --tau1"),
        ("--tagger magic", "--tagger must be auto, given, builtin or spacy:MODEL"),
        ("--ask 3", "--ask needs --feedback"),
    ],
)
def test_usage_errors(options, message):
    assert message in extract(NEWS, *options.split(), status=2).stderr


def test_the_report_keeps_the_keys_of_version_1(tmp_path):
    extract(NEWS, "--max-docs", "60%", "--report", tmp_path / "report")
    now, saved = (json.loads(p.read_text()) for p in (tmp_path / "report", SAVED / "report-1.json"))
    assert (now["version"], now["docs_read"], now["docs_total"]) == (1, 24, 40)
    assert now["rounds"][0]["queries"][0] == '"Quillon Software Inc" AND "Seattle"'
    assert '"based"' in now["rounds"][1]["queries"]
    assert "<1> , based in <2>" in [each["pattern"] for each in now["rounds"][-1]["patterns"]]
    assert now.keys() >= saved.keys()
    assert now["rounds"][0].keys() >= saved["rounds"][0].keys()
    assert now["rounds"][0]["patterns"][0].keys() >= saved["rounds"][0]["patterns"][0].keys()


def test_changed_and_removed_documents_leave_no_stale_record(plain, tmp_path):
    index = tmp_path / "index"
    assert extract(NEWS, "--index", index).stdout == plain.stdout
    lines = NEWS.read_bytes().replace(b"Helsinki", b"Stockholm").splitlines(keepends=True)
    changed = b"".join(line for line in reversed(lines) if b"Lyon" not in line)
    outcome = extract("--index", index, stdin=changed)
    assert outcome.stdout == extract(stdin=changed).stdout
    assert {"Helsinki", "Stockholm", "Lyon"} & {right for _, right in found(outcome)} == {
        "Stockholm"
    }
    assert extract(written(tmp_path / "none.jsonl", b""), "--index", index).stdout == b""


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_update_leaves_the_old_index(plain, tmp_path, stop):
    index = tmp_path / "index"
    extract(NEWS, "--index", index)
    size = index.stat().st_size
    command = [OREPIPE, "bootstrap-extract", "--seeds", SEEDS, "--index", index]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=ENVIRONMENT) as process:
        while index.stat().st_size == size:  # until the update has spilled into the file
            process.stdin.write(jsonl([{"text": "Other words. " * 1000}] * 10))
            process.stdin.flush()
        assert "another run is using this index" in extract("--index", index, status=1).stderr
        process.send_signal(stop)
        assert process.wait(60) == -stop
    assert extract("--index", index).stdout == plain.stdout


def test_cached_tags_are_used(tmp_path):
    extract(NEWS, "--index", tmp_path / "index")
    with closing(sqlite3.connect(tmp_path / "index")) as index, index:
        index.execute("UPDATE tags SET entities = replace(entities, 'LOC', 'MISC')")
    extract(NEWS, "--index", tmp_path / "index", "--report", tmp_path / "report")
    assert json.loads((tmp_path / "report").read_text())["types"] == ["ORG", "MISC"]


def test_opens_the_files_of_version_1(tmp_path):
    shutil.copy(SAVED / "index-1.db", tmp_path)
    outcome = extract(
        *("--index", tmp_path / "index-1.db", "--feedback", SAVED / "feedback-1.jsonl"),
        seeds=SAVED / "seeds-1.jsonl",
    )
    assert {each["record"][1]: each["docs"] for each in outcome.records} == {
        "Bern": ["d4"],
        "Zürich": ["d5"],
    }


@contextmanager
def at_a_terminal(feedback):
    """Asks about two records a round, with the documents on a pipe."""
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [OREPIPE, "bootstrap-extract", "--seeds", SEEDS, "--ask", "2", "--feedback", feedback],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=ENVIRONMENT,
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(terminal, termios.TIOCSCTTY, 0),
    )
    os.set_blocking(screen, False)

    def answer(keys):
        shown = b""
        while not shown.endswith(b"asking: "):
            assert process.poll() is None
            try:
                shown += os.read(screen, 4096)
            except BlockingIOError:
                time.sleep(0.01)
        os.write(screen, keys)
        return shown.decode()

    try:
        process.stdin.write(NEWS.read_bytes())
        process.stdin.close()
        yield process, answer
    finally:
        process.kill()
        process.wait()
        process.stdout.close()
        os.close(screen)
        os.close(terminal)


def answers_in(path):
    return [
        (each["record"][1], each["ok"]) for each in map(json.loads, path.read_text().splitlines())
    ]


def test_asks_at_the_terminal_about_the_records_in_most_documents(tmp_path):
    with at_a_terminal(tmp_path / "answers") as (process, answer):
        assert "Albrecht Foods Ltd | Munich  (2 documents)" in answer(b"what\n")
        answer(b"no\n")
        assert "Brightloom Software Inc | Denver" in answer(b"Y\n")
        answer(b"\n")
        answer(b"q\n")
        output = process.stdout.read()
        assert process.wait() == 0
    assert answers_in(tmp_path / "answers") == [("Munich", False), ("Denver", True)]
    assert b"Munich" not in output
    assert output == extract(NEWS, "--feedback", tmp_path / "answers").stdout


def test_ctrl_c_at_a_question_loses_no_answer(tmp_path):
    feedback = written(tmp_path / "answers", b'{"record":["Corvina Foods Inc","Lima"],"ok":true}')
    with at_a_terminal(feedback) as (process, answer):
        answer(b"n\n")
        answer(b"\x03")
        assert process.wait(60) == -signal.SIGINT
    assert answers_in(feedback) == [("Lima", True), ("Munich", False)]


def test_under_cron_nothing_waits(plain, tmp_path):
    outcome = extract(NEWS, "--ask", 5, "--feedback", tmp_path / "answers", start_new_session=True)
    assert (outcome.stdout, outcome.stderr) == (plain.stdout, "")
