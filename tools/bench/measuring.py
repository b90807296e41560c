"""Running and timing commands, and comparing what they wrote."""

import os
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Collection
from pathlib import Path

HERE = Path(__file__).resolve().parent
CORES = len(os.sched_getaffinity(0))
OURS = ("hiveql", "run", "streaming")

type Digest = tuple[int, int]


def sh(command: str, cwd: Path, limit: float | None = None) -> float:
    """The seconds that the command takes. Past `limit`, it is killed with all that it started."""
    start = time.perf_counter()
    with subprocess.Popen(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        process_group=0,
    ) as child:
        try:
            errors = child.communicate(timeout=limit)[1]
        except subprocess.TimeoutExpired, KeyboardInterrupt:
            os.killpg(child.pid, signal.SIGKILL)
            raise
    if child.returncode:
        sys.exit(f"failed: {command[:2000]}\n{errors[-2000:]}")
    return time.perf_counter() - start


def located(command: str) -> str:
    program, space, rest = command.partition(" ")
    return os.path.abspath(program) + space + rest if os.path.isfile(program) else command


def digest(work: Path) -> Digest:
    """Row count and an order-independent sum of row hashes. Hadoop ends a row that has no value with a tab."""
    count = total = 0
    for part in (work / "out").iterdir():
        if part.name[0] not in "._":
            with part.open("rb") as lines:
                while batch := lines.readlines(1 << 24):
                    count += len(batch)
                    total += sum(map(hash, map(bytes.rstrip, batch)))
    return count, total


def race(
    job: str,
    commands: dict[str, str],
    work: Path,
    repeat: int,
    *,
    unpack: Callable[[], None] = lambda: None,
    digests: dict[str, Digest] | None = None,
    rivals: Collection[str] = (),
) -> dict[str, float]:
    """Each command's median time, in interleaved runs.

    All must leave the same rows in `out` after `unpack`, as must those that are already in `digests`.
    Of `rivals` only the quickest matters: one whose first run takes a fifth longer than another's has no time.
    """
    times: dict[str, list[float]] = {name: [] for name in commands}
    digests = {} if digests is None else digests
    for _ in range(repeat):
        for name, each in list(times.items()):
            sh("rm -rf out tmp && mkdir out tmp && sync", work)
            others = [seconds for rival in rivals if rival != name for seconds in times.get(rival, [])]
            limit = 1.2 * min(others) if others and name in rivals else None
            if limit and len(each) == 1 and each[0] > limit:
                del times[name]
                continue
            try:
                each.append(sh(commands[name], work, None if each else limit))
            except subprocess.TimeoutExpired:
                del times[name]
                continue
            if len(each) == 1:
                unpack()
                digests[f"{name} on {job}"] = digest(work)
    if len(set(digests.values())) > 1:
        sys.exit(f"outputs differ (rows, digest): {digests}")
    return {name: statistics.median(each) for name, each in times.items()}


def lead(times: dict[str, float]) -> float:
    """Of our slowest interface on the best peer."""
    peers = [seconds for name, seconds in times.items() if name not in OURS]
    return min(peers) / max(seconds for name, seconds in times.items() if name in OURS)
