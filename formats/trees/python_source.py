"""The syntax tree of a Python file. Its code is parsed, and never run."""

import ast
import gc
import warnings

from orepipe.formats.io.nested import recursion_limit
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import Tree


def syntax_tree(code: bytes | str, *, values: bool, attrs: bool) -> tuple[Tree, list[int]]:
    """Labels are the classes of `ast`. Returns each node's line too.

    Names and constants are a node's attributes, and with `values` also its first leaves.

    >>> syntax_tree("print(1)", values=True, attrs=False)[0].labels
    ['Module', 'Expr', 'Call', 'Name', 'print', 'Load', 'Constant', '1']
    """
    nodes = _Nodes(values, attrs)
    gc.disable()  # a syntax tree has no cycles, and looking for them takes a third of the time
    try:
        nodes.add_module(_parsed(code))
    finally:
        gc.enable()
    return Tree(nodes.labels, nodes.parents, attrs=nodes.fields if attrs else None), nodes.lines


class _Nodes:
    def __init__(self, values: bool, attrs: bool) -> None:
        self._values, self._needs_scalars = values, values or attrs
        self.labels: list[str] = []
        self.parents: list[int] = []
        self.lines: list[int] = []
        self.fields: list[dict[str, str] | None] = []

    def add_module(self, module: ast.AST) -> None:
        with recursion_limit():
            self._add(module, -1, 1)

    def _add(self, each: ast.AST, parent: int, line: int) -> None:
        line = getattr(each, "lineno", line)
        scalars = _scalars(each) if self._needs_scalars else {}
        node = self._node(type(each).__name__, parent, line, scalars or None)
        for leaf in scalars.values() if self._values else ():
            self._node(leaf, node, line, None)
        for name in each._fields:
            children = getattr(each, name, None)
            for child in children if type(children) is list else (children,):
                if isinstance(child, ast.AST):
                    self._add(child, node, line)

    def _node(self, label: str, parent: int, line: int, fields: dict[str, str] | None) -> int:
        self.labels.append(label)
        self.parents.append(parent)
        self.lines.append(line)
        self.fields.append(fields)
        return len(self.labels) - 1


def _parsed(code: bytes | str) -> ast.AST:
    try:
        with warnings.catch_warnings(action="ignore"):  # such as those of odd escapes
            return ast.parse(code)
    except SyntaxError as error:
        raise DataError(f"not valid Python: {error.msg}", line=error.lineno or None) from None
    except ValueError as error:
        raise DataError(f"not valid Python: {error}") from None
    except (RecursionError, MemoryError):
        raise DataError("nested more deeply than Python's parser allows") from None


def _scalars(node: ast.AST) -> dict[str, str]:
    if isinstance(node, ast.Constant | ast.MatchSingleton):
        # Python refuses to write a huge number in decimal.
        is_huge = isinstance(value := node.value, int) and value.bit_length() > 1000
        return {"value": format(value, "#x") if is_huge else repr(value)}
    if isinstance(node, ast.Global | ast.Nonlocal):
        return {"names": ", ".join(node.names)}
    return {name: value for name, value in ast.iter_fields(node) if isinstance(value, str)}
