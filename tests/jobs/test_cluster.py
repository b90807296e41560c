"""Jobs on a standalone Spark cluster. An application takes seconds to start, so most tests share one session."""

import contextlib
import fcntl
import json
import os
import random
import select
import signal
import subprocess
import termios
import uuid
from pathlib import Path

import conftest
import pytest
import spark_cluster
from archives import file, pack
from conftest import CHECKOUT, Result, Rowpipe
from servers import ACCESS_KEY, SECRET_KEY, Place

SETTINGS = {
    "spark.driver.extraJavaOptions": spark_cluster.SMALL_JVM,
    "spark.executor.extraJavaOptions": spark_cluster.SMALL_JVM,
    "spark.ui.enabled": "false",
    # A worker's blocks are then lost with it, as they are when it has a machine of its own.
    "spark.shuffle.readHostLocalDisk": "false",
    "spark.shuffle.io.maxRetries": "0",
}
TEXT = "ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t'"


@pytest.fixture(autouse=True)
def more_patience(monkeypatch):
    monkeypatch.setattr(conftest, "PATIENCE_SECONDS", 600)


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    with spark_cluster.serve(tmp_path_factory.mktemp("spark")) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def shared_cache(tmp_path_factory):
    """So that the program is packed, and the driver compiled, once."""
    return tmp_path_factory.mktemp("cache")


def connect(harness, spark, shared_cache):
    harness.env |= spark.env | {"ROWPIPE_CACHE": str(shared_cache)}
    return ["--master", spark.url, *(f"--conf={name}={value}" for name, value in SETTINGS.items())]


class Session:
    """One run of the program, which is given statements as tests need them and outlives their errors."""

    def __init__(self, harness, flags):
        self.harness, self.folder = harness, harness.folder
        self.files = [harness.folder.parent / name for name in ("out", "err")]
        with self.files[0].open("wb") as out, self.files[1].open("wb") as err:
            self.child = harness.start(*flags, "--hiveconf", "hive.cli.errors.ignore=true", stdout=out, stderr=err)

    def begin(self, text):
        self.starts = [path.stat().st_size for path in self.files]
        self.mark = f"{uuid.uuid4().hex}\n".encode()
        self.child.stdin.write(f"{text};\n!echo {self.mark.decode().strip()};\n".encode())
        self.child.stdin.flush()

    def so_far(self):
        out, err = (path.read_bytes()[start:] for path, start in zip(self.files, self.starts, strict=True))
        return Result(int(b"rowpipe: standard input, line" in err), out, err)

    def finish(self):
        self.harness.wait_until(lambda: self.child.poll() is not None or self.mark in self.so_far().stdout)
        result = self.so_far()
        assert self.child.poll() is None, result.err
        return Result(result.status, result.stdout.removesuffix(self.mark), result.err.encode())

    def run(self, text):
        self.begin(text)
        return self.finish()

    def __call__(self, text):
        result = self.run(text)
        assert result.status == 0, result.err
        return result

    def fails(self, text):
        result = self.run(text)
        assert result.status != 0, result.out
        return result


@contextlib.contextmanager
def session_of(harness, flags):
    session = Session(harness, flags)
    try:
        yield session
    finally:
        session.child.terminate()
        session.child.communicate()


def write_tables(folder):
    chance = random.Random(8)
    for name, files, rows in ("events", 3, 1500), ("users", 1, 40):
        (folder / name).mkdir()
        for number in range(files):
            lines = (
                f"{number * rows + row}\t{chance.choice(['\\N', *'abcdefghijklm'])}\t{chance.randrange(50)}\n"
                for row in range(rows)
            )
            (folder / name / f"part-{number}").write_text("".join(lines))
    return ";".join(
        f"CREATE EXTERNAL TABLE {name} (id INT, k STRING, n INT) {TEXT} LOCATION '{folder / name}'"
        for name in ("events", "users")
    )


