"""Word lists, patterns, tags in the text, feedback as CSV, and banned names."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.cli.test_bootstrap_extract import NEWS, SAVED, extract, found

CAUSES = {
    "Leaf rust": "yellow spots",
    "Black rot": "wilting",
    "Club root": "swellings",
    "Fire blight": "cankers",
}


@pytest.fixture
def garden(tmp_path):
    lines = (f"{pest} often causes {sign} in summer.\n" for pest, sign in CAUSES.items())
    (tmp_path / "notes.txt").write_text("".join(lines) + "Each pest has a sign.\n")
    (tmp_path / "seeds.csv").write_text("pest,sign\nleaf rust,yellow spots\nblack rot,wilting\n")
    (tmp_path / "pests.txt").write_text("leaf rust\nblack rot\nclub root\nfire blight\nrot\n")
    (tmp_path / "signs.csv").write_text("Sign;Note\nyellow spot;a\nwilting;\nswelling;\ncanker;\n")
    return lambda options, **more: extract(
        "notes.txt", *options.split(), seeds="seeds.csv", cwd=tmp_path, **more
    )


def test_word_lists_make_entities_and_a_header_is_no_seed(garden):
    outcome = garden("--terms pest=pests.txt --terms sign=signs.csv --index index")
    assert found(outcome) == {("Club root", "swellings"), ("Fire blight", "cankers")}
    assert outcome.stderr == ""
    outcome = garden(
        "--terms pest=pests.txt --pattern sign=yellow.spots|\\w+ings?\\b --index index"
    )
    assert found(outcome) == {("Club root", "swellings")}


@pytest.mark.parametrize("options", ["", "--types PER,MISC", "--terms pest=pests.txt"])
def test_seeds_that_are_no_entities_get_the_way_out(garden, options):
    assert "list such names with --terms" in garden(options, status=1).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--terms pests.txt", "must be an entity type, = and a value"),
        ("--terms pest=none.txt", "does not exist"),
        ("--terms pest=signs.csv -o signs.csv", "signs.csv"),
        ("--pattern pest=(", "is no regular expression"),
    ],
)
def test_usage_errors(garden, options, message):
    assert message in garden(options, status=2).stderr


def test_tags_in_the_text_are_entities(tmp_path):
    (tmp_path / "seeds.csv").write_text("p53,mdm2\nrb,e2f\n")
    pairs = [("p53", "mdm2"), ("rb", "e2f"), ("ras", "raf 1")]
    documents = [{"text": f"<GENE>{a}</GENE> binds <TARGET>{b}</TARGET> ."} for a, b in pairs]
    (record,) = extract(seeds=tmp_path / "seeds.csv", stdin=documents).records
    assert (record["record"], record["evidence"]) == (["ras", "raf 1"], "ras binds raf 1 .")


def test_the_results_with_a_column_of_verdicts_are_feedback(tmp_path):
    header, *rows = extract(NEWS, "--to", "csv").text.splitlines()
    marked = [row + (",No" if ",Munich," in row else ",") for row in rows]
    (tmp_path / "marked.csv").write_text("\n".join([header + ",OK", *marked, "austin,,,,,no"]))
    homes = {home for _, home in found(extract(NEWS, "--feedback", tmp_path / "marked.csv"))}
    assert homes & {"Munich", "Austin", "Boston"} == {"Boston"}


def test_opens_the_files_of_version_2(tmp_path):
    shutil.copy(SAVED / "index-2.db", tmp_path)
    outcome = extract(
        *("--index", tmp_path / "index-2.db", "--feedback", SAVED / "feedback-2.jsonl"),
        seeds=SAVED / "seeds-1.jsonl",
    )
    assert {home for _, home in found(outcome)} == {"Zürich"}


def test_a_name_before_a_sign_is_found_also_in_an_index_of_version_1(tmp_path):
    (tmp_path / "seeds.csv").write_text("Ax Corp,Oslo\n")
    documents = [{"text": "Ax Corp™ is based in Oslo."}, {"text": "Bo Inc™ is based in Lima."}]
    options = "--index", tmp_path / "index"
    assert found(extract(*options, seeds=tmp_path / "seeds.csv", stdin=documents))
    with closing(sqlite3.connect(tmp_path / "index")) as index:
        index.executescript(
            """DROP TABLE checks; PRAGMA user_version = 1;
            UPDATE documents SET searchable = replace(lower(text), '™', 'tm');
            INSERT INTO words(words) VALUES ('delete-all');
            INSERT INTO words(rowid, body) SELECT number, searchable FROM documents"""
        )
    assert found(extract(*options, seeds=tmp_path / "seeds.csv")) == {("Bo Inc", "Lima")}
