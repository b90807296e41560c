"""From Python's values to the text of fields."""

from __future__ import annotations

from binascii import b2a_base64
from collections.abc import Iterable, Iterator, Mapping

from ._format import Format, to_bytes, to_text
from ._schema import NESTED, STRING, Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

UNKNOWN = Type("unknown")
_NOT_FINITE = {"nan": "NaN", "inf": "Infinity", "-inf": "-Infinity"}
_BYTES = (bytes, bytearray, memoryview)
_FLAT = frozenset((str, int, float, bool, bytes, type(None)))


def float_text(value: float) -> str:
    text = float.__repr__(value)
    return _NOT_FINITE.get(text, text)


def plain(value: Any) -> Any:
    """NumPy's and pandas's values as Python's own."""
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if type(value).__name__ in ("datetime64", "ndarray") and value.dtype.kind == "M":
        value = value if value.dtype == "M8[D]" else value.astype("M8[us]")
    return value.tolist() if hasattr(value, "dtype") and hasattr(value, "tolist") else value


def refuse_frame(value: Any) -> None:
    """Iterating over one gives its columns, or their names."""
    if type(value).__name__ in ("DataFrame", "Table", "RecordBatch") and hasattr(value, "shape"):
        raise ValueError("a data frame was given in place of rows; give its rows, or in a script use write_frames()")


def settled(value: Any) -> Any:
    """A copy that stays as the value is now, though a generator goes on to change it or its source."""
    if type(value) in _FLAT or (type(value) is tuple and _FLAT.issuperset(map(type, value))):
        return value
    if isinstance(value, tuple):
        return tuple(map(settled, value))
    if isinstance(value, (list, set, Iterator)):
        return list(map(settled, value))
    if isinstance(value, dict):
        return {key: settled(item) for key, item in value.items()}
    refuse_frame(value)
    return value


def _is_nested(value: Any) -> bool:
    return not isinstance(value, (str, *_BYTES)) and isinstance(value, Iterable)


def _scalar_text(value: Any, type_: Type, base64: bool) -> str:
    if isinstance(value, str) and type_.kind == "binary":
        value = to_bytes(value)
    if isinstance(value, str):
        return value
    if isinstance(value, bool) and type_.kind in ("boolean", "string", "unknown"):
        return "true" if value else "false"
    if isinstance(value, int):
        return ("true" if value else "false") if type_.kind == "boolean" else str(int(value))
    if isinstance(value, float):
        return float_text(value)
    if isinstance(value, _BYTES):
        return to_text(b2a_base64(value, newline=False) if base64 and type_.kind != "string" else bytes(value))
    if hasattr(value, "astimezone"):
        if value.utcoffset() is not None:
            value = value.replace(tzinfo=None) - value.utcoffset()
        return str(value.date() if type_.kind == "date" else value)
    if type_.kind == "timestamp" and hasattr(value, "toordinal"):
        return f"{value} 00:00:00"
    return format(value, "f") if hasattr(value, "as_tuple") else str(value)


def _parts(value: Any, type_: Type) -> tuple[str, list[tuple[Any, Any, Type]]]:
    """A nested value's kind, and each part's key, value and type."""
    kind, members = type_.kind, type_.members
    if kind not in NESTED:
        kind, members = "map" if isinstance(value, Mapping) else "array", [type_, type_]
    if kind == "array":
        return kind, [(None, item, members[0]) for item in value]
    if kind == "uniontype":
        return kind, [(value[0], value[1], members[value[0]])]
    if kind == "map":
        # Frames hold a map as a list of pairs, or of structs with a key and a value.
        pairs = value.items() if isinstance(value, Mapping) else value
        pairs = (pair.values() if isinstance(pair, Mapping) else pair for pair in pairs)
        return kind, [(key, item, members[1]) for key, item in pairs]
    if isinstance(value, Mapping):
        by_position = {type_.position(name): item for name, item in value.items()}
        value = map(by_position.get, range(len(members)))
    if len(items := list(value)) != len(members):
        raise ValueError(f"a struct of {len(members)} fields was given {len(items)}")
    return kind, list(zip(type_.names, items, members))


def _json(value: Any, type_: Type, base64: bool) -> str:
    from ._json import quoted

    value = plain(value)
    if value is None:
        return "null"
    if not _is_nested(value) or type_.kind == "string":
        text = _json(value, UNKNOWN, base64) if _is_nested(value) else _scalar_text(value, type_, base64)
        is_number = isinstance(value, (int, float)) or hasattr(value, "as_tuple")
        return text if is_number and type_.kind != "string" else quoted(text)
    kind, parts = _parts(value, type_)
    if kind == "array":
        return "[" + ",".join(_json(item, member, base64) for _, item, member in parts) + "]"
    entries = []
    for key, item, member in parts:
        name = _json(key, type_.members[0] if type_.kind == "map" else UNKNOWN, base64)
        name = name if name.startswith('"') or key is None else quoted(name)
        entries.append(f"{name}:{_json(item, member, base64)}")
    return "{" + ",".join(entries) + "}"


def _separated(value: Any, type_: Type, format_: Format, level: int, enclosing: str) -> str:
    value = plain(value)
    if value is None:
        return format_.null or ""
    if _is_nested(value) and type_.kind != "unknown" and type_.kind not in NESTED:
        value, type_ = _json(value, UNKNOWN, format_.base64), STRING
    if not _is_nested(value):
        text = _scalar_text(value, type_, format_.base64)
        if format_.escaping == "serde":
            return format_.escaped(text)
        if any(separator in text for separator in enclosing):
            raise ValueError(f"{text[:200]!r} holds a separator of the collection that it is in")
        return text
    kind, parts = _parts(value, type_)
    separator = format_.separators[level]
    enclosing += separator
    if kind != "map":
        tag = [str(parts[0][0])] if kind == "uniontype" else []
        return separator.join(tag + [_separated(item, of, format_, level + 1, enclosing) for _, item, of in parts])
    between = format_.separators[level + 1]
    key_type = type_.members[0] if type_.members else UNKNOWN
    return separator.join(
        _separated(key, key_type, format_, level + 2, enclosing + between)
        + between
        + _separated(item, member, format_, level + 2, enclosing)
        for key, item, member in parts
    )


def field_text(value: Any, type_: Type, format_: Format) -> str:
    """Raises ValueError if the text would end the field or the line."""
    value = plain(value)
    if format_.json and _is_nested(value):
        value, type_ = _json(value, type_ if type_.kind in NESTED else UNKNOWN, format_.base64), STRING
    text = _separated(value, type_, format_, 1, "")
    if format_.escaping == "transform" or (format_.escaping == "lossless" and value is not None):
        text = format_.escaped(text)
    if format_.escaping != "serde" and (format_.separator in text or "\n" in text or "\r" in text):
        raise ValueError(
            f"{text[:200]!r} holds a separator or a line end, which would shift columns or split the row; "
            "replace it or, in HiveQL, SET hive.transform.escape.input=true"
        )
    return text
