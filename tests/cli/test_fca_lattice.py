import csv
import io
import os
import pty
import re
import subprocess
from pathlib import Path

import pytest

from tests.cli.contract import Contract
from tests.support import ENVIRONMENT, OREPIPE, ROOT, SAMPLES, jsonl, orepipe

DRINKS = SAMPLES / "lattice" / "drinks.csv"
ANIMALS = [
    {"id": "duck", "items": ["flies", "swims"]},
    {"id": "carp", "items": ["swims"]},
    {"id": "bat", "items": ["flies", "fur"]},
    {"id": "pike", "items": ["swims"]},
]
# Every subset of the 40 attributes is an intent.
EXPLOSIVE = [[item for item in range(40) if item != row] for row in range(40)]

CONTRACT = Contract(options=[], input=jsonl(ANIMALS), empty_results=1)


def lattice(*arguments, stdin=ANIMALS, **options):
    return orepipe("fca-lattice", *arguments, stdin=stdin, **options)


def test_every_key_of_a_concept():
    records = lattice("--extents", "--stability").records
    assert [record["id"] for record in records] == list(range(6))
    by_intent = {" ".join(record["intent"]): record for record in records}
    assert by_intent["swims"] == {
        "id": by_intent["swims"]["id"],
        "intent": ["swims"],
        "support": 3,
        "upper": [0],
        "own_objects": ["carp", "pike"],
        "own_attributes": ["swims"],
        "extent": ["duck", "carp", "pike"],
        "stability": [0.75, 0.75],
    }
    assert (records[0]["intent"], records[-1]["extent"]) == ([], [])
    covers = by_intent["flies swims"]["id"], by_intent["flies fur"]["id"]
    assert records[-1]["upper"] == sorted(covers)


def test_no_edges_changes_nothing_else():
    records = lattice().records
    assert all(record.pop("upper") is not None for record in records)
    assert lattice("--no-edges").records == records


@pytest.mark.parametrize(
    ("options", "intents"),
    [
        (["--min-support", "50%"], {"", "flies", "swims"}),
        (["--min-count", "5"], set()),
        (["--aoc"], {"flies", "swims", "flies swims", "flies fur"}),
        (["--with", "flies", "--min-count", "1"], {"flies", "flies swims", "flies fur"}),
        (["--min-stability", "0.75"], {"swims", "flies fur swims"}),
        (["--min-size", "2"], {"flies swims", "flies fur", "flies fur swims"}),
        (["--min-attributes", "2", "--min-introduced", "1"], {"flies fur"}),
        (["--transpose", "--min-introduced", "2"], {"duck carp pike"}),
    ],
)
def test_pruning(options, intents):
    assert {" ".join(record["intent"]) for record in lattice(*options).records} == intents


def test_implications_include_those_that_no_object_meets():
    rows = [*ANIMALS, {"id": "crab", "items": ["shell", "swims"]}]
    assert sorted(lattice("--emit", "implications", stdin=rows).text.splitlines()) == [
        '{"if":["flies","fur","swims"],"then":["shell"],"support":0}',
        '{"if":["flies","shell","swims"],"then":["fur"],"support":0}',
        '{"if":["fur"],"then":["flies"],"support":1}',
        '{"if":["shell"],"then":["swims"],"support":1}',
    ]


def test_implications_by_support():
    rows = [["a", "b"], *[["c", "d"]] * 3, ["b"], ["d"], *[["e", "d"]] * 2]
    found = lattice("--emit", "implications", "--sort", "support", stdin=rows).records
    assert [(each["if"], each["support"]) for each in found[:3]] == [
        (["c"], 3),
        (["e"], 2),
        (["a"], 1),
    ]
    assert {each["support"] for each in found[3:]} == {0}
    assert lattice("--emit", "implications", "--top", 2, stdin=rows).records == found[:2]


def test_an_unknown_attribute_gets_the_nearest():
    assert "did you mean 'swims'" in lattice("--with", "swim", status=1).stderr


