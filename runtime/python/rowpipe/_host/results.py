"""From a list of Python's values to a column of the declared type.

A column whose values all have the usual class is packed as it is. Only another is looked at value by value.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Mapping
from itertools import accumulate, chain, repeat
from operator import index, is_not

from .._encode import plain
from .._schema import INTEGERS
from .arguments import EPOCH_ORDINAL, row_of_item
from .wire import Column, FailureError, WireType, check_size

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

_DIGITS = bytes.maketrans(b"\0\1", b"01")
_BYTES = (bytes, bytearray, memoryview)


def _require(condition: object, fault: str = "") -> None:
    if not condition:
        raise ValueError(fault)


def _boolean(value: Any, _: WireType) -> Any:
    _require(isinstance(value, bool))
    return value


def _integer(value: Any, type_: WireType) -> int:
    # pandas turns integers into floats to make room for NaN.
    whole = index(value) if hasattr(value, "__index__") else int(value.real)
    _require(whole == value, "it has a fraction")
    limit = 1 << INTEGERS[type_.kind] - 1
    _require(-limit <= whole < limit, "it is out of range")
    _require(not isinstance(value, float) or abs(whole) < 1 << 53, "a float so large has lost digits")
    return whole


def _real(value: Any, type_: WireType) -> float:
    _require(hasattr(value, "__float__"))
    real = float(value)
    if type_.name == "float":
        _require(abs(array("f", [real])[0]) != float("inf") or abs(real) == float("inf"), "it is out of range")
    return real


def _decimal(value: Any, type_: WireType) -> int:
    from decimal import Decimal

    _require(isinstance(value, (Decimal, int, float)))
    exact = Decimal(repr(value) if isinstance(value, float) else value)
    _require(exact.is_finite() and (not exact or exact.adjusted() < 39), "it is out of range")
    numerator, denominator = exact.as_integer_ratio()
    rounded: int = (2 * abs(numerator) * 10**type_.scale + denominator) // (2 * denominator)
    _require(rounded < 10**type_.precision, "it is out of range")
    return -rounded if numerator < 0 else rounded


def _text(value: Any, type_: WireType) -> str:
    _require(isinstance(value, (str, *_BYTES)))
    text = value[:] if isinstance(value, str) else str(value, "utf-8", "surrogateescape")
    text = text.rstrip(" ") if type_.name == "char" else text
    _require(type_.name == "string" or len(text) <= type_.precision, "it is too long")
    text.encode(errors="surrogateescape")
    return text


def _binary(value: Any, _: WireType) -> bytes:
    _require(isinstance(value, _BYTES))
    return bytes(value)


def _days(value: Any, _: WireType) -> int:
    _require(not hasattr(value, "time") or value.time() == value.time().min, "it has a time of day")
    return int(value.toordinal() - EPOCH_ORDINAL)


def _nanoseconds(value: Any, type_: WireType) -> int:
    if type_.name == "interval_day_time":
        seconds, microseconds = value.days * 86400 + value.seconds, value.microseconds
        return int((seconds * 1_000_000 + microseconds) * 1000 + getattr(value, "nanoseconds", 0))
    if not hasattr(value, "time"):
        return _days(value, type_) * 86400 * 1_000_000_000
    if (offset := value.utcoffset()) is not None:
        value = value.replace(tzinfo=None) - offset
    seconds = (value.toordinal() - EPOCH_ORDINAL) * 86400 + value.hour * 3600 + value.minute * 60 + value.second
    return int((seconds * 1_000_000 + value.microsecond) * 1000 + getattr(value, "nanosecond", 0))


def _array(value: Any, _: WireType) -> list[Any]:
    _require(isinstance(value, Iterable) and not isinstance(value, (str, Mapping, *_BYTES)))
    return list(value)


def _map(value: Any, type_: WireType) -> dict[Any, Any]:
    if isinstance(value, Mapping):
        return dict(value)
    # Frames hold a map as a list of pairs, or of structs with a key and a value.
    return dict(_array(pair.values() if isinstance(pair, Mapping) else pair, type_) for pair in _array(value, type_))


def _struct(value: Any, type_: WireType) -> list[Any]:
    if isinstance(value, Mapping):
        fields = {str(name).lower(): field for name, field in value.items()}
        items = [fields.pop(name.lower(), None) for name in type_.names]
        _require(not fields, f"the type has no field {next(iter(fields), '')}")
        return items
    items = _array(value, type_)
    _require(len(items) == len(type_.parts), f"it has {len(items)} fields")
    return items


def _union(value: Any, type_: WireType) -> list[Any]:
    tag, item = _array(value, type_)
    _require(0 <= index(tag) < len(type_.members), f"the type has no tag {tag}")
    return [tag, *(item if at == tag else None for at in range(len(type_.members)))]


# type: (the class that needs no conversion, what converts any other, what stands for NULL)
_RULES: dict[str, tuple[type | None, Callable[[Any, WireType], Any], Any]] = {
    "void": (None, lambda *_: _require(False), False),
    "boolean": (bool, _boolean, False),
    **dict.fromkeys((*INTEGERS, "interval_year_month"), (int, _integer, 0)),
    "float": (None, _real, 0.0),
    "double": (float, _real, 0.0),
    "decimal": (None, _decimal, 0),
    "string": (str, _text, ""),
    **dict.fromkeys(("varchar", "char"), (None, _text, "")),
    "binary": (bytes, _binary, b""),
    "date": (None, _days, 0),
    **dict.fromkeys(("timestamp", "interval_day_time"), (None, _nanoseconds, 0)),
    "array": (list, _array, ()),
    "map": (dict, _map, {}),
    "struct": (None, _struct, None),
    "uniontype": (None, _union, None),
}


def _mismatch(value: Any, type_: WireType, fault: str, row: int) -> FailureError:
    from reprlib import Repr

    brief = Repr()
    brief.maxstring = brief.maxother = 80
    shown = f"an int of {value.bit_length()} bits" if type(value) is int and abs(value) >> 256 else brief.repr(value)
    fault = fault or f"it is of class {type(value).__name__}"
    return FailureError(f"it gave {shown} where {type_} is declared: {fault}", row)


def _converted(values: list[Any], type_: WireType) -> list[Any]:
    convert = _RULES[type_.name][1]
    results: list[Any] = []
    for given in values:
        value = plain(given)
        try:
            results.append(None if value is None else convert(value, type_))
        except (ValueError, OverflowError) as error:
            raise _mismatch(value, type_, str(error), len(results)) from None
        except (TypeError, AttributeError):
            raise _mismatch(value, type_, "", len(results)) from None
    return results


def _offsets(column: Column, values: list[Any]) -> None:
    bounds = list(accumulate(map(len, values), initial=0))
    check_size(bounds[-1])
    column.offsets = array("I", bounds).tobytes()


def _pack_bytes(column: Column, values: list[bytes]) -> None:
    _offsets(column, values)
    column.data = b"".join(values)


def _pack_text(column: Column, values: list[str]) -> None:
    data = "\0".join(values).encode(errors="surrogateescape") + b"\0"
    if data.count(0) == len(values):
        column.data, column.terminated = data, True
    else:
        _pack_bytes(column, [value.encode(errors="surrogateescape") for value in values])


def _pack_collection(column: Column, values: list[Any]) -> None:
    _offsets(column, values)
    parts = [values] if column.type.name == "array" else [values, map(dict.values, values)]
    try:
        for part, type_ in zip(parts, column.type.parts):
            column.members.append(column_of(list(chain.from_iterable(part)), type_))
        if column.type.name == "map" and column.members[0].validity:
            keys = map(plain, chain.from_iterable(values))
            raise FailureError("it gave a MAP with None as a key", [key is None for key in keys].index(True))
    except FailureError as failure:
        failure.row = row_of_item(column.bounds(), failure.row)
        raise


def _pack(column: Column, values: list[Any]) -> None:
    """Raises OverflowError or UnicodeError for a value of the usual class that does not fit."""
    type_, name = column.type, column.type.name
    if type_.width == 1:
        column.data = bytes(values)
    elif name in ("float", "double"):
        column.data = array("d", array("f", values).tolist() if name == "float" else values).tobytes()
    elif type_.width == 8:
        if type_.kind in ("tinyint", "smallint", "int"):
            array({"tinyint": "b", "smallint": "h", "int": "i"}[type_.kind], values)
        column.data = array("q", values).tobytes()
    elif type_.width == 16:
        column.data = b"".join([value.to_bytes(16, "little", signed=True) for value in values])
    elif name == "binary":
        _pack_bytes(column, values)
    elif type_.kind == "string":
        _pack_text(column, values)
    elif name in ("array", "map"):
        _pack_collection(column, values)
    else:
        fields = zip(*values) if values else repeat(())
        column.members = [column_of(list(field), part) for field, part in zip(fields, type_.parts)]


def column_of(values: list[Any], type_: WireType) -> Column:
    """Raises FailureError for a value that is not of the type."""
    usual, _, filler = _RULES[type_.name]
    classes = set(map(type, values))
    if not classes <= {usual, type(None)}:
        values = _converted(values, type_)
        classes = set(map(type, values))
    column = Column(type_, len(values))
    if type(None) in classes:
        flags = bytes(map(is_not, values, repeat(None)))
        column.validity = int(flags[::-1].translate(_DIGITS), 2).to_bytes((len(values) + 7) // 8, "little")
        filler = [None] * len(type_.parts) if filler is None else filler
        values = [filler if value is None else value for value in values]
    try:
        _pack(column, values)
    except (OverflowError, UnicodeError):
        _converted(values, type_)
        raise
    return column
