"""Titles, fences and bullets, in each reader of a typed list."""

import pytest

from orepipe.formats.extraction import terms as entity_terms
from orepipe.formats.extraction.pairs import read_seeds
from orepipe.formats.io.source import Source
from orepipe.formats.thesauri import terms as feature_terms
from orepipe.formats.thesauri.reader import read_thesaurus
from orepipe.miners.core.errors import DataError

LAYOUTS = [
    "{}\n{}\n{}\n",
    "```\n{}\n{}\n{}\n```\n",
    "Here you are, as asked.\n\n```csv\n{}\n{}\n{}\n```\n\nAsk for more.\n",
    "{}\n{}\n{}\n```",
    "# Wildlife\n\n## Wet\n- {}\n- {}\n\n## Dry\n  * {}\n",
    "Seen in May, mostly\n1. {}\n2. {}\n10) {}\nThat is all.\n",
    "- {}\n- {}\n{}\n",
    "{}\n- {}\n- {}\n",
    "• {}\n- [x] {}\n・{}\n",
    "Wildlife\n========\n{}\n{}\n---\n{}\n",
    "Wildlife:\n{}\n{}\n{}\n",
    "List of wildlife\n{}\n{}\n{}\n",
    "Wildlife of the fens\n\n{}\n{}\n{}\n",
    "{}\n\n{}\n{}\n",
]
ROWS = [("barn owl", "bird"), ("pike", "fish"), ("-ling", "suffix")]


@pytest.fixture
def saved(tmp_path):
    def save(text, format):
        (path := tmp_path / "list.txt").write_text(text)
        return Source(str(path), format)

    return save


@pytest.mark.parametrize("layout", LAYOUTS)
def test_markup_is_no_entry(saved, layout):
    words = [word for word, _ in ROWS]
    assert entity_terms.read_terms(saved(layout.format(*words), "lines"), "animal") == words
    assert entity_terms.read_terms(saved(layout.format(*words), "csv"), "animal") == words
    assert feature_terms.read_terms(saved(layout.format(*words), "list")) == words
    table = saved(layout.format(*map(",".join, ROWS)), "csv")
    assert read_thesaurus(table).labels == {word: [label] for word, label in ROWS}
    assert read_seeds(table) == ROWS


def test_a_markdown_table(saved):
    rows = "".join(f"| **{word}** | `{label}` |\n" for word, label in ROWS)
    table = saved(f"# Fens\n\n| word | label |\n|:---|---:|\n{rows}", "csv")
    assert read_thesaurus(table).labels == {word: [label] for word, label in ROWS}
    words = [word for word, _ in ROWS]
    assert entity_terms.read_terms(table, "animal") == words
    assert entity_terms.read_terms(Source(table.path, "lines"), "animal") == words
    assert feature_terms.read_terms(Source(table.path, "list")) == words


def test_entries_that_look_like_titles(saved):
    assert read_thesaurus(saved("word,label\n# of rows,size\n", "csv")).labels == {
        "# of rows": ["size"]
    }
    terms = feature_terms.read_terms(saved("Lyme disease\n\ngout\nflu\n", "list"))
    assert terms == ["Lyme disease", "gout", "flu"]


def test_a_line_that_may_be_an_entry_is_named(saved):
    path, notes = saved("# Fens\n\nWet ones:\n- owl\n---\n- pike\n", "list").path, []
    assert feature_terms.read_terms(Source(path, "list", on_left_out=notes.append)) == [
        "owl",
        "pike",
    ]
    assert ["list.txt:3: 'Wet ones:' is taken for a title" in str(each) for each in notes] == [True]


@pytest.mark.parametrize(
    "text", ["1. FC Köln\nAjax\nC#\n#metoo\n", "Norwich\n\nEly\nDiss\n", "Ely\n\nowl\n\npike\n"]
)
def test_entries_that_only_look_like_markup(saved, text):
    assert feature_terms.read_terms(saved(text, "list")) == list(filter(None, text.split("\n")))


def test_a_cell_that_spans_lines_and_the_line_of_an_error(saved):
    text = 'word,label,note\nowl,bird,"seen:\n# twice"\npike,fish,\n'
    assert read_thesaurus(saved(text, "csv")).labels == {"owl": ["bird"], "pike": ["fish"]}
    with pytest.raises(DataError, match=r"list.txt:4: the row has 3 cells"):
        read_thesaurus(saved("# Fens\n```\nowl,bird\npike,fish,big\n```\n", "csv"))


def test_a_long_entry_without_a_bullet_is_kept(saved):
    text = "- gout\nLoss of smell and taste\n- rash\n- cough\n- fever\nshortness of breath\n"
    assert feature_terms.read_terms(saved(text, "list")) == text.replace("- ", "").splitlines()


def test_a_skipped_line_keeps_its_number(tmp_path):
    (path := tmp_path / "list.csv").write_bytes(b"owl,bird\n\xff,x\npike,fish,big\n")
    with pytest.raises(DataError, match=r"list.csv:3: the row has 3 cells"):
        read_thesaurus(Source(str(path), "csv", skip=lambda error: None))