class TestOneSession:
    @pytest.fixture(scope="class")
    @classmethod
    def sessions(cls, spark, shared_cache, tmp_path_factory, s3_server):
        near, far = (Rowpipe(tmp_path_factory.mktemp(name)) for name in ("near", "far"))
        site = f'<configuration><property name="fs.s3a.endpoint" value="{s3_server.endpoint}"/></configuration>'
        far.env |= {
            "HADOOP_CONF_DIR": str(far.write("conf/core-site.xml", site).parent),  # The workers have none.
            "AWS_ENDPOINT_URL": "http://127.0.0.1:1",  # Where a task would turn without it.
            "AWS_ACCESS_KEY_ID": ACCESS_KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET_KEY,
            "HADOOP_USER_NAME": "tester",
        }
        for harness in near, far:
            # No worker has the zone at this path, just as it has its own /etc/localtime.
            (harness.folder / "zone").symlink_to(CHECKOUT / ".deps/share/zoneinfo/Asia/Tokyo")
            harness.env["TZ"] = ":/proc/self/cwd/zone"
        with (
            session_of(near, ["-j", 3]) as here,
            session_of(far, ["-j", 3, *connect(far, spark, shared_cache)]) as there,
        ):
            tables = write_tables(tmp_path_factory.mktemp("tables"))
            here(tables)
            there(tables)
            yield here, there

    @pytest.fixture
    def local(self, sessions):
        return sessions[0]

    @pytest.fixture
    def cluster(self, sessions):
        return sessions[1]

    @pytest.mark.parametrize(
        "query",
        [
            "SELECT *, from_unixtime(n), INPUT__FILE__NAME FROM events WHERE n > 3",
            "SELECT id FROM events LIMIT 2000, 5",
            "SELECT k, id FROM events ORDER BY k DESC",
            "SELECT k, id FROM events ORDER BY n LIMIT 7",
            "SELECT TRANSFORM(k, id) USING 'cat' FROM (SELECT * FROM events CLUSTER BY k) e",
            "SELECT n, id FROM events SORT BY n",
            "SELECT id, k FROM users UNION ALL SELECT n, k FROM events",
            "SELECT * FROM (SELECT id, k FROM users UNION ALL SELECT n, k FROM events) u ORDER BY k",
            "FROM events REDUCE id USING 'wc -l' AS n",
            "SELECT k, count(*), sum(n), count(DISTINCT n) FROM events GROUP BY k ORDER BY k",
            "SELECT count(*), max(k) FROM events WHERE id < 0",
            "SELECT id, sum(n) OVER (PARTITION BY k ORDER BY id) FROM events ORDER BY id",
            "SELECT e.id, u.id FROM events e LEFT JOIN users u ON e.n = u.id ORDER BY 1",
            "SELECT e.id a, u.id b FROM events e FULL JOIN users u ON e.n = u.id + 20 ORDER BY a, b",
            "SELECT k, collect_list(id) FROM events GROUP BY k ORDER BY k",
            "SELECT e.k, collect_list(e.id) FROM events e JOIN users u ON e.n = u.id GROUP BY e.k ORDER BY 1",
            "SELECT id, row_number() OVER (PARTITION BY k ORDER BY n) FROM events ORDER BY id",
        ],
    )
    def test_a_query_gives_the_bytes_that_it_gives_here(self, local, cluster, query):
        expected = local(query).out
        assert expected
        assert cluster(query).out == expected

    def test_one_tasks_file_may_have_a_delimiter_in_its_name(self, local, cluster, tmp_path):
        for number, name in enumerate(["a", "b,c", "d"]):
            (tmp_path / name).write_text(f"{number},x\n")
        job = f"""CREATE EXTERNAL TABLE commas (n INT, s STRING) ROW FORMAT DELIMITED FIELDS TERMINATED BY ','
            LOCATION '{tmp_path}'; SELECT INPUT__FILE__NAME, n, s FROM commas LIMIT 5"""
        assert cluster(job).out == local(job).out

    def test_rows_with_a_chosen_number_of_reducers_go_to_the_same_files(self, local, cluster):
        job = """SET mapred.reduce.tasks=4;
            INSERT OVERWRITE LOCAL DIRECTORY 'four' SELECT * FROM events DISTRIBUTE BY k SORT BY n;
            SET mapred.reduce.tasks=-1"""
        written = []
        for session in local, cluster:
            session(job)
            written.append({path.name: path.read_bytes() for path in (session.folder / "four").iterdir()})
        assert len(written[0]) == 4
        assert written[0] == written[1]

    def test_a_script_with_two_consumers_runs_once_and_partitions_reach_the_catalog(self, local, cluster):
        job = """CREATE TABLE by_key (id INT) PARTITIONED BY (k STRING) STORED AS ORC; CREATE TABLE few (id INT);
            FROM (SELECT TRANSFORM(id, k) USING 'sh -c "echo reporter:counter:g,runs,1 >&2; cat"' AS (id INT, k STRING)
                  FROM events) t
            INSERT OVERWRITE TABLE by_key PARTITION (k) SELECT id, k
            INSERT INTO TABLE few SELECT id WHERE id % 1000 = 0;
            SHOW PARTITIONS by_key; SELECT * FROM by_key; SELECT * FROM few"""
        result = cluster(job)
        assert result.out == local(job).out
        assert "counter g.runs = 3\n" in result.err
        assert not list(cluster.harness.warehouse.rglob(".rowpipe-*"))

    def test_scripts_find_their_files_and_an_archive_unpacks_once_on_each_worker(self, cluster, spark):
        harness = cluster.harness
        harness.write("say.sh", '#!/bin/sh\ncat > /dev/null; echo "$(cat kit/a words/b) $mapreduce_task_partition"\n')
        harness.write("words/b", "two")
        harness.write("kit.tgz", pack("kit.tgz", [file("a", b"one ")]))
        job = "SELECT TRANSFORM(id) USING 'say.sh' AS line FROM events"
        added = "ADD FILE say.sh; ADD FILE words; ADD ARCHIVE kit.tgz#kit;"
        assert cluster(added + job).lines == ["one two 0", "one two 1", "one two 2"]
        stores = {path: path.stat().st_ino for path in spark.folder.glob("worker-*/local/**/unpacked/*/store")}
        assert 2 <= len(stores) <= 4  # The folder travels as an archive too.
        harness.write("words/b", "three")
        assert cluster(job + "; DELETE FILES; DELETE ARCHIVES").lines[0] == "one three 0"
        assert all(path.stat().st_ino == inode for path, inode in stores.items())

    def test_functions_run_on_the_workers(self, cluster):
        cluster.harness.write(
            "place.py", "import os\ndef home(n):\n    return os.path.basename(os.path.dirname(os.environ['HOME']))\n"
        )
        result = cluster(
            """CREATE TEMPORARY FUNCTION home(INT) RETURNS STRING
            PROPERTIES ("type" = "PYTHON_UDF", "file" = "place.py", "symbol" = "home");
            SELECT DISTINCT home(n) FROM events"""
        )
        assert result.lines
        assert set(result.lines) <= {"worker-1", "worker-2"}

    def test_a_python_that_is_built_here_reaches_the_workers(self, cluster, spark):
        cluster.harness.write("old.py", "import sys\nsys.stdin.read()\nprint 7 / 2, sys.prefix\n")
        result = cluster(
            """ADD FILE old.py; SET rowpipe.python=2.7;
            SELECT TRANSFORM(id) USING 'python old.py' AS line FROM users; SET rowpipe.python="""
        )
        assert result.err.count("building Python 2.7") == 1
        assert [line.startswith(f"3 {spark.folder}/worker-") for line in result.lines] == [True] * 3

    def test_the_summary_warnings_and_stderr_are_those_of_one_machine(self, local, cluster):
        told = []
        for session in local, cluster:
            result = session(
                """SET rowpipe.report=report.json;
                INSERT OVERWRITE LOCAL DIRECTORY 'told'
                SELECT TRANSFORM(k) USING 'sh -c "echo hello >&2; cat"' AS (a, b) FROM events;
                SET rowpipe.report="""
            )
            report = json.loads((session.folder / "report.json").read_text())
            del report["stages"][0]["busy_seconds"]
            lines = sorted(line for line in result.err.splitlines() if line.endswith(("hello", "rows out")))
            told.append([lines, report["rows_in"], report["rows_out"], report["stages"]])
            assert "printed 4500 rows with too few fields" in report["warnings"][0]
        assert told[0] == told[1]
        assert "[stage 1, task 2] hello" in told[1][0]

    def test_a_failure_shows_its_traceback_once_is_not_retried_and_leaves_the_old_output(self, cluster):
        harness = cluster.harness
        old = harness.write("kept/000000_0", "old\n")
        harness.write(
            "picky.py",
            f"""import sys
for line in sys.stdin:
    if line == "4000\\n":
        open({str(harness.folder / "tries")!r}, "a").write("x")
        raise ValueError("not " + line.strip())
    print(line, end="")
""",
        )
        result = cluster.fails(
            """ADD FILE picky.py;
            INSERT OVERWRITE LOCAL DIRECTORY 'kept' SELECT TRANSFORM(id) USING 'python3 picky.py' AS id FROM events"""
        )
        assert "stage 1, task 2: the script exited with status 1" in result.err
        assert result.err.count("ValueError: not 4000") == 1
        assert (harness.folder / "tries").read_text() == "x"
        assert list(old.parent.iterdir()) == [old]
        assert not list(harness.folder.glob(".rowpipe-*"))
        replay = result.err.partition("replay: sh ")[2].split()[0]
        assert b"ValueError: not 4000" in subprocess.run(["sh", replay], capture_output=True, check=False).stderr

    def test_bad_rows_count_against_one_limit(self, cluster):
        job = """SELECT count(*) FROM (
            SELECT TRANSFORM(id) USING 'awk "$1 % 1500 == 7 { exit 1 } { print }"' AS id FROM events) t"""
        assert cluster(f"SET rowpipe.rejects=rejects; SET rowpipe.max.bad.rows=3; {job}").lines == ["4497"]
        assert (cluster.folder / "rejects").read_text() == "7\n1507\n3007\n"
        result = cluster.fails(f"SET rowpipe.max.bad.rows=2; {job}; SET rowpipe.max.bad.rows=0; SET rowpipe.rejects=")
        assert "set aside 3 rows in all" in result.err

    def test_input_that_the_workers_do_not_see_is_refused(self, cluster):
        cluster.harness.write("private/rows", "1\n")
        # Each process has a folder of its own at this path.
        cluster("CREATE EXTERNAL TABLE private (n INT) LOCATION '/proc/self/cwd/private'")
        result = cluster.fails("SELECT * FROM private")
        assert "cannot see the input /proc/self/cwd/private/rows" in result.err
        assert "a shared folder at the same path, HDFS or S3" in result.err

    @pytest.mark.parametrize("kind", ["s3", "hdfs"])
    def test_tasks_write_and_read_on_servers(self, request, shared_cache, local, cluster, kind):
        place = Place(request.getfixturevalue(f"{kind}_server"))
        if kind == "hdfs":
            for made in request.getfixturevalue("hadoop_client").iterdir():
                with contextlib.suppress(FileExistsError):
                    (shared_cache / "java" / made.name).symlink_to(made)
        cluster(
            f"""CREATE EXTERNAL TABLE on_{kind} (id INT) PARTITIONED BY (odd INT) LOCATION '{place}/t';
            INSERT OVERWRITE TABLE on_{kind} PARTITION (odd) SELECT id, id % 2 FROM events"""
        )
        expected = local("SELECT id, id % 2 AS odd FROM events ORDER BY odd").out
        assert cluster(f"SELECT * FROM on_{kind}").out == expected
        assert len(place.files()) == 6
        assert all(name.startswith("t/odd=") for name in place.files())

    @staticmethod
    def lose_a_worker(cluster, spark, name, key):
        """Of four reducers, two finish. The others have written some rows when one of them dies with its worker."""
        gate = cluster.folder / f"{name}-gate"
        gate.mkdir()
        # The mappers wait for each other, so that both workers hold some of their output.
        mapper = f"""touch {gate}/map-$mapreduce_task_partition
            until [ -e {gate}/map-0 -a -e {gate}/map-1 ]; do sleep 0.05; done
            awk 'BEGIN {{ srand('$$') }} {{ print {key} "\\t" $1 }}'"""
        reducer = f"""cat; [ $mapreduce_task_partition -lt 2 ] && exit
            echo waiting >&2
            until [ -e {gate}/open ]; do sleep 0.05; done"""
        cluster.harness.write(f"{name}-map", f"#!/bin/sh\n{mapper}\n")
        cluster.harness.write(f"{name}-reduce", f"#!/bin/sh\n{reducer}\n")
        cluster.begin(
            f"""ADD FILES {name}-map {name}-reduce; SET mapred.reduce.tasks=4;
            INSERT OVERWRITE LOCAL DIRECTORY '{name}' SELECT TRANSFORM(id) USING '{name}-reduce' AS id
            FROM (SELECT TRANSFORM(id) USING '{name}-map' AS (k, id) FROM events DISTRIBUTE BY k) t;
            SET mapred.reduce.tasks=-1"""
        )
        # Their stderr arrives while they run.
        cluster.harness.wait_until(lambda: cluster.so_far().err.count("] waiting") == 2 or cluster.so_far().status)
        spark.kill("worker-2")
        (gate / "open").touch()
        result = cluster.finish()
        spark.start_workers("worker-2")
        return result

    def test_no_row_is_lost_or_doubled_with_a_worker(self, cluster, spark):
        result = self.lose_a_worker(cluster, spark, "steady", "$1 % 100")
        assert result.status == 0, result.err
        assert "warning: Spark lost a task" in result.err
        assert "4500 rows in, 4500 rows out" in result.err
        files = sorted((cluster.folder / "steady").iterdir())
        assert [path.name for path in files] == [f"00000{number}_0" for number in range(4)]
        assert sorted(int(line) for path in files for line in path.read_text().split()) == list(range(4500))

    def test_random_keys_fail_the_job_then_rather_than_lose_rows(self, cluster, spark):
        # Each attempt sends each reducer as many rows, and each of them the same keys.
        key = "(NR + (shift = NR % 100 == 1 ? int(rand() * 100) : shift)) % 100"
        result = self.lose_a_worker(cluster, spark, "random", key)
        assert "gave other rows than before" in result.err
        assert not (cluster.folder / "random").exists()


