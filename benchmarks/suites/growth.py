"""Each option that no other suite times, at a usual size and at ten times that."""

import shlex
import sys

from benchmarks import generated as made
from benchmarks.harness import OREPIPE, Bench, table

# What a program does before its call. `records` are the lines of the file at `path`.
TREES = "from orepipe.miners.trees import *; t = [Tree(**each) for each in records]; "
PAGES = (
    "from orepipe.formats.wrappers.page_input import *; from orepipe.miners.wrappers import *; "
    "from orepipe.formats.wrappers.wrapper_file import loads; "
    "w = loads(open('wrapper.json', 'rb').read()); html = [each['html'] for each in records]; "
)
APPLY = PAGES + "e = Extractor(w, explain={}); [e.flat(record) for each in html for record in "
APPLY += "e.extract(html_page(each, attributes=e.attributes)).records]"
TABLE = (
    "import pandas; t = pandas.read_csv(path); from orepipe.miners.itemsets import *; "
    "from orepipe.miners.concepts import *; from orepipe.miners.stream import *; "
)
TEXTS = "t = [each['text'] for each in records]; "
THESAURUS = (
    "from orepipe.miners.thesaurus import *; f = {each['id']: each['items'] for each in records}; "
    "t = {word: [kind] for word, kind in (it.strip().split(',') for it in open('kinds.csv'))}; "
)
BEST, BEST_CALL = "--induced --min-size 5 --top 100", "t, induced=True, min_size=5, top=100"

