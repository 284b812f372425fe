"""SKOS vocabularies (W3C, 2009), in RDF/XML or Turtle. SKOS-XL labels are read too."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pyoxigraph import NamedNode, RdfFormat, parse

from orepipe.formats.io.source import MIB, Source
from orepipe.formats.thesauri.skos_graph import SkosGraph
from orepipe.formats.thesauri.thesaurus import Thesaurus
from orepipe.miners.core.errors import DataError

MAX_XML_BYTES = 512 * MIB
# SKOS has no use for them, and the parser overflows its stack on deeply nested ones.
MAX_TRIPLE_TERMS = 2000


class _Term(NamedTuple):
    text: str
    language: str
    is_preferred: bool


def read_skos(source: Source, labels: str | None, language: str | None) -> Thesaurus:
    """The words are the concepts' lexical labels, in one language or in all.

    `labels` is "concept" or "broader". By default a vocabulary is read as a hierarchy if more of
    its concepts have a broader concept than have a synonym. No word is labelled with a deprecated
    concept.
    """
    graph = SkosGraph(_triples(source))
    terms, parents = _terms(graph, language), graph.parents
    if not terms:
        raise source.error(
            "no SKOS concept has a label" + (f" in the language {language}" if language else ""),
            "check --language" if language else "is this a SKOS vocabulary?",
        )
    with_synonyms = sum(not all(term.is_preferred for term in each) for each in terms.values())
    broader = labels == "broader" if labels else len(parents) > with_synonyms
    names = _names(terms, graph, broader)
    thesaurus = Thesaurus(labels_are_broader=broader)
    for concept, own in terms.items():
        homes = graph.in_use(parents.get(concept, []), or_broader=True) if broader else []
        # A top concept has nothing broader, but it is no unknown word either.
        homes = homes or graph.in_use([concept], or_broader=broader)
        for term in own:
            thesaurus.labels.setdefault(term.text, []).extend(names[home] for home in homes)
            thesaurus.languages.setdefault(term.text, term.language)
    thesaurus.iris = {name: node.value for node, name in names.items() if type(node) is NamedNode}
    return thesaurus


def _terms(graph: SkosGraph, language: str | None) -> dict[Any, list[_Term]]:
    terms = defaultdict(list)
    for concept, literal, is_preferred in graph.labels():
        tag = (literal.language or "").lower().replace("_", "-")
        term = _Term(" ".join(literal.value.split()), tag, is_preferred)
        if term.text and _is_in(tag, language):
            terms[concept].append(term)
    return terms


def _is_in(tag: str, language: str | None) -> bool:
    """en-GB is in en, and text with no tag is in every language."""
    return not tag or not language or f"{tag}-".lower().startswith(f"{language}-".lower())


def _names(terms: dict[Any, list[_Term]], graph: SkosGraph, broader: bool) -> dict[Any, str]:
    """A concept's preferred label, in English if it has a choice. Its IRI settles a clash."""
    names: dict[Any, str] = {}
    for concept, own in terms.items():
        best = min(
            own, key=lambda t: (not t.is_preferred, not _is_in(t.language, "en"), t.language)
        )
        names[concept] = best.text
    mentioned = [*terms, *(parent for each in graph.parents.values() for parent in each)]
    names = {
        each: names.get(each, "") for each in graph.in_use(list(dict.fromkeys(mentioned)), broader)
    }
    uses = Counter(names.values())
    for number, (concept, name) in enumerate(names.items(), 1):
        if uses[name] > 1 or not name:
            # The parser names blank nodes at random, so they are numbered instead.
            mark = str(concept) if type(concept) is NamedNode else f"#{number}"
            names[concept] = f"{name} {mark}".lstrip()
    return names


def _triples(source: Source) -> Iterator[tuple[Any, str, Any]]:
    is_xml = source.format == "skos"
    content = _plain_xml(source) if is_xml else b"".join(each.data for each in source.chunks())
    if content.count(b"<<(") > MAX_TRIPLE_TERMS:
        raise source.error(
            f"more than {MAX_TRIPLE_TERMS:,} triple terms", "export it without RDF 1.2 annotations"
        )
    syntax = RdfFormat.RDF_XML if is_xml else RdfFormat.TURTLE
    try:
        # Published vocabularies have spaces in IRIs and odd language tags.
        base = Path(source.path).absolute().as_uri()
        for quad in parse(content, syntax, base_iri=base, lenient=True):
            yield quad.subject, quad.predicate.value, quad.object
    except (SyntaxError, MemoryError) as error:  # the latter is for an overlong token
        cause = re.sub(r"^Parser error [^:]*: ", "", str(error.args[0]))
        raise source.error(
            f"not readable as {syntax.name} ({cause})",
            "mend it, or name its format with --thesaurus-from",
            getattr(error, "lineno", None),
        ) from None


def _plain_xml(source: Source) -> bytes:
    """As UTF-8 with its entities expanded, by a parser that is safe against hostile ones."""
    from lxml import etree

    from orepipe.formats.io.safe_xml import parse_xml

    try:
        root = parse_xml(source.read_bytes(MAX_XML_BYTES), source.name, source.encoding)
    except DataError as error:
        error.fix = error.fix.replace("--from", "--thesaurus-from")
        raise
    return etree.tostring(root, encoding="utf-8")