def test_a_streaming_job_has_hadoops_tasks_and_side_files(rowpipe, spark, shared_cache):
    for number in range(3):
        rowpipe.write(f"in/{number}", "".join(f"w{word % 11}\n" for word in range(number, 100)))
    rowpipe.write(
        "map.sh",
        '#!/bin/sh\necho "$mapreduce_job_maps" > "${mapreduce_task_output_dir#file:}/saw-${map_input_file##*/}"\ncat\n',
        0o755,
    )
    job = ["streaming", "-input", "in", "-mapper", "./map.sh", "-combiner", "cat", "-reducer", "uniq -c"]
    job += ["-numReduceTasks", 2, "-output"]
    rowpipe(*job, "here")
    rowpipe(*job, "there", *connect(rowpipe, spark, shared_cache))
    here, there = (
        {path.name: path.read_text() for path in (rowpipe.folder / name).iterdir()} for name in ("here", "there")
    )
    assert sorted(here) == ["_SUCCESS", "part-00000", "part-00001", "saw-0", "saw-1", "saw-2"]
    assert there == here
    assert not list(rowpipe.temp.iterdir())


def test_large_input_spreads_by_itself_and_comes_back_in_order(rowpipe, spark, shared_cache):
    chance = random.Random(3)
    # Only the first task sees a second column, which is enough to show that there is one.
    rows = (f"{chance.randrange(10**9):09}{'.' * 190}\n" for _ in range(400_000))
    rowpipe.write("big.tsv", "a\tb\n" + "".join(rows))
    job = ["run", "big.tsv", "--distribute-by", 1, "--sort-by", "1,2", "--reduce", "cat", "--memory", "16M"]
    result = rowpipe(*job, *connect(rowpipe, spark, shared_cache))
    assert result.stdout == rowpipe(*job).stdout
    assert "2 processes, 400001 rows in" in result.err


