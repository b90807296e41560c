"""Kill a worker in mid-shuffle and in mid-write, and let Spark run tasks twice.

Each time, the job's files must be those of an undisturbed run, byte for byte, and hold the rows of a local run.
"""

import argparse
import json
import os
import random
import subprocess
import time
from pathlib import Path

from spark_cluster import Cluster

from . import BOTH_WORKERS

TASKS = 6
# The first attempt at the chosen task passes on some of its rows, says where it is, and stalls.
STEP = """#!/bin/bash
if [[ "$1 $mapreduce_task_partition" == $(< {work}/chosen) ]] && mkdir {work}/stalled 2> /dev/null; then
  head -n {rows}
  pwd -P > {work}/stalled/new && mv {work}/stalled/new {work}/stalled/place
  exec sleep 1000
fi
exec cat
"""
JOB = """
ADD FILE step;
INSERT OVERWRITE DIRECTORY '{out}'
SELECT TRANSFORM(k, v, n) USING './step reduce' AS (k, v, n) FROM (
  SELECT k, v, row_number() OVER (PARTITION BY k) AS n
  FROM (SELECT TRANSFORM(_c0, _c1) USING './step map' AS (k, v) FROM tsv.`{work}/rows.tsv`) mapped
  CLUSTER BY v) numbered;
"""
SPECULATION = ["spark.speculation=true", "spark.speculation.quantile=0.5", "spark.speculation.multiplier=1.5"]

# name: (the step that stalls, whether its worker is killed)
TRIALS = {
    "mid-shuffle": ("map", True),
    "mid-write": ("reduce", True),
    "speculative-shuffle": ("map", False),
    "speculative-write": ("reduce", False),
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rows", type=int, default=600_000)
    parser.add_argument("--only", choices=TRIALS, action="append")


class Trials:
    def __init__(self, options: argparse.Namespace, cluster: Cluster, work: Path) -> None:
        self.rowpipe, self.cluster, self.work = options.rowpipe, cluster, work
        chance = random.Random(1)
        with (work / "rows.tsv").open("w") as rows:
            rows.writelines(f"{chance.randrange(5000)}\t{chance.getrandbits(160):x}\n" for _ in range(options.rows))
        (work / "step").write_text(STEP.format(work=work, rows=options.rows // TASKS // 2))
        (work / "chosen").write_text("none")
        self.on_cluster = ["--master", cluster.url, *BOTH_WORKERS]

    def start(self, name: str, *flags: str) -> subprocess.Popen[bytes]:
        job = JOB.format(out=self.work / name, work=self.work)
        return subprocess.Popen(
            [self.rowpipe, "-S", "--jobs", str(TASKS), "--report", f"{name}.json", *flags, "-e", job],
            cwd=self.work,
            env=os.environ | {"ROWPIPE_WAREHOUSE": str(self.work / "warehouse")},
            stdin=subprocess.DEVNULL,
        )

    def files(self, name: str, job: subprocess.Popen[bytes]) -> dict[str, bytes]:
        try:
            # The stalled script sleeps for longer, so the job ends only if another attempt takes its place.
            if job.wait(timeout=600):
                raise SystemExit(f"{name}: the job failed")
        finally:
            job.terminate()
        return {path.name: path.read_bytes() for path in (self.work / name).iterdir()}

    def counts(self, name: str) -> list[tuple[int, int]]:
        stages = json.loads((self.work / f"{name}.json").read_text())["stages"]
        return [(stage["rows_in"], stage["rows_out"]) for stage in stages]

    def disturbed(self, name: str) -> dict[str, bytes]:
        step, kills = TRIALS[name]
        # By then each worker has finished tasks of the same stage.
        (self.work / "chosen").write_text(f"{step} {TASKS - 2}")
        job = self.start(name, *self.on_cluster, *(f"--conf={setting}" for setting in SPECULATION if not kills))
        place = self.work / "stalled/place"
        while not place.exists():
            if job.poll() is not None:
                raise SystemExit(f"{name}: the job ended before its task stalled")
            time.sleep(0.05)
        worker = Path(place.read_text()).relative_to(self.cluster.folder.resolve()).parts[0]
        if kills:
            self.cluster.kill(worker)
        files = self.files(name, job)
        place.parent.rename(self.work / f"stalled-{name}")
        if kills:
            self.cluster.start_workers(worker)
        return files


def rows_of(files: dict[str, bytes]) -> list[bytes]:
    return sorted(b"".join(files.values()).splitlines())


def check(options: argparse.Namespace, cluster: Cluster, work: Path) -> bool:
    trials = Trials(options, cluster, work)
    local = rows_of(trials.files("local", trials.start("local")))
    calm = trials.files("calm", trials.start("calm", *trials.on_cluster))
    sound = len(local) == options.rows and rows_of(calm) == local
    print(f"undisturbed: {len(calm)} files, with {'the' if sound else 'OTHER THAN THE'} local rows", flush=True)
    for name in options.only or TRIALS:
        faults = ["THE FILES DIFFER"] if trials.disturbed(name) != calm else []
        if trials.counts(name) != trials.counts("calm"):
            faults.append("THE COUNTS OF ROWS DIFFER")
        faults += [f"{path.name} IS LEFT" for path in work.glob(".*")]
        print(f"{name}: {', '.join(faults) or 'the same files and counts'}", flush=True)
        sound &= not faults
    return sound
