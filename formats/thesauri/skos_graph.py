"""What RDF statements say about SKOS concepts: which there are, and which are deprecated."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from pyoxigraph import Literal

SKOS = "http://www.w3.org/2004/02/skos/core#"
RDF_TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"

_XL = "http://www.w3.org/2008/05/skos-xl#"
_RDFS = "http://www.w3.org/2000/01/rdf-schema#"
_OWL = "http://www.w3.org/2002/07/owl#"
_DCT = "http://purl.org/dc/terms/"
_ISO = "http://purl.org/iso25964/skos-thes#"
_IS_PREFERRED = {
    namespace + name: name == "prefLabel"
    for namespace in (SKOS, _XL)
    for name in ("prefLabel", "altLabel", "hiddenLabel")
}
_NOT_CONCEPTS = [
    *(SKOS + name for name in ("ConceptScheme", "Collection", "OrderedCollection")),
    *(_ISO + name for name in ("ConceptGroup", "ThesaurusArray")),
    _OWL + "Ontology",
]
_TYPES_OF_ANYTHING = {_OWL + "NamedIndividual", _OWL + "Thing", _RDFS + "Resource"}


class SkosGraph:
    """`parents` holds each concept's broader concepts."""

    def __init__(self, triples: Iterable[tuple[Any, str, Any]]) -> None:
        self.parents: dict[Any, list[Any]] = defaultdict(list)
        self.deprecated: set[Any] = set()
        self._successors: dict[Any, list[Any]] = defaultdict(list)
        self._labelled: list[tuple[Any, Any, bool]] = []
        self._literal_forms: dict[Any, Any] = {}
        self._instances: dict[str, set[Any]] = defaultdict(set)
        self._subclasses: dict[str, list[str]] = defaultdict(list)
        for subject, predicate, value in triples:
            if predicate in _IS_PREFERRED:
                self._labelled.append((subject, value, _IS_PREFERRED[predicate]))
            elif predicate == RDF_TYPE:
                self._instances[_text(value)].add(subject)
            elif predicate == _XL + "literalForm":
                self._literal_forms[subject] = value
            elif predicate == SKOS + "broader":
                self.parents[subject].append(value)
            elif predicate == SKOS + "narrower":
                self.parents[value].append(subject)
            elif predicate == _RDFS + "subClassOf":
                self._subclasses[_text(value)].append(_text(subject))
            elif predicate == _OWL + "deprecated" and _text(value).lower() in ("true", "1"):
                self.deprecated.add(subject)
            elif predicate == _DCT + "isReplacedBy" and type(value) is not Literal:
                self._successors[subject].append(value)
            elif predicate == _DCT + "replaces":
                self._successors[value].append(subject)
        self.deprecated |= self._instances.pop(_OWL + "DeprecatedClass", set())

    def labels(self) -> Iterable[tuple[Any, Literal, bool]]:
        """Each concept with one of its lexical labels, and whether that is the preferred one."""
        others = self._not_concepts()
        for subject, value, is_preferred in self._labelled:
            literal = self._literal_forms.get(value, value)
            if type(literal) is Literal and subject not in others:
                yield subject, literal, is_preferred

    def in_use(self, concepts: list[Any], or_broader: bool) -> list[Any]:
        """A deprecated concept gives way to its successors or, with none, to its broader ones."""
        if self.deprecated.isdisjoint(concepts):
            return concepts

        def stand_ins(concept: Any) -> list[Any]:
            if concept not in self.deprecated:
                return []
            broader = self.parents.get(concept, []) if or_broader else []
            return self._successors.get(concept, broader)

        return [each for each in _reached(concepts, stand_ins) if each not in self.deprecated]

    def _not_concepts(self) -> set[Any]:
        """Anything may have a SKOS label. What has a type must have one that concepts have."""
        others = self._of_types(_NOT_CONCEPTS)
        concepts = self._of_types([SKOS + "Concept"])
        in_hierarchy = set(self.parents).union(*self.parents.values()) - concepts - others
        if concepts or in_hierarchy:
            kinds = [
                each for name, each in self._instances.items() if name not in _TYPES_OF_ANYTHING
            ]
            # The type of something in the hierarchy is a subclass that another file declares.
            concepts.update(*(each for each in kinds if not each.isdisjoint(in_hierarchy)))
            others.update(*(each - concepts for each in kinds))
        return others

    def _of_types(self, names: list[str]) -> set[Any]:
        names = _reached(names, lambda name: self._subclasses.get(name, []))
        return set().union(*(self._instances.get(name, ()) for name in names))


def _text(term: Any) -> str:
    """A triple term has none."""
    return getattr(term, "value", "")


def _reached(starts: list[Any], following: Callable[[Any], list[Any]]) -> list[Any]:
    """Breadth first, with the starts, and each once."""
    found = list(dict.fromkeys(starts))
    seen = set(found)
    for node in found:
        for each in following(node):
            if each not in seen:
                seen.add(each)
                found.append(each)
    return found
