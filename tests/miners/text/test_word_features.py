import random
from collections import Counter, defaultdict

import pytest

from orepipe.miners.text import word_features
from orepipe.miners.text.features import counting


def with_terms(words, terms):
    joined = []
    while words:
        size = max(n for n in range(1, len(words) + 1) if n == 1 or " ".join(words[:n]) in terms)
        joined.append(" ".join(words[:size]))
        words = words[size:]
    return joined


def brute_force(sentences, ngram, terms, min_count, min_feature_count):
    occurrences, contexts = Counter(), defaultdict(Counter)
    for sentence in sentences:
        words = with_terms(sentence, terms)
        occurrences.update(words)
        for at, word in enumerate(words):
            for first in range(at + 1):
                for last in range(at + 1, len(words) + 1):
                    if 2 <= last - first <= ngram:
                        context = [*words[first:at], "_", *words[at + 1 : last]]
                        contexts[word][" ".join(context)] += 1
    kept = {
        word: {context: count for context, count in counts.items() if count >= min_feature_count}
        for word, counts in contexts.items()
        if occurrences[word] >= min_count and word != ","
    }
    return {word: counts for word, counts in kept.items() if counts}


@pytest.mark.parametrize("seed", range(150))
def test_equals_brute_force(seed, monkeypatch):
    generator = random.Random(seed)
    monkeypatch.setattr(counting, "BATCH_CHARACTERS", generator.choice([10, 1000]))
    monkeypatch.setattr(counting, "CONTEXTS_AT_ONCE", generator.choice([1, 7, 1000]))
    words = [f"w{number}" for number in range(generator.choice([2, 5, 60]))]
    sentences = [
        generator.choices([*words, ","], k=generator.randrange(12))
        for _ in range(generator.choice([0, 3, 150]))
    ]
    options = {
        "ngram": generator.randint(2, 5),
        "terms": [
            " ".join(generator.choices(words, k=generator.randint(1, 4)))
            for _ in range(generator.choice([0, 6]))
        ],
        "min_count": generator.choice([1, 3]),
        "min_feature_count": generator.choice([1, 2, 3]),
    }
    texts = ["\n\n".join(map(" ".join, sentences[at : at + 3])) for at in range(0, 150, 3)]
    found = word_features(texts, jobs=1, **options)
    assert found == brute_force(sentences, **options)
    assert list(found) == sorted(found)
    for counts in found.values():
        assert list(counts.values()) == sorted(counts.values(), reverse=True)


def test_numbers_are_one_context_and_no_word():
    assert word_features(["5 cats, 1,200 cats"]) == {"cats": {"<num> _": 2, "_ ,": 1}}


def test_function_words_can_be_context_only():
    found = word_features(["The wren", "桜が"], content_words=True)
    assert found == {"wren": {"the _": 1}, "桜": {"_ が": 1}}


def test_an_underscore_in_the_text_is_not_the_blank():
    assert word_features(["_ a _"]) == {"a": {"__ _": 1, "_ __": 1}}


def test_terms_are_spelt_as_the_thesaurus_spells_them():
    terms = ["New York", "DNA", "long-term", "Turkey", "turkey", "birds"]
    text = "dna long-term Turkey NEW\nYORK bird"
    assert list(word_features([text], terms=terms)) == [
        "DNA",
        "New York",
        "bird",
        "long-term",
        "turkey",
    ]
    assert "birds" in word_features([text], terms=terms, lemma=True)


def test_with_lemma_a_term_matches_in_any_inflection():
    found = word_features(["Building societies fell"], terms=["building society"], lemma=True)
    assert found == {"building society": {"_ fall": 1}, "fall": {"building society _": 1}}


def test_japanese_lemmas_and_terms():
    found = word_features(["野鳥観察を始めた。"], terms=["野鳥観察"], lemma=True, ngram=3)
    assert found["野鳥観察"] == {"_ を": 1, "_ を 始める": 1}


def test_one_string_is_not_taken_for_a_list_of_texts():
    with pytest.raises(TypeError):
        word_features("Robins sing.")


def test_english_dependencies_and_case_frames():
    pytest.importorskip("en_core_web_sm")
    texts = ["The old barn owls ate mice in the\nbarn.", "The mouse was eaten by a cat."]
    options = {"parser": "spacy:en_core_web_sm", "lemma": True, "terms": ["barn owl"], "jobs": 1}
    found = word_features(texts, **options)
    assert found["barn owl"] == {"old <amod> _": 1, "_ <nsubj> eat": 1}
    assert found["barn"] == {"_ <prep:in> eat": 1}
    found = word_features(texts, features="case-frame", min_count=2, **options)
    assert list(found) == ["eat", "mouse"]
    assert found["mouse"] == {"_ <object> eat": 2}
    assert found["eat"]["cat <subject> _"] == 1


def test_japanese_case_frames():
    pytest.importorskip("ja_ginza")
    found = word_features(
        ["祖父は庭に桜を植えた。"], features="case-frame", parser="spacy:ja_ginza"
    )
    assert found["植える"] == {"祖父 <が> _": 1, "庭 <に> _": 1, "桜 <を> _": 1}


def test_a_term_may_be_long():
    term = " ".join(["very"] * 60) + " Old"
    assert word_features([f"a {term.lower()} oak"], terms=[term])[term] == {"a _": 1, "_ oak": 1}