def test_progress_shows_and_ctrl_c_stops_the_workers_scripts(rowpipe, spark, shared_cache):
    rowpipe.write("rows", "1\n2\n")
    screen, device = os.openpty()
    termios.tcsetwinsize(device, (50, 200))
    child = rowpipe.start(
        *["run", "rows", "--map", f"echo $$ > {rowpipe.folder}/pid; cat; exec sleep 1000", "-o", "out/"],
        *connect(rowpipe, spark, shared_cache),
        env={"TERM": "vt100"},
        stdout=subprocess.DEVNULL,
        stderr=device,
        preexec_fn=lambda: fcntl.ioctl(2, termios.TIOCSCTTY, 0),
    )
    shown = bytearray()

    def shows_rows():
        if select.select([screen], [], [], 0)[0]:
            shown.extend(os.read(screen, 65536))
        assert child.poll() is None, shown
        pid = rowpipe.folder / "pid"
        return b"read rows" in shown and b" 2 rows" in shown and pid.exists() and pid.read_text()

    rowpipe.wait_until(shows_rows)
    script = Path("/proc", (rowpipe.folder / "pid").read_text().strip(), "cwd")
    child.send_signal(signal.SIGINT)
    assert rowpipe.finish(child).status == -signal.SIGINT
    rowpipe.wait_until(lambda: not os.path.exists(script))
    assert sorted(path.name for path in rowpipe.folder.iterdir()) == ["pid", "rows"]
    os.close(screen)
    os.close(device)


