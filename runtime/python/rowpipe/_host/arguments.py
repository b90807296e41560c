"""From a column to a list of Python's values."""

from __future__ import annotations

from itertools import compress, repeat

from .wire import Column, FailureError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable

EPOCH_ORDINAL = 719163
_FLAGS = bytes.maketrans(b"01", b"\0\1")


def _flags(column: Column) -> bytes:
    """A byte for each row, which is 0 for NULL."""
    digits = format(int.from_bytes(column.validity, "little"), f"0{column.rows}b")
    return digits[::-1][: column.rows].encode().translate(_FLAGS)


def _slices(whole: Any, column: Column) -> list[Any]:
    bounds = column.bounds()
    return [whole[start:end] for start, end in zip(bounds, bounds[1:])]


def _texts(column: Column) -> list[str]:
    if not column.terminated:
        return [str(value, "utf-8", "surrogateescape") for value in _slices(column.data, column)]
    texts = str(column.data, "utf-8", "surrogateescape").split("\0")
    texts.pop()
    return texts


def _numbers(column: Column) -> list[Any]:
    data = memoryview(column.data)
    if column.type.width == 16:
        return [high << 64 | low for low, high in zip(data.cast("Q")[::2], data.cast("q")[1::2])]
    if column.type.name in ("float", "double"):
        return data.cast("d").tolist()
    return data.cast("q").tolist() if column.type.width == 8 else data.cast("?").tolist()


def _nested(column: Column) -> list[Any]:
    name = column.type.name
    try:
        members = list(map(values_of, column.members))
    except FailureError as failure:
        if column.offsets:
            failure.row = row_of_item(column.bounds(), failure.row)
        raise
    if name == "array":
        return _slices(members[0], column)
    if name == "struct":
        return list(map(dict, map(zip, repeat(column.type.names), zip(*members))))
    if name == "uniontype":
        return [None if tag is None else (tag, members[tag + 1][row]) for row, tag in enumerate(members[0])]
    return list(map(dict, map(zip, _slices(members[0], column), _slices(members[1], column))))


def row_of_item(bounds: list[int], item: int) -> int:
    from bisect import bisect_right

    return bisect_right(bounds, item) - 1


def _converter(column: Column) -> Callable[[int], Any] | None:
    name = column.type.name
    if name == "decimal":
        from decimal import Context

        scaled, exponent = Context(prec=38).scaleb, -column.type.scale
        return lambda number: scaled(number, exponent)
    if name not in ("date", "timestamp", "interval_day_time"):
        return None
    from datetime import date, datetime, timedelta

    if name == "date":
        return lambda days: date.fromordinal(days + EPOCH_ORDINAL)
    start: Any = datetime(1970, 1, 1) if name == "timestamp" else timedelta()
    return lambda nanoseconds: start + timedelta(0, 0, nanoseconds // 1000)


def values_of(column: Column) -> list[Any]:
    type_ = column.type
    if type_.name == "void" or not column.rows:
        return [None] * column.rows
    if type_.width:
        values = _numbers(column)
    elif type_.parts:
        values = _nested(column)
    else:
        values = _slices(bytes(column.data), column) if type_.name == "binary" else _texts(column)
    flags = _flags(column) if column.validity else None
    if convert := _converter(column):
        rest = iter(values)
        try:
            if not flags:
                return list(map(convert, rest))
            converted = map(convert, compress(rest, flags))
            return [next(converted) if present else None for present in flags]
        except (ValueError, OverflowError):
            row = column.rows - len(list(rest)) - 1
            raise FailureError(f"an argument is out of the range that Python has for a {type_}", row) from None
    return [value if present else None for value, present in zip(values, flags)] if flags else values