@pytest.mark.parametrize(("to", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF")])
def test_pictures_are_the_same_every_time(to, start, tmp_path):
    lattice("-o", tmp_path / f"a.{to}")
    assert (tmp_path / f"a.{to}").read_bytes() == lattice("--to", to).stdout
    assert (tmp_path / f"a.{to}").read_bytes().startswith(start)


def test_a_cxt_file_reads_back_to_the_same_lattice():
    context = lattice("--to", "cxt").stdout
    assert context == b"B\n\n4\n3\n\nduck\ncarp\nbat\npike\nflies\nfur\nswims\nX.X\n..X\nXX.\n..X\n"
    assert lattice("--from", "cxt", stdin=context).records == lattice().records


def test_a_cxt_file_has_distinct_names_of_one_line():
    rows = [{"id": name, "items": ["1", "a\nb"]} for name in ("frog", "frog", "1", " ")]
    outcome = lattice("--to", "cxt", stdin=rows)
    names = ["frog", "frog (2)", "1 (2)", "(no name)", "1", "a\\u000ab"]
    assert outcome.text.splitlines()[5:11] == names
    assert "4 had to change: 'frog' is now 'frog (2)'" in outcome.stderr


def test_confidence_is_compared_exactly():
    rows = [["a", "b"]] * 7 + [["a"]] * 18
    assert lattice("--emit", "rules", "--min-confidence", "0.28", stdin=rows).records == [
        {"if": ["a"], "then": ["b"], "support": 7, "confidence": 0.28, "lift": 1.0}
    ]


def test_csv_is_safe_in_a_spreadsheet():
    rows = [{"id": "=1+1", "items": ["a,b", "c"]}]
    text = lattice("--to", "csv", "--stability", stdin=rows).text
    assert list(csv.DictReader(io.StringIO(text))) == [
        {
            "id": "0",
            "intent": '"a,b", c',
            "support": "1",
            "upper": "",
            "own_objects": '"=1+1"',
            "own_attributes": '"a,b", c',
            "stability_min": "1.0",
            "stability_max": "1.0",
        }
    ]


@pytest.mark.parametrize(
    ("options", "written"),
    [
        ([], 0),
        (["--no-edges"], 1000),
        (["--emit", "implications"], 0),
        (["--emit", "rules", "--min-confidence", "1"], 0),
    ],
)
def test_an_explosion_stops_at_the_limit(options, written):
    outcome = lattice("--limit", 1000, *options, stdin=EXPLOSIVE, status=1)
    assert "more than 1,000 concepts" in outcome.stderr and "--min-support" in outcome.stderr
    assert len(outcome.records) == written


def test_too_large_a_diagram_gets_advice_that_works(tmp_path):
    outcome = lattice("-o", tmp_path / "big.svg", stdin=EXPLOSIVE, status=1)
    assert "--min-count 39 leaves 41, --aoc leaves 80" in outcome.stderr
    assert os.listdir(tmp_path) == []
    assert lattice("--to", "svg", "--min-count", 39, stdin=EXPLOSIVE).text.count('"node"') == 41


def test_the_limit_holds_for_diagrams():
    assert "raise --limit" in lattice("--to", "svg", "--limit", 3, status=1).stderr


def test_an_empty_diagram_is_reported():
    assert "no concept is left" in lattice("--to", "svg", "--min-count", 9).stderr


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--min-confidence", "0.5"], "--emit rules"),
        (["--emit", "implications", "--to", "svg"], "--to svg is only for --emit concepts"),
        (["--emit", "implications", "--aoc"], "--aoc is only for --emit concepts"),
        (["--top", "3"], "--top is only for --emit implications"),
        (["--labels", "intents"], "--labels is only for --to dot|svg"),
        (["--to", "cxt", "--aoc"], "--aoc does not go with --to cxt"),
        (["--no-edges", "--to", "dot"], "--no-edges does not go with --to dot"),
    ],
)
def test_options_that_do_not_go_together(options, named):
    assert named in lattice(*options, status=2).stderr


