"""pandas frames. Integers and booleans have nullable types, so that a NULL changes no other value."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from ._columnar import output_order, unique_names
from ._input import Reader
from ._output import Encoder
from ._schema import INTEGERS, Type

# The rest are Python's objects, which hold stray bytes and, unlike pandas 1's timestamps, the year 9999.
_DTYPES = {**dict.fromkeys(INTEGERS, "Int64"), "float": "float64", "double": "float64", "boolean": "boolean"}


def series(column: list[Any], type_: Type) -> Any:
    if type_.kind == "timestamp" and not pd.__version__.startswith("1."):
        return pd.Series(np.array(column, "datetime64[us]"))  # pandas 2 would go by way of nanoseconds.
    return pd.Series(column, dtype=_DTYPES.get(type_.kind, object))


def values(column: Any) -> Any:
    """NaN is pandas's NULL."""
    return column.to_numpy(dtype=object, na_value=None).tolist()


def read(reader: Reader, block: bytes) -> Any:
    columns = zip(unique_names(reader.schema), reader.schema.members, reader.columns(block, range(reader.width)))
    return pd.DataFrame({name: series(column, of) for name, of, column in columns})


def cut(frame: Any, start: int, length: int) -> Any:
    return frame.iloc[start : start + length].reset_index(drop=True)


def lines(encoder: Encoder, frame: Any) -> bytes:
    """A named index, as groupby() leaves, is written before the columns."""
    frame = pd.DataFrame(frame)

    def is_a_column(level: int, name: Any) -> bool:
        is_whole = len(frame.columns) == len(encoder.names)
        return name in frame.columns and (is_whole or pd.Index(frame[name]).equals(frame.index.get_level_values(level)))

    if all(name is not None and not is_a_column(level, name) for level, name in enumerate(frame.index.names)):
        frame = frame.reset_index(allow_duplicates=True)
    columns = [frame.iloc[:, at] for at in output_order(encoder, frame.columns)]
    return encoder.column_lines(list(map(values, columns)))