@pytest.fixture
def no_spark(rowpipe):
    rowpipe.env["SPARK_HOME"] = str(rowpipe.folder)
    rowpipe.write("t/rows", "1\n")
    return ["--master", "spark://127.0.0.1:1"]


def test_what_cannot_work_is_refused_before_spark_starts(rowpipe, no_spark):
    assert "standard input can be read only on this machine" in rowpipe.fails("run", *no_spark, stdin="1\n").err
    assert "SPARK_HOME has no spark-submit" in rowpipe.fails("run", "t", *no_spark).err
    assert "needs --master" in rowpipe.fails("run", "t", "--conf", "spark.a=b").err
    assert "takes a setting of Spark's" in rowpipe.fails("run", "t", *no_spark, "--conf", "a=b").err


def test_trials_and_jobs_with_no_input_stay_here(rowpipe, no_spark):
    assert rowpipe("run", "t", "--map", "cat", "--sample", 1, *no_spark).lines == ["1"]
    assert rowpipe.sql("SELECT 1 + 1", *no_spark).lines == ["2"]
    assert rowpipe("run", "t", "--master", "local").lines == ["1"]


def test_explain_says_what_runs_in_one_task(rowpipe, no_spark):
    result = rowpipe.sql(
        "CREATE TABLE t (k STRING); EXPLAIN SELECT TRANSFORM(k) USING 'cat' AS k FROM t ORDER BY k", *no_spark
    )
    script = next(line.split()[0] for line in result.lines if "script `cat`" in line)
    shuffle = next(line.split()[0] for line in result.lines if "shuffle" in line)
    many, one, output = (line.strip().replace(",", "") for line in result.lines[-3:])
    assert many.startswith("in many tasks: #1")
    assert {script, shuffle} <= set(many.split())
    assert one.startswith(f"in one task: {shuffle}")
    assert output == "on this machine: the output"
