import re

import pytest

from orepipe.formats.stream import decision
from orepipe.formats.stream.decision import RULES, Pair, decide


def outcome(*pairs, taken=()):
    found = decide([Pair(a, b, frozenset(facts.split()), *n) for a, b, facts, *n in pairs], taken)
    return {
        file: (rule.action.name, other, bool(rule.note)) for file, (rule, other) in found.items()
    }


@pytest.mark.parametrize(
    ("facts", "action", "is_a_guess"),
    [
        ("longer same-path same-name same-inode same-file kin", "GO_ON", False),
        ("equal same-inode same-file", "GO_ON", False),
        ("longer rotated compressed kin", "GO_ON", False),
        ("equal same-time compressed", "GO_ON", False),
        ("longer varied same-path same-name kin", "GO_ON", False),
        ("equal varied same-path same-name kin", "GO_ON", True),
        ("equal varied same-path same-name reused-inode kin", "COUNT", True),
        ("longer rotated lost kin", "GO_ON", True),
        ("equal varied packed kin", "GO_ON", True),
        ("longer varied same-path same-name same-inode lost kin", "GO_ON", True),
        ("longer varied", "GO_ON", True),
        ("equal varied", "COUNT", True),
        ("part packed compressed cut-short kin", "WAIT", False),
        ("part rotated compressed cut-short kin", "WAIT", True),
        ("part rotated varied kin", "WAIT", False),
        ("part rotated kin", "WAIT", True),
        ("twin rotated varied kin", "WAIT", True),
        ("twin rotated repeated kin", "COUNT", True),
        ("shorter edited varied rotated kin", "PASS", False),
        ("edited same-path same-name same-inode kin", "REFUSE", False),
    ],
)
def test_one_pair(facts, action, is_a_guess):
    assert outcome(("file", "other", facts)) == {"file": (action, "other", is_a_guess)}


@pytest.mark.parametrize(
    "facts",
    [
        "equal varied series same-inode",
        "equal varied reused-inode",
        "twin rotated older varied kin",
        "part rotated succeeded kin",
    ],
)
def test_a_new_file(facts):
    assert outcome(("file", "other", facts)) == {}


def test_a_bookmark_goes_to_one_file():
    live = "ev", "mark", "equal varied same-path same-name same-inode same-file kin"
    old = "ev.1", "mark", "equal varied rotated kin"
    assert outcome(live, old) == outcome(old, live) == {"ev.1": ("GO_ON", "mark", False)}
    assert outcome(live, old, taken=["mark"]) == {}


def test_a_compressed_file_leaves_the_bookmark_of_an_equal_log_alone():
    found = outcome(
        ("ev.2.gz", "of ev", "equal rotated compressed kin"),
        ("ev.2.gz", "of ev.2", "equal packed compressed kin"),
        ("ev", "of ev", "longer same-path same-inode kin"),
    )
    assert (found["ev"][1], found["ev.2.gz"][1]) == ("of ev", "of ev.2")


def test_the_longest_bookmark_goes_first():
    pairs = [("ev.2", mark, "longer rotated kin", rows) for mark, rows in (("a", 5), ("b", 9))]
    assert outcome(*pairs)["ev.2"][1] == "b"


def test_a_bookmark_that_is_taken_can_be_branched_from():
    assert outcome(("x", "mark", "longer varied"), taken=["mark"])["x"] == ("BRANCH", "mark", True)


def test_the_rules_use_only_facts_that_are_explained():
    explained = set(re.findall(r"[a-z-]+", " ".join(re.findall(r"(?m)^\|[^|]+", decision.__doc__))))
    used = {fact.removeprefix("-") for rule in RULES for fact in re.split("[ |]", rule.facts)}
    assert used <= explained
