"""Proposals as SKOS statements, to be merged into the vocabulary by an editor."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode, RdfFormat, Triple, serialize

from orepipe.formats.thesauri.skos_graph import RDF_TYPE, SKOS
from orepipe.formats.thesauri.thesaurus import Thesaurus
from orepipe.miners.core.errors import DataError, OrepipeError
from orepipe.miners.thesaurus.problem import Proposal

_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|\\^`]|%(?![0-9A-Fa-f]{2})')
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def skos_document(
    proposals: Iterable[tuple[str, Proposal]],
    thesauri: Mapping[str, Thesaurus],
    words: Sequence[str],
    base_iri: str,
    turtle: bool,
) -> bytes:
    """A word is an altLabel of its concept, or a new concept under its broader ones.

    Whatever has no IRI yet gets one that starts with `base_iri`.
    """
    try:
        NamedNode(base_iri + "a")
    except ValueError as error:
        raise OrepipeError(
            f"{base_iri!r} cannot start an IRI ({error})", "check --base-iri"
        ) from None
    languages = {name: _language(thesaurus, words) for name, thesaurus in thesauri.items()}
    statements: dict[NamedNode, dict[Triple, None]] = {}
    for name, proposal in proposals:
        for triple in _triples(proposal, thesauri[name], languages[name], base_iri):
            if not turtle and _NOT_IN_XML.search(text := triple.object.value):  # type: ignore[union-attr]
                raise DataError(f"XML cannot hold the characters of {text!r}", "use --to turtle")
            statements.setdefault(triple.subject, {})[triple] = None  # type: ignore[arg-type]
    document = serialize(
        (triple for triples in statements.values() for triple in triples),
        format=RdfFormat.TURTLE if turtle else RdfFormat.RDF_XML,
        prefixes={"skos": SKOS},
    )
    return (document or b"").rstrip(b"\n") + b"\n"


def _language(thesaurus: Thesaurus, words: Sequence[str]) -> str | None:
    """The tag that most of the known words have."""
    tags = Counter(thesaurus.languages[word] for word in words if word in thesaurus.languages)
    tags = tags or Counter(thesaurus.languages.values())
    try:
        return Literal("", language=tags.most_common(1)[0][0]).language if tags else None
    except ValueError:  # an empty or malformed tag
        return None


def _node(iri: str) -> NamedNode:
    """Vocabularies are read leniently, but what is written must be valid."""
    try:
        return NamedNode(_NOT_IN_IRI.sub(lambda letter: quote(letter[0]), iri))
    except ValueError as error:
        raise DataError(f"{iri!r} is not an IRI ({error})", "mend it in the thesaurus") from None


def _triples(
    proposal: Proposal, thesaurus: Thesaurus, language: str | None, base_iri: str
) -> Iterator[Triple]:
    def minted(name: str) -> NamedNode:
        return NamedNode(base_iri + quote(name, safe=""))

    def concept_named(concept: NamedNode, name: str) -> Iterator[Triple]:
        yield Triple(concept, NamedNode(RDF_TYPE), _skos("Concept"))
        yield Triple(concept, _skos("prefLabel"), Literal(name, language=language))

    for label, score in zip(proposal.labels, proposal.scores, strict=True):
        if label in thesaurus.iris:
            concept = _node(thesaurus.iris[label])
        else:
            concept = minted(label)
            yield from concept_named(concept, label)
        if thesaurus.labels_are_broader:
            changed = minted(proposal.word)
            yield from concept_named(changed, proposal.word)
            yield Triple(changed, _skos("broader"), concept)
        else:
            changed = concept
            yield Triple(changed, _skos("altLabel"), Literal(proposal.word, language=language))
        yield Triple(changed, _skos("editorialNote"), Literal(_note(proposal, label, score)))


def _note(proposal: Proposal, label: str, score: float) -> str:
    parts = {"Near": proposal.neighbours, "Because": [*proposal.because, *proposal.spelling]}
    reasons = "".join(f" {title}: {', '.join(each)}." for title, each in parts.items() if each)
    return f"Proposed: {proposal.word} under {label}, with score {score}.{reasons}"


def _skos(name: str) -> NamedNode:
    return NamedNode(SKOS + name)
