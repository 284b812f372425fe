"""thesaurus-extend: its accuracy, and its speed beside `concepts` and scikit-learn."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import nlargest
from operator import itemgetter
from pathlib import Path

from benchmarks.glossaries import FIRST_HELD_OUT, Labelled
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
GLOSSARY_HEADINGS = ("Words", "Classes", "Method", "Labelled", "Best 100", "0.6 up", "0.8 up")
GLOSSARY_DRAWS = 20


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


def accuracy_with_vectors(bench: Bench) -> None:
    def rows():
        for name in BENCHMARKS:
            features, thesaurus = _benchmark(bench, name)
            command = _extend(features, [thesaurus], "--evaluate", 10, "--method=vote", "--vectors")
            [record] = read_records(bench.time("evaluate", command).output)
            yield name, *_scores(record)

    table(["Benchmark", *SCORE_HEADINGS], rows())


def glossaries(bench: Bench) -> None:
    table(
        GLOSSARY_HEADINGS, (row for method in METHODS[:2] for row in _glossary_rows(bench, method))
    )


def glossaries_with_vectors(bench: Bench) -> None:
    table(GLOSSARY_HEADINGS, _glossary_rows(bench, "vote", "--vectors"))


def _glossary_rows(bench: Bench, method: str, *options: str) -> Iterator[list[object]]:
    """Draws that had no part in the fit. Those of one row are the thesauri of one run."""
    draws = range(FIRST_HELD_OUT, FIRST_HELD_OUT + GLOSSARY_DRAWS)
    shapes = [(BENCHMARKS[0], "3 or 4", Labelled.glossary)]
    shapes += [(BENCHMARKS[0], "3 or 4 small", Labelled.small_glossary)]
    shapes += [(name, "1 to 8", Labelled.any_glossary) for name in BENCHMARKS]
    shapes += [(name, "3 to 6 tiny", Labelled.tiny_glossary) for name in BENCHMARKS]
    for name, classes, draw in shapes:
        labelled = Labelled.read(bench, name)
        thesauri = [
            _write(
                bench,
                f"glossary-{number}",
                ({"id": word, "labels": labels} for word, labels in draw(labelled, number).items()),
            )
            for number in draws
        ]
        command = _extend(
            _benchmark(bench, name)[0], thesauri, "--method", method, "--explain", 0, *options
        )
        records = read_records(bench.time("glossaries", command).output)
        firsts = defaultdict(list)
        for each in records:
            if each["labels"]:
                is_right = each["labels"][0] in labelled.truth[each["id"]]
                firsts[each["thesaurus"]].append((each["scores"][0], is_right))
        best = [pair for pairs in firsts.values() for pair in nlargest(100, pairs, itemgetter(0))]
        every = [pair for pairs in firsts.values() for pair in pairs]
        sure = ([is_right for score, is_right in every if score >= least] for least in (0.6, 0.8))
        yield [
            name,
            classes,
            method,
            f"{len(every) / len(records):.0%}",
            f"{sum(is_right for _, is_right in best) / (100 * len(draws)):.1%}",
            *(f"{sum(each) / max(len(each), 1):.0%} of {len(each):,}" for each in sure),
        ]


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


CASES = [
    accuracy,
    accuracy_with_vectors,
    glossaries,
    glossaries_with_vectors,
    against_concepts,
    several,
    against_sklearn,
    reuters,
]
