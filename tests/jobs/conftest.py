"""The `rowpipe` fixture: the built program, with a working folder, warehouse, cache and TMPDIR of its own."""

import contextlib
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import java_jars
import pytest
import servers

CHECKOUT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("ROWPIPE_PROGRAM", CHECKOUT / "build/rowpipe")).absolute()
PATIENCE_SECONDS = 60

# Under `nohup` or in the background these are ignored, and the program would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

type Argument = str | int | Path


class Result:
    """A finished run. `out` and `err` are text in which stray bytes survive; `stdout` is the bytes."""

    def __init__(self, status: int, stdout: bytes, stderr: bytes) -> None:
        self.status = status
        self.stdout = stdout
        self.out = stdout.decode(errors="surrogateescape")
        self.err = stderr.decode(errors="surrogateescape")
        self.lines = self.out.removesuffix("\n").split("\n") if stdout else []

    @property
    def rows(self) -> list[list[str]]:
        return [line.split("\t") for line in self.lines]


def as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="surrogateescape") if isinstance(content, str) else content


class Rowpipe:
    def __init__(self, root: Path) -> None:
        self.folder, self.warehouse, self.cache, self.temp = (root / n for n in ("work", "warehouse", "cache", "temp"))
        self.folder.mkdir()
        self.temp.mkdir()
        # No test may find the user's own clouds or clusters.
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(("AWS_", "HADOOP_"))} | {
            "AWS_CONFIG_FILE": os.devnull,
            "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
            "AWS_EC2_METADATA_DISABLED": "true",
            "ROWPIPE_WAREHOUSE": str(self.warehouse),
            "ROWPIPE_CACHE": str(self.cache),
            "TMPDIR": str(self.temp),
            "TZ": "UTC",
        }
        self.started: list[subprocess.Popen[bytes]] = []

    def write(self, name: str, content: str | bytes, mode: int = 0o644) -> Path:
        """Makes a file in the working folder."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(as_bytes(content))
        path.chmod(mode)
        return path

    def start(self, *arguments: Argument, env: dict[str, str] | None = None, **options) -> subprocess.Popen[bytes]:
        """Starts a run with three pipes, unless Popen's `options` say otherwise. It is killed when the test ends."""
        defaults = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | {"cwd": self.folder}
        child = subprocess.Popen(
            [PROGRAM, *map(str, arguments)], env=self.env | (env or {}), start_new_session=True, **defaults | options
        )
        self.started.append(child)
        return child

    @staticmethod
    def finish(child: subprocess.Popen[bytes], stdin: str | bytes = b"") -> Result:
        stdout, stderr = child.communicate(as_bytes(stdin), timeout=PATIENCE_SECONDS)
        return Result(child.returncode, stdout or b"", stderr or b"")

    def run(self, *arguments: Argument, stdin: str | bytes = b"", **options) -> Result:
        """Runs to the end, whatever the status."""
        return self.finish(self.start(*arguments, **options), stdin)

    def __call__(self, *arguments: Argument, **options) -> Result:
        """A run that must succeed."""
        result = self.run(*arguments, **options)
        assert result.status == 0, result.err
        return result

    def fails(self, *arguments: Argument, **options) -> Result:
        """A run that must end with an error, and not by a signal."""
        result = self.run(*arguments, **options)
        assert result.status > 0, (result.status, result.out, result.err)
        return result

    def sql(self, text: str, *arguments: Argument, **options) -> Result:
        """HiveQL that must succeed."""
        return self("-S", *arguments, "-e", text, **options)

    def sql_fails(self, text: str, *arguments: Argument, **options) -> Result:
        return self.fails("-S", *arguments, "-e", text, **options)

    @staticmethod
    def wait_until(condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            assert time.monotonic() < deadline, "waited in vain"
            time.sleep(0.005)


@pytest.fixture
def rowpipe(tmp_path: Path) -> Iterator[Rowpipe]:
    harness = Rowpipe(tmp_path)
    yield harness
    for child in harness.started:
        if child.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()


@pytest.fixture(scope="session")
def s3_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[servers.S3]:
    with servers.serve_s3(tmp_path_factory.mktemp("s3")) as server:
        yield server


@pytest.fixture(scope="session")
def hdfs_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[servers.Hdfs]:
    with servers.serve_hdfs(tmp_path_factory.mktemp("hdfs")) as server:
        yield server


@pytest.fixture
def s3(rowpipe: Rowpipe, s3_server: servers.S3) -> servers.Place:
    """An empty folder on S3, which `rowpipe` is set up to reach."""
    rowpipe.env |= {
        "AWS_ENDPOINT_URL": s3_server.endpoint,
        "AWS_ACCESS_KEY_ID": servers.ACCESS_KEY,
        "AWS_SECRET_ACCESS_KEY": servers.SECRET_KEY,
    }
    return servers.Place(s3_server)


@pytest.fixture(scope="session")
def hadoop_client(hdfs_server: servers.Hdfs, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """What rowpipe fetches and compiles on its first use of HDFS, however long that takes."""
    first = Rowpipe(tmp_path_factory.mktemp("client"))
    subprocess.run([PROGRAM, "-e", f"dfs -test -d {hdfs_server.root}"], env=first.env, check=True)
    return first.cache / "java"


@pytest.fixture
def hdfs(rowpipe: Rowpipe, hdfs_server: servers.Hdfs, hadoop_client: Path) -> servers.Place:
    """An empty folder on HDFS."""
    rowpipe.cache.mkdir(exist_ok=True)
    (rowpipe.cache / "java").symlink_to(hadoop_client)
    rowpipe.env["HADOOP_USER_NAME"] = "tester"
    return servers.Place(hdfs_server)


@pytest.fixture(params=["s3", "hdfs"])
def place(request: pytest.FixtureRequest) -> servers.Place:
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="session")
def built_jars(tmp_path_factory: pytest.TempPathFactory) -> java_jars.Jars:
    return java_jars.Jars(PROGRAM, tmp_path_factory.mktemp("jars"))


@pytest.fixture
def jars(rowpipe: Rowpipe, built_jars: java_jars.Jars) -> java_jars.Jars:
    """Jars of Java functions, whose runtimes `rowpipe` finds ready."""
    built_jars.class_path("2.3")
    rowpipe.cache.mkdir(exist_ok=True)
    (rowpipe.cache / "java").symlink_to(built_jars.cache / "java")
    rowpipe.env.pop("HIVE_HOME", None)
    return built_jars
