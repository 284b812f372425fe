"""thesaurus-extend: its accuracy, and its speed beside `concepts` and scikit-learn."""

import shlex
from collections.abc import Iterable
from pathlib import Path

from benchmarks.harness import (
    OREPIPE,
    SCRIPTS,
    Bench,
    Missing,
    ratio,
    read_records,
    table,
    write_records,
)

BENCHMARKS = ("en-bigram.lexname", "en-bigram.roget", "ja-case.wlsp", "ja-trigram.wlsp")
METHODS = ("vote", "knn", "concept")
WORDNET = Path("/usr/share/wordnet")
SCORES = ("precision", "recall", "f1", "top_tenth")
SCORE_HEADINGS = ("Method", "Precision", "Recall", "F1", "Top tenth", "Inexact")


def accuracy(bench: Bench) -> None:
    def rows():
        for name in BENCHMARKS:
            features, thesaurus = _benchmark(bench, name)
            for method in METHODS:
                options = "--evaluate", 10, "--method", method
                timing = bench.time("evaluate", _extend(features, [thesaurus], *options))
                for record in read_records(timing.output):
                    yield name, *_scores(record), f"{timing.seconds:.1f} s"

    table(["Benchmark", *SCORE_HEADINGS, "All folds"], rows())


def against_concepts(bench: Bench) -> None:
    python = bench.python_with("concepts", "concepts==0.9.2")

    def rows():
        for name, words in (("en-bigram.lexname", 100), ("ja-case.wlsp", 400)):
            sets, entries = (read_records(path)[:words] for path in _benchmark(bench, name))
            features = _write(bench, "subset", sets)
            thesaurus = _write(bench, "subset-thesaurus", _without_every(10, entries))
            ours = bench.time("concept", _extend(features, [thesaurus], "--method", "concept"))
            peer = bench.time(
                "concepts", [python, SCRIPTS / "concepts_extend.py", features, thesaurus]
            )
            answers = (
                {record["id"]: sorted(record["labels"]) for record in read_records(timing.output)}
                for timing in (ours, peer)
            )
            yield name, words, ours, peer, ratio(peer, ours), bench.agree(name, *answers)

    table(["Benchmark", "First words", "orepipe", "concepts", "Speed", "Labels"], rows())


def several(bench: Bench) -> None:
    english = [_benchmark(bench, name) for name in BENCHMARKS[:2]]
    real = [
        _write(bench, f"english-{number}", _without_every(5, read_records(thesaurus)))
        for number, (_, thesaurus) in enumerate(english)
    ]
    generated, topics = _generated(bench, 30_000)
    made = [_topic_thesaurus(bench, topics, merged) for merged in (1, 2, 5, 10)]
    runs = [("en-bigram", english[0][0], real, method) for method in METHODS]
    runs += [("30,000 generated", generated, made, method) for method in METHODS[:2]]

    def rows():
        for name, features, thesauri, method in runs:
            together = bench.time("together", _extend(features, thesauri, "--method", method))
            alone = [_extend(features, [each], "--method", method) for each in thesauri]
            apart = bench.time("apart", " && ".join(shlex.join(map(str, each)) for each in alone))
            unnamed = [
                record for record in read_records(together.output) if record.pop("thesaurus")
            ]
            same = bench.agree(f"{name} by {method}", unnamed, read_records(apart.output))
            yield name, len(thesauri), method, together, apart, ratio(apart, together), same

    table(["Words", "Thesauri", "Method", "One run", "Separate runs", "Speed", "Output"], rows())


def against_sklearn(bench: Bench) -> None:
    python = bench.python_with("sklearn", "scikit-learn==1.7.2")

    def rows():
        for words in (10_000, 100_000):
            features, topics = _generated(bench, words)
            thesaurus = _topic_thesaurus(bench, topics)
            peer = bench.time(
                "sklearn", [python, SCRIPTS / "sklearn_neighbours.py", features, thesaurus]
            )
            yield words, "scikit-learn", peer, "", _first_label_right(peer.output, topics)
            for method in METHODS[:2]:
                ours = bench.time(method, _extend(features, [thesaurus], "--method", method))
                yield (
                    words,
                    method,
                    ours,
                    ratio(peer, ours),
                    _first_label_right(ours.output, topics),
                )

    table(["Words", "Program", "Time", "Speed", "First label right"], rows())


def reuters(bench: Bench) -> None:
    if not WORDNET.exists():
        raise Missing("install Debian's wordnet-base")
    text = bench.data("corpora/reuters21578.docs.jsonl")
    command = [OREPIPE, "word-features", text, "--lemma", "--min-count", 10]
    features = bench.time("reuters-features", command)
    labelled = bench.time("reuters-labels", _extend(features.output, [WORDNET]))
    counts = len(read_records(features.output)), len(read_records(labelled.output))
    table(
        ["Words", "Not in WordNet", "word-features", "thesaurus-extend"],
        [(*counts, features, labelled)],
    )
    command = _extend(features.output, [WORDNET], "--evaluate", 10, "--method")
    timings = (bench.time("evaluate", [*command, method]) for method in METHODS[:2])
    table(
        SCORE_HEADINGS,
        (_scores(each) for timing in timings for each in read_records(timing.output)),
    )


def _extend(features: Path, thesauri: list[Path], *options: object) -> list[object]:
    named = [f"--thesaurus={each}" for each in thesauri]
    return [OREPIPE, "thesaurus-extend", features, *named, *options]


def _benchmark(bench: Bench, name: str) -> tuple[Path, Path]:
    features = name.partition(".")[0]
    return bench.data(f"words/{features}.features.jsonl"), bench.data(f"words/{name}.jsonl")


def _scores(record: dict) -> list[object]:
    method = f"{record['k']}-NN" if "k" in record else record["method"]
    return [method, *(f"{record[key]:.3f}" for key in SCORES), record["inexact"]]


def _generated(bench: Bench, words: int) -> tuple[Path, list[int]]:
    """Words of 200 topics with 100 features each: 95 drawn by Zipf's law, and 5 from the topic."""
    import numpy as np

    draw = np.random.default_rng(words)
    topics = draw.integers(200, size=words).tolist()

    def sets():
        for word, topic in enumerate(topics):
            ranks = (5 * words) ** draw.random(300)
            names = [f"f{rank}" for rank in dict.fromkeys(ranks.astype(int).tolist())][:95]
            names += [f"t{topic}.{each}" for each in draw.choice(200, 5, replace=False).tolist()]
            counts = draw.geometric(0.4, len(names)).tolist()
            yield {"id": f"w{word}", "items": dict(zip(names, counts, strict=True))}

    return _write(bench, f"generated-{words}", sets()), topics


def _topic_thesaurus(bench: Bench, topics: list[int], merged: int = 1) -> Path:
    entries = ({"id": f"w{word}", "labels": [topic // merged]} for word, topic in enumerate(topics))
    return _write(bench, f"topics-{merged}", _without_every(5, entries))


def _first_label_right(output: Path, topics: list[int]) -> str:
    right = [
        list(map(int, each["labels"][:1])) == [topics[int(each["id"][1:])]]
        for each in read_records(output)
    ]
    return f"{sum(right) / len(right):.3f}"


def _without_every(step: int, entries: Iterable[dict]) -> list[dict]:
    return [entry for number, entry in enumerate(entries, 1) if number % step]


def _write(bench: Bench, name: str, records: Iterable[dict]) -> Path:
    return write_records(bench.scratch(f"{name}.jsonl"), records)


CASES = [accuracy, against_concepts, several, against_sklearn, reuters]
