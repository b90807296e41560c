"""The faults that fault-test deals out. Each function draws one of its kind."""

import random
import signal
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Fault:
    kind: str
    # A pattern for the error that it may cause. With none, the job must succeed.
    error: str | None = None
    # Shell commands that one task runs in place of `cat`. If `fatal`, the job must then fail.
    script: str | None = None
    fatal: bool = False
    # Whether that task must be a mapper with more input than a script may leave unread.
    needs_much_input: bool = False
    flags: list[str] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)
    # The disk that is nearly full, and its free pages.
    full_disk: tuple[str, int] | None = None
    signals: list[signal.Signals] = field(default_factory=list)


def spread(rng: random.Random, low: int, high: int) -> int:
    """As likely to fall in one doubling as in another."""
    return round(low * float((high / low) ** rng.random()))


def part_of_the_work(rng: random.Random) -> str:
    return rng.choice(["true", f"head -c {spread(rng, 1, 500_000)}", "cat"])


def crash(rng: random.Random) -> Fault:
    ending, error = rng.choice(
        [("exit 3", "status 3"), ("kill -SEGV $$", "signal 11|status 139"), ("kill -KILL 0", "signal 9")]
    )
    return Fault("crash", error, f"{part_of_the_work(rng)}; {ending}", fatal=True)


def hang(rng: random.Random) -> Fault:
    waiting = rng.choice(["sleep 1000", "kill -STOP $$", "trap '' TERM INT; sleep 1000", "exec sleep 1000 >&- 2>&-"])
    script = f"{part_of_the_work(rng)}; {waiting}"
    return Fault("hang", "read and wrote nothing", script, fatal=True, flags=["--task-timeout", "1"])


def fork(rng: random.Random) -> Fault:
    child = rng.choice(["sleep 1000", "setsid sleep 1000", "setsid sh -c 'sleep 1000 & sleep 1000 &'"])
    return Fault("fork", script=f"for n in $(seq {spread(rng, 1, 20)}); do {child} > /dev/null & done; cat")


def close_early(rng: random.Random) -> Fault:
    return rng.choice(
        [
            Fault("closed pipe", "input unread", "head -n 2; exec <&-; sleep 0.05", fatal=True, needs_much_input=True),
            Fault("closed pipe", "status 1", "exec cat >&-", fatal=True),
            Fault("closed pipe", script="cat; exec >&-; sleep 0.05"),
            Fault("closed pipe", script="exec cat 2>&-"),
        ]
    )


def flood_stderr(rng: random.Random) -> Fault:
    flood = f"{rng.choice(['yes a warning', 'cat /dev/zero'])} | head -c {spread(rng, 100_000, 10_000_000)} >&2"
    return rng.choice(
        [
            Fault("stderr flood", script=f"{flood}; cat"),
            Fault("stderr flood", script=f"cat; {flood}"),
            Fault("stderr flood", "status 4", f"{flood}; exit 4", fatal=True),
        ]
    )


def unended_line(rng: random.Random) -> Fault:
    if rng.random() < 0.6:
        return Fault("unended line", script="exec head -c -1")
    return Fault("unended line", "256 MiB", "cat; exec cat /dev/zero", fatal=True)


def hold_stdout(rng: random.Random) -> Fault:
    holder = rng.choice(["sleep 1000 &", "setsid sleep 1000 &"])
    return rng.choice(
        [
            Fault("held stdout", "keeps its standard output open", f"cat; {holder}", fatal=True),
            Fault("held stdout", "status 5", f"{holder} {part_of_the_work(rng)}; exit 5", fatal=True),
            Fault("held stdout", script="exec 3<&0; (sleep 0.05; cat <&3) & wait"),
            Fault("held stdout", script="cat; sleep 0.2 &"),
        ]
    )


def shrink_input(rng: random.Random) -> Fault:
    cut = f'truncate -c -s "<{spread(rng, 1, 1_000_000) - 1}" "$INPUT"/*'
    return Fault(
        "shrinking input",
        "became shorter",
        f"{rng.choice(['true', 'sleep 0.1'])}; {cut}; exec cat",
        needs_much_input=True,
    )


def fill_disk(rng: random.Random) -> Fault:
    disk = rng.choice(["temporary", "output"])
    return Fault(f"full {disk} disk", "No space left|disk is full", full_disk=(disk, spread(rng, 1, 1000) - 1))


def limit_files(rng: random.Random) -> Fault:
    return Fault("few open files", "Too many open files", limits=[f"--nofile={spread(rng, 5, 100)}"])


def limit_processes(rng: random.Random) -> Fault:
    return Fault("few processes", "ulimit -u|[Ff]ork", limits=[f"--nproc={spread(rng, 1, 40)}"])


def limit_memory(rng: random.Random) -> Fault:
    limit = rng.choice([f"--as={spread(rng, 70, 1500) << 20}", f"--data={spread(rng, 4, 300) << 20}"])
    return Fault("little memory", "(?i:out of memory|allocate memory|memory exhausted)|ulimit -v", limits=[limit])


def send_signal(rng: random.Random) -> Fault:
    names = rng.choice(["INT", "TERM", "HUP", "QUIT", "KILL", "USR1", "INT INT", "TERM KILL", "STOP CONT", "PIPE"])
    return Fault("signal", signals=[signal.Signals[f"SIG{name}"] for name in names.split()])


type Kinds = list[Callable[[random.Random], Fault]]
IN_SCRIPTS: Kinds = [crash, hang, fork, close_early, flood_stderr, unended_line, hold_stdout, shrink_input]
DISKS_AND_SIGNALS: Kinds = [fill_disk, send_signal]
LIMITS: Kinds = [limit_files, limit_processes, limit_memory]
KINDS = IN_SCRIPTS + 2 * DISKS_AND_SIGNALS + LIMITS


def draw(rng: random.Random, number: int) -> list[Fault]:
    """The kinds take turns. A faulty script may meet a second fault, but no limit, under which it might not run."""
    kind = KINDS[number % len(KINDS)]
    kinds = [kind, rng.choice(DISKS_AND_SIGNALS)] if kind in IN_SCRIPTS and rng.random() < 0.25 else [kind]
    return [each(rng) for each in kinds]
