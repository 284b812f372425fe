import random

import pytest

from orepipe.miners.text import word_features

THINGS = ["bone marrow", "type 2 diabetes", "crohn's disease", "x-linked gout", "red blood cells"]
FRAMES = [
    "We saw the {} in {}.",
    "A study of {} and {} was made.",
    "They looked for {}, but the {} was gone.",
    "The {} causes the {}.",
    "It can harm {} or {}.",
    "{} is like {}.",
]


def corpus():
    """Terms among single words that now and then stand side by side."""
    draw = random.Random(0)
    words = [a + b for a in ("pa", "ki", "mo", "lu") for b in ("rn", "lk", "sp", "nt", "mb")]

    def thing():
        return draw.choice(
            [draw.choice(THINGS), draw.choice(words), " ".join(draw.sample(words, 2))]
        )

    return [draw.choice(FRAMES).format(thing(), thing()) for _ in range(600)]


def phrases(texts, **options):
    return {word for word in word_features(texts, phrases=True, **options) if " " in word}


def test_finds_the_terms_and_no_chance_pairs():
    assert phrases(iter(corpus())) == set(THINGS)


def test_found_terms_act_as_listed_ones():
    assert word_features(corpus(), phrases=True) == word_features(corpus(), terms=THINGS)


def test_boilerplate_counts_once():
    assert phrases([*corpus(), *["Ask for the printer version, please."] * 99]) == set(THINGS)


def test_a_listed_term_keeps_its_spelling():
    assert phrases(corpus(), terms=["Bone Marrow"]) == {"Bone Marrow", *THINGS[1:]}


def test_inflections_count_together_with_lemma():
    texts = [*corpus(), "Of lymph nodes, none.", "The lymph node is small.", "In a lymph node."]
    assert "lymph node" not in phrases(texts)
    assert phrases(texts, lemma=True) == {*THINGS, "lymph node"}


def test_a_term_may_always_be_a_subject():
    texts = [f"The barn owl {verb} at night." for verb in ("hunts", "flies", "hoots", "wakes")]
    assert phrases([*corpus(), *texts]) == {*THINGS, "barn owl"}


def test_japanese_compound_nouns():
    pytest.importorskip("sudachipy")
    texts = [
        "水力発電を学ぶ。",
        "川で水力発電が盛んだ。",
        "町の水力発電は古い。",
        "鳥が山の木に来る。",
    ]
    texts += ["第3回を見た。", "あの第4回が良い。", "犬と第5回に行く。"]
    assert word_features(texts, phrases=True).keys() - word_features(texts).keys() == {"水力発電"}


@pytest.mark.parametrize("texts", [[], [""], ["barn owl"], ["- 's -"]])
def test_too_little_text_has_no_terms(texts):
    assert not phrases(texts)
