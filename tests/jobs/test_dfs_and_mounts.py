"""The dfs commands, and --mount."""

import gzip
import re

import pytest

TOUR = """
    dfs -mkdir -p {0}/a/empty;
    dfs -put one 'two words.gz' {0}/a;
    dfs -copyFromLocal tree {0}/b;
    dfs -touchz {0}/b/_done;
    dfs -put -f one {0}/b/inner/leaf;
    dfs -cp {0}/b {0}/c;
    dfs -mv {0}/c {0}/a/empty;
    dfs -test -d {0}/a/empty/c;
    dfs -ls -R -C {0}/a;
    dfs -cat {0}/?/{{one,inner/l*}};
    dfs -text {0}/a/*.gz;
    dfs -du -s {0}/b;
    dfs -get {0}/a fetched;
    dfs -getmerge -nl {0}/a/one {0}/b/inner merged;
    dfs -chmod -R 750 {0}/b;
    dfs -rm -r -f -skipTrash {0}/a {0}/absent;
    dfs -mkdir {0}/d;
    dfs -rmdir {0}/d;
    dfs -ls {0}/b;
    dfs -cat {0}/a/one"""


def check_tour(rowpipe, root):
    rowpipe.write("one", "1\n")
    rowpipe.write("two words.gz", gzip.compress(b"2\n"))
    rowpipe.write("tree/inner/leaf", "3\n")
    result = rowpipe.sql_fails(TOUR.format(root))
    assert f"cat: `{root}/a/one': No such file or directory" in result.err
    lines = [line.replace(root, "~") for line in result.lines]
    names = ["empty", "empty/c", "empty/c/_done", "empty/c/inner", "empty/c/inner/leaf", "one", "two words.gz"]
    assert lines[:10] == [f"~/a/{name}" for name in names] + ["1", "1", "2"]
    assert re.fullmatch(r"2  \d  ~/b", lines[10])
    assert lines[11] == "Found 2 items"
    assert re.fullmatch(r"-rw[-rwx]{7}   \d .* 0 \d{4}-\d\d-\d\d \d\d:\d\d ~/b/_done", lines[12])
    assert re.fullmatch(r"drw[-rwx]{7}   - .* ~/b/inner", lines[13])
    assert (rowpipe.folder / "fetched/empty/c/inner/leaf").read_text() == "1\n"
    assert (rowpipe.folder / "merged").read_text() == "1\n\n1\n\n"


def test_commands_on_a_server(rowpipe, place):
    check_tour(rowpipe, str(place))
    assert place.files() == ["b/_done", "b/inner/leaf"]


@pytest.mark.parametrize("scheme", ["", "file://"])
def test_commands_on_local_paths(rowpipe, scheme):
    check_tour(rowpipe, f"{scheme}{rowpipe.folder}/root")
    assert (rowpipe.folder / "root/b/inner/leaf").stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("-put a d/a", "File exists"),
        ("-mv a d", "File exists"),
        ("-cp d d/inner", "its own target"),
        ("-cp -f a ./a", "its own target"),
        ("-rm a d", "Is a directory"),
        ("-rm a absent", "No such file"),
        ("-rm -r .", "holds the current folder"),
        ("-rm -r d/${unset}", "unset"),
        ("-rmdir d", "not empty"),
        ("-mkdir d", "File exists"),
        ("-touchz a", "Not a zero-length file"),
        ("-test -e absent", "is false"),
        ("-ls -z", "does not take -z"),
        ("-cp a", "needs more arguments"),
        ("-setrep 2 a", "-setrep is not supported"),
        ("", "needs a command"),
        ("-ls " + "{a,b}" * 30, "alternatives"),
    ],
)
def test_refusals_change_nothing(rowpipe, command, message):
    rowpipe.write("a", "outer")
    rowpipe.write("d/a", "inner")
    assert message in rowpipe.sql_fails(f"dfs {command}").err
    assert sorted(path.read_text() for path in rowpipe.folder.rglob("a")) == ["inner", "outer"]


def test_removing_a_link_spares_its_target(rowpipe):
    kept = rowpipe.write("d/a", "kept")
    (rowpipe.folder / "link").symlink_to("d")
    rowpipe.sql("dfs -rm -r link/")
    assert kept.exists()
    assert not (rowpipe.folder / "link").is_symlink()


