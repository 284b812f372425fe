"""Suggests the fields of pages without examples. Read `suggestion.py` first."""

from collections.abc import Iterable

from orepipe.miners.core import checks
from orepipe.miners.trees.packed import packed
from orepipe.miners.trees.tree import Tree
from orepipe.miners.wrappers import DEFAULT_MAX_FIELDS
from orepipe.miners.wrappers.suggest.signature import signature_of
from orepipe.miners.wrappers.suggest.suggestion import Suggestion, suggest_for
from orepipe.miners.wrappers.suggest.templates import Templates

__all__ = ["Suggestion", "group_by_template", "suggest_examples"]


def group_by_template(pages: Iterable[Tree]) -> list[int]:
    """Each page's template. They are numbered from 1, in order of their first pages."""
    return _sorted(pages).numbers()


def suggest_examples(
    pages: Iterable[Tree], *, max_fields: int = DEFAULT_MAX_FIELDS
) -> list[Suggestion]:
    """Up to three pages of each template with their fields, as `wrapper-suggest` writes them."""
    max_fields = checks.POSITIVE_COUNT(max_fields, "max_fields")
    samples = _sorted(pages).samples()
    return [
        each for number, own in samples.items() for each in suggest_for(own, number, max_fields)
    ]


def _sorted(pages: Iterable[Tree]) -> Templates[Tree]:
    templates: Templates[Tree] = Templates()
    for page in checks.instances(pages, "pages", Tree):
        if page.texts is None:
            raise checks.wrong("pages", "trees with texts, as html_tree gives", page)
        page.check()
        templates.add(page, signature_of(packed(page)))
    return templates
