"""A standalone Spark cluster on loopback: a master, and workers that each have folders of their own.

Run as a program, it prints the variables that lead to the cluster, and stops it at Ctrl-C.
"""

import argparse
import contextlib
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
SMALL_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:-UsePerfData"


class Cluster:
    """`url` is for --master, and `env` is what a submitting process needs."""

    def __init__(self, folder: Path, cores: int, hosts_apart: bool) -> None:
        self.folder, self.cores, self.hosts_apart = folder, cores, hosts_apart
        self.home = Path(subprocess.check_output([CHECKOUT / "tools/spark-home"], text=True).strip())
        with socket.create_server(("127.0.0.1", 0)) as listener:
            self.port = listener.getsockname()[1]
        self.url = f"spark://127.0.0.1:{self.port}"
        self.env = {"SPARK_HOME": str(self.home), "SPARK_LOCAL_IP": "127.0.0.1"}
        self.daemons: dict[str, subprocess.Popen[bytes]] = {}

    def start(self, name: str, class_name: str, *arguments: str | int) -> None:
        folder = self.folder / name
        for inner in ("home", "local"):
            (folder / inner).mkdir(parents=True, exist_ok=True)
        # A worker has nothing of the user's but PATH and Java.
        env = self.env | {key: os.environ[key] for key in ("PATH", "JAVA_HOME") if key in os.environ}
        host = f"127.0.0.{int(name.removeprefix('worker-')) + 1 if self.hosts_apart and name != 'master' else 1}"
        env |= {
            "SPARK_LOCAL_IP": host,
            "HOME": str(folder / "home"),
            "AWS_EC2_METADATA_DISABLED": "true",
            "SPARK_SCALA_VERSION": "2.13",
            "SPARK_LOCAL_DIRS": str(folder / "local"),
            "SPARK_DAEMON_JAVA_OPTS": f"{SMALL_JVM} -Dspark.master.rest.enabled=false",
        }
        command = [self.home / "bin/spark-class", class_name, "--host", host, "--webui-port", 0, *arguments]
        with (folder / "log").open("wb") as log:
            self.daemons[name] = subprocess.Popen(
                list(map(str, command)),
                cwd=folder,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def await_log(self, name: str, text: str) -> None:
        deadline = time.monotonic() + 300
        while text not in (log := (self.folder / name / "log").read_text()):
            if self.daemons[name].poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(log[-3000:])
            time.sleep(0.1)

    def start_workers(self, *names: str) -> None:
        """Each keeps its files below `folder`/NAME. One that was killed may be started again."""
        for name in names:
            options = ["--cores", str(self.cores), "--memory", "8g", "--work-dir", str(self.folder / name / "work")]
            self.start(name, "org.apache.spark.deploy.worker.Worker", *options, self.url)
        for name in names:
            self.await_log(name, "Successfully registered with master")

    def kill(self, name: str) -> None:
        """Ends a daemon and its executors with no warning, as a crash would."""
        daemon = self.daemons.pop(name)
        with contextlib.suppress(ProcessLookupError):
            os.killpg(daemon.pid, signal.SIGKILL)
        daemon.wait()


@contextlib.contextmanager
def serve(folder: Path, workers: int = 2, cores: int = 1, hosts_apart: bool = False) -> Iterator[Cluster]:
    """The workers are named worker-1, worker-2 and so on, and each offers `cores`.

    With `hosts_apart` each has a loopback address of its own, so that Spark takes it for another machine.
    """
    cluster = Cluster(folder, cores, hosts_apart)
    try:
        cluster.start("master", "org.apache.spark.deploy.master.Master", "--port", cluster.port)
        cluster.await_log("master", "ALIVE")
        cluster.start_workers(*(f"worker-{number + 1}" for number in range(workers)))
        yield cluster
    finally:
        for name in list(cluster.daemons):
            cluster.kill(name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--cores", type=int, default=1, help="for each worker")
    options = parser.parse_args()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with (
        contextlib.suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory(prefix="spark-cluster-") as folder,
        serve(Path(folder), options.workers, options.cores) as cluster,
    ):
        variables = cluster.env | {"SPARK_URL": cluster.url}
        print("export", *(f"{name}={value}" for name, value in variables.items()), f"# in {folder}", flush=True)
        signal.pause()


if __name__ == "__main__":
    main()
