"""Occurrences, the two methods and feedback, through the library."""

import random
from itertools import permutations

import numpy as np
import pytest

from orepipe.miners.core.errors import DataError
from orepipe.miners.extraction import Document, extract
from orepipe.miners.extraction.training import classify
from orepipe.miners.extraction.views import View
from orepipe.miners.text.document import Entity
from tests.planted import RELATIONS, new_name, planted, tagged

SEEDS = [("Ax", "Oslo"), ("Bo", "Lima"), ("Cy", "Rome")]
STATED = [f"[{left} ORG] is based in [{right} LOC]." for left, right in SEEDS]


def run(lines, seeds=SEEDS, **options):
    return extract([tagged(n, line) for n, line in enumerate(lines, 1)], seeds, **options)


def pairs(extraction):
    return [each.record for each in extraction.records]


def confidence(extraction, pair):
    return next(each.confidence for each in extraction.records if each.record == pair)


def test_the_papers_figure_6():
    verdicts = {1: [True, True, False], 2: [True], 3: [False], 4: [True, True]}
    training = classify([1, 2, 3, 4, 5], verdicts, 0.6, 0.2)
    assert (training.d1, training.d2, training.d3) == ([1, 2, 4], [3], [5])


def test_the_papers_worked_example_from_text_to_classes(monkeypatch):
    apple, google, bmw = ("Apple", "Cupertino"), ("Google", "Mtn. View"), ("BMW", "Munich")
    stated = [SEEDS, [apple, google, bmw], [apple], [bmw], [apple, google], []]
    documents = []
    for number, records in enumerate(stated):
        lines = [f"[{left} ORG] is based in [{right} LOC]." for left, right in records]
        documents.append(tagged(number, "\n\n".join(lines) or "It rained."))
    asked, classes = [], []

    def judge(record):
        asked.append((record.record, record.docs))
        return record.record != bmw

    def spy(*arguments):
        classes.append(classify(*arguments))
        return classes[-1]

    monkeypatch.setattr("orepipe.miners.extraction.loop.classify", spy)
    done = extract(documents, SEEDS, method="dipre", judge=judge, ask=3)
    assert asked == [(apple, ["1", "2", "4"]), (google, ["1", "4"]), (bmw, ["1", "3"])]  # figure 3
    # Document 0 holds the seeds, and document 5 no record.
    assert (classes[-1].d1, classes[-1].d2, classes[-1].d3) == ([0, 1, 2, 4], [3], [5])
    assert pairs(done) == [apple, google]


def test_a_share_at_a_threshold_is_in_neither_class():
    documents = [" ".join(STATED) + " [Du ORG] is based in [Nice LOC]."]
    feedback = {("Du", "Nice"): False}
    assert run(documents, feedback=feedback, tau1=0.75).rounds[0].d1 == 0
    assert run(documents, feedback=feedback, tau1=0.74).rounds[0].d1 == 1


def dipre_by_brute_force(sentences, seeds):
    """A sentence is a list of words, in which an entity is a (name, type)."""
    occurrences = []
    for words in sentences:
        for i, j in permutations(range(len(words)), 2):
            if words[i][1:] == ("ORG",) and words[j][1:] == ("LOC",):
                first, last = sorted((i, j))
                middle = i < j, tuple(words[first + 1 : last])
                record = words[i][0], words[j][0]
                occurrences.append((record, middle, words[:first][::-1], words[last + 1 :]))

    def shared(lists):
        length = 0
        while all(len(each) > length and each[length] == lists[0][length] for each in lists):
            length += 1
        return lists[0][:length]

    known = set(seeds)
    while True:
        found = set()
        for middle in {each[1] for each in occurrences}:
            group = [each for each in occurrences if each[1] == middle and each[0] in known]
            if len(group) > 1:
                prefix, suffix = (shared([each[side] for each in group]) for side in (2, 3))
                found |= {
                    record
                    for record, its_middle, before, after in occurrences
                    if (its_middle, before[: len(prefix)], after[: len(suffix)])
                    == (middle, prefix, suffix)
                }
        if found <= known:
            return known - set(seeds)
        known |= found


@pytest.mark.filterwarnings("ignore:no ")
@pytest.mark.parametrize("seed", range(40))
def test_dipre_agrees_with_brute_force(seed):
    chance = random.Random(seed)
    firsts, seconds = ([new_name(chance) for _ in range(7)] for _ in range(2))
    sentences = []
    for _ in range(chance.randint(10, 50)):
        words = [(chance.choice(firsts), "ORG"), (chance.choice(seconds), "LOC")]
        words += [(chance.choice(seconds), "LOC")] * (chance.random() < 0.2)
        words += chance.choices(["in", "of", "near"], k=chance.randint(0, 3))
        chance.shuffle(words)
        if words not in sentences:
            sentences.append(words)
    names = [
        sorted((w for w in words if isinstance(w, tuple)), key=lambda w: w[1])
        for words in sentences
    ]
    seeds = [(each[-1][0], each[0][0]) for each in names[:5]]
    lines = [
        " ".join(w if isinstance(w, str) else f"[{w[0]} {w[1]}]" for w in s) for s in sentences
    ]
    done = run(lines, seeds, method="dipre")
    assert sorted(pairs(done)) == sorted(dipre_by_brute_force(sentences, seeds))


