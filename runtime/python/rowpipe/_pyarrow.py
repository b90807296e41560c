"""pyarrow tables."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import pyarrow as pa
from pyarrow import csv

from ._columnar import arrow_columns, as_csv, output_order, unique_names
from ._input import Reader
from ._output import Encoder
from ._schema import INTEGERS, Type

_SCALARS = {
    **{kind: pa.type_for_alias(f"int{bits}") for kind, bits in INTEGERS.items()},
    "float": pa.float64(),
    "double": pa.float64(),
    "boolean": pa.bool_(),
    "string": pa.string(),
    "binary": pa.binary(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us"),
    "duration": pa.duration("us"),
}


def _dtype(type_: Type) -> Any:
    members = list(map(_dtype, type_.members))
    if type_.kind == "decimal":
        return pa.decimal128(type_.precision, type_.scale)
    if type_.kind == "array":
        return pa.list_(members[0])
    if type_.kind == "map":
        return pa.map_(*members)
    if type_.kind == "struct":
        return pa.struct(list(zip(type_.names, members)))
    if type_.kind == "uniontype":
        raise ValueError("a pyarrow table cannot be made from a uniontype")
    return _SCALARS[type_.kind]


def series(column: list[Any], type_: Type) -> Any:
    return pa.array(column, _dtype(type_))


def values(column: Any) -> Any:
    return column.to_pylist()


def read(reader: Reader, block: bytes) -> Any:
    schema = pa.schema(list(zip(unique_names(reader.schema), map(_dtype, reader.schema.members))))
    if text := as_csv(reader, block):
        null = reader.format.null
        with suppress(pa.ArrowInvalid):  # The slow way will say what is wrong.
            return csv.read_csv(
                pa.BufferReader(text),
                csv.ReadOptions(skip_rows=1, column_names=schema.names, block_size=min(len(text), 1 << 30)),
                csv.ParseOptions(delimiter=reader.format.separator, quote_char=False),
                csv.ConvertOptions(column_types=schema, null_values=[null] if null else [], strings_can_be_null=True),
            )
    return pa.table(list(map(pa.array, arrow_columns(reader, block), schema.types)), schema=schema)


def cut(frame: Any, start: int, length: int) -> Any:
    return frame.slice(start, length)


def lines(encoder: Encoder, frame: Any) -> bytes:
    return encoder.column_lines([frame.column(at).to_pylist() for at in output_order(encoder, frame.schema.names)])
