"""The commands of tools/cluster/run."""

import runpy
import sys
from pathlib import Path
from types import SimpleNamespace

CHECKOUT = Path(__file__).resolve().parents[3]
# Both workers' executors are there before the first task.
BOTH_WORKERS = ["--conf", "spark.cores.max=2", "--conf", "spark.scheduler.minRegisteredResourcesRatio=1"]


def program_as_module(path: str) -> SimpleNamespace:
    sys.path.append(str((CHECKOUT / path).parent))
    return SimpleNamespace(**runpy.run_path(str(CHECKOUT / path)))
