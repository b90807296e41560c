"""Polars frames."""

from __future__ import annotations

import io
from contextlib import suppress
from typing import Any

import polars as pl

from ._columnar import arrow_columns, as_csv, output_order, unique_names
from ._format import Format
from ._input import Reader
from ._output import Encoder
from ._schema import INTEGERS, Type

_SCALARS = {
    **{kind: getattr(pl, f"Int{bits}") for kind, bits in INTEGERS.items()},
    "float": pl.Float64,
    "double": pl.Float64,
    "boolean": pl.Boolean,
    "string": pl.String,
    "binary": pl.Binary,
    "date": pl.Date,
    "timestamp": pl.Datetime("us"),
    "duration": pl.Duration("us"),
}


def _dtype(type_: Type) -> Any:
    members = list(map(_dtype, type_.members))
    if type_.kind == "decimal":
        return pl.Decimal(type_.precision, type_.scale)
    if type_.kind == "array":
        return pl.List(members[0])
    if type_.kind == "map":
        return pl.List(pl.Struct({"key": members[0], "value": members[1]}))
    if type_.kind == "struct":
        return pl.Struct(dict(zip(type_.names, members)))
    if type_.kind == "uniontype":
        raise ValueError("a Polars frame cannot hold a uniontype")
    return _SCALARS[type_.kind]


def _with_entries(value: Any, type_: Type) -> Any:
    """The value with each map as a list of structs, and each decimal at its full scale."""
    members = type_.members
    if value is not None and type_.kind == "decimal":
        return type(value)(f"{value:.{type_.scale}f}")
    if value is None or not members:
        return value
    if type_.kind == "array":
        return [_with_entries(item, members[0]) for item in value]
    if type_.kind == "map":
        return [{"key": key, "value": _with_entries(item, members[1])} for key, item in value.items()]
    return {name: _with_entries(value[name], member) for name, member in zip(type_.names, members)}


def series(column: list[Any], type_: Type, name: str = "") -> Any:
    return pl.Series(
        name, [_with_entries(value, type_) for value in column] if type_.members else column, _dtype(type_)
    )


def values(column: Any) -> Any:
    return column.rows() if isinstance(column, pl.DataFrame) else column.to_list()


def read(reader: Reader, block: bytes) -> Any:
    schema = dict(zip(unique_names(reader.schema), map(_dtype, reader.schema.members)))
    if csv := as_csv(reader, block):
        # Polars 2 has renamed this option, and turned it round.
        old = pl.__version__.startswith(("0.", "1."))
        options = {"missing_utf8_is_empty_string": True} if old else {"empty_string_is_null": False}
        with suppress(pl.exceptions.ComputeError):  # The slow way will say what is wrong.
            frame = pl.read_csv(
                csv,
                has_header=False,
                skip_rows=1,
                schema=schema,
                separator=reader.format.separator,
                quote_char=None,
                null_values=reader.format.null,
                truncate_ragged_lines=False,
                **options,
            )
            # Polars pads a row that is short, so only one whose last value is missing can be.
            last = frame.to_series(-1)
            padded = last.null_count() or (last.dtype == pl.String and not last.str.len_bytes().min())
            if not padded or reader.format.plain_lines(block, reader.width):
                return frame
    return pl.DataFrame(list(map(series, arrow_columns(reader, block), reader.schema.members, schema)))


def cut(frame: Any, start: int, length: int) -> Any:
    return frame.slice(start, length)


def _prints_as_hive_reads(column: Any) -> bool:
    dtype = column.dtype
    return bool(dtype == pl.String or dtype.is_integer() or (dtype.is_float() and not column.is_infinite().any()))


def _csv(frame: Any, format_: Format, quote_style: str) -> bytes:
    text = io.BytesIO()
    frame.write_csv(
        text,
        include_header=False,
        separator=format_.separator,
        null_value=format_.null or "",
        quote_char="\0",
        quote_style=quote_style,
    )
    return text.getvalue()


def lines(encoder: Encoder, frame: Any) -> bytes:
    frame = frame.lazy().collect() if isinstance(frame, pl.LazyFrame) else pl.DataFrame(frame)
    columns = [frame.to_series(at) for at in output_order(encoder, frame.columns)]
    format_ = encoder.format
    as_they_are = format_.escaping != "serde" and not {"binary", "boolean"} & {type_.kind for type_ in encoder.types}
    if as_they_are and format_.separator.isascii() and all(map(_prints_as_hive_reads, columns)):
        # Polars quotes a string that holds a separator or a line end, so that no quote means all is well.
        # It quotes an empty one too.
        data = _csv(pl.DataFrame(columns), format_, "necessary")
        if b"\0" not in data and (format_.escaping == "none" or b"\\" not in data):
            return data
        if format_.plain_lines(data := _csv(pl.DataFrame(columns), format_, "never"), len(columns)) == frame.height:
            return data
    return encoder.column_lines([column.to_list() for column in columns])
