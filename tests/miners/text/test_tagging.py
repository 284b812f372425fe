import pickle
import random
from itertools import pairwise

import pytest

from orepipe.miners.core.errors import DataError, OrepipeError
from orepipe.miners.parallel.tasks import Runner
from orepipe.miners.text import entities
from orepipe.miners.text.document import Document, Entity, batches
from orepipe.miners.text.entity_types import TYPES
from orepipe.miners.text.tagging import Tagger, tag
from orepipe.miners.text.tokens import tokenise
from tests.miners.text.test_tokens import JAPANESE_PIECES, PIECES
from tests.planted import tagged


def marked(text, tagger="builtin"):
    [found] = tag(Tagger(tagger), [Document("1", text)])
    for start, end, type in reversed(found):
        text = f"{text[:start]}[{text[start:end]}|{type}]{text[end:]}"
    return text


def unmarked(text):
    for type in TYPES:
        text = text.replace(f"|{type}]", "")
    return text.replace("[", "")


@pytest.mark.parametrize(
    "expected",
    [
        "[Quorvex Corp|ORG], a [Boston|LOC]-based firm, grew. [Quorvex|ORG] is hiring.",
        "[Zelmont|LOC]-based [Arden, Inc.|ORG] hired Chief Executive [Tova Brenk|PER].",
        "[Arden Ltd|ORG] of [Kelso|LOC], [Calif.|LOC], owns [Holt & Sons|ORG].",
        "[Arden Systems|ORG] of [Ohio|LOC] owes the [Bank of Ohio|ORG] [$4.5 million|NUM].",
        "The [Food and Drug Administration|ORG] ([FDA|ORG]) wrote to [Arden and Co.|ORG]",
        "[Arden Inc|ORG] and [Holt Ltd|ORG] trade with [France|LOC] and [Zembla|LOC].",
        "[Tova Brenk|PER] (born [3 May 1961|DATE]) is a [Danish|MISC] poet. [Brenk|PER] paints.",
        "[Ludwig van Beethoven|PER] met Dr. [Okafor|PER] and [J. R. Quill Jr.|PER] there.",
        "[Ann Washington|PER] spoke. [Washington|PER] lives in [Washington|LOC].",
        "[Stephen King|PER] saw [Lake Biwa|LOC] and the [Gulf of Mexico|LOC].",
        "[Zelmont|LOC] is a small village near [Sao Paulo|LOC] and [São Paulo|LOC].",
        "Prices rose [12%|NUM] on [Monday, March 3, 1987|DATE], and in the [1990s|DATE].",
        "Visiting [Kobe|LOC] on [2020-01-31|DATE] cost [twenty-five dollars|NUM].",
        "[ARDEN CORP|ORG] BUYS A PLANT IN [TEXAS|LOC]",
        "[Stripe|ORG] is based in [Zelmont|LOC], and [Zorblax|ORG]'s headquarters are too.",
        "Police told [Quill|PER], who works for [Initrode|ORG], of [Kobe|LOC]-based [Vantix|ORG].",
        "[青空商事|ORG]の本社は[大阪|LOC]にあり、[ゾルブラ|ORG]は[神戸市|LOC]に本社を置く。",
        "[青空商事|ORG]は[神戸市|LOC]の運送会社である。",
        "[Zelmont|LOC] is the capital, not [Stratford-upon-Avon|LOC].",
        "It was [New\nYork|LOC] at last.",
        "[山田太郎|PER]は[1951年9月20日|DATE]に[静岡県|LOC]で生まれ、[東京大学|ORG]で学んだ。",
        "[株式会社ミナト電機|ORG]は[天保8年9月2日|DATE]に[300万円|NUM]で『[海の本|MISC]』を出した。",
    ],
)
def test_the_built_in_tagger(expected):
    assert marked(unmarked(expected)) == expected


@pytest.mark.parametrize("pieces", [PIECES, JAPANESE_PIECES], ids=["english", "japanese"])
def test_entities_are_in_order_and_each_within_a_sentence(pieces):
    names = "Ann Lee Bank of the and Dr Corp May van Ohio 『 』 山田 大学 天保 8年".split()
    pieces = [*pieces, *(f"{name} " if name.isascii() else name for name in names * 3)]
    generator = random.Random(6)
    for _ in range(1500):
        text = "".join(generator.choices(pieces, k=generator.randrange(25)))
        [found] = tag(Tagger(), [Document("1", text)])
        tokens = tokenise(text)
        bounds = [(tokens.starts[first], tokens.ends[last - 1]) for first, last in tokens.sentences]
        assert all(one.end <= other.start for one, other in pairwise(found)), text
        for entity in found:
            assert entity.type in TYPES
            assert any(start <= entity.start < entity.end <= end for start, end in bounds), text


