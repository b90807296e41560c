"""Dynamic partitions, crashes, and jobs that write and read at the same time."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import CHECKOUT, PROGRAM

PARTITIONED = "CREATE TABLE t (v STRING) PARTITIONED BY (p STRING)"
# Announces itself, and reads nothing until it is told to.
GATE = 'touch "$1/waiting"; until [ -e "$1/go" ]; do sleep 0.01; done; cat'


def source(rowpipe, rows):
    rowpipe.write("source/rows", "".join(f"{value}\x01{partition}\n" for value, partition in rows))
    rowpipe.sql("CREATE EXTERNAL TABLE IF NOT EXISTS source (v STRING, p STRING) LOCATION 'source'")


def limit(kind, value):
    return lambda: resource.setrlimit(kind, (value, value))


def start_gated(rowpipe, sql, **options):
    """Starts a statement whose GATE is a script, and waits until that runs."""
    rowpipe.write("gate.sh", GATE)
    sql = "ADD FILE gate.sh;" + sql.replace("GATE", f"'sh gate.sh {rowpipe.folder}'")
    child = rowpipe.start("-S", "--jobs", 1, "-e", sql, **options)
    rowpipe.wait_until(lambda: (rowpipe.folder / "waiting").exists() or child.poll() is not None)
    return child


def finish_gated(rowpipe, child):
    rowpipe.write("go", "")
    result = rowpipe.finish(child)
    assert result.status == 0, result.err
    return result


def crash_test(*arguments):
    command = [sys.executable, CHECKOUT / "tools/crash-test", PROGRAM, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def needs_namespaces():
    if subprocess.run("unshare -rm mount -t tmpfs none /tmp", shell=True, check=False).returncode != 0:
        pytest.skip("mounting needs user namespaces")


def test_killed_statements_are_wholly_done_or_undone():
    assert "'killed': 12" in crash_test("--kills", "12", "--full-disks", "0")


def test_a_full_disk_leaves_the_old_table():
    needs_namespaces()
    assert "'new': 1" in crash_test("--kills", "0", "--full-disks", "1")


@pytest.mark.parametrize(("storage", "partitions"), [("TEXTFILE", 1200), ("ORC", 80), ("PARQUET", 80)])
def test_many_partitions_fit_few_files_and_little_memory(rowpipe, storage, partitions):
    rng = random.Random(1)
    # Some partitions fill quickly enough to be written at once, and more of them than may be open.
    rows = [(f"{n:060}", str(rng.randrange(partitions if n % 2 else 12))) for n in range(120_000)]
    source(rowpipe, rows)
    insert = f"{PARTITIONED} STORED AS {storage}; INSERT INTO t PARTITION (p) SELECT * FROM source"
    rowpipe.sql(insert, "--jobs", 2, "--memory", "16M", preexec_fn=limit(resource.RLIMIT_NOFILE, 48))
    assert len(rowpipe.sql("SHOW PARTITIONS t").lines) == len({partition for _, partition in rows})
    read = rowpipe.sql("SELECT * FROM t", preexec_fn=limit(resource.RLIMIT_NOFILE, 48)).rows
    assert sorted(map(tuple, read), key=lambda row: row[1]) == sorted(rows, key=lambda row: row[1])


def test_partition_values_stay_inside_the_table(rowpipe):
    values = ["..", ".", "../../work", "/", "a/../..", "%2F", "a=b", "x\ty", "é #:?{}", "_x", "\\N"]
    kept = rowpipe.write("keep", "kept")
    rows = ", ".join(f"('{n}', unhex('{value.encode().hex()}'))" for n, value in enumerate(values))
    insert = f"INSERT OVERWRITE TABLE t PARTITION (p) SELECT v, decode(p, 'UTF-8') FROM (VALUES {rows}) s (v, p)"
    rowpipe.sql(f"{PARTITIONED}; {insert}; {insert}; INSERT INTO t PARTITION (p) VALUES ('e', ''), ('n', NULL)")
    names = ["..", ".", "..%2F..%2Fwork", "%2F", "a%2F..%2F..", "%252F", "a%3Db", "x%09y", "é %23%3A%3F%7B}", "_x"]
    names += ["%5CN", "__HIVE_DEFAULT_PARTITION__"]
    assert sorted(os.listdir(rowpipe.warehouse / "t")) == sorted(f"p={name}" for name in names)
    assert sorted(rowpipe.sql("SELECT v, hex(p) FROM t").rows) == sorted(
        [[str(n), value.encode().hex().upper()] for n, value in enumerate(values)] + [["e", "NULL"], ["n", "NULL"]]
    )
    assert kept.read_text() == "kept"


def test_overwriting_follows_no_link_out_of_the_table(rowpipe):
    kept = rowpipe.write("outside/b=1/rows", "kept\n")
    rowpipe.sql(f"{PARTITIONED}; CREATE TABLE deep (v STRING) PARTITIONED BY (a INT, b INT)")
    (rowpipe.warehouse / "t/p=x").symlink_to(kept.parent)
    (rowpipe.warehouse / "deep/a=1").symlink_to(kept.parent.parent)
    assert rowpipe.sql("INSERT OVERWRITE TABLE t PARTITION (p) VALUES ('new', 'x'); FROM t SELECT v").lines == ["new"]
    assert "outside" in rowpipe.sql_fails("INSERT OVERWRITE TABLE deep PARTITION (a, b) VALUES ('new', 1, 1)").err
    assert os.listdir(kept.parent) == ["rows"]


@pytest.mark.parametrize(
    ("before", "value", "message"),
    [("", "x" * 300, "too long for a folder's name"), ("SET hive.exec.max.dynamic.partitions=1;", "b", "more than 1")],
    ids=["length", "count"],
)
def test_partitions_past_a_limit_change_nothing(rowpipe, before, value, message):
    rowpipe.sql(f"{PARTITIONED}; INSERT INTO t PARTITION (p='a') VALUES ('old')")
    insert = f"INSERT OVERWRITE TABLE t PARTITION (p) VALUES ('new', 'a'), ('new', '{value}')"
    assert message in rowpipe.sql_fails(before + insert).err
    assert rowpipe.sql("SELECT * FROM t; SHOW PARTITIONS t").lines == ["old\ta", "p=a"]


def test_concurrent_inserts_lose_nothing(rowpipe):
    rowpipe.sql(PARTITIONED)
    inserts = [
        ";".join(f"INSERT INTO t PARTITION (p) VALUES ('{job}', 'all'), ('{job}', '{step}')" for step in range(3))
        for job in range(4)
    ]
    for child in [rowpipe.start("-S", "-e", sql) for sql in inserts]:
        assert rowpipe.finish(child).status == 0
    expected = [[str(job), p] for job in range(4) for p in ["0", "1", "2", "all", "all", "all"]]
    assert sorted(rowpipe.sql("SELECT * FROM t").rows) == expected


def test_an_append_survives_a_job_that_rewrites_the_table(rowpipe):
    rowpipe.sql("CREATE TABLE t (v STRING); INSERT INTO t VALUES ('first')")
    rewrite = start_gated(rowpipe, "INSERT OVERWRITE TABLE t SELECT TRANSFORM(v) USING GATE AS v FROM t")
    rowpipe.sql("INSERT INTO t VALUES ('second')")
    finish_gated(rowpipe, rewrite)
    assert rowpipe.sql("SELECT * FROM t").lines == ["first", "second"]


def slowly_read_table(rowpipe, **options):
    rows = [(f"{n:01000}", f"{n % 60:02}") for n in range(6000)]
    source(rowpipe, rows)
    rowpipe.sql(f"{PARTITIONED}; INSERT INTO t PARTITION (p) SELECT * FROM source")
    return sorted(map(list, rows)), start_gated(rowpipe, "SELECT TRANSFORM(v, p) USING GATE FROM t", **options)


@pytest.mark.parametrize("change", ["INSERT OVERWRITE TABLE t PARTITION (p) SELECT 'new', p FROM t", "DROP TABLE t"])
def test_a_slow_reader_keeps_its_version_and_delays_no_writer(rowpipe, change):
    rows, reader = slowly_read_table(rowpipe)
    rowpipe.sql(change)
    assert sorted(finish_gated(rowpipe, reader).rows) == rows


def test_a_reader_of_more_files_than_it_may_open_delays_overwrites(rowpipe):
    rows, reader = slowly_read_table(rowpipe, preexec_fn=limit(resource.RLIMIT_NOFILE, 48))
    overwrite = rowpipe.start("-S", "-e", "INSERT OVERWRITE TABLE t PARTITION (p='59') VALUES ('new')")
    rowpipe.wait_until(lambda: list(rowpipe.warehouse.glob(".rowpipe-*/*/*")))
    rowpipe.sql("INSERT INTO t PARTITION (p='58') VALUES ('appended')")
    assert overwrite.poll() is None
    assert sorted(finish_gated(rowpipe, reader).rows) == rows
    assert rowpipe.finish(overwrite).status == 0
    assert rowpipe.sql("SELECT v FROM t WHERE p = '59'").lines == ["new"]


def test_a_job_overwrites_more_files_than_it_may_open(rowpipe):
    source(rowpipe, [("v", n) for n in range(100)])
    rewrite = "INSERT OVERWRITE TABLE t PARTITION (p) SELECT upper(v), p FROM"
    sql = f"{PARTITIONED}; {rewrite} source; {rewrite} t; SELECT v FROM t"
    assert rowpipe.sql(sql, preexec_fn=limit(resource.RLIMIT_NOFILE, 48)).lines == ["V"] * 100


def test_the_next_output_to_a_folder_clears_what_a_dead_job_left(rowpipe):
    def areas():
        return list(rowpipe.folder.glob(".rowpipe-*/0"))

    job = rowpipe.start("run", "-o", "first")
    rowpipe.wait_until(areas)
    rowpipe("run", "-o", "second", stdin="a\n")
    assert len(areas()) == 1
    guardian = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()[0]
    os.kill(int(guardian), signal.SIGKILL)
    job.kill()
    rowpipe.finish(job)
    rowpipe("run", "-o", "second", stdin="a\n")
    assert os.listdir(rowpipe.folder) == ["second"]


def test_a_table_at_a_mount_point_is_replaced_in_place(rowpipe):
    needs_namespaces()
    old = rowpipe.write("data/old", "old\n")
    (rowpipe.folder / "mounted").mkdir()
    sql = "CREATE EXTERNAL TABLE t (v STRING) LOCATION 'mounted'; INSERT OVERWRITE TABLE t SELECT upper(v) FROM t"
    script = 'mount --bind data mounted && "$0" -S -e "$1"'
    subprocess.check_call(["unshare", "-rm", "sh", "-c", script, PROGRAM, sql], cwd=rowpipe.folder, env=rowpipe.env)
    assert {path.name: path.read_text() for path in old.parent.iterdir()} == {"000000_0": "OLD\n"}


def in_container(rowpipe, commands):
    """Runs a shell script, in which $0 is the program, on an overlay whose lower layer is the folder `image`."""
    needs_namespaces()
    layers = "lowerdir=image,upperdir=upper,workdir=scratch,userxattr"
    script = f"mkdir upper scratch root; mount -t overlay -o {layers} none root || exit 99; cd root; {commands}"
    env = rowpipe.env | {"ROWPIPE_WAREHOUSE": "warehouse"}
    command = ["unshare", "-rm", "sh", "-ec", script, PROGRAM]
    done = subprocess.run(command, cwd=rowpipe.folder, env=env, capture_output=True, text=True, check=False)
    if done.returncode == 99:
        pytest.skip("overlayfs cannot be mounted")
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def table_in_image(rowpipe):
    rows = "INSERT INTO t PARTITION (p) VALUES ('a', '1'), ('b', '2')"
    rowpipe.sql(f"{PARTITIONED}; {rows}", "--warehouse", "image/warehouse")


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        ("INSERT OVERWRITE TABLE t PARTITION (p='1') VALUES ('new'); SELECT v FROM t", ["new", "b"]),
        ("ALTER TABLE t RENAME TO u; SELECT v FROM u", ["a", "b"]),
        (f"DROP TABLE t; {PARTITIONED}; MSCK REPAIR TABLE t; SELECT count(*) FROM t", ["0"]),
    ],
)
def test_tables_from_a_containers_image_can_be_changed(rowpipe, sql, expected):
    table_in_image(rowpipe)
    assert in_container(rowpipe, f'"$0" -S -e "{sql}"; find . -name ".rowpipe*"') == expected


def test_a_folder_from_a_containers_image_can_be_replaced(rowpipe):
    rowpipe.write("image/out/part-00007", "old\n")
    assert in_container(rowpipe, 'echo new | "$0" run -o out/; cat out/*; ls -A') == ["new", "out"]


def test_a_folder_from_an_image_that_moves_in_part_is_put_back(rowpipe):
    table_in_image(rowpipe)
    block = "mount --bind warehouse/t/p=2 warehouse/t/p=2"
    commands = f'{block}; "$0" -S -e "DROP TABLE t" || "$0" -S -e "SELECT v FROM t"; find . -name ".rowpipe*"'
    assert in_container(rowpipe, commands) == ["a", "b"]


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_the_catalogs_commit_reaches_the_disk(rowpipe):
    """SQLite commits by removing its journal, which lasts only once the folder is synced."""
    command = ["strace", "-fy", "-e", "unlink,fsync,fdatasync", "-o", "calls", PROGRAM, "-S", "-e", PARTITIONED]
    leaks = {"LSAN_OPTIONS": "detect_leaks=0"}  # Their search needs ptrace, which strace has taken.
    subprocess.check_call(command, cwd=rowpipe.folder, env=rowpipe.env | leaks)
    _, commit, later = (rowpipe.folder / "calls").read_text().rpartition('_catalog.sqlite-journal"')
    assert commit
    assert f"<{rowpipe.warehouse}>" in later


def test_a_cgroup_with_colons_in_its_name_limits_the_cores(rowpipe):
    needs_namespaces()
    rowpipe.write("groups/pod.slice:cri-containerd:1/cpu.max", "100000 100000\n")
    rowpipe.write("cgroup", "0::/pod.slice:cri-containerd:1\n")
    mounts = "mount --bind groups /sys/fs/cgroup && mount --bind cgroup /proc/$$/cgroup"
    script = f"{mounts} && exec $0 run --map 'printenv OMP_NUM_THREADS' cgroup"
    command = ["unshare", "-rm", "sh", "-c", script, PROGRAM]
    rowpipe.env.pop("OMP_NUM_THREADS", None)
    assert subprocess.check_output(command, cwd=rowpipe.folder, env=rowpipe.env) == b"1\n"