@pytest.mark.parametrize("relation", RELATIONS)
def test_soft_finds_planted_facts_among_decoys(relation):
    right, written, recalls = 0, 0, []
    for seed in range(100, 115):  # the weights were fitted on other seeds
        documents, facts, _ = planted(relation, seed)
        found = set(pairs(extract(documents, facts[:5])))
        assert found.isdisjoint(facts[:5])
        right += len(found & set(facts))
        written += len(found)
        recalls.append(len(found & set(facts)) / (len(facts) - 5))
    assert right / written > 0.95
    # Each corpus counts alike: in one, a wording that no seed or repeat shows cannot be found.
    assert np.mean(recalls) > 0.9


def test_soft_tolerates_wording_where_dipre_does_not():
    lines = [
        *STATED,
        "[Du ORG] is now based in [Nice LOC].",
        "Floods in [Bern LOC] worry [Ek ORG].",
    ]
    assert pairs(run(lines)) == [("Du", "Nice")]
    assert pairs(run(lines, method="dipre")) == []


def test_a_pair_of_one_type_is_not_written_backwards():
    documents, facts, _ = planted("takeover", 100)
    assert set(pairs(extract(documents, facts[:5]))).isdisjoint((b, a) for a, b in facts)


def test_short_forms_and_pronouns_get_the_full_name_and_its_sentence():
    lines = [f"[{a} PER] was born in [{b} LOC]." for a, b in SEEDS]
    lines += ["[Ida Marsh PER] paints. She was born in [Nice LOC]."]
    lines += ["We met [Tom Reed PER]. [Reed PER] was born in [Bern LOC]."]
    assert {each.record: each.evidence for each in run(lines).records} == {
        ("Ida Marsh", "Nice"): "Ida Marsh paints. She was born in Nice.",
        ("Tom Reed", "Bern"): "We met Tom Reed. Reed was born in Bern.",
    }
    assert pairs(run(lines, feedback={("reed", "BERN"): False})) == [("Ida Marsh", "Nice")]


def test_a_seed_is_left_out_under_the_spelling_of_the_text():
    lines = [
        "[AX Corp. ORG] is based in [Oslo LOC].",
        *STATED[1:],
        "[Du\nInc ORG] is based in [Nice LOC].",
    ]
    assert pairs(run(lines)) == [("Du Inc", "Nice")]


def test_a_seed_that_the_tagger_missed_or_mistyped_still_teaches():
    lines = [
        "Ax is based in [Oslo LOC].",
        "[Bo PER] is based in Lima.",
        "[Du ORG] is based in [Nice LOC].",
    ]
    assert pairs(run(lines, SEEDS[:2], types=("org", "Gpe"), method="dipre")) == [("Du", "Nice")]


def test_nested_entities():
    text = "Bank of Bern is based in Nice."
    nested = Document(
        "n", text, [Entity(0, 12, "ORG"), Entity(8, 12, "LOC"), Entity(25, 29, "LOC")]
    )
    documents = [*(tagged(n, line) for n, line in enumerate(STATED)), nested]
    assert pairs(extract(documents, SEEDS, min_confidence=0)) == [("Bank of Bern", "Nice")]


@pytest.mark.parametrize("method", ["soft", "dipre"])
def test_a_rejected_record_is_not_written_and_counts_against_its_pattern(method):
    lines = [*STATED, "[Du ORG] is based in [Nice LOC].", "[Ek ORG] is based in [Bern LOC]."]
    before = run(lines, method=method)
    after = run(lines, method=method, feedback={("Du", "Nice"): False})
    assert pairs(after) == [("Ek", "Bern")]
    assert confidence(after, ("Ek", "Bern")) < confidence(before, ("Ek", "Bern")) - 0.05


@pytest.mark.parametrize("method", ["soft", "dipre"])
def test_accepted_records_are_written_and_teach(method):
    more = [("Du", "Nice"), ("Ek", "Bern"), ("Fi", "Graz")]
    lines = STATED + [f"From [{right} LOC] comes [{left} ORG]." for left, right in more]
    assert pairs(run(lines, method=method)) == []
    done = run(lines, method=method, feedback=dict.fromkeys(more[:2], True))
    assert pairs(done) == more
    assert [each.confidence == 1 for each in done.records] == [True, True, False]


def test_types_that_cannot_be_right_are_refused():
    with pytest.raises(DataError, match="the seeds are ORG,LOC, which is the other way round"):
        run(STATED, types=("LOC", "ORG"))
    with pytest.raises(DataError, match="has the type CITTY; choose --types from DATE, LOC"):
        run(STATED, types=("ORG", "citty"))
    with pytest.raises(DataError, match="finds no entities at the names of the seeds"):
        run(["Ax is based in Oslo."], SEEDS[:1])


