"""What crash-test and fault-test share: random writes to a warehouse, the check of what they left, and small disks."""

import contextlib
import os
import random
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

TABLES = """
CREATE TABLE flat (v STRING);
CREATE TABLE parts (v STRING) PARTITIONED BY (a STRING, b STRING);
CREATE EXTERNAL TABLE source (v STRING, a STRING, b STRING) LOCATION 'source';
"""
PAGE_BYTES = 4096

# The sorted rows of each folder, by its path in the warehouse.
type State = dict[str, list[str]]


class BrokenPromise(Exception):
    """rowpipe did something that its manual rules out."""


@dataclass
class Write:
    name: str
    sql: str
    after: State


def random_write(rng: random.Random, before: State, source: Path, count: int, query: str) -> Write:
    tag = rng.getrandbits(32)
    rows = [(f"{tag}-{n}", str(rng.randrange(8)), str(rng.randrange(30))) for n in range(count)]
    source.write_text("".join("\x01".join(row) + "\n" for row in rows))
    name = rng.choice(["flat", "static", "dynamic", "flat dynamic", "static flat"])
    after = dict(before)
    sql = f"FROM ({query}) s"
    for kind in name.split():
        overwrite = rng.random() < 0.5
        target, columns, folder = {
            "flat": ("flat", "v", "flat"),
            "static": (f"parts PARTITION (a='{tag % 12}', b='0')", "v", f"parts/a={tag % 12}/b=0"),
            "dynamic": ("parts PARTITION (a, b)", "v, a, b", "parts/a={}/b={}"),
        }[kind]
        sql += f" INSERT {'OVERWRITE' if overwrite else 'INTO'} TABLE {target} SELECT {columns}"
        written: State = {}
        for value, a, b in rows:
            written.setdefault(folder.format(a, b), []).append(value)
        for path, values in written.items():
            after[path] = sorted(values if overwrite else values + after.get(path, []))
    return Write(name, sql, after)


class Warehouse:
    """Two tables, and the rows that they should hold. `program` is the start of a command line, run in `folder`."""

    def __init__(self, program: list[str], folder: Path, warehouse: Path, rng: random.Random) -> None:
        self.folder, self.warehouse, self.rng = folder, warehouse, rng
        self.command = [*program, "-S", "--jobs", "2", "--warehouse", str(warehouse), "-e"]
        self.state: State = {}
        (folder / "source").mkdir()
        self.query(TABLES)

    def query(self, sql: str) -> list[str]:
        return subprocess.check_output([*self.command, sql], cwd=self.folder, text=True).splitlines()

    def next_write(self, count: int, query: str) -> Write:
        """`query` must give the rows of `source`, of which there will be `count`."""
        if self.rng.random() < 0.2:  # Or else every partition would soon exist.
            self.query("DROP TABLE flat; DROP TABLE parts; DROP TABLE source;" + TABLES)
            self.state = {}
        return random_write(self.rng, self.state, self.folder / "source/rows", count, query)

    def files(self) -> State:
        state: State = {}
        for path in self.warehouse.glob("[!._]*/**/[!._]*"):
            if path.is_file():
                state.setdefault(str(path.parent.relative_to(self.warehouse)), []).extend(path.read_text().split())
        return {folder: sorted(rows) for folder, rows in state.items()}

    def check(self, write: Write, *allowed: State) -> None:
        """The next run sees an allowed state, in rows, partitions and files, and leaves nothing else behind."""
        seen: State = {}
        rows = "SELECT 'flat', v FROM flat; SELECT concat('parts/a=', a, '/b=', b), v FROM parts"
        for line in self.query(rows):
            folder, value = line.split("\t")
            seen.setdefault(folder, []).append(value)
        seen = {folder: sorted(values) for folder, values in seen.items()}
        partitions = {f"parts/{name}" for name in self.query("SHOW PARTITIONS parts")}
        folders = {str(path.relative_to(self.warehouse)) for path in self.warehouse.glob("parts/**/*/")}
        faults = {
            "the rows are not those expected": seen not in allowed,
            "the files differ from the rows": self.files() != seen,
            "the catalog's partitions differ from the rows": partitions != seen.keys() - {"flat"},
            "a folder has no partition": folders != partitions | {name.rpartition("/")[0] for name in partitions},
            "something is left over": any(self.warehouse.rglob(".*")) or any(self.warehouse.glob("_commits/areas*")),
        }
        if any(faults.values()):
            raise BrokenPromise(f"after {write.sql}: {'; '.join(fault for fault, found in faults.items() if found)}")
        self.state = seen


@contextlib.contextmanager
def small_disk(folder: Path, megabytes: int) -> Iterator[Path]:
    """Only for a process with a mount namespace of its own."""
    folder.mkdir()
    subprocess.check_call(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=777", "none", folder])
    try:
        yield folder
    finally:
        subprocess.check_call(["umount", "--lazy", folder])


@contextlib.contextmanager
def nearly_full(disk: Path, free_pages: int) -> Iterator[None]:
    ballast = disk / "ballast"
    room = os.statvfs(disk)
    with ballast.open("wb") as file:
        if (size := room.f_bavail * room.f_frsize - free_pages * PAGE_BYTES) > 0:
            os.posix_fallocate(file.fileno(), 0, size)
    try:
        yield
    finally:
        ballast.unlink()
