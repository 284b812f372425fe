"""Says what an input is that was taken for JSONL and has no line of it."""

import re

from orepipe.formats.tables.request_scan import RequestScanner

_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*(?:["\[{\]]|$)|[\[{].*[\]}]\s*$)')
_SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}


def evident_format(start: bytes) -> tuple[str, str] | None:
    r"""The cause and the fix.

    >>> evident_format(b"a\tb\n1\t2\n")
    ('this is not JSON, but text separated by tabs', 'give --from csv')
    """
    lines = [it for it in start.decode().split("\n", 200)[:-1] if it.strip()]
    if not lines or any(map(_JSON.match, lines)):
        return None
    uses = {sign: sum(sign in line for line in lines) for sign in _SEPARATORS}
    signs = [sign for sign in uses if 2 * uses[sign] >= max(1, *uses.values())]
    if RequestScanner().scan(f"{lines[0]}\n".encode(), 0, 0)[0]:
        what, format = "a web server's access log", "access-log"
    elif re.match(r"commit [0-9a-f]{7}", lines[0]):
        what, format = "the output of git log", "git-log"
    elif lines[0].strip() == "B":
        what, format = "a formal context", "cxt"
    elif signs:
        what = f"text separated by {_SEPARATORS[signs[0]]}"
        format = "fimi" if signs == [" "] else "csv"
    else:
        return None
    return f"this is not JSON, but {what}", f"give --from {format}"