def test_seeds_that_share_no_sentence_get_a_warning():
    with pytest.warns(match=r"no sentence links the two names of any seed: \(Ax, Oslo\)"):
        assert pairs(run(["In [May DATE] I saw [Oslo LOC]. I now own [Ax ORG]."], SEEDS[:1])) == []


def test_with_no_stated_seed_no_record_is_likely():
    lines = ["In [May DATE] I saw [Oslo LOC]. I now own [Ax ORG].", "[Kay ORG] in [Rome LOC]."]
    with pytest.warns(match="no sentence links"):
        assert 0 < confidence(run(lines, SEEDS[:1], min_confidence=0), ("Kay", "Rome")) < 0.1


@pytest.mark.parametrize(
    ("between", "subjects"),
    [
        (" ", ["Kay"]),
        ("\n\n", ["Kay"]),
        (" It grew." * 120 + " ", []),
        ((" It grew." * 80 + " We like [Kay ORG].") * 2 + " ", ["Kay"]),
        (" It grew." * 120 + " We like [Kay ORG]. ", ["Kay"]),
        (" [Lux ORG] grew. ", ["Lux"]),
        (" [Lux ORG] grew.\n\n", []),
    ],
    ids=["next", "paragraph", "far", "renamed", "returns", "later", "later paragraph"],
)
def test_a_subject_lapses(between, subjects):
    done = run([*STATED, f"[Kay ORG] grew.{between}It is based in [Lima LOC]."], min_confidence=0)
    assert [firm for firm, place in pairs(done) if place == "Lima"] == subjects


def test_one_endless_sentence_of_names_costs_linear_work():
    line = " ".join(f"[O{n} ORG] in [L{n} LOC]" for n in range(500))
    done = run([line], [("O1", "L1"), ("O2", "L2")], min_confidence=0)
    assert 0 < len(done.records) < 500 * 30


def test_text_outside_the_given_sentences_is_in_no_name():
    entities = [Entity(0, 6, "ORG"), Entity(19, 23, "LOC")]
    cut = Document("c", "Old Du is based in Nice.", entities, [(4, 24)])
    documents = [*(tagged(n, line) for n, line in enumerate(STATED)), cut]
    assert pairs(extract(documents, SEEDS)) == [("Du", "Nice")]


@pytest.mark.parametrize("method", ["soft", "dipre"])
def test_copies_of_a_document_are_no_further_evidence(method):
    lines = [*STATED, "[Di ORG] is based in [Kiev LOC].", "[Ax ORG] left [Oslo LOC]."]
    lines.append("[Ed ORG] left [Bern LOC].")
    once, copied = (
        run(each, method=method, min_confidence=0) for each in (lines, lines + lines[3:5] * 3)
    )
    assert [each[:2] for each in copied.records] == [each[:2] for each in once.records]
    assert copied.records[0].docs == ["4", "7", "9", "11"]
    assert (copied.docs_read, copied.docs_total) == (6, 12)
    assert run(lines * 2, max_docs="25%", method=method).docs_read == 3


def test_a_feature_counts_once_in_an_occurrence():
    def likeness(rows, columns):
        view = View(np.arange(3), np.full(3, 1 / 3), np.array(rows), np.array(columns))
        return view.likeness(np.array([1.0, 0, 0])).tolist()

    assert likeness([0, 1, 1, 1, 2], [0, 0, 0, 0, 1]) == likeness([0, 1, 2], [0, 0, 1])


def test_a_seed_does_not_raise_the_cut_by_teaching_its_own_wording(monkeypatch):
    scores = []

    def spy(confidences, of_seeds):
        scores.append((confidences.min(), of_seeds.max()))
        return 0

    # Every record starts at 0.5, and only the answers move it.
    monkeypatch.setattr("orepipe.miners.extraction.soft.log_odds", lambda *_: np.zeros(3))
    monkeypatch.setattr("orepipe.miners.extraction.table.best_cutoff", spy)
    lines = [
        "[Ax ORG] hails from [Oslo LOC].",
        "[Du ORG] is based in [Nice LOC].",
        "[Ek ORG] works near [Bern LOC].",
    ]
    run(lines, SEEDS[:1], feedback={("Du", "Nice"): True})
    # The seed shares no more with the accepted record than the unjudged one does.
    unjudged, seed = scores[-1]
    assert unjudged - 0.05 < seed < unjudged + 0.02


def test_a_copied_sentence_is_no_further_evidence():
    lines = [*STATED, "[Du ORG] is near [Nice LOC].", "[Ek ORG] is near [Bern LOC]."]
    found = run([*lines, f"Rain fell. {lines[-1]}", f"Snow fell. {lines[-1]}"], min_confidence=0)
    assert confidence(found, ("Ek", "Bern")) < confidence(found, ("Du", "Nice")) + 0.05


def test_the_order_of_the_documents_does_not_move_a_confidence():
    lines = [*STATED, "[Du ORG] is in [Nice LOC].", "[DU ORG] left [NICE LOC] for [Bern LOC]."]
    one, other = (run(each, min_confidence=0).records for each in (lines, lines[::-1]))
    assert [each.confidence for each in one] == [each.confidence for each in other]
