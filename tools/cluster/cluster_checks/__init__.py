"""The commands of tools/cluster/run."""

import runpy
from pathlib import Path
from types import SimpleNamespace

CHECKOUT = Path(__file__).resolve().parents[3]
# Both workers' executors are there before the first task.
BOTH_WORKERS = ["--conf", "spark.cores.max=2", "--conf", "spark.scheduler.minRegisteredResourcesRatio=1"]


def program_as_module(path: str) -> SimpleNamespace:
    return SimpleNamespace(**runpy.run_path(str(CHECKOUT / path)))
