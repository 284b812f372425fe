"""Negation, voice, and names that hold "and"."""

import pytest

from orepipe.miners.text import entities, sentences
from tests.miners.test_extraction import SEEDS, STATED, pairs, run


@pytest.mark.parametrize(
    ("line", "is_stated"),
    [
        ("[Du ORG] is not based in [Nice LOC].", False),
        ("[Du ORG] isn't based in [Nice LOC].", False),
        ("[Du ORG] is no longer based in [Nice LOC].", False),
        ("He denied that [Du ORG] is based in [Nice LOC].", False),
        ("[Du ORG] is not only based in [Nice LOC].", True),
        ("It is not large, but [Du ORG] is based in [Nice LOC].", True),
    ],
)
def test_negation(line, is_stated):
    found = pairs(run([*STATED, line, "[Ek ORG] is based in [Bern LOC]."], min_confidence=0.05))
    assert (("Du", "Nice") in found) == is_stated


def test_negated_seeds_find_negated_records():
    lines = [line.replace("is based", "is not based") for line in STATED]
    assert pairs(run([*lines, "[Du ORG] is not based in [Nice LOC]."])) == [("Du", "Nice")]


def test_a_passive_is_not_read_as_an_active_nor_another_verb_as_the_same():
    lines = [f"[{left} ORG] reported that it will absorb [{right} ORG]." for left, right in SEEDS]
    lines += [
        "[Du ORG] reported that it will be absorbed next year by [Ek ORG].",
        "[Fi ORG] reported that it will absorb [Go ORG].",
        "[Ha ORG] reported that it will boycott [Ix ORG].",
    ]
    assert set(pairs(run(lines))) - {("Ek", "Du")} == {("Fi", "Go")}


@pytest.mark.parametrize(
    "names",
    [
        ["Mines and Energy Ministry"],
        ["Harbor Mutual Savings and Loan Association"],
        ["Quill Insurance and Mortgage Trust Co"],
        ["Federal Trade Commission", "Energy Department"],
        ["Quill Motors", "Tessary Systems Inc"],
    ],
)
def test_and_within_and_between_names(names):
    assert [name for name, _ in entities(f"We met the {' and '.join(names)} there.")] == names


def test_a_line_that_ends_in_a_legal_form_ends_its_sentence():
    assert (
        len(sentences("We sold it to Quill Inc.\nHarbor Tessary Tool Co.\nLtd. had asked for it."))
        == 2
    )
