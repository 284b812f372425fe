"""For each field, the simplest selector that gives what the wrapper reads, as parsel runs it."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, groupby, islice, product, zip_longest
from typing import Any, NamedTuple

import parsel
from lxml import etree
from parsel.utils import extract_regex

from orepipe.miners.core import checks
from orepipe.miners.core.errors import ArgumentError
from orepipe.miners.trees.tree import Tree, fold
from orepipe.miners.wrappers.apply.cuts import NUMBER, SIGN
from orepipe.miners.wrappers.apply.extraction import Extractor
from orepipe.miners.wrappers.apply.records import Item, Schema, Trace
from orepipe.miners.wrappers.export.json_queries import JsonQuery, json_queries
from orepipe.miners.wrappers.export.markup_queries import Query, QueryMaker
from orepipe.miners.wrappers.learn.examples import checked_page
from orepipe.miners.wrappers.model import Cut, Wrapper
from orepipe.miners.wrappers.scripts.page_json import PageJson

# Queries are proposed from so many pages, each one that the best query so far fails on.
PROPOSING_PAGES = 3
# Of the queries that give the same values, the simplest so many are tried in pairs.
MAX_JOINED = 4
SHOWN_PAGES = 5
WHOLE_TEXT = "normalize-space()"

_whole_text = etree.XPath(WHOLE_TEXT)


class Selector(NamedTuple):
    """It has one of `css`, `xpath` and `json`, or none if nothing agrees on any page."""

    field: str
    template: int | None = None
    within: tuple[str, ...] = ()
    css: str = ""
    xpath: str = ""
    script: str = ""
    json: str = ""
    then: str = ""
    re: str = ""
    agrees: float = 0.0
    pages: int = 0
    differs: tuple[str, ...] = ()

    def as_record(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if value or key == "agrees"}


class _Context(NamedTuple):
    """A page, an item or an object: as parsel has it, and as the wrapper read it."""

    page: str
    selected: Any
    root: int | None
    traces: Sequence[Mapping[str, Trace]]  # several where no selector tells its items apart
    maker: QueryMaker
    json: PageJson


_Way = tuple[Query | JsonQuery, str]  # with the pattern that cuts the values out


def selectors(
    wrapper: Wrapper, pages: Iterable[Tree], markups: Iterable[str | None] | None = None
) -> list[Selector]:
    """`markups` are the pages' HTML. With them, selectors are tried on parsel's own parse of it."""
    extractor = Extractor(wrapper)
    trees = list(checks.each(pages, "pages", "trees", checked_page))
    texts = [None] * len(trees)
    if markups is not None:
        texts = list(checks.each(markups, "markups", "texts", checks.optional(checks.string)))
    if len(texts) != len(trees):
        raise ArgumentError("`markups` must have one text for each of the `pages`")
    readings = [extractor.read(tree, True) for tree in trees]
    found = []
    for number, template in enumerate(wrapper.templates, 1):
        own, items = [], []
        for reading, markup in zip(readings, texts, strict=True):
            if reading.template is template and reading.own:
                own.append(_page_context(reading.own, markup))
                items.append(reading.items or [])
        names = {name for each in own for name in each.traces[0]}
        of_items = {name for each in items for item in each for name in item.traces}
        names |= template.names - of_items
        lines = [*_fields(own, wrapper.schema, names - of_items, (), "")]
        if of_items:
            lines += _listed(own, items, wrapper.schema, of_items, (), "")
        found += [each._replace(template=number * (len(wrapper.templates) > 1)) for each in lines]
    return found


def _page_context(page: Item, markup: str | None) -> _Context:
    index = page.scope.index
    root = page.scope.selectable.root if markup is None else parsel.Selector(markup, "html").root
    selected = parsel.Selector(root=root, type="html")
    values = (value for each in page.reading.values.values() for value in each)
    maker = QueryMaker(index, (each for each in values if isinstance(each, str)))
    return _Context(index.packed.id, selected, None, [page.traces], maker, PageJson(index.packed))


def _fields(
    contexts: Sequence[_Context], schema: Schema, names: Any, within: tuple[str, ...], prefix: str
) -> Iterator[Selector]:
    for name in (name for name in schema if name in names):
        if inner := schema[name].fields:
            traces = ([each[name] for each in one.traces if name in each] for one in contexts)
            objects = [[item for trace in each for item in trace.objects or ()] for each in traces]
            yield from _listed(contexts, objects, inner, inner, within, f"{prefix}{name}.")
        else:
            yield _best(contexts, name, schema[name].css)._replace(
                field=prefix + name, within=within
            )


def _listed(
    contexts: Sequence[_Context],
    items: Sequence[Sequence[Item]],
    schema: Schema,
    names: Any,
    within: tuple[str, ...],
    prefix: str,
) -> Iterator[Selector]:
    """Within each item if a selector gives just the items, and else for all of them in a row."""
    pairs = list(zip(contexts, items, strict=True))
    proposals = (
        context.maker.at(context.root).for_item(own[0].scope.on_page(1))
        for context, own in pairs
        if own
    )
    for css in next(proposals, ()):
        if all(len(context.selected.css(css)) == len(own) for context, own in pairs):
            inner = [
                context._replace(selected=match, root=item.scope.on_page(1), traces=[item.traces])
                for context, own in pairs
                for match, item in zip(context.selected.css(css), own, strict=True)
            ]
            return _fields(inner, schema, names, (*within, css), prefix)
    joined = [context._replace(traces=[item.traces for item in own]) for context, own in pairs]
    return _fields(joined, schema, names, within, prefix)


def _best(contexts: Sequence[_Context], name: str, pin: str) -> Selector:
    traces = [[each[name] for each in context.traces if name in each] for context in contexts]
    wanted = [[value for trace in own for value in trace.found.values] for own in traces]
    by_page = groupby(range(len(contexts)), lambda at: id(contexts[at].maker))
    failing = pages = [[*group] for _, group in by_page]
    best: _Way | None = None

    def holds(way: _Way, places: Iterable[int]) -> bool:
        pairs = (zip_longest(_values(contexts[at], way), wanted[at]) for at in places)
        return all(found == value for own in pairs for found, value in own)

    tried: set[_Way | int] = set()  # the ways, and the contexts that proposed them
    for _ in range(PROPOSING_PAGES):
        with_values = (at for page in failing for at in page if wanted[at])
        if (at := next((at for at in with_values if at not in tried), None)) is None:
            break
        pinned: set[_Way] | None = {(Query(0, 0, parsel.css2xpath(pin), pin), "")} if pin else None
        ways = pinned or {*_ways(contexts[at], traces[at])}
        ways.difference_update(tried)
        tried |= {*ways, at}
        for way in _with_unions(sorted(ways, key=_complexity), contexts[at], wanted[at]):
            if holds(way, [at]):
                differing = (page for page in pages if not holds(way, page))
                if len(wrong := list(islice(differing, len(failing)))) < len(failing):
                    best, failing = way, wrong
            if not failing:
                break
    differs = tuple(contexts[page[0]].page for page in failing[:SHOWN_PAGES])
    agrees = (len(pages) - len(failing)) * 1000 // max(1, len(pages)) / 1000
    return Selector(name, **_spelt(best), agrees=agrees, pages=len(pages), differs=differs)


def _with_unions(ways: Sequence[_Way], context: _Context, wanted: Sequence[str]) -> Iterator[_Way]:
    """The ways, and then pairs of those that give some of the values and nothing else."""
    yield from ways
    parts: dict[tuple[Any, ...], list[Query]] = {}
    for query, pattern in ways if len(wanted) > 1 else ():
        values = [*islice(_values(context, (query, pattern)), len(wanted))]
        if isinstance(query, Query) and 0 < len(values) < len(wanted) and {*values} <= {*wanted}:
            parts.setdefault((pattern, _selects_elements(query), *values), []).append(query)
    for one, other in combinations(parts, 2):
        if one[:2] == other[:2] and {*one[2:], *other[2:]} == {*wanted}:
            for left, right in product(parts[one][:MAX_JOINED], parts[other][:MAX_JOINED]):
                css = left.css and right.css and f"{left.css}, {right.css}"
                yield Query(0, 0, f"{left.xpath} | {right.xpath}", css), one[0]


def _ways(context: _Context, traces: Sequence[Trace]) -> Iterator[_Way]:
    found, scope, *_ = next(trace for trace in traces if trace.found.values)
    if path := found.field.json:
        for json, is_html in product(json_queries(path), (False, True)):
            yield json._replace(is_html=is_html), _pattern(path.cut)
        return
    for node, rule in (found.places[0], found.places[-1]):
        pattern = _pattern(rule.cut)
        for query in context.maker.at(context.root).for_value(scope.on_page(node), rule.source):
            yield query, pattern
            if len(found.places) == 1:
                yield Query(query.positions, query.steps + 2, f"({query.xpath})[1]"), pattern


def _complexity(way: _Way) -> tuple[Any, ...]:
    query = way[0]
    if isinstance(query, JsonQuery):
        return 0, query.is_html, not query.type, len(query.steps), str(query), way[1]
    return (
        query.positions,
        query.steps + (not query.css),
        len(query.css or query.xpath),
        query.xpath,
        way[1],
    )


def _values(context: _Context, way: _Way) -> Iterator[str]:
    """As parsel gives them, but one at a time, since most queries fail on their first."""
    query, pattern = way
    if isinstance(query, JsonQuery):
        matches = query.values(context.json)
    else:
        xpath = parsel.css2xpath(query.css) if query.css else query.xpath
        try:
            matches = context.selected.root.xpath(xpath, smart_strings=False)
        except etree.XPathError:  # a page may have a name that a query may not
            return
    for match in matches:
        text = match if isinstance(match, str) else _whole_text(match)
        yield from filter(None, map(fold, extract_regex(pattern, text) if pattern else [text]))


def _selects_elements(query: Query) -> bool:
    return not re.search(
        r"(text\(\)(\[normalize-space\(\)\]\[\d+\])?|/@[^/\]]+)(\)\[1\])?$", query.xpath
    )


def _spelt(way: _Way | None) -> dict[str, Any]:
    if way is None:
        return {}
    query, pattern = way
    if isinstance(query, JsonQuery):
        then = "text" * query.is_html
        return {"script": query.script, "json": str(query), "then": then, "re": pattern}
    own = {"css": query.css} if query.css else {"xpath": query.xpath}
    return own | {"then": WHOLE_TEXT * _selects_elements(query), "re": pattern}


def _pattern(cut: Cut) -> str:
    r"""A regular expression whose matches are the values, for the usual cuts.

    >>> print(_pattern(Cut(after="ISBN:", before="(")))
    (?s)ISBN:(.*?)(?:\(.*|$)
    """

    def spelt(text: str) -> str:
        return re.escape(text).replace(r"\ ", r"\s+")

    if cut == Cut():
        return ""
    after, before = spelt(cut.after), spelt(cut.before)
    start = "^" if not after else after if cut.after_count == 1 else f"^.*{after}"
    if after and cut.after_count > 1:
        start = f"^(?:.*?{after}){{{cut.after_count}}}"
    if cut.number:
        return f"(?s){start}.*?({SIGN}{NUMBER.join(map(spelt, cut.number.split('9')))}).*"
    if cut.split:
        separator = "|".join(map(spelt, cut.split))
        end = f"{before}.*" if before else "$"
        return f"(?s)(?:{start}|{separator})(.*?)(?:(?={separator})|{end}|$)"
    if not before:
        return f"(?s){start}(.*)"
    if cut.before_count == -1:
        return f"(?s){start}(.*(?={before})|.*).*"
    skipped = f"(?:.*?{before}){{{cut.before_count - 1}}}" if cut.before_count > 1 else ""
    return f"(?s){start}({skipped}.*?)(?:{before}.*|$)"
