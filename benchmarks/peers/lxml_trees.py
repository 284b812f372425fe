"""What one would write with lxml.html in place of `orepipe dom2trees FOLDER`."""

import sys
from pathlib import Path

import lxml.html
import orjson

for path in sorted(Path(sys.argv[1]).rglob("*.htm*")):
    index, labels, parents = {None: -1}, [], []
    for element in lxml.html.parse(str(path)).getroot().iter("*"):
        index[element] = len(labels)
        labels.append(element.tag)
        parents.append(index[element.getparent()])
    record = {"id": str(path), "labels": labels, "parents": parents}
    sys.stdout.buffer.write(orjson.dumps(record) + b"\n")
