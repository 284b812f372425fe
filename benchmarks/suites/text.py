"""word-features beside a plain Python script, and the taggers against annotated corpora."""

import re
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from string import ascii_lowercase

from benchmarks.harness import (
    OREPIPE,
    SCRIPTS,
    Bench,
    Timing,
    count_lines,
    ratio,
    read_records,
    table,
    write_records,
)
from orepipe.formats.io.source import Source
from orepipe.formats.text.documents import read_documents
from orepipe.miners.text.tagging import Tagger, tag
from orepipe.miners.text.tokens import tokenise

REUTERS = "corpora/reuters21578.docs.jsonl"
WORDNET = Path("/usr/share/wordnet")
MODELS = {"conll04": "en_core_web_sm", "redocred": "en_core_web_sm", "jacred": "ja_ginza"}
TYPES = ("PER", "ORG", "LOC", "DATE")


def _documents(path: Path) -> list:
    return list(read_documents(Source(str(path))))


def _written(path: Path, texts) -> Path:
    return write_records(path, ({"text": text} for text in texts))


def _rotated(text: str, by: int) -> str:
    """With other letters, so that each copy of a corpus brings a whole new vocabulary."""
    letters = ascii_lowercase[by:] + ascii_lowercase[:by]
    plain = ascii_lowercase + ascii_lowercase.upper()
    return text.translate(str.maketrans(plain, letters + letters.upper()))


def _both(bench: Bench, path: Path, ngram: int) -> tuple[Timing, Timing]:
    return (
        bench.time("word-features", [OREPIPE, "word-features", path, "--ngram", ngram]),
        bench.time("counter", [sys.executable, SCRIPTS / "counter_contexts.py", path, ngram]),
    )


def _race(bench: Bench, path: Path, ngrams: list[int]) -> None:
    def rows():
        for ngram in ngrams:
            ours, peer = _both(bench, path, ngram)
            yield ngram, count_lines(ours.output), ours, peer, ratio(peer, ours)

    table(["`--ngram`", "Words", "orepipe", "Python script", "Speed"], rows())


def against_a_counter(bench: Bench) -> None:
    reuters = bench.data(REUTERS)
    _race(bench, reuters, [2, 3])
    # The script's tokeniser is cruder, so answers are compared on text of plain words.
    texts = (document.text.lower() for document in _documents(reuters)[:2000])
    plain = (" ".join(re.findall(r"[a-z]+|[!?]\s", text)) for text in texts)
    ours, peer = (
        read_records(timing.output)
        for timing in _both(bench, _written(bench.scratch("reuters-plain.jsonl"), plain), 3)
    )
    print(f"Records on plain words: {bench.agree('contexts', ours, peer)}")


def tenfold(bench: Bench) -> None:
    documents = _documents(bench.data(REUTERS))
    copies = (_rotated(document.text, by) for by in range(10) for document in documents)
    _race(bench, _written(bench.scratch("reuters-rotated.jsonl"), copies), [2])


def options(bench: Bench) -> None:
    reuters, japanese = bench.data(REUTERS), bench.data("corpora/jacred.docs.jsonl")
    as_text = bench.scratch("reuters.txt")
    as_text.write_text("\n\n".join(document.text for document in _documents(reuters)))
    runs = [
        ("Reuters as one text file", [as_text]),
        ("Reuters, `--lemma`", [reuters, "--lemma"]),
        ("JacRED (Japanese), `--lemma`", [japanese, "--lemma"]),
    ]
    if WORDNET.exists():
        runs.append(
            ("Reuters, `--lemma --terms` WordNet", [reuters, "--lemma", "--terms", WORDNET])
        )

    def rows():
        for name, arguments in runs:
            ours = bench.time("word-features", [OREPIPE, "word-features", *arguments])
            yield name, count_lines(ours.output), ours

    table(["Run", "Words", "orepipe"], rows())


def _f1(found: set, right: set) -> str:
    return f"{2 * len(found & right) / (len(found) + len(right)):.2f}" if right else ""


def _spans(entities_by_document, type: str) -> set:
    return {
        (index, entity)
        for index, entities in enumerate(entities_by_document)
        for entity in entities
        if entity.type == type
    }


def taggers(bench: Bench) -> None:
    """On every second document: the rules were written with the others in view."""

    def rows():
        for corpus, model in MODELS.items():
            documents = _documents(bench.data(f"corpora/{corpus}.docs.jsonl"))[1::2]
            right = [document.entities for document in documents]
            characters = sum(len(document.text) for document in documents)
            for name in ["builtin", *([f"spacy:{model}"] if find_spec(model) else [])]:
                tag(Tagger(name), documents[:1])
                start = time.process_time()
                found = tag(Tagger(name), documents)
                speed = round(characters / (time.process_time() - start) / 1000)
                scores = (_f1(_spans(found, type), _spans(right, type)) for type in TYPES)
                yield corpus, f"`{name}`", *scores, speed

    table(["Corpus", "Tagger", *TYPES, "Thousand characters a second"], rows())


def sentences(bench: Bench) -> None:
    def rows():
        for corpus in ("redocred", "jacred"):
            found, right = set(), set()
            for document in _documents(bench.data(f"corpora/{corpus}.docs.jsonl")):
                tokens = tokenise(document.text)
                found |= {(document.id, tokens.starts[first]) for first, _ in tokens.sentences[1:]}
                right |= {(document.id, start) for start, _ in document.sentences[1:]}
            yield corpus, len(right), _f1(found, right)

    table(["Corpus", "Boundaries", "F1"], rows())


CASES = [against_a_counter, tenfold, options, taggers, sentences]
