"""Run recorded cases on the cluster.

A case passes if it gives its recorded answer, or else the one that it gives on this machine with the same flags.
"""

import argparse
import fnmatch
import os
import shlex
import subprocess
from pathlib import Path

from spark_cluster import Cluster

from . import BOTH_WORKERS, CHECKOUT, program_as_module
from .relay import relay

PATIENCE_SECONDS = 900
ENGINE = """#!/bin/sh
[ "$1" = classpath ] || set -- {flags} "$@"
exec {command} "$@"
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("patterns", nargs="*", default=["*"], help="such as 'sql/*'")
    parser.add_argument("--cases", type=Path, default=CHECKOUT / "tests/cases", metavar="FOLDER")
    parser.add_argument(
        "--tasks", type=int, help="cut even these small tables into so many tasks, and shuffle both sides of joins"
    )


def make_engine(path: Path, command: list[str], flags: list[str]) -> str:
    path.write_text(ENGINE.format(command=shlex.join(["env", *command]), flags=shlex.join(flags)))
    path.chmod(0o755)
    return str(path)


def check(options: argparse.Namespace, cluster: Cluster, work: Path) -> bool:
    runner = program_as_module("tests/cases/run")
    root = options.cases.resolve()
    flags = ["--jobs", str(options.tasks), "--hiveconf", "hive.auto.convert.join=false"] if options.tasks else []
    # The cases share a cache, which holds the program as it is packed for the workers.
    command = [f"ROWPIPE_CACHE={os.environ.get('ROWPIPE_CACHE', work / 'cache')}", options.rowpipe]
    passed = failed = on_cluster = 0
    with relay(work / "relay", cluster.home) as shared:
        here = make_engine(work / "here", command, flags)
        there = make_engine(
            work / "there", [f"SPARK_HOME={shared.home}", *command], [*flags, "--master", cluster.url, *BOTH_WORKERS]
        )

        def fault_of(engine: str, case: Path) -> str | None:
            try:
                result = runner.execute(engine, case, root / "files", work, PATIENCE_SECONDS)
            except subprocess.TimeoutExpired as error:
                return str(error)
            fault: str | None = runner.judge(case, *result, shown_lines=None)
            return fault

        for name, case in runner.cases_in(root).items():
            if not any(fnmatch.fnmatch(name, pattern) for pattern in options.patterns):
                continue
            stages = shared.stages
            fault = fault_of(there, case)
            on_cluster += shared.stages > stages
            if fault is None:
                passed += 1
                print(f"{name}: {shared.stages - stages} stages", flush=True)
            elif fault == fault_of(here, case):
                passed += 1
                print(f"{name}: not as recorded, and the same on this machine", flush=True)
            else:
                failed += 1
                print(f"FAIL {name}:", *fault.split("\n")[:24], sep="\n", flush=True)
        print(f"{passed} passed, {failed} failed; {on_cluster} had work for the cluster, in {shared.stages} stages")
    return on_cluster > 0 and not failed
