"""Fill a folder with a target's first inputs, which are made of the statements and the rows in tests/cases."""

import hashlib
import random
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

CASES = Path(__file__).resolve().parents[2] / "tests/cases"
SEEDS = 300
# Kinds in docs/function-protocol.md.
TINYINT, BIGINT, STRING, ARRAY, MAP, STRUCT, UNION = 2, 5, 9, 17, 18, 19, 20
chance = random.Random(1)


def rows() -> list[list[bytes]]:
    lines = {line for path in CASES.rglob("*.out") for line in path.read_bytes().splitlines()}
    return [line.split(b"\t") for line in chance.sample(sorted(lines), SEEDS)]


def hiveql() -> Iterator[bytes]:
    for path in CASES.rglob("*.hql"):
        yield from path.read_bytes().split(b";\n")


def text() -> Iterator[bytes]:
    for row in rows():
        yield from (chance.randbytes(1) + field for field in row)


def typed_bytes() -> Iterator[bytes]:
    for row in rows():
        strings = b"".join(struct.pack(">bi", 7, len(field)) + field for field in row)
        numbers = b"".join(struct.pack(">bibd", 3, len(field), 6, len(field) / 3) for field in row)
        vector, pairs = struct.pack(">bi", 8, len(row)) + strings, struct.pack(">bi", 10, len(row)) + numbers
        yield chance.choice([strings + numbers + b"\xb1", vector, b"\x09" + pairs + vector + b"\xff"])


def column(kind: int, count: int, *parts: bytes, members: tuple[bytes, ...] = ()) -> bytes:
    header = struct.pack("<6IQ", kind, 0, 0, len(members), count, 0, 0)
    return header + b"".join(part + bytes(-len(part) % 8) for part in parts) + b"".join(members)


def wire() -> Iterator[bytes]:
    for row in rows():
        count = len(row)
        ends = struct.pack(f"<{count + 1}I", *(len(b"".join(row[:end])) for end in range(count + 1)))
        strings = column(STRING, count, ends, b"".join(row))
        numbers = column(BIGINT, count, struct.pack(f"<{count}q", *map(len, row)))
        tags, one_list = column(TINYINT, count, bytes(8 * count)), struct.pack("<2I", 0, count)
        yield chance.choice(
            [
                strings,
                numbers,
                column(ARRAY, 1, one_list, members=(strings,)),
                column(MAP, 1, one_list, members=(strings, numbers)),
                column(STRUCT, count, members=(strings, numbers)),
                column(UNION, count, members=(tags, strings, numbers)),
            ]
        )


if __name__ == "__main__":
    target, folder = sys.argv[1], Path(sys.argv[2])
    folder.mkdir(parents=True, exist_ok=True)
    for seed in {make.__name__: make for make in (hiveql, text, typed_bytes, wire)}[target]():
        (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)
