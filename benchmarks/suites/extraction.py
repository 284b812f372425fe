"""bootstrap-extract: accuracy, the choice of documents, feedback, speed and memory."""

import json
import random
import re
import shlex
from collections import defaultdict
from importlib.util import find_spec
from statistics import mean

from benchmarks import relations
from benchmarks.harness import (
    OREPIPE,
    Bench,
    Missing,
    count_lines,
    ratio,
    read_records,
    table,
    write_records,
)
from benchmarks.relations import Relation, run
from orepipe.miners.extraction.mentions import Form
from orepipe.miners.parallel.tasks import Runner

REUTERS = "corpora/reuters21578.docs.jsonl"
REUTERS_SEEDS = [
    ("FMR Corp", "Boston"),
    ("Fidelity International Ltd", "Bermuda"),
    ("Astronics Corp", "Santa Monica"),
    ("Strata Corp", "Columbus"),
    ("Teva Pharmaceutical Industries Ltd", "Israel"),
]
SHUFFLES = 4
LEARNERS = ("okapi", "slipper", "rocchio", "svm", "random")
# Its defaults, but for the support: with 4, five seeds give it no pattern and it stops early.
SNOWBALL_SETTINGS = """min_pattern_support=1 context_window_size=2 min_tokens_away=1
    max_tokens_away=6 alpha=0 beta=1 gamma=0 wNeg=2 wUnk=0 wUpdt=0.5 use_reverb=yes"""
CLAIMS = {
    "Located_In": "{1} is located in {2}.",
    "P571": "{1} was founded in {2}.",
    "P50": "{1} was written by {2}.",
    "P54": "{1} played for {2}.",
    "P20": "{1} died in {2}.",
    "P27": "{1} is from {2}.",
    "P175": "{1} was performed by {2}.",
    "EDUCATED_AT": "{1} studied at {2}.",
    "SPOUSE": "{1} was married to {2}.",
    "DATE_OF_DEATH": "{1} died in {2}.",
    "EMPLOYEE_OR_MEMBER_OF": "{1} worked for {2}.",
    "CHILD_OF": "{1} is the child of {2}.",
}
VARIANTS = {"soft": {}, "dipre": {"method": "dipre"}, "builtin": {"tagger": "builtin"}}


def accuracy(bench: Bench) -> None:
    _accuracy_table(relations.tasks(bench))


def held_out(bench: Bench) -> None:
    _accuracy_table(relations.others(bench, relations.HELD_OUT, draws=3))


def with_claim(bench: Bench) -> None:
    """The English held-out relations, from one draw of seeds each."""
    chosen = relations.others(bench, relations.HELD_OUT, draws=1)
    rows = [
        [f"{each.corpus} {each.name}", *claim_scores(each, each.index())]
        for each in chosen
        if each.name in CLAIMS
    ]
    rows.append(["**All**", *map(mean, list(zip(*rows, strict=True))[1:])])
    table(
        ["Relation", "F1", "Top 20", "F1 with `--claim`", "Top 20"],
        ([name, *(f"{each:.3f}" for each in row)] for name, *row in rows),
    )


def claim_scores(relation: Relation, index) -> list[float]:
    seeds, scores = relation.draws[0], []
    for claim in (None, CLAIMS[relation.name]):
        records = run(index, seeds, types=relation.types, claim=claim).records
        scores += relation.score(seeds, [each.record for each in records])
    return scores


def _accuracy_table(chosen: list[Relation]) -> None:
    figures = list(Runner().map(_accuracy, None, chosen, holds_gil=True))
    totals = [*map(mean, list(zip(*figures, strict=True))[:-1]), sum(each[-1] for each in figures)]
    names = [f"{each.corpus} {each.name}" for each in chosen]
    table(
        ["Relation", "F1", "Top 20", "Built-in tagger", "`dipre`", "Near pairs", "Empty draws"],
        (
            [name, *(f"{each:.2f}" for each in row[:-1]), row[-1]]
            for name, row in zip([*names, "**All**"], [*figures, totals], strict=True)
        ),
    )


def _accuracy(_: None, relation: Relation) -> tuple:
    index, scores, empty = relation.index(), defaultdict(list), 0
    for seeds in relation.draws:
        for name, options in VARIANTS.items():
            records = run(index, seeds, types=relation.types, **options).records
            scores[name].append(relation.score(seeds, [each.record for each in records]))
            empty += name == "soft" and not records
    f1 = {name: mean(f1 for f1, _ in each) for name, each in scores.items()}
    top = mean(top for _, top in scores["soft"])
    pairs = _near_pairs(index, relation.types)
    near = mean(relation.score(seeds, pairs)[0] for seeds in relation.draws)
    return f1["soft"], top, f1["builtin"], f1["dipre"], near, empty


