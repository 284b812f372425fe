"""`cli` may import `formats`, which may import `miners`, and never the other way."""

import re

import pytest

from tests.support import ROOT

FORBIDDEN = {
    "miners": r"import.*\b(click|rich)\b|orepipe\.(cli|formats(?!\.extraction\.index))"
    r"|^\s*print\(|[^.\w]open\(",
    "formats": r"import.*\bclick\b|orepipe\.cli|^\s*print\(",
}


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_a_layer_knows_nothing_of_those_above(layer):
    for path in (ROOT / layer).rglob("*.py"):
        assert not re.search(FORBIDDEN[layer], path.read_text(), re.MULTILINE), path
