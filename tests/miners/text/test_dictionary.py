"""The English dictionary is simplemma's, however it is read."""

import subprocess
import sys

import pytest
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from orepipe.miners.text import dictionary
from orepipe.miners.text.front_coding import HEADER, FrontCoded


def test_every_entry_is_read_as_simplemma_reads_it():
    ours, theirs = dictionary._lemmas(), DefaultDictionaryFactory().get_dictionary("en")
    assert all(theirs.values())
    words = ["", "\U0010ffff", *theirs, *(word[:-1] for word in theirs)]
    assert list(map(ours.get, words)) == list(map(theirs.get, words))


def test_simplemma_is_not_imported():
    program = (
        "import sys; from orepipe.miners.text.dictionary import english_lemma;"
        "print(english_lemma('mice'), 'simplemma' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"mouse", b"False"]


@pytest.mark.parametrize(
    "name, value", [("_FILE", "x"), ("_FILE", "__init__.py"), ("HEADER", b"2")]
)
def test_simplemma_reads_a_file_that_has_moved_or_changed(monkeypatch, name, value):
    monkeypatch.setattr(dictionary, name, value)
    lemmas = dictionary._lemmas.__wrapped__()
    assert not isinstance(lemmas, FrontCoded)
    assert lemmas.get("mice") == "mouse"


@pytest.mark.parametrize("entries", [b"", b"\1", b"\1\0\x7fa"])
def test_nothing_is_read_past_the_end(entries):
    with pytest.raises(IndexError):
        FrontCoded(HEADER + entries)