@pytest.fixture
def sample(rowpipe):
    """Local data for a cluster's paths. Without Java, a path that escaped its mount would fail at once."""
    rowpipe.env["JAVA_HOME"] = str(rowpipe.folder)
    rowpipe.write("data/logs/day=1/a", "b\na\n")
    rowpipe.write("bin/up.sh", "#!/bin/sh\ntr a-z A-Z\n")
    return ["--mount", "hdfs://nn/data=./data", "--mount=hdfs://nn/data/bin=bin", "--mount", "/prod/out=./out"]


def test_a_production_script_runs_on_a_sample(rowpipe, sample):
    script = """ADD FILE hdfs://nn:8020/data/bin/up.sh;
        CREATE EXTERNAL TABLE logs (s STRING) PARTITIONED BY (day INT) LOCATION 'hdfs:///data/logs';
        MSCK REPAIR TABLE logs;
        INSERT INTO logs PARTITION (day=2) SELECT TRANSFORM (s) USING 'up.sh' AS s FROM logs;
        INSERT OVERWRITE DIRECTORY '/prod/out/x' SELECT count(*) FROM logs;
        dfs -ls -C hdfs://nn/data/logs; SHOW CREATE TABLE logs"""
    result = rowpipe.sql(script, *sample)
    assert result.lines[:2] == ["hdfs://nn/data/logs/day=1", "hdfs://nn/data/logs/day=2"]
    assert "'hdfs:///data/logs'" in result.out
    assert (rowpipe.folder / "data/logs/day=2/000000_0").read_text() == "B\nA\n"
    assert (rowpipe.folder / "out/x/000000_0").read_text() == "4\n"


def test_run_and_streaming_take_mounts(rowpipe, sample):
    script = "hdfs://nn/data/bin/up.sh"
    rowpipe("run", *sample, "hdfs://nn/data/logs/*/a", "--file", script, "--map", "./up.sh", "-o", "hdfs://nn/data/o")
    job = f"-files {script} -input hdfs://nn/data/o -output /prod/out/s -mapper up.sh -reducer cat"
    rowpipe("streaming", *sample, *job.split())
    assert (rowpipe.folder / "out/s/part-00000").read_text() == "A\t\nB\t\n"


@pytest.mark.parametrize("path", ["hdfs://nn/database", "hdfs://other/data/logs", "hdfs://nn/data/../bin/up.sh"])
def test_a_mount_covers_only_its_prefix(rowpipe, sample, path):
    assert "need a JDK" in rowpipe.fails("run", *sample, path).err


def test_a_mount_serves_any_scheme_and_may_lead_to_a_server(rowpipe, s3):
    s3.write("day=1/a", "found\n")
    assert rowpipe("run", "--mount", f"gs://b/x={s3}/day=1", "gs://b/x/a").lines == ["found"]
    assert "--mount gs://b=" in rowpipe.fails("run", "gs://b/x/a").err


@pytest.mark.parametrize("mapping", ["hdfs://nn/data", "=a", "relative=.", "/=.", "hdfs://nn=absent/folder"])
def test_a_bad_mount_is_refused(rowpipe, mapping):
    assert "mount" in rowpipe.fails("run", "--mount", mapping).err


def test_getmerge_refuses_to_read_its_own_result(rowpipe):
    rowpipe.write("parts/a", "a\n")
    assert "among the sources" in rowpipe.sql_fails("dfs -getmerge parts parts/all; " * 2).err
    assert (rowpipe.folder / "parts/all").read_text() == "a\n"


@pytest.mark.parametrize("path", ["link/.", "real/inner/../"])
def test_a_path_that_ends_in_dots_is_not_removed(rowpipe, path):
    kept = rowpipe.write("real/inner/rows", "a\n")
    (rowpipe.folder / "link").symlink_to("real")
    assert "Name the folder itself" in rowpipe.sql_fails(f"dfs -rm -r {path}").err
    assert kept.exists()


def test_a_replaced_file_stays_private(rowpipe):
    rowpipe.write("new", "b\n")
    private = rowpipe.write("private", "a\n")
    private.chmod(0o600)
    rowpipe.sql("dfs -put -f new private")
    assert (private.read_text(), private.stat().st_mode & 0o777) == ("b\n", 0o600)
