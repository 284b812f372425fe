"""A wrapper as JSON that a person can read and edit. Keys are the fields of `wrappers.model`."""

import dataclasses
import types
from collections.abc import Iterator
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

import orjson

from orepipe.formats.io.source import Source
from orepipe.formats.json.jsonl import brief
from orepipe.formats.trees.records import parse_tree
from orepipe.miners.core.errors import DataError
from orepipe.miners.trees.tree import Tree
from orepipe.miners.wrappers.model import Field, Wrapper

FORMAT = "orepipe-wrapper"
VERSION = 5

_RELEARN = "restore the file, or make it again with wrapper-learn"
_NOUNS = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    list: "a list",
    dict: "an object",
}


def dumps(wrapper: Wrapper) -> bytes:
    # Earlier releases can open a wrapper that does without the one key of version 5.
    version = VERSION if any(each.example_classes for each in wrapper.templates) else 4
    document = {"format": FORMAT, "version": version, **_plain(wrapper)}
    return "".join((*_laid_out(document, ""), "\n")).encode()


def loads(text: bytes | str) -> Wrapper:
    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        cause = f"the wrapper is damaged: not valid JSON ({error.msg})"
        raise DataError(cause, _RELEARN, line=error.lineno) from None
    if not isinstance(document, dict) or document.pop("format", None) != FORMAT:
        raise DataError("this is not a wrapper", "wrapper-learn makes one from examples")
    version = document.pop("version", None)
    if type(version) is int and version > VERSION:
        raise DataError(
            f"the wrapper has version {version}, newer than the {VERSION} that this orepipe reads",
            "upgrade orepipe, or make it again with wrapper-learn",
        )
    if type(version) is not int or version < 1:
        raise _damage("version", f"is {brief(version)}")
    try:
        wrapper = _built(Wrapper, document, "")
    except RecursionError:
        raise _damage("", "is nested too deeply") from None
    if version == 1:
        _upgrade(wrapper)
    if version == 2:
        _keep_labels(wrapper)
    return wrapper


def read_wrapper(source: Source) -> Wrapper:
    text = b"".join(chunk.data for chunk in source.chunks())
    try:
        return loads(text)
    except DataError as error:
        raise source.error(error.cause, error.fix, error.line) from None


def _upgrade(wrapper: Wrapper) -> None:
    """Version 1 did not record what the examples were like, but its rules show it."""
    for template in wrapper.templates:
        fields = template.fields | template.item_fields
        template.required = [name for name, field in fields.items() if field.presence == 1]
        for name, field in fields.items():
            wrapper.schema[name].many |= _had_several(field)


def _keep_labels(wrapper: Wrapper) -> None:
    """Version 2 took every text of a JSON array that a single key leads to."""
    for field in (each for template in wrapper.templates for each in template.all_fields):
        for source in field.sources:
            source.labels |= source.json is not None and len(source.json.keys) == 1


def _had_several(field: Field) -> bool:
    return bool(field.further) or any(rule.cut.split for rule in field.first)


def _plain(value: Any) -> Any:
    """As JSON values, without what is at its default."""
    if isinstance(value, Tree):
        return {"labels": value.labels, "parents": value.parents, "marks": value.marks}
    if dataclasses.is_dataclass(value):
        return {
            part.name: _plain(getattr(value, part.name))
            for part in sorted(dataclasses.fields(value), key=lambda part: bool(part.kw_only))
            if getattr(value, part.name) != _default(part)
        }
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    return [_plain(each) for each in value] if isinstance(value, list | tuple) else value


def _default(part: dataclasses.Field[Any]) -> Any:
    return part.default if part.default_factory is dataclasses.MISSING else part.default_factory()


def _laid_out(value: Any, indent: str) -> Iterator[str]:
    """Indented, but with a list of plain values on one line."""
    if value and isinstance(value, dict):
        brackets, entries = "{}", [(f"{_json(name)}: ", each) for name, each in value.items()]
    elif value and isinstance(value, list) and isinstance(value[0], dict):
        brackets, entries = "[]", [("", each) for each in value]
    else:
        yield f"[{', '.join(map(_json, value))}]" if isinstance(value, list) else _json(value)
        return
    for number, (name, each) in enumerate(entries):
        yield f"{',' if number else brackets[0]}\n{indent}  {name}"
        yield from _laid_out(each, indent + "  ")
    yield f"\n{indent}{brackets[1]}"


def _json(value: Any) -> str:
    return orjson.dumps(value).decode()


def _built(kind: Any, value: Any, path: str) -> Any:
    """The value as an instance of the annotation `kind`."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is types.UnionType:
        return None if value is None else _built(parts[0], value, path)
    is_object = dataclasses.is_dataclass(kind)
    expected = dict if is_object else list if origin is tuple else origin or kind
    if type(value) is not expected and (expected, type(value)) != (float, int):
        raise _damage(path, f"is {brief(value)}, not {_NOUNS[expected]}")
    if is_object:
        return _built_object(kind, value, path)
    if origin is dict:
        return {name: _built(parts[1], each, f"{path}.{name}") for name, each in value.items()}
    if origin is not None:
        return origin(_built(parts[0], each, f"{path}[{n}]") for n, each in enumerate(value))
    return value


def _built_object(kind: Any, value: dict[str, Any], path: str) -> Any:
    if kind is not Tree:
        parts = _parts(kind)
        for name in value.keys() - parts.keys():
            raise _damage(path, f"has the unknown key {brief(name)}")
        for name, part in parts.items():
            if name not in value and _default(part) is dataclasses.MISSING:
                raise _damage(path, f"lacks {brief(name)}")
        value = {n: _built(_types(kind)[n], each, f"{path}.{n}") for n, each in value.items()}
    try:
        return parse_tree(value | {"id": ""}, 0) if kind is Tree else kind(**value)
    except DataError as error:
        raise _damage(path, f"is wrong: {error.cause}") from None


_types = cache(get_type_hints)


@cache
def _parts(kind: Any) -> dict[str, dataclasses.Field[Any]]:
    return {part.name: part for part in dataclasses.fields(kind)}


def _damage(path: str, what: str) -> DataError:
    return DataError(f"the wrapper is damaged: {path.lstrip('.') or 'it'} {what}", _RELEARN)
