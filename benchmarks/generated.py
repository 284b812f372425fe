"""Inputs of any size on which nothing was tuned. Code and prose come from Python's own library."""

import ast
import json
import random
import subprocess
import sysconfig
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import OREPIPE, Bench

LIBRARY = Path(sysconfig.get_path("stdlib"))


class Input(NamedTuple):
    file: str
    usual: int
    unit: str
    lines: Callable[[int], Iterable[str]]


@cache
def written(bench: Bench, input: Input, times: int) -> Path:
    path = bench.scratch(f"{times}-{input.file}")
    path.write_text("\n".join(input.lines(times * input.usual)) + "\n")
    return path


@cache
def write_side_files(bench: Bench) -> None:
    """What the jobs name in their options."""
    bench.scratch("library").mkdir(exist_ok=True)
    for path in LIBRARY.glob("*.py"):
        bench.scratch(f"library/{path.name}").write_bytes(path.read_bytes())
    bench.scratch("parts.txt").write_text("".join(f"valve{part}\n" for part in range(1000)))
    bench.scratch("seeds.csv").write_text("".join(f"valve{part},E{part}\n" for part in range(5)))
    bench.scratch("kinds.csv").write_text("".join(f"word{at},kind{at % 20}\n" for at in range(500)))
    for step in (
        f"wrapper-suggest {written(bench, PAGES, 1).name} -o examples.jsonl",
        f"wrapper-learn {written(bench, PAGES, 1).name} --examples examples.jsonl -o wrapper.json",
        f"itemsets {written(bench, SURVEY, 1).name} -o sets.jsonl",
    ):
        subprocess.run([OREPIPE, *step.split()], cwd=bench.scratch(""), check=True)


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


def words(count: int) -> Iterator[str]:
    """Each has five features of its kind, of which there are twenty, and ten of any."""
    draw = random.Random(0)
    for at in range(count):
        own = [at % 20 * 100 + draw.randrange(100) for _ in range(5)]
        features = [f"_ f{each}" for each in own + draw.sample(range(2000), 10)]
        yield json.dumps({"id": f"word{at}", "items": features})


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
PROSE = Input("prose.jsonl", 5000, "texts", prose)
REPORTS = Input("reports.jsonl", 5000, "texts", reports)
SURVEY = Input("survey.csv", 50_000, "rows", survey)
WORDS = Input("words.jsonl", 5000, "words", words)
PAGES = Input("pages.jsonl", 2000, "pages", pages)
