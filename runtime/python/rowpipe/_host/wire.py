"""Messages, and the columns in them as they lie there."""

from __future__ import annotations

from struct import Struct

from .._schema import Type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from socket import socket
    from typing import Any

DONE, DESCRIBE, OPEN, CALL, FOLD, FINISH, CLOSE, FAILURE = 0, 1, 2, 3, 4, 5, 6, 8
LARGEST_MESSAGE = 1 << 30

# In the protocol's order: each type's name, the library's kind for it, and the bytes of a value if that is fixed.
_TYPES = (
    ("void", "string", 1),
    ("boolean", "boolean", 1),
    *((name, name, 8) for name in ("tinyint", "smallint", "int", "bigint", "float", "double")),
    ("decimal", "decimal", 16),
    *((name, "string", 0) for name in ("string", "varchar", "char")),
    ("binary", "binary", 0),
    ("date", "date", 8),
    ("timestamp", "timestamp", 16),
    ("interval_year_month", "int", 8),
    ("interval_day_time", "duration", 16),
    *((name, name, 0) for name in ("array", "map", "struct", "uniontype")),
)
_MESSAGE = Struct("<4IQ")
_COLUMN = Struct("<6IQ")
_HAS_NULLS, _TERMINATED = 1, 2


class FailureError(Exception):
    """Ends a request. `row`, from 0, is the one to blame. If it has a cause, that is the user's exception."""

    def __init__(self, text: str, row: int = -1) -> None:
        super().__init__(text)
        self.row = row


class WireType(Type):
    """`parts` are the members as they travel, where a UNIONTYPE's start with its tag."""

    def __init__(self, code: int, precision: int = 0, scale: int = 0, field: str = "") -> None:
        self.name, kind, self.width = _TYPES[code]
        super().__init__(kind)
        self.code, self.precision, self.scale, self.field = code, precision, scale, field
        self.parts: list[WireType] = []

    def __str__(self) -> str:
        name = self.name.upper()
        if self.name == "decimal":
            return f"{name}({self.precision},{self.scale})"
        if self.name in ("varchar", "char"):
            return f"{name}({self.precision})"
        members = (f"{field}:{member}" if field else str(member) for field, member in zip(self.names, self.members))
        return f"{name}<{','.join(members)}>" if self.members else name


STRING, BINARY = WireType(9), WireType(12)


class Column:
    """Each of `validity`, `offsets` and `data` is a buffer of bytes, and is empty if the column has none."""

    def __init__(self, type_: WireType, rows: int) -> None:
        self.type, self.rows = type_, rows
        self.validity: Any = b""
        self.offsets: Any = b""
        self.data: Any = b""
        self.terminated = False  # Each text in `data` ends with a NUL, and there are no offsets.
        self.members: list[Column] = []

    def bounds(self) -> list[int]:
        return memoryview(self.offsets).cast("I").tolist()

    def pieces(self) -> list[Any]:
        type_, name = self.type, self.type.field.encode(errors="surrogateescape")
        flags = _HAS_NULLS * bool(self.validity) | _TERMINATED * self.terminated
        pieces = [
            _COLUMN.pack(type_.code, type_.precision, type_.scale, len(self.members), self.rows, flags, len(name))
        ]
        sizes = len(self.data).to_bytes(8, "little") if self.terminated else self.offsets
        for piece in (name, self.validity, sizes, self.data):
            pieces += piece, bytes(-len(piece) % 8)
        for member in self.members:
            pieces += member.pieces()
        return pieces


class Request:
    def __init__(self, connection: socket) -> None:
        """Raises EOFError at the end of the connection."""
        self.kind, self.instance, self.rows, count, size = _MESSAGE.unpack(_receive(connection, _MESSAGE.size))
        self._body, self._position = _receive(connection, size), 0
        self.columns = [self._column() for _ in range(count)]

    def _take(self, size: int) -> memoryview:
        start = self._position
        self._position += size + -size % 8
        return self._body[start : start + size]

    def _column(self) -> Column:
        code, precision, scale, members, rows, flags, name_size = _COLUMN.unpack(self._take(_COLUMN.size))
        type_ = WireType(code, precision, scale, str(self._take(name_size), "utf-8", "surrogateescape"))
        column = Column(type_, rows)
        if flags & _HAS_NULLS:
            column.validity = self._take((rows + 7) // 8)
        if flags & _TERMINATED:
            column.terminated = True
            column.data = self._take(int.from_bytes(self._take(8), "little"))
        elif type_.width:
            column.data = self._take(rows * type_.width)
        elif type_.name not in ("struct", "uniontype"):
            column.offsets = self._take(4 * (rows + 1))
            if not members:
                column.data = self._take(column.offsets.cast("I")[-1])
        column.members = [self._column() for _ in range(members)]
        type_.parts = [member.type for member in column.members]
        for part in type_.parts[type_.name == "uniontype" :]:
            type_.add(part.field, part)
        return column


def _receive(connection: socket, size: int) -> memoryview:
    whole = rest = memoryview(bytearray(size))
    while rest:
        if not (count := connection.recv_into(rest)):
            raise EOFError
        rest = rest[count:]
    return whole


def message(kind: int, instance: int, rows: int, columns: list[Column]) -> bytes:
    pieces = [piece for column in columns for piece in column.pieces()]
    size = sum(map(len, pieces))
    check_size(size + _MESSAGE.size)
    return b"".join([_MESSAGE.pack(kind, instance, rows, len(columns), size), *pieces])


def check_size(size: int) -> None:
    if size > LARGEST_MESSAGE:
        raise FailureError("the results of one batch are over 1 GiB")
