"""Running and timing commands, and comparing what they wrote."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
CORES = len(os.sched_getaffinity(0))


def sh(command: str, cwd: Path) -> float:
    start = time.perf_counter()
    done = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        sys.exit(f"failed: {command[:2000]}\n{done.stderr[-2000:]}")
    return time.perf_counter() - start


def located(command: str) -> str:
    program, space, rest = command.partition(" ")
    return os.path.abspath(program) + space + rest if os.path.isfile(program) else command


def digest(work: Path) -> tuple[int, int]:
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
    job: str, commands: dict[str, str], work: Path, repeat: int, unpack: Callable[[], None] = lambda: None
) -> dict[str, float]:
    """Each command's median time, in interleaved runs. All must leave the same rows in `out`, after `unpack`."""
    times: dict[str, list[float]] = {name: [] for name in commands}
    digests = {}
    for _ in range(repeat):
        for name, command in commands.items():
            sh("rm -rf out tmp && mkdir out tmp", work)
            times[name].append(sh(command, work))
            if name not in digests:
                unpack()
                digests[name] = digest(work)
    if len(set(digests.values())) > 1:
        sys.exit(f"{job}: outputs differ (rows, digest): {digests}")
    return {name: statistics.median(each) for name, each in times.items()}
