"""Relations between words, from a spaCy parse.

Dependency contexts follow D. Lin, "Automatic Retrieval and Clustering of Similar Words" (1998),
with a preposition folded into the relation. A case frame keeps only a noun's tie to its predicate.
Both spaCy's English labels and Universal Dependencies (GiNZA) are understood.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from orepipe.miners.text import spacy_models
from orepipe.miners.text.document import Document
from orepipe.miners.text.features.terms import Terms
from orepipe.miners.text.folding import fold
from orepipe.miners.text.japanese import unwrapped
from orepipe.miners.text.tokens import tokenise

_NOUNS = ("NOUN", "PROPN")
_PREDICATES = ("VERB", "ADJ")
_CONTENT = (*_NOUNS, *_PREDICATES, "ADV")
_ROLES = {
    "nsubj": "subject",
    "agent": "subject",
    "obj": "object",
    "dobj": "object",
    "nsubjpass": "object",
    "nsubj:pass": "object",
    "iobj": "to",
    "dative": "to",
}
# は and も hide the particle that the role would take.
_TOPIC_PARTICLES = ("は", "も")
_JAPANESE_CASES = {"subject": "が", "object": "を"}


def parse_runs(
    model: str, documents: Sequence[Document], by_case: bool, lemma: bool, terms: Terms
) -> Iterator[list[str]]:
    """For each sentence: each content word, then each (dependent, relation, head), with ends."""
    nlp = spacy_models.pipeline(model, "parser")
    for sentence, _ in spacy_models.analysed(nlp, list(_sentences(documents))):
        names = _names(sentence, lemma, by_case, terms)
        runs: list[str] = []
        for token in sentence:
            if token.pos_ not in _CONTENT or not names[token.i]:
                continue
            runs += (names[token.i], "")
            head, relation = (_case if by_case else _dependency)(token)
            if relation and head.pos_ in _CONTENT and head != token and names[head.i]:
                runs += (names[token.i], f"<{relation}>", names[head.i], "")
        yield runs


def _sentences(documents: Sequence[Document]) -> Iterator[Document]:
    for document in documents:
        tokens = tokenise(document.text, document.sentences)
        for first, last in tokens.sentences:
            text = unwrapped(document.text[tokens.starts[first] : tokens.ends[last - 1]])
            yield Document(document.id, " ".join(text.split()))


def _names(sentence: Any, lemma: bool, by_case: bool, terms: Terms) -> list[str]:
    """Each token's word, after each term has been merged into one token."""
    japanese = sentence.lang_ == "ja"
    words = terms.comparable([fold(token.text) for token in sentence], japanese)
    found = list(terms.find(words, japanese))
    term_at = {sentence[first].idx: term for first, _, term in found}
    with sentence.retokenize() as merger:
        for first, last, _ in found:
            merger.merge(sentence[first:last])
    names = []
    for token in sentence:
        is_lemma = lemma or (by_case and token.pos_ in _PREDICATES)
        term = token.text if token.text in terms.cased else term_at.get(token.idx)
        names.append(term or fold((is_lemma and token.lemma_) or token.text))
    return names


def _dependency(token: Any) -> tuple[Any, str]:
    head, relation, marker = _attachment(token)
    return head, f"{relation}:{marker}" if marker else relation


def _case(token: Any) -> tuple[Any, str]:
    if token.pos_ not in _NOUNS:
        return token, ""
    # In "sparrows and finches sing", the finches sing too.
    while token.dep_ == "conj":
        token = token.head
    head, relation, marker = _attachment(token)
    if head.pos_ not in _PREDICATES:
        return head, ""
    role = _ROLES.get(relation, "")
    if token.lang_ != "ja":
        return head, role or marker
    return head, _JAPANESE_CASES.get(role, "") if marker in _TOPIC_PARTICLES else marker


def _attachment(token: Any) -> tuple[Any, str, str]:
    """The token's head, its relation to that, and the preposition or particle between the two."""
    if token.dep_ == "pobj":
        return token.head.head, token.head.dep_, fold(token.head.text)
    markers = [child for child in token.children if child.dep_ == "case" and child.pos_ == "ADP"]
    return token.head, token.dep_, fold(markers[0].text) if markers else ""
