"""From the text of fields to Python's values."""

from __future__ import annotations

from functools import partial

from ._format import Format, to_bytes
from ._schema import FLOATS, INTEGERS, NESTED, Type

TYPE_CHECKING = False  # Importing `typing` would slow every script's start.
if TYPE_CHECKING:
    from typing import Any, Callable


def _boolean(text: str) -> bool:
    return ("false", "true", "0", "1").index(text.lower()) % 2 == 1


def scalar_parser(type_: Type, base64: bool) -> Callable[[str], Any]:
    kind = type_.kind
    if kind in INTEGERS:
        return int
    if kind in FLOATS:
        return float
    if kind == "decimal":
        from decimal import Decimal

        return Decimal
    if kind == "date":
        from datetime import date

        return date.fromisoformat
    if kind == "timestamp":
        from datetime import datetime

        # Python 3.8 reads fractions of just three or six digits, and none holds more.
        return lambda text: datetime.fromisoformat(text[:26].ljust(26, "0") if "." in text else text)
    if kind == "binary":
        from binascii import a2b_base64

        return a2b_base64 if base64 else to_bytes
    return _boolean if kind == "boolean" else str


def _separated(type_: Type, format_: Format, level: int, text: str) -> Any:
    if text == format_.null:
        return None
    kind, members = type_.kind, type_.members
    if kind not in NESTED:
        text = format_.unescaped(text) if format_.escaping == "serde" else text
        return scalar_parser(type_, format_.base64)(text) if text or kind in ("string", "binary") else None
    items = format_.split(text, level) if text or kind == "struct" else []
    if kind == "array":
        return [_separated(members[0], format_, level + 1, item) for item in items]
    if kind == "uniontype":
        tag, _, rest = text.partition(format_.separators[level])
        return int(tag), _separated(members[int(tag)], format_, level + 1, rest)
    if kind == "struct":
        found = [_separated(member, format_, level + 1, item) for member, item in zip(members, items)]
        return dict(zip(type_.names, found + [None] * len(members)))
    entries = {}
    for item in items:
        key, *value = format_.split(item, level + 1)
        rest = format_.separators[level + 1].join(value)
        entries[_separated(members[0], format_, level + 2, key)] = (
            _separated(members[1], format_, level + 2, rest) if value else None
        )
    return entries


def field_parser(type_: Type, format_: Format) -> Callable[[str], Any]:
    """Reads any field, NULL included. Text that is not of the type raises."""
    separated = partial(_separated, type_, format_, 1)
    if type_.kind in NESTED:
        from ._json import json_parser

        parse = json_parser(type_, format_.base64) if format_.json else separated
    else:
        parse = separated if format_.escaping == "serde" else scalar_parser(type_, format_.base64)
    nulls = {format_.null}
    if type_.kind not in ("string", "binary"):
        nulls.add("\\N")
        if format_.json or type_.kind not in NESTED:
            nulls.add("")

    def parse_field(text: str) -> Any:
        if format_.escaping == "transform":
            text = format_.unescaped(text)
        if text in nulls:
            return None
        return parse(format_.unescaped(text) if format_.escaping == "lossless" else text)

    return parse_field


class ColumnParser:
    def __init__(self, name: str, type_: Type, format_: Format) -> None:
        self.name, self.kind, self.null = name, type_.kind, format_.null
        self.parse_field = field_parser(type_, format_)
        self.parse_value = None if self.kind in (*NESTED, "binary") else scalar_parser(type_, format_.base64)

    def parse(self, texts: list[str], escapes: bool, nulls: bool) -> list[Any]:
        """The flags say whether the block may hold escapes, or NULL markers."""
        if self.parse_value and not escapes:
            if self.kind == "string":
                return [None if text == self.null else text for text in texts] if nulls else texts
            if not (nulls and self.null in texts):
                try:
                    return list(map(self.parse_value, texts))
                except (ValueError, ArithmeticError):
                    pass
        parsed = []
        for text in texts:
            try:
                parsed.append(self.parse_field(text))
            except (ValueError, ArithmeticError, LookupError, TypeError) as error:
                raise ValueError(f"column {self.name} is of type {self.kind}, and holds {text[:200]!r}") from error
        return parsed