def _near_pairs(index, types) -> set[tuple[str, str]]:
    """The baseline that needs no seeds: every typed pair with at most eight tokens between."""
    found = relations.occurrences(index, (), types)
    near = (found.last - found.first <= 9) & (found.column("form") == Form.NAMED).all(axis=1)
    return {(found.spellings[a], found.spellings[b]) for a, b in found.column("name")[near]}


def selection_reuters(bench: Bench) -> None:
    """The share of the full scan's records, over several orders of the documents."""
    documents = list(relations.read(bench.data(REUTERS)))
    orders = (random.Random(seed).sample(documents, len(documents)) for seed in range(SHUFFLES))
    indexes = list(map(relations.index_of, orders))
    full = run(indexes[0], REUTERS_SEEDS).records
    wanted = [{each.record for each in full if each.confidence >= least} for least in (0, 0.5)]
    print(
        f"The full scan writes {len(full)} records, and (in brackets) {len(wanted[1])} from 0.5.\n"
    )

    def shares(**options) -> str:
        runs = [{each.record for each in run(i, REUTERS_SEEDS, **options).records} for i in indexes]
        every, sure = (mean(len(each & all) / len(all) for each in runs) for all in wanted)
        return f"{every:.0%} ({sure:.0%})"

    _selection_table(("10%", "25%"), shares)


def selection_redocred(bench: Bench) -> None:
    """The share of the full scan's right records, over ten draws."""
    relation = _redocred(bench, "P19")
    index = relation.index()

    def right(seeds, **options):
        records = run(index, seeds, types=relation.types, **options).records
        return set().union(*relation.right(seeds, [each.record for each in records]))

    full = [(seeds, right(seeds)) for seeds in relation.draws]
    _selection_table(
        ("10%", "25%", "50%"),
        lambda **options: f"{mean(len(right(s, **options) & r) / len(r) for s, r in full):.0%}",
    )


def _selection_table(shares, measure) -> None:
    table(
        ["`--select`", *(f"{share} read" for share in shares)],
        (
            [learner, *(measure(max_docs=share, select=learner) for share in shares)]
            for learner in LEARNERS
        ),
    )


def feedback(bench: Bench) -> None:
    """A record is on topic, and is accepted, if one of its documents is about acquisitions."""
    wanted = {each["id"] for each in read_records(bench.data(REUTERS)) if "acq" in each["topics"]}
    index = _reuters_index(bench)

    def on_topic(record) -> bool:
        return not wanted.isdisjoint(record.docs)

    def rows():
        for max_docs in ("100%", "10%"):
            for ask, rounds in ((0, 6), (5, 6), (10, 3)):
                done = run(
                    index, REUTERS_SEEDS, on_topic, ask=ask, rounds=rounds, max_docs=max_docs
                )
                good, answers = (
                    sum(map(on_topic, done.records)),
                    sum(r.answers for r in done.rounds),
                )
                share = f"{1 - good / len(done.records):.0%}"
                yield max_docs, f"{answers} in {len(done.rounds)}" if ask else 0, good, share

    table(["Documents read", "Answers, in rounds", "Records on topic", "Share off topic"], rows())


