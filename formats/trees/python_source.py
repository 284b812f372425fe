"""The syntax tree of a Python file. Its code is parsed, and never run."""

import ast
import warnings

from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import Tree


def syntax_tree(code: bytes | str, *, values: bool, attrs: bool) -> tuple[Tree, list[int]]:
    """Labels are the classes of `ast`. Returns each node's line too.

    Names and constants are a node's attributes, and with `values` also its first leaves.

    >>> syntax_tree("print(1)", values=True, attrs=False)[0].labels
    ['Module', 'Expr', 'Call', 'Name', 'print', 'Load', 'Constant', '1']
    """
    tree = Tree([], [])
    lines: list[int] = []
    fields: list[dict[str, str] | None] = []
    waiting: list[tuple[ast.AST | str, int]] = [(_parsed(code), -1)]
    while waiting:
        each, parent = waiting.pop()
        node = len(lines)
        tree.parents.append(parent)
        lines.append(getattr(each, "lineno", lines[parent] if node else 1))
        if isinstance(each, str):
            tree.labels.append(each)
            fields.append(None)
            continue
        tree.labels.append(type(each).__name__)
        scalars = _scalars(each) if values or attrs else {}
        fields.append(scalars or None)
        children = [*(scalars.values() if values else ()), *ast.iter_child_nodes(each)]
        waiting += [(child, node) for child in children[::-1]]
    tree.attrs = fields if attrs else None
    return tree, lines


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
