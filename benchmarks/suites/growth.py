"""Each option that no other suite times, at a usual size and at ten times that.

Code and prose come from Python's own library. Nothing was tuned on it, or on the generated rows.
"""

import ast
import json
import random
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import OREPIPE, Bench, table

LIBRARY = Path(sysconfig.get_path("stdlib"))


class Input(NamedTuple):
    file: str
    usual: int
    unit: str
    lines: Callable[[int], Iterable[str]]


@cache
def functions() -> list[tuple[str, ast.FunctionDef]]:
    return [
        (path.name, node)
        for path in sorted(LIBRARY.glob("*.py"))
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.FunctionDef)
    ]


def some_functions(count: int) -> Iterator[tuple[int, tuple[str, ast.FunctionDef]]]:
    return enumerate(random.Random(0).choices(functions(), k=count))


def as_json(node: ast.AST) -> dict:
    return {type(node).__name__: [as_json(child) for child in ast.iter_child_nodes(node)]}


def as_brackets(node: ast.AST) -> str:
    return f"({type(node).__name__} {' '.join(map(as_brackets, ast.iter_child_nodes(node)))})"


def as_tree(node: ast.AST) -> dict:
    labels, parents, waiting = [], [], [(node, -1)]
    while waiting:
        node, parent = waiting.pop()
        waiting += [(child, len(labels)) for child in ast.iter_child_nodes(node)][::-1]
        labels.append(type(node).__name__)
        parents.append(parent)
    return {"labels": labels, "parents": parents}


def spelt(spell: Callable[[ast.AST], str]) -> Callable[[int], Iterable[str]]:
    return lambda count: (spell(node) for _, (_, node) in some_functions(count))


def links(count: int) -> Iterator[str]:
    yield "id,parent,label"
    for tree, (_, node) in some_functions(count):
        labels, parents = as_tree(node).values()
        for at, (label, parent) in enumerate(zip(labels, parents, strict=True)):
            yield f"{tree}-{at},{f'{tree}-{parent}' * (at > 0)},{label}"


def issues(count: int) -> Iterator[str]:
    for number, (file, node) in some_functions(count):
        body = f"{ast.get_docstring(node)}\nIt fails in {file}:\n{ast.unparse(node)[:500]}"
        yield json.dumps({"number": number, "title": f"{node.name} {number}", "body": body})


def commits(count: int) -> Iterator[str]:
    for number, (file, node) in some_functions(count):
        yield f"commit {number:040x}\nAuthor: A <{number}@a>\nDate:   Mon Jan 1 00:00:00 2024 +0000"
        yield f"\n    Mend {node.name} in case {number}\n\n{file}\n"


def prose(count: int) -> Iterator[str]:
    texts = filter(None, (ast.get_docstring(node) for _, node in functions()))
    return (json.dumps({"text": text}) for text in islice(cycle(list(texts)), count))


def reports(count: int) -> Iterator[str]:
    """The same texts, each with a sentence about one of a thousand parts and its error code."""
    draw = random.Random(0)
    for line in prose(count):
        part = draw.randrange(1000)
        said = f"The valve{part} {draw.choice(['fails with', 'reports', 'stops at'])} E{part}. "
        yield json.dumps({"text": said + json.loads(line)["text"]})


def survey(count: int) -> Iterator[str]:
    """Eight answers, each of which leans towards the one before."""
    draw = random.Random(count)
    yield ",".join("abcdefgh")
    for _ in range(count):
        answer = "x"
        yield ",".join(answer := draw.choice([answer, answer, *"xyz"]) for _ in range(8))


def pages(count: int) -> Iterator[str]:
    for _, (file, node) in some_functions(count):
        menu = "".join(f"<li><a href={at}>Part {at}</a>" for at in range(60))
        names = "".join(f"<li>{each.arg}" for each in node.args.args)
        body = f"<h1>{node.name}</h1><p>Module: <b>{file}</b><p>Line: <i>{node.lineno}</i>"
        yield json.dumps({"html": f"<nav><ul>{menu}</ul></nav><main>{body}<ol>{names}</ol></main>"})


JSON = Input("values.jsonl", 2000, "functions", spelt(lambda node: json.dumps(as_json(node))))
BRACKETS = Input("forms.txt", 2000, "functions", spelt(as_brackets))
PYTHON = Input("code.py", 500, "functions", spelt(ast.unparse))
LINKS = Input("links.csv", 1000, "functions", links)
TREES = Input("trees.jsonl", 2000, "functions", spelt(lambda node: json.dumps(as_tree(node))))
ISSUES = Input("issues.jsonl", 5000, "issues", issues)
COMMITS = Input("commits.log", 5000, "commits", commits)
PROSE = Input("prose.jsonl", 5000, "texts", prose)
REPORTS = Input("reports.jsonl", 5000, "texts", reports)
SURVEY = Input("survey.csv", 50_000, "rows", survey)
PAGES = Input("pages.jsonl", 2000, "pages", pages)

