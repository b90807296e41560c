"""Hive's near-JSON, in which keys and binary values may lack quotes."""

from __future__ import annotations

import json
import re

from ._decode import scalar_parser
from ._schema import Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*"|([^"{}\[\],:\s][^"{}\[\],:]*)')
_NULL_KEY = "\udc00"  # No text that was decoded from bytes holds it.
# Numbers stay text until their type is known, so that a DECIMAL keeps its digits.
_decode = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str, strict=False).decode


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _quote_bare(token: re.Match[str]) -> str:
    if token[1] is None:
        return token[0]
    word = token[1].rstrip()
    if word == "null":
        return quoted(_NULL_KEY) if token.string.startswith(":", token.end()) else word
    return quoted(word)


def _converter(type_: Type, base64: bool) -> Callable[[Any], Any]:
    members = [_converter(member, base64) for member in type_.members]
    scalar = scalar_parser(type_, base64)
    convert: Callable[[Any], Any] = {
        "array": lambda items: list(map(members[0], _checked(items, list))),
        "map": lambda entries: {members[0](key): members[1](value) for key, value in _checked(entries, dict).items()},
        "struct": lambda fields: {
            name: member(field) for name, member, field in zip(type_.names, members, _fields(fields, type_.names))
        },
        "uniontype": lambda choice: next((int(tag), members[int(tag)](choice[tag])) for tag in choice),
    }.get(type_.kind, lambda value: scalar(json.dumps(value) if isinstance(value, bool) else _checked(value, str)))
    return lambda value: None if value is None or value == _NULL_KEY else convert(value)


def _fields(fields: Any, names: list[str]) -> list[Any]:
    """By name, in any letter case; or by place, if all the names are others."""
    if list(_checked(fields, dict)) == names:
        return list(fields.values())
    folded = {name.lower(): field for name, field in fields.items()}
    if len(fields) == len(names) and not any(name.lower() in folded for name in names):
        return list(fields.values())
    return [fields.get(name, folded.get(name.lower())) for name in names]


def _checked(value: Any, expected: type) -> Any:
    if not isinstance(value, expected):
        raise ValueError(f"{value!r} is not of the declared type")
    return value


def json_parser(type_: Type, base64: bool) -> Callable[[str], Any]:
    convert = _converter(type_, base64)

    def parse(text: str) -> Any:
        try:
            document = _decode(text)
        except ValueError:
            document = _decode(_TOKEN.sub(_quote_bare, text))
        return convert(document)

    return parse
