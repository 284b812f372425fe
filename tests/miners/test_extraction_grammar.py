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
        ("If [Du ORG] is based in [Nice LOC], it pays less.", False),
        ("Claims that [Du ORG] is based in [Nice LOC] were false.", False),
        ("Is [Du ORG] based in [Nice LOC]?", False),
        ('"So [Du ORG] is based in [Nice LOC]?"', False),
        ("Why move? [Du ORG] is based in [Nice LOC].", True),
        ("[Du ORG] failed to be based in [Nice LOC].", False),
        ("[Du ORG] was nearly based in [Nice LOC].", False),
        ("[Du ORG], with nearly 90 staff, is based in [Nice LOC].", True),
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


def test_two_items_of_a_list_are_a_pair_only_if_the_seeds_are():
    listed = "Signs include [Du ORG], sore eyes, high [Nice LOC] and thirst."
    assert pairs(run([*STATED, listed], min_confidence=0.01)) == []
    lines = [f"Signs include [{left} ORG], [{right} LOC] and thirst." for left, right in SEEDS]
    assert pairs(run([*lines, listed], min_confidence=0.01)) == [("Du", "Nice")]


def test_each_name_of_a_list_has_the_wording_of_the_whole():
    lines = [f"[{left} ORG] has offices in [{right} LOC]." for left, right in SEEDS]
    lines += ["[Du ORG] (a bank) has offices in [Nice LOC], [Bern LOC] and [Graz LOC]."]
    lines += [f"Floods in [{place} LOC] worry [Ek ORG]." for place in ("Kiev", "Riga")]
    assert set(pairs(run(lines))) == {("Du", "Nice"), ("Du", "Bern"), ("Du", "Graz")}


def test_a_passive_is_not_read_as_an_active_nor_another_verb_as_the_same():
    lines = [f"[{left} ORG] reported that it will absorb [{right} ORG]." for left, right in SEEDS]
    lines += [
        "[Du ORG] reported that it will be absorbed next year by [Ek ORG].",
        "[Fi ORG] reported that it will absorb [Go ORG].",
        "[Ha ORG] reported that it will boycott [Ix ORG].",
    ]
    assert set(pairs(run(lines))) - {("Ek", "Du")} == {("Fi", "Go")}


@pytest.mark.parametrize("verb", ["has fined", "has decided to supply"])
def test_the_words_around_a_lone_verb_do_not_vouch_for_it(verb):
    verbs = "has decided to absorb", "has absorbed", "has decided to buy"
    seeds = [("Ax", "Bo"), ("Cy", "Du"), ("Ek", "Fi")]
    stated = zip([*seeds, ("Go", "Ha"), ("Ix", "Jo")], [*verbs, verbs[0], verb], strict=True)
    lines = [f"[{left} ORG] said it {does} [{right} ORG]." for (left, right), does in stated]
    assert pairs(run(lines, seeds)) == [("Go", "Ha")]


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


@pytest.mark.parametrize("hedge", ["may be", "could be", "plans to be", "is considering being"])
def test_what_only_may_be_is_not_written_unless_the_seeds_are_hedged_too(hedge):
    hedged = f"[Du ORG] {hedge} based in [Nice LOC]."
    plain = "[Ek ORG] since May has been based in [Bern LOC]."
    assert pairs(run([*STATED, hedged, plain], min_confidence=0.3)) == [("Ek", "Bern")]
    lines = [line.replace(" is ", f" {hedge} ") for line in STATED]
    assert pairs(run([*lines, hedged], min_confidence=0.5)) == [("Du", "Nice")]


def test_an_apposition_does_not_take_the_subjects_place():
    assert pairs(run([*STATED, "[Du ORG], a rival of [Ek ORG], is based in [Nice LOC]."])) == [
        ("Du", "Nice")
    ]


def test_a_possessive_before_a_verb_is_part_of_the_name():
    text = "Lulu's is based in Oslo, near Quill Inc's plant."
    assert [name for name, _ in entities(text)] == ["Lulu's", "Oslo", "Quill Inc"]
