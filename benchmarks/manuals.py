"""Extraction tasks on Debian's manuals, with the right answers taken by CSS selectors."""

import re
from dataclasses import dataclass

from selectolax.lexbor import LexborHTMLParser

from orepipe.miners.trees.tree import fold

PACKAGES = "postgresql-doc-15, apache2-doc, git-doc, cmake-doc and python3.11-doc"
POSTGRESQL = "postgresql-doc-15/html"
APACHE = "apache2-doc/manual/en/mod"
PYTHON = "python3.11/html"


@dataclass(frozen=True)
class Task:
    """`fields` maps names to functions of a page, or of each match of `items`."""

    name: str
    pages: str
    fields: dict
    items: str = ""

    def truth(self, path):
        """The records of a page. A page that is no list has one."""
        page = LexborHTMLParser(path.read_text(errors="replace"))
        for line_break in page.css("br"):
            line_break.replace_with(" ")
        roots = page.css(self.items) if self.items else [page.root]
        records = [
            {
                name: list(dict.fromkeys(filter(None, read(root))))
                for name, read in self.fields.items()
            }
            for root in roots
        ]
        return [record for record in records if any(record.values())]


def text(selector, pattern="(.*)", most=None):
    def read(root):
        matches = (re.search(pattern, fold(node.text())) for node in root.css(selector)[:most])
        return [match[1] for match in matches if match]

    return read


def link(selector):
    return lambda root: [node.attributes["href"] for node in root.css(selector)[:1]]


def row(table, label):
    def read(root):
        rows = (
            each for each in root.css(f"{table} tr") if label in fold(each.css_first("th").text())
        )
        return [fold(each.css_first("td").text()) for each in rows]

    return read


def in_next_row(read):
    return lambda root: read(root.next)


TASKS = [
    Task(
        "PostgreSQL commands",
        f"{POSTGRESQL}/sql-[abd-f]*[!s].html",
        {
            "name": text(".refnamediv h2"),
            "purpose": text(".refnamediv p", "— (.*)"),
            "next": link("a[accesskey=n]"),
            "see also": text(".refsect1:last-child .simplelist a"),
        },
    ),
    Task(
        "Apache modules",
        f"{APACHE}/mod_*.html",
        {
            "name": text("h1", r"Module (\S+)"),
            "description": row(".module", "Description"),
            "status": row(".module", "Status"),
            "source": row(".module", "Source"),
            "directives": text("#toc a"),
        },
    ),
    Task(
        "Git commands",
        "git-doc/git-*.html",
        {
            "name": text("h1", r"(\S+)\(\d\)"),
            "purpose": text("#header .sectionbody p", " - (.*)"),
            "see also": text("#_see_also + div a"),
        },
    ),
    Task(
        "CMake commands",
        "cmake-data/html/command/*.html",
        {
            "name": text("h1", "(.*)¶"),
            "summary": text(".body > section > p", most=1),
            "since": text(".body > section > h1 + .versionadded", r"version (\S+)\."),
        },
    ),
    Task(
        "PostgreSQL catalog columns (list)",
        f"{POSTGRESQL}/catalog-pg-*.html",
        {
            "column": text(".column_definition > .structfield", most=1),
            "type": text(".column_definition > .type"),
            "references": text(".column_definition .structname"),
        },
        "tbody tr",
    ),
    Task(
        "Apache directives (list)",
        f"{APACHE}/mod_*.html",
        {
            "name": text("h2 > span"),
            "description": row(".directive", "Description"),
            "default": row(".directive", "Default"),
            "context": row(".directive", "Context"),
        },
        ".directive-section",
    ),
    Task(
        "Apache quick reference (list, two rows an item)",
        f"{APACHE}/quickreference.html",
        {
            "link": link("a"),
            "default": text("td:nth-child(2)"),
            "context": text("td:nth-child(3)"),
            "description": in_next_row(text("td")),
        },
        ".qref tr:nth-child(odd)",
    ),
    Task(
        "Python module index (list)",
        f"{PYTHON}/py-modindex.html",
        {"module": text("code"), "link": link("a"), "summary": text("td:last-child > em")},
        ".modindextable tr",
    ),
]
