"""WordNet's database files, as its manual pages wndb(5WN) and lexnames(5WN) describe them."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from orepipe.formats.io.source import Source
from orepipe.formats.thesauri.thesaurus import Thesaurus

Parsed = TypeVar("Parsed")

DATA_FILES = ("data.noun", "data.verb", "data.adj", "data.adv")

# By number. Debian's package has no file that lists them.
_LEXNAMES = """
    adj.all adj.pert adv.all noun.Tops noun.act noun.animal noun.artifact noun.attribute noun.body
    noun.cognition noun.communication noun.event noun.feeling noun.food noun.group noun.location
    noun.motive noun.object noun.person noun.phenomenon noun.plant noun.possession noun.process
    noun.quantity noun.relation noun.shape noun.state noun.substance noun.time verb.body
    verb.change verb.cognition verb.communication verb.competition verb.consumption verb.contact
    verb.creation verb.emotion verb.motion verb.perception verb.possession verb.social verb.stative
    verb.weather adj.ppl
""".split()
_ADJECTIVE_MARKER = re.compile(r"\((a|p|ip)\)$")


def read_wordnet(source: Source, labels: str) -> Thesaurus:
    """A folder, or one data file. Words are in lower case, with a space for `_`.

    `labels` is "lexname" (noun.animal) or "synset" (dog.n.01: first word, type and sense number).
    """
    entries = _synset_entries if labels == "synset" else _lexname_entries
    return Thesaurus.of(entry for file in _data_files(source) for entry in entries(file))


def _data_files(source: Source) -> list[Source]:
    if not os.path.isdir(source.path):
        return [source]
    for folder in (source.path, os.path.join(source.path, "dict")):
        paths = [os.path.join(folder, name) for name in DATA_FILES]
        if found := [replace(source, path=path) for path in paths if os.path.exists(path)]:
            return found
    raise source.error(
        f"the folder is not WordNet's: it has none of {', '.join(DATA_FILES)}",
        "name the thesaurus's own file",
    )


def _lexname_entries(data: Source) -> Iterator[tuple[str, tuple[str]]]:
    for _, lexname, _, lemmas in _parsed(data, _synset):
        for lemma in lemmas:
            yield lemma.replace("_", " "), (lexname,)


def _synset_entries(data: Source) -> Iterator[tuple[str, tuple[str]]]:
    path = os.path.join(os.path.dirname(data.path), "index" + os.path.splitext(data.path)[1])
    senses = dict(_parsed(replace(data, path=path), _senses))
    for offset, _, kind, lemmas in _parsed(data, _synset):
        if offset not in senses.get(lemmas[0], ()):
            raise data.error(
                f"the index does not list the synset {offset} under {lemmas[0]}",
                "take the data and index files from one release",
            )
        name = f"{lemmas[0]}.{kind}.{senses[lemmas[0]].index(offset) + 1:02}"
        for lemma in lemmas:
            yield lemma.replace("_", " "), (name,)


def _parsed(source: Source, parse: Callable[[str], Parsed]) -> Iterator[Parsed]:
    for number, line in source.lines():
        if line.strip() and not line.startswith(b" "):  # the licence is indented
            try:
                yield parse(line.decode())
            except (ValueError, IndexError):
                raise source.error(
                    "not a line of a WordNet database", "is the file damaged?", number
                ) from None


def _synset(line: str) -> tuple[str, str, str, list[str]]:
    offset, file_number, kind, count, rest = line.split(" ", 4)
    *fields, _ = rest.split(" ", 2 * int(count, 16))
    if not fields or len(fields) != 2 * int(count, 16) or not file_number.isdigit():
        raise ValueError
    lemmas = [word.lower() for word in fields[::2]]
    if kind in "as":
        lemmas = [_ADJECTIVE_MARKER.sub("", lemma) for lemma in lemmas]
    return offset, _LEXNAMES[int(file_number)], kind, lemmas


def _senses(line: str) -> tuple[str, list[str]]:
    """A lemma, and its synsets in the order of their sense numbers."""
    fields = line.split()
    return fields[0], fields[-int(fields[2]) :]
