"""The examples in the manual and in the docstrings run, and show what really comes out."""

import doctest
import pkgutil
import re
import shutil
import sys
from importlib import import_module

import pytest

from tests.support import ROOT, SAMPLES, shell

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*[\\|]\n)*.*)\n", re.MULTILINE)
MODULES = [
    module.name
    for layer in ("orepipe.cli", "orepipe.formats", "orepipe.miners")
    for module in pkgutil.walk_packages(import_module(layer).__path__, f"{layer}.")
    if not module.name.endswith("__main__")
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_in_the_manual(page, tmp_path):
    """A `console` block is `$ commands`, each with its output, where `...` stands for anything."""
    shutil.copytree(SAMPLES, tmp_path / "samples", ignore=shutil.ignore_patterns("out"))
    for language, block in BLOCK.findall(page.read_text()):
        if language == "python":
            (tmp_path / "example.txt").write_text(block)
            runner = "-m doctest -o ELLIPSIS" if block.startswith(">>>") else ""
            shell(f"'{sys.executable}' {runner} example.txt >&2", cwd=tmp_path)
            continue
        _, *parts = COMMAND.split(block)
        for command, shown in zip(parts[::2], parts[1::2], strict=True):
            # Without pipefail, as at a prompt, so that `| head` may close the pipe.
            outcome = shell(f"set +o pipefail; exec 2>&1; {command}", status=None, cwd=tmp_path)
            assert outcome.status == 0 or "orepipe: " in shown, (command, outcome.text)
            matches = doctest.OutputChecker().check_output(shown, outcome.text, doctest.ELLIPSIS)
            assert matches, (command, outcome.text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        path, _, anchor = target.partition("#")
        linked = page.parent / path if path else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings], target


def test_examples_in_docstrings():
    results = [doctest.testmod(import_module(name)) for name in MODULES]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0