def test_which_tagger_uses_given_entities():
    documents = [Document("a", "Ohio", [Entity(0, 2, "Person")]), Document("b", "Ohio")]
    given, built_in = [Entity(0, 2, "PER")], [Entity(0, 4, "LOC")]
    assert tag(Tagger("auto"), documents) == [given, built_in]
    assert tag(Tagger("Builtin"), documents) == [built_in, built_in]
    with pytest.raises(DataError, match='the document b has no "entities"'):
        tag(Tagger("given"), documents)


@pytest.mark.parametrize("name", ["stanza", "spacy", "spacy:"])
def test_an_unknown_tagger(name):
    with pytest.raises(ValueError, match="spacy:MODEL"):
        Tagger(name)


def test_tagging_runs_in_other_processes():
    tagger = pickle.loads(pickle.dumps(Tagger()))
    documents = [Document(str(year), f"Ohio in {year}") for year in range(1990, 1996)]
    tagged = Runner(2).map(tag, tagger, batches(documents, 20), holds_gil=True)
    assert [each for batch in tagged for each in batch] == tag(tagger, documents)


def test_spacy_keeps_offsets_over_paragraphs_and_long_texts():
    pytest.importorskip("en_core_web_sm")
    text = (
        "News\n\n" + "The talks went on. " * 250 + "He left the United\nStates for Paris in 1951."
    )
    assert entities(text, "spacy:en_core_web_sm")[-3:] == [
        ("United\nStates", "LOC"),
        ("Paris", "LOC"),
        ("1951", "DATE"),
    ]
    assert Tagger("spacy:en_core_web_sm").version != Tagger().version


def test_ginza():
    pytest.importorskip("ja_ginza")
    expected = (
        "[山田太郎|PER]は[1951年9月20日|DATE]に[静岡県|LOC]で生まれ、[東京大学|ORG]に入った。"
    )
    assert marked(unmarked(expected), "spacy:ja_ginza") == expected


def test_a_model_that_is_missing_or_cannot_tag():
    pytest.importorskip("spacy")
    with pytest.raises(OrepipeError, match="'no_such_model' does not load"):
        tag(Tagger("spacy:no_such_model"), [])
    with pytest.raises(OrepipeError, match="has no ner component"):
        tag(Tagger("spacy:blank:en"), [])


@pytest.mark.parametrize(
    ("markup", "names"),
    [
        ("([9 May 1901 - 4 June 1950 DATE])", ["9 May 1901", "4 June 1950"]),
        ("on [November 27 DATE], 1939 and 4 [May 1942 DATE]", ["November 27, 1939", "4 May 1942"]),
        ("in [early 1990 DATE] or [1990 to 1995 DATE]", ["early 1990", "1990 to 1995"]),
        ('[Ida PER] "Bo" [Ek PER], Jr. met [Al PER], [Cy PER]', ['Ida "Bo" Ek, Jr.', "Al", "Cy"]),
        ("[Ida Ek's PER] [Quill ORG], Inc. and [Lulu's ORG]", ["Ida Ek", "Quill, Inc.", "Lulu's"]),
        ("[Quill Oil (QO ORG]) and [the Fen Trust of ORG] old", ["Quill Oil", "the Fen Trust"]),
        ("[K. C. PER] [Ek PER] met [Olaf I. PER] [Ida PER] left", ["K. C. Ek", "Olaf I.", "Ida"]),
        ("[Quill ORG], [L.L.C. ORG] and [Fen LOC] Pvt. Ltd.", ["Quill, L.L.C.", "Fen Pvt. Ltd."]),
        ("[Quill ORG], [P.A. Ek PER] and [Fen ORG], [LLC ORG]", ["Quill", "P.A. Ek", "Fen, LLC"]),
        ('[Ida LOC] [Bo PER] "Cy" van Ek (born [1950 DATE])', ['Ida Bo "Cy" van Ek', "1950"]),
        ("Al (Bo) J. [Ek PER] (1901-1950) sang", ["Al (Bo) J. Ek"]),
        ("Actor [Ek PER] (born 1950) sang", ["Ek"]),
        ("Yesterday [Ek PER] (45) sang", ["Ek"]),
        ("[Fen LOC] Castle (1901-1950) stood", ["Fen"]),
        ("[Crohn's GENE] and [of GENE]", ["Crohn's", "of"]),
    ],
)
def test_auto_mends_the_borders_of_given_entities_and_given_does_not(markup, names):
    document = tagged(1, markup)
    (mended,) = tag(Tagger("auto"), [document])
    assert [document.text[start:end] for start, end, _ in mended] == names
    assert tag(Tagger("given"), [document]) == [document.entities]
