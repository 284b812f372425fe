import random
import sqlite3
import textwrap
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from orepipe.miners.text import sentences
from orepipe.miners.text.searchable import FTS5_TOKENIZER, phrase, searchable
from orepipe.miners.text.tokens import tokenise

# Pieces that the rules turn on, for random texts.
PIECES = [
    *"a I U.S. Mr. Inc. No. 's ' ’ s 1 2020 , . ... ! ? \" ( ) - & _ : / é İ ß ㍿ ¨ 𝐀 😀".split(),
    *["\u0301", "\u00ad", "\u200b", "\0", "\u3000", "\u2029", " ", " ", " ", "\n", "\n\n", "\r\n"],
]
JAPANESE_PIECES = [*PIECES, *"東京 都 は 「 」 。 行く ｶﾞｽ 𠮷 年 ・".split() * 4]


def split(text):
    return " | ".join(" ".join(sentence) for sentence in sentences(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("AT&T's O'Brien didn't pay $1,200.50.", "AT&T 's O'Brien didn't pay $ 1,200.50 ."),
        ("Kobe-based (see example.org)...", "Kobe - based ( see example.org ) ..."),
        ("Dr. J. R. Ito left. He ran.", "Dr. J. R. Ito left . | He ran ."),
        ("Acme Inc. Chairman Ito spoke.", "Acme Inc. Chairman Ito spoke ."),
        ("It left the U.S. The rest stayed.", "It left the U.S. | The rest stayed ."),
        ("See No. 5. He said no. Fine.", "See No. 5 . | He said no . | Fine ."),
        ('"Why?" she asked. "Go." Then', '" Why ? " she asked . | " Go . " | Then'),
        ("It weighs 5 cwt. or more.", "It weighs 5 cwt . or more ."),
        ("We sell. eBay buys... iPods.", "We sell . | eBay buys ... iPods ."),
        ("Use it. pg_dump is quick.", "Use it . | pg_dump is quick ."),
        ("It is closed. psql then prints.", "It is closed . | psql then prints ."),
        ("It is closed. make then stops.", "It is closed . | make then stops ."),
        ("Use it. psql reads a file. zstd won't.", "Use it . | psql reads a file . | zstd won't ."),
        (
            "Run it (once). psql waits... then ends.",
            "Run it ( once ) . | psql waits ... then ends .",
        ),
        ("Add 2 tbsp. of S. aureus subsp. aureus.", "Add 2 tbsp . of S. aureus subsp . aureus ."),
        ("An admin. assistant read sect. iii.", "An admin . assistant read sect . iii ."),
        ("Take e.g. this or approx. ten.", "Take e.g. this or approx. ten ."),
        ("Acme Inc. said it was transl. by Ito.", "Acme Inc. said it was transl. by Ito ."),
        ('"It is closed." said Ito.', '" It is closed . " said Ito .'),
        ("no capitals. none at all.", "no capitals . | none at all ."),
        ("It ended.Then it began.", "It ended . | Then it began ."),
        ("Home\n\nAbout us\r\n\r\ncontact", "Home | About us | contact"),
        (
            "The firm moved to New\nYork in the spring.",
            "The firm moved to New York in the spring .",
        ),
        (
            "Results\nThe firm grew fast in the spring.",
            "Results | The firm grew fast in the spring .",
        ),
        ("Tokyo (東京) is big.", "Tokyo ( 東京 ) is big ."),
        ("cafe\u0301 co\u00adop", "cafe\u0301 co\u00adop"),
        ("彼は「行く。」と言った。雨だ！", "彼 は 「 行く 。 」 と 言っ た 。 | 雨 だ ！"),
        ("見出し\n\n本文です．次です．", "見出し | 本文 です ． | 次 です ．"),
        (" \n\0", ""),
    ],
)
def test_tokens_and_sentences(text, expected):
    assert split(text) == expected


def test_hard_wrapping_changes_nothing():
    text = (
        "Dr. Ann Lee of the Bank of New York met U.S. Treasury staff in San Jose. They left. " * 3
    )
    for width in range(40, 100):
        assert split(textwrap.fill(text, width)) == split(text), width
        assert split(textwrap.indent(textwrap.fill(text, width), "    ")) == split(text), width


def test_a_japanese_word_survives_a_hard_wrap():
    assert "東京" in tokenise("昨日の朝に私たちは東\n京へ電車で行きました。").words


def test_words_are_folded():
    assert tokenise("ＩＢＭ’s Cafe\u0301 co\u00adop").words == ["ibm", "'s", "café", "coop"]


def test_given_sentences_are_kept():
    tokens = tokenise("skip One. Two three", [(5, 13), (13, 13), (14, 19)])
    assert (tokens.words, tokens.sentences) == (["one", ".", "two", "three"], [(0, 3), (3, 4)])


@pytest.mark.parametrize("text", ["山と川と" * 6000, "山\ufdfa" * 3000], ids=["plain", "expanding"])
def test_japanese_longer_than_sudachi_takes_at_once(text):
    tokens = tokenise(text)
    assert sum(tokens.ends) - sum(tokens.starts) == len(text)


@pytest.mark.parametrize("pieces", [PIECES, JAPANESE_PIECES], ids=["english", "japanese"])
def test_every_letter_is_in_one_token_and_every_token_in_one_sentence(pieces):
    generator = random.Random(5)
    for _ in range(1500):
        text = "".join(generator.choices(pieces, k=generator.randrange(25)))
        tokens = tokenise(text)
        spans = zip(tokens.starts, tokens.ends, strict=True)
        covered = [at for start, end in spans for at in range(start, end)]
        assert covered == sorted(set(covered)), text
        left_out = {unicodedata.category(text[at])[0] for at in {*range(len(text))} - {*covered}}
        assert left_out <= {"Z", "C"}, text
        assert all(tokens.words), text
        assert all(first < last for first, last in tokens.sentences), text
        in_sentences = [at for first, last in tokens.sentences for at in range(first, last)]
        assert in_sentences == list(range(len(tokens.words))), text


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("東京", [1]),
        ("京東", []),
        ("NHK", [1]),
        ("AND", [2]),
        ("cats AND dogs", [2]),
        ("cats OR birds", []),
        ('cat*"', []),
        ("Sao Paulo", [3]),
    ],
)
def test_a_phrase_finds_its_words_and_nothing_else(query, expected):
    index = sqlite3.connect(":memory:")
    index.execute(f"CREATE VIRTUAL TABLE texts USING fts5(body, tokenize='{FTS5_TOKENIZER}')")
    for text in ("西東京市のＮＨＫです。", "Cats and\ndogs", "São Paulo"):
        index.execute("INSERT INTO texts VALUES (?)", [searchable(text)])
    found = index.execute("SELECT rowid FROM texts WHERE texts MATCH ?", [phrase(query)])
    assert [row for (row,) in found] == expected
    index.close()


def test_threads_cut_japanese_as_one_does():
    texts = [f"山田さんは{year}年に京都大学で学んだ。" * 40 for year in range(1900, 1960)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(sentences, texts)) == list(map(sentences, texts))


def test_a_sentence_before_the_text_is_refused():
    with pytest.raises(ValueError, match="starts before the text"):
        tokenise("ab", [(-5, 1)])