@pytest.mark.parametrize(
    ("picture", "sample", "options"),
    [("lattice", "drinks", ""), ("hikes", "hikes", "--scale km=cuts:10 --min-count 15")],
)
def test_the_pictures_in_the_manual_are_of_the_samples(picture, sample, options):
    def content(svg):
        return sorted(line for line in svg.splitlines() if line.startswith(("<text", "<title")))

    drawn = lattice(DRINKS.with_stem(sample), *options.split(), "--to", "svg").text
    assert content(drawn) == content((ROOT / "docs" / f"{picture}.svg").read_text()) != []


def table(folder, columns):
    rows = zip(*([name, *cells] for name, cells in columns.items()), strict=True)
    (folder / "t.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return folder / "t.csv"


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        (
            {"town": [f"t{at % 200}" for at in range(800)], "size": "SML" * 266 + "SM"},
            "most come from town (200 values): --ignore town leaves 5; or",
        ),
        (
            {f"c{bit}": ["ab"[at >> bit & 1] for at in range(128)] for bit in range(7)},
            "7 columns combine in many ways: --columns c0,c1,c2 leaves 28; or",
        ),
        (
            {f"c{bit}": [str(at >> bit & 1) for at in range(128)] for bit in range(6)}
            | {"kind": ["a"] * 64 + ["b"] * 64},
            "--columns c0,c1,c2 --from table leaves 28; or",
        ),
    ],
)
def test_advice_names_the_cause_and_every_remedy_is_true(columns, cause, tmp_path):
    path = table(tmp_path, columns)
    advice = lattice(path, "--to", "png", status=1).stderr
    assert cause in advice and cause in lattice(path, "--limit", 100, status=1).stderr
    for option, left in re.findall(r"(--\S+(?: \S+)?(?: --from table)?) leaves (\d+)", advice):
        assert len(lattice(path, *option.split()).records) == int(left)


def test_no_remedy_is_offered_that_would_be_refused_in_turn(tmp_path):
    columns = {f"c{bit}": ["ab"[at >> bit & 1] for at in range(640)] for bit in range(6)}
    path = table(tmp_path, columns | {"town": [f"t{at * at % 199}" for at in range(640)]})
    advice = lattice(path, "--to", "png", status=1).stderr
    assert "--columns" in advice and "--ignore" not in advice and "html" not in advice
    assert "html" in lattice(path, "--ignore", "town", "--to", "png", status=1).stderr


def test_a_terminal_is_told_of_unmet_implications_and_of_a_crowded_diagram(tmp_path):
    def shown(*arguments):
        screen, terminal = pty.openpty()
        command = [OREPIPE, "fca-lattice", "--from", "table", *arguments]
        subprocess.run(
            command, stdout=subprocess.DEVNULL, stderr=terminal, env=ENVIRONMENT | {"TERM": "dumb"}
        )
        os.write(terminal, b"<end>")
        text = b""
        while not text.endswith(b"<end>"):
            text += os.read(screen, 1 << 16)
        os.close(screen)
        os.close(terminal)
        return text.decode()

    path = table(tmp_path, {"town": [f"t{at % 110}" for at in range(220)], "size": "SM" * 110})
    assert "crowded; most come from town (110 values)" in shown(path, "--to", "svg")
    found = lattice(path, "--from", "table", "--emit", "implications").records
    unmet = sum(each["support"] == 0 for each in found)
    assert 0 < unmet < len(found)
    summary = f"{unmet:,} of them with a support of 0 (--min-count 1 leaves those out)"
    assert summary in shown(path, "--emit", "implications")


@pytest.mark.skipif("OREPIPE_DATA" not in os.environ, reason="needs the public data")
def test_mushrooms_as_a_table():
    table = Path(os.environ["OREPIPE_DATA"], "contexts", "tables", "mushroom.csv.xz")
    assert lattice(table, "--from", "table", "--no-edges").stdout.count(b"\n") == 238_710