READ_TREES = "from orepipe.miners.trees import *; t = [Tree(**each) for each in records]; "
READ_TABLE = "import pandas; t = pandas.read_csv(path); from orepipe.miners.itemsets import *; "
READ_CONTEXT = READ_TABLE + "from orepipe.miners.concepts import *; "
READ_TEXTS = "t = [each['text'] for each in records]; "
BEST = "--induced --min-size 5 --top 100"

# The input, the command, and the same job in Python if that has a function for it.
JOBS = [
    (JSON, "dom2trees --from json", ""),
    (BRACKETS, "dom2trees --from brackets", ""),
    (PYTHON, "dom2trees --from python --select FunctionDef", ""),
    (LINKS, "dom2trees --from links", ""),
    (
        TREES,
        f"treemine {BEST}",
        READ_TREES + "list(frequent_subtrees(t, induced=True, min_size=5, top=100))",
    ),
    (TREES, f"treemine {BEST} --contains Raise", ""),
    (
        TREES,
        f"treemine {BEST} --where",
        READ_TREES + "p = frequent_subtrees(t, induced=True, min_size=5, top=100); "
        "list(locate_subtrees(t, [each[0] for each in p]))",
    ),
    (
        PAGES,
        "wrapper-suggest",
        "from orepipe.formats.wrappers.page_input import html_tree; "
        "from orepipe.miners.wrappers.suggest import suggest_examples; "
        "suggest_examples(html_tree(each['html'], 'a') for each in records)",
    ),
    (PAGES, "wrapper-apply --wrapper wrapper.json --flat --to csv", ""),
    (PAGES, "wrapper-apply --wrapper wrapper.json --explain", ""),
    (PAGES, "wrapper-learn --examples examples.jsonl --to selectors", ""),
    (SURVEY, "rules", READ_TABLE + "association_rules(t).to_frame()"),
    (SURVEY, "rules --then h=x --distinct --to table", ""),
    (SURVEY, "rules --min-support 0.1% --to csv", ""),
    (SURVEY, "rules --min-support 0.1% --to parquet", ""),
    (SURVEY, "itemsets --with a=x --without b=y", ""),
    (SURVEY, "itemsets --against 1-survey.csv", ""),
    (SURVEY, "itemsets --count sets.jsonl", ""),
    (SURVEY, "streamcompress --window 20000 --every 10000 --changes --min-support 5%", ""),
    (
        SURVEY,
        "fca-lattice --with a=x",
        READ_CONTEXT + "concepts(t, with_attributes='a=x').to_frame()",
    ),
    (SURVEY, "fca-lattice --min-stability 0.9", ""),
    (SURVEY, "fca-lattice --to cxt", ""),
    (SURVEY, "fca-lattice --min-support 15% --to png", ""),
    (SURVEY, "fca-lattice --min-support 15% --to pdf", ""),
    (SURVEY, "fca-lattice --min-support 15% --to html", ""),
    (ISSUES, "mail-links --source library", ""),
    (COMMITS, "mail-links --source library", ""),
    (
        PROSE,
        "word-features --phrases",
        READ_TEXTS
        + "from orepipe.miners.text import word_features; word_features(t, phrases=True)",
    ),
    (
        REPORTS,
        "bootstrap-extract --seeds seeds.csv --terms PART=parts.txt --pattern CODE=E[0-9]+",
        "",
    ),
]
IN_PYTHON = "import json, sys; path = sys.argv[1]; records = map(json.loads, open(path)); "


def tenfold(bench: Bench) -> None:
    bench.scratch("library").mkdir(exist_ok=True)
    for path in LIBRARY.glob("*.py"):
        bench.scratch(f"library/{path.name}").write_bytes(path.read_bytes())
    bench.scratch("parts.txt").write_text("".join(f"valve{part}\n" for part in range(1000)))
    bench.scratch("seeds.csv").write_text("".join(f"valve{part},E{part}\n" for part in range(5)))

    @cache
    def written(input: Input, times: int) -> Path:
        path = bench.scratch(f"{times}-{input.file}")
        path.write_text("\n".join(input.lines(times * input.usual)) + "\n")
        return path

    for step in (
        f"wrapper-suggest {written(PAGES, 1).name} -o examples.jsonl",
        f"wrapper-learn {written(PAGES, 1).name} --examples examples.jsonl -o wrapper.json",
        f"itemsets {written(SURVEY, 1).name} -o sets.jsonl",
    ):
        subprocess.run([OREPIPE, *step.split()], cwd=bench.scratch(""), check=True)

    def rows():
        for input, command, call in JOBS:
            usual, large = (shlex.quote(str(written(input, times))) for times in (1, 10))
            ours = f"'{OREPIPE}' {command}"
            named = "--from csv" if input is SURVEY else ""
            runs = [f"{ours} {usual}", f"{ours} {large}", f"cat {large} | {ours} {named}"]
            cells = [bench.time("growth", each, timeout=60) for each in runs]
            script = [sys.executable, "-c", IN_PYTHON + call, written(input, 10)]
            in_python = call and bench.time("growth", script, timeout=60)
            yield f"`{command}`", f"{input.usual:,} {input.unit}", *cells, in_python

    table(["Command", "Input", "Time", "Ten times that", "Through a pipe", "From Python"], rows())


CASES = [tenfold]