def against_snowball(bench: Bench) -> None:
    """Both read the same sentences with the same entities, and start from the same seeds."""
    if (nltk_data := bench.program("nltk_data")) is None:
        raise Missing("put nltk_data (conda-forge has it) in the peers folder")
    snowball = bench.python_with("snowball", "snowball-extractor==1.0.5", "nltk==3.8.1").with_name(
        "snowball"
    )
    relation = _redocred(bench, "P569")
    seeds, once = relation.draws[0], relation.documents()
    folder = bench.scratch("snowball")
    folder.mkdir(exist_ok=True)
    pairs = "".join(f"{left};{right}\n" for left, right in seeds)
    (folder / "seeds.txt").write_text(f"e1:PER\ne2:DATE\n{pairs}")
    (folder / "settings.txt").write_text("\n".join(SNOWBALL_SETTINGS.split()) + "\n")

    def rows():
        for copies in (1, 10):
            sentences = [line for document in once for line in _marked(document)] * copies
            (folder / "sentences.txt").write_text("".join(sentences))
            _write_copies(relation.documents_file, copies, folder / "docs.jsonl")
            ours = bench.time("bootstrap", _command(bench, seeds, folder / "docs.jsonl"))
            peer = bench.time(
                "snowball",
                f"cd {shlex.quote(str(folder))} && rm -f *.pkl && : >relationships.jsonl && "
                f"NLTK_DATA={shlex.quote(str(nltk_data))} {shlex.quote(str(snowball))} "
                "--sentences sentences.txt --positive_seeds seeds.txt "
                "--config settings.txt --similarity 0.6 --confidence 0.6",
            )
            theirs = [
                (r["entity_1"], r["entity_2"]) for r in read_records(folder / "relationships.jsonl")
            ]
            found = (
                [each["record"] for each in read_records(ours.output)],
                list(dict.fromkeys(theirs)),
            )
            speeds = (f"{len(sentences) / each.seconds:,.0f}/s ({each})" for each in (ours, peer))
            scores = " against ".join(f"{relation.score(seeds, each)[0]:.2f}" for each in found)
            yield len(sentences), *speeds, ratio(peer, ours), scores

    table(["Sentences", "orepipe", "snowball-extractor", "Speed", "F1"], rows())


def _marked(document):
    """Each sentence on a line, with `<PER>names</PER>` in it."""
    for start, end in document.sentences:
        parts, at = [], start
        for first, last, type in document.entities:
            if at <= first and last <= end:
                parts += document.text[at:first], f"<{type}>{document.text[first:last]}</{type}>"
                at = last
        yield re.sub(r"\s+", " ", "".join(parts) + document.text[at:end]) + "\n"


def scale(bench: Bench) -> None:
    reuters, tenfold = bench.data(REUTERS), bench.scratch("reuters-tenfold.jsonl")
    _write_copies(reuters, 10, tenfold)
    index = bench.scratch("reuters.db")
    index.unlink(missing_ok=True)
    bench.time("bootstrap", _command(bench, REUTERS_SEEDS, reuters, "--index", index))

    def rows():
        for name, documents, *options in (
            ("Reuters", reuters),
            ("Reuters, `--max-docs 10%`", reuters, "--max-docs", "10%"),
            ("Reuters, with its `--index` from an earlier run", reuters, "--index", index),
            ("Ten times Reuters", tenfold),
        ):
            timing = bench.time("bootstrap", _command(bench, REUTERS_SEEDS, documents, *options))
            yield name, count_lines(documents), timing, count_lines(timing.output)

    table(["Run", "Documents", "Time, memory", "Records"], rows())


def with_spacy(bench: Bench) -> None:
    if not find_spec("en_core_web_sm"):
        raise Missing("install the spacy extra and en_core_web_sm")
    command = _command(
        bench, REUTERS_SEEDS, bench.data(REUTERS), "--tagger", "spacy:en_core_web_sm"
    )
    full = bench.time("bootstrap-spacy", command, timeout=3600)
    tenth = bench.time("bootstrap-spacy-tenth", [*command, "--max-docs", "10%"])
    all, some = ({tuple(each["record"]) for each in read_records(t.output)} for t in (full, tenth))
    table(
        ["Full scan", "`--max-docs 10%`", "Speed", "Share of the records"],
        [[full, tenth, ratio(full, tenth), f"{len(some & all) / len(all):.0%}"]],
    )


def _redocred(bench: Bench, name: str) -> Relation:
    return next(r for r in relations.tasks(bench) if (r.corpus, r.name) == ("redocred", name))


def _reuters_index(bench: Bench):
    return relations.index_of(relations.read(bench.data(REUTERS)))


def _command(bench: Bench, seeds, *arguments) -> list:
    file = write_records(bench.scratch("seeds.jsonl"), ({"record": seed} for seed in seeds))
    return [OREPIPE, "bootstrap-extract", "--seeds", file, *arguments]


CASES = [
    accuracy,
    held_out,
    with_claim,
    selection_reuters,
    selection_redocred,
    feedback,
    against_snowball,
    scale,
    with_spacy,
]


def _write_copies(documents, copies: int, path) -> None:
    """Each copy differs by a space, since exact copies are read only once."""
    with path.open("w") as file:
        for copy in range(copies):
            for each in read_records(documents):
                changed = {"id": f"{each['id']}-{copy}", "text": each["text"] + " " * copy}
                print(json.dumps(each | changed), file=file)