# The input, the command, and the same job in Python if that has a function for it.
JOBS = [
    (made.JSON, "dom2trees --from json", ""),
    (made.BRACKETS, "dom2trees --from brackets", ""),
    (made.PYTHON, "dom2trees --from python --select FunctionDef", ""),
    (made.LINKS, "dom2trees --from links", ""),
    (made.LINKS, "dom2trees --from links --order-key label", ""),
    (made.TREES, f"treemine {BEST}", TREES + f"list(frequent_subtrees({BEST_CALL}))"),
    (
        made.TREES,
        f"treemine {BEST} --contains Raise --without Load",
        TREES + f"list(frequent_subtrees({BEST_CALL}, contains='Raise', without='Load'))",
    ),
    (
        made.TREES,
        f"treemine {BEST} --where",
        TREES + f"list(locate_subtrees(t, [each[0] for each in frequent_subtrees({BEST_CALL})]))",
    ),
    (
        made.PAGES,
        "wrapper-suggest",
        PAGES + "from orepipe.miners.wrappers.suggest import suggest_examples; "
        "suggest_examples(html_tree(each, 'a') for each in html)",
    ),
    (made.PAGES, "wrapper-apply --wrapper wrapper.json --flat --to csv", APPLY.format(False)),
    (made.PAGES, "wrapper-apply --wrapper wrapper.json --explain", APPLY.format(True)),
    (
        made.PAGES,
        "wrapper-learn --examples examples.jsonl --to selectors",
        PAGES + "e = [Example(html_tree(html[int(it['id']) - 1]), it['fields']) "
        "for it in map(json.loads, open('examples.jsonl'))]; "
        "selectors(learn_wrapper(e, map(html_tree, html)), [each.page for each in e])",
    ),
    (made.SURVEY, "rules", TABLE + "association_rules(t).to_frame()"),
    (
        made.SURVEY,
        "rules --then h=x --distinct",
        TABLE + "association_rules(t, then_items='h=x', distinct=True).to_frame()",
    ),
    (
        made.SURVEY,
        "itemsets --with a=x --without b=y",
        TABLE + "frequent_itemsets(t, with_items='a=x', without_items='b=y').to_frame()",
    ),
    (
        made.SURVEY,
        "itemsets --against 1-survey.csv",
        TABLE + "frequent_itemsets(t, against=pandas.read_csv('1-survey.csv')).to_frame()",
    ),
    (
        made.SURVEY,
        "itemsets --count sets.jsonl",
        TABLE + "frequent_itemsets(t, count=map(json.loads, open('sets.jsonl'))).to_frame()",
    ),
    (
        made.SURVEY,
        "streamcompress --window 20000 --every 10000 --changes --min-support 5%",
        TABLE + "w = Window(20000, min_support='5%'); "
        "[(w.update(t[at : at + 10000]), list(w.changes())) for at in range(0, len(t), 10000)]",
    ),
    (
        made.SURVEY,
        "fca-lattice --with a=x",
        TABLE + "concepts(t, with_attributes='a=x').to_frame()",
    ),
    (
        made.SURVEY,
        "fca-lattice --min-stability 0.9",
        TABLE + "concepts(t, min_stability=0.9).to_frame()",
    ),
    (
        made.SURVEY,
        "fca-lattice --min-support 15% --to html",
        TABLE + "concepts(t, '15%').draw('html')",
    ),
    (
        made.ISSUES,
        "mail-links --source library",
        "from orepipe.miners.mail import *; from pathlib import Path; "
        "files = {each.name: each.read_text() for each in Path('library').iterdir()}; "
        "mails = (Mail(str(it['number']), it['title'], it['body']) for it in records); "
        "list(find_links(mails, files))",
    ),
    (
        made.PROSE,
        "word-features --phrases",
        TEXTS + "from orepipe.miners.text import word_features; word_features(t, phrases=True)",
    ),
    (
        made.REPORTS,
        "bootstrap-extract --seeds seeds.csv --terms PART=parts.txt --pattern CODE=E[0-9]+",
        TEXTS + "from orepipe.miners.extraction import extract; "
        "extract(t, [line.strip().split(',') for line in open('seeds.csv')], jobs=None, "
        "terms={'PART': open('parts.txt').read().split()}, patterns={'CODE': ['E[0-9]+']})",
    ),
    (made.WORDS, "thesaurus-extend --thesaurus kinds.csv", THESAURUS + "list(extend(f, t))"),
]
WITH_MODELS = [
    (
        made.WORDS._replace(file="few-words.jsonl", usual=600),
        "thesaurus-extend --vectors --thesaurus kinds.csv",
        THESAURUS + "list(extend(f, t, vectors=True))",
    ),
    (
        made.REPORTS,
        "bootstrap-extract --seeds seeds.csv --terms PART=parts.txt --pattern CODE=E[0-9]+ "
        "--claim '{1} fails with {2}.'",
        JOBS[-2][2].replace("jobs=None", "jobs=None, claim='{1} fails with {2}.'"),
    ),
]
IN_PYTHON = "import json, sys; path = sys.argv[1]; records = map(json.loads, open(path)); "
HEADER = "Command", "Input", "Time", "Ten times that", "Through a pipe", "From Python"


def _row(bench: Bench, input: made.Input, command: str, call: str) -> tuple[object, ...]:
    made.write_side_files(bench)
    usual, large = (shlex.quote(str(made.written(bench, input, times))) for times in (1, 10))
    ours = f"'{OREPIPE}' {command}"
    named = "--from csv" if input is made.SURVEY else ""
    runs = [f"{ours} {usual}", f"{ours} {large}", f"cat {large} | {ours} {named}"]
    cells = [bench.time("growth", each, timeout=120) for each in runs]
    script = [sys.executable, "-c", IN_PYTHON + call, made.written(bench, input, 10)]
    in_python = call and bench.time("growth", script, timeout=120)
    return f"`{command}`", f"{input.usual:,} {input.unit}", *cells, in_python


def tenfold(bench: Bench) -> None:
    table(HEADER, (_row(bench, *job) for job in JOBS))


def with_models(bench: Bench) -> None:
    table(HEADER, (_row(bench, *job) for job in WITH_MODELS))


CASES = [tenfold, with_models]
