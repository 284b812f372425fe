"""The words that a set record gives for its items, such as the subjects of mails."""

from collections.abc import Iterator
from contextlib import suppress

import orjson


def titles_in(lines: bytes) -> Iterator[tuple[str, str]]:
    r"""Each item with its title. Faulty lines are left for the reader of the sets to report.

    >>> dict(titles_in(b'["a"]\n{"items":["<1@a>"],"titles":{"<1@a>":"Crash"}}\n'))
    {'<1@a>': 'Crash'}
    """
    for line in lines.split(b"\n") if b'"titles"' in lines else ():
        with suppress(orjson.JSONDecodeError):
            match orjson.loads(line):
                case {"titles": dict(titles)}:
                    yield from (pair for pair in titles.items() if isinstance(pair[1], str))
