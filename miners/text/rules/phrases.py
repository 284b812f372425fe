"""Words just before and just after an English name that say what it is, as folded tokens."""


def _table(**phrases_by_type: str) -> dict[tuple[str, ...], str]:
    return {
        tuple(phrase.split()): type
        for type, phrases in phrases_by_type.items()
        for phrase in phrases.split("|")
    }


_BEFORE = _table(
    ORG="""- based | acquire | acquired | acquires | acquisition of | ceo of | employed by
        | executive of | founded | founder of | headquarters of | joined | joining | joins
        | merged with | owned by | shares of | stake in | subsidiary of | unit of | work at
        | work for | worked at | worked for | works at | works for""",
    PER="founded by | led by | married | written by",
    LOC="""based in | born in | capital of | died in | headquartered in | headquarters in
        | lived in | lives in | located in | moved to | native of | offices in""",
)
_AFTER = _table(
    ORG="""'s ceo | 's headquarters | 's shares | , based | , founded | , headquartered
        | , which is based | , which is headquartered | acquired | announced | based in | ceo
        | chairman | employees | employs | has its | is based | is headquartered | opened | said it
        | shareholders | shares | spokesman | spokeswoman | was acquired | was bought
        | was founded""",
    PER="""( born | , born | , who | added | asked | born | died | graduated | lived | lives
        | married | replied | said he | said she | says | told | was born | who | works at
        | works for | wrote""",
    LOC="- based | based | is located | is situated",
)
_FIRST_WORDS = {phrase[0] for phrase in _AFTER}


def type_by_phrase(before: list[str], after: list[str]) -> str | None:
    """
    >>> type_by_phrase(["", ""], ["is", "based", "in"]), type_by_phrase(["born", "in"], ["."])
    ('ORG', 'LOC')
    """
    if type := _BEFORE.get((before[-2], before[-1])):
        return type
    if after[0] in _FIRST_WORDS:
        for length in (4, 2, 1):
            if type := _AFTER.get(tuple(after[:length])):
                return type
    return _BEFORE.get((before[-1],))
