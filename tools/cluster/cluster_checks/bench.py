"""Time jobs of tools/bench beside Spark SQL's own TRANSFORM, on the same cluster, and check that the outputs agree.

Each engine is one application, with an executor of one core on each worker. Its start-up is the time until it has run
`cluster` on 1,000 rows. A job's time is the median of the runs that follow. Spark's event log then gives the rates
of rowpipe's tasks, stage by stage.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
import time
from collections import defaultdict
from pathlib import Path

from spark_cluster import Cluster

from . import BOTH_WORKERS, CHECKOUT, program_as_module

JOBS = CHECKOUT / "tools/bench/jobs"
CLOCK = "!date +clock=%s.%N;\n"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--jobs", default="cluster,wordcount,sessions")
    parser.add_argument("--repeat", type=int, default=3)
    parser.set_defaults(seed=1, shape="plain")


def run_session(command: list[str], runs: list[str], folder: Path) -> list[float]:
    """The time at which the session began, and at which the start-up and then each run ended."""
    work = folder.parent
    tables = (JOBS / "tables.hql").read_text()
    warm_up = tables.split(";")[0].replace("${hivevar:data}", f"{work}/few") + ";\n"
    warm_up += (JOBS / "cluster.hql").read_text().replace("${hivevar:out}", f"{folder}/few")
    # With several tasks, both workers fetch the program now.
    script = f"{tables}SET rowpipe.jobs=4;\n{warm_up.replace('events', 'few')}RESET rowpipe.jobs;\n{CLOCK}"
    for job in runs:
        script += (JOBS / f"{job}.hql").read_text().replace("${hivevar:out}", f"{folder}/{job}/out") + CLOCK
    (folder / "log").mkdir(parents=True)
    (folder / "job.hql").write_text(script)
    settings = ["executor.memory=3g", "eventLog.enabled=true", f"eventLog.dir={folder}/log"]
    settings += ["eventLog.compress=false", "eventLog.rolling.enabled=false"]
    flags = [word for setting in settings for word in ("--conf", f"spark.{setting}")]
    flags += ["-S", "--hivevar", f"data={work}/data", "--hivevar", f"scripts={work}", "-f", "job.hql"]
    began = time.time()
    done = subprocess.run(
        command + flags,
        cwd=folder,
        env=os.environ | {"ROWPIPE_WAREHOUSE": str(folder / "warehouse")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode:
        raise SystemExit(f"{folder.name} failed:\n{done.stderr[-3000:]}")
    return [began, *(float(line[6:]) for line in done.stdout.splitlines() if line.startswith("clock="))]


def print_rates(log: Path, spans: dict[str, tuple[float, float]], input_bytes: int) -> None:
    """A span is when a job ran."""
    stages = defaultdict(list)
    for event in map(json.loads, log.read_text().splitlines()):
        if event["Event"] == "SparkListenerTaskEnd":
            stages[event["Stage ID"]].append(event)
    print(f"\n{'job':12}{'stage':>6}{'tasks':>6}{'task seconds':>14}{'MB shuffled':>13}{'input MB a task second':>24}")
    for job, (began, ended) in spans.items():
        number = 0
        for tasks in stages.values():
            if len(tasks) > 1 and began <= tasks[0]["Task Info"]["Launch Time"] / 1000 <= ended:
                number += 1
                seconds = (
                    sum(task["Task Info"]["Finish Time"] - task["Task Info"]["Launch Time"] for task in tasks) / 1000
                )
                sent = sum(task["Task Metrics"]["Shuffle Write Metrics"]["Shuffle Bytes Written"] for task in tasks)
                rate = input_bytes / 1e6 / seconds
                print(f"{job:12}{number:6}{len(tasks):6}{seconds:14.2f}{sent / 1e6:13.0f}{rate:24.0f}")


def check(options: argparse.Namespace, cluster: Cluster, work: Path) -> bool:
    bench = program_as_module("tools/bench/run")
    bench.prepare(work, options)
    bench.sh("mkdir few && head -n 1000 data/events.tsv > few/events.tsv", work)
    # The workers take the PATH that leads straight to Python.
    workers = [name for name in cluster.daemons if name != "master"]
    for name in workers:
        cluster.kill(name)
    cluster.start_workers(*workers)

    jobs = options.jobs.split(",")
    runs = jobs * options.repeat
    on_cluster = ["--master", cluster.url, *BOTH_WORKERS]
    # The first use packs the program for the workers.
    run_session([options.rowpipe, *on_cluster], [], work / "first")
    engines = {"rowpipe": options.rowpipe, "spark": str(CHECKOUT / "tools/spark-sql")}
    spans = {
        name: list(itertools.pairwise(run_session([program, *on_cluster], runs, work / name)))
        for name, program in engines.items()
    }

    print(f"{'seconds':12}{'rowpipe':>10}{'spark':>10}{'lead':>8}")
    sound = True
    for row in ["start-up", *jobs]:
        ours, theirs = (
            statistics.median(
                ended - began for run, (began, ended) in zip(["start-up", *runs], each, strict=True) if run == row
            )
            for each in spans.values()
        )
        agree = row == "start-up" or len({bench.digest(work / name / row) for name in engines}) == 1
        sound &= agree
        print(f"{row:12}{ours:10.2f}{theirs:10.2f}{theirs / ours:7.1f}x{'' if agree else '  THE OUTPUTS DIFFER'}")
    last_runs = dict(zip(runs, spans["rowpipe"][1:], strict=True))
    print_rates(next((work / "rowpipe/log").glob("app-*")), last_runs, (work / "data/events.tsv").stat().st_size)
    return sound
