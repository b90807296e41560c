"""Rows to standard output."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping, Sized
from functools import reduce
from itertools import chain, islice
from operator import iadd

from ._counters import flush_counters
from ._encode import UNKNOWN, field_text, float_text, refuse_frame, settled
from ._format import Format, engine_schema, to_bytes
from ._schema import Type, parse_schema

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, BinaryIO, Sequence

_BLOCK_ROWS = 512
_SEQUENCES = {tuple, list}


class Encoder:
    """Turns rows into lines. With no schema, the first row fixes the number of columns."""

    def __init__(self, schema: Type | None, format_: Format) -> None:
        self.format = format_
        self.names = schema.names if schema else []
        self.types = schema.members if schema else []
        self.schema = schema

    def expect_width(self, width: int) -> None:
        if not self.names:
            self.names, self.types = [f"_c{position}" for position in range(width)], [UNKNOWN] * width
        if width != len(self.names) or not width:
            wanted = ", ".join(self.names) if self.schema else "the first row"
            raise ValueError(f"a row to be written has {width} values, not the {len(self.names)} of {wanted}")

    def listed(self, row: Any) -> Sequence[Any]:
        if not isinstance(row, Mapping):
            return row if isinstance(row, (tuple, list)) else (row,)
        if not self.names:
            self.schema = Type("struct")
            for name in row:
                self.schema.add(str(name), UNKNOWN)
            self.names, self.types = self.schema.names, self.schema.members
        if not self.schema:
            return list(row.values())
        by_position = {self.schema.position(name): value for name, value in row.items()}
        return list(map(by_position.get, range(len(self.names))))

    def copied(self, row: Any) -> Any:
        return settled(tuple(row if type(row) in _SEQUENCES else self.listed(row)))

    def _texts(self, position: int, column: Sequence[Any]) -> list[str]:
        try:
            return [field_text(value, self.types[position], self.format) for value in column]
        except ValueError as error:
            raise ValueError(f"cannot write the column {self.names[position]}: {error}") from None

    def _prints_plainly(self) -> bool:
        """Whether a number, or a string with no separator or backslash, is written as Python prints it."""
        return self.format.escaping != "serde" and all(type_.kind != "binary" for type_ in self.types)

    def _quick_texts(self, position: int, column: Sequence[Any]) -> Iterable[str]:
        """Strings are left unchecked."""
        held = set(map(type, column))
        if self.types[position].kind == "boolean" or not held <= {str, int, float, type(None)}:
            return self._texts(position, column)
        if held == {str}:
            return column
        if held == {int}:
            return map(repr, column)
        null = self.format.null or ""
        return [null if x is None else float_text(x) if type(x) is float else str(x) for x in column]

    def _joined(self, rows: Iterable[Iterable[str]]) -> bytes:
        return to_bytes("\n".join(map(self.format.separator.join, rows)) + "\n")

    def column_lines(self, columns: Sequence[Sequence[Any]]) -> bytes:
        self.expect_width(len(columns))
        if not len(columns[0]):
            return b""
        if self._prints_plainly():
            lines = self._joined(zip(*map(self._quick_texts, range(len(columns)), columns)))
            if self.format.plain_lines(lines, len(columns)) == len(columns[0]):
                return lines
        return self._joined(zip(*map(self._texts, range(len(columns)), columns)))

    def _unchecked_lines(self, rows: list[Any]) -> bytes:
        """Nothing, unless the rows hold only strings and integers."""
        try:
            return self._joined(rows)
        except TypeError:
            values: list[Any] = reduce(iadd, rows, [])
        if not set(map(type, values)) <= {str, int} or any(type_.kind == "boolean" for type_ in self.types):
            return b""
        line = self.format.separator.replace("%", "%%").join(["%s"] * len(self.names)) + "\n"
        return to_bytes(line * len(rows) % tuple(values))

    def lines(self, rows: list[Any]) -> bytes:
        if not set(map(type, rows)) <= _SEQUENCES:
            rows = list(map(self.listed, rows))
        self.expect_width(len(rows[0]))
        for width in set(map(len, rows)):
            self.expect_width(width)
        if self._prints_plainly():
            lines = self._unchecked_lines(rows)
            if self.format.plain_lines(lines, len(self.names)) == len(rows):
                return lines
        return self.column_lines(list(zip(*rows)))


def output_encoder(schema: str | None) -> Encoder:
    format_ = Format("OUTPUT")
    passed = engine_schema("OUTPUT")
    return Encoder(parse_schema(schema) if schema else passed, format_)


class Output:
    """Standard output, kept for rows: meanwhile print() goes to standard error."""

    current: BinaryIO | None = None

    def __enter__(self) -> BinaryIO:
        self.outer, self.stdout = Output.current, sys.stdout
        sys.stdout.flush()
        Output.current = Output.current or sys.stdout.buffer
        sys.stdout = sys.stderr
        return Output.current

    def __exit__(self, *_: object) -> None:
        Output.current, sys.stdout = self.outer, self.stdout
        sys.stdout.flush()
        flush_counters()


def _is_fixed(row: Any) -> bool:
    """Whether rows like this one can wait for their block. None may stand for anything."""
    values = row if isinstance(row, tuple) else (row,)
    return all(
        isinstance(value, (str, bytes)) or not (value is None or isinstance(value, (Iterable, Sized)))
        for value in values
    )


def write(rows: Iterable[Any], schema: str | None = None) -> None:
    """Writes each tuple, list, dict by column name, or lone value as a row."""
    refuse_frame(rows)
    encoder = output_encoder(schema)
    rows = iter(rows)
    with Output() as stream:
        for first in rows:
            block = chain([first], islice(rows, _BLOCK_ROWS))
            stream.write(encoder.lines(list(block if _is_fixed(first) else map(encoder.copied, block))))


emitting: dict[str | None, Encoder] = {}


def emit(*values: Any, schema: str | None = None) -> None:
    """Writes one row at once. write() is several times quicker."""
    if schema not in emitting:
        emitting[schema] = output_encoder(schema)
    (Output.current or sys.stdout.buffer).write(emitting[schema].column_lines([(value,) for value in values]))
